"""A lesson: dated steps over one or more maps, and the games that can be started from them."""

from __future__ import annotations

import math
import operator
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lab.base.errors import BadInputError, LabWarning, unknown
from lab.base.limits import MAX_STEPS
from lab.engine.game import Game
from lab.engine.registry import find_rules
from lab.engine.state import Piece
from lab.lessons.deployment import deploy_along
from lab.lessons.drafts import as_known, starting_step, step_of_view
from lab.lessons.missions import goal_text
from lab.lessons.plans import resume_plan
from lab.lessons.signs import apply_signs
from lab.lessons.steps import Step
from lab.scenario.scenario import Scenario


class Lesson:
    """`simulated` marks a lesson that shows a game, and not the historical record."""

    def __init__(
        self,
        title: str,
        steps: list[Step],
        maps: dict[str, Scenario],
        *,
        argument: str = "",
        provenance: str = "",
        further_reading: tuple[str, ...] = (),
        simulated: bool = False,
    ) -> None:
        self.title, self.steps, self.maps = title, steps, maps
        self.argument, self.provenance, self.further_reading = argument, provenance, further_reading
        self.simulated = simulated
        for step in steps:
            self.check_step(step)

    def check_step(self, step: Step) -> None:
        if step.map not in self.maps:
            raise unknown(f"map for step {step.id!r} called", step.map, self.maps)
        scenario = self.maps[step.map]
        overlays = [overlay.name for overlay in find_rules(scenario.rules).overlay_types]
        for name in set(step.overlays) - set(overlays):
            raise unknown("overlay", name, overlays)
        grid, viewpoint = scenario.board.grid, step.viewpoint
        last_seen = viewpoint.last_seen if viewpoint else ()
        sided: list[Any] = [*step.formations, *step.arrows, *step.signs, *last_seen]
        sides = [each.side for each in sided]
        for side in {*sides, viewpoint and viewpoint.side} - {None, *scenario.sides}:
            raise unknown("side", side, scenario.sides)
        if viewpoint and viewpoint.fog and len(viewpoint.fog) != 4 * math.ceil(grid.size / 24):
            raise BadInputError(f"The fog of step {step.id!r} is not that of its map.")
        points = [point for placement in step.formations for point in placement.line]
        points += [label.at for label in step.labels] + [sign.at for sign in step.signs]
        points += [enemy.at for enemy in last_seen]
        with np.errstate(invalid="ignore"):
            cells = grid.cells_at(*grid.to_plane(np.reshape(points, (-1, 2))).T)
        for lon, lat in (points[i] for i in np.flatnonzero(cells < 0)):
            scenario.board.hex_at(lon=lon, lat=lat)
        # Arrows and the camera may leave the board, but its plane does not reach round the earth.
        beside = [*(step.camera or ()), *(point for arrow in step.arrows for point in arrow.line)]
        if not np.isfinite(grid.to_plane(np.reshape(beside, (-1, 2)))).all():
            raise BadInputError(f"Step {step.id!r} has an arrow or a camera on the far side of the earth.")

    @classmethod
    def from_game(cls, game: Game, side: str | None = None) -> Lesson:
        """A step for each bookmark, in order of time, showing what its maker saw, with the note as its text.

        With `side`, the lesson has only that side's bookmarks. If all are one side's, it holds nothing that
        the side did not know.
        """
        side = game.view(side).side
        marks = [mark for mark in game.bookmarks if side in (None, mark.side)]
        if not marks:
            whose = game.scenario.sides[side].name if side else "This game"
            raise BadInputError(
                f"{whose} has no bookmarks. Bookmark the moments to show, with a note for each."
            )
        if len(marks) > MAX_STEPS:
            raise BadInputError(f"A lesson has at most {MAX_STEPS:,} steps. Delete some bookmarks.")
        # A step's time goes up with its first phase, and its end has no phase.
        phases = [*game.rules.phases, ""]
        marks.sort(key=lambda mark: (mark.time, phases.index(mark.phase), mark.position))
        side = marks[0].side if all(mark.side == marks[0].side for mark in marks) else None
        steps, seen = [], dict[str, Piece]()
        for number, mark in enumerate(marks, 1):
            view = game.view_at(mark.position, mark.side, mark.branch)
            steps.append(step_of_view(view, number, mark.note, "game"))
            seen |= {unit.id: unit for unit in view.pieces if unit.at is not None}
        scenario = as_known(game.scenario, side, seen.values()) if side else game.scenario
        provenance = "Made from a game. It shows a simulation, and not what happened."
        return cls(scenario.name, steps, {"game": scenario}, provenance=provenance, simulated=True)

    @classmethod
    def from_scenario(cls, scenario: Scenario) -> Lesson:
        """One step, with each formation where it starts, for a teacher to build on."""
        steps, maps = [starting_step(scenario, "battle")], {"battle": scenario.copy()}
        return cls(scenario.name, steps, maps, provenance="Positions are reconstructed.")

    def _step(self, index: int) -> Step:
        try:
            return self.steps[operator.index(index)]
        except (IndexError, TypeError):
            last = len(self.steps) - 1
            raise BadInputError(
                f"There is no step {index!r:.40}. This lesson has steps 0 to {last}."
            ) from None

    def scenario_at(self, index: int) -> Scenario:
        """The step's map, with the forces where they stood then, and without its broken bridges."""
        step = self._step(index)
        lapsed = step.command.lapsed if step.command else ()
        scenario = deploy_along(self.maps[step.map], step.formations, lapsed)
        apply_signs(scenario, step)
        return scenario

    def take_command(self, index: int, seed: int = 0) -> Game:
        """The game that a step offers: the student has one formation, and bots have the rest."""
        command = self._step(index).command
        if command is None:
            offered = [str(i) for i, step in enumerate(self.steps) if step.command]
            raise unknown("game at step", index, offered)
        if command.end <= command.start:
            raise BadInputError(f"That game would end at {command.end}, and starts at {command.start}.")
        scenario = self.scenario_at(index)
        later = next((step for step in self.steps if step.id == command.until), None)
        mission = command.with_record(later) if later else command.mission
        scenario.set_mission(mission.model_copy(update={"goal": mission.goal or goal_text(mission)}))
        if later is None and command.until and not command.mission.record:
            message = (
                f"The lesson has no step {command.until!r}, so the debrief will lack the real positions."
            )
            warnings.warn(message, LabWarning, stacklevel=2)
        scenario.name, scenario.start_time = f"{scenario.name}: {self.steps[index].date}", command.start
        if command.resumes_plan:
            resume_plan(scenario, self.maps[self.steps[index].map])
        scenario.params.update({**command.params, find_rules(scenario.rules).length_param: command.end})
        return Game(scenario, seed, bots=list(scenario.sides))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """The file holds its maps, so it opens anywhere."""
        from lab.formats.lesson_file import save_lesson

        return save_lesson(self, path)

    def __repr__(self) -> str:
        return f"<Lesson {self.title!r}: {len(self.steps)} steps>"
