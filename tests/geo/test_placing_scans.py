import zipfile

import numpy as np
import pytest
from PIL import Image
from pyproj import CRS, Geod, Transformer
from rasterio.control import GroundControlPoint

import lab
from lab.geo.gridding.area import GridArea
from lab.geo.readers.control_points import by_points
from lab.geo.readers.scans import read_scan
from tests.geo.test_underlay import GRID, PIXELS, SHEET, assert_in_place, colour_at, write_tiff

pytestmark = pytest.mark.filterwarnings("error::lab.LabWarning")
CONIC = "+proj=lcc +lat_1=38 +lat_2=46 +lon_0=123 +lat_0=42 +datum=WGS84"
SIZE = (3600, 3000)
GRATICULE = np.array([(lon, lat) for lon in (119, 123, 127) for lat in (39.5, 42, 44.5)])
WORLD_FILE = "0.002\n0\n0\n-0.001\n-70.399\n-53.0005\n"
TIES = [(0, 0, -70.4, -53.0), (200, 0, -70.0, -53.0), (0, 200, -70.4, -53.2), (200, 200, -70.0, -53.2)]


def printed(lon_lat, crs=CONIC):
    """Where places lie on a sheet of 200 m to a pixel, which was scanned a little askew."""
    to_sheet = Transformer.from_crs(4326, crs, always_xy=True)
    metres = np.transpose(to_sheet.transform(*np.transpose(lon_lat))) - to_sheet.transform(123, 42)
    turned = metres @ (1, 1j) / 200 * np.exp(0.03j)
    return np.column_stack([SIZE[0] / 2 + turned.real, SIZE[1] / 2 - turned.imag])


def worst_km(place, crs=CONIC):
    within = np.stack(np.meshgrid(np.linspace(119, 127, 17), np.linspace(39.5, 44.5, 11)), -1).reshape(-1, 2)
    return np.hypot(*(place.locate(within) * SIZE - printed(within, crs)).T).max() * 0.2


@pytest.mark.parametrize(
    "crs",
    [
        CONIC,
        "+proj=aea +lat_1=38 +lat_2=46 +lon_0=123",
        "+proj=poly +lon_0=123",
        "+proj=bonne +lat_1=45 +lon_0=120",
        "EPSG:32651",
        "EPSG:3857",
        "EPSG:4087",
    ],
)
def test_nine_exact_points_place_a_sheet_of_650_km_whatever_its_projection(crs):
    place = by_points(np.hstack([printed(GRATICULE, crs), GRATICULE]), SIZE)
    assert worst_km(place, crs) < 0.25


