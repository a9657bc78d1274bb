"""Moving under the enemy's fire: closing in, and breaking off (ours)."""

from collections.abc import Sequence
from functools import cached_property
from operator import lt

import numpy as np

from lab.board.hexes import Cells
from lab.engine.sightings import in_sight
from lab.rules.wego.simulation.cards import COMBAT
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.shots import reach_of_all
from lab.rules.wego.simulation.state import TurnState, Unit


def enemy_zoc(ground: Ground, state: TurnState, side: str) -> set[int]:
    """The hexes next to an unsuppressed enemy whose type has a ZOC. A move ends on entering one."""
    units = state.ground_units(ground.enemy[side]) if ground.with_zoc else ()
    able = [u for u in units if u.unit_type in ground.with_zoc and u.suppressed is None]
    return {cell for unit in able for cell in ground.grid.neighbours[unit.cell]}


class EnemyFire:
    """That of the unsuppressed combat units that a side sees, as they stand when it is first asked about."""

    def __init__(self, ground: Ground, state: TurnState, side: str) -> None:
        self._ground, self._state, self._side = ground, state, side

    @cached_property
    def _enemies(self) -> list[Unit]:
        state, side = self._state, self._side
        able = (u for u in state.units.values() if u.side != side and u.kind in COMBAT)
        return [u for u in able if u.suppressed is None and in_sight(state.sightings, side, u.id)]

    @cached_property
    def zone(self) -> set[int]:
        return reach_of_all(self._ground, self._enemies)

    @cached_property
    def _cells(self) -> Cells:
        return np.array([enemy.cell for enemy in self._enemies])

    def _gaps(self, *cells: int) -> list[int]:
        """From each, the hexes to the nearest enemy."""
        gaps: list[int] = self._ground.grid.distance_table(cells, self._cells).min(axis=1).tolist()
        return gaps

    def closes_in(self, here: int, cell: int) -> bool:
        """Whether a step ends under fire, and nearer to the nearest enemy."""
        return cell in self.zone and bool(lt(*self._gaps(cell, here)))

    def draws_away(self, here: int, path: Sequence[int]) -> bool:
        """Whether a move begins under fire, comes no nearer to the enemy, and ends further off."""
        gaps = self._gaps(here, *path) if here in self.zone else [0]
        return min(gaps) == gaps[0] < gaps[-1]
