"""Setting up the units and trenches that the scenario leaves unplaced."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from lab.command.lines import cell_at, point
from lab.rulekit import Order
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ASSAULTERS, SHELTERS, STACKS_AS_ARMOUR, Unit

_BEHIND = 2


def deploy(situation: Situation) -> Iterator[Order]:
    """Each formation stands together, as near to its first task as its zone allows, with its troops ahead."""
    grid, known, players = situation.grid, situation.known, situation.view.players_formations
    own = sorted(u for u in known.units.values() if u.side == situation.side and u.kind != "aircraft")
    waiting = [unit for unit in own if unit.at is None and unit.formation not in players]
    filled = Counter((u.cell, u.kind in STACKS_AS_ARMOUR) for u in own if u.at is not None)
    stands = {unit.id: unit.cell for unit in own if unit.at is not None}
    land = ~situation.view.board.terrain_mask("water") & ~grid.mask(situation.enemy_cells)
    aims = _aims(situation, waiting)
    for unit in sorted(waiting, key=lambda unit: unit.kind not in ASSAULTERS):
        zone = situation.setting.zones.get(f"{unit.side}/{unit.zone}" if unit.zone else unit.side)
        if zone is None:
            depth = grid.edge_distance(situation.setting.sides[unit.side].edge)
            zone = depth <= depth.max() / 3
        cells, armour = np.flatnonzero(zone & land), unit.kind in STACKS_AS_ARMOUR
        if not len(cells):
            continue
        anchor = int(cells[grid.distances(aims[unit.formation], cells).argmin()])
        if unit.kind not in ASSAULTERS:
            back = situation.threat_from(anchor) * _BEHIND * (1 + unit.main)
            anchor = cell_at(grid, point(grid, anchor) - back)
        nearest = cells[grid.distances(anchor, cells).argsort(kind="stable")].tolist()
        # One place in each hex is left free for traffic.
        room = max(1, situation.stacking_limit(unit) - 1)
        if (
            cell := next(
                (c for c in nearest if filled[c, armour] < room and not situation.is_barred(unit, c)), None
            )
        ) is not None:
            filled[cell, armour] += 1
            stands[unit.id] = cell
            yield Order(unit.id, "place", at=grid.hex(cell))
    diggers = [unit for unit in waiting if unit.id in stands]
    for trench in sorted(trench for trench in known.trenches.values() if trench.at is None):
        name = situation.params.trench_zone
        zone = situation.setting.zones.get(f"{trench.side}/{name}" if name else trench.side)
        fitting = [
            u for u in diggers if u.kind in SHELTERS[trench.kind] and (zone is None or zone[stands[u.id]])
        ]
        if fitting:
            diggers.remove(unit := min(fitting, key=lambda unit: unit.kind not in ASSAULTERS))
            yield Order(trench.id, "place", at=grid.hex(stands[unit.id]))


def _aims(situation: Situation, units: list[Unit]) -> dict[str, int]:
    """By formation, the first hex of its plan, or else one of the points to keep or take, in turn."""
    grid, aims = situation.grid, {}
    points = [*situation.held, *situation.wanted, *situation.scoring_exits]
    points = points or [grid.cols // 2 * grid.rows + grid.rows // 2]
    for i, unit in enumerate({unit.formation: unit for unit in units}.values()):
        chain = situation.setting.chain.of(unit)
        planned = [d.hexes for d in situation.view.plan if d.formation in chain and d.hexes]
        aims[unit.formation] = grid.cell(planned[0][0]) if planned else points[i % len(points)]
    return aims
