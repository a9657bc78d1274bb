"""Guarding the prizes themselves, and placing the troops that nothing else calls for."""

from lab.command.lines import across, along, heading, point
from lab.rules.realtime.bot.general.front import perimeter
from lab.rules.realtime.bot.general.headquarters import Body, Headquarters

# In hexes: how near a prize an enemy is at hand, or a danger to it; and the interval between units.
_AT_HAND, _DANGER, _INTERVAL = 5, 14, 2
_AT_HAND_PITCHED = 2
# The infantry units from which an army can spare some to stand round its prize.
_LARGE_ARMY = 15
# The purposes of detachments that end once nothing claims them.
_ERRANDS = ("hunt", "drive off", "lead the hunt", "patrol", "mend", "railway", "scout", "shadow", "raid")


def garrison(hq: Headquarters) -> None:
    guards = hq.with_purpose("garrison")
    infantry = sum(len(body.infantry) for body in hq.free)
    for cell in hq.prizes:
        present = [body for body in guards if body.end == cell]
        for body in present:
            hq.keep(body)
        # A side that must also attack cannot spare a garrison until the enemy is at the gates.
        threatened = hq.foes.any_near(cell, _AT_HAND if hq.advancing else _DANGER - 2)
        wanted = hq.params.stack_fighters if threatened else int(not hq.advancing)
        wanted = min(wanted, max(infantry // (len(hq.prizes) * (4 if hq.advancing else 3)), 1 - hq.advancing))
        # The line is not thinned for an outpost that the enemy has reached, or that the plan provides for.
        if cell not in hq.defended and (hq.view.plan or hq.foes.any_near(cell, 1)):
            continue
        # A formation that the plan puts there needs no other.
        have = sum(len(body.troops) for body in present) + sum(
            len(body.troops) for body in hq.free if body.purpose == "plan" and _stands_on(hq, body, cell)
        )
        for _ in range(wanted - have):
            options = [
                (
                    hq.distance(unit.at, cell)
                    + _DANGER * (body.kind != "reserve" and unit.at != cell)
                    - unit.strength,
                    unit.id,
                    i,
                )
                for i, body in enumerate(hq.free)
                for unit in body.infantry
                if hq.joined(unit.at, cell) and (unit.at == cell or unit.at not in hq.contact)
                if not hq.is_barred(unit, cell) and not hq.is_posted(body)
            ]
            if options:
                _, unit_id, i = min(options)
                body = hq.detach(hq.free[i], [hq.known.units[unit_id]])
                hq.direct(body, "hold", "garrison", f"{hq.name(cell)} must not be left open.", line=[cell])
    for body in list(filter(hq.is_posted, hq.free)):
        hq.keep(body)


def man_the_walls(hq: Headquarters) -> None:
    """With the enemy past the line, a large army keeps troops round its prize whatever else calls."""
    infantry = sum(len(body.infantry) for body in hq.free + hq.busy)
    if hq.advancing or hq.is_pitched or len(hq.defended) != 1 or infantry < _LARGE_ARMY:
        return
    prize, walls = hq.defended[0], hq.with_purpose("walls")
    for body in walls:
        hq.keep(body)
    in_line = [body for body in hq.free if body.infantry and body.kind in ("hold", "withdraw")]
    posts = [cell for body in in_line for cell, _ in hq.places_of(body)]
    near = hq.foe_infantry.around(prize, _DANGER)
    if all(perimeter(hq).is_covered(cell, posts) and hq.distance(cell, prize) > _AT_HAND for cell in near):
        return
    ring = [cell for cell in hq.grid.neighbours[prize] if hq.joined(cell, prize)]
    ring.sort(key=lambda cell: perimeter(hq).polar(point(hq.grid, cell))[1])
    manned = sum(len(body.infantry) for body in walls)
    spare = [body for body in hq.free if body.infantry and not body.is_shaken]
    for body in sorted(
        spare, key=lambda b: hq.distance(b.at, prize) + _AT_HAND * hq.foe_infantry.any_near(b.at, 2)
    ):
        if part := ring[manned : manned + len(body.infantry)]:
            manned += len(part)
            reason = f"The enemy is past the line, and must not get at {hq.name(prize)}."
            hq.direct(body, "hold", "walls", reason, line=part)


def _stands_on(hq: Headquarters, body: Body, cell: int) -> bool:
    return body.kind == "hold" and any(unit.at == cell for unit in body.troops)


def strike_intruders(hq: Headquarters) -> None:
    """An enemy close to a prize, with no line in his way, is attacked by the nearest spare body."""
    if not hq.defended:
        return
    for body in hq.with_purpose("intruder"):
        if hq.foe_infantry.any_near(body.end, 2) or body.end in hq.hostile or body.is_fresh:
            hq.keep(body)
        else:
            hq.direct(body, "reserve", "reserve", "The enemy whom it went for is gone.", to=body.at)
    posts = [u.at for body in hq.free if body.kind == "hold" for u in body.infantry]
    at_hand = _AT_HAND_PITCHED if hq.is_pitched else _AT_HAND + 2
    for cell in sorted(
        hq.foe_infantry.cells | (hq.hostile.keys() - hq.foes.cells),
        key=lambda cell: (hq.homeward.left(cell), cell),
    ):
        # Stray guns and leaders matter only at the very gates.
        reach = at_hand if cell in hq.foes.cells else 1
        if hq.homeward.left(cell) > reach or perimeter(hq).is_covered(cell, posts):
            continue
        sent = [body for body in hq.busy if body.purpose == "intruder" and hq.distance(body.end, cell) <= 4]
        need = max(2 * hq.foes.near(cell, 2), 1) - sum(body.strength for body in sent)
        spare = [
            body
            for body in hq.free
            if body.infantry and hq.distance(body.at, cell) <= _DANGER and hq.joined(body.at, cell)
            if body.kind == "reserve" or hq.advancing or cell in hq.defended
            if not hq.is_pitched or body.kind != "attack" or cell in hq.defended
        ]
        for body in sorted(spare, key=lambda body: hq.distance(body.at, cell)):
            if need > 0:
                part = hq.enough_of(body, cell, need)
                need -= part.strength
                hq.direct(part, "attack", "intruder", "The enemy there has got behind the line.", to=cell)


def line_facing(hq: Headquarters, body: Body, cell: int, enemy: int) -> list[int]:
    here = point(hq.grid, cell)
    outward = heading(point(hq.grid, hq.homeward.path(cell)[-1]), here)
    facing = heading(0, heading(here, point(hq.grid, enemy)) + outward)
    return across(hq.grid, here, facing, _INTERVAL * len(body.troops))


def stand(hq: Headquarters) -> None:
    """Bodies that have had no directive hold their ground."""
    for body in [body for body in hq.free if body.purpose in _ERRANDS and not body.is_fresh]:
        if hq.advancing or not body.troops:
            hq.release(body)
        else:
            to = hq.homeward.path(body.at)[-3:][0] if hq.defended else body.at
            hq.direct(body, "reserve", "reserve", "Its task is done.", to=to)
    for body in [body for body in hq.free if not body.directive]:
        _first_position(hq, body)


def _first_position(hq: Headquarters, body: Body) -> None:
    """Where it stands or, if there is a zone and no plan, on the best ground there before the prize."""
    grid, zone = hq.grid, hq.zone(body.units[0])
    # With a start, it does not replace what the plan has in store.
    options = {"start": hq.time, "until": 0}
    if hq.view.setting_up and zone is not None and not hq.view.plan and hq.defended and body.infantry:
        prize = hq.homeward.path(body.at)[-1]
        enemy_edge = hq.from_home[hq.enemy]
        posts = {cell for other in hq.busy for cell, _ in hq.places_of(other)}
        ground = [
            (
                round(abs(hq.distance(cell, prize) - _AT_HAND) / 2 + enemy_edge[cell] / 3, 6)
                + 2 * len(posts & hq.within[cell, 2])
                - 3 * hq.cover(cell),
                cell,
            )
            for cell in hq.within[prize, _DANGER]
            if zone[cell] and hq.joined(cell, prize)
        ]
        if ground:
            cell = min(ground)[1]
            reason = f"It is the best ground in the zone that covers {hq.name(prize)}."
            hq.direct(body, "hold", "deploy", reason, line=line_facing(hq, body, cell, cell), **options)
            return
    cells = sorted({unit.at for unit in body.troops or body.units})
    a = max(cells, key=lambda cell: hq.distance(cell, body.at))
    b = max(cells, key=lambda cell: hq.distance(cell, a))
    line = sorted(cells, key=lambda cell: along(point(grid, cell), heading(point(grid, a), point(grid, b))))
    reason = "Its part in the plan is still to come." if hq.awaits_plan(body) else "Nothing calls it away."
    kind = "hold" if body.infantry or not body.troops else "screen"
    hq.direct(body, kind, "stand", reason, line=line[:: 1 + len(line) // 20], press="cautious", **options)
