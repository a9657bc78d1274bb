"""What a side makes of its view: both armies by hex, what each is after, and the ways there."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from lab.command.crow_flies import within_range
from lab.command.dead_ground import exposure
from lab.rulekit import Memo, View
from lab.rules.realtime.staff import FIGHTERS, RealTimeStaff, Unit

# The share of their range that wagons cover as the crow flies.
_WINDING = 0.9


class Forces:
    """Strength by hex."""

    def __init__(self, staff: RealTimeStaff, strengths: Iterable[tuple[int, float]]) -> None:
        self._within = staff.within
        self.by_cell: dict[int, float] = {}
        for cell, strength in strengths:
            self.by_cell[cell] = self.by_cell.get(cell, 0) + strength
        self.cells = set(self.by_cell)

    def around(self, cell: int, hexes: int) -> set[int]:
        return self.cells & self._within[cell, hexes]

    def any_near(self, cell: int, hexes: int) -> bool:
        return not self.cells.isdisjoint(self._within[cell, hexes])

    def near(self, cell: int, hexes: int) -> float:
        return sum(map(self.by_cell.__getitem__, self.cells & self._within[cell, hexes]))


class WayTo:
    """The quickest ways across the empty board to the nearest of some hexes."""

    def __init__(self, staff: RealTimeStaff, ends: Sequence[int]) -> None:
        self._ways, self._costs = staff.steps, staff.costs_toward(ends)
        self._next, self._paths = Memo(self._step), Memo(self._follow, 200_000, len)

    def left(self, cell: int) -> float:
        """How many clear hexes remain from a hex."""
        return round(self._costs.item(cell), 6)

    def path(self, cell: int) -> Sequence[int]:
        """From a hex, which comes first, to the end."""
        return self._paths[cell]

    def _follow(self, cell: int) -> list[int]:
        path = [cell]
        while (following := self._next[path[-1]]) is not None:
            path.append(following)
        return path

    def _step(self, cell: int) -> int | None:
        if not 0 < self.left(cell) < np.inf:
            return None
        return min((round(cost + self.left(n), 6), n) for n, cost in self._ways[cell].items())[1]


class Situation(RealTimeStaff):
    """An enemy lost from sight is taken to be where he was for `memory` seconds."""

    def __init__(self, view: View, memory: int) -> None:
        super().__init__(view)
        known, side = self.known, self.side
        self.time, self.hostile = known.time, self.stacks[self.enemy]
        units: list[Unit] = [known.units[unit_id] for unit_id in sorted(known.units)]
        self.own = [unit for unit in units if unit.side == side]
        self.fighters = [unit for unit in self.own if unit.kind in FIGHTERS]
        self.pinned = {unit.attacking for unit in units if unit.side != side}
        # All strength is reckoned in points of the own side's quality.
        self.enemy_quality = rate = self.side_params[self.enemy].quality / self.params.quality
        enemies = [unit for unit in units if unit.side != side and unit.kind in FIGHTERS]
        seen = [(u.kind, u.at, u.strength * rate * self.quality(u)) for u in enemies]
        lately = [
            (s.kind, s.at, s.strength * rate)
            for s in known.sightings.values()
            if s.lost_at is not None and s.kind in FIGHTERS
            # One whose hex has been found empty is soon forgotten.
            if self.time - s.lost_at <= (memory // 4 if self._is_watched(s.at) else memory)
        ]
        self.foes = Forces(self, [(at, strength) for _, at, strength in seen + lately])
        self.foe_infantry = Forces(self, [(at, n) for kind, at, n in seen + lately if kind == "infantry"])
        self.friends = Forces(self, [(u.at, self.worth(u)) for u in self.fighters])
        self.contact = set[int]().union(*[self.grid.neighbours[unit.at] for unit in enemies])
        self._in_range = Memo(self._range_of_wagons)
        self.goals, self.defended = self._prizes(side), self._prizes(self.enemy)
        self.goals = [cell for cell in self.goals if not self.own or self.can_take(self.own, cell)]

    def _is_watched(self, cell: int) -> bool:
        return not self.within[cell, 2].isdisjoint(self.stacks[self.side]) and not self.is_masked(cell)

    def is_masked(self, cell: int) -> bool:
        """Whether the ground may be hiding an enemy there, so that it is not to be taken for empty."""
        return self.in_view is not None and not self.sees(cell)

    def exposure(self, cell: int, facing: complex) -> float:
        """From 0 on a reverse slope to 1 in the open."""
        return 1 if self.in_view is None else exposure(self.grid, self.in_view, cell, facing)

    def can_take(self, units: Iterable[Unit], cell: int) -> bool:
        return any(self.may_take(unit, cell) and not self.is_barred(unit, cell) for unit in units)

    def _prizes(self, side: str) -> list[int]:
        params = self.side_params[side]
        by_exit = params.exit_to_win or params.decided_by == "exits"
        return self.objectives[side] + (self.exits[side] if by_exit else [])

    def worth(self, unit: Unit) -> float:
        fresh = self.params.tired_combat if unit.fatigue and self.is_tired(unit) else 1
        return (
            unit.strength * self.quality(unit) * fresh * (1 if unit.supplied else self.params.out_of_supply)
        )

    @property
    def seconds_left(self) -> int:
        return self.params.time_limit - self.time

    def is_hurried(self, hexes: float, goal: int) -> bool:
        """Whether there is only just time to go so far on foot, fight, and hold, or to meet a deadline."""
        params, deadline = self.params, self.deadline(goal)
        needed = 2 * hexes * params.seconds_per_hex + 3 * params.melee_seconds
        return needed + params.hold_seconds > self.seconds_left or self.time + needed > (deadline or np.inf)

    def likely_supplied(self, side: str, cell: int) -> bool:
        """A quick guess at whether a hex is in a side's supply: by distance alone."""
        return bool(self._in_range[side][cell])

    def likely_supply(self, side: str) -> bytes:
        """The same, as a flag for each hex."""
        return self._in_range[side]

    def enemy_supply(self, cell: int) -> float:
        """The factor that supply is likely to put on an enemy's strength there."""
        return 1 if self.likely_supplied(self.enemy, cell) else self.params.out_of_supply

    def _range_of_wagons(self, side: str) -> bytes:
        places = self.remember(("places", side), None, lambda: set(self.possible_sources(side)))
        sources, reach = self.supply_sources(side), self.wagon_range(side) * _WINDING + 1e-9
        return self.remember(
            ("in range", side), (sources,), lambda: within_range(self.grid, places & sources, reach)
        )

    @cached_property
    def homeward(self) -> WayTo:
        """Toward what the enemy must take or, if there is nothing, toward the own edge."""
        home = self.defended or self.remember(
            ("home", self.side), None, lambda: (self.from_home[self.side] == 0).nonzero()[0].tolist()
        )
        return self.remember(("homeward", self.side), home, lambda: WayTo(self, home))

    def cover(self, cell: int) -> float:
        """How many times harder an own unit is to attack there than in the open."""
        return self.shelter(self.side, cell)

    def nearest_land(self, cell: int, start: int) -> int:
        """The hex nearest to one that can be reached over land from `start`."""
        if self.joined(cell, start):
            return cell
        return next(step for step in self.grid.line(cell, start) if self.joined(step, start))
