"""Our GeoPackages in a real QGIS, which only the system's Python can import."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lab

SYSTEM_PYTHON = "/usr/bin/python3"
ORCHARD = "monks' <orchard>"
BOARD_LAYERS = ["places", "bridges", "rail", "rivers", "hexes"]
SIZE = (600, 600)


def battle():
    board = lab.Board.blank(8, 8, 1).with_terrain_types([{"name": ORCHARD, "colour": "#ff0000"}])
    board = board.with_terrain([(1, 1)], "water").with_terrain([(3, 1)], "forest")
    board = board.with_terrain([(5, 1)], ORCHARD).with_label((6, 5), "Mont & <Jean>")
    sides = {
        "blue": lab.Side(edge="south", name="France", colour="#0000cc"),
        "red": lab.Side(edge="north", name="Allies", colour="#cc0000"),
    }
    scenario = lab.Scenario(board.with_rail([(0, 3), (0, 7)]), "realtime", sides)
    scenario.calendar = lab.Calendar(start="1815-06-18 11:00", minutes_per_step=1)
    scenario.add_unit("b", side="blue", kind="cavalry", at=(2, 7), name="Lancers")
    scenario.add_unit("r", side="red", kind="infantry", at=(7, 0), name="Guards")
    scenario.add_objective((7, 1), attacker="blue")
    game = lab.Game(scenario)
    game.order("b", "move", to=(2, 5))
    game.step(60)
    return game


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """One run of QGIS does every job, in a time zone far from UTC."""
    if not Path("/usr/lib/python3/dist-packages/qgis").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install python3-qgis to run these tests.")
    folder, game = tmp_path_factory.mktemp("qgis"), battle()
    board, played = (
        game.scenario.board.export(folder / "board.gpkg"),
        lab.export_game(game, folder / "a.gpkg"),
    )
    grid, troops = game.scenario.board.grid, ["units", "positions", "hexes"]
    jobs = {
        "board": {"file": board, "layers": BOARD_LAYERS, "paint": {grid.label(grid.cell((4, 4))): ORCHARD}},
        "now": {"file": played, "layers": troops},
        "start": {"file": played, "layers": troops, "frame": ["1815-06-18T11:00", "1815-06-18T12:00"]},
        "end": {"file": played, "layers": troops, "frame": ["1815-06-18T12:00", "1815-06-18T13:00"]},
    }
    view = {"crs": grid.crs, "size": SIZE, "extent": (-4.5, -4.5, 4.5, 4.5)}
    listed = [{**job, **view, "picture": folder / f"{name}.png"} for name, job in jobs.items()]
    done = subprocess.run(
        [SYSTEM_PYTHON, Path(__file__).with_name("in_qgis.py"), json.dumps(listed, default=str)],
        env={"QT_QPA_PLATFORM": "offscreen", "HOME": folder, "XDG_RUNTIME_DIR": folder, "TZ": "JST-9"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr

    def colour(job, where):
        """A little south of a hex's centre: beside its sign, and on the card of a counter."""
        x, y = grid.centres[grid.cell(where)] + (0, -0.25)
        with Image.open(folder / f"{job}.png") as picture:
            return np.array(
                picture.convert("RGB").getpixel((int((x + 4.5) / 9 * 600), int((4.5 - y) / 9 * 600)))
            )

    return dict(zip(jobs, json.loads(done.stdout), strict=True)) | {"colour": colour, "file": board}


def test_a_board_opens_in_the_colours_of_the_map_with_its_names(seen):
    clear, water, forest, orchard = (seen["colour"]("board", (col, 1)) for col in (7, 1, 3, 5))
    assert np.ptp(clear) < 40 < clear.min()
    assert (water.argmax(), forest.argmax(), orchard.argmax()) == (2, 1, 0)
    assert orchard[0] - orchard[1] > 80
    assert seen["board"]["labels"] == ["Mont & <Jean>"]


def test_a_terrain_chosen_in_qgis_comes_back_as_an_edit(seen):
    assert {"forest", "water", ORCHARD} <= set(seen["board"]["choices"])
    board = lab.Board.from_geopackage(seen["file"])
    assert [board.terrain_at(where) for where in [(4, 4), (5, 1), (4, 5)]] == [ORCHARD, ORCHARD, "clear"]
    assert board.rail_links == battle().scenario.board.rail_links


def test_qgis_plays_a_game_with_each_unit_in_one_place_at_a_time(seen):
    assert seen["start"]["timed"] == {"positions": ["1815-06-18 11:00", "1815-06-18 12:01"]}
    for job, row in (("start", 7), ("end", 5), ("now", 5)):
        blue = [r for r in (5, 6, 7) if (seen["colour"](job, (2, r)) == (0, 0, 204)).all()]
        assert blue == [row], job
        assert tuple(seen["colour"](job, (7, 0))) == (204, 0, 0)
        assert [label.split()[0] for label in seen[job]["labels"]] == ["Guards", "Lancers"]
