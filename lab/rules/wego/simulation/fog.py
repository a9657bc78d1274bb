"""K9 and K16: what each side sees, who is found, and what a side therefore knows."""

from collections.abc import Callable, Sequence
from typing import Any

from lab.board.hexes import Mask
from lab.engine.sightings import in_sight, watch
from lab.engine.state import Report
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import Force, TurnState, Unit


def sees(ground: Ground, unit: Unit) -> frozenset[int]:
    return ground.sight.within[
        unit.cell, ground.sight_of(unit) if ground.lookouts else ground.card(unit).sight
    ]


def watched(ground: Ground, known: TurnState, unit: Unit) -> bool:
    """Whether an enemy that its side can see has it in view."""
    standing = ground.index.of(known).standing
    return any(
        other.side != unit.side
        and in_sight(known.sightings, unit.side, other.id)
        and unit.at in sees(ground, other)
        for cell in ground.sight.within[unit.cell, ground.longest_sight]
        if cell in standing
        for other in standing[cell].values()
    )


def visible(ground: Ground, state: TurnState, side: str) -> set[int]:
    if not ground.params.fog:
        return set(range(ground.grid.size))
    return _seen_by(
        ground, state, side, [u for u in state.units.values() if u.side == side and u.at is not None]
    )


def _seen_by(ground: Ground, state: TurnState, side: str, units: list[Unit]) -> set[int]:
    within, sights, disc = ground.sight.within, ground.sights, ground.sight.disc
    looks = [within[u.cell, ground.sight_of(u) if ground.lookouts else sights[u.card]] for u in units]
    looks += [
        disc[scouting.at, scouting.radius] for scouting in state.scouting.values() if scouting.side == side
    ]
    if side not in ground.last_looks or ground.last_looks[side][0] != looks:
        ground.last_looks[side] = looks, set[int]().union(*set(looks))
    return ground.last_looks[side][1]


def reveal(state: TurnState, unit_id: str) -> None:
    """Invisibility that is lost does not return, and nor does the right to creep."""
    unit = state.units[unit_id]
    if unit.hidden or unit.creeps:
        state.change(unit_id, hidden=False, creeps=False)


def update_knowledge(ground: Ground, state: TurnState) -> list[Report]:
    setting_up = state.time == ground.setting.start_time
    if ground.setting_up(state) and ground.setting.zones and ground.params.fog:
        return []  # K8: deployment is secret.
    reports, units = [], [unit for unit in state.units.values() if unit.at is not None]
    armies = {side: [unit for unit in units if unit.side == side] for side in ground.sides}
    for side in () if setting_up else ground.sides:
        hostile = {unit.at for unit in armies[ground.enemy[side]]}
        for unit in sorted([u for u in armies[side] if u.hidden]):
            if not hostile.isdisjoint(ground.grid.neighbours[unit.cell]):
                reveal(state, unit.id)
                armies[side][armies[side].index(unit)] = state.units[unit.id]
                text = f"An enemy close by found {unit.name} at {ground.board.describe(unit.cell)}."
                reports.append(ground.report(state.time, "found", text, unit.at, ground.sides, unit=unit.id))
    for side in ground.sides:
        reports += _watch(ground, state, side, armies[side], armies[ground.enemy[side]])
    for scout in sorted([unit for unit in units if unit.advance and not setting_up]):
        in_view = sees(ground, scout)
        enemies = [u for u in units if u.at in in_view and in_sight(state.sightings, scout.side, u.id)]
        reports += release(ground, state, scout, enemies)
    return reports


def _watch(ground: Ground, state: TurnState, side: str, own: list[Unit], enemies: list[Unit]) -> list[Report]:
    kept = {s.unit: s for s in state.sightings.values() if s.lost_at is None and s.knower == side}
    shown = enemies
    if ground.params.fog:
        seen = _seen_by(ground, state, side, own)
        # A unit that has fired shows until the enemy has had his turn to answer.
        answered = state.phase in ("move", "fortitude", "demolition", "")
        lately = (state.time, state.time - (not answered))
        # Nobody can hide from eyes that are already on him.
        shown = [u for u in enemies if (u.at in seen and (not u.hidden or u.id in kept)) or u.fired in lately]
    changed = [
        u for u in shown if not (s := kept.pop(u.id, None)) or s.at != u.at or s.strength != u.strength
    ]
    if not changed and not kept:
        return []
    changed += [state.units[i] for i in kept if i in state.units]
    return watch(ground, state, side, changed, lambda unit: unit.id not in kept, state.time)


