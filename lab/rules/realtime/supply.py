"""M14 to M16: live rail, wagons, depots and sabotage."""

import heapq
from collections.abc import Container, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from lab.core.errors import IllegalOrderError
from lab.core.hexes import Floats, Mask
from lab.core.setting import UMPIRE
from lab.core.state import Report
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions
from lab.rules.realtime.routes import ROUNDING
from lab.rules.realtime.state import FIGHTERS, Battle, Fact, fact_key, truths


class Trace(NamedTuple):
    live_rail: set[int]
    # The wagons' cost to each hex; infinite out of reach.
    cost: Floats

    @property
    def area(self) -> Mask:
        return np.isfinite(self.cost)


class Wagons:
    """One side's supply at one moment."""

    def __init__(self, ground: Ground, state: Battle, side: str) -> None:
        self.ground, self.side = ground, side
        self.range = ground.side_params[side].wagon_range + ROUNDING
        neighbours, units = ground.grid.neighbours, state.units.values()
        enemies = [unit for unit in units if unit.side != side]
        threatened = {n for unit in enemies if unit.kind in FIGHTERS for n in neighbours[unit.at]}
        hostile = {unit.at for unit in enemies}
        self.blocked = hostile | (threatened - {unit.at for unit in units if unit.side == side})
        self.closed_rail = closed = ground.rail.keys() & hostile.union(threatened, truths(state.cuts))
        self.live_rail = ground.remember(
            ("rail", side), closed, lambda: along_rail(ground, ground.railheads[side], closed)
        )
        depots = [depot.at for depot in truths(state.depots).values() if depot.holder == side]
        self.sources = self.live_rail.union(depots, ground.sources[side], ground.edges[side])
        self._known_ways: dict[int, list[int]] = ground.remember(("wagon ways", side), None, dict)

    def costs(self, limit: float) -> Floats:
        """The cost to every hex; infinite beyond `limit`."""
        return self.ground.remember(
            ("supply", self.side, limit),
            (self.sources, self.blocked),
            lambda: self._spread(self.blocked, limit),
        )

    def reach(self, cell: int) -> bool:
        """Whether a hex is in supply. The way that served last time mostly still does."""
        way = self._known_ways.get(cell)
        if way and way[0] in self.sources and self.blocked.isdisjoint(way):
            return True
        _, way = self._search(cell, self.range)
        if way:
            self._known_ways[cell] = way
        return bool(way)

    def cost(self, cell: int) -> float:
        """The cost to one hex, however far."""
        return self._search(cell, np.inf)[0]

    def _spread(self, blocked: set[int], limit: float) -> Floats:
        ground, sources, barred = self.ground, list(self.sources - blocked), list(blocked)
        if not sources:
            return np.full(ground.grid.size, np.inf)
        costs = ground.costs.copy()
        costs[barred] = np.inf
        reach: Floats = dijkstra(ground.graph(costs), indices=sources, min_only=True, limit=limit)
        reach[barred] = reach[ground.water] = np.inf
        return reach

    @cached_property
    def _at_best(self) -> Floats:
        """The costs if nothing stood in the way. No search need go where they are already too high."""
        return self.ground.remember(
            ("unhindered", self.side), self.sources, lambda: self._spread(set(), np.inf)
        )

    def _search(self, goal: int, limit: float) -> tuple[float, list[int]]:
        """A* back from a hex to a source: the cost and the way, which is empty if there is none."""
        if goal in self.blocked:
            return np.inf, []
        ways, at_best, blocked = self.ground.ways, self._at_best.item, self.blocked
        leads_to: dict[int, int] = {}
        best, queue = {goal: 0.0}, [(at_best(goal), -0.0, goal)]
        while queue:
            bound, spent, cell = heapq.heappop(queue)
            if bound > limit or bound == np.inf:
                break
            if cell in self.sources:
                way = [cell]
                while way[-1] != goal:
                    way.append(leads_to[way[-1]])
                return -spent, way
            for n in ways[cell]:
                if n not in blocked and (cost := ways[n][cell] - spent) < best.get(n, np.inf) - ROUNDING:
                    best[n], leads_to[n] = cost, cell
                    heapq.heappush(queue, (round(cost + at_best(n), 10), -cost, n))
        return np.inf, []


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


def update_depots(at: Positions) -> list[Report]:
    ground, state, reports, depots = at.ground, at.state, [], truths(at.state.depots)
    for unit in sorted(u for cell in depots for side in ground.sides for u in at.units(side, cell)):
        if depots[unit.at].holder != unit.side:
            depots[unit.at] = Fact(UMPIRE, unit.at, unit.side)
            state.depots[fact_key(UMPIRE, ground.grid.label(unit.at))] = depots[unit.at]
            text = f"{unit.name} takes the depot at {ground.board.describe(unit.at)}."
            reports.append(ground.report(state.time, "depot", text, unit.at, (unit.side,), unit=unit.id))
    return reports


def toggle_cut(ground: Ground, state: Battle, cell: int) -> None:
    if cell not in ground.rail:
        raise IllegalOrderError(f"There is no railway at {ground.board.describe(cell)}.")
    key = fact_key(UMPIRE, ground.grid.label(cell))
    if state.cuts.pop(key, None) is None:
        state.cuts[key] = Fact(UMPIRE, cell)


def work_on_rail(ground: Ground, state: Battle) -> list[Report]:
    reports = []
    for unit in sorted([unit for unit in state.units.values() if unit.task in ("sabotage", "repair")]):
        key, cutting = fact_key(UMPIRE, ground.grid.label(unit.at)), unit.task == "sabotage"
        if (key in state.cuts) == cutting:
            state.halt(unit.id)
        elif unit.work + 1 < (ground.params.sabotage_seconds if cutting else ground.params.repair_seconds):
            state.change(unit.id, work=unit.work + 1)
        else:
            state.halt(unit.id)
            toggle_cut(ground, state, unit.at)
            verb = "cuts" if cutting else "repairs"
            text = f"{unit.name} {verb} the rail at {ground.board.describe(unit.at)}."
            reports.append(ground.report(state.time, unit.task, text, unit.at, (unit.side,), unit=unit.id))
    return reports
