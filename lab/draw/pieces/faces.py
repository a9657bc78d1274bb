"""What is printed on a counter, on a formation's plate and on a label."""

import math
import re
import textwrap
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.patches import BoxStyle
from matplotlib.path import Path

from lab.draw.painter import Painter, length_of
from lab.draw.pieces.formations import arm_of
from lab.draw.pieces.names import Name
from lab.draw.pieces.space import Box
from lab.draw.pieces.stacks import Stack, Unit
from lab.draw.styles import BADGES, INK, LABELS, PAPER, TINTS

_BLOCK_UNDER_PX, _BESIDE_PX, _LINE_HEIGHT = 15, 7, 1.2
_MOST_LETTERS, _WRAP_LETTERS = 44, 15
_SIZES = {"plate": 11, "army": 10, "arrow": 10, "unit": 9}
# What a name needs round its letters, across and down. A plate has a symbol too.
_ROOM = {"plate": (32, 8), "army": (9, 4)}
_WHITE = "#fffaf0"


def _lettering(name: Name) -> tuple[str, float, dict[str, Any]]:
    """Its words as printed, their size and their font."""
    text = " ".join(name.text[:500].split())
    text = text if len(text) <= _MOST_LETTERS else f"{text[: _MOST_LETTERS - 1]}…"
    if style := LABELS.get(name.kind):
        font = {"family": "serif", "bold": style["weight"] > 400, "italic": style.get("italic", False)}
        return text.upper() if style.get("caps") else text, style["size"] * 0.92, font
    font = {"family": "sans-serif", "bold": name.kind != "unit", "italic": name.kind == "arrow"}
    return textwrap.fill(text, _WRAP_LETTERS) if name.kind == "unit" else text, _SIZES[name.kind], font


def size_of(name: Name) -> tuple[float, float]:
    """Half its width and height."""
    (text, size, font), (wider, taller) = _lettering(name), _ROOM.get(name.kind, (4, 2))
    lines = text.split("\n")
    width = max(length_of(line, size, **font) for line in lines)
    return (width + wider) / 2, (len(lines) * size * _LINE_HEIGHT + taller) / 2


