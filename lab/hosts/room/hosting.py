"""`lab.host`: a new room, or an earlier one from its folder."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from lab.base.errors import BadInputError
from lab.engine.game import Game
from lab.engine.ruleset import Bot
from lab.hosts.room.activity import Activity
from lab.hosts.room.address import default_address, full_path, listen_address
from lab.hosts.room.folder import Folder
from lab.hosts.room.homework.homework import Homework
from lab.hosts.room.hosted_game import HostedGame
from lab.hosts.room.room import Room
from lab.lessons.lesson import Lesson
from lab.seats.classroom.classroom import Classroom

FilePath = str | os.PathLike[str]


def host(
    subject: Game | Lesson | FilePath,
    seats: Iterable[str] | None = None,
    *,
    friction: bool | float = False,
    deadline: float | None = None,
    mission: int | None = None,
    bots: Mapping[str, Bot] | None = None,
    folder: FilePath | None = None,
    network: bool | str | None = None,
    port: int | None = None,
    url: str | None = None,
    certificate: FilePath | None = None,
    key: FilePath | None = None,
) -> Room:
    """Host a copy of a game for a class, set a lesson as homework, or open an earlier room by its folder.

    A game has `seats` such as "japan", "russia/1st Army" or "observer", and may have `friction` and a
    `deadline` in seconds for each turn. Of a lesson, only the `mission` at one step can be set. An earlier
    room keeps its links and its address, and takes any `bots` of your own again.

    Only this computer can reach a new room, unless `network` is True or an address to listen on. `url` is
    where users find it behind a proxy. With a `certificate` and its `key`, it serves HTTPS.
    """
    given: dict[str, object] = {"seats": seats, "friction": friction or None, "deadline": deadline}
    given |= {"mission": mission, "bots": bots, "folder": folder}
    make: Callable[[Path], Activity]
    if isinstance(subject, Game):
        _refuse_all_but(given, "a game", "seats", "friction", "deadline", "folder")
        place, address = _new_folder(folder, subject.scenario.name), default_address()

        def make(path: Path) -> Activity:
            return HostedGame.new(
                path, subject, lambda copy: Classroom(copy, seats, friction=friction, deadline=deadline)
            )

    elif isinstance(subject, Lesson):
        _refuse_all_but(given, "homework", "mission", "folder")
        place, address = _new_folder(folder, subject.title), default_address()

        def make(path: Path) -> Activity:
            return Homework.new(path, subject, mission)

    elif isinstance(subject, str | os.PathLike) and (place := Folder(subject)).holds_room:
        _refuse_all_but(given, "an earlier room", "bots")
        address = place.read().address

        def make(path: Path) -> Activity:
            # Only now is the folder locked, so that no other server can change its links.
            file = place.read()
            if file.kind == "game":
                return HostedGame.reopened(path, dict(file.secrets), bots)
            return Homework(path, dict(file.secrets))

    else:
        raise BadInputError(f"Give a Game, a Lesson or the folder of an earlier room, not {subject!r:.200}.")
    address = address.changed(
        listen=None if network is None else listen_address(network),
        port=port,
        url=url,
        certificate=full_path(certificate),
        key=full_path(key),
    )
    return Room(place, address, make)


def _refuse_all_but(given: Mapping[str, object], what: str, *fitting: str) -> None:
    if odd := [name for name, value in given.items() if value is not None and name not in fitting]:
        raise BadInputError(f"Leave out {' and '.join(odd)}, which {what} does not take.")


def _new_folder(path: FilePath | None, title: str) -> Folder:
    folder = Folder(path) if path else Folder.named_for(title)
    if folder.holds_room:
        raise BadInputError(
            f"{folder.path} holds a room already. To go on with it, host that folder itself. "
            "For a new room, choose another folder."
        )
    return folder
