import base64
import gzip
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pyogrio
import pytest
from PIL import Image
from pypdf import PdfReader

import lab
from tests.rules.realtime.field import attacker, field, inf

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
    assert len(data["rounds"]) == sum(event.kind == "melee" for event in game.view().events)


def test_a_board_scenario_game_or_view_draws_itself(game):
    pictures = [
        subject._repr_png_() for subject in (game.scenario.board, game.scenario, game, game.view("blue"))
    ]
    assert {Image.open(io.BytesIO(picture)).format for picture in pictures} == {"PNG"}
    assert len(set(pictures)) == 4
