"""What one commander knows under friction, and what both sides know."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from lab.base.errors import unknown
from lab.engine.commanders.chart import PUBLIC, Chart, mailbox
from lab.engine.display import Area, Marker, Shape
from lab.engine.edits import opening_at
from lab.engine.moments import Moments
from lab.engine.referee import Referee
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event, Piece, State
from lab.engine.view import View

_REPORTS_KEPT = 256
_MOST_RUMOURS = 10


class PartialView(View):
    """It commands only those of its side's units that `is_his` picks."""

    def __init__(self, whole: View, rules: RuleSet[Any], known: State, is_his: Callable[[Any], bool]) -> None:
        super().__init__(rules, known, whole.side, whole.events, whole.plans)
        self.verdict, self._is_his = whole.verdict, is_his

    def commands(self, unit: Piece) -> bool:
        return self._is_his(unit)


class CommanderView(PartialView):
    """His own troops and all that they see, as they are, and his subordinates' as they last reported."""

    last_seen: list[Marker]
    # For each unit that he knows of only by report, the time of the report.
    reported: dict[str, int]

    @property
    def markers(self) -> list[Marker]:
        return self.last_seen + self.rumours

    def overlay(self, name: str, selected: Sequence[Piece] = ()) -> list[Shape]:
        # The rules would lend him the eyes of every friend on his map.
        return [
            shape._replace(mask=~self.sight) if isinstance(shape, Area) and shape.style == "fog" else shape
            for shape in super().overlay(name, [unit for unit in selected if self.commands(unit)])
        ]

    def facts(self, unit: Piece) -> list[tuple[str, str]]:
        time = self.reported.get(unit.id)
        return super().facts(unit) + ([] if time is None else [("As reported", self.rules.clock(time))])


class PublicView(PartialView):
    def overlay(self, name: str, selected: Sequence[Piece] = ()) -> list[Shape]:
        return []


