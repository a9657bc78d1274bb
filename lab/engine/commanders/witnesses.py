"""Which commanders learn of an event, and what each remembers of the enemy."""

from collections.abc import Mapping
from typing import Any

from lab.engine.commanders.chart import PUBLIC, Chart, commander_name
from lab.engine.commanders.knowledge import CommanderView, marker_of
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event, LastSeen, Report, State

_ANNOUNCED = ("event", "weather")


def _is_common(rules: RuleSet[Any], report: Report) -> bool:
    """Whether both sides are told of it, wherever their troops are."""
    kinds = (*_ANNOUNCED, *rules.key_events)
    return report.event.kind in kinds and all(side in report.to for side in rules.setting.sides)


def with_public(rules: RuleSet[Any], report: Report, *, friction: bool) -> Report:
    shown = _is_common(rules, report) or (not friction and report.event.kind in rules.public_events)
    return Report(report.event, (*report.to, PUBLIC)) if shown else report


class Witnesses:
    """`before` and `after` are what each commander's own troops know, on either side of a change.

    `units` are all that were in play on either side of it.
    """

    def __init__(
        self,
        rules: RuleSet[Any],
        chart: Chart,
        before: Mapping[str, CommanderView],
        after: Mapping[str, CommanderView],
        units: Mapping[str, Any],
    ) -> None:
        self._rules, self._chart, self._before, self._after = rules, chart, before, after
        self._grid, self._units = rules.setting.board.grid, units

    def told(self, report: Report) -> list[Report]:
        """With the commanders who learn of it. Each has sightings and directives of his own."""
        event, to = report
        if event.kind in ("sighting", "directive"):
            return [report]
        known = {
            name: self._as_seen(name, commander.side, event)
            for name, commander in sorted(self._chart.table.items())
            if commander.side in to and self._learns(name, commander.side, report)
        }
        whole = Report(event, (*to, *(name for name, seen in known.items() if seen is event)))
        return [whole, *(Report(seen, (name,)) for name, seen in known.items() if seen is not event)]

    def _as_seen(self, name: str, side: str, event: Event) -> Event:
        """His troops may shell, or be shelled by, an enemy that only a colleague's can see."""
        if event.kind not in self._rules.combat_events:
            return event
        named = (self._units.get(event.data.get(part, "")) for part in ("unit", "target"))
        unseen = {
            unit.id: unit.name
            for unit in named
            if unit and unit.side != side
            if not any(unit.id in views[name].known.units for views in (self._before, self._after))
        }
        return self._rules.veiled(event, unseen) if unseen else event

    def _learns(self, name: str, side: str, report: Report) -> bool:
        event, views = report.event, (self._before[name], self._after[name])
        if event.kind in _ANNOUNCED or _is_common(self._rules, report):
            return True
        if "formation" in event.data:
            return self._chart.of_formation(side, event.data["formation"]) == name
        named = [event.data[part] for part in ("unit", "target") if part in event.data]
        if any((unit := view.piece(key)) and view.commands(unit) for key in named for view in views):
            return True
        if event.hex is None:
            return not named and name == commander_name(side)
        # Of what other troops do and suffer, only a fight or a thing that the enemy sees too can be watched.
        is_open = all(each in report.to for each in self._rules.setting.sides)
        if named and not (is_open or event.kind in self._rules.combat_events):
            return False
        cells = [self._grid.cell(label) for label in (event.hex, event.data.get("from")) if label]
        in_sight = all(any(view.sight[cell] for view in views) for cell in cells)
        return in_sight and all(any(view.piece(key) for view in views) for key in named)

    def look(self, state: State) -> list[Report]:
        """Note the enemies that each has lost from sight, and tell him of those that he first sees."""
        reports, board = [], self._rules.setting.board
        for name, after in sorted(self._after.items()):
            before = self._before[name]
            was, now = _enemies(before), _enemies(after)
            # One that falls as he watches leaves no marker.
            for key in sorted((was.keys() - now.keys()) & state.units.keys()):
                state.last_seen[f"{name}/{key}"] = LastSeen(name, *marker_of(was[key], before.time))
            for key in sorted(now.keys() - was.keys()):
                if state.last_seen.pop(f"{name}/{key}", None) is None:
                    unit = now[key]
                    text, where = f"Sighted at {board.describe(unit.at)}: {unit.name}.", unit.at
                    event = Event(state.time, "sighting", text, {"unit": key}, self._grid.label(where))
                    reports.append(Report(event._replace(phase=phase_of(self._rules, state)), (name,)))
        return reports


def phase_of(rules: RuleSet[Any], state: State) -> str:
    """As an event names it: the last phase of a turn leaves the state's own empty."""
    return state.phase or next(reversed(list(rules.phases)), "")


def _enemies(view: CommanderView) -> dict[str, Any]:
    return {key: u for key, u in view.known.units.items() if u.side != view.side and u.at is not None}
