"""A guide leads a learner through a scenario. A step says what to do, and the lab works out how."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol, Self, TypeAlias

from pydantic import Field, StrictInt, StringConstraints, model_validator

from lab.base.errors import BadInputError
from lab.base.records import Record, checked
from lab.board.board import Board
from lab.board.hexes import Hex
from lab.scenario.directives import KINDS
from lab.scenario.events import LATEST, troops
from lab.scenario.formations import ChainOfCommand
from lab.scenario.problems import Problem
from lab.scenario.registry import OrderNames
from lab.scenario.setting import Side, UnitSpec

MAX_STEPS = 60
StepKind: TypeAlias = Literal["read", "order", "directive", "play"]
Until: TypeAlias = Literal["end", "near", "taken", "fight"]
Tab: TypeAlias = Literal["Forces", "Log", "Score", "Review"]


class GuideStep(Record):
    """One thing to `read`, an `order` or a `directive` to give, or a spell of `play`."""

    side: str
    kind: StepKind
    text: Annotated[str, StringConstraints(max_length=300, pattern=r"\S")]
    # A formation, at any level, or a unit's id. Without it, a spell of play is about the whole side.
    troops: str = Field(default="", max_length=200)
    # An order's name or one of its choices, such as "defensive", or a kind of directive.
    order: str = Field(default="", max_length=200)
    # What is shown, or where troops are sent. An order that needs a hex and has none is for any enemy.
    at: Hex | None = None
    tab: Tab | None = None
    # Play goes on until this comes about, but no longer than it `lasts`.
    until: Until = "end"
    lasts: Annotated[StrictInt, Field(ge=1, le=LATEST)] | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.is_command and not (self.troops and self.order):
            raise ValueError("It needs troops, and their order")
        if self.kind == "directive" and self.order not in KINDS:
            raise ValueError(f"A directive is one of {', '.join(KINDS)}")
        if self.at is None and (self.kind == "directive" or self.until in ("near", "taken")):
            raise ValueError("It needs a hex, as at")
        return self

    @property
    def is_command(self) -> bool:
        return self.kind in ("order", "directive")


Guide: TypeAlias = Annotated[tuple[GuideStep, ...], Field(max_length=MAX_STEPS)]


class Guided(Protocol):
    """The parts of a scenario that its guide names."""

    board: Board
    sides: dict[str, Side]
    units: dict[str, UnitSpec]
    guide: tuple[GuideStep, ...]

    @property
    def chain(self) -> ChainOfCommand: ...


def order_names(order_types: Sequence[OrderNames]) -> list[str]:
    return [name for each in order_types for name in each.choices or (each.name,)]


def fault_of(scenario: Guided, orders: Collection[str], step: GuideStep) -> str:
    """What a step names that the scenario lacks, as it may after the scenario has been changed."""
    board, units = scenario.board, scenario.units.values()
    if step.side not in scenario.sides:
        return f"There is no side {step.side!r}."
    if step.troops and not troops(scenario.chain, units, step.side, step.troops):
        return f"{scenario.sides[step.side].name} has no formation or unit {step.troops!r}."
    if step.kind == "directive" and step.troops not in scenario.chain.names(units, step.side):
        return f"A directive is for a formation, and {step.troops!r} is a unit."
    if step.kind == "order" and step.order not in orders:
        return f"These rules have no order {step.order!r}. They have: {', '.join(orders)}."
    if step.at and not (0 <= step.at.col < board.cols and 0 <= step.at.row < board.rows):
        return "Its hex is off the board."
    return ""


def make_step(scenario: Guided, orders: Collection[str], values: Mapping[str, Any]) -> GuideStep:
    grid, at = scenario.board.grid, values.get("at")
    where = None if at is None else grid.hex(grid.cell(at))
    step = checked(GuideStep, "The guide's step", {**values, "at": where})
    if fault := fault_of(scenario, orders, step):
        raise BadInputError(fault)
    return step


def guide_warnings(scenario: Guided, orders: Collection[str]) -> list[Problem]:
    return [
        Problem(f"Step {number} of the guide will be left out. {fault}", blocks=False)
        for number, step in enumerate(scenario.guide, 1)
        if (fault := fault_of(scenario, orders, step))
    ]


def with_hexes_moved(guide: Guide, move: Callable[[Hex], Hex]) -> Guide:
    return tuple(step.model_copy(update={"at": step.at and move(step.at)}) for step in guide)


def with_troops_renamed(guide: Guide, side: str, old: str, new: str) -> Guide:
    return tuple(
        step.model_copy(update={"troops": new}) if old and (step.side, step.troops) == (side, old) else step
        for step in guide
    )
