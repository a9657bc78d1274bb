"""Messages about a scenario's own unit types, terrains and contingents, each known by its place in a list."""

from typing import Literal, TypeAlias

from lab.seats.messages.base import FieldMessage, Index, Line, Message
from lab.seats.rights import Right

Sort: TypeAlias = Literal["unit type", "terrain", "contingent"]


class AddOwn(Message):
    needs = Right.DESIGN
    do: Literal["add_own"]
    sort: Sort
    side: Line = ""


class OpenOwn(Message):
    """Show its form or, with no `index`, close that."""

    needs = Right.DESIGN
    do: Literal["open_own"]
    sort: Sort
    index: Index | None


class SetOwn(FieldMessage):
    """With a `terrain`, `name` is a part of how that treats a unit type."""

    do: Literal["set_own"]
    sort: Sort
    index: Index
    name: Line
    terrain: Line = ""


class DropOwn(Message):
    needs = Right.DESIGN
    do: Literal["drop_own"]
    sort: Sort
    index: Index


class SetMember(FieldMessage):
    """Put a formation in a contingent, or take it out."""

    do: Literal["set_member"]
    index: Index
    formation: Line
    value: bool


class PlaceSource(Message):
    """Take up the tool that places a contingent's sources of supply."""

    needs = Right.DESIGN
    do: Literal["place_source"]
    index: Index


OwnMessage: TypeAlias = AddOwn | OpenOwn | SetOwn | DropOwn | SetMember | PlaceSource
