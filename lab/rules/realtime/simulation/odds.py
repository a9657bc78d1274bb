"""The chances of an attack before it is made, and what would better them."""

import math
from collections.abc import Sequence
from fractions import Fraction

from lab.base.errors import IllegalOrderError
from lab.engine.display import Odds
from lab.engine.orders import short_of
from lab.rules.realtime.simulation.artillery import shelling
from lab.rules.realtime.simulation.combat import MeleeOdds, assess
from lab.rules.realtime.simulation.melee import attackers_of
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import Unit
from lab.rules.realtime.simulation.table import RESULTS

ROUNDS = (1, 3, 6)


def chances(results: Sequence[str], rounds: int) -> dict[str, float]:
    """How a melee at fixed odds stands after some rounds. Any result but ST ends it."""
    holds = Fraction(results.count("ST"), len(results))
    rolled = sum(holds**n for n in range(rounds))
    ended = {name: Fraction(results.count(name), len(results)) * rolled for name in RESULTS}
    return {name: float(chance) for name, chance in (ended | {"ST": holds**rounds}).items()}


def attack_odds(positions: Positions, units: Sequence[Unit], cell: int) -> Odds:
    ground = positions.ground
    fighters = [unit for unit in units if unit.fights and not ground.bars(unit, cell)]
    if not fighters or cell not in positions.hostile(fighters[0].side):
        raise IllegalOrderError(
            "Odds need infantry or cavalry that can enter that hex, and an enemy in sight there."
        )
    # A unit that is not there yet is taken to attack from the side that it comes from.
    arrived = {unit.id: unit._replace(at=short_of(ground.grid, cell, unit.at, 1)) for unit in fighters}
    odds = assess(
        positions, list(({unit.id: unit for unit in attackers_of(positions, cell)} | arrived).values()), cell
    )
    results = ground.table.results[odds.column]
    summary = f"{float(odds.attack):.3g} against {float(odds.defence):.3g}: {odds.column}"
    by_round = {n: {name: p for name, p in chances(results, n).items() if name in results} for n in ROUNDS}
    return Odds(summary, odds.column, by_round, _advice(positions, odds, cell))


def _advice(positions: Positions, odds: MeleeOdds, cell: int) -> list[str]:
    params, advice = positions.ground.params, []
    columns = positions.ground.table.odds
    higher = [(name, ratio) for name, ratio in columns.items() if ratio > columns[odds.column]]
    if higher and odds.attack:
        name, ratio = higher[0]
        short = ratio * odds.defence / odds.attack
        strength = sum(share.unit.strength for share in odds.attackers)
        advice.append(f"For {name}: {math.ceil(strength * (short - 1))} more strength attacking.")
        shelled = shelling(positions.ground, positions.state, odds.defenders[0].unit.side, cell)
        needed = 1 - (1 - shelled) / float(short)
        if needed <= params.bombard_most and params.bombard_per_battery:
            batteries = math.ceil(round((needed - shelled) / params.bombard_per_battery, 9))
            advice.append(
                f"Or {batteries} more {'battery' if batteries == 1 else 'batteries'} at full effect."
            )
        if short * Fraction(params.out_of_supply) <= 1 and odds.defenders[0].unit.supplied is not False:
            advice.append("Or cut the defenders' supply.")
    if any(share.unit.supplied is None for share in odds.defenders):
        advice.append("Assumes a defender in supply and command, with no unseen friends.")
    return advice
