"""Reading vector layers into clean WGS84 GeoDataFrames."""

import os
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyogrio
import shapely
from geopandas import GeoDataFrame, GeoSeries
from pydantic_core import from_json
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import CRS
from pyproj.exceptions import CRSError

from lab.core.errors import BadInputError, LabWarning, unknown
from lab.core.files import as_path
from lab.core.limits import MAX_LAYER_BYTES
from lab.geo.encodings import is_spelt, legacy_encoding, not_utf8
from lab.geo.frames import WGS84
from lab.geo.tables import bad_rows, coordinate, decode, read_table

_TABLES = (".csv", ".tsv", ".txt")
_GEOJSON = (".geojson", ".json")
_FORMATS = (*_GEOJSON, ".gpkg", ".shp", ".zip", ".kml", ".kmz", *_TABLES)
_LATITUDES = ("lat", "latitude", "y", "northing")
_LONGITUDES = ("lon", "longitude", "long", "lng", "x", "easting")
_SWALLOWED_ROW = re.compile(r"\n[^\n]{0,500}?\d[.,]\d+[,;\t|] ?-?\d+[.,]\d")
_SHAPES = ("wkt", "geometry", "geom")


def read_layer(
    path: str | os.PathLike[str], crs: Any = None, *, layer: str | None = None, encoding: str | None = None
) -> GeoDataFrame:
    """A GeoJSON, GeoPackage, Shapefile (zipped too), KML, KMZ or CSV file, in WGS84 and one part a row.

    `crs` says what the coordinates are in, where the file does not. All of a file's layers or folders are
    read, each named in the column `layer`, unless `layer` picks one. Repairs are reported as `LabWarning`.
    """
    frame, notes = load(path, crs, layer, encoding)
    for note in notes:
        warnings.warn(note, LabWarning, stacklevel=2)
    return frame


def checked_path(path: object) -> Path:
    source = as_path(path)
    if not source.is_file():
        raise BadInputError(f"There is no file {source}. Check the path.")
    size = source.stat().st_size
    if source.suffix.lower() in (".zip", ".kmz") and zipfile.is_zipfile(source):
        size = sum(member.file_size for member in _members(source))
    if size > MAX_LAYER_BYTES:
        raise BadInputError(
            f"{source.name} holds more than {MAX_LAYER_BYTES // 10**6} MB. Clip it to your area."
        )
    return source


def _members(archive: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(archive) as opened:
            return opened.infolist()
    except zipfile.BadZipFile as error:
        raise BadInputError(f"{archive.name} is a damaged archive: {error}.") from None


def load(
    path: str | os.PathLike[str], crs: Any = None, layer: str | None = None, encoding: str | None = None
) -> tuple[GeoDataFrame, list[str]]:
    source = checked_path(path)
    if source.suffix.lower() not in _FORMATS:
        raise BadInputError(
            f"{source.name} is not a vector layer that the lab reads ({', '.join(_FORMATS)}). "
            "A GeoTIFF goes straight to Board.from_layers, as elevation or landcover."
        )
    try:
        if source.suffix.lower() in _TABLES:
            parts = {source.stem: _read_csv(source, encoding)}
        else:
            with _indexed(source) as whole:
                parts = _read_with_gdal(whole, layer, encoding)
    except UnicodeError:
        raise not_utf8(source.name, encoding) from None
    except (DataSourceError, DataLayerError, OSError, shapely.errors.GEOSException) as error:
        cause = str(error).partition("; It might help")[0].rstrip(".")
        raise BadInputError(
            f"Cannot read {source.name}: {cause}. Is it whole, and what its name says?"
        ) from None
    if not parts:
        raise BadInputError(f"{source.name} holds no layer with shapes.")
    frames, notes = [], []
    for name, part in parts.items():
        frame, found = clean(part, source.name, crs)
        frames.append(frame.assign(layer=name) if len(parts) > 1 else frame)
        notes += found
    if not any(map(len, parts.values())):
        notes.append(f"{source.name} is empty.")
    return GeoDataFrame(pd.concat(frames, ignore_index=True), crs=WGS84), notes


def _read_with_gdal(source: Path, layer: str | None, encoding: str | None) -> dict[str, GeoDataFrame]:
    suffix = source.suffix.lower()
    datasets = [str(source)]
    if suffix in _GEOJSON:
        text = decode(source.read_bytes(), source.name, encoding).lstrip()
        if not text.startswith("{"):
            raise BadInputError(f"{source.name} is not GeoJSON, which starts with a brace.")
        return {source.stem: _read_geojson(text, source.name)}
    if suffix == ".kml" and (recoded := _kml_in_utf8(source, encoding)) is not None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, source.name).write_bytes(recoded)
            return _read_with_gdal(Path(folder, source.name), layer, None)
    if suffix == ".zip":
        names = [m.filename for m in _members(source) if not m.filename.startswith("__MACOSX")]
        inside = [name for name in names if name.lower().endswith((".shp", ".gpkg", ".kml", ".geojson"))]
        datasets = [f"/vsizip/{source.resolve().as_posix()}/{name}" for name in inside]
    layers = [
        (dataset, name) for dataset in datasets for name, shape in pyogrio.list_layers(dataset) if shape
    ]
    if layer is not None:
        if layer not in [name for _, name in layers]:
            raise unknown(f"layer of {source.name} called", layer, (name for _, name in layers))
        layers = [(dataset, name) for dataset, name in layers if name == layer]
    parts: dict[str, GeoDataFrame] = {}
    for dataset, name in layers:
        frame = _read_part(dataset, name, encoding)
        parts[name if name not in parts else f"{name} {len(parts) + 1}"] = frame
    return parts


