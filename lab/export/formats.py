"""Choosing an export by its suffix."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from lab.base.errors import BadInputError
from lab.base.paths import as_path, write_bytes
from lab.draw.crop import Crop
from lab.draw.pictures import USUAL, Framing
from lab.engine.game import Game
from lab.export import orbat_mapper, pictures, replay, tables
from lab.export.lesson_print import lesson_pdf
from lab.export.print_and_play import print_and_play
from lab.export.qgis.game import geopackage
from lab.export.report import report
from lab.formats.sheets.write_units import write_units
from lab.lessons.lesson import Lesson
from lab.scenario.scenario import Scenario

# The longer suffix comes first.
FORMATS: dict[str, tuple[str, Callable[[Game, str | None], bytes]]] = {
    ".report.html": ("After-action report", report),
    ".html": ("Replay, in one HTML file", replay.of_game),
    **{
        f".{kind}": (f"Map, {kind.upper()}", partial(pictures.picture, f".{kind}"))
        for kind in ("png", "svg", "pdf")
    },
    ".gif": ("Animated GIF", partial(pictures.picture, ".gif")),
    ".gpkg": ("The game, to play in QGIS (GeoPackage)", geopackage),
    ".orbat.json": ("The game, for ORBAT Mapper", orbat_mapper.of_game),
    ".geojson": ("Units and tracks, GeoJSON", tables.geojson),
    ".csv": ("Events, CSV", tables.events_csv),
}


def _check_framing(framing: Framing, *, is_picture: bool) -> None:
    if not is_picture and any(part is not None for part in framing):
        raise BadInputError("A crop and overlays are for a picture of a game or a scenario.")


def exported(subject: Game | Lesson, name: str, side: str | None, framing: Framing = USUAL) -> bytes:
    suffix = next((suffix for suffix in FORMATS if f".{name.lower()}".endswith(suffix)), None)
    _check_framing(framing, is_picture=suffix in pictures.SUFFIXES and not isinstance(subject, Lesson))
    if isinstance(subject, Lesson):
        if suffix not in (".html", ".pdf", ".orbat.json") or side:
            raise BadInputError("A lesson exports as .html, .pdf or .orbat.json, and not as a side.")
        if suffix == ".pdf":
            return lesson_pdf(subject)
        return replay.of_lesson(subject) if suffix == ".html" else orbat_mapper.of_lesson(subject)
    if not isinstance(subject, Game):
        raise BadInputError(f"export_game takes a Game or a Lesson, not {type(subject).__name__}.")
    if suffix is None:
        raise BadInputError(f"Cannot tell a format from {name!r}. End it in one of: {', '.join(FORMATS)}.")
    if suffix in pictures.SUFFIXES:
        return pictures.picture(suffix, subject, subject.view(side).side, framing)
    return FORMATS[suffix][1](subject, subject.view(side).side)


def export_game(
    game: Game | Lesson,
    path: str | os.PathLike[str],
    side: str | None = None,
    *,
    crop: Crop = None,
    overlays: Iterable[str] | None = None,
) -> Path:
    """Export a game's present branch, as the umpire or holding only what `side` knew.

    The suffix picks the format. A map and the units show the present moment. A lesson exports as `.html`,
    `.pdf`, or `.orbat.json` for ORBAT Mapper. A map takes a `crop`, which is "forces" or (west, south, east,
    north), and the names of its `overlays`.
    """
    return write_bytes(path, exported(game, as_path(path).name, side, Framing(crop, overlays)))


def export_scenario(
    scenario: Scenario,
    path: str | os.PathLike[str],
    *,
    hex_mm: float = 19,
    paper: str = "A4",
    crop: Crop = None,
    overlays: Iterable[str] | None = None,
) -> Path:
    """The suffix picks the format.

    `.pdf` is print and play, `.csv` and `.xlsx` the order of battle, `.gpkg` the board, and `.png` and `.svg`
    a picture of the set-up, which takes a `crop` and `overlays` as a game's does.
    """
    if not isinstance(scenario, Scenario):
        raise BadInputError(f"export_scenario takes a Scenario, not {type(scenario).__name__}.")
    target, framing = as_path(path), Framing(crop, overlays)
    _check_framing(framing, is_picture=target.suffix.lower() in (".png", ".svg"))
    match target.suffix.lower():
        case ".pdf":
            return print_and_play(scenario, target, hex_mm=hex_mm, paper=paper)
        case ".csv" | ".xlsx":
            return write_units(scenario, target)
        case ".gpkg":
            return scenario.board.export(target)
        case ".png" | ".svg" as suffix:
            return write_bytes(target, pictures.picture(suffix, Game(scenario), None, framing))
    raise BadInputError(
        f"A scenario does not export as {target.name!r}. End the name in .pdf to print and play, in .csv or "
        ".xlsx for its order of battle, in .gpkg for its board, or in .png or .svg for a picture."
    )
