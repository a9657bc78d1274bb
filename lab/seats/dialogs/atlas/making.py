"""The panel's long work: downloading layers, and putting a scenario on a recipe's board."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from lab.base.errors import BadInputError
from lab.board.board import Board
from lab.board.hexes import Grid
from lab.geo.download import Download, download
from lab.geo.download.service import Progress
from lab.geo.gridding.finer_relief import with_finer_relief
from lab.geo.regrid.scenario import regrid
from lab.scenario.scenario import Scenario
from lab.seats.dialogs.atlas.recipe import Recipe
from lab.seats.dialogs.atlas.sources import OWN, ROLE_LABELS, Source
from lab.seats.messages.atlas import DownloadLayers, DownloadRelief, MakeMap


class Made(NamedTuple):
    scenario: Scenario
    conflicts: list[str]


def new_scenario(recipe: Recipe, form: MakeMap, progress: Progress) -> Made:
    if len(set(form.edges)) != 2:
        raise BadInputError("Give the two sides different home edges.")
    underlay = recipe.underlay(recipe.grid)
    progress(0.2, f"Gridding {recipe.grid.size:,} hexes")
    sides = dict(zip(("blue", "red"), form.edges, strict=True))
    scenario = Scenario(recipe.board(), form.rules, sides, name=form.name.strip() or "Untitled scenario")
    scenario.underlay = underlay
    return Made(scenario, [])


def with_scan(recipe: Recipe, old: Scenario, _: Progress) -> Scenario:
    scenario = old.copy()
    scenario.underlay = recipe.underlay(old.board.grid)
    return scenario


def regridded(recipe: Recipe, old: Scenario, form: MakeMap, progress: Progress) -> Made:
    underlay = recipe.underlay(recipe.grid)
    progress(0.2, f"Gridding {recipe.grid.size:,} hexes")
    board = recipe.board()
    progress(0.8, "Moving your edits and units")
    scenario, conflicts = regrid(old, board, rescale=form.rescale)
    scenario.underlay = underlay or scenario.underlay
    lost = ", ".join(sorted(_contents(old.board) - _contents(board)))
    warning = [f"The new ground has none of these, which the old had: {lost}."] * bool(lost)
    return Made(scenario, warning + [conflict.text for conflict in conflicts])


def _contents(board: Board) -> set[str]:
    roles = {feature.role for feature in board.features if not feature.drawn} - {"annotation"}
    roles |= {"elevation"} if board.relief is not None else set()
    return roles | {"elevation" if name == "rise" else name for name in board.coverage}


def with_downloaded_relief(old: Scenario, form: DownloadRelief, progress: Progress) -> Scenario:
    (layer,) = _fetch(old.board.grid, ["elevation"], form, progress).layers
    scenario = old.copy()
    scenario.board = with_finer_relief(old.board, layer.source, layer.credits, hills=form.hills)
    return scenario


def downloaded(grid: Grid, form: DownloadLayers, progress: Progress) -> tuple[list[Source], list[str]]:
    """A source for each layer that has anything in it, and notes on the rest."""
    done, sources = _fetch(grid, form.layers, form, progress), []
    for role, data, credits, _ in done.layers:
        if role == "elevation":
            source = Source("Copernicus, 90 m", "download", role, (role,), path=data)
        else:
            source = Source(f"{ROLE_LABELS[role]}, OpenStreetMap", "download", role).with_shapes(data)
        sources.append(replace(source, bounds=done.bounds, credits=credits))
    return sources, done.notes


def as_before(source: Source, earlier: Iterable[Source]) -> Source:
    """A layer that is read or downloaded again keeps the role and the filter that it was given."""
    for old in earlier:
        is_offered = old.role in ("", *source.roles) or (
            old.role.startswith(OWN) and "forest" in source.roles
        )
        if old.title == source.title and is_offered and not old.fault:
            chosen = {
                "corners": old.corners,
                "points": old.points,
                "legend": old.legend,
                "classes": old.classes,
            }
            source = replace(source, role=old.role, bounds=source.bounds or old.bounds, **chosen).placed()
            if old.column in source.attributes and not old.follows_hexes:
                source = replace(source, follows_hexes=False)
                return replace(source, column=old.column, dropped=old.dropped, between=old.between)
    return source


def _fetch(
    grid: Grid, roles: list[str], form: DownloadLayers | DownloadRelief, progress: Progress
) -> Download:
    overpass_url, elevation_url = form.servers or (None, None)
    return download(grid, roles, overpass_url, elevation_url, None, progress)
