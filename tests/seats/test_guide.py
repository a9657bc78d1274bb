"""Following a scenario's guide, and writing one."""

import pytest

import lab
from lab.seats.rights import Role
from tests.seats.learner import Learner
from tests.seats.pages import Page


@pytest.fixture
def learner():
    return Learner.of(lab.load_scenario("tutorial-turns"), 1)


def test_a_step_moves_on_only_when_it_is_done_and_a_wrong_click_needs_no_undoing(learner):
    learner.follow(until=2)
    page, grid = learner.page, learner.game.scenario.board.grid
    page.send("select", units=["su-tanks-1"])
    page.send("click", at=grid.cell((9, 7)), unit=None, shift=False)
    assert (learner.guide["index"], learner.guide["aim"]["name"]) == (2, "Armoured cars")
    learner.obey()
    assert (learner.guide["index"], learner.guide["aim"]["at"]) == (2, grid.cell((11, 6)))
    learner.obey()
    assert learner.guide["index"] == 3


def test_the_guide_takes_up_where_a_saved_game_stands(learner, tmp_path):
    learner.follow(until=6)
    again = Learner(Page(lab.load_game(learner.game.save(tmp_path / "a.json")), Role.local()))
    assert again.guide["text"] == learner.guide["text"]


def test_a_late_second_press_skips_nothing_and_the_guide_can_be_put_away(learner):
    for _ in range(2):
        learner.page.send("pass_guide_step", index=0)
    assert learner.guide["index"] == 1
    assert learner.page.send("show_guide", on=False)["guide"] == {"text": ""}
    assert learner.page.send("show_guide", on=True)["guide"]["index"] == 1


def test_every_order_before_the_first_shot_is_taken_by_all_its_units(learner):
    while learner.game.time < 2:
        learner.obey()
        assert not learner.page.refusal


def test_whoever_loses_is_offered_another_try(learner):
    learner.game.run()
    assert learner.guide["ended"] == {"again": {"side": "soviet", "seed": "2"}}


def test_a_designer_writes_a_guide_and_is_warned_when_its_troops_are_gone(tmp_path):
    scenario = lab.Scenario(lab.Board.blank(8, 8))
    scenario.add_unit("guard", side="blue", kind="infantry", at=(3, 6))
    scenario.add_unit("foe", side="red", kind="infantry", at=(7, 0))
    editor = Page(scenario, Role.local())
    editor.send("tab", name="guide")
    editor.send("add_guide_step", kind="order")
    editor.send("set_guide_step", index=0, name="text", value="March <north>.", kind="long")
    editor.send("set_guide_step", index=0, name="text", value=" ", kind="long")
    assert editor.refusal == "A step needs some words."
    saved = lab.load_scenario(scenario.save(tmp_path / "a.json"))
    guide = Learner.of(saved, 1).guide
    assert (guide["text"], guide["aim"]["id"]) == ("March <north>.", "guard")
    del saved.units["guard"]
    assert any("Step 1 of the guide will be left out" in str(each) for each in saved.problems())
