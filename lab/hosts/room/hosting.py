"""`lab.host`: a new room, or an earlier one from its folder."""

import os
from collections.abc import Iterable

from lab.engine.game import Game
from lab.hosts.room.address import default_address, full_path, listen_address
from lab.hosts.room.folder import Folder
from lab.hosts.room.hosted_game import HostedGame
from lab.hosts.room.room import Room
from lab.seats.classroom.classroom import Classroom

FilePath = str | os.PathLike[str]


def host(
    subject: Game | FilePath,
    seats: Iterable[str] | None = None,
    *,
    friction: bool = False,
    deadline: float | None = None,
    folder: FilePath | None = None,
    network: bool | str | None = None,
    port: int | None = None,
    url: str | None = None,
    certificate: FilePath | None = None,
    key: FilePath | None = None,
) -> Room:
    """Host a copy of a game for a class."""
    place = Folder(folder) if folder else Folder.named_for(subject.scenario.name)
    address = default_address().changed(
        listen=None if network is None else listen_address(network),
        port=port,
        url=url,
        certificate=full_path(certificate),
        key=full_path(key),
    )
    return Room(
        place,
        address,
        lambda path: HostedGame.new(
            path, subject, lambda copy: Classroom(copy, seats, friction=friction, deadline=deadline)
        ),
    )
