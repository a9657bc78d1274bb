"""The war on supply: reopening the own railway, cutting the enemy's, and seizing depots."""

from collections.abc import Collection

from lab.rules.realtime.bot.defence import best_post
from lab.rules.realtime.bot.staff import Staff
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.state import Unit, truths

# In hexes: how far from its infantry cavalry raids, how far it rides for a depot, and how near rail feeds.
_RAID = 12
_RIDE = 40
_FEEDS = 6
# The share of an army that must go hungry before the railway is blamed.
_FAMINE = 0.25


def _upstream(ground: Ground, side: str) -> dict[int, int | None]:
    """For each rail hex that a side's supply could reach, the one before it. The nearest come first."""

    def search() -> dict[int, int | None]:
        before: dict[int, int | None] = dict.fromkeys(ground.railheads[side])
        queue = list(before)
        for cell in queue:
            for n in ground.rail[cell]:
                if n not in before:
                    before[n] = cell
                    queue.append(n)
        return before

    return ground.remember(("upstream", side), None, search)


def _lifeline(staff: Staff, side: str, cell: int) -> list[int]:
    """The rail from a side's railhead to its point nearest a hex."""
    before = _upstream(staff.ground, side)
    near: Collection[int] = before.keys() & staff.ground.within[cell, _FEEDS] or before
    last: int | None = min(near, key=lambda rail: (staff.distance(rail, cell), rail))
    line = []
    while last is not None:
        line.append(last)
        last = before[last]
    return line[::-1]


def guard(staff: Staff) -> None:
    """Find where the line to hungry units is broken, drive the enemy off it, and mend it."""
    for unit in [unit for unit in staff.free.values() if unit.task]:
        del staff.free[unit.id]
    hungry = [unit for unit in staff.fighters if not unit.supplied and unit.kind == "infantry"]
    if (
        sum(unit.strength for unit in hungry) < _FAMINE * sum(u.strength for u in staff.fighters)
        or not hungry
    ):
        return
    if not _upstream(staff.ground, staff.side):
        return
    rearmost = min(hungry, key=lambda unit: staff.ground.from_home[staff.side][unit.at])
    line = _lifeline(staff, staff.side, rearmost.at)
    if staff.distance(line[-1], rearmost.at) > staff.params.wagon_range:
        return
    broken = next((cell for cell in line if cell not in staff.wagons.live_rail), None)
    if broken is None:
        if staff.wagons.reach(rearmost.at):
            _patrol(staff, line)
        return
    spare = [
        unit for unit in staff.free.values() if unit.at not in staff.contact or staff.foes.any_near(broken, 1)
    ]
    need = 3 * staff.foes.near(broken, 2)
    if not need and broken in truths(staff.known.cuts):
        if not any(unit.task == "repair" and unit.at == broken for unit in staff.fighters):
            for unit in staff.nearest(broken, [unit for unit in spare if unit.kind == "infantry"])[:1]:
                staff.send(unit, broken)
                if unit.at == broken:
                    staff.order(unit, "repair")
    # An army astride the line is for the reserves to face. This is for raiders.
    elif need <= sum(unit.strength for unit in spare) / 2:
        for unit in staff.nearest(broken, spare):
            if need <= 0 and broken not in staff.hostile:
                break
            staff.assaulting.add(unit.id)
            staff.send(unit, best_post(staff, unit, broken), slack=1)
            if (need := need - unit.strength) <= 0:
                break


def _patrol(staff: Staff, line: list[int]) -> None:
    """The line looks open and brings nothing, so someone must go up it and look."""
    riders = [unit for unit in staff.free.values() if unit.at not in staff.contact]
    for unit in staff.nearest(line[0], [unit for unit in riders if unit.kind == "cavalry"] or riders)[:1]:
        place = min(range(len(line)), key=lambda i: staff.distance(line[i], unit.at))
        on_line = staff.distance(line[place], unit.at) <= 2
        staff.send(unit, line[max(0, place - _FEEDS) if on_line else place], slack=1)


def raid(staff: Staff) -> None:
    riders = [unit for unit in staff.free.values() if unit.kind == "cavalry"]
    for cell, depot in sorted(truths(staff.known.depots).items()):
        if staff.advancing and depot.holder != staff.side and not staff.foes.any_near(cell, 1):
            for unit in staff.nearest(cell, riders)[:1]:
                if staff.distance(unit.at, cell) <= _RIDE and cell not in staff.hostile:
                    riders.remove(unit)
                    staff.send(unit, cell)
    for unit in [unit for unit in riders if unit.route and unit.route[-1] in staff.ground.rail]:
        if not staff.due():
            staff.keep(unit)
    riders = [
        unit for unit in riders if unit.id in staff.free and (staff.due() or unit.at in staff.ground.rail)
    ]
    if not riders or not _upstream(staff.ground, staff.enemy):
        return
    fed = staff.ground.objectives[staff.side] or sorted(
        staff.foes.cells, key=lambda c: (-staff.foes.near(c, 3), c)
    )
    line = _lifeline(staff, staff.enemy, fed[0]) if fed else []
    cuts = truths(staff.known.cuts)
    # Beyond a cut or our own infantry the line is dead already, and our own supply may need it.
    posts = {unit.at for unit in staff.fighters if unit.kind == "infantry"}
    spots = []
    for cell in line:
        if cell in staff.wagons.live_rail or not posts.isdisjoint(staff.ground.within[cell, 2]):
            break
        if not posts.isdisjoint(staff.ground.within[cell, _RAID]) and not staff.foes.any_near(cell, 3):
            spots += [cell] * (cell not in staff.hostile and not staff.ground.halos[staff.enemy][cell])
        if cell in cuts:
            break
    options = [
        (staff.distance(unit.at, cell) + staff.distance(staff.bound[unit.id], cell), unit, cell)
        for unit in riders
        for cell in staff.ground.within[unit.at, _RAID].intersection(spots)
    ]
    for _, unit, cell in sorted(options)[:3]:
        if staff.can_reach(unit, cell) and (unit.at == cell or _way_is_clear(staff, unit, cell)):
            staff.send(unit, cell)
            if unit.at == cell and cell not in cuts:
                staff.order(unit, "sabotage")
            return


def _way_is_clear(staff: Staff, unit: Unit, cell: int) -> bool:
    grid = staff.ground.grid
    (col, row), (end_col, end_row) = grid.hex(unit.at), grid.hex(cell)
    marks = [(col + (end_col - col) * i // 4) * grid.rows + row + (end_row - row) * i // 4 for i in (1, 2, 3)]
    return not any(staff.foes.any_near(mark, 3) for mark in marks)
