"""Lines of sight, which height and dunes block, and sectors of fire."""

import math
from functools import cache

import numpy as np

from lab.core.board import TERRAINS, Board
from lab.rules.wego.params import WeGoParams

COVER = ("dunes", "forest", "town")
_KEPT_HEXES = 200_000


@cache
def _between(dq: int, dr: int) -> tuple[tuple[tuple[int, int], ...], ...]:
    """The axial offsets between two hexes. A line along a hexside gives one chain for each side of it."""
    length = (abs(dq) + abs(dr) + abs(dq + dr)) // 2
    chains = set()
    for nudge in (1e-6, -1e-6):
        chain = []
        for step in range(1, length):
            q, r = dq * step / length + nudge, dr * step / length + 2 * nudge
            near = ((math.floor(q) + i, math.floor(r) + j) for i in (0, 1) for j in (0, 1))
            chain.append(min((abs(a - q) + abs(b - r) + abs(a + b - q - r), (a, b)) for a, b in near)[1])
        chains.add(tuple(chain))
    return tuple(chains)


class Sight:
    def __init__(self, board: Board, params: WeGoParams) -> None:
        self._grid = board.grid
        ground = board.elevation + params.hill_metres * board.terrain_mask("hill")
        covered = np.isin(board.terrain, [TERRAINS.index(name) for name in COVER])
        self._eyes: list[float] = (ground + params.eye_metres).tolist()
        self._tops: list[float] = (ground + params.cover_metres * covered).tolist()
        self._seen: dict[tuple[int, int], frozenset[int]] = {}
        self._discs: dict[tuple[int, int], frozenset[int]] = {}

    def disc(self, cell: int, radius: int) -> frozenset[int]:
        """The hexes within a radius, seen or not."""
        if (cell, radius) not in self._discs:
            if len(self._discs) * radius**2 > _KEPT_HEXES:
                self._discs.clear()
            self._discs[cell, radius] = frozenset(self._grid.disc(cell, radius).tolist())
        return self._discs[cell, radius]

    def within(self, cell: int, radius: int) -> frozenset[int]:
        """The hexes within a radius to which there is a line of sight."""
        if (cell, radius) not in self._seen:
            disc = self._grid.disc(cell, radius).tolist()
            self._seen[cell, radius] = frozenset(
                other for other in disc if self._clear(*sorted((cell, other)))
            )
        return self._seen[cell, radius]

    def _clear(self, a: int, b: int) -> bool:
        rows, (q, r), (end_q, end_r) = self._grid.rows, self._grid.axial(a), self._grid.axial(b)
        rise = self._eyes[b] - self._eyes[a]
        for chain in _between(end_q - q, end_r - r):
            for step, (dq, dr) in enumerate(chain, 1):
                row = r + dr + (q + dq) // 2
                line = self._eyes[a] + rise * step / (len(chain) + 1)
                if not 0 <= row < rows or self._tops[(q + dq) * rows + row] > line:
                    break
            else:
                return True
        return False

    def bearing(self, a: int, b: int) -> float:
        """In sixths of a turn, clockwise from north."""
        east, north = self._grid.centres[b] - self._grid.centres[a]
        return math.atan2(east, north) * 3 / math.pi % 6

    def facing(self, a: int, b: int) -> int:
        return round(self.bearing(a, b) + 1e-6) % 6

    def in_sector(self, cell: int, facing: int, other: int) -> bool:
        """A sector spans 120°: its direction, and the one to each side."""
        return cell != other and abs((self.bearing(cell, other) - facing + 3) % 6 - 3) <= 1 + 1e-6
