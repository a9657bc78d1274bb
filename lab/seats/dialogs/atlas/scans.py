"""A scan as the panel holds it: where it lies, and its pictures for the page."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lab.base.errors import LabError
from lab.board.hexes import Floats
from lab.geo.readers.control_points import Place, by_points
from lab.geo.readers.scan_pictures import data_url, warped
from lab.geo.readers.scan_places import by_corners
from lab.geo.readers.scans import MAX_SIDE, Scan, read_scan

Points = tuple[tuple[float, ...], ...]

_PREVIEW_SIDE, _PREVIEW_MESH = 1_000, 16
_LAST_LATITUDE = 85


class Placing(NamedTuple):
    place: Place | None
    fault: str = ""


class ScanFile:
    """It is read when first needed, since most rasters are never used as scans."""

    def __init__(self, path: Path, crs: str) -> None:
        self._path, self._crs, self.notes = path, crs, list[str]()

    @cached_property
    def scan(self) -> Scan:
        try:
            return read_scan(self._path, self._crs or None, MAX_SIDE, self.notes.append)
        except LabError as error:
            return Scan(Image.new("RGBA", (1, 1)), (0, 0), fault=str(error))

    @cached_property
    def url(self) -> str:
        return data_url(self.scan.picture)

    def placing(self, corners: Any, points: Points | None) -> Placing:
        """The designer's corners or points come before what the file says."""
        try:
            if corners:
                return Placing(by_corners(corners))
            if points is not None:
                return Placing(by_points(points, self.scan.size)) if len(points) > 1 else Placing(None)
        except LabError as error:
            return Placing(None, str(error))
        return Placing(self.scan.place, self.scan.fault)


def preview_bounds(place: Place) -> list[float]:
    limits = np.array([180, _LAST_LATITUDE] * 2)
    return list(np.clip(place.bounds, -limits, limits).tolist())


@lru_cache(maxsize=2)
def preview(file: ScanFile, place: Place) -> str:
    """Small, and in the Mercator projection of the panel's map."""
    west, south, east, north = preview_bounds(place)
    top, bottom = np.arcsinh(np.tan(np.radians([north, south])))

    def source(shares: Floats) -> Floats:
        lat = np.degrees(np.arctan(np.sinh(top + shares[..., 1] * (bottom - top))))
        found = place.locate(np.stack([west + shares[..., 0] * (east - west), lat], axis=-1))
        return np.nan_to_num(found, nan=-1, posinf=-1, neginf=-1)

    return data_url(warped(file.scan.picture, (_PREVIEW_SIDE, _PREVIEW_SIDE), source, _PREVIEW_MESH))
