"""M6 and M11: what the ground does, worked out once for a game."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from lab.core.board import TERRAINS
from lab.core.hexes import Floats, Mask
from lab.core.setting import UMPIRE, Setting
from lab.core.state import Event, Report
from lab.rules.realtime.params import RealTimeParams

T = TypeVar("T")


class Ground:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.board = setting.board
        self.grid = setting.board.grid
        self.params: RealTimeParams = setting.params
        self.side_params: dict[str, RealTimeParams] = dict(setting.side_params)
        self.sides = tuple(sorted(setting.sides))
        self.enemy = dict(zip(self.sides, reversed(self.sides), strict=True))
        self.terrain = [TERRAINS[code] for code in self.board.terrain.tolist()]
        self.water = self.board.terrain_mask("water")
        self.rivers = set() if self.params.frozen_rivers else set(self.board.sides_of("river"))
        self.rail: dict[int, list[int]] = {}
        for a, b in sorted(self.board.rail_links):
            self.rail.setdefault(a, []).append(b)
            self.rail.setdefault(b, []).append(a)
        self.from_home = {side: self.grid.edge_distance(setting.sides[side].edge) for side in self.sides}
        self.objectives = {side: self.sites("objective", side) for side in self.sides}
        self.halos = {side: self._halo(side) for side in self.sides}
        self.costs = self._costs()
        self._targets = np.maximum(self.grid.neighbour_table, 0).astype(np.int32).ravel()
        self._starts = np.arange(0, 6 * self.grid.size + 1, 6, dtype=np.int32)
        self._memory: dict[Hashable, tuple[Any, Any]] = {}

    def sites(self, kind: str, side: str) -> list[int]:
        return [self.grid.cell(s.at) for s in self.setting.sites if s.kind == kind and s.side == side]

    def _halo(self, side: str) -> Mask:
        reach = self.side_params[side].fort_radius * self.params.fort_halo
        return self.grid.cover((fort, reach) for fort in self.sites("fort", side))

    def _costs(self) -> Floats:
        """The cost, in clear hexes, of the step from each cell in each direction."""
        params, table = self.params, self.grid.neighbour_table
        slowing = {"hill": params.hill_speed, "forest": params.forest_speed, "marsh": params.marsh_speed}
        speed = np.array([slowing.get(name, 1.0) for name in TERRAINS])[self.board.terrain][table]
        for a, b in self.board.road_links:
            speed[a, table[a] == b] = speed[b, table[b] == a] = params.road_speed
        for a, b in self.rivers - self.board.sides_of("bridge").keys():
            speed[a, table[a] == b] *= params.river_speed
            speed[b, table[b] == a] *= params.river_speed
        return np.where((table < 0) | self.water[table] | self.water[:, None], np.inf, 1 / speed)

    def cost(self, a: int, b: int) -> float:
        return float(self.costs[a, self.grid.neighbour_table[a].tolist().index(b)])

    def graph(self, costs: Floats) -> csr_array:
        return csr_array((costs.ravel(), self._targets, self._starts), shape=(self.grid.size,) * 2)

    def remember(self, slot: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        """The last result for a slot, unless its inputs have changed."""
        kept = self._memory.get(slot)
        if kept is None or kept[0] != inputs:
            kept = self._memory[slot] = (inputs, compute())
        result: T = kept[1]
        return result

    def report(
        self, time: int, kind: str, text: str, at: int | None, to: tuple[str, ...], **data: Any
    ) -> Report:
        """An event for the sides in `to`, and the umpire."""
        return Report(
            Event(time, kind, text, data, None if at is None else self.grid.label(at)), (*to, UMPIRE)
        )
