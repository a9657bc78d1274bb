"""A scenario: a board, a rule set with its parameters, and who starts where."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import InstanceOf, NonNegativeInt, TypeAdapter, ValidationError

from lab.base.errors import BadInputError, invalid
from lab.base.limits import MAX_UNITS
from lab.base.records import checked
from lab.board.board import Board
from lab.board.hexes import HexLike
from lab.board.underlay import Underlay
from lab.scenario.board_checks import board_warnings
from lab.scenario.book import added_rules, without_weather
from lab.scenario.checks import off_the_board, own_warnings, side_warnings
from lab.scenario.directives import Directive, make_directive
from lab.scenario.event_checks import check_names, event_problems, event_warnings, starting_units
from lab.scenario.events import ScenarioEvent, make_event, with_event
from lab.scenario.forces import SIZES as SIZES
from lab.scenario.formations import upward
from lab.scenario.guide import Guide, guide_warnings, make_step, order_names
from lab.scenario.own_types import ScenarioTypes
from lab.scenario.params import Parameters
from lab.scenario.placements import Mission
from lab.scenario.plan import placed_in_plan, plan_for
from lab.scenario.problems import Problem
from lab.scenario.record import Fact, Facts, make_fact, record_warnings
from lab.scenario.registry import rules_called
from lab.scenario.setting import Calendar, Estimate, Setting, Side, time_of
from lab.scenario.sides import make_sides
from lab.scenario.sites import ScenarioSites

MAX_ESTIMATES = 500
_ASSIGNABLE: dict[str, TypeAdapter[Any]] = {
    "name": TypeAdapter(str),
    "description": TypeAdapter(str),
    "board": TypeAdapter(InstanceOf[Board]),
    "sides": TypeAdapter(dict[str, Side]),
    "calendar": TypeAdapter(Calendar | None),
    "start_time": TypeAdapter(NonNegativeInt),
    "mission": TypeAdapter(Mission | None),
    "underlay": TypeAdapter(Underlay | None),
    "record": TypeAdapter(Facts),
    "guide": TypeAdapter(Guide),
}


class Scenario(ScenarioTypes, ScenarioSites):
    """`sides` maps each side's id to its home edge: `{"blue": "south", "red": "north"}`."""

    def __init__(
        self,
        board: Board,
        rules: str = "realtime",
        sides: Mapping[str, str | Side] | None = None,
        *,
        name: str = "Untitled scenario",
        description: str = "",
    ) -> None:
        if not isinstance(board, Board):
            raise BadInputError("A scenario needs a board, from Board.from_layers or Board.blank.")
        self.board = board
        self.rules = rules
        self.name = name
        self.description = description
        self.sides = make_sides({"blue": "south", "red": "north"} if sides is None else sides)
        self.params = Parameters(rules_called(rules).params_type, tuple(self.sides))
        self.units, self.unit_types, self.contingents, self.formations = {}, {}, {}, {}
        self.sites, self.zones, self.weathers = [], {}, {}
        self.plans, self.directives = {}, []
        self.estimates: list[Estimate] = []
        self.events: list[ScenarioEvent] = []
        self.calendar = None
        self.start_time = 0
        self.mission = None
        self.underlay: Underlay | None = None
        self.record: tuple[Fact, ...] = ()
        self.guide: Guide = ()

    def __setattr__(self, name: str, value: Any) -> None:
        """A wrong value is refused where it is assigned, and not when it is first used."""
        if name in _ASSIGNABLE:
            try:
                value = _ASSIGNABLE[name].validate_python(value)
            except ValidationError as error:
                raise invalid(f"The scenario's {name}", error) from None
        super().__setattr__(name, value)

    def add_directive(self, side: str, formation: str, kind: str, /, **options: Any) -> Directive:
        """Add to the plan that a bot starts with. It takes what `Game.direct` does."""
        self._check_formation(side, formation, nested=True)
        directive = make_directive(
            self.board.grid, partial(time_of, self.calendar), side, formation, kind, options
        )
        members = self.chain.members(map(self._unit, directive.units), side, formation)
        if len(members) < len(directive.units):
            raise BadInputError(f"Not all of those units are in {formation}.")
        self.directives = [*self.directives, placed_in_plan(self.directives, directive)]
        return self.directives[-1]

    def add_event(self, name: str, **options: Any) -> ScenarioEvent:
        """Add something that happens in play. The options are the fields of `ScenarioEvent`."""
        setting = self.setting()
        event = make_event(self.board.grid, setting.time_of, self.sides, {"name": name, **options})
        check_names(setting, self.units.values(), event)
        self.events = with_event(self.events, event)
        return event

    def set_plan(self, side: str, formation: str, waypoints: Iterable[HexLike]) -> None:
        """The line of advance that a bot gives a formation, in place of its directives."""
        self._check_formation(side, formation, nested=True)
        self.plans.setdefault(side, {})[formation] = tuple(self._hex(where) for where in waypoints)
        kept = [
            d
            for d in self.directives
            if formation not in upward(self.formations, d.side, d.formation) or d.side != side
        ]
        self.directives = plan_for(self.chain, self.units.values(), kept)

    def add_estimate(
        self,
        side: str,
        kind: str,
        at: HexLike | None,
        *,
        radius: int = 3,
        count: int = 1,
        strength: int | None = None,
        formation: str = "",
        arrives: int | None = None,
        **traits: Any,
    ) -> None:
        """Tell a side to expect `count` enemy units within `radius` hexes of `at`. It need not be true.

        `view.imagine` guesses from these the enemies that the side has not yet seen.
        """
        rules = rules_called(self.rules)
        self._check_side(side)
        kind = self._base_of(kind)
        checked(rules.traits_type, "The estimate", traits)
        where = {"at": None if at is None else self._hex(at), "radius": radius, "arrives": arrives}
        what = {"kind": kind, "count": count, "strength": strength, "formation": formation, "traits": traits}
        estimate = checked(Estimate, "The estimate", {"side": side, **where, **what})
        if len(self.estimates) >= MAX_ESTIMATES or sum(e.count for e in self.estimates) + count > MAX_UNITS:
            raise BadInputError(
                f"A scenario can hold {MAX_ESTIMATES} estimates, of {MAX_UNITS:,} units in all."
            )
        self.estimates.append(estimate)

    def expect_formation(
        self, side: str, formation: str, at: HexLike | None = None, *, error: int = 3
    ) -> None:
        """Estimate an enemy formation at its true size: within `error` hexes of its place, or else `at`."""
        self._check_side(side)
        enemy, grid = next(other for other in self.sides if other != side), self.board.grid
        self._check_formation(enemy, formation)
        units = [u for u in self.units.values() if (u.side, u.formation) == (enemy, formation)]
        cells = [grid.cell(unit.at) for unit in units if unit.at is not None]
        middle = min(cells, key=lambda cell: grid.distances(cell, cells).sum(), default=0)
        radius = error + int(grid.distances(middle, cells).mean()) if cells else 0
        for kind, placed in dict.fromkeys((unit.kind, unit.at is not None) for unit in units):
            alike = [unit for unit in units if (unit.kind, unit.at is not None) == (kind, placed)]
            strengths = [unit.strength for unit in alike if unit.strength]
            self.add_estimate(
                side,
                kind,
                (at or grid.hex(middle)) if placed else None,
                radius=radius,
                count=len(alike),
                strength=round(sum(strengths) / len(strengths)) if strengths else None,
                formation=formation,
                arrives=min(unit.arrives or 0 for unit in alike) or None,
            )

    def add_fact(self, kind: str, /, **values: Any) -> None:
        """Add to the record of what really happened: see `lab.scenario.record` for the kinds."""
        self.record = (*self.record, make_fact(self, kind, values))

    def add_guide_step(self, side: str, kind: str, text: str, **options: Any) -> None:
        """Add to the guide that leads a side's player. The options are the fields of `GuideStep`."""
        orders = order_names(rules_called(self.rules)(self.setting()).order_types)
        step = make_step(self, orders, {"side": side, "kind": kind, "text": text, **options})
        self.guide = (*self.guide, step)

    def set_mission(self, mission: Mission) -> None:
        """Give the player one formation and a goal. Bots leave it alone, and there is no set-up."""
        self._check_formation(mission.side, mission.formation)
        self.board.hex_at(lon=mission.target[0], lat=mission.target[1])
        for placement in mission.record:
            self._check_side(placement.side)
        self.mission = mission

    def problems(self, *, blocking: bool = False) -> list[Problem]:
        """Every fault or, with `blocking`, only those that stop a game from starting."""
        placed = [(unit.name, unit.at) for unit in self.units.values() if unit.at is not None]
        placed += [(f"The {site.kind} {site.name}".strip(), site.at) for site in self.sites]
        placed += [
            (f"A zone of {self.sides[key.partition('/')[0]].name}", where)
            for key, zone in self.zones.items()
            for where in zone
        ]
        placed += [(f"An estimate of {e.kind}", e.at) for e in self.estimates if e.at is not None]
        placed += [(f"A directive of {d.formation}", at) for d in self.directives for at in d.hexes]
        placed += [(f"The event {e.name}", at) for e in self.events if e.when for at in e.when.hexes]
        if off_board := off_the_board(placed, self.board.cols, self.board.rows):
            return off_board
        setting, units = self.setting(), list(self.units.values())
        rules = rules_called(self.rules)(setting)
        starting = starting_units(setting, units)
        found = rules.problems(starting) or event_problems(rules, starting)
        if blocking:
            return found
        warnings = [*side_warnings(setting, units), *rules.warnings(units), *board_warnings(self.board)]
        warnings += own_warnings(setting, units, rules.length)
        warnings += event_warnings(setting, starting, rules.length)
        warnings += guide_warnings(self, order_names(rules.order_types))
        return found + [warning._replace(blocks=False) for warning in warnings] + record_warnings(self)

    def setting(self, side: str | None = None) -> Setting:
        """The scenario without its units, as `side` or the umpire knows it."""
        grid = self.board.grid
        whole = Setting(
            name=self.name,
            description=self.description,
            board=self.board,
            sides=dict(self.sides),
            sites=tuple(self.sites),
            zones={
                key: grid.mask(col * grid.rows + row for col, row in zone) for key, zone in self.zones.items()
            },
            calendar=self.calendar,
            start_time=self.start_time,
            mission=self.mission,
            params=self.params.resolved(),
            side_params={each: self.params.resolved(each) for each in self.sides},
            plans={each: dict(plans) for each, plans in self.plans.items()},
            estimates=tuple(self.estimates),
            chain=self.chain,
            directives=tuple(self.directives),
            events=tuple(self.events),
            unit_types=dict(self.unit_types),
            contingents=dict(self.contingents),
            weathers=dict(self.weathers),
        )
        return whole if side is None else whole.known_to(side)

    def copy(self) -> Scenario:
        immutable = (self.board, self.underlay, self.record, *self.zones.values(), *self.sites)
        # Only a unit's traits can be changed in place.
        plain = (unit for unit in self.units.values() if not unit.traits)
        parts = chain(immutable, plain, self.directives, self.formations.values())
        return copy.deepcopy(self, {id(part): part for part in parts})

    def by_the_book(self) -> Scenario:
        """A copy without weather, night or any optional rule. Forces, plans and the record stay."""
        plain = self.copy()
        plain.name += ", by the book" * bool(added_rules(self.params, self.events))
        plain.params.drop_added_rules()
        plain.events = without_weather(self.events, self.directives)
        return plain

    def save(self, path: str | os.PathLike[str]) -> Path:
        from lab.formats.scenario_file import save_scenario

        return save_scenario(self, path)

    def _repr_png_(self) -> bytes:
        from lab.draw.pictures import png

        return png(self)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {self.rules} rules, {len(self.units)} units>"
