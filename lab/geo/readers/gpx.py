"""A GPX file's waypoints, routes and tracks."""

from typing import Any
from xml.etree.ElementTree import Element

import shapely
from geopandas import GeoDataFrame

from lab.base.errors import BadInputError
from lab.formats.sheets.csv_tables import coordinate
from lab.formats.sheets.encodings import Report
from lab.geo.gis.frames import WGS84
from lab.geo.readers.xml_files import elements

_LAYERS = {"wpt": "waypoints", "rte": "routes", "trk": "tracks"}


def read_gpx(content: bytes, name: str, encoding: str | None, report: Report) -> dict[str, GeoDataFrame]:
    """Those of the three that it has. Each stretch of a track is a line of its own."""
    rows: dict[str, list[dict[str, Any]]] = {}
    lone = 0
    for element in elements(content, name, "GPX", ["gpx"], _LAYERS, encoding, report):
        words = {key: element.findtext(key) for key in ("name", "type", "desc")}
        stretches = {
            "wpt": [[element]],
            "rte": [element.findall("rtept")],
            "trk": [list(segment.iter("trkpt")) for segment in element.iter("trkseg")],
        }
        for stretch in filter(None, stretches[element.tag]):
            points = [_point(each, words["name"] or _LAYERS[element.tag], name) for each in stretch]
            if element.tag == "wpt" or len(points) > 1:
                shape = shapely.Point(points[0]) if element.tag == "wpt" else shapely.LineString(points)
                rows.setdefault(_LAYERS[element.tag], []).append({**words, "geometry": shape})
            else:
                lone += 1
    if lone:
        report(f"{name}: left out {lone} of its routes and tracks, which have only one point.")
    return {
        layer: GeoDataFrame(each, crs=WGS84).dropna(axis="columns", how="all") for layer, each in rows.items()
    }


def _point(element: Element, owner: str, name: str) -> tuple[float, float]:
    try:
        return coordinate(element.get("lon", "").strip(), "EW"), coordinate(
            element.get("lat", "").strip(), "NS"
        )
    except ValueError as error:
        raise BadInputError(f"{name}, in {owner!r:.60}: {error}.") from None
