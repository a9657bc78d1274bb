"""Routes, planned on what a side knows."""

import math
from collections.abc import Callable, Sequence
from heapq import heappop, heappush

from lab.core.errors import IllegalOrderError
from lab.rules.wego.cards import VEHICLES
from lab.rules.wego.going import Going
from lab.rules.wego.ground import Ground
from lab.rules.wego.movement import allowance, charge
from lab.rules.wego.state import Turn, Unit

# Costs that make a route go round if it can, and still exist if it cannot.
_THROUGH_ENEMY = 200.0
_THROUGH_CROWD = 8.0
_THROUGH_FORD = 0.5
_NEARBY_HEXES = 120
_NOBODY: dict[str, Unit] = {}


def find_route(ground: Ground, known: Turn, unit: Unit, stops: Sequence[int]) -> tuple[int, ...]:
    """The quickest way through `stops`. If friends will fill the last, it ends as near as there is room."""
    going, roll, exits = ground.going(known, unit), ground.roll.of(known), ground.exits[unit.side]
    if any(going.regions[stop] != going.regions[unit.cell] for stop in stops):
        raise IllegalOrderError(
            f"{unit.name} has no way to {ground.board.describe(stops[-1])}: {_why(ground, unit)}."
        )
    limit = ground.limit(unit)

    def toll(cell: int) -> float:
        for other in roll.standing.get(cell, _NOBODY).values():
            if other.side != unit.side:
                return _THROUGH_ENEMY
        bound = roll.bound.get(cell, _NOBODY)
        if len(bound) < limit or cell in exits:
            return 0
        return 0 if ground.fits(unit, [u for u in bound.values() if u.side == unit.side]) else _THROUGH_CROWD

    route, speed = [unit.cell], allowance(ground, unit)
    for stop in stops:
        leg = short_route(ground, going, speed, toll, route[-1], stop)
        if leg is None:
            costs = going.paces[speed] + _THROUGH_FORD * going.fords
            for cell in roll.standing.keys() | roll.bound.keys():
                costs[cell] += toll(cell)
            leg = ground.cheapest(costs, route[-1], [stop])
        route += leg or ()
    while route[1:] and toll(route[-1]):
        route.pop()
    return tuple(route[1:])


def short_route(
    ground: Ground, going: Going, speed: int, toll: Callable[[int], float], start: int, stop: int
) -> Sequence[int] | None:
    """A*, which gives up where a search of the whole board would be quicker. Straight ways win ties."""
    rows, steps = ground.grid.rows, going.steps
    end_q, end_r = ground.grid.axial(stop)
    spent, came_from = {start: 0.0}, {start: start}
    # Each entry holds the least that the whole way could cost, and the square of the distance left.
    frontier = [(0.0, 0, 0.0, start)]
    for _ in range(_NEARBY_HEXES):
        _, _, so_far, here = heappop(frontier)
        if here == stop:
            leg = []
            while here != start:
                leg.append(here)
                here = came_from[here]
            return leg[::-1]
        if so_far > spent[here]:
            continue
        so_far += toll(here) if here != start else 0
        for cell, (cost, ford) in steps[here].items():
            total = so_far + (speed + _THROUGH_FORD if ford else cost if cost < speed else speed)
            if total < spent.get(cell, math.inf):
                spent[cell], came_from[cell] = total, here
                col = cell // rows
                dq, dr = col - end_q, cell % rows - col // 2 - end_r
                least = total + (abs(dq) + abs(dr) + abs(dq + dr)) // 2
                heappush(frontier, (least, dq * dq + dq * dr + dr * dr, total, cell))
    return None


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
