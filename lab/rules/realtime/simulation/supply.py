"""M14 and M15: live rail, and how far wagons reach from it."""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lab.board.hexes import Floats, Mask
from lab.board.routes import Search, StepCosts
from lab.engine.own_armies import side_of
from lab.engine.state import Report
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.routes import ROUNDING
from lab.rules.realtime.simulation.state import RealTimeState, actual

# A search gives way to a trace of the whole board after so many hexes, or one in so many of them.
_MOST_TRIED, _BOARD_SHARE = 200, 64
# A floor is worked out again once a side has lost this many of its sources, and one in this many.
_STALE = 12
_FAR = 1e12
# Of live rail and of floors, since a line that is closed for a moment mostly opens again.
_KEPT = 4
_NO_STEPS: dict[int, float] = {}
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
    """A search that found no source: the cost to each hex that it came to, and those that barred it."""

    costs: dict[int, float]
    walls: set[int]


class _Floor(NamedTuple):
    """Costs that the true ones cannot be below: with nothing in the way, from these sources."""

    sources: set[int]
    costs: "memoryview[Any]"
    dead_ends: dict[int, _DeadEnd]


class SupplyLines:
    """The supply of one side at one moment or, by M26, that of a contingent that is fed apart."""

    def __init__(self, ground: Ground, state: RealTimeState, group: str) -> None:
        self.ground, self.group = ground, group
        side, _, contingent = group.partition("/")
        self.range = ground.wagon_ranges[group] + ROUNDING
        hostile, friendly, threatened = set[int](), set[int](), set[int]()
        neighbours, with_zoc = ground.grid.neighbours, ground.with_zoc
        for unit in state.units.values():
            if unit.side == side:
                friendly.add(unit.at)
            else:
                hostile.add(unit.at)
                if (unit.unit_type or unit.kind) in with_zoc:
                    threatened.update(neighbours[unit.at])
        near_enemy = hostile | threatened
        self.blocked = near_enemy - friendly
        closed = (ground.rail_cells & near_enemy).union(actual(state.cuts))
        self.live_rail = _live_rail(ground, group, closed)
        held = () if contingent in ground.own.sources else actual(state.depots).values()
        depots = [depot.at for depot in held if depot.holder == side]
        self.sources = ground.remember(
            ("sources", group),
            (self.live_rail, depots),
            lambda: self.live_rail.union(depots, ground.sources[group], ground.edges[group]),
        )
        self._traced = False
        self._known_ways: dict[int, _Way] = ground.remember(("wagon ways", group), None, dict)

    def costs(self, limit: float) -> Floats:
        """The cost to every hex; infinite beyond `limit`."""
        return self.ground.remember(
            ("supply", self.group, limit),
            (self.sources, self.blocked),
            lambda: _spread(self.ground, self.sources, self.blocked, limit),
        )

    def reach(self, cell: int) -> bool:
        """Whether a hex is in supply. The way that served last time mostly still does."""
        known = self._known_ways.get(cell)
        if known and self._open(known[1]):
            return True
        if cell in self.blocked or self._still_cut_off(cell):
            return False
        # A unit that has just moved can mostly be reached by way of the hex that it left.
        for n, step in self.ground.steps_in[cell].items():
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
        floor = self._floor
        if floor.costs[goal] > self.range:
            return True
        # Taken out meanwhile, so that an interrupt leaves none that is half done.
        dead_end = floor.dead_ends.pop(goal, None)
        if dead_end is None or not dead_end.costs.keys() & self.sources <= dead_end.walls:
            return False
        costs, walls = dead_end
        if walls <= self.blocked:
            floor.dead_ends[goal] = dead_end
            return True
        gaps = {cell: costs[cell] for cell in sorted(walls - self.blocked)}
        for cell, _ in Search(gaps, self._steps_back, floor.costs.__getitem__, limit=self.range, costs=costs):
            if cell in self.blocked:
                walls.add(cell)
            elif cell in self.sources or len(costs) > 2 * _MOST_TRIED:
                return False
            else:
                walls.discard(cell)
        floor.dead_ends[goal] = dead_end
        return True

    def _steps_back(self, cell: int) -> dict[int, float]:
        return _NO_STEPS if cell in self.blocked else self.ground.steps_in[cell]

    def _open(self, way: list[int]) -> bool:
        return way[0] in self.sources and self.blocked.isdisjoint(way)

    def cost(self, cell: int) -> float:
        """The cost to one hex, however far."""
        if not self._traced and (found := self._search(cell, _FAR)):
            return found[0]
        self._traced = True
        return float(self.costs(np.inf)[cell])

    def _traced_way(self, goal: int) -> _Way:
        self._traced = True
        cost_to, steps_in = self.costs(self.range).item, self.ground.steps_in
        way = [goal] if cost_to(goal) < np.inf else []
        while way and cost_to(way[-1]):
            way.append(min((cost_to(n) + step, n) for n, step in steps_in[way[-1]].items())[1])
        return cost_to(goal), way[::-1]

    @cached_property
    def _floor(self) -> _Floor:
        return self.ground.remember(("floor", self.group), (self.sources,), self._choose_floor)

    def _choose_floor(self) -> _Floor:
        kept: list[_Floor] = self.ground.remember(("floors", self.group), None, list)
        most = len(self.sources) + max(_STALE, len(self.sources) // _STALE)
        for floor in sorted(kept, key=lambda floor: len(floor.sources)):
            if len(floor.sources) <= most and self.sources <= floor.sources:
                return floor
        rail = self.ground.rail
        sources = self.sources.union(*(rail[cell] for cell in self.live_rail))
        # On a long front some line is always closing and another opening, so allow for both.
        if kept and len(both := sources | kept[0].sources) <= most:
            sources = both
        floor = _Floor(sources, _spread(self.ground, sources, set(), np.inf).data, {})
        kept[:] = floor, *kept[: _KEPT - 1]
        return floor

    def _search(self, goal: int, limit: float, *, any_way: bool = False) -> _Way | None:
        """A* back from a hex to a source: the cost and the way, which is empty if none is within `limit`.

        For `any_way` it need not be the cheapest, and may join one that has served before.
        None once it has tried so many hexes that a trace of the whole board is quicker.
        """
        if goal in self.blocked:
            return np.inf, []
        joinable, walls = self._known_ways if any_way else {}, set[int]()
        search = Search({goal: 0.0}, self._steps_back, self._floor.costs.__getitem__, limit=limit)
        most = max(_MOST_TRIED, self.ground.grid.size // _BOARD_SHARE)
        for cell, spent in search:
            if len(search.costs) > most:
                return None
            if cell in self.blocked:
                walls.add(cell)
                continue
            known = (0.0, [cell]) if cell in self.sources else joinable.get(cell)
            if known and known[0] + spent <= limit and self._open(known[1]):
                way = known[1].copy()
                while cell != goal:
                    way.append(cell := search.came_from[cell])
                    joinable[cell] = known[0] + spent - search.costs[cell], way.copy()
                return known[0] + spent, way
        self._floor.dead_ends[goal] = _DeadEnd(search.costs, walls)
        return np.inf, []


def _spread(ground: Ground, sources: set[int], blocked: set[int], limit: float) -> Floats:
    """The cost to each hex."""
    costs, barred = ground.costs.copy(), list(blocked)
    costs[barred] = np.inf
    reach = StepCosts(ground.grid, costs).away_from(sources - blocked, limit)
    reach[barred] = reach[ground.water] = np.inf
    return reach


def trace(ground: Ground, state: RealTimeState, group: str, *, any_range: bool = False) -> Trace:
    lines = SupplyLines(ground, state, group)
    return Trace(lines.live_rail, lines.costs(np.inf if any_range else lines.range))


def trace_side(ground: Ground, state: RealTimeState, side: str) -> Trace:
    """Wherever any part of a side is supplied."""
    traces = [trace(ground, state, group) for group in ground.own.groups_of(side, ground.own.fed_apart)]
    return Trace(set[int]().union(*(t.live_rail for t in traces)), np.min([t.cost for t in traces], axis=0))


def _live_rail(ground: Ground, group: str, closed: set[int]) -> set[int]:
    """It is traced again only once it is closed somewhere, or open where it ended."""
    kept: list[tuple[set[int], set[int]]] = ground.remember(("rail", group), None, list)
    for live, ends in kept:
        if ends <= closed and live.isdisjoint(closed):
            return live
    heads, rail = ground.railheads[group], ground.rail
    live = along_rail(ground, heads, closed)
    ends = {cell for cell in closed if cell in heads or not live.isdisjoint(rail.get(cell, ()))}
    kept[:] = (live, ends), *kept[: _KEPT - 1]
    return live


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


def update_supply(ground: Ground, state: RealTimeState) -> list[Report]:
    reports, apart = [], ground.own.fed_apart
    for group in (*ground.sides, *apart.values()):
        side, reach = side_of(group), SupplyLines(ground, state, group).reach
        units = [u for u in state.units.values() if u.side == side]
        units = [u for u in units if ground.own.supply_group(u) == group] if apart else units
        stale = [u.id for u in units if u.supplied != reach(u.at)]
        for unit_id in sorted(stale):
            was = state.units[unit_id].supplied
            supplied = reach(state.units[unit_id].at)
            since = None if supplied or not ground.params_of(state.units[unit_id]).shaken_at else state.time
            unit = state.change(unit_id, supplied=supplied, cut_off_at=since)
            if was is not None and state.time > ground.setting.start_time:
                kind, words = (
                    ("supply_restored", "came back into") if unit.supplied else ("supply_lost", "ran out of")
                )
                text = f"{unit.name} {words} supply at {ground.board.describe(unit.at)}."
                reports.append(ground.report(state.time, kind, text, unit.at, (side,), unit=unit_id))
    return reports
