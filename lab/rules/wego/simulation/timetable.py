"""Units that come onto the board during a game, and those that leave it alive."""

from collections.abc import Iterable

from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Report
from lab.rules.wego.simulation.cards import COMBAT
from lab.rules.wego.simulation.fog import replace_advance
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.setup import free_hex
from lab.rules.wego.simulation.state import TurnState, Unit


def keep_timetable(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    """At the end of a turn. A unit that finds no room waits for the next."""
    reports = []
    for unit in sorted([u for u in state.units.values() if u.withdraws and u.withdraws <= state.time]):
        reports += _take_off(ground, state, unit, "withdrawal", f"Withdrawn: {unit.name}.")
    due = [unit for unit in state.awaited.values() if (unit.arrives or 0) <= state.time]
    stacks = state.stacks(None) if due else {}
    for unit in sorted(due, key=lambda unit: dice.lot(state.time, "arrival", unit.id)):
        cell = None if unit.kind == "aircraft" else free_hex(ground, unit, stacks, None)
        if cell is None and unit.kind != "aircraft":
            continue
        # The main bodies may have been released before it came.
        waits = unit.held_back and any(u.advance for u in state.roster() if u.side == unit.side)
        state.units[unit.id] = state.awaited.pop(unit.id)._replace(at=cell, held_back=waits)
        where = ""
        if cell is not None:
            stacks.setdefault(cell, []).append(unit)
            where = f" at {ground.board.describe(cell)}"
        text = f"{unit.name} arrived{where}."
        reports.append(ground.report(state.time, "arrival", text, cell, (unit.side,), unit=unit.id))
    return reports


def leave_by_exits(ground: Ground, state: TurnState, moved: Iterable[str]) -> list[Report]:
    """A unit leaves by ending a move on its side's exit. One that passes through, or flees, does not."""
    reports = []
    for unit in sorted(state.units[unit_id] for unit_id in moved if unit_id in state.units):
        if unit.at in ground.exits[unit.side] and not unit.route and unit.suppressed is None:
            if unit.kind in COMBAT:
                state.tally(unit.side, "exited", unit.strength)
                state.award(unit.side, "exits", ground.side_params[unit.side].exit_points)
            text = f"{unit.name} left the board at {ground.board.describe(unit.cell)}."
            reports += _take_off(ground, state, unit, "exit", text)
    return reports


def _take_off(ground: Ground, state: TurnState, unit: Unit, kind: str, text: str) -> list[Report]:
    seen = in_sight(state.sightings, ground.enemy[unit.side], unit.id)
    del state.units[unit.id]
    state.tally(unit.side, "departed", unit.strength)
    to = ground.sides if seen else (unit.side,)
    told = ground.report(state.time, kind, text, unit.at, to, unit=unit.id, side=unit.side)
    return [told, *(replace_advance(ground, state, unit) if unit.advance and unit.at is not None else ())]
