"""Printed pictures: the three scales, names that nothing covers, crops and overlays."""

import io
from itertools import combinations, product
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text
from PIL import Image
from pypdf import PdfReader

import lab
from lab.draw.pictures import Framing, figure_of
from lab.export.lesson_print import step_picture
from lab.seats.rights import Role
from tests.seats.pages import Page


@pytest.fixture(scope="module")
def game():
    """Two corps stand on and round Milltown. A rider is seen, and then rides out of sight."""
    board = (
        lab.Board.blank(90, 50).with_label((40, 25), "Milltown", "town").with_label((80, 5), "Farby", "town")
    )
    scenario = lab.Scenario(board)
    scenario.params["fog"] = True
    for i, at in enumerate(product((39, 40, 41), (24, 25, 26))):
        corps = "Guard Corps" if i < 5 else "Line Corps"
        scenario.add_unit(
            f"b{i}", side="blue", kind="infantry", at=at, name=f"{11 + i}th Foot", formation=corps
        )
    scenario.add_unit("rider", side="red", kind="cavalry", at=(40, 22), name="Rider")
    game = lab.Game(scenario, 1)
    game.order("rider", "move", to=(40, 2))
    while not game.view("blue").markers:
        game.step()
    return game


def around(game, hexes):
    board = game.scenario.board
    return (*board.lon_lat((40 - hexes, 23 + hexes)), *board.lon_lat((40 + hexes, 23 - hexes)))


def drawn(picture, kind):
    return [artist for artist in picture.axes.get_children() if artist.get_label() == kind]


def covered(picture):
    """By matplotlib's own measure of what it draws, and not by the layout's boxes."""
    renderer = RendererAgg(1, 1, picture.figure.dpi)
    names = [name for name in drawn(picture, "name") if not name.get_rotation()]
    boxes = {each: each.get_window_extent(renderer).padded(-1) for each in names + drawn(picture, "counter")}
    pairs = [*combinations(names, 2), *product(names, drawn(picture, "counter"))]
    return [name.get_text() for name, other in pairs if boxes[name].overlaps(boxes[other])]


@pytest.mark.parametrize(
    ("hexes", "shown", "left_out"),
    [
        (None, {"Farby"}, {"11 F", "11th Foot"}),
        (14, {"11 F", "19 F"}, {"11th Foot", "Farby"}),
        (5, {"11 F", "11th Foot"}, {"Farby"}),
    ],
)
def test_each_scale_names_what_it_has_room_for_and_covers_no_name(game, hexes, shown, left_out):
    picture = figure_of(game.view("blue"), Framing(hexes and around(game, hexes)))
    texts = {each.get_text() for each in picture.axes.get_children() if isinstance(each, Text)}
    assert {"Milltown", "Guard Corps", "Line Corps", "Where an enemy was last seen", *shown} <= texts
    assert not left_out & texts
    assert (len(drawn(picture, "counter")), len(drawn(picture, "last-seen"))) == (9, 1)
    assert covered(picture) == []


def test_a_crop_and_overlays_reach_the_file(game, tmp_path):
    def texts(**options):
        path = lab.export_game(game, tmp_path / "a.svg", "blue", crop="forces", **options)
        return {node.text for node in ElementTree.parse(path).iter()}

    usual, chosen = texts(), texts(overlays=["Fog"])
    assert {"Milltown", "Farby"} & usual == {"Milltown"}
    assert {"Zone of control", "Out of sight"} <= usual
    assert {"Zone of control", "Out of sight"} & chosen == {"Out of sight"}


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.png", {"crop": (100, 10, 101, 11)}, "none of the board"),
        ("a.png", {"crop": (0, 1, 1, 0)}, "south must be below"),
        ("a.png", {"crop": (0, 0, 1, float("nan"))}, "west, south, east and north"),
        ("a.png", {"crop": "army"}, "west, south, east and north"),
        ("a.png", {"overlays": ["smoke"]}, "no overlay 'smoke'"),
        ("a.png", {"overlays": 3}, "list of names"),
        ("a.csv", {"overlays": []}, "for a picture"),
    ],
)
def test_a_bad_crop_or_overlay_is_explained_and_writes_nothing(game, tmp_path, name, options, cause):
    with pytest.raises(lab.LabError, match=cause):
        lab.export_game(game, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_pages_camera_that_misses_the_board_is_refused(game):
    page = Page(game, Role.local())
    page.send("export", suffix=".png", crop=[[0.9, 0.2], [0.91, 0.19]])
    assert page.refusal == "That crop shows none of the board."


def test_a_printed_step_keeps_every_formation_and_the_places_that_it_names():
    lesson = lab.load_lesson("bain-tsagan")
    picture = step_picture(lesson, 1)
    names = {each.get_text() for each in drawn(picture, "name")}
    wanted = {each.name for each in lesson.steps[1].formations if each.drawn}
    assert {"Bain Tsagan", "Tanks attack", *wanted} <= names
    assert covered(picture) == []


def test_a_printed_lesson_has_its_answers_at_the_end(tmp_path):
    scenario = lab.Scenario(lab.Board.blank(6, 6))
    scenario.add_unit("guard", side="blue", kind="infantry", at=(3, 4), formation="Guard")
    lesson = lab.Lesson.from_scenario(scenario)
    words = {"text": "A **cold** day.", "question": "Which way?", "answer": "North."}
    lesson.steps[0] = lesson.steps[0].model_copy(update=words)
    first, last = PdfReader(lab.export_game(lesson, tmp_path / "a.pdf")).pages
    assert Image.open(io.BytesIO(first.images[0].data)).width > 1400
    assert all(text in first.extract_text() for text in ("A cold day.", "Which way?"))
    assert ("North." in first.extract_text(), "North." in last.extract_text()) == (False, True)
