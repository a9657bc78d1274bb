"""A designer's own terrains. A board keeps them, and numbers them on from the usual ones."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, StringConstraints

from lab.base.errors import BadInputError
from lab.base.records import Record, checked
from lab.board.terrain import TERRAINS

MAX_TERRAIN_TYPES = 16
Colour: TypeAlias = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]
TypeName: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Pattern: TypeAlias = Literal[
    "none", "trees", "reeds", "houses", "walls", "hills", "rocks", "dunes", "dots", "crops", "hedges"
]
# A board's coverage keeps the height of hills under this name.
_TAKEN = (*TERRAINS, "rise")


class TerrainType(Record):
    """The defaults are those of clear ground."""

    name: TypeName
    colour: Colour = "#b5a06a"
    pattern: Pattern = "none"
    movement: float = Field(default=1, ge=0.05, le=1, description="Factor on speed into it, off the road")
    defence: float = Field(default=1, ge=0.25, le=10, description="Factor on the defence of units in it")
    sight: int = Field(default=0, ge=-12, le=12, description="Hexes added to the sight of units in it")
    height: float = Field(default=0, ge=0, le=1000, description="Metres by which it raises the ground")
    cover: float = Field(default=0, ge=0, le=1000, description="Metres of trees or walls that block sight")


def checked_terrain_types(types: Iterable[TerrainType | Mapping[str, Any]]) -> tuple[TerrainType, ...]:
    if isinstance(types, str | Mapping | TerrainType) or not isinstance(types, Iterable):
        raise BadInputError('Give terrain types as a list: [{"name": "orchard", "movement": 0.7}].')
    made: dict[str, TerrainType] = {}
    for each in types:
        if len(made) == MAX_TERRAIN_TYPES:
            raise BadInputError(f"A board can have at most {MAX_TERRAIN_TYPES} terrains of your own.")
        own = each if isinstance(each, TerrainType) else checked(TerrainType, "The terrain", each)
        if (key := own.name.casefold()) in made or key in _TAKEN:
            raise BadInputError(f"The name {own.name} is taken. Give each terrain a name of its own.")
        made[key] = own
    return tuple(made.values())
