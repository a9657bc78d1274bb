import csv
import signal
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

import pyogrio
import pytest

import lab
from lab.scenario.scenario import Side

EXPORTS = {
    "game.gpkg": lab.export_game,
    "game.geojson": lab.export_game,
    "game.csv": lab.export_game,
    "board.gpkg": lambda game, path: game.scenario.board.export(path),
}


@pytest.fixture
def game():
    sides = {
        "blue": Side(edge="south", name="=Reds", colour="#aa0000"),
        "red": Side(edge="north", name="Белые", colour="#eeeeee"),
    }
    scenario = lab.Scenario(lab.Board.blank(8, 8), "realtime", sides)
    scenario.add_unit("b", side="blue", kind="cavalry", at=(4, 5))
    scenario.add_unit("r", side="red", kind="infantry", at=(0, 0))
    scenario.add_objective((4, 4), attacker="blue")
    game = lab.Game(scenario)
    game.order("b", "move", to=(4, 4))
    game.step(40)
    return game


@contextmanager
def disk_full_at(size):
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("name", ["game.gpkg", "board.gpkg"])
def test_a_geopackage_has_a_version_that_old_qgis_knows(game, tmp_path, name):
    with closing(sqlite3.connect(EXPORTS[name](game, tmp_path / name))) as database:
        assert database.execute("pragma user_version").fetchone() == (10200,)


def test_empty_layers_keep_their_kind_of_shape(game, tmp_path):
    path = lab.export_game(lab.Game(game.scenario), tmp_path / "a.gpkg")
    assert pyogrio.list_layers(path).tolist()[:2] == [["units", "Point"], ["tracks", "LineString"]]


def test_sides_have_their_names_beside_their_ids(game, tmp_path):
    package, text = (lab.export_game(game, tmp_path / name) for name in ("a.gpkg", "a.geojson"))
    for path, layer, expected in [
        (package, "units", {"blue": "=Reds", "red": "Белые"}),
        (package, "tracks", {"blue": "=Reds"}),
        (text, None, {"blue": "=Reds", "red": "Белые"}),
    ]:
        assert dict(pyogrio.read_dataframe(path, layer)[["side", "side_name"]].to_numpy()) == expected
    with lab.export_game(game, tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:6] == ["time", "phase", "kind", "hex", "text", "data"]
    assert {row["side_name"] for row in rows if '"side": "blue"' in row["data"]} == {"'=Reds"}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_full_disk_or_a_read_only_file_is_refused_and_the_old_file_stays(game, tmp_path, name):
    path = tmp_path / name
    size = EXPORTS[name](game, path).stat().st_size
    path.write_bytes(b"old")
    for room in (0, size // 2, size * 9 // 10, size - 1):
        with pytest.raises(lab.LabError, match="Cannot write"), disk_full_at(room):
            EXPORTS[name](game, path)
    path.chmod(0o444)
    with pytest.raises(lab.LabError, match="read-only"):
        EXPORTS[name](game, path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: b"old"}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(
    "start", ["absent/", "x" * 300, "\0", "\ud800"], ids=["folder", "long", "null", "half"]
)
def test_an_impossible_path_is_refused(game, tmp_path, name, start):
    with pytest.raises(lab.LabError):
        EXPORTS[name](game, tmp_path / (start + name))


@pytest.mark.parametrize("name", ["~draft", "a b!c;d#e%20 Мукден"])
def test_a_board_with_an_odd_file_name_comes_back(game, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    board = game.scenario.board.with_terrain([(1, 1)], "marsh")
    assert lab.Board.from_geopackage(board.export(f"{name}.gpkg")).terrain_at((1, 1)) == "marsh"


def test_half_a_character_in_a_name_does_not_stop_an_export(game, tmp_path):
    board = game.scenario.board.with_label((1, 1), "Fen")
    board = replace(
        board, features=tuple(f.model_copy(update={"name": "F\0en\ud83d"}) for f in board.features)
    )
    assert list(pyogrio.read_dataframe(board.export(tmp_path / "a.gpkg"), "places").name) == ["Fen?"]
