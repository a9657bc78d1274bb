"""What a designer may not have meant. None of it stops a game."""

from collections.abc import Iterator, Sequence

import numpy as np

from lab.board.routes import StepCosts
from lab.rules.realtime.presentation.facts import clock
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.routes import own_speed
from lab.rules.realtime.simulation.setup import deploy
from lab.rules.realtime.simulation.state import RealTimeState, Unit
from lab.rules.realtime.simulation.supply import along_rail, trace
from lab.scenario.problems import Problem
from lab.scenario.setting import UnitSpec

# Advice, and the cell that it is about.
_Warnings = Iterator[tuple[str, int | None]]


def warnings(ground: Ground, specs: Sequence[UnitSpec]) -> list[Problem]:
    state = deploy(ground, specs)
    found = [*_rail(ground), *_sites(ground), *_times(ground, state), *_stalemate(ground)]
    for side in ground.sides:
        force = [
            unit
            for unit in (*state.units.values(), *state.waiting.values())
            if (unit.arrives or 0) <= ground.params.time_limit
        ]
        own, enemy = [u for u in force if u.side == side], [u for u in force if u.side != side]
        found += [*_forces(ground, state, side, own), *_reach(ground, side, own)]
        found += _goals(ground, side, own, enemy)
    return [Problem(text, None if cell is None else ground.grid.label(cell), False) for text, cell in found]


def _rail(ground: Ground) -> _Warnings:
    seen = along_rail(ground, [cell for cells in ground.railheads.values() for cell in cells], set())
    for cell in sorted(ground.rail, key=lambda cell: (len(ground.rail[cell]) > 1, cell)):
        if cell not in seen:
            seen |= (line := along_rail(ground, [cell], set()))
            yield (
                f"The railway at {ground.board.describe(cell)}, {len(line)} hexes long, reaches no home edge "
                "and no source of supply, so it feeds nobody. Join it up, or put a source on it.",
                cell,
            )


def _sites(ground: Ground) -> _Warnings:
    for site in ground.setting.sites:
        cell = ground.grid.cell(site.at)
        where = ground.board.describe(cell)
        if ground.water[cell]:
            kind = "source of supply" if site.kind == "supply" else site.kind
            yield f"The {kind} at {where} is in water, where nobody can go. Move it ashore.", cell
        elif site.kind == "cut" and cell not in ground.rail:
            yield f"The cut at {where} is on no railway. Move it onto the line.", cell


def _times(ground: Ground, state: RealTimeState) -> _Warnings:
    end = ground.params.time_limit
    for unit in state.waiting.values():
        if unit.arrives and unit.arrives > end:
            yield (
                f"{unit.name} would arrive at {clock(unit.arrives)}, after the end at {clock(end)}.",
                unit.at,
            )
    for unit in (*state.units.values(), *state.waiting.values()):
        if unit.at in ground.exits[unit.side]:
            yield f"The unit {unit.name} starts on an exit, and will leave at once. Move it off.", unit.at


def _forces(ground: Ground, state: RealTimeState, side: str, own: list[Unit]) -> _Warnings:
    name = ground.setting.sides[side].name
    if own and not any(unit.kind == "hq" for unit in own):
        yield f"There is no leader for {name}, and only units that one covers can attack. Add an HQ.", None
    elif own:
        led = {ground.own.command_group(unit) for unit in own if unit.kind == "hq"}
        unled = {ground.own.command_group(unit) for unit in own if unit.fights} - led
        for group in sorted(unled):
            who = group.partition("/")[2] or f"the rest of {name}"
            advice = "Add an HQ, or let a contingent share its side's leaders."
            yield f"There is no leader for {who}, and only units that one covers can attack. {advice}", None
    groups = ground.own.groups_of(side, ground.own.fed_apart)
    supplied = {group: trace(ground, state, group).area for group in groups}
    for unit in (unit for unit in own if unit.id in state.units):
        if not supplied[ground.own.supply_group(unit)][unit.at]:
            yield (
                f"The unit {unit.name} starts out of supply at {ground.board.describe(unit.at)}. "
                "Move it, add a source of supply, or lengthen its reach in Rules ▸ Supply and rail.",
                unit.at,
            )


