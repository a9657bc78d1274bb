"""A class at one game. A host gives each page a seat, and keeps `state` beside the game's save."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from lab.base.errors import BadInputError, unknown
from lab.engine.game import Game
from lab.seats.classroom.places import chosen_places
from lab.seats.feed import Send
from lab.seats.rights import Role
from lab.seats.seat import Seat

MAX_NAME = 40


class Classroom:
    """`deadline` is the seconds that a turn's orders may take. Use it from one event loop."""

    def __init__(
        self,
        game: Game,
        seats: Iterable[str] | None = None,
        *,
        friction: bool = False,
        deadline: float | None = None,
    ) -> None:
        self.game, self.friction, self.deadline = game, friction, deadline
        self.places = chosen_places(game, seats)
        self.players: dict[str, str] = {}
        self.listeners: list[Callable[[], None]] = []
        self.on_free: list[Callable[[str], None]] = []

    def start(self) -> None:
        """On the event loop that will serve the seats."""

    def close(self) -> None:
        """Stop the clock and the deadline."""

    def sit(self, seat: str, send: Send, *, unanswered_seconds: float = float("inf")) -> Seat:
        place, first = self.places[seat], next(iter(self.game.scenario.sides))
        role = Role.umpire() if place.kind == "umpire" else Role.observer(place.side or first)
        if place.kind == "commander":
            role = Role.player(str(place.side), place.formation)
        return Seat(self.game, role, send, unanswered_seconds=unanswered_seconds)

    def take(self, seat: str, name: str) -> None:
        if seat not in self.places:
            raise unknown("seat", seat, self.places)
        if not 0 < len(name.strip()) <= MAX_NAME:
            raise BadInputError(f"Give a name of up to {MAX_NAME} characters.")
        self.players[seat] = name.strip()
        self._changed()

    def free(self, seat: str) -> None:
        self.players.pop(seat, None)
        for listener in list(self.on_free):
            listener(seat)
        self._changed()

    def state(self) -> dict[str, Any]:
        return {"seats": list(self.places), "players": dict(self.players), "deadline": self.deadline}

    @classmethod
    def restored(cls, game: Game, state: Mapping[str, Any]) -> Self:
        room = cls(game, state["seats"], deadline=state["deadline"])
        room.players = dict(state["players"])
        return room

    def _changed(self) -> None:
        for listener in list(self.listeners):
            listener()
