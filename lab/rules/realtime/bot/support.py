"""Guns and leaders: each goes where it does the infantry most good, out of the enemy's reach."""

import numpy as np

from lab.core.hexes import Cells
from lab.rules.realtime.bot.march import STAGE
from lab.rules.realtime.bot.staff import Staff
from lab.rules.realtime.state import Unit

# How many hexes a leader rides past the nearest troops to reach others.
_RIDE = 14


def _safe_hex(staff: Staff, unit: Unit, near: int) -> int:
    """By a hex, on the unit's own side of it, and clear of the enemy."""
    taken = {staff.bound[u.id] for u in staff.guns if u is not unit} if unit.kind == "artillery" else ()
    options = [
        (4 * staff.foes.any_near(cell, 2) + steps + staff.distance(cell, unit.at) / 2, cell)
        for cell, steps in staff.approaches(near).items()
        if steps <= 2 and cell not in staff.contact and cell not in taken and cell not in staff.hostile
    ]
    return min(options)[1] if options and staff.can_reach(unit, near) else unit.at


def _flee(staff: Staff, unit: Unit) -> None:
    if not unit.route or not staff.contact.isdisjoint(unit.route):
        options = [
            (
                staff.foes.near(cell, 2) - staff.friends.any_near(cell, 1),
                steps,
                staff.homeward.left(cell),
                cell,
            )
            for cell, steps in staff.approaches(unit.at).items()
            if cell not in staff.contact and staff.at.has_room(unit, cell)
        ]
        staff.send(unit, min(options)[-1] if options else unit.at)


def _exposed(staff: Staff, unit: Unit) -> bool:
    return unit.at in staff.contact or (
        staff.foes.any_near(unit.at, 2) and not staff.friends.any_near(unit.at, 1)
    )


def _go_alone(staff: Staff, unit: Unit) -> None:
    """With no infantry or cavalry left, whatever remains makes for the goal."""
    if staff.goals and not unit.route and (course := staff.course(unit)):
        staff.send(unit, course.ahead(unit.at, STAGE))


def serve_guns(staff: Staff) -> None:
    for turn, gun in enumerate(staff.guns):
        if gun.id not in staff.free_guns:
            continue
        if gun.task != "fire_at_will":
            staff.order(gun, "fire_at_will")
        if gun.at in staff.pinned or gun.at in staff.ground.objectives[staff.side]:
            continue
        if not staff.fighters:
            _go_alone(staff, gun)
        elif _exposed(staff, gun):
            _flee(staff, gun)
        elif staff.due(turn):
            _bring_up(staff, gun)


def _bring_up(staff: Staff, gun: Unit) -> None:
    """Follow the head of the formation or, in defence, go to the nearest fighting that matters."""
    course, reach = staff.course(gun), staff.params.artillery_range
    if course:
        troops = [u for u in staff.fighters if u.formation == gun.formation and u.kind == "infantry"]
        head = min(
            troops or staff.fighters, key=lambda u: course.left(u.at) + staff.distance(u.at, gun.at) / 2
        ).at
        foes = staff.foes.around(head, 4)
        if not foes and not staff.foes.any_near(gun.at, reach) and course.left(gun.at) > course.left(head):
            # Guns set the pace of a march, so they take the road and do not wait to be left behind.
            if len(gun.route) < 3 and staff.can_reach(gun, aim := course.ahead(gun.at, STAGE)):
                staff.send(gun, aim, slack=2)
            return
        target = min(
            foes, key=lambda cell: (staff.distance(cell, head), course.left(cell), cell), default=None
        )
    else:
        if not staff.foes.cells or (gun.target is not None and staff.friends.any_near(gun.at, 3)):
            return
        left = staff.homeward.left
        target = min(staff.foes.cells, key=lambda cell: (staff.distance(cell, gun.at) + left(cell) / 2, cell))
        head = min(staff.friends.cells, key=lambda cell: (staff.distance(cell, target or 0), cell))
    escorted = staff.friends.any_near(gun.at, 3)
    if (
        escorted
        and target is not None
        and staff.distance(gun.at, target) < reach + (not gun.route and gun.target is not None)
    ):
        staff.send(gun, gun.at)
    elif staff.distance(staff.bound[gun.id], head) > 2:
        staff.send(gun, _safe_hex(staff, gun, head), slack=1)
    elif target is not None and staff.distance(staff.bound[gun.id], target) > reach:
        staff.send(gun, _safe_hex(staff, gun, head))


def lead(staff: Staff) -> None:
    """Each leader in turn takes the place from which he covers most of what the others do not."""
    leaders = [unit for unit in staff.own if unit.kind == "hq"]
    if not staff.fighters:
        for leader in leaders:
            _go_alone(staff, leader)
        return
    if not leaders:
        return
    exposed = {leader.id for leader in leaders if _exposed(staff, leader)}
    # A unit on the march is met a little way ahead.
    cells = [u.route[:3][-1] if u.route and u.id not in staff.assaulting else u.at for u in staff.fighters]
    weights = np.array([_need(staff, unit) for unit in staff.fighters])
    formations = np.array([unit.formation for unit in staff.fighters])
    radius, places = staff.params.command_radius, sorted(set(cells))
    # The margin leaves room to stand back from the fight, and for the troops to move.
    from_places = _distances(staff, places, cells) <= max(radius - 2, radius // 2)
    covers = _distances(staff, [staff.bound[leader.id] for leader in leaders], cells) <= max(1, radius - 1)
    ride = _distances(staff, [leader.at for leader in leaders], places)
    covered = covers.sum(axis=0)
    for i, leader in enumerate(leaders):
        if leader.at in staff.pinned:
            continue
        needs = weights * (covered == covers[i]) * (1 + (formations == leader.formation))
        gains = from_places[:, needs > 0] @ needs[needs > 0] / (1 + ride[i] / 20)
        gains *= ride[i] <= ride[i].min() + _RIDE
        best = int(gains.round(6).argmax())
        if gains[best] > 1.2 * needs[covers[i]].sum() + 1:
            staff.send(leader, _safe_hex(staff, leader, places[best]), slack=0 if leader.id in exposed else 1)
            covered += from_places[best].astype(int) - covers[i]
        elif leader.id in exposed:
            _flee(staff, leader)


def _need(staff: Staff, unit: Unit) -> float:
    if unit.id in staff.assaulting:
        return 4.0 * unit.strength
    return (
        unit.strength * (2 if staff.foes.any_near(unit.at, 4) else 1) / (4 if unit.kind == "cavalry" else 1)
    )


def _distances(staff: Staff, rows: list[int], columns: list[int]) -> Cells:
    (q, r), (to_q, to_r) = staff.ground.grid.axial(np.array(rows)), staff.ground.grid.axial(np.array(columns))
    dq, dr = q[:, None] - to_q, r[:, None] - to_r
    return np.asarray((abs(dq) + abs(dr) + abs(dq + dr)) // 2)
