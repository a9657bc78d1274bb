import json
import socket
import sys

import numpy as np
import osmnx
import pytest
import rasterio
import shapely

import lab
from lab.geo.download import download_layers, service
from lab.geo.download.coast import sea
from tests.geo.map_servers import BAY, fill_bay, map_servers

pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")
INLAND = (-70.98, -33.2, -70.85, -33.08)


@pytest.fixture
def world(monkeypatch):
    monkeypatch.setattr(service, "PAUSES", (0.01, 0.01))
    with map_servers() as world:
        yield fill_bay(world)


@pytest.fixture
def fetch(world, tmp_path):
    def fetch(bounds=INLAND, hex_km=2, **options):
        defaults = {**world.options, "cache": tmp_path, "progress": lambda *_: None}
        return download_layers(bounds, hex_km, **defaults | options)

    return fetch


def test_a_download_becomes_a_credited_board_with_its_sea_island_and_heights(fetch):
    steps = []
    with pytest.warns(lab.LabWarning, match="none of these in this area: marsh"):
        layers = fetch(BAY, progress=lambda share, text: steps.append(share))
    board = lab.Board.from_layers(BAY, 2, **layers, thresholds={"rise": 1000})
    expected = {
        (-71.1, -33.2): "water",
        (-71.19, -33.0): "clear",  # the island
        (-70.855, -33.15): "forest",
        (-70.8, -33.2): "clear",  # its clearing
        (-70.815, -32.915): "water",
        (-70.8, -33.04): "clear",  # a wide river is no lake
    }
    assert {at: board.terrain_at(board.hex_at(lon=at[0], lat=at[1])) for at in expected} == expected
    assert board.terrain_at(board.find("Peñablanca")) == "town"
    assert set(board.sides_of("river").values()) == {"Río Claro"}
    assert len(layers["rail"][0]) == 1
    assert sorted(layers["roads"][0].kind) == ["motorway", "primary"]
    lon = board.grid.to_lon_lat(board.grid.centres)[:, 0]
    assert np.allclose(board.elevation, np.maximum(0, 1000 * (lon + 71)), atol=6)
    assert [("Copernicus" in c, "OpenStreetMap" in c) for c in board.credits] == [
        (True, False),
        (False, True),
    ]
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, 1)


def test_a_second_download_asks_the_servers_nothing(fetch, world):
    first = fetch()
    world.requests.clear()
    assert fetch()["roads"][0].equals(first["roads"][0])
    assert world.requests == []


def test_open_sea_is_flat_water(fetch):
    bounds = (-75.4, -33.4, -75.2, -33.2)
    with pytest.warns(lab.LabWarning, match="open sea"):
        board = lab.Board.from_layers(bounds, 2, **fetch(bounds))
    assert board.terrain_mask("water").all()
    assert not board.elevation.any()


def test_narrower_tiles_of_the_far_north_join_without_a_seam(fetch, world):
    for name, west, south, width in [
        ("N69_00_W001_00", -1, 69, 60),
        ("N69_00_E000_00", 0, 69, 60),
        ("N70_00_W001_00", -1, 70, 40),
        ("N70_00_E000_00", 0, 70, 40),
    ]:
        world.tile(name, west, south, lambda lon, lat: 500, width)
    layers = fetch((-0.3, 69.9, 0.3, 70.1), layers=["elevation", "water"])
    with rasterio.open(layers["elevation"][0]) as raster:
        assert np.allclose(raster.read(1), 500)
    assert "water" not in layers


@pytest.mark.parametrize(("layer", "status"), [("rail", 429), ("rail", 504), ("elevation", 503)])
def test_a_busy_server_is_tried_again_and_then_given_up(fetch, world, layer, status):
    world.faults = [(status, b"busy")] * 5
    with pytest.raises(lab.LabError, match=rf"is busy \(HTTP {status}\)"):
        fetch(layers=[layer])
    assert len(world.requests) == 3
    assert len(fetch(layers=[layer])[layer]) == 1


