"""Scenario files."""

import os
from functools import partial
from pathlib import Path
from typing import Any, cast

from pydantic import Field, JsonValue

from lab.base.errors import BadInputError
from lab.base.limits import MAX_UNITS
from lab.base.records import Record
from lab.base.shipped import locate
from lab.board.underlay import Underlay
from lab.formats.board_file import BoardFile, read_board, write_board
from lab.formats.json_files import as_read, checking, reading, write_file
from lab.scenario.armies import MAX_CONTINGENTS, MAX_UNIT_TYPES, Contingent, UnitType
from lab.scenario.directives import MAX_DIRECTIVES
from lab.scenario.events import MAX_EVENTS, make_event, with_event
from lab.scenario.formations import MAX_FORMATIONS, Formation
from lab.scenario.guide import Guide
from lab.scenario.placements import Mission
from lab.scenario.plan import plan_for
from lab.scenario.record import Facts
from lab.scenario.scenario import Scenario
from lab.scenario.setting import Calendar, Estimate, Side, Site, UnitSpec, time_of
from lab.scenario.weather import CHANGEABLE, Factors


class ScenarioFile(Record):
    name: str
    description: str = ""
    rules: str
    sides: dict[str, Side]
    calendar: Calendar | None = None
    start_time: int = Field(0, ge=0, le=10**6)
    mission: Mission | None = None
    params: dict[str, JsonValue]
    unit_types: list[UnitType] = Field(default_factory=list, max_length=MAX_UNIT_TYPES)
    contingents: list[Contingent] = Field(default_factory=list, max_length=MAX_CONTINGENTS)
    weathers: dict[str, Factors] = Field(default_factory=dict, max_length=len(CHANGEABLE))
    units: list[UnitSpec] = Field(max_length=MAX_UNITS)
    sites: list[Site]
    zones: dict[str, list[str]]
    plans: dict[str, dict[str, list[str]]]
    formations: list[Formation] = Field(default_factory=list, max_length=MAX_FORMATIONS)
    directives: list[dict[str, JsonValue]] = Field(default_factory=list, max_length=2 * MAX_DIRECTIVES)
    estimates: list[Estimate] = Field(default_factory=list)
    record: Facts = ()
    guide: Guide = ()
    events: list[dict[str, JsonValue]] = Field(default_factory=list, max_length=MAX_EVENTS)
    board: BoardFile
    underlay: Underlay | None = None


def load_scenario(name: str | os.PathLike[str]) -> Scenario:
    """A shipped scenario by name, such as "mukden", or a scenario file by path."""
    with reading(locate("scenario", name), "scenario") as body:
        return read_scenario(ScenarioFile.model_validate(body))


def save_scenario(scenario: Scenario, path: str | os.PathLike[str]) -> Path:
    return write_file(path, "scenario", write_checked(scenario))


def write_checked(scenario: Scenario) -> dict[str, Any]:
    """What saves must open, and a scenario's attributes can be set to anything."""
    with checking("This scenario"):
        written = write_scenario(scenario)
        read_scenario(ScenarioFile.model_validate(as_read(written)))
    return written


