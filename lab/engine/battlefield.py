"""What any rule set needs of its setting: look-ups, paths and reports."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lab.board.hexes import Floats
from lab.board.routes import Search, StepCosts, route_through
from lab.engine.state import Event, Report
from lab.scenario.setting import UMPIRE, Setting

_LEAST_STEP = 1e-5
# In a simulation, this stands for any report: that something happened still matters to some rules.
UNTOLD = Report(Event(0, "", "", {}), ())


class Battlefield:
    """Costs are arrays with a row a cell and a column a direction, infinite where there is no step."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.board = setting.board
        self.grid = setting.board.grid
        # Sorted, so that nothing depends on which side a scenario lists first.
        self.sides = tuple(sorted(setting.sides))
        self.enemy = dict(zip(self.sides, reversed(self.sides), strict=True))
        self.terrain: list[str] = [self.board.terrain_names[code] for code in self.board.terrain.tolist()]
        self.water = self.board.terrain_mask("water")
        self.objectives = {side: self.sites("objective", side) for side in self.sides}

    def sites(self, kind: str, side: str) -> list[int]:
        """Those of the whole side, and not of one contingent."""
        sites = self.setting.sites
        return [self.grid.cell(s.at) for s in sites if s.kind == kind and s.side == side and not s.contingent]

    def all_sources(self, side: str) -> list[int]:
        """A side's sources of supply, with those of its contingents."""
        return [self.grid.cell(s.at) for s in self.setting.sites if s.kind == "supply" and s.side == side]

    def steps(self, a: int, b: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """The index, into costs, of the steps both ways between two neighbours."""
        direction = self.direction(a, b)
        return (a, b), (direction, (direction + 3) % 6)

    def direction(self, a: int, b: int) -> int:
        return int(self.grid.neighbour_table[a].tolist().index(b))

    def on_land(self, costs: Floats) -> Floats:
        table = self.grid.neighbour_table
        return np.where((table < 0) | self.water[table] | self.water[:, None], np.inf, costs)

    def graph(self, costs: Floats) -> csr_array:
        return StepCosts(self.grid, costs).graph

    def cheapest(self, costs: Floats, start: int, stops: Sequence[int]) -> tuple[int, ...] | None:
        """The cheapest way from `start`, itself left out, through each stop. None if there is none."""
        # A route is traced back down its costs, so no step may be free.
        board = StepCosts(self.grid, np.maximum(costs, _LEAST_STEP))
        return route_through(self.grid, start, stops, board.steps, float(board.table.min()), board)

    def onward(self, cell: int) -> Iterable[int]:
        """The neighbours that can be reached over land."""
        return [n for n in self.grid.neighbours[cell] if not self.water[n]]

    def nearest(
        self,
        start: int,
        wanted: Callable[[int], bool],
        passable: Callable[[int], bool] = lambda cell: True,
        onward: Callable[[int], Iterable[int]] | None = None,
    ) -> list[int] | None:
        """The fewest steps over land from `start`, itself left out, to a wanted hex."""
        around = onward or self.onward
        search = Search({start: 0}, lambda cell: dict.fromkeys(filter(passable, around(cell)), 1))
        return next((search.way_to(cell) for cell, _ in search if wanted(cell)), None)

    def nearest_over_water(self, side: str, start: int, wanted: Callable[[int], bool]) -> int | None:
        """For a unit that has no way over land. Of equals it is the nearest to the side's edge."""
        grid = self.grid
        depth, away = grid.depth(self.setting.sides[side].edge), grid.distances(start, np.arange(grid.size))
        return next(filter(wanted, map(int, np.lexsort((depth, away)))), None)

    def report(
        self, time: int, kind: str, text: str, at: int | None, to: tuple[str, ...], /, **data: Any
    ) -> Report:
        """An event for the sides in `to`, and the umpire."""
        if self.setting.quiet:
            return UNTOLD
        return Report(
            Event(time, kind, text, data, None if at is None else self.grid.label(at)), (*to, UMPIRE)
        )

    def news(self, time: int, kind: str, text: str, at: int | None, side: str, /, **data: Any) -> Report:
        """What one side finds out. The umpire has the event itself, and needs no news of it."""
        return self.report(time, kind, text, at, (), **data)._replace(to=(side,))

    def verdict(self, time: int, winner: str | None, reason: str) -> Report:
        result = f"{self.setting.sides[winner].name} won" if winner else "The game is drawn"
        if self.setting.mission:
            # It is a part of a battle, cut short, and is judged by its goal.
            result = "The mission is over"
        return self.report(time, "outcome", f"{reason}. {result}.", None, self.sides, winner=winner)
