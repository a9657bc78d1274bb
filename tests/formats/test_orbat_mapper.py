import json
import warnings
from datetime import datetime

import pyogrio
import pytest

import lab
from lab.formats.sheets.read_units import timeline_of

BOARD = lab.Board.blank(30, 12, 1)
pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")


def at(*where):
    return list(BOARD.lon_lat(where))


def unit(name, entity="121100", echelon="16", kind="10", **more):
    return {"id": name, "name": name, "sidc": f"1003{kind}00{echelon}{entity}0000", **more}


def falklands():
    march = [
        {"t": "1982-05-28T02:00:00-04:00", "location": at(2, 2)},
        {"t": "1982-05-28T10:00:00-04:00", "location": at(2, 10)},
    ]
    guns = unit(
        "8 Battery", "130300", "15", location=at(5, 5), state=[{"t": march[1]["t"], "location": None}]
    )
    brigade = unit("3 Brigade", echelon="18", subUnits=[unit("2 Para", state=march), guns, unit("Reserve")])
    ours = [brigade, unit("HMS Arrow", "120204", "00", "30", location=at(0, 0))]
    theirs = [unit("Scouts <b>", "121300", "17", location=at(9, 9))]
    return {
        "type": "ORBAT-mapper",
        "version": "3.4.0",
        "startTime": "1982-05-28T02:00:00-04:00",
        "timeZone": "Atlantic/Stanley",
        "events": [{"title": "Dawn", "startTime": "1982-05-28T06:30:00-04:00"}],
        "sides": [
            {"name": "Argentina", "standardIdentity": "6", "groups": [{"name": "Units", "subUnits": theirs}]},
            {"name": "Britain", "standardIdentity": "3", "groups": [{"name": "Army", "subUnits": ours}]},
        ],
    }


@pytest.fixture
def file(tmp_path):
    (tmp_path / "orbat.json").write_text(json.dumps(falklands()))
    return tmp_path / "orbat.json"


def test_sides_formations_kinds_and_sizes_are_read_and_ships_are_left_out(file):
    with warnings.catch_warnings(record=True, action="always") as warned:
        scenario = lab.read_units(lab.Scenario(BOARD), file)
    assert {key: side.name for key, side in scenario.sides.items()} == {"blue": "Britain", "red": "Argentina"}
    assert {u.name: (u.side, u.kind, u.size, u.at) for u in scenario.units.values()} == {
        "Scouts <b>": ("red", "cavalry", "regiment", (9, 9)),
        "2 Para": ("blue", "infantry", "battalion", (2, 2)),
        "8 Battery": ("blue", "artillery", "company", (5, 5)),
        "Reserve": ("blue", "infantry", "battalion", None),
    }
    assert scenario.chain.of(scenario.units["2 Para"]) == ("3 Brigade", "Army")
    notes = " ".join(str(each.message) for each in warned)
    assert "Left out ships and mines: 'HMS Arrow'" in notes
    assert "wait in the tray to be placed: 'Reserve'" in notes


@pytest.mark.parametrize(
    ("when", "paras", "guns"),
    [
        ("1982-05-28 06:00", (2, 6), (5, 5)),
        ("28 May 1982 03:00", (2, 3), (5, 5)),
        ("1982-05-28T10:00Z", (2, 6), (5, 5)),
        (datetime(1982, 5, 29), (2, 10), None),
    ],
)
def test_units_stand_where_the_timeline_has_them(file, when, paras, guns):
    units = lab.read_units(lab.Scenario(BOARD), file, when=when).units
    assert (units["2 Para"].at, units["8 Battery"].at) == (paras, guns)


