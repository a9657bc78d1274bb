"""One seat's reading of the debrief: whose part it follows, and on which map."""

import asyncio
import copy
from bisect import bisect_right
from dataclasses import replace

from lab.base.errors import BadInputError, collected_warnings, unknown
from lab.draw import debrief
from lab.draw.directives import FRONT
from lab.draw.record import RECORD
from lab.draw.timeline import stop_of
from lab.engine.game import Game
from lab.engine.moments import Moments
from lab.export import replay
from lab.scenario.setting import UMPIRE
from lab.seats.files import saves
from lab.seats.forms import Data
from lab.seats.game.viewer import Viewer
from lab.seats.rights import Right
from lab.seats.screen import Page

# A long game's entries go to the page a few hundred at a time, round the moment on show.
_PAGE = 100
# Any more would bury what a commander knew.
_OVERLAYS = {"fog", FRONT.name, RECORD.name}


class Debrief:
    """A seat that sees all has it throughout a game with commanders. The others have it once it is opened."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._chronicle = viewer, debrief.Chronicle()
        self._beside: str | None = None
        self._overlays_in_play = viewer.overlays
        self._exporting = False

    @property
    def is_open(self) -> bool:
        viewer = self._viewer
        return bool(viewer.game.history.state.commanders) and (
            viewer.revealed or viewer.role.may(Right.SEE_ALL)
        )

    @property
    def choice(self) -> tuple[str | None, bool]:
        """The commander, and whether the map is his own."""
        viewer = self._viewer
        return (self._beside, False) if viewer.side is None else (viewer.commander, True)

    def reveal(self, *, on: bool) -> None:
        """It opens on the truth, with the seat's own knowledge and the record beside it."""
        viewer = self._viewer
        viewer.reveal(on=on)
        self._beside = viewer.own_commander if on else None
        if on:
            self._overlays_in_play = viewer.overlays
        viewer.overlays = _OVERLAYS & set(viewer.overlay_names) if on else self._overlays_in_play

    def _require_open(self) -> None:
        if not self.is_open:
            self._viewer.role.require(Right.SEE_ALL)
            raise BadInputError("Only a game that a class has played has a debrief.")

    def choose(self, commander: str | None, *, own_map: bool) -> None:
        self._require_open()
        table = self._viewer.game.history.state.commanders
        if commander is not None and commander not in table:
            raise unknown("commander", commander, table)
        self._viewer.look_as(commander if commander and own_map else UMPIRE)
        self._beside = commander

    def export(self, page: Page, loop: asyncio.AbstractEventLoop | None) -> None:
        """It takes seconds. Given the `loop` that serves a class, it leaves that free meanwhile."""
        self._require_open()
        game, say = self._viewer.game, self._viewer.say
        name = f"{saves.stem(game)} debrief.html"

        def hand_over(content: bytes, notes: list[str]) -> None:
            page.download(name, content)
            say("\n".join([f"Exported {name}.", *notes]))

        def finished(work: asyncio.Future[tuple[bytes, list[str]]]) -> None:
            self._exporting = False
            try:
                hand_over(*work.result())
            except Exception as error:
                # Nobody awaits the work, so it would fail in silence.
                say(f"The export failed. {error}", refusal=True)
            page.refresh()

        if loop is None:
            hand_over(*_replay_of(game))
            return
        if not self._exporting:
            self._exporting = True
            loop.run_in_executor(None, _replay_of, _snapshot(game)).add_done_callback(finished)
        say("Making the replay. The class can read on meanwhile.")

    def parts(self) -> Data:
        if not self.is_open:
            return {"debrief": None}
        game, (chosen, own_map) = self._viewer.cursor.shown, self.choice
        self._chronicle.read(game)
        commanders = self._chronicle.commanders
        entries = [e for e in self._chronicle.entries if not (chosen and e["about"]) or chosen in e["about"]]
        now = bisect_right(entries, stop_of(game, game.time, game.phase), key=lambda entry: entry["stop"])
        first = max(0, now // _PAGE - 1) * _PAGE
        parts: Data = {
            "debrief": {
                "commanders": commanders,
                "entries": entries[first : first + 3 * _PAGE],
                "chosen": chosen,
                "ownMap": own_map,
            }
        }
        if not own_map and any(each["name"] == chosen for each in commanders):
            parts["ghosts"] = debrief.beside(game.view(), game.view(chosen))
        return parts


def _replay_of(game: Game) -> tuple[bytes, list[str]]:
    with collected_warnings() as notes:
        content = replay.of_game(game, None)
    return content, notes


def _snapshot(game: Game) -> Game:
    """For another thread. It shares only recorded moments, which never change."""
    history = copy.copy(game.history)
    history.branches = {
        name: replace(branch, moments=Moments(branch.moments, len(branch.moments)))
        for name, branch in history.branches.items()
    }
    history.state, history.bookmarks = history.state.copy(), list(history.bookmarks)
    history.events = {viewer: list(events) for viewer, events in history.events.items()}
    return Game(game.scenario, game.seed, game.bots, history=history)
