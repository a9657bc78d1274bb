"""From layers to a board."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from lab.base.errors import BadInputError, LabWarning, unknown
from lab.board.board import Board
from lab.board.hexes import Mask
from lab.board.terrain import TERRAINS, checked_thresholds, classify
from lab.board.terrain_types import TerrainType, checked_terrain_types
from lab.geo.gridding.area import GridArea, Item
from lab.geo.gridding.centre_lines import as_lines, is_wide
from lab.geo.gridding.mending import mended
from lab.geo.gridding.network import ROLES, with_causeways, with_network
from lab.geo.gridding.terrain import Raster, Sampler, heights, land_cover, relief, rise, share
from lab.geo.readers.attributes import LABEL_KINDS
from lab.geo.readers.coast import sea
from lab.geo.readers.landcover import Classes, checked_legend
from lab.geo.readers.layers import checked_path
from lab.geo.readers.osm_extracts import read_extract
from lab.geo.readers.osm_roles import COAST, CREDIT

_LARGEST_PLACE_KM2 = 400
_RIBBON_HEXES = 5
_MOST_WARNINGS = 10
# A terrain with one of these patterns marks its hex however small it is, as a town does.
_BUILT = ("houses", "walls")


def grid_layers(
    bounds: tuple[float, float, float, float],
    hex_km: float = 2,
    *,
    elevation: Any = None,
    rivers: Any = None,
    rail: Any = None,
    roads: Any = None,
    bridges: Any = None,
    borders: Any = None,
    escarpments: Any = None,
    water: Any = None,
    landcover: Any = None,
    places: Any = None,
    terrain: Mapping[str, Any] | None = None,
    annotations: Any = None,
    osm: Any = None,
    coast: Any = None,
    terrain_types: Iterable[TerrainType | Mapping[str, Any]] = (),
    crs: Any = None,
    landcover_classes: str | Classes | None = None,
    thresholds: Mapping[str, float] | None = None,
    gap_m: float = 500,
    credits: Sequence[str] = (),
    **others: Any,
) -> Board:
    """Each layer is a file, a GeoDataFrame or a list of them; `elevation` and `landcover` are rasters.

    `osm` is an extract of OpenStreetMap, sorted into the other layers. `coast` is lines with the land on
    their left. `terrain` and `landcover_classes` may name `terrain_types` of your own. `crs` is for rasters
    that have none.
    `landcover_classes` names a legend, or lists each terrain's codes. Without it, the legend is guessed.
    `annotations` are drawn and have no part in the rules.
    Gaps in lines of up to `gap_m` metres are joined. Rail bridges every river that it crosses, and so do
    roads unless `bridges` is given. What was repaired or left out is in `board.notes`, and is warned of.
    """
    for name in others:
        raise unknown("layer or option", name, grid_layers.__kwdefaults__ or ())
    if not isinstance(gap_m, int | float) or not 0 <= gap_m <= 100_000:
        raise BadInputError(f"gap_m must be between 0 and 100,000 metres, not {gap_m!r}.")
    if not isinstance(terrain, Mapping | None):
        raise BadInputError('terrain maps each terrain to its layer: {"forest": "woods.geojson"}.')
    types = checked_terrain_types(terrain_types)
    names = (*TERRAINS, *(each.name for each in types))
    for name in terrain or ():
        if name not in names:
            raise unknown("terrain", name, names)
    legend = None if landcover_classes is None else checked_legend(landcover_classes, names)
    credits = tuple(credits) if isinstance(credits, Iterable) and not isinstance(credits, str) else (credits,)
    if not all(isinstance(credit, str) for credit in credits):
        raise BadInputError(f"credits is a text or a list of them, not {credits!r:.60}.")
    chosen = checked_thresholds(thresholds or {}, names)
    area = GridArea(bounds, hex_km)
    vectors = (rivers, rail, roads, bridges, borders, escarpments, water, places, annotations, coast, osm)
    _check_files([elevation, landcover, *vectors, *(terrain or {}).values()])
    grid, sampler = area.grid, Sampler(area)
    if osm is not None:
        found, credits = _extracts(area, osm), tuple(dict.fromkeys([*credits, CREDIT]))
        given = {
            "rivers": rivers,
            "rail": rail,
            "roads": roads,
            "water": water,
            "places": places,
            COAST: coast,
        }
        rivers, rail, roads, water, places, coast = ([each, found.get(role)] for role, each in given.items())
        terrain = {
            name: [(terrain or {}).get(name), found.get(name) if name in ("forest", "marsh") else None]
            for name in names
        }

    courses, wide_rivers = {}, []
    for role, source in zip(ROLES, (rivers, roads, rail, borders, escarpments), strict=True):
        parts = area.items(source, role, (1, 2))
        if role == "river":
            wide_rivers = [part for part in parts if is_wide(area, part.shape)]
        courses[role] = mended(area, as_lines(area, parts, role, gap_m / 1000), role, gap_m / 1000)
        area.keep(courses[role], role)
    board = Board(grid, np.zeros(grid.size, np.uint8), np.zeros(grid.size, np.float32), terrain_types=types)
    spans = area.items(bridges, "bridges", (0, 1, 2))
    board = with_network(board, area, courses, spans, roads_bridge=bridges is None)
    area.keep(area.items(annotations, "annotations", (0, 1, 2)), "annotation")
    shapes = _terrain_shapes(area, terrain or {}, water, places)
    shapes["water"] += wide_rivers + _seas(area, coast)
    shapes |= {each.name: area.items((terrain or {}).get(each.name), each.name, (0, 2)) for each in types}
    cover = {} if landcover is None else land_cover(sampler, landcover, legend, names, crs)
    coverage = _coverage(sampler, shapes, cover, ["town", *(t.name for t in types if t.pattern in _BUILT)])
    # One's own terrain comes before all others, but a field of the land cover must not bury a village.
    is_taken = np.isin(classify(grid, coverage, chosen), [TERRAINS.index("town"), TERRAINS.index("water")])
    coverage |= {
        t.name: coverage[t.name] * ~is_taken for t in types if t.name in coverage and not shapes[t.name]
    }
    board = replace(board, coverage=coverage)
    if elevation is not None and (pixels := heights(sampler, elevation, crs)) is not None:
        board = with_heights(board, sampler, pixels)
    board = with_causeways(board, area)
    codes = classify(grid, board.coverage, chosen, names)
    for name in (t.name for t in types if t.name in coverage and names.index(t.name) not in codes):
        area.note(
            f"No hex is {name}, which covers at most {coverage[name].max():.0%} of one. "
            "Lower its threshold, or use smaller hexes."
        )
    board = replace(
        board,
        terrain=codes,
        features=tuple(area.features),
        credits=credits,
        notes=tuple(area.notes),
        chosen_thresholds=chosen,
    )
    texts = [note.text for note in board.notes]
    if len(texts) > _MOST_WARNINGS:
        texts[_MOST_WARNINGS:] = [f"There are {len(texts) - _MOST_WARNINGS} more notes in board.notes."]
    for text in texts:
        warnings.warn(text, LabWarning, stacklevel=3)
    return board


def _check_files(source: Any) -> None:
    """Refuse a missing or oversized file before any other is read."""
    if isinstance(source, list | tuple):
        for part in source:
            _check_files(part)
    elif isinstance(source, str | os.PathLike):
        checked_path(source)


def _extracts(area: GridArea, source: Any) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for path in map(checked_path, source if isinstance(source, list | tuple) else [source]):
        layers = read_extract(path, area.grid.hex_km, area.note).layers
        if not layers:
            area.note(
                f"{path.name} has no river, road, railway, wood, water or place for hexes of this size."
            )
        near = {role: each for role, each in layers.items() if area.touches(each)}
        if layers and not near:
            area.note(f"{path.name} lies wholly outside the map. Check the bounds.")
        for role, frame in near.items():
            found.setdefault(role, []).append(frame)
    return found


def _seas(area: GridArea, coast: Any) -> list[Item]:
    """An extract's coast stops at about its bounds, and must be carried on to part the whole board."""
    if not (shapes := [item.shape for item in area.items(coast, COAST, (1, 2))]):
        return []
    lines = [shape for shape in shapes if shape.geom_type == "LineString"]
    shapes = [shapely.orient_polygons(shape) for shape in shapes if shape.geom_type == "Polygon"]
    for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines), directed=True)):
        points = shapely.get_coordinates(line)
        first, last = (
            [area.past_the_edge(p)] * int(area.at_the_edge(p) and not line.is_closed) for p in points[[0, -1]]
        )
        shapes.append(shapely.LineString([*first, *points, *last]))
    seas, notes = sea(shapes, area.grid.extent, area.grid.to_lon_lat)
    for note in notes:
        area.note(note)
    area.keep(items := [Item(shape, {"kind": "sea"}) for shape in seas], "water")
    return items


