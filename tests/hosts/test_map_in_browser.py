"""The map's three scales, the fan of a stack, and labels that nothing covers."""

import pytest
from playwright.sync_api import expect

import lab as api
from tests.browser import SCREEN, LabPage, watched_page
from tests.labels import covered_labels, shown_labels
from tests.rooms import whole_lab

PHONE = {"width": 390, "height": 720}
# The names that a step asks for: of its places, its arrows, and those of its formations that are in view.
ASKED = """({table}) => {
  const {places, activity, counters} = table.frame, size = table.map.getSize();
  const inView = ({point}) => {
    const {x, y} = table.map.latLngToContainerPoint(table.latLng(table.geometry.project(...point)));
    return x > 0 && y > 0 && x < size.x && y < size.y;
  };
  return [
    ...places.map(({text}) => text),
    ...activity.flatMap(({label}) => label?.text ?? []),
    ...counters.filter((unit) => unit.banner && inView(unit)).map(({name}) => name),
  ];
}"""


@pytest.fixture
def open_file(chromium):
    page, faults = watched_page(chromium)

    def open_it(path, size=SCREEN):
        page.set_viewport_size(size)
        page.goto(path.as_uri())
        return LabPage(page, page.locator(".sl-lab"))

    page.emulate_media(reduced_motion="reduce")
    yield open_it
    page.context.close()
    assert faults == []


@pytest.fixture
def game():
    """Two brigades share the town's hex, and a third stands next to them."""
    scenario = api.Scenario(api.Board.blank(60, 50, 2).with_label((30, 25), "Mukden", "city"))
    for number, at, strength in (("7th", (30, 25), 3), ("8th", (30, 25), 4), ("9th", (30, 26), 5)):
        name = f"{number} Brigade"
        scenario.add_unit(
            number, side="blue", kind="infantry", at=at, name=name, strength=strength, formation="Left Army"
        )
    scenario.add_unit("foe", side="red", kind="infantry", at=(2, 2))
    scenario.add_objective((30, 25), attacker="red")
    return api.Game(scenario)


def zoom_to(lab, hex_px):
    lab.root.evaluate("({table}, hexPx) => table.focus([30 * 50 + 25], {hexPx})", hex_px)


@pytest.mark.parametrize("name", ["mukden", "bain-tsagan"])
def test_no_label_is_covered_or_left_out_on_any_step_of_a_shipped_lesson(open_file, tmp_path, name):
    lesson, faults = api.load_lesson(name), []
    path = api.export_game(lesson, tmp_path / "lesson.html")
    for size in (SCREEN, PHONE):
        lab = open_file(path, size)
        for index in range(len(lesson.steps)):
            while lab.root.evaluate("({table}) => table.frame.lesson.index") < index:
                lab.page.keyboard.press("PageDown")
            shown, asked = [text.upper() for text in shown_labels(lab)], lab.root.evaluate(ASKED)
            assert asked
            found = [f"{text} is left out" for text in asked if text.upper() not in shown]
            faults += [f"{size['width']} px, step {index + 1}: {f}" for f in found + covered_labels(lab)]
    assert faults == []


@pytest.mark.parametrize("host", ["live", "replay"])
def test_zooming_in_goes_from_formations_to_units_to_everything(game, join, open_file, tmp_path, host):
    with whole_lab(tmp_path, game, "blue") as room:
        if host == "live":
            lab = join(room.links["lab"])
        else:
            lab = open_file(api.export_game(game, tmp_path / "game.html", "blue"))
        lab.button("All").click()
        expect(lab(".sl-plate")).to_have_text(["Left Army"])
        expect(lab(".sl-designation")).to_have_count(0)
        assert (sorted(shown_labels(lab)), covered_labels(lab)) == (["Left Army", "MUKDEN"], [])
        lab(".sl-plate").click()
        expect(lab(".sl-inspector h3")).to_have_text("Left Army")
        lab.page.keyboard.press("Escape")

        zoom_to(lab, 32)
        expect(lab(".sl-plate")).to_have_count(0)
        expect(lab.counter("7th")).to_have_attribute("data-units", "8th 7th")
        expect(lab.counter("9th").locator(".sl-designation")).to_have_text("9")
        assert (sorted(shown_labels(lab)), covered_labels(lab)) == (["Left Army", "MUKDEN"], [])

        zoom_to(lab, 80)
        # At 80 px to a hex of 2 km.
        expect(lab(".sl-scale-bar")).to_have_text("2 km")
        expect(lab(".sl-scale-bar")).to_have_css("width", "80px")
        expect(lab.counter("7th")).to_have_attribute("data-units", "7th")
        expect(lab.counter("7th").locator(".sl-strength")).to_have_text("3")
        assert {"MUKDEN", "9th Brigade"} <= set(shown_labels(lab))
        assert covered_labels(lab) == []

        # The check itself must notice a counter that is put on a name.
        lab.counter("9th").evaluate(
            "(node) => (node.style.transform = document.querySelector('[data-kind=city]').style.transform)"
        )
        assert "MUKDEN is under the counter of 9th Brigade" in covered_labels(lab)


def test_a_stack_fans_out_and_its_lower_unit_is_picked_and_dragged_away(game, join, tmp_path):
    with whole_lab(tmp_path, game, "blue") as room:
        lab = join(room.links["lab"])
        mouse, fan, lower = lab.page.mouse, lab(".sl-fan"), lab('.sl-fanned[data-unit="7th"]')
        mouse.move(*lab.middle(lab.counter("7th")))
        expect(fan.locator("span")).to_have_text(["7th Brigade", "8th Brigade"])
        mouse.click(*lab.middle(lower))
        expect(lab(".sl-inspector h3")).to_have_text("7th Brigade")
        expect(fan).to_be_hidden()

        lab.page.keyboard.press("Escape")
        mouse.move(*lab.point((26, 28)))
        mouse.move(*lab.middle(lab.counter("7th")))
        mouse.move(*lab.middle(lower))
        mouse.down()
        mouse.move(*lab.point((33, 27)), steps=3)
        mouse.up()
        expect(lab.counter("7th")).to_have_attribute("data-hex", str(33 * 50 + 27))
        expect(lab.counter("8th")).to_have_attribute("data-hex", str(30 * 50 + 25))


def test_a_designers_own_terrain_type_and_contingent_are_on_the_map_and_in_the_legend(open_file, tmp_path):
    scenario = api.Scenario(api.Board.blank(8, 6))
    scenario.add_terrain_type("orchard", colour="#00ff00", pattern="trees")
    scenario.board = scenario.board.with_terrain([(5, 4)], "orchard")
    scenario.add_unit_type("Jäger", base="infantry", symbol="Jg")
    scenario.add_unit("a", side="blue", kind="Jäger", at=(1, 1))
    scenario.add_unit("b", side="red", kind="cavalry", at=(7, 0))
    scenario.add_contingent("Prussians", side="blue", units=["a"], colour="#101010")
    lab = open_file(api.export_game(api.Game(scenario), tmp_path / "own.html", "blue"))
    expect(lab.counter("a")).to_have_css("background-color", "rgb(16, 16, 16)")
    assert "%3EJg%3C" in lab.counter("a").locator(".sl-symbol").get_attribute("style")
    red, green, *_ = lab("canvas.sl-pane:visible").first.evaluate(
        """(canvas, [x, y]) => {
          const box = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data];
        }""",
        lab.point((5, 4)),
    )
    assert green > red + 80
    lab.button("Legend").click()
    expect(lab(".sl-legend .sl-key")).to_contain_text(["Orchard", "Prussians", "Jäger"])
