import bz2
import json

import pytest
import shapely
from typer.testing import CliRunner

import lab
from lab.cli import app
from lab.geo.readers.osm_extracts import read_extract
from tests.geo import extracts
from tests.geo.extracts import BOUNDS

DELETED = '<node id="-99" action="delete" lat="50.68" lon="4.36"><tag k="place" v="city"/></node>'
GPX = """<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="x" xmlns="http://www.topografix.com/GPX/1/1">
<wpt lat="50.67" lon="4.39"><ele>120</ele><name>Château &amp; ferme</name></wpt>
<rte><name>Way</name><rtept lat="50.6" lon="4.3"/><rtept lat="50.7" lon="4.3"/></rte>
<trk><name>March</name>
<trkseg><trkpt lat="50.6" lon="4.4"><time>2015-06-18T11:00:00Z</time></trkpt>
<trkpt lat="50.65" lon="4.4"/></trkseg>
<trkseg><trkpt lat="50.68" lon="4.4"/><trkpt lat="50.7" lon="4.4"/></trkseg>
</trk></gpx>"""


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def contents(path):
    layers, bounds = read_extract(path, 0, pytest.fail)
    shapes = {role: sorted(shapely.to_wkt(each.geometry.normalize(), 6)) for role, each in layers.items()}
    return shapes, sorted(layers["places"]["name"]), pytest.approx(bounds)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return contents(written(tmp_path_factory.mktemp("osm") / "a.osm", extracts.xml()))[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a b!c.osm.pbf", extracts.pbf()),
        ("a.osm.bz2", bz2.compress(extracts.xml(inline=True).encode())),
        ("a.osm", extracts.xml(sign="-", ways_first=True, extra=DELETED)),
    ],
    ids=["pbf", "with geometry", "edited and out of order"],
)
def test_an_extract_gives_the_same_shapes_however_it_is_written(tmp_path, plain, name, content):
    shapes, names, bounds = contents(written(tmp_path / name, content))
    assert shapes == plain
    counts = {"rivers": 1, "rail": 1, "roads": 2, "forest": 1, "water": 1, "places": 2, "coast": 2}
    assert {role: len(each) for role, each in shapes.items()} == counts
    assert names == ["Braine-l'Alleud & Lévêque", "Mont-Saint-Jean"]
    assert bounds == BOUNDS


def test_an_extract_is_sorted_into_roles_with_the_detail_that_suits_the_hexes(tmp_path):
    path = written(tmp_path / "a.pbf", extracts.pbf())
    fine, coarse = (lab.Board.from_layers(BOUNDS, km, osm=path) for km in (0.5, 2))
    spots = [(4.44, 50.69), (4.465, 50.672), (4.33, 50.62), (4.35, 50.715), (4.35, 50.68), (4.4, 50.66)]
    terrain = [fine.terrain_at(fine.hex_at(lon=lon, lat=lat)) for lon, lat in spots]
    assert terrain == ["forest", "clear", "water", "water", "clear", "town"]
    assert set(fine.rivers()["name"]) == {"Lasne"}
    assert fine.credits == ("© OpenStreetMap contributors (ODbL)",)
    kinds = [{f.kind for f in board.features if f.role in ("road", "place")} for board in (fine, coarse)]
    assert kinds == [{"primary", "tertiary", "town", "village"}, {"primary", "town"}]
    alone = lab.Board.from_layers(BOUNDS, 2, rail=path)
    assert (alone.rail_links, alone.road_links) == (coarse.rail_links, frozenset())


def test_the_command_grids_an_extract_within_its_own_bounds(tmp_path):
    path = written(tmp_path / "a.osm", extracts.xml())
    done = CliRunner().invoke(app, ["grid", str(tmp_path / "a.json"), "-l", f"osm={path}", "--hex-km", "1"])
    assert done.exit_code == 0, done.output
    board, same = lab.load_scenario(tmp_path / "a.json").board, lab.Board.from_layers(BOUNDS, 1)
    assert board.grid == same.grid
    assert board.terrain_at(board.find("Mont-Saint-Jean")) == "town"
    assert board.terrain_at(board.hex_at(lon=4.35, lat=50.718)) == "water"


