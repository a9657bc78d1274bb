"""Editing a step's Take command."""

from typing import Any, get_args

from lab.base.errors import BadInputError, unknown, whole_number
from lab.base.records import checked
from lab.draw import frame
from lab.engine.display import Area
from lab.engine.registry import find_rules
from lab.lessons.deployment import units_along
from lab.lessons.lesson import Lesson
from lab.lessons.missions import formations_at, goal_text
from lab.lessons.steps import Step, TakeCommand
from lab.scenario.placements import Mission
from lab.scenario.scenario import Scenario
from lab.scenario.setting import time_of
from lab.seats import forms
from lab.seats.forms import Data
from lab.seats.messages.lesson import SetCommand

_RESULTS = get_args(Mission.model_fields["at_least"].annotation)
_MOST_HEXES, _LATEST = 500, 10**6


def goal_area(step: Step, scenario: Scenario) -> list[Data]:
    if step.command is None:
        return []
    grid, mission = scenario.board.grid, step.command.mission
    cell = int(grid.cells_at(*grid.to_plane(mission.target)))
    return frame.encode([Area("goal", grid.cover([(cell, mission.radius)]))]) if cell >= 0 else []


def section(lesson: Lesson, index: int, goal_tool: Data) -> Data:
    step = lesson.steps[index]
    if step.command is None:
        about = "Let a student lead one formation from here, while bots play the rest."
        add = forms.button("Add Take command", {"do": "add_command"})
        return forms.section("Take command", forms.text(about), forms.buttons(add), folded=False)
    scenario, command, mission = lesson.maps[step.map], step.command, step.command.mission
    rules = find_rules(scenario.rules)
    unit = f"{rules.step_name}s"

    def sets(name: str) -> Data:
        return {"do": "set_command", "name": name, "step": step.id}

    def date(time: int) -> str:
        return frame.date_text(scenario.calendar.date(time)) if scenario.calendar else ""

    leaders = [
        (f"{side}/{name}", f"{name} ({scenario.sides[side].name})")
        for side, name in formations_at(step, scenario)
    ]
    reach = f"{mission.radius * scenario.board.hex_km:g} km from its middle"
    results = [(result, f"a {result} or better" if result else "any result") for result in _RESULTS]
    return forms.section(
        "Take command",
        forms.buttons(
            forms.button("Try it", {"do": "take_command"}, strong=True),
            goal_tool,
            forms.button("Remove Take command", {"do": "drop_command"}),
        ),
        forms.choice("The student leads", f"{mission.side}/{mission.formation}", sets("formation"), leaders),
        forms.field("Briefing", mission.briefing, sets("briefing"), "long"),
        forms.field("Goal, in words", mission.goal, sets("goal"), "long", placeholder=goal_text(mission)),
        forms.field("Goal's radius, in hexes", mission.radius, sets("radius"), "number", note=reach),
        forms.field("Strength needed there, in %", round(100 * mission.share, 1), sets("share"), "number"),
        forms.choice("Its side also needs", mission.at_least, sets("at_least"), results),
        forms.field(
            f"Starts after, in {unit}",
            command.start,
            sets("start"),
            note=scenario.calendar and f"{date(command.start)}. You can also type a date.",
        ),
        forms.field(
            f"Lasts, in {unit}",
            command.end - command.start,
            sets("length"),
            "number",
            note=scenario.calendar and f"Until {date(command.end)}",
        ),
        *(
            []
            if lesson.simulated
            else [
                forms.choice("Compare the end with", command.until, sets("until"), _endings(lesson, index)),
                forms.field("What really happened", mission.record_text, sets("record_text"), "long"),
            ]
        ),
        forms.field("Bots take up the scenario's plan", command.resumes_plan, sets("resumes_plan"), "switch"),
        *(
            forms.field(
                f"Still holds: {forms.title(trait).lower()}",
                trait not in command.lapsed,
                sets("holds") | {"trait": trait},
                "switch",
                note=rules.traits_type.model_fields[trait].description,
            )
            for trait in _traits(step, scenario)
        ),
        folded=False,
    )


