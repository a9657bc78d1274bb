"""How far a learner has got. It is read from the history, so it follows a save, a rewind or a branch."""

from collections.abc import Sequence

from lab.engine.game import Game
from lab.engine.moments import Moment
from lab.engine.orders import DIRECT, Order
from lab.engine.state import Piece
from lab.scenario.events import troops
from lab.scenario.guide import GuideStep

# In hexes: how near troops must come to a place, and how far from it an order may be aimed.
_NEAR, _MISS = 3, 1


class Progress:
    """`index` is the step to do. Only the side's own units, orders and events are read."""

    def __init__(self, game: Game, side: str, steps: Sequence[GuideStep]) -> None:
        self._game, self._side, self._steps = game, side, steps
        scenario = game.scenario
        own = [unit for unit in scenario.units.values() if unit.side == side]
        self._own = {unit.id for unit in own}
        self.troops = [
            {unit.id for unit in troops(scenario.chain, own, side, step.troops)} or self._own
            for step in steps
        ]
        # The steps that were passed and not done, each with how many moments had gone by.
        self._passed: dict[int, int] = {}
        self._start_over()

    def _start_over(self) -> None:
        self.index, self._read = 0, 0
        self._last: Moment | None = None
        self._units: dict[str, Piece] = {}
        # Since the last spell of play, so that orders may be given in any sequence.
        self._orders: list[Order] = []
        self._began, self._fought, self._moved_on = self._game.scenario.start_time, False, False

    def pass_step(self) -> None:
        self._passed[self.index] = self._read
        self._advance()

    def catch_up(self) -> None:
        moments, end = self._game.history.moments, self._game.history.position + 1
        if end < self._read or (self._read and moments[self._read - 1] is not self._last):
            self._start_over()
        for moment in moments[self._read : end]:
            self._take(moment)
            self._advance()

    def _take(self, moment: Moment) -> None:
        self._last, self._read = moment, self._read + 1
        for key, unit in moment.changes.get("units", {}).items():
            if unit is None:
                self._units.pop(key, None)
            elif key in self._own:
                self._units[key] = unit
        own = [o for o in moment.orders if o.unit in self._own or o.args.get("side") == self._side]
        self._orders += own
        self._moved_on |= bool(own) or moment.time > self._began
        fights = self._game.rules.combat_events
        self._fought |= any(event.kind in fights and self._side in to for event, to in moment.reports)

    def _advance(self) -> None:
        while self._last and self.index < len(self._steps) and self._is_done(self._last):
            if self._steps[self.index].kind == "play":
                self._orders = []
            self.index += 1
            self._began, self._fought, self._moved_on = self._last.time, False, False

    def _is_done(self, now: Moment) -> bool:
        step, ids = self._steps[self.index], self.troops[self.index]
        if self._passed.get(self.index, self._read + 1) <= self._read:
            return True
        if step.kind == "read":
            return self._moved_on
        if self._is_overtaken(now):
            return True
        if step.is_command:
            return any(self._obeys(order, step, ids) for order in self._orders)
        spent = step.lasts is not None and now.time >= self._began + step.lasts
        return not now.phase and (spent or self._has_come_about(self.index))

    def _is_overtaken(self, now: Moment) -> bool:
        """Whoever has taken a place in his own way needs none of the steps that lead there."""
        later = (i for i in range(self.index + 1, len(self._steps)) if self._steps[i].until == "taken")
        return not now.phase and any(map(self._has_come_about, later))

    def _has_come_about(self, index: int) -> bool:
        step, grid = self._steps[index], self._game.scenario.board.grid
        if step.until in ("end", "fight") or step.at is None:
            return step.until == "fight" and self._fought
        cells = [u.at for key, u in self._units.items() if key in self.troops[index] and u.at is not None]
        if step.until == "taken":
            return grid.cell(step.at) in cells
        return 2 * sum(grid.distance(grid.cell(step.at), cell) <= _NEAR for cell in cells) >= len(cells)

    def _obeys(self, order: Order, step: GuideStep, ids: set[str]) -> bool:
        if step.kind == "directive":
            wanted = (DIRECT, step.troops, step.order)
            if (order.kind, order.args.get("formation"), order.args.get("kind")) != wanted:
                return False
            hexes = order.args.get("line") or [order.args.get("to")]
        else:
            order_type = next((t for t in self._game.rules.order_types if t.name == order.kind), None)
            if order.unit not in ids or order_type is None:
                return False
            value = order.args.get(str(order_type.argument))
            if (value if order_type.choices else order.kind) != step.order:
                return False
            hexes = [value] if order_type.argument and not order_type.choices else []
        if step.at is None or not hexes:
            return True
        grid = self._game.scenario.board.grid
        return any(grid.distance(grid.cell(step.at), grid.cell(at)) <= _MISS for at in hexes if at)