def test_ways_that_were_cut_off_and_an_extract_of_elsewhere_are_reported(tmp_path):
    lines = extracts.xml().split("\n")
    cut = "\n".join(n for n in lines if 'lat="50.641" lon="4.5"' not in n and '<way id="10"' not in n)
    with pytest.warns(lab.LabWarning) as warned:
        lab.Board.from_layers((10, 50, 10.1, 50.1), 2, osm=written(tmp_path / "a.osm", cut))
    notes = [str(each.message).split()[1:4] for each in warned if each.category is lab.LabWarning]
    assert list(map(" ".join, notes)) == ["lacks 1 points", "lacks 1 of", "lies wholly outside"]


def test_gpx_has_waypoints_routes_and_each_stretch_of_a_track(tmp_path):
    frame = lab.read_layer(written(tmp_path / "walk.gpx", GPX))
    assert list(zip(frame["layer"], frame["name"], frame.geometry.to_wkt(), strict=True)) == [
        ("waypoints", "Château & ferme", "POINT (4.39 50.67)"),
        ("routes", "Way", "LINESTRING (4.3 50.6, 4.3 50.7)"),
        ("tracks", "March", "LINESTRING (4.4 50.6, 4.4 50.65)"),
        ("tracks", "March", "LINESTRING (4.4 50.68, 4.4 50.7)"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name lon lat\nLa Haye Sainte 4.412 50.678\nHougoumont 4.394 50.671\n",
        "# lon lat name\n4.412 50.678 La Haye Sainte\n4.394 50.671 Hougoumont",
        'lon lat name\n4.412 50.678 "La Haye Sainte"\n4.394 50.671 Hougoumont',
        "Name             Lat      Lon\n-----------------------------\n"
        "La Haye Sainte   50.678   4.412\nHougoumont       50,671   4,394\n",
    ],
)
def test_points_may_be_parted_by_spaces(tmp_path, text):
    frame = lab.read_layer(written(tmp_path / "farms.txt", text))
    found = list(zip(frame["name"], frame.geometry.x, frame.geometry.y, strict=True))
    assert found == [("La Haye Sainte", 4.412, 50.678), ("Hougoumont", 4.394, 50.671)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pbf", extracts.pbf()[:-30], "Is it whole"),
        ("a.pbf", b"\x1a\x05tiles", "not OpenStreetMap"),
        ("a.osm", extracts.xml()[:900], "damaged"),
        ("a.osm", GPX, "another kind, <gpx>"),
        ("a.gpx", GPX.replace('lat="50.67"', 'lat="north"'), "'north' is not a coordinate"),
        ("a.gpx", '<!DOCTYPE gpx [<!ENTITY a "b">]><gpx>&a;</gpx>', "entities"),
    ],
    ids=range(6),
)
def test_a_bad_extract_or_track_is_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(lab.BadInputError, match=rf"{name}.*{cause}"):
        lab.read_layer(written(tmp_path / name, content))


def test_no_layer_can_make_gdal_read_another_file(tmp_path):
    point = {"type": "Point", "coordinates": [4, 50]}
    feature = {"type": "Feature", "properties": {"name": "secret"}, "geometry": point}
    other = written(tmp_path / "other.geojson", json.dumps(feature))
    vrt = f"<OGRVRTDataSource><OGRVRTLayer name='other'><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>"
    vrt += "</OGRVRTDataSource>"
    quoting = written(tmp_path / "a.geojson", json.dumps(feature | {"properties": {"name": vrt}}))
    assert list(lab.read_layer(quoting)["name"]) == [vrt]
    for name, content in {
        "a.osm": f"<osm/>{vrt}",
        "a.gpx": f"<gpx/>{vrt}",
        "a.json": json.dumps(
            {"type": "gdal_streamed_alg", "command_line": f"gdal vector pipeline read {other}"}
        ),
        "b.json": json.dumps(feature | {"crs": {"type": "link", "properties": {"href": str(other)}}}),
    }.items():
        with pytest.raises(lab.BadInputError, match=r"damaged|follows no link"):
            lab.read_layer(written(tmp_path / name, content))


def test_a_zipped_extract_is_not_called_damaged(tmp_path):
    with pytest.raises(lab.BadInputError, match="is a zip file"):
        contents(written(tmp_path / "a.osm.zip", b"PK\3\4"))
