import pytest

import lab
from lab.draw.designations import designation
from lab.draw.sheet import rules_sheet
from lab.draw.symbols import symbol
from lab.scenario.armies import SYMBOLS


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("10th Kobi Brigade", "10 K"),
        ("26th Regiment, company 1", "1/26"),
        ("1st Battalion, BT-5 company 8", "8/1"),
        ("XVII Corps", "XVII"),
        ("Second Army", "2"),
        ("Ki-27 fighters 3", "3"),
        ("Kuropatkin", "Kuro."),
        ("Supply column", "SC"),
        ("Anti-tank guns", "ATG"),
        ("1234567th Regiment", "12345"),
    ],
)
def test_a_designation_is_what_fits_of_the_name(name, short):
    assert designation(name) == short


def test_every_symbol_that_a_designer_can_choose_is_drawn_differently():
    choices = [*SYMBOLS, "G", "SAS", "no such arm"]
    assert len({symbol(name, "") for name in choices}) == len(choices)


def test_a_terrain_named_like_a_style_of_the_map_does_not_replace_it():
    scenario = lab.Scenario(lab.Board.blank(4, 4))
    usual = rules_sheet(lab.Game(scenario).rules)["styles"]
    scenario.add_terrain_type("road", colour="#123456")
    scenario.board = scenario.board.with_terrain([(1, 1)], "road")
    sheet = rules_sheet(lab.Game(scenario).rules)
    style = sheet["terrainNames"][-1]
    assert sheet["styles"]["road"] == usual["road"]
    assert sheet["styles"][style][0]["fill"] == "#123456"
    assert sheet["legend"] == [("clear", "Clear"), (style, "Road")]
