"""How a student's mission stands, and the route that his formation took."""

import math

import numpy as np

from lab.base.records import Record
from lab.engine.game import Game
from lab.lessons.debrief import Goal

# A route gains a point when the formation has moved this many hexes.
_SHORTEST_LEG = 0.5


class Result(Record):
    """`route` is on the board's plane. `journal_bytes` tells whether the game has gone on since."""

    over: bool
    met: bool
    clock: str
    lost: int
    strength: int
    route: tuple[tuple[float, float], ...]
    journal_bytes: int = 0


class Follower:
    """It reads each moment of a mission once. A student's game has one branch, and only goes forward."""

    def __init__(self, game: Game) -> None:
        assert game.scenario.mission is not None
        self._game, self._mission = game, game.scenario.mission
        self._goal = Goal.of(self._mission, game.view_at(0, self._mission.side))
        self._state, self._read = game.rules.state_type(), 0
        self._route: list[tuple[float, float]] = []
        self._left = self._goal.whole

    def result(self) -> Result:
        game, mission, grid = self._game, self._mission, self._game.scenario.board.grid
        for moment in game.history.moments[self._read :]:
            moment.apply_to(self._state)
            own = (mission.side, mission.formation)
            units = [unit for unit in self._state.units.values() if (unit.side, unit.formation) == own]
            self._left = sum(unit.strength for unit in units)
            if placed := [unit for unit in units if unit.at is not None and unit.strength]:
                centres = grid.centres[[unit.at for unit in placed]]
                x, y = np.average(centres, axis=0, weights=[u.strength for u in placed]).round(2).tolist()
                if not self._route or math.dist(self._route[-1], (x, y)) >= _SHORTEST_LEG * grid.hex_km:
                    self._route.append((x, y))
        self._read = len(game.history.moments)
        return Result(
            over=game.outcome is not None,
            met=game.outcome is not None and self._goal.achieved(game.view(mission.side)),
            clock=game.rules.clock(game.time),
            lost=max(0, self._goal.whole - self._left),
            strength=self._goal.whole,
            route=tuple(self._route),
        )
