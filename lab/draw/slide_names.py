"""The names that a lesson's step must show, whatever the scale."""

from typing import Any

import numpy as np
import shapely

from lab.lessons.names import Place, frame_of, named_places
from lab.lessons.steps import Step
from lab.scenario.scenario import Scenario

# The others are too faint for a class to find, and are written as towns.
_KEEP_THEIR_STYLE = ("city", "summit", "region", "river", "measure")
_SPOTS = 30
# In hexes: the stretch of a line that sets the slope of its name, on each side of it.
_HALF_NAME = 1.5


def place_labels(step: Step, scenario: Scenario) -> list[dict[str, Any]]:
    """In the form of a sheet's labels."""
    grid, labels = scenario.board.grid, []
    view = frame_of(step, grid)
    for place in (place for place in named_places(step, scenario) if view.intersects(place.shape)):
        style = place.kind if place.kind in _KEEP_THEIR_STYLE else "town"
        text = place.name[:1].upper() + place.name[1:] if place.kind == "bridge" else place.name
        labels.append({"text": text, "style": style, **_spots(place, view, grid.hex_km)})
    return labels


def _spots(place: Place, view: shapely.Geometry, hex_km: float) -> dict[str, Any]:
    """A river's name goes as near the middle of the view as it can, and a distance half way along."""
    shown = max(shapely.get_parts(place.shape.intersection(view)), key=shapely.length)
    if not shown.length:
        return {"point": list(shown.coords[0])}
    middles = (np.arange(_SPOTS) + 0.5) / _SPOTS * shown.length
    before, points, after = (
        shapely.line_interpolate_point(shown, np.maximum(0, middles + way * _HALF_NAME * hex_km))
        for way in (-1, 0, 1)
    )
    east, north = (shapely.get_coordinates(after) - shapely.get_coordinates(before)).T
    angles = -np.arctan2(np.where(east < 0, -north, north), abs(east))
    middle = view.centroid if place.kind == "river" else shown.interpolate(0.5, normalized=True)
    order = shapely.distance(points, middle).argsort()
    (x, y, angle), *others = (
        np.column_stack([shapely.get_coordinates(points), angles])[order].round(3).tolist()
    )
    return {"point": [x, y], "angle": angle, "spots": others}
