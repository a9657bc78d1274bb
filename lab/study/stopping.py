"""Ending a study once it is precise enough."""

import math
from numbers import Real

from lab.base.errors import BadInputError
from lab.study import intervals
from lab.study.effects import effects, responses
from lab.study.result import Job
from lab.study.sampling import SampledCase
from lab.study.standings import Standings

_USUAL_GAMES = 100
# It looks after whole runs of seeds, so where it stops does not depend on which worker finished first.
_FIRST_LOOK, _LOOKS_APART = 20, 10


def _checked(precision: object) -> float:
    if not isinstance(precision, Real) or not 0.01 <= float(precision) <= 0.5:
        raise BadInputError(f"The precision is from 0.01 to 0.5, or 1 to 50 points, and not {precision!r}.")
    return float(precision)


def games_needed(precision: float | None, *, sampled: bool) -> int:
    """Enough for an even game, which takes the most. An effect, being a difference, takes more."""
    if precision is None:
        return _USUAL_GAMES
    games = (12 if sampled else 1) / _checked(precision) ** 2 + _FIRST_LOOK
    return min(50_000, math.ceil(games / _LOOKS_APART) * _LOOKS_APART)


class Stopping:
    def __init__(self, study: Standings, precision: float | None) -> None:
        study.precision = None if precision is None else _checked(precision)
        self._study, self._whole, self._next_look = study, 0, _FIRST_LOOK

    def reached(self) -> bool:
        """If it is, the study is cut to the seeds that were needed."""
        study = self._study
        while study.precision and not study.precise and self._whole < len(study.seeds):
            jobs = [Job(case, study.seeds[self._whole]) for case in range(len(study.cases))]
            if not all(job in study.results or job in study.failed for job in jobs):
                break
            self._whole += 1
            if self._whole in (self._next_look, len(study.seeds)):
                self._next_look += _LOOKS_APART * (1 + self._whole // 200)
                if self._width(study.seeds[: self._whole]) <= study.precision:
                    self._cut(study.seeds[: self._whole])
                    return True
        return False

    def _cut(self, seeds: range) -> None:
        study = self._study
        study.results = {job: each for job, each in study.results.items() if job.seed in seeds}
        study.failed = {job: each for job, each in study.failed.items() if job.seed in seeds}
        study.seeds, study.precise = seeds, True

    def _width(self, seeds: range) -> float:
        """Half the widest interval."""
        study = self._study
        if isinstance(study.cases[0], SampledCase):
            rates = [each for each in responses(study).values() if each.is_rate]
            found = [e.change for rate in rates for e in effects(study, rate, seeds) if e.kind == "main"]
        else:
            found = [
                intervals.rate(winners.count(side), len(winners))
                for each in study.findings()
                if (winners := [result.winner for seed, result in each.results.items() if seed in seeds])
                for side in each.sides
            ]
        return max(((each.high - each.low) / 2 for each in found), default=math.inf)
