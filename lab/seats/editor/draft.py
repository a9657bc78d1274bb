"""A scenario under edit: its history, the chosen tool, and what the rules make of it."""

import copy
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from lab.base.dates import read_date
from lab.base.errors import BadInputError, LabError, invalid, unknown
from lab.board.hexes import Hex
from lab.draw.frame import date_text
from lab.engine.registry import find_rules
from lab.engine.ruleset import RuleSet
from lab.engine.state import State
from lab.engine.view import View
from lab.scenario.problems import Problem
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec, time_of
from lab.seats import forms
from lab.seats.addressee import Addressee, addressee_of
from lab.seats.directive_tool import DirectiveTool
from lab.seats.forms import Data
from lab.seats.messages.own_types import Sort
from lab.seats.notice import Notice
from lab.seats.undo import Undo


class Toolbox(BaseModel):
    """The designer's tool, its options and his selection. None of it is in the scenario, or undone."""

    side: str
    # The ally, within that side, that new units and sources of supply are for.
    contingent: str = ""
    tab: str = "map"
    tool: str = ""
    # The terrain, line, unit or site that the tool puts down.
    kind: str = ""
    erase: bool = False
    brush: int = Field(default=0, ge=0, le=10)
    metres: int = Field(default=20, ge=1, le=1000)
    line_name: str = ""
    label_kind: str = "village"
    zone: str = ""
    formation: str = ""
    size: str = ""
    card: str = ""
    search: str = ""
    corners: str = ""
    opacity: float = Field(default=0.7, ge=0, le=1)
    replace: bool = False
    error: int = Field(default=3, ge=0, le=50)
    units: list[str] = Field(default_factory=list)
    # The formation that the units were chosen as, and the id of the plan's directive that is being changed.
    chosen_as: str | None = None
    directive: str = ""
    cell: int | None = None
    # The place in the list of the event that is being changed.
    event: int | None = None
    # The place in the record of the fact that is being changed.
    fact: int | None = None
    guide_step: int | None = None
    # The unit type, terrain or contingent whose form is open, by its place in their list.
    opened: tuple[Sort, int] | None = None


class Import(NamedTuple):
    """The last order of battle that was read `onto` a scenario, and the `state` that this left."""

    path: Path
    onto: Scenario
    replace: bool
    when: str | None
    times: list[tuple[str, str]]
    notes: list[str]
    unit_ids: frozenset[str]
    state: Data


