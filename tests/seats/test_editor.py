import random

import pytest

import lab
from lab.formats.scenario_file import write_scenario
from lab.seats import forms
from tests.seats.designer import Designer


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def skirmish(rules="realtime"):
    scenario = lab.Scenario(lab.Board.blank(12, 12), rules)
    for n in range(3):
        scenario.add_unit(f"b{n}", side="blue", kind="infantry", at=(4 + n, 10), formation="I Corps")
    scenario.add_unit("r", side="red", kind="infantry", at=(5, 1))
    scenario.add_objective((5, 0), attacker="blue")
    return scenario


def test_painting_and_drawing_change_the_scenario_and_can_be_undone():
    scenario = skirmish()
    designer, before = Designer(scenario), write_scenario(scenario)
    designer.tab("map")
    designer.press("Forest")
    designer.press("7 hexes")
    designer.stroke((2, 2))
    assert scenario.board.terrain_mask("forest").sum() == 7
    designer.press("River")
    designer.stroke(sides=[((8, 4), (8, 5))])
    designer.press("Road")
    designer.stroke((8, 3), (8, 4), (8, 5), (8, 6))
    assert (len(scenario.board.road_links), len(scenario.board.sides_of("bridge"))) == (3, 1)
    designer.press("Erase")
    designer.stroke((8, 5), (8, 6))
    assert len(scenario.board.road_links) == 2
    after = write_scenario(scenario)
    for _ in range(4):
        designer.send({"do": "undo"})
    assert (write_scenario(scenario), designer.frame["editor"]["unsaved"]) == (before, False)
    for _ in range(4):
        designer.send({"do": "redo"})
    assert write_scenario(scenario) == after


def test_overlays_follow_a_dragged_formation_which_keeps_its_shape():
    scenario = skirmish()
    designer = Designer(scenario)
    designer.press("I Corps")
    overlays = designer.frame["overlays"]
    designer.send({"do": "grab", "unit": "b1"})
    designer.send({"do": "drop", "at": designer.cell((5, 6))})
    assert [scenario.units[f"b{n}"].at for n in range(3)] == [(4, 6), (5, 6), (6, 6)]
    assert designer.frame["overlays"] != overlays
    designer.send({"do": "drop", "at": designer.cell((11, 6))})
    assert "off the board" in designer.refusal
    assert scenario.units["b1"].at == (5, 6)


def test_a_formation_is_lined_up_renamed_copied_and_deleted(tmp_path):
    scenario = skirmish()
    designer = Designer(scenario)
    designer.press("I Corps")
    designer.press("Line up")
    designer.stroke(*((2, row) for row in range(3, 10)))
    assert sorted(scenario.units[f"b{n}"].at for n in range(3)) == [(2, 4), (2, 6), (2, 8)]
    scenario.set_plan("blue", "I Corps", [(2, 0)])
    designer.enter("Formation", "Guards")
    assert scenario.plans == {"blue": {"Guards": ((2, 0),)}}
    designer.press("Copy")
    assert len({unit.at for unit in scenario.units.values()}) == 7
    designer.press("Guards")
    designer.press("Delete")
    assert list(lab.load_scenario(scenario.save(tmp_path / "left.json")).units) == ["r"]


def test_a_refused_entry_changes_none_of_the_selection():
    scenario = skirmish()
    scenario.change_unit("b2", withdraws=5)
    designer = Designer(scenario)
    designer.press("I Corps")
    designer.enter("Arrives", "60")
    assert "would withdraw" in designer.refusal
    assert [unit.arrives for unit in scenario.units.values()] == [None] * 4


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_every_parameter_has_a_form(rules):
    scenario = skirmish(rules)
    designer = Designer(scenario)
    designer.tab("rules")
    messages = [control["message"] for control in designer.controls()]
    named = {m.get("param") or m["name"] for m in messages if m["do"] in ("set_param", "set_record")}
    assert named == set(scenario.params)


def test_a_combat_table_is_seeded_and_pasted_over():
    scenario = skirmish()
    designer = Designer(scenario)
    designer.tab("rules")
    designer.press("Start from the present table")
    assert scenario.params["combat_table"]["1:3"][:4] == ["AE", "AE", "AE", "AR"]
    designer.enter("Your own table", "1:1\t3:2\r\nar\tST\r\nST\tDR\r\n")
    assert scenario.params["combat_table"] == {"1:1": ["AR", "ST"], "3:2": ["ST", "DR"]}
    designer.enter("Your own table", "1:1 3:2\nAR")
    assert "Row 1 of the table has 1 entries for 2 columns" in designer.refusal


def test_a_card_is_copied_changed_given_to_a_unit_and_renamed():
    scenario = skirmish("wego")
    designer = Designer(scenario)
    designer.tab("rules")
    designer.press("Copy")
    designer.enter("Losses that destroy it", "9")
    designer.click((5, 1), "r")
    designer.enter("Card", "infantry 1")
    designer.tab("rules")
    designer.send(
        {"do": "rename_record", "param": "cards", "key": "infantry 1", "kind": "text", "value": "guards"}
    )
    designer.press("Delete")
    assert "has this card" in designer.refusal
    assert lab.Game(scenario).view().piece("r").strength == 9


