import base64
import gzip
import io
import json
import logging
import re
import warnings
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pyogrio
import pytest
from PIL import Image
from pypdf import PdfReader

import lab
from lab.draw import timeline
from lab.draw.fonts import families
from lab.engine.history import Branch
from lab.export import replay
from lab.scenario.placements import Mission
from tests.rules.realtime.field import attacker, field, inf
from tests.study.skirmish import Here

NAME = "=1+1 <b>&$x^$</script>"


def played(*unseen):
    units = ("b", "infantry", (4, 12), {"name": NAME, "posture": "offensive"}), inf("r", (4, 9))
    scenario = field(*units, *unseen, board=lab.Board.blank(12, 16), fog=True, time_limit=60)
    scenario.name = NAME
    scenario.add_depot((4, 11))
    game = lab.Game(scenario, 1)
    game.order("b", "move", to=(4, 9))
    for unit in unseen:
        game.order(unit[0], "move", to=(8, 0))
    game.step(5)
    game.bookmark(f"The umpire sees {len(unseen)} more")
    game.run()
    return game


@pytest.fixture(scope="module")
def game():
    return played(attacker("r-secret", (1, 1)))


def test_pictures_are_read_back_with_their_title_legend_and_frames(game, tmp_path):
    assert Image.open(lab.export_game(game, tmp_path / "a.png")).width > 2000
    assert Image.open(lab.export_game(game, tmp_path / "a.gif")).n_frames == 24
    texts = {node.text for node in ElementTree.parse(lab.export_game(game, tmp_path / "a.SVG")).iter()}
    assert {NAME, "Zone of control", "Depot"} <= texts
    assert (
        "Hexes are 2 km across"
        in PdfReader(lab.export_game(game, tmp_path / "a.pdf")).pages[0].extract_text()
    )


def test_units_and_tracks_are_read_back(game, tmp_path):
    path = lab.export_game(game, tmp_path / "a.gpkg")
    units, tracks = (
        pyogrio.read_dataframe(path, layer=layer).set_index("id") for layer in ("units", "tracks")
    )
    assert (set(units.index), units.name["b"]) == (set(game.view().units.index), NAME)
    assert tracks.geometry["b"].coords[0] == pytest.approx(game.scenario.board.lon_lat((4, 12)))
    both = pyogrio.read_dataframe(lab.export_game(game, tmp_path / "a.geojson"))
    assert both.layer.value_counts().to_dict() == {"units": len(units), "tracks": len(tracks)}


def test_events_are_read_back_and_no_name_becomes_a_formula(game, tmp_path):
    table = pd.read_csv(lab.export_game(game, tmp_path / "a.csv"))
    assert list(table.kind) == [event.kind for event in game.view().events]
    assert table.text[0].startswith("'=1+1")
    assert json.loads(table.data[table.kind == "melee"].iloc[0])["column"] == "1:1"


def test_the_report_has_charts_and_keeps_names_as_text(game, tmp_path):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, attributes: tags.append(tag), texts.append
    parser.feed(lab.export_game(game, tmp_path / "a.report.html").read_text(encoding="utf-8"))
    assert (tags.count("img"), "b" in tags) == (2, False)
    assert f"{NAME}: after-action report" in texts


@pytest.mark.parametrize("suffix", [".html", ".report.html", ".png", ".geojson", ".csv"])
def test_a_sides_export_is_the_same_whatever_it_never_saw(game, suffix, tmp_path):
    files = [
        lab.export_game(each, tmp_path / f"{i}{suffix}", "blue") for i, each in enumerate((game, played()))
    ]
    assert files[0].read_bytes() == files[1].read_bytes()


def test_a_replay_of_all_mukden_is_under_5_mb(mukden, tmp_path):
    game = lab.Game(mukden, 1, ["japan", "russia"])
    game.run()
    page = lab.export_game(game, tmp_path / "a.html").read_text(encoding="utf-8")
    data = json.loads(gzip.decompress(base64.b64decode(re.search(r'gzip">(.*?)<', page)[1])))
    assert len(page) < 5_000_000
    assert data["frames"][-1]["status"]["outcome"]
    rounds = [step for fight in data["fights"].values() for step in fight["steps"] if "roll" in step]
    assert len(rounds) == sum(event.kind == "melee" for event in game.view().events)


def test_a_board_scenario_game_or_view_draws_itself(game):
    pictures = [
        subject._repr_png_() for subject in (game.scenario.board, game.scenario, game, game.view("blue"))
    ]
    assert {Image.open(io.BytesIO(picture)).format for picture in pictures} == {"PNG"}
    assert len(set(pictures)) == 4