def test_a_file_offers_its_start_its_events_and_its_moves_as_times(file, tmp_path):
    times = timeline_of(file)
    assert [label[11:] for _, label in times] == ["02:00 · The start", "06:30 · Dawn", "10:00"]
    assert lab.read_units(lab.Scenario(BOARD), file, when=times[-1][0]).units["2 Para"].at == (2, 10)
    (tmp_path / "a.csv").write_text("side,kind\nblue,infantry")
    assert timeline_of(tmp_path / "a.csv") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(falklands())[:200], "cut off"),
        ('{"type": "FeatureCollection"}', "not a scenario of ORBAT Mapper"),
        ('{"type": "ORBAT-mapper-encrypted"}', "no password"),
        (json.dumps(falklands() | {"timeZone": "../Mars"}), "time zone"),
    ],
)
def test_other_json_is_refused_with_its_cause(file, text, cause):
    file.write_text(text)
    with pytest.raises(lab.BadInputError, match=cause):
        lab.read_units(lab.Scenario(BOARD), file)


def played(rules="realtime", hidden=(29, 0), steps=40):
    scenario = lab.Scenario(BOARD, rules)
    scenario.calendar = lab.Calendar(start="1905-02-20T06:00+07:07", minutes_per_step=24)
    scenario.add_unit("horse", side="blue", kind="cavalry", at=(1, 10), size="brigade", name="Хусары")
    scenario.add_unit("foot", side="blue", kind="infantry", at=(0, 11), withdraws=2)
    scenario.add_unit("lurker", side="red", kind="infantry", at=hidden, name="Lurker")
    scenario.add_formation("I Corps", side="blue", parent="1st Army", units=["horse", "foot"])
    scenario.add_objective((20, 0), attacker="blue")
    game = lab.Game(scenario)
    game.order("horse", "move", to=(1, 6))
    game.step(steps)
    return game


def units_in(part):
    for each in (*part.get("sides", ()), *part.get("groups", ()), *part.get("subUnits", ())):
        yield from [each] * ("sidc" in each)
        yield from units_in(each)


