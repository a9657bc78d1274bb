"""The changing part of a game: tables of immutable records.

A rule changes a record by replacing it. So a checkpoint is a shallow copy, and a step's changes are the
entries that are no longer the same object.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import compress
from operator import is_not
from typing import Annotated, Any, Literal, NamedTuple, Protocol, Self, TypeAlias

from pydantic import AfterValidator, PlainSerializer, PlainValidator, PositiveFloat, ValidationInfo

from lab.base.errors import unknown
from lab.scenario.directives import Directive
from lab.scenario.weather import CLEAR, DAY, Light, Weather

Changes: TypeAlias = dict[str, dict[Any, Any]]


def _known_side(side: str, info: ValidationInfo) -> str:
    setting: Any = info.context
    if side not in setting.sides:
        raise unknown("side", side, setting.sides)
    return side


def _read_cell(label: Any, info: Any) -> Any:
    return info.context.board.grid.cell(label)


def _write_cell(cell: int, info: Any) -> Any:
    return info.context.board.grid.label(cell)


# Annotate a record's fields with these, and files show hex numbers and are checked against the scenario.
Cell = Annotated[int, PlainValidator(_read_cell), PlainSerializer(_write_cell)]
SideId = Annotated[str, AfterValidator(_known_side)]


class Piece(Protocol):
    """What the lab needs of any rule set's unit record, which is a `NamedTuple`."""

    @property
    def id(self) -> str: ...
    @property
    def side(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def formation(self) -> str: ...
    @property
    def leader(self) -> str: ...
    @property
    def size(self) -> str: ...
    @property
    def at(self) -> int | None: ...
    @property
    def strength(self) -> int: ...


class Outcome(NamedTuple):
    winner: SideId | None
    reason: str
    score: dict[str, int]


class Event(NamedTuple):
    """Something that happened. `data` is JSON data, and `hex` is the number of the hex where it did."""

    time: int
    kind: str
    text: str
    data: Mapping[str, Any]
    hex: str | None = None
    phase: str = ""


class Report(NamedTuple):
    """An event, and the sides (or the umpire) who learn of it."""

    event: Event
    to: tuple[str, ...]


class Sky(NamedTuple):
    """What both sides see overhead. `lab.engine.weather.conditions` says what it does."""

    weather: Weather = CLEAR
    light: Light = DAY
    # On sight, movement and fire, where the scenario changes them.
    factors: tuple[float, float, float] | None = None


class Progress(NamedTuple):
    """When a scenario's event was last tried and last happened, and the losses that it waits for."""

    tried: int | None = None
    happened: int | None = None
    strength: int = 0
    lost: int = 0


class Hold(NamedTuple):
    """A unit may not move until an event releases these `troops`, among which it is."""

    side: SideId
    troops: str


class Commander(NamedTuple):
    """A seat in a side's chain of command. With no `formation` he is its commander-in-chief."""

    side: SideId
    formation: str
    # Nobody's name means the bot, which `obeys` once a person above it has sent it a directive.
    player: str = ""
    obeys: bool = False
    # Under friction: the moment that his latest report to arrive tells of, and where he last sent one from.
    reported: int | None = None
    at: Cell | None = None


class Friction(NamedTuple):
    km_per_hour: PositiveFloat


class Courier(NamedTuple):
    """Word on its way: a commander's orders to his own troops, a letter, or a report to his superior."""

    kind: Literal["orders", "letter", "report"]
    sender: str
    receiver: str
    due: int
    load: dict[str, Any]


class LastSeen(NamedTuple):
    """An enemy as one commander's troops last saw it."""

    commander: str
    unit: str
    side: SideId
    kind: str
    name: str
    strength: int
    at: Cell
    time: int
    unit_type: str = ""


@dataclass
class State:
    """A rule set adds its own tables as `dict` fields, keyed by `str` or `Cell`, of `NamedTuple` records."""

    time: int = 0
    phase: str = ""
    outcome: Outcome | None = None
    units: dict[str, Any] = field(default_factory=dict)
    # The engine keeps these. A rule set's `known` need not copy them.
    directives: dict[str, Directive] = field(default_factory=dict, kw_only=True)
    # One entry, "now", and none on a clear day.
    sky: dict[str, Sky] = field(default_factory=dict, kw_only=True)
    event_progress: dict[str, Progress] = field(default_factory=dict, kw_only=True)
    held_units: dict[str, Hold] = field(default_factory=dict, kw_only=True)
    # These are empty unless a class plays. `friction` then has one entry, "on", or none.
    commanders: dict[str, Commander] = field(default_factory=dict, kw_only=True)
    friction: dict[str, Friction] = field(default_factory=dict, kw_only=True)
    couriers: dict[str, Courier] = field(default_factory=dict, kw_only=True)
    last_seen: dict[str, LastSeen] = field(default_factory=dict, kw_only=True)

    @classmethod
    @cache
    def table_names(cls) -> tuple[str, ...]:
        return tuple(f.name for f in fields(cls) if f.default_factory is dict)

    def tables(self) -> Changes:
        return {name: getattr(self, name) for name in self.table_names()}

    def copy(self) -> Self:
        tables = {name: getattr(self, name).copy() for name in self.table_names()}
        return type(self)(time=self.time, phase=self.phase, outcome=self.outcome, **tables)

    def changes_since(self, before: "State") -> Changes:
        """The new record for each key that changed, and None for each that went."""
        changes = {}
        for name in self.table_names():
            table, old = getattr(self, name), getattr(before, name)
            if table == old:
                continue
            changed = dict(compress(table.items(), map(is_not, table.values(), map(old.get, table))))
            if len(old) + len(changed) - sum(map(old.__contains__, changed)) > len(table):
                changed.update(dict.fromkeys(sorted(old.keys() - table.keys())))
            if changed:
                changes[name] = changed
        return changes

    def apply(self, changes: Changes) -> None:
        for name, changed in changes.items():
            table = getattr(self, name)
            for key, record in changed.items():
                if record is None:
                    table.pop(key, None)
                else:
                    table[key] = record
