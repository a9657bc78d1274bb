"""Messages about a scenario's guide: following it in a game, and writing it in the editor."""

from typing import Literal, TypeAlias

from lab.seats.messages.base import FieldMessage, Index, Line, Message
from lab.seats.rights import Right


class PassGuideStep(Message):
    """Next, or Skip. It names its step, so that a press which comes late does not skip another."""

    needs = Right.ORDER
    do: Literal["pass_guide_step"]
    index: Index


class ShowGuide(Message):
    needs = Right.ORDER
    do: Literal["show_guide"]
    on: bool


class AddGuideStep(Message):
    needs = Right.DESIGN
    do: Literal["add_guide_step"]
    kind: Literal["read", "order", "directive", "play"]


class PickGuideStep(Message):
    needs = Right.DESIGN
    do: Literal["pick_guide_step"]
    index: Index | None


class SetGuideStep(FieldMessage):
    do: Literal["set_guide_step"]
    index: Index
    name: Line


class MoveGuideStep(Message):
    needs = Right.DESIGN
    do: Literal["move_guide_step"]
    index: Index
    by: Literal[-1, 1]


class DropGuideStep(Message):
    needs = Right.DESIGN
    do: Literal["drop_guide_step"]
    index: Index


GuideEdit: TypeAlias = AddGuideStep | PickGuideStep | SetGuideStep | MoveGuideStep | DropGuideStep
