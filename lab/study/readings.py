"""What one finished game made of each fact of the record. It reads the history, and runs no rules."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from lab.board.hexes import Floats, Grid
from lab.engine.game import Game
from lab.engine.state import Piece
from lab.scenario.record import Fact, Held, Losses, Position, Stands, Survives, Taken, Winner, fault_of, span
from lab.scenario.scenario import Scenario

_DEPARTURES = ("exit", "withdrawal")


class Reading(NamedTuple):
    """`value` is km from a position, the time of a capture, a share lost, or 1 for yes and 0 for no.

    It is None if there was nothing to read. A position is `stale` if its formation had no units left in play.
    """

    value: float | None
    stale: bool = False


def read_record(game: Game, facts: Sequence[Fact]) -> tuple[Reading, ...]:
    if not facts:
        return ()
    sound = [fact for fact in facts if not fault_of(game.scenario, fact)]
    course = _Course(game, sound)
    return tuple(course.reading(fact) if fact in sound else Reading(None) for fact in facts)


def holders(game: Game, place: Held) -> list[tuple[str, int]]:
    """Each side that came to hold a place, with the time."""
    return _Course(game, [place]).places[place].holders


def share_lost(game: Game, troops: Losses) -> float | None:
    return _Course(game, [troops]).reading(troops).value


def time_of_position(scenario: Scenario, fact: Position) -> int:
    """The last step that is over by then."""
    assert scenario.calendar is not None
    since = span(fact.date)[1] - scenario.calendar.start.replace(tzinfo=None)
    return max(scenario.start_time, int(since / timedelta(minutes=scenario.calendar.minutes_per_step)))


def km_from(scenario: Scenario, fact: Position, units: Iterable[Piece]) -> float | None:
    """From the recorded place to the centre, weighted by strength, of the formation's units on the map."""
    members = scenario.chain.members(units, fact.side, fact.formation)
    placed = [(unit.at, unit.strength) for unit in members if unit.at is not None and unit.strength]
    if not placed:
        return None
    grid, (cells, strengths) = scenario.board.grid, zip(*placed, strict=True)
    centre = np.average(grid.centres[list(cells)], axis=0, weights=strengths)
    return round(float(np.hypot(*(centre - _point(grid, fact)))), 2)


def _point(grid: Grid, fact: Position | Taken | Held) -> Floats:
    return grid.to_plane((fact.lon, fact.lat)).reshape(2)


class _Place:
    """Who has held a place: each change of hands, with its time."""

    def __init__(self, grid: Grid, fact: Taken | Held) -> None:
        self.km = np.hypot(*(grid.centres - _point(grid, fact)).T)
        self._cells = {int(self.km.argmin()), *np.flatnonzero(self.km <= fact.radius_km).tolist()}
        self.holders: list[tuple[str, int]] = []

    def look(self, troops: Iterable[Piece], time: int) -> None:
        there = {unit.side for unit in troops if unit.at in self._cells}
        if len(there) == 1 and not (self.holders and self.holders[-1][0] in there):
            self.holders.append((there.pop(), time))


class _Course:
    """One pass through a game's moments."""

    def __init__(self, game: Game, facts: Sequence[Fact]) -> None:
        self._game, self._scenario = game, game.scenario
        grid, moments = game.scenario.board.grid, game.history.moments
        self.places = {fact: _Place(grid, fact) for fact in facts if isinstance(fact, Taken | Held)}
        self._positions: dict[Position, Reading] = {}
        self._start = game.history.state_at(0, game.branch)
        self._units: dict[str, Piece] = {}
        # Units as they last were: those that left play alive, and all that left it, in order.
        self._departed: dict[str, Piece] = {}
        self._gone: list[Piece] = []
        due = [(time_of_position(game.scenario, fact), fact) for fact in facts if isinstance(fact, Position)]
        due.sort(key=lambda entry: -entry[0])
        for moment in moments:
            while due and due[-1][0] < moment.time:
                self._locate(due.pop()[1])
            for key, unit in moment.changes.get("units", {}).items():
                if unit is not None:
                    self._units[key] = unit
                    continue
                self._gone.append(self._units.pop(key))
                if any(e.kind in _DEPARTURES and e.data.get("unit") == key for e, _ in moment.reports):
                    self._departed[key] = self._gone[-1]
            troops = self._troops(self._units.values()) if self.places else []
            for place in self.places.values():
                place.look(troops, moment.time)
        # A game that ends early leaves its armies where they are.
        for _, fact in due:
            self._locate(fact)

    def _troops(self, units: Iterable[Piece]) -> list[Piece]:
        kinds = self._game.rules.front_line_kinds
        return [unit for unit in units if unit.at is not None and (unit.kind in kinds or not kinds)]

    def _locate(self, fact: Position) -> None:
        km = km_from(self._scenario, fact, self._units.values())
        if km is not None:
            self._positions[fact] = Reading(km)
            return
        last = (km_from(self._scenario, fact, [unit]) for unit in reversed(self._gone))
        km = next((each for each in last if each is not None), None)
        self._positions[fact] = Reading(km, stale=km is not None)

    def reading(self, fact: Fact) -> Reading:
        game = self._game
        match fact:
            case Position():
                return self._positions[fact]
            case Taken():
                holders = self.places[fact].holders[-1 if fact.for_good else 0 :]
                return Reading(next((time for side, time in holders if side == fact.side), None))
            case Held():
                sides = [side for side, _ in self.places[fact].holders] or [self._nearest_side(fact)]
                return Reading(float(set(sides[0 if fact.throughout else -1 :]) == {fact.side}))
            case Losses():
                whole, left = (self._strength(fact, units) for units in (self._starters(), self._survivors()))
                return Reading(round(1 - left / whole, 4) if whole else None)
            case Winner():
                return Reading(float(game.outcome is not None and game.outcome.winner == fact.side))
            case Survives():
                return Reading(float(set(fact.units) <= self._survivors().keys()))
            case Stands():
                fallen = {(site.side, site.name) for site in game.rules.destroyed_sites(game.history.state)}
                return Reading(float((fact.side, fact.crossing) not in fallen))

    def _nearest_side(self, fact: Held) -> str:
        km, troops = self.places[fact].km, self._troops(self._start.units.values())
        return min(((km[unit.at], unit.side) for unit in troops), default=(0, ""))[1]

    def _starters(self) -> dict[str, Piece]:
        rules = self._game.rules
        coming = {u.id: u for side in self._scenario.sides for u in rules.reinforcements(self._start, side)}
        return coming | self._start.units

    def _survivors(self) -> dict[str, Piece]:
        rules, state = self._game.rules, self._game.history.state
        coming = {u.id: u for side in self._scenario.sides for u in rules.reinforcements(state, side)}
        return self._departed | coming | self._units

    def _strength(self, fact: Losses, units: dict[str, Piece]) -> int:
        chain = self._scenario.chain
        return sum(
            unit.strength
            for unit in units.values()
            if unit.side == fact.side
            and (not fact.kinds or unit.kind in fact.kinds)
            and (not fact.formation or fact.formation in (*chain.of(unit), getattr(unit, "contingent", "")))
        )
