"""A sheet of paper, measured in millimetres."""

import math
from bisect import bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

from matplotlib.colors import to_rgb
from matplotlib.path import Path

from lab.draw.painter import Painter, length_of
from lab.draw.styles import INK

PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4), "A3": (297.0, 420.0)}
MARGIN = 15
FAINT, RULE, TINT = "#6f665a", "#b9ae9a", "#f6f2e6"
# It comes with matplotlib, so it is on every machine.
HEADING = {"family": "STIXGeneral", "weight": "bold"}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Page(Painter):
    def __init__(self, size: tuple[float, float], sides: dict[str, Any]) -> None:
        super().__init__(*size, sides, per_inch=25.4)
        self.body = Box(MARGIN, MARGIN, self.width - 2 * MARGIN, self.height - 2 * MARGIN - 3)

    def line(self, *points: tuple[float, float], width: float = 0.2, colour: str = INK) -> None:
        self.paint(Path(points), {"stroke": colour, "width": width, "butt": True}, None)

    def box(self, box: Box, **ink: Any) -> None:
        left, top, right, bottom = box.left, box.top, box.right, box.bottom
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        self.paint(Path(corners, closed=True), ink, None).set_joinstyle("miter")

    def write(self, x: float, baseline: float, text: str, size: float, **font: Any) -> Any:
        return self.text(x, baseline, text, size, va="baseline", **font)

    def paragraph(self, x: float, top: float, width: float, text: str, size: float, **font: Any) -> float:
        """Returns where it ends."""
        for line in wrap(text, width, size):
            top += size * 1.4
            self.write(x, top - size * 0.35, line, size, **font)
        return top

    def ruler(self, x: float, y: float, length: int) -> None:
        """To check with a real one that the printer did not scale the page."""
        self.line((x, y), (x + length, y))
        for mm in range(0, length + 1, 5):
            self.line((x + mm, y), (x + mm, y - (1 if mm % 10 else 2)))

    def foot(self, text: str, number: int) -> None:
        baseline = self.height - 10
        self.write(MARGIN, baseline, shorten(text, self.body.width - 15, 2.4), 2.4, color=FAINT)
        self.write(self.body.right, baseline, str(number), 2.4, color=FAINT, ha="right")


def legible_on(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.62 else "#ffffff"


def shorten(text: str, width: float, size: float, *, bold: bool = False) -> str:
    text = " ".join(text[:500].split())
    if length_of(text, size, bold=bold) <= width:
        return text
    ends = list(accumulate(length_of(letter, size, bold=bold) for letter in text))
    fitting = bisect_right(ends, width - length_of("…", size, bold=bold))
    return f"{text[:fitting].rstrip()}…"


def wrap(text: str, width: float, size: float, *, bold: bool = False, most: float = math.inf) -> list[str]:
    """At `most` so many lines. A word that is longer than a line is broken."""
    lines = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in paragraph.split():
            whole = length_of(word, size, bold=bold) <= width + 1e-6
            for piece in [f" {word}"] if whole else [f" {word[0]}", *word[1:]]:
                if line and used + length_of(piece, size, bold=bold) > width + 1e-6:
                    lines.append(line)
                    line, used = "", 0.0
                shown = piece if line else piece.lstrip()
                line, used = line + shown, used + length_of(shown, size, bold=bold)
        lines.append(line)
    if len(lines) > most:
        last = int(most) - 1
        return [*lines[:last], shorten(" ".join(lines[last : last + 3]) + "…", width, size, bold=bold)]
    return lines
