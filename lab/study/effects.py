"""What matters most: the effect of each thing that a study changed, with the others held level.

A game is one noisy reading, and Sobol's indices would need thousands. So the effects are contrasts, fitted
together by least squares, which a few hundred games settle and which are in the measure's own units.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from lab.base.errors import unknown
from lab.base.words import capital, possessive
from lab.board.hexes import Floats
from lab.study.findings import MEASURES, figure, points
from lab.study.intervals import Interval
from lab.study.ranges import Choices, Range, unit_of
from lab.study.result import Result
from lab.study.sampling import SampledCase
from lab.study.standings import Standings

METHOD = (
    "An effect compares the games in the upper half of a range with those in the lower, or a choice with the "
    "first. The intervals allow for how many things were tried. Two things are listed together only if one "
    "clearly changes the other's effect."
)
_SPARE_GAMES = 10
_MOST_NAMED = 3


class Response(NamedTuple):
    """What is to be explained."""

    title: str
    read: Callable[[Result], float | None]
    is_rate: bool = False

    def spoken(self, change: float) -> str:
        return points(change) if self.is_rate else figure(change, sign=True)


class Effect(NamedTuple):
    """`kind` is "main", "interaction", or "middle" for a range whose middle differs from both its ends."""

    factor: str
    other: str | None
    kind: str
    label: str
    change: Interval


class _Contrast(NamedTuple):
    factor: str
    label: str
    codes: Floats


def responses(study: Standings) -> dict[str, Response]:
    """By name: each side for its win rate, and the columns of the table of games."""
    found = {}
    owners = {side: capital(possessive(record.name)) for side, record in study.plan.sides.items()}
    for side, owner in owners.items():
        found[side] = Response(f"{owner} win rate", _reader("winner", side), is_rate=True)
    for measure in MEASURES:
        for side, owner in owners.items():
            found[f"{measure}_{side}"] = Response(f"{owner} {measure}", _reader(measure, side))
    found["time"] = Response("Length of the game", lambda result: result.time)
    return found | {name: Response(name, _reader("measures", name)) for name in study.plan.measures}


def _reader(field: str, key: str) -> Callable[[Result], float | None]:
    if field == "winner":
        return lambda result: result.winner == key
    return lambda result: getattr(result, field).get(key)


def response_called(study: Standings, name: str | None) -> Response:
    """By default, the first side's win rate."""
    found = responses(study)
    named = {record.name: found[side] for side, record in study.plan.sides.items()} | found
    if name is not None and (not isinstance(name, str) or name not in named):
        raise unknown("measure", name, found)
    return next(iter(found.values())) if name is None else named[name]


def effects(study: Standings, response: Response, seeds: range | None = None) -> list[Effect]:
    """The largest first, and unclear interactions last. It takes some more games than effects to have any."""
    read = {job: response.read(result) for job, result in sorted(study.results.copy().items())}
    jobs = [job for job, value in read.items() if value is not None and job.seed in (seeds or study.seeds)]
    values = [study.cases[job.case].values(job.seed) for job in jobs]
    mains, middles = _contrasts(study, values)
    if not mains or len(jobs) < len(mains) + _SPARE_GAMES:
        return []
    fit = _Fit(np.array([read[job] for job in jobs], float), mains, [job.seed for job in jobs], response)
    found = [Effect(each.factor, None, "main", each.label, fit.main(i)) for i, each in enumerate(mains)]
    pairs = [(a, b) for a, b in combinations(mains, 2) if a.factor != b.factor]
    tried = len(pairs) + len(middles)
    for a, b in pairs:
        # Doubled, so that as is usual its effect is half the change that one makes to the other's.
        change = fit.added(2 * (a.codes - a.codes.mean()) * (b.codes - b.codes.mean()), tried)
        found.append(Effect(a.factor, b.factor, "interaction", f"{a.label}, together with {b.label}", change))
    found += [
        Effect(each.factor, None, "middle", each.label, fit.added(each.codes, tried)) for each in middles
    ]
    known = (each for each in found if np.isfinite(each.change.low))
    return sorted(known, key=lambda each: (not _is_shown(each), -abs(each.change.value)))


