"""M6 and M11: what the ground does, worked out once for a game."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from lab.core.board import TERRAINS
from lab.core.field import Field
from lab.core.hexes import Floats, Mask
from lab.core.setting import Setting
from lab.rules.realtime.params import RealTimeParams

T = TypeVar("T")


class Ground(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.params: RealTimeParams = setting.params
        self.side_params: dict[str, RealTimeParams] = dict(setting.side_params)
        self.rivers = set() if self.params.frozen_rivers else set(self.board.sides_of("river"))
        self.rail: dict[int, list[int]] = {}
        closed = self.board.sides_of("border").keys() if self.params.closed_borders else set()
        for a, b in sorted(self.board.rail_links - closed):
            self.rail.setdefault(a, []).append(b)
            self.rail.setdefault(b, []).append(a)
        self.from_home = {side: self.grid.edge_distance(setting.sides[side].edge) for side in self.sides}
        self.halos = {side: self._halo(side) for side in self.sides}
        self.costs = self._costs()
        self._memory: dict[Hashable, tuple[Any, Any]] = {}

    def _halo(self, side: str) -> Mask:
        reach = self.side_params[side].fort_radius * self.params.fort_halo
        return self.grid.cover((fort, reach) for fort in self.sites("fort", side))

    def _costs(self) -> Floats:
        """The cost, in clear hexes, of the step from each cell in each direction."""
        params, table = self.params, self.grid.neighbour_table
        slowing = {"hill": params.hill_speed, "forest": params.forest_speed, "marsh": params.marsh_speed}
        speed = np.array([slowing.get(name, 1.0) for name in TERRAINS])[self.board.terrain][table]
        for a, b in self.board.road_links:
            speed[self.steps(a, b)] = params.road_speed
        for a, b in self.rivers - self.board.sides_of("bridge").keys():
            speed[self.steps(a, b)] *= params.river_speed
        costs = 1 / speed
        for a, b in self.board.sides_of("border") if params.closed_borders else ():
            costs[self.steps(a, b)] = np.inf
        return self.on_land(costs)

    def cost(self, a: int, b: int) -> float:
        return float(self.costs[a, self.direction(a, b)])

    def remember(self, slot: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        """The last result for a slot, unless its inputs have changed."""
        kept = self._memory.get(slot)
        if kept is None or kept[0] != inputs:
            kept = self._memory[slot] = (inputs, compute())
        result: T = kept[1]
        return result
