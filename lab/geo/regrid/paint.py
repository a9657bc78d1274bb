"""Carrying painted terrain onto another grid, so that a belt stays a belt."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lab.board.board import Board
from lab.board.hexes import Cells, Grid
from lab.board.terrain import TERRAINS
from lab.geo.regrid.rescale import between
from lab.scenario.problems import Problem

_WATER = TERRAINS.index("water")


class Repaint:
    """`board` is `new` with the paint of `old`, and `conflicts` lists what did not fit.

    A hex takes the paint under its centre. A patch too thin for that also takes the hexes that keep it whole.
    """

    def __init__(self, old: Board, new: Board) -> None:
        self._old, self._new, self._grid = old, new, new.grid
        self.conflicts: list[Problem] = []
        self._patch = _patches(old.grid, np.where(old.grid.mask(old.painted), old.terrain.astype(int), -1))
        self._spots = between(old.grid, new.grid, old.grid.centres)
        self._targets = new.grid.cells_at(*self._spots.T)
        under = old.grid.cells_at(*between(new.grid, old.grid, new.grid.centres).T)
        # The patch that each new cell shows, or -1.
        self._shown = np.where(under >= 0, self._patch[under], -1)
        centred, members = _groups(self._shown), _groups(self._patch)
        self._codes = {patch: int(old.terrain[cells[0]]) for patch, cells in members.items()}
        claims = {}
        # Water bars the way, so it goes on top.
        for patch in sorted(members, key=lambda patch: self._codes[patch] == _WATER):
            claims[patch] = self._claim(patch, members[patch], set(centred.get(patch, ())))
            self._shown[list(claims[patch])] = patch
        terrain, painted = new.terrain.copy(), np.flatnonzero(self._shown >= 0)
        terrain[painted] = [self._codes[patch] for patch in self._shown[painted].tolist()]
        self.board = replace(new, terrain=terrain, painted=new.painted.union(painted.tolist()))
        self._list_losses(claims)
        self._list_closed_gaps()

    def _conflict(self, text: str, cell: int = -1) -> None:
        self.conflicts.append(Problem(text, self._grid.label(cell) if cell >= 0 else None, blocks=False))

    def _claim(self, patch: int, cells: list[int], centred: set[int]) -> set[int]:
        """The new cells of one patch: all that it touches, less those that join nothing."""
        grid, code, away = self._grid, self._codes[patch], dict[int, float]()
        for cell in cells:
            if (target := int(self._targets[cell])) < 0 or grid == self._old.grid:
                continue
            for step in {target}.union(*(grid.line(target, to) for to in self._joins(cell, code))) - centred:
                gap = float(np.hypot(*(grid.centres[step] - self._spots[cell])))
                away[step] = min(gap, away.get(step, gap))
        claim, fixed = centred | set(away), set(centred)
        for cell in sorted(away, key=lambda cell: (-away[cell], cell)):
            ring = grid.neighbour_table[cell].tolist()
            own = [n for n in ring if n in claim]
            solid = [
                n < 0 or n in claim or (self._shown[n] < 0 and self._new.terrain[n] == code) for n in ring
            ]
            runs = sum(now and not before for before, now in zip(solid, solid[1:] + solid[:1], strict=True))
            # With one run of like ground round it, a hex links nothing. With one neighbour, it ends a belt.
            if cell not in fixed and runs == 1 and len(own) > 1:
                claim.remove(cell)
                if fixed.isdisjoint(own):
                    fixed.add(min(own, key=away.__getitem__))
        return claim

    def _joins(self, cell: int, code: int) -> Iterator[int]:
        """The new cells that an old one must stay joined to: its patch, like ground and the board's edge."""
        old, grid = self._old, self._grid
        ring = old.grid.neighbour_table[cell].tolist()
        if all(n >= 0 and self._patch[n] == self._patch[cell] for n in ring):
            return
        for n in ring:
            if n < 0 or old.terrain[n] != code or (target := int(self._targets[n])) < 0:
                continue
            if self._patch[n] >= 0:
                yield target
            else:
                near = (c for c in (target, *grid.neighbours[target]) if self._new.terrain[c] == code)
                yield from sorted(near, key=lambda c: grid.distance(c, int(self._targets[cell])))[:1]
        # The two grids do not end at just the same place.
        if any(n < 0 or (self._targets[n] < 0 and self._patch[n] == self._patch[cell]) for n in ring):
            here = grid.hex(self._targets[cell])
            sides = [(0, here.row), (grid.cols - 1, here.row), (here.col, 0), (here.col, grid.rows - 1)]
            edge = min(map(grid.cell, sides), key=lambda c: grid.distance(c, grid.cell(here)))
            if grid.distance(edge, grid.cell(here)) <= 2 * max(1, old.hex_km / grid.hex_km):
                yield edge

    def _list_losses(self, claims: dict[int, set[int]]) -> None:
        grid, terrain = self._grid, self.board.terrain
        for patch, claim in claims.items():
            lost = sorted(cell for cell in claim if terrain[cell] != self._codes[patch])
            if not lost:
                continue
            mine, other = (self._new.terrain_names[code] for code in (self._codes[patch], terrain[lost[0]]))
            where = grid.label(lost[0])
            if len(lost) == len(claim):
                self._conflict(f"Painted {mine} and {other} fall in one hex, {where}, now {other}.", lost[0])
            elif _pieces(grid, claim.difference(lost)) > _pieces(grid, claim):
                self._conflict(f"Painted {mine} is cut in two by {other}, near {where}.", lost[0])
        if count := int(((self._patch >= 0) & (self._targets < 0)).sum()):
            self._conflict(f"{count} painted {'hex is' if count == 1 else 'hexes are'} off the new board.")

    def _list_closed_gaps(self) -> None:
        """Waters that were apart and now touch have lost the way between them."""
        old, grid, wet = self._old, self._grid, self.board.terrain_mask("water")
        bodies = _patches(old.grid, np.where(old.terrain_mask("water"), 0, -1))
        body_of = dict(zip(self._patch.tolist(), bodies.tolist(), strict=True))
        painted = np.flatnonzero(wet & (self._shown >= 0))
        under = old.grid.cells_at(*between(grid, old.grid, grid.centres).T)
        body = np.where(wet & (under >= 0), bodies[under], -1)
        body[painted] = [body_of[patch] for patch in self._shown[painted].tolist()]
        gaps: dict[frozenset[int], int] = {}
        for cell in painted.tolist():
            for n in grid.neighbours[cell]:
                if body[n] not in (-1, body[cell]):
                    gaps.setdefault(frozenset((body[n], body[cell])), cell)
        for cell in gaps.values():
            self._conflict(f"A gap in painted water closes at {grid.label(cell)}.", cell)


def _patches(grid: Grid, codes: Cells) -> Cells:
    """For each cell, the number of the patch of one code that it lies in. A code of -1 stays so."""
    table = grid.neighbour_table
    alike = (table >= 0) & (codes >= 0)[:, None] & (codes[table] == codes[:, None])
    graph = coo_array((np.ones(alike.sum()), (np.nonzero(alike)[0], table[alike])), shape=(grid.size,) * 2)
    return np.where(codes >= 0, connected_components(graph, directed=False)[1], -1)


def _groups(patches: Cells) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for cell in np.flatnonzero(patches >= 0).tolist():
        groups.setdefault(int(patches[cell]), []).append(cell)
    return groups


def _pieces(grid: Grid, cells: Collection[int]) -> int:
    number = {cell: i for i, cell in enumerate(cells)}
    links = [
        (i, number[n]) for cell, i in number.items() for n in (cell, *grid.neighbours[cell]) if n in number
    ]
    return int(connected_components(coo_array((np.ones(len(links)), np.transpose(links))), directed=False)[0])
