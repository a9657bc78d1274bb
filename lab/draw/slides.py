"""A lesson's steps as frames."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

import numpy as np
from markdown_it import MarkdownIt

from lab.base.errors import IllegalOrderError
from lab.base.words import as_subject
from lab.board.board import Board
from lab.board.hexes import Floats, Grid
from lab.draw import frame
from lab.draw.relief import to_mercator
from lab.draw.sheet import rules_sheet
from lab.draw.slide_names import place_labels
from lab.engine.display import Mark
from lab.engine.registry import find_rules
from lab.engine.view import View
from lab.lessons.deployment import along, nearest_cell
from lab.lessons.lesson import Lesson
from lab.lessons.signs import bridge_near
from lab.lessons.steps import FOG, Step
from lab.scenario.placements import Placement
from lab.scenario.scenario import Scenario

# A teacher's text stays text, and a picture would be fetched from outside.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
# These need a side's orders or a selected unit, and a step has none. It draws its own fronts.
_NOT_IN_LESSONS = ("sight", "directives", "front")


def _drawn(placements: Sequence[Placement]) -> dict[str, Placement]:
    """By ids that stay the same from step to step, so that the page can glide each to its next place."""
    seen, drawn = Counter[str](), {}
    for placement in (p for p in placements if p.drawn):
        # Many units of a game share a name.
        unit = placement.units[0] if placement.strength and placement.units else ""
        key = f"{placement.side}/{placement.name}/{unit}"
        seen[key] += 1
        drawn[f"{key}/{seen[key]}"] = placement
    return drawn


def fronts(board: Board, placements: Sequence[Placement], style: str) -> list[dict[str, Any]]:
    return [
        frame.courses(style, [board.grid.to_plane(p.line)], p.side) | {"id": key}
        for key, p in _drawn(placements).items()
        if len(p.line) > 1
    ]


def _spot(grid: Grid, point: Floats) -> dict[str, Any]:
    return {"at": nearest_cell(grid, point), "point": point.round(3).tolist()}


def formation_counters(board: Board, placements: Sequence[Placement]) -> list[dict[str, Any]]:
    counters = []
    for key, placement in _drawn(placements).items():
        spot = _spot(board.grid, along(board.grid.to_plane(placement.line), np.array([0.5]))[0])
        counters.append(
            {
                "id": key,
                "side": placement.side,
                "symbol": f"{placement.kind.replace('/', '')}/{placement.size.replace('/', '')}",
                "name": placement.name,
                # A single unit stands in its hex, and stacks with the others there.
                **({"at": spot["at"]} if placement.strength else spot),
                "strength": placement.strength or 0,
                "badges": [],
                "banner": placement.strength is None,
            }
        )
    return counters


def _counters(step: Step, scenario: Scenario, view: View) -> list[dict[str, Any]]:
    """One that stands for a single unit looks as it did in the game."""
    in_game = {counter["id"]: counter for counter in frame.counters(view)}
    counters = formation_counters(scenario.board, step.formations)
    for i, placement in enumerate(_drawn(step.formations).values()):
        unit = in_game.get(placement.units[0]) if placement.strength and placement.units else None
        if unit and unit["side"] == placement.side:
            as_drawn = (placement.kind, placement.size) != attrgetter("kind", "size")(view.piece(unit["id"]))
            counters[i] = unit | counters[i] | ({} if as_drawn else {"symbol": unit["symbol"]})
    return counters


def _last_seen(step: Step, scenario: Scenario, view: View) -> list[dict[str, Any]]:
    grid, calendar = scenario.board.grid, scenario.calendar
    return [
        {
            "id": str(number),
            "side": enemy.side,
            "symbol": f"{enemy.kind.replace('/', '')}/",
            "name": enemy.name,
            "at": nearest_cell(grid, grid.to_plane(enemy.at)),
            "seen": view.rules.clock(enemy.time),
            "date": frame.date_text(calendar.date(enemy.time)) if calendar else "",
        }
        for number, enemy in enumerate(step.viewpoint.last_seen if step.viewpoint else ())
    ]


def _overlay_names(lesson: Lesson, key: str) -> list[str]:
    foggy = any(step.viewpoint and step.viewpoint.fog for step in lesson.steps if step.map == key)
    names = (overlay.name for overlay in find_rules(lesson.maps[key].rules).overlay_types)
    return [name for name in names if name not in _NOT_IN_LESSONS and (foggy or name != FOG)]


def slide_sheet(lesson: Lesson, key: str) -> dict[str, Any]:
    scenario = lesson.maps[key]
    sheet = rules_sheet(find_rules(scenario.rules)(scenario.setting()))
    overlays = [
        overlay for overlay in sheet["overlayTypes"] if overlay["name"] in _overlay_names(lesson, key)
    ]
    legend = [("front", "A formation's front"), ("advance", "Movement"), ("cut", "Broken bridge or cut rail")]
    kinds = {sign.kind for step in lesson.steps for sign in step.signs}
    legend += [(style, label) for style, label in sheet["activityLegend"] if style in kinds - {"cut"}]
    goals = [site for site in sheet["sites"] if site["style"] == "objective"]
    # Victory points are the game's invention. A single objective marks what the battle was about.
    sites = [site for site in sheet["sites"] if lesson.simulated or len(goals) == 1 or site not in goals]
    return {
        **sheet,
        "mode": "lesson",
        "sites": sites,
        "overlayTypes": overlays,
        "activityLegend": legend,
        "badgeNames": (),
    }


def _view(lesson: Lesson, index: int) -> View:
    """Not a Game's: positions that could not start one, such as one side's sightings, must still show."""
    step, scenario = lesson.steps[index], lesson.scenario_at(index)
    side, grid = step.viewpoint.side if step.viewpoint else None, scenario.board.grid
    rules = find_rules(scenario.rules)(scenario.setting(side))
    state = rules.start(list(scenario.units.values()))
    cuts = (grid.to_plane(sign.at) for sign in step.signs if sign.kind == "cut")
    for cell in {nearest_cell(grid, at) for at in cuts if not bridge_near(lesson.maps[step.map], at)}:
        # A cut away from any railway is only a picture.
        with suppress(IllegalOrderError):
            rules.toggle_cut(state, cell)
    return View(rules, state, side, (), {})


def slide(lesson: Lesson, index: int) -> dict[str, Any]:
    """`layers` holds every overlay by name: what the rules make of those positions, or a game's fog."""
    step, view = lesson.steps[index], _view(lesson, index)
    scenario = lesson.maps[step.map]
    grid = scenario.board.grid
    counters, markers = _counters(step, scenario, view), _last_seen(step, scenario, view)
    arrows = [
        frame.courses("advance", [grid.to_plane(arrow.line)], arrow.side)
        | ({"label": {"text": arrow.label}} if arrow.label else {})
        for arrow in step.arrows
    ]
    depots = [shape for shape in frame.activity(view) if shape["style"] == "depot"]
    signs = [
        Mark(sign.kind, 0, sign.side)._asdict() | _spot(grid, grid.to_plane(sign.at))
        for sign in step.signs
        if sign.kind != "depot"
    ]
    fog = (
        [{"style": "fog", "side": None, "mask": step.viewpoint.fog}]
        if step.viewpoint and step.viewpoint.fog
        else []
    )
    return {
        "counters": counters,
        "markers": markers,
        "symbols": frame.symbols(counters + markers),
        "activity": [*depots, *signs, *fronts(scenario.board, step.formations, "front"), *arrows],
        "places": place_labels(step, scenario),
        "layers": {
            name: fog if name == FOG else [s for s in frame.overlays(view, [name]) if s["style"] != "cut"]
            for name in _overlay_names(lesson, step.map)
        },
        "lesson": words(lesson, index),
    }


