"""A board as a GeoPackage that can be edited in a GIS and read back.

The layers show the board as the rules see it. A table holds the whole board as it was exported, and
whatever differs from that on reading becomes an edit, as if it had been made in the editor.
"""

import json
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyogrio
import shapely
from geopandas import GeoDataFrame
from pydantic import ValidationError
from pyogrio.errors import DataLayerError, DataSourceError
from scipy.spatial import KDTree

from lab.base.errors import BadInputError, LabError, LabWarning
from lab.base.paths import as_path
from lab.board.board import WAY_KINDS, Board
from lab.board.courses import middles, with_course
from lab.board.features import Feature, Link, rounded
from lab.board.hexes import Grid
from lab.formats.board_file import BoardFile, read_board, write_board
from lab.geo.gis.frames import WGS84, hex_frame
from lab.geo.gridding.tracing import traced
from lab.geo.readers.layers import checked_path, clean
from lab.geo.readers.vector_files import pending_edits

Layers: TypeAlias = dict[str, tuple[Any, str | None]]

_ORIGINAL = "scenario_lab_board"
LINE_LAYERS = {
    "rivers": "river",
    "roads": "road",
    "rail": "rail",
    "borders": "border",
    "escarpments": "escarpment",
}
_LAYERS = ("hexes", *LINE_LAYERS, "bridges", "places")
# QGIS keeps a project's styles in this table.
STYLE_TABLE = "layer_styles"
_MOST_FAULTS = 20


def board_layers(board: Board) -> Layers:
    grid = board.grid
    layers: Layers = {"hexes": (hex_frame(board).drop(columns="hex"), "Polygon")}
    for name, role in LINE_LAYERS.items():
        layers[name] = (_frame(grid, _chains(board, role), "name"), "LineString")
    bridges = board.sides_of("bridge")
    spans = [
        Feature(role="bridge", shape="point", points=(point,), name=name)
        for point, name in zip(rounded(middles(grid, list(bridges))), bridges.values(), strict=True)
    ]
    east, north = np.reshape([grid.centres[b] - grid.centres[a] for a, b in bridges], (-1, 2)).T
    bearings = np.degrees(np.arctan2(east, north)).round() % 180
    layers["bridges"] = (_frame(grid, spans, "name").assign(bearing=bearings), "Point")
    layers["places"] = (_frame(grid, _places(board), "name", "kind"), "Point")
    return layers


def original_table(board: Board) -> Layers:
    return {_ORIGINAL: (pd.DataFrame({"json": [json.dumps(write_board(board))]}), None)}


