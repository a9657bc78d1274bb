"""Routes, planned on what a side knows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from lab.base.errors import IllegalOrderError
from lab.board.routes import Search, StepCosts, best_route
from lab.rules.wego.simulation.cards import VEHICLES
from lab.rules.wego.simulation.contact import EnemyFire, enemy_zoc
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.movement import allowance, movement_used
from lab.rules.wego.simulation.state import TurnState, Unit
from lab.rules.wego.simulation.terrain_costs import TerrainCosts

# Costs that make a route go round if it can, and still exist if it cannot.
_THROUGH_ENEMY = 200.0
_THROUGH_CROWD = 8.0
_NOBODY: dict[str, Unit] = {}


def find_route(
    ground: Ground, known: TurnState, unit: Unit, speed: int, stops: Sequence[int]
) -> tuple[int, ...]:
    """The quickest way through `stops`. If friends will fill the last, it ends as near as there is room."""
    terrain_costs, index, exits = (
        ground.terrain_costs(known, unit),
        ground.index.of(known),
        ground.exits[unit.side],
    )
    regions = terrain_costs.region_of
    for stop in stops:
        if regions[stop] != regions[unit.cell]:
            raise IllegalOrderError(
                f"{unit.name} can find no way to {ground.board.describe(stops[-1])}: {_why(ground, unit)}."
            )
    limit = ground.limit(unit)

    def toll(cell: int) -> float:
        for other in index.standing.get(cell, _NOBODY).values():
            if other.side != unit.side:
                return _THROUGH_ENEMY
        bound = index.bound.get(cell, _NOBODY)
        if len(bound) < limit or cell in exits:
            return 0
        return 0 if ground.fits(unit, [u for u in bound.values() if u.side == unit.side]) else _THROUGH_CROWD

    route = [unit.cell]
    for stop in stops:
        route += quickest(
            ground, terrain_costs, speed, route[-1], stop, toll, chain(index.standing, index.bound)
        )
    while route[1:] and toll(route[-1]):
        route.pop()
    return tuple(route[1:])


def quickest(
    ground: Ground,
    terrain_costs: TerrainCosts,
    speed: int,
    start: int,
    stop: int,
    toll: Callable[[int], float],
    tolled: Iterable[int],
) -> list[int]:
    """`toll` is added to the steps out of a hex, and is nothing outside the hexes `tolled`."""
    # No step costs less than 1, so a straight way with no dearer step needs no search.
    cost, line = terrain_costs.straight(start, stop)
    if cost == len(line) and not any(map(toll, line[:-1])):
        return line
    free = terrain_costs.route_steps[speed]

    def steps(cell: int) -> dict[int, float]:
        extra = toll(cell) if cell != start else 0
        return {near: cost + extra for near, cost in free[cell].items()} if extra else free[cell]

    def everywhere() -> StepCosts:
        costs, cells = terrain_costs.route_costs[speed].table.copy(), list(set(tolled) - {start})
        costs[cells] += np.array([toll(cell) for cell in cells])[:, None]
        return StepCosts(ground.grid, costs)

    return best_route(ground.grid, start, stop, steps, 1, everywhere) or []


def _why(ground: Ground, unit: Unit) -> str:
    limits = ["nobody crosses water"] if ground.water.any() else []
    if unit.kind in VEHICLES:
        limits.append(
            "vehicles cross a deep river only by a bridge that bears them (K13), and an escarpment by a road"
        )
    if not ground.side_params[unit.side].crosses_border:
        limits.append("its side may not cross the border (K15)")
    if closed := [name for name, speed in ground.own.movement(unit.unit_type) if not speed]:
        limits.append(f"{unit.unit_type} enters {' or '.join(closed)} only by a road")
    return "; ".join(limits)


def within_turn(ground: Ground, known: TurnState, unit: Unit) -> list[int]:
    """The hexes where a unit could end this turn's move."""
    hostile, friends = known.stacks(ground.enemy[unit.side]), known.stacks(unit.side)
    speed, fire = allowance(ground, unit), EnemyFire(ground, known, unit.side)
    zoc = enemy_zoc(ground, known, unit.side) - {unit.cell}

    def steps(here: int) -> dict[int, float]:
        left = 0 if here in zoc else speed - search.costs[here]
        return {
            cell: used
            for cell, step in ground.terrain_costs(known, unit).steps[here].items()
            if (used := movement_used(*step, left, speed)) is not None
            if cell not in hostile and ground.fits(unit, friends.get(cell, ()))
            if not (known.stage(unit) and fire.closes_in(here, cell))
        }

    search = Search({unit.cell: 0.0}, steps)
    return [cell for cell, _ in search if cell != unit.at]
