import json

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import lab


def feature(kind, coordinates):
    return {"type": "Feature", "properties": {}, "geometry": {"type": kind, "coordinates": coordinates}}


def test_a_scenario_is_built_from_an_upload_saved_reloaded_and_played(notebook_with, jupyter, tmp_path):
    wood = feature(
        "Polygon", [[[-58.5, -34.2], [-58.2, -34.2], [-58.2, -34.0], [-58.3, -34.15], [-58.5, -34.2]]]
    )
    (tmp_path / "forest.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [wood]}))
    Image.fromarray(np.full((60, 60, 3), (255, 0, 255), np.uint8)).save(tmp_path / "scan.png")
    notebook = notebook_with("import lab\nlab.show()")
    notebook.run_cell(0)
    view = notebook.lab()

    def take(tool):
        view.button(tool).click()
        expect(view.button(tool)).to_have_attribute("aria-pressed", "true")

    view.button("New scenario…").click()
    view.root.get_by_label("Layer files").set_input_files(tmp_path / "forest.geojson")
    expect(view.root.get_by_role("group", name="forest.geojson")).to_be_visible()
    view.enter("Hex size, km", "2")
    view.button("Make the map").click()
    expect(view.button("Try it")).to_be_visible(timeout=60_000)

    take("Marsh")
    view.stroke((2, 2), (2, 4))
    take("River")
    expect(view(".sl-setup")).to_contain_text("river")
    view.stroke((0, 5), (8, 5))
    take("Railway")
    expect(view(".sl-setup")).to_contain_text("railway")
    view.stroke((5, 0), (5, 9))
    view("summary").get_by_text("Scanned map").click()
    view.enter("Corners", "-58.5, -34.2, -58.2, -34.0")
    view.root.get_by_label("Choose a scan…").set_input_files(tmp_path / "scan.png")
    notebook.page.wait_for_function(
        """(canvas) => {
          const middle = [canvas.width / 2, canvas.height / 2];
          const [red, green] = canvas.getContext("2d").getImageData(...middle, 1, 1).data;
          return red - green > 80;
        }""",
        arg=view('canvas[data-layer="ground"]').element_handle(),
    )

    take("Story")
    view.enter("Name", "<b>Río & =1+1")
    expect(view(".sl-toolbar h3")).to_have_text("<b>Río & =1+1")
    # A short game ends as a long one does.
    view.enter("Length, seconds", "20")
    take("Units")
    take("Infantry")
    view.click_hex((5, 8))
    view.click_hex((7, 8))
    view(".sl-form").get_by_role("button", name="Red", exact=True).click()
    view.click_hex((9, 1))
    expect(view(".sl-counter")).to_have_count(3)
    notebook.page.keyboard.press("Escape")
    view.drag("blue-infantry-2", (6, 7))
    expect(view.root.get_by_label("Name", exact=True)).to_have_value("Blue infantry 2")
    name = view.root.get_by_label("Name", exact=True)
    name.fill("Old Guard")
    name.press("Home")
    expect(view(".sl-form h4").first).to_have_text("Old Guard")
    notebook.page.keyboard.type("The ")
    expect(view(".sl-form h4").first).to_have_text("The Old Guard")
    view.button("Undo").click()
    expect(name).to_have_value("Blue infantry 2")
    take("Map")
    notebook.page.keyboard.press("Backspace")
    expect(view(".sl-notice")).to_contain_text("open the Units tab")
    take("Units")
    notebook.page.keyboard.press("Delete")
    expect(view(".sl-counter")).to_have_count(2)
    notebook.page.keyboard.press("Control+z")
    expect(view(".sl-counter")).to_have_count(3)
    take("Sites")
    view(".sl-form").get_by_role("button", name="Blue", exact=True).click()
    take("Objective")
    view.click_hex((5, 2))
    expect(view(".sl-form")).to_contain_text("Objective at 0502")
    view.button("Save…").click()
    view(".sl-menu").get_by_label("Name").fill("river")
    view.button("Save").click()
    expect(view(".sl-notice")).to_have_text("Saved as river.scenario.json.")

    path = jupyter[2] / "river.scenario.json"
    saved = lab.load_scenario(path)
    assert [unit.at for unit in saved.units.values()] == [(5, 8), (6, 7), (9, 1)]
    assert {saved.board.terrain_at((2, row)) for row in (2, 3, 4)} == {"marsh"}
    assert saved.board.terrain_mask("forest").any()
    assert (len(saved.board.rail_links), len(saved.board.sides_of("bridge"))) == (9, 1)
    assert saved.underlay.name == "scan.png"

    notebook.run_cell(0)
    expect(view.button("New scenario…")).to_be_visible()
    view.root.get_by_label("Open a file").set_input_files(path)
    view.root.get_by_label("Try it as").select_option(label="watching the bots")
    view.button("Try it").click()
    view.root.get_by_label("Speed").select_option("60")
    view.button("Play").click()
    expect(view(".sl-outcome h3")).to_be_visible(timeout=90_000)
    view.button("Back to the editor").click()
    expect(view(".sl-toolbar h3")).to_have_text("<b>Río & =1+1")
