"""Where a defender's front should run: round what he guards, short of the enemy, and on good ground.

The board is seen from the prize, in sectors. The front crosses each sector that matters once, at the
distance that costs least over the whole line. So it has no gaps, refuses a turned flank, and shrinks as
troops are lost.
"""

import cmath
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lab.base.memo import Memo
from lab.board.hexes import Floats, Grid, Mask
from lab.command.lines import Course, cell_at, centre, point

SECTORS = 48
_NEAREST, _FURTHEST = 2, 44
# In hexes: how wide an enemy's way forward is, and how far his weight is felt to either side.
_FOOTPRINT, _FELT = 2.5, 5.0
# How much further out than the nearest strong enemy the line may stand without fear of being cut off.
_SALIENT = 10
# What a sector costs: for each hex from the present line, beyond a strong enemy, beyond a weak one, and into
# a salient; and for being out of supply, or too near the enemy to be reached first. Good ground is a gain.
_MOVING, _BEYOND_STRONG, _BEYOND_WEAK, _IN_SALIENT = 0.5, 6.0, 0.4, 0.5
_UNSUPPLIED, _LATE, _GROUND = 1.0, 1.0, 1.6
# The costs of a hex of length that are tried in turn, until the line is short enough to be held.
_LENGTH_COSTS = (0.25, 0.5, 0.9, 1.5, 3.0, 8.0)
# Of the troops that a hex of line needs: the share where no enemy is known, and what a point of his adds.
_QUIET, _PER_ENEMY = 0.5, 0.4


class Frontage(NamedTuple):
    """A line from left to right as seen from the prize, and the troops needed up to each of its points."""

    points: list[complex]
    needs: list[float]
    first_sector: int

    def part(self, start: float, end: float) -> list[complex]:
        """The ends and the middle of the part between two shares of all that the line needs."""
        course = Course(self.points)
        lengths = np.cumsum([0, *abs(np.diff(self.points))])
        a, b = np.interp(np.array([start, end]) * self.needs[-1], self.needs, lengths).round(6).tolist()
        return [course.at(place) for place in (a, (a + b) / 2, b)]


