"""How fast bot games run, in CPU time, beside earlier commits: python -m benchmarks.speed

Each figure comes from a new process. An earlier commit plays its own scenarios, with its own rules and bots.
"""

import io
import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import lab
from benchmarks.generated import generated_battle

_ROOT = Path(__file__).resolve().parents[1]
_RELEASED = ("dac7251", "8f9a2ff")
# Long enough for the armies to meet and fight.
_STEPS = {"realtime": 200, "wego": 8}


class Timing(NamedTuple):
    """`seconds` include those of `setting_up`."""

    seconds: float
    setting_up: float
    steps: int


class Figure(NamedTuple):
    value: float
    note: str = ""


def timed(
    scenario: lab.Scenario, seeds: range, steps: int | None = None, patience: float = math.inf
) -> Timing:
    """Bots play both sides, to the end or for some `steps`, or until play has taken `patience` seconds."""
    assert scenario.params["fog"]
    began, setting_up, played = time.process_time(), 0.0, 0
    for seed in seeds:
        before = time.process_time()
        game = lab.Game(scenario, seed, bots=list(scenario.sides))
        setting_up += time.process_time() - before
        last = scenario.start_time + (steps or game.rules.length)
        # Only a run that may be cut short is played in pieces.
        piece = last if patience == math.inf else max(1, (steps or 0) // 10)
        while game.time < last and not game.outcome and time.process_time() - began - setting_up < patience:
            game.step(min(piece, last - game.time))
        played += game.time - scenario.start_time
    return Timing(time.process_time() - began, setting_up, played)


def whole_game(name: str, games: int, patience: float) -> Figure:
    timing = timed(lab.load_scenario(name), range(games))
    return Figure(timing.seconds / games, f"{timing.steps / games:,.0f} steps a game")


def large_battle(games: int, patience: float) -> Figure:
    timing = timed(generated_battle("realtime", 50, depth=120), range(1), _STEPS["realtime"], patience)
    return Figure(timing.steps / (timing.seconds - timing.setting_up), f"first {timing.steps} s")


def largest_turn(games: int, patience: float) -> Figure:
    timing = timed(generated_battle("wego", 250, depth=120), range(1), _STEPS["wego"], patience)
    return Figure((timing.seconds - timing.setting_up) / timing.steps, f"to turn {timing.steps}")


def scaling(rules: str, games: int, patience: float) -> Figure:
    """The large battle is ten small ones side by side, so it needs fewer seeds."""
    timings = [
        timed(generated_battle(rules, sectors, depth=40), range(seeds), _STEPS[rules])
        for sectors, seeds in ((5, games), (50, max(1, games // 10)))
    ]
    small, large = (1000 * timing.seconds / timing.steps for timing in timings)
    return Figure(large / small, f"{small:.1f} and {large:.0f} ms a step")


class Measure(NamedTuple):
    title: str
    take: Callable[[int, float], Figure]
    target: float
    more_is_better: bool = False

    def slowness(self, value: float, other: float) -> float:
        return other / value if self.more_is_better else value / other


MEASURES = {
    "mukden": Measure("A whole Mukden, CPU s", partial(whole_game, "mukden"), 1),
    "bain-tsagan": Measure("A whole Bain Tsagan, CPU s", partial(whole_game, "bain-tsagan"), 0.4),
    "large": Measure("1,000 units on 60,000 hexes, times real time", large_battle, 60, more_is_better=True),
    "limits": Measure("A turn of 5,000 units on 300,000 hexes, CPU s", largest_turn, 2),
    "scaling-realtime": Measure("Ten times the battle in real time, cost", partial(scaling, "realtime"), 15),
    "scaling-wego": Measure("Ten times the battle in turns, cost", partial(scaling, "wego"), 15),
}
_USUAL = tuple(MEASURES)[:4]
# One turn at the limits can take an earlier commit many minutes. It gets so many times `patience` in all.
_WAIT = 4


def exported(commit: str, folder: Path) -> Path:
    """A commit's code and data, with today's benchmark."""
    command = ["git", "archive", "--format=zip", "-0", "--end-of-options", commit, "lab", "data"]
    archive = subprocess.run(command, cwd=_ROOT, capture_output=True, check=False)
    if archive.returncode:
        raise typer.BadParameter(f"Cannot export {commit}: {archive.stderr.decode().strip()}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    shutil.copytree(_ROOT / "benchmarks", folder / "benchmarks")
    return folder


def figure_in(tree: Path, name: str, games: int, patience: float) -> Figure:
    options = ["--only", name, "--games", str(games), "--patience", str(patience), "--raw"]
    command = [sys.executable, "-m", "benchmarks.speed", *options]
    timeout = _WAIT * patience if name == "limits" and patience < math.inf else None
    return Figure(*json.loads(subprocess.check_output(command, cwd=tree, timeout=timeout)))


def report(name: str, earlier: dict[str, Path], games: int, patience: float) -> None:
    measure, now = MEASURES[name], figure_in(_ROOT, name, games, math.inf)
    verdict = "meets" if measure.slowness(now.value, measure.target) <= 1 else "MISSES"
    print(f"{measure.title}: {now.value:.3g} ({now.note}), which {verdict} the target of {measure.target}")
    for commit, tree in earlier.items():
        try:
            then = figure_in(tree, name, games, patience)
        except subprocess.TimeoutExpired as late:
            print(f"  {commit}: no figure, stopped after {late.timeout:.0f} s on the clock", flush=True)
            continue
        ratio = measure.slowness(then.value, now.value)
        print(f"  {commit}: {then.value:.3g} ({then.note}), {ratio:.2f} times today's cost", flush=True)


def main(
    games: Annotated[int, typer.Option(min=1, help="Seeds of each small battle, from 0 up.")] = 3,
    only: Annotated[list[str] | None, typer.Option(help=f"Any of: {', '.join(MEASURES)}.")] = None,
    against: Annotated[
        list[str] | None, typer.Option(help=f"A commit to compare with. Default: {', '.join(_RELEASED)}.")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Compare with no commit.")] = False,
    patience: Annotated[
        float, typer.Option(min=1, help="CPU seconds after which an earlier commit's large battle stops.")
    ] = 10,
    raw: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    names = only or _USUAL
    if not MEASURES.keys() >= set(names):
        raise typer.BadParameter(f"Choose from: {', '.join(MEASURES)}.")
    if raw:
        assert Path(lab.__file__).resolve().is_relative_to(_ROOT), "Another copy of the lab was imported."
        print(json.dumps(MEASURES[names[0]].take(games, patience)))
        return
    with tempfile.TemporaryDirectory() as folder:
        commits = () if alone else against or _RELEASED
        earlier = {commit: exported(commit, Path(folder, str(i))) for i, commit in enumerate(commits)}
        for name in names:
            report(name, earlier, games, patience)


if __name__ == "__main__":
    typer.run(main)
