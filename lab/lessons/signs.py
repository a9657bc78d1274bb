"""A step's broken bridges, cut rails and the like: reading them from a game, and putting them into one."""

import numpy as np

from lab.board.hexes import Floats, Grid, link
from lab.engine.display import Mark
from lab.engine.view import View
from lab.lessons.steps import Sign, Step
from lab.scenario.scenario import Scenario

# In hexes. A cut on a bridge lies on its hexside, half a hex from any cut rail.
_ON_THE_BRIDGE = 0.25


def bridge_point(grid: Grid, pair: tuple[int, int]) -> Floats:
    point: Floats = grid.centres[list(pair)].mean(axis=0)
    return point


def bridge_near(scenario: Scenario, point: Floats, hexes: float = _ON_THE_BRIDGE) -> tuple[int, int] | None:
    """The two hexes of the nearest bridge or crossing, if it is within so many hexes of the point."""
    grid = scenario.board.grid
    crossings = [link(grid.cell(site.at), grid.cell(site.toward)) for site in scenario.sites if site.toward]
    pairs = sorted({*scenario.board.sides_of("bridge"), *crossings})
    away = np.hypot(*(grid.centres[np.array(pairs, int).reshape(-1, 2)].mean(axis=1) - point).T)
    return pairs[int(away.argmin())] if pairs and away.min() <= hexes * grid.hex_km else None


def sign_at(grid: Grid, point: Floats, kind: str, side: str | None = None) -> Sign:
    return Sign.model_validate({"kind": kind, "at": grid.to_lon_lat(point).round(6).tolist(), "side": side})


def signs_of(view: View) -> list[Sign]:
    """As far as the view knows of them."""
    rules, grid = view.rules, view.board.grid
    spans = [(grid.cell(s.at), grid.cell(s.toward)) for s in rules.destroyed_sites(view.known) if s.toward]
    held = [m for m in rules.activity(view.known, ()) if isinstance(m, Mark) and m.style != "cut"]
    cuts = [
        mark
        for overlay in rules.overlay_types
        if "cut" in dict(overlay.legend)
        for mark in rules.overlay(view.known, overlay.name, view.side, ())
        if isinstance(mark, Mark)
    ]
    return [sign_at(grid, bridge_point(grid, pair), "cut") for pair in spans] + [
        sign_at(grid, grid.centres[mark.at], mark.style, mark.side)
        for mark in (*held, *cuts)
        if mark.style in ("cut", "dug", "depot", "flag")
    ]


def apply_signs(scenario: Scenario, step: Step) -> None:
    """Take the broken bridges away, and give each depot to its holder."""
    grid = scenario.board.grid
    cuts = [grid.to_plane(sign.at) for sign in step.signs if sign.kind == "cut"]
    broken = {pair for point in cuts if (pair := bridge_near(scenario, point))}
    holders = {int(grid.cells_at(*grid.to_plane(s.at))): s.side for s in step.signs if s.kind == "depot"}
    scenario.sites = [
        site.model_copy(update={"side": holders.get(grid.cell(site.at), site.side)})
        if site.kind == "depot"
        else site
        for site in scenario.sites
        if not (site.toward and link(grid.cell(site.at), grid.cell(site.toward)) in broken)
    ]
    if broken:
        scenario.board = scenario.board.without("bridge", [(grid.hex(a), grid.hex(b)) for a, b in broken])
