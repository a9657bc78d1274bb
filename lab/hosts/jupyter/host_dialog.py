"""The dialog "Host this game" or "Set as homework": a room's choices, and then its links."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, LabError
from lab.draw.frame import date_text
from lab.engine.game import Game
from lab.hosts.room.address import LOOPBACK, default_address, network_addresses
from lab.hosts.room.folder import earlier_rooms
from lab.hosts.room.hosting import host
from lab.hosts.room.room import Room
from lab.lessons.lesson import Lesson
from lab.seats.classroom.places import PROJECTOR, places_at
from lab.seats.dialogs.base import Dialog, DialogOwner
from lab.seats.messages import room as m
from lab.seats.messages.base import DialogMessage


class HostDialog(Dialog):
    """A room outlasts the dialog, and ends with the kernel."""

    def __init__(self, owner: DialogOwner) -> None:
        if not isinstance(subject := owner.subject, Game | Lesson):
            raise BadInputError("Open a game or a lesson first.")
        if owner.viewer:
            # The umpire's link shows both sides.
            owner.viewer.refuse_if_two_players()
        self._owner, self._subject, self._loop = owner, subject, asyncio.get_running_loop()
        # A hub's proxy is the one way in.
        self._url = default_address().url
        self._networks = {} if self._url else network_addresses()
        self._room: Room | None = None
        self._shown: dict[str, Any] = {}
        self._show(None)

    def frame(self) -> dict[str, Any]:
        return {**self._shown, "networks": list(self._networks.items()), "url": self._url}

    def _show(self, room: Room | None) -> None:
        self.release()
        self._room = room
        if room:
            room.server.listeners.append(self._room_changed)
        self._look()

    def _look(self) -> None:
        if (room := self._room) in Room.open_rooms and room:
            listen = "" if room.address.listen == LOOPBACK else room.address.listen
            self._shown = {"room": room.overview() | {"folder": str(room.folder), "network": listen}}
        else:
            self._shown = {"offer": self._offer()}

    def _room_changed(self) -> None:
        """On the room's thread."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._refresh)

    def _refresh(self) -> None:
        if self._room:
            self._look()
            self._owner.refresh()

    def _offer(self) -> dict[str, Any]:
        subject, running = self._subject, {room.folder: room.title for room in Room.open_rooms}
        rooms = [(str(path), title, "open now") for path, title in running.items()]
        rooms += [(str(p), f.title, date_text(when)) for p, f, when in earlier_rooms() if p not in running]
        if isinstance(subject, Lesson):
            missions = [
                (index, f"{step.command.mission.formation}, {step.date}")
                for index, step in enumerate(subject.steps)
                if step.command
            ]
            return {"kind": "homework", "rooms": rooms, "missions": missions}
        chain, sides = subject.scenario.chain, subject.scenario.sides
        seats = [
            {
                "seat": name,
                "group": sides[place.side].name if place.side and place.kind == "commander" else "Observers",
                "title": place.formation or ("Commander-in-chief" if name in sides else place.title),
                "depth": len(chain.upward(place.side, place.formation))
                if place.side and place.formation
                else 0,
                "chosen": name in sides,
            }
            for name, place in places_at(subject).items()
            if place.kind != "umpire" and name != PROJECTOR
        ]
        return {"kind": "game", "rooms": rooms, "seats": seats, "turns": bool(subject.rules.phases)}

    def _listen(self, network: str) -> str:
        """A page chooses only among the addresses on offer."""
        if network and network not in self._networks:
            raise BadInputError("This computer is not on that network.")
        return network or LOOPBACK

    def act(self, message: DialogMessage) -> None:
        match message:
            case m.StartHosting():
                self._show(self._start(message))
            case m.ShowRoom(folder=folder):
                self._show(self._earlier(Path(folder)) if folder else None)
            case _ if self._room is None:
                raise IllegalOrderError("Open a room first.")
            case m.MoveRoom(network=network):
                self._move(self._room, self._listen(network))
            case m.CloseRoom():
                self._room.close()
                self._show(None)
            case m.OpenRoomGame():
                self._owner.open(self._room.game, keep=True)
            case m.LinkMessage():
                if file := self._room.act(message):
                    self._owner.download(*file)
                self._look()

    def _start(self, message: m.StartHosting) -> Room:
        subject, listen = self._subject, self._listen(message.network)
        if isinstance(subject, Lesson):
            return host(subject, mission=message.mission, network=listen)
        return host(
            subject, message.seats, friction=message.friction, deadline=message.deadline, network=listen
        )

    def _earlier(self, folder: Path) -> Room:
        for room in Room.open_rooms:
            if room.folder == folder:
                return room
        for path, file, _ in earlier_rooms():
            if path == folder:
                # A laptop may be on another network by now.
                return host(path, network=file.address.listen in self._networks and file.address.listen)
        raise BadInputError("That room is gone.")

    def _move(self, room: Room, listen: str) -> None:
        room.close()
        try:
            self._show(host(room.folder, network=listen, bots=room.bots))
        except LabError:
            self._show(host(room.folder, bots=room.bots))
            raise

    def release(self) -> None:
        if self._room:
            self._room.server.listeners.remove(self._room_changed)
        self._room = None
