"""Sampled studies, measures, stopping, and the chance of winning along a game."""

import csv

import numpy as np
import pytest

import lab
from lab.study import Range, delay_range, losses_of, remove, strength_range, time_taken
from lab.study.result import Job, Result
from lab.study.study import plan_study
from tests.study.skirmish import BOTS, Here, skirmish, study

# No gun, horse or hill is in the skirmish, so only the first of these can matter.
PLANTED = {
    "artillery_range": (2, 8),
    "Garrison": strength_range("Garrison", 0.2, 2),
    "hill_attack": (0.3, 1.0),
    "frozen_rivers": [False, True],
}


@pytest.fixture(scope="module")
def sampled():
    return study(games=96, ranges=PLANTED, measures={"Guard lost": losses_of("Guard")})


def test_the_ranking_finds_the_planted_cause(sampled):
    first = sampled.effects("Blue").iloc[0]
    assert (first.factor, first.kind, first.clear, first.effect < 0) == ("Garrison", "main", True, True)
    assert "Blue’s win rate depends most on Garrison: strength ×0.2 to 2 (−" in str(sampled)
    assert sampled.effects("Guard lost").iloc[0].factor == "Garrison"
    assert 'alt="What matters most"' in sampled._repr_html_()


def test_each_game_has_its_own_values_and_opens_with_them(sampled, tmp_path):
    games = sampled.games
    assert set(games.artillery_range) == set(range(2, 9))
    assert games.frozen_rivers.sum() == 48
    assert games.hill_attack.between(0.3, 1).all()
    game = sampled.game(5)
    assert game.scenario.params["hill_attack"] == games.hill_attack[5]
    assert game.scenario.units["r1"].strength == int(6 * games.Garrison[5] + 0.5)
    with sampled.to_csv(tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert float(list(csv.DictReader(file))[5]["Garrison"]) == games.Garrison[5]


def test_a_longer_study_keeps_the_games_of_a_shorter_and_other_ranges_do_not(tmp_path):
    ranges, path, executor = {"Reserve": delay_range("Reserve", 0, 9)}, tmp_path / "a.jsonl", Here()
    short = study(games=3, ranges=ranges, path=path)
    longer = study(games=5, ranges=ranges, path=path, executor=executor)
    assert (executor.played, list(longer.games.Reserve[:3])) == (2, list(short.games.Reserve))
    for options in ({"ranges": {"Reserve": delay_range("Reserve", 0, 8)}}, {"measures": {"t": lambda g: 1}}):
        with pytest.raises(lab.LabError, match="another study"):
            study(games=3, path=path, **{"ranges": ranges} | options)


def made_up(formula, seed, games=400):
    """A study of a, b and c from 0 to 1, whose games are not played: a formula gives their measure."""
    ranges = {name: Range(0, 1, lambda scenario, value: None) for name in "abc"}
    planned = plan_study(skirmish(), games, seed * games, ranges=ranges, measures={"y": len})
    noise, nothing = np.random.default_rng(seed), {"blue": 0, "red": 0}
    rest = {"winner": None, "reason": "", "time": 0, "score": nothing, "losses": nothing}
    for each in planned.seeds:
        y = formula(**planned.cases[0].values(each)) + noise.normal(0, 0.3)
        planned.results[Job(0, each)] = Result(**rest, points={}, fights={}, measures={"y": y})
    return planned.effects("y").fillna("").set_index(["factor", "other", "kind"])


def test_effects_have_the_values_that_a_formula_gives():
    # The halves of a range differ by 1/2, and its middle half is 1/4 nearer to 1/2 than its ends are.
    found = made_up(lambda a, b, c: 4 * a + 8 * (a - 0.5) * (b - 0.5) - 6 * abs(c - 0.5), 0)
    wanted = {("a", "", "main"): 2, ("a", "b", "interaction"): 1, ("c", "", "middle"): 1.5}
    assert set(found.index[:3]) == set(wanted)
    for key, value in wanted.items():
        assert found.effect[key] == pytest.approx(value, abs=0.35)


def test_pure_noise_seldom_gives_a_clear_effect():
    found = [made_up(lambda a, b, c: 0, seed, games=64).xs("main", level="kind") for seed in range(40)]
    assert np.mean([table.clear.any() for table in found]) <= 0.125
    # Two halves of 32 games differ by 0.3 / 4 on average, and three intervals at once take 2.46 of that.
    assert np.mean([table.high - table.effect for table in found]) == pytest.approx(0.185, rel=0.1)


def test_a_factorial_study_is_ranked_too():
    ranked = study(games=10, vary={"frozen_rivers": [False, True], "Garrison": [None, remove("Garrison")]})
    table = ranked.effects("blue").query("kind == 'main'").set_index("factor")
    assert table.effect["frozen_rivers"] == pytest.approx(0)
    assert table.effect["Garrison"] == pytest.approx(1 - ranked.win_rates.rate[0])
    assert table.label["Garrison"] == "Garrison: removed, against as it is"


def test_the_usual_measures_agree_with_the_game():
    measures = {
        "fell": time_taken((3, 3), "Blue"),
        "lost": losses_of("Garrison"),
        "late": lambda g: g.time > 20,
    }
    played = study(games=8, measures=measures)
    games = played.games
    assert list(games.lost) == pytest.approx(list(games.losses_red / 6), abs=1e-4)
    assert list(games.late) == list(games.time > 20)
    assert 0 < games.fell.count() < 8
    row = games.fell.idxmax()
    game = played.game(row)
    for time, there in ((games.fell[row] - 1, False), (games.fell[row], True)):
        game.seek(int(time))
        assert ((3, 3) in set(game.view().units.query("side == 'blue'").hex)) == there
    assert played.means.set_index("measure").games.to_dict() == {
        "fell": games.fell.count(),
        "lost": 8,
        "late": 8,
    }
    assert f"in {games.fell.count()} of 8 games" in str(played)


def test_a_measure_that_gives_no_number_fails_its_game_by_name():
    with pytest.warns(lab.LabWarning, match="The measure 'who' gave 'x'"):
        study(games=1, measures={"who": lambda game: "x"})


def test_it_stops_at_a_precision_and_a_file_resumes_to_the_same_place(tmp_path):
    certain = skirmish()
    certain.remove_units(["r1"])
    # Wilson's interval for n of n is z²/(n + z²) wide: half of it is 0.081 at 20, and 0.057 at 30.
    for _ in range(2):
        executor = Here()
        stopped = study(certain, 40, precision=0.06, path=tmp_path / "a.jsonl", executor=executor)
        assert (len(stopped.games), stopped.complete) == (30, True)
    assert executor.played == 0
    assert "stopped at a precision of 6 points" in str(stopped)
    assert str(study(certain, 2, precision=0.01)).splitlines()[0].endswith("a precision of 1 point.")
    assert "too few for a precision of 2 points" in str(study(certain, 2, precision=0.02))


def test_the_chance_of_winning_jumps_where_the_umpire_removed_the_defender():
    scenario = skirmish()
    scenario.change_unit("r1", strength=12)
    scenario.params["time_limit"] = 60
    scenario.change_unit("b1", arrives=25, strength=1)
    scenario.remove_units(["b2"])
    game = lab.Game(scenario, bots=BOTS)
    game.step(15)
    game.edit("remove", "r1")
    assert game.run().winner == "blue"
    along = lab.run_continuations(game, 8, moments=4, replay_orders=False, executor=Here(), progress=False)
    rates = along.win_rates.query("side == 'blue'")
    assert list(rates.rate) == [float(time >= 15) for time in rates["from"]]
    before, after = rates["from"][rates.rate == 0].max(), rates["from"][rates.rate == 1].min()
    assert f"between 0:{before:02} and 0:{after:02}: Blue’s chance of winning went from 0% to 100%" in str(
        along
    )
    assert list(along.plot_chances().axes[0].lines[0].get_ydata()) == list(rates.rate)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranges": {"sight": (5, 2)}}, "to a larger one"),
        ({"ranges": {"sight": (1.5, 4)}}, "whole number"),
        ({"ranges": {"sight": (-3, 4)}}, "With Sight: -3"),
        ({"ranges": {"sight": (1, 2, 3)}}, "a pair"),
        ({"ranges": {"sihgt": (1, 2)}}, "sihgt"),
        ({"ranges": {"fog": [True]}}, "two values"),
        ({"ranges": {"x": strength_range("Nobody", 1, 2)}}, "Nobody"),
        ({"ranges": {"sight": list(range(1, 70))}}, "At most 60"),
        ({"ranges": {}}, "maps each name"),
        ({"ranges": {"sight": (1, 3)}, "vary": {"fog": [True]}}, "either vary or ranges"),
        ({"measures": {"time": len}}, "column 'time'"),
        ({"measures": {"a": 1}}, "to a function"),
        ({"precision": 5}, "from 0.01 to 0.5"),
    ],
)
def test_bad_options_are_named_before_any_game(options, message):
    with pytest.raises(lab.BadInputError, match=message):
        study(**options)
