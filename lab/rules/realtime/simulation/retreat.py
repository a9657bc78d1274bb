"""M3 and M13: falling back, and advancing into the hex that was left."""

from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import Unit
from lab.rules.realtime.simulation.supply import SupplyLines


def _rearmost(positions: Positions, unit: Unit, cells: list[int], away_from: int | None = None) -> int:
    """The hex to fall back to: clear of the enemy, then furthest away, then toward supply, then home."""
    side = unit.side
    lines, depth, distance = (
        positions.once(SupplyLines, positions.ground.own.supply_group(unit)),
        positions.ground.depth[side],
        positions.ground.grid.distance,
    )
    ranks = {
        cell: (positions.in_enemy_zoc(side, cell), 0 if away_from is None else -distance(cell, away_from))
        for cell in cells
    }
    # Supply is slow to trace, so it is traced only to break a tie.
    best = min(ranks.values())
    tied = [cell for cell in cells if ranks[cell] == best]

    def rearward(cell: int) -> tuple[float, float, int]:
        return round(lines.cost(cell), 6), round(depth[cell], 6), cell

    return min(tied, key=rearward) if len(tied) > 1 else tied[0]


def _open_to(positions: Positions, unit: Unit, cell: int) -> bool:
    if cell in positions.hostile(unit.side):
        return False
    return (
        unit.kind == "cavalry"
        or cell in positions.stacks[unit.side]
        or not positions.in_enemy_zoc(unit.side, cell)
    )


def _next_ring(positions: Positions, unit: Unit, ring: set[int], passed: set[int]) -> set[int]:
    ways = positions.ground.terrain_costs[unit.unit_type].steps_out
    around = {n for cell in ring for n in ways[cell]} - passed
    passed |= around
    return {cell for cell in around if _open_to(positions, unit, cell)}


def retreat_hex(positions: Positions, unit: Unit) -> int | None:
    """A hex back or, through full friendly hexes, the nearest with room. None if the unit is hemmed in."""
    ring, passed = {unit.at}, {unit.at}
    while ring := _next_ring(positions, unit, ring, passed):
        if roomy := [cell for cell in ring if positions.has_room(unit, cell)]:
            return _rearmost(positions, unit, roomy)
    return None


def evasion_hex(positions: Positions, unit: Unit) -> int | None:
    """As far back as cavalry may go and has room. None if it has nowhere to go."""
    ring, passed = {unit.at}, {unit.at}
    farthest: list[int] = []
    for _ in range(positions.ground.params.evade_hexes):
        ring = _next_ring(positions, unit, ring, passed)
        farthest = [cell for cell in ring if positions.has_room(unit, cell)] or farthest
    return _rearmost(positions, unit, farthest, unit.at) if farthest else None


def escape_range(params: RealTimeParams, unit: Unit) -> int:
    return {"hq": params.escape_hexes, "artillery": params.gun_escape_hexes}.get(unit.kind, 0)


def escape_hex(positions: Positions, unit: Unit) -> int | None:
    """M4 and M5: the own infantry that overrun guns or a leader get away to. None if they are caught."""
    side, ring, passed, refuges = unit.side, {unit.at}, {unit.at}, list[int]()
    ways = positions.ground.terrain_costs[unit.unit_type].steps_out
    for _ in range(escape_range(positions.ground.params, unit)):
        around = {n for cell in ring for n in ways[cell]} - passed
        passed |= around
        ring = around.difference(positions.hostile(side))
        held = sorted(
            cell for cell in ring.intersection(positions.stacks[side]) if positions.has_room(unit, cell)
        )
        refuges += [cell for cell in held if any(u.kind == "infantry" for u in positions.units(side, cell))]
    # The nearest that is out of contact, or else the nearest.
    return min(refuges, key=lambda cell: positions.in_enemy_zoc(side, cell), default=None)


def fall_back(positions: Positions, unit_id: str, cell: int) -> None:
    positions.move(unit_id, cell)
    positions.state.halt(unit_id, attacking=None)


def advance(positions: Positions, cell: int) -> list[Unit]:
    """Move the attackers who were ordered into or through a cleared hex into it, the strongest first."""
    advanced = []
    beside = [
        unit
        for side in positions.stacks
        for n in positions.ground.steps_out[cell]
        for unit in positions.units(side, n)
    ]
    ordered = [unit for unit in beside if unit.attacking == cell and cell in unit.route]
    for unit in sorted(ordered, key=lambda unit: (-unit.strength, unit.id)):
        if cell not in positions.hostile(unit.side) and positions.has_room(unit, cell):
            positions.move(unit.id, cell)
            rest = unit.route[unit.route.index(cell) + 1 :]
            advanced.append(positions.state.halt(unit.id, route=rest, attacking=None))
    return advanced
