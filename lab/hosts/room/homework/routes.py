"""The class's routes in one mission, drawn over the lesson's map of that step."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np

from lab.base.words import listed
from lab.draw import frame
from lab.draw.relief import to_mercator
from lab.draw.slides import fronts
from lab.draw.styles import PAPER
from lab.engine.display import Area
from lab.hosts.room.homework.results import Result
from lab.scenario.scenario import Scenario

_HALO = {"stroke": PAPER, "alpha": 0.7, "width": 5, "smooth": True}
_LINE = {"alpha": 0.85, "width": 2.4, "arrow": 11, "smooth": True}
# Each has a dash of its own, so none depends on colour.
_STYLES = {
    "Goal met": [_HALO, {**_LINE, "stroke": "#0b6b50"}],
    "Goal missed": [_HALO, {**_LINE, "stroke": "#7b2d8b", "dash": [8, 5]}],
    "Not finished": [_HALO, {**_LINE, "stroke": "#4a4034", "dash": [0.1, 5]}],
}
_MARGIN_HEXES = 2


def _style(result: Result) -> str:
    return "Goal met" if result.met else "Goal missed" if result.over else "Not finished"


def sheet_parts(sheet: dict[str, Any]) -> dict[str, Any]:
    legend = [*((name, name) for name in _STYLES), ("goal", "The goal"), ("record", "Where it really ended")]
    return {"styles": sheet["styles"] | _STYLES, "activityLegend": legend}


def frame_parts(words: dict[str, Any], scenario: Scenario, results: Mapping[str, Result]) -> dict[str, Any]:
    """`words` is the step's part `lesson`, and `results` go by the student's name."""
    mission, board, grid = scenario.mission, scenario.board, scenario.board.grid
    assert mission is not None
    target = grid.cell(board.hex_at(lon=mission.target[0], lat=mission.target[1]))
    goal = grid.cover([(target, mission.radius)])
    routes = [
        frame.courses(_style(result), [result.route], None) | {"label": {"text": name}}
        for name, result in results.items()
        if len(result.route) > 1
    ]
    points = np.array([*grid.centres[goal], *(point for each in results.values() for point in each.route)])
    margin = _MARGIN_HEXES * grid.hex_km
    corners = np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])
    groups = {style: [name for name, each in results.items() if _style(each) == style] for style in _STYLES}
    groups["Stayed in place"] = [name for name, each in results.items() if len(each.route) < 2]
    lines = [f"Each line follows the middle of one student's {mission.formation}.", f"Goal: {mission.goal}"]
    lines += [f"{what}: {listed(names, len(names))}." for what, names in groups.items() if names]
    return {
        # They would hide the routes.
        "counters": [],
        "activity": [
            *frame.encode([Area("goal", goal)]),
            *fronts(board, mission.own_record, "record"),
            *routes,
        ],
        "lesson": words
        | dict.fromkeys(("question", "answer", "argument", "uncertain", "rules_note", "provenance"), "")
        | {
            "title": "The class's routes",
            "record": "From games, not history",
            "text": "".join(f"<p>{escape(line)}</p>" for line in lines),
            "sources": (),
            "reading": (),
            "camera": to_mercator(grid, corners).tolist(),
        },
    }
