from itertools import pairwise

import pytest

import lab
from benchmarks.generated import generated_battle
from lab.rules.wego.bot import commander, general
from tests.rules.realtime.field import river_south_of
from tests.rules.wego.steppe import BLANK, score, steppe, unit


def played(scenario, turns, bots=("blue",)):
    game = lab.Game(scenario, 0, bots)
    game.step(turns)
    return game


def orders(game, side="blue"):
    """What the units are told, once the general has spoken."""
    game.give(commander(game.view(side)))
    return {
        unit.id: (unit.order, unit.target and BLANK.grid.hex(unit.target)) for unit in game.view(side).pieces
    }


def directives(game, side="blue"):
    return [event for event in game.view(side).events if event.kind == "directive"]


def track(game, unit_id):
    views = [game.view_at(position) for position in range(game.history.position + 1)]
    return [BLANK.grid.hex(cell) for view in views for cell in view.piece(unit_id).trail]


def test_it_goes_round_a_lake_and_takes_one_objective_after_another():
    board = BLANK.with_terrain([(col, 15) for col in range(12)], "water")
    scenario = steppe(("b", "tank", (4, 20)), board=board, supplied=False)
    for at in ((4, 10), (15, 4)):
        scenario.add_objective(at, attacker="blue")
    assert len(played(scenario, 12).view().known.holdings) == 2


def test_it_follows_a_plan_that_leads_away_from_its_end():
    scenario = steppe(("b", "cavalry", (4, 20), {"formation": "Horse"}), supplied=False)
    plan = [(16, 22), (16, 8), (4, 12)]
    scenario.set_plan("blue", "Horse", plan)
    passed = track(played(scenario, 12), "b")
    nearest = [min((BLANK.distance(at, stop), i) for i, at in enumerate(passed)) for stop in plan]
    assert max(hexes for hexes, _ in nearest) <= 2
    assert all(a[1] < b[1] for a, b in pairwise(nearest))


def test_fast_troops_and_their_supply_unit_keep_together():
    tanks = [(f"b{i}", "armoured_car", (3 + i, 28), {"formation": "A"}) for i in range(4)]
    scenario = steppe(*tanks, ("bs", "supply", (4, 29), {"formation": "A"}), supplied=False)
    scenario.set_plan("blue", "A", [(4, 1)])
    game = played(scenario, 0)
    for _ in range(10):
        game.step()
        assert {piece.supply for piece in game.view().pieces} == {"full"}
    assert unit(game, "b0").hex.row <= 4


def test_a_defender_mans_its_victory_point_and_hides_the_rest_in_cover():
    board = BLANK.with_terrain([(5, 20)], "forest")
    scenario = steppe(("b1", "infantry", (4, 22)), ("b2", "infantry", (8, 20)), board=board, supplied=False)
    scenario.add_objective((4, 20), attacker="red")
    game = played(scenario, 5)
    assert [unit(game, name).hex for name in ("b1", "b2")] == [(4, 20), (5, 20)]
    assert unit(game, "b2").hidden


