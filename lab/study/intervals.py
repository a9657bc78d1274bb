"""Estimates with their 95% confidence intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from scipy.special import bdtr, stdtrit

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        """Whether a difference is more than chance would explain."""
        return self.low > 0 or self.high < 0


def rate(hits: int, games: int) -> Estimate:
    """Wilson's score interval, which holds for few games and for rates near 0 or 1."""
    share, weight = hits / games, _Z**2 / games
    centre = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight)
    return Estimate(share, centre - half if hits else 0.0, centre + half if hits < games else 1.0)


def surely_most(hits: int, games: int) -> bool:
    """Whether a fair coin would rarely be so one-sided. Exact, since a verdict in words has no error bar."""
    return bool(bdtr(games - hits, games, 0.5) < 0.025)


def paired_rates(gained: int, lost: int, pairs: int) -> Estimate:
    """A change of rate on the same seeds, by Bonett and Price's adjusted Wald interval."""
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    half = _Z * math.sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return Estimate((gained - lost) / pairs, max(-1.0, up - down - half), min(1.0, up - down + half))


def mean(values: Sequence[float]) -> Estimate:
    """Student's interval. One value says nothing of the spread."""
    count, centre = len(values), fmean(values)
    half = float(stdtrit(count - 1, 0.975)) * stdev(values) / math.sqrt(count) if count > 1 else math.inf
    return Estimate(centre, centre - half, centre + half)
