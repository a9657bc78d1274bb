"""Lines of sight, which height and cover block, and sectors of fire."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from lab.base.memo import Memo
from lab.board.board import Board
from lab.board.hexes import COLUMN_PITCH, Cells, Mask, numbered
from lab.board.terrain import TERRAINS

COVER = ("dunes", "forest", "town")
# The work of tracing sight grows with the cube of its range.
LONGEST_SIGHT = 30
# Sight is traced for a square of so many hexes a side at once.
_BLOCK = 8
# It is traced this far at least, so that the short ranges share the work.
_LEAST_TRACED = 4
# In hexes, summed over a table's entries.
_KEPT, _KEPT_IN_BLOCKS = 1_000_000, 12_000_000


def _length(dq: int, dr: int) -> int:
    return (abs(dq) + abs(dr) + abs(dq + dr)) // 2


def _between(dq: int, dr: int) -> tuple[tuple[tuple[int, int], ...], ...]:
    """The axial offsets between two hexes. The two chains differ where the line runs along a hexside."""
    length, chains = _length(dq, dr), []
    for nudge in (1e-6, -1e-6):
        chain = []
        for step in range(1, length):
            q, r = dq * step / length + nudge, dr * step / length + 2 * nudge
            near = ((math.floor(q) + i, math.floor(r) + j) for i in (0, 1) for j in (0, 1))
            chain.append(min((abs(a - q) + abs(b - r) + abs(a + b - q - r), (a, b)) for a, b in near)[1])
        chains.append(tuple(chain))
    return tuple(chains)


@cache
def _rays(radius: int) -> tuple[Cells, Cells, Cells]:
    """The axial offsets within a radius; for each, its two chains as indices into them; and its length.

    A chain is padded with index 0, which is the middle.
    """
    span = range(-radius, radius + 1)
    offsets = sorted((_length(q, r), q, r) for q in span for r in span if _length(q, r) <= radius)
    index = {(q, r): i for i, (_, q, r) in enumerate(offsets)}
    chains = np.zeros((len(offsets), 2, max(radius - 1, 0)), dtype=np.intp)
    for i, (_, q, r) in enumerate(offsets):
        for side, chain in enumerate(_between(q, r)):
            chains[i, side, : len(chain)] = [index[step] for step in chain]
    table = np.array(offsets, dtype=np.intp)
    return table[:, 1:], chains, table[:, 0]


@lru_cache(maxsize=200)
def _columns(radius: int, odd: int) -> list[tuple[int, int, int]]:
    """Of a disc about a hex in an odd or even column: each column, and its range of rows."""
    return [
        (q, (odd + q) // 2 - radius + max(0, -q), (odd + q) // 2 + radius - max(0, q) + 1)
        for q in range(-radius, radius + 1)
    ]


class Heights(NamedTuple):
    """In metres above the ground."""

    eye: float
    cover: float
    hill: float


class Sight:
    """Each table is keyed by hex and radius, and filled as it is asked."""

    def __init__(self, board: Board, heights: Heights) -> None:
        self._grid = board.grid
        ground = board.elevation + heights.hill * board.terrain_mask("hill")
        covered = np.isin(board.terrain, [TERRAINS.index(name) for name in COVER])
        cover = heights.cover * covered
        for own in board.terrain_types:
            ground = ground + own.height * board.terrain_mask(own.name)
            cover = cover + own.cover * board.terrain_mask(own.name)
        self._eyes, self._tops = ground + heights.eye, ground + cover
        self._elevation = board.elevation
        # Sets that share their numbers take less memory, and are quicker to join.
        self._cells = numbered(board.grid.size)
        self._blocks: Memo[tuple[int, int, int], Cells] = Memo(self._look_round, _KEPT_IN_BLOCKS, np.size)
        # The hexes within a radius; those of them in sight; and those less the middle one.
        self.disc = Memo(self._disc, _KEPT, len)
        self.within = Memo(self._within, _KEPT, len)
        self.around = Memo(self._around, _KEPT, len)
        self._packed: Memo[tuple[int, int], bytes] = Memo(
            lambda key: self._in_sight(key).tobytes(), 16 * _KEPT, len
        )

    def from_any(self, looks: Iterable[tuple[int, int]]) -> Mask:
        """What is in sight from any of some hexes, each with its radius."""
        return self._grid.mask(np.frombuffer(b"".join(map(self._packed.__getitem__, looks)), np.intp))

    def rays(self, cells: Sequence[int], radius: int) -> tuple[Cells, Cells]:
        """A row for each hex, of those in its sight and padded with itself, and each column's distance."""
        rows, lengths = b"".join([self._packed[cell, radius] for cell in cells]), _rays(radius)[2]
        return np.frombuffer(rows, np.intp).reshape(len(cells), len(lengths)), lengths

    def rise(self, cell: int) -> float:
        """The metres by which a hex's terrain stands above its elevation."""
        return round(float(self._tops[cell] - self._elevation[cell]), 1)

    def _disc(self, key: tuple[int, int]) -> frozenset[int]:
        (cell, radius), rows, cells = key, self._grid.rows, list[int]()
        col, row = divmod(cell, rows)
        for across, up, down in _columns(min(radius, self._grid.cols + rows), col % 2):
            if (first := (col + across) * rows) >= 0:
                top, bottom = row + up, row + down
                cells += self._cells[
                    first + (top if top > 0 else 0) : first + (bottom if bottom < rows else rows)
                ]
        return frozenset(cells)

    def _in_sight(self, key: tuple[int, int]) -> Cells:
        col, row = divmod(key[0], self._grid.rows)
        radius = min(key[1], LONGEST_SIGHT)
        block = self._blocks[col // _BLOCK, row // _BLOCK, max(radius, _LEAST_TRACED)]
        cells: Cells = block[col % _BLOCK, row % _BLOCK, : 3 * radius * (radius + 1) + 1]
        return cells

    def _within(self, key: tuple[int, int]) -> frozenset[int]:
        return frozenset(map(self._cells.__getitem__, self._in_sight(key).tolist()))

    def _around(self, key: tuple[int, int]) -> frozenset[int]:
        return self.within[key] - {key[0]}

    def _look_round(self, key: tuple[int, int, int]) -> Cells:
        """For each hex of a block, by column and row: the hexes in sight, padded with the hex itself."""
        across, down, radius = key
        offsets, chains, lengths = _rays(radius)
        cols = np.arange(across * _BLOCK, min((across + 1) * _BLOCK, self._grid.cols))
        rows = np.arange(down * _BLOCK, min((down + 1) * _BLOCK, self._grid.rows))
        origins = (cols[:, None] * self._grid.rows + rows).ravel()
        q, r = self._grid.axial(origins)
        cells = self._grid.from_axial(q + offsets[:, :1], r + offsets[:, 1:])
        tops, eyes = np.where(cells < 0, np.inf, self._tops[cells]), self._eyes[cells]
        tops[0] = -np.inf
        length, clear = np.maximum(lengths, 1)[:, None], np.ones((2, *cells.shape), dtype=bool)
        for step in range(1, radius):
            # Multiplied out, so that rounding cannot make sight one-way.
            clear &= tops[chains[:, :, step - 1].T] * length <= eyes[0] * (length - step) + eyes * step
        return np.where((clear[0] | clear[1]) & (cells >= 0), cells, origins).T.reshape(
            len(cols), len(rows), -1
        )

    def bearing(self, a: int, b: int) -> float:
        """In sixths of a turn, clockwise from north."""
        (col_a, row_a), (col_b, row_b) = divmod(a, self._grid.rows), divmod(b, self._grid.rows)
        north = row_a - row_b + (col_a % 2 - col_b % 2) / 2
        return math.atan2((col_b - col_a) * COLUMN_PITCH, north) * 3 / math.pi % 6

    def facing(self, a: int, b: int) -> int:
        return round(self.bearing(a, b) + 1e-6) % 6

    def in_sector(self, cell: int, facing: int, other: int) -> bool:
        """A sector spans 120°: its direction, and the one to each side."""
        return cell != other and abs((self.bearing(cell, other) - facing + 3) % 6 - 3) <= 1 + 1e-6


@lru_cache(maxsize=3)
def shared_sight(board: Board, heights: Heights, viewer: str | None) -> Sight:
    """Kept from game to game. Each viewer has its own, since what was asked of it tells where units were."""
    return Sight(board, heights)
