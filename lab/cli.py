"""The `scenario-lab` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from lab.core.errors import LabError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
Folder = Annotated[Path, typer.Option(help="Where your notebooks and saves live.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The first port to try.")]
Browser = Annotated[bool, typer.Option(help="Open a browser.")]
HOME = Path("~/ScenarioLab")


@app.callback(invoke_without_command=True)
def open_lab(
    context: typer.Context,
    folder: Folder = HOME,
    port: Port = 8888,
    browser: Browser = True,
) -> None:
    """A wargame laboratory. With no command, opens JupyterLab on the first notebook."""
    if context.invoked_subcommand is None:
        from lab.ui.launch import launch

        launch(folder.expanduser(), port=port, browser=browser)


@app.command()
def play(
    scenario: Annotated[str, typer.Argument(help="A shipped scenario, such as mukden, or a file.")],
    seed: Annotated[int, typer.Option(help="The same seed plays the same game.")] = 0,
    save: Annotated[Path | None, typer.Option(help="Save the finished game to this file.")] = None,
) -> None:
    """Play bot against bot to a result."""
    from lab.core.game import Game
    from lab.core.scenario_file import load_scenario

    loaded = load_scenario(scenario)
    game = Game(loaded, seed, bots=list(loaded.sides))
    with tqdm(
        total=game.rules.length, initial=game.time, desc=loaded.name, unit=game.rules.step_name
    ) as progress:
        while game.outcome is None:
            game.step()
            progress.update()
    winner, reason, score = game.outcome
    result = f"{loaded.sides[winner].name} wins" if winner else "A draw"
    print(f"{result} at {game.rules.clock(game.time)}. {reason}.")
    print(
        "Score: " + ", ".join(f"{loaded.sides[side].name} {points}" for side, points in score.items()) + "."
    )
    if save:
        print(f"Saved as {game.save(save)}.")


@app.command("app")
def classroom(folder: Folder = HOME, port: Port = 8866, browser: Browser = True) -> None:
    """Serve the lab with no code showing, on its start page."""
    from lab.ui.launch import serve_app

    serve_app(folder.expanduser(), port=port, browser=browser)


@app.command()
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


def main() -> None:
    # A console that cannot show a name should still show the result.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="scenario-lab")
    except LabError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
