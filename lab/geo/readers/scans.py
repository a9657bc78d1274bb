"""Laying a scanned map on a board's plane."""

import io
import math
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lab.base.errors import BadInputError
from lab.board.hexes import Floats, Grid
from lab.board.underlay import Underlay
from lab.formats.sheets.encodings import Report, warn
from lab.geo.readers.control_points import Mapping, Place, by_points, checked_points
from lab.geo.readers.kml_overlays import read_overlays
from lab.geo.readers.layers import checked_path
from lab.geo.readers.raster_files import PICTURES, companions, crs_of, opened, unpacked
from lab.geo.readers.scan_pictures import check_size, colours, data_url, decoded, warped
from lab.geo.readers.scan_places import by_corners, by_georeference, in_degrees, read_points, read_world_file

MAX_SIDE = 3_000
SHEETS = (*PICTURES, ".tif", ".tiff", ".jp2")
SCANS = (*SHEETS, ".kmz", ".kml", ".zip")
# A sheet may be larger than the board, so it is read more finely than it is kept.
_READ_SIDE = 6_000
_MESH = 32
# From the middle of a scan, as a share of its side.
_FURTHEST_POINT = 0.6


class Scan(NamedTuple):
    """`size` is in the file's pixels, as its control `points` are. With no `place`, `fault` says why."""

    picture: Image.Image
    size: tuple[int, int]
    place: Place | None = None
    points: tuple[tuple[float, ...], ...] = ()
    fault: str = ""


def read_underlay(
    path: str | os.PathLike[str], grid: Grid, corners: Any = None, *, points: Any = None, crs: Any = None
) -> Underlay:
    """A scan, warped to lie under a grid: a GeoTIFF, a KMZ, or a picture with a world file or control points.

    One that does not say where it lies needs `corners` or `points`. `corners` is (west, south, east, north),
    or four (lon, lat) pairs, clockwise from the top left. `points` is two or more (x, y, lon, lat), with
    x and y in pixels from the top left. `crs` is for a world file or control points that come with none.
    """
    source = checked_path(path)
    if corners is not None and points is not None:
        raise BadInputError("Give a scan either corners or points, not both.")
    place, notes = None if corners is None else by_corners(corners), list[str]()
    scan = read_scan(source, crs, _READ_SIDE, notes.append)
    place = place or (scan.place if points is None else by_points(points, scan.size))
    if place is None:
        raise BadInputError(scan.fault)
    underlay = _laid(source.name, scan.picture, lambda km: place.locate(grid.to_lon_lat(km)), grid)
    if underlay is None:
        raise BadInputError(
            f"{source.name} lies wholly outside the map. Check its corners or CRS: longitude comes first."
        )
    for note in notes * (place is scan.place):
        warn(note)
    if points is not None:
        _warn_of_other_pixels(source.name, checked_points(points), scan.size, place)
    if max(place.errors_km, default=0) > grid.hex_km / 2:
        warn(
            f"{source.name}: its control points are {place.error_km:.2f} km off, and number "
            f"{place.suspect + 1} is {place.errors_km[place.suspect]:.2f} km off. Check it, or add more."
        )
    return underlay


def _warn_of_other_pixels(name: str, points: Floats, size: tuple[int, int], place: Place) -> None:
    """Points that were read off a larger copy, or from the bottom up, agree with each other all the same."""
    if (abs(points[:, :2] / size - 0.5) > _FURTHEST_POINT).any():
        warn(f"{name} is {size[0]} by {size[1]} pixels, and some control points lie well outside it.")
    here, *others = place.locate(points[:, 2:].mean(axis=0) + np.array([(0, 0), (1e-4, 0), (0, 1e-4)]))
    if np.linalg.det(np.array(others) - here) > 0:
        warn(f"The control points lay {name} as its mirror image. Count y in pixels down from its top edge.")


