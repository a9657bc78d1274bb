"""Going forward along an axis: in line abreast, at the pace of the guns, as far as the enemy allows."""

from collections.abc import Mapping
from itertools import islice

from lab.command.lines import along, cell_at, point
from lab.rulekit import Search
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.bot.formation.hold import best_post, give_ground
from lab.rules.realtime.staff import Unit

# In hexes: the length of a bound, how far the line may lead its guns, and how near an enemy calls for care.
_BOUND, _LEAD, _WARY = 5, 6, 6
_WIDEST = 16
_HEXES_TRIED = 40
# So much more does a hex still to go weigh than one gone, that the nearest to the aim is always tried first.
_EAGERNESS = 100
# The strength against its own that halts a unit.
_DAUNTING = {"cautious": 1.2, "steady": 2, "all_out": 4}
_UNITS_A_RESERVE, _UNITS_AN_ESCORT = 5, 3
# How many hexes ahead cavalry on its own aims.
_LOOK = 10


def advance(field: Field, group: Group) -> None:
    grid, axis, troops = field.grid, group.axis, group.troops
    places = {unit.id: group.place_on_axis(unit.at) for unit in group.units}
    if not troops:
        group.rear = axis.at(min(min(places.values()) + 2 * _BOUND, axis.length))
        return
    if troops[0].kind == "cavalry" and not group.guns and len(troops) <= 2:
        _ride(field, group, max(places.values()))
        return
    if group.menace is not None:
        _turn_and_face(field, group, group.menace)
        return
    if escort := _escort_the_guns(field, group):
        troops = [unit for unit in troops if unit is not escort]
    head = _head(field, group, places)
    ahead, middle = axis.direction(head), axis.at(head)
    group.rear = axis.at(head - 2)
    by_place = sorted(troops, key=lambda unit: (-unit.strength, unit.id))
    count = len(troops) - len(troops) // _UNITS_A_RESERVE
    first, reserve = by_place[:count], by_place[count:]
    first.sort(key=lambda unit: along(point(grid, unit.at) - middle, ahead * 1j))
    interval = min(3 if group.press == "cautious" else 2, _WIDEST / count)
    group.posts = [
        cell_at(grid, middle + ahead * 1j * interval * (i - (count - 1) / 2)) for i in range(count)
    ]
    end = group.stops[-1]
    if head >= axis.length and axis.points[-1] == point(grid, end):
        # Everyone takes an exit. Otherwise the nearest goes to the very hex.
        nearest = min(
            range(count),
            key=lambda i: (not field.can_take([first[i]], end), field.distance(first[i].at, end)),
        )
        leaving = end in field.exits[field.side]
        group.posts = [end if leaving or i == nearest else post for i, post in enumerate(group.posts)]
        if leaving:
            for unit in field.free(group.units):
                field.send(unit, end, "leaving by the exit")
    for unit, post in zip(first, group.posts, strict=True):
        if unit.id not in field.duties:
            _go(field, group, unit, post, "in the line")
    for unit in field.free(reserve):
        _go(field, group, unit, cell_at(grid, axis.at(head - 2)), "local reserve")


def _escort_the_guns(field: Field, group: Group) -> Unit | None:
    """The weakest unit stays between the guns and an enemy whom the line has passed."""
    spare = [unit for unit in field.free(group.troops) if unit.at not in field.contact]
    if len(group.troops) < _UNITS_AN_ESCORT or not spare:
        return None
    escort = min(spare, key=lambda unit: (unit.strength, unit.id))
    line = [unit.at for unit in group.troops if unit is not escort]
    dangers = [
        (away, gun.at, foe)
        for gun in group.guns
        for foe in field.foes.around(gun.at, _WARY + 2)
        if (away := field.distance(gun.at, foe)) <= min(field.distance(cell, foe) for cell in line)
    ]
    if not dangers:
        return None
    _, gun, foe = min(dangers)
    field.send(escort, best_post(field, escort, field.grid.line(gun, foe)[:3][-2]), "escorting the guns")
    return escort


def _turn_and_face(field: Field, group: Group, enemy: complex) -> None:
    """Close up, shoulder to shoulder, between the enemy and the guns."""
    grid, left = field.grid, group.facing * 1j
    middle = group.middle + group.facing * min(max(abs(enemy - group.middle) - 3, 0), 1)
    troops = sorted(group.troops, key=lambda unit: along(point(grid, unit.at), left))
    group.posts = [
        cell_at(grid, middle + left * 0.7 * (i - (len(troops) - 1) / 2)) for i in range(len(troops))
    ]
    group.rear = middle - 2 * group.facing
    for unit, post in zip(troops, group.posts, strict=True):
        if unit.at in field.pinned and unit.id not in field.duties:
            field.stay(unit, "under attack")
        elif unit.id not in field.duties:
            field.send(unit, best_post(field, unit, post), "facing an attack")


