"""Speeds (M2 to M8), and routes planned on what a side knows."""

import math
from collections.abc import Sequence

from lab.core.errors import IllegalOrderError
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import command, zoc
from lab.rules.realtime.state import Battle, Unit

# Costs that make a route go round if it can, and still exist if it cannot.
_THROUGH_ENEMY = 5_000.0
_THROUGH_CONTACT = 200.0
ROUNDING = 1e-9


def stops_on_contact(unit: Unit) -> bool:
    return unit.kind == "hq" or (unit.kind != "cavalry" and unit.posture == "defensive")


def seconds_to_cross(ground: Ground, unit: Unit, a: int, b: int, *, in_zoc: bool, covered: bool) -> float:
    params = ground.params
    speed: float = getattr(ground.side_params[unit.side], f"{unit.kind}_speed")
    if in_zoc and unit.kind != "cavalry" and not stops_on_contact(unit):
        speed *= params.zoc_speed
    if not covered:
        speed *= params.uncovered_speed
    return params.seconds_per_hex * ground.cost(a, b) / speed


def find_route(
    ground: Ground, known: Battle, unit: Unit, stops: Sequence[int], crowded: Sequence[int]
) -> tuple[int, ...]:
    """The quickest way through `stops`, round known enemies, their ZOC and the `crowded` hexes."""
    enemy = ground.enemy[unit.side]
    costs = ground.costs.copy()
    if unit.kind != "cavalry":
        contact = zoc(ground, known, enemy)
        if stops_on_contact(unit):
            costs[contact] += _THROUGH_CONTACT
            costs[unit.at] = ground.costs[unit.at]
            costs[unit.at, contact[ground.grid.neighbour_table[unit.at]]] += (
                contact[unit.at] * _THROUGH_CONTACT
            )
        else:
            costs[contact] /= ground.params.zoc_speed
    hostile = {other.at for other in known.units.values() if other.side == enemy}
    costs[list(hostile - set(stops))] += _THROUGH_ENEMY
    costs[list(crowded)] += _THROUGH_CONTACT
    route = ground.cheapest(costs, unit.at, stops)
    if route is None:
        raise IllegalOrderError(f"{unit.name} has no way over land to {ground.board.describe(stops[-1])}.")
    return route


def forecast(ground: Ground, known: Battle, unit: Unit) -> tuple[int, int]:
    """How many hexes of its route a unit will cover before a known enemy stops it, and when."""
    enemy = ground.enemy[unit.side]
    contact, covered = zoc(ground, known, enemy), command(ground, known, unit.side)
    hostile = {other.at for other in known.units.values() if other.side == enemy}
    seconds, here, left, steps = 0.0, unit.at, 1 - unit.progress, 0
    for cell in unit.route:
        if cell in hostile or (stops_on_contact(unit) and contact[here] and (steps or contact[cell])):
            break
        in_command = unit.kind == "hq" or bool(covered[here])
        seconds += left * seconds_to_cross(ground, unit, here, cell, in_zoc=contact[here], covered=in_command)
        here, left, steps = cell, 1.0, steps + 1
    return steps, known.time + math.ceil(seconds - ROUNDING)
