from itertools import pairwise

import pytest

import lab
from lab.rules.wego.bot import commander
from tests.rules.realtime.field import river_south_of
from tests.rules.wego.steppe import BLANK, score, steppe, unit


def played(scenario, turns, bots=("blue",)):
    game = lab.Game(scenario, 0, bots)
    game.step(turns)
    return game


def orders(game, side="blue"):
    return {order.unit: order for order in commander(game.view(side))}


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
        return min(BLANK.distance(unit(played(scenario, 3), name).hex, (4, 10)) for name, *_ in blue)

    assert (gap(2), gap(6)) == (3, 2)


def test_guns_and_aircraft_attack_what_a_scout_sees_and_prefer_the_main_headquarters():
    blue = ("b", "cavalry", (4, 14)), ("bg", "long_range_artillery", (4, 22)), ("ba", "aircraft", None)
    given = orders(
        played(steppe(*blue, ("r", "hq", (4, 10), {"main": True}), ("r2", "infantry", (7, 12))), 0)
    )
    assert [(given[name].kind, given[name].args["target"]) for name in ("bg", "ba")] == [
        ("bombard", (4, 10)),
        ("strike_low", (4, 10)),
    ]


def test_with_no_enemy_in_sight_aircraft_scout_the_objective():
    scenario = steppe(("ba", "aircraft", None))
    scenario.add_objective((4, 4), attacker="blue")
    assert orders(played(scenario, 0))["ba"] == lab.Order("ba", "scout", target=(4, 4))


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
    scenario = lab.Scenario(lab.Board.blank(22, 12), "wego", {"blue": "west", "red": "east"})
    for name, home, far in (("blue", 2, 16), ("red", 19, 5)):
        for i, kind in enumerate(kinds):
            scenario.add_unit(f"{name}{i}", side=name, kind=kind, at=(home, 2 + i))
        scenario.add_objective((far, 6), attacker=name)
    bots = {**dict.fromkeys(scenario.sides, "charge"), side: "commander"}
    assert [lab.Game(scenario, seed, bots).run().winner for seed in range(5)].count(side) >= 4


def test_every_order_that_it_gives_at_bain_tsagan_is_legal():
    game = lab.Game(lab.load_scenario("bain-tsagan"), 5)
    for _ in range(8):
        given = [order for side in game.scenario.sides for order in commander(game.view(side))]
        assert (game.give(given), len(given) > 30) == ({}, True)
        game.step()
