import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.geo.test_underlay import PIXELS


def test_a_designer_draws_a_box_adds_a_filtered_file_and_makes_a_map(notebook_with, tmp_path):
    notebook = notebook_with("import lab\nshown = lab.show()\nshown")
    notebook.run_cell(0)
    page, view = notebook.page, notebook.lab()
    view.button("New scenario…").click()
    panel, chart = view(".sl-atlas"), view(".sl-atlas-map")
    expect(view.button("Make the map")).to_be_disabled()

    chart.evaluate("({map}) => { map.setView([41.4, 123.3], 9) }")
    view.button("Draw a box").click()
    box = chart.bounding_box()
    for corner, press in (([41.5, 122.9], page.mouse.down), ([41.2, 123.6], page.mouse.up)):
        at = chart.evaluate("({map}, corner) => map.latLngToContainerPoint(corner)", corner)
        page.mouse.move(box["x"] + at["x"], box["y"] + at["y"], steps=3)
        press()
    expect(panel.get_by_label("Shipped layers")).to_have_value("mukden")
    assert float(panel.get_by_label("West", exact=True).input_value()) == pytest.approx(122.9, abs=0.01)
    panel.get_by_label("Hex size, km").fill("0.05")
    expect(view(".sl-atlas-count")).to_contain_text("the limit is 300,000")
    expect(view.button("Make the map")).to_be_disabled()
    panel.get_by_label("Hex size, km").fill("3")

    features = [
        {
            "type": "Feature",
            "properties": {"name": name, "age": age},
            "geometry": {"type": "Point", "coordinates": [lon, 41.45]},
        }
        for name, age, lon in (("<b>Old & town", "old", 123.0), ("New town", "new", 123.5))
    ]
    (tmp_path / "extra.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    panel.get_by_label("Layer files").set_input_files(tmp_path / "extra.geojson")
    row = panel.get_by_role("group", name="extra.geojson")
    expect(row.get_by_label("Role", exact=True)).to_have_value("places")
    row.get_by_label("Filter and details").click()
    row.get_by_label("Filter by").select_option("name")
    expect(row.get_by_label("<b>Old & town (1)")).to_be_checked()
    row.get_by_label("New town (1)").uncheck()
    expect(row).to_contain_text("1 of 2")

    panel.get_by_label("Name", exact=True).fill("Liaoyang 1904")
    hexes = view(".sl-atlas-count b").inner_text()
    view.button("Make the map").click()
    expect(panel).to_have_count(0, timeout=60_000)
    name, size, names = notebook.python(
        "[(s := shown.scenario).name, s.board.grid.size, [f.name for f in s.board.features]]"
    )
    assert (name, f"{size} hexes") == ("Liaoyang 1904", hexes)
    assert {"Liaoyang", "<b>Old & town"} <= set(names)
    assert "New town" not in names


def test_a_designer_ties_a_scan_by_clicks_and_gives_a_layer_a_new_terrain(notebook_with, tmp_path):
    notebook = notebook_with("import lab\nshown = lab.show()\nshown")
    notebook.run_cell(0)
    page, view = notebook.page, notebook.lab()
    view.button("New scenario…").click()
    panel, chart = view(".sl-atlas"), view(".sl-atlas-map")
    Image.fromarray(PIXELS).save(tmp_path / "sheet.png")
    panel.get_by_label("Layer files").set_input_files(tmp_path / "sheet.png")
    view.button("Tie by points…").click()
    sheet = view(".sl-tie-sheet img")
    expect(sheet).to_be_visible()
    chart.evaluate("({map}) => { map.invalidateSize(); map.setView([50.7, 4.4], 10) }")

    def click_sheet(x, y):
        box = sheet.bounding_box()
        page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])

    # The sheet spans 4.2° to 4.6°E and 50.6° to 50.8°N.
    for number, (x, y) in enumerate([(0.2, 0.3), (0.9, 0.2), (0.8, 0.9)], 1):
        click_sheet(x, y)
        at = chart.evaluate("({map}, at) => map.latLngToContainerPoint(at)", [50.8 - y / 5, 4.2 + x * 0.4])
        page.mouse.click(*(chart.bounding_box()[axis] + at[axis] for axis in "xy"))
        expect(view(".sl-tie-point")).to_have_count(number)
    click_sheet(0.25, 0.75)
    panel.get_by_label("Longitude", exact=True).fill("4°18′E")
    panel.get_by_label("Latitude", exact=True).fill("50,65")
    view.button("Add").click()
    expect(view(".sl-tie-fit")).to_have_text(re.compile(r"Tied by 4 points\. Error: \d+ m\."))
    expect(chart.get_by_alt_text("The scan")).to_be_visible()
    view.button("Done").click()
    edges = [float(panel.get_by_label(name, exact=True).input_value()) for name in ("West", "North")]
    assert edges == pytest.approx([4.2, 50.8], abs=0.01)

    (tmp_path / "farms.txt").write_text("name lon lat\nLa Haye Sainte 4.412 50.678")
    panel.get_by_label("Layer files").set_input_files(tmp_path / "farms.txt")
    row = panel.get_by_role("group", name="farms.txt")
    row.get_by_label("Role", exact=True).select_option(label="New terrain…")
    row.get_by_label("New terrain", exact=True).fill("<b>farm")
    view.button("Add terrain").click()
    expect(row.get_by_label("Role", exact=True)).to_have_value("own:<b>farm")
    view.button("Make the map").click()
    expect(panel).to_have_count(0, timeout=60_000)
    made = "[(s := shown.scenario).underlay.name, s.board.terrain_at(s.board.hex_at(lon=4.412, lat=50.678))]"
    assert notebook.python(made) == ["sheet.png", "<b>farm"]
