"""M1, M7 and M18: one second of marching."""

import heapq
from operator import attrgetter

from lab.engine.dice import Dice
from lab.engine.state import Report
from lab.engine.weather import conditions
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.routes import ROUNDING, seconds_to_cross, stops_on_contact
from lab.rules.realtime.simulation.state import Unit
from lab.rules.realtime.simulation.tracker import Tracker

# No rounding brings an arrival after this into the second.
_SURELY_LATER = 1.001
_id_of, _route_of = attrgetter("id"), attrgetter("route")


def march(tracker: Tracker, pinned: set[str], dice: Dice) -> list[Report]:
    """Move every unit that has a route. Hexes are entered in order of arrival within the second."""
    state, ground, weather = tracker.state, tracker.ground, conditions(tracker.state).movement
    units, stacks, paces, neighbours = state.units, tracker.stacks, tracker.paces, ground.grid.neighbours
    hostile = {side: tracker.hostile(side).keys() for side in stacks}
    reports: list[Report] = []
    arrivals: list[tuple[float, int, str]] = []

    def walk(unit: Unit, elapsed: float) -> None:
        side, here, ahead = unit.side, unit.at, unit.route[0]
        # Mostly there is nobody about, and so nothing to check.
        alone = hostile[side].isdisjoint(neighbours[here])
        in_zoc = not alone and tracker.in_enemy_zoc(side, here)
        if (not alone or ahead in stacks[side]) and not _may_enter(tracker, unit, ahead, in_zoc, reports):
            return
        last = paces.get(unit.id)
        if last and last[0] is unit and last[1] == weather and not in_zoc:
            leg = last[2]
        else:
            leg = seconds_to_cross(
                ground, unit, here, ahead, in_zoc=in_zoc, covered=bool(unit.in_command), weather=weather
            )
        arrival = elapsed + (1 - unit.progress) * leg
        if arrival < _SURELY_LATER and (arrival := round(arrival, 7)) <= 1 + ROUNDING:
            heapq.heappush(arrivals, (arrival, dice.lot(state.time, "M1", unit.id), unit.id))
        else:
            units[unit.id] = unit = unit.further((1 - elapsed) / leg)
            if not in_zoc:
                paces[unit.id] = unit, weather, leg

    for unit in sorted(filter(_route_of, tracker.shortlist(_route_of)), key=_id_of):
        if unit.id not in pinned:
            walk(unit, 0.0)
    while arrivals:
        elapsed, _, unit_id = heapq.heappop(arrivals)
        unit = units[unit_id]
        # Another unit may have got there first. Contact made meanwhile does not undo a finished step.
        taken = unit.route[0] in stacks[unit.side] or unit.route[0] in hostile[unit.side]
        if taken and not _may_enter(tracker, unit, unit.route[0], False, reports):
            continue
        unit = tracker.step(unit)
        if unit.route and stops_on_contact(unit) and tracker.in_enemy_zoc(unit.side, unit.at):
            _stop(tracker, unit, "contact", reports)
        elif unit.route:
            walk(unit, elapsed)
    return reports


def _may_enter(positions: Positions, unit: Unit, ahead: int, in_zoc: bool, reports: list[Report]) -> bool:
    if ahead in positions.hostile(unit.side):
        if not (unit.fights and unit.posture == "offensive"):
            _stop(positions, unit, "contact", reports)
        elif unit.progress:
            positions.state.change(unit.id, progress=0.0)
        return False
    if in_zoc and stops_on_contact(unit) and positions.in_enemy_zoc(unit.side, ahead):
        _stop(positions, unit, "contact", reports)
        return False
    if positions.has_room(unit, ahead):
        return True
    if len(unit.route) == 1:
        if not positions.has_room(unit, ahead, halted_only=True):
            _stop(positions, unit, "halt", reports)
        return False
    # Friends pass through each other, but not where the enemy could catch them in one hex.
    return not positions.enemies_beside(unit.side, ahead)


def _stop(positions: Positions, unit: Unit, kind: str, reports: list[Report]) -> None:
    positions.state.halt(unit.id)
    why = "on contact with the enemy" if kind == "contact" else "because the hex ahead was full"
    text = f"{unit.name} halted at {positions.ground.board.describe(unit.at)} {why}."
    reports.append(
        positions.ground.report(positions.state.time, kind, text, unit.at, (unit.side,), unit=unit.id)
    )


def make_room(tracker: Tracker) -> None:
    """Send on a unit that came to rest while passing through a full hex."""
    params, units = tracker.ground.params, tracker.state.units
    for side, cell in sorted(tracker.crowded):
        kinds = [units[unit_id].kind for unit_id in tracker.stacks[side].get(cell, ())]
        guns = kinds.count("artillery")
        if guns <= params.stack_artillery and len(kinds) - guns - kinds.count("hq") <= params.stack_fighters:
            tracker.crowded.remove((side, cell))
            continue
        # Those with work in hand, then the strongest, keep their place.
        for unit in sorted(tracker.units(side, cell), key=lambda unit: (bool(unit.task), unit.strength)):
            if not unit.route and not tracker.has_room(unit, cell, halted_only=True):
                _send_on(tracker, unit)


def _send_on(tracker: Tracker, unit: Unit) -> None:
    def passable(cell: int) -> bool:
        # Only the first step looks at the enemy: further off he may be out of sight.
        if tracker.ground.grid.distance(cell, unit.at) > 1:
            return True
        return cell not in tracker.hostile(unit.side) and not tracker.in_enemy_zoc(unit.side, cell)

    onward = tracker.ground.terrain_costs[unit.unit_type].steps_out.__getitem__
    path = tracker.ground.nearest(unit.at, lambda cell: tracker.has_room(unit, cell), passable, onward)
    if path:
        tracker.send(unit.id, tuple(path))
