"""Holding on: garrisons, a line between the enemy and what he wants, and timely retreats."""

from lab.rules.realtime.bot.staff import Staff
from lab.rules.realtime.state import Unit

# In hexes: how near an enemy is faced by a unit, and how near a prize he is a danger to it, or at hand.
_FACING = 3
_AT_HAND = 4
_DANGER = 14
# A unit gives ground to this many times its own defence.
_OVERWHELMING = 2.5


def garrison(staff: Staff) -> None:
    """Stay on an objective, and keep one's own from the enemy."""
    objectives = staff.ground.objectives
    for cell in (*objectives[staff.side], *staff.wards):
        if cell in staff.hostile:
            continue
        # A side that must also attack cannot spare a garrison until the enemy is at the gates.
        threatened = staff.foes.any_near(
            cell, _AT_HAND if staff.advancing and cell in staff.wards else _DANGER
        )
        present = sorted((u for u in staff.free.values() if u.at == cell), key=lambda unit: -unit.strength)
        if cell in staff.wards:
            wanted = staff.params.stack_fighters if threatened else int(not staff.advancing)
            # Garrisons must leave something to fight with.
            share = len(staff.fighters) // (len(staff.wards) * (4 if staff.advancing else 2))
            wanted = min(wanted, max(share, int(not staff.advancing or bool(present))))
        else:
            wanted = min(len(present), staff.params.stack_fighters if threatened else 1)
        if len(present) < wanted:
            spare = [u for u in staff.free.values() if u.at != cell and u.at not in staff.contact]
            present += staff.nearest(cell, [u for u in spare if u.kind == "infantry"] or spare)
        for unit in present[:wanted]:
            staff.send(unit, cell)


def fall_back(staff: Staff) -> None:
    """Step away from overwhelming strength, and from an enemy who is getting round behind."""
    ground, foes = staff.ground, staff.foes
    for unit in list(staff.free.values()):
        if unit.at in staff.pinned or not (close := foes.around(unit.at, 2)):
            continue
        facing, defence = foes.near(unit.at, 2), staff.friends.near(unit.at, 2) * staff.cover(unit.at)
        surrounded = any(staff.distance(a, b) >= 4 for a in close for b in close)
        if facing <= defence * (1 if surrounded or not unit.supplied else _OVERWHELMING):
            continue
        options = [
            (
                foes.near(cell, 2) / staff.cover(cell) - staff.friends.near(cell, 1) / 2,
                staff.homeward.left(cell),
                cell,
            )
            for step in ground.ways[unit.at]
            if step not in staff.hostile and step not in staff.contact
            for cell in ground.ways[step]
            if cell not in staff.hostile and cell not in staff.contact and staff.has_room(unit, cell)
            if cell != unit.at and staff.fed(staff.side, cell) >= staff.fed(staff.side, unit.at)
        ]
        if options:
            staff.send(unit, min(options)[-1], slack=int(bool(unit.route)))


def commit_reserves(staff: Staff) -> None:
    """Face each enemy, the most dangerous first, with as much strength as he has."""
    if not staff.wards:
        return
    left, within = staff.homeward.left, staff.ground.within
    threats = sorted((left(cell), cell) for cell in staff.foes.cells)
    if staff.advancing:
        threats = [threat for threat in threats if threat[0] <= _DANGER]
    # Reserves are kept for those who are near, or at least not far behind the nearest.
    horizon = max(_DANGER, threats[0][0] + _FACING) if threats else 0
    posted: dict[int, list[Unit]] = {}
    for unit in staff.fighters:
        posted.setdefault(staff.bound[unit.id], []).append(unit)
    cells, spent, gaps = set(posted), dict[str, float](), []
    for danger, cell in threats:
        need = staff.foes.at[cell]
        near = cells & within[cell, _FACING] | cells & within[staff.homeward.ahead(cell, _FACING + 1), 2]
        for _, post in sorted(
            (staff.distance(post, cell), post) for post in near if left(post) <= danger + 1
        ):
            for unit in posted[post]:
                worth = unit.strength * staff.cover(post) - spent.get(unit.id, 0)
                if need > 0 and worth > 0:
                    spent[unit.id] = spent.get(unit.id, 0) + min(need, worth)
                    need -= worth
        if need > 0 and danger <= horizon:
            gaps.append((danger, cell, need))
    for unit in [unit for unit in staff.free.values() if unit.id in spent]:
        # A line that the enemy has long passed is not worth holding.
        if not (gaps and left(unit.at) > gaps[0][0] + _DANGER):
            staff.keep(unit)
    reserve = sum(unit.strength for unit in staff.free.values()) if gaps else 0
    for _, cell, need in gaps:
        for unit in staff.nearest(
            cell, [u for u in staff.free.values() if u.kind == "infantry" or staff.goals]
        ):
            if need <= 0 or (staff.advancing and staff.distance(unit.at, cell) > _DANGER):
                break
            # Meet him about where both would arrive together.
            steps = max(2, staff.distance(unit.at, cell) // 2)
            if staff.foes.near(cell, _FACING) > 1.5 * (staff.friends.near(cell, 4) + reserve):
                # Too many to stop in the open: gather by the garrison instead.
                steps = max(steps, int(left(cell)) - 2)
            post = best_post(staff, unit, staff.homeward.ahead(cell, steps))
            staff.send(unit, post, slack=2 if unit.route or staff.cover(unit.at) > 1 else 1)
            need -= unit.strength * staff.cover(post)


def best_post(staff: Staff, unit: Unit, near: int) -> int:
    """Good ground by a hex, out of contact, and beside friends rather than on top of them."""
    options = [
        (staff.distance(cell, near) / 3 + staff.load[cell] / 2 - staff.cover(cell), cell)
        for cell in staff.ground.within[near, 2]
        if cell not in staff.contact and cell not in staff.hostile
        if staff.has_room(unit, cell) and staff.can_reach(unit, cell)
    ]
    return min(options)[1] if options else unit.at


def _stray(staff: Staff, unit: Unit) -> bool:
    """Alone in the open, where it would be beaten in detail."""
    alone = staff.friends.near(unit.at, _FACING) < 2 * unit.strength
    return bool(staff.wards) and alone and staff.cover(unit.at) == 1


def stand(staff: Staff) -> None:
    """Those with nothing to do stay put, unless they are out of supply or astray."""
    for unit in list(staff.free.values()):
        idle = not unit.route and unit.at not in staff.pinned
        if idle and staff.homeward.left(unit.at) > _FACING and (not unit.supplied or _stray(staff, unit)):
            post = staff.homeward.ahead(unit.at, min(6, int(staff.homeward.left(unit.at)) - 2))
            staff.send(unit, best_post(staff, unit, post), slack=1)
        else:
            staff.keep(unit)