@pytest.mark.parametrize(
    ("typed", "value"), [("0,5", 0.5), (" 12 ", 12), ("1/4", 0.25), ("−2", -2), ("", None)]
)
def test_numbers_are_read_as_people_type_them(typed, value):
    assert forms.typed(typed, "number") == value


@pytest.mark.parametrize("typed", ["1,260", "1e999999999", "1/0", "nan", "ten"])
def test_doubtful_numbers_are_refused(typed):
    with pytest.raises(lab.BadInputError):
        forms.typed(typed, "number")


def test_other_rules_keep_the_dates_of_the_end_and_of_an_arrival():
    scenario = skirmish()
    scenario.params["time_limit"] = 460
    scenario.change_unit("r", arrives=200)
    designer = Designer(scenario)
    designer.tab("story")
    designer.enter("Starts on", "1815-06-18 11:30")
    designer.enter("Minutes a second", "1,5")
    designer.enter("Rules", "wego")
    assert (scenario.units["r"].arrives, scenario.calendar.minutes_per_step) == (10, pytest.approx(30))


def test_trying_it_leaves_the_scenario_alone_and_comes_back():
    scenario = skirmish()
    designer, before = Designer(scenario), write_scenario(scenario)
    start = {"do": "new", "scenario": "", "humans": [], "hotSeat": False, "seed": "1", "variants": {}}
    for _ in range(2):
        designer.send(start)
        designer.lab.game.step(30)
    assert designer.frame["back"] == "Back to the editor"
    designer.send({"do": "back"})
    assert designer.lab.scenario is scenario
    assert write_scenario(scenario) == before


def test_the_editor_and_its_history_outlast_other_screens():
    scenario = skirmish()
    designer = Designer(scenario)
    designer.press("I Corps")
    designer.press("Delete")
    designer.send({"do": "lesson", "name": "mukden"})
    designer.send({"do": "home"})
    assert designer.frame["home"]["parked"]
    designer.send({"do": "unpark"})
    designer.send({"do": "undo"})
    assert (designer.lab.scenario, len(scenario.units)) == (scenario, 4)


def test_work_comes_back_in_a_new_lab():
    designer = Designer(skirmish())
    designer.tab("story")
    designer.enter("Name", "Лютцен <b>")
    designer.send({"do": "home"})
    later = Designer(None)
    [(name, title)] = later.frame["home"]["recovered"]
    later.send({"do": "recover", "name": name})
    assert title.startswith("Лютцен <b>")
    assert (later.lab.scenario.name, len(later.lab.scenario.units)) == ("Лютцен <b>", 4)


def test_a_lessons_formations_and_arrows_are_drawn_moved_and_undone(tmp_path):
    scenario = skirmish()
    lesson, grid = lab.Lesson.from_scenario(scenario), scenario.board.grid
    designer, first = Designer(lesson), lesson.steps[0]
    designer.send({"do": "edit", "on": True})
    for tool, col in (("Arrow", 2), ("Formation", 8)):
        designer.press(tool)
        designer.send({"do": "stroke", "cells": [grid.cell((col, row)) for row in (3, 4, 5)], "sides": []})
    designer.enter("Name", "Reserve")
    designer.send({"do": "grab", "unit": designer.frame["selected"][0]})
    designer.send({"do": "drop", "at": grid.cell((8, 7))})
    step = lab.load_lesson(lesson.save(tmp_path / "lesson.json")).steps[0]

    def hexes(item):
        return [scenario.board.hex_at(lon=lon, lat=lat) for lon, lat in item.line]

    assert (step.formations[-1].name, hexes(step.formations[-1])) == ("Reserve", [(8, 6), (8, 8)])
    assert hexes(step.arrows[0]) == [(2, 3), (2, 5)]
    for _ in range(4):
        designer.send({"do": "undo"})
    assert lesson.steps == [first]


TYPED = ["", "0", "1", "3", "0,5", "-1", "99999999", "<b>=1+1", "1904-08-25", "1:1 2:1\nAR DR", "a/b", "4, 3"]


