"""The layers of a vector file, as each format holds them."""

import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeAlias
from urllib.parse import quote

import pandas as pd
import pyogrio
import shapely
from geopandas import GeoDataFrame
from pydantic_core import from_json
from pyogrio.errors import DataLayerError, DataSourceError

from lab.base.errors import BadInputError
from lab.formats.sheets.csv_tables import bad_rows, coordinate, parse_table, plain
from lab.formats.sheets.encodings import Report, decode
from lab.geo.readers.gpx import read_gpx
from lab.geo.readers.kml import split_kml
from lab.geo.readers.osm_extracts import SUFFIXES, is_extract, read_extract

# A layer's name, and how to read it while the layers are being gone through.
Found: TypeAlias = Iterator[tuple[str, Callable[[], GeoDataFrame]]]

SIDECARS = re.compile(r"\.(dbf|prj|shx|cpg|qpj|qix|qmd|sbn|sbx|shp\.xml|gpkg-wal|gpkg-shm)$", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".txt")
_PACKED = (".geojson", ".gpkg", ".shp", ".kml", ".gpx")
FORMATS = (*_PACKED, ".json", ".zip", ".kmz", *_TABLES, *SUFFIXES)
# GDAL goes by content, and some of its formats point at further files and at servers.
_SIGNATURES = {".gpkg": ("GeoPackage", b"SQLite format 3\0"), ".shp": ("Shapefile", b"\0\0\x27\x0a")}
# pyogrio takes a path with one of these for a URL, and cuts it there.
_URL_MARKS = re.compile(r"[!;#?]")
_LATITUDES = ("lat", "latitude", "y", "northing")
_LONGITUDES = ("lon", "longitude", "long", "lng", "x", "easting")
_SWALLOWED_ROW = re.compile(r"\n[^\n]{0,500}?\d[.,]\d+[,;\t|] ?-?\d+[.,]\d")
_SHAPES = ("wkt", "geometry", "geom")
_RASTER_KINDS = ("tiles", "2d-gridded-coverage")
_MOST_NAMED = 8


def layers_in(source: Path, encoding: str | None, report: Report) -> Found:
    suffix = source.suffix.lower()
    if suffix in (".zip", ".kmz"):
        yield from _archive(source, encoding, report)
    elif suffix in _SIGNATURES:
        yield from _dataset(source, encoding, report)
    elif suffix == ".kml":
        yield from _kml(source, encoding, report)
    elif suffix == ".gpx":
        yield from (
            (name, f.copy) for name, f in read_gpx(source.read_bytes(), source.name, encoding, report).items()
        )
    elif is_extract(source):
        yield from ((name, f.copy) for name, f in read_extract(source, 0, report).layers.items())
    else:
        text = decode(source.read_bytes(), source.name, encoding, report)
        yield source.stem, partial(_read_csv if suffix in _TABLES else _read_geojson, text, source.name)


def some_of(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
        len(names) > _MOST_NAMED
    )


def pending_edits(source: Path) -> list[str]:
    """A note, if a GeoPackage was copied while a program had it open.

    QGIS has SQLite keep edits in a second file until it closes the first. The header tells of that mode.
    """
    with source.open("rb") as file:
        is_open = file.read(20)[18:] == b"\2\2"
    log = source.with_name(f"{source.name}-wal")
    if not is_open or (log.is_file() and log.stat().st_size):
        return []
    return [
        f"{source.name} seems to be still open in QGIS or another program, which keeps the latest edits in "
        f"{log.name}. They may be missing here. Save and close it there, then give the file again."
    ]


def _archive(source: Path, encoding: str | None, report: Report) -> Found:
    with zipfile.ZipFile(source) as archive, tempfile.TemporaryDirectory() as folder:
        files, others = [], []
        for member in archive.infolist():
            path = PurePosixPath(member.filename)
            if member.is_dir() or member.filename.startswith("__MACOSX") or path.name.startswith("."):
                continue
            if path.suffix.lower() in _PACKED:
                files.append(_unpacked(archive, member, folder))
            elif SIDECARS.search(path.name):
                _unpacked(archive, member, folder)
            else:
                others.append(path.name)
        # A KMZ's other files are its icons and pictures.
        if others and source.suffix.lower() == ".zip":
            report(
                f"{source.name}: left out {some_of(others)}. Unpack any that is a layer, and give it alone."
            )
        for file in files:
            is_main = file.name.lower() == "doc.kml"
            yield from layers_in(
                file.replace(file.with_stem(source.stem)) if is_main and len(files) == 1 else file,
                encoding,
                report,
            )


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: str) -> Path:
    try:
        return Path(archive.extract(member, folder))
    except RuntimeError:
        raise zipfile.BadZipFile("it has a password or an unusual compression, so unpack it first") from None


def _kml(source: Path, encoding: str | None, report: Report) -> Found:
    folders, others = split_kml(source.read_bytes(), source.name, encoding, report)
    if others:
        report(f"{source.name}: left out what is not a shape: {some_of(others)}.")
    for name, content in folders:
        yield name or source.stem, partial(pyogrio.read_dataframe, content, layer=0, on_invalid="fix")


