"""Making and changing a scenario's events, so that each entry in the form leaves one that is whole."""

from datetime import timedelta
from itertools import count
from typing import Any

from lab.base.errors import BadInputError
from lab.scenario.directives import Condition
from lab.scenario.events import TROOP_EFFECTS, ScenarioEvent, make_event, with_event
from lab.scenario.scenario import Scenario
from lab.seats.directive_tool import times_after
from lab.seats.editor.draft import Draft

_NAMES = {"bring": "Reinforcements", "delay": "Delay", "release": "Release"}
_NIGHTFALL_HOUR, _DAY_MINUTES = 18, 24 * 60


def troop_names(scenario: Scenario, side: str | None) -> list[tuple[str, str]]:
    """A side's formations and then its units, each as an event names it and as the designer reads it."""
    units = [unit for unit in scenario.units.values() if unit.side == side]
    formations = [(name, name) for name in scenario.chain.names(units, str(side)) if name]
    return formations + [(unit.id, unit.name) for unit in units if (unit.id, unit.id) not in formations]


def _checked(draft: Draft, values: dict[str, Any]) -> ScenarioEvent:
    setting = draft.analysis.rules.setting
    return make_event(setting.board.grid, setting.time_of, setting.sides, values)


def _a_while(draft: Draft) -> int:
    return max(1, draft.analysis.rules.length // 10)


def add(draft: Draft, kind: str) -> None:
    """An event that works as it is, for the designer to change."""
    scenario, side = draft.scenario, draft.toolbox.side
    times = times_after(draft.analysis.rules, scenario.start_time)
    values: dict[str, Any] = {"at": times[len(times) // 3] if times else None}
    if kind in TROOP_EFFECTS:
        units = [unit for unit in (*draft.selection, *scenario.units.values()) if unit.side == side]
        if kind == "delay":
            units, values = [unit for unit in units if unit.arrives], {"chance": 0.5, "by": _a_while(draft)}
        if not units:
            what = "units that arrive late" if kind == "delay" else "units"
            raise BadInputError(f"That side has no {what}. See to that under Units first.")
        values |= {"side": side, kind: units[0].formation or units[0].id}
    elif kind == "night":
        values = {"light": "night", **_nights(draft)}
    elif kind == "weather":
        values |= {"weather": "rain", "lasts": _a_while(draft)}
    stem, taken = _NAMES.get(kind, kind.capitalize()), {event.name for event in scenario.events}
    names = (stem if n == 1 else f"{stem} {n}" for n in count(1))
    values["name"] = next(name for name in names if name not in taken)
    scenario.events = with_event(scenario.events, _checked(draft, values))


def _nights(draft: Draft) -> dict[str, int]:
    """From 18:00 to 06:00 or, with no calendar, for a third of the time."""
    calendar = draft.scenario.calendar
    if calendar is None:
        return {"at": 2 * _a_while(draft), "lasts": _a_while(draft), "every": 3 * _a_while(draft)}
    if (day := round(_DAY_MINUTES / calendar.minutes_per_step)) < 2:
        raise BadInputError(f"A {draft.rules.step_name} lasts too long for night to be a part of it.")
    evening = calendar.start.replace(hour=_NIGHTFALL_HOUR, minute=0)
    first = round((evening - calendar.start) / timedelta(minutes=calendar.minutes_per_step))
    return {"at": max(0, first), "lasts": day // 2, "every": day}


def change(draft: Draft, index: int, name: str, value: Any) -> None:
    scenario, old = draft.scenario, draft.scenario.events[index]
    values = old.arguments() | _changes(draft, old, name, value)
    when = values.get("when") or {}
    values["by"] = (values.get("by") or _a_while(draft)) if values.get("delay") else None
    if not (values.get("weather") or values.get("light")):
        values["lasts"] = None
    if "losses" not in when:
        values["formation"] = None
    new, others = _checked(draft, values), scenario.events[:index] + scenario.events[index + 1 :]
    with_event(others, new)
    scenario.events = [*others[:index], new, *others[index:]]
    if new.name != old.name:
        _follow_renaming(scenario, old.name, new.name)


def _changes(draft: Draft, event: ScenarioEvent, name: str, value: Any) -> dict[str, Any]:
    """What an entry in the form means for the event's options."""
    match name:
        case "name" if not value:
            raise BadInputError("A name cannot be blank.")
        case "side" if value != event.side:
            keeps = event.when and (event.when.event or (value and not event.when.sighted))
            cleared = dict.fromkeys(("formation", *TROOP_EFFECTS, *["when"] * (not keeps)))
            return {"side": value, **cleared}
        case "condition":
            when = _first_condition(draft, event, value)
            return {
                "when": when,
                "side": event.side or (draft.toolbox.side if when and value != "event" else None),
            }
        case "hex" if event.when and event.when.hexes:
            return {"when": event.when.moved(lambda _: value).arguments()}
        case "radius" | "losses" | "sighted" | "event" if event.when:
            return {"when": event.when.arguments() | {name: value}}
        case "date":
            return {"at": draft.typed_time(value) if value else event.at}
        case "ends" if value:
            end = draft.typed_time(value)
            if not isinstance(end, int) or end <= (event.at or 0):
                raise BadInputError(f"It would end before it begins: {draft.when(event.at or 0)}.")
            return {"lasts": end - (event.at or 0)}
        case "ends":
            return {}
        case "chance":
            if not isinstance(value, int | float) or not 0 < value <= 100:
                raise BadInputError("A chance is above 0 and at most 100.")
            return {"chance": value / 100}
        case "repeat":
            every = (event.every or 1) if value else None
            return {
                "every": every,
                "once": value == "once",
                "until": event.until if value or event.when else None,
            }
        case "knows":
            return {"secret": value in ("side", "side later"), "surprise": str(value).endswith("later")}
    return {name: value}


def _first_condition(draft: Draft, event: ScenarioEvent, kind: object) -> dict[str, Any] | None:
    scenario = draft.scenario
    others = [each.name for each in scenario.events if each.name != event.name]
    if kind == "event" and not others:
        raise BadInputError("There is no other event for this one to wait for.")
    places = [
        *(event.when.hexes if event.when else ()),
        *(site.at for site in scenario.sites if site.kind == "objective"),
        (scenario.board.cols // 2, scenario.board.rows // 2),
    ]
    firsts = {"taken": places[0], "enemy_near": places[0], "losses": 0.25, "sighted": ""}
    return next(({k: v} for k, v in {**firsts, "event": others and others[0]}.items() if k == kind), None)


def _follow_renaming(scenario: Scenario, old: str, new: str) -> None:
    def renamed(when: Condition | None) -> Condition | None:
        return when._replace(event=new) if when and when.event == old else when

    scenario.events = [each.changed(when=renamed(each.when)) for each in scenario.events]
    scenario.directives = [each._replace(when=renamed(each.when)) for each in scenario.directives]
