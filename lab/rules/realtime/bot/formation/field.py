"""Where each unit is bound, and the orders that send it there."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from lab.rulekit import Floats, Order, Search, View, conditions
from lab.rules.realtime.bot.situation import Forces, Situation
from lab.rules.realtime.staff import Cells, Unit

_MEMORY = 60
# How many hexes a unit goes to join an attack.
NEARBY = 4
# For guns and leaders, the danger of a hex by its distance from the enemy, and with no infantry in between.
_PERIL = np.array([200.0, 60.0, 14.0, 4.0, 1.0, 0.0])
_UNSHIELDED, _SHIELD_HEXES = 8.0, 12
# What it costs riders and guns, in clear hexes, to pass so near the enemy, and far from friends.
_TOLLS, _ASTRAY = ((3, 1.0), (2, 4.0), (1, 15.0)), 0.7
# Overrating the way that is left keeps the search short.
_HASTE, _HEXES_TRIED = 1.5, 200


class Field(Situation):
    def __init__(self, view: View) -> None:
        super().__init__(view, _MEMORY)
        self.orders: list[Order] = []
        self.duties: dict[str, str] = {}
        self.gun_ids = [unit.id for unit in self.own if unit.kind == "artillery"]
        self.infantry_cells = {unit.at for unit in self.fighters if unit.kind == "infantry"}
        # Where each unit will stand, and how many infantry and cavalry units each hex will hold.
        self.bound = {
            u.id: u.route[-1] if u.route and u.route[-1] not in self.hostile else u.at for u in self.own
        }
        self.load = Counter(self.bound[unit.id] for unit in self.fighters)
        # The units whose task cannot be done without a leader.
        self.assaulting: set[str] = set()
        # The units that may be set down on their places, and need not march there.
        self.deploying: set[str] = set()
        seen = [
            u for _, u in sorted(self.known.units.items()) if u.side == self.enemy and u.kind == "infantry"
        ]
        self.aggressors = Forces(
            self,
            [
                (u.at, u.strength * self.enemy_quality * self.quality(u))
                for u in seen
                if u.posture == "offensive"
            ],
        )
        # What one battery takes off a defence, in this weather.
        self.battery = self.params.bombard_per_battery * conditions(self.known).fire
        self._approaches: dict[int, dict[int, int]] = {}

    def free(self, units: Iterable[Unit]) -> list[Unit]:
        return [unit for unit in units if unit.id not in self.duties]

    def has_room(self, unit: Unit, cell: int) -> bool:
        others = self.load[cell] - (self.bound[unit.id] == cell)
        return others < self.params.stack_fighters and not (unit.unit_type and self.is_barred(unit, cell))

    def is_open(self, unit: Unit, cell: int) -> bool:
        """Whether a unit can go and stand on a hex without meeting the enemy."""
        return cell not in self._near_enemy and cell not in self.out_of_reach(unit)

    def open_among(self, unit: Unit, cells: Set[int]) -> list[int]:
        """Those of some hexes that are open to a unit, in order."""
        return sorted(cells - self._near_enemy - self.out_of_reach(unit))

    @cached_property
    def _near_enemy(self) -> set[int]:
        return self.contact.union(self.hostile)

    def approaches(self, start: int) -> dict[int, int]:
        """The steps to each hex near one, by ways that end where they meet the enemy."""
        if start not in self._approaches:
            steps, ring, ways = {start: 0}, [start], self.steps
            for count in range(1, NEARBY + 1):
                outer = []
                for cell in ring:
                    for n in ways[cell]:
                        if n not in steps and n not in self.hostile:
                            if n not in self.contact:
                                outer.append(n)
                            elif cell in self.contact:
                                continue
                            steps[n] = count
                ring = outer
            self._approaches[start] = steps
        return self._approaches[start]

    @cached_property
    def _foe_cells(self) -> Cells:
        return np.array(sorted(self.foes.cells), np.intp)

    @cached_property
    def _gaps(self) -> dict[str | None, Cells]:
        """How near the infantry of each formation, and of the side, is to the enemy: a row for each hex."""
        foot = [unit for unit in self.fighters if unit.kind == "infantry"] or self.fighters
        if not foot:
            return {None: np.zeros((len(self._foe_cells), 1), np.intp)}
        foot = sorted(foot, key=lambda unit: unit.formation)
        firsts = {unit.formation: i for i, unit in reversed(list(enumerate(foot)))}
        away = self.distances(self._foe_cells, [unit.at for unit in foot])
        gaps = np.minimum.reduceat(away, sorted(firsts.values()), axis=1)
        by_name: dict[str | None, Cells] = {name: gaps[:, i : i + 1] for i, name in enumerate(sorted(firsts))}
        return by_name | {None: gaps.min(axis=1, keepdims=True)}

    def peril(self, unit: Unit, cells: Cells) -> Floats:
        """How unsafe each of some hexes is for guns or a leader."""
        if not self.foes.cells:
            return np.zeros(len(cells))
        away, gaps = self.distances(self._foe_cells, cells), self._gaps
        nearest = away.min(axis=0)
        unshielded = (away <= np.minimum(gaps[None], _SHIELD_HEXES)).any(axis=0)
        # Another formation's infantry may march off at any moment.
        ahead = (away <= np.minimum(gaps.get(unit.formation, gaps[None]), nearest + 1)).any(axis=0)
        risks: Floats = _PERIL.take(nearest, mode="clip") + _UNSHIELDED * unshielded + _UNSHIELDED * ahead
        return risks

    def _around(self, cells: Iterable[int], hexes: int) -> set[int]:
        return set[int]().union(*[self.within[cell, hexes] for cell in cells])

    @cached_property
    def _tolls(self) -> dict[int, float]:
        tolls: dict[int, float] = {}
        for hexes, toll in _TOLLS:
            tolls |= dict.fromkeys(self._around(self.foes.cells, hexes), toll)
        return tolls

    @cached_property
    def _beside_enemy(self) -> set[int]:
        return self._around(self.hostile, 1)

    @cached_property
    def _own_ground(self) -> set[int]:
        return self._around(self.infantry_cells, 4)

    def safe_stage(self, unit: Unit, goal: int, hexes: int) -> int:
        """So many hexes along the way to a goal that best keeps clear of the enemy, and near friends."""
        away = self.distance(unit.at, goal)
        if away <= 2 or not self.foes.any_near(unit.at, hexes + 3):
            return goal
        ways, tolls, hostile, close = self.steps, self._tolls, self.hostile, self._beside_enemy
        astray, own_ground = (0, set[int]()) if unit.kind == "cavalry" else (_ASTRAY, self._own_ground)

        def steps(cell: int) -> Mapping[int, float]:
            return (
                {n: cost for n, cost in ways[cell].items() if n not in hostile}
                if cell in close
                else ways[cell]
            )

        def toll(cell: int) -> float:
            return tolls.get(cell, 0) + (0 if cell in own_ground else astray)

        search = Search({unit.at: 0.0}, steps, self.grid.distance_to(goal, _HASTE), toll=toll)
        for cell, _ in islice(search, _HEXES_TRIED):
            if cell == goal or self.distance(cell, goal) <= away - 2 * hexes:
                clear = [step for step in search.way_to(cell)[:hexes] if step not in self.contact]
                return [unit.at, *clear][-1] if goal not in search.way_to(cell)[:hexes] else goal
        return unit.at

    def order(self, unit: Unit, kind: str, **args: Any) -> None:
        self.orders.append(Order(unit.id, kind, **args))

    def stay(self, unit: Unit, duty: str) -> None:
        self.send(
            unit, unit.at if not unit.fights or self.has_room(unit, unit.at) else self.bound[unit.id], duty
        )

    def send(self, unit: Unit, cell: int, duty: str, posture: str = "defensive", slack: int = 0) -> None:
        """Give only the orders that change something. A march that ends within `slack` of the hex will do."""
        self.duties[unit.id] = duty
        end = unit.route[-1] if unit.route else unit.at
        blocked = unit.kind != "cavalry" and not self.contact.isdisjoint(unit.route[:-1])
        if slack and not blocked and end not in self.hostile and self.distance(end, cell) <= slack:
            cell = end
        stand = unit.at if cell in self.hostile else cell
        if unit.fights:
            if unit.posture != posture:
                self.order(unit, "posture", posture=posture)
            self.load[self.bound[unit.id]] -= 1
            self.load[stand] += 1
        self.bound[unit.id] = stand
        if cell == end and not blocked:
            return
        if unit.id in self.deploying and (zone := self.zone(unit)) is not None and zone[cell]:
            self.order(unit, "place", at=self.grid.hex(cell))
        elif cell == unit.at and unit.kind != "artillery":
            self.order(unit, "halt")
        else:
            self.order(unit, "move", to=self.grid.hex(cell))
