"""Standing on a line: to hold it, to screen it, in reserve, or after falling back to it."""

import math

from lab.command.lines import cell_at, point
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.staff import Unit

# In hexes: the widest interval at which zones of control surely touch, and the local reserve's depth.
_TOUCHING, _RESERVE_DEPTH = 2.5, 2
_UNITS_A_RESERVE = 4
# A unit that may give ground does so to this many times its own defence.
_OVERWHELMING = 2.5
# What a reverse slope is worth, in the measure of `Field.cover`: guns cannot fire on what nobody sees.
_HIDDEN = 0.6


def garrison(field: Field, group: Group) -> None:
    """Whoever has reached an objective that the directive ends on stays there, and work in hand goes on."""
    end = group.stops[-1]
    if end in field.objectives[field.side] or end in field.defended:
        present = [unit for unit in group.troops + group.riders if unit.at == end]
        present.sort(key=lambda unit: (not field.may_take(unit, end), -unit.strength))
        for unit in present[: field.params.stack_fighters if field.foes.any_near(end, 8) else 1]:
            field.send(unit, end, "on the objective")
    for unit in (unit for unit in field.free(group.troops) if unit.at == end and end in field.rail):
        mends = unit.kind == "infantry" and end in field.cuts and group.kind != "attack"
        cuts = unit.kind == "cavalry" and group.kind == "attack" and end not in field.cuts
        if mends or (cuts and end not in field.live_rail(field.side)):
            field.duties[unit.id] = "mending the railway" if mends else "cutting the railway"
            if not unit.task:
                field.order(unit, "repair" if mends else "sabotage")
            return


