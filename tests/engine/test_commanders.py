"""Several commanders on a side: whose orders count, what each knows, and how long word takes."""

import json
import re

import pytest

import lab
from lab.draw.story import step_data
from lab.engine.commanders.chart import PUBLIC, mailbox
from tests.armies import CHIEF, LEFT, RED, RIGHT, armies
from tests.rules.wego.steppe import loaded, steppe
from tests.story.walks import walk

RULES = pytest.mark.parametrize("rules", ["realtime", "wego"])
PLAYERS = {CHIEF: "Ann", LEFT: "Bo", RIGHT: "Cy", RED: "Di"}


def class_game(rules, km_per_hour=10, players=PLAYERS, **places):
    game = lab.Game(armies(rules, **places), bots=dict.fromkeys(("blue", "red"), "idle"))
    game.commanders.appoint(players, km_per_hour)
    return game


def ids(view):
    return {unit.id for unit in view.pieces}


def where(game, viewer, unit):
    return tuple(game.scenario.board.grid.hex(game.view(viewer).piece(unit).at))


def received(game, name):
    return [(e.time, e.text) for e in game.history.events.get(mailbox(name), ()) if e.kind == "received"]


@RULES
def test_under_friction_a_subordinate_sees_only_what_his_troops_see(rules):
    game = class_game(rules)
    assert ids(game.view(LEFT)) == {"left", "left2"}
    assert ids(game.view(RIGHT)) == {"right", "picket"}
    chief = game.view(CHIEF)
    assert (ids(chief), [marker.unit for marker in chief.markers]) == (
        ids(game.view("blue")) - {"picket"},
        ["picket"],
    )
    assert ids(game.view_at(0, LEFT)) == {"left", "left2"}
    assert ids(class_game(rules, None).view(LEFT)) == {"guard", "left", "left2", "right", "picket"}


@RULES
@pytest.mark.parametrize(("km_per_hour", "left", "right"), [(None, 0, 0), (10, 8, 7), (20, 4, 3)])
def test_a_message_takes_time_by_distance(rules, km_per_hour, left, right):
    game = class_game(rules, km_per_hour)
    game.commanders.write(CHIEF, [LEFT, RIGHT], " Hold on. ")
    game.step(8)
    assert (received(game, LEFT), received(game, RIGHT)) == ([(left, "Hold on.")], [(right, "Hold on.")])
    assert received(game, RED) == []


@RULES
def test_an_order_to_a_distant_unit_waits_for_its_courier(rules):
    # The chief stands with one of his two units, and the other is 18 hexes off.
    game = class_game(rules, players={CHIEF: "Ann", LEFT: "Bo", RED: "Di"})
    orders = [lab.Order(unit, "move", to=to) for unit, to in (("guard", (22, 38)), ("right", (40, 38)))]
    assert game.commanders.give(CHIEF, orders) == ({}, [0, 7], [])
    for steps, waiting in ((6, 1), (1, 0)):
        game.step(steps)
        moved = [o.unit for moment in game.history.moments for o in moment.orders if o.kind == "move"]
        assert len(moved) == 2 - waiting


def test_the_chief_learns_of_a_march_when_the_report_arrives():
    game = class_game("wego", 20)
    game.commanders.give(LEFT, [lab.Order("left", "move", to=(2, 35))])
    game.step(4)
    assert (where(game, LEFT, "left"), where(game, CHIEF, "left")) == ((2, 35), (2, 36))
    # It left at the end of turn 1, and rode 4 turns.
    game.step()
    assert where(game, CHIEF, "left") == (2, 35)
    assert game.view(CHIEF).reported["left"] == 1


@RULES
@pytest.mark.parametrize("km_per_hour", [None, 10])
def test_a_commander_orders_only_his_own_troops(rules, km_per_hour):
    game = class_game(rules, km_per_hour)
    before = len(game.history.moments)
    for name, unit in ((LEFT, "right"), (LEFT, "guard"), (CHIEF, "left"), (RIGHT, "picket"), (RED, "left")):
        assert game.commanders.give(name, [lab.Order(unit, "move", to=(9, 9))]).refused.keys() == {unit}
    for side, formation in (("blue", "Right"), ("red", "Picket")):
        assert game.commanders.give(LEFT, [lab.Order.direct(side, formation, "advance", to=(9, 9))]).refused
    with pytest.raises(lab.IllegalOrderError, match="only to your own side"):
        game.commanders.write(LEFT, [RED], "Hello")
    assert len(game.history.moments) == before


@RULES
def test_a_person_chooses_whether_to_obey_a_directive_and_the_bot_obeys(rules):
    game = class_game(rules, 20, PLAYERS | {RIGHT: ""})
    orders = [lab.Order.direct("blue", name, "advance", to=(20, 30)) for name in ("Left", "Right")]
    assert game.commanders.give(CHIEF, orders).receivers == [LEFT, RIGHT]
    game.step(2)
    assert game.view().directives == []
    game.step(2)
    assert [each.formation for each in game.view().directives] == ["Right"]
    game.commanders.obey(LEFT, 0)
    assert [each.formation for each in game.view(LEFT).directives] == ["Left"]


@pytest.mark.parametrize(("chief", "letters"), [({}, 2), ({CHIEF: ""}, 0)])
def test_a_chief_who_has_no_seat_sends_a_player_his_part_of_the_plan(chief, letters):
    scenario = armies("realtime")
    scenario.add_formation("Scouts", side="blue", parent="Left", units=["left2"])
    for formation in ("Left", "Scouts", "Right"):
        scenario.add_directive("blue", formation, "advance", to=(20, 20))
    game = lab.Game(scenario)
    game.commanders.appoint({LEFT: "Bo"} | chief)
    assert [text.partition(":")[0] for _, text in received(game, LEFT)] == ["Left", "Scouts"][:letters]


