"""The printed map: all that does not change in a game, as JSON data for a painter."""

import base64
import io
import math
from collections import deque
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from lab.base.words import as_subject
from lab.board.board import Board
from lab.board.features import Feature
from lab.board.terrain import TERRAINS
from lab.draw import styles
from lab.draw.frame import overlay_types
from lab.draw.relief import contours, lattice, shaded
from lab.draw.terrain_styles import legend_labels, terrain_style, terrain_styles
from lab.engine.ruleset import RuleSet

_LATTICE_SIDE = 33
# Where a line's name may lie, as shares of its stretch from the middle: the best first.
_SLIDES = (0, *(way * step / 16 for step in range(1, 8) for way in (1, -1)))
_PRINTED_SITES = ("fort", "objective", "supply", "exit")
_reliefs: deque[tuple[Board, dict[str, Any]]] = deque(maxlen=3)
# Lower ones are painted first.
_LINE_ORDER = (
    "contour",
    "river hexside",
    "escarpment hexside",
    "border hexside",
    "escarpment",
    "river",
    "border",
    "road",
    "trench",
    "outline",
    "rail",
    "measure",
)


def rules_sheet(rules: RuleSet[Any]) -> dict[str, Any]:
    relief, parts = dict(_relief_sheet(rules.setting.board)), changing_parts(rules)
    contour_lines = [{"style": "contour", "paths": paths} for paths in [relief.pop("contours")] if paths]
    return {
        **relief,
        **parts,
        "lines": [*contour_lines, *parts["lines"]],
        "overlayTypes": [overlay._asdict() for overlay in overlay_types(rules)],
        "activityLegend": rules.activity_legend,
        "badgeNames": rules.badge_names,
        "alerts": dict(rules.alerts),
        "phases": dict(rules.phases),
        "stepName": rules.step_name,
        "paper": styles.PAPER,
        "pinned": styles.PINNED,
        "labelStyles": styles.LABELS,
        "badges": styles.BADGES,
        "tints": styles.TINTS,
    }


def changing_parts(rules: RuleSet[Any]) -> dict[str, Any]:
    """The parts of the sheet that the editor can change without laying out the page again."""
    setting, board = rules.setting, rules.setting.board
    printed, terrains = _board_sheet(board), [terrain_style(name) for name in board.terrain_names]
    used = {
        *(terrains[code] for code in np.unique(board.terrain)),
        *(line["style"] for line in printed["lines"]),
        *(sign["style"] for sign in printed["signs"]),
        *(site.kind for site in setting.sites),
    }
    return {
        **printed,
        "terrainNames": terrains,
        "styles": styles.STYLES | terrain_styles(board),
        "sites": [
            {"style": site.kind, "at": board.grid.cell(site.at), "side": site.side}
            for site in setting.sites
            if site.kind in _PRINTED_SITES
        ],
        "sides": {
            side: {"name": s.name, "subject": as_subject(s.name), "colour": s.colour}
            for side, s in setting.sides.items()
        },
        "legend": [(style, label) for style, label in legend_labels(board).items() if style in used],
    }


def relief_parts(board: Board) -> dict[str, Any]:
    """The further parts that change when the editor raises or lowers the ground."""
    sheet = _relief_sheet(board)
    return {name: sheet[name] for name in ("image", "contours", "scaleNote")}


def _relief_sheet(board: Board) -> dict[str, Any]:
    """The dear part, which a board shares with its edited versions."""
    for known, sheet in _reliefs:
        if (known.grid, known.credits) == (board.grid, board.credits) and (
            known.relief is board.relief and known.coverage is board.coverage
        ):
            return sheet
    grid, mesh = board.grid, lattice(board.grid, _LATTICE_SIDE)
    (left, top), (right, bottom) = mesh.min(axis=(0, 1)).tolist(), mesh.max(axis=(0, 1)).tolist()
    interval, contour_lines = contours(board)
    sheet = {
        "grid": {"cols": grid.cols, "rows": grid.rows, "km": grid.hex_km, "x0": grid.x0, "y0": grid.y0},
        "extent": grid.extent,
        "lattice": mesh.tolist(),
        "box": (left, top, right, bottom),
        "image": _data_url(shaded(board, (left, top, right, bottom))),
        "contours": _flat(board, contour_lines),
        "credits": list(board.credits),
        "scaleNote": f"Hexes are {grid.hex_km:g} km across."
        + f" Contours every {interval:g} m." * bool(interval),
    }
    _reliefs.append((board, sheet))
    return sheet


def _flat(board: Board, paths: list[Any]) -> list[list[float]]:
    digits = max(2, math.ceil(-math.log10(board.hex_km / 100)))
    return [np.round(path, digits).ravel().tolist() for path in paths]


@lru_cache(maxsize=3)
def _board_sheet(board: Board) -> dict[str, Any]:
    lines: dict[str, list[Any]] = {
        f"{kind} hexside": [board.grid.side_ends(*pair) for pair in board.sides_of(kind)]
        for kind in ("river", "escarpment", "border")
    }
    for feature in board.features:
        if style := _line_style(feature):
            drawn = {"trench": _zigzag, "escarpment": _hachured}.get(style)
            lines.setdefault(style, []).append(drawn(feature, board) if drawn else feature.points)
    order = {name: i for i, name in enumerate(_LINE_ORDER)}
    return {
        "terrain": base64.b64encode(board.terrain.tobytes()).decode(),
        "lines": [
            {"style": style, "paths": _flat(board, lines[style])}
            for style in sorted(lines, key=lambda s: order[s.removesuffix(" reconstructed")])
            if lines[style]
        ],
        "signs": _on_board(board, _signs(board)),
        "labels": _on_board(board, _labels(board)),
        "railPoints": _rail_points(board),
    }


