"""Counters and markers, and the sheets to cut them from."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lab.draw.styles import BADGES, INK, PAPER
from lab.draw.symbols import symbol
from lab.engine.ruleset import RuleSet
from lab.export.print_and_play.page import FAINT, HEADING, MARGIN, Box, Page, legible_on, shorten, wrap
from lab.scenario.event_checks import starting_units
from lab.scenario.events import ON_CALL
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec

# The largest square in a hex has a side of 0.73 of its width.
SHARE_OF_HEX = 0.72
_GUTTER, _BLEED, _HEAD = 7, 0.8, 20
# Each shows on both sides' colours.
_STRIPES = ("#ffd23f", "#ffffff", "#7ddc8c", "#1a1a1a", "#8fdcff", "#ffa8d0", "#b9a0ff", "#b5b5b5")


class Counter(NamedTuple):
    """`number` finds a unit in its side's set-up. A marker has no side, and a badge or a loss as `kind`."""

    side: str | None
    kind: str
    name: str
    number: str = ""
    strength: int = 0
    size: str = ""
    stripe: str | None = None
    at: int | None = None
    unit: UnitSpec | None = None
    # A unit of a designer's own type or contingent has its own symbol or colour.
    symbol: str = ""
    colour: str | None = None


def counters_of(scenario: Scenario, rules: RuleSet[Any]) -> list[Counter]:
    """Each side's units by formation, its other pieces, and then markers."""
    # With everyone there from the start, the rules give each unit its strength.
    present = [
        unit.model_copy(update={"arrives": None, "withdraws": None}) for unit in scenario.units.values()
    ]
    state, grid, counters = rules.start(present), scenario.board.grid, []
    starting = starting_units(rules.setting, scenario.units.values())
    for side in scenario.sides:
        formations: dict[str, list[UnitSpec]] = {}
        for unit in (unit for unit in starting if unit.side == side):
            formations.setdefault(unit.formation, []).append(unit)
        numbers = map(str, itertools.count(1))
        for (formation, units), stripe in zip(formations.items(), itertools.cycle(_STRIPES)):
            for unit in units:
                strength = state.units[unit.id].strength if unit.id in state.units else unit.strength or 0
                at = None if unit.at is None else grid.cell(unit.at)
                look = (unit.size, stripe if formation else None)
                own = rules.setting.symbol_of(unit), rules.setting.colour_of(unit)
                counters.append(
                    Counter(side, unit.kind, unit.name, next(numbers), strength, *look, at, unit, *own)
                )
        counters += [
            Counter(side, token.kind, token.name, next(numbers), at=token.at)
            for token in rules.tokens(state)
            if token.side == side
        ]
    each = min(math.ceil(len(scenario.units) / 12), 24)
    markers = [Counter(None, name, BADGES[name]["label"]) for name in rules.badge_names]
    markers += [Counter(None, loss, "Strength") for loss in ("−1", "−1", "−2", "−3")]
    return counters + markers * each


