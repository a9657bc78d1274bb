"""How far each hex is from a goal, by the ground alone. Going downhill on that is the quickest way."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

import numpy as np

from lab.base.memo import Memo
from lab.board.hexes import Grid
from lab.board.routes import StepCosts
from lab.rules.wego.simulation.terrain_costs import TerrainCosts

_FIRST_SEARCH = 12.0
# On a board of up to so many hexes, it is no quicker to search a part.
_SMALL_BOARD = 2500
# In hexes searched: what is kept, the same for each hex of a large board, and what keeping a part adds.
_KEPT, _KEPT_A_HEX, _OVERHEAD = 4_000_000, 60, 1000


@lru_cache(maxsize=64)
def _window(cols: int, rows: int) -> Grid:
    return Grid(cols, rows, 0.001)


class Costs(Protocol):
    def __getitem__(self, cell: int, /) -> float: ...


class _Outward(dict[int, float]):
    """By cell, and infinite past `limit`. It searches only as far out as it is asked about."""

    def __init__(
        self, terrain_costs: TerrainCosts, goal: int, limit: float, count: Callable[[int], None]
    ) -> None:
        self._terrain_costs, self._goal, self._limit, self._count = terrain_costs, goal, limit, count
        self._board_rows, self._searched = terrain_costs.grid.rows, 0.0
        # The part of the board that was searched, and the costs there.
        self._left = self._top = self._cols = self._rows = 0
        self._costs = np.zeros(0, np.float32).data

    def __missing__(self, cell: int) -> float:
        col, row = cell // self._board_rows - self._left, cell % self._board_rows - self._top
        inside = 0 <= col < self._cols and 0 <= row < self._rows
        cost: float = self._costs[col * self._rows + row] if inside else math.inf
        if cost == math.inf and self._searched < self._limit:
            hexes = self._terrain_costs.grid.distance(cell, self._goal)
            if hexes <= self._limit:
                # Most ways cost little more than their length.
                self._search(min(self._limit, max(1.3 * hexes + 5, 1.5 * self._searched, _FIRST_SEARCH)))
                return self[cell]
        self[cell] = cost
        return cost

    def _search(self, limit: float) -> None:
        """On a part of the board, so that it takes no longer on a large one."""
        grid, backward = self._terrain_costs.grid, self._terrain_costs.backward
        # No step costs less than 1. Rounded up, so that searches share a few shapes.
        radius = 4 * math.ceil(limit / 4)
        col, row = divmod(self._goal, grid.rows)
        # It starts at an even column, so that its hexes lie as the board's do.
        left = max(0, min(col - radius, grid.cols - 2 * radius - 1)) // 2 * 2
        top = max(0, min(row - radius, grid.rows - 2 * radius - 1))
        part = backward.reshape(grid.cols, grid.rows, 6)[
            left : left + 2 * radius + 2, top : top + 2 * radius + 1
        ]
        window = _window(*part.shape[:2])
        steps = StepCosts(window, np.where(window.neighbour_table < 0, np.inf, part.reshape(-1, 6)))
        costs = steps.away_from([(col - left) * window.rows + row - top], limit)
        self._left, self._top, self._cols, self._rows = left, top, window.cols, window.rows
        self._costs, self._searched = costs.astype(np.float32).data, limit
        self._count(window.size + _OVERHEAD)


class CostsToGoal:
    def __init__(
        self, terrain_costs: TerrainCosts, goal: int, limit: float, count: Callable[[int], None]
    ) -> None:
        self._steps, self._goal, self._onward = terrain_costs.steps, goal, dict[int, int]()
        self.by_cell: Costs
        if terrain_costs.grid.size > _SMALL_BOARD:
            self.by_cell = _Outward(terrain_costs, goal, limit, count)
        else:
            self.by_cell = terrain_costs.usual_paces.toward([goal], limit).astype(np.float32).data
            count(terrain_costs.grid.size)

    def way_from(self, cell: int) -> list[int]:
        """The hexes down to the goal, from one that has a way there."""
        way, onward = [], self._onward
        while cell != self._goal:
            if cell not in onward:
                onward[cell] = min(self._steps[cell], key=self.by_cell.__getitem__)
            way.append(cell := onward[cell])
        return way


class GoalDistances:
    def __init__(self, grid: Grid) -> None:
        self._distance, self._most, self._held = grid.distance, max(_KEPT, _KEPT_A_HEX * grid.size), 0
        # By goal and cell, the hexes between them.
        self.hexes: Memo[int, Memo[int, float]] = Memo(lambda goal: Memo(grid.distance_to(goal, 1)), 10_000)
        self._found: dict[tuple[TerrainCosts, int, float], CostsToGoal] = {}

    def toward(self, terrain_costs: TerrainCosts, goal: int, start: int) -> CostsToGoal:
        """The movement needed from each hex, as far out as `start`. Beyond that it may be infinite."""
        limit = _FIRST_SEARCH * (1 if self._distance(start, goal) < _FIRST_SEARCH - 2 else 4)
        while True:
            key = terrain_costs, goal, limit
            if (costs := self._found.get(key)) is None:
                costs = self._found[key] = CostsToGoal(*key, self._count)
            if costs.by_cell[start] < math.inf or terrain_costs.regions[start] != terrain_costs.regions[goal]:
                return costs
            limit *= 4

    def _count(self, hexes: int) -> None:
        self._held += hexes
        if self._held > self._most:
            self._found, self._held = {}, 0
