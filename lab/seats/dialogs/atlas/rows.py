"""A source as the page shows it, and as the page changes it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lab.base.errors import BadInputError, unknown
from lab.board.terrain import TERRAINS
from lab.board.terrain_types import TerrainType
from lab.formats.sheets.csv_tables import coordinate
from lab.geo.readers.control_points import checked_points
from lab.geo.readers.landcover import CLASS_NAMES, LEGENDS
from lab.geo.readers.roles import Bounds, overlap
from lab.seats.dialogs.atlas.scans import Points
from lab.seats.dialogs.atlas.sources import BOARD, OWN, ROLE_LABELS, SCAN, Source
from lab.seats.dialogs.atlas.uploads import without_code
from lab.seats.messages.atlas import AddPoint, ChangeLayer, RemovePoint


def row(source: Source, bounds: Bounds | None, types: Sequence[TerrainType]) -> dict[str, Any]:
    attribute = source.attributes.get(source.column)
    encoding = source.encoding if source.frame is not None or source.fault else None
    is_read = source.origin == "file" and not source.board
    return {
        "key": source.key,
        "title": source.title,
        "origin": source.origin,
        "role": source.role,
        "roles": list(_roles(source, types).items()),
        "takesTerrain": "forest" in source.roles,
        "classes": _classes(source) if source.role == "landcover" else [],
        "scan": _scan(source) if source.role == SCAN else None,
        "detail": sorted(source.dropped) if source.follows_hexes else None,
        "count": None if source.frame is None else [int(source.wanted.sum()), len(source.frame)],
        "fault": source.fault,
        "notes": [*source.notes, *_warnings(source, bounds)],
        "reading": {"crs": source.crs, "encoding": encoding} if is_read else None,
        "legend": source.legend,
        "legends": [(key, legend.title) for key, legend in LEGENDS.items()]
        if source.origin == "file" and source.role == "landcover"
        else None,
        "nameColumn": source.name_column,
        "nameColumns": source.text_columns if source.origin == "file" else [],
        "bounds": source.bounds if source.origin == "file" and source.frame is None else None,
        "corners": source.corners,
        "credit": " ".join(source.credits)
        if source.origin == "file" and source.role not in (SCAN, BOARD)
        else None,
        "columns": list(source.attributes),
        "column": source.column,
        "values": attribute and [(text, n, text not in source.dropped) for text, n in attribute.values],
        "span": attribute and attribute.span,
        "between": source.between,
    }


def _roles(source: Source, types: Sequence[TerrainType]) -> dict[str, str]:
    own = {OWN + each.name: each.name for each in types if "forest" in source.roles}
    return {role: ROLE_LABELS[role] for role in source.roles} | own


def _classes(source: Source) -> list[tuple[int, str, str]]:
    """Each code of land cover, with its label and its terrain."""
    names, terrains = CLASS_NAMES.get(source.legend or source.likely_legend, {}), source.terrains
    return [
        (code, f"{code} {names.get(code, '')}".strip() + f" ({share:.0%})", terrains.get(code, ""))
        for code, share in source.codes.items()
    ]


def points_of(source: Source) -> Points:
    """The designer's, or else those that came with the scan."""
    return source.scan.scan.points if source.scan and source.points is None else source.points or ()


def _scan(source: Source) -> dict[str, Any]:
    place, fault = source.placing
    errors = place.errors_km if place else ()
    return {
        "isPlaced": place is not None,
        "fault": without_code(fault),
        "points": [] if source.corners else points_of(source),
        "errorsKm": errors,
        "errorKm": place and place.error_km,
        "suspect": place.suspect if place and errors else None,
    }


def with_point_changed(source: Source, message: AddPoint | RemovePoint) -> Source:
    points = () if source.corners else points_of(source)
    if isinstance(message, RemovePoint):
        points = points[: message.index] + points[message.index + 1 :]
    elif place := degrees(message.place):
        points = (*points, (*message.pixel, *place))
        checked_points(points)
    return replace(source, corners=None, points=points or None).placed()


def sketch_name(source: Source) -> str:
    """Changes whenever what is drawn does."""
    return f"{source.key}/{hash(source.wanted.tobytes())}"


def _warnings(source: Source, bounds: Bounds | None) -> list[str]:
    if source.origin != "file" or source.fault:
        return []
    if source.role == SCAN and source.scan and source.scan.notes and not (source.corners or source.points):
        return [without_code(source.scan.notes[0])]
    if not source.role:
        return ["Choose a role, or it is left out."] * (source.frame is not None)
    if not (source.bounds and bounds) or overlap(source.bounds, bounds):
        return []
    west, south, east, north = source.bounds
    if overlap((south, west, north, east), bounds):
        return ["It lies in the area only if latitude and longitude are swapped."]
    return ["It lies wholly outside the area."]


def changed(source: Source, message: ChangeLayer, types: Sequence[TerrainType]) -> Source:
    match message:
        case ChangeLayer(role=str(role)):
            if role and role not in _roles(source, types):
                raise unknown("role for this layer called", role, _roles(source, types))
            return replace(source, role=role).placed()
        case ChangeLayer(terrain=(code, terrain)):
            if terrain not in (names := ("", *TERRAINS, *(each.name for each in types))):
                raise unknown("terrain", terrain, names[1:])
            if code not in source.codes:
                raise unknown("class of land cover", code, map(str, source.codes))
            return replace(source, classes=source.classes | {code: terrain})
        case ChangeLayer(column=str(column)):
            if column and column not in source.attributes:
                raise unknown("attribute", column, source.attributes)
            return replace(
                source, column=column, dropped=frozenset(), between=(None, None), follows_hexes=False
            )
        case ChangeLayer(legend=str(legend)):
            if legend and legend not in LEGENDS:
                raise unknown("legend", legend, LEGENDS)
            return replace(source, legend=legend)
        case ChangeLayer(name_column=str(column)):
            if column and column not in source.text_columns:
                raise unknown("attribute", column, source.text_columns)
            return replace(source, name_column=column)
        case ChangeLayer(dropped=list(values)):
            return replace(source, dropped=frozenset(values), follows_hexes=False)
        case ChangeLayer(between=tuple(ends)):
            low, high = (number(end, "The limit") if str(end).strip() else None for end in ends)
            return replace(source, between=(low, high))
        case ChangeLayer(credit=str(credit)):
            return replace(source, credits=(credit.strip(),) * bool(credit.strip()))
        case ChangeLayer(corners=texts) if texts and source.role == SCAN:
            return _with_corners(source, texts)
    return source


def _with_corners(source: Source, texts: Sequence[str | float]) -> Source:
    """Four edges, or the longitude and latitude of four corners."""
    values = degrees(texts)
    if values is None:
        return source
    corners = values if len(values) == 4 else list(zip(values[::2], values[1::2], strict=True))
    return replace(source, corners=corners, points=None).placed()


def degrees(texts: Sequence[str | float]) -> list[float] | None:
    """Longitudes and latitudes by turns, as people write them. None while one is still blank."""
    if not all(str(text).strip() for text in texts):
        return None
    try:
        return [coordinate(str(text).strip(), ("EW", "NS")[i % 2]) for i, text in enumerate(texts)]
    except ValueError as error:
        raise BadInputError(f"{error}. Write degrees as 41.8, −70.5 or 41°48′N.") from None


def number(text: object, what: str) -> float:
    plain = str(text).strip().replace(",", ".").replace("−", "-")
    if not re.fullmatch(r"[-+]?(\d{1,15}\.?\d*|\.\d+)", plain):
        raise BadInputError(f"{what} must be a number, not {text!r}.")
    return float(plain)
