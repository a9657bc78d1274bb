"""M20 and M21: units that arrive, are withdrawn, or leave by an exit."""

from lab.engine.state import Report
from lab.rules.realtime.simulation.melee import attackers_of
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import Unit
from lab.rules.realtime.simulation.tracker import Tracker


def arrive_and_leave(tracker: Tracker) -> list[Report]:
    state, time = tracker.state, tracker.state.time
    reports = []
    for unit in sorted([u for u in state.waiting.values() if u.arrives and u.arrives <= time]):
        reports += _arrive(tracker, unit)
    for unit in sorted([u for u in tracker.shortlist(_will_withdraw) if u.withdraws and u.withdraws <= time]):
        tracker.remove(unit.id)
        state.departed[unit.id] = unit
        reports.append(_report(tracker, unit, "withdrawal", "withdrew from the battle at"))
    for side, exits in tracker.ground.exits.items():
        for unit in [unit for cell in exits for unit in tracker.units(side, cell)]:
            if not unit.route and not attackers_of(tracker, unit.at):
                tracker.remove(unit.id)
                state.departed[unit.id] = unit
                tally = state.tallies[side]
                state.tallies[side] = tally._replace(exited=tally.exited + unit.strength)
                reports.append(_report(tracker, unit, "exit", "left the board at"))
    return reports


def _will_withdraw(unit: Unit) -> bool:
    return unit.withdraws is not None


def _arrive(positions: Positions, unit: Unit) -> list[Report]:
    """At its hex or, if that is full or the enemy's, the nearest with room. With no such hex it waits."""
    cell = positions.nearest_room(unit, unit.at)
    # The umpire may have given its id to another unit meanwhile.
    if cell is None or unit.id in positions.state.units:
        return []
    del positions.state.waiting[unit.id]
    unit = unit._replace(at=cell)
    positions.add(unit)
    return [_report(positions, unit, "arrival", "arrived at")]


def _report(positions: Positions, unit: Unit, kind: str, verb: str) -> Report:
    text = f"{unit.name} {verb} {positions.ground.board.describe(unit.at)}."
    return positions.ground.report(positions.state.time, kind, text, unit.at, (unit.side,), unit=unit.id)
