"""The editor's forms for own armies and ground, its tray and its imports."""

import json
import zipfile

import numpy as np
import pytest
import rasterio
from PIL import Image

import lab
from lab.formats.scenario_file import write_scenario
from tests.seats.designer import Designer
from tests.seats.test_editor import skirmish


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dated(rules="realtime"):
    scenario = skirmish(rules)
    scenario.calendar = {"start": "1815-06-18 10:00", "minutes_per_step": 2}
    return scenario


def undo_all(designer):
    while designer.frame["editor"]["undo"]:
        designer.send({"do": "undo"})


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_a_unit_type_is_made_placed_renamed_and_undone(rules):
    scenario = skirmish(rules)
    designer, before = Designer(scenario), write_scenario(scenario)
    designer.press("Cavalry")
    designer.press("New unit type")
    designer.type("Name", "Cuir", "Cuirassiers")
    for label, typed in (("Quality", "1,5"), ("Sight", "5"), ("Speed in marsh", "0"), ("Or letters", "Cu")):
        designer.enter(label, typed)
    designer.enter("Zone of control", False)
    designer.press("Place units")
    designer.click((2, 8))
    designer.press("Edit Cuirassiers")
    designer.enter("Name", "Heavy horse")
    assert scenario.unit_types["Heavy horse"].model_dump(exclude_defaults=True) == {
        "name": "Heavy horse",
        "base": "cavalry",
        "symbol": "Cu",
        "sight": 5,
        "zoc": False,
        "quality": 1.5,
        "terrain": {"marsh": {"movement": 0}},
    }
    counter = designer.frame["counters"][-1]
    assert (counter["id"], counter["type"], counter["symbol"]) == ("blue-cuirassiers-1", "Heavy horse", "Cu/")
    designer.enter("Speed in marsh", "")
    designer.enter("Quality", "")
    assert (scenario.unit_types["Heavy horse"].terrain, scenario.unit_types["Heavy horse"].quality) == ({}, 1)
    designer.press("Place units")
    undo_all(designer)
    assert (write_scenario(scenario), designer.frame["tool"]["name"]) == (before, "")


@pytest.mark.parametrize(
    ("label", "typed", "refusal"),
    [
        ("Speed, ×", "20", "Speed is a number from 0.05 to 10, not 20."),
        ("Sight", "2.5", "Sight is a whole number from 1 to 200, not 2.5."),
        ("Speed in hill", "2", "Speed is a number from 0 to 1, not 2."),
        ("Name", "Infantry", "The name Infantry is taken"),
        ("Name", " ", "A name cannot be blank."),
    ],
)
def test_a_wrong_figure_is_refused_in_the_words_of_the_form(label, typed, refusal):
    scenario = skirmish()
    designer = Designer(scenario)
    designer.press("New unit type")
    before = dict(scenario.unit_types)
    designer.enter(label, typed)
    assert (refusal in designer.refusal, scenario.unit_types) == (True, before)


def test_a_terrain_is_made_painted_and_deleted():
    scenario = skirmish()
    designer = Designer(scenario)
    designer.tab("map")
    designer.press("New terrain")
    for label, typed in (("Name", "Walled farm"), ("Defence", "3"), ("Cover", "6"), ("Line of sight", True)):
        designer.enter(label, typed)
    designer.press("Paint it")
    designer.stroke((3, 3), (3, 4))
    [farm] = scenario.board.terrain_types
    assert (farm.defence, farm.cover, scenario.params["line_of_sight"]) == (3, 6, True)
    assert scenario.board.terrain_at((3, 4)) == "Walled farm"
    designer.press("Edit Walled farm")
    designer.press("Delete")
    assert scenario.board.terrain_at((3, 4)) == "clear"
    designer.send({"do": "undo"})
    assert scenario.board.terrain_mask("Walled farm").sum() == 2


def test_a_contingent_gets_troops_morale_a_source_and_an_objective():
    scenario = dated()
    designer = Designer(scenario)
    designer.tab("story")
    designer.press("Add an allied contingent")
    for label, typed in (("Name", "Prussians"), ("I Corps", True), ("Shaken at", "30"), ("Broken at", "300")):
        designer.enter(label, typed)
    assert designer.refusal == "Broken at is a number above 0 and at most 100, not 300."
    designer.press("Place a source")
    designer.click((11, 8))
    designer.send({"do": "select", "units": [], "at": designer.cell((5, 0))})
    for label, typed in (("Value", "3"), ("Deadline", "16:30"), ("With", "Prussians")):
        designer.enter(label, typed)
    objective, source = scenario.sites
    assert (objective.value, objective.deadline, objective.formation) == (3, 195, "Prussians")
    assert (source.contingent, scenario.contingents["Prussians"].shaken_at) == ("Prussians", 0.3)
    designer.tab("units")
    designer.press("Cavalry")
    designer.click((9, 9))
    assert [u.name for u in scenario.units.values() if u.contingent] == [
        "b0",
        "b1",
        "b2",
        "Prussians cavalry 1",
    ]
    designer.press("Red")
    designer.click((9, 1))
    assert list(scenario.units.values())[-1].contingent == ""


