"""Gridding a board again from what it keeps of its layers, for when the files are gone."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from scipy import ndimage

from lab.base.errors import BadInputError
from lab.board.board import Board
from lab.board.courses import shape_of
from lab.board.features import Feature, rounded
from lab.board.hexes import COLUMN_PITCH, Floats, Grid
from lab.board.terrain import classify
from lab.geo.gridding.area import GridArea, Item, clipped
from lab.geo.gridding.build import with_heights
from lab.geo.gridding.mending import mended
from lab.geo.gridding.network import ROLES, with_causeways, with_network
from lab.geo.gridding.terrain import Raster, Sampler, heights
from lab.geo.readers.attributes import LABEL_KINDS

Bounds = tuple[float, float, float, float]
_GAP_KM = 0.5


def bounds_of(board: Board) -> Bounds:
    """West, south, east and north in degrees: bounds that give this board's columns and rows again."""
    grid = board.grid
    west, south, east, north = grid.extent
    lon, lat = grid.to_lon_lat([(west + east) / 2, (south + north) / 2])
    if np.hypot((west + east) / 2, (south + north) / 2) < (east - west + north - south) / 8:
        lon, lat = grid.lon, grid.lat
    # The middle of the range of sizes that need this many hexes.
    wanted = np.maximum([(grid.cols - 1.5) * COLUMN_PITCH + 0.57, grid.rows - 1.01], 0.1) * grid.hex_km
    half = wanted / 222
    for _ in range(8):
        box = shapely.segmentize(shapely.box(-1, -1, 1, 1), 0.125)
        half *= wanted / np.ptp(grid.to_plane(shapely.get_coordinates(box) * half + (lon, lat)), axis=0)
    wide, tall = half.round(6).tolist()
    return max(float(lon) - wide, -180), float(lat) - tall, min(float(lon) + wide, 180), float(lat) + tall


def rescaled(board: Board, bounds: Bounds, hex_km: float) -> Board:
    """The ground that a board was made from, on another grid. `regrid` puts the designer's edits back.

    Lines and places keep their true positions. Woods and relief are no finer than the board held them.
    """
    area = GridArea(bounds, hex_km)
    grid, sampler = area.grid, Sampler(area)
    items: dict[str, list[Item]] = {}
    for feature in (*board.features, *board.erased):
        if not feature.drawn:
            items.setdefault(feature.role, []).extend(_items(feature, board.grid, area))
    courses = {}
    for role in ROLES:
        # The courses were simplified for drawing, which may have parted them a little.
        courses[role] = mended(area, items.get(role, []), role, max(_GAP_KM, board.hex_km / 20))
    for role, kept in (items | courses).items():
        if role != "bridge":
            area.keep(kept, role)

    x, y = np.moveaxis(between(grid, board.grid, sampler.pixel_centres()), -1, 0)
    under = board.grid.cells_at(x, y)
    if (new := np.mean(under[sampler.inside] < 0)) > 0.01 and (board.coverage or board.features):
        area.note(f"{new:.0%} of this map lies beyond the old one, and is left as clear, level ground.")
    coverage = {
        name: _coverage(board, name, items, sampler, under) for name in board.coverage if name != "rise"
    }
    fresh = Board(grid, np.zeros(grid.size, np.uint8), np.zeros(grid.size, np.float32), coverage=coverage)
    if board.relief is not None:
        fresh = with_heights(fresh, sampler, _relief_at(board, x, y))
    surveyed_bridges = any(f.role == "bridge" and not f.drawn for f in board.features)
    fresh = with_network(fresh, area, courses, items.get("bridge", []), roads_bridge=not surveyed_bridges)
    fresh = with_causeways(fresh, area)
    return replace(
        fresh,
        terrain=classify(grid, fresh.coverage, board.chosen_thresholds, board.terrain_names),
        terrain_types=board.terrain_types,
        features=tuple(area.features),
        credits=board.credits,
        notes=tuple(area.notes),
        chosen_thresholds=board.chosen_thresholds,
        layers=board.layers,
    )


