"""When a class's turn resolves: once every player is ready, or at the deadline."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, get_args

from lab.base.errors import BadInputError, IllegalOrderError
from lab.engine.game import Game

Stage = Literal["gathering", "playing", "paused"]
LONGEST_DEADLINE = 31 * 24 * 3600
# A room that opens again leaves at least this long, since nobody could give orders while it was closed.
_GRACE_SECONDS = 60


def checked_deadline(seconds: float | None) -> float | None:
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds <= LONGEST_DEADLINE):
        raise BadInputError("A deadline is a number of seconds, above 0 and up to 31 days.")
    return seconds


class Turns:
    """While the class is gathering, a turn waits for every seat, so that a bot plays for no latecomer.

    `seats` are all the commanders' and `players` those that are taken. `changed` is called after any change.
    """

    def __init__(
        self,
        game: Game,
        seats: Collection[str],
        players: Collection[str],
        deadline: float | None,
        changed: Callable[[], None],
    ) -> None:
        self._game, self.seats, self._players, self._changed = game, seats, players, changed
        self.deadline = checked_deadline(deadline)
        self.stage: Stage = "gathering"
        self.ready: set[str] = set()
        # In seconds since the epoch, so that it outlasts the process.
        self.due: float | None = None
        # Why a turn that was due could not be resolved.
        self.fault = ""
        self._time = game.time
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None

    @property
    def taken(self) -> list[str]:
        return [seat for seat in self.seats if seat in self._players]

    @property
    def takes_orders(self) -> bool:
        return not (self._game.phase or self._game.outcome)

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        if self.due is not None and self.deadline:
            self.due = max(self.due, time.time() + min(self.deadline, _GRACE_SECONDS))
        self.go_on()

    def close(self) -> None:
        self._loop = None
        self._set_timer()

    def say_ready(self, seat: str, turn: int, *, on: bool) -> None:
        if turn != self._game.time or not self.takes_orders:
            raise IllegalOrderError("That turn has been resolved already.")
        (self.ready.add if on else self.ready.discard)(seat)
        self.go_on()

    def set_stage(self, stage: Stage) -> None:
        """After a pause, the time to the deadline starts anew."""
        if stage != self.stage:
            self.stage, self.due, self.fault = stage, None, ""
        self.go_on()

    def set_deadline(self, seconds: float | None) -> None:
        self.deadline, self.due = checked_deadline(seconds), None
        self.go_on()

    def go_on(self) -> None:
        """Resolve the turn if it is due, and otherwise wait for it."""
        self.notice_turn()
        self.ready.intersection_update(self.taken)
        awaited = self.seats if self.stage == "gathering" else self.taken
        if self.stage != "paused" and self.takes_orders and awaited and self.ready.issuperset(awaited):
            self._resolve()
        self._set_timer()
        self._changed()

    def notice_turn(self) -> None:
        """The game may have moved on, by the umpire's hand or by ours."""
        if self._time != self._game.time:
            self._time, self.due = self._game.time, None
            self.ready.clear()
            self.stage = "playing" if self.stage == "gathering" else self.stage
        self._set_timer()

    def _resolve(self) -> None:
        try:
            self._game.step()
        except Exception as error:
            # It may be a user's bot, and at a deadline there is nobody to raise it to.
            self.stage, self.fault = "paused", f"The turn stopped. {type(error).__name__}: {error}"

    def _at_deadline(self) -> None:
        self._resolve()
        self.go_on()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not (self.deadline and self.stage == "playing" and self.takes_orders):
            self.due = None
        elif self._loop:
            self.due = self.due or time.time() + self.deadline
            self._timer = self._loop.call_later(self.due - time.time(), self._at_deadline)

    def state(self) -> dict[str, Any]:
        return {"stage": self.stage, "time": self._time, "ready": sorted(self.ready), "due": self.due}

    def restore(self, state: Mapping[str, Any]) -> None:
        if state["stage"] not in get_args(Stage):
            raise ValueError(state["stage"])
        self.stage, self._time, self.ready = state["stage"], state["time"], set(state["ready"])
        self.due = None if state["due"] is None else float(state["due"])