def _reach(ground: Ground, side: str, own: list[Unit]) -> _Warnings:
    params, name = ground.side_params[side], ground.setting.sides[side].name
    for kind, cells in (("objective", ground.objectives[side]), ("exit", ground.exits[side])):
        for cell in cells:
            able = [unit for unit in own if kind == "exit" or ground.terms.may_take(unit, cell)]
            if not able or ground.water[cell]:
                continue
            what = f"the {kind} at {ground.board.describe(cell)}"
            earliest = _earliest(ground, able, cell)
            deadline = ground.terms.due({}, side, cell) if kind == "objective" else None
            if np.isinf(earliest):
                yield f"No unit of {name} has a way over land to {what}. Add a bridge, or move it.", cell
            elif deadline and earliest > deadline:
                yield (
                    f"{name} cannot reach {what} by its deadline of {clock(deadline)}: even unopposed, its "
                    f"first unit gets there at {clock(int(earliest))}.",
                    cell,
                )
            elif earliest + params.hold_seconds * (kind == "objective") > params.time_limit:
                yield (
                    f"{name} cannot reach {what} in time: even unopposed, its first unit gets there at "
                    f"{clock(int(earliest))}. Allow more time in Rules ▸ Victory.",
                    cell,
                )


def _earliest(ground: Ground, units: list[Unit], cell: int) -> float:
    """When the first could be on a hex, in clear weather. Units that move alike share one search."""
    ways = {ground.terrain_costs[unit.unit_type] for unit in units}
    hexes = {each: StepCosts(ground.grid, each.costs).toward([cell]) for each in ways}
    return min(
        max(unit.arrives or 0, ground.setting.start_time)
        + float(hexes[ground.terrain_costs[unit.unit_type]][unit.at])
        * ground.params.seconds_per_hex
        / own_speed(ground, unit)
        for unit in units
    )


def _goals(ground: Ground, side: str, own: list[Unit], enemy: list[Unit]) -> _Warnings:
    params, name = ground.side_params[side], ground.setting.sides[side].name
    if 0 < (objectives := ground.terms.total(side)) < params.objectives_to_hold:
        yield f"{name} must hold {params.objectives_to_hold} objectives, and has only {objectives}.", None
    values = [site.value for site in ground.terms.sites[side].values()]
    if (
        values
        and params.objectives_to_hold <= min(values) < max(values)
        and params.decided_by != "objectives"
    ):
        advice = "Raise the objectives to hold in Rules ▸ Victory."
        yield f"Any one objective wins for {name}, so their values make no difference. {advice}", None
    if enemy and params.losses_to_win > (strength := sum(unit.strength for unit in enemy)):
        yield f"{name} must destroy {params.losses_to_win} to win, but the enemy has only {strength}.", None
    if params.exit_to_win and not ground.exits[side]:
        if not ground.exits[ground.enemy[side]]:
            yield f"{name} must leave the board to win, but the side has no exit. Place one.", None
    elif own and params.exit_to_win > (strength := sum(unit.strength for unit in own)):
        yield f"{name} must bring out {params.exit_to_win}, but the side has only {strength}.", None


def _stalemate(ground: Ground) -> _Warnings:
    def can_win(side: str) -> bool:
        params = ground.side_params[side]
        by_exit = ground.exits[side] and (params.exit_to_win or params.decided_by == "exits")
        by_losses = params.losses_to_win or params.decided_by == "losses"
        return bool(ground.objectives[side] or by_exit or by_losses or params.default_winner == side)

    if stuck := [ground.setting.sides[side].name for side in ground.sides if not can_win(side)]:
        who = f"{stuck[0]} has no way" if len(stuck) == 1 else "Neither side has a way"
        yield f"{who} to win. Add an objective, or see Rules ▸ Victory.", None
