"""What a student's mission adds to a frame, in the lab and in a replay."""

from typing import Any

from lab.base.words import as_subject
from lab.draw import frame
from lab.draw.slides import formation_counters, fronts
from lab.engine.display import Area
from lab.engine.game import Game
from lab.engine.view import View
from lab.lessons.debrief import debrief
from lab.scenario.placements import Mission


def verdict(game: Game, mission: Mission, end: View, *, drawn: bool = True) -> dict[str, Any]:
    """How a mission ended. It is a part of a battle, cut short, so its goal counts and no side wins."""
    # The debrief counts the formation's strength, which its enemy does not know.
    if end.side not in (None, mission.side):
        name = as_subject(game.scenario.sides[mission.side].name)
        return {
            "title": "The mission is over",
            "lines": [f"Only {name} can tell whether the goal was achieved."],
        }
    achieved, lines = debrief(mission, game.view_at(0, mission.side), end, drawn=drawn)
    return {"title": "Goal achieved" if achieved else "Goal missed", "lines": lines}


def with_mission(game: Game, view: View, scene: dict[str, Any]) -> dict[str, Any]:
    """The goal area and, at the end, the debrief with the historical positions."""
    mission, board = game.scenario.mission, view.board
    if mission is None:
        return scene
    target = board.grid.cell(board.hex_at(lon=mission.target[0], lat=mission.target[1]))
    own = [c for c in scene["counters"] if c["side"] == mission.side and mission.formation in c["chain"]]
    for counter in own:
        counter["yours"] = True
    scene["focus"] = [target, *(counter["at"] for counter in own if counter["at"] is not None)]
    scene["activity"] = (
        frame.encode([Area("goal", board.grid.cover([(target, mission.radius)]))]) + scene["activity"]
    )
    if view.time == game.scenario.start_time and not view.known.phase and view.side == mission.side:
        go = f"Resolve {view.rules.step_name}" if view.rules.phases else "Play"
        how = (
            "choose a directive, draw it on the map" if type(view.rules).carry_out else "click where they go"
        )
        scene["status"]["advice"] = (
            f"Yours have a white ring. Click {mission.formation} under Forces, {how}, and press {go}."
        )
    if view.outcome:
        scene["status"]["outcome"] = verdict(game, mission, view)
    if view.outcome and view.side in (None, mission.side):
        scene["activity"] = scene["activity"] + fronts(board, mission.record, "record")
        seen = {"seen": "real", "about": f"where it really stood, {mission.record_date}"}
        real = [counter | seen for counter in formation_counters(board, mission.own_record)]
        scene["markers"] = scene["markers"] + real
        scene["symbols"] = scene["symbols"] | frame.symbols(scene["markers"])
    return scene
