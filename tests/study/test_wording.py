"""What a study and a game's end say must read well, whatever a side is called."""

import pytest

import lab
from lab.base.words import with_subjects
from lab.draw.frame import reason_text, result_text
from lab.study import delay_range
from lab.study.cases import get_param, set_param
from tests.study.skirmish import BOTS, Here, skirmish, study


def unopposed(name):
    """Blue walks onto the objective in every game."""
    scenario = skirmish()
    scenario.sides["blue"] = scenario.sides["blue"].model_copy(update={"name": name})
    scenario.change_unit("r1", at=(0, 0))
    scenario.params["time_limit"] = 40
    return scenario


@pytest.mark.parametrize(
    ("name", "within", "first"),
    [("Soviet", "the Soviets", "The Soviets"), ("Union", "the Union", "The Union"), ("Japan",) * 3],
)
def test_the_winner_is_named_as_a_sentence_needs(name, within, first):
    made = study(unopposed(name), games=1)
    end = made.game(0).view()
    assert result_text(end) == f"Victory for {within}"
    assert reason_text(end) == f"{first} held the objective for 10 s"
    assert f"{first} won 1 and Red 0 of 1" in str(made)
    assert f"1 × {first} won: {first} held the objective" in str(made)
    # A program may match the table with the game.
    assert made.games.reason[0] == end.outcome.reason == f"{name} held the objective for 10 s"


def test_only_a_side_that_does_something_changes():
    said = "Soviet aviation left. Time ran out before Soviet could win"
    assert (
        with_subjects(said, ["Soviet"]) == "Soviet aviation left. Time ran out before the Soviets could win"
    )


def test_a_game_that_was_never_in_doubt_has_no_turning_point():
    game = lab.Game(unopposed("Soviet"), bots=BOTS)
    game.run()
    made = lab.run_continuations(game, 1, moments=2, executor=Here(), progress=False)
    assert str(made).endswith("no turning point: the Soviet chance of winning was already 100% at 0:00.")


def test_a_ranking_gives_a_delays_unit_and_says_when_nothing_differs():
    said = str(study(unopposed("Soviet"), games=12, ranges={"Reserve": delay_range("Reserve", 0, 9)}))
    assert "The Soviet win rate: no change made any difference." in said
    assert "Reserve: delayed by 0 to 9 seconds" in said


@pytest.mark.parametrize(("key", "old"), [("cards.BT-5.speed", 5), ("shells.Soviet", 0), ("turns", 23)])
def test_a_parameter_is_read_where_it_is_set(key, old):
    sides = {"blue": lab.Side(edge="south", name="Soviet", colour="#224488"), "red": "north"}
    scenario = lab.Scenario(lab.Board.blank(3, 3), "wego", sides)
    assert get_param(scenario, key) == old
    set_param(scenario, key, 7)
    assert (get_param(scenario, key), scenario.params["shells.red"]) == (7, 0)
