"""Directives in a game: giving, replacing, waiting, overriding, and keeping them secret."""

import pickle

import pytest

import lab
from tests.rules.realtime.field import field, where

LINE = [(3, 15), (9, 15)]


def army(**params):
    units = [(f"b{i}", "infantry", (4 + i, 22), {"formation": "Army"}) for i in range(4)]
    scenario = field(*units, ("r", "infantry", (6, 3), {"formation": "Foe"}), **params)
    scenario.add_formation("Corps", side="blue", parent="Army", units=["b0", "b1"])
    scenario.calendar = {"start": "1905-02-20", "minutes_per_step": 24}
    return scenario


@pytest.fixture
def game():
    return lab.Game(army())


def following(game):
    view = game.view("blue")
    return {view.known.directives[key].kind: [u.id for u in units] for key, units in view.followers().items()}


def test_a_directive_acts_at_once_and_says_who_does_what(game):
    directive = game.direct("blue", "Army", "hold", line=LINE)
    view = game.view("blue")
    assert all(unit.route for unit in view.pieces if unit.formation == "Army")
    assert view.describe(directive) == (
        "Army will hold the line from hex 0315 to hex 0915. In the line: b0, b1 and b2. Local reserve: b3."
    )


def test_a_corps_can_be_taken_out_of_its_armys_directive_and_put_back(game):
    game.direct("blue", "Army", "hold", line=LINE)
    game.direct("blue", "Corps", "reserve")
    assert following(game) == {"hold": ["b2", "b3"], "reserve": ["b0", "b1"]}
    game.direct("blue", "Army", "advance", to=(6, 10))
    assert following(game) == {"advance": ["b0", "b1", "b2", "b3"]}


def test_an_order_to_a_unit_overrides_it_until_the_unit_rejoins(game):
    game.direct("blue", "Army", "hold", line=LINE)
    game.order("b0", "move", to=(4, 26))
    game.step(100)
    assert (where(game, "b0"), where(game, "b1").row <= 16) == ((4, 26), True)
    game.rejoin("b0")
    game.step(140)
    assert where(game, "b0").row < 19


@pytest.mark.parametrize("start", [60, "1905-02-21"])
def test_it_waits_for_its_start(game, start):
    game.direct("blue", "Army", "advance", to=(6, 10), start=start)
    game.step(60)
    assert where(game, "b0") == (4, 22)
    game.step(30)
    assert (game.view("blue").directives[0].began, where(game, "b0").row < 22) == (60, True)


def test_it_follows_another_and_goes_when_that_is_cancelled(game):
    first = game.direct("blue", "Army", "hold", line=LINE)
    game.direct("blue", "Army", "advance", to=(15, 15), after=first)
    game.step(20)
    assert list(following(game)) == ["hold"]
    game.step(60)
    assert list(following(game)) == ["advance"]
    game.seek(20)
    game.cancel_directive(first)
    assert game.view("blue").directives == []


def test_a_condition_is_judged_on_what_the_side_knows():
    def began(fog):
        game = lab.Game(army(fog=fog))
        return game.direct("blue", "Army", "advance", to=(6, 10), when={"enemy_near": (6, 4)}).began

    assert (began(False), began(True)) == (0, None)


def test_it_can_wait_for_a_place_to_be_taken_or_for_losses(game):
    taken = game.direct("blue", "Corps", "advance", to=(6, 10), when={"taken": (7, 21)})
    beaten = game.direct("blue", "Army", "withdraw", line=[(6, 28)], when={"losses": 0.5})
    game.order("b3", "move", to=(7, 21))
    game.edit("remove", "b2")
    game.step(21)
    assert {d.id: d.began for d in game.view("blue").directives} == {taken.id: 10, beaten.id: None}
    game.edit("remove", "b3")
    game.step(10)
    assert list(following(game)) == ["withdraw"]


