from playwright.sync_api import expect

from tests.browser import LabPage

START = """import lab
scenario = lab.Scenario(lab.Board.blank(24, 18), "wego")
for n in range(4):
    scenario.add_unit(f"b{n}", side="blue", kind="infantry", at=(8 + n, 14), formation="Army")
scenario.add_formation("<i>Left</i>", side="blue", parent="Army", units=["b0", "b1"])
scenario.add_unit("r", side="red", kind="infantry", at=(22, 1))
game = lab.Game(scenario)
lab.show(game, "blue")"""


def test_directives_are_drawn_by_mouse_and_by_finger_and_show_in_a_replay(notebook_with, jupyter):
    notebook = notebook_with(START)
    notebook.run_cell(0)
    lab, page = notebook.lab(), notebook.page
    labels = lab(".sl-graphic-label")

    def take(formation, kind):
        lab(".sl-formation .sl-row").filter(has_text=formation).click()
        lab.button(f"{kind} directive").click()
        expect(lab(".sl-setup")).to_contain_text(f"{formation}: Drag")

    take("Army", "Attack")
    page.mouse.move(*lab.point((9, 13)))
    page.mouse.down()
    page.mouse.move(*lab.point((9, 5)), steps=4)
    expect(labels).to_have_text(["Army"])
    page.keyboard.press("Escape")
    expect(labels).to_have_count(0)
    page.mouse.up()

    take("Army", "Hold")
    finger = page.context.new_cdp_session(page)
    for kind, *hexes in (
        ("touchStart", (6, 11)),
        ("touchMove", (10, 11)),
        ("touchMove", (14, 11)),
        ("touchEnd",),
    ):
        points = [dict(zip("xy", lab.point(where), strict=True)) for where in hexes]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(lab(".sl-notice")).to_contain_text(
        "Army will hold the line from hex 0611 to hex 1411. In the line"
    )
    take("<i>Left</i>", "Advance")
    lab.stroke((8, 13), (3, 10), (3, 4))
    expect(lab(".sl-directive")).to_have_text(["Hold hex 0611–hex 1411", "Advance to hex 0304"])

    on_label = lab.middle(labels.filter(has_text="<i>Left</i>"))
    page.mouse.move(*on_label)
    expect(lab(".sl-tip")).to_contain_text("<i>Left</i> will advance to hex 0304")
    page.mouse.click(*on_label)
    expect(lab(".sl-inspector h3")).to_contain_text("Hex")
    lab.button("Resolve turn").click()
    expect(lab.root).to_have_attribute("data-time", "1")
    assert notebook.python("game.view().piece('b0').at != game.scenario.board.grid.cell((8, 14))")

    notebook.python("str(lab.export_game(game, 'directives.html', 'blue'))")
    replay = page.context.new_page()
    replay.set_content((jupyter[2] / "directives.html").read_text(encoding="utf-8"))
    shown = LabPage(replay, replay.locator(".sl-lab"))
    expect(shown(".sl-graphic-label")).to_have_text(["Army", "<i>Left</i>"])
    shown.button("Directives").click()
    expect(shown(".sl-graphic-label")).to_have_count(0)
