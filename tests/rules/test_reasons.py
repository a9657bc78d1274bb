from collections import Counter

import pytest

import lab
from lab.draw import story
from tests.rules.realtime.field import attacker, events, field, inf, play
from tests.rules.wego.steppe import loaded, steppe, turn
from tests.rules.wego.test_combat import routed
from tests.story.walks import walk


def test_the_exact_odds_agree_with_the_table_and_with_simulation():
    scenario = field(attacker("b", (4, 10), 12), inf("r", (4, 9), 6))
    odds = lab.Game(scenario).view("blue").odds(["b"], (4, 9))
    assert (odds.column, odds.chances[1]["DE"]) == ("2:1", pytest.approx(1 / 12))
    assert odds.chances[3]["DR"] == pytest.approx(4 / 12 * (1 + 5 / 12 + (5 / 12) ** 2))
    games, tally = 300, {1: Counter(), 3: Counter(), 6: Counter()}
    for seed in range(games):
        game, results = lab.Game(scenario, seed), []
        while len(results) < 6 and set(results) <= {"ST"}:
            game.step(20)
            results.append(events(game, "melee")[-1].data["result"])
        for rounds, counts in tally.items():
            counts[results[:rounds][-1]] += 1
    for rounds, chances in odds.chances.items():
        assert sum(chances.values()) == pytest.approx(1)
        for result, p in chances.items():
            assert tally[rounds][result] / games == pytest.approx(p, abs=3.5 * (p * (1 - p) / games) ** 0.5)


def test_the_advice_would_gain_a_column():
    def odds(*more):
        units = [attacker("b", (4, 10), 12), *more]
        return play(*units, inf("r", (4, 9), 6)).view("blue").odds([unit[0] for unit in units], (4, 9))

    assert odds().advice[:2] == ["For 3:1: 3 more strength attacking.", "Or 1 more battery at full effect."]
    assert [odds(attacker("b2", (5, 9), n)).column for n in (2, 3)] == ["2:1", "3:1"]


def test_the_chance_of_a_loss_in_turns_agrees_with_simulation():
    scenario = steppe(("b", "tank", (4, 10)), ("r", "infantry", (4, 8)))
    chance = lab.Game(scenario).view("blue").odds("b", (4, 8)).chances[1]["A loss"]
    hurt = [
        turn(lab.Game(scenario, seed), ("b", "fire", (4, 8))).view().own("r").strength < 6
        for seed in range(300)
    ]
    assert (chance, sum(hurt) / 300) == (0.3125, pytest.approx(0.3125, abs=0.09))


def test_an_engagement_has_its_rounds_its_lit_cell_and_its_bystanders():
    units = attacker("b", (4, 10)), inf("b2", (5, 9)), ("b3", "artillery", (3, 9)), inf("r", (4, 9))
    game = next(
        g
        for seed in range(50)
        if not (g := play(*units, seed=seed)).step(40) and len(events(g, "melee")) == 2
    )
    rounds = [step for step in walk(game, "blue") if step.event]
    assert [step.event.time for step in rounds] == [20, 40]
    details = story.step_data(game, rounds[0])["roll"]
    row, column = details["table"]["lit"]
    assert (details["table"]["header"][column], details["table"]["rows"][row][column]) == ("1:1", "ST")
    assert "6 of 12 faces" in details["table"]["likelihood"]
    assert details["bystanders"] == [
        ("b2", "it is in defensive posture"),
        ("b3", "only infantry and cavalry attack"),
    ]
    glossary = dict(details["glossary"])
    assert list(glossary)[:3] == ["friends nearby (M10)", "offensive posture (M10)", "AE"]
    assert glossary["AR"] == "The attackers retreat."


def why(game, unit_id, side):
    return {answer.question: answer.text for answer in game.view(side).why(unit_id)}


def test_a_real_time_unit_says_why():
    game = play(
        attacker("b", (4, 10)),
        inf("r", (4, 9)),
        ("bg", "artillery", (8, 20)),
        command_radius=5,
        wagon_range=4,
    )
    game.order("r", "move", to=(4, 2))
    answers = why(game, "b", "blue")
    assert "no leader covers it" in answers["Why not attacking?"]
    assert "27 hexes away and covers 5" in answers["Why out of command?"]
    assert "would need 19.0 hexes, and reach 4" in answers["Why out of supply?"]
    assert "no order" in why(game, "bg", "blue")["Why not firing?"]
    assert "7 hexes to go" in why(game, "r", "red")["Why not arrived?"]
    with pytest.raises(lab.IllegalOrderError, match="not yours"):
        game.view("blue").why("r")


def test_a_unit_in_turns_says_why():
    assert "threw 12 against fortitude 7" in why(routed(), "r", "red")["Why suppressed?"]
    units = (
        ("b", "tank", (4, 10), {"held_back": True}),
        ("ba", "tank", (9, 20), {"advance": True}),
        ("bs", "supply", (4, 17)),
    )
    answers = why(loaded(steppe(*units, supplied=False)), "b", "blue")
    assert "7 hexes away" in answers["Why out of supply?"]
    assert "K16" in answers["Why not arrived?"]
    assert "no enemy in sight" in answers["Why no fire?"]


def test_a_unit_that_fired_in_a_fight_is_not_listed_as_not_counting():
    watchers = ("b", "infantry", (4, 10)), ("b2", "infantry", (4, 10)), ("b3", "infantry", (4, 10))
    game = turn(
        loaded(steppe(*watchers, ("r", "infantry", (4, 7)))), ("b3", "hold_fire", None), ("r", "move", (4, 8))
    )
    rounds = [step for step in walk(game, "blue") if step.event]
    assert [step.event.data["unit"] for step in rounds] == ["b", "b2"]
    assert [[name for name, _ in step.bystanders] for step in rounds] == [["b3"], ["b3"]]
