"""What a class's seats share: who plays, the turns, and whether the debrief is open."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from lab.base.errors import BadInputError, unknown
from lab.engine.commanders.delays import COURIER_KM_PER_HOUR
from lab.engine.game import Game
from lab.seats.classroom.places import chosen_places
from lab.seats.classroom.turns import Turns, checked_deadline
from lab.seats.game.clock import clock_of
from lab.seats.game.debrief import Debrief
from lab.seats.game.viewer import Viewer

MAX_NAME = 40
_FASTEST_COURIER = 1000
# An umpire who is away for longer finds the clock stopped, since the class may have moved on.
_RETURN_SECONDS = 60


class ClassGame:
    """`friction` is true, or a courier's speed in km/h. `deadline` is the seconds allowed for a turn.

    Use it from one event loop.
    """

    def __init__(
        self,
        game: Game,
        seats: Iterable[str] | None = None,
        *,
        friction: bool | float = False,
        deadline: float | None = None,
        players: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(friction, int | float) or not (
            friction == 0 or 0.1 <= friction <= _FASTEST_COURIER
        ):
            raise BadInputError("friction is True, False, or a courier's speed from 0.1 to 1,000 km/h.")
        if checked_deadline(deadline) and not game.rules.phases:
            raise BadInputError("A deadline is for a game of turns. In real time, the umpire runs the clock.")
        self.game, self.friction = game, friction
        self.places = chosen_places(game, seats)
        self.players = dict(players or {})
        self.listeners: list[Callable[[], None]] = []
        self.on_free: list[Callable[[str], None]] = []
        self.on_rewind: list[Callable[[], None]] = []
        # In the debrief, these are told what the umpire looks at.
        self.projectors: list[Callable[[Viewer, Debrief], None]] = []
        self.clock = clock_of(game)
        self.clock.is_hosted = True
        self._debriefing = False
        self._umpires: list[Viewer] = []
        self._plays_on_until = 0.0
        commanders = [name for name, place in self.places.items() if place.commander]
        self.turns = (
            Turns(game, commanders, self.players, deadline, self._changed) if game.rules.phases else None
        )
        self._appoint()
        if self.turns:
            game.listeners.insert(0, self.turns.notice_turn)

    def start(self) -> None:
        """On the event loop that will serve the seats."""
        self.clock.loop = asyncio.get_running_loop()
        if self.turns:
            self.turns.start()

    def close(self) -> None:
        """Stop the clock and the deadline."""
        self.clock.pause()
        self.clock.loop = None
        if self.turns:
            self.turns.close()

    def umpire_came(self, viewer: Viewer) -> None:
        self._umpires.append(viewer)
        self._play_on()

    def umpire_left(self, viewer: Viewer, *, ran_clock: bool) -> None:
        """The clock stops with the page that started it. It goes on at his other page, or his next."""
        self._umpires = [each for each in self._umpires if each is not viewer]
        if ran_clock:
            self._plays_on_until = time.monotonic() + _RETURN_SECONDS
            self._play_on()

    def _play_on(self) -> None:
        if self._umpires and self.clock.loop and time.monotonic() < self._plays_on_until:
            self._plays_on_until = 0
            self.clock.play(self._umpires[-1])

    def take(self, seat: str, name: str) -> None:
        if seat not in self.places:
            raise unknown("seat", seat, self.places)
        if not 0 < len(name.strip()) <= MAX_NAME:
            raise BadInputError(f"Give a name of up to {MAX_NAME} characters.")
        self.players[seat] = name.strip()
        self._appoint()
        self._changed()

    def free(self, seat: str) -> None:
        """The bot takes over."""
        if self.players.pop(seat, None) is None:
            raise unknown("taken seat", seat, self.players)
        self._appoint()
        for listener in list(self.on_free):
            listener(seat)
        (self.turns.go_on if self.turns else self._changed)()

    def _appoint(self) -> None:
        speed = COURIER_KM_PER_HOUR if self.friction is True else self.friction or None
        players = {p.commander: self.players.get(name, "") for name, p in self.places.items() if p.commander}
        self.game.commanders.appoint(players, speed)

    def pause(self) -> None:
        self.clock.pause()
        if self.turns:
            self.turns.set_stage("paused")

    @property
    def debriefing(self) -> bool:
        """Whether every seat may see everything."""
        return self._debriefing or self.game.outcome is not None

    def open_debrief(self, *, on: bool) -> None:
        """Before the end, as when the lesson's time is up."""
        self._debriefing = on
        self.pause()
        self._changed()

    def rewind(self, position: int, branch: str) -> None:
        """What was played after that moment is kept, as a branch that only the umpire sees."""
        self._debriefing = False
        self.pause()
        if self.turns:
            self.turns.ready.clear()
        self.game.commanders.rewind(position, branch)
        for listener in self.on_rewind:
            listener()
        self._changed()

    def state(self) -> dict[str, Any]:
        return {
            "seats": list(self.places),
            "players": dict(self.players),
            "friction": self.friction,
            "deadline": self.turns and self.turns.deadline,
            "turns": self.turns and self.turns.state(),
            "debriefing": self._debriefing,
        }

    @classmethod
    def restored(cls, game: Game, state: Mapping[str, Any]) -> Self:
        options = {name: state[name] for name in ("friction", "deadline", "players")}
        room = cls(game, state["seats"], **options)
        room._debriefing = bool(state["debriefing"])
        if room.turns:
            room.turns.restore(state["turns"])
        return room

    def _changed(self) -> None:
        for listener in list(self.listeners):
            listener()
        self.clock.refresh_pages()
