"""Messages of the editor's Events tab."""

from typing import Literal, TypeAlias

from lab.seats.messages.base import FieldMessage, Index, Line, Message
from lab.seats.rights import Right


class AddEvent(Message):
    needs = Right.DESIGN
    do: Literal["add_event"]
    kind: Literal["weather", "night", "bring", "delay", "release", "message"]


class PickEvent(Message):
    needs = Right.DESIGN
    do: Literal["pick_event"]
    index: Index | None


class SetEvent(FieldMessage):
    do: Literal["set_event"]
    index: Index
    name: Line


class DropEvent(Message):
    needs = Right.DESIGN
    do: Literal["drop_event"]
    index: Index


class SetWeather(FieldMessage):
    """What a weather or a light does in this scenario, as a percentage."""

    do: Literal["set_weather"]
    weather: Line
    name: Literal["sight", "movement", "fire"]


EventMessage: TypeAlias = AddEvent | PickEvent | SetEvent | DropEvent | SetWeather
