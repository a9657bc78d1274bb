"""Guns keep behind their infantry, in range of the enemy who matters most."""

import numpy as np

from lab.command.lines import cell_at
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.staff import Unit

_ENGAGED = 4
# What it costs a battery to be a hex out of range, and to limber up.
_OUT_OF_RANGE, _MOVING = 3.0, 1.5
# Ground with less exposure than this is dead, and guns leave a crest for an enemy so many hexes off.
_DEAD, _TOO_CLOSE = 0.5, 2


def serve(field: Field, group: Group) -> None:
    guns = field.free(group.guns)
    target = _main_target(field, group) if guns else None
    for gun in guns:
        if gun.task != "fire_at_will":
            field.order(gun, "fire_at_will")
        if gun.at in field.pinned:
            field.duties[gun.id] = "under attack"
        else:
            post = _crest(field, group, gun)
            post = _position(field, group, gun, target) if post is None else post
            if post != field.bound[gun.id] or any(field.foes.any_near(cell, 2) for cell in gun.route[:3]):
                post = field.safe_stage(gun, post, 4)
            field.send(gun, post, "guns behind")


def _main_target(field: Field, group: Group) -> int | None:
    """Of the enemy infantry before the troops, the nearest to their centre. A withdrawal has none."""
    if not group.troops or (group.kind != "attack" and not group.is_moving and not group.directive.done):
        return None
    foes = {cell for unit in group.troops for cell in field.foe_infantry.around(unit.at, _ENGAGED)}
    if group.is_on_the_march:
        foes = set(filter(group.is_in_the_way, foes))
    ahead = cell_at(field.grid, group.middle + group.facing * 2)
    return min(foes, key=lambda cell: (field.distance(cell, ahead), cell), default=None)


def _crest(field: Field, group: Group, gun: Unit) -> int | None:
    """Troops on a reverse slope see nothing, so their guns stand before them until the enemy is close."""
    if field.in_view is None or group.kind != "hold":
        return None
    taken = _taken(field, gun)
    posts = [field.bound[unit.id] for unit in group.troops]
    dead = [post for post in posts if field.exposure(post, group.facing) < _DEAD]
    options = [
        (cell != field.bound[gun.id], field.distance(cell, gun.at), cell)
        for post in dead
        for cell in field.within[post, 1] - taken
        if field.exposure(cell, group.facing) >= _DEAD
        if field.is_open(gun, cell) and not field.foes.any_near(cell, _TOO_CLOSE)
    ]
    return min(options)[-1] if options else None


def _position(field: Field, group: Group, gun: Unit, target: int | None) -> int:
    grid = field.grid
    wanted = group.rear if target is None else group.middle - 1.5 * group.facing
    near, here = field.nearest_land(cell_at(grid, wanted), gun.at), field.bound[gun.id]
    if not group.troops and near not in field.hostile:
        return near
    around = field.within[near, 3] | field.within[gun.at, 2] | {here}
    cells = np.array(field.open_among(gun, around - _taken(field, gun)))
    if not len(cells):
        return gun.at
    away, to_target = field.distances([gun.at, gun.at if target is None else target], cells)
    costs = field.peril(gun, cells) + abs(grid.points[cells] - wanted) * (1 if target is None else 0.4)
    if target is not None:
        costs += _OUT_OF_RANGE * np.maximum(to_target - (field.range_of(gun) - 1), 0)
    costs += 0.2 * away
    # A march is not broken off for a slightly better hex, and a battery at rest stays so, unless awaited.
    if not group.is_on_the_march or target is not None:
        costs -= _MOVING * (cells == here)
    return int(cells[costs.round(6).argmin()])


def _taken(field: Field, gun: Unit) -> set[int]:
    """Where the other guns will stand."""
    return {field.bound[other] for other in field.gun_ids if other != gun.id}
