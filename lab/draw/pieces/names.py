"""The names that a sheet and a frame ask for, in pixels."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import shapely

from lab.draw.pieces.space import Box
from lab.draw.pieces.stacks import Unit
from lab.draw.styles import LABELS, UNITS_PX

Project: TypeAlias = Callable[[Any], Any]
BOLD_LINES = ("front", "advance", "record")
_LIFTS, _OFF_LINE_PX = (0, 15, -15), 11
_SHIFTS = ((0, 0), (0, 18), (0, -18), (40, 0), (-40, 0), (0, 40), (0, -40))


class Name(NamedTuple):
    """A name that wants a place. Its `kind` is a style of place name, "army", "unit", "arrow" or "plate"."""

    kind: str
    text: str
    # What it names, to lie beside it.
    anchor: Box | None = None
    # Where it may lie on a line, the best first. It goes beside its anchor only if none is free.
    along: Sequence[Box] = ()
    side: str | None = None
    # A lesson's own, which goes as far as it must.
    needed: bool = False
    units: Sequence[Unit] = ()
    # The direction from its anchor to prefer, of length 1.
    toward: complex = 0


def place_names(
    printed: Sequence[dict[str, Any]], own: Sequence[dict[str, Any]], project: Project, hex_px: float
) -> list[Name]:
    """`own` are a lesson's, which show at any scale in place of the sheet's of the same text."""
    replaced, half, names = {label["text"] for label in own}, float(np.clip(hex_px / 4, 4, 14)), []
    printed = [p for p in printed if p["text"] not in replaced and hex_px >= LABELS[p["style"]]["from_px"]]
    for i, label in enumerate([*own, *printed]):
        (x, y), along, needed = project(label["point"]), [], i < len(own)
        if label["style"] == "region":
            along = [Box(x + dx, y + dy) for dx, dy in _SHIFTS]
        elif "angle" in label:
            spots = np.array([(*label["point"], label["angle"]), *label.get("spots", ())])
            along = [
                Box(u + off * math.sin(turn), v - off * math.cos(turn), angle=turn)
                for (u, v), turn in zip(project(spots[:, :2]), spots[:, 2], strict=True)
                for off in (_OFF_LINE_PX, -_OFF_LINE_PX)
            ]
        anchor = Box(x, y, half, half) if needed or not along else None
        names.append(Name(label["style"], label["text"], anchor, along, needed=needed))
    return names


def banner_names(units: Sequence[Unit], shapes: Sequence[dict[str, Any]], project: Project) -> list[Name]:
    """A lesson's formations. One with a front stands behind it, and would otherwise hide it."""
    banners, names = [unit for unit in units if unit.get("banner")], []
    fronts = {shape.get("id") for shape in shapes}
    points = project(np.reshape([unit["point"] for unit in banners], (-1, 2))) @ (1, 1j)
    sides = np.array([unit["side"] for unit in banners])
    for unit, point in zip(banners, points, strict=True):
        away = min(point - points[sides != unit["side"]], key=abs, default=0) or 1j
        at = Box(point.real, point.imag, 4, 4)
        along = [] if unit["id"] in fronts else [at]
        names.append(Name("plate", unit["name"], at, along, unit["side"], True, [unit], away / abs(away)))
    return names


def avoided_by(shapes: Sequence[dict[str, Any]], project: Project, view: Box) -> list[Box]:
    """Small boxes along a lesson's fronts and arrows, as far as they are in view."""
    courses = [line for shape in shapes if shape["style"] in BOLD_LINES for line in shape["courses"]]
    lines = shapely.MultiLineString([project(line) for line in courses if len(line) > 1])
    shown = shapely.clip_by_rect(lines, *np.subtract(view[:2], view[2:4]), *np.add(view[:2], view[2:4]))
    return [Box(x, y, 4, 4) for x, y in shapely.get_coordinates(shapely.segmentize(shown, 6))]


def arrow_names(shapes: Sequence[dict[str, Any]], project: Project, hex_px: float) -> list[Name]:
    names = []
    for shape in shapes:
        label, side = shape.get("label"), shape["side"]
        # Zoomed out, there is room only for what whole formations do now.
        if not label or (hex_px < UNITS_PX and (label.get("minor") or shape["style"].endswith(" waiting"))):
            continue
        if "spots" in label:
            spots = project(np.array(label["spots"]))
            along = [Box(x, y + lift) for lift, (x, y) in product(_LIFTS, spots)]
            names.append(Name("arrow", label["text"], Box(*spots[0]).padded(1), along, side))
        else:
            # A lesson's arrow is a thin line, which its name would hide.
            middle = shapely.LineString(project(shape["courses"][0])).interpolate(0.5, normalized=True)
            names.append(Name("arrow", label["text"], Box(middle.x, middle.y, 5, 5), (), side, needed=True))
    return names
