"""A seat in a class: a game's screen, with a commander's mail or the umpire's desk."""

import time
from typing import Any

from lab.base.errors import IllegalOrderError
from lab.engine.commanders.chart import PUBLIC
from lab.seats.classroom.class_game import ClassGame
from lab.seats.classroom.desk import Desk
from lab.seats.classroom.mail import Mail
from lab.seats.classroom.places import Place, role_at
from lab.seats.classroom.turns import Turns
from lab.seats.feed import Send
from lab.seats.forms import Data
from lab.seats.game.debrief import Debrief
from lab.seats.game.screen import GameScreen
from lab.seats.game.sender import CommanderSender
from lab.seats.game.viewer import Viewer
from lab.seats.messages import classroom as m
from lab.seats.messages.base import Message
from lab.seats.messages.game import AddBookmark, DropBookmark, Pause, Play, PlayToCombat, Step, StepPhase
from lab.seats.seat import Seat

_MOST_BOOKMARKS, _LONGEST_NOTE = 30, 200
_ONLY_PUBLIC = "The map shows only what both sides know. The armies appear in the debrief."


class ClassSeat(Seat):
    def __init__(self, room: ClassGame, place: Place, send: Send, unanswered_seconds: float) -> None:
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
        room.on_rewind.append(self._start_again)
        if place.kind == "projector":
            room.projectors.append(self._follow)
        if self._desk:
            room.umpire_came(self._viewer)

    def close(self) -> None:
        room = self._room
        room.on_rewind = [each for each in room.on_rewind if each != self._start_again]
        room.projectors = [each for each in room.projectors if each != self._follow]
        ran_clock = room.clock.is_run_by(self._viewer)
        super().close()
        room.umpire_left(self._viewer, ran_clock=ran_clock)

    def _start_again(self) -> None:
        self._keep_up()
        self._viewer.cursor.go_to_present()
        self._viewer.selection.select([])
        game = self._room.game
        self._viewer.say(f"The umpire took the game back to {game.rules.status(game.history.state)}.")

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
            for follow in self._room.projectors:
                follow(self._viewer, self._debrief)

    def _has_room_for(self, note: str) -> bool:
        marks = sum(mark.side == self.place.side for mark in self._room.game.bookmarks)
        return marks < _MOST_BOOKMARKS and len(note) <= _LONGEST_NOTE

    def _follow(self, umpire: Viewer, debrief: Debrief) -> None:
        self._keep_up()
        shown, (commander, own_map) = umpire.cursor.shown, debrief.choice
        self._viewer.cursor.go_to(shown.history.position, shown.branch)
        self._viewer.overlays = set(umpire.overlays)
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
        if inbox := self._mail or self._desk:
            inbox.announce()
        parts = super().frame()
        if self._mail:
            parts["mail"], drawing = self._mail.parts()
            parts["yours"] = self._own_troops()
            briefing = parts["briefing"]
            parts["briefing"] = briefing | {"text": f"{self._mail.charge()}\n\n{briefing['text']}".strip()}
            if not (parts["sketch"] or parts["tool"] or viewer.revealed or viewer.cursor.looking_back):
                parts["sketch"] = drawing
        if self._desk:
            parts["desk"] = self._desk.frame()
        if turns:
            parts["running"] = turns.stage == "playing" and not room.debriefing
        is_public = self.place.side is None and not (self._desk or room.debriefing)
        parts["classroom"] = {
            "player": room.players.get(self.place.name, ""),
            "words": f"{self._words()} {_ONLY_PUBLIC * is_public}".strip(),
            "open": room.debriefing,
            "over": room.game.outcome is not None,
            "back": viewer.cursor.looking_back,
            "turn": self._turn(turns) if turns and not room.debriefing else None,
        }
        return parts

    def _own_troops(self) -> list[str]:
        """To be ringed, if there are friends on his map who are not his to order."""
        if self._viewer.revealed:
            return []
        view, chart = self._viewer.view(), self._room.game.commanders.chart
        friends = [unit for unit in view.pieces if unit.side == view.side]
        own = [unit.id for unit in friends if chart.of_unit(unit) == self.place.commander]
        return own if len(own) < len(friends) else []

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
