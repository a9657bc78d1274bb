"""A board's GeoPackage, in the inks of the map."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from lab.base.errors import BadInputError
from lab.base.paths import as_path, write_bytes
from lab.board.board import Board
from lab.draw.styles import HEIGHT_TINTS, LABELS, LEGEND, STYLES
from lab.draw.terrain_styles import terrain_style, terrain_styles
from lab.export.qgis import qml
from lab.export.qgis.qml import Rule
from lab.geo.gis.geopackage import LINE_LAYERS, STYLE_TABLE, board_layers, original_table
from lab.geo.gis.writing import geopackage_bytes

_LEAST_RANGE_METRES = 400
_SIGN_HEXES = 0.6


def export_board(board: Board, path: str | os.PathLike[str]) -> Path:
    target = as_path(path)
    if target.suffix.lower() != ".gpkg":
        raise BadInputError(f"A board exports as a GeoPackage, so {target.name} should end in .gpkg.")
    styles: dict[str, Any] = {STYLE_TABLE: (qml.style_table(board_styles(board)), None)}
    return write_bytes(target, geopackage_bytes(board_layers(board) | original_table(board) | styles))


def board_styles(board: Board) -> dict[str, str]:
    styles = {"hexes": _hexes(board), "places": _places(board.hex_km)}
    for layer, role in LINE_LAYERS.items():
        names = [qml.labels('"name"', LABELS["river"], along=True)] if role == "river" else []
        styles[layer] = qml.style("line", [Rule(LEGEND[role], "", _strokes(role, board.hex_km))], *names)
    metres = board.hex_km * 1000 * _SIGN_HEXES
    bridge = qml.picture(qml.sign(STYLES["bridge"]), metres, qml.METRES, angle='coalesce("bearing", 0) - 90')
    return styles | {"bridges": qml.style("marker", [Rule(LEGEND["bridge"], "", [bridge])])}


def _in_range(ink: dict[str, Any], hex_km: float) -> str:
    far, near = (
        qml.closer_than(hex_km, ink.get(end, usual)) for end, usual in (("from_px", 0), ("to_px", 1e9))
    )
    return f"{far} AND NOT ({near})"


def _strokes(style: str, hex_km: float) -> list[Any]:
    return [qml.line(ink, enabled=_in_range(ink, hex_km)) for ink in STYLES[style]]


def _hexes(board: Board) -> str:
    low, high = np.percentile(board.elevation, [1, 99.7])
    span = max(high - low, _LEAST_RANGE_METRES)
    level = f'clamp(0, (coalesce("elevation", 0) - ({low:g})) / {span:g}, 1) ^ 0.7'
    stops = ", ".join(f"{i / (len(HEIGHT_TINTS) - 1):g}, '{tint}'" for i, tint in enumerate(HEIGHT_TINTS))
    ground = qml.fill(HEIGHT_TINTS[0], fillColor=f"ramp_color(create_ramp(map({stops})), {level})")
    inks, km = STYLES | terrain_styles(board), board.hex_km
    rules = []
    for name in board.terrain_names:
        key = terrain_style(name)
        layers = [ground, *(qml.fill(i["fill"], i.get("alpha", 1)) for i in inks.get(key, ()) if "fill" in i)]
        layers += _strokes("grid", km)
        if sign := inks.get(f"{key} sign"):
            picture = qml.picture(qml.sign(sign), km * 1000 * _SIGN_HEXES, qml.METRES)
            layers.append(qml.at_centre(picture, enabled=_in_range(sign[0], km)))
        label = LEGEND[name] if key == name else name
        rules.append(Rule(label, f'lower(trim("terrain")) = lower({qml.quoted(name)})', layers))
    rules.append(Rule("Not a terrain", "ELSE", [qml.fill("#d01c1c")]))
    return qml.style("fill", rules, qml.choices("terrain", board.terrain_names))


def _places(hex_km: float) -> str:
    def by_kind(values: dict[str, object]) -> str:
        cases = " ".join(f"WHEN \"kind\" = '{kind}' THEN {value}" for kind, value in values.items())
        return f"CASE {cases} ELSE {values['village']} END"

    def marker(sign: str) -> list[Any]:
        return [qml.picture(qml.sign(STYLES[sign]), 13)]

    names = qml.labels(
        '"name"',
        LABELS["village"],
        Size=by_kind({kind: each["size"] * 0.75 for kind, each in LABELS.items()}),
        Bold=by_kind({kind: each["weight"] > 400 for kind, each in LABELS.items()}),
        Italic=by_kind({kind: each.get("italic", False) for kind, each in LABELS.items()}),
        Priority=by_kind({kind: max(1, 10 - rank) for rank, kind in enumerate(LABELS)}),
        Show=by_kind({kind: qml.closer_than(hex_km, each["from_px"]) for kind, each in LABELS.items()}),
    )
    rules = [
        Rule("Height", "\"kind\" IN ('height', 'summit')", marker("height")),
        Rule("Pass", "\"kind\" = 'pass'", marker("pass")),
        Rule("Place", "ELSE", marker("site")),
    ]
    return qml.style("marker", rules, names)
