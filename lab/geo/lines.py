"""Gridding lines: rivers and borders into hexsides, roads and rail into links."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from lab.core.features import Link
from lab.core.hexes import Floats, Grid, link
from lab.geo.area import Area, Item

# Keeps a line off the hex centres and a vertex off the lines between them, where counting would be ambiguous.
_NUDGE = (1.414213e-7, 1.732051e-7)
# The three families of lines through hex centres. Each takes axial (q, r) to (which line, how far along).
_FAMILIES = (np.array([[1, 0], [0, 1]]), np.array([[0, 1], [1, 0]]), np.array([[1, 1], [1, 0]]))
_SAMPLES_PER_HEX = 8
_LISTED_GAP_HEXES = 1.5


def joined(area: Area, items: list[Item], role: str, tolerance_km: float) -> list[Item]:
    """The lines, with pieces added to close small gaps and to carry them from the bounds off the board."""
    if not items:
        return []
    shapes = np.array([item.shape for item in items], dtype=object)
    tree, added, listed = shapely.STRtree(shapes), [], set()
    reach = max(_LISTED_GAP_HEXES * area.grid.hex_km, 4 * tolerance_km)
    for i, item in enumerate(items):
        for point in shapely.get_coordinates(item.shape)[[0, -1]]:
            end = shapely.Point(point)
            near = [j for j in tree.query(end, "dwithin", reach).tolist() if j != i]
            gaps = sorted(zip(shapely.distance(end, shapes[near]).tolist(), near, strict=True))
            if gaps and gaps[0][0] < 1e-9:
                continue
            if (beyond := area.past_the_edge(point)) is not None:
                if area.frame.exterior.distance(end) > 1e-9:
                    added.append(item._replace(shape=shapely.LineString([point, beyond])))
                continue
            # A loose end near a line that this one meets anyway is a siding, not a gap.
            gap, j = next(((g, j) for g, j in gaps if not item.shape.intersects(shapes[j])), (None, 0))
            if gap is not None and gap <= tolerance_km:
                added.append(item._replace(shape=shapely.shortest_line(end, shapes[j])))
            elif gap is not None and link(i, j) not in listed:
                listed.add(link(i, j))
                _note_gap(area, role, shapely.shortest_line(end, shapes[j]), tolerance_km)
    return items + added


def _note_gap(area: Area, role: str, gap: Any, tolerance_km: float) -> None:
    middle = gap.centroid.coords[0]
    lon, lat = area.grid.to_lon_lat(middle)
    first, second = area.grid.cells_at(*shapely.get_coordinates(gap).T)
    outcome = "Both ends lie in one hex, so it does not show." if first == second else "It was left open."
    area.note(
        f"The {role} has a gap of {gap.length * 1000:.0f} m at lon {lon:.3f}, lat {lat:.3f}, wider than the "
        f"{tolerance_km * 1000:.0f} m that is joined. {outcome}",
        middle,
    )


def crossed_hexsides(grid: Grid, items: list[Item]) -> dict[Link, str]:
    """The hexsides whose centres a line separates: it crosses the line between them an odd number of times.

    A path from one bank to the other crosses the river an odd number of times, so some step of it does.
    Each reach between confluences is counted alone, or a step across two branches would cancel out.
    """
    if not items:
        return {}
    shapes = [item.shape for item in items]
    names: dict[Link, str] = {}
    for item in items:
        if item.name:
            names = (
                dict.fromkeys(_odd_crossings(grid, shapely.get_coordinates(item.shape)), item.name) | names
            )
    reaches = shapely.get_parts(shapely.line_merge(shapely.union_all(shapes)))
    return {
        pair: names.get(pair, "")
        for reach in reaches
        for pair in _odd_crossings(grid, shapely.get_coordinates(reach))
    }


def _odd_crossings(grid: Grid, points: Floats) -> list[Link]:
    axial = np.column_stack(grid.fractional_axial(*points.T)) + _NUDGE
    pairs = []
    for family in _FAMILIES:
        across, along = family @ axial.T
        level = np.floor(across).astype(np.intp)
        counts = np.abs(np.diff(level))
        segment = np.repeat(np.arange(len(counts)), counts)
        line = (
            np.minimum(level[:-1], level[1:])[segment]
            + 1
            + np.arange(len(segment))
            - (np.cumsum(counts) - counts)[segment]
        )
        share = (line - across[segment]) / np.diff(across)[segment]
        before = np.floor(along[segment] + share * np.diff(along)[segment]).astype(np.intp)
        back = np.linalg.inv(family).round().astype(np.intp)
        ends = [grid.from_axial(*(back @ np.array([line, before + step]))) for step in (0, 1)]
        pairs.append(np.sort(np.column_stack(ends), axis=1))
    crossed, times = np.unique(np.concatenate(pairs), axis=0, return_counts=True)
    return [(a, b) for a, b in crossed[(times % 2 == 1) & (crossed[:, 0] >= 0)].tolist()]


class Banks:
    """The rivers, indexed to tell which bank a point is on."""

    def __init__(self, rivers: list[Item]) -> None:
        self.tree = shapely.STRtree([segment for river in rivers for segment in _segments(river.shape)])


def links(grid: Grid, items: list[Item], banks: Banks, river_sides: set[Link]) -> frozenset[Link]:
    """The steps from hex to hex along some lines. Lines that meet share a hex."""
    if not items:
        return frozenset()
    # Snapping to a millimetre makes a line that was joined to another meet it exactly.
    network = shapely.union_all([item.shape for item in items], grid_size=1e-6)
    paths = [
        path
        for line in shapely.get_parts(shapely.line_merge(network))
        for path in _paths(
            grid, shapely.get_coordinates(line.segmentize(grid.hex_km / _SAMPLES_PER_HEX)), banks
        )
    ]
    return frozenset(
        link(a, b) for path in paths for a, b in pairwise(_straightened(grid, path, river_sides))
    )


def _segments(line: Any) -> Any:
    points = shapely.get_coordinates(line)
    return shapely.linestrings(np.stack([points[:-1], points[1:]], axis=1))


def _paths(grid: Grid, points: Floats, banks: Any) -> list[list[int]]:
    """The runs of neighbouring hexes under a line, one for each time that it enters the board."""
    paths: list[list[int]] = [[]]
    for cell in _on_own_bank(grid, points, banks):
        if cell < 0:
            paths.append([])
        elif not paths[-1]:
            paths[-1].append(cell)
        elif cell != paths[-1][-1]:
            paths[-1] += grid.line(paths[-1][-1], cell)[1:]
    return [path for path in paths if len(path) > 1]


def _on_own_bank(grid: Grid, points: Floats, banks: Any) -> list[int]:
    """Each point's hex or, if that hex belongs to the far bank of a river, the nearest on its own bank.

    Otherwise a road beside a river would cross it to and fro.
    """

    def across(starts: Floats, cells: Any) -> Any:
        reaches = shapely.linestrings(np.stack([starts, grid.centres[cells]], axis=1))
        return np.bincount(banks.tree.query(reaches, "intersects")[0], minlength=len(cells)) % 2 == 1

    cells = grid.cells_at(*points.T)
    for i in np.flatnonzero(across(points, cells) & (cells >= 0)):
        around = np.array(grid.neighbours[cells[i]], dtype=np.intp)
        same_bank = around[~across(np.tile(points[i], (len(around), 1)), around)]
        if len(same_bank):
            cells[i] = same_bank[np.argmin(np.hypot(*(grid.centres[same_bank] - points[i]).T))]
    return [int(cell) for cell in cells]


def _straightened(grid: Grid, path: list[int], river_sides: set[Link]) -> list[int]:
    """Drop the hexes whose corner a line only clips, so that a road is no longer on the grid than it is."""
    kept = path[:1]
    for cell in path[1:]:
        while len(kept) > 1 and grid.distance(kept[-2], cell) <= 1:
            crossings = (link(*kept[-2:]) in river_sides) + (link(kept[-1], cell) in river_sides)
            if link(kept[-2], cell) in river_sides and not crossings:
                break
            kept.pop()
        if cell != kept[-1]:
            kept.append(cell)
    return kept


def bridged(
    area: Area, bridges: list[Item], river_sides: set[Link], ways: frozenset[Link]
) -> dict[Link, str]:
    """Each bridge on the nearest river hexside, preferring one that a road or railway crosses."""
    grid, pairs, found = area.grid, sorted(river_sides), {}
    middles = grid.centres[np.array(pairs, dtype=np.intp).reshape(-1, 2)].mean(axis=1)
    carries = np.array([pair in ways for pair in pairs], dtype=bool)
    for bridge in bridges:
        point = bridge.shape.centroid.coords[0]
        hexes_away = np.hypot(*(middles - point).T) / grid.hex_km
        if pairs and hexes_away.min() <= 1:
            found[pairs[int(np.argmin(hexes_away - carries))]] = bridge.name
            area.keep([bridge._replace(shape=shapely.Point(point))], "bridge")
        elif grid.cells_at(*point) >= 0:
            area.note(
                f"Left out the bridge {bridge.name}".rstrip() + ": no river runs within a hex of it.", point
            )
    return found
