"""A game or a lesson on the timeline of ORBAT Mapper."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np

from lab.base.dates import read_date
from lab.base.errors import BadInputError
from lab.base.words import as_subject
from lab.draw import timeline
from lab.engine.game import Game
from lab.export.tracks import Stay, date_at, stays
from lab.formats.orbat_mapper import write
from lab.formats.orbat_mapper.symbol_codes import write_code
from lab.formats.orbat_mapper.write import Json, Member, stamp
from lab.lessons.deployment import along
from lab.lessons.lesson import Lesson
from lab.lessons.steps import Step
from lab.scenario.placements import Placement
from lab.scenario.setting import Setting
from lab.story.despatches import despatches

_LEAVING = ("exit", "withdrawal")
_DAY = timedelta(days=1)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\b\d\d? [A-Za-z]{3,9}(?: \d{4})?")


def of_game(game: Game, side: str | None) -> bytes:
    setting = game.view(side).rules.setting
    identity, events = write.identities(setting.sides, side), timeline.branch_events(game, side)
    left = {event.data.get("unit"): event.text for event in events if event.kind in _LEAVING}
    members = []
    for key, track in stays(game, side).items():
        known = [stay.unit for stay in track if stay.unit]
        first = known[0]
        signs = (identity[first.side], first.size, setting.symbol_of(first), first.kind)
        if key in left:
            gone = {"title": left[key]}
        elif side in (None, first.side):
            gone = {"title": "Destroyed", "sidc": write_code(*signs, is_destroyed=True)}
        else:
            gone = {"title": "Out of sight"}
        most = max(each.strength for each in known)
        unit = write.unit(key, first.name, write_code(*signs), [*_states(setting, track, most, gone)], most)
        unit["symbolOptions"] = write.fill(setting.colour_of(first))
        members.append(Member(first.side, setting.chain.of(first), unit))
    viewer = f"as {as_subject(setting.sides[side].name)} knew it" if side else "as the umpire saw it"
    words = [f"A game of Scenario Lab, {viewer}. It is a simulation, and not what happened."]
    words += ["The scenario has no calendar, so each step is shown as an hour."] * (not setting.calendar)
    head = {
        "name": setting.name,
        "description": write.as_text(" ".join([*words, "; ".join(setting.board.credits)]).strip()),
        "startTime": stamp(date_at(setting.calendar, game.history.moments[0].time)),
    }
    layers = [write.layer("Objectives", _objectives(setting))]
    return write.orbat_bytes(head, setting.sides, identity, members, _events(game, side, setting), layers)


def _states(setting: Setting, track: list[Stay], strength: int, gone: Json) -> Iterator[Json]:
    at = None
    for time, unit in track:
        state: Json = {"t": stamp(date_at(setting.calendar, time))}
        if unit is None:
            state |= {"location": None, **gone}
        elif unit.at != at:
            state["location"] = None if unit.at is None else write.position(_centre(setting, unit.at))
            # Or the move would be spread over all the time that the unit stood still.
            if unit.at is not None and at is not None:
                state["viaStartTime"] = stamp(date_at(setting.calendar, time - 1))
        if unit and unit.strength and unit.strength != strength:
            state["update"], strength = write.strength(unit.strength), unit.strength
        at = unit.at if unit else None
        yield state


def _centre(setting: Setting, cell: int) -> tuple[float, float]:
    return setting.board.lon_lat(setting.board.grid.hex(cell))


def _events(game: Game, side: str | None, setting: Setting) -> list[Json]:
    """The lines of the despatches, and the key events since the last."""
    written = despatches(game, side)
    lines = [(n.time, n.text, n.why, n.hex) for each in written for n in each.lines if n.topic != "quiet"]
    for event, text in timeline.key_events(game, timeline.branch_events(game, side)):
        if not written or event.time > written[-1].end:
            lines.append((event.time, text, "", event.hex))
    return [
        write.event(
            date_at(setting.calendar, time),
            text,
            why,
            write.shape([setting.board.lon_lat(at)]) if at else None,
        )
        for time, text, why, at in lines
    ]


def _objectives(setting: Setting) -> list[Json]:
    style = {"marker-symbol": "star", "marker-color": "#ffc53d", "showLabel": True}
    return [
        write.drawing(site.name or "Objective", write.shape([setting.board.lon_lat(site.at)]), style)
        for site in setting.sites
        if site.kind == "objective"
    ]


def of_lesson(lesson: Lesson) -> bytes:
    """Each formation is a unit at the middle of its line. Each step is an event, and a layer of drawings."""
    if not lesson.steps:
        raise BadInputError("This lesson has no steps to export.")
    sides = {key: side for step in lesson.steps for key, side in lesson.maps[step.map].sides.items()}
    identity, times = write.identities(sides, None), _times(lesson)
    places: dict[tuple[str, str, int], dict[int, Placement]] = {}
    for index, step in enumerate(lesson.steps):
        for each in (each for each in step.formations if each.drawn):
            # Two of one name in a step are two units.
            number = 1
            while index in places.setdefault((each.side, each.name, number), {}):
                number += 1
            places[each.side, each.name, number][index] = each
    members = []
    for (side, name, number), by_step in places.items():
        first, most = next(iter(by_step.values())), max(each.strength or 0 for each in by_step.values())
        code, states = write_code(identity[side], first.size, first.kind), _moves(times, by_step)
        members.append(Member(side, (), write.unit(f"{side}/{name} {number}", name, code, states, most)))
    events, layers = [], []
    for step, time, end in zip(lesson.steps, times, [*times[1:], times[-1] + _DAY], strict=True):
        view = write.shape(step.camera) if step.camera else None
        text = "\n\n".join(filter(None, [step.text, step.uncertain, *step.sources]))
        # The text is Markdown already. In a lesson, markup and pictures show as text.
        description = re.sub(r"<|!(?=\[)", lambda mark: f"&#{ord(mark[0])};", text)
        events.append(write.event(time, step.title, step.date, view) | {"description": description})
        # A layer is hidden at both of its limits.
        span = {"visibleFromT": stamp(time - timedelta(seconds=1)), "visibleUntilT": stamp(end)}
        layers.append(write.layer(f"{step.date}: {step.title}", _drawings(lesson, step), **span))
    about = write.as_text("\n\n".join(filter(None, [lesson.argument, lesson.provenance])))
    head = {"name": lesson.title, "description": about, "startTime": stamp(times[0])}
    return write.orbat_bytes(head, sides, identity, members, events, layers)


def _moves(times: Sequence[datetime], by_step: dict[int, Placement]) -> list[Json]:
    states: list[Json] = []
    for index, time in enumerate(times):
        if each := by_step.get(index):
            [middle] = along(np.array(each.line), np.array([0.5]))
            counted = {"update": write.strength(each.strength)} if each.strength else {}
            states.append({"t": stamp(time), "location": write.position(middle), **counted})
        elif index - 1 in by_step:
            states.append({"t": stamp(time), "location": None})
    return states


def _drawings(lesson: Lesson, step: Step) -> list[Json]:
    colours = {key: side.colour for key, side in lesson.maps[step.map].sides.items()}
    fronts = [
        write.drawing(each.name, write.shape(each.line), {"stroke": colours[each.side], "stroke-width": 5})
        for each in step.formations
        if each.drawn and len(each.line) > 1
    ]
    dashed = {"stroke-width": 3, "stroke-style": "dashed", "arrow-end": "arrow", "showLabel": True}
    arrows = [
        write.drawing(each.label, write.shape(each.line), {"stroke": colours[each.side], **dashed})
        for each in step.arrows
    ]
    labels = [write.drawing(each.name, write.shape([each.at]), {"showLabel": True}) for each in step.labels]
    return fronts + arrows + labels


def _times(lesson: Lesson) -> list[datetime]:
    """Always later than the last. A step whose date cannot be read lies between its neighbours."""
    calendars = (lesson.maps[step.map].calendar for step in lesson.steps)
    start, read = date_at(next(filter(None, calendars), None), 0), dict[int, datetime]()
    for index, step in enumerate(lesson.steps):
        last = next(reversed(read.values()), None)
        calendar = lesson.maps[step.map].calendar
        time = date_at(calendar, step.viewpoint.time) if step.viewpoint else _end_of(step.date, last or start)
        if time and (last is None or time > last):
            read[index] = time
    read = read or {0: start}
    first, last_index, size = min(read), max(read), len(lesson.steps)
    times = [read[first] - _DAY * (first - index) for index in range(first)]
    for (a, early), (b, late) in pairwise(read.items()):
        times += [early + (late - early) * (index - a) / (b - a) for index in range(a, b)]
    return times + [read[last_index] + _DAY * days for days in range(size - last_index)]


def _end_of(text: str, near: datetime) -> datetime | None:
    """The last day that a text such as "20-22 February" names, at the last time of day that follows it."""
    day = [*_DATE.finditer(text)][-1:]
    clock = re.findall(r"\b\d\d?:\d\d", text[day[0].end() :]) if day else []
    for spelling in (*(" ".join([each[0], *clock[-1:]]) for each in day), text):
        with suppress(BadInputError):
            return read_date(spelling, near).replace(tzinfo=None)
    return None
