"""A sampled study: each game has values of its own, drawn from the ranges."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lab.engine.game import Game
from lab.scenario.scenario import Scenario
from lab.study.cases import Bots, Case
from lab.study.ranges import Ranges, changed, read_ranges

# So many seeds share a Latin hypercube. A seed's values then stay the same however long the study grows.
_BLOCK = 32


@dataclass(frozen=True, kw_only=True)
class SampledCase(Case):
    """`shares` says, by block of seeds, how far along each range each game is."""

    ranges: Ranges
    shares: Mapping[int, Any]

    def values(self, seed: int) -> dict[str, Any]:
        block, row = divmod(seed, _BLOCK)
        shares = self.shares[block][row].tolist()
        return {name: each.at(share) for (name, each), share in zip(self.ranges.items(), shares, strict=True)}

    def functions(self) -> Any:
        return list(self.ranges.items())

    def check(self, bots: Bots) -> None:
        Game(self.scenario, 0, self.bots(bots))

    def start(self, seed: int, bots: Bots) -> Game:
        return Game(changed(self.scenario, self.ranges, self.values(seed)), seed, self.bots(bots))


def sampled_case(scenario: Scenario, given: Any, seeds: range) -> SampledCase:
    from SALib.sample import latin

    ranges, scenario = read_ranges(scenario, given), scenario.copy()
    scenario.mission = None
    problem = {"num_vars": len(ranges), "names": list(ranges), "bounds": [[0, 1]] * len(ranges)}
    shares = {
        block: latin.sample(problem, _BLOCK, seed=np.random.default_rng(block % 2**64))
        for block in range(seeds[0] // _BLOCK, seeds[-1] // _BLOCK + 1)
    }
    return SampledCase({}, scenario, title="Over all the ranges", ranges=ranges, shares=shares)
