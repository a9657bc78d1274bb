"""Rule sets by name."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from lab.core.errors import BadInputError, unknown
from lab.core.ruleset import RuleSet

_SHIPPED = "lab.rules"
_registered: dict[str, type[RuleSet[Any]]] = {}


def register_rules(rules: type[RuleSet[Any]]) -> type[RuleSet[Any]]:
    """Make a rule set available to scenarios under its `name`. Serves as a class decorator too."""
    if not (isinstance(rules, type) and issubclass(rules, RuleSet) and hasattr(rules, "name")):
        raise BadInputError("register_rules takes a subclass of lab.RuleSet that has a name.")
    _registered[rules.name] = rules
    return rules


def rule_names() -> list[str]:
    """The rule sets that are shipped or registered."""
    return sorted({*_registered, *(module.name for module in iter_modules(import_module(_SHIPPED).__path__))})


def find_rules(name: str) -> type[RuleSet[Any]]:
    if not isinstance(name, str) or name not in _registered:
        # A file names its rule set, so the name is looked up in a list and never imported as it stands.
        if name not in rule_names():
            raise unknown("rule set", name, rule_names())
        register_rules(import_module(f"{_SHIPPED}.{name}").RULES)
    return _registered[name]
