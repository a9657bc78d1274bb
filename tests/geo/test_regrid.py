import numpy as np
import pytest
from pyproj import Geod
from shapely import LineString, box

import lab
from lab.geo.regrid import bounds_of, regrid, rescaled
from tests.geo.banks import regions
from tests.geo.test_board_edits import between_columns
from tests.geo.test_gridding import BOUNDS, grid, layer, networks

pytestmark = pytest.mark.filterwarnings("ignore:Geometry is in a geographic CRS")
LAYERS = {
    "rail": layer(LineString([(10.1, 50), (10.12, 50.3)])),
    "roads": layer(LineString([(10, 50.05), (10.5, 50.07)])),
    "terrain": {"forest": box(10.3, 50.2, 10.5, 50.3)},
}


def at(board, lon, lat):
    return board.hex_at(lon=lon, lat=lat)


def km_apart(first, a, second, b):
    return Geod(ellps="WGS84").inv(*first.lon_lat(a), *second.lon_lat(b))[2] / 1000


@pytest.fixture(scope="module")
def edited():
    board = grid(**LAYERS)
    road = board.roads().cx[10.3:10.36, :]
    junction = next(h for h in board.rail().a if h.row == 6)
    return (
        board.with_river(between_columns(board, 10), "Alle")
        .with_bridge([((10, 8), (11, 8))], "Mill bridge")
        .with_rail([junction, (9, 6)])
        .without("road", zip(road.a, road.b, strict=True))
        .with_terrain([at(board, 10.4, 50.15)], "marsh")
        .with_label((3, 3), "Mühlen")
        .with_annotation([(2, 2), (6, 2)], "trench")
        .with_thresholds({"forest": 0.2})
    )


@pytest.mark.parametrize("files_at_hand", [True, False])
@pytest.mark.parametrize("hex_km", [0.7, 2, 3.5])
def test_every_kind_of_edit_outlasts_a_new_hex_size(edited, hex_km, files_at_hand):
    ground = grid(hex_km, **LAYERS) if files_at_hand else rescaled(edited, BOUNDS, hex_km)
    moved, conflicts = regrid(lab.Scenario(edited), ground)
    board = moved.board
    assert conflicts == []
    assert len(set(regions(board))) == 2
    assert set(board.rivers().name) == {"Alle"}
    assert "Mill bridge" in set(board.bridges().name)
    assert (networks(board.rail()), networks(board.roads())) == (1, 2)
    assert board.rail().total_bounds[2] > 10.19
    marsh = edited.lon_lat(at(edited, 10.4, 50.15))
    assert board.terrain_at(at(board, *marsh)) == "marsh"
    assert board.terrain_at(at(board, 10.42, 50.26)) == "forest"
    assert km_apart(board, board.find("Mühlen"), edited, (3, 3)) < 0.6 * hex_km
    assert board.thresholds == {"forest": 0.2}
    assert [f.kind for f in board.features if f.role == "annotation"] == ["trench"]


def test_the_same_grid_gives_the_same_board(edited):
    board = regrid(lab.Scenario(edited), grid(**LAYERS))[0].board
    assert {pair: set(s) for pair, s in board.hexsides.items()} == {
        p: set(s) for p, s in edited.hexsides.items()
    }
    assert (board.rail_links, board.road_links) == (edited.rail_links, edited.road_links)
    assert np.array_equal(board.terrain, edited.terrain)


def test_what_does_not_fit_is_listed_and_no_unit_is_lost():
    old = grid(1)
    here = at(old, 10.1, 50.1)
    close = [
        h for h in old.neighbours(here) if at(grid(6), *old.lon_lat(h)) == at(grid(6), *old.lon_lat(here))
    ]
    scenario = lab.Scenario(old.with_terrain([here], "hill").with_terrain(close[:1], "marsh"))
    spots = {"first": here, "foe": close[0], "swimmer": at(old, 10.4, 50.25)}
    for name, where in spots.items():
        scenario.add_unit(name, side="red" if name == "foe" else "blue", kind="infantry", at=where)
    moved, conflicts = regrid(scenario, grid(6, water=box(10.3, 50.2, 10.5, 50.3)))
    texts = " ".join(map(str, conflicts))
    for expected in ("fall in one hex", "swimmer would be in water", "foe would be overstacked"):
        assert expected in texts
    assert all(conflict.hex for conflict in conflicts if "of the ground" not in conflict.text)
    assert (list(moved.units), moved.problems(blocking=True)) == (list(spots), [])

    scenario.add_objective(spots["swimmer"], attacker="blue", name="Far")
    moved, conflicts = regrid(scenario, lab.Board.from_layers((10, 50, 10.2, 50.2), 1))
    assert [str(c).partition(":")[0] for c in conflicts] == [
        "The objective Far is off the new board, and is left out.",
        "swimmer would be off the board",
    ]
    assert (len(moved.units), scenario.units["swimmer"].at) == (3, spots["swimmer"])


@pytest.mark.parametrize(("name", "hex_km"), [("mukden", 3), ("bain-tsagan", 0.6)])
def test_a_shipped_battle_can_be_played_at_another_scale(name, hex_km):
    scenario = lab.load_scenario(name)
    old = scenario.board
    moved, _ = regrid(scenario, rescaled(old, bounds_of(old), hex_km))
    board = moved.board
    for unit in scenario.units.values():
        assert unit.at is None or km_apart(old, unit.at, board, moved.units[unit.id].at) < 2.5 * hex_km
    for terrain in ("hill", "forest", "marsh", "dunes"):
        assert board.terrain_mask(terrain).mean() == pytest.approx(old.terrain_mask(terrain).mean(), abs=0.05)
    assert networks(board.rail()) <= networks(old.rail())
    for site in moved.sites:
        if site.kind == "crossing":
            assert tuple(sorted(map(board.grid.cell, (site.at, site.toward)))) in board.pairs_of("bridge")
        elif site.name == "Mukden":
            assert site.at == board.find("Mukden")
    lab.Game(moved, seed=1).step(1)


@pytest.mark.parametrize("bounds", [BOUNDS, (-60.3, -51.9, -59.6, -51.5), (20, 78, 23, 78.5)])
def test_a_boards_bounds_give_the_same_columns_and_rows(bounds):
    board = lab.Board.from_layers(bounds, 2)
    again = lab.Board.from_layers(bounds_of(board), 2)
    assert (again.cols, again.rows) == (board.cols, board.rows)
    assert bounds_of(board) == pytest.approx(bounds, abs=0.05)


def test_lost_terrain_and_new_stacks_are_listed():
    scenario = lab.Scenario(grid(**LAYERS))
    for row in range(3):
        scenario.add_unit(f"b{row}", side="blue", kind="hq", at=(1, row))
    _, conflicts = regrid(scenario, lab.Board.from_layers(BOUNDS, 6))
    texts = " ".join(problem.text for problem in conflicts)
    assert "Forest goes from" in texts
    assert "now share a hex" in texts
