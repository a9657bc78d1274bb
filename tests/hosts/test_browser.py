import re

from playwright.sync_api import expect

START = """import lab
game = lab.Game(lab.load_scenario('{}'), seed=1, bots=['russia'])
shown = lab.show(game)
shown"""


def hex_of(notebook, unit_id):
    return tuple(notebook.python(f"game.view().units.hex[{unit_id!r}]"))


def last_ink(lab, point):
    """The far end of the name that is printed to the right of a point, found by its pixels."""
    return lab('canvas[data-layer="ink"]').evaluate(
        """(canvas, [x, y]) => {
          const box = canvas.getBoundingClientRect();
          const {data} = canvas.getContext("2d").getImageData(x - box.x, y - box.y, 160, 1);
          return [x + Math.floor(data.findLastIndex((n, i) => i % 4 === 3 && n === 255) / 4) - 1, y];
        }""",
        point,
    )


def changes(page, read, act):
    before = read()
    act()
    for _ in range(200):
        if read() != before:
            return True
        page.wait_for_timeout(100)
    return False


def test_a_player_places_orders_plays_pauses_and_switches_overlays_and_sides(open_notebook):
    notebook = open_notebook("01-play.ipynb")
    page = notebook.page
    notebook.command("notebook:run-all-cells")
    expect(page.locator(".sl-lab").first).to_be_in_viewport(ratio=0.95)
    lab = notebook.lab(1)
    expect(lab.root).to_be_in_viewport(ratio=0.99)

    lab.drag("jp-2c", (20, 35))
    expect(lab(".sl-refusal")).to_contain_text("outside its formation's deployment zone")
    lab.drag("jp-2c", (5, 58))
    expect(lab(".sl-notice")).to_contain_text("Starts 13 km south-west of Xiaobeihe")
    assert hex_of(notebook, "jp-2c") == (5, 58)

    page.keyboard.down("Shift")
    lab.click_hex((2, 52))
    page.keyboard.up("Shift")
    page.mouse.move(*lab.point((3, 40)))
    expect(lab(".sl-hint")).to_contain_text(re.compile(r"Reaches a point .*Arrival \d:\d\d"))
    lab.click_hex((3, 40))
    expect(lab(".sl-inspector")).to_contain_text("Bound for a point")
    route = notebook.python("game.view().units.route['jp-2c']")
    assert ([2, 52] in route, route[-1]) == (True, [3, 40])

    lab.button("+1 second").click()
    expect(lab(".sl-clock")).to_have_text("0:01")
    lab.root.get_by_label("Speed").select_option("30")
    lab.button("Play").click()
    expect(lab(".sl-date")).to_contain_text("21 February 1905")
    lab.button("Pause").click()
    expect(lab.button("Play")).to_be_visible()
    paused_at = lab.time
    page.wait_for_timeout(500)
    assert lab.time == paused_at == notebook.python("game.time")
    assert hex_of(notebook, "jp-2c") != (5, 58)

    page.keyboard.press("Escape")
    expect(lab(".sl-inspector")).to_be_hidden()
    for overlay in ("ZOC", "Supply", "Fog", "Command", "Fort halos"):
        assert changes(page, lab.overlay_pixels, lab.button(overlay).click), overlay

    expect(lab.counter("ru-kuropatkin")).to_have_count(0)
    lab.button("Russia").click()
    expect(lab.counter("ru-kuropatkin")).to_have_count(1)
    expect(lab.counter("jp-oyama")).to_have_count(0)
    lab.button("Umpire").click()
    expect(lab.counter("jp-oyama")).to_have_count(1)

    lab.click_hex(notebook.python("scenario.board.find('Dashiqiao')"))
    expect(lab(".sl-inspector")).to_contain_text("Reconstructed, ±4 km")


