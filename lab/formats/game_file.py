"""Saved games: the scenario and every branch of its history."""

import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue

from lab.base.errors import BadInputError, LabWarning, unknown
from lab.base.records import Record
from lab.engine.bots import name_of
from lab.engine.game import Game
from lab.engine.history import Bookmark, Branch, History, SavedSeat
from lab.engine.moments import Moment, Moments
from lab.engine.orders import Order
from lab.engine.registry import find_rules
from lab.engine.ruleset import Bot, RuleSet
from lab.engine.state import Event, Outcome, Report, State
from lab.engine.state_codec import StateCodec
from lab.formats.json_files import as_read, checking, reading, write_file
from lab.formats.save_check import check_playable
from lab.formats.scenario_file import ScenarioFile, read_scenario, write_checked
from lab.scenario.scenario import Scenario


class _Order(Record):
    unit: str
    kind: str
    args: dict[str, JsonValue]


class _Report(Record):
    time: int
    kind: str
    text: str
    data: dict[str, JsonValue]
    hex: str | None = None
    phase: str = ""
    to: tuple[str, ...]


class _Outcome(Record):
    winner: str | None
    reason: str
    score: dict[str, int]


class _Moment(Record):
    time: int = Field(ge=0, le=10**7)
    phase: str = ""
    orders: tuple[_Order, ...] = ()
    changes: dict[str, dict[str, dict[str, Any] | None]] = Field(default_factory=dict)
    events: tuple[_Report, ...] = ()
    outcome: _Outcome | None = None


class _Branch(Record):
    parent: str | None
    shared: int = Field(ge=0)
    moments: list[_Moment] = Field(min_length=1)


class _Bookmark(Record):
    note: str
    side: str | None
    branch: str
    position: int = Field(ge=0)


class _Seat(Record):
    side: str | None
    hot_seat: bool
    time: int


class Play(Record):
    """All of a game but its scenario."""

    seed: int
    # None stands for a bot of the user's own: a file holds no code.
    bots: dict[str, str | None]
    seat: _Seat | None
    branch: str
    position: int = Field(ge=0)
    bookmarks: tuple[_Bookmark, ...] = ()
    branches: dict[str, _Branch] = Field(min_length=1)


class _GameFile(Play):
    scenario: ScenarioFile


def save_game(game: Game, path: str | os.PathLike[str]) -> Path:
    return GameWriter().snapshot(game)(path)


class GameWriter:
    """Saves one game, again and again. A recorded moment never changes, so each is encoded only once."""

    def __init__(self) -> None:
        self._scenario: dict[str, Any] | None = None
        # Each branch's own moments.
        self._encoded: dict[Moments, list[dict[str, Any]]] = {}

    def snapshot(self, game: Game) -> Callable[[str | os.PathLike[str]], Path]:
        """A function that saves the game as it is now. It may run on another thread while play goes on."""
        branches = [
            (name, b.parent, b.shared, b.moments, len(b.moments)) for name, b in game.history.branches.items()
        ]
        head = head_of(game)

        def save(path: str | os.PathLike[str]) -> Path:
            self._scenario = self._scenario or write_checked(game.scenario)
            written = {
                name: {
                    "parent": parent,
                    "shared": shared,
                    "moments": self._encode(game.rules, moments, shared, end),
                }
                for name, parent, shared, moments, end in branches
            }
            return write_file(path, "game", {**head, "scenario": self._scenario, "branches": written})

        return save

    def _encode(self, rules: RuleSet[Any], moments: Moments, start: int, end: int) -> list[dict[str, Any]]:
        encoded = self._encoded.setdefault(moments, [])
        if (first := start + len(encoded)) < end:
            encoded += written_moments(rules, moments, first, end)
        return encoded[: end - start]


def head_of(game: Game) -> dict[str, Any]:
    """All of a `Play` but its branches."""
    seat = game.history.seat
    return {
        "seed": game.seed,
        "bots": {side: name_of(type(game.rules), bot) for side, bot in game.bots.items()},
        "seat": seat and {name: getattr(seat, name) for name in _Seat.model_fields},
        "branch": game.branch,
        "position": game.history.position,
        "bookmarks": [
            {name: getattr(mark, name) for name in _Bookmark.model_fields} for mark in game.bookmarks
        ],
    }


def written_moments(rules: RuleSet[Any], moments: Moments, start: int, end: int) -> list[dict[str, Any]]:
    codec, state = StateCodec(rules), moments.state_at(start - 1) if start else rules.state_type()
    written = []
    for moment in moments[start:end]:
        written.append(_written(moment, codec.write(moment.changes, state)))
        _check_readable(written[-1], state, codec, rules)
        moment.apply_to(state)
    return written


