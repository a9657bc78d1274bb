from itertools import product

import numpy as np
import pytest
from pyproj import Geod
from shapely import LineString, box, get_parts

import lab
from lab.board.raising import raised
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


def ponds(board):
    hexes = board.hexes()
    return len(get_parts(hexes[hexes.terrain == "water"].buffer(1e-4).union_all()))


def land_masses(board):
    hexes = board.hexes()
    return len(get_parts(hexes[hexes.terrain != "water"].buffer(1e-4).union_all()))


def straight(board, a, b):
    return [board.grid.hex(cell) for cell in board.grid.line(board.grid.cell(a), board.grid.cell(b))]


@pytest.mark.parametrize("hex_km", [1.3, 2.1, 3, 4.5])
def test_a_painted_belt_stays_one_barrier_and_no_thicker_than_it_must_be(hex_km):
    old, ground = grid(), grid(hex_km)
    belts = [((col, 0), (col + slant, old.rows - 1)) for col in range(6, 10) for slant in (0, 3)]
    for ends in [*belts, ((0, 7), (old.cols - 1, 7)), ((0, 4), (old.cols - 1, 12))]:
        belt = straight(old, *ends)
        moved, conflicts = regrid(lab.Scenario(old.with_terrain(belt, "water")), ground)
        assert (ponds(moved.board), land_masses(moved.board)) == (1, 2), ends
        assert [c.text for c in conflicts if "of the ground" not in c.text and "off the" not in c.text] == []
        assert len(moved.board.painted) <= 1.35 * len(belt) * max(2 / hex_km, (2 / hex_km) ** 2) + 2


def test_a_painted_lake_keeps_its_size_and_a_belt_still_joins_a_surveyed_one():
    old = grid()
    lake = old.with_terrain(map(old.grid.hex, old.grid.disc(old.grid.cell((10, 8)), 4)), "water")
    assert len(regrid(lab.Scenario(lake), grid(3))[0].board.painted) * 9 == pytest.approx(61 * 4, rel=0.15)
    sea = box(10.3, 49.9, 10.6, 50.4)
    old = grid(water=sea)
    for row in range(5, 9):
        canal = old.with_terrain(
            [(c, row) for c in range(2, 20) if old.terrain_at((c, row)) == "clear"], "water"
        )
        assert ponds(regrid(lab.Scenario(canal), grid(3, water=sea))[0].board) == 1


def test_paint_that_is_cut_and_a_gap_that_closes_are_listed():
    old = grid(1).with_terrain([(col, 14) for col in range(4, 30)], "forest")
    old = old.with_terrain([(16, row) for row in range(2, 28) if row != 14], "water")
    texts = " ".join(conflict.text for conflict in regrid(lab.Scenario(old), grid(4))[1])
    assert "Painted forest is cut in two by water" in texts
    assert "A gap in painted water closes" in texts


@pytest.mark.parametrize("hex_km", [1.3, 3, 4])
def test_a_drawn_bridge_stays_under_its_railway_at_a_bend(hex_km):
    for col, row, turn in product((8, 9, 10), (6, 7, 8), (-4, 4)):
        old = grid().with_river(between_columns(grid(), col))
        old = old.with_rail([(1, row), (col, row), (col, row + turn), (col + 1, row + turn), (18, row)])
        old = old.with_bridge(_hexes(old, old.crossings("rail")), "Iron")
        board = regrid(lab.Scenario(old), grid(hex_km))[0].board
        bridges = board.sides_of("bridge")
        assert bridges.keys() == board.crossings("rail"), (col, row, turn)
        assert "Iron" in bridges.values()


def _hexes(board, pairs):
    return [(board.grid.hex(a), board.grid.hex(b)) for a, b in pairs]


def test_a_way_over_a_drawn_river_with_no_bridge_is_worth_a_look_on_any_grid():
    board = grid(**LAYERS).with_rail([(8, 3), (14, 3)])
    scenario = lab.Scenario(board.with_river(between_columns(board, 10)))
    for each in (scenario, regrid(scenario, grid(3, **LAYERS))[0]):
        warnings = [
            problem.text.split()[1] for problem in each.problems() if "with no bridge" in problem.text
        ]
        assert sorted(warnings) == ["railway", "road"]


def test_layers_that_the_old_board_had_not_are_listed():
    _, conflicts = regrid(
        lab.Scenario(grid(roads=LAYERS["roads"], terrain=LAYERS["terrain"])), grid(3, **LAYERS)
    )
    assert [c.text.partition(",")[0] for c in conflicts] == [
        "The new ground has railways that the old had not"
    ]


def test_ground_raised_by_hand_outlasts_layers_with_no_heights_and_other_heights_are_pointed_out():
    bounds = (4.3, 50.62, 4.45, 50.7)
    level = lab.Board.from_layers(bounds, hex_km=0.5)
    scenario = lab.Scenario(raised(level, [(col, 9) for col in range(level.cols)], 25))
    finer, notes = regrid(scenario, lab.Board.from_layers(bounds, hex_km=0.4))
    assert at(finer.board, *level.lon_lat((10, 9))) in finer.board.grid.hex_set(finer.board.elevation > 15)
    assert (finer.board.elevation.min(), notes) == (0, [])
    [note] = regrid(scenario, raised(level, [(0, 0)], 1))[1]
    assert "heights differ by up to 25 m" in note.text


def test_sites_that_meet_keep_the_greater_objective_and_each_contingents_source():
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.add_contingent("Prussians", side="blue")
    scenario.add_supply((1, 1), side="blue")
    scenario.add_supply((1, 1), side="blue", contingent="Prussians")
    scenario.add_objective((4, 4), attacker="blue", name="Farm", deadline=50)
    scenario.add_objective((4, 4), attacker="blue", name="Inn", value=3)
    assert any("several objectives" in problem.text for problem in scenario.problems())
    moved, [note] = regrid(scenario, scenario.board)
    assert [(site.contingent, site.value) for site in moved.sites] == [("", 1), ("Prussians", 1), ("", 3)]
    assert note.text.startswith("The objective Farm") and note.text.endswith("without its terms.")
