"""One page's WebSocket: it shows a link, perhaps gives a name, and then talks to its seat."""

import asyncio
import logging
import time
import unicodedata
from collections import deque
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, ValidationError
from pydantic_core import from_json
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from lab.base.errors import BadInputError, LabError
from lab.base.records import Record
from lab.hosts.room import limits, panel
from lab.hosts.room.activity import Activity, Sitting
from lab.hosts.room.address import Address
from lab.hosts.room.wire import Texts, Wire
from lab.seats.messages import parse
from lab.seats.messages.room import LinkMessage

# Closing codes. After the first, the page does not try again; after the second, it waits a while.
REFUSED, TOO_MUCH, GOING_AWAY = 4403, 4429, 1001
_PING = "ping"
# Only the latest of these matters, so a page that has to wait skips the others.
_SUPERSEDED = ("point", "painted", "seek")
_CLOSING_SECONDS = 5
_log = logging.getLogger("lab.room")


class _Hello(Record):
    secret: str = Field(max_length=200)
    name: str | None = None


@dataclass
class Shared:
    """What the pages of one room have in common."""

    activity: Activity
    address: Address
    texts: Texts = field(default_factory=Texts)
    # Those with no seat yet, the oldest first.
    strangers: list["PageSocket"] = field(default_factory=list)


