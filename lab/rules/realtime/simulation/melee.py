"""M9: who attacks whom, and the timers. M3 and M24: those who slip away from an attack."""

from lab.engine.state import Report
from lab.rules.realtime.simulation.positions import Positions, fits
from lab.rules.realtime.simulation.retreat import advance, evasion_hex, fall_back, retreat_hex
from lab.rules.realtime.simulation.state import Melee, Unit
from lab.rules.realtime.simulation.tracker import Tracker


def why_not_attacking(unit: Unit, time: int) -> str | None:
    """Why a unit cannot attack an enemy next to it, or None if it can."""
    if not unit.fights:
        return "only infantry and cavalry attack"
    if unit.morale != "steady":
        return f"its formation is {unit.morale}"
    if unit.posture != "offensive":
        return "it is in defensive posture"
    if not unit.in_command:
        return "no leader covers it"
    if time < unit.attacks_from:
        return f"it was repulsed, and needs {unit.attacks_from - time} s more"
    return None


def engage(tracker: Tracker) -> list[Report]:
    """Form this second's melees, let cavalry evade, and run the timers."""
    state, ground = tracker.state, tracker.ground
    attacked = _choose_targets(tracker)
    reports = _evade(tracker, attacked)
    if reports:
        attacked = _choose_targets(tracker)
    for cell, melee in list(state.melees.items()):
        if cell not in attacked:
            if melee.timer <= 1 or cell in tracker.hostile(melee.defender):
                del state.melees[cell]
            else:
                state.melees[cell] = Melee(melee.defender, melee.timer - 1)
    for cell, defender in sorted(attacked.items()):
        last = state.melees.get(cell)
        if last is None or last.defender != defender:
            last = Melee(defender, 0)
            names = ", ".join(unit.name for unit in attackers_of(tracker, cell))
            text = f"Contact at {ground.board.describe(cell)}, attacked by {names}."
            reports.append(ground.report(state.time, "contact", text, cell, ground.sides))
        state.melees[cell] = Melee(defender, last.timer + 1)
    return reports


def attackers_of(positions: Positions, cell: int) -> list[Unit]:
    """The units that attack a hex and are still next to its defenders."""
    units, found = positions.state.units, []
    for side, stacks in positions.stacks.items():
        if cell in positions.hostile(side):
            beside = [
                units[unit_id]
                for n in positions.ground.grid.neighbours[cell]
                for unit_id in stacks.get(n, ())
            ]
            found += [unit for unit in beside if unit.attacking == cell]
    return sorted(found)


def drop_lost_targets(positions: Positions) -> None:
    for unit in positions.state.units.values():
        if unit.attacking is not None and unit.attacking not in positions.enemies_beside(unit.side, unit.at):
            positions.state.change(unit.id, attacking=None)


def _may_attack(unit: Unit) -> bool:
    return unit.posture == "offensive" or unit.attacking is not None


def attackers(tracker: Tracker) -> list[Unit]:
    return [unit for unit in tracker.shortlist(_may_attack) if unit.attacking is not None]


def pinned(tracker: Tracker) -> set[str]:
    return {
        unit_id
        for unit in tracker.shortlist(_may_attack)
        if unit.attacking is not None
        for unit_id in tracker.hostile(unit.side)[unit.attacking]
    }


def _choose_targets(tracker: Tracker) -> dict[int, str]:
    """Returns the hexes under attack, with their defenders' side."""
    state, targets = tracker.state, {}
    joined: dict[int, list[Unit]] = {}
    willing = tracker.shortlist(_may_attack)
    for unit in sorted(willing, key=lambda unit: (-unit.strength, unit.id)):
        beside = tracker.enemies_beside(unit.side, unit.at)
        if unit.unit_type:
            beside = [cell for cell in beside if not tracker.ground.bars(unit, cell)]
        # The second that is being played began at time − 1.
        able = beside and not why_not_attacking(unit, state.time - 1)
        if able and fits(tracker.ground, unit, joined.setdefault(unit.at, [])):
            joined[unit.at].append(unit)
            targets[unit.id] = _target(tracker, unit, beside)
    for unit in willing:
        if unit.attacking != targets.get(unit.id):
            state.change(unit.id, attacking=targets.get(unit.id))
    return {cell: tracker.ground.enemy[state.units[unit_id].side] for unit_id, cell in targets.items()}


def _target(positions: Positions, unit: Unit, beside: list[int]) -> int:
    """The hex it was ordered into, else the one it is attacking, else a melee under way, else the weakest."""
    for cell in (*unit.route, unit.attacking):
        if cell in beside:
            return cell
    enemy = positions.ground.enemy[unit.side]
    return min(
        beside,
        key=lambda n: (
            n not in positions.state.melees,
            sum(u.strength for u in positions.units(enemy, n)),
            n,
        ),
    )


def _evade(positions: Positions, attacked: dict[int, str]) -> list[Report]:
    state, ground, reports = positions.state, positions.ground, []
    left = set()
    defenders = sorted(
        [unit_id for cell, side in attacked.items() for unit_id in positions.stacks[side][cell]]
    )
    for unit in [state.units[unit_id] for unit_id in defenders]:
        evades = unit.kind == "cavalry" and unit.posture == "defensive"
        if state.time < unit.evades_from or not (evades or unit.morale == "broken"):
            continue
        cell = evasion_hex(positions, unit) if evades else retreat_hex(positions, unit)
        if cell is not None:
            fall_back(positions, unit.id, cell)
            state.change(unit.id, evades_from=state.time + ground.params.evade_seconds)
            left.add(unit.at)
            how = "Cavalry evaded an attack" if evades else "A broken formation gave way"
            text = f"{how} at {ground.board.describe(unit.at)}: {unit.name}."
            reports.append(ground.report(state.time, "evade", text, unit.at, ground.sides, unit=unit.id))
    for cell in sorted(left):
        advance(positions, cell)
    return reports
