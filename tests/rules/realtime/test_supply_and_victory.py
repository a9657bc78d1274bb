import pytest

import lab
from tests.rules.realtime.field import (
    BLANK,
    attacker,
    column,
    corridor,
    events,
    field,
    first_roll,
    inf,
    play,
    rolled,
    where,
)

RAILWAY = BLANK.with_rail(column(4, 0, 29))


def supplied(game, side="red"):
    return game.view().supply(side)


def rail_rows(game):
    return [row for row in range(30) if (4, row) in supplied(game)]


def test_m14_supply_runs_along_rail_from_the_own_edge_only():
    game = play(board=BLANK.with_rail(column(4, 0, 10)).with_rail(column(4, 13, 29)), wagon_range=0)
    assert rail_rows(game) == list(range(11))
    assert {where.row for where in supplied(game, "blue")} == set(range(13, 30))


def test_m14_enemy_zoc_on_the_line_ends_it_even_under_a_friend():
    game = play(inf("b", (5, 12)), inf("r", (4, 12)), board=RAILWAY, wagon_range=0)
    assert rail_rows(game) == list(range(12))


def test_m14_supply_takes_any_open_way_round():
    loop = RAILWAY.with_rail([(4, 5), (10, 8), (10, 16), (4, 20)])
    assert rail_rows(play(inf("b", (3, 12)), board=loop, wagon_range=0)) == [*range(12), *range(14, 30)]


def test_m15_range_is_movement_cost_in_clear_hexes():
    def farthest(board):
        return max(rail_rows(play(board=board, wagon_range=12)))

    assert farthest(corridor()) == 12
    assert farthest(corridor().with_road(column(4, 0, 29))) == 18
    assert farthest(corridor().with_terrain(column(4, 0, 29), "hill")) == 6


def test_m15_wagons_pass_enemy_zoc_only_where_a_friend_stands():
    board = corridor().with_terrain([(5, 9)], "clear")
    assert max(rail_rows(play(inf("b", (5, 9)), board=board))) == 8
    assert max(rail_rows(play(inf("b", (5, 9)), inf("r1", (4, 9)), inf("r2", (4, 10)), board=board))) == 29
    assert max(rail_rows(play(("b", "artillery", (4, 9)), board=board))) == 8


def test_m15_out_of_supply_halves_combat():
    roll = first_roll(field(attacker("b", (4, 10)), inf("r", (4, 9), 8), wagon_range=3))
    assert (roll["attack"], roll["defence"]) == (3.6, 4)


def test_m15_a_depot_feeds_the_last_side_to_occupy_it():
    scenario = field(("b", "cavalry", (4, 17)), wagon_range=2)
    scenario.add_depot((4, 15), side="red")
    game = lab.Game(scenario)
    assert (4, 13) in supplied(game)
    game.order("b", "move", to=(4, 25), via=[(4, 15)])
    game.step(60)
    assert (4, 13) in supplied(game, "blue") - supplied(game)


def test_m15_supply_is_traced_every_five_seconds_and_after_an_edit():
    game = play(inf("r", (4, 2)), wagon_range=2)
    game.order("r", "place", at=(4, 3))
    assert not game.view().units.supplied["r"]
    game.order("r", "move", to=(4, 2))
    game.step(12)
    assert [event.time for event in events(game, "supply_restored", "red")] == [10]


def test_m15_supply_is_traced_before_a_roll():
    # The raider closes the corridor at 16 s and the roll falls at 17 s, between two regular traces.
    board = corridor().with_terrain([(5, 3), (6, 3)], "clear")
    game = play(attacker("b", (4, 10)), inf("r", (4, 9), 8), inf("b2", (6, 3)), board=board, melee_seconds=17)
    game.step(8)
    game.order("b2", "move", to=(5, 3))
    game.step(9)
    assert events(game, "melee")[0].data["defence"] == 4


def test_m16_a_cut_takes_10_seconds_and_a_repair_30():
    game = play(("b", "cavalry", (4, 12)), inf("r", (4, 8)), board=RAILWAY, wagon_range=0)
    game.order("b", "sabotage")
    game.step(10)
    game.order("b", "move", to=(15, 12))
    game.order("r", "move", to=(4, 12))
    game.step(40)
    assert rail_rows(game) == list(range(12))
    game.order("r", "repair")
    game.step(30)
    assert [event.time for event in events(game, "sabotage") + events(game, "repair")] == [10, 80]
    assert rail_rows(game) == list(range(30))


@pytest.mark.parametrize(
    ("kind", "at", "order", "reason"),
    [
        ("artillery", (4, 9), "sabotage", "only infantry and cavalry"),
        ("cavalry", (4, 9), "repair", "only infantry"),
        ("infantry", (6, 9), "sabotage", "not on a railway"),
        ("infantry", (4, 9), "repair", "not on cut rail"),
    ],
)
def test_m16_refusals_say_why(kind, at, order, reason):
    with pytest.raises(lab.IllegalOrderError, match=reason):
        play(("b", kind, at), board=RAILWAY).order("b", order)


def city(*units, **params):
    scenario = field(*units, default_winner="red", **params)
    scenario.add_objective((4, 9), attacker="blue")
    return scenario


def test_m17_any_unit_wins_by_holding_for_90_seconds():
    game = lab.Game(city(("b", "artillery", (4, 10))))
    game.order("b", "move", to=(4, 9))
    assert game.run().winner == "blue"
    assert game.time == 24 + 90
    assert [event.text for event in game.view().events if event.kind == "objective"] == [
        "Blue took the objective, and must keep it for 90 s to win."
    ]


def test_m17_a_win_on_time_says_why():
    outcome = lab.Game(city(time_limit=5)).run()
    assert (outcome.winner, outcome.reason) == ("red", "Time ran out before Blue could win")


def test_m17_the_counter_is_the_sides_and_falls_a_second_a_second():
    game = lab.Game(city(inf("b", (4, 9)), inf("b2", (4, 8))))
    game.step(43)
    game.order("b", "move", to=(4, 10))
    game.step(12)
    game.order("b2", "move", to=(4, 9))
    game.run()
    # It reached 50, fell for 13 s to 37, and so needed 53 more from 63 s.
    assert (game.time, game.outcome.winner) == (116, "blue")


def test_m17_victory_is_checked_after_combat():
    scenario = city(inf("b", (4, 9), 3), attacker("r", (4, 8)), hold_seconds=20)
    assert rolled(scenario, "ST").outcome.winner == "blue"
    thrown_out = rolled(scenario, "DR")
    assert thrown_out.outcome is None
    assert where(thrown_out, "b") != (4, 9)


def test_m17_at_1260_seconds_the_default_winner_wins_or_it_is_a_draw():
    for scenario, winner in ((city(), "red"), (field(), None)):
        game = lab.Game(scenario)
        game.step(5000)
        assert (game.time, game.outcome.winner) == (1260, winner)
