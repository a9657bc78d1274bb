"""K11 to K15: where each kind of unit can go, and what room it needs."""

import copy
import math
from collections.abc import Iterable
from typing import Any

from lab.base.errors import unknown
from lab.board.features import Link
from lab.board.hexes import Mask, link
from lab.board.sight import COVER, Heights
from lab.engine.battlefield import Battlefield
from lab.engine.objectives import ObjectiveTerms
from lab.engine.own_armies import OwnArmies
from lab.engine.weather import conditions, scaled
from lab.rules.wego.simulation.cards import STACKS_AS_ARMOUR, VEHICLES, Card
from lab.rules.wego.simulation.ground_tables import Mobility, ground_tables
from lab.rules.wego.simulation.params import TurnParams
from lab.rules.wego.simulation.state import Morale, TurnState, Unit
from lab.rules.wego.simulation.terrain_costs import TerrainCosts
from lab.rules.wego.simulation.unit_index import UnitIndex
from lab.scenario.armies import Contingent
from lab.scenario.setting import Setting, Site
from lab.scenario.weather import Conditions

_BARRED = (math.inf, False)


def _figures(contingent: Contingent) -> dict[str, Any]:
    """Its own figures, as parameters."""
    supply = dict.fromkeys(("supply_radius", "source_radius"), contingent.supply_range)
    morale = {"halt_losses": contingent.shaken_at or 0, "give_way_losses": contingent.broken_at or 0}
    return {"hq_radius": contingent.command_radius, **supply, **(morale if contingent.has_morale else {})}