def read_scan(source: Path, crs: Any, longest: int, report: Report) -> Scan:
    """Its picture has up to `longest` pixels a side."""
    if source.suffix.lower() not in SCANS:
        raise BadInputError(f"{source.name} is not a scan that the lab reads ({', '.join(SCANS)}).")
    if source.suffix.lower() in (".kmz", ".kml"):
        return Scan(*read_overlays(source, longest))
    with unpacked(source, SHEETS) as files:
        if len(files) > 1:
            raise BadInputError(f"{source.name} holds {len(files)} pictures. Unpack it, and give one.")
        [file] = files
        if file.suffix.lower() in PICTURES:
            # A GIS counts pixels as they are stored, however a camera says to turn them.
            scan = Scan(*decoded(file, file.name, longest, upright=not companions(file)))
        else:
            with opened(file) as raster:
                check_size(file.name, raster.width, raster.height)
                scan = Scan(colours(raster, longest), (raster.width, raster.height))
        try:
            return _placed(scan, file, crs, report)
        except BadInputError as error:
            return scan._replace(fault=str(error))


def _placed(scan: Scan, file: Path, crs: Any, report: Report) -> Scan:
    beside, ties, transform, own = companions(file), np.empty((0, 4)), None, None
    if file.suffix.lower() not in PICTURES or "aux.xml" in beside:
        with opened(file) as raster:
            transform, own = None if raster.transform.is_identity else raster.transform, raster.crs
            if len(ties := np.reshape([(p.col, p.row, p.x, p.y) for p in raster.gcps[0]], (-1, 4))):
                system = crs_of(file, raster.gcps[1], crs, ties[:, 2:], report)
    transform = transform or (read_world_file(beside["wld"]) if "wld" in beside and not len(ties) else None)
    if transform and not transform.is_degenerate:
        return scan._replace(place=by_georeference(file, transform, scan.size, own, crs, report))
    if "points" in beside and not len(ties):
        ties, system = read_points(beside["points"], crs, report)
    if len(ties):
        points = in_degrees(ties, system)
        return scan._replace(
            place=by_points(points, scan.size, system), points=tuple(map(tuple, points.tolist()))
        )
    raise BadInputError(
        f"{file.name} does not say where it lies. Add its world file, tie it by points, or give its corners: "
        "west, south, east and north, or the longitude and latitude of each corner."
    )


def rewarped(underlay: Underlay, old: Grid, new: Grid) -> Underlay | None:
    """An underlay of one grid, for another. None if no part of it lies there."""
    west, south, east, north = underlay.extent

    def locate(points: Floats) -> Floats:
        return (old.to_plane(new.to_lon_lat(points)) - (west, north)) / (east - west, south - north)

    picture, _ = decoded(io.BytesIO(underlay.content), underlay.name, _READ_SIDE)
    return _laid(underlay.name, picture, locate, new)


def _laid(name: str, picture: Image.Image, locate: Mapping, grid: Grid) -> Underlay | None:
    """`locate` takes points of the board's plane to shares of the picture's width and height."""
    west, south, east, north = grid.extent

    def source(shares: Floats) -> Floats:
        return locate(shares * (east - west, south - north) + (west, north))

    shares = source(np.stack(np.meshgrid(*[np.linspace(0, 1, _MESH + 1)] * 2), axis=-1))
    if not np.isfinite(shares).all():
        return None
    # How many of the scan's pixels span the board's longer side.
    across = float(np.hypot(*((shares[0, -1] - shares[0, 0]) * picture.size)))
    longest = max(east - west, north - south)
    side = min(MAX_SIDE, max(256, math.ceil(across * longest / (east - west))))
    width, height = (max(_MESH, round(side * km / longest)) for km in (east - west, north - south))
    laid = warped(picture, (width, height), source, _MESH)
    if laid.getchannel("A").getbbox() is None:
        return None
    return Underlay(name=name, image=data_url(laid), extent=grid.extent)
