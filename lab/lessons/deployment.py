"""Putting a scenario's units where their formations stood on a date."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from scipy.spatial import KDTree

from lab.base.errors import BadInputError
from lab.board.hexes import Floats, Grid
from lab.engine.battlefield import Battlefield
from lab.engine.registry import find_rules
from lab.scenario.placements import Placement
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec

_SUPPORT_HEXES = 2


def along(line: Floats, shares: Floats) -> Floats:
    """Points at these shares of a line's length."""
    lengths = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
    return np.column_stack([np.interp(shares * lengths[-1], lengths, line[:, axis]) for axis in (0, 1)])


def nearest_cell(grid: Grid, point: Floats) -> int:
    """A line between two hexes of the board's ragged edge can pass just outside it."""
    cell = int(grid.cells_at(*point))
    return cell if cell >= 0 else int(np.hypot(*(grid.centres - point).T).argmin())


def _members(original: Scenario, placements: Sequence[Placement]) -> dict[int, list[UnitSpec]]:
    """The units that each placement stands for, by its index, in the formations that they then belong to."""
    # A unit named by id goes with that placement, and not with the rest of its formation.
    owners = {(placement.side, name): i for i, placement in enumerate(placements) for name in placement.units}
    members: dict[int, list[UnitSpec]] = {}
    for unit in original.units.values():
        owner = owners.get((unit.side, unit.id), owners.get((unit.side, unit.formation)))
        if owner is not None and unit.at is not None:
            members.setdefault(owner, []).append(unit)
    for i, units in members.items():
        named, joined = set(placements[i].units), {"formation": placements[i].name}
        if len(units) > 1:
            members[i] = [u if u.formation in named else u.model_copy(update=joined) for u in units]
    return members


def units_along(original: Scenario, placements: Sequence[Placement]) -> list[UnitSpec]:
    """Those that `deploy_along` puts on the map."""
    return [unit for _, units in sorted(_members(original, placements).items()) for unit in units]


def deploy_along(original: Scenario, placements: Sequence[Placement], lapsed: Sequence[str]) -> Scenario:
    """Front-line units are spread along each line, with the rest behind. Unlisted units are left out."""
    scenario, rules = original.copy(), find_rules(original.rules)
    battlefield, grid = Battlefield(original.setting()), original.board.grid
    scenario.units = {unit.id: unit for unit in original.units.values() if unit.at is None}
    lines = [grid.to_plane(placement.line) for placement in placements]
    fronts: dict[str, list[Floats]] = {}
    for placement, line in zip(placements, lines, strict=True):
        fronts.setdefault(battlefield.enemy[placement.side], []).append(along(line, np.linspace(0, 1, 9)))
    hostile = {side: KDTree(np.unique(np.concatenate(points), axis=0)) for side, points in fronts.items()}
    stacks = _Stacks(battlefield, rules.front_line_kinds)
    for i, units in sorted(_members(original, placements).items()):
        placement = placements[i]
        enemy = hostile.get(placement.side)
        for unit, point in _spread(units, lines[i], enemy, rules.front_line_kinds, grid.hex_km):
            cell = stacks.place(unit, nearest_cell(grid, point))
            traits = {name: value for name, value in unit.traits.items() if name not in lapsed}
            changes: dict[str, object] = {
                "at": grid.hex(cell),
                "traits": traits,
                "arrives": None,
                "strength": placement.strength or unit.strength,
            }
            scenario.units[unit.id] = unit.model_copy(update=changes)
    present = {(unit.side, unit.formation) for unit in scenario.units.values()}
    # The directives of the opening say nothing of a later day, but for the lines of advance.
    scenario.directives = [d for d in scenario.directives if d.kind in ("advance", "attack")]
    scenario.drop_idle_plans()
    # The troops stand where the day found them, so only the events that go by the clock alone remain.
    scenario.events = [e for e in scenario.events if not (e.when or e.bring or e.delay or e.release)]
    # Nor does what was expected then.
    scenario.estimates = []
    # The record is of the whole battle, and would give a mission's answer away.
    scenario.record = ()
    for side, formation in sorted(present) if original.estimates else ():
        # Past the limit on estimates, the rest go unexpected.
        with suppress(BadInputError):
            scenario.expect_formation(battlefield.enemy[side], formation)
    return scenario


def _spread(
    units: list[UnitSpec], line: Floats, enemy: KDTree | None, front_kinds: Sequence[str], hex_km: float
) -> list[tuple[UnitSpec, Floats]]:
    spread = []
    for kind in dict.fromkeys(unit.kind for unit in units):
        group = [unit for unit in units if unit.kind == kind]
        for unit, point in zip(group, along(line, (np.arange(len(group)) + 0.5) / len(group)), strict=True):
            if enemy is not None and kind not in front_kinds and len(units) > 1:
                away = point - enemy.data[enemy.query(point)[1]]
                point = point + away / max(float(np.hypot(*away)), 1e-9) * _SUPPORT_HEXES * hex_km
            spread.append((unit, point))
    return spread


class _Stacks:
    """Two units to a hex, and only one that is not front-line, which both rule sets allow."""

    def __init__(self, battlefield: Battlefield, front_kinds: Sequence[str]) -> None:
        self._battlefield, self._front_kinds = battlefield, front_kinds
        self._units: dict[int, list[UnitSpec]] = {}
        # A full hex stays full, so each search goes on from where the last like it stopped.
        self._searches: dict[tuple[int, str, bool], Iterator[int]] = {}

    def place(self, unit: UnitSpec, start: int) -> int:
        """The nearest hex with room or, if there is none, `start`."""
        key = (start, unit.side, unit.kind in self._front_kinds)
        cell = next(self._searches.setdefault(key, self._rooms(*key)), start)
        self._units.setdefault(cell, []).append(unit)
        return cell

    def _rooms(self, start: int, side: str, front: bool) -> Iterator[int]:
        reached, queue = {start}, deque([start])
        while queue:
            cell = queue.popleft()
            while self._has_room(cell, side, front):
                yield cell
            fresh = [n for n in self._battlefield.onward(cell) if n not in reached]
            reached.update(fresh)
            queue += fresh

    def _has_room(self, cell: int, side: str, front: bool) -> bool:
        stack = self._units.get(cell, [])
        room = len(stack) < 2 and (front or all(other.kind in self._front_kinds for other in stack))
        return room and not self._battlefield.water[cell] and all(other.side == side for other in stack)
