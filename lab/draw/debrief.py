"""A class's game afterwards: what each commander knew, ordered and wrote, beside the truth and the record."""

from collections.abc import Iterator
from typing import Any

from lab.base.words import as_subject, capital
from lab.draw import frame
from lab.draw.timeline import stop_of
from lab.engine.commanders.chart import Chart, mailbox
from lab.engine.commanders.knowledge import CommanderView
from lab.engine.commanders.words import edit_words, letter_heading, order_time
from lab.engine.display import Area, Lines, Shape
from lab.engine.edits import PREFIX
from lab.engine.game import Game
from lab.engine.moments import Moment
from lab.engine.places import places_of
from lab.engine.state import Event
from lab.engine.view import View
from lab.scenario.record import Position, Taken, span, spoken
from lab.scenario.setting import UMPIRE
from lab.story.log import told

Data = dict[str, Any]
TRUTH, RECORD = "truth", "record"


def _chart(game: Game) -> Chart:
    moments = game.history.moments
    return Chart(game.rules.setting, moments.state_at(len(moments) - 1).commanders)


class Chronicle:
    """The entries of one branch. It reads each moment once, so a game in play can keep one."""

    def __init__(self) -> None:
        self._moments: object = None
        self._read = 0
        self._chart: Chart | None = None
        self._players: dict[str, dict[str, None]] = {}
        self.entries: list[Data] = []

    def read(self, game: Game) -> None:
        moments = game.history.moments
        if moments is not self._moments:
            self._moments, self._read, self._players, self.entries = moments, 0, {}, _record(game)
        added: list[Data] = []
        for position, moment in enumerate(moments[self._read :], self._read):
            if any(order.kind == "appoint" for order in moment.orders):
                self._appointed(Chart(game.rules.setting, moments.state_at(position).commanders))
            if self._chart:
                added += _entries(game, self._chart, moment)
        self._read = len(moments)
        if added:
            self.entries = sorted(self.entries + added, key=lambda entry: entry["stop"])

    def _appointed(self, chart: Chart) -> None:
        self._chart = chart
        self._players = {name: self._players.get(name, {}) for name in chart.table}
        for name, commander in chart.table.items():
            if commander.player:
                self._players[name][commander.player] = None

    @property
    def commanders(self) -> list[Data]:
        """Each with everyone who played him."""
        chart = self._chart
        return [
            {
                "name": name,
                "side": chart.table[name].side,
                "title": chart.title(name, with_side=True),
                "player": ", ".join(players),
            }
            for name, players in sorted(self._players.items())
            if chart
        ]


def _entry(game: Game, event: Event, about: list[str], kind: str, heading: str) -> Data:
    return {
        "stop": stop_of(game, event.time, event.phase),
        "clock": game.rules.clock(event.time)
        if kind == TRUTH
        else order_time(game.rules, event.time, event.phase),
        "about": about,
        "kind": kind,
        "heading": heading,
        "text": event.text,
        "at": game.scenario.board.grid.cell(event.hex) if event.hex else None,
    }


def _entries(game: Game, chart: Chart, moment: Moment) -> Iterator[Data]:
    """`about` lists the commanders whom an entry concerns. One that lists none is for every reader."""
    boxes = {mailbox(name): name for name in chart.table}
    for order in moment.orders:
        if order.kind.startswith(PREFIX):
            unit = game.scenario.units.get(order.unit)
            text = edit_words(game.rules, order, unit.name if unit else order.unit)
            yield _entry(game, Event(moment.time, "", text, {}), [], UMPIRE, "The umpire")
    for event, to in moment.reports:
        if name := boxes.get(to[0]) if to else None:
            if event.text:
                yield _entry(game, event, [name], event.kind, letter_heading(game.rules, chart, event))
        elif event.kind == "letter" and event.data["false"] is not None:
            heading = f"The umpire's {'false' if event.data['false'] else 'true'} report"
            report = event._replace(text=event.data["text"])
            heading += f" to {chart.title(event.data['to'], with_side=True)}"
            if event.data["from"] in chart.table:
                heading += f", in the name of {chart.title(event.data['from'], in_sentence=True)}"
            yield _entry(game, report, [event.data["to"]], UMPIRE, heading)
        elif event.kind in game.rules.key_events and UMPIRE in to:
            yield _entry(game, event._replace(text=told(game.rules, event)), [], TRUTH, "What happened")


