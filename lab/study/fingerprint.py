"""What tells one study from another: its scenarios, bots, first seed and engine."""

import ast
import copyreg
import dis
import hashlib
import json
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from lab.base.errors import BadInputError
from lab.study.design import GLOBAL_GENERATORS, Design

_PACKAGE = __name__.partition(".")[0]
_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
# What Python notes about a class, and what an edited comment or docstring would change.
_NOTES = {"__doc__", "__firstlineno__", "__module__", "__dict__", "__weakref__", "__slotnames__", "_abc_impl"}


def fingerprint(plan: Design, seed: int) -> str:
    digests, bots = _Digests(), plan.bots()
    parts = [str(seed).encode(), digests.of(type(plan))]
    for case in plan.cases:
        identity = json.dumps(case.identity(), sort_keys=True, default=str).encode()
        try:
            code = [case.bots(bots), plan.rules[case.scenario.rules], case.functions(), plan.measures]
            parts.append(digests.of([identity, type(case), *code]))
        except RecursionError:
            raise BadInputError(
                "A bot's data is nested too deeply to check against a study's file."
            ) from None
    return _hash([*parts, _engine(digests.modules)]).hex()


def _hash(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


def _engine(modules: Iterable[str]) -> bytes:
    """These modules, and all of ours that they import. After an upgrade a seed may give another game."""
    found, waiting = dict[str, bytes](), list(modules)
    while waiting:
        name = waiting.pop()
        file = str(getattr(sys.modules.get(name), "__file__", ""))
        if name not in found and file.endswith(".py"):
            found[name], imports = _read(file)
            waiting += filter(_is_ours, imports)
    return _hash(sorted(found.values()))


@cache
def _read(path: str) -> tuple[bytes, list[str]]:
    """A digest of a module's code, free of comments, docstrings and layout, and the names that it imports."""
    tree, imports = ast.parse(Path(path).read_bytes()), []
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node) is not None
        ):
            del node.body[0]
    for node in tree.body:
        if isinstance(node, ast.ImportFrom):
            imports += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
    return _hash([ast.dump(tree).encode()]), imports


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == _PACKAGE


@cache
def _is_users(module: str) -> bool:
    """Whether it is a notebook, a script or a module of the user's, and not an installed library."""
    if module == "__main__":
        return True
    if _is_ours(module) or module.partition(".")[0] in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not any(map(Path(file).is_relative_to, _LIBRARIES))


class _Digests:
    """Of a user's code and all that it holds, free of addresses, line numbers and the order of sets."""

    def __init__(self) -> None:
        # The modules of the functions and classes that are known only by name.
        self.modules: set[str] = set()
        # Each value is kept, so that no other can take its id.
        self._known: dict[int, tuple[Any, bytes]] = {}

    def of(self, value: Any) -> bytes:
        if type(value) in (str, int, float, complex, bool, type(None)):
            return ascii(value).encode()
        if type(value) is bytes:
            return b"bytes " + value
        if id(value) not in self._known:
            self._known[id(value)] = value, b"itself"
            self._known[id(value)] = value, _hash([type(value).__name__.encode(), *self._parts(value)])
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> Iterable[bytes]:
        if type(value) in (dict, MappingProxyType, set, frozenset):
            return sorted(map(self.of, value.items() if isinstance(value, Mapping) else value))
        if type(value) in (list, tuple):
            return map(self.of, value)
        if isinstance(value, FunctionType | type) and not _is_users(str(value.__module__)):
            self.modules.add(str(value.__module__))
            # A function that a library made for the user may hold the user's data.
            held = getattr(value, "__closure__", None) if "<locals>" in value.__qualname__ else None
            return [value.__qualname__.encode(), self.of(held)]
        return map(self.of, _contents(value))


def _contents(value: Any) -> Iterable[Any]:
    match value:
        case FunctionType():
            held = (value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value))
            return value.__code__, *held, _globals_used(value)
        case CodeType():
            return value.co_varnames, value.co_exceptiontable, *_instructions(value)
        case CellType():
            return [] if value == CellType() else [value.cell_contents]
        case MethodType():
            return value.__self__, value.__func__
        case type():
            return value.__name__, value.__bases__, {n: v for n, v in vars(value).items() if n not in _NOTES}
        case staticmethod() | classmethod():
            return [value.__func__]
        case property():
            return value.fget, value.fset
        case cached_property():
            return [value.func]
        case ModuleType():
            return [value.__name__]
    # Each game seeds the global generators.
    return [] if any(value is generator for generator in GLOBAL_GENERATORS) else _state(value)


def _state(value: Any) -> list[Any]:
    """What a pickle would hold, which covers arrays, tables and objects with slots alike."""
    # Such as a function behind `functools.cache`.
    wrapped = getattr(value, "__dict__", {}).get("__wrapped__")
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:
        # A lock, an open file or the like, in a module that each worker imports for itself.
        return [wrapped]
    parts = [list(part) if isinstance(part, Iterator) else part for part in reduced]
    if len(parts) > 2 and isinstance(state := parts[2], dict):
        # What it has merely worked out depends on what it was asked before.
        lazy = {name for name in state if isinstance(getattr(type(value), str(name), None), cached_property)}
        parts[2] = {name: part for name, part in state.items() if name not in lazy}
    return [type(value), wrapped, *parts]


def _instructions(code: CodeType) -> Iterator[tuple[str, Any]]:
    """By their arguments' values, as a docstring shifts the numbers of the constants."""
    for this, following in pairwise([*dis.get_instructions(code), None]):
        if this and not (following and following.opname == "STORE_NAME" and following.argval in _NOTES):
            yield this.opname, code.co_consts[this.arg or 0] if this.opcode in dis.hasconst else this.argval


def _globals_used(function: FunctionType) -> dict[str, Any]:
    """With the attributes that it names of the user's own modules, as in `weights.TABLE`."""
    codes, names = [function.__code__], set[str]()
    for code in codes:
        names.update(code.co_names)
        codes += [const for const in code.co_consts if isinstance(const, CodeType)]
    used = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    holders = [*used.values(), *(part for cell in function.__closure__ or () for part in _contents(cell))]
    # It may also import one as it runs.
    holders += [sys.modules[name] for name in sorted(names & sys.modules.keys())]
    for module in holders:
        if isinstance(module, ModuleType) and _is_users(module.__name__):
            for name in names & vars(module).keys():
                if (key := f"{module.__name__}.{name}") not in used:
                    used[key] = vars(module)[name]
                    holders.append(used[key])
    return used
