"""M6 and M11: what the ground does, worked out once for a game."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any, TypeVar, get_args

import numpy as np

from lab.base.memo import Memo
from lab.board.hexes import Cells, Floats, Mask, numbered
from lab.board.routes import StepCosts
from lab.board.sight import Heights, shared_sight
from lab.engine.battlefield import Battlefield
from lab.engine.objectives import ObjectiveTerms
from lab.engine.own_armies import OwnArmies, side_of
from lab.engine.weather import scaled
from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.state import FIGHTERS, Kind, Unit
from lab.rules.realtime.simulation.table import TABLES, CombatTable
from lab.rules.realtime.simulation.terrain_costs import TerrainCosts, shared_steps
from lab.scenario.armies import Contingent
from lab.scenario.setting import Setting

T = TypeVar("T")
_MOST_KEPT = 1_000_000


@lru_cache(maxsize=2)
def _discs(cols: int, rows: int) -> Memo[tuple[int, int], frozenset[int]]:
    """Pure geometry, so games on boards of one size share it."""
    every = numbered(cols * rows)

    def runs(key: tuple[int, int, int]) -> list[tuple[int, int]]:
        """For each column of a disc, where it begins and ends, counted from the top of the middle column."""
        (odd, row, radius), found = key, []
        for across in range(-radius, radius + 1):
            top = row + (odd + across) // 2 - radius + max(0, -across)
            end = top + 2 * radius - abs(across) + 1
            found.append((across * rows + max(0, top), across * rows + max(0, min(rows, end))))
        return found

    shapes = Memo(runs, _MOST_KEPT // 10, len)

    def disc(key: tuple[int, int]) -> frozenset[int]:
        (col, row), radius, cells = divmod(key[0], rows), key[1], []
        first = col * rows
        for start, end in shapes[col % 2, row, radius][max(0, radius - col) : radius + cols - col]:
            cells += every[first + start : first + end]
        return frozenset(cells)

    return Memo(disc, _MOST_KEPT, len)


def _figures(contingent: Contingent) -> dict[str, Any]:
    """M26: its figures as parameters. With one limit of morale, it breaks unshaken, or never breaks."""
    figures = {"command_radius": contingent.command_radius, "wagon_range": contingent.supply_range}
    morale = {
        "shaken_at": contingent.shaken_at or contingent.broken_at,
        "broken_at": contingent.broken_at or 1,
    }
    return {**figures, **(morale if contingent.has_morale else {})}


class Ground(Battlefield):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.params: RealTimeParams = setting.params
        self.side_params: dict[str, RealTimeParams] = dict(setting.side_params)
        self.own, self.terms = OwnArmies(setting), ObjectiveTerms(self)
        self._contingent_params: dict[str, RealTimeParams] = self.own.params(_figures)
        self.rivers = set() if self.params.frozen_rivers else set(self.board.sides_of("river"))
        self.rail: dict[int, list[int]] = {}
        closed = self.board.sides_of("border").keys() if self.params.closed_borders else set()
        for a, b in sorted(self.board.rail_links - closed):
            self.rail.setdefault(a, []).append(b)
            self.rail.setdefault(b, []).append(a)
        self.rail_cells = set(self.rail)
        self.from_home = {side: self.grid.edge_distance(setting.sides[side].edge) for side in self.sides}
        self.depth = {side: self.grid.depth(setting.sides[side].edge) for side in self.sides}
        self.fort_cover = {side: self._fort_cover(side) for side in self.sides}
        self.exits = {side: self.sites("exit", side) for side in self.sides}
        self.sources = {side: self.sites("supply", side) for side in self.sides}
        self.edges: dict[str, list[int]] = {
            side: np.flatnonzero((self.from_home[side] == 0) & self.params.edge_supply).tolist()
            for side in self.sides
        }
        # Where each side's supply enters the railways.
        self.railheads = {
            side: [
                cell for cell in self.rail if self.from_home[side][cell] == 0 or cell in self.sources[side]
            ]
            for side in self.sides
        }
        self.wagon_ranges = {side: params.wagon_range for side, params in self.side_params.items()}
        self._feed_contingents()
        self.table = CombatTable.of(self.params.combat_table or TABLES[self.params.table])
        self.cover: dict[str, float] = {
            t: getattr(self.params, f"{t}_attack") for t in ("hill", "forest", "town")
        }
        self.cover |= {name: 1 / own.defence for name, own in self.own.terrains.items() if own.defence != 1}
        self.slowing = {t: getattr(self.params, f"{t}_speed") for t in ("hill", "forest", "marsh")}
        self.slowing |= {name: own.movement for name, own in self.own.terrains.items() if own.movement != 1}
        # By terrain, the hexes that it adds to sight.
        self.lookouts = dict.fromkeys(self.board.terrain_names, 0) | {"hill": self.params.hill_sight}
        self.lookouts |= {name: own.sight for name, own in self.own.terrains.items()}
        self._rate_units()
        self.costs = self._costs(self.slowing)
        self.step_costs = StepCosts(self.grid, self.costs)
        self.steps_out, self.steps_in = shared_steps(setting.viewer, self.grid, self.costs.tobytes())
        alike = Memo(self._terrain_costs)
        # By unit type, which is "" for the rule set's own kinds.
        self.terrain_costs: Memo[str, TerrainCosts] = Memo(lambda name: alike[self.own.movement(name)])
        heights = Heights(self.params.eye_metres, self.params.cover_metres, self.params.hill_metres)
        traced = self.params.line_of_sight and self.params.fog
        self.lines_of_sight = shared_sight(self.board, heights, setting.viewer) if traced else None
        # For each (cell, radius), the cells that near.
        self.within = _discs(self.grid.cols, self.grid.rows)
        # By region and unit type, the hexes that such a unit cannot get to.
        self.out_of_reach = Memo(self._out_of_reach, _MOST_KEPT, len)
        self.labels = Memo(self.grid.label, _MOST_KEPT, len)
        self._memory: dict[Hashable, tuple[Any, Any]] = {}

    def _fort_cover(self, side: str) -> Mask:
        reach = self.side_params[side].fort_radius * self.params.fort_halo
        return self.grid.cover((fort, reach) for fort in self.sites("fort", side))

    def _feed_contingents(self) -> None:
        """M26: a contingent that is fed apart has its entry wherever a side has one for its supply."""
        for name, group in self.own.fed_apart.items():
            side, own = side_of(group), self.own.sources.get(name)
            self.wagon_ranges[group] = self._contingent_params[name].wagon_range
            self.sources[group], self.edges[group] = (
                own or self.sources[side],
                [] if own else self.edges[side],
            )
            self.railheads[group] = [c for c in own if c in self.rail] if own else self.railheads[side]

    def _rate_units(self) -> None:
        """M2 to M5, M19 and M25. Each table goes by side, and then by a unit's type or else its kind."""
        self.speeds: dict[str, dict[str, float]] = {}
        self.sights: dict[str, dict[str, int]] = {}
        self.ranges: dict[str, dict[str, int]] = {}
        for side, params in self.side_params.items():
            speeds = self.speeds[side] = {k: getattr(params, f"{k}_speed") for k in get_args(Kind)}
            sights = self.sights[side] = {k: getattr(params, f"{k}_sight", params.sight) for k in speeds}
            ranges = self.ranges[side] = dict.fromkeys(speeds, 0) | {"artillery": params.artillery_range}
            for name, own in self.own.types.items():
                speeds[name], sights[name] = speeds[own.base] * own.speed, own.sight or sights[own.base]
                ranges[name] = ranges[own.base] if own.range is None else own.range
        types = self.own.types.items()
        self.with_zoc = {
            *FIGHTERS,
            *(n for n, t in types if (t.base in FIGHTERS if t.zoc is None else t.zoc)),
        }

    def params_of(self, unit: Unit) -> RealTimeParams:
        """Those of its side, with its contingent's own figures."""
        return self._contingent_params[unit.contingent] if unit.contingent else self.side_params[unit.side]

    def range_of(self, unit: Unit) -> int:
        return self.ranges[unit.side][unit.unit_type or unit.kind]

    def bars(self, unit: Unit, cell: int) -> bool:
        """M25: whether a hex is closed to a unit's type."""
        return bool(unit.unit_type) and cell in self.terrain_costs[unit.unit_type].barred

    def _terrain_costs(self, movement: tuple[tuple[str, float], ...]) -> TerrainCosts:
        if not movement:
            return TerrainCosts(self.grid, self.costs, steps_out=self.steps_out)
        closed = {name for name, speed in movement if not speed}
        on_road = {cell for pair in self.board.road_links for cell in pair}
        barred = frozenset(cell for cell, name in enumerate(self.terrain) if name in closed) - on_road
        return TerrainCosts(self.grid, self._costs(self.slowing | dict(movement)), barred)

    def _costs(self, slowing: Mapping[str, float]) -> Floats:
        """The cost, in clear hexes, of the step from each cell in each direction."""
        params, table, names = self.params, self.grid.neighbour_table, self.board.terrain_names
        speed = np.array([slowing.get(name, 1.0) for name in names])[self.board.terrain][table]
        speed[self.grid.both_ways(self.board.road_links)] = params.road_speed
        unbridged = self.rivers - self.board.sides_of("bridge").keys()
        speed[self.grid.both_ways(unbridged)] *= params.river_speed
        costs = np.divide(1, speed, out=np.full(speed.shape, np.inf), where=speed > 0)
        borders = self.board.sides_of("border") if params.closed_borders else ()
        costs[self.grid.both_ways([*borders, *(unbridged if params.impassable_rivers else ())])] = np.inf
        return self.on_land(costs)

    def onward(self, cell: int) -> Iterable[int]:
        """No closed hexside is crossed either."""
        return self.steps_out[cell]

    @cached_property
    def regions(self) -> list[int]:
        """A number for each cell, shared by the cells that can be reached from it."""
        labels: list[int] = self.step_costs.regions.tolist()
        return labels

    def _out_of_reach(self, key: tuple[int, str]) -> frozenset[int]:
        elsewhere = np.flatnonzero(self.step_costs.regions != key[0]).tolist()
        return self.terrain_costs[key[1]].barred.union(elsewhere)

    def sight(self, side: str, cell: int, kind: str, clarity: float = 1) -> int:
        """M19: how far a unit of some kind or type sees from a hex. `clarity` is the weather's factor."""
        return self.sight_from(side, kind, self.terrain[cell], clarity)

    def sight_from(self, side: str, kind: str, terrain: str, clarity: float) -> int:
        hexes = self.sights[side][kind] + self.lookouts[terrain]
        return scaled(hexes, clarity) if hexes > 1 else 1

    def in_view(self, cell: int, radius: int) -> Cells:
        """M19 and M27: the hexes that are seen from one."""
        if self.lines_of_sight is None:
            return self.grid.disc(cell, radius)
        return np.fromiter(self.lines_of_sight.within[cell, radius], np.intp)

    def is_tired(self, unit: Unit) -> bool:
        return 0 < self.params.tired_after <= unit.fatigue

    def zone(self, unit: Unit) -> Mask | None:
        """M20: where a unit may set up. That of its lowest formation that has one, or else its side's."""
        names = self.setting.chain.of(unit) if self.params.army_zones else ()
        keys = [*(f"{unit.side}/{name}" for name in names), unit.side]
        return next((self.setting.zones[key] for key in keys if key in self.setting.zones), None)

    def shelter(self, side: str, cell: int) -> float:
        """How many times harder a side's unit is to attack on a hex than in the open."""
        return self._shelters[side][cell]

    @cached_property
    def _shelters(self) -> "dict[str, memoryview[float]]":
        cover = np.array([self.cover.get(name, 1.0) for name in self.board.terrain_names])[self.board.terrain]
        return {
            side: (np.where(forts, float(self.params.fort_defence), 1) / cover).data
            for side, forts in self.fort_cover.items()
        }

    def remember(self, slot: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        """The last result for a slot, unless its inputs have changed."""
        kept = self._memory.get(slot)
        if kept is None or kept[0] != inputs:
            kept = self._memory[slot] = (inputs, compute())
        result: T = kept[1]
        return result
