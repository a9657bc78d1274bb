"""What the bot makes of its view: its forces, the enemy's, the danger on each hex and the odds."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lab.command.lines import point
from lab.rulekit import View
from lab.rules.wego.staff import ARMOURED, ASSAULTERS, COMBAT, Cells, Costs, Floats, TurnStaff, Unit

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
# Followers, and troops that are this far from their goal, look for no way round so much rough going a hex.
_FAR_HEXES, _FAIR_GOING = 16, 0.2


class Contact(NamedTuple):
    """The nearest known enemy, and the strength of friends near a unit over that of enemies."""

    at: int | None
    hexes: int
    odds: float


class Way(NamedTuple):
    """A unit's way to a `goal`. If the straight `line` will do, `to_go` counts hexes and not movement."""

    goal: int
    line: list[int]
    to_go: Costs


def can_fight(unit: Unit) -> bool:
    return unit.kind in COMBAT and unit.suppressed is None


class Situation(TurnStaff):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        known = self.known
        self.turns_left = self.params.turns - known.time
        self.army = known.ground_units(self.side)
        self.fighters = [unit for unit in self.army if can_fight(unit)]
        self.hostile = known.stacks(self.enemy)
        self.enemy_cells = frozenset(self.hostile)
        self.every_marker = view.markers
        self.markers = [m for m in self.every_marker if known.time - m.time <= _MEMORY]
        # The enemy's fighting strength on each hex, seen or remembered.
        self.menace = self._worth_by_hex(unit for stack in self.hostile.values() for unit in stack)
        for marker in self.markers:
            self.menace[marker.at] = self.menace.get(marker.at, 0) + marker.strength * (marker.kind in COMBAT)
        self.menace = dict(sorted(self.menace.items()))
        self.menaced, self._foes = frozenset(self.menace), np.array(list(self.menace), dtype=np.intp)
        self._foes_worth: Floats = np.array(list(self.menace.values()), dtype=float)
        self._dangers, self._threats = dict[bool, set[int]](), dict[int, complex]()

        points = [(cell, self.has_taken(self.side, cell)) for cell in self.objectives[self.side]]
        points += [(cell, not self.has_taken(self.enemy, cell)) for cell in self.objectives[self.enemy]]
        self.wanted = dict.fromkeys(cell for cell, ours in points if not ours).keys()
        # A hex may be an objective of both sides.
        self.held = dict.fromkeys(cell for cell, _ in points if cell not in self.wanted).keys()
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
        return self._worth_by_hex(self.army)

    def _worth_by_hex(self, units: Iterable[Unit]) -> dict[int, float]:
        totals: dict[int, float] = {}
        for unit in units:
            totals[unit.cell] = totals.get(unit.cell, 0) + self.worth(unit)
        return totals

    @cached_property
    def reaches(self) -> dict[str, int]:
        """By card, the longest range of its fire."""
        return {name: max(len(card.accuracy), card.indirect_range) for name, card in self.cards.items()}

    @cached_property
    def fighter_cells(self) -> Cells:
        return np.array([unit.cell for unit in self.fighters], dtype=np.intp)

    def is_engaged(self, unit: Unit) -> bool:
        return self.contacts[unit.cell].hexes <= _ENGAGED_HEXES

    @cached_property
    def contacts(self) -> dict[int, Contact]:
        """For each hex that its own units stand on."""
        friends, foes = self._friends, self._foes
        if not friends or not len(foes):
            return dict.fromkeys(friends, Contact(None, FAR, FAR))
        own = np.array(list(friends), dtype=np.intp)
        apart = self.distances(own, foes)
        nearest = apart.argmin(axis=1)
        # Enemies are counted round the nearest of them, so that the odds are known before it is too late.
        massed = (self.distances(foes, foes) < _ENEMIES_HEXES - 1) @ self._foes_worth
        help_near = (self.distances(own, own) <= _FRIENDS_HEXES) @ np.array(list(friends.values()))
        odds = help_near / np.maximum(massed[nearest] + self.unmet(), 1)
        contacts = map(Contact, foes[nearest].tolist(), apart.min(axis=1).tolist(), odds.tolist())
        return dict(zip(friends, contacts, strict=True))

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
        if cell not in self._threats:
            self._threats[cell] = self._work_out_threat(cell)
        return self._threats[cell]

    def _work_out_threat(self, cell: int) -> complex:
        cells, worth, hexes = self._foes, self._foes_worth, self.distances([cell], self._foes)[0]
        if (near := hexes <= _THREAT_HEXES).any():
            cells, worth, hexes = cells[near], worth[near], hexes[near]
        elif expected := {self.grid.cell(e.at): e.count for e in self.setting.estimates if e.at}:
            cells, worth = np.array(list(expected)), np.array(list(expected.values()))
            hexes = self.distances([cell], cells)[0]
        steps = self.grid.points[cells] - point(self.grid, cell)
        pull = complex((steps / np.maximum(abs(steps), 1)) @ ((worth + 1) / (1 + hexes) ** 2))
        return pull / abs(pull) if abs(pull) > 1e-9 else complex(_TOWARD[self.setting.sides[self.enemy].edge])

    def bombing_gain(self, end: int) -> float:
        """The points to expect of a hit on the enemy's crossing. Damage that can be mended seldom adds up."""
        share = self.bombing_share(end)
        return self.params.task_points * share ** (2 if self.side_params[self.enemy].crossing_repair else 1)

    def fights_hand_to_hand(self, unit: Unit) -> bool:
        """Foot or horse whose fire reaches only the next hex."""
        return unit.kind in SAPPERS and self.card(unit).range <= 1

    def is_spent(self, unit: Unit) -> bool:
        """Half gone. One that began so small has nothing to save itself for."""
        return 2 * unit.strength <= self.cards[unit.card].strength > 2

    def middle(self, cells: Sequence[int]) -> int:
        """The index of the hex that is nearest to their centre."""
        if len(cells) < 3:
            return 0
        # In columns and half rows, so that all is whole and ties are exact.
        rows, count = self.grid.rows, len(cells)
        cols = [cell // rows for cell in cells]
        halves = [2 * (cell % rows) + cell // rows % 2 for cell in cells]
        east, south = sum(cols), sum(halves)
        gaps = [
            3 * (count * x - east) ** 2 + (count * y - south) ** 2 for x, y in zip(cols, halves, strict=True)
        ]
        return gaps.index(min(gaps))

    def middle_unit(self, units: Sequence[Unit]) -> Unit:
        return units[self.middle([unit.cell for unit in units])]

    def fair_line(self, unit: Unit, start: int, goal: int) -> tuple[float, list[int]] | None:
        """The straight way and its cost, if no other could be much better."""
        cost, line = straight = self.straight(unit, start, goal)
        is_easy = unit.kind not in ASSAULTERS or len(line) > _FAR_HEXES
        return straight if cost <= len(line) + is_easy * (_FAIR_GOING * len(line) + 1) else None

    def way(self, unit: Unit, goal: int) -> float:
        """About the movement that a unit needs to reach a hex. Infinite if it cannot."""
        if unit.at == goal:
            return 0
        fair = self.fair_line(unit, unit.cell, goal)
        return fair[0] if fair else self.costs_toward(unit, goal, unit.cell)[unit.cell]

    def way_to(self, unit: Unit, goal: int) -> Way:
        """To a hex or, if the unit cannot get there, as near as it can."""
        if fair := self.fair_line(unit, unit.cell, goal):
            return Way(goal, fair[1], self.hexes_to(goal))
        goal = self.nearest_open(unit, goal)
        return Way(goal, [], self.costs_toward(unit, goal, unit.cell))

    def nearest_open(self, unit: Unit, goal: int) -> int:
        """The goal or, if the unit has no way there, the nearest hex to which it has one."""
        if self.is_open(unit, goal):
            return goal
        regions = self.regions(unit)
        cells = np.flatnonzero(regions == regions[unit.cell])
        return int(cells[self.grid.distances(goal, cells).argmin()])

    def danger(self, unit: Unit) -> set[int]:
        """Where the enemies in sight that can harm such a unit have it in reach."""
        if (armoured := unit.kind in ARMOURED) not in self._dangers:
            self._dangers[armoured] = self._work_out_danger(armoured)
        return self._dangers[armoured]

    def _work_out_danger(self, armoured: bool) -> set[int]:
        guns = {name: c.range for name, c in self.cards.items() if (c.armour if armoured else c.soft) > 1}
        able = [
            u for stack in self.hostile.values() for u in stack if u.suppressed is None and u.card in guns
        ]
        return set[int]().union(*{self.in_view[unit.cell, guns[unit.card]] for unit in able})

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
        if not can_fight(unit):
            return 0
        shelter = (
            max(0, unit.entrenched + self.shelter(unit.side, unit.cell))
            if self.has_shelters
            else unit.entrenched
        )
        return unit.strength * self.quality(unit) * (1 + _SHELTER_WORTH * shelter)

    def strength_of(self, units: Iterable[Unit]) -> float:
        return sum([u.strength * self.quality(u) for u in units if u.kind in COMBAT])

    def turns_to_take(self, cell: int) -> int:
        """Those left in the game, or before a point's deadline."""
        return min(self.params.turns, self.deadline(cell) or self.params.turns) - self.known.time
