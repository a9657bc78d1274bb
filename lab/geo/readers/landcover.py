"""The legends of land cover rasters, and which one a file follows."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lab.base.errors import BadInputError, unknown
from lab.board.terrain import TERRAINS
from lab.formats.sheets.encodings import Report
from lab.geo.readers.rasters import Tile
from lab.geo.readers.vector_files import some_of

Classes: TypeAlias = Mapping[str, Collection[int]]


class Legend(NamedTuple):
    """`open` has the codes that are no terrain of ours. `clue` is what such files are called."""

    title: str
    clue: str
    classes: Classes
    open: Collection[int]

    @property
    def codes(self) -> list[int]:
        return [*self.open, *(code for codes in self.classes.values() for code in codes)]


# Where several fit, the earlier is taken.
LEGENDS = {
    # Water is 0 in MCD12C1 and 17 in MCD12Q1.
    "igbp": Legend(
        "MODIS IGBP",
        "igbp|mcd12|modis",
        {"forest": range(1, 6), "marsh": (11,), "town": (13,), "water": (0, 17)},
        (*range(6, 11), 12, 14, 15, 16),
    ),
    "esri": Legend(
        "Esri 10 m",
        r"esri.*(lc|cover)|io.?lulc|^\d\d[a-z]_\d{8}-\d{8}",
        {"forest": (2,), "marsh": (4,), "town": (7,), "water": (1,)},
        (3, 5, 6, 8, 9, 10, 11),
    ),
    "dynamic-world": Legend(
        "Dynamic World",
        "dynamic.?world",
        {"forest": (1,), "marsh": (3,), "town": (6,), "water": (0,)},
        (2, 4, 5, 7, 8),
    ),
    "worldcover": Legend(
        "ESA WorldCover",
        "worldcover",
        {"forest": (10,), "marsh": (90, 95), "town": (50,), "water": (80,)},
        (20, 30, 40, 60, 70, 100),
    ),
    "nlcd": Legend(
        "NLCD",
        "nlcd",
        {"forest": (41, 42, 43), "marsh": (90, 95), "town": (22, 23, 24), "water": (11,)},
        (12, 21, 31, 51, 52, 71, 72, 73, 74, 81, 82),
    ),
    "copernicus": Legend(
        "Copernicus 100 m",
        "lc100|probav",
        {"forest": (*range(111, 117), *range(121, 127)), "marsh": (90,), "town": (50,), "water": (80, 200)},
        (20, 30, 40, 60, 70, 100),
    ),
    "cci": Legend(
        "ESA CCI",
        "esacci|lccs",
        {
            "forest": (50, 60, 61, 62, 70, 71, 72, 80, 81, 82, 90),
            "marsh": (160, 170, 180),
            "town": (190,),
            "water": (210,),
        },
        (10, 11, 12, 20, 30, 40, 100, 110, 120, 121, 122, 130, 140, 150, 151, 152, 153, 200, 201, 202, 220),
    ),
    # Its rasters number the classes from 1 to 44, and its maps with three digits.
    "corine": Legend(
        "CORINE",
        "corine|clc",
        {
            "forest": (23, 24, 25, 311, 312, 313),
            "marsh": (*range(35, 40), 411, 412, 421, 422, 423),
            "town": (1, 2, 111, 112),
            "water": (*range(40, 45), 511, 512, 521, 522, 523),
            "dunes": (30, 331),
        },
        (
            *(*range(3, 23), *range(26, 30), *range(31, 35), *range(121, 125), 131, 132, 133, 141, 142),
            *(211, 212, 213, 221, 222, 223, 231, *range(241, 245), *range(321, 325), *range(332, 336)),
        ),
    ),
}
# What the codes stand for, in the legends whose classes are few.
CLASS_NAMES = {
    "worldcover": dict(
        zip(
            (*range(10, 100, 10), 95, 100),
            [
                "trees",
                "shrubs",
                "grass",
                "crops",
                "built",
                "bare",
                "snow",
                "water",
                "wetland",
                "mangroves",
                "moss",
            ],
            strict=True,
        )
    ),
    "dynamic-world": dict(
        enumerate(["water", "trees", "grass", "flooded", "crops", "shrubs", "built", "bare", "snow"])
    ),
    "esri": dict(
        enumerate(
            [
                "water",
                "trees",
                "grass",
                "flooded",
                "crops",
                "shrubs",
                "built",
                "bare",
                "snow",
                "clouds",
                "range",
            ],
            1,
        )
    ),
}
_FILLS = (0, 255)
_SAMPLE_SIDE = 1024
_LEAST_FIT = 0.9
# MODIS has pixels of about 500 m, or coarser.
_FINEST_IGBP_METRES = 200


def checked_legend(legend: Any, names: Sequence[str] = TERRAINS) -> str | Classes:
    if isinstance(legend, str):
        if legend.lower() not in LEGENDS:
            raise unknown("land cover legend", legend, LEGENDS)
        return legend.lower()
    try:
        classes = {name: [int(code) for code in np.ravel(list(codes))] for name, codes in legend.items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise BadInputError(
            f'landcover_classes is a legend ({", ".join(LEGENDS)}) or lists codes: {{"forest": [10, 20]}}.'
        ) from None
    for name in classes:
        if name not in names:
            raise unknown("terrain", name, names)
    return classes


def sample(tile: Tile) -> Any:
    shape = tuple(min(side, _SAMPLE_SIDE) for side in tile.raster.shape)
    return tile.raster.read(1, out_shape=shape, masked=True).compressed()


def guessed_legend(tile: Tile, report: Report) -> str:
    """The legend that a raster's codes fit. Only codes that must be IGBP's pass without a note."""
    (name, raster, crs), values = tile, sample(tile)
    codes, counts = np.unique(values[np.isfinite(values) & ~np.isin(values, _FILLS)], return_counts=True)
    fit = {key: counts[np.isin(codes, legend.codes)].sum() for key, legend in LEGENDS.items()}
    if max(fit.values()) < _LEAST_FIT * counts.sum():
        raise BadInputError(
            f"{name} has codes such as {_listed(codes[np.argsort(-counts)])}, which fit no known "
            "legend. If it is land cover, reclassify it to one in your GIS, or give its legend with "
            "landcover_classes=."
        )
    fitting = [key for key in LEGENDS if fit[key] == max(fit.values())]
    if named := [key for key in fitting if re.search(LEGENDS[key].clue, name.lower())]:
        return named[0]
    metres = raster.res[0] * (111_000 if crs.is_geographic else 1)
    if fitting[0] == "igbp":
        # CORINE's first codes are all of towns and fields, so no real map has only those.
        fitting = [key for key in fitting if key != "corine"]
        if metres < _FINEST_IGBP_METRES:
            fitting = fitting[1:] + fitting[:1]
        elif fitting == ["igbp"]:
            return "igbp"
    chosen, *others = fitting
    used = _without_fill(np.unique(values), chosen)
    meanings = [
        f"{terrain} {_listed(own)}"
        for terrain, listed in LEGENDS[chosen].classes.items()
        if len(own := used[np.isin(used, list(listed))])
    ]
    report(
        f"{name} does not say which legend it follows, and was read as {LEGENDS[chosen].title}: "
        f"{'; '.join(meanings) or 'all open ground'}."
        + f" Its codes also fit {', '.join(others)}." * bool(others)
        + " If that is wrong, choose its legend with landcover_classes=."
    )
    return chosen


def terrain_bits(
    codes: NDArray[np.float32], legend: str | Classes, terrains: Sequence[str], name: str, report: Report
) -> Any:
    """Each pixel with a bit for each of the `terrains` that it is, or NaN where it has no data."""
    codes = _without_fill(codes, legend)
    known = ~np.isnan(codes)
    if isinstance(legend, str):
        listed = np.isin(codes, LEGENDS[legend].codes)
        if len(strays := np.unique(codes[known & ~listed & ~np.isin(codes, _FILLS)])):
            report(
                f"{name} has codes that {LEGENDS[legend].title} lacks, taken as no data: {_listed(strays)}."
            )
        known, legend = listed, LEGENDS[legend].classes
    bits = np.zeros(codes.shape, np.float32)
    for terrain, own in legend.items():
        bits[np.isin(codes, list(own))] += 2 ** terrains.index(terrain)
    return np.where(known, bits, np.float32(np.nan))


def _without_fill(codes: Any, legend: str | Classes) -> Any:
    """IGBP's water is 0 or 17, by the product. Beside 17, a 0 is the margin that clipping leaves."""
    return np.where(codes == 0, np.nan, codes) if legend == "igbp" and (codes == 17).any() else codes


def _listed(codes: Any) -> str:
    return some_of([f"{code:g}" for code in codes.tolist()])
