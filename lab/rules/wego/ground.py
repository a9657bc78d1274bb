"""K11 to K15: where each kind of unit can go, and what room it needs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lab.core.board import TERRAINS
from lab.core.errors import unknown
from lab.core.features import Link
from lab.core.field import Field
from lab.core.hexes import Floats, Mask, link
from lab.core.setting import Setting, Site
from lab.rules.wego.cards import STACKS_AS_ARMOUR, VEHICLES, Card
from lab.rules.wego.params import WeGoParams
from lab.rules.wego.sight import Sight
from lab.rules.wego.state import Turn, Unit

ROUGH = ("dunes", "marsh", "forest")


class Going(NamedTuple):
    """The cost of each step for one kind of unit, and which steps are fords."""

    costs: Floats
    fords: Mask


class Ground(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.params: WeGoParams = setting.params
        self.side_params: dict[str, WeGoParams] = dict(setting.side_params)
        self.sight = Sight(self.board, self.params)
        self.crossings: dict[str, tuple[Link, Site]] = {}
        for site in setting.sites:
            if site.kind == "crossing" and site.toward is not None:
                pair = link(self.grid.cell(site.at), self.grid.cell(site.toward))
                self.crossings["-".join(map(self.grid.label, pair))] = (pair, site)
        self.sources = {side: self.sites("supply", side) for side in self.sides}
        self.exits = {side: self.sites("exit", side) for side in self.sides}
        self._paces: dict[tuple[int, int], Floats] = {}
        self._going: dict[tuple[object, ...], Going] = {}

    def setting_up(self, state: Turn) -> bool:
        return state.time == self.setting.start_time and not self.setting.mission

    def card(self, unit: Unit) -> Card:
        if unit.card not in self.params.cards:
            raise unknown("card", unit.card, self.params.cards)
        return self.params.cards[unit.card]

    def zone(self, side: str, name: str | None) -> Mask | None:
        return self.setting.zones.get(f"{side}/{name}" if name else side)

    def enemy_crossing(self, state: Turn, side: str, cell: int) -> str | None:
        """The standing enemy crossing that a hex adjoins."""
        for key, (pair, site) in sorted(self.crossings.items()):
            if cell in pair and site.side != side and state.crossings[key].strength:
                return key
        return None

    def crossing_name(self, key: str) -> str:
        return self.crossings[key][1].name or f"crossing {key}"

    def going(self, state: Turn, unit: Unit) -> Going:
        closed = frozenset(
            pair
            for key, (pair, site) in self.crossings.items()
            if unit.kind in site.bars or not state.crossings[key].strength
        )
        key = (unit.kind in VEHICLES, self.side_params[unit.side].crosses_border, closed)
        if key not in self._going:
            self._going[key] = self._work_out(*key)
        return self._going[key]

    def _work_out(self, vehicle: bool, crosses_border: bool, closed: frozenset[Link]) -> Going:
        board, params, table = self.board, self.params, self.grid.neighbour_table
        rough = np.isin(board.terrain, [TERRAINS.index(name) for name in ROUGH]) & vehicle
        costs = np.where(rough[table], float(params.rough_cost), 1.0)
        fords = np.zeros(costs.shape, dtype=bool)
        for pair in board.sides_of("escarpment"):
            costs[self.steps(*pair)] = np.inf if vehicle else params.climb_cost
        for pair in board.road_links:
            costs[self.steps(*pair)] = 1
        bridges = (board.sides_of("bridge").keys() | {pair for pair, _ in self.crossings.values()}) - closed
        for pair, name in board.sides_of("river").items():
            if pair in bridges:
                continue
            if vehicle and name not in params.shallow_rivers:
                costs[self.steps(*pair)] = np.inf
            fords[self.steps(*pair)] = True
        for pair in () if crosses_border else board.sides_of("border"):
            costs[self.steps(*pair)] = np.inf
        return Going(self.on_land(costs), fords)

    def paces(self, going: Going, speed: int) -> Floats:
        """The movement that each step uses at a speed: a ford all of it, and no step more."""
        key = (id(going), speed)
        if key not in self._paces:
            used = np.where(going.fords, speed, np.minimum(going.costs, speed))
            self._paces[key] = np.where(np.isinf(going.costs), np.inf, used)
        return self._paces[key]

    def step(self, state: Turn, unit: Unit, a: int, b: int) -> tuple[float, bool]:
        """The cost of one step, infinite if it is barred, and whether it is a ford."""
        going, direction = self.going(state, unit), self.direction(a, b)
        return float(going.costs[a, direction]), bool(going.fords[a, direction])

    def limit(self, unit: Unit) -> int:
        return self.params.stack_armour if unit.kind in STACKS_AS_ARMOUR else self.params.stack_infantry

    def fits(self, unit: Unit, stack: Iterable[Unit]) -> bool:
        armour = unit.kind in STACKS_AS_ARMOUR
        return sum(u.id != unit.id and (u.kind in STACKS_AS_ARMOUR) == armour for u in stack) < self.limit(
            unit
        )

    @property
    def stacking_rule(self) -> str:
        return (
            f"a hex holds {self.params.stack_infantry} infantry and {self.params.stack_armour} armour (K11)"
        )
