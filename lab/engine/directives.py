"""Directives in play: giving one, which of them a unit follows, and how far each has got."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, unknown
from lab.board.hexes import Grid
from lab.engine.directive_text import describe
from lab.engine.orders import CANCEL, DIRECT, Order
from lab.engine.rules import Rules
from lab.engine.state import Event, Piece, Report, State
from lab.engine.triggers import is_met
from lab.scenario.directives import MAX_DIRECTIVES, Directive, make_directive, next_id
from lab.scenario.formations import ChainOfCommand
from lab.scenario.setting import UMPIRE

# In hexes: how near a formation must come to have passed a waypoint, and a unit to be in its place.
_PASSED, _IN_PLACE = 3, 2
_rank = attrgetter("rank")


def followers(
    chain: ChainOfCommand, units: Iterable[Piece], directives: Iterable[Directive]
) -> dict[str, list[Any]]:
    """By id, the units under each directive in force: their detachment's, or else the last to begin."""
    whole: dict[tuple[str, str], Directive] = {}
    single: dict[tuple[str, str], Directive] = {}
    active = sorted([each for each in directives if each.began is not None], key=_rank)
    for directive in active:
        for unit_id in directive.units:
            single[directive.side, unit_id] = directive
        if not directive.units:
            whole[directive.side, directive.formation] = directive
    found: dict[str, list[Any]] = {directive.id: [] for directive in active}
    for unit in units if active else ():
        if (latest := single.get((unit.side, unit.id))) is None:
            for name in chain.of(unit):
                given = whole.get((unit.side, name))
                if given and (latest is None or given.rank > latest.rank):
                    latest = given
        if latest:
            found[latest.id].append(unit)
    return found


def middle(grid: Grid, cells: Sequence[int]) -> int:
    """Which of some hexes is nearest to their centre."""
    if len(cells) == 1:
        return cells[0]
    places = [complex(x, y) for x, y in grid.centres.take(cells, axis=0).tolist()]
    centre = sum(places) / len(places)
    return min((round(abs(place - centre), 6), cell) for place, cell in zip(places, cells, strict=True))[1]


