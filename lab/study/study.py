"""A study: the same seeds played in each of several cases, and what came of them."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from lab.base.errors import BadInputError, LabError, LabWarning, whole_number
from lab.base.paths import write_bytes
from lab.engine.game import Game
from lab.scenario.scenario import Scenario
from lab.study import tables
from lab.study.cases import Bots, Case, make_cases
from lab.study.chances import along_the_game
from lab.study.design import Design
from lab.study.effects import effects, response_called, worth_showing
from lab.study.findings import Finding
from lab.study.fingerprint import fingerprint
from lab.study.measures import Measure
from lab.study.pools import ExecutorPool, LocalPool, Pool
from lab.study.progress import progress_bar
from lab.study.result import Failure, Job, Result
from lab.study.resume_file import ResumeFile
from lab.study.sampling import sampled_case
from lab.study.standings import Standings, seeds_from
from lab.study.stopping import Stopping, games_needed

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

MAX_WORKERS = 512


def run_study(
    scenario: Scenario | Mapping[str, Scenario],
    games: int | None = None,
    seed: int = 0,
    vary: Mapping[str, Any] | None = None,
    bots: Bots | None = None,
    executor: Executor | None = None,
    *,
    ranges: Mapping[str, Any] | None = None,
    measures: Mapping[str, Measure] | None = None,
    precision: float | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    path: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Study:
    """Play `games` games, by default 100, on the seeds from `seed` up, for each combination of `vary`.

    `vary` maps a parameter to its values, or any name to changes: those of `lab.study`, functions that edit
    a scenario, and None for no change. `bots` replaces the default bot of a side. The games run on all
    cores, or on `workers` of them, an `executor` or a Dask `scheduler`. Finished games are kept in the file
    `path`, and the same call plays only what that lacks. If interrupted, it returns the study so far.

    With `ranges` in place of `vary`, each game draws its own values: from a pair (low, high), a list or a
    `Range`. `measures` names functions that read a number from a finished game. With a `precision` such as
    0.05, it stops once the win rates, or the effects of ranges, are known so well, and `games` is the most.
    """
    study = plan_study(
        scenario, games, seed, vary=vary, ranges=ranges, bots=bots, measures=measures, precision=precision
    )
    if path is not None:
        study.keep_in(path)
    return study.resume(executor, workers=workers, scheduler=scheduler, progress=progress)


def plan_study(
    scenario: Scenario | Mapping[str, Scenario],
    games: int | None,
    seed: int,
    *,
    vary: Mapping[str, Any] | None = None,
    ranges: Mapping[str, Any] | None = None,
    bots: Bots | None = None,
    measures: Mapping[str, Measure] | None = None,
    precision: float | None = None,
) -> Study:
    """The study, with no game played yet."""
    games = games_needed(precision, sampled=ranges is not None) if games is None else games
    if ranges is None:
        cases = make_cases(scenario, vary)
    elif vary is None:
        cases = [sampled_case(cast(Scenario, scenario), ranges, seeds_from(seed, games))]
    else:
        raise BadInputError("Give either vary or ranges. A range can be a list of values too.")
    return Study(Design(cases, bots, measures), games, seed, precision)


class Study(Standings):
    """A row is a game. Rows are numbered by case and then by seed, whichever have finished."""

    def __init__(self, plan: Design, games: int, seed: int, precision: float | None = None) -> None:
        super().__init__(plan, games, seed)
        self._stopping = Stopping(self, precision)
        self._resume_file: ResumeFile | None = None

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.plan, self.seeds.start)

    @property
    def file_name(self) -> str:
        """For a folder of many studies' games."""
        return f"{self.fingerprint[:16]}.jsonl"

    def keep_in(self, path: str | os.PathLike[str]) -> None:
        """Take the games that this file holds, and add to it those that finish."""
        resume_file = ResumeFile(path, self.name, self.fingerprint)
        held = resume_file.open()
        for job in sorted(self.results.keys() - held.keys()):
            resume_file.add(job, self.results[job])
        for job in self._missing():
            if job in held and _fits(held[job], self.cases[job.case]):
                self.results[job] = held[job]
        self._resume_file = resume_file
        self._stopping.reached()

    def resume(
        self,
        executor: Executor | None = None,
        *,
        workers: int | None = None,
        scheduler: Any = None,
        progress: bool = True,
    ) -> Study:
        """Play the games that have no result yet, failed ones included."""
        try:
            self.play(threading.Event(), executor, workers=workers, scheduler=scheduler, progress=progress)
        except KeyboardInterrupt:
            how = "Run it again" if self._resume_file else "Call its resume()"
            message = (
                f"The study was interrupted after {len(self.results)} of {self.total} games. {how} to go on."
            )
            warnings.warn(message, LabWarning, stacklevel=3)
        if mishaps := self.mishaps():
            warnings.warn("\n".join(mishaps), LabWarning, stacklevel=3)
        return self

    def play(
        self,
        stop: threading.Event,
        executor: Executor | None = None,
        *,
        workers: int | None = None,
        scheduler: Any = None,
        progress: bool = False,
    ) -> None:
        """As `resume`, without warnings, until `stop` is set. Another thread may read the study meanwhile."""
        if not (jobs := self._missing()):
            return
        self.failed.clear()
        pool = _pool(self.plan.payload(), executor, workers, scheduler)
        with closing(pool), progress_bar(self.name, len(self.results), self.total, shown=progress) as bar:
            try:
                for job, result in pool.play(jobs, stop):
                    self._take(job, result)
                    bar.update(self.done - bar.n)
                    if self._stopping.reached():
                        bar.total = bar.n = self.total
                        break
                self.restarted |= pool.restarted()
            except LabError as error:
                if not self.results:
                    raise
                warnings.warn(f"The study stopped, and keeps its games. {error}", LabWarning, stacklevel=1)

    def _missing(self) -> list[Job]:
        """Seed by seed, so that a study cut short has its games in pairs."""
        jobs = (Job(case, seed) for seed in self.seeds for case in range(len(self.cases)))
        return [job for job in jobs if job not in self.results]

    def _take(self, job: Job, result: Result | Failure) -> None:
        if isinstance(result, Failure):
            self.failed[job] = result
            if result.lost:
                self.restarted.add(job)
            return
        if self._resume_file:
            self._resume_file.add(job, result)
        self.failed.pop(job, None)
        self.results[job] = result

    def game(self, row: int) -> Game:
        """The game of a row, played again here with its whole history. A failed one raises its error."""
        if not 0 <= whole_number(row, "A row") < self.total:
            raise BadInputError(f"There is no row {row}. This study has rows 0 to {self.total - 1}.")
        case, place = divmod(int(row), len(self.seeds))
        job = Job(case, self.seeds[place])
        if job in self.failed and self.failed[job].lost:
            raise BadInputError(f"Seed {job.seed} killed its workers, and might kill this process too.")
        game, result = self.plan.play(job)
        if result != self.results.get(job, result):
            message = (
                f"Seed {job.seed} went otherwise this time: a bot or the rules have changed, or use chance."
            )
            warnings.warn(message, LabWarning, stacklevel=2)
        return game

    @property
    def games(self) -> DataFrame:
        """A row a finished game: what was varied, seed, winner, reason, time, score, losses, any verdict."""
        return tables.games(self)

    @property
    def failures(self) -> DataFrame:
        """A row a failed game: what was varied, seed, error and traceback."""
        return tables.failures(self)

    @property
    def points(self) -> DataFrame:
        """Each game's score, with a column for each source and side."""
        return tables.points(self)

    @property
    def win_rates(self) -> DataFrame:
        """A row a case and side, with the 95% interval of its `rate` from `low` to `high`."""
        return tables.win_rates(self)

    @property
    def differences(self) -> DataFrame:
        """How each side's win rate, score and losses differ from those of the first case, seed for seed."""
        return tables.differences(self)

    @property
    def means(self) -> DataFrame:
        """A row a case and measure of the user's: its mean, over the `games` in which it had a value."""
        return tables.means(self)

    def effects(self, measure: str | None = None) -> DataFrame:
        """What was changed, ranked by its effect on a side's win rate or on any column of `games`."""
        return tables.ranking(self, measure)

    def plot_effects(self, measure: str | None = None) -> Figure:
        from lab.study.charts import ranking

        response = response_called(self, measure)
        if not (found := effects(self, response)):
            raise BadInputError("There is nothing to rank. Give the study ranges or vary, and more games.")
        return ranking(worth_showing(found), response)

    def plot_chances(self) -> Figure:
        """Each side's chance of winning, from continuations at several `moments` of a game."""
        from lab.study.charts import chances

        if not (moments := along_the_game(self)):
            raise BadInputError("This needs the games of lab.run_continuations(game, moments=12).")
        return chances(moments)

    @property
    def endings(self) -> DataFrame:
        """How many games of each case ended in each way."""
        return tables.endings(self)

    @property
    def fighting(self) -> DataFrame:
        """A row a case and hex: its place, and its combats a game."""
        return tables.fighting(self)

    def against_record(self) -> DataFrame:
        """A row a case and recorded fact: its value, the middle 80% of the games, and if it is `inside`."""
        return tables.against_record(self)

    def plot_wins(self) -> Figure:
        from lab.study.charts import wins

        return wins(self._shown())

    def plot_distributions(self) -> Figure:
        """Each side's score and losses."""
        from lab.study.charts import distributions

        return distributions(self._shown())

    def heat_map(self) -> Figure:
        """Where the fighting was, on the map: a panel a case, all on one scale."""
        from lab.study.heat import heat_map

        return heat_map(self._shown())

    def _shown(self) -> list[Finding]:
        if not self.results:
            raise BadInputError("No game of this study has finished, so there is nothing to draw.")
        return [finding for finding in self.findings() if finding.results]

    def to_csv(self, path: str | os.PathLike[str]) -> Path:
        """Every game, failed ones included, for a spreadsheet."""
        return write_bytes(path, tables.as_csv(self))

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """The findings, charts and map as one page."""
        from lab.study.report import page

        return write_bytes(path, page(self).encode(errors="replace"))

    def _repr_html_(self) -> str:
        from lab.study.report import summary

        return summary(self)

    def __str__(self) -> str:
        from lab.study.report import plain

        return plain(self)

    def __repr__(self) -> str:
        return f"<Study of {self.name!r}: {len(self.results)} of {self.total} games>"


def _fits(result: Result, case: Case) -> bool:
    sides = {*case.scenario.sides}
    return {*result.score} == {*result.losses} == sides and len(result.record) == len(case.record)


def _pool(payload: bytes, executor: Executor | None, workers: int | None, scheduler: Any) -> Pool:
    if sum(choice is not None for choice in (executor, workers, scheduler)) > 1:
        raise BadInputError("Give just one of workers, executor and scheduler.")
    if scheduler is not None:
        try:
            from lab.study.cluster import DaskPool
        except ImportError:
            raise BadInputError("A cluster needs Dask: pip install distributed.") from None
        return DaskPool(payload, scheduler)
    if executor is not None:
        if not isinstance(executor, Executor):
            raise BadInputError("executor is a concurrent.futures.Executor. Give a Dask client as scheduler.")
        return ExecutorPool(payload, executor)
    if workers is not None and not 0 < whole_number(workers, "The number of workers") <= MAX_WORKERS:
        raise BadInputError(f"The number of workers is from 1 to {MAX_WORKERS}, not {workers}.")
    return LocalPool(payload, workers)
