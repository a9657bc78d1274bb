"""Batches of orders, and what the set-up shows."""

import runpy
from datetime import datetime

import pytest

import lab
from lab import rulekit
from lab.scenario import registry
from tests.rules.realtime.field import field, inf
from tests.rules.wego.steppe import steppe


def scouted(scenario, side, unit_id, hexes):
    """All that a side is shown as it tries one unit on each of some hexes."""
    game, shown = lab.Game(scenario), []
    for where in hexes:
        refusals = game.give([lab.Order(unit_id, "place", at=where)])
        shown.append((game.view(side).to_dict(), [str(refusal) for refusal in refusals.values()]))
    return shown


@pytest.mark.parametrize(
    "make",
    [
        lambda at: field(inf("b", (4, 25)), inf("r", at), fog=True),
        lambda at: steppe(("b", "infantry", (4, 25)), ("r", "infantry", at)),
    ],
)
def test_the_set_up_looks_the_same_wherever_an_unseen_enemy_is(make):
    tried = [(4, 7), (4, 6), (4, 5), (12, 12), (4, 25)]
    assert scouted(make((4, 5)), "blue", "b", tried) == scouted(make((12, 13)), "blue", "b", tried)


def test_an_enemy_who_sets_up_in_sight_is_seen_only_once_the_clock_starts():
    game = lab.Game(field(inf("b", (4, 25)), inf("r", (4, 5)), inf("r2", (5, 23)), fog=True))
    before = game.view("blue").to_dict()
    assert [unit.id for unit in game.view("blue").pieces] == ["b", "bq", "r2"]
    game.give([lab.Order("r", "place", at=(4, 23)), lab.Order("r2", "place", at=(9, 1))])
    assert game.view("blue").to_dict() == game.view_at(1, "blue").to_dict() == before
    game.step()
    assert [unit.id for unit in game.view("blue").pieces] == ["b", "bq", "r"]
    assert game.view("blue").markers == []


def test_without_fog_the_enemys_set_up_is_in_plain_view():
    game = lab.Game(field(inf("b", (4, 25)), inf("r", (4, 5))))
    game.order("r", "place", at=(7, 7))
    assert game.view("blue").units.loc["r", "hex"] == (7, 7)


def test_rules_of_ones_own_get_a_secret_set_up_too(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))
    page = (lab.data_path().parent / "docs/own-rules.md").read_text(encoding="utf-8")
    (tmp_path / "raid.py").write_text(page.split("```python")[1].split("```")[0], encoding="utf-8")
    example = runpy.run_path(str(tmp_path / "raid.py"))

    @lab.register_rules
    class Raid(example["Raid"]):
        order_types = (rulekit.OrderType("place", "Place", "", ("infantry",), "at", setup_only=True),)

        def preview(self, known, order):
            return rulekit.Preview(known.units[order.unit]._replace(at=self.grid.cell(order.args["at"])), "")

    game = lab.Game(example["scenario"])
    game.order("Raiders", "place", at=(4, 5))
    assert [unit.id for unit in game.view("blue").pieces] == ["Raiders"]
    game.step()
    assert [unit.id for unit in game.view("blue").pieces] == ["Guards", "Raiders"]


def test_a_unit_that_is_not_in_play_is_one_refusal_and_a_misspelt_id_an_error():
    scenario = field(inf("b1", (4, 25)), inf("b2", (5, 25)), ("b3", "cavalry", (6, 25), {"arrives": 50}))
    game = lab.Game(scenario)
    game.edit("add", "b4", side="blue", kind="infantry", at=(7, 25))
    game.edit("remove", "b1")
    game.edit("remove", "b4")
    everyone = ["b1", "b2", "b3", "b4"]
    refusals = game.give([lab.Order(unit_id, "move", to=(5, 20)) for unit_id in everyone])
    assert {unit_id: str(refusal) for unit_id, refusal in refusals.items()} == {
        "b1": "The unit b1 is not in play any longer.",
        "b3": "The unit b3 is not in play yet.",
        "b4": "The unit b4 is not in play any longer.",
    }
    assert game.view().piece("b2").route
    assert game.order_group(everyone, "halt").keys() == refusals.keys()
    assert not game.view().piece("b2").route
    for caught in (lab.IllegalOrderError, lab.BadInputError):
        with pytest.raises(caught):
            game.order("b1", "halt")
    with pytest.raises(lab.BadInputError, match="no living unit 'b22'"):
        game.give([lab.Order("b22", "halt")])


