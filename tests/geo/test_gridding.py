import warnings
from itertools import pairwise

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st
from pyproj import Geod
from rasterio.transform import from_bounds
from shapely import LineString, Point, box

import lab
from tests.geo.banks import regions

BOUNDS = (10.0, 50.0, 10.5, 50.3)
METRE = 1 / 111_200  # in degrees of latitude


def layer(*shapes, **columns):
    return gpd.GeoDataFrame(columns, geometry=list(shapes), crs=4326)


def grid(hex_km=2, **layers):
    return lab.Board.from_layers(bounds=BOUNDS, hex_km=hex_km, **layers)


def raster(path, values, bounds=BOUNDS, **profile):
    height, width = values.shape
    profile = {
        "crs": 4326,
        "transform": from_bounds(*bounds, width, height),
        "dtype": values.dtype,
        **profile,
    }
    with rasterio.open(path, "w", driver="GTiff", height=height, width=width, count=1, **profile) as file:
        file.write(values, 1)
    return path


def networks(links):
    lines = shapely.union_all(links.geometry.buffer(1e-5)) if len(links) else shapely.MultiPolygon()
    return shapely.get_num_geometries(lines)


pytestmark = pytest.mark.filterwarnings("ignore:Geometry is in a geographic CRS")
lons, lats = st.floats(10.02, 10.48), st.floats(50.02, 50.28)


@given(
    st.lists(st.tuples(lons, lats), min_size=1, max_size=6),
    lats,
    lats,
    st.floats(0.7, 4),
    lons,
    st.booleans(),
)
def test_rivers_never_leak(bends, west, east, hex_km, source, in_pieces):
    points = [(10, west), *bends, (10.5, east)]
    main = LineString(points)
    assume(main.is_simple)
    pieces = [LineString(pair) for pair in pairwise(points)] if in_pieces else [main]
    tributary = LineString([(source, 50.3), bends[0]])
    with warnings.catch_warnings(action="ignore"):
        board = grid(hex_km, rivers=layer(*pieces, tributary))
    # The regions that the lines cut the box into, worked out without the grid.
    faces = shapely.get_parts(
        shapely.polygonize([shapely.union_all([main, tributary, box(*BOUNDS).exterior])])
    )
    centres = shapely.points(board.grid.to_lon_lat(board.grid.centres))
    region, owner = regions(board), {}
    for number, face in enumerate(faces):
        for found in set(region[shapely.contains(face.buffer(-0.0005), centres)]):
            assert owner.setdefault(found, number) == number


def test_a_river_through_the_very_centres_of_hexes_gives_two_banks():
    blank = grid()
    course = [blank.lon_lat((8, row)) for row in range(blank.rows)]
    assert len(set(regions(grid(rivers=layer(LineString(course)))))) == 2


def test_a_meander_that_comes_back_leaves_no_hexside():
    a, b = np.array(grid().lon_lat((8, 8))), np.array(grid().lon_lat((8, 9)))
    middle, east = (a + b) / 2, np.array([0.004, 0])
    hook = LineString([middle - east + (0, 0.001), middle + east, middle - east - (0, 0.001)])
    assert grid(rivers=layer(hook)).rivers().empty
    [side] = (
        grid(rivers=layer(LineString([middle - east, middle + east]), name=["Brook"])).rivers().itertuples()
    )
    assert (side.a, side.b, side.name) == ((8, 8), (8, 9), "Brook")


@pytest.mark.parametrize(
    "bounds", [BOUNDS, (-60.3, -51.9, -59.6, -51.5), (20, 78, 23, 78.5), (179.5, -17, 180, -16.6)]
)
def test_every_point_of_the_bounds_has_a_hex_and_hexes_are_true_to_size(bounds):
    board = lab.Board.from_layers(bounds=bounds, hex_km=2)
    for lon, lat in shapely.segmentize(box(*bounds), 0.02).exterior.coords:
        board.hex_at(lon=lon, lat=lat)
    for neighbour in board.neighbours((1, 1)):
        assert Geod(ellps="WGS84").inv(*board.lon_lat((1, 1)), *board.lon_lat(neighbour))[2] == pytest.approx(
            2000, abs=2
        )


def test_rail_clipped_to_the_bounds_runs_from_edge_to_edge():
    board = grid(rail=layer(LineString([(10.1, 50), (10.3, 50.3)])))
    rail = board.rail()
    assert {where.row for where in [*rail.a, *rail.b]} == set(range(board.rows))
    assert networks(rail) == 1


def test_m14_rail_gaps_of_up_to_500_m_are_joined_and_wider_ones_listed():
    def broken(metres):
        return layer(
            LineString([(10.2, 50), (10.2, 50.15)]),
            LineString([(10.2, 50.15 + metres * METRE), (10.2, 50.3)]),
        )

    joined = grid(0.3, rail=broken(480))
    assert (networks(joined.rail()), joined.notes) == (1, ())
    with pytest.warns(lab.LabWarning, match="gap of 90[01] m.*left open"):
        parted = grid(0.3, rail=broken(900))
    assert networks(parted.rail()) == 2
    assert parted.grid.to_lon_lat(parted.notes[0].point) == pytest.approx((10.2, 50.154), abs=0.001)


@given(lats, st.floats(1, 480), st.floats(0.3, 3))
def test_a_branch_that_ends_just_short_of_a_line_joins_it(lat, metres, hex_km):
    main = LineString([(10.2, 50), (10.2, 50.3)])
    branch = LineString([(10.45, 50.1), (10.2 + metres * METRE * 1.55, lat)])
    assert networks(grid(hex_km, rail=layer(main, branch)).rail()) == 1


