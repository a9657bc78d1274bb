"""Movement, a hex at a time for all, drawing sector fire. K13, K14 and K17."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Report
from lab.rules.wego.simulation.cards import STACKS_AS_ARMOUR
from lab.rules.wego.simulation.conditions import update_conditions
from lab.rules.wego.simulation.contact import EnemyFire, enemy_zoc
from lab.rules.wego.simulation.flight import Flight
from lab.rules.wego.simulation.fog import reveal, update_after_fire, update_knowledge
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.scoring import update_holdings
from lab.rules.wego.simulation.shots import best_shot
from lab.rules.wego.simulation.state import NO_ORDER, TurnState, Unit
from lab.rules.wego.simulation.timetable import leave_by_exits
from lab.rules.wego.simulation.volley import volley

_WATCHING = frozenset(("", "defend", "ambush"))


def allowance(ground: Ground, unit: Unit) -> int:
    return speed_under(ground, unit, unit.order)


def speed_under(ground: Ground, unit: Unit, order: str) -> int:
    speed = ground.cards[unit.card].speed
    return min(speed, ground.params.creep_speed) if order == "creep" else speed


def movement_used(cost: float, ford: bool, left: float, speed: int) -> float | None:
    """The movement that a step uses, or None if it must wait for another turn.

    A ford is the whole move, and a unit that has not moved yet can always take one step.
    """
    if cost == math.inf or left <= 0:
        return None
    cost = speed if ford or cost > speed else cost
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
            if breaks_off(ground, state, unit, fire) != unit.breaking_off:
                state.change(unit.id, breaking_off=not unit.breaking_off)


def admitted(ground: Ground, state: TurnState, dice: Dice, steps: dict[str, int], lot: str) -> set[str]:
    """Which of these simultaneous steps happen.

    Nobody enters a hex that an enemy holds or is also entering. A die settles which friends get into a hex.
    """
    stacks, units = state.stacks_at(steps.values()), state.units
    queues: dict[tuple[int, str, bool], list[str]] = {}
    for unit_id, cell in steps.items():
        unit = units[unit_id]
        queues.setdefault((cell, unit.side, unit.kind in STACKS_AS_ARMOUR), []).append(unit_id)
    claimed, moving, crowded = {(cell, side) for cell, side, _ in queues}, set[str](), []
    for (cell, side, armour), queue in queues.items():
        stack = stacks[cell]
        if (cell, ground.enemy[side]) in claimed or (stack and stack[0].side != side):
            continue
        moving.update(queue)
        if len(stack) + len(queue) > (limit := ground.limit(units[queue[0]])):
            crowded.append((queue, [u.id for u in stack if (u.kind in STACKS_AS_ARMOUR) == armour], limit))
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


@dataclass(slots=True)
class _March:
    """A unit's move: what stays the same all through the phase, and the movement that it has `left`."""

    steps: Mapping[int, Mapping[int, tuple[float, bool]]]
    speed: int
    is_halted: bool
    left: float


def move(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    marches, units = {}, state.units
    for unit in sorted(
        [u for u in units.values() if u.route or (u.suppressed is not None and u.suppressed < state.time)]
    ):
        speed = allowance(ground, unit)
        marches[unit.id] = _March(
            ground.terrain_costs(state, unit).steps, speed, bool(state.stage(unit)), speed
        )
    reports, has_looked = list[Report](), False
    for impulse in range(max([march.speed for march in marches.values()], default=0)):
        marches = {key: march for key, march in marches.items() if march.left > 0 and key in units}
        steps, costs = _wanted_steps(ground, state, dice, marches, impulse, reports)
        moving = admitted(ground, state, dice, steps, f"move {impulse}")
        contested = {(units[key].side, cell) for key, cell in steps.items() if key not in moving}
        for unit_id, cell in steps.items():
            unit = units[unit_id]
            if unit_id in moving:
                marches[unit_id].left -= costs[unit_id]
                _enter(ground, state, unit, cell)
            elif (ground.enemy[unit.side], cell) in contested:
                marches[unit_id].left = 0
                text = f"{unit.name} stopped at {ground.places[unit.cell]}: an enemy made for the same hex."
                reports.append(
                    ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit_id)
                )
        if not moving:
            break
        reports += _stop_in_zoc(ground, state, moving, marches) if ground.with_zoc else []
        update_conditions(ground, state)
        reports += update_knowledge(ground, state) + update_holdings(ground, state)
        reports += _sector_fire(ground, state, dice, moving)
        leaving = leave_by_exits(ground, state, moving) if any(ground.exits.values()) else []
        reports, has_looked = reports + leaving, not leaving
    return reports if has_looked else reports + update_knowledge(ground, state)


