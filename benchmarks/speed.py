"""How fast bot games run, in CPU time, with fog and supply on: python -m benchmarks.speed"""

import time
from typing import Annotated, NamedTuple

import typer

import lab
from benchmarks.generated import generated_battle

# Long enough for the armies to meet and fight.
_SCALING_STEPS = {"realtime": 200, "wego": 8}
_SCALING_SECTORS = 5


class Timing(NamedTuple):
    seconds: float
    steps: int
    orders: int


def timed(scenario: lab.Scenario, seeds: range, steps: int | None = None) -> Timing:
    """Bots play both sides, to the end or for some `steps`. Setting up each game is counted too."""
    assert scenario.params["fog"]
    seconds, played, orders = 0.0, 0, 0
    for seed in seeds:
        began = time.process_time()
        game = lab.Game(scenario, seed, bots=list(scenario.sides))
        game.step(steps or game.rules.length)
        seconds += time.process_time() - began
        played += game.time - scenario.start_time
        orders += sum(len(moment.orders) for moment in game.history.moments)
    return Timing(seconds, played, orders)


def _verdict(met: bool, target: str) -> str:
    return f"({'meets' if met else 'MISSES'} the target of {target})"


def _size(scenario: lab.Scenario) -> str:
    return f"{len(scenario.units):,} units on {scenario.board.grid.size:,} hexes"


def battles(seeds: range) -> None:
    mukden = timed(lab.load_scenario("mukden"), seeds)
    rate = mukden.steps / mukden.seconds
    print(f"Mukden: {rate:,.0f} game seconds a CPU second {_verdict(rate >= 1000, '1,000')}")
    steppe = timed(lab.load_scenario("bain-tsagan"), seeds)
    each = 23 * steppe.seconds / steppe.steps
    print(f"Bain Tsagan: {each:.2f} CPU seconds for 23 turns {_verdict(each <= 0.5, '0.5')}")


def scaling(seeds: range) -> None:
    for rules, steps in _SCALING_STEPS.items():
        small, large = (generated_battle(rules, _SCALING_SECTORS * times, depth=40) for times in (1, 10))
        # The large battle is ten small ones side by side, so it needs fewer seeds.
        timings = timed(small, seeds, steps), timed(large, seeds[: max(1, len(seeds) // 10)], steps)
        base, cost = (1000 * timing.seconds / timing.steps for timing in timings)
        print(
            f"{rules}: {base:.2f} ms a step for {_size(small)}, and {cost:.1f} ms for {_size(large)}: "
            f"{cost / base:.1f} times as much {_verdict(cost <= 15 * base, '15')}"
        )


def turn_orders(seeds: range) -> None:
    scenario = generated_battle("wego", 5, width=5, depth=25)
    timing = timed(scenario, seeds)
    print(
        f"wego, {_size(scenario)}: {timing.orders / timing.seconds:,.0f} unit orders chosen, checked and "
        f"resolved a CPU second; {1000 * timing.seconds / timing.steps:.1f} ms a turn"
    )


MEASURES = {"battles": battles, "scaling": scaling, "orders": turn_orders}


def main(
    games: Annotated[int, typer.Option(min=1, help="Seeds, from 0 up.")] = 20,
    only: Annotated[str | None, typer.Option(help=f"One of: {', '.join(MEASURES)}.")] = None,
) -> None:
    if only not in (None, *MEASURES):
        raise typer.BadParameter(f"Choose from: {', '.join(MEASURES)}.")
    for name in [only] if only else MEASURES:
        MEASURES[name](range(games))


if __name__ == "__main__":
    typer.run(main)
