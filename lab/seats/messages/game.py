"""Messages of the game screen: the clock, orders, the umpire's tools and looking back."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import Cell, Index, Line, Message, Whole
from lab.seats.rights import Right


class Play(Message):
    needs = Right.RUN_CLOCK
    do: Literal["play"]


class PlayToCombat(Message):
    needs = Right.RUN_CLOCK
    do: Literal["next_combat"]


class Pause(Message):
    needs = Right.RUN_CLOCK
    do: Literal["pause"]


class Step(Message):
    needs = Right.RUN_CLOCK
    do: Literal["step"]


class StepPhase(Message):
    needs = Right.RUN_CLOCK
    do: Literal["phase"]


class SetSpeed(Message):
    needs = Right.RUN_CLOCK
    do: Literal["speed"]
    speed: Whole


class SetAlert(Message):
    """Whether the clock pauses at events of one kind."""

    needs = Right.RUN_CLOCK
    do: Literal["alert"]
    name: Line
    on: bool


class HandOver(Message):
    """Of two players at one screen, one has ended his orders."""

    needs = Right.SEE_ALL
    do: Literal["hand_over"]


class SitDown(Message):
    """The next of two players at one screen asks for his map."""

    needs = Right.SEE_ALL
    do: Literal["sit_down"]


class PressOrder(Message):
    needs = Right.ORDER
    do: Literal["press"]
    name: Line
    choice: Line | None = None


class Delegate(Message):
    needs = Right.ORDER
    do: Literal["delegate"]
    side: Line
    formation: Line
    on: bool


class AskWhy(Message):
    needs = Right.WATCH
    do: Literal["why"]
    question: Line


class FindInLog(Message):
    needs = Right.WATCH
    do: Literal["find_in_log"]
    text: Line


class ChooseUmpireTool(Message):
    needs = Right.EDIT_GAME
    do: Literal["umpire"]
    tool: Literal["move", "remove", "cut", "add"] | None
    side: Line
    kind: Line


class Seek(Message):
    needs = Right.WATCH
    do: Literal["seek"]
    stop: Whole


class GoToPresent(Message):
    needs = Right.WATCH
    do: Literal["present"]


class ShowBranch(Message):
    needs = Right.BRANCH
    do: Literal["branch"]
    name: Line


class RenameBranch(Message):
    needs = Right.BRANCH
    do: Literal["rename"]
    name: Line


class Compare(Message):
    """Set another branch beside this one, or a side's knowledge beside the truth, which needs SEE_ALL too."""

    needs = Right.BRANCH
    do: Literal["compare"]
    branch: Line | None
    knower: Line | None


class AddBookmark(Message):
    needs = Right.BOOKMARK
    do: Literal["bookmark"]
    note: Annotated[str, Field(max_length=20_000)]


class GoToBookmark(Message):
    needs = Right.WATCH
    do: Literal["go_to_bookmark"]
    index: Index


class DropBookmark(Message):
    needs = Right.BOOKMARK
    do: Literal["drop_bookmark"]
    index: Index


class ShowCharts(Message):
    needs = Right.WATCH
    do: Literal["chart"]
    on: bool


class ShowEngagement(Message):
    """Without a `step`, it opens at that round."""

    needs = Right.WATCH
    do: Literal["engagement"]
    index: Index | None
    step: Index | None = None


class ShowFightAt(Message):
    needs = Right.WATCH
    do: Literal["fight_at"]
    at: Cell
