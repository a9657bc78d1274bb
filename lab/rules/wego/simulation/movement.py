"""Movement, a hex at a time for all, drawing sector fire. K13, K14 and K17."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Report
from lab.rules.wego.simulation.cards import STACKS_AS_ARMOUR
from lab.rules.wego.simulation.conditions import update_conditions
from lab.rules.wego.simulation.contact import EnemyFire, enemy_zoc
from lab.rules.wego.simulation.flight import Flight
from lab.rules.wego.simulation.fog import reveal, update_knowledge
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.scoring import update_holdings
from lab.rules.wego.simulation.shots import best_shot, reach
from lab.rules.wego.simulation.state import NO_ORDER, TurnState, Unit
from lab.rules.wego.simulation.timetable import leave_by_exits
from lab.rules.wego.simulation.volley import volley

_WATCHING = frozenset(("", "defend", "ambush"))


def allowance(ground: Ground, unit: Unit) -> int:
    speed = ground.card(unit).speed
    return min(speed, ground.params.creep_speed) if unit.order == "creep" else speed


def movement_used(cost: float, ford: bool, left: float, speed: int) -> float | None:
    """The movement that a step uses, or None if it must wait for another turn.

    A ford is the whole move, and a unit that has not moved yet can always take one step.
    """
    if math.isinf(cost) or left <= 0:
        return None
    cost = speed if ford else min(cost, speed)
    return cost if cost <= left else None


def turns_along(ground: Ground, state: TurnState, unit: Unit, route: Sequence[int]) -> Iterator[int]:
    """For each hex of a route, how many turns it takes to get there."""
    speed, here, turns, left = allowance(ground, unit), unit.cell, 1, float(allowance(ground, unit))
    steps = ground.terrain_costs(state, unit).steps
    for cell in route:
        step = steps[here].get(cell, (math.inf, False))
        used = movement_used(*step, left, speed)
        if used is None:
            turns, left = turns + 1, speed
            used = movement_used(*step, left, speed) or speed
        here, left = cell, left - used
        yield turns


def breaks_off(ground: Ground, state: TurnState, unit: Unit, fire: EnemyFire) -> bool:
    """Whether this turn's part of its route takes it away from under fire."""
    if unit.at not in fire.zone:
        return False
    turns = turns_along(ground, state, unit, unit.route)
    path = [cell for cell, _ in zip(unit.route, takewhile(lambda turn: turn == 1, turns), strict=False)]
    return fire.draws_away(unit.cell, path)


def break_off(ground: Ground, state: TurnState) -> None:
    """As a turn opens, mark the units that are breaking off."""
    for side in ground.sides if ground.params.break_off_defence else ():
        fire = EnemyFire(ground, state, side)
        for unit in [unit for unit in state.units.values() if unit.route and unit.side == side]:
            state.change(unit.id, breaking_off=breaks_off(ground, state, unit, fire))


def admitted(ground: Ground, state: TurnState, dice: Dice, steps: dict[str, int], lot: str) -> set[str]:
    """Which of these simultaneous steps happen.

    Nobody enters a hex that an enemy holds or is also entering. A die settles which friends get into a hex.
    """
    stacks = state.stacks_at(steps.values())
    queues: dict[tuple[int, str, bool], list[Unit]] = {}
    for unit_id, cell in steps.items():
        unit = state.units[unit_id]
        queues.setdefault((cell, unit.side, unit.kind in STACKS_AS_ARMOUR), []).append(unit)
    claimed, moving, crowded = {(cell, side) for cell, side, _ in queues}, set[str](), []
    for (cell, side, armour), queue in queues.items():
        stack = stacks[cell]
        if (cell, ground.enemy[side]) in claimed or (stack and stack[0].side != side):
            continue
        moving.update([unit.id for unit in queue])
        there, limit = [u.id for u in stack if (u.kind in STACKS_AS_ARMOUR) == armour], ground.limit(queue[0])
        if len(there) + len(queue) > limit:
            crowded.append(([unit.id for unit in queue], there, limit))
    # A unit that is turned back fills its own hex again, which can turn back another.
    while True:
        before = len(moving)
        for waiting, there, limit in crowded:
            room = max(0, limit - len([unit_id for unit_id in there if unit_id not in moving]))
            if 0 < room < len(waiting):
                waiting.sort(key=lambda unit_id: dice.lot(state.time, lot, unit_id))
            moving.difference_update(waiting[room:])
            del waiting[room:]
        if len(moving) == before:
            return moving


