"""A lesson: dated steps over one or more maps, and the games that can be started from them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue

from lab.core.errors import BadInputError, unknown
from lab.core.features import Record
from lab.core.files import reading, write_file
from lab.core.game import Game
from lab.core.limits import MAX_STEPS, MAX_UNITS
from lab.core.muster import muster
from lab.core.placements import Course, LonLat, Mission, Placement
from lab.core.registry import find_rules
from lab.core.scenario import Scenario
from lab.core.scenario_file import (
    ScenarioFile,
    load_scenario,
    read_scenario,
    write_scenario,
)
from lab.core.setting import UnitSpec
from lab.core.shipped import locate, shipped_files


class Arrow(Record):
    side: str
    line: Course


class Command(Record):
    """A game from `start` to `end`, in the rule set's steps, whose debrief uses the positions of `until`."""

    mission: Mission
    start: int = Field(ge=0)
    end: int = Field(ge=1)
    until: str
    # Traits that no longer hold on that date, such as "hidden".
    lapsed: tuple[str, ...] = ()
    params: dict[str, JsonValue] = Field(default_factory=dict)


class Step(Record):
    """`text`, `question` and `answer` are Markdown. `camera` is the south-west and north-east corners."""

    id: str
    date: str
    title: str
    text: str = ""
    map: str
    camera: tuple[LonLat, LonLat] | None = None
    formations: tuple[Placement, ...] = Field(default=(), max_length=MAX_UNITS)
    arrows: tuple[Arrow, ...] = Field(default=(), max_length=500)
    overlays: tuple[str, ...] = ()
    question: str = ""
    answer: str = ""
    sources: tuple[str, ...] = ()
    uncertain: str = ""
    rules_note: str = ""
    command: Command | None = None


