"""The defender's front: the plan's line while that will do, and then the best that the troops can hold."""

import math
from itertools import accumulate, pairwise

import numpy as np

from lab.command.lines import Course, cell_at, point
from lab.command.perimeter import SECTORS, Frontage, Perimeter
from lab.rulekit import Floats
from lab.rules.realtime.bot.general.headquarters import CHOSEN, Body, Headquarters
from lab.rules.realtime.bot.general.plan import HORIZON, TOGETHER, is_attacking, line_stands, plan_stands

# The hexes of front that an infantry unit can hold.
_FRONTAGE = 2.4
# A force is strong with this share of the side's own strength.
_STRONG = 0.1
# A mass has this share of the side's strength, and at least so many points, within so many hexes.
_MASS, _LEAST_MASS, _MASS_HEXES = 0.45, 60, 4
_INNER_LINE = 6
# An army of so many infantry units keeps this share of its strength in reserve.
_UNITS_A_RESERVE, _RESERVE = 10, 0.17
# How many hexes its part of the line must move before a body is told to.
_SLACK = 3


def hold_front(hq: Headquarters, *, shortened: bool = False) -> None:
    if hq.advancing or not hq.defended or not hq.foe_infantry.cells:
        return
    ring = perimeter(hq)
    out = {cell: ring.polar(point(hq.grid, cell))[0] for cell in sorted(hq.foe_infantry.cells)}
    own = sum(unit.strength for unit in hq.fighters)
    strong = [cell for cell in out if hq.foe_infantry.near(cell, TOGETHER) >= _STRONG * own]
    nearest = min(strong or out, key=out.__getitem__)
    enemies = {c: hq.foe_infantry.by_cell[c] for c in out if out[c] <= out[nearest] + HORIZON}
    bodies = [body for body in hq.free if body.infantry and not is_attacking(hq, body, out[nearest])]
    chosen = [body for body in hq.busy if body.purpose == CHOSEN and body.infantry]
    posts = [cell for body in bodies + chosen if _is_in_line(body) for cell, _ in hq.places_of(body)]
    # A mass that no line stands before can strike anywhere, and be there first unless the line is close in.
    mass = [cell for cell in out if hq.foe_infantry.near(cell, _MASS_HEXES) >= max(_MASS * own, _LEAST_MASS)]
    massed = any(not ring.is_covered(cell, posts) or not hq.friends.any_near(cell, 8) for cell in mass)
    if hq.is_pitched and not shortened and line_stands(hq, ring, bodies, strong, posts):
        return
    if not bodies or (not shortened and not massed and plan_stands(hq, ring, bodies, strong, posts)):
        return
    bodies = [part for body in bodies for part in hq.divided(body)]
    _keep_a_reserve(hq, bodies)
    most = _FRONTAGE * sum(len(body.infantry) for body in bodies) / (2.5 if shortened else 1)
    # Where nobody can be hidden, a line that faces nobody is not needed.
    watched = posts if hq.params.fog else []
    furthest = _INNER_LINE if massed else math.inf
    line = ring.frontage(
        enemies, strong, posts, watched, hq.view.rules.supply(hq.known, hq.side), most, furthest
    )
    bodies = _from_left_to_right(hq, ring, line, bodies)
    shares = list(accumulate(map(_weight, bodies), initial=0.0))
    for body, (start, end) in zip(bodies, pairwise(shares), strict=True):
        _post(hq, ring, body, line.part(start / shares[-1], end / shares[-1]), posts)


def perimeter(hq: Headquarters) -> Perimeter:
    def ground(cell: int) -> float:
        return 0 if hq.is_water(cell) else hq.cover(cell)

    return hq.remember(("perimeter", hq.side), hq.defended, lambda: Perimeter(hq.grid, hq.defended, ground))


def _is_in_line(body: Body) -> bool:
    return body.kind in ("hold", "withdraw", "") and body.purpose != "mend"


def _weight(body: Body) -> float:
    return sum(3 + unit.strength / 2 for unit in body.infantry)


