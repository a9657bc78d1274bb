"""The area that is being gridded: its grid, and users' layers brought onto its plane."""

import math
import os
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
import shapely
from geopandas import GeoDataFrame, GeoSeries
from shapely.geometry.base import BaseGeometry

from lab.base.errors import BadInputError
from lab.base.limits import MAX_LATITUDE
from lab.board.features import Feature, Note, rounded
from lab.board.hexes import COLUMN_PITCH, Floats, Grid, Mask, check_hex_km
from lab.geo.gis.frames import WGS84
from lab.geo.readers.attributes import attributes
from lab.geo.readers.layers import checked_path, clean, load
from lab.geo.readers.osm_extracts import is_extract, read_extract

_SHAPE_NAMES: Final = ("point", "line", "area")
_STRAIGHT_DEGREES = 0.1
_WIDEST_DEGREES = 120
# A line drawn round an area may end this share of its length short of its start.
_OPEN_SHARE = 0.02


class Item(NamedTuple):
    """A single-part shape on the plane, with the attributes that a board keeps."""

    shape: Any
    attributes: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.attributes.get("name", ""))


class GridArea:
    def __init__(
        self, bounds: tuple[float, float, float, float], hex_km: float, grid: Grid | None = None
    ) -> None:
        """`grid` is one that exists already, about these bounds."""
        self.bounds = _checked_bounds(bounds)
        check_hex_km(hex_km)
        west, south, east, north = self.bounds
        lon, lat = (grid.lon, grid.lat) if grid else ((west + east) / 2, (south + north) / 2)
        wide, tall = east - west, north - south
        box = shapely.segmentize(
            shapely.box(*self.bounds), max(min(wide, tall) / 16 + wide / 256, tall / 1024)
        )
        outline = Grid(1, 1, hex_km, lon, lat).to_plane(shapely.get_coordinates(box))
        # To the metre, so that the same bounds give the same grid with any version of PROJ.
        (left, bottom), (right, top) = outline.min(axis=0).round(3), outline.max(axis=0).round(3)
        # Enough hexes that every point of the bounds lies in one, their zigzag border notwithstanding.
        cols = max(1, math.ceil(((right - left) / hex_km - 0.57) / COLUMN_PITCH) + 1)
        rows = math.ceil((top - bottom) / hex_km + 0.51)
        x0 = (left + right - (cols - 1) * COLUMN_PITCH * hex_km) / 2
        y0 = (top + bottom + (rows - 0.5) * hex_km) / 2
        self.grid = grid or Grid(
            cols, rows, float(hex_km), lon, lat, round(float(x0), 6), round(float(y0), 6)
        )
        self.outline = shapely.Polygon(outline)
        self.frame = shapely.box(*self.grid.extent).buffer(hex_km, join_style="mitre")
        self.notes: list[Note] = []
        self.features: list[Feature] = []

    def note(self, text: str, point: Any = None) -> None:
        self.notes.append(Note(text=text, point=None if point is None else rounded([point])[0]))

    def items(self, source: Any, role: str, dimensions: tuple[int, ...]) -> list[Item]:
        """The parts of a layer that touch the board: points (0), lines (1) or areas (2)."""
        if source is None:
            return []
        if isinstance(source, list | tuple):
            shapes = [part for part in source if isinstance(part, BaseGeometry)]
            rest = [part for part in source if not isinstance(part, BaseGeometry)]
            parts = [*rest, *([GeoSeries(shapes)] if shapes else [])]
            return [item for part in parts for item in self.items(part, role, dimensions)]
        name, frame = self._frame(source, role)
        if 2 in dimensions and 1 not in dimensions:
            frame = _enclosed(frame)
        wanted = np.isin(shapely.get_dimensions(frame.geometry.to_numpy()), dimensions)
        if not wanted.all():
            takes = " and ".join(f"{_SHAPE_NAMES[d]}s" for d in dimensions)
            takes += "" if 1 in dimensions else ", or lines that close round an area"
            self.note(
                f"{name}: left out {(~wanted).sum()} of {len(frame)} shapes, because {role} takes {takes}."
            )
        frame = frame[wanted]
        shapes = self._onto_plane(frame.geometry.to_numpy(), name)
        values = attributes(frame, name, role, self.note)
        parts, rows = shapes, np.arange(len(shapes))
        # Only clipping makes more parts, and taking a shape apart copies it.
        if (cut := shapely.get_type_id(shapes) >= shapely.GeometryType.MULTIPOINT).any():
            rows = np.repeat(rows, np.where(cut, shapely.get_num_geometries(shapes), 1))
            parts = shapes[rows]
            parts[cut[rows]] = shapely.get_parts(shapes[cut])
        kept = ~shapely.is_empty(parts) & (
            shapely.get_dimensions(parts) == shapely.get_dimensions(shapes)[rows]
        )
        return list(map(Item, parts[kept], (values[row] for row in rows[kept].tolist())))

    def _frame(self, source: Any, role: str) -> tuple[str, GeoDataFrame]:
        name = f"The {role} layer"
        if isinstance(source, BaseGeometry):
            source = GeoSeries([source])
        if isinstance(source, GeoSeries):
            source = GeoDataFrame(geometry=source.rename("geometry"))
        if isinstance(source, GeoDataFrame):
            name = source.attrs.get("file", name)
            frame, notes = clean(source, name)
        elif isinstance(source, str | os.PathLike) and is_extract(path := checked_path(source)):
            layers = read_extract(path, self.grid.hex_km, self.note).layers
            layer = {"river": "rivers", "road": "roads"}.get(role, role)
            if layer not in layers:
                self.note(f"{path.name} has nothing to serve as {layer}.")
            return self._frame(layers.get(layer, GeoDataFrame(geometry=[], crs=WGS84)), role)
        elif isinstance(source, str | os.PathLike):
            name, (frame, notes) = Path(source).name, load(source)
        else:
            raise BadInputError(
                f"{role} takes a file, a GeoDataFrame or a list of them, not {type(source).__name__}."
            )
        for note in notes:
            self.note(note)
        return name, frame

    @cached_property
    def _window(self) -> Any:
        """A box in degrees round the board."""
        corners = self.grid.to_lon_lat(
            shapely.get_coordinates(shapely.segmentize(self.frame, self.frame.length / 64))
        )
        corners[:, 0] = (corners[:, 0] - self.grid.lon + 180) % 360 - 180 + self.grid.lon
        return shapely.box(*corners.min(axis=0), *corners.max(axis=0))

    def touches(self, frame: GeoDataFrame) -> bool:
        return bool(frame.intersects(self._window).any())

    def _onto_plane(self, shapes: Any, name: str) -> Any:
        # Clip in degrees first: far from its centre, the projection folds shapes over the board.
        window = self._window
        near = _within(shapes, window)
        near[~near] = shapely.intersects(shapes[~near], window)
        if len(shapes) and not near.any():
            if shapely.intersects(shapely.transform(shapes, np.fliplr), window).any():
                raise BadInputError(
                    f"{name} lies on the map only if latitude and longitude are swapped. Swap them."
                )
            self.note(f"{name} lies wholly outside the map. Check its CRS and the bounds.")
        shapes = clipped(np.where(near, shapes, shapely.Point()), window)
        # A straight line in degrees is a curve on the plane.
        boxes = shapely.bounds(shapes)
        long = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T) > _STRAIGHT_DEGREES
        shapes[long] = shapely.segmentize(shapes[long], _STRAIGHT_DEGREES)
        return clipped(shapely.transform(shapes, self.grid.to_plane), self.frame)

    def keep(self, items: list[Item], role: str) -> None:
        """Keep items for drawing, without detail too fine to show."""
        if not items:
            return
        shapes = shapely.simplify([item.shape for item in items], self.grid.hex_km / 100)
        dimensions = shapely.get_dimensions(shapes)
        shapes[dimensions == 2] = shapely.get_exterior_ring(shapes[dimensions == 2])
        points = shapely.get_coordinates(shapes).round(3).tolist()
        spans = pairwise([0, *np.cumsum(shapely.get_num_coordinates(shapes)).tolist()])
        self.features += [
            Feature(role=role, shape=_SHAPE_NAMES[dimension], points=points[start:end], **item.attributes)
            for item, dimension, (start, end) in zip(items, dimensions, spans, strict=True)
        ]

    @cached_property
    def interior(self) -> Any:
        """The bounds, less the rim in which a line counts as reaching them."""
        return self.outline.buffer(-self.grid.hex_km / 20)

    def at_the_edge(self, points: Floats) -> Mask:
        """Which points lie on the bounds, or beyond them."""
        return np.asarray(~shapely.contains_xy(self.interior, *points.T))

    def past_the_edge(self, point: Floats) -> Floats:
        """Where a line that ends at the bounds would leave the board.

        The grid covers a little more than the bounds. Without this, a river clipped to them would leak round
        its end and a railway would stop short of its supply edge.
        """
        lon, lat = self.grid.to_lon_lat(point)
        west, south, east, north = self.bounds
        squeeze = math.cos(math.radians(lat))
        side = int(np.argmin([(lon - west) * squeeze, lat - south, (east - lon) * squeeze, north - lat]))
        beyond = np.array(point, dtype=float)
        beyond[side % 2] = self.frame.bounds[side]
        return beyond


