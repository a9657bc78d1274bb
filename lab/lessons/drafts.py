"""A lesson's first draft: the steps and maps that a game or a scenario gives."""

import base64
from collections.abc import Iterable

import numpy as np

from lab.base.records import checked
from lab.engine.display import Area
from lab.engine.registry import find_rules
from lab.engine.state import Piece
from lab.engine.view import View
from lab.lessons.signs import signs_of
from lab.lessons.steps import FOG, Step
from lab.scenario.placements import Placement
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec


def step_of_view(view: View, number: int, note: str, map_name: str) -> Step:
    grid = view.board.grid

    def line(*cells: int) -> list[list[float]]:
        points: list[list[float]] = grid.to_lon_lat(grid.centres[list(cells)]).tolist()
        return points

    placed = [(unit, unit.at) for unit in view.pieces if unit.at is not None]
    routes = [(unit.side, (at, *getattr(unit, "route", ()))) for unit, at in placed]
    foggy = any(overlay.name == FOG for overlay in view.rules.overlay_types)
    shapes = view.rules.overlay(view.known, FOG, view.side, ()) if foggy else []
    fog = next((shape.mask for shape in shapes if isinstance(shape, Area) and shape.mask.any()), None)
    values = {
        "id": f"step {number}",
        "date": view.rules.status(view.known),
        "title": note.partition("\n")[0][:60] or f"Step {number}",
        "text": note,
        "map": map_name,
        "formations": [
            {
                "name": unit.name,
                "side": unit.side,
                "line": line(at),
                "units": [unit.id],
                "kind": unit.kind,
                "size": unit.size,
                "strength": unit.strength or None,
            }
            for unit, at in placed
        ],
        "arrows": [
            {"side": side, "line": line(*way[: -1 : max(3, len(way) // 99 + 1)], way[-1])}
            for side, way in routes
            if len(way) > 3
        ],
        "signs": signs_of(view),
        "overlays": [] if fog is None else [FOG],
        "viewpoint": {
            "time": view.time,
            "side": view.side,
            "fog": "" if fog is None else base64.b64encode(np.packbits(fog).tobytes()).decode(),
            "last_seen": [
                {"name": m.name, "side": m.side, "kind": m.kind, "at": line(m.at)[0], "time": m.time}
                for m in view.markers
            ],
        },
    }
    return checked(Step, f"Bookmark {number} cannot be a step", values)


def as_known(original: Scenario, side: str, seen: Iterable[Piece]) -> Scenario:
    """Of the enemy it holds only the units `seen`, as they were seen, and no plan, zone or briefing."""
    scenario, grid = original.copy(), original.board.grid
    scenario.units = {unit.id: unit for unit in original.units.values() if unit.side == side}
    for unit in seen:
        if unit.side != side and unit.at is not None and unit.id in original.units:
            shown = {
                name: getattr(unit, name) for name in ("id", "side", "kind", "name", "formation", "size")
            }
            traits = original.units[unit.id].traits.items()
            scenario.units[unit.id] = UnitSpec(
                **shown,
                at=grid.hex(unit.at),
                strength=unit.strength or None,
                # Such as its card. A trait that is off may only seem so, and is left out.
                traits={
                    name: value for name, value in traits if value and getattr(unit, name, None) == value
                },
            )
    scenario.plans = {key: plans for key, plans in scenario.plans.items() if key == side}
    scenario.formations = scenario.chain.known_to(side).formations
    scenario.directives = [directive for directive in scenario.directives if directive.side == side]
    scenario.estimates = [estimate for estimate in scenario.estimates if estimate.side == side]
    scenario.events = [event for event in scenario.events if event.is_foreseen_by(side)]
    scenario.zones = {key: zone for key, zone in scenario.zones.items() if key.partition("/")[0] == side}
    for enemy in scenario.sides.keys() - {side}:
        scenario.sides[enemy] = scenario.sides[enemy].model_copy(update={"briefing": ""})
    if scenario.mission and scenario.mission.side != side:
        scenario.mission = None
    return scenario


def starting_step(scenario: Scenario, map_name: str) -> Step:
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
    return Step(
        id="step 1",
        date=scenario.calendar.start.date().isoformat() if scenario.calendar else "",
        title="The starting positions",
        text=scenario.description,
        map=map_name,
        formations=tuple(formations),
    )
