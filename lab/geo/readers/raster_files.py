"""Opening rasters, loose or packed, so that none makes GDAL read another file or a server."""

import gzip
import os
import re
import shutil
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import rasterio
from pyproj import CRS
from pyproj.exceptions import CRSError, ProjError
from rasterio._err import CPLE_BaseError
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from lab.base.errors import BadInputError
from lab.base.limits import MAX_LAYER_BYTES
from lab.formats.sheets.encodings import Report, decode

# GDAL goes by content, and many of its formats are lists of other files or of servers. These are not.
_DRIVERS = {
    **dict.fromkeys((".tif", ".tiff"), ("GTiff",)),
    ".hgt": ("SRTMHGT",),
    ".asc": ("AAIGrid", "GRASSASCIIGrid"),
    **dict.fromkeys((".dt0", ".dt1", ".dt2"), ("DTED",)),
    **dict.fromkeys((".bil", ".bsq", ".bip", ".flt"), ("EHdr", "ENVI")),
    ".dem": ("USGSDEM", "EHdr"),
    ".img": ("HFA", "ENVI"),
    ".grd": ("GSAG", "GSBG", "GS7BG", "netCDF", "AAIGrid"),
    ".nc": ("netCDF",),
    ".xyz": ("XYZ",),
    ".sdat": ("SAGA",),
    ".bt": ("BT",),
    ".jp2": ("JP2OpenJPEG",),
}
_PICTURE_DRIVERS = {".png": ("PNG",), ".jpg": ("JPEG",), ".jpeg": ("JPEG",), ".webp": ("WEBP",)}
RASTERS, PICTURES, PACKED = tuple(_DRIVERS), tuple(_PICTURE_DRIVERS), (".zip", ".gz")
_WORLD_FILES = r"wld|(?:tf|tiff?|jg|jp|jpe?g|pg|png|wp|webp|j2|bl|bil)w"
COMPANIONS = re.compile(rf"\.(prj|hdr|sgrd|points|aux\.xml|{_WORLD_FILES})$", re.IGNORECASE)
# ASTER and ALOS pack masks and counts beside their heights.
_NOT_DATA = re.compile(r"_(num|msk|stk)$", re.IGNORECASE)
_TILE_NAME = re.compile(r"[NS]\d\d[EW]\d{3}", re.IGNORECASE)
_MOST_PACKED, _MOST_COMPANION_BYTES = 1_000, 5_000_000
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


@dataclass(frozen=True)
class RasterFile:
    """A raster with what it does not say of itself."""

    path: Path
    crs: Any = None
    legend: str | Mapping[str, Collection[int]] | None = None

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def packed_names(source: Path) -> list[str]:
    """The names in a zip file. Reading reports one that is damaged."""
    try:
        with zipfile.ZipFile(source) as archive:
            return [name for name in archive.namelist() if not re.search(r"(^|/)(__MACOSX|\.[^./])", name)]
    except (*_DAMAGED, UnicodeError):
        return []


@contextmanager
def unpacked(source: Path, suffixes: Collection[str] = RASTERS) -> Iterator[list[Path]]:
    """The file itself or, if it is packed, those of these kinds in it."""
    if source.suffix.lower() not in PACKED:
        yield [source]
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            files = (_unzipped if source.suffix.lower() == ".zip" else _gunzipped)(source, Path(folder))
        except _DAMAGED as error:
            raise BadInputError(f"Cannot unpack {source.name}: {error}. Is it whole?") from None
        files = [f for f in files if f.suffix.lower() in suffixes and not _NOT_DATA.search(f.stem)]
        if not files:
            raise BadInputError(f"{source.name} holds none of these: {', '.join(suffixes)}.")
        yield sorted(files)


def _unzipped(source: Path, folder: Path) -> list[Path]:
    with zipfile.ZipFile(source) as archive:
        kinds = (*RASTERS, *PICTURES)
        names = packed_names(source)
        names = [n for n in names if PurePosixPath(n).suffix.lower() in kinds or COMPANIONS.search(n)]
        if len(names) > _MOST_PACKED:
            raise BadInputError(
                f"{source.name} holds more than {_MOST_PACKED:,} files. Pack only your area's."
            )
        return [Path(archive.extract(name, folder)) for name in names]


def _gunzipped(source: Path, folder: Path) -> list[Path]:
    with gzip.open(source) as packed, (folder / source.stem).open("wb") as file:
        while piece := packed.read(2**20):
            if file.write(piece) and file.tell() > MAX_LAYER_BYTES:
                raise BadInputError(f"{source.name} holds more than {MAX_LAYER_BYTES // 10**6} MB.")
    return [folder / source.stem]


def belongs_to(companion: Path, file: Path) -> bool:
    """Both sheet.pgw and sheet.png.points belong to sheet.png."""
    stem = COMPANIONS.sub("", companion.name).lower()
    return bool(COMPANIONS.search(companion.name)) and stem in (file.stem.lower(), file.name.lower())


def companions(file: Path) -> dict[str, Path]:
    """By suffix, such as "prj". A world file, whatever its own, is under "wld"."""
    found = {}
    for other in sorted(file.parent.iterdir()):
        if belongs_to(other, file) and other.is_file() and (suffix := COMPANIONS.search(other.name)):
            found[re.sub(f"^({_WORLD_FILES})$", "wld", suffix[1].lower())] = other
    return found


