"""Every release must open the rooms in samples/, also after an editor has saved their files."""

import codecs
import shutil
from pathlib import Path

import pytest

import lab
from lab.formats.game_journal import Journal, read_journal
from tests.rooms import Client
from tests.seats.pages import cell, record

SAMPLES = Path(__file__).parents[2] / "samples"


def copied(name):
    return Path(shutil.copytree(SAMPLES / name, name))


def test_a_class_keeps_its_links_players_branches_mail_and_orders():
    folder = copied("v1-room")
    (folder / "room.json").write_bytes(codecs.BOM_UTF8 + (folder / "room.json").read_bytes())
    room = lab.host(folder, port=0)
    assert room.players == {"blue": "Ann", "blue/Left": "Сю", "red": "Di"}
    assert room.links["red"].endswith("#" + "5".zfill(40))
    turn = Client(room.links["umpire"]).frame["classroom"]["turn"]
    assert (turn["ready"], turn["players"], turn["deadline"]) == (1, 3, 86400)
    game = room.game
    assert (game.branches, game.branch, game.time) == (["main", "rewound to Turn 1"], "rewound to Turn 1", 0)
    assert game.view().piece("lurker").route[-1] == cell((4, 6))
    game.seek(2, branch="main")
    assert game.view().piece("left").at == cell((2, 32))
    assert "Marching on the café." in [event.text for event in game.history.events["mail/blue/"]]


def test_homework_keeps_its_answers_results_and_games():
    room = lab.host(copied("v1-homework"), port=0)
    assert room.results().to_numpy().tolist() == [["Ann", "For the ford", "No idea", "yes", 0, 6, "Turn 4"]]
    assert room.game_of("Ann", 1).view().piece("left").at == cell((2, 32))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.rstrip(),
        lambda text: text.replace(b"\n", b"\r\n \r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: codecs.BOM_UTF8 + text,
    ],
    ids=["no last newline", "blank lines", "carriage returns", "byte-order mark"],
)
def test_a_journal_that_an_editor_saved_opens_whole_and_goes_on(saved):
    path = copied("v1-room") / "game.jsonl"
    scenario = lab.load_scenario(path.with_name("scenario.json"))
    clean, notes = read_journal(path, scenario)
    path.write_bytes(saved(path.read_bytes()))
    game, found = read_journal(path, scenario)
    assert (record(game), found, found["turns"]["ready"]) == (record(clean), notes, ["red"])
    journal = Journal(path, game)
    game.step()
    journal.write()
    assert record(read_journal(path, scenario)[0]) == record(game)


def test_an_empty_journal_is_named():
    folder = copied("v1-room")
    (folder / "game.jsonl").write_bytes(b"")
    with pytest.raises(lab.BadInputError, match=r"game\.jsonl\. It holds no game"):
        lab.host(folder, port=0)
