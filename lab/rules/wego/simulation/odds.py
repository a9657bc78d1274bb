"""The chances of a loss from some units' fire, before it is ordered."""

import math
from collections.abc import Sequence
from contextlib import suppress

from lab.base.errors import IllegalOrderError
from lab.base.words import counted
from lab.engine.display import Odds
from lab.rules.wego.simulation.cards import GUNS
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.orders import planned_shot
from lab.rules.wego.simulation.state import TurnState, Unit


def attack_odds(ground: Ground, known: TurnState, units: Sequence[Unit], cell: int) -> Odds:
    shots = []
    for unit in units:
        ways = ["strike_low"] if unit.kind == "aircraft" else ["fire"] * (unit.at is not None)
        # As when an enemy is clicked, guns that cannot fire directly bombard.
        for way in ways + ["bombard"] * (unit.kind in GUNS and unit.at is not None):
            with suppress(IllegalOrderError):
                shots.append(planned_shot(ground, known, unit, way, cell))
                break
    if not shots:
        raise IllegalOrderError("None of these units can fire on that hex.")
    none = math.prod(1 - shot.chance for shot in shots)
    summary = (
        f"{counted(sum(shot.dice for shot in shots), 'die')}; "
        f"expected loss {sum(shot.expected for shot in shots):.1f}"
    )
    advice = [f"Each throw must beat a defence of {shots[0].defence}, if the target defends."]
    if indirect := sum(shot.mode == "indirect" for shot in shots):
        advice.append(f"{indirect} of these cannot fire directly, and will bombard.")
    return Odds(summary, "", {1: {"A loss": 1 - none, "None": none}}, advice)
