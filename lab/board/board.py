"""A board: terrain, hexsides, roads and rail on a grid, and what they are drawn from."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from lab.base.errors import BadInputError, unknown
from lab.board.features import Feature, Hexside, HexsideKind, LayerChoice, Link, Note, rounded
from lab.board.hexes import COLUMN_PITCH, Grid, Hex, HexLike, Mask, link
from lab.board.terrain import TERRAINS, checked_thresholds, classify, default_thresholds
from lab.board.terrain_types import TerrainType, checked_terrain_types

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

HEXSIDE_KINDS: tuple[HexsideKind, ...] = get_args(HexsideKind)
WAY_KINDS = ("road", "rail")
ANNOTATION_KINDS = ("trench", "measure", "rail", "border")
_LONGEST_LABEL = 200


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """Immutable: each `with_*` method returns a new board.

    Arrays run over cells. `coverage` holds the share of each hex under each terrain, and under `rise` its
    height in metres above the ground nearby. `relief` is a north-up raster over `grid.extent`.

    The designer's edits are remembered, so that they outlast a new threshold or a new grid: the `painted`
    cells, the features that are `drawn`, what was `erased` of the others, and the `chosen_thresholds`.
    `layers` are those chosen in Get a map, if it made the board.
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
    painted: frozenset[int] = frozenset()
    erased: tuple[Feature, ...] = ()
    chosen_thresholds: Mapping[str, float] = field(default_factory=dict)
    layers: tuple[LayerChoice, ...] = ()
    terrain_types: tuple[TerrainType, ...] = ()

    @classmethod
    def blank(cls, cols: int, rows: int, hex_km: float = 2) -> Board:
        """Flat, clear ground, centred on 0°N 0°E."""
        grid = Grid(cols, rows, hex_km)
        grid = replace(grid, x0=-(cols - 1) * COLUMN_PITCH * hex_km / 2, y0=(rows - 0.5) * hex_km / 2)
        return cls(grid, np.zeros(grid.size, np.uint8), np.zeros(grid.size, np.float32))

    @staticmethod
    def from_layers(bounds: tuple[float, float, float, float], hex_km: float = 2, **layers: Any) -> Board:
        """Grid geographic layers within (west, south, east, north). docs/map-data.md lists the layers."""
        from lab.geo.gridding.build import grid_layers

        return grid_layers(bounds, hex_km, **layers)

    @staticmethod
    def from_geopackage(path: str | os.PathLike[str]) -> Board:
        """A board that `export` wrote, with the changes made to it since in a GIS."""
        from lab.geo.gis.geopackage import import_board

        return import_board(path)

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write a GeoPackage of hexes, rivers, roads, rail, borders, escarpments, bridges and places."""
        from lab.export.qgis.board import export_board

        return export_board(self, path)

    def __getstate__(self) -> dict[str, Any]:
        """Travel to a worker without the caches."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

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
        cells = self.grid.cells_at(*np.reshape([place.points[0] for place in named], (-1, 2)).T).tolist()
        return [(cell, place) for cell, place in zip(cells, named, strict=True) if cell >= 0]

    @cached_property
    def _place_names(self) -> dict[int, str]:
        return {cell: place.name for cell, place in reversed(self._places)}

    def neighbours(self, where: HexLike) -> list[Hex]:
        return [self.grid.hex(n) for n in self.grid.neighbour_table[self.grid.cell(where)] if n >= 0]

    def distance(self, a: HexLike, b: HexLike) -> int:
        return self.grid.distance(self.grid.cell(a), self.grid.cell(b))

    @cached_property
    def terrain_names(self) -> tuple[str, ...]:
        """By the codes in `terrain`: the usual ones, and then the designer's own `terrain_types`."""
        return (*TERRAINS, *(each.name for each in self.terrain_types))

    def terrain_at(self, where: HexLike) -> str:
        return self.terrain_names[int(self.terrain[self.grid.cell(where)])]

    def terrain_mask(self, name: str) -> Mask:
        return np.asarray(self.terrain == self.terrain_names.index(name))

    def sides_of(self, kind: HexsideKind) -> dict[Link, str]:
        """The hexsides of one kind, with their names."""
        return {
            pair: side.name for pair, sides in self.hexsides.items() for side in sides if side.kind == kind
        }

    def pairs_of(self, kind: str) -> frozenset[Link]:
        """The pairs of cells that a road or rail links, or that a kind of hexside parts."""
        if kind in HEXSIDE_KINDS:
            return frozenset(self.sides_of(kind))
        if kind not in WAY_KINDS:
            raise unknown("kind of line", kind, (*HEXSIDE_KINDS, *WAY_KINDS))
        return self.rail_links if kind == "rail" else self.road_links

    def crossings(self, way: str) -> frozenset[Link]:
        """The river hexsides that a "road" or "rail" crosses, bridged or not."""
        return self.pairs_of(way) & self.pairs_of("river")

    @property
    def thresholds(self) -> dict[str, float]:
        """For each terrain that the board has coverage of, the share of a hex that it takes.

        `rise` is the height in metres above the ground nearby that makes a hill.
        """
        limits = default_thresholds(self.grid, self.terrain_names) | dict(self.chosen_thresholds)
        return {name: limit for name, limit in limits.items() if name in self.coverage}

    def with_thresholds(self, thresholds: Mapping[str, float]) -> Board:
        """Classify the terrain again from `coverage`. Painted hexes stay as they are."""
        names, old = self.terrain_names, self.chosen_thresholds
        chosen = {**old, **checked_thresholds(thresholds, names)}
        before, after = (classify(self.grid, self.coverage, limits, names) for limits in (old, chosen))
        moved = (before != after) & ~self.grid.mask(self.painted)
        return replace(self, terrain=np.where(moved, after, self.terrain), chosen_thresholds=chosen)

    def with_terrain(self, hexes: Iterable[HexLike], terrain: str) -> Board:
        if terrain not in self.terrain_names:
            raise unknown("terrain", terrain, self.terrain_names)
        cells, codes = [self.grid.cell(where) for where in hexes], self.terrain.copy()
        codes[cells] = self.terrain_names.index(terrain)
        return replace(self, terrain=codes, painted=self.painted.union(cells))

    def with_terrain_types(
        self, types: Iterable[TerrainType | Mapping[str, Any]], renamed: Mapping[str, str] | None = None
    ) -> Board:
        """With these as the designer's own. Hexes of one that is left out take what the layers give them."""
        board = replace(self, terrain_types=checked_terrain_types(types))
        names, new = board.terrain_names, {name: name for name in (*self.terrain_names, "rise")}
        new = {old: name for old, name in (new | dict(renamed or {})).items() if name in (*names, "rise")}
        if all(new.get(name) == name for name in self.coverage):
            coverage = self.coverage
        else:
            coverage = {new[name]: share for name, share in self.coverage.items() if name in new}
        chosen = {new[name]: limit for name, limit in self.chosen_thresholds.items() if name in new}
        codes = np.array([names.index(new[n]) if n in new else -1 for n in self.terrain_names])[self.terrain]
        terrain = np.where(codes < 0, classify(self.grid, coverage, chosen, names), codes).astype(np.uint8)
        painted = self.painted.difference(np.flatnonzero(codes < 0).tolist())
        return replace(board, terrain=terrain, coverage=coverage, chosen_thresholds=chosen, painted=painted)

    def with_rail(self, hexes: Iterable[HexLike], name: str = "") -> Board:
        """Lay rail through hexes in order. Hexes that are not neighbours are joined in a straight line."""
        return self._with_way(hexes, "rail", name)

    def with_road(self, hexes: Iterable[HexLike], name: str = "") -> Board:
        """Lay a road, as `with_rail` lays rail."""
        return self._with_way(hexes, "road", name)

    def with_river(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        """Put a river on the hexside between each pair of neighbours."""
        return self.with_line("river", hex_pairs, name)

    def with_bridge(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        """Put a bridge on the hexside between each pair of neighbours."""
        return self.with_line("bridge", hex_pairs, name)

    def with_border(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        return self.with_line("border", hex_pairs, name)

    def with_escarpment(self, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        return self.with_line("escarpment", hex_pairs, name)

    def with_line(self, kind: str, hex_pairs: Iterable[tuple[HexLike, HexLike]], name: str = "") -> Board:
        """Draw a river, bridge, border, escarpment, road or rail at each pair of neighbours.

        A hexside that is there already stays, unless a `name` renames it.
        """
        from lab.board.courses import middles, with_course

        pairs, board, grid = self._pairs(hex_pairs), self, self.grid
        if name and kind in HEXSIDE_KINDS:
            names = self.sides_of(kind)
            board = self._erase(kind, {pair for pair in pairs if names.get(pair, name) != name})
        new = sorted(pairs - board.pairs_of(kind))
        if not new:
            return board
        if kind == "bridge":
            spans = (
                Feature(role=kind, shape="point", points=(point,), name=name, drawn=True)
                for point in rounded(middles(grid, new))
            )
            features = (*board.features, *spans)
        else:
            steps = (grid.centres[list(p)] if kind in WAY_KINDS else grid.side_ends(*p) for p in new)
            features = with_course(board.features, kind, name, steps)
        return replace(board.with_pairs(kind, dict.fromkeys(new, name)), features=features)

    def without(self, kind: str, hex_pairs: Iterable[tuple[HexLike, HexLike]]) -> Board:
        """Erase what `with_line` draws, at the pairs that have it. A river takes its bridges with it."""
        pairs = self._pairs(hex_pairs) & self.pairs_of(kind)
        board = self._erase(kind, pairs)
        return board._erase("bridge", pairs & board.pairs_of("bridge")) if kind == "river" else board

    def with_label(self, where: HexLike, text: str, kind: str = "") -> Board:
        """Name a hex, or rename the place in it. `kind`, such as "town" or "height", sets the lettering."""
        if not isinstance(text, str) or not 0 < len(text.strip()) <= _LONGEST_LABEL:
            raise BadInputError(f"A label needs some text, of up to {_LONGEST_LABEL} characters.")
        cell, board = self.grid.cell(where), self.without_label(where)
        old = next((place for at, place in self._places if at == cell), None)
        points = old.points if old else rounded([self.grid.centres[cell]])
        kind = kind or (old.kind if old else "")
        label = Feature(role="place", shape="point", points=points, name=text.strip(), kind=kind, drawn=True)
        return replace(board, features=(*board.features, label))

    def without_label(self, where: HexLike) -> Board:
        """Remove the names of the places in a hex."""
        return self.without_labels([where])

    def without_labels(self, hexes: Iterable[HexLike]) -> Board:
        cells = {self.grid.cell(where) for where in hexes}
        return self.with_features((), instead_of=[place for at, place in self._places if at in cells])

    def with_annotation(self, hexes: Iterable[HexLike], kind: str, name: str = "") -> Board:
        """Draw a trench or a measure through hexes. It has no part in the rules."""
        if kind not in ANNOTATION_KINDS:
            raise unknown("kind of annotation", kind, ANNOTATION_KINDS)
        cells = [self.grid.cell(where) for where in hexes]
        if len(set(cells)) < 2:
            raise BadInputError(f"A {kind} needs at least two different hexes.")
        points = rounded(self.grid.centres[cells])
        line = Feature(role="annotation", shape="line", points=points, name=name, kind=kind, drawn=True)
        return replace(self, features=(*self.features, line))

    def without_annotations(self, hexes: Iterable[HexLike]) -> Board:
        """Remove, whole, each annotation that passes through any of these hexes."""
        from lab.board.courses import near

        centres = self.grid.centres[[self.grid.cell(where) for where in hexes]]
        drawings = [feature for feature in self.features if feature.role == "annotation"]
        _, hit = near(drawings, centres, 0.55 * self.hex_km)
        return self.with_features((), instead_of=[drawings[i] for i in hit])

    def with_features(self, added: Iterable[Feature], *, instead_of: Iterable[Feature] = ()) -> Board:
        """Change only what is drawn, and remember what is taken away."""
        gone = {id(feature): feature for feature in instead_of}
        return self._keeping([*(f for f in self.features if id(f) not in gone), *added], gone.values())

    def with_pairs(self, kind: str, names: Mapping[Link, str | None]) -> Board:
        """Set links or hexsides by cell, and clear those named None. No course is drawn or erased."""
        if kind not in HEXSIDE_KINDS:
            links = frozenset(p for p in self.pairs_of(kind).union(names) if names.get(p, "") is not None)
            return replace(self, rail_links=links) if kind == "rail" else replace(self, road_links=links)
        hexsides = dict(self.hexsides)
        for pair, name in names.items():
            others = tuple(side for side in hexsides.pop(pair, ()) if side.kind != kind)
            if sides := others if name is None else (*others, Hexside(kind, name)):
                hexsides[pair] = sides
        return replace(self, hexsides=hexsides)

    def _with_way(self, hexes: Iterable[HexLike], kind: str, name: str) -> Board:
        stops = [self.grid.cell(where) for where in hexes]
        path = stops[:1] + [cell for a, b in pairwise(stops) for cell in self.grid.line(a, b)[1:]]
        if len(path) < 2:
            raise BadInputError(f"A {kind} needs at least two different hexes.")
        return self.with_line(kind, pairwise(map(self.grid.hex, path)), name)

    def _pairs(self, hex_pairs: Iterable[tuple[HexLike, HexLike]]) -> set[Link]:
        pairs = set()
        for ends in hex_pairs:
            if len(ends) != 2:
                raise BadInputError(f"A hexside is a pair of hexes, not {ends!r}.")
            pair = link(self.grid.cell(ends[0]), self.grid.cell(ends[1]))
            if self.grid.distance(*pair) != 1:
                raise BadInputError(f"{ends[0]} and {ends[1]} are not neighbours, so they share no hexside.")
            pairs.add(pair)
        return pairs

    def _erase(self, kind: str, pairs: set[Link]) -> Board:
        from lab.board.courses import middles, nearest_points, trimmed

        if not pairs:
            return self
        kept, cut = trimmed(self.grid, self.features, kind, self.pairs_of(kind), pairs)
        if kind == "bridge":
            # A bridge that a road or railway implies has no feature of its own.
            spans = rounded(middles(self.grid, sorted(pairs)))
            known = nearest_points(spans, [f.points[0] for f in cut])
            cut += tuple(
                Feature(role=kind, shape="point", points=(p,)) for i, p in enumerate(spans) if i not in known
            )
        return self.with_pairs(kind, dict.fromkeys(pairs))._keeping(kept, cut)

    def _keeping(self, kept: Iterable[Feature], cut: Iterable[Feature]) -> Board:
        # What the designer drew and then erased needs no remembering.
        return replace(self, features=tuple(kept), erased=(*self.erased, *(f for f in cut if not f.drawn)))

    def hexes(self) -> GeoDataFrame:
        """A row a hex: hex, number, terrain, elevation."""
        from lab.geo.gis.frames import hex_frame

        return hex_frame(self)

    def rail(self) -> GeoDataFrame:
        """A row a rail link between hexes `a` and `b`."""
        from lab.geo.gis.frames import link_frame

        return link_frame(self.grid, self.rail_links)

    def roads(self) -> GeoDataFrame:
        """A row a road link between hexes `a` and `b`."""
        from lab.geo.gis.frames import link_frame

        return link_frame(self.grid, self.road_links)

    def rivers(self) -> GeoDataFrame:
        """A row a river hexside between hexes `a` and `b`, with its name and whether it is bridged."""
        from lab.geo.gis.frames import hexside_frame

        return hexside_frame(self, "river")

    def bridges(self) -> GeoDataFrame:
        """A row a bridged hexside."""
        from lab.geo.gis.frames import hexside_frame

        return hexside_frame(self, "bridge")

    def _repr_png_(self) -> bytes:
        from lab.draw.pictures import png

        return png(self)

    def __repr__(self) -> str:
        return f"<Board of {self.cols} × {self.rows} hexes, {self.hex_km:g} km across>"
