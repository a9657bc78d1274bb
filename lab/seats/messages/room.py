"""Messages of the dialog "Host this game", and of the teacher's panels in a room."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import DialogMessage, Index, Line, Message
from lab.seats.rights import Right


class OpenHosting(Message):
    needs = Right.FILES
    do: Literal["dialog"]
    name: Literal["hosting"]


class HostingMessage(DialogMessage):
    """These open and close servers, which only the lab's own user may do."""

    needs = Right.FILES


class StartHosting(HostingMessage):
    """`deadline` is in seconds. `mission` is a step of the lesson, and `network` an address on offer."""

    do: Literal["host"]
    seats: Annotated[list[Line], Field(max_length=1_000)] = Field(default_factory=list)
    friction: bool = False
    deadline: float | None = None
    mission: Index | None = None
    network: Line = ""


class ShowRoom(HostingMessage):
    """An earlier room is opened again. With no `folder`, the dialog offers a new one."""

    do: Literal["show_room"]
    folder: Line


class MoveRoom(HostingMessage):
    """To a network or, with none, back to this computer alone."""

    do: Literal["move_room"]
    network: Line


class CloseRoom(HostingMessage):
    do: Literal["close_room"]


class OpenRoomGame(HostingMessage):
    do: Literal["open_room_game"]


class LinkMessage(DialogMessage):
    needs = Right.EDIT_GAME


class RevokeLink(LinkMessage):
    do: Literal["revoke_link"]
    link: Line


class FreeLink(LinkMessage):
    do: Literal["free_link"]
    link: Line


class PrintLinks(LinkMessage):
    do: Literal["print_links"]


class ResultsMessage(Message):
    """From the teacher's page of a piece of homework."""

    needs = Right.EDIT_GAME


class DownloadHomework(ResultsMessage):
    do: Literal["homework_csv"]


class OpenStudentGame(ResultsMessage):
    do: Literal["student_game"]
    link: Line
    step: Index


class ShowRoutes(ResultsMessage):
    do: Literal["routes"]
    step: Index
