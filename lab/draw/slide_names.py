"""Where a lesson's step writes the names of the places that it speaks of."""

import math
from typing import Any

import numpy as np
import shapely

from lab.lessons.names import Place, frame_of, named_places, shape_of
from lab.lessons.steps import Step
from lab.scenario.scenario import Scenario

# The others are too faint for a class to find, and are written as towns.
_KEEP_THEIR_STYLE = ("city", "summit", "region", "river", "measure")
# As shares of the view's width: the room that a line's name wants round it, and half its length.
_ROOM, _HALF_NAME = 0.06, {"river": 0.03, "measure": 0.09}
_SPOTS_TRIED = 200


def place_labels(step: Step, scenario: Scenario) -> list[dict[str, Any]]:
    """As a sheet's labels are. A river is named where it is in view and clear of the troops."""
    grid, places = scenario.board.grid, named_places(step, scenario)
    view = frame_of(step, grid)
    taken = [shape_of(grid, each.line) for each in (*(p for p in step.formations if p.drawn), *step.arrows)]
    taken += [place.shape for place in places if isinstance(place.shape, shapely.Point)]
    labels = []
    for place in (place for place in places if view.intersects(place.shape)):
        if isinstance(place.shape, shapely.Point):
            spot: dict[str, Any] = {"point": list(place.shape.coords[0])}
        else:
            spot = _along(place, view, shapely.GeometryCollection(taken))
            taken.append(shapely.Point(spot["point"]))
        style = place.kind if place.kind in _KEEP_THEIR_STYLE else "town"
        text = place.name[:1].upper() + place.name[1:] if place.kind == "bridge" else place.name
        labels.append({"text": text, "style": style, **spot})
    return labels


def _along(place: Place, view: shapely.Geometry, taken: shapely.Geometry) -> dict[str, Any]:
    width, line = math.sqrt(view.area), shapely.line_merge(place.shape)
    shown = line.intersection(view)
    if not shown.length:
        return {"point": list(shown.centroid.coords[0])}
    half = min(_HALF_NAME[place.kind] * width, shown.length / 2)
    middles = np.linspace(half, shown.length - half, _SPOTS_TRIED)
    parts = shapely.MultiLineString([part for part in shapely.get_parts(shown) if part.length])
    before, points, after = (
        shapely.line_interpolate_point(parts, middles + way * half) for way in (-1, 0, 1)
    )
    chords = shapely.shortest_line(before, after)
    room = shapely.distance(chords, shapely.GeometryCollection([taken, view.boundary]))
    # Room counts most, then a straight stretch, then nearness to the middle of the view.
    score = (
        np.minimum(room, _ROOM * width)
        - abs(2 * half - shapely.length(chords)) / 2
        - shapely.distance(points, view.centroid) / 20
    )
    (x0, y0), (x1, y1) = chords[score.argmax()].coords
    return {
        "point": list(points[score.argmax()].coords[0]),
        "angle": -math.atan((y1 - y0) / (x1 - x0 or 1e-9)),
    }