def random_message(designer, dice):
    grid, units = designer.lab.scenario.board.grid, list(designer.lab.scenario.units)
    cell, unit = dice.randrange(grid.size), dice.choice([None, *units])
    frame = designer.frame
    gesture, controls = frame["tool"]["gesture"], designer.controls(frame)
    if gesture and dice.random() < 0.5:
        way = grid.line(cell, dice.randrange(grid.size))
        side = [cell, dice.choice(grid.neighbours[cell])]
        by_hex = gesture in ("brush", "path")
        return {"do": "stroke", "cells": way * by_hex, "sides": [side] * (not by_hex)}
    if dice.random() < 0.35 or not controls:
        return dice.choice(
            [
                {"do": "tab", "name": dice.choice(frame["editor"]["tabs"])},
                {"do": "click", "at": cell, "unit": unit, "shift": dice.random() < 0.3},
                {"do": "drop", "at": cell},
                {"do": dice.choice(["undo", "redo", "copy"])},
                {"do": "look_as", "side": dice.choice(["blue", "red", "umpire"])},
            ]
        )
    control = dice.choice(controls)
    if "kind" not in control:
        return control["message"] if control["message"].get("do") not in (None, "dialog") else {"do": "redo"}
    values = {
        "choice": [value for value, _ in control.get("choices", ())],
        "switch": [True, False],
        "slider": [control.get("min"), control.get("max")],
        "colour": ["#123456"],
    }.get(control["kind"], TYPED)
    entry = {**control["message"], "kind": control["kind"], "value": dice.choice(values)}
    return dice.choice([entry, control.get("split", entry), control.get("reset", entry)])


@pytest.mark.parametrize(("rules", "seed"), [("realtime", 1), ("wego", 2)])
def test_whatever_is_pressed_the_file_opens_again_and_undo_leads_back(rules, seed, tmp_path):
    scenario, dice = skirmish(rules), random.Random(seed)
    designer, before = Designer(scenario), write_scenario(scenario)
    for _ in range(350):
        designer.send(random_message(designer, dice))
    assert write_scenario(scenario) != before
    assert write_scenario(lab.load_scenario(scenario.save(tmp_path / "s.json"))) == write_scenario(scenario)
    while designer.frame["editor"]["undo"]:
        designer.send({"do": "undo"})
    assert write_scenario(scenario) == before


def test_keys_act_on_units_only_while_their_tab_shows_them():
    scenario = skirmish()
    designer = Designer(scenario)
    designer.click((4, 10), "b0")
    for tab in ("map", "story", "sites", "rules", "check"):
        designer.tab(tab)
        for key in ("delete", "copy"):
            designer.send({"do": key})
            assert (len(scenario.units), "open the Units tab" in designer.frame["notice"]["text"]) == (
                4,
                True,
            )
    designer.tab("units")
    designer.send({"do": "delete"})
    assert (len(scenario.units), designer.frame["notice"]["text"]) == (3, "Deleted b0.")


@pytest.mark.parametrize("way", ["Road", "Railway"])
@pytest.mark.parametrize("river_first", [True, False])
def test_a_way_and_a_river_get_a_bridge_whichever_is_drawn_first(way, river_first):
    scenario = skirmish()
    designer = Designer(scenario)
    designer.tab("map")
    for line in ("River", way)[:: 1 if river_first else -1]:
        designer.press(line)
        designer.stroke(sides=[((2, 4), (2, 5))]) if line == "River" else designer.stroke(
            (2, 3), (2, 4), (2, 5)
        )
    assert list(scenario.board.pairs_of("bridge")) == [(designer.cell((2, 4)), designer.cell((2, 5)))]
    assert "Bridged the crossing at 0204" in designer.frame["notice"]["text"]


def test_drafts_reach_the_scenario_as_one_step_and_leave_no_trace():
    scenario = skirmish()
    scenario.set_plan("blue", "I Corps", [(5, 5)])
    designer = Designer(scenario)
    designer.send({"do": "select", "units": ["b0", "b1", "b2"]})
    designer.type("Formation", "I", "", "Guards", finish=False)
    assert (scenario.units["b0"].formation, list(scenario.plans["blue"])) == ("Guards", ["Guards"])
    designer.send({"do": "undo"})
    assert (scenario.units["b0"].formation, designer.frame["editor"]["undo"]) == ("I Corps", None)

    designer.type("Strength", "1", "1.", finish=False)
    assert scenario.units["b0"].strength == 1
    designer.type("Strength", "2", "2x")
    assert (scenario.units["b0"].strength, "is not a number" in designer.refusal) == (1, True)


def test_a_draft_does_not_take_back_what_a_notebook_changed_meanwhile():
    scenario = skirmish()
    designer, message = Designer(scenario), {"do": "set_story", "name": "name", "kind": "text", "entry": 1}
    designer.send({**message, "value": "Al", "draft": True})
    scenario.description = "From a cell"
    designer.send({**message, "value": "Alma"})
    assert (scenario.name, scenario.description) == ("Alma", "From a cell")


def test_a_renamed_side_shows_no_id():
    scenario = skirmish()
    scenario.sides["blue"] = scenario.sides["blue"].model_copy(update={"name": "White Army"})
    designer = Designer(scenario)
    designer.press("Infantry")
    designer.click((1, 1))
    designer.send({"do": "copy"})
    assert [(unit.id, unit.name) for unit in list(scenario.units.values())[4:]] == [
        (f"white-army-infantry-{n}", f"White Army infantry {n}") for n in (1, 2)
    ]
