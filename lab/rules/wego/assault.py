"""The assault phase."""

from lab.core.dice import Dice
from lab.core.state import Report
from lab.rules.wego.fog import reveal
from lab.rules.wego.ground import Ground
from lab.rules.wego.movement import admitted
from lab.rules.wego.shots import best_shot
from lab.rules.wego.state import Turn, Unit
from lab.rules.wego.volley import volley


def _assaulting(ground: Ground, state: Turn) -> list[Unit]:
    """A bridge may have gone since the order was given."""
    ordered = [unit for unit in state.ground_units() if unit.order == "assault" and unit.target is not None]
    return [u for u in ordered if ground.step(state, u, u.cell, u.target or 0)[0] < float("inf")]


def assault(ground: Ground, state: Turn, dice: Dice) -> list[Report]:
    """Defending units throw first, and then all others together. Cleared hexes are entered."""
    reports = []
    for first in (True, False):
        attackers, shots = _assaulting(ground, state), []
        units = state.ground_units() if attackers else []
        for unit in units:
            if unit.suppressed is None and unit.defending == first:
                foes = [
                    other
                    for other in units
                    if other.at == unit.target and other.side != unit.side and unit in attackers
                ]
                foes = foes or [
                    other for other in attackers if other.target == unit.at and other.side != unit.side
                ]
                shots.append(best_shot(ground, "assault", unit, foes))
        reports += volley(ground, state, dice, filter(None, shots))
    steps = {unit.id: unit.target or 0 for unit in _assaulting(ground, state)}
    for unit_id in sorted(admitted(ground, state, dice, steps, "assault")):
        unit = state.units[unit_id]
        state.change(unit_id, at=steps[unit_id], trail=(unit.cell, steps[unit_id]))
        reveal(state, unit_id)
    return reports
