"""Which of OpenStreetMap's shapes play each role on a board."""

from collections.abc import Collection, Iterable
from typing import Any, TypeAlias

import pandas as pd
import shapely
from geopandas import GeoDataFrame

from lab.geo.gis.frames import WGS84

Tags: TypeAlias = dict[str, list[str]]

CREDIT = "© OpenStreetMap contributors (ODbL)"
COAST = "coast"
ROLES = ("rivers", "rail", "roads", "forest", "marsh", "water", "places")
# The tags that are read besides those that choose a shape.
COLUMNS = ("name", "name:en", "service", "water")
# In degrees: how far outside a town's outline its own point may lie.
_NEAR = 0.02
_DIMENSIONS = {"places": (0,), "rivers": (1,), "rail": (1,), "roads": (1,), COAST: (1, 2)}


def tags_for(roles: Collection[str], hex_km: float) -> dict[str, Tags]:
    """What each role is made of. Smaller hexes have room for lesser roads, streams and villages."""
    tags: dict[str, Tags] = {
        "rivers": {"waterway": ["river", "canal", *["stream"] * (hex_km <= 0.25)]},
        "rail": {"railway": ["rail", "narrow_gauge"]},
        "roads": {
            "highway": [
                *("motorway", "trunk"),
                *["primary"] * (hex_km <= 10),
                *["secondary"] * (hex_km <= 2),
                *["tertiary"] * (hex_km <= 0.5),
            ]
        },
        "forest": {"landuse": ["forest"], "natural": ["wood"]},
        "marsh": {"natural": ["wetland"]},
        "water": {"natural": ["water"], "landuse": ["reservoir"]},
        "places": {"place": ["city", "town", *["village"] * (hex_km <= 1)]},
    }
    coast = {COAST: {"natural": ["coastline"]}} if "water" in roles else {}
    return {role: tags[role] for role in tags if role in roles} | coast


def merged(roles: Iterable[Tags]) -> Tags:
    wanted: Tags = {}
    for key, values in (pair for role in roles for pair in role.items()):
        wanted[key] = [*wanted.get(key, ()), *values]
    return wanted


def sorted_into_roles(everything: GeoDataFrame, tags: dict[str, Tags]) -> dict[str, GeoDataFrame]:
    return {role: _layer(everything, role, role_tags) for role, role_tags in tags.items()}


def _layer(everything: GeoDataFrame, role: str, tags: Tags) -> GeoDataFrame:
    kinds = pd.Series(None, everything.index, dtype=object)
    for key, values in tags.items():
        kinds = kinds.mask(everything[key].isin(values), everything[key])
    if role == "rail":
        # Sidings, yards and spurs.
        kinds = kinds.where(everything["service"].isna())
    if role == "water":
        # A river is a hexside that can be bridged, however wide it is drawn.
        kinds = kinds.where(~everything["water"].isin(["river", "canal", "stream"]))
    if role == "places":
        everything = _as_points(everything[kinds.notna()])
        kinds = kinds[everything.index]
    columns: dict[str, Any] = {"kind": kinds}
    if role not in ("forest", "marsh"):
        columns["name"] = everything["name:en"].astype(object).fillna(everything["name"].astype(object))
        columns["source"] = "OpenStreetMap, as it is today"
    layer = GeoDataFrame(columns, geometry=everything.geometry, crs=WGS84)[kinds.notna()].explode()
    is_wanted = [d in _DIMENSIONS.get(role, (2,)) for d in shapely.get_dimensions(layer.geometry.to_numpy())]
    return layer.loc[is_wanted].reset_index(drop=True)


def _as_points(places: GeoDataFrame) -> GeoDataFrame:
    """A point a place. One that is mapped both as a point and as an area keeps the point."""
    shapes, names = places.geometry.to_numpy(), places["name"].astype(object).fillna("").to_numpy()
    is_point = shapely.get_dimensions(shapes) == 0
    area, other = shapely.STRtree(shapes).query(shapes, "dwithin", _NEAR)
    is_same = (names[area] == names[other]) | (names[area] == "")
    repeats = area[~is_point[area] & is_same & (is_point[other] | (other < area))]
    # An outline is often a whole parish, fields and all, so it does not say which hexes are built on.
    return places.set_geometry(shapely.point_on_surface(shapes), crs=WGS84).drop(places.index[repeats])