def _head(field: Field, group: Group, places: dict[str, float]) -> float:
    """The place on the axis that the line makes for: a bound ahead of its slower half."""
    order = sorted(places[unit.id] for unit in group.troops)
    slower = order[(len(order) - 1) // 2]
    head = max(slower, 0) + _BOUND
    coming = [places[gun.id] for gun in group.guns if gun.at not in field.pinned and gun.target is None]
    hurried = group.stops[-1] in field.goals and field.is_hurried(group.directive.left or 0, group.stops[-1])
    if coming and group.press != "all_out" and not hurried:
        head = min(head, max(max(coming) + _LEAD + 1, slower))
    return min(head, group.axis.length)


def _go(field: Field, group: Group, unit: Unit, post: int, duty: str) -> None:
    post = field.nearest_land(post, unit.at)
    if unit.at in field.pinned:
        field.stay(unit, "under attack")
    elif give_ground(field, group, unit):
        return
    elif (friend := _friend_in_need(field, group, unit)) is not None:
        field.send(unit, best_post(field, unit, friend), "going to help", slack=1)
    elif not field.foes.any_near(unit.at, _WARY) or field.distance(unit.at, post) > 2 * _WARY:
        exact = post == group.stops[-1]
        if group.press == "cautious" and unit.supplied and not field.likely_supplied(field.side, post):
            field.stay(unit, "halted at the end of its supply")
        elif exact or not group.directive.done:
            field.send(unit, post, duty, slack=0 if exact else 1)
        else:
            field.send(unit, best_post(field, unit, post), duty)
    elif (clear := _clear_post(field, group, unit, post)) is not None:
        field.send(unit, clear, duty, slack=1)
    elif not _is_outmatched(field, group, unit):
        field.send(unit, _feel_forward(field, group, unit, post, field.contact), duty)
    elif field.in_fort(field.side, unit.at):
        field.stay(unit, "facing a stronger enemy")
    else:
        close = {
            near for cell in field.foe_infantry.around(unit.at, 2 * _BOUND) for near in field.within[cell, 2]
        }
        field.send(
            unit,
            _feel_forward(field, group, unit, post, close | field.contact),
            "keeping clear of a stronger enemy",
        )


def _clear_post(field: Field, group: Group, unit: Unit, post: int) -> int | None:
    """An advance passes an enemy by, on whichever side of its line is clear of him."""
    if group.kind != "advance" or group.directive.done:
        return None
    clear = (p for p in group.posts if not field.foe_infantry.any_near(p, 2) and field.is_open(unit, p))
    return min(clear, key=lambda cell: (field.distance(cell, post), cell), default=None)


def _friend_in_need(field: Field, group: Group, unit: Unit) -> int | None:
    """Of its own formation and under attack, unless it has an enemy before it or its goal is nearer."""
    if field.foes.any_near(unit.at, 2):
        return None
    pressed = [(field.distance(u.at, unit.at), u.at) for u in group.troops if u.at in field.pinned]
    away, cell = min(pressed, default=(_WIDEST, None))
    return cell if away < min(_WIDEST, field.distance(unit.at, group.stops[-1])) else None


def _is_outmatched(field: Field, group: Group, unit: Unit) -> bool:
    """Nobody closes with a far stronger enemy, or leaves a fort that holds one off."""
    foes = field.foes.near(unit.at, 4)
    if foes and field.in_fort(field.side, unit.at):
        foes = 2.5 * field.foes.near(unit.at, _WARY)
    return foes > _DAUNTING[group.press] * field.friends.near(unit.at, 4)


def _feel_forward(field: Field, group: Group, unit: Unit, aim: int, contact: set[int]) -> int:
    """The hex nearest to its aim that a unit can reach without entering the hexes `contact`."""
    ways, distance, hostile = field.steps, field.distance, field.hostile
    careful = group.press != "all_out" and field.likely_supplied(field.side, unit.at)
    end, here = group.stops[-1], field.bound[unit.id]

    def steps(cell: int) -> Mapping[int, float]:
        if (cell in contact and cell != unit.at) or search.costs[cell] > _BOUND:
            return {}
        if contact.isdisjoint(ways[cell]) and hostile.keys().isdisjoint(ways[cell]):
            return ways[cell]
        return {
            n: cost
            for n, cost in ways[cell].items()
            if n not in hostile and (n not in contact or (n == end and cell not in contact))
        }

    best = distance(unit.at, aim) - 0.6 + (unit.at in contact and unit.at != end), unit.at
    search = Search({unit.at: 0.0}, steps, field.grid.distance_to(aim, _EAGERNESS))
    for cell, spent in islice(search, _HEXES_TRIED):
        away = distance(cell, aim)
        merit = (
            away + spent / 8 + (field.load[cell] - (cell == here)) * 0.7 * bool(away) - 0.3 * (cell == here)
        )
        if merit >= best[0] or cell == unit.at or not field.has_room(unit, cell):
            continue
        if not careful or field.likely_supplied(field.side, cell):
            best = merit, cell
            if not away:
                break
    return best[1]


def _ride(field: Field, group: Group, place: float) -> None:
    """A little cavalry on its own keeps no line, and goes by the way that best keeps clear of the enemy."""
    aim = cell_at(field.grid, group.axis.at(min(max(place, 0) + _LOOK, group.axis.length)))
    for unit in field.free(group.troops):
        goal = field.nearest_land(aim, unit.at)
        if goal in field.hostile:
            goal = best_post(field, unit, goal, wary=True)
        field.send(unit, field.safe_stage(unit, goal, 6), "riding")
        group.posts.append(goal)
    group.rear = point(field.grid, group.troops[0].at)
