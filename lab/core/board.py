"""A board: terrain, hexsides, roads and rail on a grid, and what they are drawn from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lab.core.errors import BadInputError, unknown
from lab.core.features import Feature, Hexside, HexsideKind, Link, Note, rounded
from lab.core.hexes import COLUMN_PITCH, Grid, Hex, HexLike, Mask, link

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

TERRAINS = ("clear", "hill", "forest", "marsh", "town", "water", "dunes")


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """Immutable: each `with_*` method returns a new board.

    Arrays run over cells. `coverage` holds the share of each hex under each terrain, and under `rise` its
    height in metres above the ground nearby. `relief` is a north-up raster over `grid.extent`.
    """

    grid: Grid
    terrain: NDArray[np.uint8]
    elevation: NDArray[np.float32]
    hexsides: Mapping[Link, tuple[Hexside, ...]] = field(default_factory=dict)
    rail_links: frozenset[Link] = frozenset()
    road_links: frozenset[Link] = frozenset()
    coverage: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)
    relief: NDArray[np.float32] | None = None
    features: tuple[Feature, ...] = ()
    credits: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()

    @classmethod
    def blank(cls, cols: int, rows: int, hex_km: float = 2) -> Board:
        """Flat, clear ground, centred on 0°N 0°E."""
        grid = Grid(cols, rows, hex_km)
        grid = replace(grid, x0=-(cols - 1) * COLUMN_PITCH * hex_km / 2, y0=(rows - 0.5) * hex_km / 2)
        return cls(grid, np.zeros(grid.size, np.uint8), np.zeros(grid.size, np.float32))

    @staticmethod
    def from_layers(bounds: tuple[float, float, float, float], hex_km: float = 2, **layers: Any) -> Board:
        """Grid geographic layers within (west, south, east, north). See `lab.geo.build.grid_layers`."""
        from lab.geo.build import grid_layers

        return grid_layers(bounds, hex_km, **layers)

    @property
    def cols(self) -> int:
        return self.grid.cols

    @property
    def rows(self) -> int:
        return self.grid.rows

    @property
    def hex_km(self) -> float:
        return self.grid.hex_km

    def hex_at(self, *, lon: float, lat: float) -> Hex:
        try:
            point = self.grid.to_plane([lon, lat])
        except (TypeError, ValueError):
            raise BadInputError(f"lon and lat are numbers of degrees, not {lon!r} and {lat!r}.") from None
        cell = int(self.grid.cells_at(*point)) if np.isfinite(point).all() else -1
        if cell < 0:
            west, south, east, north = self.grid.to_lon_lat(np.reshape(self.grid.extent, (2, 2))).ravel()
            raise BadInputError(
                f"lon {lon}, lat {lat} is off the board, which spans about lon {west:.2f} to {east:.2f} "
                f"and lat {south:.2f} to {north:.2f}."
            )
        return self.grid.hex(cell)

    def lon_lat(self, where: HexLike) -> tuple[float, float]:
        lon, lat = self.grid.to_lon_lat(self.grid.centres[self.grid.cell(where)])
        return float(lon), float(lat)

    def find(self, name: str) -> Hex:
        """The hex of a named place."""
        for cell, place in self._places:
            if place.name.casefold() == name.casefold():
                return self.grid.hex(cell)
        raise unknown("place", name, (place.name for _, place in self._places))

    def describe(self, cell: int) -> str:
        """A hex as a report would name it: `Hushitai (4322)`, or its number alone."""
        name = self._place_names.get(cell)
        return f"{name} ({self.grid.label(cell)})" if name else self.grid.label(cell)

    @cached_property
    def _places(self) -> list[tuple[int, Feature]]:
        named = [feature for feature in self.features if feature.role == "place" and feature.name]
        cells = [int(self.grid.cells_at(*place.points[0])) for place in named]
        return [(cell, place) for cell, place in zip(cells, named, strict=True) if cell >= 0]

    @cached_property
    def _place_names(self) -> dict[int, str]:
        return {cell: place.name for cell, place in reversed(self._places)}

    def neighbours(self, where: HexLike) -> list[Hex]:
        return [self.grid.hex(n) for n in self.grid.neighbour_table[self.grid.cell(where)] if n >= 0]

    def distance(self, a: HexLike, b: HexLike) -> int:
        return self.grid.distance(self.grid.cell(a), self.grid.cell(b))

    def terrain_at(self, where: HexLike) -> str:
        return TERRAINS[self.terrain[self.grid.cell(where)]]

    def terrain_mask(self, name: str) -> Mask:
        return np.asarray(self.terrain == TERRAINS.index(name))

    def sides_of(self, kind: HexsideKind) -> dict[Link, str]:
        """The hexsides of one kind, with their names."""
        return {
            pair: side.name for pair, sides in self.hexsides.items() for side in sides if side.kind == kind
        }

    def with_terrain(self, hexes: Iterable[HexLike], terrain: str) -> Board:
        if terrain not in TERRAINS:
            raise unknown("terrain", terrain, TERRAINS)
        painted = self.terrain.copy()
        painted[[self.grid.cell(where) for where in hexes]] = TERRAINS.index(terrain)
        return replace(self, terrain=painted)

    def with_rail(self, hexes: Iterable[HexLike], name: str = "") -> Board:
        """Lay rail through hexes in order. Hexes that are not neighbours are joined in a straight line."""
        links, features = self._way(hexes, "rail", name)
        return replace(self, rail_links=self.rail_links | links, features=features)

    def with_road(self, hexes: Iterable[HexLike], name: str = "") -> Board:
        """Lay a road, as `with_rail` lays rail."""
        links, features = self._way(hexes, "road", name)
        return replace(self, road_links=self.road_links | links, features=features)

    def with_river(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        """Put a river on the hexside between each pair of neighbours."""
        return self._with_hexsides(hex_pairs, Hexside("river", name))

    def with_bridge(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        """Put a bridge on the hexside between each pair of neighbours."""
        return self._with_hexsides(hex_pairs, Hexside("bridge", name))

    def with_border(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        return self._with_hexsides(hex_pairs, Hexside("border", name))

    def with_escarpment(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        return self._with_hexsides(hex_pairs, Hexside("escarpment", name))

    def _way(self, hexes: Iterable[HexLike], role: str, name: str) -> tuple[set[Link], tuple[Feature, ...]]:
        stops = [self.grid.cell(where) for where in hexes]
        path = stops[:1] + [cell for a, b in pairwise(stops) for cell in self.grid.line(a, b)[1:]]
        if len(path) < 2:
            raise BadInputError(f"A {role} needs at least two different hexes.")
        course = Feature(role=role, shape="line", points=rounded(self.grid.centres[path]), name=name)
        return {link(a, b) for a, b in pairwise(path)}, (*self.features, course)

    def _with_hexsides(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], side: Hexside) -> Board:
        hexsides, features = dict(self.hexsides), list(self.features)
        for ends in hex_pairs:
            if len(ends) != 2:
                raise BadInputError(f"A hexside is a pair of hexes, not {ends!r}.")
            pair = link(self.grid.cell(ends[0]), self.grid.cell(ends[1]))
            if self.grid.distance(*pair) != 1:
                raise BadInputError(f"{ends[0]} and {ends[1]} are not neighbours, so they share no hexside.")
            hexsides[pair] = (*(old for old in hexsides.get(pair, ()) if old.kind != side.kind), side)
            if side.kind != "bridge":
                points = rounded(self.grid.side_ends(*pair))
                features.append(Feature(role=side.kind, shape="line", points=points, name=side.name))
        return replace(self, hexsides=hexsides, features=tuple(features))

    def hexes(self) -> GeoDataFrame:
        """A row a hex: hex, number, terrain, elevation."""
        from lab.geo.frames import hex_frame

        return hex_frame(self)

    def rail(self) -> GeoDataFrame:
        """A row a rail link between hexes `a` and `b`."""
        from lab.geo.frames import link_frame

        return link_frame(self.grid, self.rail_links)

    def roads(self) -> GeoDataFrame:
        """A row a road link between hexes `a` and `b`."""
        from lab.geo.frames import link_frame

        return link_frame(self.grid, self.road_links)

    def rivers(self) -> GeoDataFrame:
        """A row a river hexside between hexes `a` and `b`, with its name and whether it is bridged."""
        from lab.geo.frames import hexside_frame

        return hexside_frame(self, "river")

    def bridges(self) -> GeoDataFrame:
        """A row a bridged hexside."""
        from lab.geo.frames import hexside_frame

        return hexside_frame(self, "bridge")

    def _repr_png_(self) -> bytes:
        from lab.draw.portrait import png

        return png(self)

    def __repr__(self) -> str:
        return f"<Board of {self.cols} × {self.rows} hexes, {self.hex_km:g} km across>"