def _contrasts(study: Standings, rows: list[Mapping[str, Any]]) -> tuple[list[_Contrast], list[_Contrast]]:
    first, mains, middles = study.cases[0], [], []
    for name, each in _ranges(study):
        values, heading = [row[name] for row in rows], first.heading(name)
        if isinstance(each, Choices):
            base, *others = each.levels
            for level in others:
                label = f"{heading}{each.spoken(level)}, against {each.spoken(base)}"
                mains.append(_Contrast(name, label, np.array([value == level for value in values], float)))
            continue
        along = (np.array(values, float) - each.low) / (each.high - each.low) - 0.5
        label = f"{heading}{each.spoken(each.low)} to {each.high:g}{unit_of(first.scenario, each)}"
        mains.append(_Contrast(name, label, np.sign(along.round(9)) / 2))
        middles.append(_Contrast(name, f"{label}, its middle", (abs(along) < 0.25).astype(float)))
    return mains, middles


def _ranges(study: Standings) -> Iterator[tuple[str, Range | Choices]]:
    first = study.cases[0]
    if isinstance(first, SampledCase):
        yield from first.ranges.items()
    for name in first.varied:
        yield name, Choices(dict.fromkeys(case.varied[name] for case in study.cases), name, None)


class _Fit:
    """Its errors are the sandwich kind (HC3), summed by seed, since games that share a seed share luck."""

    def __init__(self, y: Floats, mains: list[_Contrast], seeds: list[int], response: Response) -> None:
        self._x = np.column_stack([*(each.codes for each in mains), np.ones(len(y))])
        self._weights, self._y = np.linalg.pinv(self._x), y
        self._left = y - self._x @ (self._weights @ y)
        self._leverage = np.einsum("ij,ji->i", self._x, self._weights)
        self._seeds = np.unique(seeds, return_inverse=True)[1]
        # Games that all end alike have no scatter, yet 3 in each half's n could have gone otherwise.
        self._least = 6 / len(y) * (1 if response.is_rate else float(np.ptp(y)))

    def main(self, index: int) -> Interval:
        weights = self._weights[index]
        if not np.isclose(weights @ self._x[:, index], 1):
            return _UNKNOWN
        return self._interval(weights, self._left, self._leverage, len(self._weights) - 1)

    def added(self, codes: Floats, tried: int) -> Interval:
        """The effect of one more contrast, beside the main ones."""
        own = codes - self._x @ (self._weights @ codes)
        if (size := own @ own) < 1e-9:
            return _UNKNOWN
        weights = own / size
        left = self._left - own * (weights @ self._y)
        return self._interval(weights, left, self._leverage + own * weights, tried)

    def _interval(self, weights: Floats, left: Floats, leverage: Floats, tried: int) -> Interval:
        from scipy.special import stdtrit

        by_seed = np.bincount(self._seeds, weights * left / np.maximum(1 - leverage, 0.01))
        if len(by_seed) < 2:
            return _UNKNOWN
        value = float(weights @ self._y)
        half = float(stdtrit(len(by_seed) - 1, 1 - 0.025 / tried) * np.linalg.norm(by_seed))
        half = max(half, self._least, 1e-9)
        return Interval(value, value - half, value + half)


_UNKNOWN = Interval(0, -np.inf, np.inf)


def _is_shown(effect: Effect) -> bool:
    return effect.kind == "main" or effect.change.clear


def worth_showing(found: list[Effect]) -> list[Effect]:
    return list(filter(_is_shown, found))


def conclusion(found: list[Effect], response: Response) -> str:
    if not found:
        return "Too few games to rank anything."
    unit, clear = " points" * response.is_rate, [each for each in found if each.change.clear]
    if not any(abs(each.change.value) > 1e-9 for each in found):
        return f"{response.title}: no change made any difference. Try wider ranges, or another measure."
    if not clear:
        most = max(max(-e.change.low, e.change.high) for e in found if e.kind == "main")
        size = response.spoken(most).removeprefix("+")
        return f"{response.title}: nothing moves it clearly. Effects of up to {size}{unit} could be hidden."
    named = [f"{each.label} ({response.spoken(each.change.value)}{unit})" for each in clear[:_MOST_NAMED]]
    # It may end in its unit, as in "Capture of Mukden, in seconds".
    return f"{response.title}{',' * (', in ' in response.title)} depends most on {'; then on '.join(named)}."
