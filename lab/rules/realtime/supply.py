"""M14 and M15: live rail, and how far wagons reach from it."""

import heapq
from collections.abc import Container, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from lab.core.hexes import Cells, Floats, Mask
from lab.core.state import Report
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.routes import ROUNDING
from lab.rules.realtime.state import FIGHTERS, Battle, truths

_MOST_TRIED = 200
# A floor is worked out again once a side has lost this many of its sources, and one in this many.
_STALE = 12
_FAR = 1e12
_FLOORS_KEPT = 4
_NUDGE = 1 - 1e-12
# A cost, and the hexes from a source on, of which there are none if there is no way.
_Way = tuple[float, list[int]]


class Trace(NamedTuple):
    live_rail: set[int]
    # The wagons' cost to each hex; infinite out of reach.
    cost: Floats

    @property
    def area(self) -> Mask:
        return np.isfinite(self.cost)


class _DeadEnd(NamedTuple):
    """A search that found no source: the cost to each hex that it passed, and to each that barred it."""

    passed: dict[int, float]
    walls: dict[int, float]


class _Floor(NamedTuple):
    """Costs that the true ones cannot be below: with nothing in the way, from these sources."""

    sources: set[int]
    costs: "memoryview[Any]"
    dead_ends: dict[int, _DeadEnd]


