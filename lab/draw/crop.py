"""The part of the board that a picture shows."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from lab.base.errors import BadInputError
from lab.board.hexes import Floats, Grid
from lab.draw.relief import lattice, to_mercator
from lab.engine.view import View

# West, south, east and north in degrees, or the ground that the forces stand on.
Crop: TypeAlias = Sequence[float] | Literal["forces"] | None
# Left, top, right and bottom on the web map, as a sheet's `box` is.
Window: TypeAlias = tuple[float, float, float, float]

_MARGIN_HEXES, _LEAST_HEXES = 3, 6
# A strip any thinner would leave no room for the title or the names.
_THINNEST = 0.4
_HOW = 'A crop is "forces", or west, south, east and north in degrees'


def _window(grid: Grid, points: Floats, margin_hexes: float = 0) -> Window:
    """Round some points of the web map, and within the board."""
    board = lattice(grid, 33).reshape(-1, 2)
    least, most = board.min(axis=0), board.max(axis=0)
    hex_size = (most - least)[0] * grid.hex_km / (grid.extent[2] - grid.extent[0])
    low = np.maximum(least, points.min(axis=0) - margin_hexes * hex_size)
    high = np.minimum(most, points.max(axis=0) + margin_hexes * hex_size)
    if (low > high).any():
        raise BadInputError("That crop shows none of the board.")
    size = np.maximum(high - low, _LEAST_HEXES * hex_size)
    size = np.minimum(np.maximum(size, size[::-1] * _THINNEST), most - least)
    left, top = np.clip((low + high - size) / 2, least, most - size).tolist()
    return left, top, left + float(size[0]), top + float(size[1])


def lon_lat_of(x: float, y: float) -> tuple[float, float]:
    """Of a point on the web map."""
    return x * 360 - 180, math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y))))


def window_of(grid: Grid, corners: Any) -> Window:
    """Between two opposite corners, as longitude and latitude."""
    lon, lat = np.transpose(corners)
    lon = lon - 360 * round((lon.mean() - grid.lon) / 360)
    south = 0.5 - np.arcsinh(np.tan(np.radians(np.clip(lat, -89, 89)))) / (2 * np.pi)
    return _window(grid, np.column_stack([lon / 360 + 0.5, south]))


def cropped(crop: Crop, *views: View) -> Window | None:
    """The forces are those of all the views, with the enemies last seen and the objectives."""
    if crop is None:
        return None
    grid = views[0].board.grid
    if isinstance(crop, str) and crop == "forces":
        cells = [unit.at for view in views for unit in view.pieces if unit.at is not None]
        cells += [marker.at for view in views for marker in view.markers]
        cells += [grid.cell(site.at) for site in views[0].rules.setting.sites if site.kind == "objective"]
        return _window(grid, to_mercator(grid, grid.centres[cells]), _MARGIN_HEXES) if cells else None
    edges: list[Any] = list(crop) if isinstance(crop, Sequence | np.ndarray) else []
    if len(edges) != 4 or not all(isinstance(edge, Real) and abs(float(edge)) <= 720 for edge in edges):
        raise BadInputError(f"{_HOW}, not {crop!r:.80}.")
    west, south, east, north = map(float, edges)
    if not -90 <= south < north <= 90:
        raise BadInputError(f"{_HOW}. Its south must be below its north, and both between the poles.")
    # It may lie across the date line.
    return window_of(grid, [(west, south), (east + 360 * (east < west), north)])
