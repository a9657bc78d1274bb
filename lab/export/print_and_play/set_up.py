"""A side's set-up, on pages of its own so that the other side need not see it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from lab.draw.frame import date_text
from lab.draw.painter import outline
from lab.draw.styles import INK, STYLES
from lab.engine.display import Table
from lab.engine.ruleset import RuleSet
from lab.export.print_and_play.board_map import BoardMap, Scale
from lab.export.print_and_play.counters import Counter
from lab.export.print_and_play.events import events_known_to
from lab.export.print_and_play.flow import Flow
from lab.export.print_and_play.page import FAINT, Box, Page, legible_on
from lab.export.print_and_play.tables import words
from lab.scenario.events import ON_CALL

_MAP_HEIGHT, _SPARE_HEXES, _LARGEST_HEX_MM = 125, 3, 12


def set_up(
    rules: RuleSet[Any],
    side: str,
    counters: Sequence[Counter],
    board_map: BoardMap,
    size: tuple[float, float],
) -> Iterator[Page]:
    record, own = rules.setting.sides[side], [counter for counter in counters if counter.side == side]
    zones = {
        key.partition("/")[2]: np.flatnonzero(mask)
        for key, mask in rules.setting.zones.items()
        if key.partition("/")[0] == side and mask.any()
    }
    flow = Flow(size, board_map.sides, f"Set-up: {record.name}")
    yield from flow.paragraph(f"{record.briefing} Your home edge is the {record.edge}.".strip())
    yield from flow.room(_MAP_HEIGHT + 10)
    window = _paint_map(
        flow.page, flow.body._replace(top=flow.y, height=_MAP_HEIGHT), board_map, side, own, zones
    )
    flow.y = window.bottom + 1
    key = "Each hex shows its first counter's number, with + for a stack. Pale ones arrive later."
    yield from flow.paragraph(
        key + " Dotted lines bound the zones of deployment." * bool(zones), 2.2, color=FAINT
    )
    arrivals = [counter for counter in own if _arrives(rules, counter)]
    arrivals.sort(key=lambda counter: _arrives(rules, counter))
    yield from flow.table("At the start", _units(rules, [c for c in own if not _arrives(rules, c)]))
    yield from flow.table("Arrivals", _units(rules, arrivals))
    units = [counter.unit for counter in counters if counter.unit]
    yield from flow.table("Secret events", events_known_to(rules, units, side))
    yield flow.page


def _arrives(rules: RuleSet[Any], counter: Counter) -> int:
    """0 for one that is there at the start."""
    time = (counter.unit and counter.unit.arrives) or 0
    return time if time > rules.setting.start_time else 0


def _when(rules: RuleSet[Any], time: int | None) -> str:
    calendar = rules.setting.calendar
    if time == ON_CALL:
        return "By an event"
    return (
        "" if not time else rules.clock(time) + (f" ({date_text(calendar.date(time))})" if calendar else "")
    )


def _units(rules: RuleSet[Any], counters: Sequence[Counter]) -> Table:
    """Notes and the meanings of traits are listed once each, under the table."""
    grid, notes = rules.setting.board.grid, dict[str, int]()

    def cells(counter: Counter) -> dict[str, str]:
        unit = counter.unit
        kind = (unit and unit.unit_type) or words(counter.kind)
        return {
            "No.": counter.number,
            "Unit": counter.name,
            "Kind": " ".join([kind, counter.size][:: -1 if kind == words("hq") else 1]).strip(),
            "Strength": str(counter.strength or ""),
            "Hex": "Off map" if counter.at is None else grid.label(counter.at),
            "Arrives": _when(rules, _arrives(rules, counter)),
            "Withdraws": _when(rules, unit.withdraws) if unit else "",
            "Leader": unit.leader if unit else "",
            "Special": words(unit.traits) if unit and unit.traits else "",
            "Note": str(notes.setdefault(unit.note, len(notes) + 1)) if unit and unit.note else "",
        }

    found = [
        (counter.unit.formation if counter.unit else "Other pieces", cells(counter)) for counter in counters
    ]
    header = [name for name in (found[0][1] if found else ()) if any(row[name] for _, row in found)]
    rows, named = [], any(formation for formation, _ in found)
    for formation, members in groupby(found, lambda pair: pair[0]):
        rows += [[formation or "No formation"]] * named + [
            [row[name] for name in header] for _, row in members
        ]
    used = {trait for counter in counters if counter.unit for trait in counter.unit.traits}
    traits = {
        name: field.description for name, field in rules.traits_type.model_fields.items() if name in used
    }
    foot = [f"({number}) {note}" for note, number in notes.items()]
    foot += [f"{words(name).capitalize()}: {meaning}" for name, meaning in traits.items() if meaning]
    return Table(header, rows, None, "\n".join(foot))


def _paint_map(
    page: Page, room: Box, board_map: BoardMap, side: str, counters: Sequence[Counter], zones: dict[str, Any]
) -> Box:
    """The part of the board where the side starts. Returns the part of the page that it took."""
    grid, stacks = board_map.grid, dict[int, list[Counter]]()
    for counter in counters:
        if counter.at is not None:
            stacks.setdefault(counter.at, []).append(counter)
    cells = np.concatenate([list(stacks), *zones.values()]).astype(int)
    one = Scale(grid, 1, 0, 0)
    points, whole = one.project(grid.centres[cells] if len(cells) else grid.centres), np.array(one.box[2:])
    span = np.minimum(np.ptp(points, axis=0) + 2 * _SPARE_HEXES, whole)
    hex_mm = float(min(*(room[2:] / span), _LARGEST_HEX_MM))
    span = np.minimum(np.array(room[2:]) / hex_mm, whole)
    corner = np.clip((points.min(axis=0) + points.max(axis=0) - span) / 2, 0, whole - span) * hex_mm
    window = Box(room.left + (room.width - span[0] * hex_mm) / 2, room.top, *(span * hex_mm))
    scale, size = Scale(grid, hex_mm, *(window[:2] - corner)), max(hex_mm * 0.75, 2.6)
    with page.within(window):
        board_map.paint(page, scale, window)
        for zone in zones.values():
            for ink in STYLES["deployment"]:
                page.paint(outline(grid, zone, scale.project), ink, side, 0.2)
        for cell, stack in stacks.items():
            x, y = scale.project(grid.centres[cell])
            later = all(counter.unit and counter.unit.arrives for counter in stack)
            colour, label = page.sides[side]["colour"], stack[0].number + "+" * (len(stack) > 1)
            face = Box(x - size / 2, y - size / 2, size, size)
            page.box(face, fill="white" if later else colour, stroke=colour if later else "white", width=0.15)
            look = {"color": INK if later else legible_on(colour), "ha": "center"}
            page.write(x, y + size * 0.19, label, size * min(0.55, 1.3 / len(label)), **look)
        for name, zone in zones.items():
            x, y = _clearest(
                scale.project(grid.centres[zone]), [scale.project(grid.centres[c]) for c in stacks]
            )
            card = {"facecolor": "white", "edgecolor": page.sides[side]["colour"], "lw": 0.4, "pad": 1.2}
            page.text(x, y, name, 2.2, ha="center", style="italic", bbox=card if name else None)
    page.box(window, stroke=INK, width=0.25)
    return window


def _clearest(points: Any, counters: list[Any]) -> Any:
    """Near the middle of a zone, and clear of counters if it can be."""
    middle = points[np.argsort(np.hypot(*(points - points.mean(axis=0)).T))[:200]]
    taken = np.reshape(counters, (-1, 2))
    return next((point for point in middle if (abs(taken - point) > (10, 3)).any(axis=1).all()), middle[0])
