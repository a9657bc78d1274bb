"""What follows from the ground alone: sight, the cost of steps, and distances to goals."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lab.base.memo import Memo
from lab.board.board import Board
from lab.board.features import Link
from lab.board.sight import Heights, Sight
from lab.rules.wego.simulation.goal_distances import GoalDistances
from lab.rules.wego.simulation.terrain_costs import TerrainCosts

ROUGH = ("dunes", "marsh", "forest")


class Mobility(NamedTuple):
    """What decides where a unit can go. `spans` are the crossings that bear it, and `closed` the rest."""

    vehicle: bool
    crosses_border: bool
    spans: frozenset[Link]
    closed: frozenset[Link]
    rough_cost: int
    climb_cost: int
    shallow_rivers: tuple[str, ...]
    # The terrains in which its type has a speed of its own.
    own_speeds: tuple[tuple[str, float], ...] = ()


def entry_cost(speed: float) -> float:
    """The movement that a hex costs, from a factor on speed."""
    return round(1 / speed, 6) if speed else np.inf


class GroundTables:
    def __init__(self, board: Board, heights: Heights) -> None:
        self._board = board
        self.sight, self.goal_distances = Sight(board, heights), GoalDistances(board.grid)
        self.terrain_costs = Memo(self._terrain_costs, 32)
        self.hills = frozenset(np.flatnonzero(board.terrain_mask("hill")).tolist())
        # By cell, its number, and what a report calls it.
        self.labels, self.places = Memo(board.grid.label), Memo(board.describe)

    def _terrain_costs(self, mover: Mobility) -> TerrainCosts:
        board, table, water = self._board, self._board.grid.neighbour_table, self._board.terrain_mask("water")
        speeds = {own.name: own.movement for own in board.terrain_types} | dict(mover.own_speeds)
        entry = dict.fromkeys(ROUGH if mover.vehicle else (), float(mover.rough_cost))
        entry |= {name: entry_cost(speed) for name, speed in speeds.items()}
        costs = np.array([entry.get(name, 1.0) for name in board.terrain_names])[board.terrain][table]
        fords, steep = np.zeros(costs.shape, dtype=bool), board.grid.both_ways(board.sides_of("escarpment"))
        costs[steep] = np.inf if mover.vehicle else np.maximum(costs[steep], mover.climb_cost)
        costs[board.grid.both_ways(board.road_links)] = 1
        bridges = (board.sides_of("bridge").keys() | mover.spans) - mover.closed
        rivers = {pair: name for pair, name in board.sides_of("river").items() if pair not in bridges}
        fords[board.grid.both_ways(rivers)] = True
        if mover.vehicle:
            costs[
                board.grid.both_ways(p for p, name in rivers.items() if name not in mover.shallow_rivers)
            ] = np.inf
        if not mover.crosses_border:
            costs[board.grid.both_ways(board.sides_of("border"))] = np.inf
        costs[(table < 0) | water[table] | water[:, None]] = np.inf
        return TerrainCosts(board.grid, costs, fords)


@lru_cache(maxsize=3)
def ground_tables(board: Board, heights: Heights, viewer: str | None) -> GroundTables:
    """Kept from game to game. Each viewer has its own, since what was asked of it tells where units were."""
    return GroundTables(board, heights)
