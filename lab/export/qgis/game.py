"""A game's GeoPackage: its units as counters, now and through time, over the board."""

import re

import pandas as pd
import shapely
from geopandas import GeoDataFrame

from lab.draw.styles import LABELS, UNITS_PX
from lab.draw.symbols import symbol
from lab.engine.game import Game
from lab.engine.state import Piece
from lab.export import tables
from lab.export.qgis import qml
from lab.export.qgis.board import board_styles
from lab.export.qgis.qml import Rule
from lab.export.tracks import date_at, stays
from lab.geo.gis.frames import WGS84
from lab.geo.gis.geopackage import STYLE_TABLE, board_layers
from lab.geo.gis.writing import geopackage_bytes
from lab.scenario.setting import Setting

_COLUMNS = [
    "id",
    "side",
    "name",
    "formation",
    "hex",
    "strength",
    "symbol",
    "colour",
    "step",
    "since",
    "until",
]
# QGIS shows all that overlaps a frame of its animation, and we want only what holds as the frame starts.
# The dates are compared as texts, because it takes one for local time and the other for UTC.
_AT_FRAME_START = (
    "format_date(\"since\", 'yyyyMMddHHmmss') <= format_date(@map_start_time, 'yyyyMMddHHmmss') AND "
    "format_date(\"until\", 'yyyyMMddHHmmss') > format_date(@map_start_time, 'yyyyMMddHHmmss')"
)
_NOT_PLAYING = "@map_start_time IS NULL"


def geopackage(game: Game, side: str | None) -> bytes:
    view = game.view(side)
    setting, units, positions = view.rules.setting, tables.units(game, side), _positions(game, side)
    for column, values in pd.DataFrame([_looks(setting, unit) for unit in view.pieces]).items():
        units[column] = values
    track = {"alpha": 0.5, "width": 2}
    ways = [
        Rule(each.name, f'"side" = {qml.quoted(key)}', [qml.line({**track, "stroke": each.colour})])
        for key, each in setting.sides.items()
    ]
    styles = board_styles(setting.board) | {
        "units": _counters(setting, units, _NOT_PLAYING),
        "tracks": qml.style("line", [rule._replace(test=f"{rule.test} AND {_NOT_PLAYING}") for rule in ways]),
        "positions": _counters(setting, positions, _AT_FRAME_START),
    }
    layers = {"units": (units, "Point"), "tracks": (tables.tracks(game, side), "LineString")}
    return geopackage_bytes(
        {
            **layers,
            "positions": (positions, "Point"),
            **board_layers(setting.board),
            STYLE_TABLE: (qml.style_table(styles), None),
        }
    )


def _looks(setting: Setting, unit: Piece) -> dict[str, str]:
    return {"symbol": f"{setting.symbol_of(unit)}/{unit.size}", "colour": setting.colour_of(unit)}


def _positions(game: Game, side: str | None) -> GeoDataFrame:
    """A point for each time that a unit stood in one hex with one strength."""
    setting, end = game.view(side).rules.setting, game.history.moments[-1].time + 1
    grid, rows, cells = setting.board.grid, [], []
    for track in stays(game, side).values():
        for (time, unit), until in zip(track, [*(stay.time for stay in track[1:]), end], strict=True):
            if unit and unit.at is not None:
                names = (unit.id, unit.side, unit.name, unit.formation, grid.label(unit.at))
                dates = (date_at(setting.calendar, each) for each in (time, until))
                rows.append([*names, unit.strength or None, *_looks(setting, unit).values(), time, *dates])
                cells.append(unit.at)
    kinds = {"strength": "Int32", "step": "int32", "since": "datetime64[ms]", "until": "datetime64[ms]"}
    frame = pd.DataFrame(rows, columns=_COLUMNS, dtype=object).astype(kinds)
    points = shapely.points(grid.to_lon_lat(grid.centres[cells]))
    return tables.with_side_names(game, GeoDataFrame(frame, geometry=points, crs=WGS84))


def _counters(setting: Setting, units: GeoDataFrame, shown: str) -> str:
    # In points: most of a hex, within what can be read.
    size = f"clamp(7, {setting.board.hex_km * 1000 * 0.8 / 0.0254 * 72:.0f} / @map_scale, 30)"
    rules = []
    for key in sorted(set(units.get("symbol", ()))):
        kind, _, echelon = key.rpartition("/")
        # QGIS takes a picture's shape from these, and not from its viewBox.
        svg = re.sub(r"^<svg", '<svg width="170" height="154"', symbol(kind, echelon))
        layers = [
            qml.square(18, fillColor='"colour"', size=size),
            qml.picture(svg, 15, width=f"0.85 * {size}"),
        ]
        label = f"{kind.replace('_', ' ')} {echelon}".strip().capitalize()
        rules.append(Rule(label, f'"symbol" = {qml.quoted(key)} AND {shown}', layers))
    close = qml.closer_than(setting.board.hex_km, 3 * UNITS_PX)
    names = qml.labels(
        "\"name\" || coalesce(' (' || \"strength\" || ')', '')",
        LABELS["hamlet"],
        Show=close,
        LabelDistance="7",
    )
    return qml.style("marker", rules, names, *([qml.timed("since", "until")] if "since" in units else []))
