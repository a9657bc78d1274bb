"""Making a designer's edits again, by position, on another board."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lab.core.board import TERRAINS, WAY_KINDS, Board
from lab.core.courses import middles
from lab.core.display import Problem
from lab.core.features import Feature, Link, rounded
from lab.core.hexes import Cells, Floats
from lab.geo import lines
from lab.geo.area import Item
from lab.geo.network import ROLES
from lab.geo.rescale import between, moved, shape_of


class Replay:
    """`board` is `new` with the edits of `old`, and `conflicts` lists those that did not fit."""

    def __init__(self, old: Board, new: Board) -> None:
        self.old, self.grid = old, new.grid
        self.board = new.with_thresholds(old.chosen_thresholds)
        self.conflicts: list[Problem] = []
        self._reach = max(old.hex_km, new.hex_km)
        self._paint()
        for role in ROLES:
            self._erase_lines(role)
            self._draw_lines(role)
        self._bridges()
        self._labels()

    def _conflict(self, text: str, cell: int = -1) -> None:
        self.conflicts.append(Problem(text, self.grid.label(cell) if cell >= 0 else None, blocks=False))

    def _drawn(self, role: str) -> list[Feature]:
        return [moved(f, self.old.grid, self.grid) for f in self.old.features if f.drawn and f.role == role]

    def _erased(self, role: str) -> list[Feature]:
        return [moved(f, self.old.grid, self.grid) for f in self.old.erased if f.role == role]

    def _hexes(self, pairs: list[Link]) -> list[Any]:
        return [(self.grid.hex(a), self.grid.hex(b)) for a, b in pairs]

    def _paint(self) -> None:
        """A hex takes the paint under its centre. A patch too small for that still marks one hex."""
        old, grid = self.old, self.grid
        if not old.painted:
            return
        patch = _patches(old)
        under = old.grid.cells_at(*between(grid, old.grid, grid.centres).T)
        source = np.where((under >= 0) & (patch[under] >= 0), under, -1)
        cells = np.array(sorted(old.painted))
        targets = grid.cells_at(*between(old.grid, grid, old.grid.centres[cells]).T)
        shown = set(patch[source[source >= 0]].tolist())
        lost = {}
        for cell, target in zip(cells[targets >= 0].tolist(), targets[targets >= 0].tolist(), strict=True):
            if patch[cell] in shown:
                continue
            if source[target] < 0 or old.terrain[source[target]] == old.terrain[cell]:
                source[target] = cell
                shown.add(patch[cell])
            else:
                lost[patch[cell]] = (cell, target)
        for cell, target in (pair for number, pair in lost.items() if number not in shown):
            mine, other = TERRAINS[old.terrain[cell]], TERRAINS[old.terrain[source[target]]]
            self._conflict(
                f"Painted {mine} and {other} fall in one hex, {grid.label(target)}, now {other}.", target
            )
        if count := int((targets < 0).sum()):
            self._conflict(f"{count} painted {'hex is' if count == 1 else 'hexes are'} off the new board.")
        self.board = replace(
            self.board,
            terrain=np.where(source >= 0, old.terrain[source], self.board.terrain),
            painted=self.board.painted.union(np.flatnonzero(source >= 0).tolist()),
        )

    def _erase_lines(self, role: str) -> None:
        """Erase the pairs whose nearest stretch of course was erased, and at least one for each gap."""
        stretches, pairs = [shape_of(f) for f in self._erased(role)], sorted(self.board.pairs_of(role))
        courses = [shape_of(f) for f in self.board.features if f.role == role]
        if not (stretches and pairs and courses):
            return
        spots = shapely.points(middles(self.grid, pairs))
        tree, rubbed, tolerance = shapely.STRtree(courses), shapely.STRtree(stretches), self._reach / 25
        feet = shapely.get_point(shapely.shortest_line(spots, tree.geometries[tree.nearest(spots)]), 1)
        gone = set(rubbed.query(feet, "dwithin", tolerance)[0].tolist())
        centres = shapely.line_interpolate_point(rubbed.geometries, 0.5, normalized=True)
        centres = centres[np.unique(tree.query(centres, "dwithin", tolerance)[0])]
        centres = centres[self.grid.cells_at(*shapely.get_coordinates(centres).T) >= 0]
        gone.update(
            shapely.STRtree(spots).query_nearest(centres, self.grid.hex_km, all_matches=False)[1].tolist()
        )
        self.board = self.board.without(role, self._hexes([pairs[i] for i in gone]))

    def _draw_lines(self, role: str) -> None:
        drawn = self._drawn(role)
        if not drawn:
            return
        grid, kept, names = self.grid, [], dict[Link, str]()
        others = shapely.STRtree([shape_of(f) for f in self.board.features if f.role == role])
        frame, wet = shapely.box(*grid.extent), set(self.board.pairs_of("river"))
        ends, banks = _ends(self.old, role), lines.Banks(grid, [])
        for feature in drawn:
            line = shape_of(feature)
            called = f"The drawn {role} {feature.name}".strip()
            if not frame.intersects(line):
                self._conflict(f"{called} is off the new board.")
                continue
            first, last = (self._tie(role, feature.points[i], ends, others) for i in (0, -1))
            item = Item(shapely.LineString([*first, *feature.points, *last]), {"name": feature.name})
            if role in WAY_KINDS:
                found = dict.fromkeys(lines.links(grid, [item], banks, wet), "")
            else:
                found = lines.crossed_hexsides(grid, [item])
            if not found:
                cell = int(grid.cells_at(*feature.points[0]))
                self._conflict(f"{called} is too short to show on these hexes.", cell)
                continue
            if not frame.buffer(self._reach).covers(line):
                self._conflict(f"{called} runs off the new board, and ends at its edge.")
            names |= found
            kept.append(feature.model_copy(update={"points": rounded(item.shape.coords)}))
        self.board = self.board.with_pairs(role, names).with_features(kept)

    def _tie(self, role: str, end: Any, ends: Floats, others: Any) -> list[Any]:
        """A last point for a course that ended at the board's edge or on another, so that it still does."""
        old, point = self.old.grid, shapely.Point(end)
        if old == self.grid:
            return []
        was = between(self.grid, old, end)
        west, south, east, north = old.extent
        gaps = [was[0] - west, was[1] - south, east - was[0], north - was[1]]
        side, frame = int(np.argmin(gaps)), self.grid.extent
        around = old.cells_at(*(was + old.hex_km * (0.9 if role in WAY_KINDS else 0.1) * _COMPASS).T)
        if (around < 0).any() and abs(frame[side] - end[side % 2]) < 2.5 * self._reach:
            beyond = list(end)
            beyond[side % 2] = frame[side] + self.grid.hex_km * (1 if side > 1 else -1) / 2
            return [beyond]
        if np.count_nonzero(np.hypot(*(ends - was).T) < old.hex_km / 10) > 1:
            for nearest in others.query_nearest(point, old.hex_km, all_matches=False):
                return [shapely.shortest_line(point, others.geometries[nearest]).coords[1]]
        return []

    def _bridges(self) -> None:
        for feature in self._erased("bridge"):
            if pair := self._nearest(feature, self.board.pairs_of("bridge"), frozenset()):
                self.board = self.board.without("bridge", self._hexes([pair]))
        ways, taken = self.board.road_links | self.board.rail_links, set()
        for feature in self._drawn("bridge"):
            pair = self._nearest(feature, self.board.pairs_of("river"), ways)
            called, cell = (
                f"The drawn bridge {feature.name}".strip(),
                int(self.grid.cells_at(*feature.points[0])),
            )
            if cell < 0:
                self._conflict(f"{called} is off the new board.")
            elif pair is None:
                self._conflict(f"{called} has no river to cross, and is left out.", cell)
            elif pair in taken:
                self._conflict(f"{called} falls on the same hexside as another, and is left out.", cell)
            else:
                taken.add(pair)
                self.board = self.board.with_line("bridge", self._hexes([pair]), feature.name)

    def _nearest(self, feature: Feature, among: frozenset[Link], preferred: frozenset[Link]) -> Link | None:
        pairs = sorted(among)
        away = np.hypot(*(middles(self.grid, pairs) - feature.points[0]).T) / self._reach
        if not pairs or away.min() > 1:
            return None
        favour = [0.6 * (pair in preferred and self.grid != self.old.grid) for pair in pairs]
        return pairs[int(np.argmin(away - favour))]

    def _labels(self) -> None:
        for role in ("place", "annotation"):
            erased = self._erased(role)
            gone = [
                feature
                for feature in self.board.features
                if feature.role == role
                and any(
                    e.name == feature.name and feature.distance_km(_middle(e)) < self._reach / 4
                    for e in erased
                )
            ]
            drawn = []
            for feature in self._drawn(role):
                if (self.grid.cells_at(*np.transpose(feature.points)) >= 0).any():
                    drawn.append(feature)
                else:
                    what = "label" if role == "place" else feature.kind
                    self._conflict(" ".join(f"The {what} {feature.name} is off the new board.".split()))
            self.board = self.board.with_features(drawn, instead_of=gone)


_COMPASS = np.array([(np.sin(angle), np.cos(angle)) for angle in np.radians(np.arange(0, 360, 60))])


def _middle(feature: Feature) -> Any:
    return feature.points[len(feature.points) // 2]


def _ends(board: Board, role: str) -> Floats:
    """Both ends of every link or hexside of a role."""
    grid = board.grid
    ends = [grid.centres[list(p)] if role in WAY_KINDS else grid.side_ends(*p) for p in board.pairs_of(role)]
    return np.reshape(ends, (-1, 2))


def _patches(board: Board) -> Cells:
    """For each painted cell, the number of the patch of one terrain that it lies in; -1 for the others."""
    grid, painted = board.grid, board.grid.mask(board.painted)
    table = grid.neighbour_table
    alike = (
        (table >= 0) & painted[:, None] & painted[table] & (board.terrain[table] == board.terrain[:, None])
    )
    graph = coo_array((np.ones(alike.sum()), (np.nonzero(alike)[0], table[alike])), shape=(grid.size,) * 2)
    return np.where(painted, connected_components(graph, directed=False)[1], -1)
