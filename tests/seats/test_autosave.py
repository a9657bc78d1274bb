import os
import subprocess
import sys
import threading
import time

import lab
from lab.formats import game_file
from lab.seats.files.autosave import MOST_FILES, Autosave

DYING = """
import asyncio, os, lab
from lab.seats.files.autosave import Autosave

async def play():
    game, autosave = lab.Game(lab.load_scenario("tutorial"), 1, ["russia"]), Autosave(seconds_apart=0.2)
    for _ in range(30):
        game.step()
        autosave.touch(game)
    while not any(found.title.endswith(game.rules.clock(30)) for found in Autosave().recovered()):
        await asyncio.sleep(0.05)
    os._exit(9)

asyncio.run(play())
"""


def test_a_game_comes_back_after_its_process_dies(tmp_path, tutorial):
    assert subprocess.run([sys.executable, "-c", DYING], cwd=tmp_path, timeout=90).returncode == 9
    [found] = Autosave(tmp_path / "autosave").recovered()
    game, recovered = lab.Game(tutorial, 1, ["russia"]), lab.load_game(found.path)
    game.step(30)
    assert (found.kind, list(recovered.bots)) == ("game", ["russia"])
    assert recovered.view().to_dict() == game.view().to_dict()


def test_play_goes_on_while_the_disk_is_slow_and_each_file_is_of_one_moment(tmp_path, tutorial, monkeypatch):
    disk, times, write = threading.Event(), [], game_file.write_file

    def slow(*arguments):
        assert disk.wait(60)
        times.append(lab.load_game(write(*arguments)).time)

    monkeypatch.setattr(game_file, "write_file", slow)
    game, autosave = lab.Game(tutorial, 1, ["russia"]), Autosave(tmp_path, seconds_apart=0)
    for _ in range(40):
        game.step()
        autosave.touch(game)
    disk.set()
    autosave.close()
    assert times == [1, 40]


def test_saving_again_gives_what_a_fresh_save_gives(tmp_path, tutorial):
    game, autosave = lab.Game(tutorial, 1, ["russia"]), Autosave(tmp_path / "auto")
    for change in (
        lambda: game.step(20),
        lambda: game.seek(5),
        lambda: game.order("jp-4", "move", to=(5, 12)),
        lambda: game.rename_branch("west"),
        lambda: game.step(9),
    ):
        change()
        autosave.touch(game)
        autosave.flush()
    autosave.close()
    [found] = autosave.recovered()
    assert found.path.read_bytes() == game.save(tmp_path / "fresh.json").read_bytes()


def test_scenarios_and_lessons_come_back_too_and_an_editor_keeps_one_file(tmp_path, tutorial):
    autosave, editor, game = Autosave(tmp_path), object(), lab.Game(tutorial)
    for name in ("First try", "Ляоян <b>"):
        edited = tutorial.copy()
        edited.name = name
        autosave.touch(edited, editor)
    game.bookmark("The start")
    autosave.touch(lab.Lesson.from_game(game))
    autosave.flush()
    assert autosave.recovered() == []
    autosave.close()
    lesson, scenario = sorted(autosave.recovered(), key=lambda found: found.kind)
    assert (scenario.title, lab.load_scenario(scenario.path).name) == ("Ляоян <b>",) * 2
    assert lab.load_lesson(lesson.path).steps[0].text == "The start"


def test_only_the_newest_files_are_kept_and_no_other_file_is_touched(tmp_path):
    (tmp_path / "mine.game.json").write_text("{}")
    autosave, board = Autosave(tmp_path), lab.Board.blank(2, 2)
    for number in range(MOST_FILES + 3):
        autosave.touch(lab.Scenario(board, name=str(number)))
        autosave.flush()
        # Some file systems date files to the nearest hundredth of a second.
        time.sleep(0.02)
    autosave.close()
    assert [int(found.title) for found in autosave.recovered()] == list(range(MOST_FILES + 2, 2, -1))
    assert len(list(tmp_path.iterdir())) == 2 * MOST_FILES + 1


def test_a_folder_that_cannot_be_written_is_reported_and_stops_nothing(tmp_path, tutorial):
    (tmp_path / "autosave").write_text("A file is in the way.")
    autosave = Autosave(tmp_path / "autosave")
    autosave.touch(lab.Game(tutorial))
    autosave.close()
    assert ("Cannot write in" in autosave.fault, autosave.recovered()) == (True, [])


def test_another_lab_spares_the_file_of_one_that_is_open(tmp_path):
    first, second, board = Autosave(tmp_path), Autosave(tmp_path), lab.Board.blank(2, 2)
    first.touch(lab.Scenario(board))
    first.flush()
    [mine] = tmp_path.glob("*.json")
    os.utime(mine, (0, 0))

    def work_in_second():
        for _ in range(MOST_FILES):
            second.touch(lab.Scenario(board))
        second.flush()
        return mine.exists()

    assert work_in_second()
    mine.unlink()
    first.close()
    os.utime(mine, (0, 0))
    assert not work_in_second()
    second.close()


def test_a_lab_left_open_saves_its_last_edit_as_python_exits(tmp_path):
    script = """
import lab
shown = lab.show(lab.Scenario(lab.Board.blank(5, 5)))
for name in ("First", "Last"):
    shown.handle({"do": "set_story", "name": "name", "kind": "text", "value": name})
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=90)
    assert run.stderr == b""
    assert [found.title for found in Autosave(tmp_path / "autosave").recovered()] == ["Last"]
