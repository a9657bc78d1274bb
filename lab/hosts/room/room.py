"""An open room, as the teacher's Python sees it."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from lab.base.errors import BadInputError, unknown, whole_number
from lab.engine.game import Game
from lab.engine.ruleset import Bot
from lab.hosts.room import panel
from lab.hosts.room.activity import Activity
from lab.hosts.room.address import Address
from lab.hosts.room.cards import cards
from lab.hosts.room.folder import Folder, RoomFile
from lab.hosts.room.homework.homework import Homework
from lab.hosts.room.hosted_game import HostedGame
from lab.hosts.room.server import Server
from lab.seats.messages.room import LinkMessage

if TYPE_CHECKING:
    from pandas import DataFrame

A = TypeVar("A", bound=Activity)


class Room:
    """It serves in the background until it is closed, or Python ends. `lab.host` makes one."""

    # In this process, the oldest first.
    open_rooms: ClassVar[list["Room"]] = []

    def __init__(self, folder: Folder, address: Address, make: Callable[[Path], Activity]) -> None:
        self._folder, tls = folder, address.tls()
        with ExitStack() as undo:
            self.address, sockets = address.bound()
            for each in sockets:
                undo.callback(each.close)
            undo.enter_context(folder.taken())
            self._activity = make(folder.path)
            self._activity.on_new_secret = self._write
            self._write()
            self.server = Server(self._activity, self.address, sockets, tls)
            self._release = undo.pop_all()
        Room.open_rooms.append(self)

    def _write(self) -> None:
        activity = self._activity
        self._folder.write(
            RoomFile(kind=activity.kind, title=activity.title, address=self.address, secrets=activity.secrets)
        )
        activity.on_change()

    @property
    def title(self) -> str:
        return self._activity.title

    @property
    def folder(self) -> Path:
        """`lab.host(folder)` opens the room again, with the same links."""
        return self._folder.path

    @property
    def links(self) -> dict[str, str]:
        """Each seat's address, which ends in its secret."""
        base = self.address.base
        return {link: f"{base}#{secret}" for link, secret in dict(self._activity.secrets).items()}

    @property
    def reach(self) -> str:
        """Who can reach the room, in plain words."""
        return self.address.reach

    @property
    def players(self) -> dict[str, str]:
        """The name that was given on each link."""
        return {
            key: link.player for key, link in self.server.call(self._activity.links).items() if link.player
        }

    @property
    def game(self) -> Game:
        """A copy of the class's game as it stands, or as it stood when the room closed."""
        return self._as(HostedGame).copy_of_game()

    @property
    def bots(self) -> dict[str, Bot] | None:
        """Those of the class's game. A folder holds no code, so `lab.host` takes your own again."""
        return self._activity.classroom.game.bots if isinstance(self._activity, HostedGame) else None

    def results(self) -> "DataFrame":
        """Of homework, a row a student: the answers, and each mission's goal and losses."""
        from pandas import DataFrame

        homework = self._as(Homework)
        headings, *rows = self.server.call(homework.rows) if self in Room.open_rooms else homework.rows()
        return DataFrame(rows, columns=headings)

    def game_of(self, student: str, step: int) -> Game:
        """Of homework, a copy of the game that a student, by name, played at a step of the lesson."""
        students = {each.name: each for each in list(self._as(Homework).students.values())}
        if student not in students:
            raise unknown("student", student, students)
        if (game := students[student].copy_of_game(whole_number(step, "The step"))) is None:
            raise BadInputError(f"{student} has begun no game at step {step}.")
        return game

    def revoke(self, link: str) -> str:
        """Shut out whoever has this link, and return the new one. The seat stays its player's."""
        self.server.call(lambda: self._activity.revoke(link))
        return self.links[link]

    def free(self, seat: str) -> str:
        """Give a seat back to the bot, and return a new link for it. In homework, remove a student."""
        self.server.call(lambda: self._activity.free(seat))
        return self.links.get(seat, "")

    def overview(self) -> dict[str, Any]:
        """What the panel of links shows."""
        return self.server.call(lambda: panel.overview(self._activity, self.address))

    def act(self, message: LinkMessage) -> tuple[str, bytes] | None:
        """Do what the panel of links asks."""
        return self.server.call(lambda: panel.act(self._activity, self.address, message))

    def wait(self) -> None:
        """Keep a script running until Ctrl-C, and then close the room."""
        with self, suppress(KeyboardInterrupt):
            # On Windows, a join without a timeout does not hear Ctrl-C.
            while self.server.thread.is_alive():
                self.server.thread.join(0.5)

    def close(self) -> None:
        """Open pages wait, and go on by themselves if the room is opened again."""
        self.server.close()
        self._release.close()
        with suppress(ValueError):
            Room.open_rooms.remove(self)

    def _as(self, kind: type[A]) -> A:
        if not isinstance(self._activity, kind):
            raise BadInputError(f"This is a {self._activity.kind} room, and that is for a {kind.kind} room.")
        return self._activity

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_html_(self) -> str | None:
        if self not in Room.open_rooms:
            return None
        teacher = self._activity.teacher
        return (
            f'<p><b>{escape(self.title)}</b>: <a href="{escape(self.links[teacher])}" target="_blank" '
            f'rel="noreferrer">open the {teacher}\'s page</a>. {escape(self.reach)} '
            "Clear this output before you share the notebook.</p>"
        ) + cards(self.server.call(lambda: panel.handouts(self._activity, self.address)))

    def __repr__(self) -> str:
        state = f"at {self.address.base}" if self in Room.open_rooms else "closed"
        return f"<Room of {self.title!r}, {state}>"
