"""The Story tab: the scenario's name, sides, calendar and rule set."""

from typing import Any, get_args

from lab.base.dates import read_date
from lab.base.errors import BadInputError
from lab.base.records import checked
from lab.board.hexes import Edge
from lab.engine.registry import find_rules
from lab.scenario.registry import rule_names
from lab.scenario.scenario import Scenario
from lab.scenario.setting import Calendar, Side
from lab.seats import forms
from lab.seats.editor import own_forms
from lab.seats.editor.draft import Draft
from lab.seats.editor.record import section as record_section
from lab.seats.forms import Data
from lab.seats.messages import editor as m

_GAME_MINUTES = 3 * 24 * 60


def sections(draft: Draft) -> list[Data]:
    scenario, calendar, rules = draft.scenario, draft.scenario.calendar, draft.analysis.rules

    def about(name: str) -> Data:
        return {"do": "set_story", "name": name}

    names = [(name, getattr(find_rules(name), "title", "") or name) for name in rule_names()]
    start = calendar and calendar.start.replace(tzinfo=None).isoformat(" ", "minutes")
    ends = f"The game ends: {draft.when(rules.length)}."
    return [
        forms.section(
            "Scenario",
            forms.field("Name", scenario.name, about("name")),
            forms.field("Description", scenario.description, about("description"), "long"),
            forms.choice("Rules", scenario.rules, about("rules"), names),
        ),
        *(_side(draft, side, record) for side, record in scenario.sides.items()),
        forms.section(
            "Calendar",
            forms.field("Starts on", start, about("start"), placeholder="1904-08-25 06:00"),
            forms.field(
                f"Minutes a {rules.step_name}",
                calendar.minutes_per_step,
                about("minutes_per_step"),
                "number",
                note=f"Minutes of the battle in each {rules.step_name} of play",
            )
            if calendar
            else None,
            forms.field(
                f"Length, {rules.step_name}s",
                rules.length,
                {"do": "set_param", "name": rules.length_param},
                "number",
            )
            if rules.length_param
            else None,
            forms.text(ends),
        ),
        record_section(draft),
    ]


def _side(draft: Draft, side: str, record: Side) -> Data:
    def about(name: str) -> tuple[Any, Data]:
        return getattr(record, name), {"do": "set_side", "side": side, "name": name}

    return forms.section(
        record.name,
        forms.field("Name", *about("name")),
        forms.field("Colour", *about("colour"), "colour"),
        forms.choice("Home edge", *about("edge"), [(edge, edge) for edge in get_args(Edge)]),
        forms.field("Briefing", *about("briefing"), "long"),
        *own_forms.contingents(draft, side),
    ) | {"key": side, "colour": record.colour}


def act(draft: Draft, message: m.SetStory | m.SetSide) -> None:
    scenario, value = draft.scenario, forms.entered(message)
    with draft.undo.step(f"the {message.name.replace('_', ' ')}"):
        match message:
            case _ if message.name == "name" and not value:
                raise BadInputError("A name cannot be blank.")
            case m.SetStory(name=part) if part != "minutes_per_step" and not isinstance(value, str):
                raise BadInputError(f"The {part} must be text.")
            case m.SetSide(side=side, name=name):
                draft.check_side(side)
                scenario.sides[side] = checked(
                    Side, "The side", scenario.sides[side].model_dump() | {name: value}
                )
            case m.SetStory(name="name" | "description" as text):
                setattr(scenario, text, value)
            case m.SetStory(name="rules"):
                draft.replace_with(_under(scenario, value))
                draft.say("The parameters and the units' special rules start afresh. Undo brings them back.")
            case m.SetStory(name="start"):
                old = scenario.calendar
                minutes = (
                    old.minutes_per_step
                    if old
                    else max(1, round(_GAME_MINUTES / draft.analysis.rules.length))
                )
                start = value and read_date(value).replace(tzinfo=None)
                scenario.calendar = Calendar(start=start, minutes_per_step=minutes) if start else None
                if old and start:
                    _tell_of_moved_dates(draft, old)
            case m.SetStory(name="minutes_per_step") if old := scenario.calendar:
                values = {"start": old.start, "minutes_per_step": value}
                scenario.calendar = checked(Calendar, "The calendar", values)
                _tell_of_moved_dates(draft, old)


def _tell_of_moved_dates(draft: Draft, old: Calendar) -> None:
    scenario = draft.scenario
    timed = {
        "units still arrive and withdraw": any(u.arrives or u.withdraws for u in scenario.units.values()),
        "directives still begin": any(directive.start for directive in scenario.directives),
        "events still happen": any(event.at or event.until for event in scenario.events),
        "deadlines still fall": any(site.deadline for site in scenario.sites),
    }
    if scenario.calendar != old and (moved := [words for words, has in timed.items() if has]):
        things = ", and ".join(moved).capitalize()
        draft.say(f"{things} in the same {draft.rules.step_name}, so their dates have moved.")


def _under(scenario: Scenario, name: str) -> Scenario:
    rules = find_rules(name)
    kinds = {unit.kind for unit in scenario.units.values()} | {t.base for t in scenario.unit_types.values()}
    lacking = kinds - set(rules.kinds)
    lacking |= {site.kind for site in scenario.sites} - set(rules.site_kinds)
    if lacking:
        named = ", ".join(sorted(lacking)).replace("_", " ")
        raise BadInputError(f"Those rules have no {named}. Delete or change these first.")
    for name_taken in (own for own in scenario.unit_types if own.lower().replace(" ", "_") in rules.kinds):
        raise BadInputError(f"Those rules have their own {name_taken}. Rename your unit type first.")
    changed = scenario.copy()
    changed.rules, changed.params = name, Scenario(scenario.board, name, scenario.sides).params
    # The battle keeps its dates, and whatever came halfway through still does.
    scale = rules(changed.setting()).length / find_rules(scenario.rules)(scenario.setting()).length
    for key, unit in scenario.units.items():
        arrives = unit.arrives and max(1, round(unit.arrives * scale))
        withdraws = unit.withdraws and max((arrives or 0) + 1, round(unit.withdraws * scale))
        changed.units[key] = unit.model_copy(
            update={"traits": {}, "arrives": arrives, "withdraws": withdraws}
        )
    changed.estimates = [
        e.model_copy(update={"traits": {}, "arrives": e.arrives and max(1, round(e.arrives * scale))})
        for e in scenario.estimates
        if e.kind in rules.kinds
    ]
    changed.directives = [
        d._replace(start=d.start and max(1, round(d.start * scale))) for d in scenario.directives
    ]
    changed.sites = [
        site.model_copy(update={"deadline": site.deadline and max(1, round(site.deadline * scale))})
        for site in scenario.sites
    ]
    changed.events = [event.rescaled(scale) for event in scenario.events]
    changed.guide = tuple(
        step.model_copy(update={"lasts": step.lasts and max(1, round(step.lasts * scale))})
        for step in scenario.guide
    )
    changed.start_time = int(scenario.start_time * scale)
    if calendar := scenario.calendar:
        values = {"start": calendar.start, "minutes_per_step": calendar.minutes_per_step / scale}
        changed.calendar = checked(Calendar, "The calendar", values)
    return changed
