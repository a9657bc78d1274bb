"""The ground as one class of unit finds it: the cost of each step, and what can be reached at all."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from lab.base.memo import Memo
from lab.board.hexes import Cells, Floats, Grid, Mask
from lab.board.routes import StepCosts
from lab.rules.wego.simulation.straight_lines import straight_lines

# Of two routes that take as long, the one with fewer fords is better.
_FORD_TOLL = 0.5
# A ford takes a whole turn, which is about this much movement.
_USUAL_SPEED = 3


class TerrainCosts:
    """`costs` and `fords` have a row a hex and a column a direction. A barred step costs infinity."""

    def __init__(self, grid: Grid, costs: Floats, fords: Mask) -> None:
        self.grid, self.costs, self.fords, self._lines = grid, costs, fords, straight_lines(grid.rows)
        # For each hex, the neighbours open from it, with the cost and whether it is a ford.
        self.steps = Memo(self._steps)
        # By speed, the movement that each step uses: a ford all of it, and no step more.
        self.paces = Memo(self._paces, 8)
        # By speed, the costs that routes are planned on: for the whole board, and hex by hex.
        self.route_costs: Memo[int, StepCosts] = Memo(
            lambda speed: StepCosts(grid, self.paces[speed].table + _FORD_TOLL * fords), 8
        )
        self.route_steps: Memo[int, Memo[int, dict[int, float]]] = Memo(
            lambda speed: Memo(self.route_costs[speed].steps), 8
        )
        # By two hexes, whether a shortest way joins them with no barred step and no ford.
        self.joined = Memo(self._joined)

    def straight(self, start: int, stop: int) -> tuple[float, list[int]]:
        """The cost of the straight way, infinite if barred or through a ford, and its later hexes."""
        (cells, steps), dry, first = self._lines.shape(start, stop), self._dry, 6 * start
        return sum([dry[first + step] for step in steps]), [start + cell for cell in cells]

    @cached_property
    def _dry(self) -> "memoryview[Any]":
        """With a barred row at the end, for a line that leaves the board."""
        costs = np.where(self.fords, np.inf, self.usual_paces.table)
        return np.append(costs, np.full(6, np.inf)).astype(np.float32).data

    def _joined(self, ends: tuple[int, int]) -> bool:
        if self.straight(ends[1], ends[0])[0] < math.inf:
            return True
        cell, distance, reached = ends[0], self.grid.distance, {ends[1]}
        for left in reversed(range(distance(*ends))):
            onward = {near for at in reached for near, (_, ford) in self.steps[at].items() if not ford}
            reached = {near for near in onward if distance(near, cell) == left}
        return bool(reached)

    def _steps(self, cell: int) -> dict[int, tuple[float, bool]]:
        around = self.grid.neighbour_table[cell].tolist()
        rows = zip(around, self.costs[cell].tolist(), self.fords[cell].tolist(), strict=True)
        return {other: (cost, ford) for other, cost, ford in rows if cost < math.inf}

    def _paces(self, speed: int) -> StepCosts:
        used = np.where(self.fords, speed, np.minimum(self.costs, speed))
        return StepCosts(self.grid, np.where(np.isinf(self.costs), np.inf, used))

    @property
    def usual_paces(self) -> StepCosts:
        return self.paces[_USUAL_SPEED]

    @cached_property
    def backward(self) -> Floats:
        """At the usual speed, the movement that each step into a hex uses."""
        around = self.grid.neighbour_table
        return np.where(around < 0, np.inf, self.usual_paces.table[around, (np.arange(6) + 3) % 6])

    @cached_property
    def regions(self) -> Cells:
        return StepCosts(self.grid, self.costs).regions

    @cached_property
    def region_of(self) -> "memoryview[int]":
        """The same, for plain loops."""
        return self.regions.data
