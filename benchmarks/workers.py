"""What a second worker gains, against a pure CPU loop's gain: python -m benchmarks.workers

A study is timed from its call to its return, so starting and stopping its workers counts against it.
It needs a quiet machine with two cores, and Linux or macOS for the memory figure.
"""

import resource
import sys
import time
from typing import Annotated

import loky
import typer

import lab

_LEAST_SHARE, _MOST_MEGABYTES = 0.9, 300
_LOOPS, _LOOP_LENGTH = 20, 5_000_000


def spin(length: int) -> int:
    total = 0
    for number in range(length):
        total += number * number % 7
    return total


def loop_seconds(workers: int) -> float:
    with loky.ProcessPoolExecutor(workers) as pool:
        list(pool.map(spin, [_LOOP_LENGTH] * workers))
        began = time.perf_counter()
        list(pool.map(spin, [_LOOP_LENGTH] * _LOOPS))
        return time.perf_counter() - began


def timed_study(scenario: lab.Scenario, games: int, workers: int) -> tuple[float, lab.Study]:
    began = time.perf_counter()
    study = lab.run_study(scenario, games, workers=workers, progress=False)
    return time.perf_counter() - began, study


def peak_megabytes() -> float:
    """Of the largest worker that has ended."""
    return (
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        * (1 if sys.platform == "darwin" else 1024)
        / 1e6
    )


def main(
    games: Annotated[int, typer.Option(min=2, help="Games of each battle, on one worker and on two.")] = 40,
    battle: Annotated[list[str] | None, typer.Option(help="Only this scenario.")] = None,
) -> None:
    met = True
    for name in battle or ["bain-tsagan", "mukden"]:
        scenario = lab.load_scenario(name)
        # Each study runs next to its loop, so that both meet the machine in the same state.
        (one, alone), loop_one = timed_study(scenario, games, 1), loop_seconds(1)
        loop_two, (two, together) = loop_seconds(2), timed_study(scenario, games, 2)
        assert alone.complete
        assert alone.results == together.results
        gain, loop_gain, peak = one / two, loop_one / loop_two, peak_megabytes()
        met &= gain / loop_gain >= _LEAST_SHARE and peak < _MOST_MEGABYTES
        print(
            f"{name}: {games} games in {one:.1f} s on one worker and {two:.1f} s on two, "
            f"a gain of {gain:.2f}×: {gain / loop_gain:.0%} of the loop's {loop_gain:.2f}× "
            f"(target {_LEAST_SHARE:.0%}). Largest worker so far: {peak:.0f} MB (limit {_MOST_MEGABYTES})."
        )
    raise typer.Exit(not met)


if __name__ == "__main__":
    typer.run(main)
