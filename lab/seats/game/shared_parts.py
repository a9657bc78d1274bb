"""The parts of a frame that several seats would each work out alike."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from lab.engine.game import Game

T = TypeVar("T")


class SharedParts:
    """They are kept for as long as the game stays at one moment. Never change one."""

    def __init__(self, game: Game) -> None:
        self._history = game.history
        self._moment: object = None
        self._parts: dict[Hashable, Any] = {}

    def of(self, key: Hashable, work_out: Callable[[], T]) -> T:
        if (moment := self._history.moments[self._history.position]) is not self._moment:
            self._moment, self._parts = moment, {}
        if key not in self._parts:
            self._parts[key] = work_out()
        part: T = self._parts[key]
        return part
