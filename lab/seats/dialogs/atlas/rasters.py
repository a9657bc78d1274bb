"""Uploaded rasters and scans as sources."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rasterio.enums import ColorInterp
from rasterio.warp import transform_bounds

from lab.base.errors import BadInputError
from lab.geo.readers.landcover import LEGENDS, guessed_legend, sample
from lab.geo.readers.raster_files import COMPANIONS, PICTURES, RASTERS, crs_of, opened, packed_names, unpacked
from lab.geo.readers.rasters import Tile
from lab.geo.readers.roles import RASTER_ROLES
from lab.geo.readers.scans import SHEETS
from lab.geo.readers.vector_files import FORMATS
from lab.seats.dialogs.atlas.scans import ScanFile
from lab.seats.dialogs.atlas.sources import SCAN, Source

_MOST_CODES = 60
# In a zip, these are more likely notes than layers.
_NOTES = (".txt", ".json", ".csv", ".kml")


def is_raster(path: Path) -> bool:
    """A zip is, if it holds rasters or pictures and no layer of shapes."""
    name = path.name.lower()
    names = (
        [each.lower() for each in packed_names(path)] if name.endswith(".zip") else [name.removesuffix(".gz")]
    )
    if any(each.endswith(RASTERS) or COMPANIONS.search(each) for each in names):
        names = [each for each in names if not each.endswith(_NOTES)]
    return any(n.endswith((*RASTERS, *PICTURES, ".vrt")) for n in names) and not any(
        n.endswith(FORMATS) for n in names
    )


def as_scan(source: Source, path: Path) -> Source:
    file = ScanFile(path, source.crs)
    if not any(file.scan.size):
        raise BadInputError(file.scan.fault)
    return replace(source, role=SCAN, roles=(SCAN,), scan=file).placed()


def as_raster(source: Source, path: Path) -> Source:
    boxes, notes, counts, legend = [], list[str](), Counter[int](), ""
    with unpacked(path, (*RASTERS, *PICTURES)) as files:
        # Heights may come with a picture of themselves.
        if not (tiles := [file for file in files if file.suffix.lower() not in PICTURES]):
            return as_scan(source, path)
        can_be_scan = len(files) == 1 and files[0].suffix.lower() in SHEETS and path.suffix.lower() != ".gz"
        for file in tiles:
            with opened(file) as raster:
                role = _guess(raster, path.stem.lower(), can_be_scan=can_be_scan)
                is_placed = not raster.transform.is_identity
                if can_be_scan and (not is_placed or (role == SCAN and not raster.crs)):
                    return _unplaced(as_scan(source, path), raster)
                if not is_placed:
                    raise BadInputError(
                        f"{file.name} does not say where it lies. Georeference it in your GIS."
                    )
                tile = Tile(
                    file.name, raster, crs_of(file, raster.crs, source.crs, raster.bounds, notes.append)
                )
                boxes.append(shapely.box(*transform_bounds(tile.crs.to_wkt(), 4326, *raster.bounds)))
                if (
                    role != SCAN
                    and np.issubdtype(raster.dtypes[0], np.integer)
                    and len(counts) <= _MOST_CODES
                ):
                    codes, pixels = np.unique(sample(tile), return_counts=True)
                    counts.update(dict(zip(codes.tolist(), pixels.tolist(), strict=True)))
                    with suppress(BadInputError):
                        legend = legend or guessed_legend(tile, lambda _: None)
    west, south, east, north = shapely.total_bounds(boxes).tolist()
    shares = {code: n / counts.total() for code, n in sorted(counts.items())}
    source = replace(
        source,
        role=role,
        roles=(*RASTER_ROLES, *[SCAN] * can_be_scan),
        bounds=(west, south, east, north),
        notes=tuple(notes[:1]),
        codes=shares if len(shares) <= _MOST_CODES else {},
        likely_legend=legend,
        scan=ScanFile(path, source.crs) if can_be_scan else None,
    )
    return source.placed()


def _unplaced(scan: Source, raster: Any) -> Source:
    if raster.dtypes[0] == "uint8" or scan.bounds:
        return scan
    note = "It has no CRS. To use it for heights or land cover, georeference it in your GIS."
    return replace(scan, role="", notes=(note,))


def _guess(raster: Any, name: str, *, can_be_scan: bool) -> str:
    if can_be_scan and raster.count >= 3 and raster.dtypes[0] in ("uint8", "uint16"):
        return SCAN
    if re.search("|".join([r"cover|land.?use|\blc", *(each.clue for each in LEGENDS.values())]), name):
        return "landcover"
    if raster.dtypes[0] != "uint8" or re.search(r"dem|elev|height|srtm", name):
        return "elevation"
    is_coloured = raster.colorinterp[0] == ColorInterp.palette
    return SCAN if can_be_scan and (is_coloured or re.search(r"scan|map|sheet", name)) else "landcover"
