"""One HTML file that replays a game or a lesson offline."""

import base64
import gzip
import html
import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from lab.base.errors import LabWarning
from lab.draw import debrief, frame, story, timeline
from lab.draw.directives import DIRECTIVES
from lab.draw.mission import with_mission
from lab.draw.record import record_graphics, record_overlays, with_record_overlay
from lab.draw.sheet import rules_sheet
from lab.draw.slides import contents, slide, slide_sheet
from lab.engine.game import Game
from lab.engine.state import Event
from lab.lessons.lesson import Lesson
from lab.scenario.setting import UMPIRE
from lab.story.despatches import Chronicle
from lab.story.engagement import steps
from lab.story.log import fights
from lab.story.past import Past, views_of
from lab.web import bundle, stylesheet

MAX_BYTES = 5_000_000
_EVEN_STOPS = (260, 60, 12)
# The lists of a frame whose items mostly stay the same from one frame to the next, as its layers' do.
_REPEATING = ("counters", "markers", "activity", "graphics", "directives")
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title><style>body {{ margin: 0; }} {css}</style>
<div class="sl-lab jupyter-widgets sl-app sl-replay">
<div class="leaflet-widgets"></div><div class="sl-host"></div></div>
<script id="replay" type="application/gzip">{data}</script>
<script type="module">{script}</script></html>
"""


def _page(title: str, data: dict[str, Any]) -> bytes:
    packed = base64.b64encode(
        gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0)
    ).decode()
    return _PAGE.format(
        title=html.escape(title), css=stylesheet(), data=packed, script=bundle("replay")
    ).encode(errors="replace")


def of_lesson(lesson: Lesson) -> bytes:
    sheets = {key: slide_sheet(lesson, key) for key in dict.fromkeys(step.map for step in lesson.steps)}
    frames = [slide(lesson, i) for i in range(len(lesson.steps))]
    return _page(lesson.title, {"sheets": sheets, "steps": contents(lesson), "frames": frames})


def of_game(game: Game, side: str | None) -> bytes:
    """Every combat and key event, and even steps between: fewer, if the file would be too large."""
    events = timeline.branch_events(game, side)
    marks, (first, last) = timeline.marks(game, events), timeline.span(game, game.branch)
    start = game.view_at(0, side)
    firsts = story.first_rounds(start.rules, events)
    written = Chronicle(side).despatches(game, len(game.history.moments) - 1)
    data: dict[str, Any] = {
        "sheets": {"game": {**with_record_overlay(rules_sheet(start.rules), game.scenario), "mode": "game"}},
        "side": side or UMPIRE,
        "marks": marks,
        "turningPoints": timeline.turning_points(game, events),
        "log": [
            {
                "key": str(i),
                "hex": e.hex,
                "stop": timeline.stop_of(game, e.time, e.phase),
                **story.entry(start, i, e, (firsts[i], events[firsts[i]]) if i in firsts else None),
            }
            for i, e in enumerate(events)
        ],
        **_fights(game, side, events),
        "story": story.despatches(game, written, over=game.history.moments[-1].outcome is not None),
        "debrief": debrief.for_replay(game, side),
        "charts": {game.branch: timeline.series(game, side, game.branch)},
        "bookmarks": [
            {
                "stop": timeline.stop_of(game, mark.time, mark.phase),
                "clock": game.rules.clock(mark.time),
                "note": mark.note,
            }
            for mark in game.bookmarks
            if mark.branch == game.branch and side in (None, mark.side)
        ],
    }
    wanted = {first, last, *(stop for stop, _ in marks), *(mark["stop"] for mark in data["bookmarks"])}
    wanted |= {step["stop"] for fight in data["fights"].values() for step in fight["steps"]}
    pages = []
    for stops in dict.fromkeys(
        frozenset(wanted.union(range(first, last, -(-(last - first + 1) // count)))) for count in _EVEN_STOPS
    ):
        frames = _without_repeats(_frames(game, side, sorted(stops)))
        pages.append(_page(game.scenario.name, {**data, "frames": list(frames)}))
        if len(pages[-1]) < MAX_BYTES:
            return pages[-1]
        if len(pages[-1]) * len(wanted) / len(stops) > MAX_BYTES:
            break
    message = f"To show every combat, this replay takes {len(pages[0]) / 1e6:.1f} MB. Most stay under 5 MB."
    warnings.warn(message, LabWarning, stacklevel=4)
    return pages[0]


def _fights(game: Game, side: str | None, events: list[Event]) -> dict[str, Any]:
    """Each engagement by its first round. A step has only its own units, and takes the rest from a frame."""
    past, found, units = Past(game, side), {}, []
    for rounds in fights(game.rules, events):
        walk = steps(past, events, rounds)
        data = [story.step_data(game, step) for step in walk]
        found[rounds[0]] = {**story.heading(walk[0].view, events[rounds[0]]), "steps": data}
        units += [unit for step in data for unit in step["units"]]
    return {"fights": found, "symbols": frame.symbols(units)}


def _frames(game: Game, side: str | None, stops: list[int]) -> Iterator[dict[str, Any]]:
    view_at = views_of(game, side)
    for stop in stops:
        position = game.history.position_of(*timeline.moment_of(game, stop), game.branch)
        view = view_at(position)
        layers = {
            overlay.name: frame.overlays(view, [overlay.name]) for overlay in frame.overlay_types(view.rules)
        }
        scene = with_mission(game, view, frame.scene(view, [DIRECTIVES.name]))
        # Like the directives, the record is among the graphics, and its layer only holds the switch.
        layers |= {overlay.name: [] for overlay in record_overlays(game.scenario)}
        scene["graphics"] = record_graphics(game.scenario, view.date) + scene["graphics"]
        yield {**scene, "layers": layers, "stop": stop, "beliefs": debrief.beliefs(game, position, view)}


def _without_repeats(frames: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """An item that has appeared before is given by its number, counted in order of first appearance.

    Gzip looks back only 32 kB, which is less than one frame of a large game.
    """
    numbers: dict[str, int] = {}

    def short(item: dict[str, Any]) -> dict[str, Any] | int:
        if (text := repr(item)) in numbers:
            return numbers[text]
        numbers[text] = len(numbers)
        return item

    for whole in frames:
        lists = {part: list(map(short, whole[part])) for part in _REPEATING}
        layers = [(name, list(map(short, shapes))) for name, shapes in whole["layers"].items()]
        yield {**whole, **lists, "layers": dict(layers)}
