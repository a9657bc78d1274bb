"""Areas, lines, signs and counters in matplotlib. It follows the same styles as the page."""

import io
import math
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from xml.etree import ElementTree

import numpy as np
import shapely
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib import rc_context
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from lab.base.errors import LabWarning
from lab.board.hexes import Grid
from lab.draw.fonts import families, printable
from lab.draw.styles import BADGES, INK, PAPER, STYLES

_CODES: dict[str, Any] = {
    "closePath": Path.CLOSEPOLY,
    "moveTo": Path.MOVETO,
    "lineTo": Path.LINETO,
    "curveTo": Path.CURVE4,
    "qCurveTo": Path.CURVE3,
}
_DISC = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0"


@cache
def svg_path(data: str) -> Path:
    pen = RecordingPen()
    parse_path(data, pen)
    points: list[Any] = []
    codes = []
    for verb, arguments in pen.value:
        if verb in _CODES:
            points += arguments or [(0, 0)]
            codes += [_CODES[verb]] * max(1, len(arguments))
    return Path(points, codes)


def _smoothed(line: Any) -> Path:
    """Its corners are cut by curves between the middles of its legs."""
    if len(line) < 3:
        return Path(line)
    curves = np.stack([line[1:-1], (line[1:-1] + line[2:]) / 2], axis=1).reshape(-1, 2)
    return Path([line[0], *curves, line[-1]], [Path.MOVETO, *[Path.CURVE3] * len(curves), Path.LINETO])


def arrowhead(line: Any, length: float) -> Any:
    """Barb, tip and barb at the end of a line."""
    heading = math.atan2(*(line[-1] - line[-2])[::-1]) + np.array([0.45, -0.45])
    first, second = line[-1] - length * np.column_stack([np.cos(heading), np.sin(heading)])
    return np.array([first, line[-1], second])


@cache
def _advance(letter: str, family: str, bold: bool, italic: bool) -> float:
    look = FontProperties(
        family=[family], style="italic" if italic else "normal", weight="bold" if bold else "normal"
    )
    font = get_font(findfont(look))
    font.set_size(100, 72)
    # The letters that it lacks are mostly East Asian, and square.
    if not font.get_char_index(ord(letter)):
        return 1
    return font.load_char(ord(letter)).linearHoriAdvance / 6553600


def length_of(
    text: str, size: float, *, family: str = "sans-serif", bold: bool = False, italic: bool = False
) -> float:
    return size * sum(_advance(letter, family, bold, italic) for letter in text)


def outline(grid: Grid, cells: Any, project: Callable[[Any], Any]) -> Path:
    """The edge of some hexes, with its holes."""
    # On a lattice of whole numbers, neighbours share their corners exactly and merge quickly.
    unit, origin = np.array([1 / (2 * math.sqrt(3)), 0.5]) * grid.hex_km, np.array([grid.x0, grid.y0])
    hexes = shapely.polygons(((grid.corners(cells) - origin) / unit).round())
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shapely.coverage_union_all(hexes))))
    outlines = (project(shapely.get_coordinates(ring) * unit + origin) for ring in rings)
    return Path.make_compound_path(*(Path(ring, closed=True) for ring in outlines))


@contextmanager
def exporting() -> Iterator[None]:
    """Around the saving of figures. Letters that no font has get one warning in all."""
    # Text stays text in SVG, and PDF embeds real fonts.
    with (
        rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}),
        warnings.catch_warnings(record=True) as heard,
    ):
        warnings.filterwarnings("always", "Glyph ")
        yield
    missing = {
        chr(int(code)) for warning in heard for code in re.findall(r"^Glyph (\d+)", str(warning.message))
    }
    for warning in (warning for warning in heard if not str(warning.message).startswith("Glyph ")):
        warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    if missing:
        message = (
            f"No font on this machine has {''.join(sorted(missing))[:12]!r}, so they show as boxes. "
            "For Chinese, Japanese or Korean, install Noto Sans CJK and delete matplotlib's font cache."
        )
        warnings.warn(message, LabWarning, stacklevel=3)


