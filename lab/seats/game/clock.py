"""The one clock of a game, which all the seats at that game share."""

import asyncio
import time
from weakref import WeakValueDictionary

from lab.engine.game import Game
from lab.seats.game.shared_parts import SharedParts
from lab.seats.game.viewer import Viewer
from lab.seats.screen import Page

FASTEST = 60
# Stepping yields at least this often, so that Pause is heard.
_WORK_SECONDS = 0.05
_SHORTEST_FRAME_SECONDS = 1 / 30
_LONGEST_CATCH_UP_SECONDS = 0.5


class Clock:
    """It runs the game against the wall clock, on the host's event loop, and keeps each page up to date."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.speed = game.rules.default_speed
        self._pages: dict[Viewer, Page] = {}
        self._task: asyncio.Task[None] | None = None
        # Who pressed Play. His alerts stop the clock, and only he hears why, since the reason may be secret.
        self._starter: Viewer | None = None
        self._to_combat = False
        self._shared_parts = SharedParts(game)
        # In a class nobody is alone, even while the others' pages are closed.
        self.is_hosted = False
        # Given a loop, pages are refreshed one at a time, so that no order waits for them all.
        self.loop: asyncio.AbstractEventLoop | None = None
        self._stale: dict[Viewer, None] = {}

    @property
    def running(self) -> bool:
        return self._task is not None

    def is_run_by(self, viewer: Viewer) -> bool:
        """Whether he pressed Play, as against playing on only to the next combat."""
        return viewer is self._starter and not self._to_combat

    def join(self, viewer: Viewer, page: Page) -> None:
        if not self._pages:
            self._game.listeners.append(self._game_changed)
        self._pages[viewer] = page
        # A mission draws on the parts of its frames.
        if self.is_hosted and not self._game.scenario.mission:
            viewer.shared_parts = self._shared_parts

    def leave(self, viewer: Viewer) -> None:
        if self._pages.pop(viewer, None) is None:
            return
        if not self._pages:
            self._game.listeners.remove(self._game_changed)
        if viewer is self._starter:
            self.pause()
            self.refresh_pages()

    def is_alone(self, viewer: Viewer) -> bool:
        return not self.is_hosted and all(other is viewer for other in self._pages)

    def refresh_pages(self, *, but: Viewer | None = None) -> None:
        viewers = [viewer for viewer in self._pages if viewer is not but]
        if self.loop is None:
            for viewer in viewers:
                self._pages[viewer].refresh()
            return
        if viewers and not self._stale:
            self.loop.call_soon(self._refresh_next)
        self._stale |= dict.fromkeys(viewers)

    def _refresh_next(self) -> None:
        del self._stale[viewer := next(iter(self._stale))]
        if self._stale and self.loop:
            self.loop.call_soon(self._refresh_next)
        if viewer in self._pages:
            self._pages[viewer].refresh()

    def _game_changed(self) -> None:
        if not self.running:
            self.refresh_pages()

    def play(self, starter: Viewer, *, to_combat: bool = False) -> None:
        self.pause()
        if not self._game.outcome:
            self._task = asyncio.get_running_loop().create_task(self._run(starter, to_combat))
            self._starter, self._to_combat = starter, to_combat

    def pause(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._starter = None

    async def _run(self, starter: Viewer, to_combat: bool) -> None:
        owed, last = 0.0, time.monotonic()
        try:
            while True:
                now = time.monotonic()
                rate = self.speed * self._game.rules.steps_per_second
                owed = min(owed + (now - last) * rate, max(1.5, rate * _LONGEST_CATCH_UP_SECONDS))
                last, stepped = now, False
                while (to_combat or owed >= 1) and time.monotonic() - now < _WORK_SECONDS:
                    owed, stepped = max(0.0, owed - 1), True
                    if self._step_and_stop(starter, to_combat):
                        return
                if stepped and not await self._paint(starter):
                    starter.say("Paused, because the page was hidden or closed.")
                    return
                await asyncio.sleep(max(0, now + _SHORTEST_FRAME_SECONDS - time.monotonic()))
        except Exception as error:
            # Nobody awaits this task, so a user's failing bot would stop the clock in silence.
            starter.say(f"The clock stopped. {type(error).__name__}: {error}", refusal=True)
        finally:
            if self._task is asyncio.current_task():
                self._task = self._starter = None
                self.refresh_pages()

    async def _paint(self, starter: Viewer) -> bool:
        """The clock waits for a lone page, so as not to run ahead of it. One of several holds nobody up."""
        if self.is_alone(starter):
            return await self._pages[starter].paint()
        self.refresh_pages()
        return True

    def _step_and_stop(self, starter: Viewer, to_combat: bool) -> bool:
        wanted = {*starter.alerts, *(self._game.rules.combat_events if to_combat else ())}
        event = next((event for event in starter.step_phase() if event.kind in wanted), None)
        if event:
            starter.say(f"Paused. {event.text}")
        return starter.guide.stops_clock() or event is not None or self._game.outcome is not None


# A clock holds its game, so no other game can take that id while the clock lasts.
_clocks: WeakValueDictionary[int, Clock] = WeakValueDictionary()


def clock_of(game: Game) -> Clock:
    return _clocks.setdefault(id(game), Clock(game))