class _LessonFile(Record):
    title: str
    argument: str = ""
    provenance: str = ""
    simulated: bool = False
    further_reading: tuple[str, ...] = ()
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)
    # A shipped scenario's name, or a whole scenario.
    maps: dict[str, str | dict[str, Any]] = Field(max_length=10)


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
            self._check(step)

    def _check(self, step: Step) -> None:
        if step.map not in self.maps:
            raise unknown(f"map for step {step.id!r} called", step.map, self.maps)
        scenario = self.maps[step.map]
        overlays = [overlay.name for overlay in find_rules(scenario.rules).overlay_types]
        for name in set(step.overlays) - set(overlays):
            raise unknown("overlay", name, overlays)
        for side in {
            *(f.side for f in step.formations),
            *(a.side for a in step.arrows),
        } - scenario.sides.keys():
            raise unknown("side", side, scenario.sides)
        for lon, lat in (point for placement in step.formations for point in placement.line):
            scenario.board.hex_at(lon=lon, lat=lat)

    @classmethod
    def from_game(cls, game: Game) -> Lesson:
        """A step for each bookmark, showing what its maker saw, with the note as its text."""
        if not game.bookmarks:
            raise BadInputError(
                "This game has no bookmarks. Bookmark the moments to show, with a note for each."
            )
        board, steps = game.scenario.board, []
        for number, mark in enumerate(game.bookmarks, 1):
            view = game.view_at(mark.position, mark.side, mark.branch)

            def line(*cells: int) -> tuple[tuple[float, float], ...]:
                return tuple(board.lon_lat(board.grid.hex(cell)) for cell in cells)

            placed = [(unit, unit.at) for unit in view.pieces if unit.at is not None]
            formations = [
                Placement(
                    name=u.name,
                    side=u.side,
                    line=line(at),
                    units=(u.id,),
                    kind=u.kind,
                    size=u.size,
                    strength=u.strength,
                )
                for u, at in placed
            ]
            routes = [(u.side, (at, *getattr(u, "route", ()))) for u, at in placed]
            steps.append(
                Step(
                    id=f"step {number}",
                    date=view.rules.stage(view.known),
                    title=mark.note.partition("\n")[0][:60] or f"Step {number}",
                    text=mark.note,
                    map="game",
                    formations=tuple(formations),
                    arrows=tuple(
                        Arrow(side=s, line=line(*way[:-1:3][:99], way[-1]))
                        for s, way in routes
                        if len(way) > 3
                    ),
                )
            )
        provenance = "Made from a game. It shows a simulation, and not what happened."
        return cls(game.scenario.name, steps, {"game": game.scenario}, provenance=provenance, simulated=True)

    @classmethod
    def from_scenario(cls, scenario: Scenario) -> Lesson:
        """One step, with each formation where it starts, for a teacher to build on."""
        board = scenario.board
        groups: dict[tuple[str, str], list[UnitSpec]] = {}
        for unit in scenario.units.values():
            if unit.at is not None and not unit.arrives:
                groups.setdefault((unit.side, unit.formation or unit.id), []).append(unit)
        front_kinds, formations = find_rules(scenario.rules).front_line_kinds, []
        for (side, key), units in groups.items():
            front = [unit for unit in units if unit.kind in front_kinds] or units
            hexes = list({unit.at: None for unit in front if unit.at is not None})
            ends = max(((a, b) for a in hexes[:50] for b in hexes), key=lambda pair: board.distance(*pair))
            line = tuple(map(board.lon_lat, dict.fromkeys(ends)))
            name = units[0].formation or units[0].name
            formations.append(Placement(name=name, side=side, line=line, units=(key,), kind=front[0].kind))
        step = Step(
            id="step 1",
            date=scenario.calendar.start.date().isoformat() if scenario.calendar else "",
            title="The starting positions",
            text=scenario.description,
            map="battle",
            formations=tuple(formations),
        )
        return cls(
            scenario.name, [step], {"battle": scenario.copy()}, provenance="Positions are reconstructed."
        )

    def scenario_at(self, index: int) -> Scenario:
        """The step's map, with the forces where they stood then."""
        step = self.steps[index]
        return muster(self.maps[step.map], step.formations, step.command.lapsed if step.command else ())

    def take_command(self, index: int, seed: int = 0) -> Game:
        """The game that a step offers: the student has one formation, and bots have the rest."""
        command = self.steps[index].command
        if command is None:
            offered = [str(i) for i, step in enumerate(self.steps) if step.command]
            raise unknown("game at step", index, offered)
        scenario = self.scenario_at(index)
        later = next((step for step in self.steps if step.id == command.until), None)
        record = {"record": later.formations, "record_date": later.date} if later else {}
        scenario.set_mission(command.mission.model_copy(update=record))
        scenario.name, scenario.start_time = f"{scenario.name}: {self.steps[index].date}", command.start
        scenario.params.update({**command.params, find_rules(scenario.rules).length_param: command.end})
        return Game(scenario, seed, bots=list(scenario.sides))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """The file holds its maps, so it opens anywhere."""
        about = {
            name: getattr(self, name)
            for name in ("title", "argument", "provenance", "simulated", "further_reading")
        }
        steps = [step.model_dump(exclude_defaults=True) for step in self.steps]
        maps = {name: write_scenario(scenario) for name, scenario in self.maps.items()}
        return write_file(path, "lesson", {**about, "steps": steps, "maps": maps})

    def __repr__(self) -> str:
        return f"<Lesson {self.title!r}: {len(self.steps)} steps>"


def load_lesson(name: str | os.PathLike[str]) -> Lesson:
    """A shipped lesson by name, such as "mukden", or a lesson file by path."""
    with reading(locate("lesson", name), "lesson") as body:
        file = _LessonFile.model_validate(body)
        maps = {key: _read_map(source) for key, source in file.maps.items()}
        return Lesson(file.title, file.steps, maps, **file.model_dump(exclude={"title", "steps", "maps"}))


def _read_map(source: str | dict[str, Any]) -> Scenario:
    if not isinstance(source, str):
        return read_scenario(ScenarioFile.model_validate(source))
    # Never a path: opening a lesson reads none of the user's other files.
    if source not in shipped_files("scenario"):
        raise unknown("shipped scenario", source, shipped_files("scenario"))
    return load_scenario(source)
