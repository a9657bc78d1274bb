"""Editing a lesson's labels, broken bridges and Take command, and answering its questions."""

from datetime import datetime

import pytest

import lab
from lab.draw import frame
from lab.draw.mission import with_mission
from tests.seats.designer import Designer


@pytest.fixture
def lesson():
    board = lab.Board.blank(12, 12, 1).with_river([((4, 3), (5, 3))]).with_bridge([((4, 3), (5, 3))])
    scenario = lab.Scenario(board.with_label((9, 9), "Mill"))
    scenario.calendar = lab.Calendar(start=datetime(1813, 5, 2), minutes_per_step=10)
    scenario.params["time_limit"] = 400
    for name, side, row in (("Guard", "blue", 11), ("Line", "blue", 9), ("Foe", "red", 0)):
        scenario.add_unit(name.lower(), side=side, kind="infantry", at=(2, row), formation=name)
    return lab.Lesson.from_scenario(scenario)


@pytest.fixture
def teacher(lesson):
    teacher = Designer(lesson)
    teacher.send({"do": "edit", "on": True})
    teacher.cell = lesson.maps["battle"].board.grid.cell
    return teacher


def shapes(teacher, style):
    return [shape for shape in teacher.frame["activity"] if shape["style"] == style]


def test_an_arrow_is_labelled_a_place_named_and_a_bridge_broken_and_mended(teacher, lesson, tmp_path):
    teacher.press("Arrow")
    teacher.stroke((1, 8), (1, 7), (1, 6))
    teacher.enter("Label", "x" * 61)
    assert "at most 60 letters" in teacher.refusal
    teacher.enter("Label", " <Flank> march ")
    teacher.press("Place name")
    teacher.stroke((7, 7))
    teacher.enter("Name", "Camp")
    teacher.enter("Text", "They met at the Mill.")
    teacher.press("Broken bridge")
    teacher.stroke((8, 8))
    assert teacher.refusal == "There is no bridge or railway there."
    teacher.stroke((5, 3))
    saved = lab.load_lesson(lesson.save(tmp_path / "a.json"))
    assert [arrow["label"]["text"] for arrow in shapes(teacher, "advance")] == ["<Flank> march"]
    assert [place["text"] for place in teacher.frame["places"]] == ["Camp", "Mill"]
    assert saved.steps == lesson.steps
    assert len(shapes(teacher, "cut")) == 1
    teacher.stroke((4, 3))
    assert shapes(teacher, "cut") == []


def test_take_command_is_added_changed_tried_removed_and_undone(teacher, lesson, tmp_path):
    board = lesson.maps["battle"].board
    teacher.press("Duplicate")
    teacher.enter("Date", "Evening")
    teacher.press("Line")
    teacher.send({"do": "drop", "at": teacher.cell((6, 6))})
    teacher.send({"do": "go", "index": 0})
    teacher.press("Line")
    teacher.press("Add Take command")
    draft = lesson.steps[0].command
    assert (draft.mission.formation, draft.until, draft.start, draft.end) == (
        "Line",
        lesson.steps[1].id,
        0,
        100,
    )
    assert board.hex_at(lon=draft.mission.target[0], lat=draft.mission.target[1]) == (6, 6)

    teacher.enter("The student leads", "blue/Guard")
    teacher.type("Briefing", "Go", "Go north.")
    teacher.press("Mark the goal")
    teacher.stroke((2, 5))
    for label, typed in (
        ("Goal's radius", "1"),
        ("Strength", "50"),
        ("Lasts", "30"),
        ("Starts", "1813-05-02 02:00"),
    ):
        teacher.enter(label, typed)
        assert not teacher.refusal
    assert shapes(teacher, "goal")
    saved = lab.load_lesson(lesson.save(tmp_path / "a.json")).take_command(0)
    teacher.press("Try it")
    game = teacher.lab.seat.subject
    mission = game.scenario.mission
    assert mission == saved.scenario.mission
    assert (game.time, game.rules.length, mission.radius, mission.record_date) == (12, 42, 1, "Evening")
    assert board.hex_at(lon=mission.target[0], lat=mission.target[1]) == (2, 5)
    assert teacher.frame["briefing"]["text"].splitlines() == [
        "You command: Guard.",
        "Go north.",
        "Goal: End with 50% of your strength in the marked area.",
    ]
    view = game.view("blue")
    advice = with_mission(game, view, frame.scene(view, []))["status"]["advice"]
    assert "Click Guard under Forces, choose a directive, draw it on the map" in advice

    teacher.send({"do": "back"})
    command = lesson.steps[0].command
    teacher.press("Remove Take command")
    assert (lesson.steps[0].command, shapes(teacher, "goal")) == (None, [])
    teacher.send({"do": "undo"})
    assert lesson.steps[0].command == command
    teacher.send({"do": "undo"})
    assert (lesson.steps[0].command.start, lesson.steps[0].command.end) == (0, 30)


def test_a_wrong_value_is_refused_by_name_and_changes_nothing(teacher, lesson):
    teacher.press("Add Take command")
    before = lesson.steps[0]
    for label, typed, refusal in (
        ("Goal's radius", "-1", "radius must be a whole number from 0 to 500"),
        ("Goal's radius", "", "radius must be a whole number"),
        ("Strength", "120", "at most 100%"),
        ("Lasts", "0", "length must be a whole number from 1"),
        ("Lasts", "2.5", "must be a whole number"),
        ("Starts", "noon", "is not a number"),
        ("Starts", "1813-13-45", "is not a date"),
        ("The student leads", "blue/Nobody", "no formation"),
        ("Compare the end with", "gone", "no later step"),
    ):
        teacher.enter(label, typed)
        assert refusal in teacher.refusal
        assert lesson.steps[0] == before


def test_take_command_needs_a_formation_with_units(teacher, lesson):
    lesson.steps[0] = lesson.steps[0].model_copy(update={"formations": ()})
    teacher.press("Add Take command")
    assert "fill in Stands for" in teacher.refusal


def test_a_step_from_a_bookmark_offers_its_formations_from_its_own_time(lesson):
    game = lab.Game(lesson.maps["battle"])
    game.step(7)
    game.bookmark()
    teacher = Designer(lab.Lesson.from_game(game))
    teacher.send({"do": "edit", "on": True})
    teacher.press("Add Take command")
    assert teacher.entries() == []
    teacher.press("Try it")
    assert teacher.lab.seat.subject.time == 7


def test_homework_keeps_a_students_answer_and_only_then_shows_the_lessons(teacher, lesson):
    teacher.enter("Question", "Why?")
    teacher.enter("Answer", "Supply.")
    student, reply = Designer(lesson), {"do": "reply", "step": lesson.steps[0].id}
    student.send(reply | {"text": "Luck"})
    assert "no question here" in student.refusal
    replies = student.lab.seat.navigator.screen.replies = {}
    student.send(reply | {"text": " "})
    assert (student.refusal, student.frame["lesson"]["answer"]) == ("Write your answer first.", "")
    student.send(reply | {"text": " Luck "})
    assert replies == {lesson.steps[0].id: "Luck"}
    assert "Supply." in student.frame["lesson"]["answer"]
