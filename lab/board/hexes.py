"""Flat-topped hexes on a local metric plane.

Users name a hex as `(col, row)` or by its number. The engine uses a *cell*, its index in the board's arrays.
"""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lab.base.errors import BadInputError
from lab.base.limits import MAX_BOARD_KM, MAX_HEXES
from lab.base.memo import Memo

Mask: TypeAlias = NDArray[np.bool_]
Cells: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
HexLike: TypeAlias = tuple[int, int] | list[int] | str
Edge: TypeAlias = Literal["north", "south", "east", "west"]

COLUMN_PITCH = math.sqrt(3) / 2
# Axial steps, clockwise from north.
DIRECTIONS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))


class Hex(NamedTuple):
    """`(0, 0)` is north-west, and odd columns sit half a hex south."""

    col: int
    row: int


@dataclass(frozen=True)
class Grid:
    """The hexes of a board, and where they lie on Earth.

    The plane is an oblique stereographic projection about (`lon`, `lat`), in km east and north.
    (`x0`, `y0`) is the centre of hex (0, 0) on it.
    """

    cols: int
    rows: int
    hex_km: float
    lon: float = 0.0
    lat: float = 0.0
    x0: float = 0.0
    y0: float = 0.0
    _discs: dict[tuple[int, int], Cells] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_hex_km(self.hex_km)
        if not all(isinstance(n, int | np.integer) and n >= 1 for n in (self.cols, self.rows)):
            raise BadInputError("A board needs a whole number of columns and of rows, at least one of each.")
        if self.size > MAX_HEXES:
            raise BadInputError(
                f"That board would have {self.size:,} hexes, and the limit is {MAX_HEXES:,}. "
                "Use larger hexes or a smaller area."
            )
        if max(self.cols * COLUMN_PITCH, self.rows) * self.hex_km > MAX_BOARD_KM:
            raise BadInputError(f"A board can be at most {MAX_BOARD_KM:,} km across. Use a smaller area.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker without the caches."""
        return Grid, (self.cols, self.rows, self.hex_km, self.lon, self.lat, self.x0, self.y0)

    @property
    def size(self) -> int:
        return self.cols * self.rows

    def cell(self, where: HexLike) -> int:
        """The cell of a `(col, row)` pair or a hex number."""
        try:
            if isinstance(where, str) and where.isdecimal() and len(where) == 2 * self._digits:
                col, row = int(where[: self._digits]), int(where[self._digits :])
            else:
                col, row = map(operator.index, where)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise BadInputError(
                f"{where!r} is not a hex. Give (col, row), or a hex number such as {self.label(0)!r}."
            ) from None
        if not (0 <= col < self.cols and 0 <= row < self.rows):
            raise BadInputError(
                f"Hex ({col}, {row}) is off the board, which runs from (0, 0) to "
                f"({self.cols - 1}, {self.rows - 1})."
            )
        return col * self.rows + row

    def hex(self, cell: int) -> Hex:
        return Hex(*divmod(int(cell), self.rows))

    def hex_set(self, mask: Mask) -> set[Hex]:
        return {self.hex(cell) for cell in np.flatnonzero(mask).tolist()}

    @cached_property
    def _digits(self) -> int:
        return max(2, len(str(max(self.cols, self.rows) - 1)))

    def label(self, cell: int) -> str:
        """The number that players see, such as 0412."""
        col, row = divmod(cell, self.rows)
        return f"{col:0{self._digits}}{row:0{self._digits}}"

    def axial(self, cell: Any) -> tuple[Any, Any]:
        """Axial coordinates, in which a step is the same everywhere. Takes a cell or an array of them."""
        col, row = divmod(cell, self.rows)
        return col, row - col // 2

    def from_axial(self, q: ArrayLike, r: ArrayLike) -> Cells:
        """Cells of axial coordinates; -1 off the board."""
        col = np.asarray(q, dtype=np.intp)
        row = np.asarray(r, dtype=np.intp) + col // 2
        inside = (col >= 0) & (col < self.cols) & (row >= 0) & (row < self.rows)
        return np.where(inside, col * self.rows + row, -1)

    @cached_property
    def neighbour_table(self) -> Cells:
        """Each cell's six neighbours, clockwise from north; -1 off the board."""
        q, r = self.axial(np.arange(self.size))
        return np.stack([self.from_axial(q + dq, r + dr) for dq, dr in DIRECTIONS], axis=1)

    @cached_property
    def step_targets(self) -> NDArray[np.int32]:
        """The neighbour table as the columns of a sparse matrix. Steps off the board lead to cell 0."""
        return np.maximum(self.neighbour_table, 0).astype(np.int32).ravel()

    @cached_property
    def neighbours(self) -> list[tuple[int, ...]]:
        """Each cell's neighbours on the board, for plain loops."""
        table = self.neighbour_table
        found = list(zip(*np.array(numbered(self.size), object)[table.T].tolist(), strict=True))
        for cell in np.flatnonzero((table < 0).any(axis=1)).tolist():
            found[cell] = tuple(compress(found[cell], table[cell] >= 0))
        return found

    def distance(self, a: int, b: int) -> int:
        # A game calls this a million times, so it only looks up.
        codes, lengths = self.ruler
        return lengths[codes[a] - codes[b]]

    def distance_to(self, goal: int, per_hex: float) -> Callable[[int], float]:
        """From a cell, `per_hex` times its distance to one: the guess of a search."""
        codes, lengths = self.ruler
        end = codes[goal]
        return lambda cell: per_hex * lengths[codes[cell] - end]

    def distances(self, cell: int, cells: ArrayLike) -> Cells:
        """From one cell to each of many."""
        return self.distance_table([cell], np.ravel(cells)).reshape(np.shape(cells))

    def distance_table(self, these: ArrayLike, those: ArrayLike) -> Cells:
        """With a row for each of `these`, and a column for each of `those`."""
        codes, lengths = self._ruler
        return lengths.take(codes[np.asarray(these, np.intp)][:, None] - codes[np.asarray(those, np.intp)])

    @cached_property
    def _ruler(self) -> tuple[Cells, Cells]:
        """A code for each cell, and the distance that each difference of two codes stands for."""
        col, row = divmod(np.arange(self.size), self.rows)
        # In columns and half rows. Differences below zero count from the table's end.
        across = abs(np.arange(-self.cols, self.cols))[:, None]
        down = abs(np.arange(-2 * self.rows, 2 * self.rows))
        lengths = across + np.maximum(down - across, 0) // 2
        return col * len(down) + 2 * row + col % 2, np.roll(lengths.ravel(), -4 * self.size - 2 * self.rows)

    @cached_property
    def ruler(self) -> "tuple[list[int], memoryview[int]]":
        """For loops that cannot afford a call: `lengths[codes[a] - codes[b]]` is the distance."""
        codes, lengths = self._ruler
        return codes.tolist(), lengths.data

    def both_ways(self, pairs: Iterable[tuple[int, int]]) -> tuple[Cells, Cells]:
        """The index, into an array by cell and direction, of the steps both ways between neighbours."""
        a, b = np.array(list(pairs), dtype=np.intp).reshape(-1, 2).T
        direction = (self.neighbour_table[a] == b[:, None]).argmax(axis=1)
        return np.concatenate([a, b]), np.concatenate([direction, (direction + 3) % 6])

    def disc(self, cell: int, radius: int) -> Cells:
        """The cells within `radius` of one, itself included."""
        found = self._discs.get((cell, radius))
        if found is None:
            col, row = divmod(cell, self.rows)
            # Clear of the border, a disc is that of another cell in an odd or even column, moved along.
            model = (radius + (col - radius) % 2) * self.rows + radius
            if radius <= col < self.cols - radius and radius <= row < self.rows - radius and cell != model:
                found = self.disc(model, radius) + (cell - model)
            else:
                cols = np.arange(max(0, col - radius), min(self.cols, col + radius + 1))[:, None]
                rows = np.arange(max(0, row - radius), min(self.rows, row + radius + 1))[None, :]
                dq, dr = cols - col, rows - cols // 2 - row + col // 2
                found = (cols * self.rows + rows)[abs(dq) + abs(dr) + abs(dq + dr) <= 2 * radius]
            if len(self._discs) * len(found) > 4_000_000:
                self._discs.clear()
            self._discs[cell, radius] = found
        return found

    def cover(self, discs: Iterable[tuple[int, int]]) -> Mask:
        """The union of `(cell, radius)` discs."""
        parts = [self.disc(cell, radius) for cell, radius in discs]
        return self.mask(np.concatenate(parts) if parts else [])

    def mask(self, cells: Iterable[int] | Cells) -> Mask:
        mask = np.zeros(self.size, dtype=bool)
        mask[cells if isinstance(cells, np.ndarray) else list(cells)] = True
        return mask

    def edge_distance(self, edge: Edge) -> Cells:
        """How many rows or columns each cell lies from an edge."""
        col, row = divmod(np.arange(self.size), self.rows)
        return {"north": row, "south": self.rows - 1 - row, "west": col, "east": self.cols - 1 - col}[edge]

    def depth(self, edge: Edge) -> Floats:
        """Grows away from an edge. Unlike `edge_distance`, it knows that odd columns sit further south."""
        east, north = self.centres.T
        return np.asarray({"north": -north, "south": north, "west": east, "east": -east}[edge])

    def line(self, a: int, b: int) -> list[int]:
        """The cells from `a` to `b`, each next to the one before and as straight as the board allows."""
        return list(self._lines[a, b])

    @cached_property
    def _lines(self) -> Memo[tuple[int, int], list[int]]:
        return Memo(lambda ends: self._trace(*ends), 200_000, len)

    def _trace(self, a: int, b: int) -> list[int]:
        x, y = self.centres.T
        start_x, start_y, path = x.item(a), y.item(a), [a]
        east, north = x.item(b) - start_x, y.item(b) - start_y
        while path[-1] != b:
            left = self.distance(path[-1], b)
            nearer = [n for n in self.neighbours[path[-1]] if self.distance(n, b) < left]
            aside = [abs((x.item(n) - start_x) * north - (y.item(n) - start_y) * east) for n in nearer]
            path.append(nearer[aside.index(min(aside))])
        return path

    @cached_property
    def centres(self) -> Floats:
        """Each cell's centre on the plane."""
        q, r = self.axial(np.arange(self.size))
        return np.column_stack(
            [self.x0 + q * COLUMN_PITCH * self.hex_km, self.y0 - (r + q / 2) * self.hex_km]
        )

    @cached_property
    def points(self) -> NDArray[np.complex128]:
        """Each cell's centre as a complex number, in hexes east and north of hex (0, 0)."""
        col, row = divmod(np.arange(self.size), self.rows)
        return np.asarray(col * COLUMN_PITCH + 1j * (-row - col % 2 / 2))

    def corners(self, cells: ArrayLike) -> Floats:
        """Six corners for each cell, on the plane."""
        angles = np.radians(np.arange(6) * 60)
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * self.hex_km / math.sqrt(3)
        return np.asarray(self.centres[np.asarray(cells, dtype=np.intp)][..., None, :] + ring)

    def side_ends(self, a: int, b: int) -> Floats:
        """The two ends of the hexside between neighbours."""
        middle, across = (self.centres[a] + self.centres[b]) / 2, self.centres[b] - self.centres[a]
        along = np.array([-across[1], across[0]]) / (2 * math.sqrt(3))
        return np.array([middle - along, middle + along])

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """West, south, east and north of all hexes, on the plane."""
        radius = self.hex_km / math.sqrt(3)
        east = self.x0 + (self.cols - 1) * COLUMN_PITCH * self.hex_km + radius
        return self.x0 - radius, self.y0 - self.rows * self.hex_km, east, self.y0 + self.hex_km / 2

    def fractional_axial(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        q = (np.asarray(x, dtype=float) - self.x0) / (COLUMN_PITCH * self.hex_km)
        return q, (self.y0 - np.asarray(y, dtype=float)) / self.hex_km - q / 2

    def cells_at(self, x: ArrayLike, y: ArrayLike) -> Cells:
        """The cells under points of the plane; -1 off the board."""
        q, r = self.fractional_axial(x, y)
        near_q, near_r, near_s = np.round(q), np.round(r), np.round(-q - r)
        off_q, off_r, off_s = abs(near_q - q), abs(near_r - r), abs(near_s + q + r)
        fix_q = (off_q > off_r) & (off_q > off_s)
        fix_r = ~fix_q & (off_r > off_s)
        return self.from_axial(
            np.where(fix_q, -near_r - near_s, near_q), np.where(fix_r, -near_q - near_s, near_r)
        )

    @property
    def crs(self) -> str:
        return f"+proj=sterea +lat_0={self.lat} +lon_0={self.lon} +datum=WGS84 +units=km +no_defs"

    @cached_property
    def _projection(self) -> Any:
        from pyproj import Proj

        return Proj(self.crs)

    def to_plane(self, lon_lat: ArrayLike) -> Floats:
        points = np.asarray(lon_lat, dtype=float)
        return np.stack(self._projection(points[..., 0], points[..., 1]), axis=-1)

    def to_lon_lat(self, xy: ArrayLike) -> Floats:
        points = np.asarray(xy, dtype=float)
        return np.stack(self._projection(points[..., 0], points[..., 1], inverse=True), axis=-1)


@lru_cache(maxsize=2)
def numbered(size: int) -> list[int]:
    """One `int` object for each cell. Tables that share them are smaller, and quicker to look up."""
    return list(range(size))


def check_hex_km(hex_km: object) -> None:
    if not isinstance(hex_km, int | float | np.number) or not 0.001 <= float(hex_km) <= MAX_BOARD_KM:
        raise BadInputError(f"hex_km must be a size in km, of 0.001 or more, not {hex_km!r}.")


def link(a: int, b: int) -> tuple[int, int]:
    """The one name of the link or hexside between two cells."""
    return (a, b) if a < b else (b, a)
