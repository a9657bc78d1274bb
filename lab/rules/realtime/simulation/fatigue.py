"""M23: infantry and cavalry tire on the march and in a fight, and recover at rest."""

from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.state import RealTimeState

EVERY = 5


def update_fatigue(params: RealTimeParams, state: RealTimeState, pinned: set[str]) -> None:
    if not params.tired_after or state.time % EVERY:
        return
    for unit in [unit for unit in state.units.values() if unit.fights]:
        if unit.attacking is not None or unit.id in pinned:
            change = EVERY * params.fight_fatigue
        else:
            change = EVERY if unit.route else -EVERY
        fatigue = min(max(unit.fatigue + change, 0), 2 * params.tired_after)
        if fatigue != unit.fatigue:
            state.change(unit.id, fatigue=fatigue)
