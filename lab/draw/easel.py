"""Areas, lines, signs and counters in matplotlib. It follows the same styles as the page."""

import io
import math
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
from matplotlib.patches import FancyBboxPatch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from lab.core.hexes import Grid
from lab.draw.relief import to_mercator
from lab.draw.styles import BADGES, INK, STYLES

# The page is laid out in the screen pixels that the styles are written in.
WIDTH, MARGIN, KEY_WIDTH, TOP, BOTTOM = 1500, 24, 230, 64, 46
_PIXELS_PER_INCH = 96
_POINTS = 72 / _PIXELS_PER_INCH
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


def _joined(lines: list[Any]) -> Path:
    return Path.make_compound_path(*(Path(line) for line in lines))


class Easel:
    """A page with the board on it. Whatever is painted later lies on top, from `_level` up."""

    def __init__(self, grid: Grid, sheet: dict[str, Any]) -> None:
        self.grid, self.sheet = grid, sheet
        left, top, right, bottom = sheet["box"]
        self._scale = min((WIDTH - KEY_WIDTH - 3 * MARGIN) / (right - left), 1200 / (bottom - top))
        self._map_width, self._map_height = (right - left) * self._scale, (bottom - top) * self._scale
        self.width, self.height = (
            self._map_width + KEY_WIDTH + 3 * MARGIN,
            max(self._map_height, 760) + TOP + BOTTOM,
        )
        self.centres = self.project(grid.centres)
        self.hex_px = self._map_width * grid.hex_km / (grid.extent[2] - grid.extent[0])
        self.figure = Figure(
            figsize=(self.width / _PIXELS_PER_INCH, self.height / _PIXELS_PER_INCH), facecolor="white"
        )
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        self.axes.set_axis_off()
        self._added: list[Any] = []
        self._level = 0.0

    def project(self, xy: Any) -> Any:
        return (to_mercator(self.grid, xy) - self.sheet["box"][:2]) * self._scale + (MARGIN, TOP)

    def _add(self, artist: Any) -> Any:
        self._level += 1e-4
        artist.set_zorder(self._level)
        self._added.append(self.axes.add_artist(artist))
        return artist

    def _paint(self, path: Path, ink: dict[str, Any], side: str | None, weight: float = 1) -> Any:
        def colour(name: str | None) -> Any:
            chosen = (
                self.sheet["sides"].get(side, {"colour": "#8b8478"})["colour"] if name == "side" else name
            )
            return to_rgba(chosen, ink.get("alpha", 1)) if chosen else "none"

        width = ink.get("width", 0) * weight
        patch = PathPatch(
            path, facecolor=colour(ink.get("fill")), edgecolor=colour(ink.get("stroke")), lw=width * _POINTS
        )
        patch.set(capstyle="butt" if ink.get("butt") else "round", joinstyle="round")
        if ink.get("dash"):
            patch.set_linestyle((0, tuple(length / ink["width"] for length in ink["dash"])))
        if ink.get("hatch"):
            patch.set(hatch="////", facecolor="none", edgecolor=colour(ink["fill"]))
        self._add(patch)
        if ink.get("inside"):
            patch.set_clip_path(path, self.axes.transData)
        return patch

    def _inks(self, style: str) -> list[dict[str, Any]]:
        return [ink for ink in STYLES.get(style, ()) if self.hex_px >= ink.get("from_px", 0)]

    def _outline(self, mask: Any) -> Path:
        grid = self.grid
        # On a lattice of whole numbers, neighbours share their corners exactly and merge quickly.
        unit, origin = np.array([1 / (2 * math.sqrt(3)), 0.5]) * grid.hex_km, np.array([grid.x0, grid.y0])
        hexes = shapely.polygons(((grid.corners(np.flatnonzero(mask)) - origin) / unit).round())
        rings = shapely.get_rings(
            shapely.get_parts(shapely.orient_polygons(shapely.coverage_union_all(hexes)))
        )
        outlines = (self.project(shapely.get_coordinates(ring) * unit + origin) for ring in rings)
        return Path.make_compound_path(*(Path(outline, closed=True) for outline in outlines))

    def _area(self, mask: Any, style: str, side: str | None = None) -> None:
        if mask.any() and self._inks(style):
            outline = self._outline(mask)
            for ink in self._inks(style):
                self._paint(outline, ink, side)

    def _lines(self, lines: list[Any], style: str, side: str | None = None) -> list[Any]:
        painted = []
        for ink in self._inks(style) if lines else ():
            painted.append(self._paint(_joined(lines), ink, side))
            for line in (line for line in lines if ink.get("arrow") and len(line) > 1):
                heading = math.atan2(*(line[-1] - line[-2])[::-1])
                barbs = [
                    line[-1] - ink["arrow"] * np.array([math.cos(heading + t), math.sin(heading + t)])
                    for t in (0.45, -0.45)
                ]
                self._paint(
                    Path([barbs[0], line[-1], barbs[1], barbs[0]], closed=True), {"fill": ink["stroke"]}, side
                )
        return painted

    def _sign(
        self, points: Any, inks: list[dict[str, Any]], size: float, side: str | None = None, angle: float = 0
    ) -> None:
        for ink in inks if len(points) else ():
            scale = size / 20 * ink.get("scale", 1)
            shape = svg_path(ink["path"]).transformed(Affine2D().scale(scale).rotate(angle))
            self._paint(
                Path.make_compound_path(*(Path(shape.vertices + point, shape.codes) for point in points)),
                ink,
                side,
                scale,
            )

    def _text(self, x: float, y: float, text: str, size: float, **font: Any) -> Any:
        # A name with dollar signs is not mathematics.
        return self._add(
            Text(x, y, text, size=size * _POINTS, parse_math=False, **{"color": INK, "va": "center", **font})
        )

    def _card(self, x: float, y: float, size: float, side: str) -> None:
        look = {"facecolor": self.sheet["sides"][side]["colour"], "edgecolor": INK, "lw": 0.7}
        corner = (x - size / 2, y - size / 2)
        rounded = list(self.sheet["sides"]).index(side) == 1
        self._add(
            FancyBboxPatch(corner, size, size, f"round,pad=0,rounding_size={size / 4}", **look)
            if rounded
            else Rectangle(corner, size, size, **look)
        )

    def _badge(self, x: float, y: float, name: str, size: float) -> None:
        badge = BADGES[name]
        inks = [
            {"path": _DISC, "fill": badge["fill"], "stroke": INK, "width": 1.5},
            {"path": badge["path"], "stroke": badge["ink"], "width": 3},
        ]
        self._sign([(x, y)], inks, size)

    def _symbol(self, svg: str, x: float, y: float, size: float) -> None:
        scale = size / 270
        place = Affine2D().translate(-100, -83).scale(scale).translate(x, y)

        def draw(element: ElementTree.Element, inherited: dict[str, str]) -> None:
            style, tag = inherited | element.attrib, element.tag.rpartition("}")[2]
            ink = {key: style.get(key) for key in ("fill", "stroke") if style.get(key, "none") != "none"}
            if tag == "path":
                self._paint(svg_path(style["d"]).transformed(place), {**ink, "width": 8}, None, scale)
            elif tag == "circle":
                self._paint(
                    Path.circle((float(style["cx"]), float(style["cy"])), float(style["r"])).transformed(
                        place
                    ),
                    ink,
                    None,
                )
            elif tag == "text" and element.text:
                middle, level = place.transform((100, 104 if element.text == "HQ" else 138))
                self._text(
                    middle,
                    level,
                    element.text,
                    scale * float(style["font-size"]),
                    ha="center",
                )
            for child in element:
                draw(child, style)

        draw(ElementTree.fromstring(svg), {})

    def render(self, kind: str, dpi: float) -> bytes:
        buffer = io.BytesIO()
        # Text stays text in SVG, and PDF embeds real fonts.
        with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
            self.figure.savefig(buffer, format=kind, dpi=dpi)
        return buffer.getvalue()
