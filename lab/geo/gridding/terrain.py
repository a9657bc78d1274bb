"""Gridding areas and rasters: each hex's elevation and coverage, and the terrain that follows."""

import math
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from rasterio.transform import from_bounds
from rasterio.warp import Resampling, reproject
from scipy import ndimage

from lab.base.errors import BadInputError
from lab.base.limits import MAX_RELIEF_SIDE
from lab.board.hexes import Floats
from lab.geo.gridding.area import GridArea, Item
from lab.geo.gridding.pixels import filled, hex_bins
from lab.geo.readers.landcover import Classes, checked_legend, guessed_legend, terrain_bits
from lab.geo.readers.layers import checked_path
from lab.geo.readers.raster_files import RasterFile, unpacked
from lab.geo.readers.rasters import Tile, in_metres, opened_tile, read_round

Raster = NDArray[np.float32]

_PIXELS_PER_HEX = 5
_FEWEST_PIXELS = 256
_RISE_HEXES = 1.5


class Sampler:
    """A raster over the board, some pixels to a hex, from which shares and means are counted."""

    def __init__(self, area: GridArea) -> None:
        self.area, grid = area, area.grid
        west, south, east, north = grid.extent
        pixel = min(grid.hex_km / _PIXELS_PER_HEX, max(east - west, north - south) / _FEWEST_PIXELS)
        self.shape = (max(2, math.ceil((north - south) / pixel)), max(2, math.ceil((east - west) / pixel)))
        self.pixels_per_hex = grid.hex_km / pixel
        self.transform = from_bounds(west, south, east, north, self.shape[1], self.shape[0])
        self._xs = xs = west + (np.arange(self.shape[1]) + 0.5) * self.transform.a
        self._ys = ys = north + (np.arange(self.shape[0]) + 0.5) * self.transform.e
        self._bins = hex_bins(grid, xs, ys).ravel()
        self._counts = np.maximum(np.bincount(self._bins, minlength=grid.size + 1)[1:], 1)

    def pixel_centres(self) -> Floats:
        return np.stack(np.meshgrid(self._xs, self._ys), axis=-1)

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """The pixels that lie well within the bounds."""
        outline = self.area.outline
        inside = self.burn(shapely.get_parts(outline.buffer(-self.area.grid.hex_km / 2)))
        inside[self.shape[0] // 2, self.shape[1] // 2] = True
        return inside

    def mean(self, pixels: NDArray[Any]) -> Raster:
        bins, weights = (
            (self._bins[pixels.ravel()], None) if pixels.dtype == bool else (self._bins, pixels.ravel())
        )
        totals = np.bincount(bins, weights, self.area.grid.size + 1)[1:]
        return (totals / self._counts).astype(np.float32)

    def spread(self, cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The pixels of some hexes. Those off the board count too."""
        return np.asarray(np.r_[True, cells][self._bins].reshape(self.shape))

    def burn(self, polygons: Any) -> NDArray[np.bool_]:
        return filled(np.asarray(polygons, dtype=object), self._xs, self._ys)

    def read(
        self, source: Any, role: str, read_one: Callable[[Tile, RasterFile], Raster], crs: Any
    ) -> Raster:
        """One raster or several, earlier ones on top. Pixels that none covers are NaN."""
        pixels = np.full(self.shape, np.nan, np.float32)
        for path in source if isinstance(source, list | tuple) else [source]:
            if not isinstance(path, str | os.PathLike):
                raise BadInputError(
                    f"{role} takes a raster file or a list of them, not {type(path).__name__}."
                )
            given = path if isinstance(path, RasterFile) else RasterFile(checked_path(path))
            with unpacked(checked_path(given)) as files:
                for file in files:
                    with opened_tile(file, role, given.crs or crs, self.area.note) as tile:
                        pixels = np.where(np.isnan(pixels), read_one(tile, given), pixels)
        missing = np.isnan(pixels[self.inside]).mean()
        if np.isnan(pixels).all():
            self.area.note(
                f"The {role} raster lies wholly outside the map, or has no data there. "
                "Check its CRS and the bounds."
            )
        elif missing:
            remedy = (
                "takes the height of the nearest ground with data"
                if role == "elevation"
                else "counts as clear"
            )
            self.area.note(
                f"The {role} raster has no data for {max(missing, 0.001):.1%} of the map, which {remedy}."
            )
        return pixels

    def warp(self, tile: Tile, resampling: Resampling, clean: Callable[[Any], Any] = np.asarray) -> Raster:
        pixels = np.full(self.shape, np.nan, np.float32)
        if found := read_round(tile, self.area.grid):
            values, transform = found
            source = {"src_transform": transform, "src_crs": tile.crs.to_wkt(), "src_nodata": np.nan}
            target = {"dst_transform": self.transform, "dst_crs": self.area.grid.crs, "dst_nodata": np.nan}
            reproject(clean(values), pixels, resampling=resampling, **source, **target)
        return pixels


def land_cover(
    sampler: Sampler, source: Any, legend: str | Classes | None, names: Sequence[str], crs: Any
) -> dict[str, NDArray[np.bool_]]:
    """The pixels of each terrain."""

    def read(tile: Tile, given: RasterFile) -> Raster:
        own = checked_legend(given.legend, names) if given.legend else legend
        own = guessed_legend(tile, sampler.area.note) if own is None else own
        codes = sampler.warp(tile, Resampling.nearest)
        return np.asarray(terrain_bits(codes, own, names, tile.name, sampler.area.note))

    bits = np.nan_to_num(sampler.read(source, "landcover", read, crs)).astype(np.uint32)
    return {name: bits & 1 << i > 0 for i, name in enumerate(names)}


def heights(sampler: Sampler, source: Any, crs: Any = None) -> Raster | None:
    """Elevation for every pixel. A gap takes the nearest height, smoothed so that it makes no cliff."""

    def read(tile: Tile, _: RasterFile) -> Raster:
        return sampler.warp(tile, Resampling.bilinear, lambda raw: in_metres(raw, tile, sampler.area.note))

    pixels = sampler.read(source, "elevation", read, crs)
    gaps = np.isnan(pixels)
    if gaps.all():
        return None
    if gaps.any():
        away, nearest = ndimage.distance_transform_edt(gaps, return_indices=True)
        pixels = pixels[tuple(nearest)]
        pixels[gaps] = ndimage.gaussian_filter(pixels, sampler.pixels_per_hex / 2)[gaps]
        # The further from data the smoother, or each ridge that meets the gap would run on across it.
        reach = sampler.pixels_per_hex
        while reach < away.max():
            smooth = ndimage.uniform_filter(pixels, 2 * round(2 * reach) + 1)
            pixels += (smooth - pixels) * np.clip(away / reach - 1, 0, 1)
            reach *= 1.5
    return pixels


def rise(sampler: Sampler, pixels: Raster, water: Raster | None) -> Raster:
    """How far each hex stands above the lowest ground nearby. Valley floors and plateaus do not."""
    window = 2 * round(_RISE_HEXES * sampler.pixels_per_hex) + 1
    # A shore is no hill for standing above the sea bed.
    ground = pixels if water is None else np.where(sampler.spread(water > 0) & (pixels < 0), np.inf, pixels)
    return sampler.mean(np.maximum(pixels - ndimage.minimum_filter(ground, window), 0)).round()


def relief(pixels: Raster) -> Raster:
    """The heights that the map is shaded from, to the metre and no finer than a screen shows."""
    scale = min(1.0, (MAX_RELIEF_SIDE - 1) / max(pixels.shape))
    shrunk = (
        ndimage.zoom(pixels, [max(scale, 2 / side) for side in pixels.shape], order=1)
        if scale < 1
        else pixels
    )
    return np.asarray(shrunk.round(), dtype=np.float32)


def share(sampler: Sampler, items: list[Item], pixels: NDArray[np.bool_], *, small_marks: bool) -> Raster:
    """The share of each hex that is covered. A point covers its hex; so does any area, with `small_marks`."""
    grid = sampler.area.grid
    shapes = np.fromiter((item.shape for item in items), object)
    is_area = shapely.get_dimensions(shapes) == 2
    shares = sampler.mean(pixels | sampler.burn(shapes[is_area])).round(2)
    marking = shapes[small_marks | ~is_area]
    cells = grid.cells_at(*shapely.get_coordinates(shapely.point_on_surface(marking)).T)
    shares[cells[cells >= 0]] = 1
    return shares
