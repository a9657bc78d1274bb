import csv
import io
import random
import re

import numpy as np
import pytest

import lab
from lab.study import delay, intervals, remove, strengthen
from lab.study.tables import as_csv
from tests.study.skirmish import BOTS, skirmish, study


def test_a_row_is_the_game_that_its_seed_and_parameters_give():
    made = study(games=5, seed=3, vary={"table": ["d12", "d6"]})
    assert list(made.games.index) == list(range(10))
    for row, found in made.games.iterrows():
        scenario = skirmish()
        scenario.params["table"] = found.table
        game = lab.Game(scenario, 3 + row % 5, BOTS)
        winner, reason, score = game.run()
        left = sum(unit.strength for unit in game.view().pieces if unit.side == "red")
        assert (found.seed, found.winner, found.reason, found.time) == (game.seed, winner, reason, game.time)
        assert (found.score_blue, found.losses_red) == (score["blue"], 6 - left)
        assert made.game(row).view().to_dict() == game.view().to_dict()
    assert set(made.games.winner) == {"blue", "red"}
    assert made.games.losses_red.any()
    assert (made.points["Enemy strength destroyed", "blue"] == made.games.score_blue).all()


def test_variants_parameters_and_changes_to_units_combine_on_the_same_seeds():
    scenario, short = skirmish(), skirmish()
    short.params["time_limit"] = 2
    vary = {"fog": np.array([True, False]), "Garrison": [None, remove("Garrison")]}
    games = study({"long": scenario, "short": short}, games=2, vary=vary).games
    assert list(games.columns[:4]) == ["variant", "fog", "Garrison", "seed"]
    assert games.groupby(["variant", "fog", "Garrison"]).seed.apply(list).tolist() == [[0, 1]] * 8
    assert set(games.query("variant == 'short'").time) == {2}
    assert set(games.query("variant == 'long' and Garrison == 'removed'").winner) == {"blue"}
    assert "r1" in scenario.units


def test_a_change_strengthens_up_to_the_limit_of_the_rules_and_delays_from_the_arrival():
    scenario = skirmish()
    strengthen("Guard", 2)(scenario)
    strengthen("b2", 0.5)(scenario)
    delay("r1", 5)(scenario)
    delay("Garrison", 3)(scenario)
    # 8 × 2 passes infantry's 12, a leader's 2 doubles, and 1.5 rounds up.
    assert [scenario.units[name].strength for name in ("b1", "bq", "b2")] == [12, 4, 2]
    assert scenario.units["r1"].arrives == 8


def test_units_that_never_came_or_that_left_are_not_losses():
    scenario = skirmish()
    scenario.change_unit("b2", withdraws=2)
    games = study(scenario, games=1, vary={"Garrison": [delay("Garrison", 500)]}).games
    assert games[["losses_blue", "losses_red"]].to_numpy().tolist() == [[0, 0]]


def test_one_figure_of_a_card_can_be_varied_under_the_turn_rules():
    scenario = lab.Scenario(lab.Board.blank(cols=5, rows=5), "wego")
    scenario.params["turns"] = 1
    card = next(iter(scenario.params["cards"]))
    made = study(scenario, games=1, vary={f"cards.{card}.speed": [1, 7]})
    assert [made.game(row).scenario.params["cards"][card]["speed"] for row in (0, 1)] == [1, 7]
    assert made.games.winner.isna().all()
    assert made.win_rates.draws.tolist() == [1] * 4


