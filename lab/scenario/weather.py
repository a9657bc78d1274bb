"""The weathers and lights that an event can bring, and what each does. The factors are Ours."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from lab.base.errors import unknown
from lab.base.records import Record

Factor = Annotated[float, Field(ge=0.05, le=1.5)]


class Factors(Record):
    """What a scenario has one weather or light do."""

    sight: Factor = 1
    movement: Factor = 1
    fire: Factor = 1


class Conditions(NamedTuple):
    """Factors on the range of sight, the speed of movement and the strength of fire. 1 changes nothing."""

    name: str
    sight: float = 1.0
    movement: float = 1.0
    fire: float = 1.0

    @property
    def effects(self) -> str:
        """Such as "sight 25%, movement 75%, fire 50%", or "" for a clear day."""
        factors = {"sight": self.sight, "movement": self.movement, "fire": self.fire}
        return ", ".join(f"{what} {factor:.0%}" for what, factor in factors.items() if factor != 1)


def _one_of(what: str, names: Collection[str], name: str) -> str:
    if name not in names:
        raise unknown(what, name, names)
    return name


CLEAR, DAY = "clear", "day"
WEATHERS = {
    each.name: each
    for each in (
        Conditions(CLEAR),
        Conditions("rain", sight=0.75, movement=0.75, fire=0.9),
        Conditions("mud", movement=0.5),
        Conditions("snow", sight=0.5, movement=0.6, fire=0.75),
        Conditions("fog", sight=0.25, movement=0.9, fire=0.5),
        Conditions("dust storm", sight=0.25, movement=0.75, fire=0.5),
    )
}
LIGHTS = {
    each.name: each
    for each in (
        Conditions(DAY),
        Conditions("dusk", sight=0.6, movement=0.9, fire=0.75),
        Conditions("night", sight=0.3, movement=0.6, fire=0.5),
    )
}
Weather = Annotated[str, AfterValidator(partial(_one_of, "weather", WEATHERS))]
Light = Annotated[str, AfterValidator(partial(_one_of, "light", LIGHTS))]
CHANGEABLE = {
    name: Factors(sight=each.sight, movement=each.movement, fire=each.fire)
    for name, each in (WEATHERS | LIGHTS).items()
    if each.effects
}


def conditions_of(name: str, changed: Mapping[str, Factors]) -> Conditions:
    """A weather or a light, with a scenario's own factors if it has `changed` them."""
    return Conditions(name, **changed[name].model_dump()) if name in changed else (WEATHERS | LIGHTS)[name]
