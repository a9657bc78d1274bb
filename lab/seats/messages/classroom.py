"""Messages of a class's game: a commander's mail, the umpire's desk and the debrief."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import Cell, Index, Line, Message, Whole
from lab.seats.rights import Right

Names = Annotated[list[Line], Field(max_length=200)]


class MailMessage(Message):
    needs = Right.ORDER


class SayReady(MailMessage):
    """`time` is the turn's, so that a click which comes too late does not end the next one."""

    do: Literal["orders_ready"]
    time: Index
    on: bool


class WriteLetter(MailMessage):
    do: Literal["write"]
    receivers: Names
    text: Line


class ObeyLetter(MailMessage):
    do: Literal["obey"]
    index: Index


class DeskMessage(Message):
    needs = Right.EDIT_GAME


class SetStrength(DeskMessage):
    do: Literal["set_strength"]
    unit: Line
    strength: Whole


class TriggerEvent(DeskMessage):
    do: Literal["trigger_event"]
    name: Line


class SetSky(DeskMessage):
    do: Literal["set_sky"]
    weather: Line
    light: Line


class SendReport(DeskMessage):
    """With no `sender` it is a scout's. It can mark a kind of `enemy` `at` a hex."""

    do: Literal["send_report"]
    receivers: Names
    text: Line
    false: bool
    sender: Line = ""
    at: Cell | None = None
    enemy: Line = ""


class Rewind(DeskMessage):
    """The class plays on from the moment that the umpire looks at."""

    do: Literal["rewind"]


class FreeSeat(DeskMessage):
    do: Literal["free_seat"]
    seat: Line


class SetDeadline(DeskMessage):
    do: Literal["set_deadline"]
    seconds: float | None


class OpenDebrief(DeskMessage):
    do: Literal["open_debrief"]
    on: bool


class ChooseCommander(Message):
    """Whose knowledge to show: beside the truth, or on his `own_map`. It is refused while that is secret."""

    needs = Right.WATCH
    do: Literal["debrief_choose"]
    commander: Line | None
    own_map: bool = False


class ExportDebrief(Message):
    needs = Right.EXPORT
    do: Literal["export_debrief"]
