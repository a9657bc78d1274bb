"""What a bot can ask under the turn rules. This module is public, and the shipped bot uses no other."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from lab.base.errors import BadInputError, IllegalOrderError
from lab.board.hexes import Cells, Floats, Mask
from lab.engine.directives import Directives
from lab.engine.orders import Order
from lab.engine.staff import Staff
from lab.engine.view import View
from lab.rules.wego.simulation import contact, fire, fog, movement, routes, scoring, shells, shots
from lab.rules.wego.simulation.cards import ARMED, ARMOURED, ASSAULTERS, COMBAT, GUNS, STACKS_AS_ARMOUR, Card
from lab.rules.wego.simulation.conditions import SHELTERS
from lab.rules.wego.simulation.goal_distances import Costs
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.orders import FIRE_MODES
from lab.rules.wego.simulation.params import TurnParams
from lab.rules.wego.simulation.rules import TurnRules
from lab.rules.wego.simulation.shots import Shot, expected_loss
from lab.rules.wego.simulation.state import TurnState, Unit
from lab.rules.wego.simulation.terrain_costs import TerrainCosts
from lab.rules.wego.simulation.volley import TWO_DICE

__all__ = [
    "ARMED", "ARMOURED", "ASSAULTERS", "COMBAT", "GUNS", "SHELTERS", "STACKS_AS_ARMOUR", "TWO_DICE",
    "Card", "Cells", "Costs", "Floats", "Shot", "TurnStaff", "Unit", "expected_loss",
]  # fmt: skip


class TurnStaff(Staff):
    """A cost is in clear hexes of movement, of which a unit has its card's `speed` a turn."""

    # No way costs less for each hex of its length. It is a little under 1, to allow for rounding.
    least_cost = 0.999

    def __init__(self, view: View) -> None:
        super().__init__(view)
        if not isinstance(view.rules, TurnRules) or not isinstance(view.known, TurnState):
            raise BadInputError("This staff serves under the turn rules.")
        self._ground: Ground = view.rules.ground.under(view.known)
        ground = self._ground
        self.known: TurnState = view.known
        self._enemy_fire = contact.EnemyFire(ground, self.known, self.side)
        self.params: TurnParams = ground.side_params[self.side]
        self.side_params: Mapping[str, TurnParams] = ground.side_params
        self.card: Callable[[Unit], Card] = ground.card
        # By (cell, radius): the cells that near, and the others of them that are in its line of sight.
        self.within: Mapping[tuple[int, int], frozenset[int]] = ground.sight.disc
        self.in_view: Mapping[tuple[int, int], frozenset[int]] = ground.sight.around
        # These are by side.
        self.objectives: Mapping[str, list[int]] = ground.terms.still_open(self.known.deadlines)
        self.exits: Mapping[str, list[int]] = ground.exits
        self.fixed_sources: Mapping[str, list[int]] = ground.sources
        # By name, as a unit's `card` gives it.
        self.cards: Mapping[str, Card] = ground.cards
        self.hills: frozenset[int] = ground.hills
        # Whether any fort, or any terrain of the scenario's own, can change a unit's defence.
        self.has_shelters = bool(ground.own.terrains) or any(ground.forts.values())
        self._costs: dict[tuple[str, str, str], TerrainCosts] = {}

    def _terrain_costs(self, unit: Unit) -> TerrainCosts:
        if (costs := self._costs.get(key := (unit.kind, unit.unit_type, unit.side))) is None:
            costs = self._costs[key] = self._ground.terrain_costs(self.known, unit)
        return costs

    def once_given(self, directives: Iterable[Order]) -> View:
        """The view as it will be once some orders to formations are given, and before any unit acts."""
        view, known = self.view, self.known.copy()
        table = Directives(view.rules, known, known, self.side)
        for order in directives:
            with suppress(IllegalOrderError):
                table.obey(order)
        table.update()
        later = View(view.rules, known, view.side, view.events, view.plans)
        later.players_formations = view.players_formations
        return later

    def has_taken(self, attacker: str, cell: int) -> bool:
        """Whether a side holds one of its objectives."""
        return scoring.holding_key(self._ground, attacker, cell) in self.known.holdings

    def value(self, cell: int) -> int:
        """How many victory points one counts as, for either side. Any other hex counts as 1."""
        terms = self._ground.terms
        return (
            1
            if terms.are_plain
            else max([own[cell].value for own in terms.sites.values() if cell in own], default=1)
        )

    def may_take(self, unit: Unit, cell: int) -> bool:
        """False if a hex is an objective that other troops of its side must take."""
        return cell not in self._ground.terms.sites[unit.side] or self._ground.terms.may_take(unit, cell)

    def deadline(self, cell: int) -> int | None:
        """The turn by whose end this side has still to take a hex, if it has."""
        return self._ground.terms.due(self.known.deadlines, self.side, cell)

    def quality(self, unit: Unit) -> float:
        """The factor that a unit's type puts on its dice."""
        return self._ground.own.quality(unit) if unit.unit_type else 1

    def is_barred(self, unit: Unit, cell: int) -> bool:
        """Whether a hex is closed to a unit's type."""
        return self._ground.bars(unit, cell)

    def shelter(self, side: str, cell: int) -> int:
        """The defence that a fort and a terrain of the scenario's own add to a side's units on a hex."""
        ground = self._ground
        own = ground.own.terrains.get(ground.terrain[cell])
        fort = ground.params.fort_defence * (cell in ground.forts[side])
        return fort + (shots.defence_points(own.defence) if own else 0)

    def has_cover(self, cell: int) -> bool:
        return self._ground.has_cover(self.side, cell)

    def is_below(self, cell: int, other: int) -> bool:
        """Whether going from `other` to a hex is coming down off a hill."""
        return other in self.hills and cell not in self.hills

    def stacking_limit(self, unit: Unit) -> int:
        return self._ground.limit(unit)

    def steps(self, unit: Unit) -> Mapping[int, Mapping[int, tuple[float, bool]]]:
        """By cell, the neighbours open to a unit, each with its cost and whether it is a ford."""
        return self._terrain_costs(unit).steps

    def regions(self, unit: Unit) -> Cells:
        """A number for each cell, shared by those between which a unit has a way."""
        return self._terrain_costs(unit).regions

    def is_open(self, unit: Unit, cell: int) -> bool:
        """Whether a unit has any way to a hex."""
        regions = self._terrain_costs(unit).region_of
        return regions[cell] == regions[unit.cell]

    def straight(self, unit: Unit, start: int, goal: int) -> tuple[float, list[int]]:
        """The cost of the straight way, infinite if barred or through a ford, and its later hexes."""
        return self._terrain_costs(unit).straight(start, goal)

    def hexes_to(self, goal: int) -> Costs:
        """From each hex, whatever the ground."""
        return self._ground.goal_distances.hexes[goal]

    def costs_toward(self, unit: Unit, goal: int, start: int) -> Costs:
        """The cost from each hex to a goal on an empty board. Further off than `start` it may be infinite."""
        return self._ground.goal_distances.toward(self._terrain_costs(unit), goal, start).by_cell

    def way_toward(self, unit: Unit, goal: int, start: int) -> tuple[float, list[int]]:
        """That cost from `start`, and the hexes on the way. There are none if it is infinite."""
        costs = self._ground.goal_distances.toward(self._terrain_costs(unit), goal, start)
        cost = costs.by_cell[start]
        return cost, costs.way_from(start) if cost < math.inf else []

    def is_close(self, unit: Unit, cell: int, other: int) -> bool:
        """Whether for such a unit no river, cliff or border lies between two hexes."""
        return self._terrain_costs(unit).joined[cell, other]

    def route(
        self, unit: Unit, goal: int, speed: int, toll: Callable[[int], float], tolled: Iterable[int]
    ) -> list[int]:
        """The quickest way, if leaving a hex costs its `toll` too. That is 0 outside the hexes `tolled`."""
        terrain_costs = self._terrain_costs(unit)
        return routes.quickest(self._ground, terrain_costs, speed, unit.cell, goal, toll, tolled)

    def turns_along(self, unit: Unit, route: Sequence[int]) -> Iterator[int]:
        """For each hex of a route, how many turns a unit takes to get there."""
        return movement.turns_along(self._ground, self.known, unit, route)

    def visible(self) -> set[int]:
        return set(np.flatnonzero(self.view.sight).tolist())

    def rays(self, cells: Sequence[int], radius: int) -> tuple[Cells, Cells]:
        """`in_view` as an array, a row a hex and padded with that hex, and each column's range."""
        return self._ground.sight.rays(cells, radius)

    def is_watched(self, unit: Unit) -> bool:
        """Whether an enemy in sight has a unit in view, so that it cannot hide."""
        return bool(self._watched[unit.cell])

    @cached_property
    def _watched(self) -> Mask:
        return fog.watchers_sight(self._ground, self.known, self.side)

    def in_sector(self, unit: Unit, cell: int) -> bool:
        return self._ground.sight.in_sector(unit.cell, unit.facing or 0, cell)

    def direct_reach(self, unit: Unit) -> frozenset[int]:
        """Where a unit's direct fire reaches."""
        return shots.reach(self._ground, unit)

    def dice(self, unit: Unit, order: str, target_kind: str, cell: int | None = None) -> int:
        """How many dice a unit throws at a kind of target, under an order such as "fire" or "assault"."""
        return shots.throw_of(self._ground, FIRE_MODES[order], unit, target_kind, cell)[0]

    def accuracy(self, unit: Unit, order: str, cell: int) -> int:
        """The highest die that hits a target in sight."""
        return shots.accuracy_of(self._ground, FIRE_MODES[order], unit, cell, True)[0]

    def defence(self, unit: Unit) -> int:
        """The hits that a unit cancels in each throw against it."""
        return shots.defence_total(self._ground, unit)

    def shells_left(self, unit: Unit) -> int | None:
        """The volleys that one of its guns has. None if it has no limit."""
        return shells.shells_left(self._ground, unit)

    def morale(self, unit: Unit) -> str:
        """Its formation is "halted" once it stops attacking, "broken" once it gives way, and "" before."""
        return self.known.stage(unit)

    def may_step(self, unit: Unit, here: int, cell: int) -> bool:
        """Whether its formation's morale allows a step, among the enemies in sight."""
        return not (self._enemy_fire.closes_in(here, cell) and self.morale(unit))

    def crossing_ends(self, owner: str) -> list[int]:
        """The hexes that adjoin a side's standing crossings."""
        ground = self._ground
        ends = sorted({cell for pair, _ in ground.crossings.values() for cell in pair})
        return [cell for cell in ends if ground.enemy_crossing(self.known, ground.enemy[owner], cell)]

    def can_demolish(self, unit: Unit) -> bool:
        return scoring.can_demolish(self._ground, self.known, unit) is not None

    def is_damaged(self, end: int) -> bool:
        """Whether a crossing that a hex adjoins has lost strength."""
        crossings, whole = self._ground.crossings.items(), self.params.crossing_strength
        return any(end in pair and self.known.crossings[key].strength < whole for key, (pair, _) in crossings)

    def can_mend(self, unit: Unit) -> bool:
        """Whether it would mend its side's damaged crossing by standing where it is."""
        return scoring.can_mend(self._ground, self.known, unit) is not None

    def crossing_shot(self, gun: Unit, end: int) -> Shot | None:
        """A gun's direct fire on the enemy crossing that a hex adjoins, if it is in reach."""
        key = self._ground.enemy_crossing(self.known, self.side, end)
        return None if key is None else fire.crossing_shot(self._ground, gun, key)

    def bombing_share(self, end: int) -> float:
        """How much of what is left of the enemy crossing that a hex adjoins such a hit destroys."""
        key = self._ground.enemy_crossing(self.known, self.side, end)
        return min(1, fire.bombing_damage(self._ground) / self.known.crossings[key].strength) if key else 0

    def bombing_chance(self, order: str) -> float:
        """That "bomb_low", "bomb_high" or an indirect "shell_crossing" hits a crossing."""
        return fire.bombing_chance(self._ground, order)
