"""What tells one study from another: its scenarios, bots, first seed and engine."""

import hashlib
import inspect
import json
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

from lab.study.plan import Plan

_DEEPEST = 8


def fingerprint(plan: Plan, seed: int) -> str:
    digest, bots = hashlib.sha256(str(seed).encode() + _engine()), plan.bots()
    for case in plan.cases:
        rules = plan.rules[case.scenario.rules]
        parts = [case.identity(), _gist(case.bots(bots)), _gist(rules)]
        digest.update(json.dumps(parts, sort_keys=True, default=str).encode())
    return digest.hexdigest()


@cache
def _engine() -> bytes:
    """After an upgrade the same seed may give another game, and the two must not be counted together."""
    package = Path(__file__).parents[1]
    files = sorted(file for part in ("core", "rules") for file in (package / part).rglob("*.py"))
    return hashlib.sha256("".join(file.read_text(encoding="utf-8") for file in files).encode()).digest()


def _gist(value: Any, depth: int = 0) -> Any:
    """A user's code and its settings, free of what differs between runs: addresses, cell names, set order."""

    def inner(*parts: Any) -> list[Any]:
        return [_gist(part, depth + 1) for part in parts if depth < _DEEPEST]

    if isinstance(value, str | bytes | int | float | None):
        return repr(value)
    if isinstance(value, Mapping):
        return sorted((inner(*item) for item in value.items()), key=str)
    if isinstance(value, set | frozenset):
        return sorted(inner(*value), key=str)
    if isinstance(value, list | tuple):
        return inner(*value)
    if isinstance(value, partial):
        return inner(value.func, value.args, value.keywords)
    if isinstance(value, MethodType):
        return inner(value.__self__, value.__name__)
    if isinstance(value, CodeType):
        return inner(value.co_code, value.co_names, *value.co_consts)
    if isinstance(value, FunctionType | type) and value.__module__.startswith("lab."):
        return value.__qualname__
    if isinstance(value, FunctionType):
        enclosed = inspect.getclosurevars(value).nonlocals
        return inner(value.__code__, value.__defaults__, value.__kwdefaults__, enclosed, _own_globals(value))
    if isinstance(value, type):
        methods = {name: part for name, part in vars(value).items() if _is_own(part, value.__module__)}
        return [value.__name__, inner({n: m for n, m in methods.items() if callable(m) or n[0] != "_"})]
    return inner(type(value), getattr(value, "__dict__", {})) if callable(value) else type(value).__name__


def _own_globals(function: FunctionType) -> dict[str, Any]:
    codes, names = [function.__code__], set[str]()
    for code in codes:
        names.update(code.co_names)
        codes += [const for const in code.co_consts if isinstance(const, CodeType)]
    used = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    return {name: value for name, value in used.items() if _is_own(value, function.__module__)}


def _is_own(value: Any, module: str) -> bool:
    if isinstance(value, FunctionType):
        return value.__module__ == module
    return isinstance(value, str | int | float | tuple | list | dict | set | frozenset)
