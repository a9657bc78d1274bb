import numpy as np
import pytest
from pypdf import PdfReader

import lab
from lab.base.errors import LabWarning
from lab.draw import painter
from lab.draw.painter import length_of
from lab.engine.registry import find_rules
from lab.export.print_and_play import print_and_play
from lab.export.print_and_play.board_map import BoardMap, Scale
from lab.export.print_and_play.book import thrift
from lab.export.print_and_play.counters import counter_sheets, counters_of
from lab.export.print_and_play.page import PAPERS, Page, wrap
from lab.export.print_and_play.set_up import set_up
from lab.export.print_and_play.tables import tables
from lab.export.print_and_play.tiling import Tiling

MM = 72 / 25.4


def rules_of(scenario):
    return find_rules(scenario.rules)(scenario.setting())


def texts(pages):
    return [text.get_text() for page in pages for text in page.axes.texts]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    board = lab.Board.blank(12, 7).with_rail([(3, 0), (3, 6)]).with_river([((5, 2), (6, 2))])
    scenario = lab.Scenario(board.with_terrain([(1, 1)], "forest"), name="$1 & <b>Река</b> $2")
    scenario.add_unit("a", side="blue", kind="infantry", at=(3, 5), name="Guards", strength=7)
    scenario.add_unit("b", side="red", kind="cavalry", at=(3, 0), name="Hussars", arrives=90)
    scenario.add_objective((3, 1), attacker="blue", name="Junction")
    path = tmp_path_factory.mktemp("print") / "a.pdf"
    return PdfReader(print_and_play(scenario, path, hex_mm=30, paper="letter")).pages


def test_the_pages_are_those_that_the_cover_lists(printed):
    # 12 × 7 hexes of 30 mm are 320 × 225 mm: two upright sheets that show 196 × 251 mm each.
    pages = [page.extract_text() for page in printed]
    assert "$1 & <b>Река</b> $2" in pages[0]
    assert all(part in pages[0] for part in ("32 × 22 cm", "Map: pages 2–3", "21.6 mm: page 4", "page 5"))
    assert ("A1" in pages[1], "lay the sheet on A1" in pages[2], "Counters" in pages[3]) == (True,) * 3
    assert {(round(p.mediabox.width / MM), round(p.mediabox.height / MM)) for p in printed} == {(216, 279)}
    assert all(part in pages[6] for part in ("Combat", "d12", "Junction"))


def test_each_side_has_its_own_set_up_with_its_arrivals(printed):
    blue, red = (printed[i].extract_text() for i in (4, 5))
    assert ("Guards" in blue, "0305" in blue, "Hussars" in blue, "Arrivals" in blue) == (
        True,
        True,
        False,
        False,
    )
    assert ("Arrivals" in red, "1:30" in red, "0300" in red, "Guards" in red) == (True, True, True, False)


def test_hexes_are_drawn_as_lines_of_the_size_asked_for(printed):
    strokes = []
    for operands, verb in printed[1].get_contents().operations:
        if verb in (b"m", b"l"):
            strokes += [[]] * (verb == b"m")
            strokes[-1].append([float(number) / MM for number in operands])
    # The grid is the three northern sides of each hex: as wide as its corners, and half as high as it is.
    halves = [np.ptp(stroke, axis=0) for stroke in strokes if len(stroke) == 4]
    assert sum(np.allclose(half, (30 * 2 / 3**0.5, 15), atol=0.01) for half in halves) >= 6 * 7
    assert len(printed[1].images) == 0


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("hex_mm", [8, 16, 19, 25.4])
def test_the_sheets_cover_the_map_and_overlap_by_10_mm(mukden, hex_mm, paper):
    tiling = Tiling.best(mukden.board.grid, hex_mm, PAPERS[paper])
    first, last = tiling.part(0, 0), tiling.part(*tiling.places()[-1])
    width, height = (92 * 3**0.5 / 2 + 2 / 3**0.5) * hex_mm, 68.5 * hex_mm
    assert max(first.left, first.top, width - last.right, height - last.bottom) < 0
    assert (first.right - tiling.part(1, 1).left, first.bottom - tiling.part(1, 1).top) == pytest.approx(
        (10, 10)
    )


