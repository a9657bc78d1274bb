"""How many discs lie over each hex, such as those that units see or that leaders command."""

from collections.abc import Callable

import numpy as np

from lab.board.hexes import Cells, Grid


class Coverage:
    def __init__(self, grid: Grid) -> None:
        self._grid, self._array = grid, np.zeros(grid.size, np.int32)
        # The same numbers, several times quicker to read one at a time.
        self.counts = self._array.data
        self._rims: dict[tuple[int, int, int, int], list[tuple[int, int]]] = {}

    def add(self, cell: int, radius: int, times: int = 1) -> None:
        self._array[self._grid.disc(cell, radius)] += times

    def shift(self, old: int, old_radius: int, new: int, radius: int) -> None:
        """Move a disc. After one step clear of the border, only its rim needs counting."""
        grid, counts, widest = self._grid, self.counts, radius if radius > old_radius else old_radius
        col, row = divmod(old, grid.rows)
        inside = widest < col < grid.cols - widest - 1 and widest < row < grid.rows - widest - 1
        if inside and new in grid.neighbours[old]:
            for offset, change in self._rim(old, old_radius, new, radius):
                counts[old + offset] += change
        else:
            self.add(old, old_radius, -1)
            self.add(new, radius)

    def _rim(self, old: int, old_radius: int, new: int, radius: int) -> list[tuple[int, int]]:
        """The cells that a disc gains (1) and loses (-1) by a step, as offsets from where it was."""
        key = old // self._grid.rows % 2, new - old, old_radius, radius
        if key not in self._rims:
            discs = self._grid.disc(old, old_radius), self._grid.disc(new, radius)
            before, after = (set((disc - old).tolist()) for disc in discs)
            self._rims[key] = [(offset, 1 if offset in after else -1) for offset in before ^ after]
        return self._rims[key]


class TracedCoverage(Coverage):
    """M27: for views that the ground cuts into, so that no two have the same shape."""

    def __init__(self, grid: Grid, in_view: Callable[[int, int], Cells]) -> None:
        super().__init__(grid)
        self._in_view = in_view

    def add(self, cell: int, radius: int, times: int = 1) -> None:
        self._array[self._in_view(cell, radius)] += times

    def shift(self, old: int, old_radius: int, new: int, radius: int) -> None:
        self.add(old, old_radius, -1)
        self.add(new, radius)
