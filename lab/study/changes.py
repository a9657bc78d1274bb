"""Changes to a scenario's units, to set beside the scenario as it is."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from numbers import Integral, Real

from lab.base.errors import BadInputError, unknown
from lab.engine.registry import find_rules
from lab.scenario.events import troops
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec
from lab.study.sides import side_id

_MOST_FACTOR = 10
_MOST_DELAY = 100_000


@dataclass(frozen=True)
class Change:
    """An edit of a scenario, with the label that it has in a study's table."""

    label: str
    edit: Callable[[Scenario], None]

    def __call__(self, scenario: Scenario) -> None:
        self.edit(scenario)


def remove(who: str, *, side: str | None = None) -> Change:
    """Leave out a formation, a contingent or a unit. `side` tells apart two that have the same name."""

    def edit(scenario: Scenario) -> None:
        scenario.remove_units(unit.id for unit in _members(scenario, who, side))

    return Change("removed", edit)


def strengthen(who: str, factor: float, *, side: str | None = None) -> Change:
    """Multiply each unit's strength, within what the rules allow a unit. A factor below 1 weakens."""
    check_factor(factor)

    def edit(scenario: Scenario) -> None:
        if not scale_strength(scenario, factor, who, side):
            raise BadInputError(
                f"Strength ×{factor:g} changes no unit of {who}: strengths are whole, and have limits."
            )

    return Change(f"strength ×{factor:g}", edit)


def check_factor(factor: object) -> None:
    if not isinstance(factor, Real) or not 0 < float(factor) <= _MOST_FACTOR:
        raise BadInputError(f"Strength is multiplied by a number above 0 and up to 10, not {factor!r}.")


def scale_strength(scenario: Scenario, factor: float, who: str, side: str | None) -> bool:
    """Returns whether any unit changed."""
    rules, changed = find_rules(scenario.rules)(scenario.setting()), False
    for unit in _members(scenario, who, side):
        alone = unit.model_copy(update={"arrives": None, "withdraws": None})
        if not unit.strength and unit.id not in (pieces := rules.start([alone]).units):
            raise BadInputError(f"{unit.name} has no hex. Place it on the board.")
        before = unit.strength or pieces[unit.id].strength
        after, faults = min(max(1, int(before * factor + 0.5)), 1000), len(rules.problems([alone]))
        while after > before and len(rules.problems([_with_strength(alone, after)])) > faults:
            after -= 1
        scenario.units[unit.id] = _with_strength(unit, after)
        changed |= after != before
    return changed


def delay(who: str, steps: int, *, side: str | None = None) -> Change:
    """Bring a formation or a unit onto the board so many seconds or turns later."""
    if not isinstance(steps, Integral) or not 0 < steps <= _MOST_DELAY:
        raise BadInputError(f"A delay is a whole number of seconds or turns from 1 up, not {steps!r}.")

    def edit(scenario: Scenario) -> None:
        for unit in _members(scenario, who, side):
            if not unit.arrives and any(
                troops(scenario.chain, [unit], e.side, e.bring) for e in scenario.events
            ):
                raise BadInputError(f"An event brings {unit.name}. To delay it, change that event.")
            arrives = max(unit.arrives or 0, scenario.start_time) + int(steps)
            if unit.withdraws is not None and unit.withdraws <= arrives:
                scenario.remove_units([unit.id])
            else:
                scenario.units[unit.id] = unit.model_copy(update={"arrives": arrives})

    return Change(f"delayed by {steps}", edit)


def _with_strength(unit: UnitSpec, strength: int) -> UnitSpec:
    return unit.model_copy(update={"strength": strength})


def _members(scenario: Scenario, who: str, side: str | None) -> list[UnitSpec]:
    side = None if side is None else side_id(scenario.sides, side)
    units = [unit for unit in scenario.units.values() if side in (None, unit.side)]
    ways: tuple[Callable[[UnitSpec], Collection[str]], ...] = (
        scenario.chain.of,
        lambda unit: [unit.id],
        lambda unit: [unit.contingent],
        lambda unit: [unit.name],
    )
    for names_of in ways:
        if who and (members := [unit for unit in units if who in names_of(unit)]):
            if len({unit.side for unit in members}) > 1:
                raise BadInputError(f"Both sides have something called {who!r}. Say which, with side=.")
            return members
    names = [name for names_of in ways[:-1] for unit in units for name in names_of(unit)]
    raise unknown("formation or unit", who, dict.fromkeys(filter(None, names)))