def _read_geojson(text: str, name: str) -> GeoDataFrame:
    text = text.lstrip()
    if not text.startswith("{"):
        raise BadInputError(f"{name} is not GeoJSON, which starts with a brace.")
    if re.search(r'(?i)"(link|url)"|gdal_streamed_alg|\\u00[4-7]', text) and _has_link(text):
        raise BadInputError(
            f"{name} points at another file or a server, and the lab follows no link. "
            "Save it as plain GeoJSON. If the link is its CRS, remove that and give one with crs=."
        )
    try:
        # GDAL would take XML within a text for a list of other files.
        frame = pyogrio.read_dataframe(text.replace("<", "\\u003c").encode(), on_invalid="fix")
    except (DataSourceError, DataLayerError):
        raise _not_geojson(text, name) from None
    if not isinstance(frame, GeoDataFrame):
        raise _not_geojson(text, name)
    if frame.geometry.isna().any() and (quoted := re.search(r'"coordinates"\s*:[\s\[]*("[^"]{0,30}")', text)):
        raise BadInputError(f"{name} has coordinates in quotes, such as {quoted[1]}. Make them numbers.")
    # GDAL skips a feature with a misspelt type in silence. Parse again only if some may be missing.
    if text.count('"geometry"') > len(frame):
        with suppress(ValueError, AttributeError, TypeError):
            for number, feature in enumerate(from_json(text).get("features", ()), 1):
                if feature.get("type") != "Feature":
                    raise BadInputError(f'{name}: feature {number} needs "type": "Feature", exactly so.')
    return frame


def _has_link(text: str) -> bool:
    """Whether GDAL would fetch a CRS for it, or run it as a list of commands."""
    links: list[str] = []

    def look(pairs: list[tuple[str, object]]) -> list[str]:
        types = [str(value).lower() for key, value in pairs if key.lower() == "type"]
        crs = [
            each for key, value in pairs if key.lower() == "crs" and isinstance(value, list) for each in value
        ]
        links.extend(each for each in map(str, crs) if each.startswith(("link", "url")))
        links.extend(each for each in types if each == "gdal_streamed_alg")
        return types

    try:
        json.loads(text, object_pairs_hook=look)
    except (ValueError, RecursionError):
        # GDAL forgives more than Python does.
        return bool(re.search(r'(?i)"crs"|gdal_streamed_alg|\\u00[4-7]', text))
    return bool(links)


def _not_geojson(text: str, name: str) -> BadInputError:
    try:
        body = from_json(text)
    except ValueError as error:
        return BadInputError(f"{name} is damaged or cut off, and is not valid GeoJSON: {error}.")
    if str(body.get("format")).startswith("scenario-lab/"):
        return BadInputError(
            f"{name} is one of the lab's own files, and not a GeoJSON layer. Open it instead."
        )
    return BadInputError(
        f'{name} is JSON, but not GeoJSON, which has "type": "FeatureCollection" and a list of "features". '
        f"It has {some_of([f'{key!r:.40}' for key in body]) or 'nothing'}. Export it as GeoJSON, KML or CSV."
    )


def _dataset(source: Path, encoding: str | None, report: Report) -> Found:
    kind, signature = _SIGNATURES[source.suffix.lower()]
    with source.open("rb") as file:
        if file.read(len(signature)) != signature:
            raise BadInputError(f"{source.name} is not a {kind}, whatever its name says, or is damaged.")
    if _URL_MARKS.search(str(source)):
        with tempfile.TemporaryDirectory() as folder:
            stem = _URL_MARKS.sub("_", source.stem)
            for part in source.parent.iterdir():
                if part.stem == source.stem and (part == source or SIDECARS.search(part.name)):
                    shutil.copyfile(part, Path(folder, stem + part.suffix))
            yield from _layers(Path(folder, stem + source.suffix), encoding, report)
    else:
        yield from _layers(source, encoding, report)


def _layers(source: Path, encoding: str | None, report: Report) -> Found:
    if source.suffix.lower() == ".shp":
        if not _has_part(source, ".dbf"):
            report(f"Add {source.stem}.dbf too, for the names and attributes of {source.name}.")
        yield source.stem, partial(_read_shapefile, source, encoding, report)
        return
    for note in pending_edits(source):
        report(note)
    contents = _contents(source)
    if rasters := [name for name, kind in contents if kind in _RASTER_KINDS]:
        report(f"{source.name}: left out the rasters: {some_of(rasters)}. Export each as a GeoTIFF.")
        if len(rasters) == len(contents):
            return
    layers = pyogrio.list_layers(source)
    # QGIS keeps a project's styles in a table.
    if tables := [name for name, shape in layers if not shape and name != "layer_styles"]:
        report(f"{source.name}: left out the tables with no shapes: {some_of(tables)}.")
    for name, shape in layers:
        if shape:
            yield name, partial(pyogrio.read_dataframe, source, layer=name, on_invalid="fix")