def _stop_in_zoc(
    ground: Ground, state: TurnState, moved: set[str], marches: dict[str, _March]
) -> list[Report]:
    """The rest of its route waits for the next turn. A flight is not stopped (K19)."""
    reports, zones = [], {side: enemy_zoc(ground, state, side) for side in ground.sides}
    for unit in sorted(state.units[unit_id] for unit_id in moved):
        if (
            unit.at in zones[unit.side]
            and unit.suppressed is None
            and unit.route
            and marches[unit.id].left > 0
        ):
            marches[unit.id].left = 0
            text = f"{unit.name} stopped at {ground.board.describe(unit.cell)}, in an enemy's ZOC."
            reports.append(ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit.id))
    return reports


def _wanted_steps(
    ground: Ground,
    state: TurnState,
    dice: Dice,
    marches: dict[str, _March],
    impulse: int,
    reports: list[Report],
) -> tuple[dict[str, int], dict[str, float]]:
    steps, costs = {}, {}
    occupied = {unit.at: unit.side for unit in state.units.values()}
    flight = Flight(ground, state, dice, impulse)
    fire = {side: EnemyFire(ground, state, side) for side in ground.sides}
    for unit_id, march in marches.items():
        unit = state.units[unit_id]
        fleeing = unit.suppressed is not None
        cell = flight.step(unit) if fleeing else unit.route[0] if unit.route else None
        if cell is None:
            continue
        cost, ford = march.steps[unit.cell].get(cell, (math.inf, False))
        why = ""
        if cost == math.inf:
            why = "the way is gone"
        elif occupied.get(cell, unit.side) != unit.side:
            why = "the enemy was in the way"
        elif march.is_halted and not fleeing and fire[unit.side].closes_in(unit.cell, cell):
            why = "the formation has lost too much to close in under fire (ours)"
        if why:
            state.change(unit_id, route=())
            text = f"{unit.name} halted at {ground.places[unit.cell]}: {why}."
            reports.append(ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit_id))
            march.left = 0
        # K19 counts a flight in hexes, whatever the ground.
        elif (used := movement_used(1 if fleeing else cost, ford, march.left, march.speed)) is not None:
            steps[unit_id], costs[unit_id] = cell, used
    return steps, costs


def _enter(ground: Ground, state: TurnState, unit: Unit, cell: int) -> None:
    trail = (*(unit.trail or (unit.cell,)), cell)
    facing = ground.sight.facing(unit.cell, cell) if unit.suppressed is None else unit.facing
    state.units[unit.id] = unit.changed(
        {"at": cell, "route": unit.route[1:], "trail": trail, "facing": facing}
    )
    if (unit.hidden or unit.creeps) and not (unit.creeps and len(trail) - 1 <= ground.params.creep_speed):
        reveal(state, unit.id)


def _sector_fire(ground: Ground, state: TurnState, dice: Dice, moved: set[str]) -> list[Report]:
    """Once a turn, a defending unit fires on an enemy who moves in its sector."""
    targets: dict[str, dict[int, list[Unit]]] = {side: {} for side in ground.sides}
    for unit in map(state.units.__getitem__, moved):
        if in_sight(state.sightings, ground.enemy[unit.side], unit.id):
            targets[ground.enemy[unit.side]].setdefault(unit.cell, []).append(unit)
    if not any(targets.values()):
        return []
    shots, cells = [], {side: frozenset(stacks) for side, stacks in targets.items()}
    around, ranges = ground.sight.around, ground.ranges
    watchful = [
        (u, in_range)
        for u in state.units.values()
        if u.order in _WATCHING and not u.reacted and u.suppressed is None and u.at is not None
        if (in_range := cells[u.side] and around[u.at, ranges[u.card]] & cells[u.side])
    ]
    for unit, in_range in sorted(watchful):
        if unit.facing is not None:
            in_sector = [cell for cell in in_range if ground.sight.in_sector(unit.cell, unit.facing, cell)]
            if in_sector and (
                shot := best_shot(
                    ground, "sector", unit, [u for c in in_sector for u in targets[unit.side][c]]
                )
            ):
                shots.append(shot)
                state.change(unit.id, reacted=True)
    before = dict(state.units)
    return volley(ground, state, dice, shots) + update_after_fire(ground, state, before) if shots else []


def clear_orders(state: TurnState) -> None:
    """A move stands until it is done. Any other order lasts one turn."""
    for unit in [u for u in state.units.values() if u.order and not u.route]:
        state.units[unit.id] = unit.changed(NO_ORDER)
    for unit in [u for u in state.units.values() if u.breaking_off]:
        state.change(unit.id, breaking_off=False)