@pytest.mark.parametrize(("rules", "steps"), [("realtime", 40), ("wego", 3)])
def test_an_exported_game_reads_back_as_it_stood_at_every_time(tmp_path, rules, steps):
    game = played(rules, steps=steps)
    path, seen = lab.export_game(game, tmp_path / "battle.orbat.json"), set()
    for time in range(0, steps + 1, -(-steps // 10)):
        game.seek(time)
        when = game.scenario.calendar.date(time).replace(tzinfo=None)
        back = lab.read_units(game.scenario, path, when=when, replace=True)
        there = {u.id: (u.side, u.kind, u.size, u.strength, u.at) for u in back.units.values() if u.at}
        assert there == {
            u.id: (u.side, u.kind, u.size, u.strength, BOARD.grid.hex(u.at)) for u in game.view().pieces
        }
        seen.add(there["horse"][-1])
    assert len(seen) > 1
    assert back.chain.of(back.units["horse"]) == ("I Corps", "1st Army")


def test_an_export_avoids_the_traps_of_that_programs_loader(tmp_path):
    body = json.loads(lab.export_game(played(), tmp_path / "a.orbat.json").read_bytes())
    units = {each["id"]: each for each in units_in(body)}
    states = units["horse"]["state"]
    assert (body["startTime"], body["timeZone"]) == ("1905-02-20T06:00:00Z", "UTC")
    assert (units["horse"]["sidc"], units["lurker"]["sidc"][3]) == ("10031000181213000000", "6")
    assert "location" not in units["horse"]
    assert (states[0]["t"], states[0]["location"]) == (body["startTime"], pytest.approx(at(1, 10), abs=1e-6))
    assert [state["t"] for state in states] == sorted({state["t"] for state in states})
    began, ended = (datetime.fromisoformat(states[1][key]) for key in ("viaStartTime", "t"))
    assert (ended - began).total_seconds() == 24 * 60
    assert units["foot"]["state"][-1]["location"] is None
    assert "sidc" not in units["foot"]["state"][-1]
    assert [item["geometryMeta"] for item in body["layerStack"][0]["items"]] == [{"geometryKind": "Point"}]


def test_a_sides_exports_are_the_same_wherever_an_unseen_enemy_is(tmp_path):
    def exports(hidden, side):
        game = played(hidden=hidden)
        positions = pyogrio.read_dataframe(lab.export_game(game, tmp_path / "a.gpkg", side), "positions")
        return lab.export_game(game, tmp_path / "a.orbat.json", side).read_text("utf-8"), positions.to_csv()

    ours, whole = exports((29, 0), "blue"), exports((27, 3), None)
    assert ours == exports((27, 3), "blue")
    assert ["Lurker" in text for text in (*ours, *whole)] == [False, False, True, True]


def test_a_destroyed_unit_is_marked_so_and_does_not_come_back(tmp_path):
    game = played(steps=1)
    game.edit("remove", "horse")
    game.step()
    path = lab.export_game(game, tmp_path / "a.orbat.json")
    assert "horse" not in lab.read_units(game.scenario, path, when="1905-02-21", replace=True).units


def test_a_lesson_has_an_event_and_a_layer_for_each_step_in_order(tmp_path):
    lesson = lab.load_lesson("bain-tsagan")
    dates = ["Summer", "30 June-2 July", "3 July, 02:00-08:00", "3 July, afternoon", "3 July, 16:00", "Later"]
    lesson.steps = [s.model_copy(update={"date": d}) for s, d in zip(lesson.steps, dates, strict=False)]
    lesson.steps[0] = lesson.steps[0].model_copy(update={"text": "<img src=x> ![a](b)"})
    body = json.loads(lab.export_game(lesson, tmp_path / "a.orbat.json").read_bytes())
    times = ["01T00", "02T00", "03T08", "03T12", "03T16", "04T16"]
    assert [event["startTime"] for event in body["events"]] == [f"1939-07-{t}:00:00Z" for t in times]
    assert [event["title"] for event in body["events"]] == [step.title for step in lesson.steps]
    assert body["events"][0]["description"].startswith("&#60;img src=x> &#33;[a](b)")
    third = [each for each in lesson.steps[2].formations if each.drawn]
    placed = [u["name"] for u in units_in(body) for s in u["state"] if s["location"] and times[2] in s["t"]]
    assert sorted(placed) == sorted(each.name for each in third) != []
    [layer] = [each for each in body["layerStack"] if each["name"].startswith(dates[2])]
    assert (layer["visibleFromT"], layer["visibleUntilT"]) == ("1939-07-03T07:59:59Z", "1939-07-03T12:00:00Z")


def test_a_unit_that_comes_back_keeps_its_type_its_contingent_and_its_leader(tmp_path):
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.add_unit_type("Landwehr", base="infantry", quality=0.7)
    scenario.add_contingent("Prussians", side="blue")
    own = {"kind": "Landwehr", "contingent": "Prussians", "leader": "Hiller"}
    scenario.add_unit("a", side="blue", at=(1, 7), **own)
    scenario.add_unit("b", side="red", kind="infantry", at=(1, 1))
    path = lab.export_game(lab.Game(scenario), tmp_path / "game.orbat.json")
    assert own.items() <= lab.read_units(scenario, path, replace=True).units["a"].arguments().items()


def test_a_side_is_known_by_a_longer_name_whatever_its_camp(tmp_path):
    sides = [
        {"name": "Russian forces", "standardIdentity": "3", "subUnits": [unit("Siberians")]},
        {"name": "Japanese Army", "standardIdentity": "6", "subUnits": [unit("Guards")]},
    ]
    (tmp_path / "a.json").write_text(json.dumps({"type": "ORBAT-mapper", "sides": sides}))
    with pytest.warns(lab.LabWarning):
        read = lab.read_units(
            lab.Scenario(lab.Board.blank(9, 9), sides={"japan": "south", "russia": "north"}),
            tmp_path / "a.json",
        )
    assert {each.name: each.side for each in read.units.values()} == {
        "Siberians": "russia",
        "Guards": "japan",
    }
