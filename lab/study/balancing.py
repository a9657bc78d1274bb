"""Balance it for me: a search for the values that give an even game, or games like the record."""

from __future__ import annotations

import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Generator, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from html import escape
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from lab.base.errors import BadInputError, LabError, LabWarning, unknown, whole_number
from lab.base.paths import as_path, writing
from lab.base.words import as_subject
from lab.scenario.scenario import Scenario
from lab.study.cases import MAX_CASES, Bots, Case
from lab.study.design import Design
from lab.study.findings import Finding
from lab.study.ranges import Choices, changed, described, is_given, read_ranges, unit_of
from lab.study.record import compare
from lab.study.standings import seeds_from
from lab.study.study import Study

if TYPE_CHECKING:
    from pandas import DataFrame

GOALS = ("even", "record")
Values = Mapping[str, Any]
_NOT_EVEN = "That is not even. More trials or wider ranges may do better."
_TRIAL_GAMES, _CHECK_GAMES = 10, 100
# Trials are played so many at a time, whatever the machine, so that the search is the same everywhere.
_BATCH = 6
# The best few trials owe something to luck, so they play again, so many times as long.
_FINALISTS, _FINAL_LENGTH = 4, 4
# A change is dropped if the goal is missed by no more than this without it.
_NEEDLESS = 0.03
_MOST_MISHAPS = 5


