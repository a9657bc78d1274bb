"""Messages of the menu and the start page: files, and the ways from one screen to another."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import DialogMessage, Index, Line, Message, Value
from lab.seats.messages.lesson import Corner
from lab.seats.rights import Right


class OpenMenu(Message):
    needs = Right.FILES
    do: Literal["menu"]
    scenario: Line


class OpenHome(Message):
    needs = Right.FILES
    do: Literal["home"]


class CloseMenu(Message):
    """Close the menu, the start page or a dialog."""

    needs = Right.WATCH
    do: Literal["close_menu"]


class Save(Message):
    needs = Right.FILES
    do: Literal["save"]
    name: Line
    replace: bool


class OpenFile(Message):
    needs = Right.FILES
    do: Literal["open"]
    name: Line


class Recover(Message):
    needs = Right.FILES
    do: Literal["recover"]
    name: Line


class Upload(Message):
    """One piece of a file, whose bytes travel beside the message. With `more`, other files follow."""

    needs = Right.FILES
    do: Literal["upload"]
    name: Line
    size: Index = 0
    first: bool
    last: bool
    to: Literal["dialog"] | None = None
    use: Literal["scan", "units", "heights"] | None = Field(None, alias="as")
    more: bool = False


class Export(Message):
    needs = Right.EXPORT
    do: Literal["export"]
    suffix: Annotated[str, Field(pattern=r"^(\.\w{1,12}){1,3}$")]
    hex_mm: Line = ""
    paper: Line = ""
    # Of a picture. The corners are the south-west and the north-east, in Web Mercator.
    crop: Literal["forces"] | tuple[Corner, Corner] | None = None
    overlays: Annotated[list[Line], Field(max_length=100)] | None = None


class NewGame(Message):
    needs = Right.START
    do: Literal["new"]
    scenario: Line
    humans: Annotated[list[Line], Field(max_length=100)]
    hot_seat: bool
    seed: Line
    opponent: Line = ""
    by_the_book: bool = False
    variants: Annotated[dict[Line, Value], Field(max_length=100)]


class OpenLesson(Message):
    needs = Right.START
    do: Literal["lesson"]
    name: Line


class TakeCommand(Message):
    needs = Right.START
    do: Literal["take_command"]


class Back(Message):
    needs = Right.START
    do: Literal["back"]


class OpenEditor(Message):
    needs = Right.DESIGN
    do: Literal["design"]
    scenario: Line


class BackToEditor(Message):
    needs = Right.DESIGN
    do: Literal["unpark"]


class MakeLesson(Message):
    needs = Right.DESIGN
    do: Literal["make_lesson"]


class StopWork(DialogMessage):
    """Stop what the open dialog does in the background. Opening it took a right already."""

    needs = Right.WATCH
    do: Literal["stop"]