def test_a_slightly_smaller_hex_is_suggested_if_it_saves_sheets():
    # 12 columns are 10.68 hexes wide, and an upright A4 sheet has room for 186 mm: 17.4 mm a hex.
    grid = lab.Board.blank(12, 13).grid
    assert thrift(Tiling.best(grid, 19, PAPERS["A4"])).endswith(
        "2 sheets. With hexes of 17 mm it would take 1."
    )
    assert thrift(Tiling.best(grid, 17, PAPERS["A4"])) == thrift(Tiling.best(grid, 21, PAPERS["A4"])) == ""


def test_a_sheet_shows_the_names_and_relief_of_its_own_part(tutorial):
    board_map, page = BoardMap(rules_of(tutorial)), Page(PAPERS["A4"], {})
    page.sides = board_map.sides
    board_map.paint(page, Scale(tutorial.board.grid, 19, 0, 0), page.body)
    columns = {
        tutorial.board.grid.hex(c).col for c, place in tutorial.board._places if place.name in texts([page])
    }
    assert columns
    assert max(columns) <= 13
    assert page.axes.images[0].get_extent()[:2] == (15, 195)


def test_every_unit_of_the_turn_rules_has_a_counter_a_row_and_a_card():
    scenario = lab.load_scenario("bain-tsagan")
    rules = rules_of(scenario)
    counters, board_map = counters_of(scenario, rules), BoardMap(rules)
    start = lab.Game(scenario).view().units.strength
    assert {c.unit.id: c.strength for c in counters if c.unit} == start.to_dict()
    assert {"trench", "suppressed", "−1"} <= {counter.kind for counter in counters}
    rows = " ".join(texts(set_up(rules, "japan", counters, board_map, PAPERS["A4"])))
    assert [u.name for u in scenario.units.values() if u.side == "japan" and u.name not in rows] == []
    assert {"BT-5", "Parameters"} <= set(texts(tables(scenario, rules, PAPERS["A4"])))


def test_counters_run_on_to_further_sheets_and_stay_on_the_paper(tutorial):
    counters = counters_of(tutorial, rules_of(tutorial))
    sides = {side: record.model_dump() for side, record in tutorial.sides.items()}
    pages = list(counter_sheets(counters, PAPERS["A4"], 72, sides))
    assert len(pages) > 3
    assert texts(pages).count("Strength") == sum(counter.name == "Strength" for counter in counters)
    points = np.array([text.get_position() for page in pages for text in page.axes.texts])
    assert ((points > 10) & (points < (200, 287))).all()


@pytest.mark.parametrize("text", ["word " * 40, "w" * 200, "奉天" * 50])
def test_wrapped_text_fits_and_loses_nothing(text):
    lines = wrap(text, 40, 3)
    assert 30 < max(length_of(line, 3) for line in lines) <= 40
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_letters_that_no_font_has_get_one_warning():
    page = painter.Painter(100, 100, {})
    page.text(10, 10, "\U00013000\U00013001", 10)
    with pytest.warns(LabWarning, match="No font") as caught:
        page.render("png", 30)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.pdf", {"hex_mm": 100}, r"1,215 sheets, and the limit is 200\. Use hexes of 40 mm or less"),
        ("a.pdf", {"hex_mm": 0.75}, "8 to 100 mm"),
        ("a.pdf", {"hex_mm": float("nan")}, "8 to 100 mm"),
        ("a.pdf", {"hex_mm": "19"}, "8 to 100 mm"),
        ("a.pdf", {"paper": "foolscap"}, "A4, Letter"),
        ("a.png", {}, r"in \.pdf"),
        ("nowhere/a.pdf", {}, "no such folder"),
    ],
)
def test_what_cannot_be_printed_is_refused_before_any_drawing(
    mukden, tmp_path, monkeypatch, name, options, message
):
    monkeypatch.delattr(BoardMap, "__init__")
    with pytest.raises(lab.LabError, match=message):
        print_and_play(mukden, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_no_file_can_hold_still_prints(tmp_path):
    scenario = lab.Scenario(lab.Board.blank(2, 2), name="Mukden\x0b1905\ud800")
    assert b"/Title (Mukden 1905 )" in lab.print_and_play(scenario, tmp_path / "a.pdf").read_bytes()
