"""M19: what each side sees, remembers and therefore knows."""

from collections.abc import Callable, Sequence

import numpy as np

from lab.board.hexes import Mask
from lab.engine.sightings import watch
from lab.engine.state import Report
from lab.engine.weather import conditions
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.morale import formation_key
from lab.rules.realtime.simulation.state import Barrage, RealTimeState, SiteRecord, Unit, record_key
from lab.rules.realtime.simulation.tracker import Tracker
from lab.scenario.setting import UMPIRE


def visible(ground: Ground, state: RealTimeState, side: str) -> Mask:
    if not ground.params.fog:
        return ~ground.grid.mask([])
    eyes = {(unit.at, unit.unit_type or unit.kind) for unit in state.units.values() if unit.side == side}
    clarity = conditions(state).sight
    return ground.remember(("sight", side), clarity, lambda: _Watch(ground, side, clarity)).seen_by(eyes)


class _Watch:
    """Counts the eyes on each hex, so that only the units that have moved cost anything."""

    def __init__(self, ground: Ground, side: str, clarity: float) -> None:
        self._ground, self._side, self._clarity = ground, side, clarity
        self._eyes: set[tuple[int, str]] = set()
        self._counts = np.zeros(ground.grid.size, np.int16)
        self._seen: Mask = self._counts > 0

    def seen_by(self, eyes: set[tuple[int, str]]) -> Mask:
        if changed := eyes ^ self._eyes:
            # On a copy, so that an interrupt leaves the counts true.
            ground, counts = self._ground, self._counts.copy()
            for eye in changed:
                disc = ground.in_view(eye[0], ground.sight(self._side, *eye, self._clarity))
                counts[disc] += 1 if eye in eyes else -1
            self._eyes, self._counts, self._seen = eyes, counts, counts > 0
        return self._seen


def update_knowledge(tracker: Tracker) -> list[Report]:
    ground, state, reports = tracker.ground, tracker.state, []
    for side in ground.sides:
        reports += _watch(tracker, side)
        for cell in _learn(ground, state.cuts, side, tracker.seen[side]):
            if cell not in tracker.stacks[side]:
                text = f"The rail is found cut at {ground.board.describe(cell)}."
                reports.append(ground.news(state.time, "rail_cut", text, cell, side))
        _learn(ground, state.depots, side, tracker.seen[side])
    return reports


def _watch(tracker: Tracker, side: str) -> list[Report]:
    """Only those that have moved, appeared or vanished need a new entry."""
    state, seen, hostile = tracker.state, tracker.seen[side], tracker.hostile(side)
    in_sight, doubtful = set(filter(seen.__getitem__, hostile)), tracker.moved[tracker.ground.enemy[side]]
    if side in tracker.watched:
        watched, was_in_sight = tracker.watched[side]
        for cell in in_sight ^ was_in_sight:
            doubtful.update(hostile.get(cell, ()))
    else:
        watched = {s.unit: s.at for s in state.sightings.values() if s.lost_at is None and s.knower == side}
        doubtful.update(watched, *hostile.values())
    tracker.watched[side], changed, deaths = (watched, in_sight), [], False
    for unit_id in sorted(doubtful):
        unit = state.units.get(unit_id)
        if unit is None or unit.side == side:
            deaths |= watched.pop(unit_id, None) is not None
        elif not seen[unit.at]:
            if watched.pop(unit_id, None) is not None:
                changed.append(unit)
        elif watched.get(unit_id) != unit.at:
            watched[unit_id] = unit.at
            changed.append(unit)
    doubtful.clear()
    if not changed and not deaths:
        return []
    return watch(
        tracker.ground, state, side, changed, lambda u: u.id in watched, state.time - 1, deaths=deaths
    )


def _learn(ground: Ground, records: dict[str, SiteRecord], side: str, seen: memoryview) -> list[int]:
    """Bring a side's beliefs about the hexes it sees up to date. Returns the cells of new beliefs."""
    true, believed = {}, {}
    for knower, cell, holder in records.values():
        if seen[cell]:
            if knower == UMPIRE:
                true[cell] = holder
            elif knower == side:
                believed[cell] = holder
    if true == believed:
        return []
    for cell in believed.keys() - true.keys():
        del records[record_key(side, ground.labels[cell])]
    learnt = sorted(cell for cell, _ in true.items() - believed.items())
    for cell in learnt:
        records[record_key(side, ground.labels[cell])] = SiteRecord(side, cell, true[cell])
    return learnt


