"""M23: infantry and cavalry tire on the march and in a fight, and recover at rest."""

from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.state import FIGHTERS, RealTimeState

EVERY = 5


def update_fatigue(params: RealTimeParams, state: RealTimeState, pinned: set[str]) -> None:
    if not params.tired_after or state.time % EVERY:
        return
    units, most = state.units, 2 * params.tired_after
    for unit in [unit for unit in units.values() if unit.kind in FIGHTERS]:
        if unit.attacking is not None or unit.id in pinned:
            fatigue = unit.fatigue + EVERY * params.fight_fatigue
        else:
            fatigue = unit.fatigue + (EVERY if unit.route else -EVERY)
        fatigue = 0 if fatigue < 0 else fatigue if fatigue < most else most
        if fatigue != unit.fatigue:
            units[unit.id] = unit.changed(fatigue=fatigue)
