"""`scenario-lab export`."""

import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from lab.base.errors import BadInputError

_SOURCE = "A scenario, a saved game or a lesson: a file, or the name of a shipped one."
_TARGET = (
    "For a scenario, ends in pdf (print and play), csv or xlsx (order of battle), gpkg (board), png or svg. "
    "For a game, in html, report.html, png, svg, pdf, gif, gpkg, geojson, csv or orbat.json (ORBAT Mapper). "
    "For a lesson, in html, lesson.pdf or orbat.json."
)


def export(
    source: Annotated[str, typer.Argument(help=_SOURCE)],
    target: Annotated[Path, typer.Argument(help=_TARGET)],
    side: Annotated[str | None, typer.Option(help="Of a game, hold only what this side knew.")] = None,
    hex_mm: Annotated[
        float | None,
        typer.Option(help="Of print and play, the size of a hex across its flats: 19 unless given."),
    ] = None,
    paper: Annotated[str | None, typer.Option(help="Of print and play: A4, unless Letter or A3.")] = None,
    crop: Annotated[
        str | None, typer.Option(help="Of a picture: forces, or west,south,east,north in degrees.")
    ] = None,
    overlays: Annotated[
        str | None, typer.Option(help="Of a picture: names with commas between, or none.")
    ] = None,
) -> None:
    """Export a scenario, a game or a lesson."""
    from lab.export.formats import export_game, export_scenario
    from lab.formats.game_file import load_game
    from lab.formats.lesson_file import load_lesson
    from lab.formats.scenario_file import load_scenario
    from lab.study.sides import side_id

    kind, framing = _kind(source, target), _framing(crop, overlays)
    if (hex_mm, paper) != (None, None) and (kind, target.suffix.lower()) != ("scenario", ".pdf"):
        raise BadInputError("--hex-mm and --paper are for print and play: a scenario, exported as .pdf.")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
        if kind == "scenario":
            if side:
                raise BadInputError("--side is for a saved game. A scenario's exports hold both sides.")
            size = 19 if hex_mm is None else hex_mm
            written = export_scenario(
                load_scenario(source), target, hex_mm=size, paper=paper or "A4", **framing
            )
        elif kind == "lesson":
            written = export_game(load_lesson(source), target, side, **framing)
        else:
            game = load_game(source, bots={})
            written = export_game(game, target, side and side_id(game.scenario.sides, side), **framing)
    print(f"Wrote {written}.")


def _framing(crop: str | None, overlays: str | None) -> dict[str, Any]:
    framing: dict[str, Any] = {"crop": crop}
    with suppress(ValueError):
        framing["crop"] = crop and [float(edge) for edge in crop.split(",")]
    if overlays is not None:
        framing["overlays"] = [
            name for name in map(str.strip, overlays.split(",")) if name not in ("", "none")
        ]
    return framing


def _kind(source: str, target: Path) -> str:
    """A shipped battle is both a lesson and a scenario, and some formats are only the lesson's."""
    from lab.base.shipped import locate, shipped_files
    from lab.formats.json_files import kind_of

    if source.lower() in shipped_files("lesson") and target.name.lower().endswith(
        (".html", "lesson.pdf", "orbat.json")
    ):
        return "lesson"
    return kind_of(locate("scenario", source))
