"""Who commands which troops. A commander is named "side/formation", and a commander-in-chief "side/"."""

from collections.abc import Iterable, Mapping
from typing import Any

from lab.engine.delegation import Formations
from lab.engine.state import Commander
from lab.scenario.directives import Directive
from lab.scenario.formations import Member
from lab.scenario.setting import UMPIRE, Setting

# The view that both sides may see.
PUBLIC = "/"


def commander_name(side: str, formation: str | None = "") -> str:
    return f"{side}/{formation or ''}"


def mailbox(commander: str) -> str:
    """The viewer who gets what a commander writes, orders and receives."""
    return f"mail/{commander}"


class Chart:
    """A unit belongs to the nearest commander above it."""

    def __init__(
        self, setting: Setting, table: Mapping[str, Commander], delegated: Formations = frozenset()
    ) -> None:
        self.table, self._setting, self._delegated = table, setting, delegated

    def title(self, name: str, *, with_side: bool = False, in_sentence: bool = False) -> str:
        """Also of the umpire, and of the scout who has no name."""
        the = "the" if in_sentence else "The"
        if name not in self.table:
            return f"{the} umpire" if name == UMPIRE else "a scout" if in_sentence else "A scout"
        side, formation = self.table[name][:2]
        if with_side:
            return f"{self._setting.sides[side].name}, {formation or 'commander-in-chief'}"
        return formation or f"{the} commander-in-chief"

    def of_unit(self, unit: Member) -> str:
        return self._first(unit.side, self._setting.chain.of(unit))

    def of_formation(self, side: str, formation: str) -> str:
        return self._first(side, self._setting.chain.upward(side, formation))

    def superior(self, name: str) -> str | None:
        side, formation = self.table[name][:2]
        return self._first(side, self._setting.chain.upward(side, formation)[1:]) if formation else None

    def subordinates(self, name: str) -> list[str]:
        return [other for other in sorted(self.table) if self.superior(other) == name]

    def line(self, name: str) -> list[str]:
        """A commander and those above him."""
        above = self.superior(name)
        return [name, *(self.line(above) if above else ())]

    def under(self, name: str) -> set[str]:
        """A commander and all below him."""
        return {other for other in self.table if name in self.line(other)}

    def player_of_unit(self, unit: Member) -> str:
        """The commander whose orders a unit follows or, if those are the bot's, its side."""
        return self._player(unit.side, self._setting.chain.of(unit))

    def player_of_formation(self, side: str, formation: str) -> str:
        return self._player(side, self._setting.chain.upward(side, formation))

    def player_of_directive(self, directive: Directive, units: Mapping[str, Any]) -> str:
        first = next((units[key] for key in directive.units if key in units), None)
        if first is not None:
            return self.player_of_unit(first)
        return self.player_of_formation(directive.side, directive.formation)

    def _player(self, side: str, names: Iterable[str]) -> str:
        for name in (*names, ""):
            if (side, name) in self._delegated:
                break
            if commander := self.table.get(key := commander_name(side, name)):
                return key if commander.player or commander.obeys else side
        return side

    def _first(self, side: str, names: Iterable[str]) -> str:
        for name in names:
            if (key := f"{side}/{name}") in self.table:
                return key
        return commander_name(side)
