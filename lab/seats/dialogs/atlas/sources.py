"""A layer as the panel holds it: where it came from, its role, and which of its shapes are wanted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from lab.board.board import Board
from lab.board.hexes import Mask
from lab.geo.readers.landcover import LEGENDS
from lab.geo.readers.osm_roles import COAST, ROLES, tags_for
from lab.geo.readers.raster_files import RasterFile
from lab.geo.readers.roles import RASTER_ROLES, VECTOR_ROLES, Bounds, Layer
from lab.seats.dialogs.atlas.scans import Placing, Points, ScanFile
from lab.seats.dialogs.atlas.sketch import Outline, outlines

SCAN, BOARD = "scan", "board"
# A role that starts so goes on with the name of a terrain of the designer's own.
OWN = "own:"
ROLE_LABELS = {**VECTOR_ROLES, **RASTER_ROLES, SCAN: "Scan to trace", BOARD: "Whole board"}
_COVER = ("water", "forest", "marsh", "town", "hill", "dunes")
# For points, lines and areas.
ROLES_OF_SHAPE = (
    ("places", "bridges", *_COVER, "annotations"),
    ("roads", "rail", "rivers", "borders", "escarpments", "bridges", "annotations"),
    (*_COVER, "rivers", "borders", "places", "bridges", "annotations"),
)
# Offered too, but never guessed: a line may close round an area, and an area be a broad line.
_OTHER_ROLES = ((), (*_COVER, COAST), ("roads", "rail", "escarpments"))
SHAPE_NAMES = ("point", "line", "area")
BLANK = "(blank)"
_MOST_VALUES = 200
_MOST_NUMBERS = 12
_keys = count(1)


class Attribute(NamedTuple):
    """A column to filter by: its commonest values with their counts or, for many numbers, their span."""

    values: list[tuple[str, int]]
    span: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Source:
    """An empty `role` leaves the layer out. A source with a `fault` has not been read."""

    title: str
    origin: Literal["file", "download", "shipped"]
    role: str = ""
    roles: tuple[str, ...] = ()
    path: Path | None = None
    frame: GeoDataFrame | None = None
    board: Board | None = None
    bounds: Bounds | None = None
    credits: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    fault: str = ""
    crs: str = ""
    encoding: str = ""
    # Empty ones are guessed.
    legend: str = ""
    name_column: str = ""
    # Land cover: each code's share of the raster, and the terrains that the designer has given to some.
    codes: dict[int, float] = field(default_factory=dict)
    likely_legend: str = ""
    classes: dict[int, str] = field(default_factory=dict)
    # A scan that does not say where it lies needs corners or control points.
    scan: ScanFile | None = None
    corners: Any = None
    points: Points | None = None
    # An extract's lesser roads and places come and go with the size of a hex, until the designer filters it.
    follows_hexes: bool = False
    attributes: dict[str, Attribute] = field(default_factory=dict)
    outlines: tuple[Outline, ...] = ()
    column: str = ""
    dropped: frozenset[str] = frozenset()
    between: tuple[float | None, float | None] = (None, None)
    key: int = field(default_factory=lambda: next(_keys))

    def with_shapes(self, frame: GeoDataFrame) -> "Source":
        frame = frame.reset_index(drop=True)
        dimensions = sorted(set(shapely.get_dimensions(frame.geometry.to_numpy()).tolist()))
        west, south, east, north = frame.total_bounds.tolist()
        return replace(
            self,
            frame=frame,
            bounds=(west, south, east, north),
            roles=tuple(
                dict.fromkeys(role for d in dimensions for role in ROLES_OF_SHAPE[d] + _OTHER_ROLES[d])
            ),
            attributes=_attributes(frame),
            outlines=outlines(frame),
        )

    @cached_property
    def placing(self) -> Placing:
        return (
            self.scan.placing(self.corners, self.points) if self.scan and self.role == SCAN else Placing(None)
        )

    def placed(self) -> "Source":
        """With the bounds of its scan, if it is one."""
        place = self.placing.place
        return replace(self, bounds=place and place.bounds) if self.role == SCAN else self

    def with_detail(self, hex_km: float) -> "Source":
        if not (self.follows_hexes and self.role in ROLES and "kind" in self.attributes):
            return self
        every, suited = ({*chain(*tags_for(ROLES, km)[self.role].values())} for km in (0, hex_km))
        dropped = frozenset(every - suited)
        is_same = (self.column, self.dropped) == ("kind", dropped)
        return self if is_same else replace(self, column="kind", dropped=dropped)

    @property
    def terrains(self) -> dict[int, str]:
        """What each code of land cover becomes. Open ground has no name."""
        legend = LEGENDS.get(self.legend or self.likely_legend)
        usual = {code: name for name, codes in legend.classes.items() for code in codes} if legend else {}
        # Beside 17, which is IGBP's other code for water, a 0 is the margin that clipping leaves.
        return usual | ({0: ""} if 17 in self.codes else {}) | self.classes

    @property
    def own_terrains(self) -> set[str]:
        """The names that it uses, among which may be usual ones."""
        if self.role.startswith(OWN):
            return {self.role.removeprefix(OWN)}
        return {*self.classes.values()} if self.role == "landcover" else set()

    @property
    def text_columns(self) -> list[str]:
        columns = [] if self.frame is None else self.frame.dtypes.drop("geometry").items()
        return [column for column, dtype in columns if dtype.kind == "O"]

    def twin(self) -> "Source":
        """The same shapes again, for another role."""
        return replace(self, role="", key=next(_keys))

    @cached_property
    def wanted(self) -> Mask:
        """The shapes that pass the filter. A span keeps those that have no number."""
        if self.frame is None or not self.column:
            return np.ones(0 if self.frame is None else len(self.frame), bool)
        values = self.frame[self.column]
        if self.attributes[self.column].span is None:
            return np.asarray(~_texts(values).isin(self.dropped))
        (low, high), numbers = self.between, _numbers(values)
        return np.asarray(
            ~(numbers < (-np.inf if low is None else low)) & ~(numbers > (np.inf if high is None else high))
        )

    @cached_property
    def sketch(self) -> tuple[Outline, ...]:
        return tuple(outline for outline in self.outlines if self.wanted[outline.row])

    @property
    def layer(self) -> Layer | None:
        """What it gives to `Board.from_layers`, if anything."""
        if self.role in RASTER_ROLES and self.path:
            classes: dict[str, list[int]] = {}
            for code, name in self.terrains.items() if self.classes else ():
                classes.setdefault(name or "clear", []).extend([code] * bool(name))
            return Layer(self.role, RasterFile(self.path, self.crs, classes or self.legend), self.credits)
        is_own = self.role.startswith(OWN)
        if (is_own or self.role in VECTOR_ROLES) and self.frame is not None and self.wanted.any():
            frame = self.frame[self.wanted]
            if self.name_column:
                usual = [column for column in frame.columns if str(column).lower() == "name"]
                frame = frame.drop(columns=usual).assign(name=frame[self.name_column])
            return Layer(self.role, frame, self.credits, self.role.removeprefix(OWN) * is_own)
        return None


def _texts(values: pd.Series) -> pd.Series:
    texts = values.astype(str).str.strip()
    if values.dtype.kind == "f":
        texts = texts.str.removesuffix(".0")
    return texts.where(values.notna() & (texts != ""), BLANK)


def _numbers(values: pd.Series) -> Any:
    """Dates count as their years."""
    texts = _texts(values).str.replace(",", ".").str.replace(r"^(\d{4})-\d\d\b.*", r"\1", regex=True)
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _attributes(frame: GeoDataFrame) -> dict[str, Attribute]:
    found = {}
    for column in frame.columns.drop("geometry"):
        counts = _texts(frame[column]).value_counts()
        if len(counts) < 2:
            continue
        distinct = counts.index.drop(BLANK, errors="ignore")
        if len(distinct) > _MOST_NUMBERS and not np.isnan(_numbers(pd.Series(distinct[:_MOST_VALUES]))).any():
            numbers = _numbers(pd.Series(distinct))
            found[column] = Attribute([], (float(np.nanmin(numbers)), float(np.nanmax(numbers))))
        else:
            found[column] = Attribute([(text, int(n)) for text, n in counts[:_MOST_VALUES].items()], None)
    return found
