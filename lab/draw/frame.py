"""One moment of a view, as JSON data for a painter."""

import base64
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any

import numpy as np

from lab.base.words import as_subject, with_subjects
from lab.draw.designations import designation
from lab.draw.directives import DIRECTIVES, FRONT, DirectivePainter, briefs, front_shapes
from lab.draw.symbols import symbol
from lab.engine.display import Area, Lines, OverlayType, Shape
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event, Piece
from lab.engine.view import View
from lab.scenario.setting import Setting

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def encode(shapes: Iterable[Shape]) -> list[dict[str, Any]]:
    """An area travels as one bit a hex, and the painter traces its outline."""
    encoded = []
    for shape in shapes:
        entry = shape._asdict()
        if isinstance(shape, Area):
            entry["mask"] = base64.b64encode(np.packbits(shape.mask).tobytes()).decode()
        if not isinstance(shape, Lines) or shape.paths:
            encoded.append(entry)
    return encoded


def courses(style: str, lines: Iterable[Any], side: str | None) -> dict[str, Any]:
    """Lines that run through points of the board's plane, and not from hex to hex."""
    return {"style": style, "side": side, "courses": [np.round(line, 3).tolist() for line in lines]}


def symbols(counters: Iterable[dict[str, Any]]) -> dict[str, str]:
    return {key: symbol(*key.split("/")) for key in sorted({counter["symbol"] for counter in counters})}


def scene(view: View, names: Sequence[str], selected: Sequence[Piece] = ()) -> dict[str, Any]:
    """The parts of a frame that the live lab, a replay and a print all share."""
    units, lost = counters(view), markers(view)
    return {
        "status": status(view),
        "briefing": briefing(view),
        "symbols": symbols(units + lost),
        "counters": units,
        "markers": lost,
        "overlays": overlays(view, names, selected),
        "activity": activity(view),
        "graphics": graphics(view, names),
        "directives": briefs(view),
    }


def briefing(view: View) -> dict[str, Any]:
    setting = view.rules.setting
    parts = [setting.description, setting.sides[view.side].briefing if view.side else ""]
    if setting.mission:
        parts = [
            f"You command: {setting.mission.formation}.",
            setting.mission.briefing,
            f"Goal: {setting.mission.goal}",
        ]
    return {"title": setting.name, "text": "\n".join(filter(None, parts))}


def status(view: View) -> dict[str, Any]:
    sides, outcome, sky = view.rules.setting.sides, view.outcome, view.weather
    return {
        "time": view.time,
        "clock": view.rules.status(view.known),
        "limit": view.rules.clock(view.rules.length).split()[-1],
        "phase": view.known.phase,
        "scoreSheet": view.rules.score_sheet(view.known),
        "date": date_text(view.date) if view.date else "",
        "sky": {"name": sky.name.capitalize(), "effects": sky.effects} if sky.effects else None,
        "settingUp": view.setting_up,
        "meters": [meter._asdict() for meter in view.rules.meters(view.known)],
        "outcome": outcome
        and {
            "title": result_text(view),
            "reason": reason_text(view),
            "score": ", ".join(f"{sides[side].name} {points}" for side, points in outcome.score.items()),
        },
    }


def result_text(end: View) -> str:
    if not (end.outcome and end.outcome.winner):
        return "A draw"
    victory = f"{end.verdict} victory".strip().capitalize()
    return f"{victory} for {as_subject(end.rules.setting.sides[end.outcome.winner].name)}"


def reason_text(end: View) -> str:
    names = (side.name for side in end.rules.setting.sides.values())
    return with_subjects(end.outcome.reason, names) if end.outcome else ""


def overlay_types(rules: RuleSet[Any] | type[RuleSet[Any]]) -> list[OverlayType]:
    """The rule set's own and, if it takes directives, the two that go with them."""
    own = {overlay.name for overlay in rules.overlay_types}
    added = [overlay for overlay in (FRONT, DIRECTIVES) if rules.carry_out and overlay.name not in own]
    return [*rules.overlay_types, *added]


def overlays(view: View, names: Iterable[str], selected: Sequence[Piece] = ()) -> list[dict[str, Any]]:
    types, shapes = overlay_types(view.rules), []
    for name in names:
        if name == FRONT.name and FRONT in types:
            shapes += encode(front_shapes(view))
        elif name != DIRECTIVES.name or DIRECTIVES not in types:
            shapes += encode(view.overlay(name, selected))
    return shapes


def graphics(view: View, names: Iterable[str]) -> list[dict[str, Any]]:
    """The overlay of directives. It is large and seldom changes, so it travels apart from the others."""
    return DirectivePainter.of(view).all() if DIRECTIVES.name in names and view.directives else []


def activity(view: View) -> list[dict[str, Any]]:
    latest = list(takewhile(lambda event: event.time == view.time, reversed(view.events)))
    return encode(view.rules.activity(view.known, latest[::-1]))


def looks(setting: Setting, unit: Any) -> dict[str, Any]:
    """What is printed on the counter of a scenario's unit, or of a game's piece."""
    printed = {
        "symbol": f"{setting.symbol_of(unit)}/{unit.size}",
        "short": designation(unit.name),
        "formation": unit.formation,
        # From the top down. A side's rules know no chain of command but its own.
        "chain": setting.chain.of(unit)[::-1],
    }
    # The records of a user's own rule set may have neither.
    if unit_type := getattr(unit, "unit_type", ""):
        printed["type"] = unit_type
    if contingent := getattr(unit, "contingent", ""):
        printed |= {"contingent": contingent, "colour": setting.colour_of(unit)}
    return printed


def counters(view: View) -> list[dict[str, Any]]:
    return [
        {
            "id": unit.id,
            "side": unit.side,
            "name": unit.name,
            **looks(view.rules.setting, unit),
            "at": unit.at,
            "strength": unit.strength,
            "badges": view.rules.badges(view.known, unit),
        }
        for unit in (*view.pieces, *view.rules.tokens(view.known))
    ]


def markers(view: View) -> list[dict[str, Any]]:
    calendar = view.rules.setting.calendar
    return [
        {
            "id": marker.unit,
            "side": marker.side,
            "symbol": f"{view.rules.setting.symbol_of(marker)}/",
            "name": marker.name,
            "at": marker.at,
            "seen": view.rules.clock(marker.time),
            "date": date_text(calendar.date(marker.time)) if calendar else "",
        }
        for marker in view.markers
    ]


def date_text(date: datetime) -> str:
    """Spelt out here, because strftime follows the locale and, on some systems, mistreats early years."""
    return f"{date.day} {_MONTHS[date.month - 1]} {date.year}, {date.hour:02}:{date.minute:02}"


def log_entry(view: View, index: int, event: Event) -> dict[str, Any]:
    return {
        "index": index,
        "clock": view.rules.clock(event.time),
        "text": event.text,
        "at": view.board.grid.cell(event.hex) if event.hex else None,
        "combat": event.kind in view.rules.combat_events,
        "dice": event.data.get("dice", ()),
        "hitsOn": event.data.get("accuracy"),
        "working": view.rules.explain(event),
    }
