"""The relief of the Khalkhin Gol valley, reconstructed.

The survey has cells of 3 km, which miss the escarpment and put the valley floor beside the river.
So its uplands are kept, and the landforms of the period layers are cut into them.
"""

from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import rasterio
from rasterio.features import rasterize
from rasterio.fill import fillnodata
from rasterio.transform import from_bounds
from rasterio.warp import Resampling, reproject
from scipy import ndimage

BOUNDS = (118.38, 47.58, 118.84, 47.94)
SHAPE = (400, 345)
PIXEL_KM = 0.1
# The river's height at the south and north edges, from the lowest cells of the survey.
RIVER_METRES = {47.58: 682, 47.70: 670, 47.82: 658, 47.94: 636}
# Survey cells lower than this lie in the valley, wherever they put it.
LOWEST_UPLAND_METRES = 704
SUMMIT_METRES, DUNE_METRES, KHAILASTYN_METRES = 14, 3.2, 26


def valley_relief(folder: Path) -> tuple[Any, Any]:
    transform = from_bounds(*BOUNDS, *SHAPE[::-1])

    def burn(*names: str) -> Any:
        shapes = [shape for name in names for shape in gpd.read_file(folder / f"{name}.geojson").geometry]
        return rasterize(shapes, SHAPE, transform=transform).astype(bool)

    def km_from(pixels: Any) -> Any:
        return ndimage.gaussian_filter(ndimage.distance_transform_edt(~pixels) * PIXEL_KM, 1)

    def ease(share: Any) -> Any:
        share = np.clip(share, 0, 1)
        return share * share * (3 - 2 * share)

    upland = np.zeros(SHAPE, np.float32)
    with rasterio.open(folder / "modern" / "elevation.tif") as survey:
        cells = survey.read(1)
        cells = fillnodata(cells, cells >= LOWEST_UPLAND_METRES)
        source = {"src_transform": survey.transform, "src_crs": survey.crs}
        reproject(
            cells, upland, **source, dst_transform=transform, dst_crs=survey.crs, resampling=Resampling.cubic
        )
    upland = ndimage.gaussian_filter(upland, 9)

    latitudes = np.linspace(BOUNDS[3], BOUNDS[1], SHAPE[0])[:, None]
    floor = np.interp(latitudes, list(RIVER_METRES), list(RIVER_METRES.values()))
    floor = floor + 1.5 * km_from(burn("1939/rivers"))
    # The ground climbs out of the valley within 500 m at the escarpment, and over 3.5 km elsewhere.
    slope_km = 0.5 + 3 * ease((km_from(burn("period/escarpments")) - 1) / 1.8)
    risen = ease(km_from(burn("period/valley")) / slope_km)
    upland -= KHAILASTYN_METRES * (1 - ease(km_from(burn("period/rivers")) / 1.6))
    upland += SUMMIT_METRES * (1 - ease(km_from(burn("period/heights")) / 1.4))

    # Hummocks say "dune country". No single one is real.
    hummocks = ndimage.gaussian_filter(np.random.RandomState(1939).standard_normal(SHAPE), (1.6, 2.6))
    upland += DUNE_METRES * hummocks / hummocks.std() * ndimage.gaussian_filter(burn("period/dunes") * 1.0, 4)
    return (floor + risen * np.maximum(upland - floor, 0)).round(1).astype(np.float32), transform