def _check_readable(written: dict[str, Any], before: State, codec: StateCodec, rules: RuleSet[Any]) -> None:
    """What saves must open, and a rule set can put a value of any type in a record."""
    with checking(f"Time {written['time']} of this game"):
        _read_moment(_Moment.model_validate(as_read(written)), before, codec, rules)


def _written(moment: Moment, changes: dict[str, Any]) -> dict[str, Any]:
    parts = {
        "phase": moment.phase,
        "orders": [vars(order) for order in moment.orders],
        "changes": changes,
        "events": [{**event._asdict(), "to": to} for event, to in moment.reports],
        "outcome": moment.outcome and moment.outcome._asdict(),
    }
    return {"time": moment.time, **{name: part for name, part in parts.items() if part}}


def load_game(path: str | os.PathLike[str], *, bots: Mapping[str, Bot | str] | None = None) -> Game:
    """A saved game, at the moment it was saved. `bots` replaces the saved choice of bots."""
    with reading(path, "game") as body:
        file = _GameFile.model_validate(body)
        return read_game(read_scenario(file.scenario), file, bots)


def read_game(scenario: Scenario, file: Play, bots: Mapping[str, Bot | str] | None) -> Game:
    history = _read_history(file, find_rules(scenario.rules)(scenario.setting()))
    if bots is None:
        bots = {side: name for side, name in file.bots.items() if name}
        for side in (record for key, record in scenario.sides.items() if file.bots.get(key, "") is None):
            message = (
                f"A bot of your own played {side.name}, and a save holds no code. Pass it again as bots=."
            )
            warnings.warn(message, LabWarning, stacklevel=3)
    game = Game(scenario, file.seed, bots, history=history)
    check_playable(game)
    return game


def _read_history(file: Play, rules: RuleSet[Any]) -> History:
    history, codec = History(rules.state_type()), StateCodec(rules)
    history.branches = {}
    for name in _parents_first(file.branches):
        written, branch, state = file.branches[name], Branch(), rules.state_type()
        if history.branches:
            parent = history.branches.get(written.parent or "")
            if parent is None or not 0 < written.shared <= len(parent.moments):
                raise BadInputError(f"Branch {name!r} starts from a moment that the file does not hold.")
            branch = Branch(Moments(parent.moments, written.shared), written.parent, written.shared)
            state = branch.moments.state_at(written.shared - 1)
        for recorded in written.moments:
            if recorded.time < state.time:
                raise BadInputError(f"Time runs backward in branch {name!r}, at {recorded.time}.")
            moment = _read_moment(recorded, state, codec, rules)
            moment.apply_to(state)
            branch.moments.append(moment, state)
        history.branches[name] = branch
    for mark in (*file.bookmarks, _Bookmark(note="", side=None, branch=file.branch, position=file.position)):
        held = mark.branch in history.branches and mark.position < len(history.branches[mark.branch].moments)
        if not held or mark.side not in (None, *rules.setting.sides):
            raise BadInputError("It was saved or bookmarked at a moment that it does not hold.")
    for mark in file.bookmarks:
        marked = history.branches[mark.branch].moments[mark.position]
        history.bookmarks.append(Bookmark(**mark.model_dump(), time=marked.time, phase=marked.phase))
    if file.seat:
        if file.seat.side not in (None, *rules.setting.sides):
            raise unknown("side", file.seat.side, rules.setting.sides)
        history.seat = SavedSeat(**file.seat.model_dump(), saved=True)
    history.branch = file.branch
    history.go_to(file.position)
    return history


def _read_moment(moment: _Moment, before: State, codec: StateCodec, rules: RuleSet[Any]) -> Moment:
    outcome = Outcome(**moment.outcome.model_dump()) if moment.outcome else None
    if outcome and not {outcome.winner, *outcome.score} <= {None, *rules.setting.sides}:
        raise BadInputError("Its outcome names a side that the scenario does not have.")
    reports = tuple(
        Report(Event(r.time, r.kind, r.text, r.data, r.hex, r.phase), r.to) for r in moment.events
    )
    orders = tuple(Order(order.unit, order.kind, **order.args) for order in moment.orders)
    return Moment(moment.time, moment.phase, outcome, codec.read(moment.changes, before), reports, orders)


def _parents_first(branches: Mapping[str, _Branch]) -> list[str]:
    """An editor may have sorted the file's keys. Otherwise their order is kept."""
    ordered: dict[str, None] = {}
    for last in branches:
        line: dict[str, None] = {}
        name: str | None = last
        while name is not None and name in branches and name not in ordered and name not in line:
            line[name], name = None, branches[name].parent
        ordered |= dict.fromkeys(reversed(line))
    return list(ordered)