def _kml_in_utf8(source: Path, encoding: str | None) -> bytes | None:
    """GDAL reads KML in few other encodings. None if the file is in UTF-8 already."""
    content = source.read_bytes()
    if content.decode(errors="ignore").encode() == content:
        return None
    declared = re.match(rb"<\?xml[^>]*encoding=[\"'](?!utf-?8)([\w-]+)", content, re.IGNORECASE)
    text = decode(content, source.name, encoding or (declared[1].decode() if declared else None))
    return re.sub(r"^<\?xml[^>]*>", "", text).encode()


def _read_geojson(text: str, name: str) -> GeoDataFrame:
    frame = pyogrio.read_dataframe(text.encode(), on_invalid="fix")
    if frame.geometry.isna().any() and (quoted := re.search(r'"coordinates"\s*:[\s\[]*("[^"]{0,30}")', text)):
        raise BadInputError(f"{name} has coordinates in quotes, such as {quoted[1]}. Make them numbers.")
    # GDAL skips a feature with a misspelt type in silence. Parse again only if some may be missing.
    if text.count('"geometry"') > len(frame):
        with suppress(ValueError, AttributeError, TypeError):
            for number, feature in enumerate(from_json(text).get("features", ()), 1):
                if feature.get("type") != "Feature":
                    raise BadInputError(f'{name}: feature {number} needs "type": "Feature", exactly so.')
    return frame


def _read_part(dataset: str, name: str, encoding: str | None) -> GeoDataFrame:
    if encoding is not None or not dataset.lower().endswith(".shp"):
        return pyogrio.read_dataframe(dataset, layer=name, encoding=encoding, on_invalid="fix")
    # With no code page, or only "ANSI", GDAL assumes Latin-1, which garbles other scripts in silence.
    declared = pyogrio.read_info(dataset, layer=name)["encoding"] == "UTF-8"
    frame = pyogrio.read_dataframe(
        dataset, layer=name, encoding=None if declared else "ISO-8859-1", on_invalid="fix"
    )
    texts = [column for column in frame.columns if pd.api.types.is_string_dtype(frame[column].dropna())]
    cells = [*frame.columns, *(cell for column in texts for cell in frame[column].dropna().unique())]
    text = "\n".join(cell for cell in cells if not cell.isascii())
    if not text or (declared and (max(text) > "\xff" or is_spelt(text))):
        return frame
    content, encoding = text.encode("latin-1"), "utf-8"
    if content.decode(errors="ignore").encode() != content:
        try:
            encoding = legacy_encoding(content, Path(dataset).name)
        except BadInputError:
            if declared:
                return frame
            raise

    def recoded(cell: str) -> str:
        return cell.encode("latin-1").decode(encoding)

    for column in texts:
        frame[column] = frame[column].map(recoded, na_action="ignore")
    return frame.rename(columns=recoded)


@contextmanager
def _indexed(source: Path) -> Iterator[Path]:
    """A Shapefile that came without its .shx, as a copy with that index made again."""
    if source.suffix.lower() != ".shp" or any(source.with_suffix(s).exists() for s in (".shx", ".SHX")):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".shp", ".dbf", ".prj", ".cpg"):
            for part in filter(
                Path.is_file, (source.with_suffix(suffix), source.with_suffix(suffix.upper()))
            ):
                shutil.copyfile(part, Path(folder, source.stem + suffix))
        copy = Path(folder, source.stem + ".shp")
        pyogrio.set_gdal_config_options({"SHAPE_RESTORE_SHX": True})
        try:
            pyogrio.list_layers(copy)
        finally:
            pyogrio.set_gdal_config_options({"SHAPE_RESTORE_SHX": None})
        yield copy


