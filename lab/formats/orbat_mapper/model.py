"""The part of an ORBAT Mapper file that we read, from its version 0.6 on. The rest is passed over."""

from datetime import datetime
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from lab.base.dates import read_date
from lab.base.errors import BadInputError
from lab.base.records import Record

FILE_TYPE, FILE_VERSION = "ORBAT-mapper", "3.4.0"
# Our exports list a unit's strength among its personnel, under this name.
STRENGTH = "Strength"


def _time(value: Any) -> datetime | float:
    """A text, or milliseconds since 1970."""
    if isinstance(value, int | float):
        return value
    try:
        return read_date(str(value))
    except BadInputError as error:
        raise ValueError(str(error).rstrip(".")) from None


Time: TypeAlias = Annotated[datetime | float, BeforeValidator(_time)]
Position: TypeAlias = Annotated[
    tuple[float, Annotated[float, Field(ge=-90, le=90)]],
    # A third number is a height.
    BeforeValidator(lambda value: value[:2] if isinstance(value, list) else value),
]


class _Part(Record):
    model_config = ConfigDict(extra="ignore", alias_generator=to_camel, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, values: Any) -> Any:
        """Only a location means something by null: that the unit leaves the map."""
        if not isinstance(values, dict):
            return values
        return {key: value for key, value in values.items() if value is not None or key == "location"}


class Count(_Part):
    name: str = ""
    count: float | None = None
    on_hand: float | None = None


class Counts(_Part):
    personnel: tuple[Count, ...] = ()


class Move(_Part):
    target_id: str
    placement: str = "on"


class State(_Part):
    t: Time
    location: Position | None = None
    via: tuple[Position, ...] = ()
    via_start_time: Time | None = None
    interpolate: bool = True
    sidc: str = ""
    hierarchy: Move | None = None
    update: Counts = Counts()
    diff: Counts = Counts()


class Unit(Counts):
    id: str = ""
    name: str = ""
    short_name: str = ""
    description: str = ""
    sidc: str = ""
    location: Position | None = None
    state: tuple[State, ...] = ()
    sub_units: tuple["Unit", ...] = ()


class Options(_Part):
    fill_color: str = ""


class Group(_Part):
    id: str = ""
    name: str = ""
    sub_units: tuple[Unit, ...] = ()


class Side(Group):
    standard_identity: str = ""
    symbol_options: Options = Options()
    groups: tuple[Group, ...] = ()


class Event(_Part):
    title: str = ""
    start_time: Time | None = None


class File(_Part):
    start_time: Time | None = None
    time_zone: str = ""
    sides: list[Side]
    events: tuple[Event, ...] = ()
