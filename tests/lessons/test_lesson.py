import base64
import gzip
import json
import re

import pytest

import lab
from benchmarks import missions
from lab.draw.slides import slide
from lab.engine.battlefield import Battlefield
from lab.lessons.debrief import debrief
from lab.lessons.missions import mission_problems
from lab.lessons.plans import resume_plan
from lab.scenario.placements import Placement
from lab.seats.lesson.screen import LessonScreen
from lab.seats.messages import parse


@pytest.mark.parametrize("name", ["mukden", "bain-tsagan"])
def test_a_shipped_lesson_is_dated_sourced_and_marked(name):
    lesson = lab.load_lesson(name)
    assert 10 <= len(lesson.steps) <= 14
    assert lesson.argument
    assert lesson.further_reading
    assert "Model-compiled" in lesson.provenance
    assert all(step.date and step.text and step.sources and step.uncertain for step in lesson.steps)
    assert all(bool(step.question) == bool(step.answer) for step in lesson.steps)
    assert all(lesson.scenario_at(i).problems(blocking=True) == [] for i in range(len(lesson.steps)))
    assert sum(step.command is not None for step in lesson.steps) >= 3
    assert mission_problems(lesson.steps, lesson.maps) == []


@pytest.mark.parametrize(
    ("name", "index", "order"),
    [
        ("mukden", 9, "attack"),
        ("bain-tsagan", 4, "move"),
        ("bain-tsagan", 5, "move"),
        ("bain-tsagan", 7, "move"),
    ],
)
def test_take_command_leaves_one_formation_to_the_student_and_ends_in_a_debrief(name, index, order, tmp_path):
    game = lab.load_game(lab.load_lesson(name).take_command(index).save(tmp_path / "a.json"))
    mission, start = game.scenario.mission, game.view(game.player)
    own = {unit.id for unit in start.pieces if unit.formation == mission.formation}
    assert game.rules.length - game.time <= (6 if game.rules.phases else 600)
    assert not start.setting_up
    game.step(11 if not game.rules.phases else 1)
    ordered = {order.unit for moment in game.history.moments for order in moment.orders}
    assert ordered
    assert not ordered & own
    game.order_group(
        mission.formation, order, to=start.board.hex_at(lon=mission.target[0], lat=mission.target[1])
    )
    game.run()
    assert "km from where it really stood" in debrief(mission, start, game.view(game.player)).lines[1]


@pytest.mark.parametrize(("step", "way"), [(3, "advance"), (5, "withdraw"), (9, "hold")])
def test_a_take_command_at_mukden_is_lost_by_doing_nothing_and_won_by_good_play(step, way):
    assert [missions.play("mukden", step, each, 0)[0] for each in ("idle", way)] == [False, True]


def test_a_plan_is_taken_up_where_the_troops_stand_and_as_of_the_day():
    original = lab.Scenario(lab.Board.blank(30, 30, 1))
    for name, col in (("March", 3), ("Line", 12), ("Moved", 20)):
        original.add_unit(name, side="blue", kind="infantry", at=(col, 28), formation=name)
    original.add_unit("r", side="red", kind="infantry", at=(0, 0))
    original.add_directive("blue", "March", "attack", to=(3, 26))
    march = original.add_directive("blue", "March", "advance", to=(3, 20), start=50)
    original.add_directive("blue", "March", "attack", to=(3, 2), via=[(3, 16), (3, 8)], after=march)
    original.add_directive("blue", "Line", "hold", line=[(10, 28), (14, 28)])
    original.add_directive("blue", "Line", "attack", to=(12, 2), start=200)
    original.add_directive("blue", "Moved", "hold", line=[(20, 28)])
    later = original.copy()
    later.start_time = 100
    for name, at in (("March", (3, 14)), ("Moved", (20, 10))):
        later.units[name] = later.units[name].model_copy(update={"at": lab.Hex(*at)})
    resume_plan(later, original)
    assert [(d.formation, d.kind, d.hexes, d.start, d.after) for d in later.directives] == [
        ("March", "attack", ((3, 8), (3, 2)), None, ""),
        ("Line", "attack", ((12, 2),), 200, ""),
        ("Line", "hold", ((10, 28), (14, 28)), None, ""),
        ("Moved", "hold", ((20, 10),), None, ""),
    ]


def test_forces_stand_where_that_date_has_them():
    lesson = lab.load_lesson("mukden")
    for index, place in ((0, "Xiaobeihe"), (9, "Daoyitun")):
        scenario = lesson.scenario_at(index)
        assert scenario.board.distance(scenario.units["jp-7"].at, scenario.board.find(place)) <= 4
    assert lab.load_lesson("bain-tsagan").scenario_at(0).board.hex_km == 15


