"""Messages for presenting and editing a lesson."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import FieldMessage, Index, Line, Message, Text, Whole
from lab.seats.rights import Right

MOST_REPLY_LETTERS = 5_000
Corner = tuple[float, Annotated[float, Field(ge=-100, le=100)]]


class GoToStep(Message):
    """To the step at `index` or, without one, `by` so many steps."""

    needs = Right.WATCH
    do: Literal["go"]
    index: Index | None = None
    by: Whole = 0


class Reply(Message):
    """A student's own answer to a step's question. Only a lesson that is set as homework keeps it."""

    needs = Right.WATCH
    do: Literal["reply"]
    step: Line
    text: Annotated[str, Field(max_length=MOST_REPLY_LETTERS)]


class EditLesson(Message):
    needs = Right.DESIGN
    do: Literal["edit"]
    on: bool


class Write(FieldMessage):
    do: Literal["write"]
    field: Line
    step: Line | None = None
    value: Text


class KeepView(Message):
    """The corners are in Web Mercator, on a world that is one unit across."""

    needs = Right.DESIGN
    do: Literal["keep_view"]
    corners: tuple[Corner, Corner]


class ShiftStep(Message):
    needs = Right.DESIGN
    do: Literal["shift_step"]
    by: Whole


class CopyStep(Message):
    needs = Right.DESIGN
    do: Literal["copy_step"]


class DropStep(Message):
    needs = Right.DESIGN
    do: Literal["drop_step"]


class ChooseSide(Message):
    needs = Right.DESIGN
    do: Literal["hold"]
    side: Line


class ChooseDrawn(Message):
    needs = Right.DESIGN
    do: Literal["choose"]
    item: tuple[Literal["formations", "arrows", "labels"], Index]


class SetDrawn(FieldMessage):
    do: Literal["set_drawn"]
    name: Literal["name", "side", "kind", "size", "units", "drawn", "label"]


class AddCommand(Message):
    needs = Right.DESIGN
    do: Literal["add_command"]


class DropCommand(Message):
    needs = Right.DESIGN
    do: Literal["drop_command"]


class SetCommand(FieldMessage):
    """A field of a step's Take command. The field "holds" is about one `trait`."""

    do: Literal["set_command"]
    step: Line
    name: Literal[
        "formation",
        "briefing",
        "goal",
        "radius",
        "share",
        "at_least",
        "start",
        "length",
        "until",
        "record_text",
        "resumes_plan",
        "holds",
    ]
    trait: Line = ""
