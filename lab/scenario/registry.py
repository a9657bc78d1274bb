"""Rule sets by name, as far as a scenario needs to know them."""

from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar, Protocol

from lab.base.errors import unknown
from lab.base.records import Record
from lab.scenario.params import Params
from lab.scenario.problems import Problem
from lab.scenario.setting import Setting, UnitSpec

_SHIPPED = "lab.rules"


class OrderNames(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def choices(self) -> tuple[str, ...]: ...


class ScenarioRules(Protocol):
    """What a scenario may hold under a rule set, and what is wrong with one."""

    name: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]]
    site_kinds: ClassVar[tuple[str, ...]]
    params_type: ClassVar[type[Params]]
    traits_type: ClassVar[type[Record]]

    def __init__(self, setting: Setting) -> None: ...
    @property
    def length(self) -> int: ...
    @property
    def order_types(self) -> Sequence[OrderNames]: ...
    def problems(self, units: Sequence[UnitSpec]) -> list[Problem]: ...
    def warnings(self, units: Sequence[UnitSpec]) -> list[Problem]: ...


_registered: dict[str, type[ScenarioRules]] = {}


def register(rules: type[ScenarioRules]) -> None:
    _registered[rules.name] = rules


def rule_names() -> list[str]:
    """The rule sets that are shipped or registered."""
    return sorted({*_registered, *(module.name for module in iter_modules(import_module(_SHIPPED).__path__))})


def rules_called(name: str) -> type[ScenarioRules]:
    if not isinstance(name, str) or name not in _registered:
        # A file names its rule set, so the name is looked up in a list and never imported as it stands.
        if name not in rule_names():
            raise unknown("rule set", name, rule_names())
        register(import_module(f"{_SHIPPED}.{name}").RULES)
    return _registered[name]
