"""A designer's own armies: types of unit, and allied contingents. Every figure in them is Ours."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Self, TypeVar

from pydantic import AfterValidator, Field, StrictBool, model_validator

from lab.base.errors import BadInputError
from lab.base.records import Record
from lab.board.terrain import TERRAINS
from lab.board.terrain_types import MAX_TERRAIN_TYPES, Colour, TypeName

MAX_UNIT_TYPES = 60
MAX_CONTINGENTS = 20
SYMBOLS = (
    "infantry",
    "light_infantry",
    "mountain_infantry",
    "motorised_infantry",
    "marines",
    "engineers",
    "cavalry",
    "heavy_cavalry",
    "artillery",
    "horse_artillery",
    "long_range_artillery",
    "mortars",
    "anti_tank",
    "anti_aircraft",
    "tank",
    "armoured_car",
    "hq",
    "supply",
    "truck",
    "aircraft",
)
T = TypeVar("T")


def _symbol(name: str) -> str:
    if name and name not in SYMBOLS and not re.fullmatch(r"[^\W_]{1,3}", name):
        raise ValueError(f"give up to three letters or digits, or one of {', '.join(SYMBOLS)}")
    return name


class TerrainEffect(Record):
    """How one terrain treats one type of unit."""

    movement: float | None = Field(
        default=None, ge=0, le=1, description="Factor on its speed, in place of the terrain's; 0 bars it"
    )
    attack: float = Field(default=1, ge=0.05, le=10, description="Factor on its attacks into the terrain")
    defence: float = Field(default=1, ge=0.05, le=10, description="Factor on its defence there")

    @model_validator(mode="after")
    def _not_a_crawl(self) -> Self:
        if self.movement and self.movement < 0.05:
            raise ValueError("movement is 0, which bars the terrain, or at least 0.05")
        return self


class UnitType(Record):
    """It plays as its `base`, one of the rule set's kinds. Whatever is None is as for that kind."""

    name: TypeName
    base: str
    symbol: Annotated[str, AfterValidator(_symbol)] = ""
    strength: int | None = Field(default=None, ge=1, le=30, description="Strength of a unit given none")
    speed: float = Field(default=1, ge=0.05, le=10, description="Factor on the speed of its base")
    range: int | None = Field(default=None, ge=0, le=200, description="Hexes that its fire reaches")
    sight: int | None = Field(default=None, ge=1, le=200, description="Hexes that it sees")
    zoc: StrictBool | None = Field(default=None, description="Whether it has a zone of control")
    quality: float = Field(default=1, ge=0.1, le=10, description="Factor on its fighting and its fire")
    terrain: dict[str, TerrainEffect] = Field(
        default_factory=dict, max_length=len(TERRAINS) + MAX_TERRAIN_TYPES
    )


class Contingent(Record):
    """An ally within a side. If any sources of supply are its own, it draws on those alone."""

    name: TypeName
    side: str
    colour: Colour = "#3d3d3d"
    own_leaders: StrictBool = Field(
        default=True, description="It obeys only its own leaders, who command nobody else"
    )
    command_radius: int | None = Field(default=None, ge=0, le=100, description="Hexes that its leaders cover")
    supply_range: int | None = Field(default=None, ge=0, le=100, description="Hexes that its supply reaches")
    shaken_at: float | None = Field(
        default=None, gt=0, le=1, description="Share of it whose loss stops its attacks"
    )
    broken_at: float | None = Field(
        default=None, gt=0, le=1, description="Share of it whose loss makes it give way"
    )

    @model_validator(mode="after")
    def _shaken_first(self) -> Self:
        if self.shaken_at and self.broken_at and self.broken_at < self.shaken_at:
            raise ValueError("it would give way before it stops attacking")
        return self

    @property
    def has_morale(self) -> bool:
        """Its losses are then counted together, and not by formation."""
        return bool(self.shaken_at or self.broken_at)


def with_named(
    records: Mapping[str, T], old: str | None, name: str, new: T, what: str, most: int, taken: Collection[str]
) -> dict[str, T]:
    """With a record added or, in the same place, put for the `old` one."""
    others = {other.casefold().replace("_", " ") for other in (*records, *taken) if other != old}
    if name.casefold().replace("_", " ") in others:
        raise BadInputError(f"The name {name} is taken. Give each {what} a name of its own.")
    if old is not None:
        return dict((name, new) if key == old else (key, each) for key, each in records.items())
    if len(records) >= most:
        raise BadInputError(f"A scenario can hold at most {most} {what}s.")
    return {**records, name: new}
