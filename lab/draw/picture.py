"""A sheet and a frame painted by matplotlib, for print. It follows the same styles as the page."""

import base64
import io
import math
import textwrap
from functools import cache
from typing import Any
from xml.etree import ElementTree

import numpy as np
import shapely
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib import patheffects, rc_context
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from lab.core.hexes import Grid
from lab.draw.relief import to_mercator
from lab.draw.styles import BADGES, INK, LABELS, PAPER, STYLES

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
    points, codes = [], []
    for verb, arguments in pen.value:
        if verb in _CODES:
            points += arguments or [(0, 0)]
            codes += [_CODES[verb]] * max(1, len(arguments))
    return Path(points, codes)


def _joined(lines: list[Any]) -> Path:
    return Path.make_compound_path(*(Path(line) for line in lines))


class Picture:
    """The printed map is laid once. `show` then puts one frame on it, in place of the last."""

    def __init__(self, grid: Grid, sheet: dict[str, Any], title: str, legend: list[tuple[str, str]]) -> None:
        self.grid, self.sheet = grid, sheet
        left, top, right, bottom = sheet["box"]
        self._scale = min((WIDTH - KEY_WIDTH - 3 * MARGIN) / (right - left), 1200 / (bottom - top))
        self._map_width, map_height = (right - left) * self._scale, (bottom - top) * self._scale
        self.width, self.height = (
            self._map_width + KEY_WIDTH + 3 * MARGIN,
            max(map_height, 760) + TOP + BOTTOM,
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
        self._print_map(map_height)
        self._print_margins(title, legend)
        self._added = []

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

    def _print_map(self, map_height: float) -> None:
        sheet, board = self.sheet, self._outline(np.ones(self.grid.size))
        self._paint(board, {"fill": PAPER}, None)
        if sheet["image"]:
            image = Image.open(io.BytesIO(base64.b64decode(sheet["image"].partition(",")[2])))
            extent = (MARGIN, MARGIN + self._map_width, TOP + map_height, TOP)
            relief = self.axes.imshow(image, extent=extent, aspect="auto", zorder=0.00015)
            relief.set_clip_path(board, self.axes.transData)
            self.axes.set(xlim=(0, self.width), ylim=(self.height, 0))
        self._level = 0.1
        terrain = np.frombuffer(base64.b64decode(sheet["terrain"]), np.uint8)
        for code, name in enumerate(sheet["terrainNames"]):
            self._area(terrain == code, name)
            self._sign(
                self.centres[terrain == code], self._inks(f"{name} sign"), np.clip(self.hex_px * 0.45, 8, 26)
            )
        if self._inks("grid"):
            self._lines(list(self.project(self.grid.corners(np.arange(self.grid.size))[:, :4])), "grid")
        # Overlays go between the ground and the ink.
        self._level = 2
        for line in sheet["lines"]:
            for patch in self._lines(
                [self.project(np.reshape(flat, (-1, 2))) for flat in line["paths"]], line["style"]
            ):
                patch.set_clip_path(board, self.axes.transData)
        self._paint(board, {"stroke": INK, "width": 1.2}, None)
        size = float(np.clip(self.hex_px * 0.6, 9, 22))
        for sign in (sign for sign in sheet["signs"] if self.hex_px >= sign.get("from_px", 0)):
            self._sign(
                [self.project(sign["point"])], self._inks(sign["style"]), size, angle=sign.get("angle", 0)
            )
        for site in sheet["sites"]:
            self._sign([self.centres[site["at"]]], self._inks(site["style"]), size * 1.3, site["side"])
        self._print_labels()

    def _print_labels(self) -> None:
        taken: list[tuple[float, float, float]] = []
        for label in self.sheet["labels"]:
            style, (x, y) = LABELS[label["style"]], self.project(label["point"])
            half = len(label["text"]) * style["size"] * 0.32
            x, y = (x, y - 9) if "angle" in label else (x + half + 10, y)
            inside = MARGIN < x < MARGIN + self._map_width and y > TOP
            if (
                inside
                and self.hex_px >= style["from_px"]
                and all(abs(x - a) > half + h or abs(y - b) > 13 for a, b, h in taken)
            ):
                taken.append((x, y, half))
                font = {
                    "family": "serif",
                    "weight": style["weight"],
                    "style": "italic" if style.get("italic") else "normal",
                }
                words = label["text"].upper() if style.get("caps") else label["text"]
                text = self._text(x, y, words, style["size"], ha="center", color=style["colour"], **font)
                text.set(
                    rotation=-math.degrees(label.get("angle", 0)),
                    path_effects=[patheffects.withStroke(linewidth=2, foreground=PAPER)],
                )

    def _print_margins(self, title: str, legend: list[tuple[str, str]]) -> None:
        self._text(MARGIN, 24, title, 22, family="serif", weight="bold")
        x, y, side = self._map_width + 2 * MARGIN, TOP + 10.0, next(iter(self.sheet["sides"]), None)
        for key, record in self.sheet["sides"].items():
            self._card(x + 14, y, 16, key)
            self._text(x + 36, y, record["name"], 12)
            y += 21
        for style, label in [*self.sheet["legend"], *legend]:
            inks = STYLES.get(style, [{"fill": PAPER, "stroke": "#cfc5ad", "width": 1}])
            if "path" in inks[0]:
                self._sign([(x + 14, y)], inks, 15, side)
            for ink in (ink for ink in inks if "path" not in ink):
                boxed = any(other.get("fill") or other.get("inside") for other in inks)
                box = Path(
                    [(x, y - 7), (x + 28, y - 7), (x + 28, y + 7), (x, y + 7), (x, y - 7)], closed=True
                )
                self._paint(box if boxed else Path([(x, y), (x + 28, y)]), ink, side)
            self._text(x + 36, y, label, 11)
            y += 19
        for name in self.sheet["badgeNames"]:
            self._badge(x + 14, y, name, 14)
            self._text(x + 36, y, BADGES[name]["label"], 11)
            y += 19
        km = 10 ** math.floor(math.log10(self.grid.hex_km * 150 / self.hex_px))
        length = km / self.grid.hex_km * self.hex_px
        self._paint(
            Path([(x, y + 8), (x, y + 14), (x + length, y + 14), (x + length, y + 8)]),
            {"stroke": INK, "width": 1.5},
            None,
        )
        self._text(x + length + 6, y + 11, f"{km:g} km", 11)
        notes = " ".join([self.sheet["scaleNote"], " · ".join(self.sheet["credits"])])
        self._text(MARGIN, self.height - BOTTOM / 2, textwrap.fill(notes, int(self.width / 6)), 10)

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

    def show(self, frame: dict[str, Any], subtitle: str) -> None:
        for artist in self._added:
            artist.remove()
        self._added, self._level = [], 1
        marks = []
        for shape in [*frame["overlays"], *frame["activity"]]:
            if "mask" in shape:
                bits = np.unpackbits(np.frombuffer(base64.b64decode(shape["mask"]), np.uint8))[
                    : self.grid.size
                ]
                self._area(bits, shape["style"], shape["side"])
            elif "paths" in shape:
                self._lines(
                    [self.centres[list(path)] for path in shape["paths"]], shape["style"], shape["side"]
                )
            else:
                marks.append(shape)
        self._level, size = 10, float(np.clip(self.hex_px * 0.85, 20, 44))
        self._text(MARGIN, 48, subtitle, 14, family="serif", style="italic")
        self._counters(frame, size)
        for mark in marks:
            x, y = self.centres[mark["at"]] + np.multiply(
                self.sheet["pinned"].get(mark["style"], (0, 0)), size
            )
            self._sign([(x, y)], self._inks(mark["style"]), size * 0.6, mark["side"])
            self._text(x, y, mark["text"], size * 0.3, ha="center", weight="bold")

    def _counters(self, frame: dict[str, Any], size: float) -> None:
        """As on screen, friends that would cover each other make one stack with their total strength."""
        stacks: list[list[dict[str, Any]]] = []
        for unit in sorted(
            (c for c in frame["counters"] if c["at"] is not None and c["strength"]),
            key=lambda c: -c["strength"],
        ):
            here = self.centres[unit["at"]]
            near = (
                s
                for s in stacks
                if s[0]["side"] == unit["side"] and abs(self.centres[s[0]["at"]] - here).max() < size * 0.8
            )
            if stack := next(near, None):
                stack.append(unit)
            else:
                stacks.append([unit])
        for stack in stacks:
            top, (x, y) = stack[0], self.centres[stack[0]["at"]]
            for shift in (2, 0) if len(stack) > 1 else (0,):
                self._card(x + shift, y + shift, size, top["side"])
            self._symbol(frame["symbols"][top["symbol"]], x, y - size * 0.2, size)
            self._text(
                x,
                y + size * 0.3,
                str(sum(u["strength"] for u in stack)),
                size * 0.38,
                color="white",
                weight="bold",
                ha="center",
            )
            for i, name in enumerate(
                name for name in BADGES if any(name in unit["badges"] for unit in stack)
            ):
                self._badge(x - size * 0.55, y + size * (0.4 - 0.45 * i), name, size * 0.45)

    def render(self, kind: str, dpi: float) -> bytes:
        buffer = io.BytesIO()
        # Text stays text in SVG, and PDF embeds real fonts.
        with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
            self.figure.savefig(buffer, format=kind, dpi=dpi)
        return buffer.getvalue()
