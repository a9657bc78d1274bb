"""Where a scan lies: by its corners, its georeference, or the control points that come with it."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import CRSError
from rasterio import Affine

from lab.base.errors import BadInputError
from lab.board.hexes import Floats, Grid
from lab.formats.sheets.csv_tables import bad_rows, coordinate, parse_table
from lab.formats.sheets.encodings import Report
from lab.geo.readers.control_points import Place, bounds_round
from lab.geo.readers.raster_files import crs_of, text_of

_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], dtype=float)
# QGIS has called the first two by both names.
_POINT_COLUMNS = (("sourcex", "pixelx"), ("sourcey", "pixely"), ("mapx",), ("mapy",))


def by_corners(corners: Any) -> Place:
    try:
        given = np.array(corners, dtype=float)
    except (TypeError, ValueError, OverflowError):
        given = np.empty(0)
    is_box = given.shape == (4,)
    ring = given[[[0, 3], [2, 3], [2, 1], [0, 1]]] if is_box else given
    if ring.shape != (4, 2) or not (np.abs(ring) <= (180, 90)).all():
        raise BadInputError(
            "A scan's corners are west, south, east and north in degrees, or four pairs of longitude and "
            f"latitude, not {corners!r}."
        )
    if is_box:
        west, south, east, north = given
        if west >= east or south >= north:
            raise BadInputError("A scan's corners need west < east and south < north.")
        return Place(lambda at: (at - (west, north)) / (east - west, south - north), bounds_round(ring))
    grid = Grid(1, 1, 1, *ring.mean(axis=0).tolist())
    quad = grid.to_plane(ring)
    outline = shapely.Polygon(quad)
    if not outline.is_valid or outline.exterior.is_ccw or outline.area < 0.999 * outline.convex_hull.area:
        raise BadInputError(
            "A scan's four corners go clockwise: top left, top right, bottom right, bottom left. "
            "Each is longitude, then latitude."
        )
    # The perspective that takes the four corners to those of the unit square.
    rows = [
        row
        for (x, y), (u, v) in zip(quad, _UNIT_SQUARE, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y, -u], [0, 0, 0, x, y, 1, -v * x, -v * y, -v])
    ]
    matrix = np.linalg.svd(np.array(rows))[2][-1].reshape(3, 3)

    def locate(lon_lat: Floats) -> Floats:
        mapped = grid.to_plane(lon_lat) @ matrix[:, :2].T + matrix[:, 2]
        return np.asarray(mapped[..., :2] / mapped[..., 2:])

    return Place(locate, bounds_round(ring))


def read_world_file(file: Path) -> Affine:
    try:
        a, d, b, e, x, y = (coordinate(word, "EW") for word in text_of(file).split())
    except ValueError:
        raise BadInputError(
            f"{file.name} is not a world file, which has six numbers, one to a line."
        ) from None
    # It gives the middle of the first pixel.
    return Affine(a, b, x - (a + b) / 2, d, e, y - (d + e) / 2)


def by_georeference(
    file: Path, transform: Affine, size: tuple[int, int], own_crs: Any, given_crs: Any, report: Report
) -> Place:
    pixels = np.reshape(np.meshgrid(*(np.linspace(0, side, 9) for side in size), 1), (3, -1))
    lattice = (np.reshape(tuple(transform), (3, 3)) @ pixels)[:2]
    crs = crs_of(file, own_crs, given_crs, lattice.T, report)
    to_scan = Transformer.from_crs("EPSG:4326", crs, always_xy=True)
    inverse = np.reshape(tuple(~transform), (3, 3))[:2]

    def locate(lon_lat: Floats) -> Floats:
        placed = np.stack(to_scan.transform(*np.moveaxis(lon_lat, -1, 0)), axis=-1)
        with np.errstate(invalid="ignore"):
            return np.asarray((placed @ inverse[:, :2].T + inverse[:, 2]) / size)

    lon_lat = np.transpose(to_scan.transform(lattice[0], lattice[1], direction="INVERSE"))
    # The corners of a map of the world lie off it.
    on_earth = lon_lat[np.isfinite(lon_lat).all(axis=1)]
    return Place(locate, bounds_round(on_earth if len(on_earth) else lon_lat))


def in_degrees(points: Floats, crs: Any) -> Floats:
    """Control points whose last two numbers are in a CRS."""
    lon, lat = Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform(*points[:, 2:].T)
    return np.column_stack([points[:, :2], lon, lat])


def read_points(file: Path, crs: Any, report: Report) -> tuple[Floats, Any]:
    """The points that are switched on in a file of QGIS's Georeferencer, and their CRS."""
    text = text_of(file)
    declared = re.search(r"^#CRS: *(\S.*)", text, re.MULTILINE)
    try:
        own = CRS.from_wkt(declared[1].strip()) if declared else None
    except CRSError:
        raise BadInputError(
            f"{file.name} has a line #CRS that holds no CRS. Save it again in QGIS."
        ) from None
    table = parse_table(re.sub(r"(?m)^#CRS:.*", "", text), file.name, _POINT_COLUMNS)
    if table is None:
        raise BadInputError(f"{file.name} needs the columns mapX, mapY, sourceX and sourceY, as from QGIS.")
    points, faults = [], {}
    for line, cells in table.rows.items():
        row = dict(zip(table.header, cells, strict=False))
        if row.get("enable", "1").lower() in ("0", "false"):
            continue
        texts = [next((row[name] for name in names if name in row), "") for names in _POINT_COLUMNS]
        try:
            points.append([coordinate(text, ("EW", "NS")[i % 2]) for i, text in enumerate(texts)])
        except ValueError as error:
            faults[line] = str(error)
    if faults:
        raise bad_rows(file.name, faults)
    # QGIS counts rows upward from the top edge.
    found = np.reshape(points, (-1, 4)) * (1, -1, 1, 1)
    if (found[:, 1] < 0).sum() > len(found) / 2:
        raise BadInputError(
            f"{file.name}: sourceY is the row of a pixel with a minus sign, as QGIS writes it."
        )
    return found, crs_of(file, own, crs, found[:, 2:], report)