def test_it_waits_out_of_range_at_bad_odds_and_closes_at_good_ones():
    def gap(attackers):
        blue = [(f"b{i}", "infantry", (3 + i // 3, 16)) for i in range(attackers)]
        scenario = steppe(*blue, *((f"r{i}", "infantry", (4, 10)) for i in range(3)))
        scenario.add_objective((4, 10), attacker="blue")
        own = played(scenario, 3).view().units.query("side == 'blue'")
        return min(BLANK.distance(at, (4, 10)) for at in own.hex)

    assert gap(2) >= 3 > gap(6)


def test_guns_and_aircraft_attack_what_a_scout_sees_and_prefer_the_main_headquarters():
    blue = ("b", "cavalry", (4, 14)), ("bg", "long_range_artillery", (4, 22)), ("ba", "aircraft", None)
    given = orders(
        played(steppe(*blue, ("r", "hq", (4, 10), {"main": True}), ("r2", "infantry", (7, 12))), 0)
    )
    assert [given[name] for name in ("bg", "ba")] == [
        ("bombard", (4, 10)),
        ("strike_low", (4, 10)),
    ]


def test_with_no_enemy_in_sight_aircraft_scout_the_objective():
    scenario = steppe(("ba", "aircraft", None))
    scenario.add_objective((4, 4), attacker="blue")
    assert orders(played(scenario, 0))["ba"] == ("scout", (4, 4))


def test_infantry_demolishes_the_enemys_crossing():
    scenario = steppe(("b", "infantry", (4, 18)), board=river_south_of(10, BLANK))
    scenario.add_crossing((4, 10), (4, 11), side="red")
    assert score(played(scenario, 6), "blue") == 20


def test_arrivals_make_for_an_exit_that_scores():
    scenario = steppe(*((f"b{i}", "tank", (4, 20), {"arrives": 2}) for i in range(4)), exits_to_win=16)
    scenario.add_exit((0, 8), side="blue")
    assert played(scenario, 10).outcome.winner == "blue"


@pytest.mark.parametrize("side", ["blue", "red"])
def test_with_only_infantry_tanks_and_guns_it_beats_a_headlong_charge(side):
    kinds = ["infantry"] * 4 + ["tank"] * 2 + ["artillery"]
    wins = 0
    # It wins about nine in ten. The dice change little in one opening, so each game has a board of its own.
    for cols in range(19, 27):
        scenario = lab.Scenario(lab.Board.blank(cols, 12), "wego", {"blue": "west", "red": "east"})
        for name, home, far in (("blue", 2, cols - 6), ("red", cols - 3, 5)):
            for i, kind in enumerate(kinds):
                scenario.add_unit(f"{name}{i}", side=name, kind=kind, at=(home, 2 + i))
            scenario.add_objective((far, 6), attacker=name)
        bots = {**dict.fromkeys(scenario.sides, "charge"), side: "commander"}
        wins += lab.Game(scenario, cols, bots).run().winner == side
    assert wins >= 6


def ridge(*red):
    """Blue is told to hold a ridge, with its victory point behind."""
    crest = [(col, 16) for col in range(6, 13)]
    blue = [(f"b{i}", "infantry", (6 + i, 17), {"formation": "A"}) for i in range(7)]
    scenario = steppe(*blue, *red, board=BLANK.with_terrain(crest, "hill"))
    scenario.add_objective((9, 22), attacker="red")
    scenario.add_directive("blue", "A", "hold", line=[crest[0], crest[-1]])
    return scenario, crest


def test_a_defender_told_to_hold_a_ridge_stays_on_it():
    scenario, crest = ridge(*((f"r{i}", "infantry", (7 + i, 12)) for i in range(5)))
    scenario.add_objective((9, 11), attacker="blue")
    game = played(scenario, 2)
    while not game.outcome:
        places = [unit(game, f"b{i}").hex for i in range(7)]
        assert sum(at in crest for at in places) >= 5
        assert min(at.row for at in places) == 16
        game.step()


def test_a_flank_march_is_met():
    scenario, crest = ridge(
        *((f"r{i}", "infantry", (14 + i % 2, 8 + i // 2), {"formation": "R"}) for i in range(6))
    )
    scores = []
    for seed in range(12):
        game = lab.Game(scenario, seed, ["blue"])
        game.direct("red", "R", "attack", via=[(16, 19)], to=(9, 22))
        scores.append(game.run().score["red"])
        assert any("flank" in event.text or "threatens" in event.text for event in directives(game))
        alone = lab.Game(scenario, seed)
        alone.direct("blue", "A", "hold", line=[crest[0], crest[-1]])
        alone.direct("red", "R", "attack", via=[(16, 19)], to=(9, 22))
        assert alone.run().score["red"] > 0
    # He keeps the point untouched in a little over half of all games.
    assert scores.count(0) >= 3


def test_he_raids_a_point_that_is_left_open_and_says_why():
    foot = [(f"b{i}", "infantry", (2 + i // 2, 20), {"formation": "A"}) for i in range(10)]
    horse = [(f"bh{i}", "cavalry", (8, 20), {"formation": "A"}) for i in range(2)]
    scenario = steppe(*foot, *horse)
    scenario.add_directive("blue", "A", "hold", line=[(2, 20), (8, 20)])
    scenario.add_objective((16, 6), attacker="blue")
    game = played(scenario, 5)
    assert len(game.view().known.holdings) == 1
    assert "left open" in directives(game)[1].text


def test_he_leaves_a_plan_that_has_plainly_failed():
    blue = [(f"b{i}", "tank", (8 + i, 16), {"formation": "A"}) for i in range(4)]
    red = [(f"r{i}", "artillery", (8 + i // 3, 11), {"card": "anti-tank gun"}) for i in range(9)]
    scenario = steppe(*blue, *red)
    scenario.add_objective((9, 11), attacker="blue")
    scenario.add_directive("blue", "A", "attack", to=(9, 11))
    assert any("The planned attack has" in event.text for event in directives(played(scenario, 12)))


def test_he_sets_up_what_the_scenario_leaves_unplaced():
    scenario = steppe(
        *((f"b{i}", kind, None, {"formation": "A"}) for i, kind in enumerate(["infantry"] * 3 + ["hq"]))
    )
    scenario.set_zone("blue", [(col, row) for col in range(20) for row in range(20, 29)])
    scenario.add_objective((14, 22), attacker="red")
    game = lab.Game(scenario)
    assert game.give(commander(game.view("blue"))) == {}
    assert [BLANK.distance(unit(game, f"b{i}").hex, (14, 22)) for i in range(4)] == [0, 0, 1, 2]


def test_at_bain_tsagan_he_starts_from_the_plan_and_then_says_little():
    game = lab.Game(lab.load_scenario("bain-tsagan"), 5)
    for turn in range(6):
        for side in game.scenario.sides:
            given = commander(game.view(side))
            assert game.give(given) == {}
            told = [order for order in given if order.kind == "direct"]
            assert all(order.args["reason"] for order in told)
            planned = sum(order.args["purpose"] == "plan" for order in told)
            assert planned == len(game.view(side).plan) if turn == 0 else len(told) <= 6
        game.step()


def test_he_leaves_a_players_formations_alone_and_takes_back_his_own_strays():
    units = [(f"b{name}", "tank", (4, 20), {"formation": name}) for name in "AB"]
    scenario = steppe(*units)
    scenario.add_objective((4, 4), attacker="blue")
    game = lab.Game(scenario)
    game.delegate("blue", "A")
    game.step()
    game.order("bA", "move", to=(12, 28))
    game.step(8)
    assert [unit(game, name).hex for name in ("bA", "bB")] == [(4, 4), (4, 20)]


def test_the_strategist_garrisons_a_quiet_point_that_the_general_only_watches():
    blue = [(f"b{i}", "infantry", (6 + i, 22), {"formation": "A"}) for i in range(8)]
    scenario = steppe(*blue, turns=15)
    scenario.add_objective((9, 28), attacker="red")
    scenario.add_directive("blue", "A", "hold", line=[(6, 20), (13, 20)])
    view = lab.Game(scenario).view("blue")
    orders = [view.rules.bots[bot](view) for bot in ("general", "strategist")]
    guards = [sum(len(o.args["units"]) for o in each if o.args["purpose"] == "guard") for each in orders]
    assert guards == [1, 3]


def test_the_strategist_gives_up_a_plan_that_the_general_would_follow():
    blue = [(f"b{i}", "infantry", (8 + i, 22), {"formation": "A"}) for i in range(4)]
    scenario = steppe(*blue, turns=8)
    scenario.add_objective((9, 14), attacker="blue")
    scenario.add_directive("blue", "A", "advance", via=[(1, 26)], to=(18, 26))
    scores = [lab.Game(scenario, 0, {"blue": bot}).run().score["blue"] for bot in ("general", "strategist")]
    assert scores[0] == 0 < scores[1]


def test_with_very_many_formations_he_reviews_them_every_third_turn_and_on_news(monkeypatch):
    scenario, reviewed = generated_battle("wego", 2), []
    scenario.params["turns"] = 13
    review = general._review
    monkeypatch.setattr(general, "_SPAN", 1)
    monkeypatch.setattr(
        general, "_review", lambda c, g: reviewed.append(c.appraisal.known.time) or review(c, g)
    )
    game = lab.Game(scenario, 0, ["blue"])
    game.run()
    news = {event.time for event in game.view("blue").events if event.kind == "objective"}
    assert news - {0, 3, 6, 9, 12}
    assert {0, 3, 6, 9, 12, *news} - {13} <= set(reviewed)
    assert len(reviewed) < 10
