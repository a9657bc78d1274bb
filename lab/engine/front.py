"""The front: each side's foremost troops, joined by a spanning tree and parted where it has a gap."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lab.board.hexes import Grid, Hex

# In hexes: the widest interval that is no gap, and how far ahead of a unit a friend puts it in second line.
_WIDEST = 5
_AHEAD = 2
_FAR = 1_000_000


class Line(NamedTuple):
    """One side's front. Each stretch runs from end to end, and the one with most units comes first."""

    stretches: tuple[tuple[Hex, ...], ...] = ()
    # Between stretches, the pairs of hexes that face each other.
    gaps: tuple[tuple[Hex, Hex], ...] = ()
    # The two ends of the whole, or none if nobody is known.
    flanks: tuple[Hex, ...] = ()


class Front(NamedTuple):
    """For the umpire, `own` is the first side's."""

    own: Line
    enemy: Line


def find_front(grid: Grid, own: Iterable[int], enemy: Iterable[int]) -> Front:
    ours, theirs = sorted(set(own)), sorted(set(enemy))
    return Front(_line(grid, _foremost(grid, ours, theirs)), _line(grid, _foremost(grid, theirs, ours)))


def find_flanks(grid: Grid, own: Iterable[int], enemy: Iterable[int]) -> tuple[int, ...]:
    """The cells of the `flanks` of the front's own line, for a third of the work."""
    cells = _foremost(grid, sorted(set(own)), sorted(set(enemy)))
    return _ends(grid, cells, _spanning_tree(grid, cells)) if cells else ()


def _foremost(grid: Grid, cells: list[int], facing: list[int]) -> list[int]:
    """Those with no friend between them and their nearest enemy."""
    if not (cells and facing):
        return cells
    away = grid.distance_table(cells, facing)
    least, ahead = away.min(axis=1)[:, None], away.T[away.argmin(axis=1)]
    between = (ahead <= least - _AHEAD) & (grid.distance_table(cells, cells) + ahead <= least + 1)
    return [cell for cell, behind in zip(cells, between.any(axis=1), strict=True) if not behind]


def _spanning_tree(grid: Grid, cells: list[int]) -> list[tuple[int, int]]:
    """Prim's, since SciPy's choice among equal links is not promised."""
    apart = grid.distance_table(cells, cells)
    nearest, via = np.full(len(cells), _FAR), np.zeros(len(cells), dtype=np.intp)
    joined, links = 0, []
    for _ in cells[1:]:
        nearest[joined] = apart[:, joined] = _FAR
        via[apart[joined] < nearest] = joined
        joined = int(np.minimum(nearest, apart[joined], out=nearest).argmin())
        links.append((cells[via[joined]], cells[joined]))
    return links


def _longest_paths(grid: Grid, cells: list[int], links: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The longest path through each tree, the tree with most cells first."""
    joins: dict[int, list[int]] = {cell: [] for cell in cells}
    for a, b in links:
        joins[a].append(b)
        joins[b].append(a)

    def walk(start: int) -> dict[int, tuple[int, int]]:
        reached, queue = {start: (0, start)}, [start]
        for cell in queue:
            for near in joins[cell]:
                if near not in reached:
                    reached[near] = reached[cell][0] + grid.distance(cell, near), cell
                    queue.append(near)
        return reached

    paths, seen = [], set[int]()
    for cell in cells:
        if cell not in seen:
            tree = walk(cell)
            seen.update(tree)
            tree = walk(end := max(tree, key=tree.__getitem__))
            path = [max(tree, key=tree.__getitem__)]
            while path[-1] != end:
                path.append(tree[path[-1]][1])
            paths.append((-len(tree), min(path, path[::-1])))
    return [path for _, path in sorted(paths)]


def _ends(grid: Grid, cells: list[int], links: Sequence[tuple[int, int]]) -> tuple[int, int]:
    whole = _longest_paths(grid, cells, links)[0]
    return whole[0], whole[-1]


def _line(grid: Grid, cells: list[int]) -> Line:
    if not cells:
        return Line()
    links = _spanning_tree(grid, cells)
    close = [link for link in links if grid.distance(*link) <= _WIDEST]
    return Line(
        tuple(tuple(map(grid.hex, path)) for path in _longest_paths(grid, cells, close)),
        tuple((grid.hex(a), grid.hex(b)) for a, b in links if grid.distance(a, b) > _WIDEST),
        tuple(map(grid.hex, _ends(grid, cells, links))),
    )
