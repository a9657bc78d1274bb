"""Trying out a save as it is opened, so that an edit by hand is refused then and breaks nothing later."""

from collections.abc import Iterator
from contextlib import contextmanager

from lab.base.errors import BadInputError
from lab.engine.commanders.chart import Chart, commander_name, mailbox
from lab.engine.commanders.words import directive_in, edit_words, letter_heading
from lab.engine.edits import PREFIX
from lab.engine.game import Game
from lab.engine.moments import Moment
from lab.engine.orders import Order
from lab.engine.state import Event, State
from lab.scenario.scenario import SIZES


def check_playable(game: Game) -> None:
    """Types cannot check an event's data or how records refer to each other: only the rules can."""
    rules, sides = game.rules, game.scenario.sides.keys()
    start = rules.start(list(game.scenario.units.values()))
    # A table with an entry for each side, such as the score, keeps them to the end.
    by_side = [
        name for name in start.table_names() if getattr(start, name).keys() == sides and name != "units"
    ]
    for name, branch in game.history.branches.items():
        state = branch.moments.state_at(branch.shared)
        for position, moment in enumerate(branch.moments[branch.shared :], branch.shared):
            moment.apply_to(state)
            with _blamed_on(moment, name):
                for table in (table for table in by_side if not getattr(state, table).keys() >= sides):
                    raise ValueError(f"{table} lacks a side")
                if moment.phase and moment.phase not in rules.phases:
                    raise ValueError(f"there is no phase {moment.phase!r}")
                _check_records(moment)
                _check_class(game, state, moment, position)
                events = [event for event, _ in moment.reports]
                for event in events:
                    rules.explain(event)
                    if event.hex is not None:
                        game.scenario.board.grid.cell(event.hex)
                    if event.kind in rules.combat_events:
                        rules.glossary(event)
                        rules.table(event)
    with _blamed_on(game.history.moments[game.history.position], game.branch):
        for side in (None, *sides, *game.history.state.commanders):
            view = game.view(side)
            view.rules.meters(view.known)
            view.rules.status(view.known)
            view.rules.activity(view.known, [event for event in view.events if event.time == view.time])


def _check_records(moment: Moment) -> None:
    for changed in moment.changes.values():
        for key, record in changed.items():
            if getattr(record, "id", key) != key:
                raise ValueError(f"the entry {key!r} has the id {record.id!r}")
    for unit in filter(None, moment.changes.get("units", {}).values()):
        if unit.size not in ("", *SIZES):
            raise ValueError(f"{unit.id!r} has the size {unit.size!r}")


def _check_class(game: Game, state: State, moment: Moment, position: int) -> None:
    """The commanders, their couriers and their mail."""
    if not state.commanders:
        return
    rules, chart = game.rules, Chart(game.rules.setting, state.commanders)
    if not state.commanders.keys() >= set(map(commander_name, game.scenario.sides)):
        raise ValueError("a side lacks its commander-in-chief")
    for name, commander in state.commanders.items():
        if name != commander_name(*commander[:2]) or not 0 <= (commander.reported or 0) <= position:
            raise ValueError(f"the commander {name!r} is wrong")
    boxes = set(map(mailbox, state.commanders))
    letters = [event for event, to in moment.reports if not boxes.isdisjoint(to)]
    for courier in filter(None, moment.changes.get("couriers", {}).values()):
        if courier.receiver not in state.commanders:
            raise ValueError(f"there is no commander {courier.receiver!r}")
        if courier.kind == "letter":
            letters.append(Event(courier.due, "received", courier.load["text"], courier.load))
        elif courier.kind == "orders":
            [Order(unit, kind, **args) for unit, kind, args in courier.load["orders"]]
        elif courier.sender not in state.commanders or not 0 <= courier.load["position"] <= position:
            raise ValueError("a report is wrong")
    for letter in letters:
        letter_heading(rules, chart, letter)
        if "directive" in letter.data:
            directive_in(rules.setting, letter.data["directive"])
    for order in moment.orders:
        if order.kind.startswith(PREFIX):
            edit_words(rules, order, order.unit)


@contextmanager
def _blamed_on(moment: Moment, branch: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise BadInputError(
            f"Its history is damaged at time {moment.time} of branch {branch!r} ({fault:.100}). "
            "If you edited it, go back to the file as it was saved."
        ) from None
