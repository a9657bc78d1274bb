"""K18, K20 and K21: fortitude tests, suppression and recovery."""

from lab.base.memo import Memo
from lab.board.hexes import Mask
from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Report
from lab.rules.wego.simulation.conditions import Leaders, fortitude, headquarters
from lab.rules.wego.simulation.contact import EnemyFire
from lab.rules.wego.simulation.fog import sight_of_all
from lab.rules.wego.simulation.formation_morale import update_morale
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.shots import summed
from lab.rules.wego.simulation.state import NO_ORDER, TurnState, Unit
from lab.rules.wego.simulation.volley import TWO_DICE, throw

_OUTCOMES = {"K18": ("held", "became suppressed"), "K20": ("rallied", "fled on")}


def danger_zone(ground: Ground, state: TurnState, side: str) -> Mask:
    """K20 and K21: where the armed enemies that a side sees could fire on it, measured by their sight."""
    seen = filter(None, map(state.units.get, state.in_sight_of(side)))
    return sight_of_all(ground, [unit for unit in seen if ground.ranges[unit.card]])


def _test(
    ground: Ground, state: TurnState, dice: Dice, unit: Unit, hqs: Leaders, rule: str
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
    reports, failed, hqs = update_morale(ground, state), [], headquarters(ground, state)
    fire = {side: EnemyFire(ground, state, side) for side in ground.sides}
    broken = {morale.side for morale in state.morale.values() if morale.stage == "broken"}
    for unit in sorted(
        [u for u in state.units.values() if u.at is not None and (u.shaken or u.side in broken)]
    ):
        wavers = unit.side in broken and state.stage(unit) == "broken" and unit.at in fire[unit.side].zone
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
    reports, recovered, hqs = [], [], headquarters(ground, state)
    zones: Memo[str, Mask] = Memo(lambda side: danger_zone(ground, state, side))
    for unit in sorted(
        [u for u in state.units.values() if u.suppressed is not None and u.suppressed < state.time - 1]
    ):
        if zones[unit.side][unit.cell]:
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
