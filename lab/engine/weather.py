"""The weather and the light in a state, for any rule set to apply. Events change them."""

import math
from collections.abc import Mapping
from functools import cache

from lab.engine.state import Sky, State
from lab.scenario.weather import CLEAR, DAY, Conditions, Factors, conditions_of

_CLEAR_DAY = Conditions("clear day")


def conditions(state: State) -> Conditions:
    """The weather's factors times the light's, in a true state or in one that a side knows."""
    sky = state.sky.get("now")
    return _under(*sky) if sky else _CLEAR_DAY


def with_factors(sky: Sky, changed: Mapping[str, Factors]) -> Sky:
    """A sky carries a scenario's own factors, so that a state alone says what the weather does."""
    is_usual = sky.weather not in changed and sky.light not in changed
    return Sky(sky.weather, sky.light, None if is_usual else _product(sky.weather, sky.light, changed))


def scaled(value: int, factor: float) -> int:
    """To the nearest whole number, with halves up. What was more than nothing stays so."""
    return value if factor == 1 else max(min(value, 1), math.floor(value * factor + 0.5))


def _product(weather: str, light: str, changed: Mapping[str, Factors]) -> tuple[float, float, float]:
    a, b = conditions_of(weather, changed), conditions_of(light, changed)
    return round(a.sight * b.sight, 6), round(a.movement * b.movement, 6), round(a.fire * b.fire, 6)


@cache
def _under(weather: str, light: str, factors: tuple[float, float, float] | None = None) -> Conditions:
    name = ", ".join(each for each in (weather, light) if each not in (CLEAR, DAY)) or _CLEAR_DAY.name
    return Conditions(name, *(factors or _product(weather, light, {})))
