"""Opening the dialog that a message asks for. Each is imported only then, as some need heavy libraries."""

from collections.abc import Callable

from lab.base.errors import BadInputError
from lab.seats.dialogs.base import Dialog, DialogOwner
from lab.seats.messages.atlas import OpenAtlas
from lab.seats.messages.room import OpenHosting
from lab.seats.messages.study import OpenStudy

# Seats know no server, so a host that can open rooms puts its dialog here.
HOST_DIALOGS: dict[str, Callable[[DialogOwner], Dialog]] = {}


def open_dialog(owner: DialogOwner, message: OpenAtlas | OpenStudy | OpenHosting) -> Dialog:
    if isinstance(message, OpenHosting):
        if message.name not in HOST_DIALOGS:
            raise BadInputError("This page cannot open a room.")
        return HOST_DIALOGS[message.name](owner)
    if isinstance(message, OpenAtlas):
        from lab.seats.dialogs.atlas.panel import open_atlas

        return open_atlas(owner, regrid=message.regrid)
    if message.name == "luck":
        from lab.seats.dialogs.luck import open_luck

        return open_luck(owner)
    from lab.seats.dialogs.study.panel import open_study

    return open_study(owner)
