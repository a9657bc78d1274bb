"""Layers for anywhere on Earth, from OpenStreetMap and the Copernicus elevation tiles."""

import hashlib
import math
import os
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import platformdirs
import shapely
from geopandas import GeoDataFrame
from tqdm.auto import tqdm

from lab.base.errors import BadInputError, LabWarning, unknown
from lab.base.paths import as_path
from lab.board.hexes import Grid
from lab.geo.download import copernicus, osm
from lab.geo.download.service import Progress, Service, cache_error, checked_url
from lab.geo.gis.frames import WGS84
from lab.geo.gridding.area import GridArea
from lab.geo.readers.coast import sea
from lab.geo.readers.osm_roles import COAST, CREDIT, ROLES, tags_for
from lab.geo.readers.roles import VECTOR_ROLES, Bounds, Layer, as_arguments

LAYERS = ("elevation", *ROLES)
# An area is rounded out to this many steps a degree, so that a box drawn again finds its download kept.
_STEPS = 50
# Projecting the antimeridian itself may put it on the far side.
_LAST_LONGITUDE = 179.9999


class Download(NamedTuple):
    """`layers` cover `bounds`, and none of them is empty."""

    bounds: Bounds
    layers: list[Layer]
    notes: list[str]


def download_layers(
    bounds: Bounds,
    hex_km: float = 2,
    *,
    layers: Collection[str] = LAYERS,
    overpass_url: str | None = None,
    elevation_url: str | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Today's layers of an area, as arguments: `Board.from_layers(bounds, 2, **download_layers(bounds, 2))`.

    `hex_km` sets how much detail is fetched. `progress(share, text)` replaces the progress bar.
    """
    grid = GridArea(bounds, hex_km).grid
    with tqdm(total=1, bar_format="{desc} {bar} {percentage:3.0f}%", disable=progress is not None) as bar:

        def show(share: float, text: str) -> None:
            bar.n = share
            bar.set_description_str(text)

        done = download(grid, layers, overpass_url, elevation_url, cache, progress or show)
    for note in done.notes:
        warnings.warn(note, LabWarning, stacklevel=2)
    return as_arguments(done.layers)


def default_servers() -> tuple[str, str]:
    """The addresses for OpenStreetMap and for elevation."""
    return (
        os.environ.get("SCENARIO_LAB_OVERPASS_URL") or osm.URL,
        os.environ.get("SCENARIO_LAB_ELEVATION_URL") or copernicus.URL,
    )


def download(
    grid: Grid,
    roles: Collection[str],
    overpass_url: str | None,
    elevation_url: str | None,
    cache: str | os.PathLike[str] | None,
    progress: Progress,
) -> Download:
    """What lies under every hex of a grid."""
    roles = [roles] if isinstance(roles, str) else list(roles)
    for role in set(roles) - set(LAYERS):
        raise unknown("layer to download called", role, LAYERS)
    if not roles:
        raise BadInputError(f"Choose at least one layer to download: {', '.join(LAYERS)}.")
    bounds, tags = _covering(grid), tags_for(roles, grid.hex_km)
    # Whatever can be refused is refused before the first request.
    tiles = len(copernicus.tile_names(bounds)) if "elevation" in roles else 0
    pieces = len(osm.pieces(bounds)) if tags else 0
    overpass_url = checked_url(overpass_url or default_servers()[0]).removesuffix("/interpreter")
    elevation_url = checked_url(elevation_url or default_servers()[1])
    split = tiles / (tiles + pieces)

    def service(title: str, url: str, start: float, end: float) -> Service:
        return Service(
            title, url, _folder(cache, url), lambda s, text: progress(start + s * (end - start), text)
        )

    layers, notes, at_sea_level = [], [], False
    if tiles:
        path, at_sea_level = copernicus.heights(service("elevation", elevation_url, 0, split), bounds)
        layers.append(Layer("elevation", path, (copernicus.CREDIT,)))
    if tags:
        frames = osm.features(service("OpenStreetMap", overpass_url, split, 1), bounds, tags)
        if "water" in frames:
            notes += _add_sea(frames, bounds, at_sea_level)
        layers += [Layer(role, frame, (CREDIT,)) for role, frame in frames.items() if len(frame)]
        if empty := [VECTOR_ROLES[role].lower() for role, frame in frames.items() if frame.empty]:
            notes.append(f"OpenStreetMap has none of these in this area: {', '.join(empty)}.")
    progress(1, "Downloaded")
    return Download(bounds, layers, notes)


def _add_sea(frames: dict[str, GeoDataFrame], bounds: Bounds, at_sea_level: bool) -> list[str]:
    coasts = frames.pop(COAST).geometry.to_numpy()
    if len(coasts):
        shapes, notes = sea(coasts, bounds)
    else:
        # With no coast in sight, only the heights can tell open sea from a desert.
        shapes, notes = [shapely.box(*bounds)] * at_sea_level, ["The whole area is open sea."] * at_sea_level
    if shapes:
        seas = GeoDataFrame({"kind": ["sea"] * len(shapes)}, geometry=shapes, crs=WGS84)
        frames["water"] = GeoDataFrame(pd.concat([frames["water"], seas], ignore_index=True), crs=WGS84)
    return notes


def _covering(grid: Grid) -> Bounds:
    frame = shapely.box(*grid.extent)
    lon, lat = grid.to_lon_lat(shapely.get_coordinates(frame.segmentize(frame.length / 64))).T
    lon = (lon - grid.lon + 180) % 360 - 180 + grid.lon
    west, south = (math.floor(np.min(values) * _STEPS) / _STEPS for values in (lon, lat))
    east, north = (math.ceil(np.max(values) * _STEPS) / _STEPS for values in (lon, lat))
    return max(west, -_LAST_LONGITUDE), south, min(east, _LAST_LONGITUDE), north


def _folder(cache: str | os.PathLike[str] | None, url: str) -> Path:
    """Each server has a folder of its own, so that one's answers never stand for another's."""
    root = cache or os.environ.get("SCENARIO_LAB_CACHE") or platformdirs.user_cache_path("scenario-lab")
    folder = as_path(root) / hashlib.sha256(url.encode()).hexdigest()[:12]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cache_error(root, error) from None
    return folder
