"""Messages of the dialog "Get a map"."""

from typing import Annotated, Literal

from pydantic import Field

from lab.seats.messages.base import DialogMessage, Index, Line, Message, Text
from lab.seats.rights import Right

Typed = Line | float
Names = Annotated[list[Line], Field(max_length=10_000)]


class OpenAtlas(Message):
    needs = Right.DESIGN
    do: Literal["dialog"]
    name: Literal["atlas"]
    regrid: bool = False


class AtlasMessage(DialogMessage):
    needs = Right.DESIGN


class HaveSketches(AtlasMessage):
    """The outlines that the page holds, and need not be sent again."""

    do: Literal["have"]
    sketches: Names


class HavePictures(AtlasMessage):
    do: Literal["have_pictures"]
    pictures: Names


class SetArea(AtlasMessage):
    do: Literal["area"]
    bounds: tuple[Typed, Typed, Typed, Typed]
    look: bool = False


class SetHexSize(AtlasMessage):
    do: Literal["hex"]
    km: Typed


class FitArea(AtlasMessage):
    do: Literal["fit"]


class ChooseRegion(AtlasMessage):
    do: Literal["region"]
    name: Line


class ChooseGround(AtlasMessage):
    do: Literal["ground"]
    own: bool


class LayerMessage(AtlasMessage):
    key: Index


class ChangeLayer(LayerMessage):
    """It carries the one thing that has changed."""

    do: Literal["layer"]
    role: Line | None = None
    column: Line | None = None
    legend: Line | None = None
    name_column: Line | None = None
    dropped: Annotated[list[Text], Field(max_length=10_000)] | None = None
    between: tuple[Typed, Typed] | None = None
    credit: Line | None = None
    # A code of land cover, and what it becomes.
    terrain: tuple[int, Line] | None = None
    corners: (
        tuple[Typed, Typed, Typed, Typed] | Annotated[list[Typed], Field(min_length=8, max_length=8)] | None
    ) = None


class AddTerrain(LayerMessage):
    """A terrain of the designer's own, for a layer or for one `code` of land cover."""

    do: Literal["terrain"]
    name: Line
    colour: Line
    pattern: Line
    code: int | None = None


class TieScan(LayerMessage):
    do: Literal["tie"]
    on: bool


class AddPoint(LayerMessage):
    """`place` is longitude and latitude."""

    do: Literal["add_point"]
    pixel: tuple[float, float]
    place: tuple[Typed, Typed]


class RemovePoint(LayerMessage):
    do: Literal["remove_point"]
    index: Index


class RemoveLayer(LayerMessage):
    do: Literal["remove"]


class CopyLayer(LayerMessage):
    do: Literal["twin"]


class RereadLayer(LayerMessage):
    do: Literal["reread"]
    crs: Text
    encoding: Line


class DownloadLayers(AtlasMessage):
    do: Literal["download"]
    layers: Names
    servers: tuple[Line, Line] | None = None


class DownloadRelief(AtlasMessage):
    do: Literal["relief"]
    hills: bool = False
    servers: tuple[Line, Line] | None = None


class MakeMap(AtlasMessage):
    """A scenario that is gridded again keeps its name, rules and edges."""

    do: Literal["make"]
    rescale: bool = False
    name: Line = ""
    rules: Line = ""
    edges: Annotated[list[Line], Field(max_length=2)] = Field(default_factory=list)


class UseMap(AtlasMessage):
    do: Literal["apply"]
