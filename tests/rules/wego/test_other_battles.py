"""Arrivals, fixed supply, exits, early victories and the designer's checks."""

import pytest

import lab
from lab.rules.wego.simulation.cards import Card
from lab.rules.wego.simulation.state import Traits
from tests.rules.wego.steppe import BLANK, loaded, score, shots, steppe, turn, unit


def ids(game, side=None):
    return {piece.id for piece in game.view(side).pieces} - {"bq", "rq"}


def test_a_unit_arrives_at_the_end_of_its_turn_and_only_its_side_expects_it(tmp_path):
    red = ("r", "infantry", (4, 4))
    quiet, game = loaded(steppe(red)), loaded(steppe(red, ("b", "tank", (4, 20), {"arrives": 2})))
    view, cell = turn(game).view("blue"), BLANK.grid.cell((4, 20))
    assert ids(game) == {"r"}
    assert ("Arrives", "b, at the end of turn 2") in view.rules.hex_facts(view.known, cell)
    game = turn(lab.load_game(game.save(tmp_path / "awaiting.json")))
    assert game.view("red").to_dict() == turn(turn(quiet)).view("red").to_dict()
    assert unit(game, "b").hex == (4, 20)
    assert unit(turn(game, ("b", "move", (4, 16))), "b").hex == (4, 16)


def test_arrivals_overflow_a_full_hex_and_avoid_an_enemy_and_water():
    board = BLANK.with_terrain([(4, 19), (5, 19)], "water")
    tanks = [(f"b{i}", "tank", (4, 20), {"arrives": 1}) for i in range(5)]
    plane = ("ba", "aircraft", None, {"arrives": 1})
    game = turn(loaded(steppe(*tanks, plane, ("r", "truck", (4, 20)), board=board)))
    hexes = [unit(game, f"b{i}").hex for i in range(5)]
    assert {(board.distance(at, (4, 20)), board.terrain_at(at)) for at in hexes} == {(1, "clear")}
    assert max(map(hexes.count, hexes)) == 2
    assert "ba" in ids(game, "blue")


def test_a_unit_that_withdraws_scores_nothing_for_the_enemy():
    game = turn(loaded(steppe(("b", "tank", (4, 20), {"withdraws": 2}))))
    assert ids(game) == {"b"}
    assert (ids(turn(game)), score(game, "red")) == (set(), 0)
    assert [e.kind for e in game.view("blue").events] == ["withdrawal"]
    assert game.view("red").events == []
    assert game.rules.strengths(game.view().known) == {"blue": 4 + 3, "red": 3}


def test_a_fixed_source_feeds_any_formation_within_ten_hexes_until_an_enemy_stands_on_it():
    near, far = ("b", "infantry", (4, 20), {"formation": "A"}), ("b2", "infantry", (4, 21))
    scenario = steppe(near, far, ("r", "tank", (4, 8)), supplied=False)
    scenario.add_supply((4, 10), side="blue")
    game = loaded(scenario)
    assert [unit(game, name).supply for name in ("b", "b2")] == ["full", "none"]
    assert game.view("blue").supply("blue") & {(4, 20), (4, 21)} == {(4, 20)}
    assert unit(turn(game, ("r", "move", (4, 10))), "b").supply == "none"


def test_a_side_given_no_means_of_supply_needs_none():
    game = loaded(steppe(("b", "infantry", (4, 10)), ("r", "infantry", (4, 9)), supplied=False))
    assert len(shots(turn(game, ("b", "fire", (4, 9))))[0]["dice"]) == 4


def test_a_move_that_ends_on_its_own_exit_leaves_the_board_and_can_win():
    tanks = [(f"b{i}", "tank", (4, 4 + i)) for i in range(4)]
    scenario = steppe(*tanks, ("r", "cavalry", (12, 3)), exit_points=3, exits_to_win=12)
    scenario.add_exit((4, 3), side="blue")
    scenario.add_exit((12, 2), side="blue")
    game = loaded(scenario)
    turn(game, ("b0", "move", (4, 1)), ("b1", "move", (4, 3)), ("r", "move", (12, 2)))
    assert (ids(game), score(game, "blue"), game.outcome) == ({"b0", "b2", "b3", "r"}, 3, None)
    turn(game, ("b2", "move", (4, 3)), ("b3", "move", (4, 3)))
    assert game.outcome == ("blue", "Blue led 12 strength off the board", {"blue": 9, "red": 0})


@pytest.mark.parametrize(("needed", "winner"), [(0, None), (1, "blue"), (2, None)])
def test_enough_victory_points_win_at_once(needed, winner):
    scenario = steppe(("b", "tank", (4, 10)), objectives_to_win=needed)
    for row in (8, 2):
        scenario.add_objective((4, row), attacker="blue")
    outcome = turn(loaded(scenario), ("b", "move", (4, 8))).outcome
    assert (outcome and outcome.winner) == winner


@pytest.mark.parametrize(("share", "winner"), [(0, None), (0.25, "blue"), (0.26, None)])
def test_losses_defeat_a_side_counting_those_still_to_arrive(share, winner):
    # Red has 3 + 6 + 3 for its supply unit, and four hits less one defence destroy the first.
    units = ("b", "tank", (4, 10)), ("r", "truck", (4, 9)), ("r2", "infantry", (4, 0), {"arrives": 9})
    game = turn(loaded(steppe(*units, losses_to_lose=share, unit_points=5), fire=1), ("b", "fire", (4, 9)))
    assert (game.outcome and game.outcome.winner, score(game, "blue")) == (winner, 5)


def test_a_scenario_has_its_own_cards_and_accuracies_in_play_and_on_paper():
    cards = steppe().params["cards"]
    cards["infantry"] |= {"soft": 7, "accuracy": [2, 2, 1]}
    game = loaded(
        steppe(("b", "infantry", (4, 10)), ("r", "infantry", (4, 7)), cards=cards, assault_accuracy=5)
    )
    [shot] = shots(turn(game, ("b", "fire", (4, 7))))
    assert (len(shot["dice"]), shot["accuracy"]) == (7, 1)
    tables = dict(game.rules.reference())
    assert tables["Unit cards"].rows[0][6:] == ["7", "2 (6)", "1", "2 / 2 / 1", ""]
    assert ["Assault", "5"] in tables["Fire"].rows
    assert all(len(row) == len(table.header) for table in tables.values() for row in table.rows)
    assert all(field.description for model in (Card, Traits) for field in model.model_fields.values())


def test_every_doubt_is_listed_at_once_with_its_hex():
    board = BLANK.with_terrain([*BLANK.neighbours((10, 10)), (2, 2)], "water")
    scenario = steppe(
        ("b", "infantry", (4, 20)),
        ("bs", "supply", (4, 28)),
        ("b2", "infantry", (5, 28), {"arrives": 5}),
        ("r", "infantry", (4, 4)),
        board=board,
        supplied=False,
        turns=5,
    )
    for at in ((10, 10), (2, 2), (4, 10), (4, 9)):
        scenario.add_objective(at, attacker="blue")
    scenario.add_exit((0, 20), side="blue")
    expected = [
        ("0420", "out of supply"),
        ("0528", "too late"),
        ("0020", "gain nothing"),
        ("1010", "out of Blue's reach"),
        ("0202", "in water"),
        ("0409", "out of Blue's reach"),
        (None, "Red has no way to score"),
    ]
    for problem, (where, words) in zip(scenario.problems(), expected, strict=True):
        assert (problem.hex, words in problem.text, problem.blocks) == (where, True, False)
