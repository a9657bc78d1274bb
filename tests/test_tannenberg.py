from collections import Counter

import pytest

import lab
from tests.tannenberg import CORPS, KINDS, RIVERS, TOWNS, tannenberg, tannenberg_board


def test_messy_files_give_a_clean_board_and_say_what_was_mended():
    board = tannenberg_board()
    assert (board.cols * 2 * 3**0.5 / 2, board.rows * 2) == pytest.approx((150, 120), abs=3)
    assert board.terrain_mask("water").mean() > 0.1
    assert board.terrain_mask("forest").mean() > 0.15
    assert {board.terrain_at(board.find(town)) for town in TOWNS} == {"town"}
    assert set(board.rivers().name) == set(RIVERS)
    notes = " ".join(note.text for note in board.notes)
    for mended in ("woods.zip: repaired", "water.gpkg: left out", "raster has no data", "to carry a road"):
        assert mended in notes


def test_doubled_and_broken_tracks_are_two_plain_lines_from_edge_to_edge():
    board = tannenberg_board()
    links = Counter(cell for pair in board.rail_links for cell in pair)
    ends = sorted(board.grid.hex(cell).col for cell, count in links.items() if count != 2)
    assert ends == [0, 0, board.cols - 1, board.cols - 1]
    assert not board.terrain_mask("water")[list(links)].any()


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_bots_play_it_to_its_end_with_reinforcements(rules, tmp_path):
    scenario = lab.load_scenario(tannenberg(rules).save(tmp_path / "lakes.json"))
    assert scenario.problems() == []
    game = lab.Game(scenario, seed=1, bots=["west", "east"])
    game.run()
    view = game.view()
    events = Counter(event.kind for event in view.events)
    assert game.outcome is not None
    assert events["arrival"] == len(KINDS) * sum(wait > 0 for _, _, _, wait, _ in CORPS)
    assert events["melee"] + events["fire"] > 5
    assert "water" not in {scenario.board.terrain_at(where) for where in view.units.hex}
