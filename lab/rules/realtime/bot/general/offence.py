"""Taking what the side must take: by the plan while that works, and otherwise where the enemy is weakest."""

import numpy as np

from lab.command.lines import along, heading, point
from lab.rulekit import Search
from lab.rules.realtime.bot.general.headquarters import BARS, Body, Headquarters

# Seconds without gaining ground after which an attack has plainly failed.
_STALLED = 100
# In hexes: how near an enemy faces a body, and how far apart waypoints are.
_FACING, _LEG = 5, 8
# How near its goal a body may leave the plan's way for a straight one.
_IN_REACH = 10
# What it costs, in clear hexes, to cross a hex beside an equal enemy, and one that supply does not reach.
_EQUAL_ENEMY, _UNSUPPLIED = 7, 1.5
# Overrating the way that is left keeps the search short.
_HASTE = 1.2
_BODIES_A_RESERVE = 4
_URGENT = 2
# The purpose of a step of the plan that is taken early, and how many bodies must have done so for all to.
_EARLY, _BODIES_GONE = "early", 2


def advance(hq: Headquarters) -> None:
    if not hq.advancing:
        return
    goals = _goals(hq)
    bodies = [body for body in hq.free if body.infantry or not any(u.kind == "infantry" for u in hq.own)]
    bodies = [body for body in bodies if body.troops or not hq.fighters]
    for body in sorted(bodies, key=lambda body: -body.strength):
        if reachable := _goals_for(hq, body, goals):
            _employ(hq, body, reachable, len(bodies) >= _BODIES_A_RESERVE and body is min(bodies, key=_size))


def send_attackers(hq: Headquarters) -> None:
    """In an army that defends, the troops that alone may take a goal go for it, and are kept for that."""
    for body in [body for body in hq.attackers if body in hq.free and body.troops]:
        if goals := _goals_for(hq, body, _goals(hq)):
            _employ(hq, body, goals, smallest=False)
    for body in [body for body in hq.free if any(hq.can_take(body.troops, cell) for cell in hq.goals)]:
        if hq.attackers and body.directive:
            hq.keep(body)


def _goals_for(hq: Headquarters, body: Body, goals: list[int]) -> list[int]:
    """Those that it can take, and reach before their deadlines."""

    def in_time(cell: int) -> bool:
        march = hq.distance(body.at, cell) * hq.params.seconds_per_hex / 2
        return hq.time + march <= (hq.deadline(cell) or np.inf)

    return [
        c for c in goals if hq.joined(c, body.at) and hq.can_take(body.troops or body.units, c) and in_time(c)
    ]


def _remoteness(hq: Headquarters, body: Body, goal: int) -> tuple[float, int]:
    """The way there for each point of its value. One that will lapse comes before one that can wait."""
    worth = hq.value(hq.side, goal) * (_URGENT if hq.deadline(goal) else 1)
    return (hq.distance(goal, body.at) + _FACING) / worth, goal


def _size(body: Body) -> float:
    return body.strength


