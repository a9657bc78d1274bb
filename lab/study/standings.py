"""A study's games so far: what its tables and reports are made from."""

from lab.base.errors import BadInputError, whole_number
from lab.study.cases import check_column
from lab.study.design import Design
from lab.study.findings import Finding, findings
from lab.study.result import Failure, Job, Result

MAX_GAMES = 50_000
_MOST_NAMED = 5


def seeds_from(seed: int, games: int, cases: int = 1) -> range:
    games, seed = whole_number(games, "The number of games"), whole_number(seed, "The seed")
    if not 0 < games * cases <= MAX_GAMES:
        raise BadInputError(f"A study plays from 1 to {MAX_GAMES:,} games in all, not {games * cases:,}.")
    if abs(seed) > 2**52:
        raise BadInputError("That seed is too long. Use one of up to 15 digits.")
    return range(seed, seed + games)


class Standings:
    def __init__(self, plan: Design, games: int, seed: int) -> None:
        self.plan, self.cases = plan, plan.cases
        self.name = " and ".join(dict.fromkeys(case.scenario.name for case in plan.cases))
        self.seeds = seeds_from(seed, games, len(self.cases))
        self.varied = list(self.cases[0].values(self.seeds[0]))
        for name in plan.measures:
            check_column(name, [*self.varied, *plan.sides])
        # The half-width of interval at which it is to stop, and whether it did.
        self.precision: float | None = None
        self.precise = False
        self.results: dict[Job, Result] = {}
        self.failed: dict[Job, Failure] = {}
        # Games that lost a worker, whether or not they finished on another.
        self.restarted: set[Job] = set()

    @property
    def total(self) -> int:
        return len(self.cases) * len(self.seeds)

    @property
    def done(self) -> int:
        """The games that have ended, well or not."""
        return len(self.results) + len(self.failed)

    @property
    def complete(self) -> bool:
        """Whether every game has a result."""
        return len(self.results) == self.total

    def mishaps(self) -> list[str]:
        """A line for each failed game or dead worker, with its seed."""
        failed = self.failed.copy()
        notes = {job: f"failed. {failed[job].error}" for job in sorted(failed)}
        for job in sorted(self.restarted.copy() - failed.keys()):
            notes[job] = "lost its worker, and was started again."
        lines = [
            f"Seed {job.seed}" + f" ({self.cases[job.case].label})" * (len(self.cases) > 1) + f" {note}"
            for job, note in list(notes.items())[:_MOST_NAMED]
        ]
        return lines + [f"And {len(notes) - _MOST_NAMED} more."] * (len(notes) > _MOST_NAMED)

    def row(self, job: Job) -> int:
        return job.case * len(self.seeds) + job.seed - self.seeds.start

    def findings(self) -> list[Finding]:
        return findings(self.cases, self.results.copy())
