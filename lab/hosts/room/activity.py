"""What a room is for, a game or homework: its links, and the pages that are open on them."""

import secrets
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from lab.base.errors import LabError, unknown
from lab.hosts.room import limits
from lab.seats.feed import Send

_SECRET_BYTES = 20
_CANNOT_SAVE = "The teacher's computer cannot save. If the room stops, what you do now will be lost."


class Sitting(Protocol):
    """A `Seat`, or something that passes a page's messages on to one."""

    def handle(self, data: object) -> None: ...
    def close(self) -> None: ...


class OpenPage(Protocol):
    link: str

    def tell(self, message: dict[str, Any]) -> None: ...
    def dismiss(self, reason: str) -> None: ...


class Link(NamedTuple):
    """`player` is the name that was given on it. A `shared` link is for many people at once.

    A `personal` one was made for someone as he came in, and is not handed out.
    """

    title: str
    player: str = ""
    asks_name: bool = False
    shared: bool = False
    can_free: bool = False
    personal: bool = False


def new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


class Activity(ABC):
    """Once the room is open, it is used on the room's event loop alone."""

    kind: ClassVar[Literal["game", "homework"]]
    # The link whose page manages the others.
    teacher: ClassVar[str]
    # How long changes gather before the teacher is told. A whole class may join within a second.
    news_seconds: ClassVar[float] = 0.2

    def __init__(self, title: str, known_secrets: dict[str, str]) -> None:
        self.title, self.secrets = title, known_secrets
        self.pages: list[OpenPage] = []
        self.time_allowed: dict[str, limits.Allowance] = defaultdict(
            lambda: limits.Allowance(limits.SHARE_OF_TIME, limits.SAVED_SECONDS)
        )
        # Why the last change is not on disk, if it is not.
        self.fault = ""
        self._unsaved: set[str] = set()
        # Spent so far in waiting for the disk.
        self.disk_seconds = 0.0
        self.on_change: Callable[[], None] = lambda: None
        self.on_new_secret: Callable[[], None] = lambda: None

    @abstractmethod
    def links(self) -> dict[str, Link]: ...

    @abstractmethod
    def take(self, link: str, name: str) -> str:
        """Someone on a link that asks for a name has given one. Returns the link that is then theirs."""

    @abstractmethod
    def sit(self, link: str, send: Send) -> Sitting: ...

    @abstractmethod
    def write(self, link: str) -> None:
        """Put on disk whatever a link's page is about to be shown. Cheap if nothing has changed."""

    def start(self) -> None:  # noqa: B027
        """The room's event loop is running."""

    def close(self) -> None:  # noqa: B027
        """Every page has gone."""

    def free(self, link: str) -> None:
        raise unknown(
            "seat to free called", link, [key for key, each in self.links().items() if each.can_free]
        )

    def overview(self) -> dict[str, Any]:
        """What the teacher sees beside the links."""
        return {}

    def save(self, link: str) -> None:
        """Play goes on if the disk fails, but every page says so until it works again."""
        started = time.monotonic() - time.thread_time()
        for each in {link, *self._unsaved}:
            try:
                self.write(each)
                self._unsaved.discard(each)
            except LabError:
                self._unsaved.add(each)
        self.disk_seconds += time.monotonic() - time.thread_time() - started
        fault = _CANNOT_SAVE if self._unsaved else ""
        if fault != self.fault:
            self.fault = fault
            for page in list(self.pages):
                page.tell({"fault": fault})
            self.on_change()

    def link_of(self, secret: str) -> str | None:
        given = secret.encode(errors="replace")
        return next(
            (k for k, own in self.secrets.items() if secrets.compare_digest(own.encode(), given)), None
        )

    def revoke(self, link: str, *, but: OpenPage | None = None) -> None:
        """The link gets a new secret, and the pages that came by the old one are closed."""
        if link not in self.secrets:
            raise unknown("link", link, self.secrets)
        self.secrets[link] = new_secret()
        self.dismiss(link, "This link was withdrawn. Ask your teacher for a new one.", but=but)
        if but and but.link == link:
            but.tell({"secret": self.secrets[link]})
        self.on_new_secret()

    def dismiss(self, link: str, reason: str, *, but: OpenPage | None = None) -> None:
        for page in [page for page in self.pages if page.link == link and page is not but]:
            page.dismiss(reason)