def test_a_bot_that_orders_a_fallen_unit_plays_on():
    orders = [lab.Order("b1", "halt"), lab.Order("b2", "move", to=(5, 24))]
    game = lab.Game(field(inf("b1", (4, 25)), inf("b2", (5, 25))), bots={"blue": lambda view: orders})
    game.edit("remove", "b1")
    game.step(9)
    assert game.view().units.loc["b2", "hex"] == (5, 24)


@pytest.mark.parametrize("rules", ["realtime", "wego"])
@pytest.mark.parametrize(("kind", "argument"), [("move", "to"), ("place", "at")])
def test_a_batch_works_out_what_its_side_knows_no_more_often_for_being_long(
    rules, kind, argument, monkeypatch
):
    def views_made(count):
        scenario = lab.Scenario(lab.Board.blank(40, 12), rules)
        for col in range(count):
            scenario.add_unit(f"b{col}", side="blue", kind="infantry", at=(col, 11))
        game, calls = lab.Game(scenario), []
        known = game.rules.known
        monkeypatch.setattr(game.rules, "known", lambda *arguments: calls.append(1) or known(*arguments))
        assert game.give([lab.Order(f"b{col}", kind, **{argument: (col, 9)}) for col in range(count)]) == {}
        return len(calls)

    assert 0 < views_made(2) == views_made(40)


def test_placings_in_one_batch_take_each_other_into_account():
    game = lab.Game(field(inf("b1", (1, 25)), inf("b2", (2, 25)), inf("b3", (3, 25))))
    assert list(game.give([lab.Order(f"b{i}", "place", at=(9, 20)) for i in (1, 2, 3)])) == ["b3"]


@pytest.mark.parametrize("arguments", [(5,), (-1,), ("x",), (0, "nobody"), (0, None, "nowhere"), (0, [])])
def test_a_view_of_a_moment_that_was_not_recorded_is_refused(tutorial, arguments):
    with pytest.raises(lab.BadInputError):
        lab.Game(tutorial).view_at(*arguments)


def test_a_scenario_checks_what_is_assigned_to_it(tutorial):
    tutorial.calendar = {"start": "1815-06-18 11:00", "minutes_per_step": 1}
    assert lab.Game(tutorial).view().date == datetime(1815, 6, 18, 11)
    wrong = {"calendar": {"start": "soon"}, "start_time": -1, "name": 5, "mission": {}, "underlay": "a.png"}
    for name, value in wrong.items():
        with pytest.raises(lab.BadInputError, match=name):
            setattr(tutorial, name, value)


def test_a_board_that_is_all_in_sight_does_not_tell_whether_anyone_hides():
    def shown(*hiding):
        scenario = lab.Scenario(lab.Board.blank(4, 3), "wego", {"blue": "west", "red": "east"})
        scenario.add_unit("b", side="blue", kind="infantry", at=(1, 1))
        scenario.add_unit("r", side="red", kind="infantry", at=(3, 0))
        for at in hiding:
            scenario.add_unit("lurker", side="red", kind="infantry", at=at, hidden=True)
        game = lab.Game(scenario)
        assert game.view("blue").sight.all()
        game.order("r", "place", at=(3, 1))
        return game.view("blue").to_dict()

    assert shown() == shown((3, 2))


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_enemies_who_set_up_on_one_islet_are_parted(rules):
    board = lab.Board.blank(9, 12)
    board = board.with_terrain(board.neighbours((4, 4)), "water")
    scenario = lab.Scenario(board, rules, {"blue": "south", "red": "north"})
    scenario.add_unit("b", side="blue", kind="infantry", at=(4, 11))
    scenario.add_unit("r", side="red", kind="infantry", at=(4, 4))
    game = lab.Game(scenario)
    game.order("b", "place", at=(4, 4))
    game.step()
    # One goes to the nearest shore on its own side.
    assert game.view().units.hex.tolist() in ([(4, 6), (4, 4)], [(4, 4), (4, 2)])
