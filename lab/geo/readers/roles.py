"""The parts that a layer can play on a board, and layers gathered as arguments of `Board.from_layers`."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

Bounds: TypeAlias = tuple[float, float, float, float]

TERRAIN_ROLES = ("forest", "marsh", "town", "hill", "dunes")
RASTER_ROLES = {"elevation": "Elevation", "landcover": "Land cover"}
VECTOR_ROLES = {
    "rivers": "Rivers",
    "rail": "Railways",
    "roads": "Roads",
    "bridges": "Bridges",
    "borders": "Borders",
    "escarpments": "Escarpments",
    "places": "Places",
    "water": "Lakes and sea",
    "coast": "Coastline",
    "forest": "Forest",
    "marsh": "Marsh",
    "town": "Towns",
    "hill": "Hills",
    "dunes": "Dunes",
    "annotations": "Drawn only",
}


class Layer(NamedTuple):
    """`source` is a GeoDataFrame or, for a raster, its path. A `terrain` of the designer's own takes the
    place of the role.
    """

    role: str
    source: Any
    credits: tuple[str, ...] = ()
    terrain: str = ""


def as_arguments(layers: Iterable[Layer]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    credits: dict[str, None] = {}
    for layer in layers:
        group = (
            arguments.setdefault("terrain", {}) if layer.role in TERRAIN_ROLES or layer.terrain else arguments
        )
        group.setdefault(layer.terrain or layer.role, []).append(layer.source)
        credits |= dict.fromkeys(layer.credits)
    return arguments | {"credits": tuple(credits)}


def overlap(a: Bounds, b: Bounds) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
