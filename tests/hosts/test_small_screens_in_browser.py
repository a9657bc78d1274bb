"""Hand-outs under the fingers on a phone and a tablet, and the toolbar in a small JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.hand_outs import lesson_url, replay_url
from tests.labels import covered_labels
from tests.screens import PHONE, TABLET, opened_on

SCREENS = pytest.mark.parametrize("screen", [PHONE, TABLET], ids=["phone", "tablet"])


def assert_the_panel_is_a_sheet_below_a_wide_map(lab, screen):
    the_map, panel = (lab(selector).bounding_box() for selector in (".sl-flat", ".sl-sidebar"))
    assert the_map["width"] == panel["width"] == screen["width"]
    assert the_map["height"] > screen["height"] / 2.2
    assert (
        the_map["y"] + the_map["height"] <= panel["y"] < panel["y"] + panel["height"] <= screen["height"] + 1
    )
    assert lab.page.evaluate("document.documentElement.scrollWidth") == screen["width"]


def wait_until(lab, test):
    lab.page.wait_for_function(f"(root) => {test}", arg=lab.root.element_handle())


@SCREENS
def test_a_replay_is_tapped_dragged_and_pinched(chromium, tmp_path, screen):
    with opened_on(screen, chromium, replay_url(tmp_path)) as (lab, fingers):
        assert_the_panel_is_a_sheet_below_a_wide_map(lab, screen)
        (x, y), hex_px = lab.point((7, 6)), lab.root.evaluate("({table}) => table.hexPx")
        fingers.drag(((x - 30, y), (x - 60, y)), ((x + 30, y), (x + 60, y)))
        wait_until(lab, f"Math.abs(root.table.hexPx / {hex_px} - 2) < 0.01")
        assert lab.point((7, 6)) == pytest.approx([x, y], abs=2)
        fingers.drag(((x, y), (x + 40, y - 90)))
        assert lab.point((7, 6)) == pytest.approx([x + 40, y - 90], abs=2)

        fingers.press(lab.middle(lab.button("Next combat")))
        expect(lab(".sl-clock")).not_to_have_text("0:00")
        grip = lab.middle(lab(".sl-grip"))
        fingers.drag((grip, (grip[0], screen["height"] * 0.4)))
        expect(lab.root).to_have_attribute("data-sheet", "tall")
        fingers.press(lab.middle(lab.button("Log")))
        fingers.press(lab.middle(lab.button("Why?").first))
        expect(lab(".sl-lit").first).to_be_in_viewport()


@SCREENS
def test_a_lesson_is_read_by_tapping(chromium, tmp_path, screen):
    with opened_on(screen, chromium, lesson_url(tmp_path)) as (lab, fingers):
        assert_the_panel_is_a_sheet_below_a_wide_map(lab, screen)
        fingers.press(lab.middle(lab(".sl-question summary")))
        expect(lab(".sl-question > .sl-prose")).to_be_in_viewport()
        fingers.press(lab.middle(lab.button("Next ›")))
        expect(lab(".sl-lesson h3")).to_have_text("Past the Mill")
        expect(lab(".sl-label").filter(has_text="Night march")).to_be_in_viewport(ratio=1)
        assert covered_labels(lab) == []


def test_the_toolbar_keeps_to_one_row_in_jupyterlab_at_1280_by_800(notebook_with):
    games = ("tutorial", "tutorial-turns")
    notebook = notebook_with(*(f"import lab; lab.show(lab.Game(lab.load_scenario('{n}'), 1))" for n in games))
    notebook.page.set_viewport_size({"width": 1280, "height": 800})
    for index in range(len(games)):
        notebook.run_cell(index)
        lab = notebook.lab(index)
        # With the file browser open, what does not fit is under More.
        for turn, last in (("expandLeft", "More"), ("collapseLeft", "Full screen")):
            notebook.page.evaluate(f"jupyterapp.shell.{turn}()")
            expect(lab.button(last)).to_be_visible()
            bar = lab(".sl-toolbar")
            assert bar.bounding_box()["height"] < 1.6 * lab.button("Play").bounding_box()["height"]
            assert bar.evaluate("(bar) => bar.scrollWidth <= bar.clientWidth")