def whose_view(lesson: Lesson, step: Step) -> str:
    if step.viewpoint is None:
        return "From a game, not history" if lesson.simulated else "The historical record"
    side = step.viewpoint.side
    whose = (
        f"as {as_subject(lesson.maps[step.map].sides[side].name)} knew it" if side else "the umpire's view"
    )
    return f"From a game, not history: {whose}"


def words(lesson: Lesson, index: int) -> dict[str, Any]:
    """The part of a slide that the lesson's panel shows."""
    step = lesson.steps[index]
    grid, first, last = lesson.maps[step.map].board.grid, index == 0, index == len(lesson.steps) - 1
    return {
        "index": index,
        "name": lesson.title,
        "record": whose_view(lesson, step),
        "camera": step.camera and to_mercator(grid, grid.to_plane(step.camera)).tolist(),
        **step.model_dump(include={"id", "date", "title", "map", "overlays"}),
        **step.model_dump(include={"sources", "uncertain", "rules_note"}),
        **{part: _MARKDOWN.render(getattr(step, part)) for part in ("text", "question", "answer")},
        "argument": lesson.argument if first or last else "",
        "provenance": lesson.provenance,
        "reading": lesson.further_reading if last else (),
        "command": step.command and step.command.mission.formation,
    }


def contents(lesson: Lesson) -> list[str]:
    return [f"{step.date}: {step.title}" for step in lesson.steps]
