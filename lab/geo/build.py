"""From layers to a board."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from lab.core.board import TERRAINS, Board
from lab.core.errors import BadInputError, LabWarning, unknown
from lab.core.features import Hexside, HexsideKind, Link
from lab.core.terrain import checked_thresholds, classify
from lab.geo import lines
from lab.geo.area import Area, Item
from lab.geo.terrain import IGBP, Raster, Sampler, heights, relief, rise, share

# Places of these kinds are only labels. Any other place is a settlement, and makes its hex a town.
_LABEL_KINDS = ("height", "summit", "pass", "site", "region", "hamlet")
_MOST_WARNINGS = 10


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
    landcover_classes: Mapping[str, Collection[int]] = IGBP,
    thresholds: Mapping[str, float] | None = None,
    gap_m: float = 500,
    credits: Sequence[str] = (),
    **others: Any,
) -> Board:
    """Each layer is a file, a GeoDataFrame or a list of them; `elevation` and `landcover` are GeoTIFFs.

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
    for name in [*(terrain or ()), *landcover_classes]:
        if name not in TERRAINS:
            raise unknown("terrain", name, TERRAINS)
    chosen = checked_thresholds(thresholds or {})
    area = Area(bounds, hex_km)
    grid, sampler = area.grid, Sampler(area)

    def courses(source: Any, role: str) -> list[Item]:
        # An outline stands for its course: a country for its border, a wide river for its banks.
        parts = area.items(source, role, (1, 2) if role in ("river", "border") else (1,))
        items = [i._replace(shape=i.shape.exterior) if i.shape.geom_type == "Polygon" else i for i in parts]
        items = lines.joined(area, items, role, gap_m / 1000)
        for item in items:
            area.keep(item, role)
        return items

    streams = courses(rivers, "river")
    river_sides = lines.crossed_hexsides(grid, streams)
    wet = set(river_sides)
    road_links = lines.links(grid, courses(roads, "road"), streams, wet)
    rail_links = lines.links(grid, courses(rail, "rail"), streams, wet)
    implied = wet & (rail_links | road_links if bridges is None else rail_links)
    named = lines.bridged(area, area.items(bridges, "bridges", (0, 1, 2)), wet, rail_links | road_links)
    sides: dict[HexsideKind, dict[Link, str]] = {
        "river": river_sides,
        "bridge": dict.fromkeys(implied, "") | named,
        "border": lines.crossed_hexsides(grid, courses(borders, "border")),
        "escarpment": lines.crossed_hexsides(grid, courses(escarpments, "escarpment")),
    }
    hexsides: dict[Link, tuple[Hexside, ...]] = {}
    for kind, names in sides.items():
        for pair, name in sorted(names.items()):
            hexsides[pair] = (*hexsides.get(pair, ()), Hexside(kind, name))

    for item in area.items(annotations, "annotations", (0, 1, 2)):
        area.keep(item, "annotation")
    coverage = _coverage(sampler, terrain or {}, water, places, landcover, landcover_classes)
    pixels = None if elevation is None else heights(sampler, elevation)
    if pixels is not None:
        coverage["rise"] = rise(sampler, pixels)
    board = Board(
        grid,
        terrain=classify(grid, coverage, chosen),
        elevation=np.zeros(grid.size, np.float32) if pixels is None else sampler.mean(pixels).round(),
        hexsides=hexsides,
        rail_links=rail_links,
        road_links=road_links,
        coverage=coverage,
        relief=None if pixels is None else relief(pixels),
        features=tuple(area.features),
        credits=(credits,) if isinstance(credits, str) else tuple(credits),
        notes=tuple(area.notes),
        chosen_thresholds=chosen,
    )
    texts = [note.text for note in board.notes]
    if len(texts) > _MOST_WARNINGS:
        texts[_MOST_WARNINGS:] = [f"There are {len(texts) - _MOST_WARNINGS} more notes in board.notes."]
    for text in texts:
        warnings.warn(text, LabWarning, stacklevel=3)
    return board


def _coverage(
    sampler: Sampler,
    terrain: Mapping[str, Any],
    water: Any,
    places: Any,
    landcover: Any,
    classes: Mapping[str, Collection[int]],
) -> dict[str, Raster]:
    area = sampler.area
    shapes = {name: area.items(terrain.get(name), name, (0, 2)) for name in TERRAINS}
    shapes["water"] += area.items(water, "water", (0, 2))
    for name, items in shapes.items():
        for item in items:
            if item.name or item.attributes.get("status") or name in ("water", "town"):
                area.keep(item, name)
    for place in area.items(places, "places", (0, 2)):
        area.keep(place._replace(shape=place.shape.point_on_surface()), "place")
        if place.attributes.get("kind") not in _LABEL_KINDS:
            shapes["town"].append(place)
    codes = None if landcover is None else sampler.read(landcover, "landcover", classes=True)
    coverage = {}
    for name, items in shapes.items():
        pixels = (
            np.zeros(sampler.shape, bool) if codes is None else np.isin(codes, list(classes.get(name, ())))
        )
        if items or pixels.any():
            coverage[name] = share(sampler, items, pixels, small_marks=name == "town")
    return coverage
