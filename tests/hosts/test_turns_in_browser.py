import re

from playwright.sync_api import expect

START = """import lab
game = lab.Game(lab.load_scenario('bain-tsagan'), seed=1, bots={})
lab.show(game, hot_seat={})"""


def field(notebook, unit_id, column):
    return notebook.python(
        f"game.view().units.{column}.tolist()[list(game.view().units.index).index({unit_id!r})]"
    )


def test_from_set_up_through_a_resolved_turn(notebook_with):
    notebook = notebook_with(START.format(["soviet"], False))
    notebook.run_cell(0)
    lab, page = notebook.lab(), notebook.page
    expect(lab('[data-units^="su-"]')).to_have_count(0)

    lab.drag("jp-rec", (8, 10))
    expect(lab(".sl-refusal")).to_contain_text("outside its deployment zone")
    lab.button("Pick up").click()
    expect(lab(".sl-tray")).to_contain_text("Left to place: 1")
    lab.drag("jp-rec", (25, 8))
    expect(lab(".sl-notice")).to_contain_text("Starts 5 km east of Fui height")
    lab.click_hex((27, 8))
    expect(lab(".sl-inspector")).to_contain_text("Move to a point 5 km north of Uzur-Nur, arriving in turn 1")

    lab.root.get_by_role("button", name="Trenches", exact=True).click()
    lab.button("Pick up").click()
    expect(lab(".sl-tray")).to_contain_text("Left to place: 13")
    page.keyboard.press("Escape")
    page.mouse.move(*lab.middle(lab('.sl-tray [data-units="japan/trench 1"]')))
    page.mouse.down()
    page.mouse.move(*lab.point(field(notebook, "jp-23e", "hex")), steps=8)
    page.mouse.up()
    expect(lab(".sl-tray")).to_contain_text("Left to place: 12")
    assert notebook.python("int(game.view('japan').units.entrenched.sum())") == 1

    lab.click_counter("jp-23lr-1")
    lab.button("Defend").click()
    where = field(notebook, "jp-23lr-1", "hex")
    page.mouse.dblclick(*lab.point((where[0], where[1] - 2)))
    expect(lab(".sl-notice")).to_contain_text("Covers the north")

    lab.counter("jp-hb").click()
    lab.button("Scout").click()
    lab.click_hex((10, 16))
    expect(lab.counter("jp-hb").locator('[data-badge="ordered"]')).to_be_visible()

    assert field(notebook, "jp-hb", "target") == [10, 16]
    assert field(notebook, "jp-23lr-1", "order") == "defend"
    lab.button("Next phase").click()
    expect(lab(".sl-limit")).not_to_contain_text("Orders")
    lab.click_hex((10, 14))
    expect(lab(".sl-refusal")).to_contain_text("This turn is being resolved")
    lab.button("Resolve turn").dblclick(delay=100)
    expect(lab(".sl-clock")).to_have_text("Turn 2")
    assert notebook.python("game.time") == 1
    assert field(notebook, "jp-rec", "hex") == [27, 8]
    expect(lab(".sl-die").first).to_be_attached()

    lab.root.get_by_label("Speed").select_option("20")
    lab.button("Play").click()
    expect(lab(".sl-clock")).to_have_text(re.compile("Turn ([4-9]|1.)"))
    lab.button("Pause").click()
    lab.button("Score").click()
    expect(lab(".sl-tally").last).to_contain_text("Total")


def test_the_curtain_shows_nothing_of_either_side(notebook_with):
    notebook = notebook_with(START.format([], True))
    notebook.run_cell(0)
    lab = notebook.lab()
    for side, own, other in (("Japan", "jp-", "su-"), ("Soviet", "su-", "jp-")):
        expect(lab(".sl-curtain")).to_contain_text(f"{side} to give orders")
        assert not re.search("jp-|su-|Regiment|Brigade", lab.root.inner_html())
        lab.button(f"Show the {side} map").dblclick(delay=100)
        expect(lab(f'[data-units^="{own}"]').first).to_be_visible()
        expect(lab(f'[data-units^="{other}"]')).to_have_count(0)
        expect(lab.button("Umpire")).to_be_hidden()
        expect(lab(".sl-inspector")).to_be_hidden()
        lab(".sl-tray .sl-counter").first.click()
        lab.button("End orders").dblclick(delay=100)
    expect(lab(".sl-curtain")).to_contain_text("Turn 2")


WORN = """import lab
scenario = lab.Scenario(lab.Board.blank(12, 12, hex_km=1), 'wego', {'blue': 'south', 'red': 'north'})
scenario.params.update({'shells': 1, 'halt_losses': 0.01, 'break_off_defence': 2})
scenario.add_unit('gun', side='blue', kind='artillery', at=(7, 6), name='Battery', formation='Rifles')
scenario.add_unit('foot', side='blue', kind='infantry', at=(5, 6), name='Company', formation='Rifles')
for n in range(2):
    scenario.add_unit(f'tank {n}', side='red', kind='tank', at=(5, 5), card='KhT-26')
scenario.add_event('Dusk', at=1, light='dusk')
game = lab.Game(scenario, bots={'red': 'idle'})
game.order('gun', 'bombard', target=(5, 5))
game.order('tank 0', 'fire', target=(5, 6))
game.step()
lab.show(game)"""


def test_shells_morale_and_breaking_off_explain_themselves(notebook_with):
    notebook = notebook_with(WORN)
    notebook.run_cell(0)
    lab = notebook.lab()
    expect(lab.counter("gun").locator('[data-badge="no_shells"]')).to_be_visible()
    lab.click_counter("gun")
    expect(lab(".sl-inspector")).to_contain_text("0 of 1 volleys")
    lab.click_hex((5, 5))
    expect(lab(".sl-refusal")).to_contain_text("no shells left")
    notebook.page.keyboard.press("Escape")
    lab.click_counter("foot")
    expect(lab(".sl-inspector")).to_contain_text("stops attacking")
    lab.click_hex((5, 8))
    expect(lab(".sl-notice")).to_contain_text("It breaks off, with +2 defence")
