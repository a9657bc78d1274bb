"""K19 and K20: which way a suppressed unit runs."""

from functools import cached_property

import numpy as np

from lab.base.memo import Memo
from lab.board.hexes import Cells, Mask
from lab.engine.dice import Dice
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.morale import danger_zone
from lab.rules.wego.simulation.state import TurnState, Unit


class Flight:
    """One step of the movement phase, for all who flee."""

    def __init__(self, ground: Ground, state: TurnState, dice: Dice, impulse: int) -> None:
        self._ground, self._state, self._dice, self._impulse = ground, state, dice, impulse
        self._zones: Memo[str, Mask] = Memo(lambda side: danger_zone(ground, state, side))
        # It keeps running from those whom it has only just lost from sight.
        self._threats: Memo[str, Cells] = Memo(
            lambda side: np.array(
                [
                    s.at
                    for s in state.sightings.values()
                    if s.knower == side and s.lost_at in (None, state.time)
                ]
            )
        )

    @cached_property
    def _stacks(self) -> dict[int, list[Unit]]:
        fleeing = [u.at for u in self._state.units.values() if u.suppressed is not None and u.at is not None]
        return self._state.stacks_at({cell for at in fleeing for cell in self._ground.grid.neighbours[at]})

    def step(self, unit: Unit) -> int | None:
        ground, state, here, threats = self._ground, self._state, unit.cell, self._threats[unit.side]
        later_flight = unit.suppressed is not None and state.time > unit.suppressed + 1
        if not len(threats) or (later_flight and not self._zones[unit.side][here]):
            return None
        steps = ground.terrain_costs(state, unit).steps[here]
        gap, *gaps = ground.grid.distance_table([here, *steps], threats).min(axis=1).tolist()
        away = [
            cell
            for (cell, (_, ford)), hexes in zip(steps.items(), gaps, strict=True)
            if hexes > gap
            and not (ford and unit.trail)
            and ground.fits(unit, [other for other in self._stacks[cell] if other.side == unit.side])
        ]
        return (
            away[self._dice.roll(len(away), state.time, "K19", unit.id, draw=self._impulse) - 1]
            if away
            else None
        )