def test_a_lesson_made_from_bookmarks_is_edited_reordered_and_saved(tutorial, tmp_path):
    game = lab.Game(tutorial, 1, ["japan", "russia"])
    game.bookmark("First", "japan")
    game.step(60)
    game.bookmark("Second")
    screen = LessonScreen(lab.Lesson.from_game(game))
    assert [{f.side for f in step.formations} for step in screen.lesson.steps] == [
        {"japan"},
        {"japan", "russia"},
    ]
    screen.act(
        parse(
            {
                "do": "write",
                "field": "text",
                "value": "**Bold** <script>x</script> ![a](http://a/b.png) [c](javascript:d)",
            }
        )
    )
    screen.act(parse({"do": "shift_step", "by": 1}))
    lesson = lab.load_lesson(screen.lesson.save(tmp_path / "a.json"))
    assert [step.title for step in lesson.steps] == ["Second", "First"]
    shown = slide(lesson, 1)["lesson"]
    assert shown["record"] == "From a game, not history: as Japan knew it"
    assert "<strong>Bold</strong> &lt;script&gt;" in shown["text"]
    assert "<img" not in shown["text"]
    assert 'href="javascript' not in shown["text"]


def test_a_lesson_reads_no_other_file(tutorial, tmp_path):
    file = json.loads(lab.data_path("lessons/mukden.json").read_text(encoding="utf-8"))
    file["maps"]["battle"] = str(tutorial.save(tmp_path / "private.json"))
    (tmp_path / "a.json").write_text(json.dumps(file))
    with pytest.raises(lab.LabError, match="no shipped scenario"):
        lab.load_lesson(tmp_path / "a.json")


def test_a_lesson_of_one_sides_sightings_shows_though_it_could_not_start_a_game():
    game = lab.Game(lab.load_scenario("bain-tsagan"), 1, ["japan", "soviet"])
    game.step(6)
    game.edit("add", "extra", side="japan", kind="tank", at=(30, 2))
    for scout in {"su-11adv", "su-7adv"} & set(game.view().units.index):
        game.edit("remove", scout)
    game.bookmark("Tanks", "japan")
    lesson = lab.Lesson.from_game(game)
    assert lesson.scenario_at(0).problems()
    assert len(slide(lesson, 0)["counters"]) == game.view("japan").units.hex.notna().sum()


def test_the_replay_of_a_mission_ends_as_the_class_saw_it(tmp_path):
    lesson = lab.load_lesson("bain-tsagan")
    game = lesson.take_command(next(i for i, step in enumerate(lesson.steps) if step.command))
    game.run()
    page = lab.export_game(game, tmp_path / "replay.html", game.player).read_text(encoding="utf-8")
    packed = re.search(r'type="application/gzip">([^<]*)', page)[1]
    first, *_, last = json.loads(gzip.decompress(base64.b64decode(packed)))["frames"]
    assert first["focus"]
    assert first["activity"][0]["style"] == "goal"
    assert last["status"]["outcome"]["title"].startswith("Goal")
    assert last["status"]["outcome"]["lines"][-1].startswith("In history")


@pytest.mark.parametrize(
    ("name", "enemy", "steps"), [("tutorial", "russia", 150), ("bain-tsagan", "soviet", 6)]
)
def test_a_sides_lesson_holds_only_its_bookmarks_and_what_it_saw(name, enemy, steps, tmp_path):
    game = lab.Game(lab.load_scenario(name), 1, ["japan", enemy])
    game.bookmark("The enemy's secret", enemy)
    with pytest.raises(lab.LabError, match="Japan has no bookmarks"):
        lab.Lesson.from_game(game, "japan")
    game.bookmark("Unseen", "japan")
    assert {u.side for u in lab.Lesson.from_game(game, "japan").maps["game"].units.values()} == {"japan"}
    game.step(steps)
    game.bookmark("The umpire's secret")
    game.bookmark("Contact", "japan")
    path = lab.Lesson.from_game(game, side="japan").save(tmp_path / "a.json")
    lesson, view = lab.load_lesson(path), game.view("japan")
    assert [step.title for step in lesson.steps] == ["Unseen", "Contact"]
    assert "'s secret" not in path.read_text(encoding="utf-8")
    scenario = lesson.maps["game"]
    seen = {u.id: view.board.grid.hex(u.at) for u in view.pieces if u.side == enemy and u.at is not None}
    assert seen
    assert {u.id: u.at for u in scenario.units.values() if u.side == enemy} == seen
    assert not [key for key in (*scenario.plans, *scenario.zones) if key.startswith(enemy)]
    assert len(slide(lesson, 1)["counters"]) == view.units.hex.notna().sum()
    assert len(lab.Lesson.from_game(game, "umpire").steps) == 4


def army(size, rows=12):
    scenario = lab.Scenario(lab.Board.blank(size, rows, 1))
    for i in range(size):
        scenario.add_unit(f"b{i}", side="blue", kind="infantry", at=(i, rows - 1), formation="Army")
    scenario.add_unit("r", side="red", kind="infantry", at=(0, 0))
    return scenario


