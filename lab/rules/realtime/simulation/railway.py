"""M15 and M16: depots that change hands, and rail that is cut or mended."""

from lab.base.errors import IllegalOrderError
from lab.engine.state import Report
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import RealTimeState, SiteRecord, Unit, actual, record_key
from lab.rules.realtime.simulation.tracker import Tracker
from lab.scenario.setting import UMPIRE


def update_depots(positions: Positions) -> list[Report]:
    ground, state, reports, depots = positions.ground, positions.state, [], actual(positions.state.depots)
    taken = [
        (side, cell)
        for cell, depot in depots.items()
        for side in ground.sides
        if side != depot.holder and cell in positions.stacks[side]
    ]
    for unit in sorted([unit for side, cell in taken for unit in positions.units(side, cell)]):
        if depots[unit.at].holder != unit.side:
            depots[unit.at] = SiteRecord(UMPIRE, unit.at, unit.side)
            state.depots[record_key(UMPIRE, ground.grid.label(unit.at))] = depots[unit.at]
            text = f"{unit.name} took the depot at {ground.board.describe(unit.at)}."
            reports.append(ground.report(state.time, "depot", text, unit.at, (unit.side,), unit=unit.id))
    return reports


def toggle_cut(ground: Ground, state: RealTimeState, cell: int) -> None:
    if cell not in ground.rail:
        raise IllegalOrderError(f"There is no railway at {ground.board.describe(cell)}.")
    key = record_key(UMPIRE, ground.grid.label(cell))
    if state.cuts.pop(key, None) is None:
        state.cuts[key] = SiteRecord(UMPIRE, cell)


def _works_on_rail(unit: Unit) -> bool:
    return unit.task in ("sabotage", "repair")


def work_on_rail(tracker: Tracker) -> list[Report]:
    ground, state, reports = tracker.ground, tracker.state, []
    for unit in sorted(filter(_works_on_rail, tracker.shortlist(_works_on_rail))):
        key, cutting = record_key(UMPIRE, ground.grid.label(unit.at)), unit.task == "sabotage"
        if (key in state.cuts) == cutting:
            state.halt(unit.id)
        elif unit.work + 1 < (ground.params.sabotage_seconds if cutting else ground.params.repair_seconds):
            state.change(unit.id, work=unit.work + 1)
        else:
            state.halt(unit.id)
            toggle_cut(ground, state, unit.at)
            verb = "cut" if cutting else "repaired"
            text = f"{unit.name} {verb} the rail at {ground.board.describe(unit.at)}."
            reports.append(ground.report(state.time, unit.task, text, unit.at, (unit.side,), unit=unit.id))
    return reports
