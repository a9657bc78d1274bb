"""K1 to K5: victory points, tasks, kills and the result."""

from lab.core.state import Outcome, Report
from lab.rules.wego.cards import COMBAT
from lab.rules.wego.ground import Ground
from lab.rules.wego.state import Crossing, Holding, Turn, Unit

SOURCES = {
    "ground": "Victory points, each turn",
    "final_ground": "Victory points at the end",
    "crossing": "Enemy crossing",
    "headquarters": "Enemy main headquarters",
    "tanks": "Tanks",
    "aircraft": "Aircraft",
    "long_range": "Long-range guns",
}


def count_kill(ground: Ground, state: Turn, unit: Unit) -> int:
    victor = ground.enemy[unit.side]
    params = ground.side_params[victor]
    prizes = {
        "tank": ("tanks", params.tank_points),
        "aircraft": ("aircraft", params.aircraft_points),
        "long_range_artillery": ("long_range", params.long_range_points),
    }
    if unit.main and not state.scores[victor].headquarters:
        prizes[unit.kind] = ("headquarters", params.task_points)
    source, points = prizes.get(unit.kind, ("", 0))
    if points:
        state.award(victor, source, points)
    return points


def damage_crossing(ground: Ground, state: Turn, key: str, hits: int) -> list[Report]:
    (pair, site), before = ground.crossings[key], state.crossings[key].strength
    state.crossings[key] = Crossing(max(0, before - hits))
    if not before or hits < before:
        return []
    victor = ground.enemy[str(site.side)]
    if not state.scores[victor].crossing:
        state.award(victor, "crossing", ground.params.task_points)
    text = f"The {ground.crossing_name(key)} is destroyed."
    return [ground.report(state.time, "crossing_destroyed", text, pair[0], ground.sides, side=site.side)]


def can_demolish(ground: Ground, state: Turn, unit: Unit) -> str | None:
    """The enemy crossing that a unit is placed to demolish (K5)."""
    if unit.kind not in ("infantry", "cavalry") or unit.suppressed is not None or unit.at is None:
        return None
    key, around = ground.enemy_crossing(state, unit.side, unit.at), ground.grid.neighbours[unit.at]
    if key and any(
        u.at in around and u.side != unit.side and u.suppressed is None for u in state.units.values()
    ):
        return None
    return key


def demolish(ground: Ground, state: Turn) -> list[Report]:
    ready = [can_demolish(ground, state, unit) for unit in state.ground_units() if unit.primed]
    whole = ground.params.crossing_strength
    return [
        report
        for key in sorted(set(filter(None, ready)))
        for report in damage_crossing(ground, state, key, whole)
    ]


def holding_key(ground: Ground, attacker: str, cell: int) -> str:
    return f"{attacker}/{ground.grid.label(cell)}"


def update_holdings(ground: Ground, state: Turn) -> list[Report]:
    reports = []
    standing = {u.at: u.side for u in state.units.values() if u.kind in COMBAT and u.suppressed is None}
    for attacker, cells in ground.objectives.items():
        for cell in cells:
            key, side = holding_key(ground, attacker, cell), standing.get(cell)
            if side is None or (side == attacker) == (key in state.holdings):
                continue
            if side == attacker:
                state.holdings[key] = Holding(side)
            else:
                del state.holdings[key]
            verb = "takes" if side == attacker else "retakes"
            text = f"{ground.setting.sides[side].name} {verb} the objective at {ground.board.describe(cell)}."
            reports.append(ground.report(state.time, "objective", text, cell, ground.sides, side=side))
    return reports


def score_turn(ground: Ground, state: Turn) -> list[Report]:
    params, reports = ground.params, update_holdings(ground, state)
    last = state.time >= params.turns
    for holding in state.holdings.values():
        state.award(holding.side, "ground", params.points_per_turn)
        state.award(holding.side, "final_ground", params.points_at_end * last)
    if last:
        totals = {side: sum(state.scores[side]) for side in ground.sides}
        low, high = sorted(totals.values())
        winner = max(totals, key=totals.__getitem__) if high > low else None
        state.outcome = Outcome(
            winner, f"After {params.turns} turns the points stand at {high} to {low}", totals
        )
        reports.append(ground.verdict(state.time, winner, state.outcome.reason))
    return reports
