"""The sea from OpenStreetMap's coastlines, which run with the land on their left."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely

from lab.geo.readers.roles import Bounds

# In degrees: a hundredth of the precision of OpenStreetMap.
_BESIDE = 1e-9
# A stretch of coast that was drawn backwards must not drain a sea.
_MAJORITY = 0.9


def sea(
    coasts: Any, bounds: Bounds, to_lon_lat: Callable[[Any], Any] = np.asarray
) -> tuple[list[Any], list[str]]:
    """The polygons of sea within some bounds, and a note if the coast does not divide it from the land."""
    box = shapely.box(*bounds)
    # An island that is also tagged as a place comes as a polygon.
    lines = [part.exterior if part.geom_type == "Polygon" else part for part in shapely.get_parts(coasts)]
    lines = [line for line in lines if shapely.get_dimensions(line) == 1]
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([*lines, box.exterior])]))
    faces = faces[shapely.contains(box, shapely.point_on_surface(faces))]
    points, line_of = shapely.get_coordinates(lines, return_index=True)
    steps = np.diff(points, axis=0)
    lengths = np.hypot(*steps.T)
    real = (line_of[1:] == line_of[:-1]) & (lengths > 0)
    middles = (points[:-1] + steps / 2)[real]
    to_left = steps[real, ::-1] * (-1, 1) / lengths[real, None] * _BESIDE

    def shore(offsets: Any) -> Any:
        """How much of the coast has each face on one side."""
        face, step = shapely.STRtree(shapely.points(middles + offsets)).query(faces, "contains")
        return np.bincount(face, lengths[real][step], len(faces))

    dry, wet = shore(to_left), shore(-to_left)
    is_sea, is_land = wet > _MAJORITY * (dry + wet), dry >= _MAJORITY * (dry + wet)
    notes = [
        f"The coastline near lon {lon:.2f}, lat {lat:.2f} is broken, so the sea "
        "there is left as land. Paint it in the editor."
        for lon, lat in to_lon_lat(shapely.get_coordinates(shapely.centroid(faces[~is_sea & ~is_land])))
    ]
    return list(faces[is_sea]), notes
