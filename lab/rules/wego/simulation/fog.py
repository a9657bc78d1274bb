"""K9 and K16: what each side sees, who is found, and what a side therefore knows."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from lab.board.hexes import Mask
from lab.engine.sightings import Sighting, in_sight, watch
from lab.engine.state import Report
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import Force, TurnState, Unit


def sees(ground: Ground, unit: Unit) -> frozenset[int]:
    return ground.sight.within[
        unit.cell, ground.sight_of(unit) if ground.lookouts else ground.card(unit).sight
    ]


def watchers_sight(ground: Ground, known: TurnState, side: str) -> Mask:
    """What the enemies that a side can see have in view."""
    return sight_of_all(ground, filter(None, map(known.units.get, known.in_sight_of(side))))


def sight_of_all(ground: Ground, units: Iterable[Unit]) -> Mask:
    if ground.lookouts:
        return ground.sight.from_any([(unit.cell, ground.sight_of(unit)) for unit in units])
    sights = ground.sights
    return ground.sight.from_any([(unit.cell, sights[unit.card]) for unit in units])


def visible(ground: Ground, state: TurnState, side: str) -> Mask:
    if not ground.params.fog:
        return ~ground.grid.mask([])
    return _seen_by(ground, state, side, state.armies([side])[side])


def _seen_by(ground: Ground, state: TurnState, side: str, units: list[Unit]) -> Mask:
    seen = sight_of_all(ground, units)
    for scouting in state.scouting.values():
        if scouting.side == side:
            seen[ground.grid.disc(scouting.at, scouting.radius)] = True
    return seen


def reveal(state: TurnState, unit_id: str) -> None:
    """Invisibility that is lost does not return, and nor does the right to creep."""
    unit = state.units[unit_id]
    if unit.hidden or unit.creeps:
        state.change(unit_id, hidden=False, creeps=False)


def update_knowledge(ground: Ground, state: TurnState) -> list[Report]:
    setting_up = state.time == ground.setting.start_time
    if ground.setting_up(state) and ground.setting.zones and ground.params.fog:
        return []  # K8: deployment is secret.
    reports, armies, neighbours = [], state.armies(ground.sides), ground.grid.neighbours
    for side, army in () if setting_up else armies.items():
        hidden = [unit for unit in army if unit.hidden]
        hostile = {unit.at for unit in armies[ground.enemy[side]]} if hidden else set()
        for unit in sorted([u for u in hidden if not hostile.isdisjoint(neighbours[u.cell])]):
            reveal(state, unit.id)
            army[army.index(unit)] = state.units[unit.id]
            text = f"An enemy close by found {unit.name} at {ground.places[unit.cell]}."
            reports.append(ground.report(state.time, "found", text, unit.at, ground.sides, unit=unit.id))
    for side, army in armies.items():
        kept = {s.unit: s for s in state.sightings.values() if s.lost_at is None and s.knower == side}
        reports += _watch(ground, state, side, army, armies[ground.enemy[side]], kept)
    return reports if setting_up else reports + _scout(ground, state)


def update_after_fire(ground: Ground, state: TurnState, before: dict[str, Unit]) -> list[Report]:
    """The same after a volley. Unless one has fallen, only those who fired or were hit can look different."""
    if len(before) != len(state.units):
        return update_knowledge(ground, state)
    reports, sightings = [], state.sightings
    changed = [u for key, u in state.units.items() if u is not before[key] and u.at is not None]
    for side in ground.sides:
        # Those who were in sight still are.
        enemies = [u for u in changed if u.side != side]
        known = [u for u in enemies if in_sight(sightings, side, u.id)]
        hit = [u for u in known if u.strength != before[u.id].strength]
        reports += watch(ground, state, side, hit, lambda unit: True, state.time, deaths=False)
        if len(known) < len(enemies):
            unseen = [u for u in enemies if not in_sight(sightings, side, u.id)]
            reports += _watch(ground, state, side, state.armies([side])[side], unseen, {})
    return reports + _scout(ground, state)


def _scout(ground: Ground, state: TurnState) -> list[Report]:
    reports = []
    for scout in sorted([u for u in state.units.values() if u.advance and u.at is not None]):
        in_view = sees(ground, scout)
        enemies = [u for u in state.units.values() if u.at in in_view and u.side != scout.side]
        reports += release(
            ground, state, scout, [u for u in enemies if in_sight(state.sightings, scout.side, u.id)]
        )
    return reports


def _watch(
    ground: Ground,
    state: TurnState,
    side: str,
    own: list[Unit],
    enemies: list[Unit],
    kept: dict[str, Sighting],
) -> list[Report]:
    """`kept` are the sightings of those of the `enemies` who were in sight, and of any who have gone."""
    shown = enemies
    if ground.params.fog:
        seen = _seen_by(ground, state, side, own).data
        # A unit that has fired shows until the enemy has had his turn to answer.
        answered = state.phase in ("move", "fortitude", "demolition", "")
        lately = (state.time, state.time - (not answered))
        # Nobody can hide from eyes that are already on him.
        shown = [u for u in enemies if (seen[u.cell] and (not u.hidden or u.id in kept)) or u.fired in lately]
    changed = [
        u for u in shown if not (s := kept.pop(u.id, None)) or s.at != u.at or s.strength != u.strength
    ]
    if not changed and not kept:
        return []
    lost = [state.units[i] for i in kept if i in state.units]
    deaths = len(lost) < len(kept)
    return watch(ground, state, side, changed + lost, lambda u: u.id not in kept, state.time, deaths=deaths)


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
    seen = mine.in_sight_of(side) if ground.params.fog else state.units
    mine.units = {
        key: unit if unit.side == side else _as_seen(unit)
        for key, unit in state.units.items()
        if unit.side == side or key in seen
    }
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
    sight, formations = visible(ground, mine, side), set(map(whole.morale_key, own.values()))
    seen = set(np.flatnonzero(sight).tolist())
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
    return mine, sight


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
