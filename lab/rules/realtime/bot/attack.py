"""Choosing attacks: bring guns to bear, mass round a hex, and go in together at odds that pay."""

from typing import NamedTuple

from lab.core.hexes import link
from lab.rules.realtime.bot.staff import NEARBY, Staff
from lab.rules.realtime.state import Unit
from lab.rules.realtime.table import CombatTable

# What each result is worth to the attacker.
_WORTH = {"AE": -4, "AR": -1, "ST": 0, "DR": 1, "EX": 1, "DE": 3}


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


def attack(staff: Staff) -> None:
    ground = staff.ground
    limits = ground.remember("thresholds", None, lambda: _thresholds(ground.table))
    ready: dict[int, list[Unit]] = {}
    for unit in staff.free.values():
        if unit.in_command and unit.attacks_from <= staff.known.time + 5 and not unit.task:
            ready.setdefault(unit.at, []).append(unit)
    guns: dict[int, list[Unit]] = {}
    for gun in staff.free_guns.values():
        if staff.hostile.keys().isdisjoint(ground.grid.neighbours[gun.at]):
            guns.setdefault(gun.at, []).append(gun)
    ready_cells, gun_cells, chances = set(ready), set(guns), []
    for target in staff.hostile:
        near = sorted(ready_cells & ground.within[target, NEARBY if _worth_a_march(staff, target) else 1])
        if units := [unit for cell in near for unit in ready[cell] if _can_join(staff, unit, target)]:
            in_range = sorted(gun_cells & ground.within[target, staff.params.artillery_range])
            batteries = [gun for cell in in_range for gun in guns[cell]]
            defence = _defence(staff, target)
            hope = sum(_punch(staff, unit) for unit in units) / (defence * _shelled(staff, len(batteries)))
            wanted = _wanted(staff, target, limits)
            if hope >= wanted:
                prize = target in staff.goals or target in staff.wards
                begun = any(unit.attacking == target for unit in units)
                chances.append(((not prize, not begun, -hope, target), units, batteries, defence, wanted))
    for (*_, target), units, batteries, defence, wanted in sorted(chances):
        _mount(staff, target, units, batteries, defence, wanted, limits)


def _worth_a_march(staff: Staff, target: int) -> bool:
    """Riders slip away before anyone gets there, so they are chased only from where they do harm."""
    if any(staff.known.units[unit_id].kind in ("infantry", "artillery") for unit_id in staff.hostile[target]):
        return True
    on_rail = not staff.ground.rail.keys().isdisjoint(staff.ground.within[target, 1])
    return on_rail or target in staff.goals or target in staff.wards or not (staff.goals or staff.wards)


def _wanted(staff: Staff, target: int, limits: _Thresholds) -> float:
    if target in staff.wards:
        # The game is being lost there, so a poor chance is better than none.
        return limits.safe / 2
    if any(staff.known.units[unit_id].attacking is not None for unit_id in staff.hostile[target]):
        # Even a slight chance of throwing an attacker back is worth having.
        return limits.safe
    if not staff.advancing:
        return min(limits.ample, 1.5 * limits.paying)
    pressed = staff.goals and staff.seconds_left < staff.params.time_limit / 3
    return limits.safe if pressed or target in staff.goals else limits.paying


def _can_join(staff: Staff, unit: Unit, target: int) -> bool:
    if target in staff.ground.grid.neighbours[unit.at]:
        return True
    if unit.at in staff.pinned or unit.at in staff.contact:
        return False
    if staff.advancing or target in staff.wards:
        return True
    # A side that only has to hold on keeps to its forts, and strikes at those who get past them.
    passed = staff.homeward.left(target) < staff.homeward.left(unit.at) + 1
    return passed or not (staff.ground.halos[staff.side][unit.at] or staff.ground.halos[staff.enemy][target])


def _punch(staff: Staff, unit: Unit) -> float:
    params = staff.params
    return unit.strength * (1 + params.offensive_bonus) * (1 if unit.supplied else params.out_of_supply)


def _shelled(staff: Staff, batteries: int) -> float:
    """What is left of a defence under so many batteries. They reach full effect by the first roll."""
    return max(0.01, 1 - min(batteries * staff.params.bombard_per_battery, staff.params.bombard_most))