def test_an_army_attacks_the_star_and_the_log_explains_the_roll(notebook_with):
    notebook = notebook_with(START.format("tutorial"))
    notebook.run_cell(0)
    lab, page = notebook.lab(), notebook.page
    lab.root.get_by_role("button", name=re.compile("^Second Army")).click()
    expect(lab(".sl-inspector")).to_contain_text("8 units")
    lab.button("Attack").click()
    expect(lab.button("Attack")).to_have_attribute("aria-pressed", "true")
    page.mouse.click(*lab.sign("objective", (15, 2)))
    expect(lab(".sl-notice")).to_contain_text("units")
    assert notebook.python("game.history.moments[-1].orders[0].args['to']") == [15, 2]
    lab.root.get_by_label("contact").check()
    lab.root.get_by_label("Speed").select_option("60")
    lab.button("Play").click()
    expect(lab(".sl-notice")).to_contain_text(re.compile("Paused.*[cC]ontact"))
    lab.root.get_by_label("contact").uncheck()
    lab.button("Next combat").click()
    expect(lab(".sl-notice")).to_contain_text(re.compile("Paused. Japan attacked Sujiatun"))
    lab.button("Log").click()
    lab.button("Why?").first.click()
    expect(lab(".sl-fight")).to_contain_text(
        re.compile(r"of 12 faces.*Offensive postureattack ×1\.2.*Column.*on a d12")
    )
    expect(lab(".sl-lit")).to_have_count(1)


def test_a_sign_means_its_own_hex_wherever_it_is_drawn(notebook_with):
    cell = """
import lab
scenario = lab.Scenario(lab.Board.blank(40, 40).with_label((8, 8), "Mmmmmmmmmm", "town"))
scenario.add_unit("guard", side="blue", kind="infantry", at=(20, 20))
scenario.add_unit("scout", side="blue", kind="cavalry", at=(30, 30))
scenario.add_objective((20, 20), attacker="red", name="Mill")
lab.show(lab.Game(scenario), "blue")"""
    notebook = notebook_with(cell, "lab.show(scenario)")
    notebook.run_cell(0)
    lab, page = notebook.lab(), notebook.page
    for zoom in (0, 1, 1):
        lab.root.evaluate(
            "({table}, by) => { by ? table.map.setZoom(table.map.getZoom() + by) : table.fit([]) }", zoom
        )
        page.mouse.click(*lab.sign("objective", (20, 20)))
        expect(lab(".sl-inspector h3")).to_contain_text(re.compile("2020|guard"))
        page.keyboard.press("Escape")
        expect(lab(".sl-inspector")).to_be_hidden()

    lab.button("All").click()
    page.mouse.click(*last_ink(lab, lab.point((8, 8))))
    expect(lab(".sl-inspector h3")).to_contain_text("(0808)")

    lab.button("+1 second").click()
    expect(lab(".sl-clock")).to_have_text("0:01")
    lab.click_counter("scout")
    expect(lab(".sl-inspector h3")).to_have_text("scout")
    star = lab.sign("objective", (20, 20))
    page.mouse.move(*star)
    expect(lab(".sl-hint")).to_contain_text("Reaches Mill in")
    lab.drag_to("scout", star)
    expect(lab(".sl-inspector")).to_contain_text("Bound for Mill")

    notebook.run_cell(1)
    editor = notebook.lab(1)
    editor.button("All").click()
    editor.drag_to("scout", editor.sign("objective", (20, 20)))
    expect(editor.counter("scout")).to_have_attribute("data-hex", str(20 * 40 + 20))


def test_the_keys_work_after_a_click_on_any_control_and_a_drag_while_the_clock_runs(notebook_with):
    notebook = notebook_with(START.format("tutorial"))
    notebook.run_cell(0)
    lab = notebook.lab()
    # A row stays, an order's button is rebuilt, a box is an input, and the date takes no focus.
    army = lab.root.get_by_role("button", name=re.compile("^Second Army"))
    for control in (army, lab.button("Attack"), lab.root.get_by_label("contact"), lab(".sl-date")):
        control.click()
        for label in ("Pause", "Play"):
            notebook.page.keyboard.press("Space")
            expect(lab(".sl-play")).to_have_text(label)
    lab.button("+1 second").click()
    notebook.page.keyboard.press("Tab")
    notebook.page.keyboard.press("Shift+Tab")
    assert changes(
        notebook.page, lambda: notebook.python("game.time"), lambda: notebook.page.keyboard.press("Space")
    )
    expect(lab(".sl-play")).to_have_text("Play")
    notebook.page.keyboard.press("Escape")

    lab.button("Play").click()
    expect(lab(".sl-setup")).to_be_hidden()
    lab.drag("jp-1c", (3, 5))
    expect(lab(".sl-inspector")).to_contain_text(
        re.compile("(Bound for a point|hex 0305 .) ?6 km south-west of Dawangangpu")
    )


