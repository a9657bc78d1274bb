import base64
import gzip
import json
import re

import pytest

import lab
from lab.core.debrief import debrief
from lab.draw.slides import slide
from lab.ui.lesson_screen import LessonScreen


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


@pytest.mark.parametrize(
    ("name", "index", "order"),
    [
        ("mukden", 3, "attack"),
        ("mukden", 5, "move"),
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
        {
            "do": "write",
            "field": "text",
            "value": "**Bold** <script>x</script> ![a](http://a/b.png) [c](javascript:d)",
        }
    )
    screen.act({"do": "shift_step", "by": 1})
    lesson = lab.load_lesson(screen.lesson.save(tmp_path / "a.json"))
    assert [step.title for step in lesson.steps] == ["Second", "First"]
    shown = slide(lesson, 1)["lesson"]
    assert shown["record"] == "From a game, not history"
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
