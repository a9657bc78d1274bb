"""The log of events, and the search in it."""

from typing import Any
from zlib import crc32

from lab.draw import story
from lab.engine.game import Game
from lab.engine.state import Event
from lab.engine.view import View
from lab.story.log import told

_LENGTH = 200


class Log:
    def __init__(self) -> None:
        self.search = ""
        self._kept: tuple[object, list[dict[str, Any]]] = (None, [])
        # Each event is put into words once.
        self._entries: dict[int, tuple[Event, dict[str, Any]]] = {}
        self._viewer: object = None

    def entries(self, game: Game, view: View, truth: View | None = None) -> list[dict[str, Any]]:
        """The enemy's directives are taken from `truth`, the umpire's view, if there is one."""
        viewer = view.rules, view.side, game.history.moments
        if viewer != self._viewer:
            self._viewer, self._entries = viewer, {}
        inputs = (viewer, len(view.events), truth and len(truth.events), self.search)
        if self._kept[0] != inputs:
            firsts, events = story.first_rounds(view.rules, view.events), _events(view, truth)
            if self.search:
                events = self._found(game, view, events)
            self._entries = {i: self._entry(view, i, event, firsts.get(i)) for i, event in events[-_LENGTH:]}
            self._kept = inputs, [entry for _, entry in self._entries.values()]
        return self._kept[1]

    def _entry(self, view: View, index: int, event: Event, first: int | None) -> tuple[Event, dict[str, Any]]:
        if (kept := self._entries.get(index)) and kept[0] == event:
            return kept
        entry = story.entry(view, index, event, None if first is None else (first, view.events[first]))
        # The page keeps an entry by its key. A branch's name would tell of an umpire's unseen edit.
        return event, {"key": f"{index}/{crc32(ascii(entry).encode())}", **entry}

    def _found(self, game: Game, view: View, events: list[tuple[int, Event]]) -> list[tuple[int, Event]]:
        """The name of one of the viewer's own formations finds its units too, living or dead."""
        own = (unit for unit in game.scenario.units.values() if view.side in (None, unit.side))
        names = [unit.name for unit in own if self.search in unit.formation.casefold()]

        def matches(event: Event) -> bool:
            text = f"{told(view.rules, event)} {event.hex or ''}"
            return self.search in text.casefold() or any(name in text for name in names)

        return [(i, event) for i, event in events if matches(event)]


def _events(view: View, truth: View | None) -> list[tuple[int, Event]]:
    """With their places in the viewer's own events. The enemy's directives count below zero."""
    events = list(enumerate(view.events))
    if truth is None:
        return events
    sides = view.rules.setting.sides
    enemys = [e for e in truth.events if e.kind == "directive" and e.data["side"] != view.side]
    named = [
        (-1 - i, e._replace(text=f"{sides[e.data['side']].name}: {e.text}")) for i, e in enumerate(enemys)
    ]
    return sorted(events + named, key=lambda pair: pair[1].time)
