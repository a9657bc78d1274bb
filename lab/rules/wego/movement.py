"""Movement and flight, a hex at a time for all, drawing sector fire. K13, K14, K17, K19 and K20."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from lab.core.dice import Dice
from lab.core.sightings import in_sight
from lab.core.state import Report
from lab.rules.wego.cards import STACKS_AS_ARMOUR
from lab.rules.wego.fog import reveal, update_knowledge
from lab.rules.wego.ground import Ground
from lab.rules.wego.morale import known_enemies, under_fire
from lab.rules.wego.scoring import update_holdings
from lab.rules.wego.shots import best_shot, reach
from lab.rules.wego.standing import update_standing
from lab.rules.wego.state import NO_ORDER, Turn, Unit
from lab.rules.wego.timetable import leave_by_exits
from lab.rules.wego.volley import volley


def allowance(ground: Ground, unit: Unit) -> int:
    speed = ground.card(unit).speed
    return min(speed, ground.params.creep_speed) if unit.order == "creep" else speed


def charge(cost: float, ford: bool, left: float, speed: int) -> float | None:
    """The movement that a step uses, or None if it must wait for another turn.

    A ford is the whole move, and a unit that has not moved yet can always take one step.
    """
    if math.isinf(cost) or left <= 0:
        return None
    cost = speed if ford else min(cost, speed)
    return cost if cost <= left else None


def turns_along(ground: Ground, state: Turn, unit: Unit, route: Sequence[int]) -> Iterator[int]:
    """For each hex of a route, how many turns it takes to get there."""
    speed, here, turns, left = allowance(ground, unit), unit.cell, 1, float(allowance(ground, unit))
    for cell in route:
        step = ground.step(state, unit, here, cell)
        used = charge(*step, left, speed)
        if used is None:
            turns, left = turns + 1, speed
            used = charge(*step, left, speed) or speed
        here, left = cell, left - used
        yield turns


def admitted(ground: Ground, state: Turn, dice: Dice, steps: dict[str, int], lot: str) -> set[str]:
    """Which of these simultaneous steps happen.

    Nobody enters a hex that an enemy holds or is also entering. A die settles which friends get into a hex.
    """
    units, side_of = state.ground_units(), {unit_id: state.units[unit_id].side for unit_id in steps}
    claimed = {(unit.side, unit.cell) for unit in units} | {(side_of[i], cell) for i, cell in steps.items()}
    going = {i for i, cell in steps.items() if (ground.enemy[side_of[i]], cell) not in claimed}
    queue = sorted(going, key=lambda unit_id: dice.lot(state.time, lot, unit_id))

    def place(unit: Unit, cell: int) -> tuple[str, int, bool]:
        return unit.side, cell, unit.kind in STACKS_AS_ARMOUR

    # A unit that is turned back fills its own hex again, which can turn back another.
    while True:
        counts, before = Counter(place(u, u.cell) for u in units if u.id not in going), len(going)
        for unit in (state.units[unit_id] for unit_id in queue if unit_id in going):
            if counts[place(unit, steps[unit.id])] < ground.limit(unit):
                counts[place(unit, steps[unit.id])] += 1
            else:
                going.remove(unit.id)
        if len(going) == before:
            return going


def move(ground: Ground, state: Turn, dice: Dice) -> list[Report]:
    movers = [
        u for u in state.ground_units() if u.route or (u.suppressed is not None and u.suppressed < state.time)
    ]
    left = {unit.id: float(allowance(ground, unit)) for unit in movers}
    reports: list[Report] = []
    for impulse in range(int(max(left.values(), default=0))):
        steps, costs = _wanted_steps(ground, state, dice, left, impulse, reports)
        going = admitted(ground, state, dice, steps, f"move {impulse}")
        contested = {(state.units[unit_id].side, cell) for unit_id, cell in steps.items()}
        for unit_id, cell in steps.items():
            unit = state.units[unit_id]
            if unit_id in going:
                left[unit_id] -= costs[unit_id]
                _enter(ground, state, unit, cell)
            elif (ground.enemy[unit.side], cell) in contested:
                left[unit_id] = 0
                text = f"{unit.name} stops: an enemy is making for {ground.board.describe(cell)} too."
                reports.append(
                    ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit_id)
                )
        if not going:
            break
        update_standing(ground, state)
        reports += update_knowledge(ground, state) + update_holdings(ground, state)
        reports += _sector_fire(ground, state, dice, going)
        reports += leave_by_exits(ground, state, going) if any(ground.exits.values()) else []
    return reports


def _wanted_steps(
    ground: Ground, state: Turn, dice: Dice, left: dict[str, float], impulse: int, reports: list[Report]
) -> tuple[dict[str, int], dict[str, float]]:
    steps, costs = {}, {}
    stacks = {side: state.stacks(side) for side in ground.sides}
    for unit in (state.units[unit_id] for unit_id in left if unit_id in state.units and left[unit_id] > 0):
        fleeing = unit.suppressed is not None
        cell = (
            _flight_step(ground, state, dice, unit, stacks[unit.side], impulse)
            if fleeing
            else next(iter(unit.route), None)
        )
        if cell is None:
            continue
        cost, ford = ground.step(state, unit, unit.cell, cell)
        if math.isinf(cost) or cell in stacks[ground.enemy[unit.side]]:
            state.change(unit.id, route=())
            why = "the way is gone" if math.isinf(cost) else "the enemy is in its way"
            text = f"{unit.name} halts at {ground.board.describe(unit.cell)}: {why}."
            reports.append(ground.report(state.time, "contact", text, unit.at, (unit.side,), unit=unit.id))
            left[unit.id] = 0
        # K19 counts a flight in hexes, whatever the ground.
        elif (
            used := charge(1 if fleeing else cost, ford, left[unit.id], allowance(ground, unit))
        ) is not None:
            steps[unit.id], costs[unit.id] = cell, used
    return steps, costs


def _flight_step(
    ground: Ground, state: Turn, dice: Dice, unit: Unit, friends: dict[int, list[Unit]], impulse: int
) -> int | None:
    # It keeps running from those whom it has only just lost from sight.
    threats = [
        s.at for s in state.sightings.values() if s.knower == unit.side and s.lost_at in (None, state.time)
    ]
    later_flight = unit.suppressed is not None and state.time > unit.suppressed + 1
    if not threats or (later_flight and not under_fire(ground, known_enemies(state, unit.side), unit.cell)):
        return None

    def gap(cell: int) -> int:
        return min(ground.grid.distance(cell, threat) for threat in threats)

    def open_step(cell: int) -> bool:
        cost, ford = ground.step(state, unit, unit.cell, cell)
        return math.isfinite(cost) and not (ford and unit.trail) and ground.fits(unit, friends.get(cell, ()))

    away = [
        cell for cell in ground.grid.neighbours[unit.cell] if gap(cell) > gap(unit.cell) and open_step(cell)
    ]
    return away[dice.roll(len(away), state.time, "K19", unit.id, draw=impulse) - 1] if away else None


def _enter(ground: Ground, state: Turn, unit: Unit, cell: int) -> None:
    trail = (*(unit.trail or (unit.cell,)), cell)
    facing = ground.direction(unit.cell, cell) if unit.suppressed is None else unit.facing
    state.change(unit.id, at=cell, route=unit.route[1:], trail=trail, facing=facing)
    if not (unit.creeps and len(trail) - 1 <= ground.params.creep_speed):
        reveal(state, unit.id)


def _sector_fire(ground: Ground, state: Turn, dice: Dice, moved: set[str]) -> list[Report]:
    """Once a turn, a defending unit fires on an enemy who moves in its sector."""
    movers, shots = [state.units[unit_id] for unit_id in sorted(moved)], []
    targets = {side: [u for u in movers if in_sight(state.sightings, side, u.id)] for side in ground.sides}
    for unit in state.ground_units():
        if (
            targets[unit.side]
            and unit.defending
            and unit.order != "hold_fire"
            and not unit.reacted
            and unit.facing is not None
        ):
            in_range = [other for other in targets[unit.side] if other.at in reach(ground, unit)]
            in_sector = [
                other for other in in_range if ground.sight.in_sector(unit.cell, unit.facing, other.cell)
            ]
            if shot := best_shot(ground, "sector", unit, in_sector):
                shots.append(shot)
                state.change(unit.id, reacted=True)
    return volley(ground, state, dice, shots) + update_knowledge(ground, state) if shots else []


def clear_orders(state: Turn) -> None:
    """A move stands until it is done. Any other order lasts one turn."""
    for unit in list(state.units.values()):
        if not unit.route:
            state.change(unit.id, **NO_ORDER)
