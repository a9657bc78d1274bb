"""The ground as one class of unit finds it: the cost of each step, and what can be reached at all."""

import math
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from lab.core.hexes import Cells, Floats, Grid, Mask
from lab.rules.wego.memo import Memo


class Going:
    """`costs` and `fords` have a row a hex and a column a direction. A barred step costs infinity."""

    def __init__(self, grid: Grid, costs: Floats, fords: Mask) -> None:
        self._table, self.costs, self.fords = grid.neighbour_table, costs, fords
        # For each hex, the neighbours open from it, with the cost and whether it is a ford.
        self.steps = Memo(self._steps)
        # By speed, the movement that each step uses: a ford all of it, and no step more.
        self.paces = Memo(self._paces, 8)

    def _steps(self, cell: int) -> dict[int, tuple[float, bool]]:
        rows = zip(
            self._table[cell].tolist(), self.costs[cell].tolist(), self.fords[cell].tolist(), strict=True
        )
        return {other: (cost, ford) for other, cost, ford in rows if cost < math.inf}

    def _paces(self, speed: int) -> Floats:
        return np.where(
            np.isinf(self.costs), np.inf, np.where(self.fords, speed, np.minimum(self.costs, speed))
        )

    def graph(self, costs: Floats) -> csr_array:
        """The steps that are open, at these costs."""
        open_steps = np.isfinite(costs)
        starts = np.concatenate([[0], open_steps.sum(axis=1).cumsum()]).astype(np.int32)
        return csr_array(
            (costs[open_steps], self._table[open_steps].astype(np.int32), starts), shape=(len(costs),) * 2
        )

    @cached_property
    def regions(self) -> Cells:
        """Two hexes have the same number if there is a way between them."""
        return np.asarray(connected_components(self.graph(self.costs), connection="strong")[1])
