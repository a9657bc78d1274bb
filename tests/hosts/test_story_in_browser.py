"""Reading a game's story and stepping through its fights, by clicking and tapping what is drawn."""

import math

from playwright.sync_api import expect

import lab as api
from tests.browser import LabPage, watched_page
from tests.story.battles import firefight

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def is_within(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    return all(
        b[at] <= a[at] and a[at] + a[size] <= b[at] + b[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def centre(locator):
    """Of a drawing, which has no height if it is level."""
    return locator.evaluate(
        "(n) => { const b = n.getBoundingClientRect(); return [b.x + b.width / 2, b.y + b.height / 2] }"
    )


def test_a_melee_is_walked_through_in_the_lab_with_the_river_lit_between_the_armies(notebook_with):
    root = api.__path__[0] + "/.."
    notebook = notebook_with(
        f"import sys, lab; sys.path.insert(0, {root!r})\n"
        "from tests.story.battles import crossing\n"
        "game = crossing()\nlab.show(game, side='blue')"
    )
    notebook.run_cell(0)
    lab = notebook.lab()
    home = lab.point((4, 9))
    lab.button("Log").click()
    expect(lab(".sl-rounds")).to_contain_text("The fight at Mill")
    lab.button("Step through").click()
    expect(lab(".sl-fight-text")).to_contain_text("Guards stood in place")
    expect(lab.counter("bg")).to_contain_class("sl-unlit")
    lab.button("Next").dblclick()
    expect(lab(".sl-fight .sl-lit")).to_have_text("DR")
    mill, bank = lab.point((4, 9)), lab.point((4, 10))
    assert math.dist(mill, bank) > 60
    assert math.dist(lab.middle(lab.counter("r")), mill) < 3
    assert (
        math.dist(centre(lab(".sl-fight-hexside")), [(a + b) / 2 for a, b in zip(mill, bank, strict=True)])
        < 3
    )
    expect(lab(".sl-tag")).to_contain_text(["Across a river", "Fort"])
    lab(".sl-cause").filter(has_text="Fort").click()
    expect(lab(".sl-tag")).to_have_count(1)
    assert math.dist(centre(lab(".sl-fight-hex")), lab.point((4, 9))) < 3

    # These counters are of another time, and take no orders.
    lab.click_counter("b")
    lab.click_hex((5, 10))
    lab.button("Back").click()
    expect(lab(".sl-fight-text")).to_contain_text("Battery shelled the defenders")
    lab.page.keyboard.press("ArrowRight")
    lab.page.keyboard.press("ArrowRight")
    expect(lab(".sl-fight-text")).to_have_text("Rifles fell back.")
    assert math.dist(lab.middle(lab.counter("r")), lab.point((4, 8))) < 3
    lab.page.keyboard.press("Escape")
    expect(lab(".sl-fight-veil, .sl-unlit")).to_have_count(0)
    assert math.dist(lab.point((4, 9)), home) < 3
    assert notebook.python("[game.time, game.branches, game.view().piece('b').route]") == [20, ["main"], []]


def test_on_a_phone_a_replays_moment_opens_its_fight_and_a_burst_on_the_map_does_too(chromium, tmp_path):
    game = firefight()
    game.run()
    page, faults = chromium.new_context(**PHONE).new_page(), []
    page.on("pageerror", faults.append)
    page.goto(api.export_game(game, tmp_path / "a.html", "blue").as_uri())
    lab = LabPage(page, page.locator(".sl-lab"))
    lab.button("Story").tap()
    lab(".sl-best .sl-line").filter(has_text="fired on the enemy’s Rifles at Mill").tap()
    expect(lab(".sl-fight-text")).to_have_text("Guards fired on Rifles at Mill: 1 strength lost.")
    expect(lab(".sl-fight .sl-die.sl-hit")).to_have_count(3)
    board = lab(".leaflet-widgets")
    assert board.bounding_box()["width"] > 380
    expect(lab(".sl-tag")).to_contain_text(["Range 1", "Defending", "−1 strength"])
    assert all(is_within(each, board) for each in [lab.counter("b"), lab.counter("r"), *lab(".sl-tag").all()])
    assert is_within(lab(".sl-fight .sl-lit"), lab(".sl-fight"))
    lab.button("Next").tap()
    expect(lab(".sl-fight-retreat")).to_have_count(1)
    lab.button("Back").tap()
    lab.button("Go to this moment").tap()
    expect(lab(".sl-fight")).to_be_hidden()
    assert lab.time == 3
    page.touchscreen.tap(*lab.sign("burst", (4, 9)))
    expect(lab(".sl-fight h3")).to_have_text("The fight 1 km south of Mill")
    page.context.close()
    assert faults == []


def test_the_end_of_a_replay_brings_up_its_moments_and_one_click_goes_there(chromium, tmp_path, tutorial):
    game = api.Game(tutorial, 1, list(tutorial.sides))
    game.run()
    page, faults = watched_page(chromium)
    page.goto(api.export_game(game, tmp_path / "a.html", "japan").as_uri())
    lab = LabPage(page, page.locator(".sl-lab"))
    page.get_by_label("Timeline").fill(str(game.time))
    expect(lab(".sl-best .sl-line")).to_have_count(3)
    lab(".sl-best .sl-line").filter(has_text="took Sujiatun").click()
    assert lab.time == next(event.time for event in game.view().events if event.kind == "objective")
    assert math.dist(lab.point(tutorial.board.find("Sujiatun")), centre(lab(".leaflet-widgets"))) < 5
    expect(lab(".sl-despatch").first).to_contain_class("sl-later")
    page.context.close()
    assert faults == []
