"""The board on paper. Rivers follow hexsides and roads join centres, as the rules have them."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib import patheffects
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from PIL import Image

from lab.board.hexes import Floats, Grid
from lab.draw.painter import length_of, outline
from lab.draw.relief import shaded_on_plane
from lab.draw.sheet import rules_sheet
from lab.draw.styles import INK, LABELS, PAPER, STYLES, WATER, Style
from lab.draw.terrain_styles import legend_labels
from lab.engine.ruleset import RuleSet
from lab.export.print_and_play.page import Box, Page

# Where paper needs more ink than a screen.
INKS: dict[str, Style] = {
    **STYLES,
    "grid": [{"stroke": "#5d4f3c", "alpha": 0.55, "width": 0.5}],
    "hill": [{"fill": "#b98f55", "alpha": 0.3}],
    "town": [{"fill": "#8d7b6c", "alpha": 0.28}],
    "river": [{"stroke": WATER, "width": 4}, {"stroke": "#a9d3e8", "width": 2.8}],
    "road": [{"stroke": "#8a5a2b", "width": 2.5}, {"stroke": "#f4d9a0", "width": 1.4}],
    "rail": [
        {"stroke": INK, "width": 2.4},
        {"stroke": "#fffdf5", "width": 1.3, "dash": [6, 6], "butt": True},
    ],
    "escarpment": [{"stroke": "#6d4a27", "width": 4, "dash": [0.9, 1.6], "butt": True}],
}
# The styles are drawn as for a screen on which a hex is this large.
_HEX_PX = 50
_SCENERY = ("contour", "trench", "outline", "measure")
_LEAST_PLAYABLE_MM = 8
_RELIEF_PIXELS_PER_MM = 2.5


class Scale(NamedTuple):
    """Where the map's north-west corner lies on a page, and how large it is."""

    grid: Grid
    hex_mm: float
    left: float
    top: float

    @classmethod
    def fitting(cls, grid: Grid, box: Box) -> "Scale":
        """The whole map, centred at the top of a box."""
        west, south, east, north = grid.extent
        per_km = min(box.width / (east - west), box.height / (north - south))
        return cls(grid, per_km * grid.hex_km, box.left + (box.width - per_km * (east - west)) / 2, box.top)

    @property
    def box(self) -> Box:
        right, bottom = self.project(self.grid.extent[2:0:-1])
        return Box(self.left, self.top, right - self.left, bottom - self.top)

    def project(self, xy: Any) -> Floats:
        west, _, _, north = self.grid.extent
        offsets = (np.asarray(xy) - (west, north)) * (1, -1) * self.hex_mm / self.grid.hex_km
        return np.asarray(offsets + np.array([self.left, self.top]))

    def plane(self, box: Box) -> tuple[float, float, float, float]:
        """West, south, east and north of a part of the page, with a hex to spare."""
        (west, _, _, north), per_mm, spare = (
            self.grid.extent,
            self.grid.hex_km / self.hex_mm,
            self.grid.hex_km,
        )
        x, y = west + (box.left - self.left) * per_mm, north - (box.top - self.top) * per_mm
        return x - spare, y - box.height * per_mm - spare, x + box.width * per_mm + spare, y + spare


