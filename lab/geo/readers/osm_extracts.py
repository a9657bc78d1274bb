"""An extract of OpenStreetMap, as XML or PBF, sorted into roles as a download is."""

import bz2
import gzip
import re
import tempfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

import pandas as pd
import pyogrio
from geopandas import GeoDataFrame
from pyogrio.errors import DataLayerError, DataSourceError

from lab.base.errors import BadInputError
from lab.base.limits import MAX_LAYER_BYTES
from lab.formats.sheets.encodings import Report
from lab.geo.gis.frames import WGS84
from lab.geo.readers.osm_roles import COAST, COLUMNS, ROLES, merged, sorted_into_roles, tags_for
from lab.geo.readers.roles import Bounds
from lab.geo.readers.xml_files import elements

SUFFIXES = (".osm", ".pbf", ".osm.bz2", ".osm.gz")
_PBF_START = re.compile(rb"\0\0\0.\n\x09OSMHeader", re.DOTALL)
_SHAPE_LAYERS = ("points", "lines", "multipolygons")
_AREA_ROLES = ("forest", "marsh", "water", "places")
_KINDS = ("node", "way", "relation")


class Extract(NamedTuple):
    """`bounds` are those that it was cut to, if it says. A role with no shapes is not in `layers`."""

    layers: dict[str, GeoDataFrame]
    bounds: Bounds | None


def is_extract(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def read_extract(source: Path, hex_km: float, report: Report) -> Extract:
    """With the detail that suits hexes of a size. A size of 0 keeps it all."""
    tags, content = tags_for(ROLES, hex_km), _content(source)
    wanted = merged(tags.values())
    if not _PBF_START.match(content):
        content = _in_order(content, source.name, {*wanted, *COLUMNS, "type", "area"}, report)
    columns = [*wanted, *COLUMNS]
    areas = merged(tags[role] for role in _AREA_ROLES)
    settings = [
        "closed_ways_are_polygons=" + ",".join(f"{key}={v}" for key, values in areas.items() for v in values),
        "attribute_name_laundering=no",
        *(
            f"[{layer}]\nosm_id=yes\nattributes={','.join(columns)}\nother_tags=no"
            for layer in (*_SHAPE_LAYERS, "multilinestrings", "other_relations")
        ),
    ]
    where = " OR ".join(f'"{key}" IN ({", ".join(map(repr, values))})' for key, values in wanted.items())
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "osm.ini").write_text("\n".join(settings), "ascii")
            # Its quicker index needs rising ids, which an edited file lacks.
            options = {"CONFIG_FILE": str(Path(folder, "osm.ini")), "USE_CUSTOM_INDEXING": "NO"}
            frames = [
                pyogrio.read_dataframe(content, layer, where=where, on_invalid="fix", **options)
                for layer in _SHAPE_LAYERS
            ]
            bounds = pyogrio.read_info(content, "points", **options)["total_bounds"]
    except (DataSourceError, DataLayerError) as error:
        raise BadInputError(f"Cannot read {source.name}: {str(error).rstrip('.')}. Is it whole?") from None
    everything = GeoDataFrame(pd.concat(frames, ignore_index=True)[[*columns, "geometry"]], crs=WGS84)
    layers = {role: frame for role, frame in sorted_into_roles(everything, tags).items() if len(frame)}
    if COAST in layers:
        layers[COAST] = layers[COAST][["geometry"]]
    for frame in layers.values():
        frame.attrs["file"] = source.name
    return Extract(layers, bounds and tuple(bounds))


def _content(source: Path) -> bytes:
    openers: dict[str, Any] = {".bz2": bz2.open, ".gz": gzip.open}
    try:
        with openers.get(source.suffix.lower(), open)(source, "rb") as file:
            content = b"".join(file.read(2**20) for _ in range(MAX_LAYER_BYTES // 2**20 + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise BadInputError(f"Cannot read {source.name}: {error}. Is it whole?") from None
    if content.startswith(b"PK\3\4"):
        raise BadInputError(f"{source.name} is a zip file. Unpack it, and give the extract itself.")
    if len(content) > MAX_LAYER_BYTES:
        raise BadInputError(
            f"{source.name} holds more than {MAX_LAYER_BYTES // 10**6} MB. Clip it to your area."
        )
    return content


def _in_order(content: bytes, name: str, keys: set[str], report: Report) -> bytes:
    """XML as GDAL needs it: nodes, then ways, then relations, and none that an editor has deleted.

    Overpass puts ways first, repeats nodes, and may give a way's coordinates within it.
    """
    parts: dict[str, dict[str, str]] = {kind: {} for kind in ("bounds", *_KINDS)}
    needed, outlines = set[str](), set[str]()
    for element in elements(content, name, "OpenStreetMap XML", ["osm"], parts, report=report):
        if element.tag == "bounds":
            # Overpass gives each way its own bounds too.
            parts["bounds"].setdefault(str(len(parts["bounds"])), _written(element, ""))
        elif element.get("action") != "delete" and element.get("visible") != "false":
            kept = [child for child in element if child.tag != "tag" or child.get("k") in keys]
            for point in (child for child in kept if child.tag == "nd"):
                needed.add(key := point.get("ref", ""))
                if "lat" in point.attrib:
                    place = {"id": key, "lat": point.get("lat", ""), "lon": point.get("lon", "")}
                    parts["node"].setdefault(key, _written(Element("node", place), ""))
            if any(child.get("k") in ("natural", "landuse") for child in kept):
                outlines.update(child.get("ref", "") for child in kept if child.get("type") == "way")
            inside = "".join(_written(child, "") for child in kept if child.tag in ("nd", "member", "tag"))
            if inside or element.get("id") not in parts[element.tag]:
                parts[element.tag][element.get("id", "")] = _written(element, inside)
    if missing := len(needed - parts["node"].keys()):
        report(
            f"{name} lacks {missing:,} points of its ways, which are cut short. Export it with whole ways."
        )
    if missing := len(outlines - parts["way"].keys()):
        report(f"{name} lacks {missing:,} of the ways round its woods and waters, so some of those are lost.")
    if len(parts["bounds"]) > 1:
        parts["bounds"].clear()
    return "\n".join(
        ['<osm version="0.6">', *(t for part in parts.values() for t in part.values()), "</osm>"]
    ).encode()


def _written(element: Element, inside: str) -> str:
    used = ("id", "lat", "lon", "ref", "k", "v", "type", "role", "minlat", "minlon", "maxlat", "maxlon")
    values = "".join(f" {key}={quoteattr(value)}" for key, value in element.items() if key in used)
    return f"<{element.tag}{values}>{inside}</{element.tag}>"
