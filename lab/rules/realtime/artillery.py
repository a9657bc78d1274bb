"""M4 and M10: bombardment."""

from lab.core.hexes import Mask
from lab.rules.realtime.fog import visible
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions
from lab.rules.realtime.state import Barrage, Battle, Unit


def why_silent(at: Positions, gun: Unit, target: int, seen: Mask) -> str | None:
    """Why a halted battery cannot fire on a hex, or None if it can."""
    ground = at.ground
    distance, reach = ground.grid.distance(gun.at, target), ground.side_params[gun.side].artillery_range
    if at.enemies_beside(gun.side, gun.at):
        return "guns do not fire with an enemy next to them"
    if distance > reach:
        return f"it is {distance} hexes away, and the guns reach {reach}"
    if not seen[target]:
        return "no friendly unit sees that hex"
    return None


def bombard(at: Positions) -> None:
    ground, state, params = at.ground, at.state, at.ground.params
    firing = set()
    for gun in [
        unit for unit in state.units.values() if unit.kind == "artillery" and unit.task and not unit.route
    ]:
        seen = visible(ground, state, gun.side)
        target = _choose_target(at, gun, seen) if gun.task == "fire_at_will" else gun.target
        if target != gun.target:
            state.change(gun.id, target=target)
        if target is not None and not why_silent(at, gun, target, seen):
            key = f"{gun.id}/{ground.grid.label(target)}"
            firing.add(key)
            state.barrages.setdefault(key, Barrage(gun.side, target, 0.0))
    for key, barrage in list(state.barrages.items()):
        change = params.bombard_per_second if key in firing else -params.bombard_per_second
        share = round(min(barrage.share + change, params.bombard_per_battery), 9)
        if share <= 0:
            del state.barrages[key]
        elif share != barrage.share:
            state.barrages[key] = barrage._replace(share=share)


def _choose_target(at: Positions, gun: Unit, seen: Mask) -> int | None:
    """A hex under attack, else one that attacks, else the present target, else the nearest enemy."""
    if at.enemies_beside(gun.side, gun.at):
        return None
    grid, state = at.ground.grid, at.state
    reach, hostile = at.ground.side_params[gun.side].artillery_range, at.hostile(gun.side)

    def priority(cell: int) -> tuple[bool, bool, bool, int, int]:
        attacks = any(state.units[unit_id].attacking is not None for unit_id in hostile[cell])
        return cell not in state.melees, not attacks, cell != gun.target, grid.distance(gun.at, cell), cell

    if gun.target in hostile and gun.target in state.melees and not why_silent(at, gun, gun.target, seen):
        return gun.target
    in_range = hostile.keys() & grid.disc(gun.at, reach).tolist()
    return min((cell for cell in in_range if seen[cell]), key=priority, default=None)


def shelling(ground: Ground, state: Battle, side: str, cell: int) -> float:
    """The share that enemy guns take off the units of `side` on a hex."""
    shares = [
        barrage.share for barrage in state.barrages.values() if barrage.at == cell and barrage.side != side
    ]
    return min(round(sum(shares), 9), ground.params.bombard_most)
