"""What a bot can ask about its view, under any rules."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from lab.base.errors import BadInputError, IllegalOrderError
from lab.board.hexes import Cells, Mask
from lab.board.routes import Search
from lab.engine.display import Odds
from lab.engine.state import Piece
from lab.engine.view import View


class Staff:
    """Travel times, reach, odds and supply, worked out by the rules themselves on what one side knows.

    A hex here is a cell, as in a unit's `at`. `grid.hex(cell)` gives it as an order takes it. Times are in
    the game's steps. Each shipped rule set has a subclass that answers more.
    """

    def __init__(self, view: View) -> None:
        if not isinstance(view, View) or view.side is None:
            raise BadInputError("A staff serves one side. Give it that side's view.")
        self.view, self.setting, self.grid = view, view.rules.setting, view.board.grid
        self.side: str = view.side
        self.enemy: str = next(side for side in self.setting.sides if side != view.side)
        self.distance = self.grid.distance
        self._supply: dict[str, Mask] = {}

    @cached_property
    def enemy_cells(self) -> frozenset[int]:
        """Where enemies are in sight."""
        return frozenset(u.at for u in self.view.pieces if u.side == self.enemy and u.at is not None)

    def travel_time(self, unit: Piece, cell: int) -> float:
        """How long an own unit would march to a hex if ordered now. Infinite if it would not arrive."""
        march = next(
            (t for t in self.view.rules.order_types if t.drag == "route" and unit.kind in t.kinds), None
        )
        if unit.at == cell or march is None:
            return 0 if unit.at == cell else math.inf
        try:
            preview = self.view.preview(unit.id, march.name, **{str(march.argument): self.grid.hex(cell)})
        except IllegalOrderError:
            return math.inf
        if preview.route[-1:] != (cell,) or not self.enemy_cells.isdisjoint(preview.route):
            return math.inf
        return len(preview.route) if preview.arrival is None else preview.arrival - self.view.time

    def reach(self, unit: Piece, time: float = math.inf) -> dict[int, float]:
        """Where any known unit could get to within a time, and when, if only the ground slowed it."""
        if unit.at is None:
            return {}
        return dict(
            iter(Search({unit.at: 0.0}, self.view.rules.step_times(self.view.known, unit), limit=time))
        )

    def fire_reach(self, unit: Piece) -> Iterable[int]:
        """The hexes that any known unit could attack from where it stands."""
        return self.view.rules.fire_reach(self.view.known, unit)

    def odds(self, units: Sequence[Piece], cell: int) -> Odds:
        """The chances of an attack on a hex. A record may be a copy, with `at` where the unit would stand."""
        return self.view.rules.odds(self.view.known, units, cell)

    def in_supply(self, side: str, cell: int) -> bool:
        """Whether a unit of either side would be in supply on a hex, as far as this side knows."""
        if side not in self._supply:
            self._supply[side] = self.view.rules.supply(self.view.known, side)
        return bool(self._supply[side][cell])

    def distances(self, these: Sequence[int] | Cells, those: Sequence[int] | Cells) -> Cells:
        """In hexes, with a row for each of `these`."""
        return self.grid.distance_table(these, those)
