"""Choosing attacks: bring guns to bear, mass round a hex, and go in together at odds that pay."""

from typing import NamedTuple

from lab.rules.realtime.bot.formation.field import NEARBY, Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.staff import CombatTable, Unit

# What each result is worth to the attacker.
_WORTH = {"AE": -4, "AR": -1, "ST": 0, "DR": 1, "EX": 1, "DE": 3}
_TRAP = 3


class _Thresholds(NamedTuple):
    """The least odds that can gain ground at no loss, that pay on average, and beyond which more is waste."""

    safe: float
    paying: float
    ample: float


def _thresholds(table: CombatTable) -> _Thresholds:
    columns = [(float(table.odds[name]), results) for name, results in table.results.items()]
    best = columns[-1][0]
    paying = next((odds for odds, results in columns if sum(_WORTH[r] for r in results) > 0), best)
    safe = next((odds for odds, rs in columns if "AE" not in rs and max(_WORTH[r] for r in rs) > 0), paying)
    return _Thresholds(min(safe, paying), paying, best)


def attack(field: Field, groups: list[Group]) -> None:
    limits = field.remember("thresholds", None, lambda: _thresholds(field.table))
    group_of = {unit.id: group for group in groups for unit in group.units}
    ready: dict[int, list[Unit]] = {}
    guns: dict[int, list[Unit]] = {}
    for unit in field.free(unit for group in groups for unit in group.units):
        if (
            unit.fights
            and unit.in_command
            and unit.attacks_from <= field.time + 5
            and unit.morale == "steady"
        ):
            ready.setdefault(unit.at, []).append(unit)
        elif unit.kind == "artillery" and not field.enemies_beside(unit.at):
            leaving = group_of[unit.id].kind == "withdraw" and unit.route
            if not leaving:
                guns.setdefault(unit.at, []).append(unit)
    chances, furthest = [], max((field.range_of(gun) for stack in guns.values() for gun in stack), default=0)
    # With the enemy at the gates there is no time to round up his stray guns.
    pressed = any(field.foe_infantry.any_near(cell, 1) for cell in field.defended)
    for target in sorted(field.hostile):
        if pressed and target not in field.foes.cells and target not in field.defended:
            continue
        near = (unit for cell in sorted(ready.keys() & field.within[target, NEARBY]) for unit in ready[cell])
        if units := [unit for unit in near if _can_join(field, group_of[unit.id], unit, target)]:
            in_range = sorted(guns.keys() & field.within[target, furthest])
            # Guns on the march stop only for their own formation's fights.
            fighting = [group_of[unit.id] for unit in units]
            batteries = [
                gun
                for cell in in_range
                for gun in guns[cell]
                if field.distance(cell, target) <= field.range_of(gun)
                if group_of[gun.id] in fighting or not group_of[gun.id].is_on_the_march
            ]
            defence = _defence(field, target)
            hope = sum(_blow(field, u, target) for u in units) / (
                defence * _shelled(field, batteries, target)
            )
            wanted = min(_wanted(field, group_of[unit.id], target, limits) for unit in units)
            if _awaits_guns(field, fighting, target, batteries):
                wanted = max(wanted, 2 * limits.paying)
            if hope >= wanted:
                prize = target in field.goals or target in field.defended
                begun = any(unit.attacking == target for unit in units)
                chances.append(((not prize, not begun, -hope, target), units, batteries, defence, wanted))
    for (*_, target), units, batteries, defence, wanted in sorted(chances):
        posts = _posts(field, field.free(units), target, group_of)
        _mount(field, target, posts, field.free(batteries), defence, wanted, limits, group_of)


def _awaits_guns(field: Field, groups: list[Group], target: int, batteries: list[Unit]) -> bool:
    """An attack that has not begun, and has no guns in range, waits for those that are nearly up."""
    if batteries or target in field.known.melees or any(group.press == "all_out" for group in groups):
        return False
    coming = (gun for group in groups for gun in group.guns if gun.route)
    return any(field.distance(gun.at, target) <= field.range_of(gun) + NEARBY for gun in coming)


def _can_join(field: Field, group: Group, unit: Unit, target: int) -> bool:
    if group.kind == "screen" or (group.kind == "withdraw" and group.hexes_from_line(unit.at) > 2):
        return False
    if field.is_barred(unit, target):
        return False
    if target in field.grid.neighbours[unit.at]:
        return True
    if unit.at in field.pinned or unit.at in field.contact:
        return False
    if target == group.stops[-1] or target in field.defended or group.menace is not None:
        return True
    # Riders slip away before anyone gets there.
    if all(field.known.units[unit_id].kind in ("cavalry", "hq") for unit_id in field.hostile[target]):
        return False
    if group.is_moving:
        return group.is_in_the_way(target) and (
            unit.kind == "infantry" or not group.riders or group.kind == "attack"
        )
    # Those who hold a line leave their places only for an enemy who is on it or through it.
    return group.hexes_from_line(target) <= NEARBY and not group.forbids(target)


