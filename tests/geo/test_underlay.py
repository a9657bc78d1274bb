import base64
import io

import numpy as np
import pytest
import rasterio
from PIL import Image
from pydantic import ValidationError
from pyproj import Transformer
from rasterio.control import GroundControlPoint
from rasterio.transform import from_bounds

import lab
from lab.board.underlay import Underlay
from lab.geo.gridding.area import GridArea
from lab.geo.readers import scan_pictures, scans
from lab.geo.readers.scans import read_underlay, rewarped

SHEET = (-70.4, -53.2, -70.0, -53.0)
GRID = GridArea((-70.5, -53.3, -69.9, -52.9), 2).grid
COLOURS = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 0)]
# A point in the sheet's north-west, north-east, south-west and south-east quarters, near where they meet.
QUARTERS = [(-70.21, -53.095), (-70.19, -53.095), (-70.21, -53.105), (-70.19, -53.105)]
CODES = np.kron([[0, 1], [2, 3]], np.ones((100, 100))).astype(np.uint8)
PIXELS = np.array(COLOURS, np.uint8)[CODES]


def colour_at(underlay, grid, point):
    picture = Image.open(io.BytesIO(underlay.content)).convert("RGBA")
    west, south, east, north = underlay.extent
    x, y = grid.to_plane(point)
    at = ((x - west) / (east - west) * picture.width, (north - y) / (north - south) * picture.height)
    return picture.getpixel(tuple(map(int, at)))


def assert_in_place(underlay, grid=GRID):
    assert underlay.extent == grid.extent
    found = [colour_at(underlay, grid, point) for point in QUARTERS]
    assert np.allclose(found, [(*colour, 255) for colour in COLOURS], atol=25)
    assert colour_at(underlay, grid, (-70.42, -53.1))[3] == 0


def write_tiff(path, bands, palette=None, **place):
    count, height, width = bands.shape
    with rasterio.open(path, "w", "GTiff", width, height, count, dtype=bands.dtype, **place) as raster:
        raster.write(bands)
        if palette:
            raster.write_colormap(1, palette)
    return path


@pytest.fixture
def scan(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "sheet.png")
    return tmp_path / "sheet.png"


@pytest.mark.parametrize("suffix", ["png", "JPG", "tif", "webp"])
def test_a_picture_lies_within_its_corners(tmp_path, suffix):
    Image.fromarray(PIXELS).save(tmp_path / f"sheet.{suffix}")
    assert_in_place(read_underlay(tmp_path / f"sheet.{suffix}", GRID, SHEET))


def test_a_sheet_scanned_on_its_side_is_turned_north_up_by_four_corners(tmp_path):
    Image.fromarray(np.rot90(PIXELS)).save(tmp_path / "side.png")
    corners = [(-70.0, -53.0), (-70.0, -53.2), (-70.4, -53.2), (-70.4, -53.0)]
    assert_in_place(read_underlay(tmp_path / "side.png", GRID, corners))


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PIXELS)).save(tmp_path / "photo.jpg", exif=exif)
    assert_in_place(read_underlay(tmp_path / "photo.jpg", GRID, SHEET))


def test_a_geotiff_needs_no_corners_whether_projected_paletted_or_tied_to_points(tmp_path):
    bands = np.moveaxis(PIXELS, -1, 0)
    x, y = Transformer.from_crs(4326, 32719, always_xy=True).transform(-70.2, -53.1)
    utm = {"crs": "EPSG:32719", "transform": from_bounds(x - 9e3, y - 9e3, x + 9e3, y + 9e3, 200, 200)}
    degrees = {"crs": "EPSG:4326", "transform": from_bounds(*SHEET, 200, 200)}
    ties = [(0, 0, -70.4, -53.0), (0, 200, -70.0, -53.0), (200, 0, -70.4, -53.2)]
    tied = {"crs": "EPSG:4326", "gcps": [GroundControlPoint(*tie) for tie in ties]}
    assert_in_place(read_underlay(write_tiff(tmp_path / "utm.tif", bands, **utm), GRID))
    assert_in_place(read_underlay(write_tiff(tmp_path / "tied.tif", bands, **tied), GRID))
    paletted = write_tiff(tmp_path / "paletted.tif", CODES[None], dict(enumerate(COLOURS)), **degrees)
    assert_in_place(read_underlay(paletted, GRID))


def test_an_underlay_moves_to_another_grid_or_is_gone(scan):
    underlay, other = read_underlay(scan, GRID, SHEET), GridArea((-70.45, -53.15, -70.1, -52.7), 1).grid
    assert_in_place(rewarped(underlay, GRID, other), other)
    assert rewarped(underlay, GRID, GridArea((10, 50, 11, 51), 5).grid) is None


def test_a_large_scan_is_kept_no_finer_than_the_limit(scan, monkeypatch):
    monkeypatch.setattr(scans, "MAX_SIDE", 128)
    assert max(Image.open(io.BytesIO(read_underlay(scan, GRID, SHEET).content)).size) == 128
    monkeypatch.setattr(scan_pictures, "MAX_SCAN_PIXELS", 200 * 200 - 1)
    with pytest.raises(lab.LabError, match="Scale it down"):
        read_underlay(scan, GRID, SHEET)


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        (None, "does not say where it lies"),
        ((-53.2, -70.4, -53.0, -70.0), "wholly outside"),
        ((-70.0, -53.2, -70.4, -53.0), "west < east"),
        ([(-70.4, -53.0), (-70.0, -53.0), (-70.4, -53.2), (-70.0, -53.2)], "clockwise"),
        ("near the bay", "in degrees"),
    ],
)
def test_wrong_corners_are_explained(scan, corners, cause):
    with pytest.raises(lab.LabError, match=cause):
        read_underlay(scan, GRID, corners)


def test_a_cut_off_picture_is_named(scan):
    scan.write_bytes(scan.read_bytes()[:200])
    with pytest.raises(lab.LabError, match=r"Cannot read sheet\.png"):
        read_underlay(scan, GRID, SHEET)


def test_an_underlay_holds_a_picture_and_never_a_link_or_markup():
    markup = base64.b64encode(b"<svg/>").decode()
    for image in ("sheet.png", f"data:image/svg+xml;base64,{markup}", f"data:image/png;base64,{markup}"):
        with pytest.raises(ValidationError, match="must be a WebP"):
            Underlay(name="", image=image, extent=GRID.extent)
