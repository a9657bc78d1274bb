"""K1 to K5: victory points, tasks, kills and the result, which a scenario can also bring on early."""

from lab.base.words import counted
from lab.engine.state import Outcome, Report
from lab.rules.wego.simulation.cards import COMBAT
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import Crossing, Holding, TurnState, Unit

SOURCES = {
    "ground": "Victory points, each turn",
    "final_ground": "Victory points at the end",
    "crossing": "Enemy crossing",
    "headquarters": "Enemy main headquarters",
    "tanks": "Tanks",
    "aircraft": "Aircraft",
    "long_range": "Long-range guns",
    "other_units": "Other units",
    "exits": "Units led off by an exit",
}


def sources(ground: Ground) -> dict[str, str]:
    """The sources of points, less those that the scenario leaves off."""
    params = ground.side_params.values()
    on = {"other_units": any(p.unit_points for p in params), "exits": any(p.exit_points for p in params)}
    return {source: label for source, label in SOURCES.items() if on.get(source, True)}


def count_kill(ground: Ground, state: TurnState, unit: Unit) -> int:
    victor = ground.enemy[unit.side]
    params = ground.side_params[victor]
    prizes = {
        "tank": ("tanks", params.tank_points),
        "aircraft": ("aircraft", params.aircraft_points),
        "long_range_artillery": ("long_range", params.long_range_points),
    }
    if unit.main and not state.scores[victor].headquarters:
        prizes[unit.kind] = ("headquarters", params.task_points)
    source, points = prizes.get(unit.kind, ("other_units", params.unit_points))
    if points:
        state.award(victor, source, points)
    return points


def damage_crossing(ground: Ground, state: TurnState, key: str, hits: int) -> list[Report]:
    (pair, site), before = ground.crossings[key], state.crossings[key].strength
    state.crossings[key] = Crossing(max(0, before - hits))
    if not before or hits < before:
        return []
    victor = ground.enemy[str(site.side)]
    if not state.scores[victor].crossing:
        state.award(victor, "crossing", ground.params.task_points)
    text = f"The {ground.crossing_name(key)} is destroyed."
    return [ground.report(state.time, "crossing_destroyed", text, pair[0], ground.sides, side=site.side)]


def can_demolish(ground: Ground, state: TurnState, unit: Unit) -> str | None:
    """The enemy crossing that a unit is placed to demolish (K5)."""
    key = None if unit.at is None else ground.enemy_crossing(state, unit.side, unit.at)
    return key if key and _can_work(ground, state, unit) else None


def _can_work(ground: Ground, state: TurnState, unit: Unit) -> bool:
    if unit.kind not in ("infantry", "cavalry") or unit.suppressed is not None:
        return False
    around = ground.grid.neighbours[unit.cell]
    return not any(
        u.at in around and u.side != unit.side and u.suppressed is None for u in state.units.values()
    )


def demolish(ground: Ground, state: TurnState) -> list[Report]:
    ready = [can_demolish(ground, state, unit) for unit in state.units.values() if unit.primed]
    whole = ground.params.crossing_strength
    return [
        report
        for key in sorted(set(filter(None, ready)))
        for report in damage_crossing(ground, state, key, whole)
    ]


def can_mend(ground: Ground, state: TurnState, unit: Unit) -> str | None:
    """The damaged crossing of its own side that a unit is placed to mend, on the terms of K5."""
    for key, (pair, site) in ground.crossings.items() if ground.params.crossing_repair else ():
        damaged = 0 < state.crossings[key].strength < ground.params.crossing_strength
        if damaged and unit.at in pair and unit.side == site.side and _can_work(ground, state, unit):
            return key
    return None


