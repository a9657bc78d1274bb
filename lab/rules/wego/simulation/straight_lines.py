"""The way that the path finder takes over open ground, which has the same shape all over a board."""

from functools import lru_cache
from typing import NamedTuple

from lab.base.memo import Memo
from lab.board.hexes import DIRECTIONS

# Each direction with the next. The one that leads to the lower cell comes first, and wins ties.
_SEXTANTS = [sorted((DIRECTIONS[i - 1], DIRECTIONS[i])) for i in range(6)]
_KEPT = 500_000


class Shape(NamedTuple):
    """Counted from the start: each later hex, and each step's place in a table by cell and direction."""

    cells: list[int]
    steps: list[int]


class StraightLines:
    def __init__(self, rows: int) -> None:
        self._rows, self._shapes = rows, Memo(self._shape, _KEPT, lambda shape: len(shape.cells))

    def shape(self, start: int, stop: int) -> Shape:
        """Along the board's top or bottom it may leave the board."""
        col = start // self._rows
        return self._shapes[col % 2, stop // self._rows - col, stop - start]

    def _shape(self, key: tuple[int, int, int]) -> Shape:
        odd, q, cells = key
        r = cells - q * self._rows - (odd + q) // 2
        hexes = (abs(q) + abs(r) + abs(q + r)) // 2
        # It is made of steps in two directions, with `turns` of the second spread evenly among the first.
        ways, turns = next(
            (((aq, ar), (bq, br)), turns)
            for (aq, ar), (bq, br) in _SEXTANTS
            if 0 <= (turns := abs(aq * r - ar * q)) <= hexes
            if ((hexes - turns) * aq + turns * bq, (hexes - turns) * ar + turns * br) == (q, r)
        )
        shape, q, r, cell, turned = Shape([], []), 0, 0, 0, 0
        for step in range(1, hexes + 1):
            turning = (2 * step * turns + hexes - 1) // (2 * hexes) > turned
            shape.steps.append(6 * cell + DIRECTIONS.index(ways[turning]))
            q, r, turned = q + ways[turning][0], r + ways[turning][1], turned + turning
            shape.cells.append(cell := q * self._rows + r + (odd + q) // 2)
        return shape


@lru_cache(maxsize=8)
def straight_lines(rows: int) -> StraightLines:
    return StraightLines(rows)