def clipped(shapes: Any, box: Any) -> Any:
    """Clip only what sticks out: an intersection would also cut a line wherever it crosses itself."""
    outside = ~_within(shapes, box) & ~shapely.is_empty(shapes)
    shapes[outside] = shapely.intersection(shapely.make_valid(shapes[outside]), box)
    return shapes


def _within(shapes: Any, box: Any) -> Mask:
    bounds = shapely.bounds(shapes)
    return np.asarray(
        (bounds[:, :2] >= box.bounds[:2]).all(axis=1) & (bounds[:, 2:] <= box.bounds[2:]).all(axis=1)
    )


def _enclosed(frame: GeoDataFrame) -> GeoDataFrame:
    """A layer with each line that closes on itself as the area inside it."""
    shapes = frame.geometry.to_numpy().copy()
    lines = np.flatnonzero((shapely.get_dimensions(shapes) == 1) & (shapely.get_num_points(shapes) > 3))
    apart = shapely.distance(shapely.get_point(shapes[lines], 0), shapely.get_point(shapes[lines], -1))
    closed = lines[apart <= _OPEN_SHARE * shapely.length(shapes[lines])]
    if not len(closed):
        return frame
    points, ring = shapely.get_coordinates(shapes[closed], return_index=True)
    areas = shapely.polygons(shapely.linearrings(points, indices=ring))
    shapes[closed] = shapely.make_valid(areas, method="structure")
    return frame.set_geometry(shapes, crs=WGS84).explode(ignore_index=True)


