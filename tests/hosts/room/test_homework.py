"""A lesson as homework: each student's answers and game, and the teacher's table."""

import csv
import io
import shutil

import numpy as np
import pytest

import lab
from lab.hosts.room import limits
from lab.hosts.room.homework.results import Follower
from lab.hosts.room.page_socket import REFUSED
from tests.rooms import Client, small_lesson
from tests.seats.pages import BOARD, cell


@pytest.fixture
def homework():
    return lab.host(small_lesson(), port=0)


def begin(room, name):
    return Client(room.links["class"], name)


def play(page, to, turns=4):
    page.send("go", index=1)
    page.send("take_command")
    if to:
        page.order("left", cell(to))
    for _ in range(turns):
        page.send("step")
    return page.frame


def own_link(room, page):
    return f"{room.address.base}#{page.news['secret']}"


def test_the_table_has_who_their_answers_the_goal_and_the_losses(homework):
    ann, bo, cy, _ = (begin(homework, name) for name in ("Ann", "=Bo()", "Сю", "Di"))
    assert "For the ford" not in "".join(ann.heard)
    assert "For the ford" in ann.send("reply", step="ask", text="No idea")["lesson"]["answer"]
    ann.send("reply", step="ask", text='For the "ford",\nI see')
    bo.send("reply", step="ask", text="@SUM(A1)")
    assert play(ann, (2, 32))["status"]["outcome"]["title"] == "Goal achieved"
    assert play(bo, (0, 39))["status"]["outcome"]["title"] == "Goal missed"
    play(cy, None, turns=1)
    teacher = Client(homework.links["teacher"])
    teacher.send("homework_csv")
    rows = list(csv.reader(io.StringIO(teacher.files["homework.csv"].decode("utf-8-sig"), newline="")))
    whole = small_lesson().take_command(1).view().piece("left").strength
    lost = [
        str(whole - homework.game_of(name, 1).view().piece("left").strength)
        for name in ("Ann", "=Bo()", "Сю")
    ]
    assert rows[0][:4] == [
        "Student",
        "Answer 1: Why north?",
        "First answer 1, if changed",
        "Goal met: Left, noon",
    ]
    assert rows[1:] == [
        ["Ann", 'For the "ford",\nI see', "No idea", "yes", lost[0], str(whole), "Turn 4"],
        ["'=Bo()", "'@SUM(A1)", "", "no", lost[1], str(whole), "Turn 4"],
        ["Сю", "", "", "not finished", lost[2], str(whole), "Turn 1"],
        ["Di", "", "", "not begun", "", "", ""],
    ]
    assert list(homework.results()["Student"]) == ["Ann", "=Bo()", "Сю", "Di"]


def test_losses_and_the_route_are_those_of_the_students_formation_alone():
    game = small_lesson().take_command(1)
    follower, whole = Follower(game), game.view().piece("left").strength
    game.edit("move", "left", to=(2, 30))
    game.edit("strength", "left", strength=whole - 1)
    game.edit("remove", "right")
    result = follower.result()
    assert (result.lost, result.strength, result.over, result.met) == (1, whole, False, False)
    assert np.allclose(result.route, BOARD.grid.centres[[cell((2, 36)), cell((2, 30))]], atol=0.01)


def test_the_teacher_opens_any_game_and_sees_all_routes_on_one_map(homework):
    ann, bo = begin(homework, "Ann"), begin(homework, "<i>Bo")
    play(ann, (2, 32))
    play(bo, (0, 39), turns=2)
    teacher = Client(homework.links["teacher"])
    frame = teacher.send("routes", step=1)
    routes = {shape["label"]["text"]: shape for shape in frame["activity"] if "label" in shape}
    assert {name: shape["style"] for name, shape in routes.items()} == {
        "Ann": "Goal met",
        "<i>Bo": "Not finished",
    }
    assert np.allclose(routes["Ann"]["courses"][0][-1], BOARD.grid.centres[cell((2, 32))], atol=0.01)
    assert ("Goal met" in teacher.sheet["styles"], "<i>" in frame["lesson"]["text"]) == (True, False)
    assert teacher.send("student_game", link="student-2", step=1)["status"]["time"] == 2
    teacher.send("step")
    assert (teacher.refusal.startswith("This seat may not"), bo.settle()["status"]["time"]) == (True, 2)
    assert teacher.send("back")["lesson"]["index"] == 1
    teacher.send("student_game", link="student-1", step=0)
    assert teacher.news["complaint"] == "Ann has not begun that game."


