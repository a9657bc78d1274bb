"""A sheet and a frame laid out for print, with title, key and credits."""

import base64
import io
import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.path import Path
from PIL import Image

from lab.board.hexes import Grid
from lab.draw.crop import Window
from lab.draw.painter import Painter, arrowhead, outline
from lab.draw.picture_key import COLUMN_PX, SHAPES, Key
from lab.draw.pieces.arrange import Arrangement, Scene
from lab.draw.pieces.faces import Faces, size_of
from lab.draw.pieces.names import BOLD_LINES, arrow_names, avoided_by, banner_names, place_names
from lab.draw.pieces.space import Box, Space
from lab.draw.pieces.stacks import counter_width, stacks_of
from lab.draw.relief import to_mercator
from lab.draw.styles import BADGES, INK, PAPER, UNITS_PX

MARGIN = 24
_LEAST_WIDTH, _LEAST_SHIFT_PX = 480, 15
# An arrow stops at the edge of a hex in which a counter stands.
_SHORT_HEXES = 0.42
# The levels from which each layer is painted. Overlays go between the ground and the ink.
_GROUND, _OVERLAYS, _INK, _PIECES = 0.1, 100, 200, 300


class Picture(Painter):
    """The printed map is laid once. `show` then puts one frame on it, in place of the last.

    The map is at most `size` pixels across and down, and `view` is where it lies on the page.
    """

    def __init__(
        self,
        grid: Grid,
        sheet: dict[str, Any],
        title: str,
        legend: Sequence[tuple[str, str]],
        *,
        window: Window | None = None,
        size: tuple[float, float] = (1200, 1200),
        key_below: bool = False,
    ) -> None:
        self.grid, self.sheet = grid, sheet
        left, top, right, bottom = window or sheet["box"]
        self._origin, self._scale = (left, top), min(size[0] / (right - left), size[1] / (bottom - top))
        across, down = (right - left) * self._scale, (bottom - top) * self._scale
        self._top = 64 if title else 34
        self.view = Box(MARGIN + across / 2, self._top + down / 2, across / 2, down / 2)
        km_px = (sheet["box"][2] - sheet["box"][0]) * self._scale / (grid.extent[2] - grid.extent[0])
        # Zoomed out, counters are too small for badges.
        legend = [entry for entry in legend if entry[0] not in BADGES or km_px * grid.hex_km >= UNITS_PX]
        key, columns = Key(sheet, legend, km_px), max(1, int(size[0] // COLUMN_PX))
        if key_below:
            width, height = size[0] + 2 * MARGIN, down + 8 + key.height(columns)
        else:
            width, height = max(across, _LEAST_WIDTH) + COLUMN_PX + 3 * MARGIN, max(down, key.height(1))
        notes = textwrap.wrap(f"{sheet['scaleNote']} {' · '.join(sheet['credits'])}", int(width / 5.4))
        super().__init__(width, self._top + height + 12 * len(notes) + 18, sheet["sides"])
        self.styles, self.hex_px = sheet["styles"], km_px * grid.hex_km
        self.centres, self._faces = self.project(grid.centres), Faces(self)
        # Where the true line passes each hex of a railway.
        self._rail = self.centres.copy()
        self._rail[list(sheet["railPoints"])] = self.project(
            np.reshape([*sheet["railPoints"].values()], (-1, 2))
        )
        self._near = (abs(self.centres - self.view[:2]) <= np.add(self.view[2:4], self.hex_px)).all(axis=1)
        with self.within((MARGIN, self._top, across, down)):
            self._print_map()
        if window:
            corners = np.multiply([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], (across, down))
            self.paint(
                Path(np.add(corners, (MARGIN, self._top)), closed=True), {"stroke": INK, "width": 1}, None
            )
        self.text(MARGIN, 24, title, 22, family="serif", weight="bold")
        if key_below:
            key.paint(self, MARGIN, self._top + down + 8, columns)
        else:
            key.paint(self, across + 2 * MARGIN, self._top, 1)
        self.text(MARGIN, self._top + height + 8, "\n".join(notes), 9, va="top")
        self._added = []

    def project(self, xy: Any) -> Any:
        return self._on_page(to_mercator(self.grid, xy))

    def _on_page(self, web: Any) -> Any:
        return np.subtract(web, self._origin) * self._scale + (MARGIN, self._top)

    def _place(self, thing: dict[str, Any]) -> Any:
        return self.project(thing["point"]) if "point" in thing else self.centres[thing["at"]]

    def _area(self, mask: Any, style: str, side: str | None = None) -> None:
        cells = np.flatnonzero(mask & self._near)
        if len(cells) and self.inks(style):
            edge = outline(self.grid, cells, self.project)
            for ink in self.inks(style):
                self.paint(edge, ink, side)

    def _print_map(self) -> None:
        sheet, cells = self.sheet, np.flatnonzero(self._near)
        board = outline(self.grid, cells, self.project)
        self.paint(board, {"fill": PAPER}, None)
        if sheet["image"]:
            self._print_relief(board)
        self._level = _GROUND
        terrain = np.frombuffer(base64.b64decode(sheet["terrain"]), np.uint8)
        for code, name in enumerate(sheet["terrainNames"]):
            self._area(terrain == code, name)
            points = self.centres[(terrain == code) & self._near]
            self.sign(points, self.inks(f"{name} sign"), np.clip(self.hex_px * 0.45, 8, 26))
        if self.inks("grid"):
            self.lines(list(self.project(self.grid.corners(cells)[:, :4])), "grid")
        self._level = _INK
        for line in sheet["lines"]:
            paths = [self.project(np.reshape(flat, (-1, 2))) for flat in line["paths"]]
            for patch in self.lines(paths, line["style"], weight=np.clip(self.hex_px / 22, 0.7, 1.3)):
                patch.set_clip_path(board, self.axes.transData)
        self.paint(board, {"stroke": INK, "width": 1.2}, None)
        for sign in sheet["signs"]:
            if sign["style"] != "bridge" and self.hex_px >= sign.get("from_px", 0):
                self._print_sign(sign, sign["style"])
        for site in sheet["sites"]:
            if site["style"] not in sheet["pinned"]:
                size = np.clip(self.hex_px * 0.7, 9, 40)
                self.sign([self._place(site)], self.inks(site["style"]), size, site["side"])

    def _print_relief(self, board: Path) -> None:
        image = Image.open(io.BytesIO(base64.b64decode(self.sheet["image"].partition(",")[2])))
        (left, top), (right, bottom) = self._on_page(np.reshape(self.sheet["box"], (2, 2)))
        extent = (left, right, bottom, top)
        relief = self.axes.imshow(image, extent=extent, aspect="auto", interpolation="bilinear")
        self.axes.set(xlim=(0, self.width), ylim=(self.height, 0))
        relief.remove()
        self.add(relief).set_clip_path(board, self.axes.transData)

    def _print_sign(self, sign: dict[str, Any], style: str) -> None:
        point = self._place(sign)
        if self.view.gap_to(Box(*point)) < 0:
            self.sign(
                [point], self.inks(style), np.clip(self.hex_px * 0.55, 9, 20), angle=sign.get("angle", 0)
            )

    def show(self, frame: dict[str, Any], subtitle: str) -> None:
        for artist in self._added:
            artist.remove()
        self._added, self._level, view = [], _OVERLAYS, self.view
        self.text(MARGIN, self._top - 16, subtitle, 14, family="serif", style="italic")
        shapes = [shape for part in SHAPES for shape in frame.get(part, ())]
        occupied = {unit["at"] for unit in frame.get("counters", ()) if not unit.get("banner")}
        with self.within((MARGIN, self._top, 2 * view.across, 2 * view.down)):
            bold = [shape for shape in shapes if shape["style"] in BOLD_LINES]
            rest = [shape for shape in shapes if shape["style"] not in BOLD_LINES]
            heads = [head for shape in rest for head in self._overlay(shape, occupied)]
            self._level = _PIECES
            heads += [head for shape in bold for head in self._overlay(shape, occupied)]
            cuts = [shape["point"] for shape in shapes if shape["style"] == "cut" and "point" in shape]
            for sign in (sign for sign in self.sheet["signs"] if sign["style"] == "bridge"):
                down = any(math.dist(cut, sign["point"]) < 0.3 * self.grid.hex_km for cut in cuts)
                self._print_sign(sign, "broken bridge" if down else "bridge")
            self._pieces(frame, shapes, heads, self._pins(shapes, occupied))

    def _overlay(self, shape: dict[str, Any], occupied: set[int]) -> list[tuple[Any, dict[str, Any]]]:
        """Paints a shape, and returns its arrowheads."""
        style, side, lines = shape["style"], shape["side"], []
        arrow = next((ink["arrow"] for ink in self.inks(style) if "arrow" in ink), 0)
        if "mask" in shape:
            bits = np.unpackbits(np.frombuffer(base64.b64decode(shape["mask"]), np.uint8))
            self._area(bits[: self.grid.size].astype(bool), style, side)
        elif "courses" in shape:
            lines = [self.project(np.array(course)) for course in shape["courses"]]
        elif "paths" in shape:
            on_rail = any(ink.get("on_rail") for ink in self.inks(style))
            lines = [(self._rail if on_rail else self.centres)[list(path)] for path in shape["paths"]]
            for line, path in zip(lines, shape["paths"], strict=True):
                if arrow and path[-1] in occupied and len(path) > 1 and path[-1] != path[-2]:
                    back = line[-2] - line[-1]
                    line[-1] += back * _SHORT_HEXES * self.hex_px / math.hypot(*back)
        elif style not in self.sheet["pinned"]:
            self.sign([self._place(shape)], self.inks(style), self._sign_size(style), side)
        self.lines(lines, style, side)
        heads = [self.project(np.array(head)) for head in shape.get("heads", ())]
        return [
            (head, shape) for head in heads or [arrowhead(ln, arrow) for ln in lines if arrow and len(ln) > 1]
        ]

    def _sign_size(self, style: str) -> float:
        if style in ("objective", "cut"):
            return float(np.clip(self.hex_px * 0.5, 17, 28))
        return 12 if self.hex_px < UNITS_PX else float(np.clip(self.hex_px * 0.5, 15, 26))

    def _pins(self, shapes: list[dict[str, Any]], occupied: set[int]) -> list[tuple[Box, dict[str, Any]]]:
        """The signs above the counters. One moves aside for a counter, or for an earlier sign on its hex."""
        corners, taken, pins = self.sheet["pinned"], set(occupied), []
        shift = max(_LEAST_SHIFT_PX, 1.1 * counter_width(self.hex_px))
        # Both sides may have an objective on one hex.
        sites = {(site["style"], site["at"]): site for site in self.sheet["sites"]}.values()
        for mark in (each for each in (*sites, *shapes) if each["style"] in corners):
            x, y = self._place(mark) + np.multiply(corners[mark["style"]], shift * (mark["at"] in taken))
            taken.add(mark["at"])
            pins.append((Box(x, y).padded(self._sign_size(mark["style"]) * 0.56), mark))
        return pins

    def _pieces(
        self,
        frame: dict[str, Any],
        shapes: list[dict[str, Any]],
        heads: list[tuple[Any, dict[str, Any]]],
        pins: list[tuple[Box, dict[str, Any]]],
    ) -> None:
        counters, markers, cover = frame.get("counters", []), frame.get("markers", []), Space(self.view)
        stacks = [s for s in stacks_of(counters, markers, self._place, self.hex_px) if cover.shows(s.box)]
        forts = [Box(*self._place(site)).padded(5) for site in self.sheet["sites"] if site["style"] == "fort"]
        scene = Scene(
            self.view,
            self.hex_px,
            self.grid.size * 0.866 * self.hex_px**2,
            stacks,
            [Box.round(head) for head, _ in heads] + [box for box, _ in pins],
            avoided_by(shapes, self.project, self.view) + forts,
            banner_names(counters + markers, shapes, self.project),
            place_names(self.sheet["labels"], frame.get("places", ()), self.project, self.hex_px),
            arrow_names(shapes, self.project, self.hex_px),
        )
        placed = Arrangement(scene, size_of).placed
        for name, spot in placed:
            self._faces.leader(name, spot)
        for stack in stacks:
            self._faces.counter(stack, frame["symbols"])
            cover.take(stack.box)
        # A head that a counter hides is drawn again above it: a directive's, which is large, in outline.
        for head, shape in heads:
            if cover.is_taken(Box.round(head)):
                self.paint(Path(head), {"stroke": PAPER, "width": 3.4 if "heads" in shape else 1.5}, None)
                ink = {"stroke": "side", "width": 1.8} if "heads" in shape else {"fill": "side"}
                self.paint(Path(head), ink, shape["side"])
        for name, spot in placed:
            self._faces.label(name, spot, frame.get("symbols", {}))
        for box, mark in (pin for pin in pins if cover.shows(pin[0])):
            size = self._sign_size(mark["style"])
            self.sign([box[:2]], self.inks(mark["style"]), size, mark["side"])
            if mark.get("text") and self.hex_px >= UNITS_PX:
                self.text(box.x, box.y, mark["text"], size * 0.45, ha="center", weight="bold")

    def render(self, kind: str, dpi: float) -> bytes:
        # Places are named round the counters, so a map with no frame has none yet.
        if not self._added:
            self.show({}, "")
        return super().render(kind, dpi)
