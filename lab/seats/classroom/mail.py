"""A commander's mail, as his seat shows it: what he has ordered, written and received."""

from itertools import takewhile

from lab.draw.directives import DirectivePainter
from lab.engine.commanders.chart import mailbox
from lab.engine.commanders.words import directive_in, letter_heading, order_time
from lab.engine.game import Game
from lab.engine.state import Event
from lab.scenario.setting import UMPIRE
from lab.seats.forms import Data
from lab.seats.game.viewer import Viewer

_LENGTH, _MOST_DRAWN = 100, 20


class Mail:
    def __init__(self, viewer: Viewer, name: str) -> None:
        self._viewer, self._game, self._name = viewer, viewer.game, name
        self._announced = len(self._events)
        self._kept: tuple[object, list[Data], list[Data]] = None, [], []

    @property
    def _events(self) -> list[Event]:
        return self._game.history.events.get(mailbox(self._name), [])

    def receivers(self) -> list[tuple[str, str]]:
        """His superior first, since most messages go to him."""
        chart = self._game.commanders.chart
        side, above = chart.table[self._name].side, chart.superior(self._name)
        others = [name for name, each in chart.table.items() if each.side == side and name != self._name]
        return [
            (name, chart.title(name)) for name in (*sorted(others, key=lambda n: (n != above, n)), UMPIRE)
        ]

    def charge(self) -> str:
        """Where he stands in the chain of command, for his briefing."""
        commanders = self._game.commanders
        chart = commanders.chart

        def named(name: str) -> str:
            return f"{chart.title(name, in_sentence=True)} ({chart.table[name].player or 'the bot'})"

        lines = []
        if above := chart.superior(self._name):
            lines.append(f"You command {chart.title(self._name)}, under {named(above)}.")
        if below := chart.subordinates(self._name):
            lines.append(
                f"You send directives to {', '.join(map(named, below))}, and order the rest yourself."
            )
        if speed := commanders.km_per_hour:
            lines.append(f"You see what your own troops see. Couriers carry all else, at {speed:g} km/h.")
        return " ".join(lines)

    def announce(self) -> None:
        """Put what has just come on the map, where he is looking."""
        game, fresh = self._game, self._events[self._announced :]
        self._announced = len(self._events)
        for event in [event for event in fresh if event.kind in ("received", "failed")][-1:]:
            heading = letter_heading(game.rules, game.commanders.chart, event)
            failed = event.kind == "failed"
            self._viewer.say(event.text if failed else f"{heading}: {event.text}", refusal=failed)

    def parts(self) -> tuple[list[Data], list[Data]]:
        """The letters, and a drawing of the directives that have come since his last order."""
        events = self._events
        inputs = len(events), events[-1:]
        if self._kept[0] != inputs:
            self._kept = inputs, _letters(self._game, events), self._drawing(events)
        return self._kept[1:]

    def _drawing(self, events: list[Event]) -> list[Data]:
        since = takewhile(lambda event: event.kind not in ("order", "obeyed"), reversed(events))
        asked = [e.data["directive"] for e in since if e.kind == "received" and "directive" in e.data]
        if not asked:
            return []
        view, drawn = self._game.view(self._name), []
        for number, arguments in enumerate(reversed(asked[:_MOST_DRAWN])):
            each = directive_in(view.rules.setting, arguments)._replace(id=f"letter {number}")
            due = not (each.when or each.after) and (each.start or 0) <= view.time
            drawn.append(each._replace(began=view.time if due else None))
        return DirectivePainter.of(view, drawn).all(marked=True)


def _letters(game: Game, events: list[Event]) -> list[Data]:
    """Orders and letters are counted apart, so that many orders push no letter out."""
    obeyed, chart = {e.data["letter"] for e in events if e.kind == "obeyed"}, game.commanders.chart
    letters = [i for i, event in enumerate(events) if event.kind in ("sent", "received")][-_LENGTH:]
    # Without friction, the map shows his orders as he gives them.
    own = ("order", "failed") if game.history.state.friction else ()
    orders = [i for i, event in enumerate(events) if event.kind in own][-_LENGTH // 5 :]
    return [
        {
            "index": i,
            "clock": order_time(game.rules, event.time, event.phase),
            "kind": event.kind,
            "heading": letter_heading(game.rules, chart, event),
            "text": event.text,
            "at": game.scenario.board.grid.cell(event.hex) if event.hex else None,
            "directive": ("obeyed" if i in obeyed else "open")
            if event.kind == "received" and "directive" in event.data
            else None,
        }
        for i in sorted(letters + orders)
        for event in [events[i]]
    ]
