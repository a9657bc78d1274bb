"""Opening a raster of heights or land cover, and reading its heights as true metres."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pyproj import Transformer
from rasterio import Affine
from rasterio.enums import ColorInterp
from rasterio.windows import Window

from lab.base.errors import BadInputError
from lab.board.hexes import Grid
from lab.formats.sheets.encodings import Report
from lab.geo.readers.raster_files import crs_of, opened

MAX_RASTER_PIXELS = 2_000_000_000
_MOST_READ = 25_000_000
_LOWEST_METRES, _HIGHEST_METRES = -11_000, 9_000
# Fill values that could be true heights. Those outside the range above need no list.
_FILLS = (-9999, -9998, -8888, -1000, -999)
_FILL_STEP_METRES = 100
_FEWEST_HEIGHTS = 20
_METRES_IN = {
    **dict.fromkeys(("", "m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "international foot"), 0.3048),
    **dict.fromkeys(("us survey foot", "us-ft", "ftus", "foot_us"), 1200 / 3937),
    "dm": 0.1,
    "decimetre": 0.1,
    "cm": 0.01,
    "centimetre": 0.01,
    "mm": 0.001,
    "km": 1000.0,
}


class Tile(NamedTuple):
    """An open raster, and the CRS that it is taken to have."""

    name: str
    raster: Any
    crs: Any


@contextmanager
def opened_tile(file: Path, role: str, crs: Any, report: Report) -> Iterator[Tile]:
    with opened(file) as raster:
        transform = raster.transform
        if transform.is_identity or transform.is_degenerate or not np.isfinite(raster.bounds).all():
            raise BadInputError(f"{file.name} does not say where it lies. Georeference it in your GIS.")
        if raster.width * raster.height > MAX_RASTER_PIXELS:
            raise BadInputError(
                f"{file.name} has more than {MAX_RASTER_PIXELS:,} pixels. Clip it to your area."
            )
        is_coloured = raster.count >= 3 and raster.dtypes[0] == "uint8"
        if is_coloured or (role == "elevation" and raster.colorinterp[0] == ColorInterp.palette):
            raise BadInputError(
                f"{file.name} holds colours, and not the numbers that {role} needs. "
                "Export its raw data and not a rendered image, or use it as a scan to trace."
            )
        yield Tile(file.name, raster, crs_of(file, raster.crs, crs, raster.bounds, report))


def read_round(tile: Tile, grid: Grid) -> tuple[Any, Affine] | None:
    """The values round a board with NaN for no data, and where they lie. None if there are none there."""
    if (window := _window(tile, grid)) is None:
        return None
    step = math.ceil(math.sqrt(window.width * window.height / _MOST_READ))
    shape = (math.ceil(window.height / step), math.ceil(window.width / step))
    raw = tile.raster.read(1, window=window, out_shape=shape, out_dtype="float32", masked=True)
    scale = Affine.scale(window.width / shape[1], window.height / shape[0])
    return raw.filled(np.nan), tile.raster.window_transform(window) * scale


def in_metres(raw: Any, tile: Tile, report: Report) -> Any:
    """Heights, with NaN for voids. Resampling would blend those into heights that look true."""
    name, raster, _ = tile
    with np.errstate(over="ignore"):
        metres = (raw * raster.scales[0] + raster.offsets[0]) * _metres_per_unit(tile)
    void = (metres <= _LOWEST_METRES) | (metres >= _HIGHEST_METRES) | (abs(raw) >= 1e30)
    void |= np.isin(raw, (-32768, -32767)) | (raw == {"int16": 32767, "uint16": 65535}.get(raster.dtypes[0]))
    for fill in _suspects(raw, void, is_tagged=raster.nodata is not None):
        if (filled := raw == fill).any() and _stands_apart(fill, raw[~filled & ~void & ~np.isnan(raw)]):
            void |= filled
    if void.any():
        report(
            f"{name} has values that cannot be heights, such as {raw.flat[void.argmax()]:g}, taken as "
            "no data. If it is not in metres, set its unit or convert it."
        )
        metres[void] = np.nan
    return metres


def _suspects(raw: Any, void: Any, *, is_tagged: bool) -> list[float]:
    """The values that may be fills: the usual ones, the lowest if it repeats, as -1 or -500 would, and 0."""
    lowest = float(np.nanmin(raw, where=~void & ~np.isin(raw, _FILLS), initial=0))
    repeated = [lowest] if lowest < 0 and np.count_nonzero(raw == lowest) > 1 else []
    return [*_FILLS, *repeated, *([] if is_tagged else [0])]


def _stands_apart(value: float, others: Any) -> bool:
    """A true height has ground near it. So has a true sea, at 0 m: the land comes down to it."""
    is_apart = not (abs(others - value) <= _FILL_STEP_METRES).any()
    return is_apart and (value in _FILLS or len(np.unique(others)) > _FEWEST_HEIGHTS)


def _metres_per_unit(tile: Tile) -> float:
    name, raster, crs = tile
    upward = [axis for axis in crs.axis_info if axis.direction == "up"]
    unit = (raster.units[0] or "").strip().lower()
    if upward and unit in ("", upward[0].unit_name.lower()):
        return float(upward[0].unit_conversion_factor)
    if unit not in _METRES_IN and not unit.startswith(("m ", "meter", "metre", "masl")):
        raise BadInputError(f"{name} is in {unit!r:.40}, and heights are in metres or feet. Is it elevation?")
    return _METRES_IN.get(unit, 1.0)


def _window(tile: Tile, grid: Grid) -> Window | None:
    """The part of a raster that lies under a board, with a margin for resampling."""
    _, raster, crs = tile
    west, south, east, north = np.add(grid.extent, np.array([-1, -1, 1, 1]) * grid.hex_km)
    lattice = np.meshgrid(np.linspace(west, east, 33), np.linspace(south, north, 33))
    x, y = Transformer.from_crs(grid.crs, crs, always_xy=True).transform(*lattice)
    placed = np.isfinite(x) & np.isfinite(y)
    if not placed.any():
        return None
    x, y = x[placed], y[placed]
    if crs.is_geographic:
        # Some data counts longitude from 0 to 360.
        middle = (raster.bounds.left + raster.bounds.right) / 2
        x = (x - middle + 180) % 360 - 180 + middle
    pixels, size = np.array(~raster.transform * (x, y)), (raster.width, raster.height)
    left, top = (pixels.min(axis=1) - 4).clip(0, size).astype(int).tolist()
    right, bottom = (pixels.max(axis=1) + 5).clip(0, size).astype(int).tolist()
    return Window(left, top, right - left, bottom - top) if left < right and top < bottom else None
