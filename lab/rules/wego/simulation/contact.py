"""Moving under the enemy's fire: closing in, and breaking off (ours)."""

from collections.abc import Sequence
from functools import cached_property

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
        self._gaps: dict[int, int] = {}

    @cached_property
    def _enemies(self) -> list[Unit]:
        seen = filter(None, map(self._state.units.get, self._state.in_sight_of(self._side)))
        return [unit for unit in seen if unit.kind in COMBAT and unit.suppressed is None]

    @cached_property
    def zone(self) -> set[int]:
        return reach_of_all(self._ground, self._enemies)

    @cached_property
    def _cells(self) -> set[int]:
        return {enemy.cell for enemy in self._enemies}

    def _gap(self, cell: int) -> int:
        """The hexes to the nearest enemy, from one that is under fire or a move away from it."""
        if cell not in self._gaps:
            hexes, disc = 0, self._ground.sight.disc
            while self._cells.isdisjoint(disc[cell, hexes]):
                hexes += 1
            self._gaps[cell] = hexes
        return self._gaps[cell]

    def closes_in(self, here: int, cell: int) -> bool:
        """Whether a step ends under fire, and nearer to the nearest enemy."""
        return cell in self.zone and self._gap(cell) < self._gap(here)

    def draws_away(self, here: int, path: Sequence[int]) -> bool:
        """Whether a move begins under fire, comes no nearer to the enemy, and ends further off."""
        gaps = list(map(self._gap, (here, *path))) if here in self.zone else [0]
        return min(gaps) == gaps[0] < gaps[-1]
