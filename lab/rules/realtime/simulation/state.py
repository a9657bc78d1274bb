"""The records of a real-time game."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from lab.base.records import Record
from lab.engine.objectives import Deadline
from lab.engine.own_armies import ContingentName, UnitTypeName
from lab.engine.sightings import Sighting
from lab.engine.state import Cell, SideId, State
from lab.scenario.setting import UMPIRE

Kind: TypeAlias = Literal["infantry", "cavalry", "artillery", "hq"]
Posture: TypeAlias = Literal["defensive", "offensive"]
Task: TypeAlias = Literal["", "bombard", "fire_at_will", "sabotage", "repair"]
Morale: TypeAlias = Literal["steady", "shaken", "broken"]
FIGHTERS = ("infantry", "cavalry")


class Traits(Record):
    posture: Posture = Field(
        "defensive",
        description="Offensive units attack enemies next to them; defensive ones stop on contact",
    )


class Unit(NamedTuple):
    """`supplied` and `in_command` are None in an enemy's record, where they are not known.

    Nor are his fatigue and morale, so he is taken to be fresh and steady.
    """

    id: str
    side: SideId
    kind: Kind
    at: Cell
    strength: int
    posture: Posture
    name: str = ""
    formation: str = ""
    leader: str = ""
    size: str = ""
    supplied: bool | None = None
    in_command: bool | None = None
    route: tuple[Cell, ...] = ()
    # The share of the way to route[0] that is done.
    progress: float = 0.0
    task: Task = ""
    target: Cell | None = None
    work: int = 0
    attacking: Cell | None = None
    evades_from: int = 0
    attacks_from: int = 0
    arrives: int | None = None
    withdraws: int | None = None
    # The strength that it has lost, and the seconds of rest that it needs.
    lost: int = 0
    fatigue: int = 0
    morale: Morale = "steady"
    # Where morale counts: since when it has been out of supply.
    cut_off_at: int | None = None
    unit_type: UnitTypeName = ""
    contingent: ContingentName = ""

    @property
    def fights(self) -> bool:
        return self.kind in FIGHTERS

    def changed(self, **fields: Any) -> "Unit":
        """As `_replace`, in a third of the time."""
        values = [*self]
        for name, value in fields.items():
            values[_PLACES[name]] = value
        return _made(Unit, values)

    def further(self, share: float) -> "Unit":
        """With more progress. Every marching unit needs this every second."""
        values: list[Any] = [*self]
        values[_PROGRESS] += share
        return _made(Unit, values)

    def stepped(self) -> "Unit":
        """On the next hex of its route."""
        values: list[Any] = [*self]
        values[_AT], values[_ROUTE], values[_PROGRESS] = self.route[0], self.route[1:], 0.0
        return _made(Unit, values)


_PLACES = {name: place for place, name in enumerate(Unit._fields)}
_AT, _ROUTE, _PROGRESS = _PLACES["at"], _PLACES["route"], _PLACES["progress"]
_made = tuple.__new__


class Melee(NamedTuple):
    """Keyed by the defended hex."""

    defender: SideId
    timer: int


class Barrage(NamedTuple):
    """One battery's share of the bombardment of one hex."""

    side: SideId
    at: Cell
    share: float


class SiteRecord(NamedTuple):
    """That rail is cut, or who holds a depot: truly (`knower` is the umpire) or as one side last saw."""

    knower: str
    at: Cell
    holder: SideId | None = None


class Tally(NamedTuple):
    """Keyed by side: the victory counter, enemy strength destroyed, and own strength gone by the exits."""

    held: int = 0
    score: int = 0
    exited: int = 0


class Losses(NamedTuple):
    """The strength that a lowest formation has lost."""

    side: SideId
    lost: int = 0


@dataclass
class RealTimeState(State):
    units: dict[str, Unit] = field(default_factory=dict)
    # Units that have yet to arrive.
    waiting: dict[str, Unit] = field(default_factory=dict)
    # Units that were withdrawn or took an exit.
    departed: dict[str, Unit] = field(default_factory=dict)
    melees: dict[Cell, Melee] = field(default_factory=dict)
    barrages: dict[str, Barrage] = field(default_factory=dict)
    cuts: dict[str, SiteRecord] = field(default_factory=dict)
    depots: dict[str, SiteRecord] = field(default_factory=dict)
    sightings: dict[str, Sighting] = field(default_factory=dict)
    tallies: dict[SideId, Tally] = field(default_factory=dict)
    losses: dict[str, Losses] = field(default_factory=dict)
    deadlines: dict[str, Deadline] = field(default_factory=dict)

    def change(self, unit_id: str, **fields: Any) -> Unit:
        unit = self.units[unit_id] = self.units[unit_id].changed(**fields)
        return unit

    def halt(self, unit_id: str, **fields: Any) -> Unit:
        """Drop a unit's route and work. Guns that fire at will go on doing so."""
        return self.change(unit_id, **{**halted(self.units[unit_id]), **fields})


def halted(unit: Unit) -> dict[str, Any]:
    task = unit.task if unit.task == "fire_at_will" else ""
    return {"route": (), "progress": 0.0, "task": task, "target": None, "work": 0}


def actual(records: dict[str, SiteRecord]) -> dict[int, SiteRecord]:
    """The facts that hold in this state, by cell. In a side's state, those are the ones it believes."""
    return {record.at: record for record in records.values() if record.knower == UMPIRE}


def record_key(knower: str, label: str) -> str:
    return f"{knower}/{label}"
