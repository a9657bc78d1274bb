"""Behind and beside the front: the own railway, the enemy's, depots, open objectives and scouting."""

from collections.abc import Collection, Iterator, Sequence
from statistics import median
from typing import Any, NamedTuple

from lab.command.lines import across, cell_at, heading, point
from lab.rules.realtime.bot.general.front import perimeter
from lab.rules.realtime.bot.general.headquarters import Body, Headquarters
from lab.rules.realtime.staff import FIGHTERS

# In hexes: how far from its infantry cavalry raids, how far it rides for a prize, and how near rail feeds.
_RAID, _RIDE, _FEEDS = 6, 40, 6
# How near its goal infantry must be for a deep cut to be worth a brigade.
_SIEGE = 14
# How far beyond a flank scouts stand, and how far ahead of a column they keep.
_OUT, _AHEAD = 7, 5
# The share of an army that must be out of supply before the railway is blamed.
_MOST_UNSUPPLIED = 0.25
# For how many seconds a garrison that was seen is taken to be there still.
_GUARD_STAYS, _MOST = 300, 0.8
# Seconds for which cavalry is left on a mission, but for another of its kind or a dash.
_MISSION = 100


def _upstream(hq: Headquarters, side: str) -> dict[int, int | None]:
    """For each rail hex that a side's supply could reach, the one before it. The nearest come first."""

    def search() -> dict[int, int | None]:
        before: dict[int, int | None] = dict.fromkeys(hq.railheads[side])
        queue = list(before)
        for cell in queue:
            for n in hq.rail[cell]:
                if n not in before:
                    before[n] = cell
                    queue.append(n)
        return before

    return hq.remember(("upstream", side), None, search)


def lifeline(hq: Headquarters, side: str, cell: int) -> list[int]:
    """The rail from a side's railhead to its point nearest a hex."""
    return hq.remember(("lifeline", side), cell, lambda: _rail_to(hq, _upstream(hq, side), cell))


def _rail_to(hq: Headquarters, before: dict[int, int | None], cell: int) -> list[int]:
    near: Collection[int] = before.keys() & hq.within[cell, _FEEDS] or before
    last: int | None = min(near, key=lambda rail: (hq.distance(rail, cell), rail), default=None)
    line = []
    while last is not None:
        line.append(last)
        last = before[last]
    return line[::-1]


def _break_in_line(hq: Headquarters) -> tuple[int, bool] | None:
    """Where the line to unsupplied troops is broken, and True; or else a hex to look at, and False."""
    short = [unit for unit in hq.fighters if not unit.supplied and unit.kind == "infantry"]
    if not short or sum(u.strength for u in short) < _MOST_UNSUPPLIED * sum(u.strength for u in hq.fighters):
        return None
    rearmost = min(short, key=lambda unit: hq.from_home[hq.side][unit.at])
    line = lifeline(hq, hq.side, rearmost.at)
    if not line or hq.distance(line[-1], rearmost.at) > hq.params.wagon_range:
        return None
    broken = next((cell for cell in line if cell not in hq.live_rail(hq.side)), None)
    if broken is not None:
        # An army that has outrun its railway has no break to mend: the line goes on into the enemy's ground.
        depths = [hq.from_home[hq.side][unit.at] for unit in hq.fighters]
        return None if hq.advancing and hq.from_home[hq.side][broken] >= median(depths) else (broken, True)
    return (line[0], False) if hq.in_supply(hq.side, rearmost.at) else None


