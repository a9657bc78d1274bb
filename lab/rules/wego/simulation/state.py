"""The records of a game in simultaneous turns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from lab.base.records import Record
from lab.engine.objectives import Deadline
from lab.engine.own_armies import ContingentName, UnitTypeName
from lab.engine.sightings import Sighting
from lab.engine.state import Cell, SideId, State
from lab.rules.wego.simulation.cards import Kind

Direction: TypeAlias = Annotated[int, Field(ge=0, le=5)]
Supply: TypeAlias = Literal["full", "truck", "none"]
Stage: TypeAlias = Literal["", "halted", "broken"]
_ID = attrgetter("id")
COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")


class Traits(Record):
    """A unit's part in a scenario's special rules."""

    card: str = Field("", description="Its card, if not that of its kind")
    zone: str = Field("", description="The named zone in which it deploys (K8)")
    facing: Direction | None = Field(None, description="Its sector: 0 is north, and on clockwise to 5")
    main: bool = Field(False, description="The main headquarters, whose loss scores for the enemy (K3)")
    hidden: bool = Field(False, description="Starts unseen, as if in ambush (K9)")
    held_back: bool = Field(False, description="Cannot move until an advance unit finds the enemy (K16)")
    advance: bool = Field(False, description="Releases the units held back when it finds the enemy (K16)")
    creeps: bool = Field(False, description="Stays hidden while it moves a hex a turn (K17)")
    auxiliary: bool = Field(False, description="Gets none of its side's fortitude bonus (K18)")


class Unit(NamedTuple):
    """An enemy's record holds only what can be seen of it: `supply` and `facing` are None there."""

    id: str
    side: SideId
    kind: Kind
    card: str
    at: Cell | None
    strength: int
    name: str = ""
    formation: str = ""
    leader: str = ""
    size: str = ""
    entrenched: bool = False
    # The turn in which it was suppressed.
    suppressed: int | None = None
    main: bool = False
    hidden: bool = False
    held_back: bool = False
    # Set on an advance unit: the cards of the units that can take its place.
    advance: tuple[str, ...] = ()
    creeps: bool = False
    auxiliary: bool = False
    zone: str = ""
    # Where it goes back to if it is lifted during set-up and not placed again.
    home: Cell | None = None
    supply: Supply | None = None
    facing: Direction | None = None
    # With no order a unit defends. Only a move outlasts its turn.
    order: str = ""
    target: Cell | None = None
    route: tuple[Cell, ...] = ()
    # The turn in which it last fired directly, and the first in which an aircraft can fly again.
    fired: int | None = None
    ready: int = 0
    # These hold for the present turn: the hexes passed, whether it owes a test, has used its sector fire,
    # and began the turn able to demolish.
    trail: tuple[Cell, ...] = ()
    shaken: bool = False
    reacted: bool = False
    primed: bool = False
    # The turns at whose end it comes onto the board, at `home`, and is taken off.
    arrives: int | None = None
    withdraws: int | None = None
    # The volleys that a gun is short of its full stock, and whether the unit is breaking off this turn.
    spent: int = 0
    breaking_off: bool = False
    # A unit of one of the scenario's own types has the card of that name.
    unit_type: UnitTypeName = ""
    contingent: ContingentName = ""

    def changed(self, fields: dict[str, Any]) -> "Unit":
        """As `_replace`, which is slow for a record of this length."""
        values = list(self)
        for name, value in fields.items():
            values[_FIELD_INDEX[name]] = value
        return tuple.__new__(Unit, values)

    @property
    def cell(self) -> int:
        """The hex of a unit that is on the board."""
        assert self.at is not None
        return self.at

    @property
    def end(self) -> int:
        """Where it will stand once its move is done."""
        return self.route[-1] if self.route else self.cell

    @property
    def defending(self) -> bool:
        return self.suppressed is None and self.order in ("", "defend", "ambush", "hold_fire")


if not TYPE_CHECKING:
    # The same value without the check, at a fifth of the cost.
    Unit.cell = Unit.at
_FIELD_INDEX = {name: i for i, name in enumerate(Unit._fields)}


class Trench(NamedTuple):
    id: str
    side: SideId
    kind: Literal["trench", "tank_trench"]
    at: Cell | None
    name: str
    formation: str = "Trenches"
    leader: str = ""
    size: str = ""
    strength: int = 0


class Crossing(NamedTuple):
    """Keyed by the numbers of its two hexes. It is destroyed at strength 0."""

    strength: int


class Holding(NamedTuple):
    """Keyed by attacker and hex number: a victory point that its attacker holds, and its value."""

    side: SideId
    value: int = 1


class Scouting(NamedTuple):
    """What an aircraft has seen, until the next air phase."""

    side: SideId
    at: Cell
    radius: int


