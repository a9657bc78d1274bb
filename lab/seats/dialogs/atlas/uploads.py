"""Uploaded files as sources, each with a guess at its role."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import shapely
from geopandas import GeoDataFrame

from lab.base.errors import BadInputError, LabError, collected_warnings
from lab.board.board import Board
from lab.geo.gis.geopackage import is_board_file
from lab.geo.readers.attributes import KIND_COLUMNS
from lab.geo.readers.kml_overlays import holds
from lab.geo.readers.layers import checked_path, load
from lab.geo.readers.osm_extracts import is_extract, read_extract
from lab.geo.readers.osm_roles import CREDIT
from lab.geo.readers.raster_files import COMPANIONS, PICTURES, RASTERS, belongs_to
from lab.geo.readers.vector_files import SIDECARS
from lab.geo.regrid.scenario import bounds_of
from lab.seats.dialogs.atlas.rasters import as_raster, as_scan, is_raster
from lab.seats.dialogs.atlas.sources import BOARD, ROLE_LABELS, ROLES_OF_SHAPE, SHAPE_NAMES, Source

OWN_CREDIT = "the designer's own layers"
_MOST_LAYERS = 40
# Words in a layer's name, columns or values. Earlier roles win: a railroad is not a road.
_CLUES = {
    "bridges": r"bridge|br[üu]e?cke|\bponts?\b|мост|桥",
    "rail": r"rail|bahn(?!hof)(?<!autobahn)|\bfer\b|железн|铁路",
    "rivers": r"river|stream|waterway|creek|fl[uü]e?ss|rivi[eè]re|рек[аи]|河",
    "roads": r"road|highway|street|track|route|stra(ss|ß)e|\bwege?\b|autobahn|дорог|路",
    "borders": r"border|boundar|frontier|admin|grenz|границ",
    "escarpments": r"escarp|cliff",
    "marsh": r"marsh|swamp|wetland|\bbogs?\b|\bfens?\b|sumpf|marais|болот",
    "water": r"water|lake|\bseas?\b|ocean|reservoir|\bseen?\b|\blacs?\b|оз[её]р|湖",
    "forest": r"forest|wood|w[aä]e?ld|for[eê]t|лес|林",
    "dunes": r"dune|\bsands?\b",
    "hill": r"hill|height|mountain|ridge",
    "places": r"place|village|settlement|town|\bcit(y|ies)|\borte?\b",
    "town": r"town|\bcit(y|ies)|urban|built",
    "annotations": r"trench|annotation",
}


def main_files(arrived: list[Path]) -> list[Path]:
    """The files to read when these have come: a shapefile comes in several, and others may."""
    files, came = [], {str(file).lower() for file in arrived}
    for path in arrived:
        # An index or a log that did not come with a file belongs to an earlier one of this name.
        for suffix in {".shp": (".shx", ".SHX"), ".gpkg": ("-wal", "-shm")}.get(path.suffix.lower(), ()):
            part = path.with_suffix(suffix) if suffix[0] == "." else path.with_name(path.name + suffix)
            if str(part).lower() not in came:
                part.unlink(missing_ok=True)
        if COMPANIONS.search(path.name):
            beside = (each for each in path.parent.iterdir() if each.suffix.lower() in (*RASTERS, *PICTURES))
            files += (owners := [each for each in beside if belongs_to(path, each)])
            if owners and not path.with_suffix(".shp").exists():
                continue
        if path.suffix.lower() in (".gpkg-wal", ".gpkg-shm"):
            path = path.with_name(path.name[:-4])
        elif (stem := SIDECARS.sub("", path.name)) != path.name:
            capitals = path.with_name(f"{stem}.SHP")
            path = capitals if capitals in path.parent.iterdir() else path.with_name(f"{stem}.shp")
        files.append(path)
    return files


def read_upload(path: Path, crs: str = "", encoding: str = "") -> list[Source]:
    """A source for each layer and kind of shape in a file, or one that says what is wrong with it."""

    def source(title: str) -> Source:
        return Source(title, "file", path=path, credits=(OWN_CREDIT,), crs=crs, encoding=encoding)

    suffix = path.suffix.lower()
    try:
        if not path.exists():
            raise BadInputError(f"Add {path.name} too: it holds the shapes that this file belongs to.")
        if COMPANIONS.search(path.name):
            raise BadInputError(
                f"Add the picture or raster that {path.name} belongs to. It has the same name."
            )
        if is_raster(path):
            made = as_raster(source(path.name), checked_path(path))
            return [replace(made, notes=tuple(map(without_code, made.notes)))]
        if is_extract(path):
            return _extract(source(path.name), checked_path(path))
        if suffix in (".kmz", ".kml") and holds(checked_path(path), b"GroundOverlay"):
            return _with_overlay(source, path, crs, encoding)
        if suffix == ".gpkg":
            _merge_log(path)
        if is_board_file(path):
            return [_board(source(path.name), path)]
        return _shapes(source, path, *load(path, crs or None, None, encoding or None))
    except LabError as error:
        return [replace(source(path.name), fault=without_code(str(error)))]


def _shapes(
    source: Callable[[str], Source], path: Path, frame: GeoDataFrame, notes: list[str]
) -> list[Source]:
    if frame.empty:
        raise BadInputError(" ".join([f"{path.name} holds no shapes.", *notes]))
    # GeoJSON allows lists and objects as attributes, which cannot be counted or compared as they are.
    for column in frame.columns[frame.dtypes == "object"]:
        frame[column] = frame[column].map(str, na_action="ignore")
    sources = [
        replace(source(" · ".join([path.name, *names])), role=_guess(part, [*names, path.stem])).with_shapes(
            part
        )
        for names, part in _parts(frame)
    ]
    return [replace(sources[0], notes=tuple(map(without_code, notes))), *sources[1:]]


def _with_overlay(source: Callable[[str], Source], path: Path, crs: str, encoding: str) -> list[Source]:
    """Its pictures are a scan. If they cannot be read, its shapes still can, with a note."""
    if not holds(path, b"Placemark"):
        return [as_scan(source(path.name), path)]
    frame, notes = load(path, crs or None, None, encoding or None)
    try:
        scan = as_scan(source(f"{path.name} · picture"), path)
    except LabError as error:
        return _shapes(source, path, frame, [*notes, str(error)])
    notes = [note for note in notes if not re.search(r"not a shape: (the picture[^,]*(, )?)+$", note)]
    return [scan, *_shapes(source, path, frame, notes)]


def _merge_log(path: Path) -> None:
    """Put the edits of a GeoPackage's log into it, if that came too. Reading reports a damaged file."""
    log = path.with_name(f"{path.name}-wal")
    if log.is_file() and log.stat().st_size:
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
            database.execute("pragma journal_mode=delete")