def guard_railway(hq: Headquarters) -> None:
    """Hunt raiders off the line, find where it is broken, and mend it."""
    line = lifeline(hq, hq.side, hq.defended[0]) if hq.defended else []
    riders = hq.foes.cells - hq.foe_infantry.cells
    found = _break_in_line(hq)
    near = [cell for cell in sorted(riders) if not hq.within[cell, 3].isdisjoint(line or hq.rail)]
    raiders = [cell for cell in near if not hq.foe_infantry.any_near(cell, 3) and (line or found)]
    if raiders:
        _hunt(
            hq, min(raiders, key=lambda cell: hq.distance(cell, found[0]) if found else 0), urgent=bool(found)
        )
    if found is None:
        return
    cell, is_seen = found
    if not is_seen:
        way = lifeline(hq, hq.side, hq.fighters[0].at if not line else line[-1])[::-1]
        reason = "No trains come, so it must go up the line and find the break."
        via = way[:: max(_FEEDS, len(way) // 20)]
        _send(hq, "patrol", way[0], FIGHTERS, "advance", reason, to=cell, via=via, press="all_out")
    elif hq.foe_infantry.near(cell, 2) > _MOST_UNSUPPLIED * sum(unit.strength for unit in hq.fighters) / 2:
        # An army astride the line is for the front to face.
        return
    elif hq.foe_infantry.any_near(cell, 1):
        need = 2 * hq.foes.near(cell, 2) - sum(body.strength for body in hq.with_purpose("railway"))
        for body in hq.with_purpose("railway"):
            hq.keep(body)
        spare = [b for b in hq.free if b.infantry and not hq.foe_infantry.any_near(b.at, 3)]
        if need > 0 and (nearest := min(spare, key=lambda b: hq.distance(b.at, cell), default=None)):
            hq.direct(nearest, "attack", "railway", "The enemy is on the railway there.", to=cell)
    elif cell in hq.cuts:
        _send(
            hq,
            "mend",
            cell,
            ["infantry"],
            "hold",
            "The railway is cut there, and must be mended.",
            line=[cell],
        )


def _hunt(hq: Headquarters, cell: int, *, urgent: bool) -> None:
    """Cavalry can catch cavalry, where infantry only drives it off. Either needs a leader."""
    reason = "Enemy cavalry is at the railway."
    sent = _send(hq, "hunt", cell, ["cavalry"], "attack", reason, to=cell, press="all_out")
    if urgent or not sent:
        sent |= _send(hq, "drive off", cell, ["infantry"], "attack", reason, to=cell, press="all_out")
    if sent:
        _send(hq, "lead the hunt", cell, ["hq"], "advance", f"{reason} An attack needs a leader.", to=cell)


def _send(
    hq: Headquarters, purpose: str, near: int, kinds: Sequence[str], kind: str, reason: str, **options: Any
) -> bool:
    """Detach the one unit that can best be spared, unless one is on its way. False if there is none."""
    end = options.get("to", near)
    for body in (body for body in hq.free if body.purpose == purpose):
        if body.end == end or (kind == "advance" and hq.distance(body.end, end) <= 2):
            hq.keep(body)
        else:
            hq.direct(body, kind, purpose, reason, **options)
        return True
    choices = [
        (
            hq.distance(unit.at, near) / (2 if unit.kind == "cavalry" else 1)
            + _FEEDS * (bool(body.infantry) and body.kind != "reserve"),
            unit.id,
            i,
        )
        for i, body in enumerate(hq.free)
        for unit in body.units
        if kind != "attack" or unit.morale == "steady"
        if unit.kind in kinds and unit.at not in hq.contact and hq.joined(unit.at, near)
    ]
    if choices:
        _, unit_id, i = min(choices)
        hq.direct(hq.detach(hq.free[i], [hq.known.units[unit_id]]), kind, purpose, reason, **options)
    return bool(choices)


class Mission(NamedTuple):
    purpose: str
    kind: str
    cells: list[int]
    reason: str


def use_cavalry(hq: Headquarters) -> None:
    """Each mission in turn goes to the nearest cavalry, and stays with whoever has it already."""
    for mission in _missions(hq):
        end = mission.cells[-1]
        slack = 0 if mission.kind == "attack" and mission.purpose != "raid" else _AHEAD
        if body := next(
            (b for b in hq.with_purpose(mission.purpose) if hq.distance(b.end, end) <= slack), None
        ):
            hq.keep(body)
            continue
        riders = [
            (hq.distance(unit.at, end) - _AHEAD * (body.purpose == mission.purpose), unit.id, i)
            for i, body in enumerate(hq.free)
            for unit in body.units
            if unit.kind == "cavalry" and hq.joined(unit.at, end) and _can_spare(hq, body, mission)
            if mission.kind != "attack" or hq.can_take([unit], end)
        ]
        if riders and min(riders)[0] <= _RIDE:
            _, unit_id, i = min(riders)
            body = hq.detach(hq.free[i], [hq.known.units[unit_id]])
            where = {"to": end} if mission.kind == "attack" else {"line": mission.cells}
            hq.direct(body, mission.kind, mission.purpose, mission.reason, until=hq.time + _MISSION, **where)


def _can_spare(hq: Headquarters, body: Body, mission: Mission) -> bool:
    on_objective = any(unit.at in hq.objectives[hq.side] for unit in body.troops)
    # An army that lies in wait for its day would be given away by its cavalry.
    in_wait = (
        hq.advancing and body.purpose == "plan" and body.kind in ("hold", "reserve") and hq.awaits_plan(body)
    )
    return (
        not on_objective
        and not in_wait
        and (body.infantry != [] or not body.is_fresh or mission.purpose in ("dash", body.purpose))
    )


def _missions(hq: Headquarters) -> Iterator[Mission]:
    seen = [s for s in hq.known.sightings.values() if s.kind in FIGHTERS]
    guarded = {s.at for s in seen if s.lost_at is None or hq.time - s.lost_at < _GUARD_STAYS}
    estimates = [e for e in hq.setting.estimates if e.kind in FIGHTERS]
    # Where the enemy was expected is believed until most of him has turned up elsewhere.
    believed = len(seen) < _MOST * sum(e.count for e in estimates)
    expected = [(hq.grid.cell(e.at), e.radius) for e in estimates if e.at and believed]
    for goal in hq.objectives[hq.side]:
        likely = hq.is_masked(goal) or any(hq.distance(goal, cell) <= radius for cell, radius in expected)
        ours = [unit for unit in hq.fighters if unit.at == goal]
        if all(unit.kind == "cavalry" for unit in ours) and (ours or not (likely or goal in guarded)):
            yield Mission("dash", "attack", [goal], f"{hq.name(goal)} seems to be open.")
    if not any(unit.kind == "infantry" for unit in hq.own):
        return
    for cell, holder in sorted(hq.depots.items()):
        wanted = hq.advancing or (holder == hq.enemy and not hq.foes.any_near(cell, 1))
        reach = int(hq.side_params[hq.enemy].wagon_range)
        at_risk = holder == hq.side and hq.foe_infantry.any_near(cell, reach)
        if (wanted or at_risk) and not hq.foe_infantry.any_near(cell, 2):
            reason = f"Its depot would feed {'the advance' if hq.advancing else 'the enemy'}."
            yield Mission("depot", "attack", [cell], reason)
    if not hq.advancing and not hq.is_pitched:
        yield from _scouting(hq)
    if (spot := _raid(hq)) is not None:
        yield Mission("raid", "attack", [spot], "The enemy's railway is unguarded there.")
    if hq.defended and not hq.advancing:
        for cell in lifeline(hq, hq.side, hq.defended[0])[-_FEEDS :: -2 * _AHEAD]:
            yield Mission("picket", "screen", [cell], "The railway must be watched.")


def _scouting(hq: Headquarters) -> Iterator[Mission]:
    """Keep ahead of a column that no infantry faces, and watch beyond each open flank."""
    grid, infantry = hq.grid, {unit.at for unit in hq.fighters if unit.kind == "infantry"}
    cells, foes = sorted(infantry), hq.foe_infantry.cells if hq.defended else ()
    alone = (cell for cell in foes if infantry.isdisjoint(hq.within[cell, _AHEAD]))
    if unfaced := [cell for cell in alone if not perimeter(hq).is_covered(cell, cells)]:
        head = min(unfaced, key=lambda cell: (hq.homeward.left(cell), cell))
        ahead = point(grid, hq.homeward.path(head)[: _AHEAD + 1][-1])
        line = across(grid, ahead, heading(ahead, point(grid, head)), 2)
        yield Mission("shadow", "screen", line, f"The column at {hq.name(head)} must be kept in sight.")
    home = point(grid, hq.homeward.path(cells[0])[-1])
    for flank in hq.own_flanks:
        end = point(grid, flank)
        inner = min((point(grid, other) for other in hq.own_flanks), key=lambda p: -abs(p - end))
        outward, back = heading(inner, end), heading(end, home)
        line = [cell_at(grid, end + outward * _OUT + back * depth) for depth in (0, 4)]
        # Where the enemy is seen already, there is nothing to find out.
        unknown = hq.distance(line[0], flank) > 3 and not hq.foe_infantry.any_near(line[0], _AHEAD)
        if unknown and hq.joined(line[0], cells[0]):
            yield Mission("scout", "screen", line, f"The flank at {hq.name(flank)} is open.")


def quiet_rail(hq: Headquarters) -> list[int]:
    """The hexes of the line that feeds the enemy where no enemy is known, from his railhead on."""
    fed = hq.objectives[hq.side] or sorted(hq.foes.cells, key=lambda cell: (-hq.foes.near(cell, 3), cell))
    posts, spots = {unit.at for unit in hq.fighters if unit.kind == "infantry"}, []
    live = hq.live_rail(hq.side)
    for cell in lifeline(hq, hq.enemy, fed[0]) if fed else ():
        # Beyond our own infantry the line is dead already, and our own supply may need it.
        if cell in live or not posts.isdisjoint(hq.within[cell, 2]):
            break
        if not hq.foes.any_near(cell, 3) and not hq.in_fort(hq.enemy, cell):
            spots.append(cell)
    return spots


def _raid(hq: Headquarters) -> int | None:
    """Near the own infantry or, once that nears the goal, beyond the reach of the enemy's wagons."""
    posts, line = [unit.at for unit in hq.fighters if unit.kind == "infantry"], quiet_rail(hq)
    if hq.goals and any(hq.distance(post, hq.goals[0]) <= _SIEGE for post in posts):
        reach = hq.side_params[hq.enemy].wagon_range * hq.params.road_speed
        if deep := [cell for cell in line if hq.distance(cell, hq.goals[0]) >= reach]:
            return next((cell for cell in deep if cell in hq.cuts), deep[-1])
    away = ((cell, min(hq.distance(cell, post) for post in posts)) for cell in line)
    spots = [(cell not in hq.cuts, hexes, cell) for cell, hexes in away if hexes <= _RAID]
    return min(spots)[-1] if spots else None
