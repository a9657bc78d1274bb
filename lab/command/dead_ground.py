"""Reverse slopes: how much of the ground before a hex looks onto it."""

import cmath
import math
from collections.abc import Mapping

from lab.board.hexes import Grid
from lab.command.lines import cell_at, point

_HEXES_AHEAD, _SPREAD = (3, 5), (-math.pi / 6, 0, math.pi / 6)


def exposure(
    grid: Grid, in_view: Mapping[tuple[int, int], frozenset[int]], cell: int, facing: complex
) -> float:
    """From 0 on a reverse slope to 1 in the open. `in_view` has the hexes in sight, by hex and radius."""
    here, seen = point(grid, cell), in_view[cell, max(_HEXES_AHEAD) + 2]
    ahead = [
        cell_at(grid, here + facing * cmath.rect(hexes, turn)) for hexes in _HEXES_AHEAD for turn in _SPREAD
    ]
    return sum(other in seen or other == cell for other in ahead) / len(ahead)