def test_intervals_agree_with_published_and_worked_values():
    # Wilson's, as scipy's binomtest gives them.
    assert intervals.rate(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert intervals.rate(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    # 20/100 − 10/100 ± 1.96 √((0.3 − 0.01) / 100).
    assert intervals.paired_rates(19, 9, 98) == pytest.approx((10 / 98, -0.0055, 0.2055), abs=1e-4)
    # The deviation is 1, and t is 4.303 with two degrees of freedom.
    assert intervals.mean([1, 2, 3]) == pytest.approx((2, 2 - 2.484, 2 + 2.484), abs=1e-3)


def test_differences_are_taken_seed_for_seed():
    made = study(games=12, vary={"hill_speed": [0.5, 0.6], "time_limit": [22, 2]})
    wins = (made.games.winner[:12] == "blue").sum()
    blue = made.differences.query("side == 'blue'").set_index(["hill_speed", "time_limit", "measure"])
    # There are no hills, so the same dice give the same games, however much those vary.
    assert made.games.score_blue[:12].std() > 0
    assert blue.loc[0.6, 22, "score"][["low", "high", "clear"]].tolist() == [0, 0, False]
    assert blue.loc[0.5, 2, "win rate"][["difference", "clear"]].tolist() == [-wins / 12, True]
    assert made.win_rates.iloc[0][["side", "wins", "rate"]].tolist() == ["blue", wins, wins / 12]
    assert f"Blue’s win rate falls by {wins / 12 * 100:.0f} points" in str(made)
    assert made.endings.games.sum() == 48


def test_the_heat_map_counts_each_hexs_combats():
    made = study(games=3)
    melees = [e.hex for row in range(3) for e in made.game(row).view().events if e.kind == "melee"]
    assert made.fighting.iloc[0][["hex", "combats"]].tolist() == [(3, 3), melees.count("0303") / 3]
    assert made.heat_map().axes[0].collections[0].get_array().sum() == pytest.approx(len(melees) / 3)


def test_names_stay_text_in_the_csv_the_page_and_the_charts(tmp_path):
    labels = ["=1+1", "007", "<b>$\\x$"]
    made = study(dict.fromkeys(labels, skirmish("<script>")), games=1, seed=-1)
    rows = list(csv.DictReader(io.StringIO(made.to_csv(tmp_path / "a.csv").read_text(encoding="utf-8-sig"))))
    assert [row["variant"] for row in rows] == ["'=1+1", "'007", labels[2]]
    assert rows[0]["seed"] == "-1"
    page = made._repr_html_()
    assert "<script>" not in page
    assert "&lt;b&gt;$" in page
    assert page.count("data:image/png") == 3


def test_a_bot_with_a_memory_and_the_global_dice_plays_each_game_afresh():
    class Moody:
        thoughts = 0

        def __call__(self, view):
            self.thoughts += 1
            if self.thoughts == 1 and random.random() < 0.5:
                yield lab.Order("b1", "attack", to=(3, 3))

    bots, before = {**BOTS, "blue": Moody()}, random.getstate()
    whole, part = study(games=12, bots=bots), study(games=6, seed=6, bots=bots)
    assert whole.games[6:].to_numpy().tolist() == part.games.to_numpy().tolist()
    assert set(part.games.winner) == {"blue", "red"}
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "from 1 to"),
        ({"games": 10**9}, "from 1 to"),
        ({"games": "ten"}, "whole number"),
        ({"scenario": "mukden"}, "needs a scenario"),
        ({"vary": {"fgo": [True]}}, "Did you mean 'fog'"),
        ({"vary": {"table": "d6"}}, "a list of values"),
        ({"vary": {"fog": []}}, "no values"),
        ({"vary": {"sight": [2, 2]}}, "read the same"),
        ({"vary": {"sight": [2, -1]}}, "sight cannot be -1"),
        ({"vary": {"sight": range(1, 99), "fort_radius": range(9)}}, "882 combinations"),
        ({"vary": {"sight": range(10**12)}}, "at most"),
        ({"vary": {"infantry_most": [12, 2]}}, "Infantry most: 2. This scenario cannot start"),
        ({"vary": {"seed": [None, remove("b1")]}}, "column 'seed'"),
        ({"vary": {"x": [remove("Gaurd")]}}, "no formation or unit 'Gaurd'"),
        ({"vary": {"x": [strengthen("b2", 1.01)]}}, "changes no unit"),
        ({"bots": {"green": "idle"}}, "no side 'green'"),
        ({"bots": {"blue": "genius"}}, "no bot 'genius'"),
        ({"bots": {"blue": lambda view, held=(x for x in ()): held}}, "cannot be sent"),
        ({"workers": 2}, "just one of"),
        ({"executor": None, "workers": 0}, "from 1 to"),
        ({"executor": 4}, "concurrent.futures.Executor"),
    ],
)
def test_a_mistake_is_named_before_any_game_is_played(options, message):
    with pytest.raises(lab.LabError, match=message):
        study(**options)


def test_renamed_sides_are_shown_by_name_and_keep_their_ids_in_tables(tmp_path):
    scenario = skirmish()
    for side, name in (("blue", "Reds"), ("red", "Whites")):
        scenario.sides[side] = scenario.sides[side].model_copy(update={"name": name})
    vary = {"default_winner": ["blue", "red"], "command_radius.blue": [5]}
    made = study(scenario, 2, vary=vary)
    assert "Default winner: Whites, Command radius (Reds): 5" in str(made)
    assert not re.search(r"\b(blue|red)\b|_blue|_red", str(made) + as_csv(made, ids=False).decode())
    assert set(made.games.default_winner) == {"blue", "red"}
    rows = list(csv.DictReader(io.StringIO(made.to_csv(tmp_path / "a.csv").read_text(encoding="utf-8-sig"))))
    assert [row["winner"] for row in rows] == list(made.games.winner)
    assert [row["winner_name"] for row in rows] == [scenario.sides[side].name for side in made.games.winner]
    assert [int(row["score_Reds"]) for row in rows] == list(made.games.score_blue)
    by_name = {"default_winner": ["Reds", "Whites"], "command_radius.Reds": [5]}
    assert study(scenario, 2, vary=by_name, bots={"reds": "charge", "Whites": "idle"}).results == made.results
