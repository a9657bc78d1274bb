"""`scenario-lab export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    source: Annotated[str, typer.Argument(help="A saved game, a lesson file or a shipped lesson's name.")],
    target: Annotated[
        Path,
        typer.Argument(help="Ends in html, report.html, png, svg, pdf, gif, gpkg, geojson or csv."),
    ],
    side: Annotated[str | None, typer.Option(help="Hold only what this side knew.")] = None,
) -> None:
    """Export a game or a lesson."""
    from lab.core.files import kind_of
    from lab.core.game_file import load_game
    from lab.core.lesson import load_lesson
    from lab.core.shipped import shipped_files
    from lab.export.formats import export_game

    is_lesson = source in shipped_files("lesson") or kind_of(source) == "lesson"
    subject = load_lesson(source) if is_lesson else load_game(source, bots={})
    print(f"Wrote {export_game(subject, target, side)}.")
