"""`scenario-lab study`."""

import json
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from lab.base.errors import BadInputError

_INTERRUPTED = 130


def _repeatable(form: str, text: str) -> Any:
    return typer.Option(metavar=form, help=f"{text} Can be repeated.")


def study(
    scenarios: Annotated[
        list[str], typer.Argument(help="A shipped scenario, such as mukden, or a file. Several are compared.")
    ],
    games: Annotated[
        int | None, typer.Option(help="Games for each combination of what is varied. By default, 100.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The first seed.")] = 0,
    vary: Annotated[list[str] | None, _repeatable("NAME=A,B", "Values of a parameter to try.")] = None,
    remove: Annotated[list[str] | None, _repeatable("WHO", "Try without a formation or unit.")] = None,
    strengthen: Annotated[list[str] | None, _repeatable("WHO=FACTOR", "Try one stronger or weaker.")] = None,
    delay: Annotated[list[str] | None, _repeatable("WHO=STEPS", "Try one seconds or turns late.")] = None,
    bot: Annotated[list[str] | None, _repeatable("SIDE=NAME", "Another bot for a side.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes to use. By default, one a core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for the results. By default, a new one.")
    ] = None,
    save_game: Annotated[list[int] | None, _repeatable("ROW", "Also save a row as a game.")] = None,
    by_the_book: Annotated[bool, typer.Option("--by-the-book", help="Without our optional rules.")] = False,
    ranges: Annotated[
        list[str] | None,
        typer.Option("--range", metavar="NAME=LOW,HIGH", help="A parameter to rank. Can be repeated."),
    ] = None,
    precision: Annotated[float | None, typer.Option(help="Stop at this precision, such as 0.05.")] = None,
) -> None:
    """Play many bot games and report who wins. Run the same command again to resume it."""
    from lab.base.paths import as_path
    from lab.formats.scenario_file import load_scenario
    from lab.study.study import plan_study

    loaded = {name: load_scenario(name) for name in scenarios}
    loaded = {name: each.by_the_book() if by_the_book else each for name, each in loaded.items()}
    factors = _factors(vary or [], remove or [], strengthen or [], delay or [])
    made = plan_study(
        loaded if len(loaded) > 1 else loaded[scenarios[0]],
        games,
        seed,
        vary=factors or None,
        ranges=dict(map(_range, ranges)) if ranges else None,
        bots=dict(_split(text, "--bot SIDE=NAME") for text in bot or []),
        precision=precision,
    )
    stem = Path(scenarios[0]).name.partition(".")[0]
    # `as_path` takes a file's path, and the folder may be ".".
    journal = as_path((out or Path(f"{stem}-study-{made.fingerprint[:6]}")) / "study.jsonl")
    folder = journal.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"Cannot make the folder {folder}: {error.strerror}. Give another --out."
        ) from None
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"\n{message}", file=sys.stderr)
        made.keep_in(journal)
        made.resume(workers=workers, scheduler=scheduler)
    print(made, end="\n\n")
    print(f"A row a game: {made.to_csv(folder / 'games.csv')}")
    if made.done < made.total:
        raise typer.Exit(_INTERRUPTED)
    print(f"Charts and map: {made.to_html(folder / 'report.html')}")
    for row in save_game or []:
        print(f"Row {row}: {made.game(row).save(folder / f'row-{row}.game.json')}")
    if made.failed:
        raise typer.Exit(1)


def _factors(vary: list[str], remove: list[str], strengthen: list[str], delay: list[str]) -> dict[str, Any]:
    """Changes to one formation are alternatives, beside the formation as it is."""
    from lab.study import changes

    factors: dict[str, list[Any]] = {}
    for text in vary:
        name, values = _split(text, "--vary NAME=A,B")
        factors.setdefault(name, []).extend(_values(values))
    for who in remove:
        factors.setdefault(who, [None]).append(changes.remove(who))
    makers: dict[str, tuple[list[str], Callable[..., changes.Change]]] = {
        "--strengthen WHO=FACTOR": (strengthen, changes.strengthen),
        "--delay WHO=STEPS": (delay, changes.delay),
    }
    for form, (texts, make) in makers.items():
        for who, amounts in (_split(text, form) for text in texts):
            factors.setdefault(who, [None]).extend(make(who, amount) for amount in _values(amounts))
    return factors


def _range(text: str) -> tuple[str, Any]:
    """Two numbers are its ends, and anything else its values."""
    name, given = _split(text, "--range NAME=LOW,HIGH")
    values = _values(given)
    return name, tuple(values) if [type(value) in (int, float) for value in values] == [True] * 2 else values


def _split(text: str, form: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.rpartition("="))
    if not name or not value:
        raise BadInputError(f"Cannot read {text!r}. Write {form}.")
    return name, value


def _values(text: str) -> list[Any]:
    """JSON, or else words between commas."""
    try:
        return list(json.loads(f"[{text}]"))
    except (ValueError, RecursionError):
        return [_value(word.strip()) for word in text.split(",")]


def _value(word: str) -> Any:
    try:
        return json.loads({"on": "true", "off": "false", "none": "null"}.get(word.lower(), word.lower()))
    except (ValueError, RecursionError):
        return word
