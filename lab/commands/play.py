"""`scenario-lab play`."""

from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm


def play(
    scenario: Annotated[str, typer.Argument(help="A shipped scenario, such as mukden, or a file.")],
    seed: Annotated[int, typer.Option(help="The same seed plays the same game.")] = 0,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="SIDE=NAME", help="Another bot for a side, such as japan=strategist."),
    ] = None,
    save: Annotated[Path | None, typer.Option(help="Save the finished game to this file.")] = None,
    by_the_book: Annotated[bool, typer.Option("--by-the-book", help="Without our optional rules.")] = False,
) -> None:
    """Play bot against bot to a result."""
    from lab.draw.frame import reason_text, result_text
    from lab.engine.bots import default_bot
    from lab.engine.game import Game
    from lab.engine.registry import find_rules
    from lab.formats.scenario_file import load_scenario
    from lab.study.sides import side_id

    loaded = load_scenario(scenario).by_the_book() if by_the_book else load_scenario(scenario)
    named = {side_id(loaded.sides, side): name for side, _, name in (b.partition("=") for b in bot or [])}
    game = Game(loaded, seed, {**dict.fromkeys(loaded.sides, default_bot(find_rules(loaded.rules))), **named})
    with tqdm(
        total=game.rules.length, initial=game.time, desc=loaded.name, unit=game.rules.step_name
    ) as progress:
        while game.outcome is None:
            game.step()
            progress.update()
    end, score = game.view(), game.outcome.score
    print(f"{result_text(end)} at {game.rules.clock(game.time)}. {reason_text(end)}.")
    print(
        "Score: " + ", ".join(f"{loaded.sides[side].name} {points}" for side, points in score.items()) + "."
    )
    if save:
        print(f"Saved as {game.save(save)}.")
