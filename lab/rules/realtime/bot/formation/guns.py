"""Guns keep behind their infantry, in range of the enemy who matters most."""

from lab.command.lines import cell_at, point
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.staff import Unit

_ENGAGED = 4
# What it costs a battery to be a hex out of range, and to limber up.
_OUT_OF_RANGE, _MOVING = 3.0, 1.5


def serve(field: Field, group: Group) -> None:
    guns = field.free(group.guns)
    target = _main_target(field, group) if guns else None
    for gun in guns:
        if gun.task != "fire_at_will":
            field.order(gun, "fire_at_will")
        if gun.at in field.pinned:
            field.duties[gun.id] = "under attack"
        else:
            post = _position(field, group, gun, target)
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


def _position(field: Field, group: Group, gun: Unit, target: int | None) -> int:
    grid, reach, distance = field.grid, field.params.artillery_range, field.distance
    wanted = group.rear if target is None else group.middle - 1.5 * group.facing
    near, here = field.nearest_land(cell_at(grid, wanted), gun.at), field.bound[gun.id]
    if not group.troops and near not in field.hostile:
        return near
    taken = {field.bound[u.id] for u in field.own if u.kind == "artillery" and u is not gun}
    around = field.within[near, 3] | field.within[gun.at, 2] | {here}
    cells = sorted(cell for cell in around - taken if field.is_open(gun, cell))
    # A march is not broken off for a slightly better hex, and a battery at rest stays so, unless awaited.
    moving = 0 if group.is_on_the_march and target is None else _MOVING
    options = [
        (
            round(
                peril
                + abs(point(grid, cell) - wanted) * (1 if target is None else 0.4)
                + (0 if target is None else _OUT_OF_RANGE * max(0, distance(cell, target) - reach + 1))
                + 0.2 * distance(cell, gun.at)
                - moving * (cell == here),
                6,
            ),
            cell,
        )
        for cell, peril in zip(cells, field.peril(gun, cells), strict=True)
    ]
    return min(options)[1] if options else gun.at
