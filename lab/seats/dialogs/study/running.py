"""A panel that plays a study in the background and shows it as it grows."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from lab.base.errors import BadInputError, LabError
from lab.seats.dialogs.base import Dialog, DialogOwner
from lab.seats.dialogs.study.keeping import KeptStudy
from lab.seats.dialogs.study.results import Results
from lab.seats.files.saves import safe_name
from lab.seats.messages import study as m
from lab.seats.messages.base import DialogMessage
from lab.seats.messages.menus import StopWork
from lab.study.balancing import Balance
from lab.study.study import Study
from lab.study.tables import as_csv

_FRAME_SECONDS = 0.5


def _as_sent(form: m.StudyForm | m.LuckForm) -> dict[str, Any]:
    return form.model_dump(mode="json", exclude_unset=True)


class RunningDialog(Dialog):
    def __init__(self, owner: DialogOwner, kept: KeptStudy) -> None:
        self.owner, self._kept = owner, kept
        self.work: Study | Balance | None = None
        self.form: dict[str, Any] | None = None
        self._results: Results | None = None
        self._stop = threading.Event()
        self._stop.set()
        self._began = (0.0, 0)
        self._opening: int | None = None
        self._printing = False
        self._trouble = ""
        self._tasks: set[asyncio.Task[None]] = set()

    def make_study(self, form: m.StudyForm | m.LuckForm) -> Study | Balance:
        raise NotImplementedError

    def show(self, work: Study | Balance, form: dict[str, Any]) -> None:
        self.work, self.form = work, form
        self._results = Results(work) if isinstance(work, Study) else None

    def recover(self) -> None:
        """Show the study that an earlier lab left, with the games that it had finished."""
        with suppress(LabError):
            if form := self._kept.form():
                work = self.make_study(form)
                self._kept.keep(work, form)
                self.show(work, _as_sent(form))

    @property
    def running(self) -> bool:
        return not self._stop.is_set()

    def frame(self) -> dict[str, Any]:
        results = self._results
        return {
            "running": self.running,
            "secondsLeft": self._seconds_left(self.work) if self.work and self.running else None,
            "form": self.form,
            "opening": self._opening,
            "trouble": self._trouble,
            "results": results and results.frame(),
        }

    def _seconds_left(self, study: Study | Balance) -> int | None:
        (since, before), done = self._began, study.done
        if done <= before:
            return None
        return round((time.monotonic() - since) / (done - before) * (study.total - done))

    def act(self, message: DialogMessage) -> None:
        self._trouble, results = "", self._results
        match message:
            case m.RunStudy(form=form):
                study = self.make_study(form)
                self.release()
                self.show(study, _as_sent(form))
                self._play(study, form)
            case StopWork():
                self._stop.set()
            case m.ResumeStudy() if self.work:
                if not self.running:
                    self._play(self.work)
            case m.DownloadResults() if results:
                self.owner.download(
                    safe_name(f"{results.study.name} study.csv"), as_csv(results.study, ids=False)
                )
            case m.OpenStudyGame(row=row) if results:
                if self._opening is None:
                    self._opening = row
                    self._start(self._open(results.study, row))
            case m.ShowResults() if results:
                results.look(message)
                if not self._printing and results.lacks_map:
                    self._printing = True
                    self._start(self._print_map(results))
            case _:
                raise BadInputError("Run the games first.")

    def release(self) -> None:
        self._stop.set()
        self._opening = None

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.get_running_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _in_thread(self, work: Callable[..., Any], *args: Any) -> Any:
        try:
            return await asyncio.to_thread(work, *args)
        except Exception as error:
            # Nobody awaits these tasks, so the panel is the only place where an error can show.
            self._trouble = str(error) if isinstance(error, LabError) else f"{type(error).__name__}: {error}"
            return None

    def _play(self, study: Study | Balance, new: m.StudyForm | m.LuckForm | None = None) -> None:
        stop = self._stop = threading.Event()
        self._began = time.monotonic(), study.done

        async def play() -> None:
            if new:
                await self._in_thread(self._kept.keep, study, new)
                self._began = time.monotonic(), study.done
            await self._in_thread(study.play, stop)
            stop.set()
            self.owner.refresh()

        async def report() -> None:
            while not stop.is_set():
                start = time.monotonic()
                self.owner.refresh()
                # Summing up a very large study must leave the event loop time for other things.
                await asyncio.sleep(max(_FRAME_SECONDS, 5 * (time.monotonic() - start)))

        self._start(play())
        self._start(report())

    async def _open(self, study: Study, row: int) -> None:
        game = await self._in_thread(study.game, row)
        wanted, self._opening = self._opening == row, None
        if game and wanted:
            game.history.go_to(0)
            self.owner.open(game, keep=True)
        else:
            self.owner.refresh()

    async def _print_map(self, results: Results) -> None:
        await self._in_thread(results.print_map)
        self._printing = False
        self.owner.refresh()
