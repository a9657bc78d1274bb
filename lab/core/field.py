"""What any rule set needs of its setting: look-ups, paths and reports."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from lab.core.board import TERRAINS
from lab.core.hexes import DIRECTIONS, Floats
from lab.core.setting import UMPIRE, Setting
from lab.core.state import Event, Report

_ROUNDING = 1e-6


class Field:
    """Costs are arrays with a row a cell and a column a direction, infinite where there is no step."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.board = setting.board
        self.grid = setting.board.grid
        # Sorted, so that nothing depends on which side a scenario lists first.
        self.sides = tuple(sorted(setting.sides))
        self.enemy = dict(zip(self.sides, reversed(self.sides), strict=True))
        self.terrain = [TERRAINS[code] for code in self.board.terrain.tolist()]
        self.water = self.board.terrain_mask("water")
        self.objectives = {side: self.sites("objective", side) for side in self.sides}
        self._targets = np.maximum(self.grid.neighbour_table, 0).astype(np.int32).ravel()
        self._starts = np.arange(0, 6 * self.grid.size + 1, 6, dtype=np.int32)

    def sites(self, kind: str, side: str) -> list[int]:
        return [self.grid.cell(s.at) for s in self.setting.sites if s.kind == kind and s.side == side]

    def steps(self, a: int, b: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """The index, into costs, of the steps both ways between two neighbours."""
        direction = self.direction(a, b)
        return (a, b), (direction, (direction + 3) % 6)

    def direction(self, a: int, b: int) -> int:
        return int(self.grid.neighbour_table[a].tolist().index(b))

    def on_land(self, costs: Floats) -> Floats:
        table = self.grid.neighbour_table
        return np.where((table < 0) | self.water[table] | self.water[:, None], np.inf, costs)

    def graph(self, costs: Floats) -> csr_array:
        return csr_array((costs.ravel(), self._targets, self._starts), shape=(self.grid.size,) * 2)

    def cheapest(self, costs: Floats, start: int, stops: Sequence[int]) -> tuple[int, ...] | None:
        """The cheapest way from `start`, itself left out, through each stop. None if there is none."""
        graph, route = self.graph(costs), [start]
        for stop in stops:
            start = route[-1]
            # Most routes cost about their length, and a bounded search is several times quicker.
            direct = self._direct_cost(costs, start, stop) + _ROUNDING
            for limit in sorted({min(direct, 3.0 * self.grid.distance(start, stop) + 12), direct}):
                reach, previous = dijkstra(graph, indices=start, return_predecessors=True, limit=limit)
                if np.isfinite(reach[stop]):
                    break
            else:
                return None
            leg = [stop]
            while leg[-1] != start:
                leg.append(int(previous[leg[-1]]))
            route += leg[-2::-1]
        return tuple(route[1:])

    def _direct_cost(self, costs: Floats, start: int, stop: int) -> float:
        """What one way without a detour costs, which the cheapest cannot exceed."""
        (q, r), (end_q, end_r) = self.grid.axial(start), self.grid.axial(stop)
        dq, dr, total, here = end_q - q, end_r - r, 0.0, start
        while here != stop and total < np.inf:
            step, direction = min(
                (costs.item(here, d), d) for d in _toward(_sign(dq), _sign(dr), _sign(dq + dr))
            )
            total, here = total + step, self.grid.neighbour_table.item(here, direction)
            dq, dr = dq - DIRECTIONS[direction][0], dr - DIRECTIONS[direction][1]
        return total

    def onward(self, cell: int) -> Iterable[int]:
        """The neighbours that can be reached over land."""
        return [n for n in self.grid.neighbours[cell] if not self.water[n]]

    def nearest(
        self, start: int, wanted: Callable[[int], bool], passable: Callable[[int], bool] = lambda cell: True
    ) -> list[int] | None:
        """The fewest steps over land from `start`, itself left out, to a wanted hex."""
        came_from, queue = {start: start}, deque([start])
        while queue:
            cell = queue.popleft()
            if wanted(cell):
                path = []
                while cell != start:
                    path.append(cell)
                    cell = came_from[cell]
                return path[::-1]
            for n in self.onward(cell):
                if n not in came_from and passable(n):
                    came_from[n] = cell
                    queue.append(n)
        return None

    def report(
        self, time: int, kind: str, text: str, at: int | None, to: tuple[str, ...], /, **data: Any
    ) -> Report:
        """An event for the sides in `to`, and the umpire."""
        return Report(
            Event(time, kind, text, data, None if at is None else self.grid.label(at)), (*to, UMPIRE)
        )

    def news(self, time: int, kind: str, text: str, at: int | None, side: str, /, **data: Any) -> Report:
        """What one side finds out. The umpire has the event itself, and needs no news of it."""
        return self.report(time, kind, text, at, (), **data)._replace(to=(side,))

    def verdict(self, time: int, winner: str | None, reason: str) -> Report:
        result = f"{self.setting.sides[winner].name} wins" if winner else "The game is drawn"
        return self.report(time, "outcome", f"{reason}. {result}.", None, self.sides, winner=winner)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


@cache
def _toward(q: int, r: int, both: int) -> tuple[int, ...]:
    """The directions that shorten an axial offset whose parts, and their sum, have these signs."""
    return tuple(
        direction
        for direction, (dq, dr) in enumerate(DIRECTIONS)
        if dq in (0, q) and dr in (0, r) and dq + dr in (0, both)
    )
