"""Reading vector layers into clean WGS84 GeoDataFrames."""

import os
import sqlite3
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame, GeoSeries
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import CRS
from pyproj.exceptions import CRSError, ProjError

from lab.base.errors import BadInputError, LabWarning, unknown
from lab.base.limits import MAX_LAYER_BYTES
from lab.base.paths import as_path
from lab.formats.sheets.encodings import wrong_encoding
from lab.geo.gis.frames import WGS84
from lab.geo.readers.vector_files import FORMATS, layers_in, some_of

_DAMAGED = (zipfile.BadZipFile, zlib.error, sqlite3.Error, EOFError, NotImplementedError)


def read_layer(
    path: str | os.PathLike[str], crs: Any = None, *, layer: str | None = None, encoding: str | None = None
) -> GeoDataFrame:
    """A GeoJSON, GeoPackage, Shapefile (zipped too), KML, KMZ, GPX, CSV or OpenStreetMap file, in WGS84.

    It has one part a row. `crs` says what the coordinates are in, where the file does not. All of a file's
    layers or folders are read, each named in the column `layer`, unless `layer` picks one. Repairs are
    reported as `LabWarning`.
    """
    frame, notes = load(path, crs, layer, encoding)
    for note in notes:
        warnings.warn(note, LabWarning, stacklevel=2)
    return frame


def checked_path(path: object) -> Path:
    source = as_path(path)
    try:
        if source.is_dir():
            raise BadInputError(f"{source} is a folder. Give its files as a list, or zip it.")
        if not source.is_file():
            raise BadInputError(f"There is no file {source}. Check the path.")
        with source.open("rb") as file:
            size = source.stat().st_size
            if source.suffix.lower() in (".zip", ".kmz") and zipfile.is_zipfile(file):
                size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
    except OSError as error:
        raise BadInputError(f"Cannot read {source!s:.200}: {error.strerror}. Check the path.") from None
    except (*_DAMAGED, UnicodeError) as error:
        raise BadInputError(f"Cannot read {source.name}: {error}.") from None
    if size > MAX_LAYER_BYTES:
        raise BadInputError(
            f"{source.name} holds more than {MAX_LAYER_BYTES // 10**6} MB. Clip it to your area."
        )
    return source


def load(
    path: str | os.PathLike[str], crs: Any = None, layer: str | None = None, encoding: str | None = None
) -> tuple[GeoDataFrame, list[str]]:
    source = checked_path(path)
    if not source.name.lower().endswith(FORMATS):
        raise BadInputError(
            f"{source.name} is not a vector layer that the lab reads ({', '.join(FORMATS)}). "
            "A raster goes straight to Board.from_layers, as elevation or landcover."
        )
    notes: list[str] = []
    parts = _parts(source, layer, encoding, notes)
    if not parts:
        raise BadInputError(" ".join([f"{source.name} holds no layer with shapes.", *notes]))
    frames = []
    for name, part in parts.items():
        frame, found = clean(part, source.name, crs)
        frames.append(frame.assign(layer=name) if len(parts) > 1 else frame)
        notes += found
    if not any(map(len, parts.values())):
        notes.append(f"{source.name} is empty.")
    whole = GeoDataFrame(pd.concat(frames, ignore_index=True), crs=WGS84)
    # So that later notes can name the file.
    whole.attrs["file"] = source.name
    return whole, notes


def _parts(
    source: Path, layer: str | None, encoding: str | None, notes: list[str]
) -> dict[str, GeoDataFrame]:
    parts: dict[str, GeoDataFrame] = {}
    names = []
    try:
        for name, read in layers_in(source, encoding, notes.append):
            names.append(name)
            if layer is None or str(layer) == name:
                parts[name if name not in parts else f"{name} {len(parts) + 1}"] = read()
    except UnicodeError:
        raise wrong_encoding(source.name, encoding) from None
    except (DataSourceError, DataLayerError, OSError, shapely.errors.GEOSException, *_DAMAGED) as error:
        cause = str(error).partition("; It might help")[0].rstrip(".")
        raise BadInputError(
            f"Cannot read {source.name}: {cause}. Is it whole, and what its name says?"
        ) from None
    if layer is not None and not parts:
        raise unknown(f"layer of {source.name} called", layer, names)
    return parts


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
    return f"feature{'s' * (len(numbers) > 1)} {some_of(numbers)}"


def _in_wgs84(frame: GeoDataFrame, name: str, crs: Any) -> GeoDataFrame:
    try:
        system = CRS.from_user_input(crs or frame.crs or WGS84)
    except (CRSError, TypeError, ValueError):
        raise BadInputError(
            f"{crs!r:.200} is not a coordinate system. Give a code such as 'EPSG:32651'."
        ) from None
    frame = frame.set_crs(system, allow_override=True)
    if frame.empty:
        return frame.set_crs(WGS84, allow_override=True)
    boxes = shapely.bounds(frame.geometry.to_numpy())
    if (wild := ~np.isfinite(boxes).all(axis=1)).any():
        raise BadInputError(f"{name}: the coordinates of {_features(frame, wild)} are not numbers.")
    (west, south), (east, north) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    wide, tall = max(abs(west), abs(east)), max(abs(south), abs(north))
    if system.is_geographic and wide <= 90 < tall <= 180:
        raise BadInputError(
            f"{name} has latitudes up to {tall:g}: latitude and longitude are swapped. Swap them back."
        )
    if system.is_geographic and (wide > 360 or tall > 90):
        stray = (abs(boxes) > (360, 90, 360, 90)).any(axis=1)
        if not stray.all():
            raise BadInputError(f"{name}: the coordinates of {_features(frame, stray)} are not degrees.")
        raise BadInputError(
            f"{name} has coordinates such as ({west:.0f}, {south:.0f}), which are not degrees, and no CRS "
            "that explains them. Read it with lab.read_layer(path, crs='EPSG:…')."
        )
    if not (system.is_geographic or system.is_projected):
        raise BadInputError(f"{name} has a CRS that does not place it on Earth. Give one with crs='EPSG:…'.")
    try:
        frame = frame.to_crs(WGS84)
    except ProjError:
        raise BadInputError(
            f"{name} has a CRS that is not of this Earth. Give one with crs='EPSG:…'."
        ) from None
    # Some data counts longitude from 0 to 360, so that the Americas lie beyond 180.
    if system.is_geographic and east > 180:
        beyond = (frame.bounds["minx"] >= 180) & (frame.bounds["maxx"] > 180)
        frame.loc[beyond, "geometry"] = frame.geometry[beyond].translate(-360)
    if not np.isfinite(frame.total_bounds).all():
        raise BadInputError(
            f"{name} has coordinates that do not fit its CRS, {system.name}. Give the right crs=."
        )
    return frame
