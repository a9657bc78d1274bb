"""Units and tracks for a GIS, and events for a spreadsheet."""

import csv
import io
import json
from typing import Any

import pandas as pd
import shapely
from geopandas import GeoDataFrame

from lab.draw import timeline
from lab.engine.game import Game
from lab.geo.gis.frames import WGS84

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def units(game: Game, side: str | None) -> GeoDataFrame:
    frame, grid = game.view(side).units.reset_index(), game.scenario.board.grid

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return " ".join(map(plain, value))
        return grid.label(grid.cell(value)) if isinstance(value, tuple) else value

    for column in frame.columns.drop("geometry"):
        frame[column] = frame[column].map(plain).convert_dtypes()
    return with_side_names(game, frame)


def tracks(game: Game, side: str | None) -> GeoDataFrame:
    """A line for each stretch that the viewer watched: an enemy's track breaks where he was out of sight."""
    grid, state = game.scenario.board.grid, game.rules.state_type()
    stretches: list[tuple[dict[str, Any], list[int]]] = []
    watched: dict[str, tuple[dict[str, Any], list[int]]] = {}
    for moment in game.history.moments:
        moment.apply_to(state)
        known = game.rules.known(state, side) if side else state
        watched = {key: stretch for key, stretch in watched.items() if key in known.units}
        for unit in sorted(u for u in known.units.values() if u.at is not None):
            if unit.id not in watched:
                watched[unit.id] = (
                    {"id": unit.id, "side": unit.side, "name": unit.name, "first": moment.time},
                    [unit.at],
                )
                stretches.append(watched[unit.id])
            row, cells = watched[unit.id]
            row["last"] = moment.time
            cells += [unit.at] * (cells[-1] != unit.at)
    moved = [
        (row, shapely.LineString(grid.to_lon_lat(grid.centres[cells])))
        for row, cells in stretches
        if len(cells) > 1
    ]
    rows = pd.DataFrame([row for row, _ in moved], columns=["id", "side", "name", "first", "last"])
    return with_side_names(game, GeoDataFrame(rows, geometry=[line for _, line in moved], crs=WGS84))


def _side_names(game: Game) -> dict[str, str]:
    return {key: side.name for key, side in game.scenario.sides.items()}


def with_side_names(game: Game, layer: GeoDataFrame) -> GeoDataFrame:
    """People read `side_name`, so it comes first. Programs read the id in `side`."""
    names = layer["side"].map(_side_names(game)).astype(object)
    layer.insert(layer.columns.get_loc("side"), "side_name", names)
    return layer


def geojson(game: Game, side: str | None) -> bytes:
    layers = (units(game, side).assign(layer="units"), tracks(game, side).assign(layer="tracks"))
    features = [
        feature for layer in layers for feature in json.loads(layer.to_json(drop_id=True))["features"]
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def _as_text(words: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return "'" * words.lstrip(" ").startswith(_FORMULA_STARTS) + words


def events_csv(game: Game, side: str | None) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["time", "phase", "kind", "hex", "text", "data", "side_name"])
    names = _side_names(game)
    for event in timeline.branch_events(game, side):
        writer.writerow(
            [
                event.time,
                event.phase,
                event.kind,
                event.hex,
                _as_text(event.text),
                json.dumps(event.data, ensure_ascii=False),
                _as_text(names.get(str(event.data.get("side")), "")),
            ]
        )
    # Excel needs the byte-order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="replace")
