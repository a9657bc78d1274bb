"""What a despatch is made of, and how it speaks of the two sides."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lab.base.words import listed, possessive
from lab.engine.places import places_of
from lab.engine.view import View


class Line(NamedTuple):
    """One thing that changed, and why. `weight` is how much it mattered, as a share of an army.

    `time` and `phase` say when, `hex` where, and `fight` is the place among the viewer's events of a round
    of the engagement that it tells of.
    """

    topic: str
    text: str
    why: str
    weight: float
    time: int
    phase: str = ""
    hex: str | None = None
    fight: int | None = None

    def __str__(self) -> str:
        return f"{self.text} {self.why}".strip()


class Period:
    """A day or a turn, as two views of one viewer have it. Nothing else goes into a despatch.

    `first` is the place of its first event among the viewer's.
    """

    def __init__(self, before: View, after: View, start: int, first: int) -> None:
        self.before, self.after, self.start, self.first = before, after, start, first
        self.rules, self.side, self.events = after.rules, after.side, after.events[first:]
        self.grid, self.places = after.board.grid, places_of(after.rules.setting)
        self.sides = list(self.rules.setting.sides)
        self.units: dict[str, Any] = {unit.id: unit for unit in (*before.pieces, *after.pieces)}
        own = sum(unit.strength for unit in before.pieces if before.commands(unit))
        # The measure of all weights. The umpire commands two armies.
        self.army = max(1, own if self.side else own / 2)

    def enemy(self, side: str) -> str:
        return next(other for other in self.sides if other != side)

    def name(self, side: str) -> str:
        return self.rules.setting.sides[side].name

    def whose(self, side: str, name: str) -> str:
        """Such as "our X Corps", "the enemy's X Corps" or, for the umpire, "Russia's X Corps"."""
        owner = "our" if side == self.side else "the enemy’s" if self.side else possessive(self.name(side))
        name = name.removeprefix("The ").removeprefix("the ")
        # Not "the Soviet Soviet aviation".
        return f"the {name}" if f"the {name}".startswith(f"{owner} ") else f"{owner} {name}"

    def troops(self, side: str, ids: Iterable[str], names: Mapping[str, str] = {}) -> str:
        """`names` are for units that neither view has."""
        return self.whose(side, self.called(side, ids, names) or "troops")

    def called(self, side: str, ids: Iterable[str], names: Mapping[str, str] = {}) -> str:
        """One or two units by name, and more by the formations that had most of them."""
        keys = list(dict.fromkeys(ids))
        units = [u for key in keys if (u := self.units.get(key)) and u.side == side]
        # A general's name is no name for troops.
        units = [unit for unit in units if unit.kind != "hq"] or units
        formations = Counter(unit.formation for unit in units if unit.formation)
        if formations and len(units) > (1 if any("," in unit.name for unit in units) else 2):
            return listed(name for name, _ in formations.most_common(2))
        return listed([unit.name for unit in units] or [names[key] for key in keys if key in names], 2)

    def losses(self, lost: dict[str, int], *, blind: bool) -> str:
        """`blind` is whether the side fired on what it could not see."""
        if self.side is None:
            each = ", ".join(f"{self.name(side)} {lost.get(side, 0)}" for side in self.sides)
            return f"Strength lost: {each}."
        own, other = lost.get(self.side, 0), lost.get(self.enemy(self.side), 0)
        if not own:
            return f"The enemy lost {'at least ' * blind}{other} strength, and we lost none."
        theirs = f"{'at least ' * blind}{other}" if other else "none that we saw" if blind else "none"
        return f"We lost {own} strength, and the enemy {theirs}."