def test_a_conic_geotiff_with_nine_points_puts_a_mark_in_its_place(tmp_path):
    pixels, mark = np.full((3, 300, 360), 255, np.uint8), (121.0, 40.5)
    x, y = (printed([mark])[0] // 10).astype(int)
    pixels[:, y, x] = 0
    ties = [
        GroundControlPoint(y, x, *at) for (x, y), at in zip(printed(GRATICULE) / 10, GRATICULE, strict=True)
    ]
    path = write_tiff(tmp_path / "a.tif", pixels, crs="EPSG:4326", gcps=ties)
    grid = GridArea((120.8, 40.4, 121.2, 40.6), 2).grid
    underlay = lab.read_underlay(path, grid)
    assert colour_at(underlay, grid, mark)[0] < 200
    for bearing in range(0, 360, 45):
        assert colour_at(underlay, grid, Geod(ellps="WGS84").fwd(*mark, bearing, 4500)[:2])[0] > 240


def test_clicks_that_are_a_pixel_out_show_that_error_and_a_blunder_stands_out():
    noise = np.random.default_rng(0).normal(0, 1, (9, 2))
    points = np.hstack([printed(GRATICULE) + noise, GRATICULE])
    assert 0.15 < by_points(points, SIZE).error_km < 0.7
    assert worst_km(by_points(points, SIZE)) < 1
    points[5, 0] += 100
    errors = by_points(points, SIZE).errors_km
    assert (np.argmax(errors), max(errors)) == (5, pytest.approx(20, abs=3))


def test_a_map_that_was_never_true_is_stretched_through_its_points_and_never_folds_back():
    places = np.stack(np.meshgrid(np.linspace(119, 127, 7), np.linspace(39.5, 44.5, 7)), -1).reshape(-1, 2)
    drawn = printed(places) + 60 * np.exp(-np.square(places - (122, 42.5)).sum(axis=1) / 2)[:, None]
    place = by_points(np.hstack([drawn, places]), SIZE)
    assert place.locate(places) * SIZE == pytest.approx(drawn, abs=0.01)
    across = place.locate(np.column_stack([np.linspace(90, 156, 200), np.full(200, 42)]))[:, 0]
    assert (np.diff(across) > 0).all()


def test_two_points_or_three_in_a_row_are_enough_for_a_true_sheet_and_one_is_not():
    near = np.array([(123, 42), (123.1, 42.05), (123.2, 42.1)])
    points = np.hstack([printed(near), near])
    for some in (points[::2], points):
        assert by_points(some, SIZE).locate(np.array([123.2, 42])) * SIZE == pytest.approx(
            printed([(123.2, 42)])[0], abs=0.3
        )
    assert by_points(points[::2], SIZE).error_km is None
    for bad, cause in [
        (points[:1], "at least two"),
        ([(1, 2, 3)], "in pixels"),
        ([(0, 0, 5e5, 4e6)] * 2, "degrees"),
    ]:
        with pytest.raises(lab.BadInputError, match=cause):
            by_points(bad, SIZE)


@pytest.fixture
def sheet(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "sheet.png")
    return tmp_path / "sheet.png"


def test_points_are_given_in_code_and_a_bad_one_is_warned_of(sheet):
    assert_in_place(lab.read_underlay(sheet, GRID, points=TIES))
    more = [*TIES, (100, 0, -70.2, -53.0), (0, 100, -70.4, -53.1), (130, 100, -70.2, -53.1)]
    with pytest.warns(lab.LabWarning, match=r"number 7 is [34]\.\d+ km off"):
        lab.read_underlay(sheet, GRID, points=more)


@pytest.mark.parametrize(
    ("name", "world"), [("a.png", "a.pgw"), ("a.JPG", "a.JGW"), ("a.tif", "a.tfw"), ("a.webp", "a.wld")]
)
def test_a_world_file_places_its_picture_loose_or_zipped(tmp_path, name, world):
    Image.fromarray(PIXELS).save(tmp_path / name)
    (tmp_path / world).write_text(WORLD_FILE.replace(".", ","), "utf-8-sig", newline="\r\n")
    with pytest.warns(lab.LabWarning, match="read as degrees"):
        assert_in_place(lab.read_underlay(tmp_path / name, GRID))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / name, name)
        archive.write(tmp_path / world, world)
    assert_in_place(lab.read_underlay(tmp_path / "a.zip", GRID, crs=4326))


def test_a_world_file_in_metres_needs_a_prj_or_a_crs(sheet):
    x, y = Transformer.from_crs(4326, 32719, always_xy=True).transform(-70.2, -53.1)
    sheet.with_suffix(".pgw").write_text(f"90\n0\n0\n-90\n{x - 8955}\n{y + 8955}")
    with pytest.raises(lab.BadInputError, match=r"sheet\.png has no CRS.*\.prj"):
        lab.read_underlay(sheet, GRID)
    assert_in_place(lab.read_underlay(sheet, GRID, SHEET))
    assert_in_place(lab.read_underlay(sheet, GRID, crs="EPSG:32719"))
    sheet.with_suffix(".prj").write_text(CRS(32719).to_wkt("WKT1_ESRI"))
    assert_in_place(lab.read_underlay(sheet, GRID))
    sheet.with_suffix(".pgw").write_text("90\n0\n0\n")
    with pytest.raises(lab.BadInputError, match=r"sheet\.pgw is not a world file"):
        lab.read_underlay(sheet, GRID)


