"""Speeds (M2 to M8), and routes planned on what a side knows."""

import math
from collections.abc import Sequence

from lab.base.errors import IllegalOrderError
from lab.board.routes import StepCosts, best_route
from lab.engine.weather import conditions
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions, command, zoc_cells
from lab.rules.realtime.simulation.state import Unit

# Costs that make a route go round if it can, and still exist if it cannot.
_THROUGH_ENEMY = 5_000.0
_THROUGH_CONTACT = 200.0
ROUNDING = 1e-9


def stops_on_contact(unit: Unit) -> bool:
    return unit.kind == "hq" or (unit.kind != "cavalry" and unit.posture == "defensive")


def own_speed(ground: Ground, unit: Unit) -> float:
    speed = ground.speeds[unit.side][unit.unit_type or unit.kind]
    return speed * ground.params.tired_speed if unit.fatigue and ground.is_tired(unit) else speed


def seconds_to_cross(
    ground: Ground, unit: Unit, a: int, b: int, *, in_zoc: bool, covered: bool, weather: float = 1
) -> float:
    params = ground.params
    speed = own_speed(ground, unit) * weather
    if in_zoc and unit.kind != "cavalry" and not stops_on_contact(unit):
        speed *= params.zoc_speed
    if not covered:
        speed *= params.uncovered_speed
    return params.seconds_per_hex * ground.terrain_costs[unit.unit_type].steps_out[a].get(b, math.inf) / speed


def find_route(
    positions: Positions, unit: Unit, stops: Sequence[int], crowded: Sequence[int]
) -> tuple[int, ...]:
    """The quickest way through `stops`, round known enemies, their ZOC and the `crowded` hexes."""
    ground, route = positions.ground, [unit.at]
    tolls, terrain = _Tolls(positions, unit, stops, crowded), ground.terrain_costs[unit.unit_type]
    # A designer may make a ZOC hasten attackers, and then any step may be quick.
    haste = max(ground.params.zoc_speed, 1)
    least, to_quick = terrain.least / haste, terrain.on_board.to_quick if haste == 1 else None
    for stop in stops:
        leg = best_route(ground.grid, route[-1], stop, tolls.steps_out, least, tolls.everywhere, to_quick)
        if leg is None:
            raise IllegalOrderError(
                f"{unit.name} can find no way over land to {ground.board.describe(stop)}."
            )
        route += leg
    return tuple(route[1:])


class _Tolls:
    """What the enemy and crowds add to the steps out of a hex, for one unit."""

    def __init__(
        self, positions: Positions, unit: Unit, stops: Sequence[int], crowded: Sequence[int]
    ) -> None:
        self._positions, self._unit, self._stops, self._crowded = positions, unit, stops, crowded
        self._hostile, self._terrain = (
            positions.hostile(unit.side),
            positions.ground.terrain_costs[unit.unit_type],
        )
        self._zoc = (
            set() if unit.kind == "cavalry" else positions.once(zoc_cells, positions.ground.enemy[unit.side])
        )

    def steps_out(self, cell: int) -> dict[int, float]:
        ways = self._terrain.steps_out[cell]
        if cell not in self._zoc and cell not in self._hostile and cell not in self._crowded:
            return ways
        positions, unit = self._positions, self._unit
        toll = _THROUGH_CONTACT * (cell in self._crowded)
        if cell in self._hostile and cell not in self._stops:
            toll += _THROUGH_ENEMY
        if cell in self._zoc:
            if not stops_on_contact(unit):
                return {n: cost / positions.ground.params.zoc_speed + toll for n, cost in ways.items()}
            if cell == unit.at:
                return {n: c + toll + _THROUGH_CONTACT * (n in self._zoc) for n, c in ways.items()}
            toll += _THROUGH_CONTACT
        return {n: cost + toll for n, cost in ways.items()} if toll else ways

    def everywhere(self) -> StepCosts:
        """The same as `ways`, for the whole board."""
        ground, unit = self._positions.ground, self._unit
        costs = self._terrain.costs.copy()
        if stops_on_contact(unit):
            costs[list(self._zoc)] += _THROUGH_CONTACT
        else:
            costs[list(self._zoc)] /= ground.params.zoc_speed
        costs[list(self._hostile.keys() - set(self._stops))] += _THROUGH_ENEMY
        costs[list(self._crowded)] += _THROUGH_CONTACT
        for n, cost in self.steps_out(unit.at).items():
            costs[unit.at, ground.direction(unit.at, n)] = cost
        return StepCosts(ground.grid, costs)


def forecast(positions: Positions, unit: Unit) -> tuple[int, int]:
    """How many hexes of its route a unit will cover before a known enemy stops it, and when."""
    ground, side = positions.ground, unit.side
    covered, hostile = positions.once(command, ground.own.command_group(unit)), positions.hostile(side)
    zoc = positions.once(zoc_cells, ground.enemy[side])
    seconds, here, left, steps = 0.0, unit.at, 1 - unit.progress, 0
    weather = conditions(positions.state).movement
    for cell in unit.route:
        contact = here in zoc
        if cell in hostile or (contact and stops_on_contact(unit) and (steps or cell in zoc)):
            break
        in_command = unit.kind == "hq" or bool(covered[here])
        seconds += left * seconds_to_cross(
            ground, unit, here, cell, in_zoc=contact, covered=in_command, weather=weather
        )
        here, left, steps = cell, 1.0, steps + 1
    return steps, positions.state.time + math.ceil(seconds - ROUNDING)
