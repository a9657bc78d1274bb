"""Shaded relief and contours, and the passage from a board's plane to a web map."""

import math
from typing import Any

import numpy as np
import shapely
from contourpy import contour_generator
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.ticker import MaxNLocator
from PIL import Image
from scipy import ndimage

from lab.board.board import Board
from lab.board.hexes import Floats, Grid
from lab.draw.styles import HEIGHT_TINTS, WOOD_TINT

_IMAGE_SIDE = 1400
_LEAST_RANGE_METRES = 400
_SHADOW = np.array(to_rgb("#5d5a66"))


def to_mercator(grid: Grid, xy: Any) -> Floats:
    """EPSG:3857, scaled so that the world runs from 0 to 1, east and south."""
    lon, lat = np.moveaxis(grid.to_lon_lat(xy), -1, 0)
    lon = (lon - grid.lon + 180) % 360 - 180 + grid.lon
    return np.stack([lon / 360 + 0.5, 0.5 - np.arcsinh(np.tan(np.radians(lat))) / (2 * np.pi)], axis=-1)


def lattice(grid: Grid, side: int) -> Floats:
    """Web-map positions of an even lattice over the board, north-west first, for a painter to interpolate."""
    west, south, east, north = grid.extent
    return to_mercator(
        grid, np.stack(np.meshgrid(np.linspace(west, east, side), np.linspace(north, south, side)), -1)
    )


def shaded(board: Board, box: tuple[float, float, float, float]) -> Image.Image | None:
    """The ground within a web-map box, sampled evenly in it: sampled in degrees, it would drift."""
    if board.relief is None:
        return None
    grid, (left, top, right, bottom) = board.grid, box
    scale = _IMAGE_SIDE / max(right - left, bottom - top)
    shape = (max(2, round((bottom - top) * scale)), max(2, round((right - left) * scale)))
    # Projecting a coarse mesh and stretching it is as exact as a pixel, and far quicker.
    xs, ys = np.meshgrid(np.linspace(left, right, 65), np.linspace(top, bottom, 65))
    mesh = grid.to_plane(np.stack([xs * 360 - 180, np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * ys))))], -1))
    x, y = (ndimage.zoom(mesh[..., axis], np.array(shape) / 65, order=1) for axis in (0, 1))
    return _lit(board, x, y)


def shaded_on_plane(board: Board) -> Image.Image | None:
    """The ground over the grid's extent, for paper, where every hex must be the same size."""
    if board.relief is None:
        return None
    west, south, east, north = board.grid.extent
    step = max(east - west, north - south) / _IMAGE_SIDE
    xs, ys = (
        np.linspace(a, b, 2 * max(2, round(abs(b - a) / step)) + 1)[1::2]
        for a, b in ((west, east), (north, south))
    )
    return _lit(board, *np.meshgrid(xs, ys))


def _lit(board: Board, x: Floats, y: Floats) -> Image.Image:
    """A pixel for each point of the plane."""
    assert board.relief is not None
    grid, shape = board.grid, x.shape
    west, south, east, north = grid.extent
    rows, cols = board.relief.shape
    where = [(north - y) / (north - south) * rows - 0.5, (x - west) / (east - west) * cols - 0.5]
    metres = ndimage.map_coordinates(_softened(board), where, order=3, mode="nearest")

    low, high = np.percentile(board.relief, [1, 99.7])
    level = np.clip((metres - low) / max(high - low, _LEAST_RANGE_METRES), 0, 1) ** 0.7
    colours = LinearSegmentedColormap.from_list("ground", HEIGHT_TINTS)(level)[..., :3]
    if "forest" in board.coverage:
        pixels_per_hex = grid.hex_km / (east - west) * shape[1]
        wooded = ndimage.gaussian_filter(board.coverage["forest"][grid.cells_at(x, y)], pixels_per_hex * 0.7)
        colours += (np.array(to_rgb(WOOD_TINT)) - colours) * 0.45 * wooded[..., None]

    # Light from the north-west. Gentle country is exaggerated more, up to a point.
    down, across = np.gradient(metres, 1000 * (east - west) / shape[1])
    facing = (down + across) / math.sqrt(2)
    light = np.tanh(facing / max(float(np.percentile(abs(facing), 99.5)), 0.03))[..., None]
    colours += np.where(light > 0, (1 - colours) * light * 0.65, (colours - _SHADOW) * light * 0.55)
    return Image.fromarray((np.clip(colours, 0, 1) * 255).astype(np.uint8))


def _softened(board: Board) -> Floats:
    """Whole metres and coarse cells would show as steps in the shading."""
    return np.asarray(ndimage.gaussian_filter(np.asarray(board.relief, dtype=float), 1.0, mode="nearest"))


def contours(board: Board) -> tuple[float, list[Floats]]:
    """The contour interval in metres, and the lines on the board's plane."""
    if board.relief is None or np.ptp(board.relief) < 10:
        return 0, []
    west, south, east, north = board.grid.extent
    rows, cols = board.relief.shape
    xs = west + (np.arange(cols) + 0.5) * (east - west) / cols
    ys = north - (np.arange(rows) + 0.5) * (north - south) / rows
    tracer = contour_generator(xs, ys, _softened(board))
    levels = MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(
        float(board.relief.min()), float(board.relief.max())
    )
    # A level plain would have a stray ring at its own height.
    traced = [line for level in levels[levels > board.relief.min()] for line in tracer.lines(level)]
    lines = [shapely.LineString(line) for line in traced if len(line) > 8]
    simpler = shapely.simplify(lines, (east - west) / cols / 6)
    return float(levels[1] - levels[0]), [shapely.get_coordinates(line) for line in simpler]