def mend(ground: Ground, state: TurnState) -> list[Report]:
    params, reports = ground.params, []
    ends = {cell for pair, _ in ground.crossings.values() for cell in pair}
    standing = [u for u in state.units.values() if u.at in ends and u.defending and not u.trail]
    for key in sorted({key for unit in standing if (key := can_mend(ground, state, unit))}):
        strength = min(params.crossing_strength, state.crossings[key].strength + params.crossing_repair)
        state.crossings[key] = Crossing(strength)
        text = f"The {ground.crossing_name(key)} is mended, to strength {strength}."
        pair, site = ground.crossings[key]
        reports.append(
            ground.report(state.time, "crossing_mended", text, pair[0], ground.sides, side=site.side)
        )
    return reports


def holding_key(ground: Ground, attacker: str, cell: int) -> str:
    return f"{attacker}/{ground.labels[cell]}"


def update_holdings(ground: Ground, state: TurnState) -> list[Report]:
    reports, points = [], ground.points
    there = [u for u in state.units.values() if u.at in points and u.kind in COMBAT and u.suppressed is None]
    standing = {unit.at: unit.side for unit in there}
    for attacker, cells in ground.terms.still_open(state.deadlines).items():
        for cell in filter(standing.__contains__, cells):
            key, side = holding_key(ground, attacker, cell), standing[cell]
            if (side == attacker) == (key in state.holdings):
                continue
            if side != attacker:
                del state.holdings[key]
            elif any(unit.at == cell and ground.terms.may_take(unit, cell) for unit in there):
                state.holdings[key] = Holding(side, ground.terms.value(side, cell))
                ground.terms.note_taken(state.deadlines, side, cell)
            else:
                continue
            verb = "took" if side == attacker else "retook"
            text = f"{ground.setting.sides[side].name} {verb} the objective at {ground.board.describe(cell)}."
            reports.append(ground.report(state.time, "objective", text, cell, ground.sides, side=side))
    return reports


def _decisive(ground: Ground, state: TurnState, side: str) -> str | None:
    """Why a side wins before the last turn, if it does."""
    enemy, params, names = ground.enemy[side], ground.side_params[side], ground.setting.sides
    held = sum(holding.value for holding in state.holdings.values() if holding.side == side)
    own, other = state.forces.get(side), state.forces.get(enemy)
    if 0 < params.objectives_to_win <= held:
        return f"{names[side].name} held {held} of the enemy's victory points"
    if own and 0 < params.exits_to_win <= own.exited:
        return f"{names[side].name} led {own.exited} strength off the board"
    if other and other.lost and 0 < ground.side_params[enemy].losses_to_lose <= other.lost / other.strength:
        return f"{names[enemy].name} lost {other.lost} of {other.strength} strength"
    return None


def verdict(ground: Ground, state: TurnState) -> str:
    """A win is decisive if it came before the last turn, or by a wide lead."""
    outcome, needed = state.outcome, ground.params.decisive_lead
    if not (needed and outcome and outcome.winner):
        return ""
    lead = outcome.score[outcome.winner] - outcome.score[ground.enemy[outcome.winner]]
    return "decisive" if lead >= needed or state.time < ground.params.turns else "marginal"


def score_turn(ground: Ground, state: TurnState) -> list[Report]:
    params, reports = ground.params, update_holdings(ground, state)
    reports += ground.terms.lapse(state.deadlines, state.time)
    decided = {side: why for side in ground.sides if (why := _decisive(ground, state, side))}
    last = state.time >= params.turns or bool(decided)
    for holding in state.holdings.values():
        state.award(holding.side, "ground", params.points_per_turn * holding.value)
        state.award(holding.side, "final_ground", params.points_at_end * holding.value * last)
    if last:
        totals = {side: sum(state.scores[side]) for side in ground.sides}
        low, high = sorted(totals.values())
        winner = max(totals, key=totals.__getitem__) if high > low else None
        reason = f"After {counted(state.time, 'turn')} the points stand at {high} to {low}"
        # If both sides win in one turn, the points settle it.
        if len(decided) == 1:
            [(winner, reason)] = decided.items()
        elif decided:
            reason = ". ".join([*decided.values(), reason])
        state.outcome = Outcome(winner, reason, totals)
        reports.append(ground.verdict(state.time, winner, reason))
    return reports