class Directives:
    """One side's directives in a true state. Everything is judged on `known`, what that side knows."""

    def __init__(self, rules: Rules[Any], state: State, known: State, side: str) -> None:
        self._rules, self._table, self._known, self._side = rules, state.directives, known, side
        self._setting, self._grid = rules.setting, rules.setting.board.grid
        self._units: list[Piece] = [
            unit
            for _, unit in sorted(known.units.items())
            if unit.side == side and (unit.at is not None or unit.kind in rules.off_map_kinds)
        ]
        self._own = {key: each for key, each in self._table.items() if each.side == side}
        self._living = {unit.id for unit in self._units}
        self.reports: list[Report] = []

    def obey(self, order: Order) -> Order:
        """Carry out an order to direct, cancel or rejoin. Returns it in its standard form."""
        if self._known.outcome:
            raise IllegalOrderError("The game is over. Seek to an earlier time to try something else.")
        if self._known.phase:
            raise IllegalOrderError("This turn is being resolved. Finish it, and then give orders.")
        args = {name: value for name, value in order.args.items() if name != "side"}
        if order.kind == DIRECT:
            given = self._give(args.pop("formation", None), args.pop("kind", None), args)
            return Order.direct(self._side, given.formation, given.kind, **given.arguments())
        key = args.get("id")
        if order.kind == CANCEL:
            if not isinstance(key, str) or key not in self._own:
                raise IllegalOrderError("There is no such directive, or it has been replaced.")
            self._cancel(key)
            return Order.cancel(self._side, key)
        units = args.get("units")
        if not isinstance(units, list | tuple) or not all(isinstance(unit, str) for unit in units):
            raise BadInputError("To rejoin takes a list of units' ids.")
        for directive in self._own.values():
            staying = tuple(unit for unit in directive.detached if unit not in units)
            self._put(directive._replace(detached=staying))
        return Order("", order.kind, side=self._side, units=list(units))

    def detach(self, unit_ids: set[str]) -> None:
        for key, units in self._followers().items():
            directive = self._table[key]
            if fresh := unit_ids.intersection(unit.id for unit in units).difference(directive.detached):
                self._put(directive._replace(detached=(*directive.detached, *sorted(fresh))))

    def update(self) -> None:
        """Note how far each has got, forget those with nobody left, and begin those whose time has come."""
        for key, units in self._followers().items():
            directive = self._table[key]
            if units and (later := self._progress(directive, units)) != directive:
                self._put(later)
            elif not units and directive.origin is not None:
                self._drop(key)
        for directive in sorted(self._own.values(), key=lambda each: (each.start or 0, each.rank)):
            if directive.began is None and self._is_due(directive):
                self._begin(directive)

    def _put(self, directive: Directive) -> None:
        self._table[directive.id] = self._own[directive.id] = directive

    def _drop(self, key: str) -> None:
        self._table.pop(key, None)
        self._own.pop(key, None)

    def _followers(self) -> dict[str, list[Any]]:
        free = [unit for unit in self._units if unit.id not in self._known.held_units]
        return followers(self._setting.chain, free, self._own.values())

    @cached_property
    def _formations(self) -> dict[str, list[Piece]]:
        """The units in play of each, at any level."""
        formations: dict[str, list[Piece]] = {}
        for unit in self._units:
            for name in self._setting.chain.of(unit):
                formations.setdefault(name, []).append(unit)
        return formations

    @cached_property
    def _names(self) -> set[str]:
        """With those that are yet to come."""
        coming = self._rules.reinforcements(self._known, self._side)
        return {*self._formations, *self._setting.chain.names(coming, self._side)}

    def _members(self, directive: Directive) -> list[Piece]:
        members = self._formations.get(directive.formation, ())
        chosen = set(directive.units)
        return [unit for unit in members if not chosen or unit.id in chosen]

    def _give(self, formation: Any, kind: Any, options: Mapping[str, Any]) -> Directive:
        setting, side, own = self._setting, self._side, self._own
        directive = make_directive(self._grid, setting.time_of, side, formation, kind, options)
        if not isinstance(formation, str):
            raise unknown("formation", formation, sorted(self._names))
        if formation not in self._names:
            raise IllegalOrderError(f"{formation or 'That formation'} has no units in play.")
        members = self._members(directive)
        if directive.units and not members:
            raise IllegalOrderError(f"None of those units is in play with {formation or 'the main body'}.")
        directive = directive._replace(units=tuple(unit.id for unit in members if directive.units))
        if directive.id and not directive.id.startswith(f"{side}/"):
            raise BadInputError(f"A directive's id begins with its side: {side}/.")
        if directive.after and directive.after not in own:
            named = [each for each in own.values() if each.formation == directive.after]
            if not named:
                raise IllegalOrderError(f"There is no directive {directive.after!r} for this one to follow.")
            directive = directive._replace(after=max(named, key=lambda each: each.rank).id)
        if directive.when and directive.when.event:
            self._check_event(directive.when.event)
        if len(own) >= MAX_DIRECTIVES:
            raise IllegalOrderError(f"A side can have at most {MAX_DIRECTIVES:,} directives at once.")
        directive = directive._replace(
            id=directive.id or next_id(side, own),
            rank=self._next_rank(),
            strength=sum(unit.strength for unit in members),
            held=self._are_held(members),
        )
        if directive.held and not directive.is_conditional:
            self._replace_covered(directive, members, waiting_too=True)
        self._put(directive)
        if self._is_due(directive):
            self._begin(directive)
        return directive

    def _next_rank(self) -> int:
        return 1 + max(map(_rank, self._own.values()), default=0)

    def _cancel(self, key: str) -> None:
        """With all that was to follow it."""
        keys = [key]
        for gone in keys:
            self._drop(gone)
            keys += [each.id for each in self._own.values() if each.after == gone and each.began is None]

    def _is_due(self, directive: Directive) -> bool:
        before = self._table.get(directive.after)
        if (directive.start or 0) > self._known.time or (before and not before.done):
            return False
        if directive.held and self._are_held(self._members(directive)):
            return False
        if directive.when is None:
            return True
        left = sum(unit.strength for unit in self._members(directive)) if directive.when.losses else 0
        lost = (directive.strength - left) / directive.strength if directive.strength else 0
        return is_met(directive.when, self._setting, self._known, self._side, lost)

    def _are_held(self, units: Sequence[Piece]) -> bool:
        return bool(units) and all(unit.id in self._known.held_units for unit in units)

    def _check_event(self, name: str) -> None:
        """An enemy's secret gets the same answer as no event at all."""
        setting, side = self._setting, self._side
        known = [event.name for event in setting.events if event.is_foreseen_by(side)]
        planned = [each.when.event for each in setting.directives if each.when and each.side == side]
        if name not in (*known, *planned, *self._known.event_progress):
            raise IllegalOrderError(f"There is no event {name!r} for this directive to wait for.")

    def _replace_covered(self, directive: Directive, members: Sequence[Piece], *, waiting_too: bool) -> None:
        """A bot's detachments, such as a garrison, outlast the directives to their formation."""
        ids, chain = {unit.id for unit in members}, self._setting.chain
        for other in list(self._own.values()):
            if other.id == directive.id or (other.began is None and not waiting_too):
                continue
            if directive.units:
                replaced = bool(other.units) and ids.issuperset(self._living.intersection(other.units))
            else:
                below = directive.formation in chain.upward(self._side, other.formation)
                replaced = below and not (other.units and directive.purpose)
            if replaced:
                self._drop(other.id)

    def _begin(self, directive: Directive) -> None:
        """It replaces those in force that it covers. Given for now, it also replaces those that wait."""
        members, time = self._members(directive), self._known.time
        self._replace_covered(
            directive, members, waiting_too=not (directive.is_conditional or directive.held)
        )
        directive = directive._replace(began=time, gained_at=time, rank=self._next_rank())
        self._put(self._progress(directive, members) if members else directive)
        if not self._setting.quiet:
            text = f"{describe(self._setting, directive, members)} {directive.reason}".strip()
            where = self._grid.label(self._grid.cell(directive.hexes[-1])) if directive.hexes else None
            data = {"side": self._side, "formation": directive.formation, "directive": directive.kind}
            self.reports.append(Report(Event(time, "directive", text, data, where), (self._side, UMPIRE)))

    def _progress(self, directive: Directive, units: Sequence[Any]) -> Directive:
        grid, kinds = self._grid, self._rules.front_line_kinds
        # Once it has arrived, there is nothing more to note.
        if directive.done and directive.left == 0 and directive.origin:
            return directive
        if not (units := [unit for unit in units if unit.at is not None]):
            return directive
        units = [unit for unit in units if unit.id not in directive.detached] or units
        # Fast troops that ride ahead say little of where a formation is.
        body = [u for u in units if u.kind in kinds[:1]] or [u for u in units if u.kind in kinds] or units
        cells = [unit.at for unit in body]
        origin = directive.origin or grid.hex(middle(grid, cells))
        stops, passed = [grid.cell(where) for where in (origin, *directive.hexes)], directive.passed
        if directive.line:
            line = [cell for a, b in pairwise([stops[1], *stops[1:]]) for cell in grid.line(a, b)]
            away = sorted(grid.distance_table(cells, line).min(axis=1).tolist())
            left = away[2 * (len(away) - 1) // 3]
            done = left <= _IN_PLACE
        else:
            here = middle(grid, cells)
            while passed < len(directive.via) and _has_passed(grid, here, stops[passed], stops[passed + 1]):
                passed += 1
            left = sum(grid.distance(a, b) for a, b in pairwise([here, *stops[passed + 1 :]]))
            taken = directive.kind != "attack" or any(unit.at == stops[-1] for unit in units)
            done = passed == len(directive.via) and left <= _PASSED and taken
        if directive.left is None or left < directive.left:
            directive = directive._replace(left=left, gained_at=self._known.time)
        if (origin, passed) == (directive.origin, directive.passed) and (directive.done or not done):
            return directive
        return directive._replace(origin=origin, passed=passed, done=directive.done or done)


def _has_passed(grid: Grid, here: int, start: int, stop: int) -> bool:
    """Near a waypoint, or level with it and not far to the side."""
    away = grid.distance(here, stop)
    leg, beyond = grid.centres[stop] - grid.centres[start], grid.centres[here] - grid.centres[stop]
    return away <= _PASSED or (away <= 3 * _PASSED and round(float(leg @ beyond), 6) >= 0)
