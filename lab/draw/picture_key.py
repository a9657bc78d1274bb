"""The key of a printed picture, in a column beside the map or in rows below it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from matplotlib.path import Path

from lab.draw.painter import Painter
from lab.draw.pieces.faces import Faces
from lab.draw.pieces.space import Box
from lab.draw.styles import BADGES, INK

# The parts of a frame that hold shapes, the lowest first.
SHAPES = ("overlays", "graphics", "activity")
COLUMN_PX, ROW_PX = 230, 19
_SCALE_PX = 130
_LAST_SEEN = "last seen"


def keys_of(frames: Sequence[dict[str, Any]], legend: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The entries of a legend that these frames need, and those of their markers and badges."""
    shapes = [shape for each in frames for part in SHAPES for shape in each.get(part, ())]
    drawn = {shape.get(part) for shape in shapes for part in ("style", "key")}
    drawn |= {f"{shape['style']} key" for shape in shapes}
    drawn |= {badge for each in frames for unit in each["counters"] for badge in unit["badges"]}
    drawn |= {_LAST_SEEN for each in frames for marker in each["markers"] if "about" not in marker}
    badges = [(name, badge["label"]) for name, badge in BADGES.items()]
    entries = [*legend, (_LAST_SEEN, "Where an enemy was last seen"), *badges]
    return [(style, label) for style, label in entries if style in drawn]


class Key:
    def __init__(self, sheet: dict[str, Any], legend: Sequence[tuple[str, str]], km_px: float) -> None:
        self._sheet, self._km_px = sheet, km_px
        # Each label, and what paints its sample on a page from a point.
        self._entries: list[tuple[str, Callable[[Painter, float, float], None]]] = [
            (record["name"], partial(self._counter, {"side": side}))
            for side, record in sheet["sides"].items()
        ]
        for style, label in dict.fromkeys(map(tuple, [*sheet["legend"], *legend])):
            self._entries.append((label, partial(self._sample, style)))

    def height(self, columns: int) -> float:
        return math.ceil((len(self._entries) + 1) / columns) * ROW_PX

    def paint(self, page: Painter, left: float, top: float, columns: int) -> None:
        rows = round(self.height(columns) / ROW_PX)
        *places, (x, y) = (
            (left + i // rows * COLUMN_PX, top + (i % rows + 0.5) * ROW_PX)
            for i in range(len(self._entries) + 1)
        )
        for (label, sample), (u, v) in zip(self._entries, places, strict=True):
            sample(page, u, v)
            page.text(u + 36, v, label, 11)
        power = 10.0 ** math.floor(math.log10(_SCALE_PX / self._km_px))
        km = max(step * power for step in (1, 2, 5) if step * power * self._km_px <= _SCALE_PX * 1.01)
        end = x + km * self._km_px
        page.paint(
            Path([(x, y - 3), (x, y + 3), (end, y + 3), (end, y - 3)]), {"stroke": INK, "width": 1.5}, None
        )
        page.text(end + 6, y, f"{km:g} km", 11)

    def _counter(self, unit: dict[str, Any], page: Painter, x: float, y: float) -> None:
        Faces(page).card(Box(x + 14, y, 7.5, 7.5), unit)

    def _sample(self, style: str, page: Painter, x: float, y: float) -> None:
        sides = list(self._sheet["sides"])
        if style == _LAST_SEEN:
            self._counter({"side": sides[-1], "seen": True}, page, x, y)
        elif style in BADGES:
            page.badge(x + 14, y, style, 14)
        else:
            page.swatch(x, y, self._sheet["styles"].get(style), sides[0] if sides else None)