@RULES
def test_the_bot_plays_the_empty_seats_alone(rules):
    game = lab.Game(armies(rules), bots={"blue": "random", "red": "idle"})

    def ordered(players):
        game.commanders.appoint(players)
        start = len(game.history.moments)
        game.step(2 * game.rules.bot_interval + 1)
        return {o.unit for moment in game.history.moments[start:] for o in moment.orders} - {""}

    assert ordered(PLAYERS) == set()
    assert set() < ordered(PLAYERS | {LEFT: ""}) <= {"left", "left2"}


@RULES
def test_a_false_report_looks_like_a_true_one_and_stays_on_the_map_while_out_of_sight(rules):
    true, false = class_game(rules), class_game(rules)
    for game in (true, false):
        game.commanders.report([LEFT], "Horsemen!", false=game is false, at=(2, 10), enemy="infantry")
        game.commanders.report([LEFT], "Closer!", false=game is false, at=(2, 35), enemy="infantry")
    assert true.history.events[mailbox(LEFT)] == false.history.events[mailbox(LEFT)]
    assert [(m.side, m.at) for m in false.view(LEFT).markers] == [
        ("red", true.scenario.board.grid.cell((2, 10)))
    ]
    assert false.view(RIGHT).markers == []
    assert false.view().events[-1].text.startswith("Your false report.")


def test_shelling_names_no_enemy_that_only_a_colleague_sees():
    scenario = steppe(
        ("b", "infantry", (4, 13), {"formation": "Left", "name": "Rifles"}),
        ("bg", "artillery", (4, 13), {"formation": "Left", "name": "Mortars"}),
        ("be", "infantry", (4, 7), {"formation": "Right"}),
        ("rg", "artillery", (4, 6), {"name": "Howitzers"}),
    )
    game = loaded(scenario, indirect=1)
    game.commanders.appoint(PLAYERS, 1)
    game.order("rg", "bombard", target=(4, 13))
    game.order("bg", "bombard", target=(4, 6))
    game.step()

    def shelling(viewer):
        return sorted((e for e in game.view(viewer).events if e.data.get("way") == "indirect"), key=str)

    assert ["Howitzers" in event.text for event in shelling("blue")] == [True, True]
    suffered, fired = shelling(LEFT)
    assert suffered.text.startswith("An unseen enemy shelled Rifles")
    assert fired.text.startswith("Mortars shelled")
    assert fired.text.endswith("with no result seen.")
    assert not re.search("Howitzers|'rg'", str(game.view(LEFT).events))
    assert ("from" in suffered.data, "loss" in fired.data) == (False, False)
    steps = [step_data(game, step) for fight in (0, 1) for step in walk(game, LEFT, fight)]
    assert "Howitzers" not in json.dumps(steps)


@pytest.mark.parametrize(
    ("when", "words"),
    [({"losses": 0.25}, "after 25% losses"), ({"enemy_near": (2, 30)}, "if the enemy nears hex 0230")],
)
def test_a_letter_says_what_its_directive_waits_for(when, words):
    game = class_game("wego", None)
    game.commanders.give(CHIEF, [lab.Order.direct("blue", "Left", "advance", to=(9, 9), when=when)])
    assert received(game, LEFT) == [(0, f"Left: Advance to hex 0909, {words}.")]


@RULES
def test_the_public_view_has_only_units_that_touch(rules):
    def shown(km_per_hour, picket):
        game = class_game(rules, km_per_hour, picket=picket)
        assert ids(game.view(PUBLIC)) == set()
        game.step()
        return ids(game.view(PUBLIC))

    assert (shown(None, (40, 34)), shown(None, (40, 35))) == (set(), {"right", "picket"})
    # Under friction, that would tell Left where Right is.
    assert shown(10, (40, 35)) == set()


@RULES
def test_a_save_keeps_the_couriers_and_plays_on_alike(rules, tmp_path):
    game = class_game(rules)
    game.commanders.write(CHIEF, [LEFT], "Hold on.")
    game.commanders.give(CHIEF, [lab.Order.direct("blue", "Right", "hold", line=[(38, 36), (41, 36)])])
    game.commanders.report([RIGHT], "Dust.", false=True, at=(30, 10), enemy="infantry")
    game.edit("strength", "picket", strength=2)
    game.step(3)
    loaded = lab.load_game(game.save(tmp_path / "class.game.json"))
    for each in (game, loaded):
        each.step(6)
    assert received(loaded, LEFT) == [(8, "Hold on.")]
    assert loaded.history.events[mailbox(RIGHT)] == game.history.events[mailbox(RIGHT)]
    for name in (None, PUBLIC, *PLAYERS):
        assert loaded.view(name).to_dict() == game.view(name).to_dict()
        assert loaded.view(name).markers == game.view(name).markers


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"receiver":"blue/Left"', '"receiver":"blue/Lost"'),
        ('"reported":1', '"reported":99'),
        ('"sent":0', '"when":0'),
        ('"load":{"position":', '"load":{"position":9'),
    ],
)
def test_a_save_whose_couriers_were_edited_is_refused_as_it_opens(old, new, tmp_path):
    game = class_game("wego")
    game.commanders.write(CHIEF, [LEFT], "Hold on.")
    game.step()
    path = game.save(tmp_path / "class.game.json")
    text = json.dumps(json.loads(path.read_text()), separators=(",", ":"))
    assert old in text
    path.write_text(text.replace(old, new))
    with pytest.raises(lab.BadInputError, match="history is damaged"):
        lab.load_game(path)
