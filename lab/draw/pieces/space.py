"""The map's free space, and finding a spot in it near a given thing."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

_GAPS = (1, 7, 15, 25, 38, 54, 74, 98, 128, 164)
# Round the edge of a box, in a mapmaker's order of preference.
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), *product((1, -1), (-0.7, 0.7)), *product((0.6, -0.6), (-1, 1)))
# As pixels of gap: what it is worth to face the right way, and to keep off a line.
_FACING_PX, _AVOIDING_PX = 14, 50


class Box(NamedTuple):
    """A centre, and half the width and height. The `angle` is clockwise, in radians."""

    x: float
    y: float
    across: float = 0
    down: float = 0
    angle: float = 0

    @classmethod
    def round(cls, points: Any) -> "Box":
        least, most = np.min(points, axis=0), np.max(points, axis=0)
        return cls(*(least + most) / 2, *(most - least) / 2)

    def padded(self, by: float) -> "Box":
        return self._replace(across=self.across + by, down=self.down + by)

    def gap_to(self, other: "Box") -> float:
        across = abs(self.x - other.x) - self.across - other.across
        return max(across, abs(self.y - other.y) - self.down - other.down)

    def upright_parts(self) -> list["Box"]:
        """Slanted text is a row of small boxes: one box round it all would be mostly empty."""
        if not self.angle:
            return [self]
        cos, sin, count = math.cos(self.angle), math.sin(self.angle), math.ceil(self.across / self.down)
        half = self.down * (abs(cos) + abs(sin))
        steps = (((2 * i + 1) / count - 1) * self.across for i in range(count))
        return [Box(self.x + step * cos, self.y + step * sin, half, half) for step in steps]


class Space:
    """Which of the pixels in `view` are taken."""

    def __init__(self, view: Box) -> None:
        self._view = view
        self._taken = np.zeros((math.ceil(2 * view.down), math.ceil(2 * view.across)), bool)
        self._avoided = self._taken.copy()

    def shows(self, box: Box) -> bool:
        """Whether its centre is in view."""
        return self._view.gap_to(Box(box.x, box.y)) <= 0

    def _pixels(self, box: Box) -> Any:
        x, y = box.x - self._view.x + self._view.across, box.y - self._view.y + self._view.down
        top, bottom, left, right = (
            max(0, round(edge)) for edge in (y - box.down, y + box.down, x - box.across, x + box.across)
        )
        return np.s_[top:bottom, left:right]

    def take(self, box: Box) -> None:
        for part in box.upright_parts():
            self._taken[self._pixels(part)] = True

    def avoid(self, box: Box) -> None:
        """A name covers it only if it would otherwise lie far off."""
        self._avoided[self._pixels(box)] = True

    def is_taken(self, box: Box) -> bool:
        return bool(self._taken[self._pixels(box)].any())

    def is_free(self, box: Box) -> bool:
        """Wholly in view, and covering nothing."""
        return all(
            self._view.gap_to(Box(part.x, part.y, -part.across, -part.down)) <= 0 and not self.is_taken(part)
            for part in box.upright_parts()
        )

    def among(self, spots: Iterable[Box], across: float, down: float) -> Box | None:
        """The first of these at which a box of that size is free, and if possible off the lines."""
        free = list(filter(self.is_free, (spot._replace(across=across, down=down) for spot in spots)))
        return min(free, key=self._is_on_a_line, default=None)

    def _is_on_a_line(self, box: Box) -> bool:
        return any(self._avoided[self._pixels(part)].any() for part in box.upright_parts())

    def near(self, anchor: Box, across: float, down: float, reach: float, toward: complex = 0) -> Box | None:
        """The best free spot round `anchor`. `toward` is the direction to prefer, of length 1."""

        def cost(choice: tuple[int, tuple[float, float], bool]) -> float:
            gap, way, on_line = choice[0], complex(*choice[1]), choice[2]
            return gap + _AVOIDING_PX * on_line - _FACING_PX * (way / abs(way) * toward.conjugate()).real

        choices = product((gap for gap in _GAPS if gap <= reach), _SIDES, (False, True))
        for gap, (dx, dy), on_line in sorted(choices, key=cost):
            x, y = anchor.x + dx * (anchor.across + across + gap), anchor.y + dy * (anchor.down + down + gap)
            spot = Box(x, y, across, down)
            if self.is_free(spot) and (on_line or not self._is_on_a_line(spot)):
                return spot
        return None
