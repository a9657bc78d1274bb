"""The one path finder, with our own rules for ties.

SciPy's order among equally good routes changes between its releases. So it is asked only for costs, which
are the same in all of them, and the route is chosen here.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from lab.board.hexes import Cells, Floats, Grid

# From a cell, the cost of the step to each neighbour that can be entered.
Steps: TypeAlias = Callable[[int], Mapping[int, float]]
# By cell, and infinite where a search did not come.
_Costs: TypeAlias = "Mapping[int, float] | memoryview[Any]"

_ROUNDING = 1e-7
_NUDGE = 1 - 1e-12
# A search hex by hex beats one of the whole board only while the goal is near and few hexes have been tried.
_NEAR_HEXES, _MOST_TRIED = 20, 400
# Further from a road than this, most searches do not come near it.
_FAR_FROM_QUICK = 6


class Search:
    """Hexes with their costs, the most promising first: Dijkstra's search or, with a `guess`, A*.

    `guess` is the cost still to come from a hex. No hex is visited whose cost and guess pass `limit`.
    Among equals the hex furthest along comes first, and then the one that was found first.
    Given the `costs` of an earlier search, this one takes it further. A `toll` is paid on leaving a hex.
    """

    def __init__(
        self,
        starts: Mapping[int, float],
        steps: Steps,
        guess: Callable[[int], float] = lambda cell: 0,
        *,
        limit: float = math.inf,
        costs: dict[int, float] | None = None,
        toll: Callable[[int], float] | None = None,
    ) -> None:
        self.limit, self.costs = limit, {} if costs is None else costs
        self.costs.update(starts)
        self.came_from: dict[int, int] = {}
        self._starts, self._steps, self._guess, self._toll = starts, steps, guess, toll

    def __iter__(self) -> Iterator[tuple[int, float]]:
        costs, came_from, steps, guess = self.costs, self.came_from, self._steps, self._guess
        queue = [(cost + guess(cell), i, cell, cost) for i, (cell, cost) in enumerate(self._starts.items())]
        heapify(queue)
        found, toll = len(queue), self._toll
        while queue and queue[0][0] <= self.limit:
            _, _, cell, spent = heappop(queue)
            if spent > costs[cell]:
                continue
            yield cell, spent
            limit = self.limit
            if toll:
                spent += toll(cell)
            for near, step in steps(cell).items():
                cost = spent + step
                if near not in costs or cost + _ROUNDING < costs[near]:
                    promise = cost * _NUDGE + guess(near)
                    if promise <= limit:
                        costs[near], came_from[near], found = cost, cell, found + 1
                        heappush(queue, (promise, found, near, cost))

    def way_to(self, cell: int) -> list[int]:
        """The hexes by which one was reached, without the start."""
        way = []
        while cell in self.came_from:
            way.append(cell)
            cell = self.came_from[cell]
        return way[::-1]


class StepCosts:
    """The cost of every step on a board: a row a cell and a column a direction, infinite if barred."""

    def __init__(self, grid: Grid, table: Floats) -> None:
        self.grid, self.table = grid, table

    @cached_property
    def graph(self) -> csr_array:
        size, targets = self.grid.size, self.grid.step_targets
        starts = np.arange(0, 6 * size + 1, 6, dtype=np.int32)
        return csr_array((self.table.ravel(), targets, starts), shape=(size, size))

    @cached_property
    def _backward(self) -> csr_array:
        return self.graph.T.tocsr()

    def steps(self, cell: int) -> dict[int, float]:
        costs, ends = self.table[cell].tolist(), self.grid.neighbours[cell]
        if len(ends) < len(costs):
            ends = self.grid.neighbour_table[cell].tolist()
        return {near: cost for near, cost in zip(ends, costs, strict=True) if cost < math.inf}

    def away_from(self, starts: Iterable[int], limit: float = math.inf) -> Floats:
        """The cost to each hex from the nearest of some; infinite beyond `limit`."""
        return self._spread(self.graph, list(starts), limit)

    def toward(self, goals: Iterable[int], limit: float = math.inf) -> Floats:
        """The cost from each hex to the nearest of some; infinite beyond `limit`."""
        return self._spread(self._backward, list(goals), limit)

    def _spread(self, graph: csr_array, cells: list[int], limit: float) -> Floats:
        if not cells:
            return np.full(self.grid.size, np.inf)
        costs: Floats = dijkstra(graph, indices=cells, min_only=True, limit=limit)
        return costs

    @cached_property
    def to_quick(self) -> bytes:
        """For each hex, at least how many hexes away the nearest step is that costs less than 1."""
        table, quick = self.grid.neighbour_table, self.table < 1
        near = np.asarray(quick.any(axis=1))
        near[table[quick]] = True
        steps = np.zeros(self.grid.size, np.uint8)
        for _ in range(_FAR_FROM_QUICK):
            steps += ~near
            # Off the board is -1, the last cell, which can only make a count too low.
            near[table[near]] = True
        return steps.tobytes()

    @cached_property
    def regions(self) -> Cells:
        """Two hexes have the same number if there is a way between them."""
        graph = self.graph.copy()
        graph.data = np.isfinite(graph.data).astype(float)
        graph.eliminate_zeros()
        return np.asarray(connected_components(graph, connection="strong")[1])


def best_route(
    grid: Grid,
    start: int,
    goal: int,
    steps: Steps,
    least: float,
    everywhere: Callable[[], StepCosts],
    to_quick: Sequence[int] | None = None,
) -> list[int] | None:
    """The cheapest route, without its start. Of equals it is the straightest. None if there is none.

    No step costs less than `least`. `everywhere` gives the same costs as `steps`, for the whole board.
    The route does not depend on which of the two was searched. `StepCosts.to_quick` shortens the search.
    """
    if start == goal:
        return []
    if steps(start).get(goal, math.inf) < 2 * least - _ROUNDING:
        return [goal]
    guess = grid.distance_to(goal, least) if to_quick is None else _guess(grid, goal, least, to_quick)
    costs = _search_nearby(grid, start, goal, steps, guess) or _search_board(everywhere(), start, goal)
    if costs[goal] == math.inf:
        return None
    (q, r), (goal_q, goal_r) = grid.axial(start), grid.axial(goal)

    def off_line(cell: int) -> tuple[int, int]:
        col, row = grid.axial(cell)
        return abs((col - q) * (goal_r - r) - (row - r) * (goal_q - q)), cell

    route = [goal]
    while route[-1] != start:
        cell, cost = route[-1], costs[route[-1]]
        before = [
            near
            for near in grid.neighbours[cell]
            if (so_far := costs[near]) < cost and so_far + steps(near).get(cell, math.inf) <= cost + _ROUNDING
        ]
        route.append(min(before, key=off_line) if before[1:] else before[0])
    return route[-2::-1]


def route_through(
    grid: Grid, start: int, stops: Iterable[int], steps: Steps, least: float, board: StepCosts
) -> tuple[int, ...] | None:
    """As `best_route`, through each of some hexes in turn."""
    route = [start]
    for stop in stops:
        leg = best_route(grid, route[-1], stop, steps, least, lambda: board)
        if leg is None:
            return None
        route += leg
    return tuple(route[1:])


def _guess(grid: Grid, goal: int, least: float, to_quick: Sequence[int]) -> Callable[[int], float]:
    """Steps cost at least 1 until a route has come to quick going, such as a road, and after it has left."""
    (codes, lengths), last, dearer = grid.ruler, to_quick[goal], max(1 - least, 0)
    end = codes[goal]

    def guess(cell: int) -> float:
        hexes, slow = lengths[codes[cell] - end], to_quick[cell] + last
        return least * hexes + dearer * (slow if slow < hexes else hexes)

    return guess


def _search_nearby(
    grid: Grid, start: int, goal: int, steps: Steps, guess: Callable[[int], float]
) -> dict[int, float] | None:
    """The cost to each hex that could be on a cheapest route. None if the search grows too wide."""
    if grid.distance(start, goal) > _NEAR_HEXES:
        return None
    search = Search({start: 0.0}, steps, guess)
    for cell, cost in search:
        if cell == goal:
            # The equally cheap routes are still in the queue.
            search.limit = cost + _ROUNDING
        elif len(search.costs) > _MOST_TRIED:
            return None
    return defaultdict(repeat(math.inf).__next__, search.costs)


def _search_board(costs: StepCosts, start: int, goal: int) -> _Costs:
    # Most routes cost about their length, and a bounded search is several times quicker.
    hexes = costs.grid.distance(start, goal)
    for limit in (1.2 * hexes + 2, 3.0 * hexes + 12, math.inf):
        reach = costs.away_from([start], limit)
        if reach[goal] < math.inf:
            break
    return reach.data
