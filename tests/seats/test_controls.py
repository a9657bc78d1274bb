"""Every control, pressed at random without a browser: a mistake must become a notice, and never a crash."""

import json
import random

import pytest

import lab
from lab.story.log import told
from tests.rules.wego.test_properties import skirmish


def random_message(chance, shown):
    game, frame = shown.game, shown.seat.frame()
    json.dumps(frame)
    cell = chance.randrange(game.scenario.board.grid.size)
    unit = chance.choice(frame["counters"] or [{"id": None, "at": None}])
    cell = unit["at"] if unit["at"] is not None and chance.random() < 0.4 else cell
    panel, sides = frame["panel"] or {}, list(game.scenario.sides)
    button = chance.choice(panel.get("buttons") or [{"name": "move"}])
    fights = [entry["index"] for entry in frame["log"] if entry["combat"]]
    ids = [c["id"] for c in frame["counters"] if c["side"] == unit.get("side") and chance.random() < 0.5]
    handed = chance.sample(frame["delegation"], min(1, len(frame["delegation"])))
    return chance.choice(
        [
            *[[{"do": "select", "units": [unit["id"]]}]] * 2,
            [{"do": "select", "units": ids}],
            [{"do": "select", "units": [], "at": cell}],
            *[
                [
                    {"do": "point", "at": cell},
                    {"do": "click", "at": cell, "unit": None, "shift": chance.random() < 0.2},
                ]
            ]
            * 3,
            [{"do": "click", "at": cell, "unit": unit["id"], "shift": False}],
            [{"do": "grab", "unit": unit["id"]}, {"do": "point", "at": cell}, {"do": "drop", "at": cell}],
            *[[{"do": "press", "name": button["name"], "choice": button.get("choice")}]] * 3,
            [{"do": "why", "question": chance.choice(panel.get("questions") or [""])}],
            [{"do": "phase"}] * chance.randrange(12),
            [{"do": "step"}] * chance.randrange(1, 3 if game.rules.phases else 30),
            [{"do": "seek", "stop": frame["timeline"]["at"] - chance.randrange(9)}],
            [{"do": "look_as", "side": chance.choice([*sides, "umpire"])}],
            [{"do": "overlay", "name": chance.choice(game.rules.overlay_types).name, "on": True}],
            [
                {
                    "do": "umpire",
                    "tool": chance.choice([None, None, "move", "remove", "cut", "add"]),
                    "side": sides[0],
                    "kind": chance.choice(game.rules.kinds),
                }
            ],
            [
                {
                    "do": "compare",
                    "branch": chance.choice([None, *game.branches]),
                    "knower": chance.choice([None, *sides]),
                }
            ],
            [
                {"do": "engagement", "index": chance.choice(fights or [None])},
                {"do": "chart", "on": chance.random() < 0.2},
            ],
            [{"do": "delegate", "side": side, "formation": name, "on": not on} for side, name, on in handed],
            [{"do": "fight_at", "at": cell}, {"do": "bookmark", "note": "x"}],
        ]
    )


def press_at_random(seed, count):
    chance = random.Random(seed)
    scenario = skirmish(seed) if seed % 2 else lab.load_scenario("tutorial")
    shown = lab.show(lab.Game(scenario, seed, list(scenario.sides)[: seed % 3]))
    for _ in range(count):
        for message in random_message(chance, shown):
            shown.handle(message)
            shown.seat.frame()
    game = shown.game
    shown.close()
    return game


@pytest.mark.parametrize("seed", range(6))
def test_random_presses_leave_a_game_that_saves_and_loads(seed, tmp_path):
    game = press_at_random(seed, 150)
    assert any(moment.orders for branch in game.history.branches.values() for moment in branch.moments)
    assert lab.load_game(game.save(tmp_path / "a.json")).view().to_dict() == game.view().to_dict()


def test_at_one_screen_a_player_can_open_a_fight_and_the_curtain_closes_it():
    game = lab.Game(skirmish(1), 1, ["blue", "red"])
    game.step(3)
    game.bots.clear()
    shown = lab.show(game, hot_seat=True)
    shown.handle({"do": "sit_down"})
    fight = next(entry["index"] for entry in shown.seat.frame()["log"] if entry["combat"])
    shown.handle({"do": "engagement", "index": fight})
    shown.handle({"do": "seek", "stop": 0})
    assert (shown.seat.frame()["engagement"]["index"], game.time) == (fight, 3)
    for message in ("hand_over", "sit_down"):
        shown.handle({"do": message})
        assert shown.seat.frame()["engagement"] is None
    shown.close()


def test_the_log_is_searched_from_its_start_and_a_formation_finds_its_units(tutorial):
    game = lab.Game(tutorial, bots=list(tutorial.sides))
    game.run()
    fought = " ".join(event.text for event in game.view().events)
    shown, unit = lab.show(game), next(u for u in tutorial.units.values() if u.name in fought)
    shown.handle({"do": "find_in_log", "text": unit.formation.upper()})
    texts = [entry["text"] for entry in shown.seat.frame()["log"]]
    assert next(told(game.rules, e) for e in game.view().events if unit.name in e.text) in texts
    assert len(texts) < len(game.view().events)
    shown.handle({"do": "chart", "on": True})
    assert shown.seat.frame()["turningPoints"][-1]["note"] == game.view().events[-1].text


def test_a_group_sent_to_an_objective_gathers_there():
    scenario = lab.Scenario(lab.Board.blank(12, 12))
    for unit_id, at in (("garrison", (5, 5)), ("relief", (5, 11))):
        scenario.add_unit(unit_id, side="blue", kind="infantry", at=at)
    scenario.add_objective((5, 5), attacker="red")
    game = lab.Game(scenario)
    shown = lab.show(game, "blue")
    shown.handle({"do": "select", "units": ["garrison", "relief"]})
    shown.handle({"do": "click", "at": scenario.board.grid.cell((5, 5)), "unit": "garrison", "shift": False})
    game.step(90)
    assert list(game.view().units.hex) == [(5, 5), (5, 5)]


def test_an_army_that_loses_its_supply_at_a_stroke_is_a_key_event():
    scenario = lab.Scenario(lab.Board.blank(8, 40).with_rail([(4, 39), (4, 2)]))
    for col in range(1, 7):
        scenario.add_unit(f"b{col}", side="blue", kind="infantry", at=(col, 3))
    game = lab.Game(scenario)
    game.step(3)
    game.edit("cut", at=(4, 35))
    shown = lab.show(game, "blue")
    shown.handle({"do": "chart", "on": True})
    [point] = shown.seat.frame()["turningPoints"]
    assert (point["stop"], point["note"].partition(".")[0]) == (3, "Lost supply: 6 units at once")