class Painter:
    """A page, measured from its top left corner. Whatever is painted later lies on top, from `_level` up.

    The unit is the screen pixel that the styles are written in, unless `per_inch` says otherwise.
    """

    def __init__(self, width: float, height: float, sides: dict[str, Any], per_inch: float = 96) -> None:
        self.width, self.height, self.sides = width, height, sides
        # Some inks show only from a certain size of hex.
        self.hex_px, self.styles = 1e6, STYLES
        self.figure = Figure(figsize=(width / per_inch, height / per_inch), facecolor="white")
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0), autoscale_on=False)
        self.axes.set_axis_off()
        self._points = 72 / per_inch
        self._added: list[Any] = []
        self._level = 0.0

    def add(self, artist: Any) -> Any:
        self._level += 1e-4
        artist.set_zorder(self._level)
        self._added.append(self.axes.add_artist(artist))
        return artist

    @contextmanager
    def within(self, box: tuple[float, float, float, float]) -> Iterator[None]:
        """Crop whatever is painted in the block to a left, top, width and height."""
        first = len(self._added)
        yield
        for artist in self._added[first:]:
            artist.set_clip_box(TransformedBbox(Bbox.from_bounds(*box), self.axes.transData))

    def paint(self, path: Path, ink: dict[str, Any], side: str | None, weight: float = 1) -> Any:
        def colour(name: str | None) -> Any:
            chosen = self.sides.get(side or "", {"colour": "#8b8478"})["colour"] if name == "side" else name
            return to_rgba(chosen, ink.get("alpha", 1)) if chosen else "none"

        width = ink.get("width", 0) * weight
        patch = PathPatch(
            path,
            facecolor=colour(ink.get("fill")),
            edgecolor=colour(ink.get("stroke")),
            lw=width * self._points,
        )
        patch.set(capstyle="butt" if ink.get("butt") else "round", joinstyle="round")
        if ink.get("dash"):
            patch.set_linestyle((0, tuple(length / ink["width"] for length in ink["dash"])))
        if ink.get("hatch"):
            patch.set(hatch="////", facecolor="none", edgecolor=colour(ink["fill"]))
        self.add(patch)
        if ink.get("inside"):
            patch.set_clip_path(path, self.axes.transData)
        return patch

    def inks(self, style: str) -> list[dict[str, Any]]:
        inks = self.styles.get(style, ())
        return [ink for ink in inks if ink.get("from_px", 0) <= self.hex_px < ink.get("to_px", math.inf)]

    def lines(self, lines: list[Any], style: str, side: str | None = None, weight: float = 1) -> list[Any]:
        painted = []
        for ink in self.inks(style) if lines else ():
            path = Path.make_compound_path(*map(_smoothed if ink.get("smooth") else Path, lines))
            painted.append(self.paint(path, ink, side, weight))
            for line in (line for line in lines if ink.get("arrow") and len(line) > 1):
                self.paint(Path(arrowhead(line, ink["arrow"] * weight)), {"fill": ink["stroke"]}, side)
        return painted

    def sign(
        self, points: Any, inks: list[dict[str, Any]], size: float, side: str | None = None, angle: float = 0
    ) -> None:
        for ink in inks if len(points) else ():
            scale = size / 20 * ink.get("scale", 1)
            shape = svg_path(ink["path"]).transformed(Affine2D().scale(scale).rotate(angle))
            self.paint(
                Path.make_compound_path(*(Path(shape.vertices + point, shape.codes) for point in points)),
                ink,
                side,
                scale,
            )

    def text(self, x: float, y: float, text: str, size: float, **font: Any) -> Any:
        font["family"] = families(font.get("family", "sans-serif"))
        # A name with dollar signs is not mathematics.
        return self.add(
            Text(
                x,
                y,
                printable(text),
                size=size * self._points,
                parse_math=False,
                **{"color": INK, "va": "center", **font},
            )
        )

    def swatch(
        self, x: float, y: float, inks: list[dict[str, Any]] | None, side: str | None, weight: float = 1
    ) -> None:
        """A sample for a legend, 28 pixels long from `x`. With no inks it is bare ground."""
        inks = inks or [{"fill": PAPER, "stroke": "#cfc5ad", "width": 1}]
        boxed = any(ink.get("fill") or ink.get("inside") for ink in inks if "path" not in ink)
        points = [(0, -7), (28, -7), (28, 7), (0, 7), (0, -7)] if boxed else [(0, 0), (28, 0)]
        for ink in inks:
            if "path" in ink:
                self.sign([(x + 14 * weight, y)], [ink], 15 * weight, side)
            else:
                self.paint(
                    Path(np.multiply(points, weight) + np.array([x, y]), closed=boxed), ink, side, weight
                )

    def badge(self, x: float, y: float, name: str, size: float) -> None:
        badge = BADGES[name]
        inks = [
            {"path": _DISC, "fill": badge["fill"], "stroke": INK, "width": 1.5},
            {"path": badge["path"], "stroke": badge["ink"], "width": 3},
        ]
        self.sign([(x, y)], inks, size)

    def symbol(self, svg: str, x: float, y: float, size: float, *, sized: bool = True) -> None:
        """Unless it is `sized`, it has no marks of size above its frame."""
        scale = size / 270
        place = Affine2D().translate(-100, -83).scale(scale).translate(x, y)

        def draw(element: ElementTree.Element, inherited: dict[str, str]) -> None:
            style, tag = inherited | element.attrib, element.tag.rpartition("}")[2]
            if not sized and "transform" in element.attrib:
                return
            ink = {key: style.get(key) for key in ("fill", "stroke") if style.get(key, "none") != "none"}
            if tag == "path":
                self.paint(svg_path(style["d"]).transformed(place), {**ink, "width": 8}, None, scale)
            elif tag == "circle":
                self.paint(
                    Path.circle((float(style["cx"]), float(style["cy"])), float(style["r"])).transformed(
                        place
                    ),
                    ink,
                    None,
                )
            elif tag == "text" and element.text:
                rise = 0 if "dominant-baseline" in style else 0.3 * float(style["font-size"])
                middle, level = place.transform((float(style["x"]), float(style["y"]) - rise))
                self.text(
                    middle,
                    level,
                    element.text,
                    scale * float(style["font-size"]),
                    ha="center",
                    weight="bold",
                )
            for child in element:
                draw(child, style)

        draw(ElementTree.fromstring(svg), {})

    def render(self, kind: str, dpi: float) -> bytes:
        buffer = io.BytesIO()
        with exporting():
            self.figure.savefig(buffer, format=kind, dpi=dpi)
        return buffer.getvalue()
