"""Fitting a scan to the Earth by pairs of points, whatever its projection."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from pyproj import Transformer

from lab.base.errors import BadInputError
from lab.board.hexes import Floats, Grid
from lab.geo.readers.roles import Bounds

# Takes longitudes and latitudes to a plane, or to a picture.
Mapping: TypeAlias = Callable[[Floats], Floats]

MAX_POINTS = 500
# In pixels, and as shares of its error: what a more flexible fit must gain, if it has points to spare or not.
_LEAST_GAIN, _BETTER, _FAR_BETTER = 0.1, 0.7, 0.2
_FEWEST_FOR_RUBBER = 6
_LOOSE = 0.02
# A curved fit holds for this share of the sheet beyond its edge. Further out it could fold back.
_MARGIN = 0.15


class Place(NamedTuple):
    """`locate` takes longitudes and latitudes to shares of a picture's width and height.

    `errors_km` has, for each control point, how far from it the other points would put it. It is empty if
    there are too few to tell. `suspect` is the one that is likeliest to be wrong: not always the furthest
    off, since a point at the edge is hard to foretell.
    """

    locate: Mapping
    bounds: Bounds
    errors_km: tuple[float, ...] = ()
    suspect: int = 0

    @property
    def error_km(self) -> float | None:
        """The root of the mean square."""
        return float(np.sqrt(np.mean(np.square(self.errors_km)))) if self.errors_km else None


class _Model(NamedTuple):
    """Pixels are complex numbers, x - iy. `misses` are those of each point when it is left out."""

    predict: Callable[[Floats], Any]
    misses: Any
    spare: int
    # For each point, how little the fit follows it.
    freedom: Any

    @property
    def error(self) -> float:
        return float(np.sqrt(np.mean(np.abs(self.misses) ** 2))) if self.misses is not None else np.inf


def checked_points(points: Any) -> Floats:
    try:
        given = np.array(points, dtype=float)
    except (TypeError, ValueError, OverflowError):
        given = np.empty(0)
    if given.ndim != 2 or given.shape[1] != 4 or not (np.abs(given) <= (1e7, 1e7, 180, 90)).all():
        raise BadInputError(
            "Each control point is x and y in pixels from the scan's top left, then longitude and latitude "
            f"in degrees, not {points!r:.100}."
        )
    if len(given) > MAX_POINTS:
        raise BadInputError(f"A scan can have at most {MAX_POINTS} control points.")
    return np.asarray(given)


def by_points(points: Any, size: tuple[int, int], crs: Any = None) -> Place:
    """The simplest fit that foretells each point from the others about as well as any. `crs` is theirs."""
    given = checked_points(points)
    pixels, degrees = given[:, 0] - 1j * given[:, 1], given[:, 2:]
    if min(len(np.unique(pixels)), len(np.unique(degrees, axis=0))) < 2:
        raise BadInputError("A scan needs at least two control points, in different places.")
    local = Grid(1, 1, 1, *degrees.mean(axis=0).tolist())
    planes: list[Mapping] = [local.to_plane, _projection("EPSG:3857"), np.asarray]
    if crs is not None and crs.is_projected:
        planes.insert(0, _projection(crs))
    best = _best(planes, local.to_plane, degrees, pixels)
    # A straight fit on the local plane gives the scale, and carries on where the curved one stops.
    [origin, east, north] = best.predict(local.to_lon_lat([(0, 0), (0.01, 0), (0, 0.01)]))
    slope = _xy(np.array([east, north]) - origin) * 100
    if not np.isfinite(slope).all() or np.linalg.cond(slope) > 100:
        raise BadInputError("The control points fit no map. Spread them over the scan, and check each pair.")
    to_km, start, sides = np.linalg.inv(slope), _xy(origin), np.array(size)

    reach = np.vstack([local.to_plane(degrees) @ slope + start, (0, 0), sides])

    def locate(lon_lat: Floats) -> Floats:
        rough = local.to_plane(lon_lat) @ slope + start
        near = np.clip(rough, reach.min(axis=0) - _MARGIN * sides, reach.max(axis=0) + _MARGIN * sides)
        return np.asarray(
            (_xy(best.predict(local.to_lon_lat((near - start) @ to_km))) + rough - near) / sides
        )

    rim = np.stack(np.meshgrid(*[np.linspace(0, 1, 5)] * 2), axis=-1).reshape(-1, 2)
    km = (rim * sides - start) @ to_km
    for _ in range(3):
        km += (rim - locate(local.to_lon_lat(km))) * sides @ to_km
    place = Place(locate, bounds_round(local.to_lon_lat(km)))
    if best.misses is None:
        return place
    errors = np.hypot(*(_xy(best.misses) @ to_km).T)
    return place._replace(errors_km=tuple(errors.tolist()), suspect=int(np.argmax(errors**2 * best.freedom)))


def bounds_round(lon_lat: Any) -> Bounds:
    if not np.isfinite(lon_lat).all():
        raise BadInputError("The scan would reach round the Earth. Check its points and its CRS.")
    (west, south), (east, north) = np.min(lon_lat, axis=0).tolist(), np.max(lon_lat, axis=0).tolist()
    return west, south, east, north


def _xy(pixels: Any) -> Floats:
    return np.stack([np.real(pixels), -np.imag(pixels)], axis=-1)


def _projection(crs: Any) -> Mapping:
    transformer = Transformer.from_crs("EPSG:4326", crs, always_xy=True)
    return lambda lon_lat: np.stack(transformer.transform(*np.moveaxis(lon_lat, -1, 0)), axis=-1)


def _best(planes: list[Mapping], local: Mapping, degrees: Floats, pixels: Any) -> _Model:
    best = _polynomial(local, 1, degrees, pixels, conformal=True)
    skewed = _polynomial(planes[0], 1, degrees, pixels)
    assert best
    if skewed and skewed.misses is None and best.error > _LOOSE * np.abs(pixels - pixels.mean()).max():
        return skewed
    for model in filter(None, _models(planes, local, degrees, pixels)):
        if model.error < (_BETTER if model.spare > 1 else _FAR_BETTER) * best.error - _LEAST_GAIN:
            best = model
    return best


def _models(planes: list[Mapping], local: Mapping, degrees: Floats, pixels: Any) -> Iterator[_Model | None]:
    """The stiffer first. Most sheets are conformal, and so a polynomial in one complex number."""
    for plane in planes:
        yield _polynomial(plane, 1, degrees, pixels)
    for degree in (2, 3):
        yield _polynomial(local, degree, degrees, pixels, conformal=True)
    for degree in (2, 3):
        yield _polynomial(local, degree, degrees, pixels)
        yield _polynomial(np.asarray, degree, degrees, pixels)
    if len(pixels) >= _FEWEST_FOR_RUBBER:
        yield _rubber_sheet(local, degrees, pixels)


def _scaled(plane: Mapping, degrees: Floats) -> Callable[[Floats], Any]:
    """To complex numbers of about 1, whose powers stay in range."""
    known = plane(degrees) @ (1, 1j)
    middle, reach = known.mean(), np.abs(known - known.mean()).max()
    return lambda lon_lat: (plane(lon_lat) @ (1, 1j) - middle) / reach


def _polynomial(
    plane: Mapping, degree: int, degrees: Floats, pixels: Any, *, conformal: bool = False
) -> _Model | None:
    if not np.isfinite(plane(degrees)).all():
        return None
    scaled = _scaled(plane, degrees)

    def terms(lon_lat: Floats) -> Any:
        z, orders = scaled(lon_lat), range(degree + 1)
        if conformal:
            return np.stack([z**n for n in orders], axis=-1)
        return np.stack([z.real**m * z.imag ** (n - m) for n in orders for m in range(n + 1)], axis=-1)

    known = terms(degrees)
    # Points along one line or one arc say nothing of what lies beside it.
    if (spare := len(known) - known.shape[1]) < 0 or np.linalg.cond(known) > 100 * degree**2:
        return None
    inverse = np.linalg.pinv(known)
    weights, freedom = inverse @ pixels, 1 - np.einsum("ij,ji->i", known, inverse).real
    misses = (pixels - known @ weights) / freedom if freedom.min() > 1e-3 else None
    return _Model(lambda lon_lat: terms(lon_lat) @ weights, misses, spare, freedom)


def _rubber_sheet(plane: Mapping, degrees: Floats, pixels: Any) -> _Model | None:
    """A thin-plate spline, for a map that was never true. SciPy's does not give the misses."""
    scaled = _scaled(plane, degrees)
    knots, count = scaled(degrees), len(pixels)

    def terms(lon_lat: Floats) -> Any:
        z = scaled(lon_lat)[..., None]
        away = np.abs(z - knots)
        return np.concatenate([away**2 * np.log(away + (away == 0)), z.real**0, z.real, z.imag], axis=-1)

    known = terms(degrees)
    system = np.vstack([known, np.pad(known[:, count:].T, ((0, 0), (0, 3)))])
    if np.linalg.cond(system) > 1e10:
        return None
    inverse = np.linalg.inv(system)
    weights, diagonal = inverse[:, :count] @ pixels, inverse.diagonal()[:count]
    misses = weights[:count] / diagonal if diagonal.min() > 1e-6 else None
    return _Model(lambda lon_lat: terms(lon_lat) @ weights, misses, count - 3, diagonal)
