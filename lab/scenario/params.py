"""A rule set's named numbers, and a scenario's values for them."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from pydantic import Field, ValidationError
from pydantic_core import to_jsonable_python

from lab.base.errors import BadInputError, invalid, unknown
from lab.base.records import Record

_OPTIONAL = "optional rule"


class Params(Record):
    """The base of a rule set's parameters. Declare each with `given` or `ours`."""

    # For a change of the hexes' size: those that count hexes, and those that are so much a hex.
    in_hexes: ClassVar[tuple[str, ...]] = ()
    per_hex: ClassVar[tuple[str, ...]] = ()

    def rescaled_tables(self, scale: float) -> dict[str, Any]:
        """New values for the parameters that hold tables, with `scale` times as many hexes a km."""
        return {}


class ParamInfo(NamedTuple):
    name: str
    default: Any
    rule: str
    given: bool
    by_side: bool
    names_side: bool
    description: str


def given(default: Any, rule: str, description: str, **limits: Any) -> Any:
    """A value that the original rule book states."""
    return _declare(default, rule, description, is_given=True, **limits)


def ours(default: Any, rule: str, description: str, **limits: Any) -> Any:
    """A value that fills a gap in the rule book.

    `by_side=True` lets a scenario set it for one side, and `names_side=True` says that its value is a side.
    """
    return _declare(default, rule, description, is_given=False, **limits)


def optional(default: Any, rule: str, description: str, **limits: Any) -> Any:
    """The switch of a rule that we added. The default is off, as it is in a game "by the book"."""
    declared = ours(default, rule, description, **limits)
    declared.metadata.append(_OPTIONAL)
    return declared


def optional_rules(model: type[Params]) -> list[str]:
    return [name for name, declared in model.model_fields.items() if _OPTIONAL in declared.metadata]


def _declare(
    default: Any,
    rule: str,
    description: str,
    *,
    is_given: bool,
    by_side: bool = False,
    names_side: bool = False,
    **limits: Any,
) -> Any:
    extra: dict[str, Any] = {"rule": rule, "given": is_given, "by_side": by_side, "names_side": names_side}
    return Field(default, validate_default=True, description=description, json_schema_extra=extra, **limits)


def describe_params(model: type[Params]) -> dict[str, ParamInfo]:
    infos = {}
    for name, declared in model.model_fields.items():
        extra: Any = declared.json_schema_extra
        infos[name] = ParamInfo(name, declared.default, description=declared.description or "", **extra)
    return infos


class Parameters(Mapping[str, Any]):
    """`scenario.params`: every parameter's value, checked on assignment. `"name.side"` is one side's."""

    def __init__(self, model: type[Params], sides: tuple[str, ...]) -> None:
        self._model = model
        self._sides = sides
        self._infos = describe_params(model)
        self._values = model().model_dump(mode="json")

    def _name_in(self, key: str) -> str:
        name, dot, side = str(key).partition(".")
        if name not in self._infos:
            raise unknown("parameter", name, self._infos)
        if dot and not self._infos[name].by_side:
            raise BadInputError(f"{name} is the same for all sides. Set {name!r} itself.")
        if dot and side not in self._sides:
            raise unknown("side", side, self._sides)
        return name

    def __getitem__(self, key: str) -> Any:
        return self._values.get(key, self._values[self._name_in(key)])

    def __setitem__(self, key: str, value: Any) -> None:
        name = self._name_in(key)
        if isinstance(value, bool) and not isinstance(self._infos[name].default, bool):
            raise BadInputError(f"{key} cannot be {value!r}: it is not a switch.")
        try:
            checked = self._model.model_validate({name: value}).model_dump(mode="json", include={name})[name]
        except ValidationError as error:
            raise invalid(f"{key} cannot be {value!r:.60}", error) from None
        if self._infos[name].names_side and checked not in (None, *self._sides):
            raise unknown("side", checked, self._sides)
        self._values[key] = checked

    def get(self, key: str, default: Any = None) -> Any:
        return self._values.get(key, self._values.get(str(key).partition(".")[0], default))

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def update(self, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            self[key] = value

    def unset_sides(self, name: str) -> None:
        """Have all sides share the parameter's value again."""
        for side in self._sides:
            self._values.pop(f"{self._name_in(name)}.{side}", None)

    def added_rules(self) -> list[str]:
        """The optional rules that are switched on, for either side."""
        names = optional_rules(self._model)
        used = {key.partition(".")[0] for key, value in self._values.items() if value != self._default(key)}
        return [name for name in names if name in used]

    def drop_added_rules(self) -> None:
        for name in optional_rules(self._model):
            self.unset_sides(name)
            self._values[name] = self._default(name)

    def _default(self, key: str) -> Any:
        return to_jsonable_python(self._infos[key.partition(".")[0]].default)

    def copy(self) -> "Parameters":
        twin = copy.copy(self)
        twin._values = dict(self._values)
        return twin

    def resolved(self, side: str | None = None) -> Any:
        """The rule set's `Params`, as they apply to one side or to the game at large."""
        values = {name: self._values.get(f"{name}.{side}", self._values[name]) for name in self._infos}
        try:
            return self._model.model_validate(values)
        except ValidationError as error:
            # A table among the values can have been edited in place.
            raise invalid("A parameter is wrong", error) from None

    def __repr__(self) -> str:
        return repr(self._values)