def _support(staff: Staff, friends: int) -> float:
    return 1 + min(friends * staff.params.support_per_unit, staff.params.support_most)


def _defence(staff: Staff, target: int) -> float:
    """An estimate, with the ground's cover counted in. `combat.assess` is exact, and far slower."""
    strength = sum(staff.known.units[unit_id].strength for unit_id in staff.hostile[target])
    supply = 1 if staff.fed(staff.enemy, target) else staff.params.out_of_supply
    friends = len(staff.foes.around(target, staff.params.support_radius) - {target})
    return strength * supply * _support(staff, friends) * staff.ground.shelter(staff.enemy, target)


def _mount(
    staff: Staff,
    target: int,
    units: list[Unit],
    guns: list[Unit],
    defence: float,
    wanted: float,
    limits: _Thresholds,
) -> None:
    ground, params, ample = staff.ground, staff.params, limits.ample
    posts = _posts(staff, [unit for unit in units if unit.id in staff.free], target)
    guns = sorted((gun for gun in guns if gun.id in staff.free_guns), key=lambda gun: gun.target != target)
    shelled = {b.at: b.share for b in staff.known.barrages.values() if b.side != staff.side}

    def blow(unit: Unit, post: int) -> float:
        river = params.river_attack if link(post, target) in ground.rivers else 1
        friends = len(staff.friends.around(post, params.support_radius) - ground.within[target, 1])
        return _punch(staff, unit) * river * _support(staff, friends) * (1 - min(shelled.get(post, 0), 0.8))

    blows = [blow(unit, post) for unit, post in posts]
    while guns and (
        _shelled(staff, len(guns) - 1) == _shelled(staff, len(guns))
        or sum(blows) >= ample * defence * _shelled(staff, len(guns) - 1)
    ):
        guns.pop()
    defence *= _shelled(staff, len(guns))
    if sum(blows) < wanted * defence:
        return
    while sum(blows[:-1]) >= (ample if posts[-1][0].at == posts[-1][1] else min(ample, 2 * wanted)) * defence:
        del blows[-1], posts[-1]
    for gun in guns:
        del staff.free_guns[gun.id]
        staff.bound[gun.id] = gun.at
        if gun.target != target or gun.route:
            staff.order(gun, "bombard", target=ground.grid.hex(target))
    in_place = sum(blow for blow, (unit, post) in zip(blows, posts, strict=True) if unit.at == post)
    # Those in place begin as soon as it is safe: that pins the enemy, and the rest join before the roll.
    enough = in_place >= min(wanted, limits.safe) * defence
    for unit, post in posts:
        staff.assaulting.add(unit.id)
        if unit.at != post or not enough:
            staff.send(unit, post)
        else:
            # Those who only have to hold on do not leave good ground for worse.
            pursue = staff.advancing or target in staff.wards or staff.cover(target) > staff.cover(post)
            aimed = pursue or len(staff.at.enemies_beside(staff.side, post)) > 1
            staff.send(unit, target if aimed else post, "offensive")


def _posts(staff: Staff, units: list[Unit], target: int) -> list[tuple[Unit, int]]:
    """A hex next to the target for as many of the units as there is room for, the nearest first."""
    ground, distance = staff.ground, staff.distance
    room = {
        cell: staff.params.stack_fighters - staff.load[cell]
        for cell in ground.grid.neighbours[target]
        if cell not in staff.hostile and not ground.water[cell]
    }
    for unit in units:
        if staff.bound[unit.id] in room:
            room[staff.bound[unit.id]] += 1
    posts = []
    for away, _, unit in sorted((distance(unit.at, target), -unit.strength, unit) for unit in units):
        steps = staff.approaches(unit.at) if away > 1 else {}
        options = [
            (link(cell, target) in ground.rivers, cell != staff.bound[unit.id], steps[cell], cell)
            for cell, places in room.items()
            if places > 0 and cell in steps
        ]
        if away == 1 or options:
            post = unit.at if away == 1 else min(options)[-1]
            room[post] -= 1
            posts.append((unit, post))
    return posts