class PageSocket(WebSocketHandler):
    def initialize(self, shared: Shared) -> None:
        self.link = ""
        self._shared, self._activity, self._wire = shared, shared.activity, Wire(shared.texts)
        self._seat: Sitting | None = None
        self._messages = limits.Allowance(limits.MESSAGES_A_SECOND, limits.MESSAGES_AT_ONCE)
        self._waiting: deque[Any] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._unsent = 0
        self._gone = False

    def get_compression_options(self) -> dict[str, Any]:
        return {"compression_level": 1}

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        strangers = self._shared.strangers
        strangers.append(self)
        if len(strangers) > limits.STRANGERS:
            strangers[0].dismiss("The room is crowded.", TOO_MUCH)
        self._timer = asyncio.get_running_loop().call_later(
            limits.STRANGER_SECONDS, self.dismiss, "No link was shown.", TOO_MUCH
        )

    def on_message(self, message: str | bytes) -> Awaitable[None] | None:
        if self._gone:
            # It talks on when it should close. Tornado reads no more meanwhile, and by then it has hung up.
            return asyncio.sleep(_CLOSING_SECONDS)
        self._receive(message)
        return None

    def _receive(self, message: str | bytes) -> None:
        if self._messages.spend(1) or len(self._waiting) >= limits.WAITING_MESSAGES:
            self.dismiss("This page sent too much too quickly.", TOO_MUCH)
        elif message == _PING:
            self._write(_PING)
        else:
            try:
                data = from_json(message, allow_inf_nan=False)
            except ValueError:
                self.dismiss("The room cannot read what this page sent.", TOO_MUCH)
                return
            if self._waiting and _kind(data) in _SUPERSEDED and _kind(self._waiting[-1]) == _kind(data):
                self._waiting.pop()
            self._waiting.append(data)
            if len(self._waiting) == 1:
                self._work()

    def _work(self) -> None:
        """Handle the oldest message, if the link has time left. Others get their turn before the next."""
        if self._timer:
            self._timer.cancel()
        if self._seat is None:
            # Taking a seat is work too, so a page gains nothing by connecting again and again.
            self.link = self._activity.link_of(_hello(self._waiting[0]).secret) or ""
        if not (wait := self._spend(0)):
            started = self._seconds_used()
            self._handle(self._waiting.popleft())
            wait = self._spend(self._seconds_used() - started)
        if self._waiting:
            self._timer = asyncio.get_running_loop().call_later(wait, self._work)

    def _seconds_used(self) -> float:
        return time.thread_time() + self._activity.disk_seconds

    def _spend(self, seconds: float) -> float:
        activity = self._activity
        return 0 if self.link in ("", activity.teacher) else activity.time_allowed[self.link].spend(seconds)

    def _handle(self, data: Any) -> None:
        try:
            if self._seat is None:
                self._greet(data)
            elif message := self._for_panel(data):
                if file := panel.act(self._activity, self._shared.address, message, self):
                    self._send({"download": file[0]}, [file[1]])
            else:
                self._seat.handle(data)
        except LabError as error:
            self.tell({"complaint": str(error)})
        except Exception:
            # It may be a user's bot or rules. The message stays out of the log, as it can hold a secret.
            _log.exception("The room could not do what a page asked.")
            self.tell({"complaint": "Something went wrong on the teacher's computer."})

    def _for_panel(self, data: Any) -> LinkMessage | None:
        """From any other page, such a message goes to the seat, which refuses it."""
        if self.link == self._activity.teacher and isinstance(data, dict) and data.get("to") == "dialog":
            message = parse(data)
            return message if isinstance(message, LinkMessage) else None
        return None

    def _greet(self, data: Any) -> None:
        activity, hello, key = self._activity, _hello(data), self.link
        if not key:
            self.dismiss(
                "This link does not lead into the room. Check that it is whole, or ask for a new one."
            )
            return
        link = activity.links()[key]
        if link.asks_name:
            question = {"kind": activity.kind, "title": activity.title, "seat": link.title, "fault": ""}
            if hello.name is None:
                self.tell({"ask": question})
                return
            try:
                key = activity.take(key, _plain_name(hello.name))
            except LabError as error:
                self.tell({"ask": question | {"fault": str(error)}})
                return
        self._sit(key)

    def _sit(self, key: str) -> None:
        activity, link = self._activity, self._activity.links()[key]
        others = [page for page in activity.pages if page.link == key]
        # The oldest is most likely one that a phone has left behind.
        if len(others) >= (limits.PAGES_A_SHARED_LINK if link.shared else limits.PAGES_A_SEAT):
            others[0].dismiss("This link is open on too many other pages. Reload this one to use it here.")
        self._seat = activity.sit(key, self._send)
        self.link = key
        self._shared.strangers.remove(self)
        activity.pages.append(self)
        seated = {"kind": activity.kind, "title": activity.title, "seat": link.title, "player": link.player}
        self.tell({"seated": seated, "secret": activity.secrets[key], "fault": activity.fault})
        if key == activity.teacher:
            self.tell({"overview": panel.overview(activity, self._shared.address)})
        activity.on_change()

    def _send(self, message: dict[str, Any], buffers: list[bytes]) -> None:
        """A frame acknowledges an order, so the order goes to the disk first."""
        self._activity.save(self.link)
        self._write(self._wire.encode(message), *buffers)

    def tell(self, news: dict[str, Any]) -> None:
        self._write(self._wire.encode({"room": news}))

    def _write(self, *messages: str | bytes) -> None:
        """It never waits. A page that reads nothing is dropped, and starts afresh when it is back."""
        if self._gone:
            return
        if self._unsent > limits.UNSENT_BYTES:
            # Not now: the seat is in the middle of a frame.
            asyncio.get_running_loop().call_soon(self.dismiss, "This page fell too far behind.", TOO_MUCH)
            return
        size = sum(map(len, messages))
        try:
            futures = [self.write_message(each, binary=isinstance(each, bytes)) for each in messages]
        except WebSocketClosedError:
            return
        self._unsent += size
        asyncio.gather(*futures, return_exceptions=True).add_done_callback(lambda _: self._written(size))

    def _written(self, size: int) -> None:
        self._unsent -= size

    def dismiss(self, reason: str, code: int = REFUSED) -> None:
        self.close(code, reason)
        self.on_close()

    def hang_up(self, reason: str, code: int) -> None:
        """Without waiting for the page's answer, since the event loop is about to end."""
        connection: Any = self.ws_connection
        self.dismiss(reason, code)
        if connection:
            connection.stream.close()

    def on_close(self) -> None:
        if self._gone:
            return
        self._gone = True
        self._waiting.clear()
        if self._timer:
            self._timer.cancel()
        if self._seat:
            self._activity.pages.remove(self)
            self._seat.close()
            self._activity.on_change()
        elif self in self._shared.strangers:
            self._shared.strangers.remove(self)


def _hello(data: Any) -> _Hello:
    try:
        return _Hello.model_validate(data)
    except ValidationError:
        return _Hello(secret="")


def _plain_name(typed: str) -> str:
    """On one line, and with no control character."""
    name = " ".join("".join(c if unicodedata.category(c) != "Cc" else " " for c in typed).split())
    if not 0 < len(name) <= limits.NAME_LETTERS:
        raise BadInputError(f"Give a name of up to {limits.NAME_LETTERS} characters.")
    return name


def _kind(data: Any) -> object:
    return data.get("do") if isinstance(data, dict) else None