def _read_csv(source: Path, encoding: str | None) -> GeoDataFrame:
    table = read_table(source, [_SHAPES], encoding) or read_table(source, [_LATITUDES, _LONGITUDES], encoding)
    if table is None:
        raise BadInputError(
            f"{source.name} needs a header row with columns lat and lon (or y and x), or wkt."
        )
    header = table.header
    shape, lat, lon = (
        next((n for n in names if n in header), "") for names in (_SHAPES, _LATITUDES, _LONGITUDES)
    )
    for name in filter(None, (shape, lat, lon)):
        if header.count(name) > 1:
            raise BadInputError(f"{source.name} has two columns called {name}. Remove or rename one.")
    records, shapes, faults = [], [], {}
    for line, cells in table.rows.items():
        record = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header; put quotes round a value with a comma")
            if any(_SWALLOWED_ROW.search(cell) for name, cell in record.items() if name != shape):
                raise ValueError("it and the rows before it run together; close the quotation mark above it")
            if shape:
                shapes.append(shapely.from_wkt(record[shape] or None))
            else:
                shapes.append(shapely.Point(coordinate(record[lon], "EW"), coordinate(record[lat], "NS")))
        except (ValueError, shapely.errors.GEOSException) as error:
            faults[line] = str(error)
        records.append(record)
    if faults:
        raise bad_rows(source.name, faults)
    kept = [name for name in dict.fromkeys(header) if name not in ("", shape, lat, lon)]
    return GeoDataFrame(pd.DataFrame(records, columns=kept), geometry=shapes)


def clean(frame: GeoDataFrame, name: str, crs: Any = None) -> tuple[GeoDataFrame, list[str]]:
    """A layer in WGS84, flat, valid and one part a row, with notes on what that took."""
    if frame.active_geometry_name is None:
        raise BadInputError(f"{name} has no geometry column.")
    notes = []
    frame = frame.rename_geometry("geometry") if frame.active_geometry_name != "geometry" else frame
    blank = shapely.is_missing(frame.geometry.to_numpy()) | frame.geometry.is_empty.to_numpy()
    if blank.any():
        notes.append(f"{name}: left out {_features(frame, blank)}, with no shape.")
    frame = _in_wgs84(frame.reset_index(drop=True)[~blank], name, crs)
    shapes = frame.geometry.to_numpy().copy()
    raised = shapely.get_coordinate_dimension(shapes) > 2
    shapes[raised] = shapely.force_2d(shapes[raised])
    broken = ~shapely.is_valid(shapes)
    if broken.any():
        shapes[broken] = shapely.make_valid(shapes[broken], method="structure")
        notes.append(f"{name}: repaired the self-crossing or degenerate shape of {_features(frame, broken)}.")
    frame = frame.set_geometry(GeoSeries(shapes, index=frame.index, crs=WGS84))
    while (shapely.get_type_id(frame.geometry.to_numpy()) >= shapely.GeometryType.MULTIPOINT).any():
        frame = frame.explode(ignore_index=True)
    return frame[~frame.geometry.is_empty].reset_index(drop=True), notes


def _features(frame: GeoDataFrame, chosen: Any) -> str:
    numbers = [str(i + 1 if isinstance(i, int) else i) for i in frame.index[chosen].tolist()]
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"feature{'s' * (len(numbers) > 1)} {', '.join(numbers[:8])}{more}"


def _in_wgs84(frame: GeoDataFrame, name: str, crs: Any) -> GeoDataFrame:
    try:
        system = CRS.from_user_input(crs or frame.crs or WGS84)
    except CRSError:
        raise BadInputError(
            f"{crs!r} is not a coordinate system. Give a code such as 'EPSG:32651'."
        ) from None
    frame = frame.set_crs(system, allow_override=True)
    if frame.empty:
        return frame.set_crs(WGS84, allow_override=True)
    west, south, east, north = frame.total_bounds
    wide, tall = max(abs(west), abs(east)), max(abs(south), abs(north))
    if system.is_geographic and wide <= 90 < tall <= 180:
        raise BadInputError(
            f"{name} has latitudes up to {tall:g}: latitude and longitude are swapped. Swap them back."
        )
    if system.is_geographic and (wide > 360 or tall > 90):
        stray = (abs(frame.bounds.to_numpy()) > (360, 90, 360, 90)).any(axis=1)
        if not stray.all():
            raise BadInputError(f"{name}: the coordinates of {_features(frame, stray)} are not degrees.")
        raise BadInputError(
            f"{name} has coordinates such as ({west:.0f}, {south:.0f}), which are not degrees, and no CRS "
            "that explains them. Read it with lab.read_layer(path, crs='EPSG:…')."
        )
    if not (system.is_geographic or system.is_projected):
        raise BadInputError(f"{name} has a CRS that does not place it on Earth. Give one with crs='EPSG:…'.")
    frame = frame.to_crs(WGS84)
    # Some data counts longitude from 0 to 360, so that the Americas lie beyond 180.
    if system.is_geographic and east > 180:
        beyond = (frame.bounds["minx"] >= 180) & (frame.bounds["maxx"] > 180)
        frame.loc[beyond, "geometry"] = frame.geometry[beyond].translate(-360)
    if not np.isfinite(frame.total_bounds).all():
        raise BadInputError(
            f"{name} has coordinates that do not fit its CRS, {system.name}. Give the right crs=."
        )
    return frame