class Analysis:
    """What the rules make of one state of a scenario."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.rules: RuleSet[Any] = find_rules(scenario.rules)(scenario.setting())
        self._usual: dict[str, int] = {}
        self._views: dict[str | None, View] = {}

    @cached_property
    def problems(self) -> list[Problem]:
        return self._scenario.problems()

    def _start(self, units: list[UnitSpec]) -> State:
        # Units that could not start a game must still show, if without their overlays.
        with suppress(LabError, LookupError):
            started: State = self.rules.start(units)
            return started
        return self.rules.state_type()

    @cached_property
    def state(self) -> State:
        return self._start(list(self._scenario.units.values()))

    @cached_property
    def pieces(self) -> dict[str, Any]:
        """Each unit as it takes the field, the late ones too."""
        late = [u.model_copy(update={"arrives": None}) for u in self._scenario.units.values() if u.arrives]
        return (self._start(late).units if late else {}) | self.state.units

    def strength(self, unit: UnitSpec) -> int:
        """One that waits in the tray is no piece yet, so one like it is tried out on the board."""
        if piece := self.pieces.get(unit.id):
            return int(piece.strength)
        key = str((unit.side, unit.kind, unit.unit_type, unit.traits))
        if not unit.strength and key not in self._usual:
            trial = unit.model_copy(update={"at": Hex(0, 0), "arrives": None, "withdraws": None})
            self._usual[key] = getattr(self._start([trial]).units.get(unit.id), "strength", 1)
        return unit.strength or self._usual[key]

    def view(self, side: str | None) -> View:
        if side not in self._views:
            known = self.rules.known(self.state, side) if side and self.state.units else self.state
            self._views[side] = View(self.rules, known, side, (), {})
        return self._views[side]


class Draft:
    """Edits go into the scenario itself, so a notebook's next cell has them."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.say = scenario, Notice()
        self.toolbox = Toolbox(side=next(iter(scenario.sides)))
        self.directive_tool = DirectiveTool()
        self.undo = Undo(self.snapshot, self._restore)
        self.imported: Import | None = None
        self._analysed: tuple[Data, Analysis] | None = None

    def snapshot(self) -> Data:
        return _parts(vars(self.scenario))

    def _restore(self, snapshot: Data) -> None:
        vars(self.scenario).update(_parts(snapshot))

    def replace_with(self, scenario: Scenario) -> None:
        self._restore(vars(scenario))
        self.select([])
        self.toolbox.cell = None

    def select(self, unit_ids: list[str], formation: str | None = None) -> None:
        self.toolbox.units, self.toolbox.chosen_as, self.toolbox.opened = unit_ids, formation, None
        self.leave_directive()

    def leave_directive(self) -> None:
        self.toolbox.directive = ""
        self.directive_tool.choose(None)

    @property
    def analysis(self) -> Analysis:
        # Compared, and not just reset by each edit, because another cell can change the scenario too.
        now = self.snapshot()
        if self._analysed is None or self._analysed[0] != now:
            self._analysed = now, Analysis(self.scenario)
        return self._analysed[1]

    @property
    def rules(self) -> type[RuleSet[Any]]:
        return find_rules(self.scenario.rules)

    @property
    def selection(self) -> list[UnitSpec]:
        units = self.scenario.units
        return [units[unit_id] for unit_id in self.toolbox.units if unit_id in units]

    @property
    def addressee(self) -> Addressee | None:
        chain, units, selection = self.scenario.chain, self.scenario.units.values(), self.selection
        named = self.toolbox.chosen_as
        # A drag or a copy changes the selection without choosing anew.
        if (
            named is not None
            and selection
            and len(chain.members(units, selection[0].side, named)) != len(selection)
        ):
            named = None
        return addressee_of(chain, units, selection, named)

    @property
    def sides(self) -> list[tuple[str, str]]:
        return [(side, record.name) for side, record in self.scenario.sides.items()]

    def allies(self, side: str | None) -> list[tuple[str, str]]:
        return [(name, name) for name, each in self.scenario.contingents.items() if each.side == side]

    @property
    def ally(self) -> str:
        """The chosen contingent, unless it has gone or another side has been chosen since."""
        name = self.toolbox.contingent
        return name if (name, name) in self.allies(self.toolbox.side) else ""

    @property
    def colour(self) -> str:
        """That of new units."""
        return (self.scenario.contingents.get(self.ally) or self.scenario.sides[self.toolbox.side]).colour

    def time_field(self, label: str, time: int | None, message: Data, otherwise: str) -> Data:
        """`typed_time` reads what it sends."""
        calendar, step = self.scenario.calendar, self.rules.step_name
        note = f"{self.analysis.rules.clock(time)} of play" if time else ""
        if calendar is None:
            return forms.field(f"{label}, {step}", time, message, placeholder=otherwise, note=note)
        example = f"{calendar.date(self.analysis.rules.length // 2):%H:%M}"
        note = note or f"Such as {example}, a date, or {step}s of play"
        shown = time and date_text(calendar.date(time))
        return forms.field(label, shown, message, placeholder=otherwise, note=note)

    def typed_time(self, typed: Any) -> Any:
        """Steps, from a number of them, a date or a time of the first day. The start and a blank are None."""
        if not isinstance(typed, str):
            return typed
        if re.fullmatch(r"\d{0,9}", typed):
            return int(typed or 0) or None
        if (calendar := self.scenario.calendar) is None:
            raise BadInputError(
                f"Give a whole number of {self.rules.step_name}s, not {typed!r:.40}. "
                "For a date, first fill in Story ▸ Calendar."
            )
        day = read_date(typed, calendar.start).replace(tzinfo=None)
        if day < calendar.start.replace(tzinfo=None):
            raise BadInputError(f"{date_text(day)} is before the start, {date_text(calendar.start)}.")
        return time_of(calendar, day) or None

    def dated(self, time: int | None) -> str:
        """To follow words that give a time of play, which could be taken for the time of day."""
        calendar = self.scenario.calendar
        return f" ({date_text(calendar.date(time))})" if calendar and time else ""

    def brief_time(self, time: int) -> str:
        """For the map: the time of day, with the day if it is not the first. Or else the time of play."""
        if (calendar := self.scenario.calendar) is None:
            return self.analysis.rules.clock(time)
        date = calendar.date(time)
        day, month, _, hour = date_text(date).split()
        return hour if date.date() == calendar.start.date() else f"{day} {month[:3]} {hour}"

    def when(self, time: int) -> str:
        calendar, clock = self.scenario.calendar, f"{self.analysis.rules.clock(time)} of play"
        return f"{date_text(calendar.date(time))} in the battle, {clock}" if calendar else clock

    def choices_for(self, name: str) -> list[tuple[str, str]] | None:
        """A field called `…zone` names a zone, and `card` names an entry of the parameter `cards`."""
        if name.endswith("zone"):
            return [(z, z) for z in sorted({key.partition("/")[2] for key in self.scenario.zones} - {""})]
        table = self.scenario.params.get(f"{name}s")
        return [(key, key) for key in table] if isinstance(table, dict) else None

    def check_side(self, side: str) -> None:
        if side not in self.scenario.sides:
            raise unknown("side", side, self.scenario.sides)

    def set_option(self, name: str, value: Any) -> None:
        try:
            wanted = Toolbox.model_validate({**dict(self.toolbox), name: value})
        except ValidationError as error:
            raise invalid("The tool", error) from None
        self.check_side(wanted.side)
        setattr(self.toolbox, name, getattr(wanted, name))

    def tool_button(self, label: str, tool: str, kind: str = "", **looks: Any) -> Data:
        held = (self.toolbox.tool, self.toolbox.kind) == (tool, kind)
        message = {"do": "tool", "tool": "" if held else tool, "kind": kind}
        return forms.button(label, message, pressed=held, **looks)

    def option_buttons(self, name: str, choices: forms.Choices) -> Data:
        sides = self.scenario.sides
        return forms.buttons(
            *(
                forms.button(
                    label,
                    {"do": "hold", "name": name, "value": value},
                    pressed=getattr(self.toolbox, name) == value,
                    accent=sides[value].colour if name == "side" else None,
                )
                for value, label in choices
            )
        )

    def brushes(self) -> Data:
        return self.option_buttons("brush", [(0, "1 hex"), (1, "7 hexes"), (2, "19 hexes"), (4, "61 hexes")])

    def ally_field(self) -> Data | None:
        """For a side that has contingents."""
        allies, side = self.allies(self.toolbox.side), self.scenario.sides[self.toolbox.side]
        choices, message = [("", f"none: {side.name} itself"), *allies], {"do": "hold", "name": "contingent"}
        return forms.choice("Contingent", self.ally, message, choices) if allies else None

    def option_field(self, label: str, name: str, kind: str = "text", **looks: Any) -> Data:
        return forms.field(label, getattr(self.toolbox, name), {"do": "hold", "name": name}, kind, **looks)


def _parts(attributes: Data) -> Data:
    """Records and boards are immutable, so only their containers are copied."""
    parts = {name: copy.copy(v) if isinstance(v, dict | list) else v for name, v in attributes.items()}
    plans = {side: dict(plan) for side, plan in attributes["plans"].items()}
    return parts | {"plans": plans, "params": parts["params"].copy()}