def test_a_road_beside_a_river_does_not_cross_it():
    river = LineString([(10, 50.1), (10.5, 50.2)])
    board = grid(rivers=layer(river), roads=layer(shapely.affinity.translate(river, 0, 200 * METRE)))
    assert networks(board.roads()) == 1
    assert board.bridges().empty


def test_rail_always_bridges_and_roads_do_unless_bridges_are_given():
    ways = {
        "rivers": layer(LineString([(10, 50.15), (10.5, 50.15)])),
        "rail": layer(LineString([(10.1, 50), (10.1, 50.3)])),
        "roads": layer(LineString([(10.3, 50), (10.3, 50.3)]), LineString([(10.4, 50), (10.4, 50.3)])),
    }
    assert grid(**ways).rivers().bridged.sum() == 3
    with pytest.warns(lab.LabWarning, match="bridge Dry: no river"):
        board = grid(**ways, bridges=layer(Point(10.305, 50.15), Point(10.3, 50.25), name=["Old", "Dry"]))
    [old] = board.bridges().query("name == 'Old'").itertuples()
    assert len(board.bridges()) == 2
    assert (old.a, old.b) in set(zip(board.roads().a, board.roads().b, strict=True))


def test_areas_need_half_a_hex_but_a_village_marks_its_hex():
    board = grid(
        terrain={
            "forest": [box(10, 50, 10.2, 50.3), Point(10.4, 50.2).buffer(0.001)],
            "town": Point(10.4, 50.1).buffer(0.0005),
        },
        water=layer(box(10.25, 50.2, 10.35, 50.3)),
        places=layer(
            Point(10.1, 50.1), Point(10.3, 50.1), name=["Dorf", "Knoll"], kind=["village", "height"]
        ),
    )
    spots = [(10.1, 50.2), (10.4, 50.2), (10.4, 50.1), (10.3, 50.25), (10.1, 50.1), (10.3, 50.1)]
    found = [board.terrain_at(board.hex_at(lon=lon, lat=lat)) for lon, lat in spots]
    assert found == ["forest", "clear", "town", "water", "town", "clear"]
    assert board.find("knoll") == board.hex_at(lon=10.3, lat=50.1)


def test_a_hill_stands_above_its_surroundings_and_a_high_plain_does_not(tmp_path):
    y, x = np.mgrid[-1:1:90j, -1:1:90j]
    path = raster(tmp_path / "dem.tif", (900 + 300 * np.exp(-(x**2 + y**2) / 0.05)).astype("float32"))
    board = grid(elevation=path)
    hexes = board.hexes().set_index("hex")
    top, plain = (hexes.loc[[board.hex_at(lon=lon, lat=50.15)]].iloc[0] for lon in (10.25, 10.02))
    assert (top.terrain, plain.terrain, plain.elevation) == ("hill", "clear", 900)
    assert top.elevation > 1150
    assert set(grid(elevation=path, thresholds={"rise": 500}).hexes().terrain) == {"clear"}


@pytest.mark.parametrize("nodata", [-32768, None])
def test_holes_in_a_raster_make_no_pits_or_cliffs_and_are_reported(tmp_path, nodata):
    heights = np.full((40, 40), 700, "int16")
    heights[10:20, 10:20] = -32768
    with pytest.warns(lab.LabWarning, match="no data for 5"):
        board = grid(elevation=raster(tmp_path / "dem.tif", heights, (10, 50, 10.25, 50.3), nodata=nodata))
    assert set(board.hexes().elevation) == {700}
    assert set(board.hexes().terrain) == {"clear"}


def test_land_cover_is_read_as_igbp_classes(tmp_path):
    board = grid(landcover=raster(tmp_path / "cover.tif", np.array([[4, 11, 12, 13, 17]] * 2, "uint8")))
    found = [board.terrain_at(board.hex_at(lon=10.05 + i / 10, lat=50.15)) for i in range(5)]
    assert found == ["forest", "marsh", "clear", "town", "water"]


def test_a_layer_off_the_map_or_of_the_wrong_shape_is_reported():
    with pytest.raises(lab.LabError, match="swapped"):
        grid(rivers=layer(LineString([(50.1, 10), (50.2, 10.5)])))
    with pytest.warns(lab.LabWarning, match="wholly outside"):
        grid(rivers=layer(LineString([(-100, 10), (-101, 10.5)])))
    with pytest.warns(lab.LabWarning, match="left out 1 of 1 shapes, because rail takes lines"):
        grid(rail=layer(Point(10.2, 50.2)))


def test_empty_layers_give_a_clear_board():
    board = grid(
        **dict.fromkeys(("rivers", "rail", "roads", "bridges", "borders", "water", "places"), layer())
    )
    assert set(board.hexes().terrain) == {"clear"}
    assert board.rail().empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bounds": (179, 0, -179, 1)}, "antimeridian"),
        ({"bounds": (41, 122, 42, 124)}, "order"),
        ({"bounds": BOUNDS, "hex_km": 0.01}, "limit is 300,000"),
        ({"bounds": BOUNDS, "hex_km": 0}, "hex_km"),
        ({"bounds": BOUNDS, "river": "x"}, "Did you mean 'rivers'"),
        ({"bounds": BOUNDS, "terrain": {"lava": []}}, "Choose from: clear"),
        ({"bounds": BOUNDS, "rail": "missing.geojson"}, "no file"),
    ],
)
def test_bad_arguments_say_what_to_do(options, message):
    with pytest.raises(lab.LabError, match=message):
        lab.Board.from_layers(**options)
