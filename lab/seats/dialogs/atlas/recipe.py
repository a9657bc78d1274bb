"""What the designer has chosen, and the board that follows from it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

import shapely

from lab.base.errors import BadInputError
from lab.board.board import Board
from lab.board.hexes import Grid
from lab.board.terrain_types import TerrainType
from lab.board.underlay import Underlay
from lab.geo.gridding.area import GridArea
from lab.geo.readers.roles import RASTER_ROLES, Bounds, as_arguments
from lab.geo.readers.scans import read_underlay
from lab.geo.readers.shipped_layers import REGIONS, cut_to, region_for, region_layers, share_covered
from lab.geo.regrid.scenario import rescaled
from lab.seats.dialogs.atlas.choices import choices_of
from lab.seats.dialogs.atlas.sources import BOARD, SCAN, Source

# Where rasters overlap, the designer's own lies on top.
_ORIGINS = ("file", "download", "shipped")
_HEX_SIZES = (0.05, 0.1, 0.25, 0.5, 1, 1.5, 2, 3, 5, 10, 15, 25, 50, 100)
_FEWEST_HEXES, _MOST_HEXES = 300, 6_500


@dataclass(frozen=True)
class Recipe:
    """Immutable, so that a thread can work on one while the designer goes on.

    `region` is a shipped one. `ground` is a board whose own features stand in for the layers.
    """

    bounds: Bounds | None = None
    hex_km: float = 2
    region: str = ""
    sources: tuple[Source, ...] = ()
    ground: Board | None = None
    terrain_types: tuple[TerrainType, ...] = ()
    # The size of a hex and the region follow the area until the designer has chosen them.
    size_follows: bool = True
    region_follows: bool = True

    @property
    def whole_board(self) -> Board | None:
        return next((s.board for s in self.sources if s.role == BOARD and not self.ground), None)

    @cached_property
    def grid(self) -> Grid:
        if self.whole_board:
            return self.whole_board.grid
        if self.bounds is None:
            raise BadInputError("Draw a box on the map, or type its bounds.")
        west, south, east, north = self.bounds
        if not (abs(south) <= 90 and abs(north) <= 90):
            raise BadInputError("South and north are latitudes, between −90 and 90.")
        if west >= east or not (abs(west) <= 180 and abs(east) <= 180):
            raise BadInputError(
                "West must be less than east, and both between −180 and 180: "
                "a board cannot cross the antimeridian."
            )
        if south >= north:
            raise BadInputError("South must be less than north. Southern latitudes are negative.")
        return GridArea(self.bounds, self.hex_km).grid

    def moved_to(self, bounds: Bounds) -> "Recipe":
        recipe = replace(self, bounds=bounds)
        if self.region_follows and all(source.origin == "shipped" for source in self.sources):
            recipe = recipe.with_region(_region_round(bounds))
        return recipe._with_playable_hexes() if self.size_follows else recipe

    def with_chosen_region(self, region: str) -> "Recipe":
        """The area becomes the whole region, unless it lies there already."""
        recipe = replace(
            self.with_region(region), region_follows=False, ground=None if region else self.ground
        )
        is_elsewhere = region and not (self.bounds and _region_round(self.bounds) == region)
        return recipe.moved_to(REGIONS[region].bounds) if is_elsewhere else recipe

    def with_region(self, region: str) -> "Recipe":
        if region == self.region:
            return self
        others = tuple(source for source in self.sources if source.origin != "shipped")
        return replace(self, region=region, sources=others + (_shipped(region) if region else ()))

    def with_sources(self, new: list[Source], instead_of: list[Source]) -> "Recipe":
        """New sources take the place of the first that goes."""
        at = next((i for i, source in enumerate(self.sources) if source in instead_of), len(self.sources))
        later = (source for source in self.sources[at:] if source not in instead_of)
        return replace(self, sources=(*self.sources[:at], *new, *later))

    def with_detail(self) -> "Recipe":
        sources = tuple(source.with_detail(self.hex_km) for source in self.sources)
        return self if sources == self.sources else replace(self, sources=sources)

    def only_adds_a_scan(self, first: "Recipe") -> bool:
        same = (self.bounds, self.hex_km, self.ground) == (first.bounds, first.hex_km, first.ground)
        others = tuple(source for source in self.sources if source.role != SCAN)
        return same and others == first.sources != self.sources

    def _with_playable_hexes(self) -> "Recipe":
        """The size that a region's battle uses if that suits, or the smallest that keeps the board handy."""
        usual = [(REGIONS[self.region].hex_km, _FEWEST_HEXES)] if self.region else []
        for hex_km, fewest in (*usual, *((size, 0) for size in _HEX_SIZES)):
            with suppress(BadInputError):
                if fewest <= (sized := replace(self, hex_km=hex_km)).grid.size <= _MOST_HEXES:
                    return sized
        return self

    def files_bounds(self) -> Bounds | None:
        """The bounds of the uploaded shapes or else of the rasters, which tend to reach further."""
        placed = [(s, s.bounds) for s in self.sources if s.origin == "file" and s.bounds]
        used = [(s, box) for s, box in placed if s.role] or placed
        corners = [box for s, box in used if s.frame is not None] or [box for _, box in used]
        if not corners:
            return None
        west, south, east, north = shapely.total_bounds([shapely.box(*each) for each in corners]).tolist()
        # One point, or a line due north, has no breadth of its own.
        least = max(east - west, north - south, 0.1) / 4
        wider, taller = (max(0, least - span) / 2 for span in (east - west, north - south))
        return (
            round(west - wider, 4),
            round(south - taller, 4),
            round(east + wider, 4),
            round(north + taller, 4),
        )

    def board(self) -> Board:
        if self.whole_board:
            return self.whole_board
        assert self.bounds
        if self.ground:
            return rescaled(self.ground, self.bounds, self.hex_km)
        layers = []
        for source in sorted(self.sources, key=lambda source: _ORIGINS.index(source.origin)):
            layer = source.layer
            # Only the designer's own files deserve a note for lying elsewhere.
            if layer and source.origin == "shipped":
                layer = cut_to(layer, self.bounds)
            layers += [layer] if layer else []
        options = REGIONS[self.region].options if self.region else {}
        used = {name for source in self.sources for name in source.own_terrains}
        types = [each for each in self.terrain_types if each.name in used]
        board = Board.from_layers(
            self.bounds, self.hex_km, terrain_types=types, **as_arguments(layers), **options
        )
        return replace(board, layers=choices_of(s for s in self.sources if s.role != SCAN))

    def underlay(self, grid: Grid) -> Underlay | None:
        scans = [(s.path, s) for s in self.sources if s.role == SCAN and s.path]
        if len(scans) > 1:
            raise BadInputError("Only one scan can lie under the grid. Leave the others out.")
        for path, scan in scans:
            return read_underlay(path, grid, scan.corners, points=scan.points, crs=scan.crs or None)
        return None


def _region_round(bounds: Bounds) -> str:
    """The shipped region that covers most of an area, if one does."""
    region = region_for(bounds) if bounds[0] < bounds[2] and bounds[1] < bounds[3] else None
    return region if region and share_covered(bounds, REGIONS[region].bounds) > 0.5 else ""


@cache
def _shipped(region: str) -> tuple[Source, ...]:
    sources = []
    for file, layer in region_layers(region):
        folder, _, name = file.partition("/")
        title = f"{name.partition('.')[0].replace('_', ' ').capitalize()}, "
        title += "reconstructed" if folder == "period" else folder
        source = Source(title, "shipped", layer.role, credits=layer.credits)
        if layer.role in RASTER_ROLES:
            sources.append(replace(source, roles=(layer.role,), path=layer.source))
        else:
            sources.append(source.with_shapes(layer.source))
    return tuple(sources)
