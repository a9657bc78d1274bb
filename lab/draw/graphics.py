"""The military graphic of each kind of directive, as lines on the board's plane.

A point is a complex number, and a length of 1 is about a hex. Each function returns lines by their style.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.ops import substring

Points: TypeAlias = NDArray[np.complexfloating]
# A line is drawn this far toward the enemy, or the counters that stand on it would hide it.
_AHEAD = 0.9
_TOOTH = 0.9
_SPOTS = np.array([0.5, 0.7, 0.3, 0.9, 0.1])


class Graphic(NamedTuple):
    lines: dict[str, list[Points]]
    # Where its label may go, the best place first.
    spots: Points
    # Its arrowheads, each as barb, tip and barb.
    heads: Sequence[Points] = ()


def axis(way: Sequence[complex], half_width: float, *, attack: bool) -> Graphic:
    """A broad arrow. An attack's is darker, and has a solid head."""
    # A short first leg with a sharp turn would give the arrow a hook for a tail.
    while (
        len(way) > 2 and abs(way[1] - way[0]) < 6 and _unit((way[2] - way[1]) / (way[1] - way[0])).real < 0.3
    ):
        way = way[1:]
    course = _line(_rounded(way))
    # It stops a little short, so that arrows which meet at one objective stay apart.
    course = substring(course, 0, max(course.length - 0.9, 0.7 * course.length))
    head = min(2.4 * half_width, 0.6 * course.length)
    half_width = min(half_width, head / 1.6)
    shaft = substring(course, 0, course.length - head)
    neck, tip = complex(*shaft.coords[-1]), complex(*course.coords[-1])
    ahead = _unit(tip - neck)
    barbs = np.array([neck + 2j * half_width * ahead, tip, neck - 2j * half_width * ahead])
    # The shaft runs a little into the head, so that the two are one shape on a bend too.
    body = _line(np.append(_points(shaft), neck + 0.2 * head * ahead)).buffer(half_width, 3, cap_style="flat")
    rings = shapely.get_rings(shapely.get_parts(body.union(shapely.convex_hull(_line(barbs)))))
    lines = {"axis of attack" if attack else "axis": [_points(ring) for ring in rings]}
    if attack:
        lines["solid"] = [np.array([*barbs, neck + 0.45 * head * ahead, barbs[0]])]
    return Graphic(lines, _along(_points(shaft), _SPOTS), [barbs])


def defence(line: Sequence[complex], facing: complex) -> Graphic:
    """A line with teeth toward the enemy. A single hex is held all round."""
    if len(line) == 1:
        course, spots = line[0] + 1.2 * _circle().conj(), line[0] + np.array([-2.2j, 2.2j])
    else:
        course = _with_enemy_on_left(line, facing)
        spots = _beside(course, _AHEAD + 1.2, -1.6, _AHEAD + 2.4)
        course = course + _AHEAD * _left_of(course)
    count = int(np.clip(_length(course) / _TOOTH, 2, 150))
    starts, ends = (_along(course, (np.arange(count) + share) / count) for share in (0.2, 0.8))
    teeth = [
        np.array([a, (a + b) / 2 + 0.5j * _unit(b - a), b, a]) for a, b in zip(starts, ends, strict=True)
    ]
    return Graphic({"position": [course], "solid": teeth}, spots)


def screen(line: Sequence[complex], facing: complex) -> Graphic:
    """Two arrows with a lightning's kink, which run outward from the middle."""
    course = _with_enemy_on_left(_at_least_a_line(line, facing), facing)
    left = _left_of(course)
    course, arrows = course + _AHEAD * left, []
    kink = min(0.08, 0.45 / _length(course))
    for way in (1, -1):
        inner = _along(course, 0.5 + way * np.linspace(0.04, 0.27 + kink, 6)) + 0.35 * left
        outer = _along(course, 0.5 + way * np.linspace(0.27 - kink, 0.5, 6)) - 0.35 * left
        arrows.append(np.concatenate([inner, outer]))
    heads = [_head(arrow) for arrow in arrows]
    return Graphic(
        {"position": arrows, "solid": heads}, _beside(course, 1.3, -2), [head[[1, 0, 2]] for head in heads]
    )