def test_a_lesson_of_many_marches_or_many_bookmarks_saves_and_opens(tmp_path):
    game = lab.Game(army(501))
    game.give([lab.Order(f"b{i}", "move", to=(i, 6)) for i in range(501)])
    game.bookmark("Off they go")
    assert len(lab.load_lesson(lab.Lesson.from_game(game).save(tmp_path / "a.json")).steps[0].arrows) == 501
    game = lab.Game(army(2))
    for _ in range(201):
        game.bookmark()
    assert len(lab.load_lesson(lab.Lesson.from_game(game).save(tmp_path / "a.json")).steps) == 201


@pytest.mark.parametrize("change", [None, {"map": "gone"}, {"camera": ((0, 0), (999, 0))}, {"title": 7}])
def test_a_lesson_that_would_not_open_is_not_saved(change, tmp_path):
    lesson = lab.Lesson.from_scenario(army(2))
    before = lesson.save(tmp_path / "a.json").read_bytes()
    lesson.steps = [lesson.steps[0].model_copy(update=change)] if change else []
    with pytest.raises(lab.LabError):
        lesson.save(tmp_path / "a.json")
    assert (tmp_path / "a.json").read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [{"start": 10**30}, {"end": 10**400}, {"start": 900, "end": 5}, {"params": {"hold_seconds": -1}}],
)
def test_wild_numbers_in_a_lesson_are_refused(change, tmp_path):
    file = json.loads(lab.data_path("lessons/mukden.json").read_text(encoding="utf-8"))
    file["steps"][3]["command"] |= change
    (tmp_path / "a.json").write_text(json.dumps(file))
    with pytest.raises(lab.LabError):
        lab.load_lesson(tmp_path / "a.json").take_command(3)


@pytest.mark.parametrize("index", [1, -2, 0.5, "0"])
def test_a_step_that_is_not_there_is_refused(index):
    lesson = lab.Lesson.from_scenario(army(2))
    for call in (lesson.scenario_at, lesson.take_command):
        with pytest.raises(lab.LabError, match="has steps 0 to 0"):
            call(index)


def test_a_debrief_outlives_its_step_and_an_edit_that_spoils_a_game_says_so(tmp_path):
    screen = LessonScreen(lab.load_lesson("mukden"))
    lesson, mission = screen.lesson, screen.lesson.take_command(3).scenario.mission
    last = [step.id for step in lesson.steps].index(lesson.steps[3].command.until)
    screen.act(parse({"do": "edit", "on": True}))
    screen.act(parse({"do": "go", "index": last}))
    screen.act(parse({"do": "shift_step", "by": 3 - last}))
    assert "now comes before it" in screen.say.data["text"]
    assert lesson.take_command(4).scenario.mission == mission
    screen.act(parse({"do": "choose", "item": ("formations", mission.record.index(mission.own_record[0]))}))
    screen.act(parse({"do": "delete"}))
    assert f"cannot show where {mission.formation} really ended" in screen.say.data["text"]
    screen.act(parse({"do": "undo"}))
    screen.act(parse({"do": "drop_step"}))
    assert "keeps its positions" in screen.say.data["text"]
    assert lab.load_lesson(lesson.save(tmp_path / "a.json")).take_command(3).scenario.mission == mission
    screen.act(
        parse(
            {
                "do": "choose",
                "item": (
                    "formations",
                    screen.step.formations.index(mission.among(screen.step.formations)[0]),
                ),
            }
        )
    )
    screen.act(parse({"do": "delete"}))
    assert f"needs {mission.formation}" in screen.say.data["text"]


def test_text_reaches_the_lesson_while_it_is_typed_and_is_undone_at_once():
    screen = LessonScreen(lab.Lesson.from_scenario(army(2)))
    screen.act(parse({"do": "edit", "on": True}))
    for field, text in (("text", "W"), ("title", "D"), ("title", "Da"), ("title", "Dawn")):
        screen.act(parse({"do": "write", "field": field, "value": text, "entry": field, "draft": True}))
    assert screen.frame()["lesson"]["steps"] == [": Dawn"]
    screen.act(parse({"do": "undo"}))
    assert (screen.step.title, screen.step.text) == ("The starting positions", "W")
    [words] = [part for part in screen.frame()["form"] if part["title"] == "Words"]
    screen.act(parse({"do": "copy_step"}))
    screen.act(parse({**words["items"][0]["message"], "value": "Late"}))
    assert [step.date for step in screen.lesson.steps] == ["Late", ""]


def test_a_crowd_at_one_point_is_spread_in_one_search(monkeypatch):
    lesson, looks, onward = lab.Lesson.from_scenario(army(200, rows=30)), [], Battlefield.onward
    point = Placement(
        name="Army", side="blue", units=("Army",), line=(lesson.maps["battle"].board.lon_lat((99, 15)),)
    )
    lesson.steps[0] = lesson.steps[0].model_copy(update={"formations": (point,)})
    monkeypatch.setattr(Battlefield, "onward", lambda field, cell: looks.append(cell) or onward(field, cell))
    assert len({unit.at for unit in lesson.scenario_at(0).units.values()}) == 100
    assert len(looks) <= 100