def _wanted(field: Field, group: Group, target: int, limits: _Thresholds) -> float:
    if target in field.defended:
        # The game is being lost there, so a poor chance is better than none.
        return limits.safe / 2
    units = [field.known.units[unit_id] for unit_id in field.hostile[target]]
    if group.press == "all_out" and all(u.kind == "cavalry" and u.posture == "defensive" for u in units):
        # It will ride off rather than fight.
        return limits.safe / 2
    careful = min(limits.ample, 1.5 * limits.paying)
    if any(unit.attacking is not None for unit in units):
        return limits.safe if group.is_moving else limits.paying
    if target in field.aggressors.cells:
        return limits.paying
    if group.kind != "attack" or group.press == "cautious":
        return careful
    # Those who go in stay there, where the enemy's neighbours can fall on them.
    if group.press != "all_out" and field.foes.near(target, 3) > field.friends.near(target, NEARBY):
        return careful
    return limits.safe if group.press == "all_out" or target == group.stops[-1] else limits.paying


def _blow(field: Field, unit: Unit, target: int) -> float:
    return field.worth(unit) * (1 + field.params.offensive_bonus) * field.attack_factor(unit, target)


def _shelled(field: Field, guns: list[Unit], target: int) -> float:
    """What is left of a defence under some guns. They reach full effect by the first roll."""
    batteries = sum(field.quality(gun) * field.attack_factor(gun, target) for gun in guns)
    return max(0.01, 1 - min(batteries * field.battery, field.params.bombard_most))


def _support(field: Field, friends: int) -> float:
    return 1 + min(friends * field.params.support_per_unit, field.params.support_most)


def _defence(field: Field, target: int) -> float:
    """An estimate, with the ground's cover counted in. `Staff.odds` is exact, and far slower."""
    units = [field.known.units[unit_id] for unit_id in field.hostile[target]]
    strength = sum(u.strength * field.quality(u) * field.defence_factor(u, target) for u in units)
    supply = field.enemy_supply(target)
    friends = len(field.foes.around(target, field.params.support_radius) - {target})
    strength *= field.enemy_quality
    return strength * supply * _support(field, friends) * field.shelter(field.enemy, target)


def _mount(
    field: Field,
    target: int,
    posts: list[tuple[Unit, int]],
    guns: list[Unit],
    defence: float,
    wanted: float,
    limits: _Thresholds,
    group_of: dict[str, Group],
) -> None:
    params, ample = field.params, limits.ample
    guns = sorted(guns, key=lambda gun: gun.target != target)
    shelled = {b.at: b.share for b in field.known.barrages.values() if b.side != field.side}

    def blow(unit: Unit, post: int) -> float:
        river = params.river_attack if field.has_river(post, target) else 1
        friends = len(field.friends.around(post, params.support_radius) - field.within[target, 1])
        under_fire = 1 - min(shelled.get(post, 0), params.bombard_most)
        return _blow(field, unit, target) * river * _support(field, friends) * under_fire

    blows = [blow(unit, post) for unit, post in posts]
    while guns and (
        _shelled(field, guns[:-1], target) == _shelled(field, guns, target)
        or sum(blows) >= ample * defence * _shelled(field, guns[:-1], target)
    ):
        guns.pop()
    defence *= _shelled(field, guns, target)
    if sum(blows) < wanted * defence:
        return
    while sum(blows[:-1]) >= (ample if posts[-1][0].at == posts[-1][1] else min(ample, 2 * wanted)) * defence:
        del blows[-1], posts[-1]
    for gun in guns:
        field.duties[gun.id], field.bound[gun.id] = "bombarding", gun.at
        if gun.target != target or gun.route:
            field.order(gun, "bombard", target=field.grid.hex(target))
    in_place = sum(blow for blow, (unit, post) in zip(blows, posts, strict=True) if unit.at == post)
    # Those in place begin as soon as it is safe: that pins the enemy, and the rest join before the roll.
    enough = in_place >= min(wanted, limits.safe) * defence
    for unit, post in posts:
        field.assaulting.add(unit.id)
        if unit.at != post or not enough:
            field.send(unit, post, "closing to attack")
        else:
            group = group_of[unit.id]
            # Those who hold a line do not follow a beaten enemy off it.
            pursue = group.is_moving or target in field.defended or group.hexes_from_line(target) < 0.6
            aimed = pursue or len(field.enemies_beside(post)) > 1
            field.send(unit, target if aimed else post, "attacking", "offensive")


def _is_a_trap(field: Field, unit: Unit, cell: int) -> bool:
    """Whether enemies who attack all comers would fall on a unit there in overwhelming strength."""
    return field.aggressors.near(cell, 1) * field.enemy_supply(cell) > _TRAP * unit.strength * field.cover(
        cell
    )


def _posts(
    field: Field, units: list[Unit], target: int, group_of: dict[str, Group]
) -> list[tuple[Unit, int]]:
    """A hex next to the target for as many of the units as there is room for, the nearest first."""
    room = {
        cell: field.params.stack_fighters - field.load[cell]
        for cell in field.grid.neighbours[target]
        if cell not in field.hostile and not field.is_water(cell)
    }
    for unit in units:
        if field.bound[unit.id] in room:
            room[field.bound[unit.id]] += 1
    posts = []
    for away, _, unit in sorted((field.distance(unit.at, target), -unit.strength, unit) for unit in units):
        steps = field.approaches(unit.at) if away > 1 else {}
        options = [
            (field.has_river(cell, target), cell != field.bound[unit.id], steps[cell], cell)
            for cell, places in room.items()
            if places > 0 and cell in steps and not group_of[unit.id].forbids(cell)
            if not field.is_barred(unit, cell) and not _is_a_trap(field, unit, cell)
        ]
        if away == 1 or options:
            post = unit.at if away == 1 else min(options)[-1]
            room[post] -= 1
            posts.append((unit, post))
    return posts
