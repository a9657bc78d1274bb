"""The places and formations that a step's words name, and whether its map shows them."""

import re
from functools import lru_cache
from typing import NamedTuple

import shapely

from lab.board.board import Board
from lab.board.hexes import Grid
from lab.lessons.signs import bridge_point
from lab.lessons.steps import Step
from lab.scenario.placements import LonLat, Placement
from lab.scenario.scenario import Scenario

_DISTANCE = re.compile(r"\d[\d,.]* km")


class Place(NamedTuple):
    """A point, or the lines of a river or a measured distance, on the board's plane."""

    name: str
    kind: str
    shape: shapely.Geometry


def frame_of(step: Step, grid: Grid) -> shapely.Geometry:
    """What the step's camera is sure to show, on the board's plane."""
    if step.camera is None:
        (west, south), (east, north) = grid.centres.min(axis=0), grid.centres.max(axis=0)
        return shapely.box(west, south, east, north).buffer(grid.hex_km, join_style="mitre")
    (west, south), (east, north) = step.camera
    corners = grid.to_plane([(west, south), (east, south), (east, north), (west, north)])
    return shapely.MultiPoint(corners).convex_hull


def shape_of(grid: Grid, line: tuple[LonLat, ...]) -> shapely.Geometry:
    return shapely.LineString(grid.to_plane((line[0], *line)))


def _words(step: Step) -> str:
    """Without the answer, which the map must not give away."""
    return "\n".join([step.title, step.text, step.question]).replace("*", "")


def _names(words: str, name: str) -> bool:
    return bool(name) and name in words and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words))


@lru_cache(maxsize=3)
def _board_places(board: Board) -> list[Place]:
    points, lines = [], dict[tuple[str, str], list[shapely.LineString]]()
    for each in board.features:
        if each.shape == "point" and each.role in ("place", "annotation"):
            points.append(Place(each.name, each.kind, shapely.Point(each.points[0])))
        elif len(each.points) > 1 and (each.role == "river" or each.kind == "measure"):
            kind = "river" if each.role == "river" else "measure"
            lines.setdefault((each.name, kind), []).append(shapely.LineString(each.points))
    return points + [
        Place(*key, shapely.line_merge(shapely.MultiLineString(parts))) for key, parts in lines.items()
    ]


def named_places(step: Step, scenario: Scenario) -> list[Place]:
    """The step's own labels, then the map's places that its words name. A distance is named by its figure."""
    grid, words = scenario.board.grid, _words(step)
    figures, view = set(_DISTANCE.findall(words)), frame_of(step, grid)
    bridges = [
        Place(site.name, "bridge", shapely.Point(bridge_point(grid, (grid.cell(site.at), grid.cell(toward)))))
        for site in scenario.sites
        if (toward := site.toward) is not None
    ]
    named = [
        place
        for place in (*_board_places(scenario.board), *bridges)
        if _names(words, place.name)
        or (place.kind == "measure" and figures.intersection(_DISTANCE.findall(place.name)))
    ]
    own = [Place(label.name, "label", shapely.Point(*grid.to_plane(label.line))) for label in step.labels]
    # Of two with one name, the one in view counts, and a town before its river.
    chosen: dict[str, Place] = {label.name: label for label in own}
    for place in sorted(named, key=lambda place: not view.intersects(place.shape)):
        chosen.setdefault(place.name, place)
    return own + [place for place in chosen.values() if place.kind != "label"]


def named_formations(step: Step) -> list[Placement]:
    """By the name on the counter, or by that of a formation that it stands for."""
    words = _words(step)
    return [p for p in step.formations if p.drawn and any(_names(words, n) for n in (p.name, *p.units))]


def map_problems(step: Step, scenario: Scenario) -> list[str]:
    """What the step speaks of, and its camera leaves out."""
    if step.camera is None:
        return []
    grid = scenario.board.grid
    view = frame_of(step, grid)
    outside = [place.name for place in named_places(step, scenario) if not view.intersects(place.shape)]
    lines = [(p.name, p.line) for p in named_formations(step)]
    lines += [(f"the arrow “{a.label}”" if a.label else "an arrow", a.line) for a in step.arrows]
    outside += [name for name, line in lines if not view.covers(shape_of(grid, line))]
    return [f"This step's view leaves out {name}." for name in dict.fromkeys(outside)]
