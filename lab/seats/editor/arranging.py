"""Making, moving and arranging a scenario's units."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from copy import copy as shallow_copy
from itertools import count
from typing import Any

import numpy as np

from lab.base.errors import BadInputError
from lab.engine.registry import find_rules
from lab.lessons.deployment import deploy_along
from lab.scenario.placements import Placement
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec
from lab.seats.directive_tool import turning_points
from lab.seats.editor.chain import enlist
from lab.seats.editor.draft import Toolbox
from lab.seats.forms import title

_MOST_WAYPOINTS = 100
_FURTHEST = 4


def numbered(stem: str, taken: Container[str]) -> str:
    return next(name for n in count(1) if (name := f"{stem}{n}") not in taken)


class _Names:
    """Ids and names for new units, each with the lowest number that is free."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._numbers = (
            scenario,
            defaultdict[tuple[str, str], Iterator[int]](lambda: count(1)),
        )
        self._taken = {pair for u in scenario.units.values() for pair in (("", u.id), (u.side, u.name))}

    def _next(self, side: str, stem: str) -> str:
        return next(
            name for n in self._numbers[side, stem] if (side, name := f"{stem}{n}") not in self._taken
        )

    def fresh(self, side: str, kind: str, name: str) -> tuple[str, str]:
        # An id shows in spreadsheets, so it too goes by the side's name.
        stem = "-".join(re.findall(r"\w+", f"{self._scenario.sides[side].name[:60]} {kind}".lower())) or side
        return self._next("", f"{stem}-"), self._next(side, re.sub(r" \d+$", "", name)[:190] + " ")


def recruit(scenario: Scenario, toolbox: Toolbox, cell: int, ally: str) -> str:
    side, kind = toolbox.side, toolbox.kind
    called = kind if kind in scenario.unit_types else title(kind) if kind == "hq" else kind.replace("_", " ")
    unit_id, name = _Names(scenario).fresh(side, kind, f"{ally or scenario.sides[side].name} {called}")
    labels: dict[str, Any] = {"name": name, "formation": toolbox.formation, "size": toolbox.size}
    scenario.add_unit(
        unit_id, side=side, kind=kind, at=scenario.board.grid.hex(cell), contingent=ally, **labels
    )
    return unit_id


def change(scenario: Scenario, ids: Sequence[str], name: str, value: Any) -> None:
    units = [scenario.units[unit_id] for unit_id in ids if unit_id in scenario.units]
    # Looking for idle plans takes a pass over all units, so it is left to one `remove_units` at the end.
    alone = shallow_copy(scenario)
    alone.plans, alone.directives, alone.mission = {}, [], None
    for unit in units:
        alone.units = {unit.id: unit}
        # A card belongs to one kind of unit.
        cleared = {"card": ""} if name == "kind" and unit.traits.get("card") and value != unit.kind else {}
        scenario.units[unit.id] = alone.change_unit(unit.id, **{name: value}, **cleared)
    if name == "formation" and value:
        # Such a unit may still be listed in a formation under the one that it now names.
        chain = scenario.chain
        for side in scenario.sides:
            if listed := [
                u.id for u in units if u.side == side and chain.of(scenario.units[u.id])[0] != value
            ]:
                enlist(scenario, side, value, listed)
    if name in ("side", "formation"):
        scenario.remove_units([])


def move(scenario: Scenario, units: Sequence[UnitSpec], cell: int) -> None:
    """The first unit goes to the cell, and the others keep their places beside it."""
    grid, lead = scenario.board.grid, units[0]
    if lead.at is None:
        scenario.change_unit(lead.id, at=grid.hex(cell))
        return
    placed = [unit for unit in units if unit.at is not None]
    q, r = grid.axial(np.array([grid.cell(unit.at) for unit in placed if unit.at is not None]))
    to_q, to_r = grid.axial(cell)
    cells = grid.from_axial(q - q[0] + to_q, r - r[0] + to_r)
    if (cells < 0).any():
        raise BadInputError("That would take some of these units off the board.")
    for unit, target in zip(placed, cells.tolist(), strict=True):
        scenario.change_unit(unit.id, at=grid.hex(target))


