"""A lesson's steps, and how their games depend on each other's positions."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, JsonValue

from lab.base.limits import MAX_HEXES, MAX_UNITS
from lab.base.records import Record
from lab.scenario.placements import Course, LonLat, Mission, Placement

MOST_LETTERS = 60
# The overlay that a step made from a game keeps as it was.
FOG = "fog"


class Arrow(Record):
    side: str
    line: Course
    label: str = Field(default="", max_length=MOST_LETTERS)


class Label(Record):
    """A name that one step writes on the map."""

    name: str = Field(min_length=1, max_length=MOST_LETTERS)
    at: LonLat

    @property
    def line(self) -> tuple[LonLat]:
        return (self.at,)


class Sign(Record):
    """The state of the ground: a broken bridge or a cut rail, a trench, or who holds a depot or a point."""

    kind: Literal["cut", "dug", "depot", "flag"]
    at: LonLat
    side: str | None = None


class LastSeen(Record):
    name: str
    side: str
    kind: str
    at: LonLat
    time: int = Field(ge=0, le=10**6)


class Viewpoint(Record):
    """The moment of a game that a step shows, as `side` knew it. With no side it is the umpire's view."""

    time: int = Field(ge=0, le=10**6)
    side: str | None = None
    # What was out of sight: a bit a hex, in base 64.
    fog: str = Field(default="", max_length=MAX_HEXES, pattern=r"^[A-Za-z0-9+/]*={0,2}$")
    last_seen: tuple[LastSeen, ...] = Field(default=(), max_length=MAX_UNITS)


class TakeCommand(Record):
    """A game from `start` to `end`, in the rule set's steps, whose debrief uses the positions of `until`.

    Without such a step, it uses the mission's own `record`.
    """

    mission: Mission
    start: int = Field(ge=0, le=10**6)
    end: int = Field(ge=1, le=10**6)
    until: str
    # Traits that no longer hold on that date, such as "hidden".
    lapsed: tuple[str, ...] = ()
    params: dict[str, JsonValue] = Field(default_factory=dict)
    # Whether the bots take up the scenario's plan as of `start`. Otherwise they have only its marches.
    resumes_plan: bool = False

    def with_record(self, later: "Step") -> Mission:
        return self.mission.model_copy(update={"record": later.formations, "record_date": later.date})


class Step(Record):
    """`text`, `question` and `answer` are Markdown. `camera` is the south-west and north-east corners."""

    id: str
    date: str
    title: str
    text: str = ""
    map: str
    camera: tuple[LonLat, LonLat] | None = None
    formations: tuple[Placement, ...] = Field(default=(), max_length=MAX_UNITS)
    arrows: tuple[Arrow, ...] = Field(default=(), max_length=MAX_UNITS)
    labels: tuple[Label, ...] = Field(default=(), max_length=200)
    signs: tuple[Sign, ...] = Field(default=(), max_length=MAX_HEXES)
    viewpoint: Viewpoint | None = None
    overlays: tuple[str, ...] = ()
    question: str = ""
    answer: str = ""
    sources: tuple[str, ...] = ()
    uncertain: str = ""
    rules_note: str = ""
    command: TakeCommand | None = None


def without_step(steps: Sequence[Step], index: int) -> list[Step]:
    """A game whose debrief used that step's positions keeps a copy of them."""
    gone, rest = steps[index], [*steps[:index], *steps[index + 1 :]]
    if any(step.id == gone.id for step in steps[:index]):
        return rest
    for i, step in enumerate(rest):
        if step.command and step.command.until == gone.id:
            command = step.command.model_copy(update={"mission": step.command.with_record(gone), "until": ""})
            rest[i] = step.model_copy(update={"command": command})
    return rest


def command_problems(steps: Sequence[Step]) -> list[str]:
    """What would spoil the debrief of a step's Take command."""
    places = {step.id: i for i, step in reversed(list(enumerate(steps)))}
    problems = []
    for i, step in enumerate(steps):
        if step.command is None:
            continue
        mission, later = step.command.mission, places.get(step.command.until)
        game = f"Take command in “{step.title}”"
        record = mission.record if later is None else steps[later].formations
        if (step.command.until or record) and not mission.among(record):
            source = "the step that it ends at is gone" if later is None else "its last step lacks it"
            problems.append(f"{game} cannot show where {mission.formation} really ended: {source}.")
        if later is not None and later < i:
            problems.append(f"{game} ends at “{steps[later].title}”, which now comes before it.")
    return problems
