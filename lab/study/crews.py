"""Who plays the games: processes on this machine, or an executor of the user's."""

import signal
import threading
import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from queue import Empty, SimpleQueue
from typing import Any

import loky

from lab.core.errors import BadInputError, LabWarning
from lab.study.plan import play_from
from lab.study.result import Failure, Job, Result

_POLL_SECONDS = 0.1
# A worker whose kernel was killed ends by itself after this long.
_IDLE_SECONDS = 60
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# An executor does not tell its size, and this many games keep any machine busy.
_EXECUTOR_QUEUE = 512


class Crew(ABC):
    def __init__(self, parcel: bytes) -> None:
        self._parcel = parcel
        self._playing: dict[Any, Job] = {}

    @abstractmethod
    def _has_room(self) -> bool: ...

    @abstractmethod
    def _submit(self, job: Job) -> Any:
        """A future of the game."""

    def _collect(self, future: Any) -> Result | Failure:
        try:
            result: Result | Failure = future.result()
        except Exception as error:
            return Failure(f"Its worker died or dropped it ({type(error).__name__}).", str(error), lost=True)
        return result

    def _watch(self) -> None:  # noqa: B027
        """Called while waiting. Raises if waiting is in vain."""

    def restarted(self) -> set[Job]:
        """Games that lost a worker and were started again without `play` hearing of it."""
        return set()

    @abstractmethod
    def close(self) -> None:
        """Give up the games under way."""

    def play(self, jobs: Iterable[Job], stop: threading.Event) -> Iterator[tuple[Job, Result | Failure]]:
        """Games as they end. One that loses its worker is reported, and then has a second try."""
        waiting, retried = deque(jobs), set[Job]()
        ended: SimpleQueue[Any] = SimpleQueue()
        while (waiting or self._playing) and not stop.is_set():
            while waiting and self._has_room():
                job = waiting.popleft()
                future = self._submit(job)
                self._playing[future] = job
                future.add_done_callback(ended.put)
            try:
                future = ended.get(timeout=_POLL_SECONDS)
            except Empty:
                self._watch()
                continue
            job, result = self._playing.pop(future), self._collect(future)
            if isinstance(result, Failure) and result.lost and job not in retried:
                retried.add(job)
                waiting.append(job)
            yield job, result


class LocalCrew(Crew):
    """Each worker is a pool of its own: in a shared pool, one death fails every game under way."""

    def __init__(self, parcel: bytes, workers: int | None = None) -> None:
        super().__init__(parcel)
        self._size = workers or loky.cpu_count()
        self._idle: list[Any] = []
        self._busy: dict[Any, Any] = {}

    def _has_room(self) -> bool:
        return len(self._busy) < self._size

    def _submit(self, job: Job) -> Any:
        pool = self._idle.pop() if self._idle else _new_worker()
        try:
            future = pool.submit(play_from, self._parcel, job)
        except BrokenExecutor:
            pool.shutdown()
            pool = _new_worker()
            future = pool.submit(play_from, self._parcel, job)
        self._busy[future] = pool
        return future

    def _collect(self, future: Any) -> Result | Failure:
        self._idle.append(self._busy.pop(future))
        return super()._collect(future)

    def close(self) -> None:
        for pool in self._busy.values():
            pool.shutdown(kill_workers=True)
        for pool in self._idle:
            pool.shutdown()


class ExecutorCrew(LocalCrew):
    """The executor stays open. If it breaks, this machine's own workers finish the study."""

    def __init__(self, parcel: bytes, executor: Executor) -> None:
        super().__init__(parcel)
        self._executor = executor
        self._broken = False

    def _has_room(self) -> bool:
        return super()._has_room() if self._broken else len(self._playing) < _EXECUTOR_QUEUE

    def _submit(self, job: Job) -> Any:
        if self._broken:
            return super()._submit(job)
        try:
            return self._executor.submit(play_from, self._parcel, job)
        except BrokenExecutor as error:
            refused: Future[Result] = Future()
            refused.set_exception(error)
            return refused
        except RuntimeError as error:
            raise BadInputError(f"The executor takes no work: {error}. Pass one that is open.") from None

    def play(self, jobs: Iterable[Job], stop: threading.Event) -> Iterator[tuple[Job, Result | Failure]]:
        for job, result in super().play(jobs, stop):
            if result is not _BROKEN:
                yield job, result

    def _collect(self, future: Any) -> Result | Failure:
        if future in self._busy:
            return super()._collect(future)
        if future.cancelled() or not isinstance(future.exception(), BrokenExecutor):
            return Crew._collect(self, future)
        if not self._broken:
            self._broken = True
            message = "A worker's death broke the executor, so the study goes on with workers of its own."
            warnings.warn(message, LabWarning, stacklevel=1)
        return _BROKEN

    def close(self) -> None:
        for future in self._playing.keys() - self._busy.keys():
            future.cancel()
        super().close()


# A broken pool fails all its games alike, so this says nothing about any one of them.
_BROKEN = Failure("The executor broke.", lost=True)


def _new_worker() -> Any:
    # Ctrl-C reaches the whole process group, and it is for the study to decide what ends.
    ignore_interrupts = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    return loky.ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, env=_ONE_THREAD, **ignore_interrupts)