def _keep_a_reserve(hq: Headquarters, bodies: list[Body]) -> None:
    """Take it out of `bodies`: the reserves nearest the prize, and then bodies that face nobody."""
    if sum(len(body.infantry) for body in bodies) < _UNITS_A_RESERVE:
        return
    wanted = _RESERVE * sum(body.strength for body in bodies)
    quiet = [body for body in bodies if body.kind == "reserve" or not hq.foe_infantry.any_near(body.at, 5)]
    for body in sorted(quiet, key=lambda b: hq.homeward.left(b.at) - HORIZON * (b.kind == "reserve")):
        if wanted <= 0:
            return
        wanted -= body.strength
        bodies.remove(body)
        if body.kind == "reserve" and hq.homeward.left(body.end) <= 2:
            hq.keep(body)
        else:
            way = hq.homeward.path(body.at)
            reason = f"{hq.name(way[-1])} needs a reserve at hand, and nobody faces it."
            hq.direct(body, "reserve", "reserve", reason, to=way[-2:][0])


def _from_left_to_right(hq: Headquarters, ring: Perimeter, line: Frontage, bodies: list[Body]) -> list[Body]:
    """Those in the line keep their order. Each of the others goes in where the line is thinnest."""
    last, bearings = len(line.points) - 1, {}
    for body in filter(_is_in_line, bodies):
        bearing = (ring.polar(_middle_of(hq, body))[1] - line.first_sector) % SECTORS
        bearings[body] = bearing - SECTORS * (bearing > (last + SECTORS) / 2)
    wanted = np.gradient(line.needs) * sum(map(_weight, bodies)) / line.needs[-1]
    sectors = np.arange(last + 1)

    def spread(bearing: float) -> Floats:
        near = (3 - abs(sectors - min(max(bearing, 0), last))).clip(0)
        return np.asarray(near / near.sum())

    for body, bearing in bearings.items():
        wanted -= _weight(body) * spread(bearing)
    for body in (body for body in bodies if body not in bearings):
        away = abs(np.array(line.points) - point(hq.grid, body.at))
        lack = np.array([wanted @ spread(sector) for sector in range(last + 1)]) - away / 40
        bearings[body] = float(lack.round(6).argmax())
        wanted -= _weight(body) * spread(bearings[body])
    return sorted(bodies, key=bearings.__getitem__)


def _middle_of(hq: Headquarters, body: Body) -> complex:
    if not body.directive or not body.directive.line or body.part:
        return point(hq.grid, body.at)
    course = Course([point(hq.grid, hq.grid.cell(where)) for where in body.directive.line])
    return course.at(course.length / 2)


def _post(hq: Headquarters, ring: Perimeter, body: Body, part: list[complex], posts: list[int]) -> None:
    now, middle = _middle_of(hq, body), part[1]
    back = ring.polar(now)[0] - ring.polar(middle)[0]
    slack = _SLACK + body.is_fresh + any(unit.at in hq.contact for unit in body.infantry)
    # To side-step before the enemy would let him through.
    aside = slack + _SLACK * 2 * hq.foe_infantry.any_near(body.at, 4)
    if body.directive and _is_in_line(body) and round(abs(now - middle), 6) <= aside and back < slack - 0.5:
        hq.keep(body)
        return
    line = [hq.nearest_land(cell_at(hq.grid, where), body.at) for where in part]
    enemy = min(sorted(hq.foe_infantry.cells), key=lambda cell: hq.distance(cell, line[1]))
    where, kind = hq.name(enemy), "hold"
    if body.kind in ("attack", "advance"):
        reason = f"Its attack is over, and it is needed against the enemy at {where}."
    elif not _is_in_line(body):
        reason = f"The line is too thin against the enemy at {where}, and it is the reserve."
    elif back >= _SLACK:
        kind = "withdraw" if hq.foes.any_near(body.at, 5) else "hold"
        reason = "The enemy is nearer the rear than it is, and it would be cut off out there."
    elif not ring.is_covered(enemy, posts):
        reason = f"The enemy at {where} is getting round the line, which must reach further."
    else:
        reason = f"The enemy's weight has shifted, and the line shifts with it, against {where}."
    hq.direct(body, kind, "front", reason, line=line)