def test_cells_update_the_map_and_a_rerun_or_a_reload_leaves_one_working_lab(open_notebook):
    notebook = open_notebook(
        "rerun.ipynb", [START.format("tutorial"), "game.order('jp-4', 'move', to=(10, 6))\ngame.step(61)"]
    )
    page, widgets = (
        notebook.page,
        "sorted(type(w).__name__ for w in __import__('ipywidgets').widgets.widget._instances.values())",
    )
    notebook.run_cell(0)
    notebook.lab().button("Play").click()
    expect(notebook.lab().button("Pause")).to_be_visible()
    alive = notebook.python(f"[{widgets}, (old := game).time]")[0]
    notebook.run_cell(0)
    lab = notebook.lab()
    expect(lab(".sl-clock")).to_have_text("0:00")
    expect(page.locator(".sl-lab")).to_have_count(1)
    stopped_at = notebook.python("old.time")

    notebook.run_cell(1)
    expect(lab(".sl-clock")).to_have_text("1:01")
    expect(lab.counter("jp-4")).to_have_attribute("data-hex", str(10 * 15 + 6))
    assert notebook.python(f"[{widgets}, old.time]") == [alive, stopped_at]

    # A closed map that still listened to the window would raise an error now.
    page.set_viewport_size({"width": 1300, "height": 768})
    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    lab = notebook.lab()
    lab.button("+1 second").click()
    expect(lab(".sl-clock")).to_have_text("1:02")
    expect(page.locator(".sl-lab")).to_have_count(1)


def test_a_game_is_saved_replaced_and_opened_again_from_the_menu(notebook_with):
    notebook = notebook_with(START.format("tutorial"))
    notebook.run_cell(0)
    lab = notebook.lab()
    lab.button("+1 second").click()
    lab.button("Game…").click()
    expect(lab(".sl-warning")).to_contain_text("not saved")
    lab.root.get_by_label("Name").fill("моя игра")
    lab.button("Save").click()
    expect(lab(".sl-notice")).to_contain_text("Saved as моя игра.game.json")

    lab.button("Game…").click()
    lab.root.get_by_label("You play").select_option(label="Russia, against the bot")
    lab.root.get_by_label("Combat table").select_option("d6")
    lab.button("Start").click()
    expect(lab.button("Russia")).to_have_attribute("aria-pressed", "true")
    assert notebook.python("[list(shown.game.bots), shown.game.scenario.params['table']]") == [
        ["japan"],
        "d6",
    ]

    lab.button("Game…").click()
    lab.button("Open").click()
    expect(lab(".sl-clock")).to_have_text("0:01")


def test_names_stay_text(notebook_with):
    cell = """
import lab
name = '<img src=x onerror="throw 1"><b>&amp;'
scenario = lab.Scenario(lab.Board.blank(8, 8), name=name, description=name)
scenario.add_unit(name, side="blue", kind="infantry", at=(3, 3), formation=name, leader=name, note=name)
scenario.add_objective((1, 1), attacker="blue", name=name)
lab.show(scenario)"""
    notebook = notebook_with(cell)
    notebook.run_cell(0)
    lab = notebook.lab()
    lab(".sl-counter").click()
    expect(lab(".sl-form h4").first).to_have_text('<img src=x onerror="throw 1"><b>&amp;')
    expect(lab("img")).to_have_count(0)
    lab.button("Try it").click()
    expect(lab.button("Play")).to_be_visible()
    lab(".sl-counter").click()
    expect(lab(".sl-inspector h3")).to_have_text('<img src=x onerror="throw 1"><b>&amp;')
    expect(lab(".sl-inspector .sl-note")).to_contain_text("<b>&amp;")
    expect(lab("img")).to_have_count(0)


def test_online_tiles_are_fetched_only_when_asked_for(open_notebook):
    notebook = open_notebook("tiles.ipynb", [START.format("tutorial")])
    notebook.run_cell(0)
    lab = notebook.lab()
    assert notebook.faults == []
    # The page's route answers in place of the network, so nothing leaves this machine.
    notebook.page.route("https://tile.openstreetmap.org/**", lambda route: route.fulfill(status=204))
    with notebook.page.expect_request("https://tile.openstreetmap.org/**"):
        lab.root.get_by_label("Background").select_option("OpenStreetMap")
    expect(lab(".sl-credits")).to_contain_text("© OpenStreetMap contributors")
