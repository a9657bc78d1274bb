import re
import subprocess
import sys
import urllib.error
import urllib.request

import geopandas
import pytest

import lab
from lab.commands.export import export
from lab.commands.notebooks import notebooks
from lab.formats.sheets.read_units import read_units
from lab.hosts.jupyter.launch import copy_notebooks
from tests.browser import served


def run(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "lab.cli", *arguments], capture_output=True, text=True, errors="replace"
    )


@pytest.mark.parametrize(("name", "length"), [("tutorial", 420), ("bain-tsagan", 23)])
def test_play_runs_bot_against_bot_to_a_result_with_progress(tmp_path, name, length):
    done = run("play", name, "--seed", "1", "--save", str(tmp_path / "a.json"))
    game = lab.load_game(tmp_path / "a.json")
    outcome, verdict = game.outcome, f"{game.verdict} victory".strip().capitalize()
    winner = {"japan": "Japan", "russia": "Russia", "soviet": "the Soviets"}[outcome.winner]
    assert done.stdout.startswith(f"{verdict} for {winner} at")
    assert max(outcome.score.values()) > 0
    assert all(f" {points}" in done.stdout.splitlines()[1] for points in outcome.score.values())
    assert re.search(rf"\d+/{length}", done.stderr)


def test_a_mistake_gets_a_message_and_no_traceback():
    done = run("play", "waterloo")
    assert done.returncode == 1
    assert done.stderr.startswith("There is no scenario 'waterloo'")
    assert "Traceback" not in done.stderr


def test_notebooks_are_copied_and_never_overwritten(tmp_path):
    first = tmp_path / copy_notebooks(tmp_path)
    first.write_text("mine")
    notebooks(tmp_path)
    assert (first.name, first.read_text()) == ("01-play.ipynb", "mine")


def test_alone_it_serves_the_first_notebook_on_loopback_behind_a_token(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with served(tmp_path) as url:
        assert "/doc/tree/01-play.ipynb?" in url
        contents = url.replace("/doc/tree/", "/api/contents/")
        assert direct.open(contents).status == 200
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(contents.partition("?")[0])


def test_export_writes_a_game_as_a_side(tutorial, tmp_path):
    game = lab.Game(tutorial, 1, ["japan", "russia"])
    game.step(150)
    save = str(game.save(tmp_path / "a.json"))
    assert run("export", save, str(tmp_path / "a.csv"), "--side", "russia").returncode == 0
    assert (tmp_path / "a.csv").read_bytes() == lab.export_game(
        game, tmp_path / "b.csv", "russia"
    ).read_bytes()
    assert "End it in one of" in run("export", save, str(tmp_path / "a.doc")).stderr


def test_export_takes_a_scenario_by_name_or_file(tutorial, tmp_path, capsys):
    export("tutorial", tmp_path / "units.xlsx")
    export(str(tutorial.save(tmp_path / "a.json")), tmp_path / "board.gpkg")
    assert read_units(tutorial, tmp_path / "units.xlsx", replace=True).units == tutorial.units
    assert len(geopandas.read_file(tmp_path / "board.gpkg", layer="hexes")) == 28 * 15
    assert capsys.readouterr().out.count("Wrote") == 2


@pytest.mark.parametrize(
    ("source", "target", "options", "message"),
    [
        ("mukden", "a.pdf", {"hex_mm": 90, "paper": "Letter"}, "With hexes of 90 mm"),
        ("mukden", "a.pdf", {"paper": "B9"}, "no paper 'B9'"),
        ("mukden", "a.csv", {"hex_mm": 19}, "are for print and play"),
        ("mukden", "a.pdf", {"side": "japan"}, "for a saved game"),
        ("tutorial", "a.html", {}, "does not export as"),
        ("waterloo", "a.pdf", {}, "one of: bain-tsagan"),
    ],
)
def test_export_ignores_no_option(tmp_path, source, target, options, message):
    with pytest.raises(lab.LabError, match=message):
        export(source, tmp_path / target, **options)
