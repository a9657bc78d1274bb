"""The chain of command: formations within formations."""

from collections.abc import Iterable
from typing import Protocol, TypeAlias, TypeVar

from pydantic import Field

from lab.base.errors import BadInputError
from lab.base.limits import MAX_UNITS
from lab.base.records import Record

MAX_DEPTH = 8
MAX_FORMATIONS = 1_000


class Member(Protocol):
    """A unit, as a scenario or a game holds it."""

    @property
    def id(self) -> str: ...
    @property
    def side(self) -> str: ...
    @property
    def formation(self) -> str: ...


M = TypeVar("M", bound=Member)


class Formation(Record):
    """`units` are its own, and not those of the formations under it."""

    side: str
    name: str = Field(min_length=1, max_length=200)
    parent: str = Field("", max_length=200)
    units: tuple[str, ...] = Field((), max_length=MAX_UNITS)


Formations: TypeAlias = dict[tuple[str, str], Formation]


def upward(formations: Formations, side: str, name: str) -> tuple[str, ...]:
    """A formation and those above it. A chain that is too long, or a circle, is cut one link past."""
    line = [name]
    while (above := formations.get((side, line[-1]))) and above.parent and len(line) <= MAX_DEPTH:
        line.append(above.parent)
    return tuple(line)


def with_formation(formations: Formations, new: Formation) -> Formations:
    """Its units leave the formations that listed them. It keeps those that it had."""
    key, moving = (new.side, new.name), set(new.units)
    if key not in formations and len(formations) >= MAX_FORMATIONS:
        raise BadInputError(f"A scenario can hold at most {MAX_FORMATIONS:,} formations.")
    changed = {
        other: each if moving.isdisjoint(each.units) else _with_units(each, set(each.units) - moving)
        for other, each in formations.items()
    }
    changed[key] = _with_units(new, moving.union(formations[key].units if key in formations else ()))
    if new.name in upward(changed, *key)[1:]:
        raise BadInputError(f"{new.name} cannot be under {new.parent}: it would be under itself.")
    # Only a formation with others under it can lengthen their chains.
    has_others = any((each.side, each.parent) == key for each in changed.values())
    if any(len(upward(changed, *each)) > MAX_DEPTH for each in (changed if has_others else [key])):
        raise BadInputError(f"Formations can nest at most {MAX_DEPTH} deep.")
    return changed


def _with_units(formation: Formation, units: set[str]) -> Formation:
    return formation.model_copy(update={"units": tuple(sorted(units))})


class ChainOfCommand:
    """A formation exists once it is declared, or named as a parent, or is some unit's `formation`."""

    def __init__(self, formations: Iterable[Formation] = ()) -> None:
        self.formations = {(each.side, each.name): each for each in formations}
        self._listed = {(side, unit): name for (side, name), f in self.formations.items() for unit in f.units}
        self._lines: dict[tuple[str, str], tuple[str, ...]] = {}
        self._chains: dict[tuple[str, str, str], tuple[str, ...]] = {}

    def upward(self, side: str, name: str) -> tuple[str, ...]:
        if (side, name) not in self._lines:
            self._lines[side, name] = upward(self.formations, side, name)
        return self._lines[side, name]

    def of(self, unit: Member) -> tuple[str, ...]:
        """A unit's formations, the lowest first. A listing lapses once `formation` names another chain."""
        side, _, formation = key = unit.side, unit.id, unit.formation
        if (names := self._chains.get(key)) is None:
            listed = self.upward(side, self._listed.get((side, unit.id), formation))
            names = self._chains[key] = listed if formation in listed else self.upward(side, formation)
        return names

    def members(self, units: Iterable[M], side: str, name: str) -> list[M]:
        return [unit for unit in units if unit.side == side and name in self.of(unit)]

    def names(self, units: Iterable[Member], side: str) -> list[str]:
        """The formations that these units belong to, at any level."""
        return sorted({name for unit in units if unit.side == side for name in self.of(unit)})

    def known_to(self, side: str) -> "ChainOfCommand":
        return ChainOfCommand(each for each in self.formations.values() if each.side == side)