def report_of(game, folder, side=None):
    page = lab.export_game(game, folder / "a.report.html", side).read_text(encoding="utf-8")
    return re.sub(r"<[^>]*>", " ", page)


def test_the_report_tells_the_lost_from_those_that_left_and_says_what_decided_it(tmp_path):
    scenario = lab.Scenario(lab.Board.blank(8, 8))
    scenario.params.update({"time_limit": 90, "melee_seconds": 2, "default_winner": "red"})
    scenario.add_unit("Victor", side="blue", kind="infantry", at=(3, 4), strength=12)
    scenario.add_unit("Victim", side="red", kind="infantry", at=(3, 3), strength=1, arrives=1)
    scenario.add_unit("Staff", side="blue", kind="hq", at=(3, 6))
    scenario.add_unit("Leaver", side="blue", kind="infantry", at=(7, 7))
    scenario.add_unit("Recalled", side="red", kind="infantry", at=(7, 0), withdraws=3)
    scenario.add_unit("Lifted", side="red", kind="infantry", at=(6, 0))
    scenario.add_exit((7, 7), side="blue")
    game = lab.Game(scenario, 1)
    game.edit("remove", "Lifted")
    game.step()
    game.order("Victor", "attack", to=(3, 3))
    game.run()
    text = report_of(game, tmp_path)
    lost, left = text.partition("Units lost")[2].split("Units that left the board")
    assert re.findall("Victim|Leaver|Recalled|Lifted", lost) == ["Victim"]
    assert re.search("Lifted.*Removed by the umpire.*Leaver.*Left by an exit.*Recalled.*Withdrawn", left)
    assert re.search(r"Victory for Red\. Time ran out.*The score \(Blue 1, Red 0\) did not decide it", text)


def test_the_report_of_a_mission_gives_its_goal_and_no_winner(tmp_path):
    scenario = field(inf("b", (4, 12)), inf("r", (4, 1)), board=lab.Board.blank(12, 16), time_limit=2)
    scenario.params["default_winner"] = "blue"
    scenario.change_unit("b", formation="Guard")
    target = scenario.board.lon_lat((0, 0))
    scenario.set_mission(
        Mission(side="blue", formation="Guard", briefing="", goal="Go.", target=target, radius=1)
    )
    game = lab.Game(scenario)
    game.run()
    own, enemy = (report_of(game, tmp_path, side) for side in ("blue", "red"))
    assert "Goal missed" in own
    assert "Only Blue can tell" in enemy
    assert not re.search(r"ictory for|\bwon\b", own + enemy)


def test_odd_characters_spoil_no_picture_and_charts_have_the_maps_fonts(tmp_path, caplog):
    scenario = field(inf("b", (4, 12)), inf("r", (4, 1)), board=lab.Board.blank(12, 16), time_limit=2)
    scenario.name = "Mukden\x0b1905\x00\uffff\ud800"
    cjk = "日本" if len(families()) > 2 else ""
    scenario.sides["blue"] = scenario.sides["blue"].model_copy(update={"name": f"_{cjk}\x1b"})
    game = lab.Game(scenario)
    with warnings.catch_warnings(action="error", category=UserWarning), caplog.at_level(logging.WARNING):
        texts = {node.text for node in ElementTree.parse(lab.export_game(game, tmp_path / "a.svg")).iter()}
        lab.export_game(game, tmp_path / "a.report.html")
        lab.run_study(scenario, 1, executor=Here(), progress=False).to_html(tmp_path / "study.html")
    assert "Mukden 1905   " in texts
    assert not caplog.records


def test_a_replay_too_large_keeps_every_combat_and_reads_the_log_a_few_times(game, tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "MAX_BYTES", 1000)
    monkeypatch.setattr(replay, "_EVEN_STOPS", (2, 1))
    monkeypatch.setattr(timeline, "series", lambda *_: {})
    readings, events = [], Branch.events
    monkeypatch.setattr(Branch, "events", lambda *args: readings.append(1) or events(*args))
    now = game.view().to_dict()
    with pytest.warns(lab.LabWarning, match="To show every combat"):
        page = lab.export_game(game, tmp_path / "a.html").read_text(encoding="utf-8")
    data = json.loads(gzip.decompress(base64.b64decode(re.search(r'gzip">(.*?)<', page)[1])))
    combats = {event.time for event in game.view().events if event.kind == "melee"}
    assert combats
    assert combats <= {frame["stop"] for frame in data["frames"]}
    assert len(readings) <= 2
    assert game.view().to_dict() == now