def with_heights(board: Board, sampler: Sampler, pixels: Raster) -> Board:
    coverage = {**board.coverage, "rise": rise(sampler, pixels, board.coverage.get("water"))}
    return replace(board, elevation=sampler.mean(pixels).round(), relief=relief(pixels), coverage=coverage)


def _terrain_shapes(
    area: GridArea, terrain: Mapping[str, Any], water: Any, places: Any
) -> dict[str, list[Item]]:
    shapes = {name: area.items(terrain.get(name), name, (0, 2)) for name in TERRAINS}
    shapes["water"] += area.items(water, "water", (0, 2))
    if narrow := [item for item in shapes["water"] if _is_ribbon(item.shape, area.grid.hex_km)]:
        area.note(
            f"{narrow[0].name or 'A long area of water'} is narrower than a hex, and may not bar the way"
            + f", nor may {len(narrow) - 1} more" * (len(narrow) > 1)
            + ". If it is a river, give it as rivers."
        )
    for name, items in shapes.items():
        outlined = name in ("water", "town")
        area.keep(
            [i for i in items if outlined or i.attributes.get("name") or i.attributes.get("status")], name
        )
    named = area.items(places, "places", (0, 2))
    area.keep([place._replace(shape=place.shape.point_on_surface()) for place in named], "place")
    towns = [place for place in named if place.attributes.get("kind") not in LABEL_KINDS]
    if vast := [town for town in towns if town.shape.area > _LARGEST_PLACE_KM2]:
        area.note(
            f"Made a town of all {vast[0].shape.area:,.0f} km² of {vast[0].name or 'a place'}"
            + f", and of {len(vast) - 1} more such areas" * (len(vast) > 1)
            + ". Give an area the kind region if it is only a name."
        )
    shapes["town"] += towns
    return shapes


def _is_ribbon(shape: Any, hex_km: float) -> bool:
    west, south, east, north = shape.bounds
    is_long = max(east - west, north - south) > _RIBBON_HEXES * hex_km
    return bool(is_long and shape.simplify(hex_km / 10).buffer(-hex_km / 2).is_empty)


def _coverage(
    sampler: Sampler, shapes: Mapping[str, list[Item]], cover: Mapping[str, Mask], built: Sequence[str]
) -> dict[str, Raster]:
    bare = np.zeros(sampler.shape, bool)
    return {
        name: share(sampler, items, cover.get(name, bare), small_marks=name in built)
        for name, items in shapes.items()
        if items or (cover and cover[name].any())
    }
