"""How many discs lie over each hex, such as those that units see or that leaders command."""

from collections.abc import Mapping, Set
from typing import TypeAlias

from lab.board.hexes import Grid

# By (cell, radius), the cells in a disc.
Discs: TypeAlias = Mapping[tuple[int, int], Set[int]]


class Coverage:
    def __init__(self, grid: Grid, discs: Discs) -> None:
        self._grid, self._discs = grid, discs
        self.counts = [0] * grid.size
        self._rims: dict[tuple[int, int, int, int], tuple[list[int], list[int]]] = {}

    def add(self, cell: int, radius: int, times: int = 1) -> None:
        counts = self.counts
        for near in self._discs[cell, radius]:
            counts[near] += times

    def shift(self, old: int, old_radius: int, new: int, radius: int) -> None:
        """Move a disc. After one step clear of the border, only its rim needs counting."""
        grid, counts, widest = self._grid, self.counts, radius if radius > old_radius else old_radius
        col, row = divmod(old, grid.rows)
        inside = widest < col < grid.cols - widest - 1 and widest < row < grid.rows - widest - 1
        if not inside or new not in grid.neighbours[old]:
            self._redraw(old, old_radius, new, radius)
            return
        # The cells that are gained and lost, as offsets from where it was.
        if (key := (col % 2, new - old, old_radius, radius)) not in self._rims:
            before, after = self._discs[old, old_radius], self._discs[new, radius]
            self._rims[key] = [c - old for c in after - before], [c - old for c in before - after]
        gained, lost = self._rims[key]
        for offset in gained:
            counts[old + offset] += 1
        for offset in lost:
            counts[old + offset] -= 1

    def _redraw(self, old: int, old_radius: int, new: int, radius: int) -> None:
        self.add(old, old_radius, -1)
        self.add(new, radius)


class TracedCoverage(Coverage):
    """M27: for views that the ground cuts into, so that no two have the same shape."""

    shift = Coverage._redraw