def test_an_objective_follows_its_formation_and_keeps_its_hour_under_other_rules():
    scenario = dated()
    scenario.params["time_limit"] = 230
    scenario.add_objective((7, 0), attacker="blue", formation="I Corps", deadline="1815-06-18 14:00")
    scenario.add_fort((5, 1), side="red")
    designer = Designer(scenario)
    designer.press("I Corps")
    designer.enter("Formation", "Guard")
    designer.tab("story")
    designer.enter("Rules", "wego")
    site = scenario.sites[1]
    assert (site.formation, site.deadline, f"{scenario.calendar.date(12):%H:%M}") == ("Guard", 12, "14:00")


def test_times_are_typed_as_steps_or_by_the_clock():
    scenario = dated()
    designer = Designer(scenario)
    designer.click((5, 1), "r")
    for typed, steps in (("45", 45), ("4:30 pm", 195), ("18 June 11:00", 30), ("", None)):
        designer.enter("Arrives", typed)
        assert scenario.units["r"].arrives == steps
    designer.enter("Arrives", "09:00")
    assert "is before the start, 18 June 1815, 10:00" in designer.refusal
    scenario.calendar = None
    designer.enter("Arrives", "11:00")
    assert "Story ▸ Calendar" in designer.refusal


def test_mud_lasts_until_noon_with_factors_of_its_own():
    scenario = dated()
    designer = Designer(scenario)
    designer.tab("events")
    designer.press("Change the weather")
    for label, typed in (("Weather", "mud"), ("At", None), ("Or until", "12:00"), ("Movement in mud", "30")):
        designer.enter(label, typed)
    assert (scenario.events[0].lasts, scenario.weathers["mud"].movement) == (60, 0.3)
    designer.enter("Movement in mud", "")
    assert scenario.weathers == {}


def test_a_raised_ridge_hides_its_reverse_slope_and_is_saved(tmp_path):
    scenario = skirmish()
    scenario.params["sight"] = 12
    designer = Designer(scenario)
    layout = designer.lab.seat.navigator.layout
    designer.tab("map")
    designer.enter("Line of sight", True)
    assert "r" in [unit.id for unit in lab.Game(scenario).view("blue").pieces]
    designer.press("Raise the ground")
    designer.stroke(*((col, 4) for col in range(12)))
    saved = lab.load_scenario(scenario.save(tmp_path / "ridge.json"))
    assert [saved.board.elevation[designer.cell((5, row))] for row in (3, 4, 5)] == [0, 20, 0]
    assert "r" not in [unit.id for unit in lab.Game(saved).view("blue").pieces]
    assert designer.frame["sheet.contours"]
    assert designer.lab.seat.navigator.layout == layout, "a new page would lose the camera"
    designer.press("Lower it")
    designer.stroke(*((col, 4) for col in range(12)))
    assert not scenario.board.elevation.any()
    assert abs(scenario.board.relief).max() < 0.2


def test_heights_are_loaded_onto_a_board_that_is_already_made(tmp_path):
    for name, west, metres in (("west.tif", -1, 130), ("east.tif", 0, 150)):
        place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.01, 0, west, 0, -0.01, 0.5)}
        with rasterio.open(tmp_path / name, "w", "GTiff", 100, 100, 1, dtype="int16", **place) as file:
            file.write(np.full((1, 100, 100), metres, np.int16))
    scenario = skirmish()
    designer = Designer(scenario)
    designer.tab("map")
    designer.upload("Load heights", tmp_path / "west.tif", more=True)
    designer.upload("Load heights", tmp_path / "east.tif")
    board = scenario.board
    assert [board.elevation[designer.cell((col, 5))] for col in (1, 10)] == [130, 150]
    (tmp_path / "notes.txt").write_text("no heights")
    designer.upload("Load heights", tmp_path / "notes.txt")
    assert ("notes.txt" in designer.refusal, scenario.board) == (True, board)


def test_imported_units_wait_in_the_tray_and_are_placed_singly_or_together(tmp_path):
    rows = [
        f"Blue,{kind},{name} {n},{name}"
        for name in ("II Corps", "Guard")
        for n, kind in enumerate(["Inf"] * 3 + ["HQ"])
    ]
    (tmp_path / "army.csv").write_text("\n".join(["side,kind,name,formation", *rows]))
    scenario = skirmish()
    designer, before = Designer(scenario), write_scenario(scenario)
    designer.upload("Import", tmp_path / "army.csv")
    head, note = designer.entries()
    assert (head["text"], head["note"][:7], "no position" in note["text"]) == (
        "army.csv: 8 units",
        "8 still",
        True,
    )

    assert {c["strength"] for c in designer.frame["counters"] if c["symbol"] == "infantry/"} == {
        scenario.params["infantry_combat"]
    }
    designer.press("II Corps")
    assert designer.frame["tool"]["gesture"] == "path"
    designer.stroke((5, 10))
    placed = [unit.at for unit in scenario.units.values() if unit.at]
    assert len(set(placed)) == len(placed) == 8
    assert max(scenario.board.distance((5, 10), at) for at in placed[4:]) <= 3

    designer.send({"do": "select", "units": ["guard-0"]})
    designer.click((1, 5))
    designer.click((2, 5))
    designer.send({"do": "grab", "unit": "guard-3"})
    designer.send({"do": "drop", "at": designer.cell((4, 5))})
    assert [scenario.units[f"guard-{n}"].at for n in range(4)] == [(1, 5), (2, 5), None, (4, 5)]
    undo_all(designer)
    assert (write_scenario(scenario), designer.entries()) == (before, [])