def _shape(size: tuple[float, float], counter_mm: float) -> tuple[int, int]:
    """Counters across a sheet, and double rows down it."""
    across = int((size[0] - 2 * MARGIN) // counter_mm)
    return across, int((size[1] - 2 * MARGIN - _HEAD) // (2 * counter_mm + _GUTTER))


def _strips(counters: Sequence[Counter], across: int) -> list[list[Counter]]:
    """Double rows of one colour each, so that a cut that strays shows no other."""
    strips = []
    for side, group in itertools.groupby(counters, lambda counter: counter.side):
        own = sorted(group, key=lambda counter: "" if side else counter.kind)
        strips += [own[i : i + 2 * across] for i in range(0, len(own), 2 * across)]
    return strips


def sheet_count(counters: Sequence[Counter], size: tuple[float, float], counter_mm: float) -> int:
    across, down = _shape(size, counter_mm)
    return math.ceil(len(_strips(counters, across)) / down)


def counter_sheets(
    counters: Sequence[Counter], size: tuple[float, float], counter_mm: float, sides: dict[str, Any]
) -> Iterator[Page]:
    across, down = _shape(size, counter_mm)
    strips = _strips(counters, across)
    advice = (
        "Glue the sheet to card, then cut between the marks. A counter shows its number in the set-up at the "
        "left, its strength in the middle and, at the right, when it arrives. The stripe is its formation's."
    )
    for first in range(0, len(strips), down):
        page = Page(size, sides)
        page.write(MARGIN, MARGIN + 5, "Counters", 7.5, **HEADING)
        page.paragraph(MARGIN, MARGIN + 7, page.body.width, advice, 2.5, color=FAINT)
        left = (page.width - across * counter_mm) / 2
        for i, strip in enumerate(strips[first : first + down]):
            top = MARGIN + _HEAD + 2 + i * (2 * counter_mm + _GUTTER)
            _paint_strip(page, strip, left, top, counter_mm, across)
        yield page


def _paint_strip(page: Page, strip: list[Counter], left: float, top: float, size: float, across: int) -> None:
    rows = math.ceil(len(strip) / across)
    cols = math.ceil(len(strip) / rows)
    block = Box(left - _BLEED, top - _BLEED, cols * size + 2 * _BLEED, rows * size + 2 * _BLEED)
    colour = page.sides[strip[0].side]["colour"] if strip[0].side else PAPER
    page.box(block, fill=colour)
    for i, counter in enumerate(strip):
        row, col = divmod(i, cols)
        face = Box(left + col * size, top + row * size, size, size)
        if counter.side:
            if counter.colour not in (None, colour):
                page.box(face, fill=counter.colour)
            _paint_unit(page, counter, face, legible_on(counter.colour or colour))
        else:
            x, y = face.left + size / 2, face.top + size * 0.37
            if counter.kind in BADGES:
                page.badge(x, y, counter.kind, size * 0.46)
            else:
                page.write(x, y + size * 0.15, counter.kind, size * 0.4, weight="bold", ha="center")
            _paint_name(page, counter.name, face, 0.77, INK)
    for x in (left + col * size for col in range(cols + 1)):
        page.line((x, top), (x, top + rows * size), width=0.08, colour=legible_on(colour))
        page.line((x, block.top - 2), (x, block.top - 0.3), width=0.15)
        page.line((x, block.bottom + 0.3), (x, block.bottom + 2), width=0.15)
    for y in (top + row * size for row in range(rows + 1)):
        page.line((left, y), (left + cols * size, y), width=0.08, colour=legible_on(colour))
        page.line((block.left - 3, y), (block.left - 0.3, y), width=0.15)
        page.line((block.right + 0.3, y), (block.right + 3, y), width=0.15)


def _paint_name(page: Page, name: str, face: Box, level: float, ink: str) -> None:
    name, width = " ".join(name.split()), face.width * 0.92
    size = face.width * (0.108 if len(wrap(name, width, face.width * 0.108)) <= 2 else 0.09)
    lines = wrap(name, width, size)
    if len(lines) > 2:
        # The end of a name, such as "company 4", is what tells it from the next.
        lines = [shorten(f"{lines[0]}…", width, size), wrap(name[::-1], width, size)[0][::-1]]
    for i, line in enumerate(lines):
        baseline = face.top + face.width * level + size * 1.1 * (i + (2 - len(lines)) / 2)
        page.write(face.left + face.width / 2, baseline, line, size, color=ink, ha="center")


def _paint_unit(page: Page, counter: Counter, face: Box, ink: str) -> None:
    size, middle, baseline = face.width, face.left + face.width / 2, face.top + face.width * 0.93
    _paint_name(page, counter.name, face, 0.135, ink)
    if counter.stripe:
        page.box(Box(face.left, face.top + size * 0.505, size, size * 0.09), fill=counter.stripe)
    drawing = symbol(counter.symbol or counter.kind, counter.size).replace('"#fff"', f'"{ink}"')
    page.symbol(drawing, middle, face.top + size * 0.5, size * 0.76)
    if counter.strength:
        page.write(
            middle, baseline, str(counter.strength), size * 0.25, color=ink, weight="bold", ha="center"
        )
    page.write(face.left + size * 0.07, baseline, counter.number, size * 0.115, color=ink)
    if counter.unit and counter.unit.arrives:
        arrives = shorten(
            "▸?" if counter.unit.arrives == ON_CALL else f"▸{counter.unit.arrives}", size * 0.34, size * 0.1
        )
        page.write(face.right - size * 0.05, baseline, arrives, size * 0.1, color=ink, ha="right")
