"""M14 to M16: live rail, wagons, depots and sabotage."""

import heapq
from collections.abc import Container, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from lab.core.errors import IllegalOrderError
from lab.core.hexes import Cells, Floats, Mask
from lab.core.setting import UMPIRE
from lab.core.state import Report
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions
from lab.rules.realtime.routes import ROUNDING
from lab.rules.realtime.state import FIGHTERS, Battle, Fact, Unit, fact_key, truths
from lab.rules.realtime.tracker import Tracker

_MOST_TRIED = 200
# How many sources a side can lose before its lower bounds are worked out again.
_STALE = 25
_FAR = 1e12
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


class _Floor(NamedTuple):
    """Costs that the true ones cannot be below: with nothing in the way, from these sources."""

    sources: set[int]
    costs: list[float]
    # For a hex found out of reach: the hexes that the search went through, and those that barred it.
    dead_ends: dict[int, tuple[set[int], set[int]]]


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
        if cell in self.blocked:
            return False
        dead_end = self._floor.dead_ends.get(cell)
        if dead_end and dead_end[1] <= self.blocked and dead_end[0].isdisjoint(self.sources):
            return False
        # A unit that has just moved can mostly be reached by way of the hex that it left.
        for n, step in self.ground.ways_in[cell]:
            known = self._known_ways.get(n)
            if known and (cost := known[0] + step) <= self.range and self._open(known[1]):
                self._known_ways[cell] = cost, [*known[1], cell]
                return True
        found = (None if self._traced else self._search(cell, self.range, any_way=True)) or self._traced_way(
            cell
        )
        if found[1]:
            self._known_ways[cell] = found
        return bool(found[1])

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
        kept: dict[str, _Floor] = self.ground.remember("floors", None, dict)
        last = kept.get(self.side)
        if last is None or not self.sources <= last.sources or len(last.sources) > len(self.sources) + _STALE:
            rail = self.ground.rail
            sources = self.sources.union(*(rail[cell] for cell in self.live_rail))
            costs = _spread(self.ground, sources, set(), np.inf)[0].tolist()
            last = kept[self.side] = _Floor(sources, costs, {})
        return last

    def _search(self, goal: int, limit: float, *, any_way: bool = False) -> _Way | None:
        """A* back from a hex to a source: the cost and the way, which is empty if none is within `limit`.

        For `any_way` it need not be the cheapest, and may join one that has served before.
        None once it has tried so many hexes that a trace of the whole board is quicker.
        """
        if goal in self.blocked:
            return np.inf, []
        ways_in, at_best, blocked, sources = (
            self.ground.ways_in,
            self._floor.costs,
            self.blocked,
            self.sources,
        )
        leads_to: dict[int, int] = {}
        joinable = self._known_ways if any_way else {}
        best, queue, walls = {goal: 0.0}, [(at_best[goal], -0.0, goal)], set()
        while queue:
            if len(best) > _MOST_TRIED:
                return None
            _, spent, cell = heapq.heappop(queue)
            known = (0.0, [cell]) if cell in sources else joinable.get(cell)
            if known and known[0] - spent <= limit and self._open(known[1]):
                way = known[1].copy()
                while cell != goal:
                    way.append(cell := leads_to[cell])
                return known[0] - spent, way
            if -spent > best[cell]:
                continue
            for n, step in ways_in[cell]:
                cost = step - spent
                if (n in best and cost + ROUNDING >= best[n]) or (
                    least := cost * _NUDGE + at_best[n]
                ) > limit:
                    continue
                if n in blocked:
                    walls.add(n)
                else:
                    best[n], leads_to[n] = cost, cell
                    # Among equals, the hex furthest along goes first.
                    heapq.heappush(queue, (least, -cost, n))
        self._floor.dead_ends[goal] = set(best), walls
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


def update_depots(at: Positions) -> list[Report]:
    ground, state, reports, depots = at.ground, at.state, [], truths(at.state.depots)
    taken = [
        (side, cell)
        for cell, depot in depots.items()
        for side in ground.sides
        if side != depot.holder and cell in at.stacks[side]
    ]
    for unit in sorted([unit for side, cell in taken for unit in at.units(side, cell)]):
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


def _works_on_rail(unit: Unit) -> bool:
    return unit.task in ("sabotage", "repair")


def work_on_rail(at: Tracker) -> list[Report]:
    ground, state, reports = at.ground, at.state, []
    for unit in sorted(filter(_works_on_rail, at.shortlist(_works_on_rail))):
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