class Faces:
    def __init__(self, page: Painter) -> None:
        self._page = page
        self._tints: dict[str, dict[str, str]] = {}

    def _tint(self, unit: Unit) -> str:
        """A formation's units share a tint with its name."""
        known = self._tints.setdefault(unit["side"], {"": _WHITE})
        return known.setdefault(unit.get("formation", ""), TINTS[(len(known) - 1) % len(TINTS)])

    def _shape(self, box: Box, side: str, ink: dict[str, Any]) -> Any:
        """The second side's have round corners, so that the sides differ in more than colour."""
        rounded = list(self._page.sides).index(side) == 1
        radius = min(box.across, box.down) * (0.45 if box.across > 6 else 1) if rounded else 0.01
        corner = (box.x - box.across, box.y - box.down)
        path = BoxStyle.Round(0, radius)(*corner, 2 * box.across, 2 * box.down, 1)
        return self._page.paint(path, ink, side)

    def card(self, box: Box, unit: Unit) -> Any:
        """Pale, for where an enemy was last seen or a formation really stood."""
        if unit.get("seen"):
            dash = {"dash": [3, 2], "butt": True} if 2 * box.across >= _BLOCK_UNDER_PX else {}
            return self._shape(box, unit["side"], {"fill": _WHITE, "stroke": "side", "width": 1, **dash})
        edge = "side" if "colour" in unit else INK if 2 * box.across >= _BLOCK_UNDER_PX else _WHITE
        return self._shape(
            box, unit["side"], {"fill": unit.get("colour", "side"), "stroke": edge, "width": 1}
        )

    def _fitted(self, x: float, y: float, text: str, size: float, room: float, colour: str) -> None:
        size = min(size, room / (length_of(text, 1, bold=True) or 1))
        self._page.text(x, y, text, size, ha="center", va="center_baseline", weight="bold", color=colour)

    def counter(self, stack: Stack, symbols: dict[str, str]) -> None:
        (box, units), page = stack, self._page
        top, (x, y, across, down, _) = units[0], box
        is_block = 2 * across < _BLOCK_UNDER_PX
        for shift in () if is_block or top.get("seen") else (3, 1.5)[max(0, 3 - len(units)) :]:
            under = box._replace(x=x + shift, y=y + shift)
            self._shape(under, top["side"], {"fill": _WHITE, "stroke": INK, "width": 0.7})
        self.card(box, top).set_label("last-seen" if top.get("seen") else "counter")
        if is_block:
            return
        strength = sum(unit.get("strength", 0) for unit in units)
        page.symbol(symbols[top["symbol"]], x - across * 0.36 * bool(strength), y - down * 0.43, across * 2)
        if top.get("seen"):
            when, colour = re.sub(r"^(\D)\D* ", r"\1", top["seen"]), page.sides[top["side"]]["colour"]
            self._fitted(x, y + down * 0.6, when, across * 0.7, across * 1.7, colour)
            return
        if strength:
            self._fitted(
                x + across * 0.6, y - down * 0.22, str(strength), across * 0.8, across * 0.68, "white"
            )
        if top.get("short"):
            band = Box(x, y + down * 0.6, across - 0.6, down * 0.4 - 0.6)
            self._shape(band, top["side"], {"fill": self._tint(top)})
            self._fitted(x, band.y, top["short"], across * 0.68, across * 1.75, INK)
        size = float(np.clip(down * 0.6, 7, 14))
        for i, badge in enumerate(name for name in BADGES if any(name in unit["badges"] for unit in units)):
            page.badge(x - across + size * (i + 0.25), y - down + size * 0.2, badge, size)

    def leader(self, name: Name, spot: Box) -> None:
        """A thin line to what it names, unless it lies beside it."""
        if name.anchor and spot.gap_to(name.anchor) > (1.5 if name.kind == "plate" else _BESIDE_PX + 0.5):
            half = np.array([spot.across, spot.down]) - 2
            end = np.clip(name.anchor[:2], spot[:2] - half, spot[:2] + half)
            ink = {"stroke": "side" if name.side else INK, "width": 0.9}
            self._page.paint(Path(np.array([name.anchor[:2], end])), ink, name.side)

    def label(self, name: Name, spot: Box, symbols: dict[str, str]) -> None:
        page, (text, size, font), x = self._page, _lettering(name), spot.x
        colour = (
            page.sides[name.side]["colour"] if name.side else LABELS.get(name.kind, {}).get("colour", INK)
        )
        if name.kind == "plate":
            arm = arm_of(list(name.units))
            mixed = any(unit.get("colour") != arm.get("colour") for unit in name.units)
            self.card(spot.padded(-1), {"side": arm["side"]} if mixed else arm)
            # A formation is not the size of the unit whose symbol it borrows.
            page.symbol(symbols[arm["symbol"]], x - spot.across + 14, spot.y - 2, 32, sized=False)
            x, colour = x + 11, colour if arm.get("seen") else "white"
        elif name.kind == "army":
            ink = {"fill": self._tint(name.units[0]), "stroke": "side", "width": 1}
            self._shape(spot.padded(-1), str(name.side), ink)
        look = {
            "ha": "center",
            "family": font["family"],
            "weight": "bold" if font["bold"] else "normal",
            "style": "italic" if font["italic"] else "normal",
            "rotation": -math.degrees(spot.angle),
        }
        # The halo is apart from the letters, which it would otherwise turn into outlines in SVG and PDF.
        if name.kind not in _ROOM:
            halo = patheffects.Stroke(linewidth=2, foreground=PAPER)
            page.text(x, spot.y, text, size, color=PAPER, path_effects=[halo], **look)
        page.text(x, spot.y, text, size, color=colour, label="name", **look)
