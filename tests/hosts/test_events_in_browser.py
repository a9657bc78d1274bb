from playwright.sync_api import expect

WORDS = "<b>Dust</b> blows in from the south."


def test_a_designer_makes_events_and_sees_them_happen(notebook_with):
    cell = "import lab\nscenario = lab.load_scenario('tutorial')\nlab.show(scenario)"
    notebook = notebook_with(cell)
    notebook.run_cell(0)
    view = notebook.lab()

    def choose(label, option):
        view.root.get_by_label(label, exact=True).select_option(label=option)

    view.button("Events").click()
    view.button("Release a formation").click()
    choose("Only if", "a place is taken")
    expect(view(".sl-setup")).to_contain_text("Click the hex")
    view.click_hex((4, 5))
    expect(view(".sl-setup")).to_be_hidden()
    view.button("‹ Done").click()
    view.button("Change the weather").click()
    choose("At", "the start")
    choose("Weather", "dust storm")
    view.root.get_by_label("Message", exact=True).fill(WORDS)
    view.button("‹ Done").click()
    expect(view(".sl-item").last).to_contain_text(WORDS)
    assert notebook.python("scenario.events[0].when.taken") == [4, 5]

    view.button("Try it").click()
    expect(view(".sl-sky")).to_have_text("Dust stormsight 25%, movement 75%, fire 50%")
    expect(view(".sl-notice")).to_contain_text(WORDS)
    view.click_counter(notebook.python("next(iter(scenario.units))"))
    expect(view(".sl-warns")).to_contain_text("the release of")
