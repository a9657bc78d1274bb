"""The pieces of a scenario, and the part of it that every side may know."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Annotated, Any

from pydantic import Field, JsonValue, StringConstraints, TypeAdapter, ValidationError

from lab.base.errors import BadInputError, invalid
from lab.base.limits import MAX_UNITS
from lab.base.records import Record
from lab.board.board import Board
from lab.board.hexes import Edge, Hex, Mask
from lab.board.terrain_types import Colour
from lab.scenario.armies import Contingent, UnitType
from lab.scenario.directives import Directive
from lab.scenario.events import ScenarioEvent
from lab.scenario.formations import ChainOfCommand
from lab.scenario.placements import Mission
from lab.scenario.weather import Factors

UMPIRE = "umpire"
MAX_RADIUS = 500
Name = Annotated[str, StringConstraints(max_length=200)]
Id = Annotated[str, StringConstraints(min_length=1, max_length=200)]


class Side(Record):
    edge: Edge
    name: Name
    colour: Colour
    briefing: str = ""


class UnitSpec(Record):
    """A unit as a scenario sets it up. `traits` belong to the rule set, such as a posture."""

    id: Id
    side: str
    kind: str
    at: Hex | None
    strength: int | None = Field(None, ge=1, le=1000)
    name: Name = ""
    formation: Name = ""
    leader: Name = ""
    size: str = ""
    note: str = ""
    # The times at which it comes onto the board, at `at`, and at which it is taken off.
    arrives: int | None = Field(default=None, ge=1, le=10**6)
    withdraws: int | None = Field(default=None, ge=1, le=10**6)
    # One of the scenario's own types, whose base is then its `kind`.
    unit_type: str = ""
    contingent: str = ""
    traits: dict[str, JsonValue] = Field(default_factory=dict)

    def arguments(self) -> dict[str, Any]:
        """What `Scenario.add_unit` takes, besides the id, to make this unit again."""
        fields = self.model_dump(exclude={"id", "traits", "unit_type"})
        return {**self.traits, **fields, "kind": self.unit_type or self.kind}


class Site(Record):
    """A fort, depot, objective or the like, printed on the map for all to see."""

    kind: str
    at: Hex
    side: str | None = None
    name: Name = ""
    note: str = ""
    # A crossing lies on the hexside toward this hex, and these kinds of unit cannot use it.
    toward: Hex | None = None
    bars: tuple[str, ...] = ()
    # An objective counts as so many, lapses unless it is taken by a time, and may be for some troops only.
    value: int = Field(default=1, ge=1, le=100)
    deadline: int | None = Field(default=None, ge=1, le=10**6)
    formation: Name = ""
    # A source of supply may feed this contingent alone.
    contingent: str = ""


class Estimate(Record):
    """Enemy units that `side` is told to expect within `radius` hexes of `at`. It may be wrong."""

    side: str
    kind: str
    at: Hex | None
    radius: int = Field(3, ge=0, le=MAX_RADIUS)
    count: int = Field(1, ge=1, le=MAX_UNITS)
    strength: int | None = Field(None, ge=1, le=1000)
    formation: Name = ""
    arrives: int | None = Field(default=None, ge=1, le=10**6)
    traits: dict[str, JsonValue] = Field(default_factory=dict)


class Calendar(Record):
    """The historical time of step 0, and how much of it a step stands for.

    `Calendar(start="1905-02-20 06:00", minutes_per_step=24)`. A scenario also takes these as a dict.

    Time zones play no part: both battles predate the clocks that computers can convert.
    """

    start: datetime
    minutes_per_step: float = Field(gt=0, le=525_600)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise invalid("The calendar", error) from None

    def date(self, time: int) -> datetime:
        room = (datetime.max - self.start.replace(tzinfo=None)) // timedelta(minutes=1)
        return self.start + timedelta(minutes=min(time * self.minutes_per_step, room))


def time_of(calendar: Calendar | None, day: str | date) -> int:
    """The first step at or after a date, such as "1905-02-27" or "1939-07-03 11:00"."""
    if calendar is None:
        raise BadInputError("This scenario has no calendar, so give a time as a number of steps.")
    try:
        moment = TypeAdapter(datetime).validate_python(day)
    except ValidationError:
        raise BadInputError(
            f'{day!r:.60} is not a date such as "1905-02-27" or "1939-07-03 11:00".'
        ) from None
    since = moment.replace(tzinfo=None) - calendar.start.replace(tzinfo=None)
    return max(0, math.ceil(since / timedelta(minutes=1) / calendar.minutes_per_step))


@dataclass(frozen=True)
class Setting:
    """A scenario without its units. A side's rules and views hold the part that is `known_to` it."""

    name: str
    description: str
    board: Board
    sides: Mapping[str, Side]
    sites: tuple[Site, ...]
    zones: Mapping[str, Mask]
    calendar: Calendar | None
    start_time: int
    mission: Mission | None
    params: Any
    side_params: Mapping[str, Any]
    # The side that it was made for, or None for the umpire.
    viewer: str | None = None
    plans: Mapping[str, Mapping[str, tuple[Hex, ...]]] = field(default_factory=dict)
    estimates: tuple[Estimate, ...] = ()
    # In a simulation nobody reads the events, so the rules need not word them.
    quiet: bool = False
    chain: ChainOfCommand = field(default_factory=ChainOfCommand)
    # The plan that a bot starts with.
    directives: tuple[Directive, ...] = ()
    events: tuple[ScenarioEvent, ...] = ()
    unit_types: Mapping[str, UnitType] = field(default_factory=dict)
    contingents: Mapping[str, Contingent] = field(default_factory=dict)
    # The weathers and lights whose factors the scenario changes.
    weathers: Mapping[str, Factors] = field(default_factory=dict)

    def known_to(self, side: str) -> "Setting":
        """Without the enemy's zones, chain of command, plans, estimates and secret events, or any surprise.

        Nor does a side learn which of the enemy's troops must take an objective.
        Rules share caches by `viewer`, so the enemy whom a side imagines keeps that side as his viewer.
        """
        return replace(
            self,
            viewer=self.viewer or side,
            sites=tuple(
                site.model_copy(update={"formation": ""}) if site.formation and site.side != side else site
                for site in self.sites
            ),
            zones={key: zone for key, zone in self.zones.items() if key.partition("/")[0] == side},
            plans={side: self.plans.get(side, {})},
            estimates=tuple(estimate for estimate in self.estimates if estimate.side == side),
            chain=self.chain.known_to(side),
            directives=tuple(directive for directive in self.directives if directive.side == side),
            events=tuple(event for event in self.events if event.is_foreseen_by(side)),
        )

    def symbol_of(self, unit: Any) -> str:
        """The name of the symbol on a counter. The records of a user's own rule set may have no type."""
        own = self.unit_types.get(getattr(unit, "unit_type", ""))
        return (own and own.symbol) or str(unit.kind)

    def colour_of(self, unit: Any) -> str:
        """That of its contingent, or else that of its side."""
        return (self.contingents.get(getattr(unit, "contingent", "")) or self.sides[unit.side]).colour

    def time_of(self, day: str | date) -> int:
        return time_of(self.calendar, day)

    @property
    def objective_cells(self) -> set[int]:
        return {self.board.grid.cell(site.at) for site in self.sites if site.kind == "objective"}