class Wagons:
    """One side's supply at one moment."""

    def __init__(self, ground: Ground, state: Battle, side: str) -> None:
        self.ground, self.side = ground, side
        self.range = ground.side_params[side].wagon_range + ROUNDING
        hostile, friendly, threatened = set[int](), set[int](), set[int]()
        neighbours = ground.grid.neighbours
        for unit in state.units.values():
            if unit.side == side:
                friendly.add(unit.at)
            else:
                hostile.add(unit.at)
                if unit.kind in FIGHTERS:
                    threatened.update(neighbours[unit.at])
        near_enemy = hostile | threatened
        self.blocked = near_enemy - friendly
        closed = (ground.rail_cells & near_enemy).union(truths(state.cuts))
        self.live_rail = ground.remember(
            ("rail", side), closed, lambda: along_rail(ground, ground.railheads[side], closed)
        )
        depots = [depot.at for depot in truths(state.depots).values() if depot.holder == side]
        self.sources = ground.remember(
            ("sources", side),
            (self.live_rail, depots),
            lambda: self.live_rail.union(depots, ground.sources[side], ground.edges[side]),
        )
        self._traced = False
        self._known_ways: dict[int, _Way] = ground.remember(("wagon ways", side), None, dict)

    def costs(self, limit: float) -> Floats:
        """The cost to every hex; infinite beyond `limit`."""
        return self._trace(limit)[0]

    def reach(self, cell: int) -> bool:
        """Whether a hex is in supply. The way that served last time mostly still does."""
        known = self._known_ways.get(cell)
        if known and self._open(known[1]):
            return True
        if cell in self.blocked or self._still_cut_off(cell):
            return False
        # A unit that has just moved can mostly be reached by way of the hex that it left.
        for n, step in self.ground.ways_in[cell]:
            known = self._known_ways.get(n)
            if known and (cost := known[0] + step) <= self.range and self._open(known[1]):
                self._known_ways[cell] = cost, [*known[1], cell]
                return True
        found = None if self._traced else self._search(cell, self.range, any_way=True)
        found = found or self._traced_way(cell)
        if found[1]:
            self._known_ways[cell] = found
        return bool(found[1])

    def _still_cut_off(self, goal: int) -> bool:
        """Whether a search that failed before still fails, when taken on through gaps opened since."""
        floor, blocked = self._floor, self.blocked
        # Taken out meanwhile, so that an interrupt leaves none that is half done.
        dead_end = floor.dead_ends.pop(goal, None)
        if dead_end is None or not dead_end.passed.keys().isdisjoint(self.sources):
            return False
        passed, walls = dead_end
        queue = sorted([(walls.pop(cell), cell) for cell in walls.keys() - blocked])
        while queue:
            spent, cell = heapq.heappop(queue)
            if spent >= passed.get(cell, _FAR) or spent + floor.costs[cell] > self.range:
                continue
            if cell in blocked:
                walls[cell] = min(spent, walls.get(cell, _FAR))
            elif cell in self.sources or len(passed) > 2 * _MOST_TRIED:
                return False
            else:
                passed[cell] = spent
                for n, step in self.ground.ways_in[cell]:
                    heapq.heappush(queue, (spent + step, n))
        floor.dead_ends[goal] = dead_end
        return True

    def _open(self, way: list[int]) -> bool:
        return way[0] in self.sources and self.blocked.isdisjoint(way)

    def cost(self, cell: int) -> float:
        """The cost to one hex, however far."""
        if not self._traced and (found := self._search(cell, _FAR)):
            return found[0]
        self._traced = True
        return float(self.costs(np.inf)[cell])

    def _trace(self, limit: float) -> tuple[Floats, Cells]:
        return self.ground.remember(
            ("supply", self.side, limit),
            (self.sources, self.blocked),
            lambda: _spread(self.ground, self.sources, self.blocked, limit),
        )

    def _traced_way(self, goal: int) -> _Way:
        self._traced = True
        costs, before = self._trace(self.range)
        way = [goal] if costs.item(goal) < np.inf else []
        while way and (cell := before.item(way[-1])) >= 0:
            way.append(cell)
        return costs.item(goal), way[::-1]

    @cached_property
    def _floor(self) -> _Floor:
        # Several are kept, since a line that is closed for a moment mostly opens again.
        kept: list[_Floor] = self.ground.remember(("floors", self.side), None, list)
        most = len(self.sources) + max(_STALE, len(self.sources) // _STALE)
        for floor in sorted(kept, key=lambda floor: len(floor.sources)):
            if len(floor.sources) <= most and self.sources <= floor.sources:
                return floor
        rail = self.ground.rail
        sources = self.sources.union(*(rail[cell] for cell in self.live_rail))
        # On a long front some line is always closing and another opening, so allow for both.
        if kept and len(both := sources | kept[0].sources) <= most:
            sources = both
        floor = _Floor(sources, _spread(self.ground, sources, set(), np.inf)[0].data, {})
        kept[:] = floor, *kept[: _FLOORS_KEPT - 1]
        return floor

    def _search(self, goal: int, limit: float, *, any_way: bool = False) -> _Way | None:
        """A* back from a hex to a source: the cost and the way, which is empty if none is within `limit`.

        For `any_way` it need not be the cheapest, and may join one that has served before.
        None once it has tried so many hexes that a trace of the whole board is quicker.
        """
        if goal in self.blocked:
            return np.inf, []
        ways_in, at_best = self.ground.ways_in, self._floor.costs
        blocked, sources = self.blocked, self.sources
        leads_to: dict[int, int] = {}
        joinable = self._known_ways if any_way else {}
        best, queue, walls = {goal: 0.0}, [(at_best[goal], -0.0, goal)], dict[int, float]()
        while queue:
            if len(best) > _MOST_TRIED:
                return None
            _, spent, cell = heapq.heappop(queue)
            if -spent > best[cell]:
                continue
            known = (0.0, [cell]) if cell in sources else joinable.get(cell)
            if known and known[0] - spent <= limit and self._open(known[1]):
                way = known[1].copy()
                while cell != goal:
                    way.append(cell := leads_to[cell])
                    joinable[cell] = known[0] - spent - best[cell], way.copy()
                return known[0] - spent, way
            for n, step in ways_in[cell]:
                cost = step - spent
                if cost + at_best[n] > limit or (n in best and cost + ROUNDING >= best[n]):
                    continue
                if n in blocked:
                    walls[n] = min(cost, walls.get(n, _FAR))
                else:
                    best[n], leads_to[n] = cost, cell
                    # Among equals, the hex furthest along goes first.
                    heapq.heappush(queue, (cost * _NUDGE + at_best[n], -cost, n))
        self._floor.dead_ends[goal] = _DeadEnd(best, walls)
        return np.inf, []


def _spread(ground: Ground, sources: set[int], blocked: set[int], limit: float) -> tuple[Floats, Cells]:
    """The cost to each hex, and the hex before it on the way."""
    starts, barred = list(sources - blocked), list(blocked)
    if not starts:
        return np.full(ground.grid.size, np.inf), np.full(ground.grid.size, -1)
    costs = ground.costs.copy()
    costs[barred] = np.inf
    reach, before, _ = dijkstra(
        ground.graph(costs), indices=starts, min_only=True, limit=limit, return_predecessors=True
    )
    reach[barred] = reach[ground.water] = np.inf
    return reach, before


def trace(ground: Ground, state: Battle, side: str, *, any_range: bool = False) -> Trace:
    wagons = Wagons(ground, state, side)
    return Trace(wagons.live_rail, wagons.costs(np.inf if any_range else wagons.range))


def along_rail(ground: Ground, starts: Iterable[int], closed: Container[int]) -> set[int]:
    """The rail that can be reached from some rail hexes without entering a closed one."""
    frontier = [cell for cell in starts if cell not in closed]
    reached = set(frontier)
    while frontier:
        for cell in ground.rail[frontier.pop()]:
            if cell not in reached and cell not in closed:
                reached.add(cell)
                frontier.append(cell)
    return reached


def update_supply(ground: Ground, state: Battle) -> list[Report]:
    reports = []
    for side in ground.sides:
        reach = Wagons(ground, state, side).reach
        stale = [u.id for u in state.units.values() if u.side == side and u.supplied != reach(u.at)]
        for unit_id in sorted(stale):
            was = state.units[unit_id].supplied
            unit = state.change(unit_id, supplied=reach(state.units[unit_id].at))
            if was is not None and state.time > ground.setting.start_time:
                kind, words = ("supply_restored", "back in") if unit.supplied else ("supply_lost", "out of")
                text = f"{unit.name} is {words} supply at {ground.board.describe(unit.at)}."
                reports.append(ground.report(state.time, kind, text, unit.at, (side,), unit=unit_id))
    return reports