def without_code(message: str) -> str:
    """The panel has fields for what a message says to pass in Python."""
    message = re.sub(r" with (encoding|landcover_classes|crs)=(?!')", " in this panel", message)
    if "crs=" in message:
        causes = [sentence for sentence in message.split(". ") if "crs=" not in sentence]
        return ". ".join([*causes, "Give its CRS."])
    return message


def _parts(frame: GeoDataFrame) -> Iterator[tuple[list[str], GeoDataFrame]]:
    """A file's layers or folders, each split into its points, lines and areas."""
    names = frame["layer"].unique().tolist() if "layer" in frame else []
    # OpenStreetMap has a column of this name too, which numbers the levels of bridges.
    are_names = all(isinstance(name, str) and re.search(r"[^\W\d]", name) for name in names)
    layers = (
        frame.groupby("layer", sort=False) if are_names and 1 < len(names) <= _MOST_LAYERS else [("", frame)]
    )
    for name, layer in layers:
        kinds = list(layer.groupby(shapely.get_dimensions(layer.geometry.to_numpy())))
        for dimension, part in kinds:
            titles = [name, f"{SHAPE_NAMES[dimension]}s" * (len(kinds) > 1)]
            for role, piece in _by_role(part, dimension):
                yield list(filter(None, [role, *titles])), piece.dropna(axis="columns", how="all")


def _by_role(frame: GeoDataFrame, dimension: int) -> list[tuple[str, GeoDataFrame]]:
    """Woods and lakes in one layer are parted, where a column says of each shape which it is."""
    for column in (c for c in frame.columns if str(c).lower() in KIND_COLUMNS and dimension):
        values = frame[column].map(str)
        roles = values.map({value: _role_in(value, dimension) for value in values.unique()})
        if roles.nunique() > 1 and (roles != "").all():
            return list(frame.groupby(roles, sort=False))
    return [("", frame)]


def _role_in(clue: str, dimension: int) -> str:
    words = clue.replace("_", " ").lower()
    fitting = (role for role, pattern in _CLUES.items() if re.search(pattern, words))
    return next((role for role in fitting if role in ROLES_OF_SHAPE[dimension]), "")


def _guess(frame: GeoDataFrame, names: list[str]) -> str:
    """Points are places unless they say otherwise. Other shapes with no clue wait for the designer."""
    dimension = int(shapely.get_dimensions(frame.geometry.iloc[0]))
    values = [str(v) for c in frame.columns if str(c).lower() in KIND_COLUMNS for v in frame[c].mode()[:1]]
    tags = [column for column in frame.columns if column in ("highway", "railway", "waterway")]
    for clue in (*names, *values, *tags[:1] * (len(tags) == 1)):
        if role := _role_in(clue, dimension):
            return role
    return "places" if dimension == 0 else ""


def _board(source: Source, path: Path) -> Source:
    with collected_warnings() as warned:
        board = Board.from_geopackage(path)
    notes = dict.fromkeys(warned)
    return replace(
        source, role=BOARD, roles=(BOARD,), board=board, bounds=bounds_of(board), notes=tuple(notes)
    )


def _extract(source: Source, path: Path) -> list[Source]:
    notes: list[str] = []
    layers, bounds = read_extract(path, 0, notes.append)
    if not layers:
        raise BadInputError(f"{path.name} has no river, main road, railway, wood, water or place.")
    sources = []
    for role, frame in layers.items():
        named = replace(
            source.twin(), title=f"{ROLE_LABELS[role]}, {path.name}", role=role, credits=(CREDIT,)
        )
        made = named.with_shapes(frame)
        # A long river comes whole, and reaches far beyond what was asked for.
        sources.append(replace(made, bounds=bounds or made.bounds, follows_hexes=True))
    return [replace(sources[0], notes=tuple(notes)), *sources[1:]]
