"""Putting a scenario's units where their formations stood on a date."""

from collections.abc import Sequence

import numpy as np

from lab.core.field import Field
from lab.core.hexes import Floats
from lab.core.placements import Placement
from lab.core.registry import find_rules
from lab.core.scenario import Scenario
from lab.core.setting import UnitSpec

_SUPPORT_HEXES = 2


def along(line: Floats, shares: Floats) -> Floats:
    """Points at these shares of a line's length."""
    lengths = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
    return np.column_stack([np.interp(shares * lengths[-1], lengths, line[:, axis]) for axis in (0, 1)])


def muster(original: Scenario, placements: Sequence[Placement], lapsed: Sequence[str]) -> Scenario:
    """Front-line units are spread along each line, with the rest behind. Unlisted units are left out."""
    scenario, rules = original.copy(), find_rules(original.rules)
    field, grid = Field(original.setting()), original.board.grid
    # A unit named by id goes with that placement, and not with the rest of its formation.
    owners = {(placement.side, name): i for i, placement in enumerate(placements) for name in placement.units}
    members: dict[int, list[UnitSpec]] = {}
    scenario.units = {unit.id: unit for unit in original.units.values() if unit.at is None}
    for unit in original.units.values():
        owner = owners.get((unit.side, unit.id), owners.get((unit.side, unit.formation)))
        if owner is not None and unit.at is not None:
            members.setdefault(owner, []).append(unit)
    lines = [grid.to_plane(placement.line) for placement in placements]
    stacks: dict[int, list[UnitSpec]] = {}
    for i, units in sorted(members.items()):
        placement = placements[i]
        hostile = [
            line for line, other in zip(lines, placements, strict=True) if other.side != placement.side
        ]
        for unit, point in _spread(units, lines[i], hostile, rules.front_line_kinds, grid.hex_km):
            start = int(np.hypot(*(grid.centres - point).T).argmin())
            cell = _room_near(field, stacks, unit, start, rules.front_line_kinds)
            traits = {name: value for name, value in unit.traits.items() if name not in lapsed}
            changes: dict[str, object] = {
                "at": grid.hex(cell),
                "traits": traits,
                "arrives": None,
                "strength": placement.strength or unit.strength,
            }
            if unit.formation not in placement.units and len(units) > 1:
                changes["formation"] = placement.name
            scenario.units[unit.id] = unit.model_copy(update=changes)
            stacks.setdefault(cell, []).append(unit)
    present = {(unit.side, unit.formation) for unit in scenario.units.values()}
    scenario.plans = {
        s: {f: plan for f, plan in plans.items() if (s, f) in present} for s, plans in scenario.plans.items()
    }
    return scenario


def _spread(
    units: list[UnitSpec], line: Floats, hostile: list[Floats], front_kinds: Sequence[str], hex_km: float
) -> list[tuple[UnitSpec, Floats]]:
    spread = []
    enemy = np.concatenate([along(other, np.linspace(0, 1, 9)) for other in hostile]) if hostile else None
    for kind in dict.fromkeys(unit.kind for unit in units):
        group = [unit for unit in units if unit.kind == kind]
        for unit, point in zip(group, along(line, (np.arange(len(group)) + 0.5) / len(group)), strict=True):
            if enemy is not None and kind not in front_kinds and len(units) > 1:
                away = point - enemy[np.hypot(*(enemy - point).T).argmin()]
                point = point + away / max(float(np.hypot(*away)), 1e-9) * _SUPPORT_HEXES * hex_km
            spread.append((unit, point))
    return spread


def _room_near(
    field: Field, stacks: dict[int, list[UnitSpec]], unit: UnitSpec, start: int, front_kinds: Sequence[str]
) -> int:
    """Two units to a hex, and only one that is not front-line, which both rule sets allow."""
    front = unit.kind in front_kinds

    def roomy(cell: int) -> bool:
        stack = stacks.get(cell, [])
        room = len(stack) < 2 and (front or all(other.kind in front_kinds for other in stack))
        return not field.water[cell] and all(other.side == unit.side for other in stack) and room

    return [start, *(field.nearest(start, roomy) or ())][-1]
