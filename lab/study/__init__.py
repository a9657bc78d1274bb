"""Many games, in parallel."""

from lab.study.changes import delay, remove, strengthen

__all__ = ["delay", "remove", "strengthen"]
