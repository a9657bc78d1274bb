"""Boards and units as GeoDataFrames, in WGS84."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame

from lab.board.board import Board
from lab.board.features import HexsideKind, Link
from lab.board.hexes import Grid

WGS84 = "EPSG:4326"
_UNIT_COLUMNS = ["id", "side", "kind", "name", "formation", "leader", "hex", "strength"]


def hex_frame(board: Board) -> GeoDataFrame:
    grid, cells = board.grid, range(board.grid.size)
    columns = {
        "hex": [grid.hex(cell) for cell in cells],
        "number": [grid.label(cell) for cell in cells],
        "terrain": np.array(board.terrain_names)[board.terrain],
        "elevation": board.elevation.astype(float),
    }
    outlines = shapely.polygons(grid.to_lon_lat(grid.corners(np.arange(grid.size))))
    return GeoDataFrame(columns, geometry=outlines, crs=WGS84)


def link_frame(grid: Grid, links: Iterable[Link]) -> GeoDataFrame:
    pairs = sorted(links)
    return _pair_frame(grid, pairs, [grid.centres[list(pair)] for pair in pairs])


def hexside_frame(board: Board, kind: HexsideKind) -> GeoDataFrame:
    names = board.sides_of(kind)
    pairs = sorted(names)
    frame = _pair_frame(board.grid, pairs, [board.grid.side_ends(*pair) for pair in pairs])
    frame["name"] = [names[pair] for pair in pairs]
    if kind == "river":
        bridges = board.sides_of("bridge")
        frame["bridged"] = np.array([pair in bridges for pair in pairs], dtype=bool)
    return frame


def _pair_frame(grid: Grid, pairs: list[Link], ends: list[Any]) -> GeoDataFrame:
    columns = {"a": [grid.hex(a) for a, _ in pairs], "b": [grid.hex(b) for _, b in pairs]}
    return GeoDataFrame(columns, geometry=[shapely.LineString(grid.to_lon_lat(e)) for e in ends], crs=WGS84)


def unit_frame(board: Board, rows: list[dict[str, Any]]) -> GeoDataFrame:
    points = [None if row["hex"] is None else shapely.Point(board.lon_lat(row["hex"])) for row in rows]
    columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else _UNIT_COLUMNS)}
    return GeoDataFrame(columns, geometry=points, crs=WGS84).set_index("id")
