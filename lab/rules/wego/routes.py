"""Routes, planned on what a side knows."""

from collections.abc import Sequence

import numpy as np

from lab.core.errors import IllegalOrderError
from lab.rules.wego.cards import VEHICLES
from lab.rules.wego.ground import Ground
from lab.rules.wego.movement import allowance, charge
from lab.rules.wego.state import Turn, Unit

# Costs that make a route go round if it can, and still exist if it cannot.
_THROUGH_ENEMY = 200.0
_THROUGH_CROWD = 8.0


def find_route(ground: Ground, known: Turn, unit: Unit, stops: Sequence[int]) -> tuple[int, ...]:
    """The quickest way through `stops`. If friends will fill the last, it ends as near as there is room."""
    going, speed = ground.going(known, unit), allowance(ground, unit)
    costs = np.where(
        np.isinf(going.costs), np.inf, np.where(going.fords, speed + 0.5, np.minimum(going.costs, speed))
    )
    hostile, bound = set[int](), dict[int, list[Unit]]()
    for other in known.units.values():
        if other.at is not None and other.side == unit.side:
            bound.setdefault((other.at, *other.route)[-1], []).append(other)
        elif other.at is not None:
            hostile.add(other.at)
    for cell in ground.exits[unit.side]:
        bound.pop(cell, None)
    costs[list(hostile)] += _THROUGH_ENEMY
    costs[[cell for cell, stack in bound.items() if not ground.fits(unit, stack)]] += _THROUGH_CROWD
    route = ground.cheapest(costs, unit.cell, stops)
    if route is None:
        raise IllegalOrderError(
            f"{unit.name} has no way to {ground.board.describe(stops[-1])}: {_why(ground, unit)}."
        )
    while route and (route[-1] in hostile or not ground.fits(unit, bound.get(route[-1], ()))):
        route = route[:-1]
    return route


def _why(ground: Ground, unit: Unit) -> str:
    limits = ["nobody crosses water"] if ground.water.any() else []
    if unit.kind in VEHICLES:
        limits.append(
            "vehicles cross a deep river only by a bridge that bears them (K13), and an escarpment by a road"
        )
    if not ground.side_params[unit.side].crosses_border:
        limits.append("its side may not cross the border (K15)")
    return "; ".join(limits)


def within_turn(ground: Ground, known: Turn, unit: Unit) -> list[int]:
    """The hexes where a unit could end this turn's move."""
    hostile, friends = known.stacks(ground.enemy[unit.side]), known.stacks(unit.side)
    speed = allowance(ground, unit)
    left, frontier = {unit.cell: float(speed)}, [unit.cell]
    while frontier:
        here = frontier.pop()
        for cell in ground.grid.neighbours[here]:
            used = charge(*ground.step(known, unit, here, cell), left[here], speed)
            free = cell not in hostile and ground.fits(unit, friends.get(cell, ()))
            if used is not None and free and left[here] - used > left.get(cell, -1):
                left[cell] = left[here] - used
                frontier.append(cell)
    return [cell for cell in left if cell != unit.at]