@pytest.mark.parametrize(
    ("formation", "kind", "options", "words"),
    [
        ("Nobody", "hold", {"line": LINE}, "no formation"),
        ("Foe", "hold", {"line": LINE}, "no formation"),
        ("Army", "dance", {}, "no directive"),
        ("Army", "hold", {}, "takes line="),
        ("Army", "attack", {"line": LINE}, "takes to="),
        ("Army", "attack", {"to": (99, 0)}, "off the board"),
        ("Army", "attack", {"to": (1, 1), "via": [(1, 1)] * 101}, "via"),
        ("Army", "attack", {"to": (1, 1), "start": "soon"}, "not a date"),
        ("Army", "attack", {"to": (1, 1), "press": "hard"}, "press"),
        ("Army", "attack", {"to": (1, 1), "when": {}}, "just one of"),
        ("Army", "attack", {"to": (1, 1), "after": "blue/9"}, "no directive"),
        ("Army", "attack", {"to": (1, 1), "speed": 2}, "no option"),
        ("Corps", "attack", {"to": (1, 1), "units": ["b3"]}, "not in Corps"),
    ],
)
def test_a_bad_directive_gets_a_clear_error_and_is_not_recorded(game, formation, kind, options, words):
    with pytest.raises(lab.LabError, match=words):
        game.direct("blue", formation, kind, **options)
    assert len(game.history.moments) == 1


def test_the_enemy_learns_nothing_of_it_until_the_game_is_over():
    quiet, busy = (lab.Game(army(fog=True, time_limit=30)) for _ in range(2))
    busy.direct("blue", "Army", "reserve", reason="A secret.")
    for game in (quiet, busy):
        game.step(25)
        game.direct("red", "Foe", "reserve")
    assert busy.view("red").to_dict() == quiet.view("red").to_dict()
    assert busy.view("red").enemy_directives == []
    assert any("A secret." in event.text for event in busy.view().events)
    busy.run()
    assert [each.reason for each in busy.view("red").enemy_directives] == ["A secret."]


def test_a_bot_cannot_direct_the_enemy():
    game = lab.Game(
        army(), bots={"red": lambda view: [lab.Order.direct("blue", "Army", "advance", to=(0, 0))]}
    )
    game.step(30)
    assert game.view().directives == []


def test_a_save_a_copy_and_a_simulation_play_on_as_the_game_does(game, tmp_path):
    first = game.direct("blue", "Army", "hold", line=LINE, when={"taken": (4, 22)})
    game.direct("blue", "Corps", "attack", to=(6, 3), via=[(10, 9)], after=first)
    game.step(35)
    copies = [lab.load_game(game.save(tmp_path / "a.json")), pickle.loads(pickle.dumps(game))]
    future = game.view().imagine(game.seed)
    for each in (game, future, *copies):
        each.step(200)
    assert [copy.view().to_dict() for copy in copies] == [game.view().to_dict()] * 2
    assert future.view().known == game.view().known


def test_the_bot_directs_only_what_is_delegated_and_its_directives_end_when_it_is_taken_back():
    scenario = army()
    scenario.add_unit("own", side="blue", kind="infantry", at=(12, 22), formation="Guard")
    scenario.add_objective((6, 8), attacker="blue")
    game = lab.Game(scenario)
    game.delegate("blue", "Army")
    game.step(40)
    assert where(game, "own") == (12, 22)
    assert where(game, "b0").row < 22
    assert all(each.reason for each in game.view("blue").directives)
    game.take_back("blue", "Army")
    assert game.view("blue").directives == []


def test_advice_changes_nothing_until_it_is_given(mukden):
    game = lab.Game(mukden, bots=["russia"])
    game.step(10)
    advice = game.advice("japan")
    assert game.view("japan").directives == []
    assert game.give(advice) == {}
    assert {"Third Army", "Fourth Army"} <= {each.formation for each in game.view("japan").directives}


def test_the_front_has_its_stretches_gaps_and_flanks_and_leaves_out_the_reserve():
    ours = [(f"b{col}", "infantry", (col, 16)) for col in (2, 4, 6, 14, 16)]
    theirs = [(f"r{col}", "infantry", (col, 12)) for col in (2, 6, 10, 14)]
    front = lab.Game(field(*ours, ("b", "infantry", (6, 20)), *theirs)).view("blue").front
    assert front.own.stretches == (((2, 16), (4, 16), (6, 16)), ((14, 16), (16, 16)))
    assert (front.own.gaps, front.own.flanks) == ((((6, 16), (14, 16)),), ((2, 16), (16, 16)))
    assert (front.enemy.gaps, front.enemy.flanks) == ((), ((2, 12), (14, 12)))
