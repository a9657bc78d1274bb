"""M6 and M25: the cost of each step, as one type of unit finds the ground."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from lab.base.memo import Memo
from lab.board.hexes import Floats, Grid
from lab.board.routes import StepCosts

_MOST_KEPT = 1_000_000


@lru_cache(maxsize=3)
def shared_steps(
    viewer: str | None, grid: Grid, costs: bytes
) -> tuple[Memo[int, dict[int, float]], Memo[int, dict[int, float]]]:
    """For each cell, the cost of the step to each neighbour that can be reached, and of the step back.

    Games on the same ground share these. Viewers do not, since the entries tell where one has looked.
    """
    ways = Memo(StepCosts(grid, np.frombuffer(costs).reshape(-1, 6)).steps, _MOST_KEPT, len)
    return ways, Memo(lambda cell: {n: ways[n][cell] for n in ways[cell]}, _MOST_KEPT, len)


class TerrainCosts:
    """`costs` are in clear hexes, with a row a cell and a column a direction."""

    def __init__(
        self,
        grid: Grid,
        costs: Floats,
        barred: frozenset[int] = frozenset(),
        steps_out: Mapping[int, dict[int, float]] | None = None,
    ) -> None:
        self.costs, self.least = costs, float(costs.min())
        self.on_board = StepCosts(grid, costs)
        # The hexes of a terrain that is closed to the type, but for those that a road runs through.
        self.barred = barred
        self.steps_out = Memo(self.on_board.steps, _MOST_KEPT, len) if steps_out is None else steps_out