def _record(game: Game) -> list[Data]:
    """The dated facts, an entry for each date. One that has no hour stands at the end of its day."""
    scenario, by_date = game.scenario, dict[str, list[str]]()
    if (calendar := scenario.calendar) is None:
        return []
    grid, places = scenario.board.grid, places_of(game.rules.setting)
    for fact in scenario.record:
        if not isinstance(fact, Position | Taken) or fact.side not in scenario.sides:
            continue
        side = scenario.sides[fact.side].name
        if isinstance(fact, Taken):
            text = f"{capital(as_subject(side))} took {fact.place}."
        else:
            cell = int(grid.cells_at(*grid.to_plane([(fact.lon, fact.lat)]).T)[0])
            where = places.at(cell) if cell >= 0 else "off this map"
            text = f"{fact.formation} ({side}): centred {where}, ±{fact.uncertainty_km:g} km."
        by_date.setdefault(fact.date, []).append(text)
    entries = []
    for date in sorted(by_date, key=lambda date: span(date)[1]):
        minutes = (span(date)[1] - calendar.date(0).replace(tzinfo=None)).total_seconds() / 60
        time = max(scenario.start_time, int(minutes // calendar.minutes_per_step))
        event = Event(time, "", "\n".join(by_date[date]), {})
        entries.append(_entry(game, event, [], RECORD, f"In the real battle, {spoken(date)}"))
    return entries


def beside(truth: View, known: View) -> Data:
    """A frame's `ghosts`, to lay over the truth: what one commander could not see, and what he believed."""
    places = {unit.id: unit.at for unit in truth.pieces}
    reported = known.reported if isinstance(known, CommanderView) else {}
    late = [
        counter | {"seen": known.rules.clock(reported[counter["id"]]), "about": "as reported"}
        for counter in frame.counters(known)
        if counter["id"] in reported
    ]
    ghosts = [g for g in frame.markers(known) + late if g["at"] not in (None, places.get(g["id"]))]
    unseen = [unit.at for unit in truth.pieces if unit.at is not None and known.piece(unit.id) is None]
    shapes: list[Shape] = [Area("fog", ~known.sight), Area("unseen", truth.board.grid.mask(unseen))]
    for side in truth.rules.setting.sides:
        moved = [
            (g["at"], at) for g in ghosts if g["side"] == side and (at := places.get(g["id"])) is not None
        ]
        shapes.append(Lines("elsewhere", moved, side))
    return {"counters": ghosts, "symbols": frame.symbols(ghosts), "shapes": frame.encode(shapes)}


def for_replay(game: Game, side: str | None) -> Data | None:
    """Only the umpire's replay of a class's game has a debrief."""
    if side is not None or not _chart(game).table:
        return None
    chronicle = Chronicle()
    chronicle.read(game)
    return {"commanders": chronicle.commanders, "entries": chronicle.entries}


def beliefs(game: Game, position: int, truth: View) -> Data:
    """For a replay's frame, by commander. Those who believed the same name the first of them."""
    if truth.side is not None:
        return {}
    history, found = game.history, dict[str, Any]()
    state, first = history.state_at(position, game.branch), dict[object, str]()
    for name, commander in sorted(state.commanders.items()):
        known = game.commanders.view_at(position, state, name)
        key = name if state.friction else (commander.side, tuple(known.rumours))
        found[name] = first[key] if key in first else beside(truth, known)
        first.setdefault(key, name)
    return found
