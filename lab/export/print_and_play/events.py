"""A scenario's events on paper: the public ones, a side's secrets, and the umpire's surprises."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from lab.engine.display import Table
from lab.engine.event_text import effect_text, trigger_text, with_names
from lab.engine.ruleset import RuleSet
from lab.export.print_and_play.flow import Flow
from lab.export.print_and_play.page import Page
from lab.scenario.events import ScenarioEvent
from lab.scenario.setting import UnitSpec
from lab.scenario.weather import LIGHTS, WEATHERS, conditions_of


def events_known_to(rules: RuleSet[Any], units: Collection[UnitSpec], side: str | None) -> Table:
    """Those that only `side` knows in advance or, with no side, those that both do."""
    foreseen = (event for event in rules.setting.events if event.is_foreseen_by(side))
    return _table(rules, units, [event for event in foreseen if side is None or not event.is_told_to(None)])


def weather_table(rules: RuleSet[Any]) -> Table:
    """All of them, so that it gives no surprise away."""
    changes = any(event.weather or event.light for event in rules.setting.events)
    kinds = [conditions_of(name, rules.setting.weathers) for name in (*WEATHERS, *LIGHTS)] * changes
    rows = [[kind.name.capitalize(), *(f"{factor:.0%}" for factor in kind[1:])] for kind in kinds]
    return Table(["", "Sight", "Movement", "Fire"], rows, None, "Ours. The weather and the light multiply.")


def umpires_sheet(
    rules: RuleSet[Any], units: Collection[UnitSpec], size: tuple[float, float]
) -> Iterator[Page]:
    if surprises := [event for event in rules.setting.events if event.surprise]:
        flow = Flow(size, {}, "For the umpire only")
        yield from flow.table("Events that nobody expects", _table(rules, units, surprises))
        yield flow.page


def _table(rules: RuleSet[Any], units: Collection[UnitSpec], events: Iterable[ScenarioEvent]) -> Table:
    events, sides = [with_names(event, units) for event in events], rules.setting.sides
    rows = [
        [
            event.name,
            trigger_text(rules, event),
            effect_text(rules, event),
            "Both" if event.is_told_to(None) else sides[str(event.side)].name,
        ]
        for event in events
    ]
    note = "Troops that an event releases cannot move before it." * any(event.release for event in events)
    return Table(["Event", "When", "What happens", "Told to"], rows, None, note)