def _contents(source: Path) -> list[tuple[str, str]]:
    """A GeoPackage's tables, each with its kind. pyogrio sees no rasters."""
    with closing(sqlite3.connect(f"file:{quote(bytes(source), safe='')}?immutable=1", uri=True)) as database:
        return database.execute("select table_name, data_type from gpkg_contents").fetchall()


def _has_part(shapefile: Path, suffix: str) -> bool:
    return shapefile.with_suffix(suffix).exists() or shapefile.with_suffix(suffix.upper()).exists()


def _read_shapefile(source: Path, encoding: str | None, report: Report) -> GeoDataFrame:
    if not _has_part(source, ".shx"):
        with tempfile.TemporaryDirectory() as folder:
            return _read_shapefile(_indexed(source, Path(folder)), encoding, report)
    # GDAL says UTF-8 if a code page is declared. Latin-1 leaves the bytes as they are.
    declared = not encoding and pyogrio.read_info(source)["encoding"] == "UTF-8"
    if declared and (_has_part(source, ".cpg") or not _is_marked_ansi(source)):
        return pyogrio.read_dataframe(source, on_invalid="fix")
    frame = pyogrio.read_dataframe(source, encoding="ISO-8859-1", on_invalid="fix")
    texts = [column for column in frame.columns if pd.api.types.is_string_dtype(frame[column].dropna())]
    cells = [*frame.columns, *(cell for column in texts for cell in frame[column].dropna().unique())]
    foreign = [cell for cell in cells if not cell.isascii() and "\x1f" not in cell]
    if not foreign:
        return frame
    read = decode("\x1f".join(foreign).encode("latin-1"), source.name, encoding, report)
    recoded = dict(zip(foreign, read.split("\x1f"), strict=False))
    for column in texts:
        frame[column] = frame[column].map(lambda cell: recoded.get(cell, cell), na_action="ignore")
    return frame.rename(columns=recoded)


def _is_marked_ansi(source: Path) -> bool:
    """Many programs mark any table so, whatever the computer's code page, and GDAL then assumes Latin-1."""
    for table in filter(Path.is_file, (source.with_suffix(".dbf"), source.with_suffix(".DBF"))):
        with table.open("rb") as file:
            return file.read(30)[29:] in (b"\x57", b"\x03")
    return False


def _indexed(source: Path, folder: Path) -> Path:
    """A Shapefile that came without its .shx, as a copy with that index made again."""
    for suffix in (".shp", ".dbf", ".prj", ".cpg"):
        for part in filter(Path.is_file, (source.with_suffix(suffix), source.with_suffix(suffix.upper()))):
            shutil.copyfile(part, folder / (source.stem + suffix))
    copy = folder / f"{source.stem}.shp"
    pyogrio.set_gdal_config_options({"SHAPE_RESTORE_SHX": True})
    try:
        pyogrio.list_layers(copy)
    finally:
        pyogrio.set_gdal_config_options({"SHAPE_RESTORE_SHX": None})
    if not copy.with_suffix(".shx").exists():
        raise BadInputError(f"{source.name} needs its index, {source.stem}.shx. Put that beside it.")
    return copy


def _heading(cell: str) -> str:
    """An uncertainty keeps its unit."""
    return cell.strip().lower() if plain(cell) == "uncertainty" else plain(cell)


def _read_csv(text: str, name: str) -> GeoDataFrame:
    parse = partial(parse_table, text, name, heading=_heading)
    table = parse([_SHAPES]) or parse([_LATITUDES, _LONGITUDES])
    if table is None:
        raise BadInputError(f"{name} needs a header row with columns lat and lon (or y and x), or wkt.")
    header = table.header
    shape, lat, lon = (
        next((n for n in names if n in header), "") for names in (_SHAPES, _LATITUDES, _LONGITUDES)
    )
    for column in filter(None, (shape, lat, lon)):
        if header.count(column) > 1:
            raise BadInputError(f"{name} has two columns called {column}. Remove or rename one.")
    records, shapes, faults = [], [], {}
    for line, cells in table.rows.items():
        record = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header; put quotes round a value with a comma")
            if any(_SWALLOWED_ROW.search(cell) for column, cell in record.items() if column != shape):
                raise ValueError("it and the rows before it run together; close the quotation mark above it")
            if shape:
                shapes.append(shapely.from_wkt(record[shape] or None))
            else:
                shapes.append(shapely.Point(coordinate(record[lon], "EW"), coordinate(record[lat], "NS")))
        except (ValueError, NotImplementedError, shapely.errors.GEOSException) as error:
            faults[line] = str(error)
        records.append(record)
    if faults:
        raise bad_rows(name, faults)
    kept = [column for column in dict.fromkeys(header) if column not in ("", shape, lat, lon)]
    return GeoDataFrame(pd.DataFrame(records, columns=kept), geometry=shapes)