class Score(NamedTuple):
    ground: int = 0
    final_ground: int = 0
    crossing: int = 0
    headquarters: int = 0
    tanks: int = 0
    aircraft: int = 0
    long_range: int = 0
    other_units: int = 0
    exits: int = 0


class Force(NamedTuple):
    """A side's ground strength, arrivals included, and what has become of it. Only that side knows it."""

    strength: int
    # False if the scenario gives the side no supply unit, truck or source.
    needs_supply: bool = True
    lost: int = 0
    exited: int = 0
    # All the strength, aircraft included, that has left the board alive.
    departed: int = 0


class Morale(NamedTuple):
    """The combat strength and losses of a formation or contingent. Only its own side knows it."""

    side: SideId
    formation: str
    strength: int
    lost: int = 0
    stage: Stage = ""
    # Set if it is that of a whole contingent.
    contingent: ContingentName = ""


def morale_key(unit: Unit, *, by_contingent: bool) -> str:
    return f"{unit.side}//{unit.contingent}" if by_contingent else f"{unit.side}/{unit.formation}"


@dataclass
class TurnState(State):
    units: dict[str, Unit] = field(default_factory=dict)
    trenches: dict[str, Trench] = field(default_factory=dict)
    crossings: dict[str, Crossing] = field(default_factory=dict)
    holdings: dict[str, Holding] = field(default_factory=dict)
    scouting: dict[str, Scouting] = field(default_factory=dict)
    sightings: dict[str, Sighting] = field(default_factory=dict)
    scores: dict[SideId, Score] = field(default_factory=dict)
    forces: dict[SideId, Force] = field(default_factory=dict)
    awaited: dict[str, Unit] = field(default_factory=dict)
    morale: dict[str, Morale] = field(default_factory=dict)
    deadlines: dict[str, Deadline] = field(default_factory=dict)

    def change(self, unit_id: str, **fields: Any) -> Unit:
        unit = self.units[unit_id]
        for name, value in fields.items():
            if getattr(unit, name) != value:
                unit = self.units[unit_id] = unit.changed(fields)
                break
        return unit

    def ground_units(self, side: str | None = None) -> list[Unit]:
        """By id, so that no rule depends on the order in which a scenario lists them."""
        units = self.units.values()
        return sorted([u for u in units if u.at is not None and (side is None or u.side == side)], key=_ID)

    def armies(self, sides: Iterable[str]) -> dict[str, list[Unit]]:
        """Each side's units on the board, in no order that a rule may rely on."""
        units = self.units.values()
        return {side: [u for u in units if u.side == side and u.at is not None] for side in sides}

    def in_sight_of(self, side: str) -> set[str]:
        """The ids of the enemies that a side sees."""
        return {s.unit for s in self.sightings.values() if s.lost_at is None and s.knower == side}

    def stacks(self, side: str | None) -> dict[int, list[Unit]]:
        stacks: dict[int, list[Unit]] = {}
        for unit in self.ground_units(side):
            stacks.setdefault(unit.cell, []).append(unit)
        return stacks

    def stacks_at(self, cells: Iterable[int]) -> dict[int, list[Unit]]:
        """The units of either side on each of these hexes."""
        stacks: dict[int, list[Unit]] = {cell: [] for cell in cells}
        for unit in sorted([u for u in self.units.values() if u.at in stacks]) if stacks else ():
            stacks[unit.cell].append(unit)
        return stacks

    def ordered_to(self, *orders: str) -> list[Unit]:
        return sorted([unit for unit in self.units.values() if unit.order in orders])

    def roster(self) -> list[Unit]:
        """The units in play, and those still to arrive."""
        return [*self.units.values(), *self.awaited.values()]

    def needs_supply(self, side: str) -> bool:
        return side not in self.forces or self.forces[side].needs_supply

    def morale_key(self, unit: Unit) -> str:
        """That of its contingent, if that has a morale of its own, and otherwise that of its formation."""
        if unit.contingent and (key := morale_key(unit, by_contingent=True)) in self.morale:
            return key
        return morale_key(unit, by_contingent=False)

    def stage(self, unit: Unit) -> Stage:
        """How far the morale of its formation has gone."""
        return morale.stage if (morale := self.morale.get(self.morale_key(unit))) else ""

    def tally(self, side: str, count: str, strength: int) -> None:
        if force := self.forces.get(side):
            self.forces[side] = force._replace(**{count: getattr(force, count) + strength})

    def award(self, side: str, source: str, points: int) -> None:
        score = self.scores[side]
        self.scores[side] = score._replace(**{source: getattr(score, source) + points})


NO_ORDER: dict[str, Any] = {"order": "", "target": None, "route": ()}