def move(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    movers = [
        u for u in state.ground_units() if u.route or (u.suppressed is not None and u.suppressed < state.time)
    ]
    left = {unit.id: float(allowance(ground, unit)) for unit in movers}
    reports: list[Report] = []
    for impulse in range(int(max(left.values(), default=0))):
        steps, costs = _wanted_steps(ground, state, dice, left, impulse, reports)
        moving = admitted(ground, state, dice, steps, f"move {impulse}")
        contested = {(state.units[unit_id].side, cell) for unit_id, cell in steps.items()}
        for unit_id, cell in steps.items():
            unit = state.units[unit_id]
            if unit_id in moving:
                left[unit_id] -= costs[unit_id]
                _enter(ground, state, unit, cell)
            elif (ground.enemy[unit.side], cell) in contested:
                left[unit_id] = 0
                where = ground.board.describe(unit.cell)
                text = f"{unit.name} stopped at {where}: an enemy made for the same hex."
                reports.append(
                    ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit_id)
                )
        if not moving:
            break
        reports += _stop_in_zoc(ground, state, moving, left) if ground.with_zoc else []
        update_conditions(ground, state)
        reports += update_knowledge(ground, state) + update_holdings(ground, state)
        reports += _sector_fire(ground, state, dice, moving)
        reports += leave_by_exits(ground, state, moving) if any(ground.exits.values()) else []
    return reports


def _stop_in_zoc(ground: Ground, state: TurnState, moved: set[str], left: dict[str, float]) -> list[Report]:
    """The rest of its route waits for the next turn. A flight is not stopped (K19)."""
    reports, zones = [], {side: enemy_zoc(ground, state, side) for side in ground.sides}
    for unit in sorted(state.units[unit_id] for unit_id in moved):
        if unit.at in zones[unit.side] and unit.suppressed is None and unit.route and left[unit.id] > 0:
            left[unit.id] = 0
            text = f"{unit.name} stopped at {ground.board.describe(unit.cell)}, in an enemy's ZOC."
            reports.append(ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit.id))
    return reports


def _wanted_steps(
    ground: Ground, state: TurnState, dice: Dice, left: dict[str, float], impulse: int, reports: list[Report]
) -> tuple[dict[str, int], dict[str, float]]:
    steps, costs = {}, {}
    occupied = {unit.at: unit.side for unit in state.units.values()}
    flight = Flight(ground, state, dice, impulse)
    fire = {side: EnemyFire(ground, state, side) for side in ground.sides}
    for unit in [state.units[unit_id] for unit_id in left if left[unit_id] > 0 and unit_id in state.units]:
        fleeing = unit.suppressed is not None
        cell = flight.step(unit) if fleeing else unit.route[0] if unit.route else None
        if cell is None:
            continue
        cost, ford = ground.step(state, unit, unit.cell, cell)
        why = ""
        if math.isinf(cost):
            why = "the way is gone"
        elif occupied.get(cell, unit.side) != unit.side:
            why = "the enemy was in the way"
        elif not fleeing and state.stage(unit) and fire[unit.side].closes_in(unit.cell, cell):
            why = "the formation has lost too much to close in under fire (ours)"
        if why:
            state.change(unit.id, route=())
            text = f"{unit.name} halted at {ground.board.describe(unit.cell)}: {why}."
            reports.append(ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit.id))
            left[unit.id] = 0
        # K19 counts a flight in hexes, whatever the ground.
        elif (
            used := movement_used(1 if fleeing else cost, ford, left[unit.id], allowance(ground, unit))
        ) is not None:
            steps[unit.id], costs[unit.id] = cell, used
    return steps, costs


def _enter(ground: Ground, state: TurnState, unit: Unit, cell: int) -> None:
    trail = (*(unit.trail or (unit.cell,)), cell)
    facing = ground.sight.facing(unit.cell, cell) if unit.suppressed is None else unit.facing
    state.change(unit.id, at=cell, route=unit.route[1:], trail=trail, facing=facing)
    if not (unit.creeps and len(trail) - 1 <= ground.params.creep_speed):
        reveal(state, unit.id)


def _sector_fire(ground: Ground, state: TurnState, dice: Dice, moved: set[str]) -> list[Report]:
    """Once a turn, a defending unit fires on an enemy who moves in its sector."""
    targets: dict[str, dict[int, list[Unit]]] = {side: {} for side in ground.sides}
    for unit in (state.units[unit_id] for unit_id in moved):
        if in_sight(state.sightings, ground.enemy[unit.side], unit.id):
            targets[ground.enemy[unit.side]].setdefault(unit.cell, []).append(unit)
    if not any(targets.values()):
        return []
    shots, cells = [], {side: frozenset(stacks) for side, stacks in targets.items()}
    watchful = [
        u for u in state.units.values() if u.order in _WATCHING and not u.reacted and u.at is not None
    ]
    for unit in sorted(watchful):
        if unit.suppressed is not None or unit.facing is None or not cells[unit.side]:
            continue
        if in_range := reach(ground, unit) & cells[unit.side]:
            in_sector = [cell for cell in in_range if ground.sight.in_sector(unit.cell, unit.facing, cell)]
            if shot := best_shot(
                ground, "sector", unit, [u for c in in_sector for u in targets[unit.side][c]]
            ):
                shots.append(shot)
                state.change(unit.id, reacted=True)
    return volley(ground, state, dice, shots) + update_knowledge(ground, state) if shots else []


def clear_orders(state: TurnState) -> None:
    """A move stands until it is done. Any other order lasts one turn."""
    for unit in list(state.units.values()):
        if unit.order and not unit.route:
            state.change(unit.id, **NO_ORDER)
        if unit.breaking_off:
            state.change(unit.id, breaking_off=False)