def _employ(hq: Headquarters, body: Body, goals: list[int], smallest: bool) -> None:
    directive, goal = body.directive, min(goals, key=lambda cell: _remoteness(hq, body, cell))
    hurried = bool(hq.goals) and hq.is_hurried(hq.distance(body.at, goal), goal)
    if body.is_fresh:
        return
    if body.is_shaken and body.end not in hq.stacks[hq.side] and hq.foe_infantry.any_near(body.at, _FACING):
        if body.kind != "screen":
            back = hq.homeward.path(body.at)[:3][-1]
            reason = "It is too shaken to attack, and only watches the enemy."
            hq.direct(body, "screen", "shaken", reason, line=[back])
        return
    if _goes_the_long_way(hq, body, goal):
        hq.direct(body, "attack", "attack", f"The way to {hq.name(goal)} lies open.", to=goal)
        return
    if hq.awaits_plan(body) and hq.is_pitched:
        return
    if hq.awaits_plan(body) and not hurried:
        _go_before_its_day(hq, body)
        return
    if body.end in hq.objectives[hq.side] and any(unit.at == body.end for unit in body.troops):
        if goal not in hq.stacks[hq.side] and len(body.troops) > 1:
            rest = [unit for unit in body.units if not (unit.fights and unit.at == body.end)]
            if any(unit.fights for unit in rest):
                attack(hq, hq.detach(body, rest), goal, f"{hq.name(body.end)} is taken, and this is not.")
    elif directive is None:
        if smallest and not hurried:
            reason = "It is the smallest, and waits to see where it is needed."
            hq.direct(body, "reserve", "reserve", reason, to=body.at, until=hq.time + _STALLED // 2)
        else:
            attack(hq, body, goal, "There is no plan for it, and this is the easiest way known.")
    elif body.kind == "reserve":
        _commit(hq, body, goal, hurried)
    elif body.kind not in ("attack", "advance"):
        if not hq.foe_infantry.any_near(body.at, _FACING + 2) and _may_leave(hq, body):
            attack(hq, body, goal, "The enemy before it has gone.")
    elif body.end not in goals and directive.done:
        attack(hq, body, goal, "It has done what it was sent for.")
    elif body.purpose != "plan" and min(hq.distance(body.end, c) for c in goals) > _FACING * (not hq.goals):
        attack(hq, body, goal, f"There is nothing to be had at {hq.name(body.end)} any more.")
    elif hurried and directive.press != "all_out" and _has_a_chance(hq, goal):
        attack(hq, body, goal, "Time is running out.", press="all_out")
    elif body.purpose == "plan" and _meets_stronger(hq, body):
        attack(hq, body, goal, f"A stronger enemy bars its way at {hq.name(body.at)}.")
    elif hq.time - directive.gained_at > _STALLED and not any(u.attacking is not None for u in body.troops):
        _rethink(hq, body, goal)


def _goes_the_long_way(hq: Headquarters, body: Body, goal: int) -> bool:
    """Whether the plan leads it round an enemy who is not there."""
    directive = body.directive
    if not directive or body.purpose != "plan" or directive.passed >= len(directive.via) or not hq.goals:
        return False
    near = hq.distance(body.at, goal) <= _IN_REACH and not hq.is_masked(goal)
    return near and hq.foe_infantry.near(goal, _IN_REACH) < body.strength / 3


def _go_before_its_day(hq: Headquarters, body: Body) -> None:
    """The plan's last step is taken at once when the enemy has left. Those in wait follow the others."""
    if body.kind == "reserve":
        gone = sum(other.purpose == _EARLY for other in hq.free + hq.busy) >= _BODIES_GONE
    else:
        idle = body.kind == "hold" or (body.directive is not None and body.directive.done)
        seen = any(
            hq.distance(s.at, body.at) <= _FACING + 2
            for s in hq.known.sightings.values()
            if s.kind == "infantry" and not hq.is_masked(s.at)
        )
        gone = idle and seen and not hq.foe_infantry.any_near(body.at, _FACING + 2)
    steps = [each for each in hq.view.plan if each.formation == body.formation and each.to]
    if gone and steps and not body.part:
        last = max(steps, key=lambda each: each.start or hq.params.time_limit)
        *via, to = map(hq.grid.cell, last.hexes)
        reason = "The enemy has left his line, so it need not wait for its day."
        hq.direct(body, last.kind, _EARLY, reason, to=to, via=via)


def _has_a_chance(hq: Headquarters, goal: int) -> bool:
    """An army is not thrown away on a stronger enemy for want of time."""
    return hq.friends.near(goal, 3 * _FACING) >= hq.foes.near(goal, 3 * _FACING)


def _meets_stronger(hq: Headquarters, body: Body) -> bool:
    """In the open. An attack from a line of forts is there to pin him."""
    enemy = hq.foe_infantry.near(body.at, _FACING + 1)
    return enemy > hq.friends.near(body.at, _FACING + 1) * 0.8 and not hq.in_fort(hq.side, body.at)


def _may_leave(hq: Headquarters, body: Body) -> bool:
    """A line that the plan gave is left only once the enemy has been there, or when time is short."""
    if body.purpose != "plan":
        return True
    seen = any(hq.distance(s.at, body.at) <= 2 * _FACING for s in hq.known.sightings.values())
    return bool(hq.goals) and (seen or hq.seconds_left < hq.params.time_limit / 2)


def _commit(hq: Headquarters, body: Body, goal: int, hurried: bool) -> None:
    """The reserve goes in behind the attack that has got nearest, once that has met the enemy."""
    engaged = [b for b in hq.free + hq.busy if b.kind == "attack" and hq.foe_infantry.any_near(b.at, _FACING)]
    lead = min(engaged, key=lambda other: hq.distance(other.at, goal), default=None)
    if lead:
        reason = f"The attack has got furthest at {hq.name(lead.at)}, and this is the reserve."
        hq.direct(body, "attack", "attack", reason, to=goal, via=[lead.at])
    elif hurried or body.purpose != "plan":
        attack(hq, body, goal, "No enemy calls for a reserve.")


def _rethink(hq: Headquarters, body: Body, goal: int) -> None:
    """An attack that has stopped stays to pin an enemy who is as strong. Otherwise it goes round him."""
    facing = sum(
        hq.foe_infantry.by_cell[c] for c in {c for u in body.troops for c in hq.foe_infantry.around(u.at, 3)}
    )
    others = [b for b in hq.free + hq.busy if b is not body and b.kind == "attack" and b.directive]
    progress = any(b.directive and hq.time - b.directive.gained_at < _STALLED for b in others)
    if not (progress and facing >= 0.8 * body.strength):
        attack(hq, body, goal, f"Its attack has stopped at {hq.name(body.at)}.", until=hq.time + _STALLED)


def attack(hq: Headquarters, body: Body, goal: int, reason: str, **options: object) -> None:
    via = easiest_way(hq, body, goal)
    if via and is_round_a_flank(hq, body, via, goal):
        reason += " It goes round the enemy's flank."
    deploys = hq.view.setting_up and not hq.view.plan
    hq.direct(body, "attack", "deploy" if deploys else "attack", reason, to=goal, via=via, **options)


def is_round_a_flank(hq: Headquarters, body: Body, via: list[int], goal: int) -> bool:
    start = point(hq.grid, body.at)
    left = heading(start, point(hq.grid, goal)) * 1j
    ends = [along(point(hq.grid, end) - start, left) for end in hq.enemy_flanks]
    aside = [along(point(hq.grid, cell) - start, left) for cell in via]
    return bool(ends) and (max(aside) > max(*ends, BARS) or min(aside) < min(*ends, -BARS))


def easiest_way(hq: Headquarters, body: Body, goal: int) -> list[int]:
    """The waypoints of the way to a goal that costs least in marching, fighting and want of supply."""
    if not hq.foe_infantry.cells:
        return []
    own, barring, supplied = max(body.strength, 1), hq.barring, hq.likely_supply(hq.side)

    def toll(cell: int) -> float:
        return _EQUAL_ENEMY * barring.get(cell, 0) / own + (0 if supplied[cell] else _UNSUPPLIED)

    search = Search({body.at: 0.0}, hq.steps.__getitem__, hq.grid.distance_to(goal, _HASTE), toll=toll)
    if not any(cell == goal for cell, _ in search):
        return []
    way = search.way_to(goal)
    return way[_LEG - 1 : -_LEG // 2 : max(_LEG, len(way) // 20)]


def _goals(hq: Headquarters) -> list[int]:
    """The goals still to be taken or, without any, the enemy."""
    held = hq.objectives_held()
    worth = sum(hq.value(hq.side, cell) for cell in held)
    enough = worth >= hq.params.objectives_to_hold and hq.params.decided_by != "objectives"
    wanted = sorted(held) if enough else [cell for cell in hq.goals if cell not in held]
    return wanted or hq.goals or sorted(hq.hostile.keys() | hq.foes.cells) or _search_area(hq)


def _search_area(hq: Headquarters) -> list[int]:
    """Where an enemy was lately seen and no friend is, or else each part of the board in turn."""
    marks = {s.at for s in hq.known.sightings.values() if hq.time - (s.lost_at or 0) < 300}
    if unvisited := sorted(cell for cell in marks if not hq.friends.any_near(cell, 2)):
        return unvisited
    grid, depth = hq.grid, hq.from_home[hq.enemy]
    spots = [(c * grid.cols // 6) * grid.rows + r * grid.rows // 6 for c in (3, 1, 5) for r in (3, 1, 5)]
    tour = sorted(spots, key=lambda cell: abs(depth[cell] - np.max(depth) / 3))
    leg = max(60, round(hq.params.seconds_per_hex * max(grid.cols, grid.rows) / 2))
    return sorted(hq.within[tour[hq.time // leg % len(tour)], 2])
