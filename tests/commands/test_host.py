import gc

import pytest
from typer.testing import CliRunner

from lab.cli import app
from lab.hosts.room.room import Room
from tests.rooms import small_lesson


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command closes its room at once, as if by Ctrl-C."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Room, "wait", Room.close)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    small_lesson().save("ford.lesson.json")
    return lambda *arguments: CliRunner().invoke(app, ["host", *arguments])


def test_homework_opens_again_with_the_same_links_which_cards_keep_out_of_the_output(run, tmp_path):
    first = run("ford.lesson.json", "--mission=2", "--port=0", "--folder=class 4b").output
    title, _, teacher, students, *_ = first.splitlines()
    assert (title, teacher[:26], students[:7]) == ("Left, noon", "teacher: http://127.0.0.1:", "class: ")
    assert first.endswith(f"scenario-lab host '{tmp_path.resolve() / 'class 4b'}'\n")
    again = run("class 4b", "--cards=links.html")
    assert (again.exit_code, "#" in again.output) == (0, False)
    assert students.removeprefix("class: ") in (tmp_path / "links.html").read_text(encoding="utf-8")


def test_a_step_is_counted_from_one_and_an_option_that_does_not_fit_is_named(run):
    assert str(run("ford.lesson.json", "--mission=1").exception).endswith("at step 1. Choose from: 2.")
    assert "Leave out seats" in str(run("ford.lesson.json", "--seat=blue").exception)
    assert "There is no scenario 'mukdn'" in str(run("mukdn").exception)