class Knowledge:
    def __init__(self, referee: Referee) -> None:
        self._referee, self._setting = referee, referee.rules.setting
        self._rules: dict[str, RuleSet[Any]] = {}
        self._report = lru_cache(_REPORTS_KEPT)(self._view_at)
        self._state_at = lru_cache(8)(Moments.state_at)

    def view(
        self,
        moments: Moments,
        state: State,
        opening: State,
        name: str,
        events: Callable[[str], Sequence[Event]],
    ) -> View:
        """`state` is at one of the `moments`, and `events` gives a viewer's up to then."""
        if name == PUBLIC:
            state = state if state.commanders else _with_later_commanders(state, moments)
            return self._public(state, opening, events(name))
        if name not in state.commanders:
            state = _with_later_commanders(state, moments)
        if name not in state.commanders:
            raise unknown("side", name, [*self._setting.sides, *state.commanders])
        side = name.partition("/")[0]
        view = self._referee.view(state, opening, side, events(name if state.friction else side))
        if state.friction:
            reports = [
                self._own_view(moments, state, opening, sub)
                if (position := state.commanders[sub].reported) is None
                else self._report(moments, position, sub)
                for sub in Chart(self._setting, state.commanders).subordinates(name)
            ]
            view = self.narrowed(view, state, name, sorted(reports, key=lambda report: report.time))
        view.rumours = self._rumours(view, events(mailbox(name)))
        return view

    def _rumours(self, view: View, mail: Sequence[Event]) -> list[Marker]:
        """One is left off the map while he can see its hex for himself."""
        enemy, grid = next(side for side in self._setting.sides if side != view.side), view.board.grid
        told = [
            Marker(
                f"report {i}", enemy, e.data["enemy"], "Reported enemy", 0, grid.cell(e.data["at"]), e.time
            )
            for i, e in enumerate(mail)
            if e.data.get("enemy")
        ]
        return [marker for marker in told[-_MOST_RUMOURS:] if not view.sight[marker.at]]

    def _view_at(self, moments: Moments, position: int, name: str) -> CommanderView:
        state = self._state_at(moments, position)
        opening = opening_at(moments, position) if self._referee.is_setting_up(state) else state
        return self._own_view(moments, state, opening, name)

    def _own_view(self, moments: Moments, state: State, opening: State, name: str) -> CommanderView:
        view = self.view(moments, state, opening, name, lambda _: ())
        assert isinstance(view, CommanderView)
        return view

    def narrowed(
        self, whole: View, state: State, name: str, reports: Sequence[CommanderView] = ()
    ) -> CommanderView:
        """From his side's view. `reports` are his subordinates' views as they reported, the oldest first."""
        chart, side, rules = Chart(self._setting, state.commanders), str(whole.side), self._rules_of(name)
        below = chart.under(name) if reports else {name}

        def is_own(unit: Any) -> bool:
            return bool(unit.side == side and chart.of_unit(unit) == name)

        known, sight = rules.known_to_troops(state, whole.known, side, is_own, [r.known for r in reports])
        known.sky, known.event_progress = whole.known.sky, whole.known.event_progress
        known.directives = {
            key: each
            for key, each in whole.known.directives.items()
            if _commander_of(chart, each, state) == name
        }
        view = CommanderView(whole, rules, known, lambda u: u.side == side and chart.of_unit(u) in below)
        view.sight, view.reported = sight, {}
        remembered = [Marker(*seen[1:]) for seen in state.last_seen.values() if seen.commander == name]
        enemies = {unit.at for unit in known.units.values() if unit.side != side}
        known.held_units = {
            key: hold
            for key, hold in whole.known.held_units.items()
            if key in state.units and is_own(state.units[key])
        }
        for report in reports:
            known.directives = report.known.directives | known.directives
            known.held_units |= report.known.held_units
            remembered += report.markers
            for unit in report.pieces:
                if unit.side != side and unit.at is not None:
                    remembered.append(marker_of(unit, report.time))
                elif report.commands(unit) and unit.id not in known.units and unit.at not in enemies:
                    known.units[unit.id] = unit
                    view.reported[unit.id] = report.reported.get(unit.id, report.time)
        latest = {marker.unit: marker for marker in sorted(remembered, key=lambda marker: marker.time)}
        view.last_seen = sorted(marker for marker in latest.values() if marker.unit not in known.units)
        return view

    def _public(self, state: State, opening: State, events: Sequence[Event]) -> View:
        """To show a unit tells its side that it is seen. So only those show that touch an enemy in sight."""
        rules, grid = self._rules_of(PUBLIC), self._setting.board.grid
        first, second = (self._referee.view(state, opening, side) for side in self._setting.sides)
        known = type(state)(time=state.time, phase=state.phase, outcome=state.outcome, sky=dict(state.sky))
        names = set(state.table_names()) - set(State.table_names())
        for table in names if rules.public_tables is None else rules.public_tables:
            ours, theirs = getattr(first.known, table), getattr(second.known, table)
            setattr(known, table, {key: each for key, each in ours.items() if theirs.get(key) == each})
        seen = [unit for view in (first, second) for unit in view.pieces if unit.side != view.side]
        if not rules.visible(known, str(first.side)).all():
            seen = [] if state.friction or first.setting_up else _in_contact(seen, grid.neighbours)
        known.units = {unit.id: unit for unit in seen}
        whole = View(rules, known, None, events, {})
        whole.verdict = first.verdict
        return PublicView(whole, rules, known, lambda unit: False)

    def _rules_of(self, name: str) -> RuleSet[Any]:
        """Rules keep what they last worked out, which is of use only to the same viewer."""
        if name not in self._rules:
            self._rules[name] = type(self._referee.rules)(self._setting.known_to(name.partition("/")[0]))
        return self._rules[name]


def _with_later_commanders(state: State, moments: Moments) -> State:
    """Looking back to before his appointment, a commander has his own troops' eyes, and all reports in."""
    state, last = state.copy(), moments.state_at(len(moments) - 1)
    state.commanders = {name: each._replace(reported=None) for name, each in last.commanders.items()}
    state.friction, state.last_seen = last.friction, {}
    return state


def marker_of(unit: Any, time: int) -> Marker:
    return Marker(
        unit.id, unit.side, unit.kind, unit.name, unit.strength, unit.at, time, getattr(unit, "unit_type", "")
    )


def _commander_of(chart: Chart, directive: Any, state: State) -> str:
    unit = next((state.units[key] for key in directive.units if key in state.units), None)
    return chart.of_unit(unit) if unit else chart.of_formation(directive.side, directive.formation)


def _in_contact(units: Sequence[Piece], neighbours: Sequence[Iterable[int]]) -> list[Piece]:
    sides = {unit.at: unit.side for unit in units}
    return [
        unit
        for unit in units
        if unit.at is not None
        and any(sides.get(near, unit.side) != unit.side for near in neighbours[unit.at])
    ]
