"""A game's map as a picture, still or moving."""

import io

import numpy as np
from PIL import Image

from lab.draw.pictures import USUAL, Framing, figure_of, figures_of
from lab.engine.game import Game

SUFFIXES = (".png", ".svg", ".pdf", ".gif")
_PRINT_DPI, _GIF_DPI, _GIF_FRAMES = 200, 72, 24


def picture(suffix: str, game: Game, side: str | None, framing: Framing = USUAL) -> bytes:
    if suffix == ".gif":
        return _animation(game, side, framing)
    return figure_of(game.view(side), framing, game).render(suffix[1:], _PRINT_DPI)


def _animation(game: Game, side: str | None, framing: Framing) -> bytes:
    ends, buffer = game.history.branches[game.branch].step_ends(), io.BytesIO()
    chosen = dict.fromkeys(ends[round(i)] for i in np.linspace(0, len(ends) - 1, _GIF_FRAMES))
    figures = figures_of([game.view_at(i, side) for i in chosen], framing, game)
    first, *rest = (Image.open(io.BytesIO(each.render("png", _GIF_DPI))).convert("RGB") for each in figures)
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=[600] * len(rest) + [3000], loop=0)
    return buffer.getvalue()