def balance(
    scenario: Scenario,
    ranges: Mapping[str, Any],
    goal: str = "even",
    *,
    trials: int = 30,
    games: int = _TRIAL_GAMES,
    check: int = _CHECK_GAMES,
    seed: int = 0,
    bots: Bots | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    path: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Balance:
    """Search `ranges`, which are as in `run_study`, for an "even" game or for the "record".

    It plays `games` games for each of `trials` sets of values, drops needless changes from the best, and
    sets that against the scenario as it is in `check` games on fresh seeds. `path` is a folder that keeps
    the games. The other options are those of `run_study`.
    """
    search = Balance(scenario, ranges, goal, trials=trials, games=games, check=check, seed=seed, bots=bots)
    if path is not None:
        search.keep_in(path)
    return search.resume(executor, workers=workers, scheduler=scheduler, progress=progress)


def miss(finding: Finding, goal: str) -> float:
    """From 0 up: how far the worse win rate is from a half, or how many games are unlike the record."""
    if not finding.results:
        return 1.0
    if goal == "even":
        return max(abs(finding.wins(side) / len(finding.results) - 0.5) for side in finding.sides)
    # Each kind of fact counts alike, or a record's many positions would drown who won.
    by_kind = defaultdict(list)
    for row in compare(finding):
        by_kind[row.kind].append(row.matching or 0)
    return 1 - fmean(map(fmean, by_kind.values()))


class Balance:
    """A search, as a series of studies. Once it is `complete` it has `values`, `changes` and a `check`."""

    def __init__(
        self,
        scenario: Scenario,
        ranges: Mapping[str, Any],
        goal: str,
        *,
        trials: int,
        games: int = _TRIAL_GAMES,
        check: int = _CHECK_GAMES,
        seed: int,
        bots: Bots | None,
    ) -> None:
        self.ranges = read_ranges(scenario, ranges)
        if given := [name for name in self.ranges if is_given(scenario, name)]:
            raise BadInputError(f"The rule book gives {given[0]}, so the search may not change it.")
        if goal not in GOALS:
            raise unknown("goal", goal, GOALS)
        if goal == "record" and not scenario.record:
            raise BadInputError("This scenario has no record to aim at. Give it one with add_fact.")
        if not 0 < whole_number(trials, "The number of trials") <= MAX_CASES:
            raise BadInputError(f"A search has from 1 to {MAX_CASES} trials, not {trials}.")
        self.goal, self._original, self._bots, self._count = goal, scenario.copy(), bots, trials
        self._trial_seeds = seeds_from(seed, games, trials + _FINAL_LENGTH * (_FINALISTS + 1))
        self._final_seeds = seeds_from(self._trial_seeds.stop, games * _FINAL_LENGTH)
        self._check_seeds = seeds_from(self._final_seeds.stop, check, 2)
        self.values: dict[str, Any] = {}
        self.check: Study | None = None
        self.stage = ""
        self._tried: list[tuple[Values, float]] = []
        self._folder: Path | None = None
        self._played: list[Study] = []
        self._steps = self._search()
        self._study: Study | None = next(self._steps)

    @property
    def complete(self) -> bool:
        return self._study is None

    @property
    def done(self) -> int:
        return sum(study.done for study in [*self._played, self._study] if study)

    @property
    def total(self) -> int:
        """The most games that it may take."""
        finals = (_FINALISTS + 1 + len(self.ranges)) * len(self._final_seeds)
        most = self._count * len(self._trial_seeds) + finals + 2 * len(self._check_seeds)
        return self.done if self.complete else most

    def mishaps(self) -> list[str]:
        return [line for study in self._played for line in study.mishaps()][:_MOST_MISHAPS]

    def _search(self) -> Generator[Study, None, None]:
        """Each study is played before this goes on."""
        yield from self._try_values()
        self.stage = "Playing the best again"
        finalists = [{}, *(values for values, _ in sorted(self._tried, key=lambda t: t[1])[:_FINALISTS])]
        misses = yield from self._misses(finalists, self._final_seeds)
        least = min(misses)
        best = {} if misses[0] <= least + _NEEDLESS else dict(finalists[misses.index(least)])
        self.stage = "Dropping needless changes"
        for name in list(best):
            fewer = {key: value for key, value in best.items() if key != name}
            if fewer and (yield from self._misses([fewer], self._final_seeds))[0] <= least + _NEEDLESS:
                best = fewer
        self.stage = "Checking on fresh seeds"
        cases = [self._case("as it is", {}), *([self._case("with the changes", best)] if best else [])]
        check = Study(Design(cases, self._bots), len(self._check_seeds), self._check_seeds.start)
        yield check
        self.values, self.check, self.stage = best, check, ""

    def _try_values(self) -> Generator[Study, None, None]:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self.stage = "Trying values"
        sampler = optuna.samplers.TPESampler(seed=self._trial_seeds.start % 2**32, constant_liar=True)
        search = optuna.create_study(sampler=sampler)
        for first in range(0, self._count, _BATCH):
            trials = [search.ask() for _ in range(min(_BATCH, self._count - first))]
            batch = [self._suggested(trial) for trial in trials]
            misses = yield from self._misses(batch, self._trial_seeds)
            for trial, values, missed in zip(trials, batch, misses, strict=True):
                search.tell(trial, missed)
                self._tried.append((values, missed))

    def _suggested(self, trial: Any) -> Values:
        """Only the values that are a change."""
        values = {
            name: trial.suggest_categorical(name, list(each.levels))
            if isinstance(each, Choices)
            else each.at(trial.suggest_float(name, 0, 1))
            for name, each in self.ranges.items()
        }
        return {name: value for name, value in values.items() if value != self.ranges[name].now}

    def _misses(self, batch: list[Values], seeds: range) -> Generator[Study, None, list[float]]:
        """Values that cannot go together, such as removing a force and strengthening it, miss by all."""
        cases = {}
        for number, values in enumerate(batch):
            with suppress(BadInputError):
                cases[number] = self._case(f"trial {number + 1}", values)
        misses = {}
        if cases:
            study = Study(Design(list(cases.values()), self._bots), len(seeds), seeds.start)
            study.name = self.stage
            yield study
            misses = {n: miss(finding, self.goal) for n, finding in zip(cases, study.findings(), strict=True)}
        return [misses.get(number, 1.0) for number in range(len(batch))]

    def _case(self, name: str, values: Values) -> Case:
        scenario = changed(self._original, self.ranges, values)
        scenario.mission = None
        return Case({"variant": name}, scenario, title=name.capitalize())

    def keep_in(self, folder: str | os.PathLike[str]) -> None:
        """Take the games that this folder holds, and add to it those that finish."""
        self._folder = as_path(Path(folder, "games")).parent
        with writing(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._keep()
        while self._study and self._study.complete:
            self._go_on(self._study)

    def _keep(self) -> None:
        if self._folder and self._study:
            self._study.keep_in(self._folder / self._study.file_name)

    def _go_on(self, played: Study) -> None:
        self._study = next(self._steps, None)
        self._played.append(played)
        self._keep()

    def play(self, stop: threading.Event, executor: Executor | None = None, **options: Any) -> None:
        """As `resume`, until `stop` is set. Another thread may read the search meanwhile."""
        while (study := self._study) and not stop.is_set():
            study.play(stop, executor, **options)
            if study.results and study.done == study.total:
                self._go_on(study)
            elif not stop.is_set():
                raise LabError("\n".join(["The search stopped, and keeps its games.", *study.mishaps()]))

    def resume(self, executor: Executor | None = None, *, progress: bool = True, **options: Any) -> Balance:
        """Go on with a search that was interrupted."""
        try:
            self.play(threading.Event(), executor, progress=progress, **options)
        except KeyboardInterrupt:
            message = f"The search was interrupted after {self.done} games. Call its resume() to go on."
            warnings.warn(message, LabWarning, stacklevel=3)
        if mishaps := self.mishaps():
            warnings.warn("\n".join(mishaps), LabWarning, stacklevel=3)
        return self

    @property
    def changes(self) -> list[str]:
        """As in "Sight: 3 → 5"."""
        lines = []
        for name, value in self.values.items():
            # "Delayed by 0" would say nothing.
            now = None if unit_of(self._original, self.ranges[name]) else self.ranges[name].now
            lines.append(described(self._original, self.ranges, name, [now] * (now is not None) + [value]))
        return lines

    @property
    def scenario(self) -> Scenario:
        """A copy of the scenario, with the changes."""
        if not self.complete:
            raise BadInputError("The search has not finished. Call its resume().")
        return changed(self._original, self.ranges, self.values)

    @property
    def trials(self) -> DataFrame:
        """A row a trial: its values, and by how much it missed the goal."""
        import pandas as pd

        now = {name: each.now for name, each in self.ranges.items()}
        return pd.DataFrame([{**now, **values, "miss": missed} for values, missed in self._tried])

    @property
    def verdict(self) -> str:
        """What the check on fresh seeds found, which may be that the search failed."""
        if self.check is None:
            return f"The search has played {self.done} games, and has not finished."
        before, after = self.check.findings()[0], self.check.findings()[-1]
        lead = f"In {len(after.results)} fresh games"
        if not self.values:
            lead = f"No change did clearly better. As it is, in {len(after.results)} fresh games"
        if self.goal == "record":
            was = f", against {1 - miss(before, self.goal):.0%} as it is" * bool(self.values)
            return f"{lead}, the match to the record is {1 - miss(after, self.goal):.0%}{was}."
        side = max(after.sides, key=after.wins)
        rate = after.rate(side)
        was = f", against {before.rate(side).value:.0%} as it is" * bool(self.values)
        name = as_subject(after.sides[side].name)
        even = all(after.rate(each).low <= 0.5 <= after.rate(each).high for each in after.sides)
        return (
            f"{lead}, {name} won {rate.value:.0%} (95%: {rate.low:.0%} to {rate.high:.0%})"
            f"{was}. {'That is even, as far as they can tell.' if even else _NOT_EVEN}"
        )

    def __str__(self) -> str:
        return "\n".join([*self.changes, self.verdict])

    def __repr__(self) -> str:
        return f"<Balance of {self._original.name!r}: {self.done} of {self.total} games>"

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(line)}</li>" for line in self.changes)
        words = (
            f'<div class="tex2jax_ignore mathjax_ignore"><ul>{items}</ul><p>{escape(self.verdict)}</p></div>'
        )
        return words + (self.check._repr_html_() if self.check else "")