class _Room:
    """The hexes of dry land on which none of some units stands."""

    def __init__(self, scenario: Scenario, units: Iterable[UnitSpec]) -> None:
        self._grid, self._water = scenario.board.grid, scenario.board.terrain_mask("water")
        self.taken = {self._grid.cell(unit.at) for unit in units if unit.at is not None}

    def take_near(self, cell: int) -> int:
        """An empty hex close by or, if there is none, this one."""
        near = (
            each for radius in range(_FURTHEST + 1) for each in self._grid.disc(cell, radius).tolist()[::-1]
        )
        found: int = next((each for each in near if each not in self.taken and not self._water[each]), cell)
        self.taken.add(found)
        return found


def copy(scenario: Scenario, units: Sequence[UnitSpec]) -> list[str]:
    """Each copy stands in an empty hex near its original, if there is one."""
    grid, made, names = scenario.board.grid, [], _Names(scenario)
    chain, listings = scenario.chain, dict[tuple[str, str], list[str]]()
    room = _Room(scenario, scenario.units.values())
    for unit in units:
        unit_id, name = names.fresh(unit.side, unit.unit_type or unit.kind, unit.name)
        at = unit.at and grid.hex(room.take_near(grid.cell(unit.at)))
        twin = unit.model_copy(update={"name": name, "at": at})
        made.append(scenario.add_unit(unit_id, **twin.arguments()).id)
        if (own := chain.of(unit)[0]) != unit.formation:
            listings.setdefault((unit.side, own), []).append(unit_id)
    for (side, formation), unit_ids in listings.items():
        enlist(scenario, side, formation, unit_ids)
    return made


def line_up(scenario: Scenario, units: Sequence[UnitSpec], cells: Sequence[int]) -> None:
    """Fighting units spread along the line in their present order, with leaders and guns behind.

    A single hex is the middle of a line that faces away from home. No unit joins the stack of others.
    """
    board, grid = scenario.board, scenario.board.grid
    if len({unit.side for unit in units}) > 1:
        raise BadInputError("Line up one side's units at a time.")
    if is_click := len(set(cells)) == 1:
        cells = _front_through(scenario, units, cells[0])
    side, span = units[0].side, grid.centres[cells[-1]] - grid.centres[cells[0]]
    start = grid.hex(cells[0])
    ordered = sorted(units, key=lambda unit: float(grid.centres[grid.cell(unit.at or start)] @ span))
    alone = scenario.copy()
    alone.units = {unit.id: unit.model_copy(update={"at": unit.at or start}) for unit in ordered}
    line = tuple(board.lon_lat(where) for where in turning_points(grid, cells, _MOST_WAYPOINTS))
    # Behind is toward the home edge, so an enemy is imagined on the far one.
    depth = grid.edge_distance(scenario.sides[side].edge)
    far_edge = grid.hex_set(depth == depth.max())
    enemy = next(other for other in scenario.sides if other != side)
    nearest = min(far_edge, key=lambda where: board.distance(where, grid.hex(cells[len(cells) // 2])))
    placements = [
        Placement(name="", side=side, line=line, units=tuple(alone.units)),
        Placement(name="", side=enemy, line=(board.lon_lat(nearest),)),
    ]
    room = _Room(scenario, (u for u in scenario.units.values() if u.id not in alone.units))
    others = set(room.taken)
    lined = list(deploy_along(alone, placements, ()).units.values())
    cells = [grid.cell(unit.at or start) for unit in lined]
    room.taken.update(() if is_click else cells)
    for unit, cell in zip(lined, cells, strict=True):
        scenario.change_unit(
            unit.id, at=grid.hex(room.take_near(cell) if is_click or cell in others else cell)
        )


def _front_through(scenario: Scenario, units: Sequence[UnitSpec], cell: int) -> list[int]:
    grid, kinds = scenario.board.grid, find_rules(scenario.rules).front_line_kinds
    half = np.zeros(2, int)
    half[int(scenario.sides[units[0].side].edge in ("east", "west"))] = (
        sum(u.kind in kinds for u in units) // 2
    )
    ends = np.clip([grid.hex(cell) - half, grid.hex(cell) + half], 0, (grid.cols - 1, grid.rows - 1))
    return grid.line(*(grid.cell(tuple(end)) for end in ends.tolist()))