def text_of(companion: Path) -> str:
    if companion.stat().st_size > _MOST_COMPANION_BYTES:
        raise BadInputError(f"{companion.name} is far too large for what its name says. Remove it.")
    return decode(companion.read_bytes(), companion.name, None, lambda _: None)


@contextmanager
def opened(file: Path) -> Iterator[Any]:
    """GDAL sees a file alone or, if it has companions that we know, a copy with only those beside it."""
    drivers = _drivers(file)
    try:
        with ExitStack() as stack:
            beside, path = companions(file), file
            if is_copied := bool(beside) or file.suffix.lower() == ".hgt":
                path = _copied(file, beside, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.enter_context(
                rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="FALSE" if is_copied else "EMPTY_DIR")
            )
            raster = stack.enter_context(_by_any(path, drivers, file.name))
            # Asking for its files would open the overviews, so the tag comes first.
            if raster.tags(ns="OVERVIEWS") or any(
                Path(f).parent != Path(raster.name).parent for f in raster.files
            ):
                raise _points_elsewhere(file)
            if not raster.count:
                raise BadInputError(f"{file.name} holds several rasters or none. Save one as a GeoTIFF.")
            yield raster
    except (RasterioError, CPLE_BaseError, ProjError, OSError) as error:
        raise BadInputError(f"Cannot read {file.name}: {error.__cause__ or error}") from None


def _drivers(file: Path) -> tuple[str, ...]:
    if file.suffix.lower() == ".vrt":
        raise _points_elsewhere(file)
    if not (drivers := (_DRIVERS | _PICTURE_DRIVERS).get(file.suffix.lower())):
        raise BadInputError(
            f"{file.name} is not a raster that the lab reads ({', '.join(RASTERS)}). Save it as a GeoTIFF."
        )
    with file.open("rb") as content:
        # Only the classic kind of netCDF cannot hold links to other files.
        return drivers if content.read(3) == b"CDF" else tuple(d for d in drivers if d != "netCDF")


def _points_elsewhere(file: Path) -> BadInputError:
    return BadInputError(
        f"{file.name} points at other files, and the lab follows no such link. "
        "Give its tiles themselves, or save it as one plain GeoTIFF."
    )


def _copied(file: Path, beside: Mapping[str, Path], folder: Path) -> Path:
    name = "raster"
    if file.suffix.lower() == ".hgt":
        if not (tile := _TILE_NAME.search(file.name)):
            raise BadInputError(
                f"{file.name} is placed by its name alone. Give it back one like N50E004.hgt."
            )
        name = tile[0].upper()
    copy = Path(shutil.copyfile(file, folder / (name + file.suffix.lower())))
    for suffix, companion in beside.items():
        stem = copy.name if suffix == "aux.xml" else name
        (folder / f"{stem}.{suffix}").write_text(text_of(companion), "utf-8")
    return copy


def _by_any(path: Path, drivers: tuple[str, ...], name: str) -> Any:
    for driver in drivers:
        try:
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                return rasterio.open(path, driver=driver)
        except RasterioError:
            continue
    advice = {
        "EHdr": "Add its .hdr file, if that is not beside it.",
        "SAGA": "Add its .sgrd file, if that is not beside it.",
        "XYZ": "Each line must be only x, y and a height, for a regular grid row by row.",
        "netCDF": "The lab reads only netCDF of the classic kind. Save it as a GeoTIFF.",
    }
    raise BadInputError(
        f"Cannot read {name}. Is it whole, and what its name says? "
        f"{advice.get(_DRIVERS.get(path.suffix, ('',))[0], '')}".strip()
    )


def checked_crs(crs: Any) -> Any:
    try:
        system = CRS.from_user_input(crs)
    except (CRSError, TypeError, ValueError):
        system = None
    if not (system and (system.is_geographic or system.is_projected)):
        raise BadInputError(f"{crs!r:.200} is not a coordinate system. Give a code such as 'EPSG:32651'.")
    return system


def crs_of(file: Path, own: Any, given: Any, corners: Any, report: Report) -> Any:
    """The file's `own` CRS, that of its .prj, the `given` one, or WGS84 if its `corners` can be degrees."""
    if own and (own.is_geographic or own.is_projected):
        return CRS.from_user_input(own)
    if given:
        return checked_crs(given)
    if prj := companions(file).get("prj"):
        try:
            return checked_crs(CRS.from_wkt(text_of(prj).strip()))
        except (CRSError, BadInputError):
            raise BadInputError(f"{prj.name} holds no CRS. Give one with crs='EPSG:…'.") from None
    if (np.abs(corners).reshape(-1, 2) <= (361, 91)).all():
        report(f"{file.name} has no CRS, and was read as degrees of WGS84. If wrong, give its CRS with crs=.")
        return CRS.from_epsg(4326)
    x, y = np.ravel(corners)[:2]
    raise BadInputError(
        f"{file.name} has no CRS, and coordinates such as ({x:.0f}, {y:.0f}), which are not degrees. "
        "Add its .prj file, or give its CRS with crs='EPSG:…'."
    )
