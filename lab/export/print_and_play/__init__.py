"""Print and play: a scenario as a board game, in one PDF."""

from lab.export.print_and_play.book import print_and_play

__all__ = ["print_and_play"]