def test_an_orbat_mapper_file_is_read_again_at_a_chosen_time(tmp_path):
    scenario = skirmish()
    first, second = (scenario.board.lon_lat(where) for where in ((1, 8), (1, 4)))
    state = [{"t": "1982-05-28T12:00Z", "location": second}]
    units = [
        {"id": "para", "name": "2 Para", "sidc": "10031000161211000000", "location": first, "state": state},
        {"id": "arrow", "name": "HMS Arrow", "sidc": "10033000001202040000", "location": first},
    ]
    file = {
        "type": "ORBAT-mapper",
        "startTime": "1982-05-28T06:00Z",
        "sides": [{"name": "Blue", "subUnits": units}],
    }
    (tmp_path / "goose.json").write_text(json.dumps(file))
    designer = Designer(scenario)
    designer.upload("Import", tmp_path / "goose.json")
    assert scenario.units["para"].at == (1, 8)
    assert any("HMS Arrow" in entry["text"] for entry in designer.entries())
    designer.enter("Positions at", designer.control("Positions at")["choices"][-1][0])
    designer.enter("Or another time", "teatime")
    assert (scenario.units["para"].at, "is not a date" in designer.refusal) == ((1, 4), True)
    designer.send({"do": "undo"})
    assert "para" not in scenario.units


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_a_blank_figure_says_what_it_stands_for(rules):
    scenario = skirmish(rules)
    if rules == "realtime":
        scenario.params.update({"artillery_range": 7, "artillery_range.red": 9})
    designer = Designer(scenario)
    designer.press("Artillery")
    designer.press("New unit type")
    reach = "7 or 9" if rules == "realtime" else scenario.params["cards"]["artillery"]["indirect_range"]
    assert designer.control("Range")["placeholder"] == f"{reach}, as artillery"
    assert designer.control("Strength")["placeholder"] == f"{1 if rules == 'realtime' else 3}, as artillery"


def test_the_map_gives_times_of_day_and_a_new_calendar_says_what_it_moves():
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.calendar = {"start": "1815-06-18 10:00", "minutes_per_step": 2}
    scenario.add_unit("a", side="blue", kind="infantry", at=(4, 7), formation="I Corps")
    scenario.add_unit("b", side="red", kind="infantry", at=(4, 1), arrives=600)
    scenario.add_directive("blue", "I Corps", "attack", to=(4, 2), start="1815-06-18 13:30")
    scenario.add_objective((4, 2), attacker="blue", deadline="1815-06-18 18:00")
    designer = Designer(scenario)
    designer.tab("plan")
    shown = json.dumps(designer.frame, ensure_ascii=False)
    assert "I Corps · from 13:30" in shown and '"late": "19 Jun 06:00"' in shown
    designer.tab("story")
    designer.enter("Starts on", "1815-06-18 11:00")
    assert "deadlines still fall in the same second" in designer.frame["notice"]["text"]


def test_a_views_table_has_columns_for_types_and_contingents_only_if_there_are_any():
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.add_unit("a", side="blue", kind="infantry", at=(4, 7))
    assert {"unit_type", "contingent"}.isdisjoint(lab.Game(scenario).view().units)
    scenario.add_unit_type("Landwehr", base="infantry")
    scenario.add_contingent("Prussians", side="blue")
    scenario.change_unit("a", kind="Landwehr", contingent="Prussians")
    row = lab.Game(scenario).view("blue").units.loc["a"]
    assert (row.unit_type, row.contingent) == ("Landwehr", "Prussians")


def test_heights_may_come_with_their_prj_and_what_was_assumed_of_a_scan_is_said(tmp_path):
    head = "ncols 2\nnrows 2\nxllcorner -1\nyllcorner -1\ncellsize 1\n"
    (tmp_path / "a.asc").write_text(head + "70 70\n70 70\n")
    (tmp_path / "a.prj").write_text(rasterio.CRS.from_epsg(4326).to_wkt())
    scenario = skirmish()
    designer = Designer(scenario)
    designer.tab("map")
    designer.upload("Load heights", tmp_path / "a.asc", more=True)
    designer.upload("Load heights", tmp_path / "a.prj")
    assert set(scenario.board.elevation) == {70}
    with zipfile.ZipFile(tmp_path / "scan.zip", "w") as archive:
        archive.writestr("scan.pgw", "0.1\n0\n0\n-0.1\n-1\n1\n")
        with archive.open("scan.png", "w") as file:
            Image.new("RGB", (20, 20)).save(file, "PNG")
    designer.upload("Choose a scan", tmp_path / "scan.zip")
    assert scenario.underlay and "has no CRS" in designer.frame["notice"]["text"]
