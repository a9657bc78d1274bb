"""A seat in a class: a game's screen, with a commander's mail or the umpire's desk."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from lab.base.errors import IllegalOrderError
from lab.engine.commanders.chart import PUBLIC
from lab.seats.classroom.desk import Desk
from lab.seats.classroom.mail import Mail
from lab.seats.classroom.places import Place, role_at
from lab.seats.classroom.turns import Turns
from lab.seats.feed import Send
from lab.seats.forms import Data
from lab.seats.game.screen import GameScreen
from lab.seats.game.sender import CommanderSender
from lab.seats.messages import classroom as m
from lab.seats.messages.base import Message
from lab.seats.messages.game import AddBookmark, DropBookmark, Pause, Play, PlayToCombat, Step, StepPhase
from lab.seats.seat import Seat

if TYPE_CHECKING:
    from lab.seats.classroom.classroom import Classroom

_MOST_BOOKMARKS, _LONGEST_NOTE = 30, 200


class ClassSeat(Seat):
    def __init__(self, room: Classroom, place: Place, send: Send, unanswered_seconds: float) -> None:
        role = role_at(place, friction=bool(room.friction))
        super().__init__(room.game, role, send, unanswered_seconds=unanswered_seconds)
        screen = self.navigator.screen
        assert isinstance(screen, GameScreen)
        self.place, self._room = place, room
        self._viewer, self._debrief = screen.viewer, screen.debrief
        self._mail = Mail(self._viewer, place.commander) if place.commander else None
        self._desk = Desk(room, self._viewer) if place.kind == "umpire" else None
        self._due: Data | None = None
        self._turns = room.turns
        room.seats.append(self)

    def close(self) -> None:
        if self in self._room.seats:
            self._room.seats.remove(self)
        super().close()

    def start_again(self, why: str) -> None:
        self._keep_up()
        self._viewer.cursor.go_to_present()
        self._viewer.selection.select([])
        self._viewer.say(why)

    def refresh(self) -> None:
        self._keep_up()
        super().refresh()

    def _keep_up(self) -> None:
        if self._viewer.revealed != self._room.debriefing:
            self._debrief.reveal(on=self._room.debriefing)

    def act(self, message: Message, content: bytes) -> None:
        self._keep_up()
        if any(cell >= self._room.game.scenario.board.grid.size for cell in message.named_cells()):
            raise IllegalOrderError("That is off the board.")
        match message:
            case m.MailMessage():
                self._command(message)
            case m.DeskMessage() if self._desk:
                self._desk.act(message)
            case AddBookmark(note=note) if self._mail and not self._has_room_for(note):
                raise IllegalOrderError(
                    f"A side can set {_MOST_BOOKMARKS} bookmarks, with up to {_LONGEST_NOTE} characters each."
                )
            case AddBookmark() | DropBookmark() if self._mail and self._room.debriefing:
                raise IllegalOrderError("In the debrief, the bookmarks are the umpire's to change.")
            case Play() | PlayToCombat() | Step() | StepPhase() if self._room.debriefing:
                raise IllegalOrderError("The debrief is open. To play on, close it or rewind the game.")
            case Play() | PlayToCombat() | Pause() if self._turns:
                self._viewer.cursor.go_to_present()
                self._turns.set_stage("paused" if isinstance(message, Pause) else "playing")
            case _:
                super().act(message, content)
        if self._desk and self._room.debriefing:
            for seat in self._room.seats:
                if seat.place.kind == "projector":
                    seat.follow(self)

    def _has_room_for(self, note: str) -> bool:
        marks = sum(mark.side == self.place.side for mark in self._room.game.bookmarks)
        return marks < _MOST_BOOKMARKS and len(note) <= _LONGEST_NOTE

    def follow(self, umpire: ClassSeat) -> None:
        """In the debrief, the projector shows the class what the umpire looks at."""
        self._keep_up()
        shown, (commander, own_map) = umpire._viewer.cursor.shown, umpire._debrief.choice
        self._viewer.cursor.go_to(shown.history.position, shown.branch)
        self._viewer.overlays = set(umpire._viewer.overlays)
        if self._debrief.choice != (commander, own_map):
            self._debrief.choose(commander, own_map=own_map)
        self.refresh()

    def _command(self, message: m.MailMessage) -> None:
        viewer, commanders, sender = self._viewer, self._room.game.commanders, self._viewer.selection.sender
        if not (self.place.commander and isinstance(sender, CommanderSender)):
            raise IllegalOrderError("That is for a commander. The umpire sends reports, and resolves turns.")
        if self._room.debriefing:
            raise IllegalOrderError("The debrief is open, and play has stopped.")
        match message:
            case m.SayReady(time=turn, on=on):
                if self._turns is None:
                    raise IllegalOrderError("This game has no turns. The umpire runs the clock.")
                self._turns.say_ready(self.place.name, turn, on=on)
            case m.WriteLetter(receivers=receivers, text=text):
                commanders.write(self.place.commander, receivers, text)
                viewer.say("Your message is sent.")
            case m.ObeyLetter(index=index):
                viewer.refuse_if_read_only()
                sender.obey(index)
                viewer.say(f"The directive is now your order. {sender.take_note()}".strip())

    def sheet(self) -> dict[str, Any]:
        own: Data = {"title": self.place.title, "debrief": True, "projector": self.place.kind == "projector"}
        if self._mail:
            own["mail"] = self._mail.receivers()
        if self._desk:
            own["umpire"] = self._desk.sheet()
        return {**super().sheet(), "classroom": own}

    def frame(self) -> dict[str, Any]:
        self._keep_up()
        room, turns, viewer = self._room, self._turns, self._viewer
        for part in filter(None, (self._mail, self._desk)):
            part.announce()
        parts = super().frame()
        if self._mail:
            parts["mail"], drawing = self._mail.parts()
            briefing = parts["briefing"]
            parts["briefing"] = briefing | {"text": f"{self._mail.charge()}\n\n{briefing['text']}".strip()}
            if not (parts["sketch"] or parts["tool"] or viewer.revealed or viewer.cursor.looking_back):
                parts["sketch"] = drawing
        if self._desk:
            parts["desk"] = self._desk.frame()
        if turns:
            parts["running"] = turns.stage == "playing" and not room.debriefing
        parts["classroom"] = {
            "player": room.players.get(self.place.name, ""),
            "words": self._words(),
            "open": room.debriefing,
            "over": room.game.outcome is not None,
            "back": viewer.cursor.looking_back,
            "turn": self._turn(turns) if turns and not room.debriefing else None,
        }
        return parts

    def _turn(self, turns: Turns) -> Data:
        # The page counts down by itself, since its clock may not agree with ours.
        if turns.due is None:
            self._due = None
        elif self._due is None or self._due["key"] != turns.due:
            self._due = {"key": turns.due, "seconds": round(turns.due - time.time(), 1)}
        return {
            "time": self._room.game.time,
            "ready": len(turns.ready),
            "players": len(turns.taken),
            "mine": self.place.name in turns.ready if self._mail and turns.takes_orders else None,
            "due": self._due,
            "deadline": turns.deadline,
        }

    def _words(self) -> str:
        """What the class is waiting for."""
        room, turns, viewer = self._room, self._turns, self._viewer
        if room.debriefing:
            return "The debrief is open: nothing is secret now."
        if self._desk and (viewer.commander or viewer.side == PUBLIC):
            return f"You see only what this seat sees: {viewer.title}."
        if turns is None:
            stopped = "The clock is stopped." + " You can give orders." * bool(self._mail)
            return "" if room.clock.running else stopped
        if not turns.takes_orders:
            return "The turn is being resolved."
        if self._desk and turns.stage != "playing":
            return turns.fault or "Press Play, and each turn resolves when all are ready."
        if turns.stage == "gathering" and len(turns.taken) < len(turns.seats):
            return "Waiting for everyone to join."
        return "The umpire has paused the game." if turns.stage == "paused" else ""