def _relief_at(board: Board, x: Floats, y: Floats) -> Any:
    assert board.relief is not None
    west, south, east, north = board.grid.extent
    rows, cols = board.relief.shape
    spots = [(north - y) / (north - south) * rows - 0.5, (x - west) / (east - west) * cols - 0.5]
    return ndimage.map_coordinates(board.relief, spots, order=1, mode="nearest")


def with_relief_of(old: Board, new: Board) -> Board:
    """A board that has no heights, with those that were raised by hand on another. Its terrain stays."""
    if old.relief is None or "rise" in old.coverage:
        return new
    if old.grid == new.grid:
        return replace(new, elevation=old.elevation, relief=old.relief)
    sampler = Sampler(GridArea(bounds_of(new), new.hex_km, new.grid))
    pixels = _relief_at(old, *np.moveaxis(between(new.grid, old.grid, sampler.pixel_centres()), -1, 0))
    return replace(with_heights(new, sampler, pixels), coverage=new.coverage)


def with_elevation(board: Board, source: Any) -> Board:
    """The same board with heights, relief and hills from other GeoTIFFs. Painted hexes stay as they are."""
    area = GridArea(bounds_of(board), board.hex_km, board.grid)
    sampler = Sampler(area)
    if (pixels := heights(sampler, source)) is None:
        raise BadInputError("The elevation raster has no heights on this board. Check its CRS and its area.")
    raised = with_heights(board, sampler, pixels)
    before, after = (
        classify(b.grid, b.coverage, b.chosen_thresholds, b.terrain_names) for b in (board, raised)
    )
    changed = (before != after) & ~board.grid.mask(board.painted)
    return replace(raised, terrain=np.where(changed, after, board.terrain), notes=(*board.notes, *area.notes))


def between(source: Grid, target: Grid, points: Any) -> Floats:
    """Points of one grid's plane on another's."""
    if source.crs == target.crs:
        return np.asarray(points, dtype=float)
    return target.to_plane(source.to_lon_lat(points))


def moved(feature: Feature, source: Grid, target: Grid) -> Feature:
    return feature.model_copy(update={"points": rounded(between(source, target, feature.points))})


def _items(feature: Feature, source: Grid, area: GridArea) -> list[Item]:
    shape = shape_of(moved(feature, source, area.grid))
    attributes = feature.model_dump(exclude={"role", "shape", "points"}, exclude_defaults=True)
    parts = shapely.get_parts(clipped(np.array([shape]), area.frame))
    whole = (shapely.get_dimensions(parts) == shapely.get_dimensions(shape)) & ~shapely.is_empty(parts)
    return [Item(part, attributes) for part in parts[whole]]


def _coverage(board: Board, name: str, items: dict[str, list[Item]], sampler: Sampler, under: Any) -> Raster:
    """The old hexes' shares, blurred so that they leave no honeycomb, or the outline where that is kept."""
    grid, shapes = sampler.area.grid, [item.shape for item in items.get(name, [])]
    marks = [shape for shape in shapes if name == "town" or shape.geom_type == "Point"]
    if name == "town":
        marks += [p.shape for p in items.get("place", []) if p.attributes.get("kind") not in LABEL_KINDS]
    spots = shapely.get_coordinates(shapely.point_on_surface(marks))
    # The last share is for pixels off the old board. A mark filled its old hex, and fills only its new one.
    shares = np.append(board.coverage[name], np.float32(0))
    marked = board.grid.cells_at(*between(grid, board.grid, spots).T)
    shares[marked] = 0
    sharp = sampler.burn([shape for shape in shapes if shape.geom_type == "Polygon"])
    counts = np.bincount(under.ravel() + 1, minlength=len(shares))
    outlined = np.roll(np.bincount(under.ravel() + 1, sharp.ravel(), len(shares)) / np.maximum(counts, 1), -1)
    explained = (outlined > 0) & (abs(outlined - shares) < 0.2)
    explained[marked] = True
    blur = sampler.pixels_per_hex * max(board.hex_km - grid.hex_km, 0) / grid.hex_km / 3
    pixels = np.where(explained[under], sharp, ndimage.gaussian_filter(shares[under], blur))
    result = sampler.mean(pixels).round(2)
    cells = grid.cells_at(*spots.T)
    result[cells[cells >= 0]] = 1
    return result