def test_the_points_of_qgiss_georeferencer_place_their_picture(sheet):
    to_web = Transformer.from_crs(4326, 3857, always_xy=True).transform
    rows = ["{},{},{},{},1,0,0,0".format(*to_web(lon, lat), x, -y) for x, y, lon, lat in TIES]
    head = f"#CRS: {CRS(3857).to_wkt()}\nmapX,mapY,sourceX,sourceY,enable,dX,dY,residual"
    sheet.with_suffix(".png.points").write_text("\n".join([head, *rows, "0,0,50,-50,0,0,0,0"]))
    assert_in_place(lab.read_underlay(sheet, GRID))
    assert np.allclose(read_scan(sheet, None, 50, pytest.fail).points, TIES)


def box(west, south, east, north, rotation=0):
    edges = f"<north>{north}</north><south>{south}</south><east>{east}</east><west>{west}</west>"
    return f"<LatLonBox>{edges}<rotation>{rotation}</rotation></LatLonBox>"


def kmz(path, *overlays, link="files/my%20sheet{}.png"):
    with zipfile.ZipFile(path, "w") as archive:
        parts = []
        for number, (pixels, place) in enumerate(overlays):
            with archive.open(f"files/my sheet{number}.png", "w") as file:
                Image.fromarray(pixels).save(file, "PNG")
            parts.append(
                f"<GroundOverlay><Icon><href>{link.format(number)}</href></Icon>{place}</GroundOverlay>"
            )
        spaces = 'xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"'
        archive.writestr("doc.kml", f"<kml {spaces}><Folder>{''.join(parts)}</Folder></kml>")
    return path


QUAD = "<gx:LatLonQuad><coordinates>-70.4,-53.2,0 -70,-53.2 -70,-53 -70.4,-53</coordinates></gx:LatLonQuad>"


@pytest.mark.parametrize(
    "overlays",
    [
        [(PIXELS, box(*SHEET))],
        [(np.rot90(PIXELS, -1), box(*SHEET, 90))],
        [(PIXELS, QUAD)],
        [(PIXELS[:, :100], box(-70.4, -53.2, -70.2, -53)), (PIXELS[:, 100:], box(-70.2, -53.2, -70, -53))],
    ],
    ids=["box", "turned", "quad", "tiles"],
)
def test_a_kmz_places_its_pictures(tmp_path, overlays):
    assert_in_place(lab.read_underlay(kmz(tmp_path / "a.kmz", *overlays), GRID))


@pytest.mark.parametrize(
    ("link", "cause"), [("http://127.0.0.1/a.png", "follows no link"), ("../sheet.png", "does not hold")]
)
def test_a_kmz_cannot_reach_for_a_picture_outside_itself(sheet, link, cause):
    with pytest.raises(lab.BadInputError, match=cause):
        lab.read_underlay(kmz(sheet.with_suffix(".kmz"), (PIXELS, box(*SHEET)), link=link), GRID)


@pytest.mark.parametrize(
    ("scale", "shift", "cause"), [((1, -1), 200, "mirror image"), ((4, 4), 0, "well outside")]
)
def test_points_counted_from_the_bottom_or_on_a_larger_copy_are_pointed_out(tmp_path, scale, shift, cause):
    Image.new("RGB", (200, 200)).save(tmp_path / "a.png")
    points = np.multiply(TIES, (*scale, 1, 1)) + np.array([0, shift, 0, 0])
    with pytest.warns(lab.LabWarning, match=cause):
        lab.read_underlay(tmp_path / "a.png", GridArea((-70.4, -53.2, -70, -53), 2).grid, points=points)
