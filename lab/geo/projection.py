"""Projecting the many vertices of woods and lakes, where PROJ would take a quarter of the gridding."""

import numpy as np
from numpy.polynomial.polynomial import polyvander2d

from lab.core.hexes import Floats, Grid

_FEWEST_POINTS = 100_000
_TOLERANCE_HEXES = 0.001
_DEGREE = 3
# Small enough for the processor's cache.
_BATCH = 8192


def roughly_to_plane(grid: Grid, lon_lat: Floats) -> Floats:
    """`grid.to_plane` to a thousandth of a hex: by a polynomial, wherever one fits it that well."""
    if len(lon_lat) < _FEWEST_POINTS:
        return grid.to_plane(lon_lat)
    centre = np.array([grid.lon, grid.lat])
    offsets = np.ascontiguousarray(lon_lat.T) - centre[:, None]
    probes = np.reshape(np.meshgrid(*(np.linspace(axis.min(), axis.max(), 17) for axis in offsets)), (2, -1))
    terms, exact = polyvander2d(probes[0], probes[1], [_DEGREE, _DEGREE]), grid.to_plane(probes.T + centre)
    if not np.isfinite(exact).all():
        return grid.to_plane(lon_lat)
    weights = np.linalg.lstsq(terms, exact)[0]
    if abs(terms @ weights - exact).max() > _TOLERANCE_HEXES * grid.hex_km:
        return grid.to_plane(lon_lat)
    plane = np.empty_like(lon_lat)
    for start in range(0, len(plane), _BATCH):
        east, north = offsets[:, start : start + _BATCH]
        plane[start : start + _BATCH] = polyvander2d(east, north, [_DEGREE, _DEGREE]) @ weights
    return plane
