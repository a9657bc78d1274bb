"""What a seat reads of a game: the despatches, and the engagement that it steps through."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lab.base.errors import BadInputError, IllegalOrderError
from lab.draw import frame, story
from lab.engine.game import Game
from lab.engine.state import Event
from lab.story.despatches import Chronicle
from lab.story.engagement import Step, steps
from lab.story.log import fights
from lab.story.past import Past


class Reader(NamedTuple):
    """Whose story it is, and how far into the game's branch he may read. `events` are his up to there."""

    game: Game
    viewer: str | None
    last: int
    events: Sequence[Event]


class _Opened(NamedTuple):
    viewer: str | None
    branch: str
    first: Event
    steps: list[Step]


class Story:
    """Nothing is written until a page asks for it."""

    def __init__(self) -> None:
        self.reading = False
        self._chronicle: tuple[str | None, Chronicle] | None = None
        self._despatches: tuple[object, dict[str, Any]] = (None, {})
        self._opened: _Opened | None = None
        self._shown: dict[str, Any] | None = None

    def open(self, reader: Reader, index: int, step: int | None = None) -> None:
        """The engagement that has this round: at that round, or at a `step`."""
        game, viewer, last, events = reader
        rounds = next((each for each in fights(game.rules, events) if index in each), None)
        if rounds is None:
            raise BadInputError("That entry of the log is no fight.")
        opened, first = self._opened, events[rounds[0]]
        if opened is None or opened.first is not first or step is None or not self._is_for(reader):
            opened = _Opened(viewer, game.branch, first, steps(Past(game, viewer, last), events, rounds))
        if step is None:
            step = next(n for n, each in enumerate(opened.steps) if each.serial == index)
        step = min(step, len(opened.steps) - 1)
        view = opened.steps[step].view
        shown = story.step_data(game, opened.steps[step])
        counters, markers = frame.counters(view), frame.markers(view)
        self._opened = opened
        self._shown = {
            **story.heading(view, first),
            "index": rounds[0],
            "outline": [(each.title, each.view.rules.clock(each.view.time)) for each in opened.steps],
            "number": step,
            "step": shown,
            "counters": counters,
            "markers": markers,
            "symbols": frame.symbols([*counters, *markers, *shown["units"]]),
        }

    def open_at(self, reader: Reader, events: Sequence[Event], cell: int) -> None:
        """The latest fight on a hex, among the `events` up to the moment on show."""
        label, kinds = reader.game.scenario.board.grid.label(cell), reader.game.rules.combat_events
        rounds = [i for i, event in enumerate(events) if event.hex == label and event.kind in kinds]
        if not rounds:
            raise IllegalOrderError("No roll has been made there yet.")
        self.open(reader, rounds[-1])

    def close(self) -> None:
        self._opened = self._shown = None

    def _is_for(self, reader: Reader) -> bool:
        return self._opened is not None and self._opened[:2] == (reader.viewer, reader.game.branch)

    def parts(self, reader: Reader) -> dict[str, Any]:
        if not self._is_for(reader):
            self.close()
        over = reader.game.history.moments[reader.last].outcome is not None
        return {"engagement": self._shown, "story": self._read(reader, over=over) if self.reading else None}

    def _read(self, reader: Reader, *, over: bool) -> dict[str, Any]:
        if self._chronicle is None or self._chronicle[0] != reader.viewer:
            self._chronicle = reader.viewer, Chronicle(reader.viewer)
        written = self._chronicle[1].despatches(reader.game, reader.last)
        if self._despatches[0] != (written, over):
            self._despatches = (written, over), story.despatches(reader.game, written, over=over)
        return self._despatches[1]