def release(ground: Ground, state: TurnState, scout: Unit, enemies: list[Unit]) -> list[Report]:
    """K16: an advance unit has seen these enemies, or been fired on by them."""
    name = ground.side_params[scout.side].release_zone
    zone = ground.zone(scout.side, name) if name else None
    found = [enemy for enemy in enemies if enemy.at is not None and (zone is None or zone[enemy.at])]
    if not found:
        return []
    waiting = [u for u in state.units.values() if u.side == scout.side and (u.held_back or u.advance)]
    if not any(unit.held_back for unit in waiting):
        return []
    for unit in waiting:
        state.change(unit.id, held_back=False, advance=())
    text = f"{scout.name} found the enemy: the main bodies may now move (K16)."
    return [ground.report(state.time, "released", text, scout.at, (scout.side,), unit=scout.id)]


def replace_advance(ground: Ground, state: TurnState, lost: Unit) -> list[Report]:
    """K16: when the last advance unit falls, the nearest unit of such a type takes its place."""
    friends = state.ground_units(lost.side)
    heirs = [unit for unit in friends if unit.card in lost.advance]
    if not heirs or any(unit.advance for unit in friends) or not any(unit.held_back for unit in friends):
        return []
    heir = min(heirs, key=lambda unit: ground.grid.distance(unit.cell, lost.cell))
    state.change(heir.id, advance=lost.advance, held_back=False)
    text = f"{heir.name} took over as the advance unit (K16)."
    return [ground.report(state.time, "advance", text, heir.at, (lost.side,), unit=heir.id)]


def known(ground: Ground, state: TurnState, side: str) -> TurnState:
    """Each entry is chosen for being known. Crossings, victory points and the score are public."""
    mine = TurnState(time=state.time, phase=state.phase, outcome=state.outcome)
    mine.crossings, mine.holdings, mine.scores = (
        dict(state.crossings),
        dict(state.holdings),
        dict(state.scores),
    )
    mine.deadlines = dict(state.deadlines)
    mine.trenches = {key: trench for key, trench in state.trenches.items() if trench.side == side}
    mine.scouting = {key: scouting for key, scouting in state.scouting.items() if scouting.side == side}
    mine.sightings = {key: sighting for key, sighting in state.sightings.items() if sighting.knower == side}
    mine.forces = {key: force for key, force in state.forces.items() if key == side}
    mine.morale = {key: morale for key, morale in state.morale.items() if morale.side == side}
    mine.awaited = {key: unit for key, unit in state.awaited.items() if unit.side == side}
    for unit in state.units.values():
        if unit.side == side:
            mine.units[unit.id] = unit
        elif not ground.params.fog or in_sight(mine.sightings, side, unit.id):
            mine.units[unit.id] = _as_seen(unit)
    return mine


def known_to_troops(
    ground: Ground,
    state: TurnState,
    whole: TurnState,
    side: str,
    is_own: Callable[[Any], bool],
    reports: Sequence[TurnState],
) -> tuple[TurnState, Mask]:
    """Friction: a friend in sight shows no more of himself than an enemy does."""
    mine = TurnState(time=whole.time, phase=whole.phase, outcome=whole.outcome, sky=whole.sky)
    mine.crossings, mine.holdings, mine.scores = whole.crossings, whole.holdings, whole.scores
    mine.forces, mine.deadlines = {side: Force(0, whole.needs_supply(side))}, whole.deadlines
    own = mine.units = {key: unit for key, unit in whole.units.items() if is_own(unit)}
    mine.scouting = {key: scouting for key, scouting in whole.scouting.items() if key in own}
    seen, formations = visible(ground, mine, side), set(map(whole.morale_key, own.values()))
    for report in reports:
        mine.awaited |= report.awaited
        mine.morale |= report.morale
        mine.trenches |= report.trenches
    mine.awaited |= {key: unit for key, unit in whole.awaited.items() if is_own(unit)}
    mine.morale |= {key: morale for key, morale in whole.morale.items() if key in formations}
    mine.trenches |= {key: each for key, each in whole.trenches.items() if is_own(each) or each.at in seen}
    cells = [unit.at for unit in own.values() if unit.at is not None]

    def shows(unit: Unit) -> bool:
        if unit.at in seen or unit.at is None or unit.side == side:
            return unit.at in seen
        # As for a side, an enemy who has fired can be answered, by the troops within his range.
        answered = state.phase in ("move", "fortitude", "demolition", "")
        return state.units[unit.id].fired in (state.time, state.time - (not answered)) and any(
            ground.grid.distance(unit.cell, cell) <= ground.card(unit).range for cell in cells
        )

    mine.units = own | {key: _as_seen(u) for key, u in whole.units.items() if key not in own and shows(u)}
    mine.sightings = {k: s for k, s in whole.sightings.items() if s.lost_at is None and s.unit in mine.units}
    return mine, ground.grid.mask(seen)


def _as_seen(unit: Unit) -> Unit:
    return Unit(
        unit.id,
        unit.side,
        unit.kind,
        unit.card,
        unit.at,
        unit.strength,
        unit.name,
        unit.formation,
        unit.leader,
        unit.size,
        unit.entrenched,
        unit.suppressed,
        unit.main,
        unit_type=unit.unit_type,
        contingent=unit.contingent,
    )