def assembly_area(centre: complex, radius: float) -> Graphic:
    ring = _circle()
    oval = centre + radius * (1.35 * ring.real + 0.9j * ring.imag)
    return Graphic({"axis": [oval]}, centre + np.array([-1j, 1j]) * (0.9 * radius + 0.5))


def withdrawal(origin: complex, line: Sequence[complex], facing: complex) -> Graphic:
    """Arrows from the way that the formation comes, back to a dashed line."""
    course = _with_enemy_on_left(_at_least_a_line(line, facing), facing)
    middle = _along(course, np.array([0.5]))[0]
    back = middle - origin if abs(middle - origin) > 2 else -2.5 * _left_of(course)
    # In a general retreat, arrows of the whole way would cover the map.
    back = _unit(back) * min(abs(back), 5)
    ends = _along(course, np.array([0.15, 0.5, 0.85] if _length(course) > 6 else [0.25, 0.75]))
    arrows = [np.array([middle - back + 0.7 * (end - middle), end - 0.3 * _unit(back)]) for end in ends]
    heads = [_head(arrow) for arrow in arrows]
    lines = {"line to reach": [course], "position": arrows, "solid": heads}
    return Graphic(lines, _beside(course, -1.2, 1.2), [head[[1, 0, 2]] for head in heads])


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1j


def _circle() -> Points:
    return np.asarray(np.exp(2j * np.pi * np.linspace(0, 1, 33)))


def _line(points: Points) -> shapely.LineString:
    return shapely.LineString(np.column_stack([points.real, points.imag]))


def _points(line: shapely.Geometry) -> Points:
    return np.asarray(shapely.get_coordinates(line) @ [1, 1j])


def _length(points: Points) -> float:
    return float(abs(np.diff(points)).sum())


def _along(points: Points, shares: NDArray[np.floating]) -> Points:
    travelled = np.r_[0, np.cumsum(abs(np.diff(points)))]
    return np.asarray(np.interp(shares * travelled[-1], travelled, points))


def _rounded(corners: Sequence[complex]) -> Points:
    """Chaikin's corner cutting, which keeps both ends."""
    points = np.array(corners)
    for _ in range(3 if len(points) > 2 else 0):
        cuts = np.column_stack([0.8 * points[:-1] + 0.2 * points[1:], 0.2 * points[:-1] + 0.8 * points[1:]])
        points = np.r_[points[0], cuts.ravel()[1:-1], points[-1]]
    return points


def _left_of(course: Points) -> complex:
    return 1j * _unit(course[-1] - course[0])


def _beside(course: Points, *leftward: float) -> Points:
    return np.concatenate([_along(course, _SPOTS[:3]) + step * _left_of(course) for step in leftward])


def _with_enemy_on_left(line: Sequence[complex], facing: complex) -> Points:
    course = _rounded(line)
    if abs(course[-1] - course[0]) < _length(course) / 3:
        # It nearly closes, so the enemy is outside.
        return course[::-1] if (course.conj() * np.roll(course, -1)).imag.sum() > 0 else course
    return course if (_left_of(course) / facing).real >= 0 else course[::-1]


def _at_least_a_line(line: Sequence[complex], facing: complex) -> Sequence[complex]:
    return line if len(line) > 1 else [line[0] + 2.5j * facing, line[0] - 2.5j * facing]


def _head(arrow: Points) -> Points:
    tip, ahead = arrow[-1], _unit(arrow[-1] - arrow[-2])
    return np.asarray(tip + ahead * np.array([0.25, -0.6 + 0.36j, -0.6 - 0.36j, 0.25]))
