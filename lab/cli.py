"""The `scenario-lab` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from lab.core.errors import LabError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def open_lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Option(help="Where your notebooks and saves live.")] = Path(
        "~/ScenarioLab"
    ),
    port: Annotated[int, typer.Option(min=0, max=65535, help="The first port to try.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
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
