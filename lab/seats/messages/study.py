"""Messages of the dialogs "Balance study" and "Bad luck or bad plan?"."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import DialogMessage, Index, Line, Message, Part, Whole
from lab.seats.rights import Right

# A field that is left blank sends null.
Number = int | float | None


class RuleCard(Part):
    key: Line
    values: Annotated[list[bool | int | float | Line | None], Field(max_length=1_000)]


class ForceCard(Part):
    side: Line
    formation: Line
    unit: Line
    remove: bool
    strengthen: bool
    factor: Number
    delay: bool
    steps: Number


class RangeCard(Part):
    """For a parameter, `key` names it, and one with choices has no ends. Otherwise it is a formation."""

    kind: Literal["rule", "strength", "delay"]
    key: Line
    side: Line = ""
    low: Number = None
    high: Number = None


class MeasureCard(Part):
    """When a side takes a place, or what a formation loses."""

    kind: Literal["taken", "losses"]
    side: Line
    name: Line


class StudyForm(Part):
    """`games` and `cards` are for "What if…", `samples` for the ranking, and `trials` for the search."""

    games: Number
    seed: Number
    cards: Annotated[list[RuleCard | ForceCard], Field(max_length=100)]
    bots: Annotated[dict[Line, Line], Field(max_length=100)]
    question: Literal["cases", "ranking", "balance"] = "cases"
    ranges: Annotated[tuple[RangeCard, ...], Field(max_length=100)] = ()
    measures: Annotated[tuple[MeasureCard, ...], Field(max_length=100)] = ()
    # In points.
    precision: Number = None
    samples: Number = None
    trials: Number = None
    goal: Literal["even", "record"] = "even"


class LuckForm(Part):
    games: Number
    time: Whole
    other: Line | None
    replay: bool
    moments: Number = None


class OpenStudy(Message):
    needs = Right.STUDY
    do: Literal["dialog"]
    name: Literal["study", "luck"]


class StudyMessage(DialogMessage):
    needs = Right.STUDY


class RunStudy(StudyMessage):
    do: Literal["run"]
    form: StudyForm | LuckForm


class ResumeStudy(StudyMessage):
    do: Literal["resume"]


class ApplyBalance(StudyMessage):
    needs = Right.DESIGN
    do: Literal["apply_balance"]


class DownloadResults(StudyMessage):
    do: Literal["csv"]


class OpenStudyGame(StudyMessage):
    do: Literal["open"]
    row: Index


class ShowResults(StudyMessage):
    """What it leaves out stays as it was. `case` and `winner` filter, and `sort` is a column's place."""

    do: Literal["look"]
    tab: Literal["wins", "spread", "map", "games", "record", "ranking", "chances"] = "wins"
    measure: Line | None = None
    case: Index | None = None
    winner: Line | None = None
    sort: Annotated[int, Field(ge=0, le=9)] | None = None
    falling: bool = False
    page: Whole = 0
    has_map: bool = False
