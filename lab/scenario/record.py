"""A scenario's record: what really happened, as facts that games can be held against.

Places are longitudes and latitudes, and times are dates, so a record outlives a change of grid or clock.
"""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Protocol, TypeAlias

from pydantic import BeforeValidator, Field, StringConstraints

from lab.base.errors import BadInputError, LabError, unknown
from lab.base.records import Record, checked
from lab.base.words import as_subject
from lab.board.board import Board
from lab.scenario.formations import ChainOfCommand
from lab.scenario.problems import Problem
from lab.scenario.registry import rules_called
from lab.scenario.setting import Calendar, Id, Name, Side, Site, UnitSpec

MAX_FACTS = 500


def _checked_date(given: Any) -> str:
    text = f"{given:%F %R}" if isinstance(given, datetime) else str(given).strip()
    if not re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", text) or not 2 < int(text[:4]) < 9990:
        raise ValueError('write a date as "1905-03-10" or "1939-07-03 11:00"')
    datetime.fromisoformat(text)
    return text


Date: TypeAlias = Annotated[str, BeforeValidator(_checked_date)]
Lon: TypeAlias = Annotated[float, Field(ge=-180, le=180)]
Lat: TypeAlias = Annotated[float, Field(ge=-85, le=85)]
Text: TypeAlias = Annotated[str, StringConstraints(max_length=1000)]


def span(day: str) -> tuple[datetime, datetime]:
    """The first and last minute of a fact's date. One without a time stands for the whole day."""
    start = datetime.fromisoformat(day)
    return start, start if " " in day else start + timedelta(hours=23, minutes=59)


def spoken(day: str) -> str:
    """As in "10 Mar 1905" or "3 Jul 1939, 09:45"."""
    start, _ = span(day)
    return f"{start.day} {start:%b %Y}" + f", {start:%H:%M}" * (" " in day)


class _Fact(Record):
    side: Id
    source: Text = ""
    note: Text = ""


class Position(_Fact):
    """The centre of a formation on a date, or at the end of that day if it has no time."""

    kind: Literal["position"] = "position"
    formation: Id
    date: Date
    lon: Lon
    lat: Lat
    uncertainty_km: float = Field(ge=0, le=1000)


class _Place(_Fact):
    """A side holds a place from when it alone has troops within `radius_km`, until its enemy alone does."""

    place: Id
    lon: Lon
    lat: Lat
    radius_km: float = Field(0, ge=0, le=100)


class Taken(_Place):
    """When a side first took a place or, with `for_good`, took it never to lose it."""

    kind: Literal["taken"] = "taken"
    date: Date
    uncertainty_hours: float = Field(0, ge=0, le=10_000)
    for_good: bool = False


class Held(_Place):
    """A side held a place at the end or, with `throughout`, never lost it."""

    kind: Literal["held"] = "held"
    throughout: bool = False


class Losses(_Fact):
    """The share of its strength that a side lost, or that some `kinds` of unit or a `formation` did."""

    kind: Literal["losses"] = "losses"
    share: float = Field(ge=0, le=1)
    uncertainty: float = Field(0, ge=0, le=1)
    formation: Name = ""
    kinds: tuple[Id, ...] = Field((), max_length=50)


class Winner(_Fact):
    kind: Literal["winner"] = "winner"


class Survives(_Fact):
    """None of these units, given by id, was destroyed. `name` is what to call them together."""

    kind: Literal["survives"] = "survives"
    units: tuple[Id, ...] = Field(min_length=1, max_length=100)
    name: Name = ""


class Stands(_Fact):
    """A side's crossing, given by name, was not destroyed."""

    kind: Literal["stands"] = "stands"
    crossing: Id


Fact: TypeAlias = Position | Taken | Held | Losses | Winner | Survives | Stands
FACTS: dict[str, type[Fact]] = {
    "position": Position,
    "taken": Taken,
    "held": Held,
    "losses": Losses,
    "winner": Winner,
    "survives": Survives,
    "stands": Stands,
}
Facts: TypeAlias = Annotated[
    tuple[Annotated[Fact, Field(discriminator="kind")], ...], Field(max_length=MAX_FACTS)
]


class Recorded(Protocol):
    """What a record needs of its scenario."""

    board: Board
    rules: str
    sides: dict[str, Side]
    units: dict[str, UnitSpec]
    sites: list[Site]
    calendar: Calendar | None
    record: tuple[Fact, ...]

    @property
    def chain(self) -> ChainOfCommand: ...


