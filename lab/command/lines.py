"""Lines on the board, and the places of troops along them.

A point is a complex number, in hexes east and north. Results are rounded where they decide anything, so
that they are the same on every machine.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from lab.base.memo import Memo
from lab.board.hexes import COLUMN_PITCH, Grid


def point(grid: Grid, cell: int) -> complex:
    return grid.points.item(cell)


def cell_at(grid: Grid, where: complex) -> int:
    """The nearest hex, even to a point off the board."""
    col = _nearest_whole(where.real / COLUMN_PITCH, grid.cols)
    return col * grid.rows + _nearest_whole(-where.imag - col % 2 / 2, grid.rows)


def _nearest_whole(place: float, count: int) -> int:
    whole = round(place)
    # Rounding to decimals is slow, and matters only half way between two.
    if abs(place - whole) > 0.49:
        whole = round(round(place, 6))
    return 0 if whole < 0 else whole if whole < count else count - 1


def centre(grid: Grid, cells: Iterable[int]) -> complex:
    points: list[complex] = list(map(grid.points.item, cells))
    return sum(points) / len(points)


def heading(start: complex, end: complex) -> complex:
    """A step of one hex from one point toward another; north if they are the same."""
    return (end - start) / abs(end - start) if abs(end - start) > 1e-6 else 1j


def along(step: complex, direction: complex) -> float:
    """How much of a step lies in a direction."""
    return round((step * direction.conjugate()).real, 6)


class Course:
    """A line through some points. A place on it is the distance from its start, and may lie past an end."""

    def __init__(self, points: Sequence[complex]) -> None:
        self.points = [points[0], *(b for a, b in pairwise(points) if abs(b - a) > 1e-6)]
        self._legs = [(a, heading(a, b), abs(b - a)) for a, b in pairwise(self.points)]
        self._legs = self._legs or [(points[0], 1 + 0j, 0.0)]
        self._starts = list(accumulate((length for *_, length in self._legs), initial=0.0))
        self.length = self._starts.pop()
        self._nearest = Memo(self._measure)

    def at(self, place: float) -> complex:
        leg = max(bisect_right(self._starts, place) - 1, 0)
        start, direction, _ = self._legs[leg]
        return start + direction * (place - self._starts[leg])

    def direction(self, place: float, over: float = 2) -> complex:
        """Smoothed over so many hexes each way, so that a formation wheels round a bend."""
        return heading(self.at(place - over), self.at(place + over))

    def place_of(self, where: complex) -> float:
        """The place nearest to a point."""
        return self._nearest[where][0]

    def hexes_from(self, where: complex) -> float:
        """From a point to the nearest between the ends."""
        return self._nearest[where][1]

    def _measure(self, where: complex) -> tuple[float, float]:
        least, leg, gone = math.inf, 0, 0.0
        for i, (start, direction, length) in enumerate(self._legs):
            seen = (where - start) / direction
            off = abs(seen) if seen.real < 0 else abs(seen - length) if seen.real > length else abs(seen.imag)
            # Of equals, the last.
            if off < least + 1e-6:
                least, leg, gone = off, i, seen.real
        if (gone < 0 and leg) or (gone > self._legs[leg][2] and leg < len(self._legs) - 1):
            gone = 0 if gone < 0 else self._legs[leg][2]
        return round(self._starts[leg] + round(gone, 6), 6), round(least, 6)

    def spaced(self, count: int) -> list[float]:
        """The places of so many troops that share the whole course evenly."""
        return [self.length * (i + 0.5) / count for i in range(count)]


def across(grid: Grid, middle: complex, facing: complex, width: float) -> list[int]:
    """The ends of a line of some width that faces a way: its left, and then its right."""
    return [cell_at(grid, middle + facing * 1j * side * width / 2) for side in (1, -1)]
