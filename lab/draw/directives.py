"""Directives and fronts as shapes for a painter, and directives in a few words."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lab.draw import graphics
from lab.engine.directive_text import condition_text, describe, reason_text, short_text
from lab.engine.directives import middle
from lab.engine.display import Lines, OverlayType
from lab.engine.event_text import start_text
from lab.engine.ruleset import RuleSet
from lab.engine.view import View
from lab.scenario.directives import KINDS, ON_A_LINE, Directive

DIRECTIVES = OverlayType(
    "directives",
    "Directives",
    (
        *((f"{kind} key", f"Directive: {kind}") for kind in KINDS),
        ("position waiting", "Directive not yet begun"),
    ),
    on=True,
)
FRONT = OverlayType(
    "front", "Front", (("front line", "Front, as known"), ("front gap", "Gap in a front")), on=True
)
_AWAY_FROM = {"north": -1j, "south": 1j, "west": 1, "east": -1}
# Facings are rounded to this many, so that a graphic stays the same from frame to frame.
_FACINGS = 24
_MOST_WORDED = 2000


def waits_for(rules: RuleSet[Any], directive: Directive, start: str = "") -> str:
    """Such as "from 7:00", or nothing for a directive that has begun. `start` words its time otherwise."""
    when, parts = directive.when, []
    if directive.start:
        parts.append(f"from {start or start_text(rules, directive.start).lower()}")
    if when:
        parts.append(condition_text(rules.setting, when))
    if directive.held:
        parts.append("once it is released")
    if directive.after:
        parts.append("next")
    return ", ".join(parts) if directive.began is None else ""


def brief(rules: RuleSet[Any], directive: Directive) -> str:
    """Such as "Attack Mukden, from 7:00"."""
    return ", ".join(filter(None, [short_text(rules.setting, directive), waits_for(rules, directive)]))


def in_words(rules: RuleSet[Any], directive: Directive, members: Sequence[Any]) -> str:
    words, wait = describe(rules.setting, directive, members), waits_for(rules, directive)
    return f"{words[:-1]}, {wait}." if wait else words


class _Words(NamedTuple):
    brief: str
    wait: str
    whole: str
    reason: str


_worded: WeakKeyDictionary[RuleSet[Any], dict[Directive, _Words]] = WeakKeyDictionary()


def _words(rules: RuleSet[Any], directive: Directive) -> _Words:
    """Naming places is slow, and every frame asks again. `whole` does not name a detachment's units."""
    known = _worded.setdefault(rules, {})
    if directive not in known:
        if len(known) > _MOST_WORDED:
            known.clear()
        known[directive] = _Words(
            brief(rules, directive),
            waits_for(rules, directive),
            in_words(rules, directive, ()),
            reason_text(rules.setting, directive),
        )
    return known[directive]


def briefs(view: View) -> list[dict[str, str]]:
    """For the tree of forces: a formation's directive in force, or its next, or how many its parts have."""
    upward = view.rules.setting.chain.upward
    within = Counter((d.side, name) for d in view.directives for name in upward(d.side, d.formation))
    words = {key: (f"{count} directive{'s' * (count > 1)} to its parts", "") for key, count in within.items()}
    for each in sorted(view.directives, key=lambda d: (d.began is not None, -(d.start or 0), -d.rank)):
        if not each.units:
            told = _words(view.rules, each)
            words[each.side, each.formation] = told.brief, told.reason
    return [
        {"side": side, "formation": formation, "text": text, "reason": reason}
        for (side, formation), (text, reason) in sorted(words.items())
    ]


def front_shapes(view: View) -> list[Lines]:
    cell, sides = view.board.grid.cell, sorted(view.rules.setting.sides, key=lambda side: side != view.side)
    return [
        Lines(style, [[cell(at) for at in path] for path in paths if len(path) > 1], side)
        for side, line in zip(sides, view.front, strict=True)
        for style, paths in (("front line", line.stretches), ("front gap", line.gaps))
    ]