@pytest.mark.parametrize(
    ("layer", "answer", "cause"),
    [
        ("rail", json.dumps({"elements": [], "remark": "runtime error: Query timed out"}), "Query timed out"),
        ("rail", "<html>Sign in to the hotel's network</html>", "did not answer as an Overpass server"),
        ("elevation", "<html>Sign in to the hotel's network</html>", "other than a whole GeoTIFF"),
    ],
)
def test_a_false_success_is_neither_used_nor_kept(fetch, world, layer, answer, cause):
    world.faults = [(200, answer.encode())]
    with pytest.raises(lab.LabError, match=cause):
        fetch(layers=[layer])
    assert len(fetch(layers=[layer])[layer]) == 1


@pytest.mark.parametrize("layer", ["rail", "elevation"])
def test_an_absent_server_is_named(fetch, layer):
    # Bound and not listening, so that the port is ours and refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(lab.LabError, match=f"{url} cannot be reached"):
            fetch(layers=[layer], overpass_url=url, elevation_url=url)


def test_a_wrong_address_or_a_lost_tile_does_not_pass_for_sea(fetch, world):
    with pytest.raises(lab.LabError, match="address is wrong"):
        fetch(layers=["elevation"], elevation_url=f"{world.url}/elsewhere")
    with pytest.raises(lab.LabError, match="HTTP 404"):
        fetch(layers=["rail"], overpass_url=f"{world.url}/elsewhere")
    world.withheld = set(world.tiles)
    with pytest.raises(lab.LabError, match="lists the tile"):
        fetch(layers=["elevation"])


def test_what_cannot_work_is_refused_before_any_request(fetch, world, monkeypatch):
    for options, cause in [
        ({"bounds": (0, 40, 20, 55), "hex_km": 20}, "at most 120"),
        ({"bounds": (0, 40, 7, 47), "hex_km": 20}, "requests to OpenStreetMap"),
        ({"bounds": (179, 0, -179, 1)}, "antimeridian"),
        ({"layers": ["woods"]}, "no layer to download"),
        ({"overpass_url": "my server"}, "not a server's address"),
    ]:
        with pytest.raises(lab.LabError, match=cause):
            fetch(**options)
    monkeypatch.setitem(sys.modules, "osmnx", None)
    with pytest.raises(lab.LabError, match=r"scenario-lab\[online\]"):
        fetch()
    assert world.requests == []
    assert fetch(layers=["elevation"])["elevation"]


def test_the_environment_names_the_servers_and_osmnx_is_left_as_it_was(world, tmp_path, monkeypatch):
    monkeypatch.setenv("SCENARIO_LAB_OVERPASS_URL", f"{world.url}/api/interpreter")
    monkeypatch.setenv("SCENARIO_LAB_ELEVATION_URL", f"{world.url}/dem/")
    monkeypatch.setenv("SCENARIO_LAB_CACHE", str(tmp_path))
    before = dict(vars(osmnx.settings)), socket.getaddrinfo
    assert set(download_layers(INLAND, layers=["elevation", "rail"])) == {"elevation", "rail", "credits"}
    assert (vars(osmnx.settings), socket.getaddrinfo) == before
    assert len(list(tmp_path.iterdir())) == 2


def test_the_sea_lies_right_of_the_coast_and_a_broken_coast_is_reported():
    northward = shapely.LineString([(0.25, -1), (0.25, 2)])
    assert [shape.area for shape in sea([northward], (0, 0, 1, 1))[0]] == [0.75]
    assert [shape.area for shape in sea([northward.reverse()], (0, 0, 1, 1))[0]] == [0.25]
    shapes, notes = sea([shapely.LineString([(0.25, -1), (0.25, 0.5), (0.3, 0.6)])], (0, 0, 1, 1))
    assert shapes == []
    assert "is broken" in notes[0]
