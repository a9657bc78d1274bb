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
    attacking, firing = {unit.at for unit in attackers(tracker)}, dict[str, float]()
    targets = {side: _targets(tracker, side, attacking) for side in {gun.side for gun in guns}}
    usual = round(params.bombard_per_battery * conditions(state).fire, 9)
    for gun in guns:
        if gun.task != "bombard":
            target = _choose_target(tracker, gun, targets[gun.side])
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


def _targets(tracker: Tracker, side: str, attacking: set[int]) -> list[set[int]]:
    """The enemy's hexes in sight, by rank: those under attack, else those that attack, else any."""
    seen = set(filter(tracker.seen[side].__getitem__, tracker.hostile(side)))
    attacked = seen.intersection(tracker.state.melees)
    return [cells for cells in (attacked & attacking, attacked, seen & attacking, seen) if cells]


def _choose_target(positions: Positions, gun: Unit, targets: list[set[int]]) -> int | None:
    """Of the first rank in range, the present target or else the nearest. One under attack is kept."""
    ground, at, target = positions.ground, gun.at, gun.target
    in_range = ground.within[at, ground.range_of(gun)]
    if not targets or targets[-1].isdisjoint(in_range):
        return None
    if not positions.hostile(gun.side).keys().isdisjoint(ground.grid.neighbours[at]):
        return None
    present = target in in_range and target in targets[-1]
    if present and target in positions.state.melees:
        return target
    for cells in targets:
        if present and target in cells:
            return target
        if near := cells & in_range:
            return min([(ground.grid.distance(at, cell), cell) for cell in near])[1]
    return None


def shelling(ground: Ground, state: RealTimeState, side: str, cell: int) -> float:
    """The share that enemy guns take off the units of `side` on a hex."""
    shares = [
        barrage.share for barrage in state.barrages.values() if barrage.at == cell and barrage.side != side
    ]
    return min(round(sum(shares), 9), ground.params.bombard_most)