class BoardMap:
    """Paints any part of the board at any scale. A page holds only what lies in its part."""

    def __init__(self, rules: RuleSet[Any]) -> None:
        self._setting, self._board = rules.setting, rules.setting.board
        self.grid = grid = self._board.grid
        self.sheet = rules_sheet(rules)
        self.sides: dict[str, Any] = self.sheet["sides"]
        # The sheet has a designer's own terrains too.
        self._inks: dict[str, Style] = self.sheet["styles"] | INKS
        self._relief = shaded_on_plane(self._board)
        lines = {
            line["style"]: [
                shapely.LineString(np.reshape(path, (-1, 2))) for path in line["paths"] if len(path) > 2
            ]
            for line in self.sheet["lines"]
            if line["style"] in _SCENERY
        }
        for kind in ("escarpment", "border", "river"):
            lines[kind] = _chains((grid.side_ends(*pair) for pair in self._board.pairs_of(kind)), grid, 0.25)
        for kind in ("road", "rail"):
            lines[kind] = _chains(
                (grid.centres[list(pair)] for pair in self._board.pairs_of(kind)), grid, 0.5
            )
        # A road that shares its hexes with a railway would lie under it.
        lines["road"] = shapely.transform(
            lines["road"], lambda xy: xy + np.array([0.07, -0.04]) * grid.hex_km
        )
        self._lines = {style: shapely.STRtree(drawn) for style, drawn in lines.items() if len(drawn)}
        # A way that leaves a hex northward runs through its number.
        ways = self._board.road_links | self._board.rail_links
        self._crossed = grid.mask(b for a, b in ways if grid.neighbour_table[b, 0] == a)
        self._labels: dict[float, list[tuple[Floats, float, dict[str, Any]]]] = {}

    def legend(self) -> list[tuple[Style | None, str]]:
        shown = {
            *(self.sheet["terrainNames"][code] for code in np.unique(self._board.terrain)),
            *self._lines,
            *(sign["style"] for sign in self.sheet["signs"] if sign["style"] != "note"),
            *(site.kind for site in self._setting.sites),
            *(["bridge"] if any(site.toward for site in self._setting.sites) else []),
        }
        guessed = {feature.role for feature in self._board.features if feature.status == "reconstructed"}
        return [
            (
                [*self._inks.get(style, ()), *self._inks.get(f"{style} sign", ())] or None,
                label + " *" * (style in guessed and "reconstructed" not in label),
            )
            for style, label in legend_labels(self._board).items()
            if style in shown
        ]

    def paint(self, page: Page, scale: Scale, window: Box) -> None:
        """At a scale too small to play on, hex numbers and the lesser names are left out."""
        grid, bounds, playable = self.grid, scale.plane(window), scale.hex_mm >= _LEAST_PLAYABLE_MM
        weight = max(scale.hex_mm / _HEX_PX, 0.13)
        cells = np.flatnonzero(_inside(grid.centres, bounds))
        if not len(cells):
            return
        ground = outline(grid, cells, scale.project)
        page.paint(ground, {"fill": PAPER}, None)
        self._paint_relief(page, scale, window, ground)
        for code in np.unique(self._board.terrain[cells]):
            own, name = cells[self._board.terrain[cells] == code], self.sheet["terrainNames"][code]
            area = outline(grid, own, scale.project)
            for ink in self._inks.get(name, ()):
                page.paint(area, ink, None, weight)
            if scale.hex_mm > 3:
                page.sign(
                    scale.project(grid.centres[own]), self._inks.get(f"{name} sign", []), scale.hex_mm * 0.42
                )
        if scale.hex_mm > 1.5:
            sides = map(Path, scale.project(grid.corners(cells)[:, :4]))
            faded = {**INKS["grid"][0], **({} if playable else {"alpha": 0.25})}
            page.paint(Path.make_compound_path(*sides), faded, None, weight)
        page.paint(ground, {"stroke": INK, "width": 1.2}, None, weight)
        for style, tree in self._lines.items():
            near = tree.geometries[tree.query(shapely.box(*bounds))]
            parts = shapely.get_parts(shapely.clip_by_rect(near, *bounds))
            if paths := [Path(scale.project(shapely.get_coordinates(part))) for part in parts if part.length]:
                for ink in INKS[style]:
                    line = page.paint(Path.make_compound_path(*paths), ink, None, weight)
                    if style in _SCENERY:
                        line.set_clip_path(ground, page.axes.transData)
        if playable:
            _number(page, scale, cells, self._crossed[cells])
        self._paint_signs(page, scale, bounds, playable)
        self._paint_labels(page, scale, window)

    def _paint_relief(self, page: Page, scale: Scale, window: Box, ground: Path) -> None:
        whole = scale.box
        left, top = max(window.left, whole.left), max(window.top, whole.top)
        right, bottom = min(window.right, whole.right), min(window.bottom, whole.bottom)
        if self._relief is None or right - left < 1 or bottom - top < 1:
            return
        size = np.array(self._relief.size * 2)
        part = (np.array([left, top, right, bottom]) - whole[:2] * 2) / (whole[2:] * 2) * size
        fine = _RELIEF_PIXELS_PER_MM * (1 if scale.hex_mm >= _LEAST_PLAYABLE_MM else 2)
        pixels = (round((right - left) * fine), round((bottom - top) * fine))
        piece = self._relief.resize(pixels, Image.Resampling.BICUBIC, tuple(np.clip(part, 0, size)))
        image = AxesImage(page.axes, interpolation="none", origin="upper", extent=(left, right, bottom, top))
        # With a palette, the file is a third of the size.
        image.set_data(np.asarray(piece.quantize(255, dither=Image.Dither.NONE).convert("RGB")))
        page.add(image).set_clip_path(ground, page.axes.transData)

    def _paint_signs(self, page: Page, scale: Scale, bounds: tuple[float, ...], playable: bool) -> None:
        grid, size = self.grid, max(scale.hex_mm * 0.36, 2.2)
        for sign in self.sheet["signs"] if playable else ():
            cell = int(grid.cells_at(*sign["point"]))
            if sign["style"] != "note" and cell >= 0 and _inside(grid.centres[cell], bounds):
                # A bridge is on its hexside, and a place in the middle of its hex.
                point = scale.project(sign["point"] if "angle" in sign else grid.centres[cell])
                page.sign([point], INKS[sign["style"]], size * 0.8, angle=sign.get("angle", 0))
        shared: dict[int, list[Any]] = {}
        for site in self._setting.sites:
            if _inside(grid.centres[grid.cell(site.at)], bounds):
                shared.setdefault(grid.cell(site.at), []).append(site)
        for cell, sites in shared.items():
            centre, within = scale.project(grid.centres[cell]), [site for site in sites if not site.toward]
            for i, site in enumerate(within):
                point = centre + np.array([(i - (len(within) - 1) / 2) * size * 0.9, 0])
                page.sign([point], self._inks.get(site.kind, INKS["flag"]), size, site.side)
            for site in (site for site in sites if site.toward):
                across = scale.project(grid.centres[grid.cell(site.toward)]) - centre
                inks = [{**INKS["bridge"][0], "fill": "side"}, *INKS["bridge"][1:]]
                page.sign([centre + across / 2], inks, size, site.side, math.atan2(across[1], across[0]))

    def _paint_labels(self, page: Page, scale: Scale, window: Box) -> None:
        if scale.hex_mm not in self._labels:
            self._labels[scale.hex_mm] = list(self._placed_labels(scale._replace(left=0, top=0)))
        for point, size, label in self._labels[scale.hex_mm]:
            (x, y), style, reach = point + scale[2:], LABELS[label["style"]], size * len(label["text"])
            if (
                window.left - reach < x < window.right + reach
                and window.top - reach < y < window.bottom + reach
            ):
                font = {
                    "family": "serif",
                    "weight": style["weight"],
                    "style": "italic" if style.get("italic") else "normal",
                    "rotation": -math.degrees(label.get("angle", 0)),
                    "ha": "center",
                }
                halo = [patheffects.Stroke(linewidth=size * 0.7, foreground=PAPER, alpha=0.8)]
                page.text(x, y, label["text"], size, color=PAPER, path_effects=halo, **font)
                page.text(x, y, label["text"], size, color=style["colour"], **font)

    def _placed_labels(self, scale: Scale) -> Iterator[tuple[Floats, float, dict[str, Any]]]:
        """Placed once for the whole map, so that a name runs on from one sheet to the next."""
        playable, whole = scale.hex_mm >= _LEAST_PLAYABLE_MM, scale.box
        taken: dict[int, list[tuple[float, float, float]]] = {}
        for label in self.sheet["labels"]:
            style, cell = LABELS[label["style"]], int(self.grid.cells_at(*label["point"]))
            if cell < 0 or (not playable and scale.hex_mm * 3.8 < style["from_px"]):
                continue
            size = style["size"] * (min(max(scale.hex_mm / 80, 0.18), 0.4) if playable else 0.16)
            text = " ".join((label["text"].upper() if style.get("caps") else label["text"]).split())
            half = length_of(text, size, bold=style["weight"] > 400) * 0.55
            x, y = scale.project(label["point"])
            if "angle" in label:
                y -= scale.hex_mm * 0.3
            elif playable:
                # Under the hex's sign, clear of its number.
                x, y = scale.project(self.grid.centres[cell]) + np.array([0, scale.hex_mm * 0.33])
            else:
                y += size * 1.2
            x, band = min(max(x, half), whole.right - half), int(y // 10)
            others = (other for near in (band - 1, band, band + 1) for other in taken.get(near, ()))
            if all(abs(x - a) > half + wide or abs(y - b) > size * 1.1 for a, b, wide in others):
                taken.setdefault(band, []).append((x, y, half))
                yield np.array([x, y]), size, {**label, "text": text}


def _inside(points: Floats, bounds: tuple[float, ...]) -> Any:
    return ((points >= bounds[:2]) & (points <= bounds[2:])).all(axis=-1)


def _chains(segments: Iterable[Floats], grid: Grid, rounding: float) -> Any:
    """Segments joined into lines, each bend rounded over a share of a segment. Their middles stay put."""
    ends = np.reshape(sorted(segment.tolist() for segment in segments), (-1, 2, 2))
    if not len(ends):
        return []
    # On the lattice of centres and corners, ends that meet are equal.
    unit, origin = np.array([1 / (2 * math.sqrt(3)), 0.5]) * grid.hex_km, np.array([grid.x0, grid.y0])
    merged = shapely.line_merge(
        shapely.multilinestrings(shapely.linestrings(((ends - origin) / unit).round()))
    )
    t, lines = np.linspace(0, 1, 7)[:, None, None], []
    for chain in shapely.get_parts(merged):
        points = shapely.get_coordinates(chain) * unit + origin
        bends = points[1:-1]
        curves = bends + rounding * ((1 - t) ** 2 * (points[:-2] - bends) + t**2 * (points[2:] - bends))
        lines.append(shapely.LineString([points[0], *curves.swapaxes(0, 1).reshape(-1, 2), points[-1]]))
    return lines


@cache
def _digit(digit: str) -> Path:
    return TextPath((0, 0), digit, size=1).transformed(Affine2D().translate(-0.318, -0.365))


def _number(page: Page, scale: Scale, cells: Any, crossed: Any) -> None:
    """Each digit is stamped as a marker, which is far quicker than setting thousands of texts."""
    size = max(scale.hex_mm * 0.105, 1.3)
    digits = np.array([list(scale.grid.label(cell)) for cell in cells.tolist()])
    x, y = (scale.project(scale.grid.centres[cells]) - (0, scale.hex_mm * 0.39)).T
    offsets = (np.arange(digits.shape[1]) - (digits.shape[1] - 1) / 2) * size * 0.64
    wide = offsets[-1] + size * 0.45
    for left, top in zip(x[crossed] - wide, y[crossed] - size * 0.55, strict=True):
        page.box(Box(left, top, 2 * wide, size * 1.1), fill=PAPER, alpha=0.85)
    for digit in np.unique(digits).tolist():
        hexes, places = np.nonzero(digits == digit)
        # A marker is scaled by its farthest point.
        points = 2 * np.abs(_digit(digit).vertices).max() * size * 72 / 25.4
        look = {"marker": _digit(digit), "ms": points, "mew": 0, "mfc": "#5d4f3c", "ls": "none"}
        page.add(Line2D(x[hexes] + offsets[places], y[hexes], **look))