def known(ground: Ground, state: RealTimeState, side: str) -> RealTimeState:
    """Each entry is chosen for being known; nothing is copied and then removed."""
    mine = RealTimeState(time=state.time, outcome=state.outcome, tallies=dict(state.tallies))
    mine.units = {key: unit for key, unit in state.units.items() if unit.side == side}
    mine.waiting = {unit.id: unit for unit in state.waiting.values() if unit.side == side}
    mine.departed = {unit.id: unit for unit in state.departed.values() if unit.side == side}
    mine.losses = {key: record for key, record in state.losses.items() if record.side == side}
    mine.deadlines = ground.terms.known_to(state.deadlines, state.time, side)
    own_cells = {unit.at for unit in mine.units.values()}
    mine.sightings = {key: each for key, each in state.sightings.items() if each.knower == side}
    units, involved = state.units, own_cells.copy()
    for sighting in mine.sightings.values():
        if sighting.lost_at is None and (unit := units.get(sighting.unit)):
            mine.units[unit.id] = _as_seen(ground, unit, own_cells)
            involved.add(unit.at)
    mine.melees = {cell: melee for cell, melee in state.melees.items() if cell in involved}
    shelled: dict[int, list[float]] = {}
    for key, barrage in state.barrages.items():
        if barrage.side == side:
            mine.barrages[key] = barrage
        elif barrage.at in own_cells:
            shelled.setdefault(barrage.at, []).append(barrage.share)
    # A side feels the shells, and does not learn whose they are.
    for cell, shares in shelled.items():
        felt = Barrage(ground.enemy[side], cell, round(sum(shares), 9))
        mine.barrages[ground.labels[cell]] = felt
    for beliefs, records in ((mine.cuts, state.cuts), (mine.depots, state.depots)):
        for record in records.values():
            if record.knower == side:
                beliefs[record_key(UMPIRE, ground.labels[record.at])] = SiteRecord(
                    UMPIRE, record.at, record.holder
                )
    return mine


def known_to_troops(
    ground: Ground,
    whole: RealTimeState,
    side: str,
    is_own: Callable[[Unit], bool],
    reports: Sequence[RealTimeState],
) -> tuple[RealTimeState, Mask]:
    """Friction: a friend in sight shows no more of himself than an enemy does."""
    mine = RealTimeState(time=whole.time, outcome=whole.outcome, tallies=whole.tallies, sky=whole.sky)
    mine.deadlines = whole.deadlines
    own = mine.units = {key: unit for key, unit in whole.units.items() if is_own(unit)}
    sight, own_cells = visible(ground, mine, side), {unit.at for unit in own.values()}
    for report in reports:
        mine.waiting |= report.waiting
        mine.departed |= report.departed
        mine.losses |= report.losses
    mine.waiting |= {key: unit for key, unit in whole.waiting.items() if is_own(unit)}
    mine.departed |= {key: unit for key, unit in whole.departed.items() if is_own(unit)}
    formations = {formation_key(ground, unit) for unit in own.values()} if whole.losses else set()
    mine.losses |= {key: record for key, record in whole.losses.items() if key in formations}
    mine.barrages = {
        key: barrage
        for key, barrage in whole.barrages.items()
        if (key.rpartition("/")[0] in own if barrage.side == side else barrage.at in own_cells)
    }
    mine.units = own | {
        key: _as_seen(ground, unit, own_cells)
        for key, unit in whole.units.items()
        if sight[unit.at] and key not in own
    }
    mine.melees = {cell: melee for cell, melee in whole.melees.items() if sight[cell]}
    mine.sightings = {k: s for k, s in whole.sightings.items() if s.lost_at is None and s.unit in mine.units}
    for kind, table in (("cut", "cuts"), ("depot", "depots")):
        printed = [
            SiteRecord(UMPIRE, ground.grid.cell(site.at), site.side if kind == "depot" else None)
            for site in ground.setting.sites
            if site.kind == kind
        ]
        told = [each for report in reports for each in getattr(report, table).values() if each not in printed]
        records = [each for each in printed + told if not sight[each.at]]
        records += [each for each in getattr(whole, table).values() if sight[each.at]]
        setattr(mine, table, {record_key(UMPIRE, ground.labels[each.at]): each for each in records})
    return mine, sight


def _as_seen(ground: Ground, unit: Unit, own_cells: set[int]) -> Unit:
    clear = not ground.params.fog
    return Unit(
        unit.id,
        unit.side,
        unit.kind,
        unit.at,
        unit.strength,
        unit.posture,
        unit.name,
        unit.formation,
        unit.leader,
        unit.size,
        supplied=unit.supplied if clear else None,
        in_command=unit.in_command if clear else None,
        fatigue=unit.fatigue if clear else 0,
        morale=unit.morale if clear else "steady",
        attacking=unit.attacking if unit.attacking in own_cells else None,
        unit_type=unit.unit_type,
        contingent=unit.contingent,
    )
