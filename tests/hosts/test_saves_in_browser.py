from playwright.sync_api import expect

START = """import lab
scenario = lab.Scenario(lab.Board.blank(8, 12), "wego", name="Ford")
for side, row in (("blue", 11), ("red", 0)):
    scenario.add_unit(side, side=side, kind="infantry", at=(4, row))
game = lab.Game(scenario)
game.step(2)
game.edit("remove", "blue")
game.step()
game.save("umpired.game.json")
lab.show(lab.Game(scenario), hot_seat=True)"""


def open_save(lab, name):
    lab.button("Game…").click()
    lab.root.get_by_label("Saved files").select_option(f"{name}.game.json")
    lab.button("Open").click()


def test_two_players_save_and_go_on_and_an_umpire_compares_branches(notebook_with):
    notebook = notebook_with(START)
    notebook.run_cell(0)
    lab = notebook.lab()
    lab.button("Show the Blue map").click()
    lab.button("Log").click()
    lab.root.get_by_label("Find in the log").fill("my ambush")
    lab.button("End orders").click()
    lab.button("Show the Red map").click()
    expect(lab.counter("red")).to_be_visible()
    expect(lab.root.get_by_label("Find in the log")).to_have_value("")

    lab.button("Game…").click()
    lab.enter("Name", "shared")
    expect(lab(".sl-notice")).to_have_text("Saved as shared.game.json.")
    open_save(lab, "shared")
    lab.button("Show the Red map").click()

    open_save(lab, "umpired")
    expect(lab.button("Umpire")).to_have_attribute("aria-pressed", "true")
    lab.button("Review").click()
    lab.root.get_by_label("Compare").select_option(label="Branch: main")
    chart = lab('svg[aria-label="Strength"]')
    expect(chart.locator("polyline")).to_have_count(4)
    expect(chart).to_contain_text("Blue 0")
    lab.root.get_by_label("Branch", exact=True).select_option("main")
    expect(chart).not_to_contain_text("Blue 0")
