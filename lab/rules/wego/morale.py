"""K18, K20 and K21: fortitude tests, suppression and recovery."""

from lab.core.dice import Dice
from lab.core.sightings import in_sight
from lab.core.state import Report
from lab.rules.wego.ground import Ground
from lab.rules.wego.shots import reach, summed
from lab.rules.wego.standing import fortitude
from lab.rules.wego.state import NO_ORDER, Turn, Unit
from lab.rules.wego.volley import throw


def known_enemies(state: Turn, side: str) -> list[Unit]:
    return [
        unit
        for unit in state.units.values()
        if unit.side != side and in_sight(state.sightings, side, unit.id)
    ]


def under_fire(ground: Ground, enemies: list[Unit], cell: int) -> bool:
    return any(cell in reach(ground, enemy) for enemy in enemies)


def _test(
    ground: Ground, state: Turn, dice: Dice, unit: Unit, rule: str, outcomes: tuple[str, str]
) -> tuple[bool, list[Report]]:
    limit, words = summed(fortitude(ground, state, unit))
    thrown = throw(dice, state.time, rule, unit, 2)
    passed = sum(thrown) <= limit
    chance = sum(a + b <= limit for a in range(1, 7) for b in range(1, 7)) / 36
    text = f"{unit.name} throws {sum(thrown)} against fortitude {limit}, and {outcomes[not passed]}."
    data = {"dice": thrown, "fortitude": limit, "chance": round(chance, 4), "working": [["Fortitude", words]]}
    report = ground.report(
        state.time, "fortitude", text, unit.at, (unit.side,), unit=unit.id, rule=rule, passed=passed, **data
    )
    return passed, [report]


def try_the_shaken(ground: Ground, state: Turn, dice: Dice) -> list[Report]:
    """All tests use the state before any of them."""
    reports, failed = [], []
    for unit in state.ground_units():
        if unit.shaken and unit.suppressed is None:
            passed, told = _test(ground, state, dice, unit, "K18", ("holds", "is suppressed"))
            reports += told
            failed += [] if passed else [unit]
    for unit in failed:
        state.change(unit.id, suppressed=state.time, **NO_ORDER)
        enemy = ground.enemy[unit.side]
        if in_sight(state.sightings, enemy, unit.id):
            reports.append(
                ground.news(
                    state.time, "suppressed", f"{unit.name} is suppressed.", unit.at, enemy, unit=unit.id
                )
            )
    return reports


def rally(ground: Ground, state: Turn, dice: Dice) -> list[Report]:
    """From the turn after its flight, a unit recovers if it is out of the enemy's reach or passes a test."""
    reports, recovered = [], []
    for unit in state.ground_units():
        if unit.suppressed is None or state.time <= unit.suppressed + 1:
            continue
        if under_fire(ground, known_enemies(state, unit.side), unit.cell):
            passed, told = _test(ground, state, dice, unit, "K20", ("rallies", "flees on"))
        else:
            text = f"{unit.name} is out of the enemy's reach, and recovers (K21)."
            passed, told = (
                True,
                [ground.report(state.time, "recovered", text, unit.at, (unit.side,), unit=unit.id)],
            )
        reports += told
        recovered += [unit] if passed else []
    for unit in recovered:
        state.change(unit.id, suppressed=None)
    return reports