def _on_board(board: Board, marks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A board keeps what lies up to a hex beyond its edge, which would be drawn in the margin."""
    cells = board.grid.cells_at(*np.reshape([mark["point"] for mark in marks], (-1, 2)).T)
    return [mark for mark, cell in zip(marks, cells, strict=True) if cell >= 0]


def _data_url(image: Any) -> str | None:
    if image is None:
        return None
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=88)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def _line_style(feature: Feature) -> str | None:
    if feature.shape == "point":
        return None
    role = feature.kind if feature.role == "annotation" else feature.role
    if role in _LINE_ORDER:
        guessed = f"{role} {feature.status}"
        return guessed if guessed in styles.STYLES else role
    return "outline" if feature.role in ("town", "annotation") else None


def _points_along(feature: Feature, distances: Any) -> Any:
    vertices = np.array(feature.points)
    travelled = np.r_[0, np.cumsum(np.hypot(*np.diff(vertices, axis=0).T))]
    return np.stack([np.interp(distances, travelled, axis) for axis in vertices.T], axis=-1)


def _stations(feature: Feature, hex_km: float) -> tuple[Any, Any]:
    """Six points to a hex along a line, and at each the direction across it, as long as their spacing."""
    length = np.hypot(*np.diff(feature.points, axis=0).T).sum()
    points = _points_along(feature, np.linspace(0, length, 2 + min(int(length / hex_km * 6), 10_000)))
    return points, np.gradient(points, axis=0)[:, ::-1] * (1, -1)


def _zigzag(trench: Feature, board: Board) -> Any:
    points, across = _stations(trench, board.hex_km)
    return points + 0.42 * across * (-1) ** np.arange(len(points))[:, None]


def _hachured(escarpment: Feature, board: Board) -> Any:
    """The line, with a tick down the slope at each station."""
    points, across = _stations(escarpment, board.hex_km)
    right, left = (
        board.elevation[board.grid.cells_at(*(points + way * 5 * across).T)].mean() for way in (1, -1)
    )
    ticks = points + across * (1.3 if right <= left else -1.3)
    return np.stack([points, ticks, points], axis=1).reshape(-1, 2)


def _signs(board: Board) -> list[dict[str, Any]]:
    centres, signs = board.grid.centres, []
    for a, b in board.sides_of("bridge"):
        east, north = centres[b] - centres[a]
        signs.append(
            {
                "style": "bridge",
                "point": ((centres[a] + centres[b]) / 2).tolist(),
                "angle": -math.atan2(north, east),
            }
        )
    for feature in board.features:
        if feature.role in ("place", "annotation") and feature.shape == "point" and feature.kind != "region":
            style = {"height": "height", "summit": "height", "pass": "pass"}.get(feature.kind, "site")
            if board.terrain[board.grid.cells_at(*feature.points[0])] != TERRAINS.index("town"):
                signs.append(
                    {
                        "style": style,
                        "point": feature.points[0],
                        "from_px": styles.LABELS.get(feature.kind, styles.LABELS["village"])["from_px"],
                    }
                )
    return signs + [{"style": "note", "point": note.point} for note in board.notes if note.point]


def _labels(board: Board) -> list[dict[str, Any]]:
    """The more important first: a painter drops a label that would cover an earlier one."""
    labels = []
    for feature in board.features:
        if not feature.name:
            continue
        if feature.role in ("place", "annotation") and feature.shape == "point":
            kind = feature.kind if feature.kind in styles.LABELS else "village"
            labels.append({"text": feature.name, "style": kind, "point": feature.points[0]})
        elif feature.role == "river" or feature.kind == "measure":
            labels += _along(feature, board.hex_km)
    rank = list(styles.LABELS)
    return sorted(labels, key=lambda label: rank.index(str(label["style"])))


def _along(course: Feature, hex_km: float) -> list[dict[str, Any]]:
    """A line's name, turned to follow it: a river's every 35 hexes or so, and a distance once."""
    if len(course.points) < 2:
        return []
    line, labels = shapely.LineString(course.points), []
    style = "river" if course.role == "river" else "measure"
    count = round(line.length / (35 * hex_km) + 0.3) if style == "river" else 1

    def spot(distance: float) -> tuple[float, float, float]:
        ends = np.clip(distance + np.array([-1.5, 1.5]) * hex_km, 0, line.length)
        (x0, y0), (x1, y1) = shapely.get_coordinates(shapely.line_interpolate_point(line, ends)).tolist()
        angle = -math.atan((y1 - y0) / ((x1 - x0) or 1e-9))
        return round((x0 + x1) / 2, 3), round((y0 + y1) / 2, 3), round(angle, 3)

    for i in range(count):
        stretch = line.length / count
        (x, y, angle), *spots = (spot(stretch * (i + 0.5 + shift)) for shift in _SLIDES)
        labels.append({"text": course.name, "style": style, "point": (x, y), "angle": angle, "spots": spots})
    return labels


def _rail_points(board: Board) -> dict[int, list[float]]:
    """Where the true line passes each rail hex, so that supply is drawn along it."""
    # Piece by piece, or each hex would go through every vertex of a long line.
    courses = [pair for f in board.features if f.role == "rail" for pair in pairwise(f.points)]
    cells = sorted({cell for pair in board.rail_links for cell in pair})
    if not courses or not cells:
        return {}
    centres = shapely.points(board.grid.centres[cells])
    tree = shapely.STRtree(shapely.linestrings(courses))
    reaches = shapely.shortest_line(centres, tree.geometries[tree.nearest(centres)])
    return dict(zip(cells, shapely.get_coordinates(reaches)[1::2].round(3).tolist(), strict=True))
