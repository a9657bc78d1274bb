"""A room's folder, from which it can be opened again with the same links."""

import codecs
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from lab.base.errors import BadInputError, LabError, invalid
from lab.base.paths import as_path, write_bytes, writing
from lab.base.records import Record
from lab.hosts.room.address import Address

ROOMS = "rooms"
_ROOM_FILE, _LOCK = "room.json", "lock"
_MOST_LISTED = 20
R = TypeVar("R", bound=Record)


class RoomFile(Record):
    format: Literal["scenario-lab/room"] = "scenario-lab/room"
    version: Literal[1] = 1
    kind: Literal["game", "homework"]
    title: str
    address: Address
    secrets: dict[str, str]


def read_record(model: type[R], path: Path) -> R:
    try:
        return model.model_validate_json(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    except OSError as error:
        raise BadInputError(f"Cannot open {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise invalid(f"{path} is damaged", error) from None


def write_record(record: Record, path: Path) -> None:
    write_bytes(path, record.model_dump_json(indent=1).encode())


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = as_path(path).resolve()

    @classmethod
    def named_for(cls, title: str) -> "Folder":
        words = re.sub(r"\W+", "-", title[:40]).strip("-").lower()
        return cls(Path.cwd() / ROOMS / f"{words}-{datetime.now():%Y-%m-%d}-{secrets.token_hex(2)}")

    @property
    def holds_room(self) -> bool:
        return (self.path / _ROOM_FILE).is_file()

    def read(self) -> RoomFile:
        return read_record(RoomFile, self.path / _ROOM_FILE)

    def write(self, file: RoomFile) -> None:
        write_record(file, self.path / _ROOM_FILE)

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Make it if need be, and keep other servers out. A room that fails to start leaves nothing."""
        existed = self.path.exists()
        # The system lets go of it when the process dies.
        lock = FileLock(self.path / _LOCK, timeout=0, thread_local=False)
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            new = not self.holds_room
            if new and any(each.name != _LOCK for each in self.path.iterdir()):
                raise BadInputError(f"{self.path} holds other files. Give a room a new or an empty folder.")
            # It holds the links, and what each side has hidden.
            self.path.chmod(0o700)
            try:
                lock.acquire()
            except Timeout:
                raise BadInputError(f"The room in {self.path} is open in another program.") from None
        try:
            yield
        finally:
            lock.release()
            if new and not self.holds_room:
                with suppress(OSError):
                    for each in self.path.iterdir():
                        each.unlink()
                    if not existed:
                        self.path.rmdir()


def earlier_rooms() -> list[tuple[Path, RoomFile, datetime]]:
    """Those in the working folder, the newest first."""
    found = []
    for path in Path.cwd().glob(f"{ROOMS}/*/{_ROOM_FILE}"):
        with suppress(OSError, LabError):
            when = datetime.fromtimestamp(path.stat().st_mtime)
            found.append((path.parent.resolve(), read_record(RoomFile, path), when))
    return sorted(found, key=lambda each: each[2], reverse=True)[:_MOST_LISTED]
