"""What the bot makes of its view: its forces, the enemy's, the danger on each hex and the odds."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lab.command.lines import heading, point
from lab.rulekit import Memo, View
from lab.rules.wego.staff import ARMOURED, COMBAT, Cells, TurnStaff, Unit

FAR = 10**4
# Those who demolish and mend crossings.
SAPPERS = ("infantry", "cavalry")
# Turns for which an enemy lost from sight is taken to be where it was.
_MEMORY = 3
# Friends and enemies this near count toward a unit's odds.
_FRIENDS_HEXES, _ENEMIES_HEXES = 4, 5
_ENGAGED_HEXES = 3
_SHELTER_WORTH = 0.5
_TOWARD = {"north": 1j, "east": 1, "south": -1j, "west": -1}
_THREAT_HEXES = 10
# The turns in which what was assumed at the start goes out of date.
BRIEFING_TURNS = 12
_MOST_UNMET = 24


class Contact(NamedTuple):
    """The nearest known enemy, and the strength of friends near a unit over that of enemies."""

    at: int | None
    hexes: int
    odds: float


def can_fight(unit: Unit) -> bool:
    return unit.kind in COMBAT and unit.suppressed is None


class Situation(TurnStaff):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        known = self.known
        self.turns_left = self.params.turns - known.time
        self.army = known.ground_units(self.side)
        self.fighters = list(filter(can_fight, self.army))
        self.hostile = known.stacks(self.enemy)
        self.markers = [m for m in view.markers if known.time - m.time <= _MEMORY]
        # The enemy's fighting strength on each hex, seen or remembered.
        self.menace: dict[int, float] = {}
        for marker in self.markers:
            self.menace[marker.at] = self.menace.get(marker.at, 0) + marker.strength * (marker.kind in COMBAT)
        for cell, stack in self.hostile.items():
            self.menace[cell] = self.menace.get(cell, 0) + sum(map(self.worth, stack))
        self.menaced, self._foes = frozenset(self.menace), np.array(list(self.menace), dtype=np.intp)
        self._danger, self._threats = Memo(self._work_out_danger), Memo(self._work_out_threat)

        points = [(cell, self.has_taken(self.side, cell)) for cell in self.objectives[self.side]]
        points += [(cell, not self.has_taken(self.enemy, cell)) for cell in self.objectives[self.enemy]]
        self.wanted = list(dict.fromkeys(cell for cell, ours in points if not ours))
        # A hex may be an objective of both sides.
        self.held = list(dict.fromkeys(cell for cell, _ in points if cell not in self.wanted))
        scores = not known.scores[self.side].crossing and self.params.task_points
        self.bridge_ends = self.crossing_ends(self.enemy) if scores else []
        self.own_bridge_ends = self.crossing_ends(self.side)
        self.scoring_exits = self._exits_that_score(self.side)
        self.enemy_exits = self._exits_that_score(self.enemy)

    def _exits_that_score(self, side: str) -> list[int]:
        params = self.side_params[side]
        return self.exits[side] if params.exit_points or params.exits_to_win else []

    @cached_property
    def stacks(self) -> dict[int, list[Unit]]:
        return self.known.stacks(self.side)

    @cached_property
    def _friends(self) -> dict[int, float]:
        """Its own fighting strength on each hex."""
        friends: dict[int, float] = {}
        for unit in self.army:
            friends[unit.cell] = friends.get(unit.cell, 0) + self.worth(unit)
        return friends

    @cached_property
    def fighter_cells(self) -> Cells:
        return np.array([unit.cell for unit in self.fighters], dtype=np.intp)

    def is_engaged(self, unit: Unit) -> bool:
        return not self.menaced.isdisjoint(self.within[unit.cell, _ENGAGED_HEXES])

    @cached_property
    def contacts(self) -> dict[int, Contact]:
        friends = self._friends
        own, foes = list(friends), sorted(self.menace)
        if not own or not foes:
            return dict.fromkeys(own, Contact(None, FAR, FAR))
        apart = self.distances(own, foes)
        nearest = apart.argmin(axis=1)
        # Enemies are counted round the nearest of them, so that the odds are known before it is too late.
        massed = (self.distances(foes, foes) < _ENEMIES_HEXES - 1) @ np.array([self.menace[c] for c in foes])
        help_near = (self.distances(own, own) <= _FRIENDS_HEXES) @ np.array(list(friends.values()))
        odds = help_near / np.maximum(massed[nearest] + self.unmet(), 1)
        rows = zip(own, nearest.tolist(), apart.min(axis=1).tolist(), odds.tolist(), strict=True)
        return {cell: Contact(foes[i], hexes, ratio) for cell, i, hexes, ratio in rows}

    def unmet(self) -> float:
        """Early on, with fog and no briefing, the rest of an equal army may be close behind those seen."""
        fresh = 1 - (self.known.time - self.setting.start_time) / BRIEFING_TURNS
        if (
            fresh <= 0
            or not self.params.fog
            or any(each.side == self.side for each in self.setting.estimates)
        ):
            return 0
        return min(_MOST_UNMET, fresh * max(0, sum(self._friends.values()) - sum(self.menace.values())))

    def menace_near(self, cell: int, hexes: int) -> float:
        return sum(map(self.menace.__getitem__, self.menaced & self.within[cell, hexes]))

    def is_defended(self, cell: int) -> bool:
        """Whether an enemy in sight stands there who is not about to flee."""
        return any(unit.suppressed is None for unit in self.hostile.get(cell, ()))

    def threat_from(self, cell: int) -> complex:
        """The direction of the enemies known near a hex, or else of those expected, or of his edge."""
        return self._threats[cell]

    def _work_out_threat(self, cell: int) -> complex:
        near = self._foes[self.distances([cell], self._foes)[0] <= _THREAT_HEXES]
        known = {at: self.menace[at] for at in near.tolist()}
        known = known or {self.grid.cell(e.at): float(e.count) for e in self.setting.estimates if e.at}
        here, pull = point(self.grid, cell), 0j
        for at, worth in sorted((known or self.menace).items()):
            pull += heading(here, point(self.grid, at)) * (worth + 1) / (1 + self.distance(at, cell)) ** 2
        return heading(0, pull) if pull else complex(_TOWARD[self.setting.sides[self.enemy].edge])

    def bombing_gain(self, end: int) -> float:
        """The points to expect of a hit on the enemy's crossing. Damage that can be mended seldom adds up."""
        share = self.bombing_share(end)
        return self.params.task_points * share ** (2 if self.side_params[self.enemy].crossing_repair else 1)

    def fights_hand_to_hand(self, unit: Unit) -> bool:
        """Foot or horse whose fire reaches only the next hex."""
        return unit.kind in SAPPERS and self.card(unit).range <= 1

    def is_spent(self, unit: Unit) -> bool:
        """Half gone. One that began so small has nothing to save itself for."""
        return 2 * unit.strength <= self.card(unit).strength > 2

    def middle(self, cells: Sequence[int]) -> int:
        """The index of the hex that is nearest to their centre."""
        points = [point(self.grid, cell) for cell in cells]
        mean = sum(points) / len(points)
        gaps = [abs(each - mean) for each in points]
        # Rounding is slow, and matters only among the nearest.
        close = min(gaps) + 1e-5
        return min((round(gap, 6), i) for i, gap in enumerate(gaps) if gap < close)[1]

    def middle_unit(self, units: Sequence[Unit]) -> Unit:
        return units[self.middle([unit.cell for unit in units])]

    def way(self, unit: Unit, goal: int) -> float:
        """The movement that a unit needs to reach a hex. Infinite if it cannot."""
        return 0 if unit.at == goal else self.costs_toward(unit, goal, unit.cell)[unit.cell]

    def nearest_open(self, unit: Unit, goal: int) -> int:
        """The goal or, if the unit has no way there, the nearest hex to which it has one."""
        regions = self.regions(unit)
        if regions[goal] == regions[unit.cell]:
            return goal
        cells = np.flatnonzero(regions == regions[unit.cell])
        return int(cells[self.grid.distances(goal, cells).argmin()])

    def danger(self, unit: Unit) -> set[int]:
        """Where the enemies in sight that can harm such a unit have it in reach."""
        return self._danger[unit.kind in ARMOURED]

    def _work_out_danger(self, armoured: bool) -> set[int]:
        enemies = (u for stack in self.hostile.values() for u in stack if u.suppressed is None)
        able = [u for u in enemies if (self.card(u).armour if armoured else self.card(u).soft) > 1]
        return set[int]().union(*{self.direct_reach(unit) for unit in able})

    def expected_aircraft(self) -> int:
        return sum(e.count for e in self.setting.estimates if e.side == self.side and e.kind == "aircraft")

    @cached_property
    def lead(self) -> int:
        """The margin of points at the end, if nothing more changed hands."""
        each = self.params.points_per_turn * self.turns_left + self.params.points_at_end
        ground = each * sum(
            h.value if h.side == self.side else -h.value for h in self.known.holdings.values()
        )
        return sum(self.known.scores[self.side]) - sum(self.known.scores[self.enemy]) + ground

    def worth(self, unit: Unit) -> float:
        """Where it stands. Each point of shelter counts as a trench does."""
        if unit.kind not in COMBAT or unit.suppressed is not None:
            return 0
        shelter = max(0, unit.entrenched + self.shelter(unit.side, unit.cell))
        return unit.strength * self.quality(unit) * (1 + _SHELTER_WORTH * shelter)

    def strength_of(self, units: Iterable[Unit]) -> float:
        return sum(unit.strength * self.quality(unit) for unit in units if unit.kind in COMBAT)

    def turns_to_take(self, cell: int) -> int:
        """Those left in the game, or before a point's deadline."""
        return min(self.params.turns, self.deadline(cell) or self.params.turns) - self.known.time
