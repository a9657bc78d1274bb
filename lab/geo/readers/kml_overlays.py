"""The pictures that a KML or KMZ file lays on the ground, as one scan."""

import io
import math
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from PIL import Image

from lab.base.errors import BadInputError
from lab.board.hexes import Floats
from lab.formats.sheets.csv_tables import coordinate
from lab.geo.readers.control_points import Place, bounds_round
from lab.geo.readers.layers import checked_path
from lab.geo.readers.raster_files import packed_names
from lab.geo.readers.scan_pictures import check_size, decoded, warped
from lab.geo.readers.scan_places import by_corners
from lab.geo.readers.xml_files import elements

_MOST_PICTURES = 1_000
_EDGES = ("west", "south", "east", "north")


class _Overlay(NamedTuple):
    order: float
    name: str
    read: Callable[[], bytes]
    place: Place


def holds(source: Path, tag: bytes) -> bool:
    return any(tag in content for _, content in _documents(source))


def read_overlays(source: Path, longest: int) -> tuple[Image.Image, tuple[int, int], Place]:
    """The picture, its size in the file, and where it lies. Several are put together, north up."""
    overlays = []
    for folder, content in _documents(source):
        for element in elements(
            content, source.name, "KML", ("kml", "Document", "Folder"), ["GroundOverlay"]
        ):
            overlays.append(_overlay(source, folder, element))
            if len(overlays) > _MOST_PICTURES:
                raise BadInputError(
                    f"{source.name} has more than {_MOST_PICTURES:,} pictures. Save it as one."
                )
    if not overlays:
        raise BadInputError(f"{source.name} holds no picture that lies on the ground. Use it as a layer.")
    if len(overlays) == 1:
        [only] = overlays
        return *decoded(io.BytesIO(only.read()), only.name, longest), only.place
    return _mosaic(source.name, sorted(overlays, key=lambda each: each.order), longest)


def _documents(source: Path) -> Iterator[tuple[str, bytes]]:
    """Each with its folder in the KMZ."""
    if source.suffix.lower() == ".kml":
        yield "", source.read_bytes()
    elif not (names := packed_names(source)):
        raise BadInputError(f"Cannot read {source.name}. Is it whole, and what its name says?")
    else:
        yield from ((posixpath.dirname(n), _member(source, n)) for n in names if n.lower().endswith(".kml"))


def _member(source: Path, name: str) -> bytes:
    try:
        with zipfile.ZipFile(source) as archive:
            return archive.read(name)
    except KeyError:
        raise BadInputError(
            f"{source.name} does not hold its picture {name!r:.100}. Save it again."
        ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise BadInputError(f"Cannot read {source.name}: {error}. Is it whole?") from None


def _overlay(source: Path, folder: str, element: Any) -> _Overlay:
    link = unquote(element.findtext("Icon/href", "").strip()).replace("\\", "/")
    if "://" in link or not link:
        raise BadInputError(
            f"{source.name} only links to its picture, and the lab follows no link. Save it as a KMZ."
        )
    name = posixpath.basename(link)
    if source.suffix.lower() == ".kmz":
        read = partial(_member, source, posixpath.normpath(posixpath.join(folder, link)))
    elif (beside := next((f for f in source.parent.iterdir() if f.name == name), None)) is not None:
        read = partial(checked_path(beside).read_bytes)
    else:
        raise BadInputError(f"{source.name} needs its picture {name!r:.100} beside it.")
    try:
        return _Overlay(float(element.findtext("drawOrder") or 0), name, read, by_corners(_corners(element)))
    except (ValueError, IndexError) as error:
        raise BadInputError(f"{source.name} does not say clearly where {name:.100} lies: {error}") from None


def _corners(element: Any) -> Any:
    if quad := element.findtext("LatLonQuad/coordinates"):
        # They run anticlockwise from the bottom left.
        return [[float(part) for part in each.split(",")[:2]] for each in quad.split()][::-1]
    texts = (element.findtext(f"LatLonBox/{edge}", "").strip() for edge in _EDGES)
    west, south, east, north = box = [coordinate(text, ("EW", "NS")[i % 2]) for i, text in enumerate(texts)]
    if not (turn := float((element.findtext("LatLonBox/rotation") or "0").replace(",", "."))):
        return box
    # The picture is turned anticlockwise on the ground, about its middle.
    squeeze = math.cos(math.radians((south + north) / 2))
    offsets = np.array([-1, 1, 1, -1]) * (east - west) * squeeze + np.array([1j, 1j, -1j, -1j]) * (
        north - south
    )
    turned = offsets / 2 * np.exp(1j * math.radians(turn))
    return np.column_stack([(west + east) / 2 + turned.real / squeeze, (south + north) / 2 + turned.imag])


def _mosaic(name: str, overlays: list[_Overlay], longest: int) -> tuple[Image.Image, tuple[int, int], Place]:
    boxes = np.array([each.place.bounds for each in overlays])
    west, south, east, north = bounds = bounds_round(boxes.reshape(-1, 2))
    corner, span = np.array([west, north]), np.array([east - west, south - north])
    spans = (boxes[:, 2:] - boxes[:, :2]) / np.abs(span)
    pictures, pixels = [], 0
    for each, share in zip(overlays, spans.max(axis=1), strict=True):
        picture, (width, height) = decoded(io.BytesIO(each.read()), each.name, math.ceil(share * longest))
        check_size(name, pixels := pixels + max(width * height, int(share**2 * longest**2) // 8), 1)
        pictures.append(picture)
    finest = np.minimum((np.array([each.size for each in pictures]) / spans).max(axis=0), longest)
    whole = Image.new("RGBA", (math.ceil(finest[0]), math.ceil(finest[1])))
    for each, picture, box in zip(overlays, pictures, boxes, strict=True):
        start, end = ((box[[[0, 3], [2, 1]]] - corner) / span * whole.size).round().astype(int)
        size = np.maximum(end - start, 1)
        first, reach = corner + start / whole.size * span, size / whole.size * span
        source = partial(_within, each.place, first, reach)
        whole.alpha_composite(warped(picture, tuple(size.tolist()), source, 4), tuple(start.tolist()))
    return whole, whole.size, by_corners(bounds)


def _within(place: Place, corner: Floats, span: Floats, shares: Floats) -> Floats:
    return place.locate(corner + shares * span)