def _endings(lesson: Lesson, index: int) -> list[tuple[str, str]]:
    """The steps whose positions the debrief could show."""
    step = lesson.steps[index]
    kept = step.command.mission.record_date if step.command and step.command.mission.record else ""
    later = [(s.id, f"{s.date}: {s.title}") for s in lesson.steps[index + 1 :] if s.map == step.map]
    return [("", f"the positions of {kept}" if kept else "no step"), *later]


def _traits(step: Step, scenario: Scenario) -> list[str]:
    """The switches that are on for some unit at the scenario's start, such as being hidden."""
    on = {name for u in units_along(scenario, step.formations) for name, it in u.traits.items() if it is True}
    return [name for name in find_rules(scenario.rules).traits_type.model_fields if name in on]


def aimed(step: Step, scenario: Scenario, cell: int) -> Step:
    """With its goal round that hex."""
    lon, lat = scenario.board.lon_lat(scenario.board.grid.hex(cell))
    return _with(step, {"target": (round(lon, 5), round(lat, 5))}, {})


def changed(lesson: Lesson, index: int, message: SetCommand) -> Step:
    step, value = lesson.steps[index], forms.entered(message)
    scenario, command = lesson.maps[step.map], step.command
    if command is None:
        raise BadInputError("This step has no Take command. Add one first.")
    match message.name:
        case "formation":
            leaders = {f"{side}/{name}": (side, name) for side, name in formations_at(step, scenario)}
            if value not in list(leaders):
                raise unknown("formation", value, leaders)
            return _with(step, dict(zip(("side", "formation"), leaders[value], strict=True)), {})
        case "radius":
            return _with(step, {"radius": _whole(value, "The goal's radius", 0, _MOST_HEXES)}, {})
        case "share":
            if not isinstance(value, int | float) or not 0 < value <= 100:
                raise BadInputError("The strength needed must be more than 0%, and at most 100%.")
            return _with(step, {"share": value / 100}, {})
        case "start":
            text = str(value)
            dated = "-" in text[1:]
            start = time_of(scenario.calendar, text) if dated else forms.typed(text, "number")
            return _timed(step, scenario, _whole(start, "The start", 0, _LATEST), command.end - command.start)
        case "length":
            return _timed(step, scenario, command.start, _whole(value, "The length", 1, _LATEST))
        case "until":
            if value not in (ids := [key for key, _ in _endings(lesson, index)]):
                raise unknown("later step", value, ids[1:])
            return _with(step, {}, {"until": value})
        case "resumes_plan":
            return _with(step, {}, {"resumes_plan": value})
        case "holds":
            if message.trait not in (traits := _traits(step, scenario)):
                raise unknown("trait", message.trait, traits)
            others = [trait for trait in command.lapsed if trait != message.trait]
            return _with(step, {}, {"lapsed": others if value else [*others, message.trait]})
    return _with(step, {message.name: value}, {})


def _whole(value: object, what: str, least: int, most: int) -> int:
    if value is None or not least <= (number := whole_number(value, what)) <= most:
        raise BadInputError(f"{what} must be a whole number from {least} to {most:,}.")
    return number


def _timed(step: Step, scenario: Scenario, start: int, length: int) -> Step:
    # The rules have their own limit on the length of a game.
    scenario.params.copy().update({find_rules(scenario.rules).length_param: start + length})
    return _with(step, {}, {"start": start, "end": start + length})


def _with(step: Step, of_mission: dict[str, Any], of_command: dict[str, Any]) -> Step:
    if step.command is None:
        return step
    mission = checked(Mission, "The mission", dict(step.command.mission) | of_mission)
    command = checked(TakeCommand, "Take command", dict(step.command) | of_command | {"mission": mission})
    return step.model_copy(update={"command": command})
