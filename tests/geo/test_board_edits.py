import numpy as np
import pytest
import shapely
from shapely import LineString, Point, box

import lab
from tests.geo.test_gridding import grid, layer

BLANK = lab.Board.blank(12, 10)


def between_columns(board, col):
    """The hexsides of a line from north to south, east of a column."""
    column = [(col, row) for row in range(board.rows)]
    return [(here, there) for here in column for there in board.neighbours(here) if there.col > col]


def courses(board, role):
    return [LineString(f.points) for f in board.features if f.role == role]


def reloaded(board, tmp_path):
    return lab.load_scenario(lab.Scenario(board).save(tmp_path / "a.json")).board


def test_a_river_drawn_in_any_order_and_in_several_strokes_is_one_course():
    sides = between_columns(BLANK, 4)
    board = BLANK.with_river(sides[::2], "Alle").with_river(sides[1::2], "Alle").with_river(sides[:3])
    [course] = courses(board, "river")
    assert course.length == pytest.approx(len(sides) * 2 / 3**0.5, abs=0.02)
    assert set(board.rivers().name) == {"Alle"}


def test_erasing_part_of_a_drawn_road_leaves_the_rest_of_its_course():
    board = BLANK.with_road([(3, 0), (3, 9)]).without("road", [((3, 4), (3, 5)), ((7, 7), (7, 8))])
    assert len(board.roads()) == 8
    assert [course.length for course in courses(board, "road")] == pytest.approx([8, 8])
    assert board.erased == ()


def test_an_erased_stretch_of_a_real_river_leaves_the_map_with_its_bridge(tmp_path):
    whole = grid(
        rivers=layer(LineString([(10, 50.1), (10.5, 50.2)])),
        rail=layer(LineString([(10.1, 50), (10.1, 50.3)])),
    )
    west = whole.rivers().cx[:10.25, :]
    board = reloaded(whole.without("river", zip(west.a, west.b, strict=True)), tmp_path)
    assert (len(board.rivers()), len(board.bridges())) == (len(whole.rivers()) - len(west), 0)
    left = courses(board, "river")
    assert board.grid.to_lon_lat(shapely.get_coordinates(left))[:, 0].min() == pytest.approx(10.25, abs=0.02)
    assert {f.role for f in board.erased} == {"river", "bridge"}


def test_a_threshold_reclassifies_all_but_painted_hexes_even_after_saving(tmp_path):
    strips = [box(10 + i / 100, 50, 10.004 + i / 100, 50.3) for i in range(50)]
    board = grid(terrain={"forest": strips}).with_terrain([(5, 5)], "clear").with_terrain([(6, 6)], "marsh")
    assert board.thresholds == {"forest": 0.5}
    wooded = reloaded(reloaded(board, tmp_path).with_thresholds({"forest": 0.1}), tmp_path)
    assert wooded.thresholds == {"forest": 0.1}
    assert [wooded.terrain_at(h) for h in [(5, 5), (6, 6), (7, 7)]] == ["clear", "marsh", "forest"]
    assert np.array_equal(wooded.with_thresholds({"forest": 0.5}).terrain, board.terrain)


def test_a_label_names_or_renames_a_hex():
    board = grid(places=layer(Point(10.2, 50.2), name=["Olsztyn"], kind=["city"]))
    where = board.find("Olsztyn")
    named = board.with_label(where, "Allenstein").with_label((1, 1), "Hill 203", "height")
    assert [(f.name, f.kind) for f in named.features] == [("Allenstein", "city"), ("Hill 203", "height")]
    assert named.find("Allenstein") == where
    assert [f.name for f in named.without_label(where).features] == ["Hill 203"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: BLANK.without("canal", []), "Choose from: river"),
        (lambda: BLANK.with_label((0, 0), " "), "needs some text"),
        (lambda: BLANK.with_thresholds({"forest": 30}), "share of a hex"),
        (lambda: BLANK.with_thresholds({"rise": float("nan")}), "above 0"),
    ],
)
def test_a_bad_edit_says_what_to_do(mistake, message):
    with pytest.raises(lab.LabError, match=message):
        mistake()
