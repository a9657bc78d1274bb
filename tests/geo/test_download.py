import io
import json
import re
import socket
import time
from itertools import product
from math import floor
from types import SimpleNamespace

import numpy as np
import osmnx
import pytest
import rasterio
import shapely

import lab
from lab.geo.download import download_layers, osm, service
from lab.geo.readers.coast import sea
from tests.geo.map_servers import BAY, fill_bay, map_servers

pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")
INLAND = (-70.98, -33.2, -70.85, -33.08)


@pytest.fixture
def world(monkeypatch):
    monkeypatch.setattr(service, "PAUSES", (0.01, 0.01))
    monkeypatch.setattr(service, "RATE_LIMIT_PAUSE", 0.01)
    monkeypatch.setattr(osm, "PACE", (0, 0))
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


@pytest.mark.parametrize(
    ("bounds", "widths"),
    [
        ((122.9, 41.9, 123.1, 42.1), {1200}),
        ((4.9, 49.9, 5.1, 50.1), {1200, 800}),
        ((-0.3, 69.9, 0.3, 70.1), {600, 400}),
        ((-70.1, -50.1, -69.9, -49.9), {1200, 800}),
        # The download ends on the whole degrees, where the last tile stops short.
        ((4.8, 60.02, 4.97, 60.1), {600}),
    ],
)
def test_a_slope_crosses_whole_degrees_without_a_trench(fetch, world, bounds, widths):
    def metres(lon, lat):
        return 2000 + 500 * (lon - bounds[0]) - 700 * (lat - bounds[1])

    world.tiles.clear()
    for west, south in product(*({floor(bounds[i]), floor(bounds[i + 2])} for i in (0, 1))):
        name = f"{'NS'[south < 0]}{abs(south):02}_00_{'EW'[west < 0]}{abs(west):03}_00"
        world.tile(name, west, south, metres)
    assert {rasterio.open(io.BytesIO(tile)).width for tile in world.tiles.values()} == widths
    with rasterio.open(fetch(bounds, 1, layers=["elevation"])["elevation"][0]) as raster:
        lon, lat = raster.xy(*np.indices(raster.shape).reshape(2, -1))
        assert abs(raster.read(1).ravel() - metres(lon, lat)).max() < 2


def test_the_copernicus_notices_stay_with_the_board(fetch, tmp_path):
    board = lab.Board.from_layers(INLAND, 2, **fetch(layers=["elevation"]))
    scenario = lab.Scenario(board, "realtime", {"blue": "south", "red": "north"})
    for kept in (
        lab.load_scenario(scenario.save(tmp_path / "a.json")).board,
        lab.Board.from_geopackage(board.export(tmp_path / "a.gpkg")),
    ):
        assert "all rights reserved" in kept.credits[0]
        assert "do not incur any liability for any use of the Copernicus WorldDEM-90" in kept.credits[0]


def test_a_canal_is_a_river(fetch, world):
    world.way([(-71.0, -33.15), (-70.5, -33.15)], waterway="canal", name="Canal del Sur")
    board = lab.Board.from_layers(INLAND, 2, **fetch(layers=["rivers"]))
    assert "Canal del Sur" in board.sides_of("river").values()


def test_a_town_mapped_as_an_area_is_one_place(fetch, world):
    world.box(-70.97, -33.12, -70.95, -33.1, place="town", name="Outline")
    world.box(-70.97, -33.19, -70.95, -33.17, place="town", name="Both")
    world.node(-70.945, -33.18, place="town", name="Both")
    outer, inner = world.box(-70.92, -33.19, -70.86, -33.13), world.box(-70.9, -33.17, -70.88, -33.15)
    world.multipolygon(outer, inner, place="city", name="Ring")
    world.node(-70.87, -33.14, place="town", name="Suburb")
    layers = fetch(layers=["places"])
    assert sorted(layers["places"][0].name) == ["Both", "Outline", "Ring", "Suburb"]
    board = lab.Board.from_layers(INLAND, 2, **layers)
    assert board.find("Outline") == board.hex_at(lon=-70.96, lat=-33.11)
    assert board.find("Both") == board.hex_at(lon=-70.945, lat=-33.18)
    assert board.terrain_at(board.find("Ring")) == "town"


def test_requests_to_overpass_are_paced_and_name_the_lab(fetch, world, monkeypatch):
    monkeypatch.setattr(osm, "PACE", (0.4, 30))
    fetch((-70.9, -33.05, -70.8, -32.95), layers=["rail"])
    first, second = world.times
    assert second - first >= 0.39
    assert {h[name] for h in world.headers for name in ("User-Agent", "Referer")} == {service.USER_AGENT}


@pytest.mark.parametrize(("retry_after", "seconds"), [("", 30), ("3", 30), ("45", 45)])
def test_too_many_requests_means_half_a_minute_even_for_a_new_download(
    tmp_path, monkeypatch, retry_after, seconds
):
    class StoppedError(Exception):
        pass

    def stop(share, text):
        if found := re.search(r"in (\d+) s", text):
            raise StoppedError(int(found[1]))

    now = time.time()
    monkeypatch.setattr(service, "time", SimpleNamespace(time=lambda: now, monotonic=lambda: 0))
    with map_servers() as world:
        world.faults = [(429, b"", ("Retry-After", retry_after))]
        for _ in range(2):
            with pytest.raises(StoppedError) as stopped:
                download_layers(INLAND, layers=["rail"], **world.options, cache=tmp_path, progress=stop)
            assert seconds <= stopped.value.args[0] <= seconds + 1
    assert len(world.requests) == 1


@pytest.mark.parametrize(("status", "cause"), [(406, "refused"), (403, "refused"), (500, "failed")])
def test_a_refusal_or_a_failure_is_not_blamed_on_the_address(fetch, world, status, cause):
    world.faults = [(status, b"<html></html>")]
    with pytest.raises(lab.LabError, match=rf"{cause} .*HTTP {status}") as error:
        fetch(layers=["rail"])
    assert "address" not in str(error.value)
    assert len(world.requests) == 1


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


def test_what_cannot_work_is_refused_before_any_request(fetch, world):
    for options, cause in [
        ({"bounds": (0, 40, 20, 55), "hex_km": 20}, "at most 120"),
        ({"bounds": (0, 40, 7, 47), "hex_km": 20}, "requests to OpenStreetMap"),
        ({"bounds": (179, 0, -179, 1)}, "antimeridian"),
        ({"layers": ["woods"]}, "no layer to download"),
        ({"overpass_url": "my server"}, "not a server's address"),
    ]:
        with pytest.raises(lab.LabError, match=cause):
            fetch(**options)
    assert world.requests == []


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