def test_a_student_reaches_only_his_own_work_and_his_own_side(homework):
    ann, bo = begin(homework, "Ann"), begin(homework, "Bo")
    ann.send("reply", step="ask", text="Ann's own words")
    play(ann, (2, 32), turns=1)
    for at_game in (False, True):
        if at_game:
            play(bo, None, turns=0)
        for message in (
            {"do": "homework_csv"},
            {"do": "student_game", "link": "student-1", "step": 1},
            {"do": "routes", "step": 1},
            {"do": "free_link", "link": "student-1", "to": "dialog"},
            {"do": "look_as", "side": "umpire"},
            {"do": "edit", "on": True},
            {"do": "export", "suffix": ".html"},
            {"do": "take_command"},
        ):
            bo.send(**message)
            assert bo.refusal.startswith("This seat may not"), message
    assert "lurker" not in [counter["id"] for counter in bo.frame["counters"]]
    assert not any(word in "".join(bo.heard) for word in ("Ann's own", ann.news["secret"]))
    assert (bo.frame["status"]["time"], bo.files) == (0, {})


def test_a_name_is_one_students_and_the_class_is_bounded(homework, monkeypatch):
    monkeypatch.setattr(limits, "STUDENTS", 2)
    ann = begin(homework, "Ann")
    assert "Someone has begun under that name" in begin(homework, " ANN ").news["ask"]["fault"]
    begin(homework, "Bo")
    assert "is full" in begin(homework, "Cy").news["ask"]["fault"]
    assert ann.news["secret"] not in homework._repr_html_()
    homework.free("student-1")
    assert ann.why_closed()[0] == Client(own_link(homework, ann), ready=False).why_closed()[0] == REFUSED
    begin(homework, "Ann")
    assert homework.players == {"student-2": "Bo", "student-3": "Ann"}


def test_what_is_on_disk_at_any_moment_leads_back_to_the_same_work(homework, tmp_path):
    ann = begin(homework, "Ann")
    ann.send("reply", step="ask", text="To the ford")
    play(ann, (2, 32), turns=2)
    # As a kill would leave it, with nothing closed.
    shutil.copytree(homework.folder, tmp_path / "left behind")
    again = lab.host(tmp_path / "left behind", port=0)
    assert again.results().equals(homework.results())
    back = Client(own_link(again, ann))
    assert (back.frame["counters"], back.frame["status"]["time"]) == (ann.frame["counters"], 2)
    back.send("back")
    assert back.send("go", index=0)["reply"]["text"] == "To the ford"
    assert play(back, None, turns=2)["status"]["outcome"]["title"] == "Goal achieved"
    again.close()
    assert list(lab.host(again.folder, port=0).results()["Goal met: Left, noon"]) == ["yes"]


def test_one_mission_alone_opens_at_its_game():
    with pytest.raises(lab.BadInputError, match=r"no mission at step 0\. Choose from: 1"):
        lab.host(small_lesson(), mission=0, port=0)
    room = lab.host(small_lesson(), mission=1, port=0)
    ann = begin(room, "Ann")
    ann.send("back")
    assert (ann.sheet["mode"], ann.frame["back"], bool(ann.refusal)) == ("game", None, True)
    assert list(room.results())[:2] == ["Student", "Goal met: Left, noon"]