def hold(field: Field, group: Group) -> None:
    grid, line, troops = field.grid, group.line, group.troops
    group.rear = line.at(line.length / 2) - 2 * group.facing
    if not troops:
        return
    spare = len(troops) // _UNITS_A_RESERVE if group.kind in ("hold", "withdraw") else 0
    spare = max(0, min(spare, len(troops) - int(-(-line.length // _TOUCHING))))
    by_distance = sorted(
        troops,
        key=lambda u: (
            u.at not in field.pinned,
            round(group.hexes_from_line(field.bound[u.id])),
            field.load[field.bound[u.id]],
        ),
    )
    first, reserve = by_distance[: len(troops) - spare], by_distance[len(troops) - spare :]
    first.sort(key=lambda unit: line.place_of(point(grid, unit.at)))
    group.posts = [cell_at(grid, line.at(place)) for place in line.spaced(len(first))]
    duty = {"screen": "screening", "reserve": "in reserve"}.get(group.kind, "in the line")
    for unit, post in zip(first, group.posts, strict=True):
        if unit.id not in field.duties and not give_ground(field, group, unit):
            _take_post(field, group, unit, post, duty)
    for unit in field.free(reserve):
        _support(field, group, unit, first)


def _take_post(field: Field, group: Group, unit: Unit, post: int, duty: str) -> None:
    holds = group.kind in ("hold", "withdraw")
    # A screen is there to see.
    facing = 0 if group.kind == "screen" else group.facing
    if holds and unit.at in field.contact and group.hexes_from_line(unit.at) <= 1.5:
        field.stay(unit, duty)
    elif (step := _rearguard_post(field, group, unit, post)) is not None:
        field.send(unit, step if step == unit.at else best_post(field, unit, step), "rearguard")
    else:
        field.send(unit, best_post(field, unit, post, wary=not holds, facing=facing), duty)


def _rearguard_post(field: Field, group: Group, unit: Unit, post: int) -> int | None:
    """In a withdrawal the guns go first, unless the enemy would overwhelm those who wait for them."""
    if group.kind != "withdraw" or group.press == "all_out" or is_overwhelmed(field, unit, 1.5):
        return None
    near = (gun for gun in group.guns if gun.at not in field.pinned and field.distance(gun.at, unit.at) <= 6)
    last = max((group.hexes_from_line(gun.at) for gun in near), default=0)
    if last <= 1:
        return None
    way = field.grid.line(unit.at, post)
    return way[min(max(int(group.hexes_from_line(unit.at) - last), 0), len(way) - 1)]


def best_post(field: Field, unit: Unit, near: int, *, wary: bool = False, facing: complex = 0) -> int:
    """Good ground at or by a hex, beside friends and not on them, and hidden from where it is `facing`."""
    near, here = field.nearest_land(near, unit.at), field.bound[unit.id]
    prize = near in field.defended or near in field.objectives[field.side]
    if prize and near not in field.hostile and field.has_room(unit, near):
        return near
    distance, load = field.distance, field.load.get
    hiding = facing and field.in_view is not None
    for radius in (1, 3, 5):
        around = field.within[near, radius]
        cells = field.open_among(unit, around)
        if wary:
            cells = [cell for cell in cells if not field.foe_infantry.any_near(cell, 2)]
        else:
            cells += around.intersection(_one_step(field, unit)).difference(cells)
        least, best = math.inf, None
        for cell in sorted(cells):
            cost = (
                distance(cell, near) * 0.3
                + (load(cell, 0) - (cell == here)) * 0.5
                - field.cover(cell) * field.defence_factor(unit, cell)
                - (_HIDDEN * (1 - field.exposure(cell, facing)) if hiding else 0)
                - 0.2 * (cell == here)
            )
            if cost < least:
                cost += distance(cell, unit.at) * 0.05 * radius
                if cost < least - 1e-6 and field.has_room(unit, cell):
                    least, best = cost, cell
        if best is not None:
            return best
    return unit.at


def _one_step(field: Field, unit: Unit) -> list[int]:
    """A defender can step back into a hex of his line that the enemy stands next to."""
    steps = () if unit.at in field.contact else field.steps[unit.at]
    return [unit.at, *(cell for cell in steps if cell not in field.hostile)]


def _support(field: Field, group: Group, unit: Unit, first: list[Unit]) -> None:
    """The local reserve waits behind the centre, and joins whoever is hardest pressed."""
    pressed = [
        (-field.foes.near(other.at, 2) / field.friends.by_cell[other.at], other.at)
        for other in first
        if other.at in field.contact and field.has_room(unit, other.at)
        if other.at in field.approaches(unit.at)
    ]
    if pressed:
        field.send(unit, min(pressed)[1], "reserve, committed")
    else:
        back = group.line.at(group.line.length / 2) - _RESERVE_DEPTH * group.facing
        field.send(unit, best_post(field, unit, cell_at(field.grid, back)), "local reserve")


def is_overwhelmed(field: Field, unit: Unit, odds: float) -> bool:
    close = field.foes.around(unit.at, 2)
    surrounded = any(field.distance(a, b) >= 4 for a in close for b in close)
    defence = field.friends.near(unit.at, 2) * field.cover(unit.at)
    return field.foes.near(unit.at, 2) > defence * (1 if surrounded or not unit.supplied else odds)


def give_ground(field: Field, group: Group, unit: Unit) -> bool:
    """Step away from overwhelming strength. Those told to hold, or to spare nothing, do not."""
    holds = group.kind in ("hold", "withdraw") and group.press != "cautious"
    if holds or group.press == "all_out" or unit.at in field.pinned:
        return False
    if not is_overwhelmed(field, unit, _OVERWHELMING):
        return False
    back = point(field.grid, unit.at) - 3 * group.facing
    options = [
        (
            field.foes.near(cell, 2) / field.cover(cell) - field.friends.near(cell, 1) / 2,
            round(abs(point(field.grid, cell) - back), 6),
            cell,
        )
        for cell, steps in field.approaches(unit.at).items()
        if steps == 2 and cell not in field.contact and field.has_room(unit, cell)
    ]
    if options:
        field.send(unit, min(options)[-1], "giving ground", slack=int(bool(unit.route)))
    return bool(options)
