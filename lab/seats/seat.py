"""One person's place at the lab. A host makes one for each page, and carries its messages both ways."""

from typing import Any

from lab.base.errors import LabError, unknown
from lab.seats.feed import Feed, Send
from lab.seats.messages import parse
from lab.seats.messages.base import Message
from lab.seats.messages.page import Painted, Ready, ShowTiles
from lab.seats.navigator import Navigator
from lab.seats.rights import Role
from lab.seats.subject import Subject

# Each one's address and credit. It is fetched only while the user has it switched on.
TILES = {
    "OpenStreetMap": ("https://tile.openstreetmap.org/{z}/{x}/{y}.png", "© OpenStreetMap contributors"),
    "OpenTopoMap": (
        "https://a.tile.opentopomap.org/{z}/{x}/{y}.png",
        "© OpenStreetMap contributors, SRTM; style © OpenTopoMap (CC BY-SA)",
    ),
}


class Seat:
    """Seats that are given the same `Game` share it and its clock. Use them all from one event loop.

    `send` takes JSON data and a list of buffers to the page, and must neither wait nor raise. A page that
    has stopped answering is sent nothing more, or else a frame every `unanswered_seconds` at most.
    """

    def __init__(
        self,
        subject: Subject,
        role: Role,
        send: Send,
        *,
        hot_seat: bool = False,
        at_home: bool = False,
        unanswered_seconds: float = float("inf"),
    ) -> None:
        self.role = role
        self.tiles = ""
        self._closed = False
        self._feed = Feed(send, self.sheet, self.frame, unanswered_seconds)
        self.navigator = Navigator(self, subject, role, hot_seat=hot_seat, at_home=at_home)
        self._layout = self.navigator.layout

    @property
    def subject(self) -> Subject:
        return self.navigator.subject

    def handle(self, data: object, content: bytes = b"") -> None:
        """Do what the page asks, if this seat may. A mistake or a refusal becomes a notice on the page."""
        if self._closed:
            return
        try:
            message = parse(data)
            self.role.require(message.needs)
            match message:
                case Ready():
                    self._feed.open()
                    return
                case Painted(serial=serial):
                    self._feed.acknowledge(serial)
                    return
                case ShowTiles(name=name):
                    if name and name not in TILES:
                        raise unknown("background", name, TILES)
                    self.tiles = name
                case _:
                    self.act(message, content)
        except LabError as error:
            self.navigator.complain(str(error))
        self._feed.owe_frame()
        self.refresh()

    def act(self, message: Message, content: bytes) -> None:
        """The seat has the right that the message needs."""
        self.navigator.act(message, content)

    def sheet(self) -> dict[str, Any]:
        """What the page is built from, and does not change while it lasts."""
        rights = sorted(right.name.lower() for right in self.role.rights)
        return {**self.navigator.sheet(), "tiles": list(TILES), "rights": rights}

    def frame(self) -> dict[str, Any]:
        """All that changes on the page, in parts, so that an unchanged part need not be sent."""
        credit = TILES[self.tiles][1] if self.tiles else ""
        return {**self.navigator.frame(), "tiles": {"name": self.tiles, "credit": credit}}

    def refresh(self) -> None:
        """Bring the page up to date, now or when it has caught up."""
        if self._closed:
            return
        self.navigator.autosave()
        if self._layout == self.navigator.layout:
            self._feed.refresh()
        else:
            self._layout = self.navigator.layout
            self._feed.start_over()

    async def paint(self) -> bool:
        """Send a frame, and wait until the page can take another. False if no page answers."""
        self.navigator.autosave()
        return await self._feed.paint()

    def download(self, name: str, content: bytes) -> None:
        self._feed.download(name, content)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._feed.close()
            self.navigator.close()
