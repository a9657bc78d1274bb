import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

import lab as api
from tests.browser import LabPage, served, watched_page


@pytest.fixture
def page(chromium):
    page, faults = watched_page(chromium)
    yield page
    page.context.close()
    assert faults == []


def opened(page, url):
    page.goto(url)
    return LabPage(page, page.locator(".sl-lab"))


def test_the_app_runs_a_lesson_from_the_keyboard_through_to_take_command(page, tmp_path, tutorial):
    with served(tmp_path, "app") as url:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for path in ("", "api/kernels"):
            assert "/login?" in direct.open(url.partition("?")[0] + path).url
        lab = opened(page, url)
        expect(lab.button("Start Tutorial: the junction")).to_be_focused()
        lab.button("Open the lesson").first.press("Enter")
        expect(lab(".sl-lesson h3")).to_have_text("A war at the end of the road")
        assert lab(".leaflet-container").bounding_box()["height"] > 650
        expect(page.locator(".jp-InputArea-editor")).to_have_count(0)
        lab(".sl-question summary").click()
        expect(lab(".sl-question > .sl-prose")).to_be_visible()
        for index in range(1, 5):
            page.keyboard.press("ArrowRight")
            expect(lab.root.get_by_label("Step", exact=True)).to_have_value(str(index))
        lab.button("Take command: 11th Tank Brigade").click()
        expect(lab(".sl-brief")).to_contain_text("You command: 11th Tank Brigade")
        lab.root.get_by_label("Speed").select_option("60")
        lab.button("Play").click()
        expect(lab(".sl-outcome")).to_contain_text(re.compile("Goal missed.*km from where it really stood"))
        lab.button("Back to the lesson").click()
        expect(lab(".sl-lesson h3")).to_have_text("The march south is stopped")

        lab.button("Home").click()
        lab.root.get_by_label("Open a file").set_input_files(tutorial.save(tmp_path / "mine.json"))
        lab.button("Try it").click()
        expect(lab(".sl-brief h3")).to_have_text("Tutorial: the junction")


def test_timeline_branches_edits_and_a_lesson_made_from_bookmarks(notebook_with):
    cell = """import lab
game = lab.Game(lab.load_scenario('tutorial'), 1, ['japan', 'russia'])
game.run()
lab.show(game)"""
    notebook = notebook_with(cell)
    notebook.run_cell(0)
    lab, label = notebook.lab(), notebook.page.get_by_label
    label("Timeline").fill("40")
    expect(lab(".sl-clock")).to_have_text("0:40")
    lab.button("Back").click()
    expect(lab(".sl-clock")).to_have_text("0:39")
    lab.button("Review").click()
    label("Note").fill("The approach")
    lab.button("Bookmark").click()
    lab.button("Move").click()
    lab.drag("ru-35", (22, 3))
    expect(label("Branch", exact=True)).to_have_value("edit at 0:39")
    label("Compare").select_option(label="Branch: main")
    expect(lab('.sl-marker[data-units~="ru-35"]')).to_be_visible()
    expect(lab(".sl-review svg").first.locator("polyline")).to_have_count(4)

    label("Branch", exact=True).select_option("main")
    label("Go by").select_option("event")
    lab.button("Forward").click()
    expect(lab(".sl-clock")).not_to_have_text("0:39")
    assert lab.time == notebook.python("game.view().events[-1].time")

    lab.button("Game…").click()
    with notebook.page.expect_download() as download:
        lab.button("Export").click()
    assert download.value.suggested_filename.endswith(".html")

    for _ in range(2):
        lab.button("Zoom in").click()
    lab.button("Game…").click()
    lab.root.get_by_label("Format").select_option(".svg")
    lab.root.get_by_label("Area").select_option(label="What the map now shows")
    label("ZOC").uncheck()
    with notebook.page.expect_download() as download:
        lab.button("Export").click()
    picture = download.value.path().read_text(encoding="utf-8")
    assert [text in picture for text in ("Linshengpu", "Sandepu", "Live rail", "Zone of control")] == [
        True,
        False,
    ] * 2

    lab.button("Make a lesson from these").click()
    label("Step title").fill("Mine")
    lab.button("Done").click()
    expect(lab(".sl-lesson h3")).to_have_text("Mine")
    expect(lab(".sl-lesson h4")).to_contain_text("not history")


def test_a_replay_opened_from_disk(page, tutorial, tmp_path):
    game = api.Game(tutorial, 1, ["japan", "russia"])
    game.run()
    lab = opened(page, api.export_game(game, tmp_path / "a.html", "japan").as_uri())
    expect(lab.counter("ru-guard")).to_have_count(0)
    for act in (lab.button("Fog").click, lab.button("Zoom in").click):
        before = lab.overlay_pixels()
        act()
        assert lab.overlay_pixels() != before
    lab.button("Next combat").click()
    lab.button("Log").click()
    lab.button("Why?").first.click()
    expect(lab(".sl-lit")).to_have_count(1)
    page.keyboard.press("Escape")
    lab.root.get_by_label("Speed").select_option("60")
    lab.button("Play").click()
    expect(lab(".sl-outcome")).to_contain_text("ictory for")
    page.get_by_label("Timeline").fill("0")
    expect(lab(".sl-clock")).to_have_text("0:00")


def test_a_lesson_opened_from_disk(page, tmp_path):
    path = api.export_game(api.load_lesson("bain-tsagan"), tmp_path / "a.html")
    assert path.stat().st_size < 5_000_000
    lab = opened(page, path.as_uri())
    lab(".sl-question summary").click()
    expect(lab(".sl-question > .sl-prose")).to_contain_text("trucks")
    page.keyboard.press("ArrowRight")
    expect(lab(".sl-name").filter(has_text="Yasuoka")).to_be_visible()