class Perimeter:
    """`ground` says how many times harder a hex is to attack, and is 0 where troops cannot stand."""

    def __init__(self, grid: Grid, prizes: Sequence[int], ground: Callable[[int], float]) -> None:
        self._grid, self.centre = grid, centre(grid, prizes)
        self._prizes = list(prizes)
        self._radii = np.arange(_NEAREST, min(_FURTHEST, max(grid.cols, grid.rows)) + 1.0)
        turns = np.array([cmath.rect(1, -math.tau * k / SECTORS) for k in range(SECTORS)]).round(9)
        self._points = self.centre + turns[:, None] * self._radii
        self._cells = np.array([[cell_at(grid, where) for where in ray] for ray in self._points.tolist()])
        self._ground = np.array([[ground(cell) for cell in ray] for ray in self._cells.tolist()])
        found = grid.points[self._cells]
        self._off_board = (abs(found - self._points) - 1).clip(0).round(6)
        self._steps = abs(self._points[0][:, None] - self._points[1]).round(6)
        self._spans: Memo[tuple[int, float], tuple[float, list[int]]] = Memo(lambda key: self._span(*key))

    def polar(self, where: complex) -> tuple[float, float]:
        """How far out a point is, and its bearing in sectors."""
        radius, angle = cmath.polar(where - self.centre)
        return round(radius, 6), round(-angle / math.tau * SECTORS, 6) % SECTORS

    def _span(self, cell: int, hexes: float) -> tuple[float, list[int]]:
        """How far out a hex is, and the sectors that pass within some hexes of it."""
        radius, bearing = self.polar(point(self._grid, cell))
        half = max(math.atan2(hexes, radius) / math.tau * SECTORS, 0.5)
        first, last = math.ceil(round(bearing - half, 6)), math.floor(round(bearing + half, 6))
        return radius, [sector % SECTORS for sector in range(first, last + 1)]

    def is_covered(self, enemy: int, posts: Sequence[int]) -> bool:
        """Whether some post stands between an enemy and the prize."""
        radius, sectors = self._spans[enemy, _FOOTPRINT]
        crossed = set(sectors)
        for post in posts:
            out, held = self._spans[post, 1]
            if out <= radius + 1 and not crossed.isdisjoint(held):
                return True
        return False

    def frontage(
        self,
        enemies: Mapping[int, float],
        strong: Sequence[int],
        posts: Sequence[int],
        watched: Sequence[int],
        supplied: Mask,
        most: float,
        furthest: float = math.inf,
    ) -> Frontage:
        """The best line of at most `most` hexes, given the enemy's strength by hex and the present posts.

        It faces the enemies, and also the way of each `watched` hex, where he may be unseen.
        It is drawn in toward `furthest` hexes from the prize.
        """
        pressure, active = np.zeros(SECTORS), np.zeros(SECTORS, dtype=bool)
        for cell, strength in sorted(enemies.items()):
            sectors = self._spans[cell, _FELT][1]
            pressure[sectors] += strength / len(sectors)
        active |= pressure > 0
        for cell in watched:
            active[self._spans[cell, 1][1]] = True
        first, count = _arc(active)
        order = (first + np.arange(max(count, 2))) % SECTORS
        costs = self._costs(enemies, strong, posts, supplied)[order] + (self._radii - furthest).clip(0)
        faced = np.where(pressure[order] > 0, 1, _QUIET)
        weights = (faced[1:] + faced[:-1]) / 2
        for per_hex in _LENGTH_COSTS:
            places = _cheapest(costs, per_hex * self._steps)
            lengths = self._steps[places[:-1], places[1:]] * weights
            if round(lengths.sum(), 6) <= most:
                break
        weight = pressure[order] * _PER_ENEMY / self._ground[order, places].clip(1)
        needs = np.cumsum([0, *(lengths + (weight[1:] + weight[:-1]) / 2)])
        return Frontage(self._points[order, places].tolist(), needs.round(6).tolist(), first)

    def _costs(
        self, enemies: Mapping[int, float], strong: Sequence[int], posts: Sequence[int], supplied: Mask
    ) -> Floats:
        radii, grid = self._radii, self._grid
        limits = {weight: np.full(SECTORS, np.inf) for weight in (_BEYOND_STRONG, _BEYOND_WEAK)}
        for cell in enemies:
            radius, sectors = self._spans[cell, _FOOTPRINT]
            limit = limits[_BEYOND_STRONG if cell in strong else _BEYOND_WEAK]
            limit[sectors] = np.minimum(limit[sectors], radius - 1)
        costs = sum(weight * (radii - limit[:, None]).clip(0) for weight, limit in limits.items())
        nearest = limits[_BEYOND_STRONG].min()
        costs = costs + _IN_SALIENT * (radii - nearest - _SALIENT).clip(0)
        own = grid.points[list(posts or self._prizes)]
        away = (abs(self._points[:, :, None] - own).min(axis=2) - 0.7).clip(0)
        late = (radii + away.clip(0, 8) - limits[_BEYOND_STRONG][:, None]).clip(0) * (away > 1)
        costs += _MOVING * away.clip(0, 5) + _LATE * late + _UNSUPPLIED * ~supplied[self._cells]
        costs += 2 * self._off_board - _GROUND * self._ground.clip(1, 2)
        for cell in self._prizes:
            radius, sectors = self._spans[cell, 1]
            costs[sectors] += _BEYOND_STRONG / 2 * (radius - radii).clip(0)
        # Close round the prize there is no room for guns, and one lost hex loses it.
        costs += 1.5 * (4 - radii).clip(0)
        return np.asarray(costs.round(6))


def _arc(active: Mask) -> tuple[int, int]:
    """The first sector and the length of the shortest arc that holds all the active ones."""
    sectors = np.flatnonzero(active)
    gaps = np.diff(sectors, append=sectors[0] + SECTORS)
    widest = int(gaps.argmax())
    return int(sectors[(widest + 1) % len(sectors)]), SECTORS + 1 - int(gaps[widest])


def _cheapest(costs: Floats, steps: Floats) -> list[int]:
    """For each row of costs a column, such that they and the steps between them cost least in all."""
    best, choices = costs[0], []
    for row in costs[1:]:
        options = (best[:, None] + steps).round(6)
        choices.append(options.argmin(axis=0))
        best = options.min(axis=0) + row
    places = [int(best.round(6).argmin())]
    for choice in reversed(choices):
        places.append(int(choice[places[-1]]))
    return places[::-1]
