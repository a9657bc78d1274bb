"""What a bot can ask under the real-time rules. This module is public, and the shipped bot uses no other."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from functools import cached_property, reduce
from itertools import filterfalse
from operator import or_
from typing import Any, TypeVar

from lab.base.errors import BadInputError
from lab.board.hexes import Cells, Floats, Mask, link
from lab.board.routes import route_through
from lab.engine.staff import Staff
from lab.engine.view import View
from lab.rules.realtime.simulation.fog import visible
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.rules import RealTimeRules
from lab.rules.realtime.simulation.state import FIGHTERS, RealTimeState, Unit, actual
from lab.rules.realtime.simulation.supply import SupplyLines
from lab.rules.realtime.simulation.table import CombatTable
from lab.rules.realtime.simulation.victory import objectives_held

__all__ = ["FIGHTERS", "Cells", "CombatTable", "Mask", "RealTimeStaff", "Unit"]

T = TypeVar("T")


class RealTimeStaff(Staff):
    """A cost is in clear hexes: `params.seconds_per_hex` times it, over a unit's speed, is a time."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        if not isinstance(view.rules, RealTimeRules) or not isinstance(view.known, RealTimeState):
            raise BadInputError("This staff serves under the real-time rules.")
        self._ground: Ground = view.rules.ground
        ground = self._ground
        self.known: RealTimeState = view.known
        self.params: RealTimeParams = ground.side_params[self.side]
        self.side_params: Mapping[str, RealTimeParams] = ground.side_params
        self.table: CombatTable = ground.table
        # By (cell, radius), the cells that near; and by cell, the cost of the step to each open neighbour.
        self.within: Mapping[tuple[int, int], frozenset[int]] = ground.within
        self.steps: Mapping[int, Mapping[int, float]] = ground.steps_out
        # By (cell, radius), the cells in its line of sight. None where the ground hides nothing.
        self.in_view: Mapping[tuple[int, int], frozenset[int]] | None = (
            ground.lines_of_sight.within if ground.lines_of_sight else None
        )
        # For each rail hex, those that it is joined to.
        self.rail: Mapping[int, Sequence[int]] = ground.rail
        # These are by side. `from_home` counts the rows or columns from a side's edge to each cell.
        self.objectives: Mapping[str, list[int]] = ground.terms.still_open(self.known.deadlines)
        self.exits: Mapping[str, list[int]] = ground.exits
        self.railheads: Mapping[str, list[int]] = ground.railheads
        self.from_home: Mapping[str, Cells] = ground.from_home
        self._positions = Positions(ground, view.known)
        # By side and cell, the ids of the units known to stand there.
        self.stacks: Mapping[str, Mapping[int, Sequence[str]]] = self._positions.stacks
        self._supply_lines: dict[str, list[SupplyLines]] = {}
        self._sources: dict[str, Set[int]] = {}

    def is_water(self, cell: int) -> bool:
        return bool(self._ground.water[cell])

    def has_river(self, a: int, b: int) -> bool:
        """Whether a river between two neighbours weakens an attack."""
        return link(a, b) in self._ground.rivers

    def in_fort(self, side: str, cell: int) -> bool:
        return bool(self._ground.fort_cover[side][cell])

    def shelter(self, side: str, cell: int) -> float:
        """How many times harder a side's unit is to attack on a hex than in the open."""
        return self._ground.shelter(side, cell)

    def quality(self, unit: Unit) -> float:
        """What a point of a unit's type is worth, beside one of its kind."""
        return self._ground.own.quality(unit) if unit.unit_type else 1

    def attack_factor(self, unit: Unit, cell: int) -> float:
        """What a unit's type makes of its attack or its fire into a hex."""
        return self._ground.own.effect(unit, self._ground.terrain[cell]).attack if unit.unit_type else 1

    def defence_factor(self, unit: Unit, cell: int) -> float:
        """What a unit's type makes of its defence on a hex."""
        return self._ground.own.effect(unit, self._ground.terrain[cell]).defence if unit.unit_type else 1

    def sees(self, cell: int) -> bool:
        return bool(self._positions.once(visible, self.side)[cell])

    def range_of(self, unit: Unit) -> int:
        """How many hexes its fire reaches."""
        return self._ground.range_of(unit)

    def is_barred(self, unit: Unit, cell: int) -> bool:
        """Whether a hex is closed to a unit's type."""
        return bool(unit.unit_type) and self._ground.bars(unit, cell)

    def command_radius(self, leader: Unit) -> int:
        return self._ground.params_of(leader).command_radius

    def command_group(self, unit: Unit) -> str:
        """A leader covers only the units of his own group: his side, or a contingent that is led apart."""
        return self._ground.own.command_group(unit)

    def value(self, side: str, cell: int) -> int:
        """How many objectives one of a side's counts as. Any other hex counts as 1."""
        site = self._ground.terms.sites[side].get(cell)
        return site.value if site else 1

    def objectives_held(self) -> set[int]:
        """Those of this side on which a unit stands that may take them."""
        return objectives_held(self._positions, self.side)

    def may_take(self, unit: Unit, cell: int) -> bool:
        """False if a hex is an objective that other troops of its side must take."""
        return cell not in self._ground.terms.sites[unit.side] or self._ground.terms.may_take(unit, cell)

    def deadline(self, cell: int) -> int | None:
        """The time by which this side has still to take a hex, if it has."""
        return self._ground.terms.due(self.known.deadlines, self.side, cell)

    def is_tired(self, unit: Unit) -> bool:
        return self._ground.is_tired(unit)

    def zone(self, unit: Unit) -> Mask | None:
        """Where a unit may set up, or None for anywhere."""
        return self._ground.zone(unit)

    def has_room_now(self, unit: Unit, cell: int) -> bool:
        return self._positions.has_room(unit, cell)

    def enemies_beside(self, cell: int) -> list[int]:
        return self._positions.enemies_beside(self.side, cell)

    def joined(self, a: int, b: int) -> bool:
        """Whether there is a way over land between two hexes."""
        return self._ground.regions[a] == self._ground.regions[b]

    def within_reach(self, unit: Unit, cells: Iterable[int]) -> list[int]:
        """Those of some hexes that are joined to a unit's, and not closed to its type."""
        return list(filterfalse(self.out_of_reach(unit).__contains__, cells))

    def out_of_reach(self, unit: Unit) -> Set[int]:
        """All the other hexes."""
        return self._ground.out_of_reach[self._ground.regions[unit.at], unit.unit_type]

    def costs_toward(self, cells: Sequence[int]) -> Floats:
        """The cost from each hex to the nearest of some, on an empty board."""
        return self._ground.step_costs.toward(cells)

    def route(self, start: int, stops: Sequence[int]) -> tuple[int, ...] | None:
        """The quickest way through some hexes on an empty board, without its start."""
        ground, least = self._ground, self._ground.terrain_costs[""].least
        return route_through(self.grid, start, stops, self.steps.__getitem__, least, ground.step_costs)

    def in_supply(self, side: str, cell: int) -> bool:
        """For a side or any of its contingents, as in the methods below."""
        return any(lines.reach(cell) for lines in self._lines(side))

    def supply_sources(self, side: str) -> Set[int]:
        """The hexes from which a side's wagons set out: live rail, depots, sources and its edge."""
        if side not in self._sources:
            self._sources[side] = reduce(or_, (lines.sources for lines in self._lines(side)))
        return self._sources[side]

    def wagon_range(self, side: str) -> float:
        """The longest that any part of a side has."""
        own = self._ground.own
        return max(self._ground.wagon_ranges[group] for group in own.groups_of(side, own.fed_apart))

    def possible_sources(self, side: str) -> list[int]:
        """The hexes that could ever be among them. The edge is sampled at every third hex."""
        ground = self._ground
        depots = [self.grid.cell(site.at) for site in self.setting.sites if site.kind == "depot"]
        return [*ground.all_sources(side), *depots, *ground.rail, *ground.edges[side][::3]]

    def live_rail(self, side: str) -> Set[int]:
        return reduce(or_, (lines.live_rail for lines in self._lines(side)))

    def _lines(self, side: str) -> list[SupplyLines]:
        if side not in self._supply_lines:
            groups = self._ground.own.groups_of(side, self._ground.own.fed_apart)
            self._supply_lines[side] = [SupplyLines(self._ground, self.known, group) for group in groups]
        return self._supply_lines[side]

    @cached_property
    def cuts(self) -> Set[int]:
        """Where the rail was cut when last seen."""
        return actual(self.known.cuts).keys()

    @cached_property
    def depots(self) -> Mapping[int, str | None]:
        """Who held each depot when it was last seen."""
        return {cell: depot.holder for cell, depot in actual(self.known.depots).items()}

    def remember(self, name: Hashable, inputs: Any, compute: Callable[[], T]) -> T:
        """Keep a costly result from one call of a bot to the next, for as long as its inputs are equal."""
        return self._ground.remember(("bot", name), inputs, compute)
