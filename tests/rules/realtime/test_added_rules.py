"""The rules that we added. Each is off unless a scenario switches it on."""

import math

import pytest

import lab
from lab.engine.state import Sky
from tests.rules.realtime.field import (
    BLANK,
    attacker,
    corridor,
    events,
    field,
    first_roll,
    inf,
    play,
    seconds_to,
    where,
)

HERE, SOUTH = (4, 10), (4, 11)


def fight(result, *units, fort=False, **params):
    """20 s of an attack whose every roll has one result."""
    scenario = field(*units, **{"step_losses": True, "combat_table": {"1:1": [result]}, **params})
    if fort:
        scenario.add_fort(HERE, side="red")
    game = lab.Game(scenario, 0)
    game.step(20)
    return game


def strengths(game):
    return {u.id: u.strength for u in game.view().pieces if u.id not in ("bq", "rq")}


def score(game):
    return {side: tally.score for side, tally in game.view().known.tallies.items()}


def facts(game, unit_id):
    view = game.view(game.view().known.units[unit_id].side)
    return dict(view.rules.unit_facts(view.known, view.known.units[unit_id], view.side))


def answers(game, unit_id):
    view = game.view(game.view().known.units[unit_id].side)
    return {a.question: a.text for a in view.rules.answers(view.known, view.known.units[unit_id], [])}


@pytest.mark.parametrize(
    ("result", "left"),
    [
        ("ST", {"b1": 6, "b2": 5, "r1": 8, "r2": 3}),
        ("AR", {"b1": 5, "b2": 5, "r1": 8, "r2": 3}),
        ("DR", {"b1": 6, "b2": 5, "r1": 7, "r2": 3}),
        ("AE", {"b1": 6, "b2": 1, "r1": 8, "r2": 3}),
        ("DE", {"b1": 6, "b2": 5, "r1": 4}),
        ("EX", {"b1": 6, "b2": 1, "r1": 4}),
    ],
)
def test_step_losses_wear_units_down_and_count_in_the_score(result, left):
    game = fight(
        result, attacker("b1", SOUTH, 6), attacker("b2", SOUTH, 5), inf("r1", HERE, 8), inf("r2", HERE, 3)
    )
    assert strengths(game) == left
    assert score(game) == {
        "blue": 11 - sum(n for key, n in left.items() if key[0] == "r"),
        "red": 11 - sum(n for key, n in left.items() if key[0] == "b"),
    }
    assert (where(game, "r1") == HERE) == (result in ("ST", "AR", "AE"))


def test_even_odds_still_eliminate_nobody():
    for seed in range(12):
        game = play(attacker("b", SOUTH, 1), inf("r", HERE, 1), step_losses=True, seed=seed)
        game.step(20)
        assert events(game, "melee")[0].data["column"] == "1:1"
        assert strengths(game) == {"b": 1, "r": 1}


def test_carrying_a_fort_costs_the_attacker():
    units = attacker("b", SOUTH, 6), inf("r", HERE, 6)
    assert strengths(fight("DR", *units, fort=True)) == {"b": 5, "r": 5}
    assert strengths(fight("ST", *units, fort=True)) == {"b": 6, "r": 6}


def test_a_shattered_defender_with_no_way_back_surrenders():
    game = fight("DE", attacker("b", SOUTH), inf("b2", (4, 9)), inf("r", HERE, 8), board=corridor())
    assert score(game)["blue"] == 8
    assert list(events(game, "melee")[0].data["fates"]) == ["surrendered"]


def test_a_roll_explains_its_step_losses():
    game = fight("DE", attacker("b", SOUTH), inf("r", HERE, 6))
    (event,) = events(game, "melee")
    explained = dict(game.rules.explain(event))
    assert explained["Roll"].endswith("each defender loses 4 and retreats")
    assert explained["Weakened"] == "r by 4 (M22)"
    assert facts(game, "r")["Losses"] == "4 of 6"


@pytest.mark.parametrize(("infantry", "survivors"), [(6, {"b", "r", "rg", "rl"}), (4, {"b"})])
def test_guns_and_leaders_get_away_when_their_infantry_does(infantry, survivors):
    units = attacker("b", SOUTH), inf("r", HERE, infantry), ("rg", "artillery", HERE), ("rl", "hq", HERE)
    game = fight("DE", *units, escape_hexes=2, gun_escape_hexes=2)
    assert strengths(game).keys() == survivors
    assert where(game, "rg") == where(game, "rl") == where(game, "r")
    assert "rg" not in strengths(fight("DE", *units))


def test_quality_is_a_named_factor():
    roll = first_roll(field(attacker("b", SOUTH, 6), inf("r", HERE, 5), **{"quality.blue": 1.5}))
    assert (roll["attack"], roll["defence"], roll["column"]) == (pytest.approx(10.8), 5, "2:1")
    assert roll["attackers"][0]["modifiers"][0] == {"rule": "M10", "name": "quality", "factor": 1.5}


def test_a_long_march_tires_and_rest_mends_it():
    game = play(inf("b", (4, 28)), tired_after=40, tired_speed=0.5)
    # It is tired as its 40th second begins, with 9/8 of a hex to go at 16 s a hex.
    assert seconds_to(game, "b", (4, 22)) == 39 + 18
    assert answers(game, "b")["Why tired?"].endswith("Needs 20 s of rest (M23).")
    game.step(20)
    assert facts(game, "b")["Fatigue"].startswith("Fresh")


