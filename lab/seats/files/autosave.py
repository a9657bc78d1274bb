"""Copies of the work on show, kept as it changes, so that a dead kernel loses only the last seconds."""

import asyncio
import atexit
import copy
import os
import re
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import psutil

from lab.base.errors import LabError
from lab.base.paths import write_bytes
from lab.engine.game import Game
from lab.formats.game_file import GameWriter
from lab.scenario.scenario import Scenario
from lab.seats.subject import Subject, kind_name

FOLDER = "autosave"
MOST_FILES = 12
_SECONDS_APART = 5.0
_LONGEST_TITLE = 200
# Nothing else in the folder is listed or deleted.
_OURS = re.compile(r"auto-[0-9a-f]{12}\.(game|scenario|lesson)\.json")


class Recovered(NamedTuple):
    path: Path
    title: str
    kind: str
    when: datetime


@dataclass
class _Slot:
    """One piece of work, and its file."""

    owner: object
    subject: Subject
    path: Path
    changed: bool = True
    writer: GameWriter = field(default_factory=GameWriter)


class Autosave:
    """Files are written on a thread of their own. `fault` says why the last one could not be, if so."""

    def __init__(self, folder: Path | None = None, *, seconds_apart: float = _SECONDS_APART) -> None:
        self.folder = folder or Path.cwd() / FOLDER
        self.fault = ""
        self._seconds_apart = seconds_apart
        self._slots: dict[str, _Slot] = {}
        self._due = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="autosave")
        self._writing: Future[None] | None = None
        self._closed = False

    def touch(self, subject: Subject, owner: object = None) -> None:
        """Note that `subject` has changed. This is cheap enough for every frame.

        Each subject has a file of its own, unless an `owner`, such as an editor, replaces one by the next.
        """
        if self._closed:
            return
        kind = kind_name(subject)
        owner, slot = subject if owner is None else owner, self._slots.get(kind)
        if not self._slots:
            atexit.register(self.close)
        if slot is None or slot.owner is not owner:
            self._write_changed()
            if slot:
                self._writing = self._thread.submit(_release, slot.path)
            path = self.folder / f"auto-{secrets.token_hex(6)}.{kind}.json"
            slot = self._slots[kind] = _Slot(owner, subject, path)
        slot.subject, slot.changed = subject, True
        self._write_when_due()

    def flush(self) -> None:
        """Write what has changed, on this thread: the other takes no work once Python is exiting."""
        if self._writing:
            self._writing.result()
        for slot in self._slots.values():
            # A lab on another machine cannot tell that this one is open, and may have pruned its file.
            if slot.changed or not (self.fault or slot.path.exists()):
                self._write(slot.path, *self._taken(slot))

    def close(self) -> None:
        atexit.unregister(self.close)
        self.flush()
        if self._timer:
            self._timer.cancel()
        self._closed = True
        for slot in self._slots.values():
            _release(slot.path)
        self._slots.clear()
        self._thread.shutdown()

    def recovered(self) -> list[Recovered]:
        """The work in the folder, newest first, but for what this autosave is still keeping."""
        kept = {slot.path for slot in self._slots.values()}
        return [
            Recovered(path, _title_beside(path), path.suffixes[0][1:], datetime.fromtimestamp(when))
            for when, path in self._files()
            if path not in kept
        ]

    def _write_when_due(self) -> None:
        wait = self._due - time.monotonic()
        if wait <= 0 and (self._writing is None or self._writing.done()):
            self._write_changed()
        elif self._timer is None:
            # Without an event loop, the next touch or flush writes it.
            with suppress(RuntimeError):
                self._timer = asyncio.get_running_loop().call_later(max(wait, 0.1), self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self._write_when_due()

    def _write_changed(self) -> None:
        for slot in self._slots.values():
            if slot.changed:
                self._writing = self._thread.submit(self._write, slot.path, *self._taken(slot))

    def _taken(self, slot: _Slot) -> tuple[str, Callable[[Path], object]]:
        slot.changed, self._due = False, time.monotonic() + self._seconds_apart
        return _snapshot(slot)

    def _write(self, path: Path, title: str, save: Callable[[Path], object]) -> None:
        try:
            self.folder.mkdir(exist_ok=True)
            if not _lock_path(path).exists():
                write_bytes(_lock_path(path), str(os.getpid()).encode())
            save(path)
            write_bytes(_title_path(path), title[:_LONGEST_TITLE].encode(errors="replace"))
            for _, old in self._files()[MOST_FILES:]:
                if not _is_open(old):
                    for part in (old, _title_path(old), _lock_path(old)):
                        part.unlink(missing_ok=True)
            self.fault = ""
        except OSError as error:
            self.fault = f"Cannot write in {self.folder}: {error.strerror}."
        except LabError as error:
            self.fault = str(error)

    def _files(self) -> list[tuple[float, Path]]:
        found = []
        with suppress(OSError):
            for path in self.folder.iterdir():
                # Another lab may be pruning the same folder.
                with suppress(OSError):
                    if _OURS.fullmatch(path.name):
                        found.append((path.stat().st_mtime, path))
        return sorted(found, reverse=True)


def _snapshot(slot: _Slot) -> tuple[str, Callable[[Path], object]]:
    """A title, and a way to save the work as it is now, however it changes meanwhile."""
    subject = slot.subject
    if isinstance(subject, Game):
        return (
            f"{subject.scenario.name}, {subject.rules.status(subject.history.state)}",
            slot.writer.snapshot(subject),
        )
    if isinstance(subject, Scenario):
        return subject.name, subject.copy().save
    lesson = copy.copy(subject)
    lesson.steps, lesson.maps = list(subject.steps), dict(subject.maps)
    return lesson.title, lesson.save


def _lock_path(path: Path) -> Path:
    """While a lab keeps a file, its process id lies beside it, and no other lab prunes the file."""
    return path.with_suffix(".lock")


def _is_open(path: Path) -> bool:
    try:
        return bool(psutil.pid_exists(int(_lock_path(path).read_bytes())))
    except (OSError, ValueError, OverflowError):
        return False


def _release(path: Path) -> None:
    with suppress(OSError):
        _lock_path(path).unlink()


def _title_path(path: Path) -> Path:
    """The title lies beside the file, so that the start page lists it without reading a whole game."""
    return path.with_suffix(".title")


def _title_beside(path: Path) -> str:
    try:
        with _title_path(path).open(encoding="utf-8", errors="replace") as file:
            return file.read(_LONGEST_TITLE) or path.name
    except OSError:
        return path.name
