"""The assault phase."""

from lab.engine.dice import Dice
from lab.engine.state import Report
from lab.rules.wego.simulation.fog import reveal
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.movement import admitted
from lab.rules.wego.simulation.shots import best_shot
from lab.rules.wego.simulation.state import TurnState, Unit
from lab.rules.wego.simulation.volley import volley


def _assaults(ground: Ground, state: TurnState) -> dict[str, int]:
    """Each attacker's target. A bridge may have gone since the order was given."""
    return {
        unit.id: unit.target
        for unit in state.ordered_to("assault")
        if unit.target in ground.terrain_costs(state, unit).steps[unit.cell] and unit.target is not None
    }


def assault(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    """Defending units throw first, and then all others together. Cleared hexes are entered."""
    reports: list[Report] = []
    if not state.ordered_to("assault"):
        return reports
    for first in (True, False):
        targets, shots = _assaults(ground, state), []
        stacks, attackers = state.stacks_at(targets.values()), dict[int, list[Unit]]()
        for unit_id, cell in targets.items():
            attackers.setdefault(cell, []).append(state.units[unit_id])
        for unit in sorted({unit for group in (*stacks.values(), *attackers.values()) for unit in group}):
            if unit.suppressed is None and unit.defending == first:
                ahead = stacks[targets[unit.id]] if unit.id in targets else []
                foes = [other for other in ahead if other.side != unit.side]
                foes = foes or [other for other in attackers.get(unit.cell, ()) if other.side != unit.side]
                shots.append(best_shot(ground, "assault", unit, foes))
        reports += volley(ground, state, dice, filter(None, shots))
    steps = _assaults(ground, state)
    for unit_id in sorted(admitted(ground, state, dice, steps, "assault")):
        unit = state.units[unit_id]
        state.change(unit_id, at=steps[unit_id], trail=(unit.cell, steps[unit_id]))
        reveal(state, unit_id)
    return reports
