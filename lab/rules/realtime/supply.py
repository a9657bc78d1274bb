"""M14 to M16: live rail, wagons, depots and sabotage."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from lab.core.errors import IllegalOrderError
from lab.core.hexes import Floats, Mask
from lab.core.setting import UMPIRE
from lab.core.state import Report
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.routes import ROUNDING
from lab.rules.realtime.state import FIGHTERS, Battle, Fact, fact_key, truths


class Trace(NamedTuple):
    live_rail: set[int]
    # The wagons' cost to each hex; infinite out of reach.
    cost: Floats

    @property
    def area(self) -> Mask:
        return np.isfinite(self.cost)


def trace(ground: Ground, state: Battle, side: str, *, any_range: bool = False) -> Trace:
    neighbours = ground.grid.neighbours
    enemies = [unit for unit in state.units.values() if unit.side != side]
    hostile = {unit.at for unit in enemies}
    threatened = {n for cell in {u.at for u in enemies if u.kind in FIGHTERS} for n in neighbours[cell]}
    blocked = hostile | (threatened - {unit.at for unit in state.units.values() if unit.side == side})
    closed = ground.rail.keys() & (hostile | threatened | truths(state.cuts).keys())
    live = ground.remember(("rail", side), closed, lambda: along_rail(ground, ground.railheads[side], closed))
    depots = [depot.at for depot in truths(state.depots).values() if depot.holder == side]
    sources = live.union(depots, ground.sources[side], ground.edges[side]) - blocked
    limit = np.inf if any_range else ground.side_params[side].wagon_range + ROUNDING

    def wagons() -> Floats:
        if not sources:
            return np.full(ground.grid.size, np.inf)
        costs, barred = ground.costs.copy(), list(blocked)
        costs[barred] = np.inf
        reach: Floats = dijkstra(ground.graph(costs), indices=list(sources), min_only=True, limit=limit)
        reach[barred] = reach[ground.water] = np.inf
        return reach

    return Trace(live, ground.remember(("supply", side, any_range), (sources, blocked), wagons))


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
        area = trace(ground, state, side).area
        stale = [u.id for u in state.units.values() if u.side == side and u.supplied != area.item(u.at)]
        for unit_id in sorted(stale):
            was = state.units[unit_id].supplied
            unit = state.change(unit_id, supplied=area.item(state.units[unit_id].at))
            if was is not None and state.time > ground.setting.start_time:
                kind, words = ("supply_restored", "back in") if unit.supplied else ("supply_lost", "out of")
                text = f"{unit.name} is {words} supply at {ground.board.describe(unit.at)}."
                reports.append(ground.report(state.time, kind, text, unit.at, (side,), unit=unit_id))
    return reports


def update_depots(ground: Ground, state: Battle) -> list[Report]:
    reports, depots = [], truths(state.depots)
    for unit in sorted(unit for unit in state.units.values() if unit.at in depots):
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
    for unit in sorted(unit for unit in state.units.values() if unit.task in ("sabotage", "repair")):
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
