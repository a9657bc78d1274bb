"""M4 and M10: bombardment. M25: any other type with a range fires too, whenever it is halted."""

from lab.base.words import counted
from lab.board.hexes import Mask
from lab.engine.weather import conditions
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.melee import attackers
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import Barrage, RealTimeState, Unit
from lab.rules.realtime.simulation.tracker import Tracker


def why_silent(positions: Positions, gun: Unit, target: int, seen: Mask | memoryview) -> str | None:
    """Why a halted battery cannot fire on a hex, or None if it can."""
    ground = positions.ground
    distance, reach = ground.grid.distance(gun.at, target), ground.range_of(gun)
    if positions.enemies_beside(gun.side, gun.at):
        return "guns do not fire with an enemy next to them"
    if distance > reach:
        return f"it is {counted(distance, 'hex')} away, and the guns reach {reach}"
    if not seen[target]:
        return "no friendly unit sees that hex"
    return None


def _has_fire_orders(unit: Unit) -> bool:
    return unit.kind == "artillery" and bool(unit.task)


def skirmishes(ground: Ground, unit: Unit) -> bool:
    return unit.kind != "artillery" and ground.range_of(unit) > 1


def _has_type(unit: Unit) -> bool:
    return bool(unit.unit_type)


def bombard(tracker: Tracker) -> None:
    ground, state, params, seen = tracker.ground, tracker.state, tracker.ground.params, tracker.seen
    guns = [unit for unit in tracker.shortlist(_has_fire_orders) if unit.task and not unit.route]
    if ground.own.types:
        guns += [unit for unit in tracker.shortlist(_has_type) if not unit.route and skirmishes(ground, unit)]
    attacking = {unit.at for unit in attackers(tracker)}
    hostile, firing = {side: set(tracker.hostile(side)) for side in seen}, dict[str, float]()
    usual = round(params.bombard_per_battery * conditions(state).fire, 9)
    for gun in guns:
        if gun.task != "bombard":
            target = _choose_target(tracker, gun, seen[gun.side], hostile[gun.side], attacking)
            if target != gun.target:
                state.change(gun.id, target=target)
        else:
            target = (
                None
                if gun.target is None or why_silent(tracker, gun, gun.target, seen[gun.side])
                else gun.target
            )
        if target is not None:
            key = f"{gun.id}/{ground.labels[target]}"
            firing[key] = round(usual * _power(ground, gun, target), 9) if gun.unit_type else usual
            if key not in state.barrages:
                state.barrages[key] = Barrage(gun.side, target, 0.0)
    for key, barrage in list(state.barrages.items()):
        # The share of a better battery than the usual fades from where it was.
        full = firing.get(key, barrage.share if ground.own.types else usual)
        if key in firing and barrage.share == full > 0:
            continue
        change = params.bombard_per_second if key in firing else -params.bombard_per_second
        share = round(min(barrage.share + change, full), 9)
        if share <= 0:
            del state.barrages[key]
        elif share != barrage.share:
            state.barrages[key] = Barrage(barrage.side, barrage.at, share)


def _power(ground: Ground, gun: Unit, target: int) -> float:
    """In batteries of the usual kind."""
    return ground.own.quality(gun) * ground.own.effect(gun, ground.terrain[target]).attack


def _choose_target(
    positions: Positions, gun: Unit, seen: memoryview, hostile: set[int], attacking: set[int]
) -> int | None:
    """A hex under attack, else one that attacks, else the present target, else the nearest enemy."""
    ground = positions.ground
    in_range = hostile & ground.within[gun.at, ground.range_of(gun)]
    if not in_range or not hostile.isdisjoint(ground.grid.neighbours[gun.at]):
        return None
    attacked = in_range.intersection(positions.state.melees)
    if gun.target in attacked and seen[gun.target]:
        return gun.target
    for cells in (attacked & attacking, attacked, in_range & attacking, in_range):
        if gun.target in cells and seen[gun.target]:
            return gun.target
        if cells and (targets := [cell for cell in cells if seen[cell]]):
            return min(targets, key=lambda cell: (ground.grid.distance(gun.at, cell), cell))
    return None


def shelling(ground: Ground, state: RealTimeState, side: str, cell: int) -> float:
    """The share that enemy guns take off the units of `side` on a hex."""
    shares = [
        barrage.share for barrage in state.barrages.values() if barrage.at == cell and barrage.side != side
    ]
    return min(round(sum(shares), 9), ground.params.bombard_most)