def _checked_bounds(bounds: Any) -> tuple[float, float, float, float]:
    try:
        west, south, east, north = (float(value) for value in bounds)
    except (TypeError, ValueError, OverflowError):
        raise BadInputError(
            f"bounds is (west, south, east, north) in degrees, not {bounds!r:.200}."
        ) from None
    if (180 < east <= 360 and abs(west) < 180) or (-360 <= west < -180 and abs(east) < 180):
        raise BadInputError(
            f"bounds {bounds} cross the antimeridian, at 180°, and a board cannot. Stop there."
        )
    if not (abs(west) <= 180 and abs(east) <= 180 and abs(south) <= 90 and abs(north) <= 90):
        raise BadInputError(
            f"bounds {bounds} are not (west, south, east, north) in {WGS84} degrees. Check their order."
        )
    if west >= east or south >= north:
        raise BadInputError(
            f"bounds {bounds} need west < east and south < north. "
            "An area across the antimeridian cannot be gridded."
        )
    if max(-south, north) > MAX_LATITUDE:
        raise BadInputError(f"A board must stay within {MAX_LATITUDE}° of the equator, where web maps end.")
    if east - west > _WIDEST_DEGREES:
        raise BadInputError(
            f"A board can span at most {_WIDEST_DEGREES}° of longitude, and cannot cross the antimeridian. "
            "Use a smaller area."
        )
    return west, south, east, north