def write_scenario(scenario: Scenario) -> dict[str, Any]:
    grid = scenario.board.grid
    own = {
        "unit_types": [each.model_dump(exclude_defaults=True) for each in scenario.unit_types.values()],
        "contingents": [each.model_dump(exclude_defaults=True) for each in scenario.contingents.values()],
        "weathers": {name: factors.model_dump() for name, factors in scenario.weathers.items()},
        "guide": [step.model_dump(exclude_defaults=True) for step in scenario.guide],
    }
    return {
        "name": scenario.name,
        "description": scenario.description,
        "rules": scenario.rules,
        "sides": {side: record.model_dump() for side, record in scenario.sides.items()},
        "calendar": scenario.calendar.model_dump(mode="json") if scenario.calendar else None,
        "start_time": scenario.start_time,
        "mission": scenario.mission.model_dump() if scenario.mission else None,
        "params": dict(scenario.params),
        **{name: value for name, value in own.items() if value},
        "units": [unit.model_dump(exclude_defaults=True) for unit in scenario.units.values()],
        "sites": [site.model_dump(exclude_defaults=True) for site in scenario.sites],
        "zones": {
            side: [grid.label(grid.cell(h)) for h in sorted(zone)] for side, zone in scenario.zones.items()
        },
        "plans": {
            side: {formation: [grid.label(grid.cell(h)) for h in plan] for formation, plan in plans.items()}
            for side, plans in scenario.plans.items()
            if plans
        },
        "formations": _write_formations(scenario),
        "directives": [
            {"side": d.side, "formation": d.formation, "kind": d.kind, **d.arguments()}
            for d in plan_for(scenario.chain, scenario.units.values(), scenario.directives)
        ],
        "estimates": [estimate.model_dump(exclude_defaults=True) for estimate in scenario.estimates],
        **({"record": [fact.model_dump() for fact in scenario.record]} if scenario.record else {}),
        **({"events": [event.arguments() for event in scenario.events]} if scenario.events else {}),
        "board": write_board(scenario.board),
        **({"underlay": scenario.underlay.model_dump()} if scenario.underlay else {}),
    }


def _write_formations(scenario: Scenario) -> list[dict[str, Any]]:
    """Without the units that have since been removed or given to another formation."""
    chain = scenario.chain
    lowest = {unit.id: (unit.side, chain.of(unit)[0]) for unit in scenario.units.values()}
    return [
        {**formation.model_dump(), "units": [unit for unit in formation.units if lowest.get(unit) == key]}
        for key, formation in scenario.formations.items()
    ]


def read_scenario(file: ScenarioFile) -> Scenario:
    """Build through the public methods, so that a file gets every check that a caller does."""
    scenario = Scenario(
        read_board(file.board), file.rules, file.sides, name=file.name, description=file.description
    )
    scenario.calendar, scenario.start_time = file.calendar, file.start_time
    scenario.underlay, scenario.record, scenario.guide = file.underlay, file.record, file.guide
    scenario.params.update(file.params)
    for unit_type in file.unit_types:
        scenario.add_unit_type(**unit_type.model_dump())
    for contingent in file.contingents:
        scenario.add_contingent(**contingent.model_dump())
    for name, factors in file.weathers.items():
        scenario.set_weather(name, **factors.model_dump(exclude_unset=True))
    for unit in file.units:
        _check_traits(f"Unit {unit.id!r}", unit.traits, UnitSpec)
        scenario.add_unit(unit.id, **unit.arguments())
    for site in file.sites:
        scenario.add_site(**site.model_dump())
    for key, zone in file.zones.items():
        side, _, name = key.partition("/")
        scenario.set_zone(side, zone, name)
    # The links come first, since a unit keeps its `formation` only if that is in its chain.
    for each in file.formations:
        scenario.add_formation(each.name, side=each.side, parent=each.parent)
    for each in file.formations:
        scenario.add_formation(each.name, side=each.side, parent=each.parent, units=each.units)
    for side, plans in file.plans.items():
        for formation, waypoints in plans.items():
            scenario.set_plan(side, formation, waypoints)
    for written in file.directives:
        options: dict[str, Any] = dict(written)
        side, formation, kind = (options.pop(name, None) for name in ("side", "formation", "kind"))
        scenario.add_directive(side, formation, kind, **options)
    for estimate in file.estimates:
        _check_traits("An estimate", estimate.traits, Estimate)
        scenario.add_estimate(**estimate.model_dump(exclude={"traits"}), **cast(Any, estimate.traits))
    # An event may name troops that have since been removed. `problems` tells of it.
    for written in file.events:
        event = make_event(scenario.board.grid, partial(time_of, file.calendar), scenario.sides, written)
        scenario.events = with_event(scenario.events, event)
    if file.mission:
        scenario.set_mission(file.mission)
    return scenario


def _check_traits(owner: str, traits: dict[str, JsonValue], record: type[Record]) -> None:
    for name in traits.keys() & {*record.model_fields, "self", "unit_id"}:
        raise BadInputError(f"{owner} has {name} among its traits, where it does not belong.")
