"""One student's work: his answers and his games, on disk, and in memory while he has a page open."""

from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import Field

from lab.base.records import Record
from lab.engine.game import Game
from lab.formats.game_journal import Journal, holds_game, read_journal
from lab.hosts.room.folder import read_record, write_record
from lab.hosts.room.homework.results import Follower, Result


class Work(Record):
    """Answers go by a step's id, and results by its index. He is at `step`, or `playing` its mission."""

    name: str
    answers: dict[str, str] = Field(default_factory=dict)
    # He sees the lesson's answer once he has given his own, and may then change it.
    first_answers: dict[str, str] = Field(default_factory=dict)
    results: dict[int, Result] = Field(default_factory=dict)
    step: int = Field(default=0, ge=0)
    playing: bool = False


class Student:
    """`missions` has each step's game before its first order, and `changed` is called as he plays."""

    def __init__(
        self, path: Path, missions: Mapping[int, Game], changed: Callable[[], None], name: str = ""
    ) -> None:
        """Without a `name`, he is read from `path`."""
        self._path, self._missions, self._changed = path, missions, changed
        self._written = None if name else read_record(Work, path)
        work = self._written or Work(name=name)
        self.name, self.step, self.playing = work.name, work.step, work.playing
        self.answers, self.first_answers = dict(work.answers), dict(work.first_answers)
        self._results = dict(work.results)
        self._open: dict[int, tuple[Journal, Follower]] = {}
        for step in missions:
            file, result = self._journal_path(step), self._results.get(step)
            # The server was killed while he played.
            if file.exists() and (result is None or result.journal_bytes != file.stat().st_size):
                self.game(step)
        self.put_games_away()

    def _journal_path(self, step: int) -> Path:
        return self._path.with_name(f"{self._path.stem}-step-{step + 1}.jsonl")

    def copy_of_game(self, step: int) -> Game | None:
        """From the disk, if he has begun it."""
        path = self._journal_path(step)
        begun = step in self._missions and holds_game(path)
        return read_journal(path, self._missions[step].scenario)[0] if begun else None

    def game(self, step: int) -> Game:
        """Everyone has the same dice, so that results differ only by what was ordered."""
        if step not in self._open:
            start = self._missions[step]
            game = self.copy_of_game(step) or Game(start.scenario, start.seed, start.bots)
            game.listeners.append(self._changed)
            self._open[step] = Journal(self._journal_path(step), game), Follower(game)
        return self._open[step][0].game

    def results(self) -> dict[int, Result]:
        return self._results | {step: follower.result() for step, (_, follower) in self._open.items()}

    def write(self) -> None:
        for journal, _ in self._open.values():
            journal.write()
        self.first_answers = self.answers | self.first_answers
        work = Work.model_construct(
            name=self.name,
            answers=dict(self.answers),
            first_answers=dict(self.first_answers),
            results=dict(self._results),
            step=self.step,
            playing=self.playing,
        )
        if work != self._written:
            write_record(work, self._path)
            self._written = work
            self._changed()

    def put_games_away(self) -> None:
        """If the disk fails, they stay in memory."""
        self.write()
        for step, (journal, follower) in self._open.items():
            size = journal.path.stat().st_size
            self._results[step] = follower.result().model_copy(update={"journal_bytes": size})
        self._open = {}
        self.write()
