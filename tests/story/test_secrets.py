"""A side's story tells only what that side knows."""

import json

import pytest

from lab.draw import story
from lab.seats.rights import Role
from lab.story.log import fights
from tests.rules.wego.steppe import loaded, steppe, turn
from tests.seats.pages import Page
from tests.story.battles import crossing, firefight
from tests.story.walks import walk


def whole_story(game, side):
    view = game.view(side)
    count = len(fights(game.rules, view.events))
    steps = [story.step_data(game, step) for fight in range(count) for step in walk(game, side, fight)]
    log = [story.entry(view, i, event) for i, event in enumerate(view.events)]
    assert steps
    page = Page(game, Role.local(side))
    on_map = page.send("engagement", index=fights(game.rules, view.events)[-1][-1], step=99)["engagement"]
    return json.dumps([steps, log, on_map, page.send("story", on=True)["story"]])


def with_unseen_march(rules, far):
    """Far behind Red's front, a reserve marches, or stays."""
    if rules == "realtime":
        game = crossing(("r2", "cavalry", (14, 0), {"formation": "Reserve"}), fog=True)
    else:
        game = firefight(("r2", "tank", (14, 0), {"formation": "Reserve"}))
    if far:
        game.order("r2", "move", to=(8, 0))
    game.step(100 if rules == "realtime" else 2)
    return game


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_what_a_side_cannot_see_changes_no_word_of_its_story(rules):
    marched, stayed = (with_unseen_march(rules, far) for far in (True, False))
    assert whole_story(marched, "blue") == whole_story(stayed, "blue")
    assert whole_story(marched, "red") != whole_story(stayed, "red")


def test_those_who_are_shelled_do_not_learn_where_the_guns_stand():
    game = crossing(fog=True)
    own, enemys = (walk(game, side)[1] for side in ("blue", "red"))
    assert own.causes[0].lines
    assert (enemys.causes[0].lines, enemys.text.partition(".")[0]) == ([], "Enemy guns shelled the defenders")


def test_an_unseen_battery_is_in_no_step_or_despatch_of_its_victims():
    units = (
        ("b", "infantry", (4, 10)),
        ("r", "infantry", (4, 9)),
        ("rg", "artillery", (4, 3), {"name": "Howitzers"}),
    )
    game = turn(loaded(steppe(*units), indirect=1), ("rg", "bombard", (4, 10)))
    assert "Howitzers" in whole_story(game, "red")
    assert "Howitzers" not in whole_story(game, "blue")
    assert [step.arrows for step in walk(game, "blue") if step.title == "Bombardment"] == [[]]