def is_board_file(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a GeoPackage that `Board.export` wrote."""
    source = as_path(path)
    try:
        return (
            source.suffix.lower() == ".gpkg"
            and _ORIGINAL in pyogrio.list_layers(_dataset(checked_path(source)))[:, 0]
        )
    except (DataSourceError, LabError):
        return False


def import_board(path: str | os.PathLike[str]) -> Board:
    source = checked_path(path)
    if not is_board_file(source):
        raise BadInputError(
            f"{source.name} is not a board that the lab exported, or has lost its table {_ORIGINAL}. "
            "To grid its layers as a new board, use Board.from_layers."
        )
    try:
        edits = _Edits(source)
    except (DataSourceError, DataLayerError) as error:
        raise BadInputError(f"Cannot read {source.name}: {error}") from None
    if faults := edits.faults:
        rest = [f"and {len(faults) - _MOST_FAULTS} more"] * (len(faults) > _MOST_FAULTS)
        raise BadInputError("\n- ".join([f"Mend these in {source.name}:", *faults[:_MOST_FAULTS], *rest]))
    for note in [*pending_edits(source), *(f"{source.name}: {note}" for note in edits.notes)]:
        warnings.warn(note, LabWarning, stacklevel=3)
    return edits.board


def _dataset(source: Path) -> str:
    """pyogrio takes a "!" or ";" in a bare path for part of an address."""
    return 'GPKG:"{}"'.format(source.as_posix().replace("\\", "\\\\").replace('"', '\\"'))


def _chains(board: Board, role: str) -> list[Feature]:
    """Links from centre to centre, or hexsides from corner to corner, joined into lines."""
    grid, steps = board.grid, dict[str, list[Any]]()
    for pair in sorted(board.pairs_of(role)):
        name = next((side.name for side in board.hexsides.get(pair, ()) if side.kind == role), "")
        steps.setdefault(name, []).append(
            grid.centres[list(pair)] if role in WAY_KINDS else grid.side_ends(*pair)
        )
    return [chain for name, each in steps.items() for chain in with_course((), role, name, each)]


def _places(board: Board) -> list[Feature]:
    return [feature for feature in board.features if feature.role == "place"]


def _frame(grid: Grid, features: list[Feature], *columns: str) -> GeoDataFrame:
    shapes = [
        (shapely.Point if f.shape == "point" else shapely.LineString)(grid.to_lon_lat(f.points))
        for f in features
    ]
    values = {column: pd.Series([getattr(f, column) for f in features], dtype=object) for column in columns}
    return GeoDataFrame(values, geometry=shapes, crs=WGS84)


class _Edits:
    """The board in a file, with the `faults` that stop it from being used and `notes` of what was assumed."""

    def __init__(self, source: Path) -> None:
        self.source, self.faults, self.notes = source, list[str](), list[str]()
        self.original = self.board = self._original()
        self.grid = self.board.grid
        present = pyogrio.list_layers(_dataset(source))[:, 0].tolist()
        self.notes += [
            f"it has no layer {name}, so those stay as they were." for name in _LAYERS if name not in present
        ]
        self.notes += [
            f"left out the layer {name}. Paste its shapes into one of: {', '.join(_LAYERS)}."
            for name in present
            if name not in (*_LAYERS, _ORIGINAL, STYLE_TABLE)
        ]
        if "hexes" in present:
            self._hexes()
        for name, role in LINE_LAYERS.items():
            if name in present:
                self._lines(name, role)
        if "bridges" in present:
            self._bridges()
        if "places" in present:
            self._places()

    def _original(self) -> Board:
        try:
            text = pyogrio.read_dataframe(_dataset(self.source), _ORIGINAL)["json"].iloc[0]
            return read_board(BoardFile.model_validate_json(text))
        except (KeyError, IndexError, ValidationError, LabError):
            raise BadInputError(
                f"The table {_ORIGINAL} in {self.source.name} was changed. Export the board again, "
                "and edit only its other layers."
            ) from None

    def _hexes(self) -> None:
        frame = pyogrio.read_dataframe(_dataset(self.source), "hexes", read_geometry=False, fid_as_index=True)
        frame = frame.rename(columns=str.lower)
        if missing := [name for name in ("number", "terrain") if name not in frame]:
            self.faults.append(
                f"hexes has lost its column {' and '.join(missing)}. Undo that, or export again."
            )
            return
        cells = frame["number"].map({self.grid.label(cell): cell for cell in range(self.grid.size)})
        names = self.original.terrain_names
        written = frame["terrain"].fillna("").astype(str).str.strip().str.casefold()
        terrain = written.map({name.casefold(): name for name in names})
        for fid, number in frame["number"][cells.isna()].items():
            self.faults.append(
                f"hexes, feature {fid}: the board has no hex {number!r}. Hexes cannot be added or renumbered."
            )
        for number in frame["number"][cells.duplicated() & cells.notna()].unique():
            self.faults.append(f"hex {number} is there twice. Delete the copy.")
        for row in frame[terrain.isna()].itertuples():
            found = "no terrain" if pd.isna(row.terrain) else f"the terrain {row.terrain!r}"
            self.faults.append(f"hex {row.number} has {found}. Choose from: {', '.join(names)}.")
        if self.faults:
            return
        cells = cells.to_numpy(np.intp)
        if deleted := self.grid.size - len(cells):
            self.notes.append(
                f"{deleted} of its hexes were deleted, and stay as they were. Make them water instead."
            )
        for code, name in enumerate(names):
            changed = cells[(terrain == name).to_numpy() & (self.original.terrain[cells] != code)]
            self.board = self.board.with_terrain(map(self.grid.hex, changed), name)
        if "elevation" in frame:
            metres = pd.to_numeric(frame["elevation"], errors="coerce").to_numpy(float)
            sound = abs(metres) < 11_000
            self.faults += [
                f"hex {number} needs an elevation in metres." for number in frame["number"][~sound]
            ]
            elevation = self.board.elevation.copy()
            elevation[cells[sound]] = metres[sound]
            self.board = replace(self.board, elevation=elevation)

    def _shapes(self, layer: str, wanted: str) -> list[tuple[Any, str, str]]:
        """Each shape on the plane, with its name and kind."""
        frame = pyogrio.read_dataframe(_dataset(self.source), layer, fid_as_index=True).rename(
            columns=str.lower
        )
        frame, notes = clean(frame.assign(number=frame.index).reset_index(drop=True), f"the layer {layer}")
        self.notes += notes
        texts = (
            frame.reindex(columns=["name", "kind"]).astype(object).fillna("").astype(str).to_numpy().tolist()
        )
        board, found = shapely.box(*self.grid.extent).buffer(self.grid.hex_km, join_style="mitre"), []
        shapes = shapely.transform(frame.geometry.to_numpy(), self.grid.to_plane)
        for number, shape, (name, kind) in zip(frame["number"], shapes, texts, strict=True):
            if shape.geom_type != wanted:
                self.faults.append(
                    f"{layer}, feature {number}: a {shape.geom_type} where a {wanted} belongs."
                )
            elif not np.isfinite(shape.bounds).all() or not board.intersects(shape):
                self.faults.append(f"{layer}, feature {number}: it lies off the board. Move it or delete it.")
            else:
                found.append((shape, name.strip(), kind.strip()))
        return found

    def _lines(self, layer: str, role: str) -> None:
        lines = self._shapes(layer, "LineString")
        traces = traced(self.board, role, [shape for shape, _, _ in lines])
        if short := sum(not pairs for pairs in traces):
            self.notes.append(f"left out {short} of the lines in {layer}, too short to reach another hex.")
        names = {pair: name for (_, name, _), pairs in zip(lines, traces, strict=True) for pair in pairs}
        before = self.board.pairs_of(role)
        self.board = self.board.without(role, self._pairs(before - names.keys()))
        for name in dict.fromkeys(names.values()):
            self.board = self.board.with_line(role, self._pairs(p for p in names if names[p] == name), name)

    def _bridges(self) -> None:
        """Each goes to the nearest river hexside. A new crossing by a road or railway gets one too."""
        board, original = self.board, self.original
        wet, before = board.pairs_of("river"), original.pairs_of("bridge")
        sides, names = sorted(wet | before), dict[Link, str]()
        tree = KDTree(middles(self.grid, sides))
        for point, name, _ in self._shapes("bridges", "Point"):
            away, nearest = tree.query(point.coords[0])
            if away <= self.grid.hex_km:
                names[sides[nearest]] = name
            else:
                lon, lat = self.grid.to_lon_lat(point.coords[0])
                self.faults.append(
                    f"bridges: the one at lon {lon:.3f}, lat {lat:.3f} has no river within a hex."
                )
        crossed_before = original.pairs_of("river") & (original.road_links | original.rail_links)
        names = dict.fromkeys((wet & (board.road_links | board.rail_links)) - crossed_before, "") | names
        dried = original.pairs_of("river") - wet
        board = board.without("bridge", self._pairs(before - names.keys()))
        for name in dict.fromkeys(names.values()):
            board = board.with_line(
                "bridge", self._pairs(p for p in names if names[p] == name and p not in dried), name
            )
        self.board = board

    def _places(self) -> None:
        before = {(f.points[0], f.name, f.kind): f for f in _places(self.board)}
        after = dict.fromkeys(
            (rounded(p.coords)[0], name, kind) for p, name, kind in self._shapes("places", "Point")
        )
        gone = [feature for key, feature in before.items() if key not in after]
        added = [
            Feature(role="place", shape="point", points=(point,), name=name, kind=kind, drawn=True)
            for point, name, kind in after
            if (point, name, kind) not in before
        ]
        self.board = self.board.with_features(added, instead_of=gone)

    def _pairs(self, pairs: Any) -> list[Any]:
        return [(self.grid.hex(a), self.grid.hex(b)) for a, b in pairs]
