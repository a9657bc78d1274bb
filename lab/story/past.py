"""One viewer's views of earlier moments. The story is made from nothing else."""

import copy
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache

from lab.engine.game import Game
from lab.engine.state import Event
from lab.engine.view import View


def views_of(game: Game, viewer: str | None) -> Callable[[int], View]:
    """As `game.view_at`, for many positions in order: it reads only the events between them."""

    @cache
    def follower() -> Game:
        # It shares the rules' caches, which `copy.copy` would build anew.
        other = object.__new__(Game)
        vars(other).update(vars(game), history=copy.copy(game.history), listeners=[])
        other.history.events = {key: list(events) for key, events in game.history.events.items()}
        return other

    @lru_cache(maxsize=1)
    def view_at(position: int) -> View:
        follower().history.go_to(position)
        return follower().view(viewer)

    return view_at


class Past:
    """A game's branch by its times, up to the position `last` or else to its end."""

    def __init__(self, game: Game, viewer: str | None, last: int | None = None) -> None:
        self._moments, self._view_at = game.history.moments, cache(views_of(game, viewer))
        self._last = len(self._moments) - 1 if last is None else last
        # The last phase of a turn has a name in its events, and none in its moment.
        self._phases = list(game.rules.phases)[:-1]

    def _order(self, time: int, phase: str) -> tuple[int, int]:
        return time, self._phases.index(phase) if phase in self._phases else len(self._phases)

    def _position(self, time: int, phase: str) -> int:
        wanted = self._order(time, phase)
        found = bisect_left(self._moments, wanted, key=lambda each: self._order(each.time, each.phase))
        return min(found, self._last)

    def before(self, event: Event) -> View:
        return self._view_at(max(0, self._position(event.time, event.phase) - 1))

    def after(self, event: Event) -> View:
        return self._view_at(self._position(event.time, event.phase))

    def end_of(self, time: int) -> View:
        following = bisect_left(self._moments, time + 1, key=lambda each: each.time)
        return self._view_at(min(max(0, following - 1), self._last))
