"""The terrains, and which one a hex takes from what covers it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lab.base.errors import BadInputError, unknown
from lab.board.hexes import Grid

TERRAINS = ("clear", "hill", "forest", "marsh", "town", "water", "dunes")
# Later ones win, and a designer's own come last. A wooded hill is a hill, which slows more and gives sight.
_PRECEDENCE = ("dunes", "forest", "hill", "marsh", "clear", "water", "town")


def default_thresholds(grid: Grid, names: Sequence[str] = TERRAINS) -> dict[str, float]:
    """The share of a hex that gives it each terrain, and under `rise` the metres that make a hill."""
    return {**dict.fromkeys(names, 0.5), "town": 0.3, "rise": round(45 * math.sqrt(grid.hex_km))}


def checked_thresholds(thresholds: Mapping[str, float], names: Sequence[str] = TERRAINS) -> dict[str, float]:
    if not isinstance(thresholds, Mapping):
        raise BadInputError('Give thresholds by name: {"forest": 0.3, "rise": 80}.')
    for name, value in thresholds.items():
        if name not in (*names, "rise"):
            raise unknown("threshold", name, (*names, "rise"))
        if not isinstance(value, int | float | np.number) or not 0 < value < 1e9:
            raise BadInputError(f"The threshold for {name} must be a number above 0, not {value!r:.60}.")
        if name != "rise" and value > 1:
            raise BadInputError(f"The threshold for {name} is a share of a hex, up to 1, not {value!r}.")
    return {name: float(value) for name, value in thresholds.items()}


def classify(
    grid: Grid,
    coverage: Mapping[str, NDArray[np.float32]],
    thresholds: Mapping[str, float],
    names: Sequence[str] = TERRAINS,
) -> NDArray[np.uint8]:
    """`names` are a board's `terrain_names`."""
    limits = default_thresholds(grid, names) | dict(thresholds)
    terrain = np.zeros(grid.size, np.uint8)
    for name in (*_PRECEDENCE, *names[len(TERRAINS) :]):
        for measure in (name, "rise") if name == "hill" else (name,):
            if measure in coverage:
                terrain[coverage[measure] >= limits[measure]] = names.index(name)
    return terrain