class DirectivePainter:
    """`units` are those known, of both sides. A graphic starts from its own, and faces the others.

    `dated` words a starting time, where the game's clock will not do.
    """

    def __init__(
        self,
        rules: RuleSet[Any],
        units: Iterable[Any],
        directives: Iterable[Directive],
        dated: Callable[[int], str] | None = None,
    ) -> None:
        self._dated = dated
        self._rules, self._grid = rules, rules.setting.board.grid
        self._directives = list(directives)
        self._formations: dict[tuple[str, str], list[Any]] = {}
        # Graphics are measured in this length: a hex, or less on a small board, whose hexes show large.
        self._km = self._grid.hex_km * min(1, max(0.65, max(self._grid.cols, self._grid.rows) / 70))
        units = list(units)
        placed = [unit for unit in units if unit.at is not None]
        for unit in units:
            for name in rules.setting.chain.of(unit):
                self._formations.setdefault((unit.side, name), []).append(unit)
        enemies = {side: [u.at for u in placed if u.side != side] for side in rules.setting.sides}
        # For each side, how many they are and their middle.
        self._enemies = {
            side: (len(cells), complex(*self._grid.centres[cells].mean(axis=0)) / self._km)
            for side, cells in enemies.items()
            if cells
        }

    @classmethod
    def of(cls, view: View, directives: Iterable[Directive] | None = None) -> "DirectivePainter":
        coming = [
            unit for side in view.rules.setting.sides for unit in view.rules.reinforcements(view.known, side)
        ]
        return cls(
            view.rules,
            [*view.pieces, *filter(view.commands, coming)],
            view.directives if directives is None else directives,
        )

    def all(self, side: str | None = None, *, marked: bool = False) -> list[dict[str, Any]]:
        """Those of whole formations and in force first, since a label gives way to an earlier one."""
        chosen = [each for each in self._directives if side in (None, each.side)]
        chosen.sort(key=lambda each: (bool(each.units), each.began is None))
        return [shape for directive in chosen for shape in self.shapes(directive, marked=marked)]

    def shapes(self, directive: Directive, *, marked: bool = False) -> list[dict[str, Any]]:
        """The first has the `label`, with the `tip` that tells all of the directive."""
        members, origin = self.members(directive), self.origin(directive)
        cells = [self._grid.cell(at) for at in directive.hexes[directive.passed :]] or (
            [] if origin is None else [origin]
        )
        if not (cells and members):
            return []
        points = tuple(self._point(cell) for cell, _ in groupby(cells))
        facing = self._facing(directive.side, sum(points) / len(points)) if directive.line else 1j
        size = round(sum(unit.at is not None for unit in members) ** 0.5)
        # Those that are off the map, such as aircraft, come from the side of home.
        away = _AWAY_FROM[self._rules.setting.sides[directive.side].edge]
        start = points[0] - 6 * away if origin is None else self._point(origin)
        lines, spots, heads = _graphic(directive.kind, start, points, facing, size, self._km)
        _, wait, whole, reason = _words(self._rules, directive)
        if self._dated and directive.start:
            wait = waits_for(self._rules, directive, self._dated(directive.start))
        shapes: list[dict[str, Any]] = [
            {"style": style + " waiting" * bool(wait), "side": directive.side, "courses": courses}
            for style, courses in lines.items()
        ]
        name = directive.formation or "Units"
        if directive.units:
            name = members[0].name if len(members) == 1 else f"Part of {name}"
            whole = in_words(self._rules, directive, members)
        shapes[0] |= {
            "key": f"{directive.kind} key",
            "heads": heads,
            "label": {
                "text": " · ".join(filter(None, [name, wait])),
                "spots": spots,
                "minor": bool(directive.units),
                "formation": directive.formation,
                "tip": [whole, reason],
            },
        }
        glow = [{"style": "marked", "side": None, "courses": courses} for courses in lines.values()]
        return glow * marked + shapes

    def members(self, directive: Directive) -> list[Any]:
        members = self._formations.get((directive.side, directive.formation), [])
        return [unit for unit in members if not directive.units or unit.id in directive.units]

    def origin(self, directive: Directive) -> int | None:
        """Where the formation last passed a waypoint, or stood as it began, or should stand by then."""
        if directive.origin:
            return self._grid.cell((directive.origin, *directive.via)[directive.passed])
        earlier = [each for each in self._directives if directive.after and each.id == directive.after]
        if directive.start and not earlier:
            earlier = [
                each for each in self._directives if (each.start or 0) < directive.start and not each.when
            ]
        own = [
            d
            for d in earlier
            if (d.side, d.formation, d.units) == (directive.side, directive.formation, directive.units)
        ]
        if own and (last := max(own, key=lambda each: each.start or 0)).hexes:
            return self._grid.cell(last.hexes[len(last.line) // 2 if last.line else -1])
        cells = [unit.at for unit in self.members(directive) if unit.at is not None]
        return middle(self._grid, cells) if cells else None

    def _point(self, cell: int) -> complex:
        return complex(*self._grid.centres[cell].tolist()) / self._km

    def _facing(self, side: str, place: complex) -> complex:
        """Toward the mass of the enemy and away from home, so that one raider does not turn a line round."""
        facing = complex(_AWAY_FROM[self._rules.setting.sides[side].edge])
        if side in self._enemies:
            count, centre = self._enemies[side]
            toward = centre - place
            facing += min(1.5, count / 2) * toward / (abs(toward) or 1)
        step = 2 * np.pi / _FACINGS
        return complex(np.exp(1j * step * round(float(np.angle(facing)) / step)))


@lru_cache(maxsize=1024)
def _graphic(
    kind: str, origin: complex, points: tuple[complex, ...], facing: complex, size: int, km: float
) -> tuple[dict[str, list[Any]], list[Any], list[Any]]:
    """In kilometres. `size` is the square root of the number of units."""
    if kind == "withdraw":
        graphic = graphics.withdrawal(origin, points, facing)
    elif kind in ON_A_LINE:
        graphic = (graphics.defence if kind == "hold" else graphics.screen)(points, facing)
    elif kind == "reserve" or all(point == origin for point in points):
        graphic = graphics.assembly_area(points[-1], min(3, 1 + 0.3 * size))
    else:
        way = [point for point, _ in groupby([origin, *points])]
        graphic = graphics.axis(way, min(0.9, 0.2 + 0.14 * size), attack=kind == "attack")

    def plain(line: Any) -> Any:
        return (np.stack([np.real(line), np.imag(line)], axis=-1).round(2) * km).round(4).tolist()

    drawn = {style: list(map(plain, lines)) for style, lines in graphic.lines.items()}
    return drawn, plain(graphic.spots), list(map(plain, graphic.heads))
