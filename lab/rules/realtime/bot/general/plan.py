"""Whether a defender's plan will still do."""

from lab.command.lines import point
from lab.command.perimeter import Perimeter
from lab.rules.realtime.bot.general.headquarters import Body, Headquarters

# In hexes: enemies this close together make one force, and one so much further off than another can wait.
TOGETHER, HORIZON = 3, 16
# How near the prize is the last ditch, and how near the line an enemy is at it or just through it.
_LAST_DITCH, _BY_THE_LINE = 10, 6
_OVERMATCHED = 3
# Seconds without gaining ground after which an attack has stopped.
_STALLED = 120
# A wing is all that is within so many hexes. A small one has this share of the side's strength, and enough
# troops have this share of the wing's. Soon is in so many seconds.
_AROUND, _SMALL, _ENOUGH, _SOON = 8, 0.2, 0.6, 100


def is_attacking(hq: Headquarters, body: Body, enemy: float) -> bool:
    """An attack in the plan goes on until it has stopped, or leads away from a prize that is in danger."""
    if body.kind not in ("attack", "advance") or body.purpose != "plan" or not body.directive:
        return False
    at_hand = hq.distance(body.end, hq.defended[0]) <= _LAST_DITCH
    return (at_hand or enemy > _LAST_DITCH) and hq.time - body.directive.gained_at < _STALLED


def plan_stands(
    hq: Headquarters, ring: Perimeter, bodies: list[Body], strong: list[int], posts: list[int]
) -> bool:
    """The plan's line, or the designer's, until a strong enemy is round or through it, or far stronger."""
    if any(body.purpose == "front" for body in bodies):
        return False
    # A garrison is no line.
    posts = [
        cell for cell in posts if ring.polar(point(hq.grid, cell))[0] > 1.5 or bodies[0].purpose == "plan"
    ]

    def is_held(cell: int) -> bool:
        weight, against = hq.foe_infantry.near(cell, TOGETHER), max(hq.friends.near(cell, _BY_THE_LINE), 8)
        return ring.is_covered(cell, posts) and weight < _OVERMATCHED * against

    loose = [c for c in strong if not (is_held(c) or _is_a_side_show(hq, c) or _is_foreseen(hq, c))]
    if any(hq.within[cell, _BY_THE_LINE].isdisjoint(posts) for cell in loose):
        return False
    through = {near for cell in loose for near in hq.foe_infantry.around(cell, TOGETHER)}
    # To leave the line for a few who have slipped past it would let the rest through.
    behind = [b for b in hq.free + hq.busy if b.kind == "reserve" or b.purpose in ("walls", "intruder")]
    return sum(map(hq.foe_infantry.by_cell.__getitem__, through)) <= sum(body.strength for body in behind)


def line_stands(
    hq: Headquarters, ring: Perimeter, bodies: list[Body], strong: list[int], posts: list[int]
) -> bool:
    """In a pitched battle the first line is kept until a strong enemy is round it, and near the prize."""
    near = (cell for cell in strong if hq.homeward.left(cell) <= _BY_THE_LINE)
    return all(body.purpose != "front" for body in bodies) and all(ring.is_covered(c, posts) for c in near)


def _is_a_side_show(hq: Headquarters, cell: int) -> bool:
    """A small force far from the prize, for which a plan is not given up."""
    small = hq.foe_infantry.near(cell, _AROUND) < _SMALL * sum(unit.strength for unit in hq.fighters)
    return small and hq.distance(cell, hq.defended[0]) > HORIZON


def _is_foreseen(hq: Headquarters, cell: int) -> bool:
    """Whether the plan has an answer to an enemy there, and is giving it or about to, with enough troops."""
    answering = [
        each
        for each in hq.known.directives.values()
        if each.purpose == "plan" and each.when and each.when.enemy_near and each.kind != "reserve"
        if hq.distance(hq.grid.cell(each.when.enemy_near), cell) <= each.when.radius + _AROUND
    ]
    enough = sum(each.strength for each in answering) >= _ENOUGH * hq.foe_infantry.near(cell, _AROUND)
    soon = any((each.start or 0) <= hq.time + _SOON for each in answering)
    return enough and soon and hq.distance(cell, hq.defended[0]) > _LAST_DITCH