def test_a_melee_tires_twice_as_fast_and_the_tired_fight_worse():
    game = fight("ST", attacker("b", SOUTH, 8), inf("r", HERE, 4), tired_after=40)
    roll = events(game, "melee")[0].data
    assert (roll["attack"], roll["defence"]) == (pytest.approx(8 * 1.2 * 0.75), 3)


def test_an_enemys_fatigue_losses_and_morale_are_not_known():
    game = fight("DE", attacker("b", SOUTH), inf("r", HERE, 8), tired_after=40, shaken_at=0.1, fog=True)
    seen, true = game.view("blue").known, game.view().known
    assert (true.units["r"].fatigue, true.units["r"].morale) == (40, "shaken")
    assert (seen.units["r"].fatigue, seen.units["r"].morale, seen.losses) == (0, "steady", {})
    assert not events(game, "morale", "blue")


def corps(unit):
    return (*unit[:3], {**unit[3], "formation": "Corps"})


def test_a_formation_past_its_limit_stops_attacking():
    units = corps(attacker("b1", SOUTH, 6)), corps(attacker("b2", (15, 20), 6)), inf("r", HERE)
    assert fight("AE", *units, shaken_at=0.34).view().known.units["b2"].morale == "steady"
    game = fight("AE", *units, inf("r2", (15, 18)), shaken_at=0.33)
    assert (
        events(game, "morale")[0].text
        == "Corps became shaken, and cannot attack: the formation has lost 4 of 12."
    )
    game.order("b2", "attack", to=(15, 18))
    game.step(60)
    assert len(events(game, "melee")) == 1
    assert answers(game, "b2")["Why not attacking?"] == "Because its formation is shaken (M24)."


def test_a_broken_formation_gives_way_before_a_roll():
    game = fight(
        "DE", attacker("b", SOUTH), inf("r", HERE, 8), board=corridor(), shaken_at=0.3, broken_at=0.4
    )
    assert where(game, "r") == (4, 9)
    game.order("b", "attack", to=(4, 9))
    game.step(10)
    assert (where(game, "r"), strengths(game)["r"], len(events(game, "melee"))) == ((4, 8), 4, 1)


def railway_battle(**params):
    board = BLANK.with_rail([(4, 0), (4, 29)])
    return field(corps(inf("b", (6, 24))), board=board, wagon_range=6, **params)


@pytest.mark.parametrize(("edge_supply", "supplied"), [(True, True), (False, False)])
def test_without_edge_supply_an_army_needs_its_railway(edge_supply, supplied):
    scenario = railway_battle(edge_supply=edge_supply)
    assert lab.Game(scenario).view().known.units["b"].supplied
    scenario.add_site("cut", (4, 29))
    assert lab.Game(scenario).view().known.units["b"].supplied is supplied


def test_being_cut_off_shakes_a_formation_until_it_is_fed():
    scenario = railway_battle(edge_supply=False, shaken_at=0.5, cut_off_seconds=30)
    scenario.add_site("cut", (4, 29))
    game, morale = lab.Game(scenario), []
    for seconds in (25, 5):
        game.step(seconds)
        morale.append(game.view().known.units["b"].morale)
    game.edit("cut", at=(4, 29))
    game.step(5)
    assert [*morale, game.view().known.units["b"].morale] == ["steady", "shaken", "steady"]


@pytest.mark.parametrize(("row", "verdict"), [(3, "marginal"), (20, "decisive")])
def test_a_victory_is_decisive_unless_the_loser_saves_his_army(row, verdict):
    units = inf("b", HERE), inf("r1", (15, 2), 4), inf("r2", (15, row), 6)
    scenario = field(*units, wagon_range=5, decisive_losses=0.5)
    scenario.add_objective(HERE, attacker="blue")
    game = lab.Game(scenario)
    assert (game.run().winner, game.verdict) == ("blue", verdict)
    game = lab.Game(scenario.by_the_book())
    assert (game.run().winner, game.verdict or "") == ("blue", "")


def test_an_army_sets_up_in_its_own_zone():
    scenario = field(corps(inf("b1", (4, 25))), inf("b2", (6, 25)), army_zones=True)
    scenario.set_zone("blue", [(col, row) for col in range(20) for row in range(20, 30)])
    scenario.set_zone("blue", [(4, 25), (4, 26)], name="Corps")
    game = lab.Game(scenario)
    game.order("b1", "place", at=(4, 26))
    game.order("b2", "place", at=(10, 26))
    with pytest.raises(lab.IllegalOrderError, match="outside its formation's deployment zone"):
        game.order("b1", "place", at=(10, 25))
    lab.Game(scenario.by_the_book()).order("b1", "place", at=(10, 25))


def test_a_dust_storm_shortens_sight_slows_the_march_and_weakens_fire():
    units = inf("b", SOUTH), ("bg", "artillery", (4, 12)), inf("r", HERE), inf("r2", (4, 8))
    scenario = field(*units, inf("b2", (15, 25)), fog=True)
    scenario.add_event("Storm", at=1, weather="dust storm")
    game = lab.Game(scenario)
    assert "r2" in game.view("blue").known.units
    game.order("bg", "bombard", target=HERE)
    game.step(30)
    assert game.view().known.sky["now"] == Sky("dust storm", "day")
    assert "r2" not in game.view("blue").known.units
    assert facts(game, "r")["Bombarded"] == "Combat −10%"
    assert seconds_to(game, "b2", (15, 24)) == math.ceil(8 / 0.75)
