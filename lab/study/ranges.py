"""What may change in a scenario, and between which values: for sampled studies and for the search."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

from lab.base.errors import BadInputError, LabError
from lab.engine.registry import find_rules
from lab.scenario.params import describe_params
from lab.scenario.scenario import Scenario
from lab.study import changes
from lab.study.cases import (
    AS_IT_IS,
    Case,
    check_column,
    get_param,
    labelled_levels,
    set_level,
    set_param,
    spoken,
)
from lab.study.measures import troops_of

# A range counts once, and a list once for each value after its first.
MAX_RANGES = 60


@dataclass(frozen=True)
class Range:
    """`edit(scenario, value)` makes the change, and `now` is the value that changes nothing, if one does.

    With `whole` the values are whole numbers. `words` puts one into a sentence. With `timed` they count
    seconds or turns.
    """

    low: float
    high: float
    edit: Callable[[Scenario, Any], object]
    whole: bool = False
    now: float | None = None
    words: str = "{:g}"
    timed: bool = False

    def __post_init__(self) -> None:
        numbers = all(isinstance(end, Real) and abs(end) < 1e12 for end in (self.low, self.high))
        if not numbers or self.low >= self.high or (self.whole and (self.low % 1 or self.high % 1)):
            raise BadInputError(
                f"A range runs from a {'whole ' * self.whole}number to a larger one, "
                f"and not from {self.low!r:.30} to {self.high!r:.30}."
            )

    def at(self, share: float) -> float:
        span = self.high - self.low
        if self.whole:
            return int(min(self.high, self.low + math.floor(share * (span + 1))))
        # Steps of about a hundredth of the range keep the values readable.
        value = round(self.low + share * span, 1 - math.floor(math.log10(span / 2)))
        return min(self.high, max(self.low, value))

    def spoken(self, value: float) -> str:
        return self.words.format(value)


@dataclass(frozen=True)
class Choices:
    """Values by their labels, which are what tables show."""

    levels: Mapping[Any, Any]
    name: str
    now: Any

    def at(self, share: float) -> Any:
        return list(self.levels)[min(len(self.levels) - 1, int(share * len(self.levels)))]

    def edit(self, scenario: Scenario, label: Any) -> Scenario:
        return set_level(scenario, self.name, self.levels[label])

    def spoken(self, label: Any) -> str:
        return spoken(label)


Ranges = Mapping[str, Range | Choices]


def strength_range(who: str, low: float, high: float, *, side: str | None = None) -> Range:
    """A factor on the strength of each unit of a formation, as in `strengthen`."""
    for end in (low, high):
        changes.check_factor(end)
    edit = partial(changes.scale_strength, who=who, side=side)
    return Range(low, high, edit, now=1, words="strength ×{:g}")


def delay_range(who: str, low: int, high: int, *, side: str | None = None) -> Range:
    """So many seconds or turns later, as in `delay`. It may start from 0."""

    def edit(scenario: Scenario, steps: int) -> None:
        if steps:
            changes.delay(who, steps, side=side)(scenario)

    return Range(low, high, edit, whole=True, now=0, words="delayed by {:g}", timed=True)


def read_ranges(scenario: Scenario, given: Any) -> Ranges:
    """Each is tried at its ends, so that a bad one is named before any game is played."""
    if not isinstance(scenario, Scenario):
        raise BadInputError('Ranges need one scenario, such as lab.load_scenario("mukden").')
    if not isinstance(given, Mapping) or not given:
        raise BadInputError('ranges maps each name to its ends or its values, such as {"sight": (2, 5)}.')
    ranges: dict[str, Range | Choices] = {}
    count = 0
    for name, wanted in given.items():
        check_column(name)
        ranges[name] = each = _read(scenario, name, wanted)
        values = list(each.levels) if isinstance(each, Choices) else [each.at(0), each.at(1)]
        if (count := count + len(values) - 1) > MAX_RANGES:
            raise BadInputError(f"At most {MAX_RANGES} ranges and alternatives can change at once.")
        for value in values:
            changed(scenario, ranges, {name: value})
    return ranges


def _read(scenario: Scenario, name: str, wanted: Any) -> Range | Choices:
    if isinstance(wanted, Range):
        return wanted
    if isinstance(wanted, tuple):
        if len(wanted) != 2:
            raise BadInputError(f"Give {name} a pair (low, high), or a list of values in square brackets.")
        if name not in scenario.params and any(name in troops_of(scenario, side) for side in scenario.sides):
            raise BadInputError(f"Say what of {name} is to change, with strength_range or delay_range.")
        now = get_param(scenario, name)
        whole = _is_whole(scenario, name, now)
        return Range(wanted[0], wanted[1], lambda each, value: set_param(each, name, value), whole, now)
    levels = dict(labelled_levels(name, wanted))
    if len(levels) < 2:
        raise BadInputError(f"Give {name} two values or more.")
    if any(map(callable, levels.values())):
        return Choices(levels, name, AS_IT_IS if AS_IT_IS in levels else None)
    now = get_param(scenario, name)
    return Choices(levels, name, next((label for label, level in levels.items() if level == now), now))


def _is_whole(scenario: Scenario, key: str, now: Any) -> bool:
    schema = find_rules(scenario.rules).params_type.model_json_schema()["properties"][key.partition(".")[0]]
    kind = schema.get("anyOf", [schema])[0].get("type")
    return kind == "integer" or (kind != "number" and isinstance(now, int))


def is_given(scenario: Scenario, name: str) -> bool:
    """Whether the original rule book states this parameter."""
    info = describe_params(find_rules(scenario.rules).params_type).get(name.partition(".")[0])
    return info is not None and info.given


def changed(scenario: Scenario, ranges: Ranges, values: Mapping[str, Any]) -> Scenario:
    """A copy with these values."""
    scenario = scenario.copy()
    for name, value in values.items():
        try:
            if isinstance(made := ranges[name].edit(scenario, value), Scenario):
                scenario = made
        except LabError as error:
            raise BadInputError(f"With {described(scenario, ranges, name, [value])}. {error}") from None
    return scenario


def described(scenario: Scenario, ranges: Ranges, name: str, values: Sequence[Any]) -> str:
    """As in "Sight: 3 → 5"."""
    each = ranges[name]
    return Case({}, scenario).heading(name) + " → ".join(map(each.spoken, values)) + unit_of(scenario, each)


def unit_of(scenario: Scenario, each: Range | Choices) -> str:
    return f" {find_rules(scenario.rules).step_name}s" if isinstance(each, Range) and each.timed else ""
