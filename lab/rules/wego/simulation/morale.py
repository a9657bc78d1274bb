"""K18, K20 and K21: fortitude tests, suppression and recovery."""

from lab.base.memo import Memo
from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Report
from lab.rules.wego.simulation.conditions import fortitude, headquarters
from lab.rules.wego.simulation.contact import EnemyFire
from lab.rules.wego.simulation.fog import sees
from lab.rules.wego.simulation.formation_morale import update_morale
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.shots import summed
from lab.rules.wego.simulation.state import NO_ORDER, TurnState, Unit
from lab.rules.wego.simulation.volley import TWO_DICE, throw

_OUTCOMES = {"K18": ("held", "became suppressed"), "K20": ("rallied", "fled on")}


def danger_zone(ground: Ground, state: TurnState, side: str) -> set[int]:
    """K20 and K21: where the armed enemies that a side sees could fire on it, measured by their sight."""
    seen = [s.unit for s in state.sightings.values() if s.lost_at is None and s.knower == side]
    armed = [u for key in seen if (u := state.units.get(key)) and ground.ranges[u.card]]
    return set[int]().union(*{sees(ground, unit) for unit in armed})


def _test(
    ground: Ground, state: TurnState, dice: Dice, unit: Unit, hqs: list[Unit], rule: str
) -> tuple[bool, list[Report]]:
    limit, words = summed(fortitude(ground, state, hqs, unit))
    thrown = throw(dice, state.time, rule, unit, 2)
    passed = sum(thrown) <= limit
    chance = TWO_DICE[max(0, min(limit, 12))]
    text = f"{unit.name} threw {sum(thrown)} against fortitude {limit}, and {_OUTCOMES[rule][not passed]}."
    data = {"dice": thrown, "fortitude": limit, "chance": round(chance, 4), "working": [["Fortitude", words]]}
    report = ground.report(
        state.time, "fortitude", text, unit.at, (unit.side,), unit=unit.id, rule=rule, passed=passed, **data
    )
    return passed, [report]


def fortitude_tests(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    """All tests use the state before any of them."""
    reports, failed, hqs = update_morale(ground, state), [], headquarters(state)
    fire = {side: EnemyFire(ground, state, side) for side in ground.sides}
    for unit in state.ground_units():
        wavers = state.stage(unit) == "broken" and unit.at in fire[unit.side].zone
        if (unit.shaken or wavers) and unit.suppressed is None:
            passed, told = _test(ground, state, dice, unit, hqs, "K18")
            reports += told
            failed += [] if passed else [unit]
    for unit in failed:
        state.change(unit.id, suppressed=state.time, **NO_ORDER)
        enemy = ground.enemy[unit.side]
        if in_sight(state.sightings, enemy, unit.id):
            reports.append(
                ground.news(
                    state.time, "suppressed", f"{unit.name} became suppressed.", unit.at, enemy, unit=unit.id
                )
            )
    return reports


def rally(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    """From the turn after its flight, a unit recovers if it is out of the enemy's sight or passes a test."""
    reports, recovered, hqs = [], [], headquarters(state)
    zones: Memo[str, set[int]] = Memo(lambda side: danger_zone(ground, state, side))
    for unit in state.ground_units():
        if unit.suppressed is None or state.time <= unit.suppressed + 1:
            continue
        if unit.at in zones[unit.side]:
            passed, told = _test(ground, state, dice, unit, hqs, "K20")
        else:
            text = f"{unit.name} got out of the enemy's sight, and recovered (K21)."
            passed, told = (
                True,
                [ground.report(state.time, "recovered", text, unit.at, (unit.side,), unit=unit.id)],
            )
        reports += told
        recovered += [unit] if passed else []
    for unit in recovered:
        state.change(unit.id, suppressed=None)
    return reports
