"""Lessons made from a game's bookmarks."""

import pytest

import lab
from lab.draw import frame
from lab.draw.slides import slide, slide_sheet


def reopened(lesson, tmp_path):
    return lab.load_lesson(lesson.save(tmp_path / "a.json"))


def river_game():
    """Blue holds a bridge that Red's guns can shell. One Red unit is near, and one far out of sight."""
    board = lab.Board.blank(30, 8, 1).with_river([((4, 3), (5, 3))]).with_bridge([((4, 3), (5, 3))])
    scenario = lab.Scenario(board, "wego", {"blue": "west", "red": "east"})
    scenario.params.update({"crossing_strength": 1, "turns": 30})
    scenario.add_crossing((4, 3), (5, 3), side="blue", name="old bridge")
    scenario.add_unit("watch", side="blue", kind="infantry", at=(3, 3), formation="Watch")
    scenario.add_unit("guns", side="red", kind="artillery", at=(7, 3), formation="Guns")
    scenario.add_unit("far", side="red", kind="infantry", at=(29, 7), name="Secret reserve")
    return lab.Game(scenario)


def test_steps_come_in_order_of_time_and_phase_and_say_whose_view_they_are():
    game = river_game()
    game.step(2)
    game.bookmark("After two turns", "red")
    game.seek(1)
    game.bookmark("After one")
    game.step_phase()
    game.bookmark("Within the second", "blue")
    game.seek(0)
    game.bookmark("At the start", "blue")
    lesson = lab.Lesson.from_game(game)
    assert [(s.title, slide(lesson, i)["lesson"]["record"]) for i, s in enumerate(lesson.steps)] == [
        ("At the start", "From a game, not history: as Blue knew it"),
        ("After one", "From a game, not history: the umpire's view"),
        ("Within the second", "From a game, not history: as Blue knew it"),
        ("After two turns", "From a game, not history: as Red knew it"),
    ]


def test_a_step_keeps_the_fog_the_last_sightings_and_the_broken_bridge(tmp_path):
    game = river_game()
    game.step()
    game.bookmark("Whole", "blue")
    while not game.rules.destroyed_sites(game.view().known):
        game.order("guns", "shell_crossing", target=(5, 3))
        game.step()
    game.order("guns", "move", to=(28, 0))
    while not game.view("blue").markers:
        game.step()
    game.bookmark("Broken", "blue")
    lesson, view = reopened(lab.Lesson.from_game(game), tmp_path), game.view("blue")
    whole, broken = slide(lesson, 0), slide(lesson, 1)
    grid = view.board.grid
    assert "fog" in [overlay["name"] for overlay in slide_sheet(lesson, "game")["overlayTypes"]]
    assert broken["lesson"]["overlays"] == ("fog",)
    assert broken["layers"]["fog"] == frame.overlays(view, ["fog"]) != []
    assert [(m["name"], m["at"]) for m in broken["markers"]] == [("guns", view.markers[0].at)]
    assert [shape for shape in whole["activity"] if shape["style"] == "cut"] == []
    [cut] = [shape for shape in broken["activity"] if shape["style"] == "cut"]
    middle = (grid.centres[grid.cell((4, 3))] + grid.centres[grid.cell((5, 3))]) / 2
    assert cut["point"] == pytest.approx(middle, abs=0.002)
    # All its bookmarks are one side's, so the file is too.
    assert "Secret reserve" not in (tmp_path / "a.json").read_text(encoding="utf-8")


def test_a_sides_step_beside_the_umpires_is_the_same_as_on_its_own(tutorial):
    game = lab.Game(tutorial, 1, ["japan", "russia"])
    game.step(20)
    game.bookmark("Ours", "japan")
    game.bookmark("The truth")
    mixed, alone = (slide(lab.Lesson.from_game(game, side), 0) for side in (None, "japan"))
    assert {**mixed, "lesson": None} == {**alone, "lesson": None}
    assert len(alone["counters"]) < len(slide(lab.Lesson.from_game(game), 1)["counters"])
    assert {shape["side"] for shape in alone["layers"]["supply"]} <= {"japan", None}


def test_a_cut_railway_stops_supply_in_the_step_as_it_did_in_the_game(tutorial):
    game = lab.Game(tutorial)
    game.bookmark("Open")
    rail = sorted({cell for pair in tutorial.board.rail_links for cell in pair})
    game.edit("cut", at=tutorial.board.grid.hex(rail[len(rail) // 2]))
    game.bookmark("Cut")
    lesson = lab.Lesson.from_game(game)
    in_game = [shape for shape in frame.overlays(game.view(), ["supply"]) if shape["style"] != "cut"]
    assert slide(lesson, 0)["layers"]["supply"] != slide(lesson, 1)["layers"]["supply"] == in_game


def test_each_unit_keeps_its_counter_from_step_to_step_though_they_share_a_name():
    scenario = lab.Scenario(lab.Board.blank(8, 8, 1))
    for i in range(3):
        scenario.add_unit(f"b{i}", side="blue", kind="infantry", at=(i, 7), name="Battalion")
    scenario.add_unit("r", side="red", kind="infantry", at=(0, 0))
    game = lab.Game(scenario)
    game.bookmark()
    game.edit("remove", "b0")
    game.bookmark()
    before, after = (
        {c["id"]: c["at"] for c in slide(lab.Lesson.from_game(game), i)["counters"]} for i in (0, 1)
    )
    assert len(before) == 4
    assert after.items() < before.items()


@pytest.mark.parametrize("change", [{"fog": "AAAA"}, {"side": "green"}])
def test_a_viewpoint_that_does_not_fit_its_map_is_refused(change):
    game = river_game()
    game.bookmark("", "blue")
    lesson = lab.Lesson.from_game(game)
    step = lesson.steps[0]
    with pytest.raises(lab.LabError, match=r"fog of step|no side 'green'"):
        lesson.check_step(step.model_copy(update={"viewpoint": step.viewpoint.model_copy(update=change)}))