def make_fact(scenario: Recorded, kind: str, values: Mapping[str, Any]) -> Fact:
    """A checked fact. It may give a hex `at` for `lon` and `lat`, and a place on the map needs neither."""
    if not isinstance(kind, str) or kind not in FACTS:
        raise unknown("kind of fact", kind, FACTS)
    given, board = dict(values), scenario.board
    if "lon" in FACTS[kind].model_fields and not given.keys() & {"lon", "lat"}:
        at = given.pop("at", None) or (_find(scenario, given["place"]) if "place" in given else None)
        if at is not None:
            given["lon"], given["lat"] = (round(degrees, 5) for degrees in board.lon_lat(at))
    fact = checked(FACTS[kind], f"The {kind} fact", given)
    check_fact(scenario, fact)
    return fact


def _find(scenario: Recorded, place: str) -> Any:
    return next((site.at for site in scenario.sites if site.name == place), None) or scenario.board.find(
        place
    )


def check_fact(scenario: Recorded, fact: Fact) -> None:
    """Raise if a fact names something that the scenario lacks."""
    if fact.side not in scenario.sides:
        raise unknown("side", fact.side, scenario.sides)
    whose = scenario.sides[fact.side].name
    units = {unit.id: unit for unit in scenario.units.values() if unit.side == fact.side}
    if isinstance(fact, Position | Taken) and scenario.calendar is None:
        raise BadInputError("A dated fact needs the scenario to have a calendar.")
    if isinstance(fact, Position | Losses) and fact.formation:
        names = scenario.chain.names(units.values(), fact.side)
        if fact.formation not in names:
            raise unknown(f"formation of {whose} called", fact.formation, names)
    match fact:
        case Taken() | Held():
            scenario.board.hex_at(lon=fact.lon, lat=fact.lat)
        case Losses():
            for kind in set(fact.kinds) - set(rules_called(scenario.rules).kinds):
                raise unknown("kind of unit", kind, rules_called(scenario.rules).kinds)
        case Survives():
            for unit_id in set(fact.units) - units.keys():
                raise unknown(f"unit of {whose} with the id", unit_id, units)
        case Stands():
            names = [s.name for s in scenario.sites if (s.kind, s.side) == ("crossing", fact.side)]
            if fact.crossing not in names:
                raise unknown(f"crossing of {whose} called", fact.crossing, names)


def fault_of(scenario: Recorded, fact: Fact) -> str:
    """Why games of a scenario cannot be held against a fact, as when a what-if removes its formation."""
    try:
        check_fact(scenario, fact)
    except LabError as error:
        return str(error)
    return ""


def record_warnings(scenario: Recorded) -> list[Problem]:
    faults = dict.fromkeys(filter(None, (fault_of(scenario, fact) for fact in scenario.record)))
    return [Problem(f"A fact of the record cannot be checked. {fault}", blocks=False) for fault in faults]


def stated(fact: Fact) -> str:
    """A fact's value, with its uncertainty."""
    match fact:
        case Position(lon=lon, lat=lat):
            return (
                f"{abs(lat):.2f}°{'NS'[lat < 0]} {abs(lon):.2f}°{'EW'[lon < 0]} ±{fact.uncertainty_km:g} km"
            )
        case Taken():
            return spoken(fact.date) + f" ±{fact.uncertainty_hours:g} h" * bool(fact.uncertainty_hours)
        case Losses():
            return f"{fact.share:.0%}" + f" ±{fact.uncertainty * 100:.3g}" * bool(fact.uncertainty)
    return "Yes"


def title_of(scenario: Recorded, fact: Fact) -> str:
    """What a fact is about, without its value."""
    side = scenario.sides[fact.side].name if fact.side in scenario.sides else fact.side
    match fact:
        case Position():
            return f"{fact.formation} ({side}), {spoken(fact.date)}"
        case Taken():
            return f"{fact.place} taken by {as_subject(side)}"
        case Held():
            return (
                f"{fact.place} {'never lost' if fact.throughout else 'held at the end'} by {as_subject(side)}"
            )
        case Losses():
            kinds = " and ".join(kind.replace("_", " ") for kind in fact.kinds)
            return f"Losses of {f'{fact.formation} ({side})' if fact.formation else as_subject(side)}" + (
                f": {kinds}" if kinds else ""
            )
        case Winner():
            return f"Victory for {as_subject(side)}"
        case Survives():
            names = [scenario.units[u].name if u in scenario.units else u for u in fact.units]
            return f"Not lost: {fact.name or ', '.join(names)}"
        case Stands():
            return f"Not destroyed: {fact.crossing} ({side})"