class Ground(Battlefield):
    """On a clear day. `under` gives the same ground in a state's weather and light."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.params: TurnParams = setting.params
        self.side_params: dict[str, TurnParams] = dict(setting.side_params)
        heights = Heights(self.params.eye_metres, self.params.cover_metres, self.params.hill_metres)
        self._tables = ground_tables(self.board, heights, setting.viewer)
        self.sight, self.goal_distances = self._tables.sight, self._tables.goal_distances
        self.crossings: dict[str, tuple[Link, Site]] = {}
        for site in setting.sites:
            if site.kind == "crossing" and site.toward is not None:
                pair = link(self.grid.cell(site.at), self.grid.cell(site.toward))
                self.crossings["-".join(map(self.grid.label, pair))] = (pair, site)
        self.sources = {side: self.sites("supply", side) for side in self.sides}
        self.exits = {side: self.sites("exit", side) for side in self.sides}
        self.points = frozenset(cell for cells in self.objectives.values() for cell in cells)
        self.labels, self.places, self.hills = self._tables.labels, self._tables.places, self._tables.hills
        self.own, self.terms = OwnArmies(setting), ObjectiveTerms(self)
        self._contingent_params: dict[str, TurnParams] = self.own.params(_figures)
        self.forts = {side: self._fort_cells(side) for side in self.sides}
        self.covers = {*COVER, *(name for name, own in self.own.terrains.items() if own.cover)}
        # By terrain, the hexes that it adds to sight, if any.
        self.lookouts = {name: own.sight for name, own in self.own.terrains.items() if own.sight}
        self.with_zoc = {name for name, own in self.own.types.items() if own.zoc}
        # The cards on a clear day. A type's is made from the card of its own name, or else from its base's.
        self.printed_cards = dict(self.params.cards)
        for name, own in self.own.types.items():
            cards = (self.params.cards.get(key) for key in (name, own.base))
            if card := next((card for card in cards if card and card.kind == own.base), None):
                self.printed_cards[name] = card.of_type(own)
        self.ranges = {name: card.range for name, card in self.printed_cards.items()}
        self._by_weather: dict[Conditions, Ground] = {}
        self._set_weather(conditions(TurnState()))
        self.index = UnitIndex()
        self._asked: dict[tuple[object, ...], TerrainCosts] = {}
        self._crossings_at: dict[int, list[str]] = {}
        for key, (pair, _) in sorted(self.crossings.items()):
            for cell in pair:
                self._crossings_at.setdefault(cell, []).append(key)

    def _fort_cells(self, side: str) -> set[int]:
        radius = self.side_params[side].fort_radius
        return {cell for fort in self.sites("fort", side) for cell in self.sight.disc[fort, radius]}

    def _set_weather(self, weather: Conditions) -> None:
        self.weather = weather
        # The dice of each kind of throw, and the words for them, once `shots` has worked them out.
        self.throws: dict[tuple[object, ...], tuple[int, str]] = {}
        self.cards: dict[str, Card] = dict(self.printed_cards)
        for name, card in self.printed_cards.items() if weather.effects else ():
            figures = {
                "sight": scaled(card.sight, weather.sight),
                "speed": scaled(card.speed, weather.movement),
            }
            self.cards[name] = card.model_copy(update=figures)
        self.sights = {name: card.sight for name, card in self.cards.items()}

    def under(self, state: TurnState) -> "Ground":
        """With each card's sight and speed as the weather leaves them."""
        if (weather := conditions(state)) == self.weather:
            return self
        if weather not in self._by_weather:
            self._by_weather[weather] = copy.copy(self)
            self._by_weather[weather]._set_weather(weather)
        return self._by_weather[weather]

    def setting_up(self, state: TurnState) -> bool:
        return state.time == self.setting.start_time and not self.setting.mission

    def card(self, unit: Unit) -> Card:
        try:
            return self.cards[unit.card]
        except KeyError:
            raise unknown("card", unit.card, self.cards) from None

    def params_of(self, unit: Unit | Morale) -> TurnParams:
        """Those of its side, with its contingent's own figures."""
        return self._contingent_params[unit.contingent] if unit.contingent else self.side_params[unit.side]

    def sight_of(self, unit: Unit) -> int:
        return max(1, self.card(unit).sight + self.lookouts.get(self.terrain[unit.cell], 0))

    def has_cover(self, side: str, cell: int) -> bool:
        """Whether a side can lie in ambush there."""
        return self.terrain[cell] in self.covers or cell in self.forts[side]

    def bars(self, unit: Unit, cell: int) -> bool:
        """Whether a hex is closed to a unit's type. One that a road runs through is not."""
        closed = self.own.effect(unit, self.terrain[cell]).movement == 0
        return closed and not any(link(cell, n) in self.board.road_links for n in self.grid.neighbours[cell])

    def zone(self, side: str, name: str | None) -> Mask | None:
        return self.setting.zones.get(f"{side}/{name}" if name else side)

    def enemy_crossing(self, state: TurnState, side: str, cell: int) -> str | None:
        """The standing enemy crossing that a hex adjoins."""
        for key in self._crossings_at.get(cell, ()):
            if self.crossings[key][1].side != side and state.crossings[key].strength:
                return key
        return None

    def crossing_name(self, key: str) -> str:
        return self.crossings[key][1].name or f"crossing {key}"

    def terrain_costs(self, state: TurnState, unit: Unit) -> TerrainCosts:
        asked = (unit.kind, unit.unit_type, unit.side, *state.crossings.items())
        if asked not in self._asked:
            closed = frozenset(
                pair
                for key, (pair, site) in self.crossings.items()
                if unit.kind in site.bars or not state.crossings[key].strength
            )
            spans, params = (
                frozenset(pair for pair, _ in self.crossings.values()) - closed,
                self.side_params[unit.side],
            )
            ways = (
                params.rough_cost,
                params.climb_cost,
                params.shallow_rivers,
                self.own.movement(unit.unit_type),
            )
            self._asked[asked] = self._tables.terrain_costs[
                Mobility(unit.kind in VEHICLES, params.crosses_border, spans, closed, *ways)
            ]
        return self._asked[asked]

    def step(self, state: TurnState, unit: Unit, a: int, b: int) -> tuple[float, bool]:
        """The cost of one step, infinite if it is barred, and whether it is a ford."""
        return self.terrain_costs(state, unit).steps[a].get(b, _BARRED)

    def limit(self, unit: Unit) -> int:
        return self.params.stack_armour if unit.kind in STACKS_AS_ARMOUR else self.params.stack_infantry

    def fits(self, unit: Unit, stack: Iterable[Unit]) -> bool:
        armour, room = unit.kind in STACKS_AS_ARMOUR, self.limit(unit)
        for other in stack:
            room -= other.id != unit.id and (other.kind in STACKS_AS_ARMOUR) == armour
        return room > 0

    @property
    def stacking_rule(self) -> str:
        return (
            f"a hex holds {self.params.stack_infantry} infantry and {self.params.stack_armour} armour (K11)"
        )
