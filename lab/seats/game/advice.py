"""Advice: what the bot would do in the player's place, drawn for him to accept or ignore."""

from typing import NamedTuple

from lab.base.errors import IllegalOrderError
from lab.draw.directives import DirectivePainter, in_words
from lab.engine.directive_text import reason_text
from lab.engine.orders import DIRECT, Order
from lab.engine.view import View
from lab.scenario.directives import make_directive
from lab.seats.forms import Data
from lab.seats.game.selection import Selection
from lab.seats.notice import Notice

# With a running clock, advice stands for this many seconds of play. In turns, it is for one turn.
_STANDS_FOR = 30


class _Given(NamedTuple):
    side: str
    time: int
    orders: list[Order]
    entries: list[tuple[str, str]]
    graphics: list[Data]


class Advice:
    def __init__(self, selection: Selection, say: Notice) -> None:
        self._selection, self._say = selection, say
        self._given: _Given | None = None

    def _is_offered(self, view: View) -> bool:
        return bool(view.side and type(view.rules).carry_out and self._selection.can_order(view))

    def _standing(self, view: View) -> _Given | None:
        given, steps = self._given, 1 if view.rules.phases else _STANDS_FOR
        if not (
            given
            and self._is_offered(view)
            and given.side == view.side
            and 0 <= view.time - given.time < steps
        ):
            self._given = None
        return self._given

    def act(self, view: View, step: str) -> None:
        given, self._given = self._standing(view), None
        if step == "ask":
            self._ask(view)
        elif step == "accept":
            if given is None:
                raise IllegalOrderError("That advice is out of date. Ask again.")
            refused = self._selection.sender.give(given.orders)
            self._say(
                "The advice is now your orders." + "".join(f" {why}" for why in list(refused.values())[:1])
            )

    def _ask(self, view: View) -> None:
        if view.side is None or not self._is_offered(view):
            raise IllegalOrderError("Advice is for a side that can give orders now, from what it knows.")
        orders = [order for order in self._selection.sender.advice(view.side) if self._is_his(view, order)]
        if not orders:
            self._say("The general has nothing to advise just now.")
            return
        directives = []
        for order in (order for order in orders if order.kind == DIRECT and order.is_to_formation):
            options = dict(order.args)
            side, formation, kind = (options.pop(name) for name in ("side", "formation", "kind"))
            made = make_directive(view.board.grid, view.rules.setting.time_of, side, formation, kind, options)
            due = not (made.when or made.after) and (made.start or 0) <= view.time
            directives.append(made._replace(began=view.time if due else None))
        painter = DirectivePainter.of(view, directives)
        by_reason: dict[str, list[str]] = {}
        for each in directives:
            reason = reason_text(view.rules.setting, each)
            by_reason.setdefault(reason, []).append(in_words(view.rules, each, painter.members(each)))
        entries = [("\n".join(texts), reason) for reason, texts in by_reason.items()]
        if single := {order.unit for order in orders if order.unit}:
            entries.append((f"Orders of their own for {len(single)} unit{'s' * (len(single) > 1)}.", ""))
        self._selection.select([])
        self._given = _Given(view.side, view.time, orders, entries, painter.all(marked=True))

    def _is_his(self, view: View, order: Order) -> bool:
        chain, only = view.rules.setting.chain, self._selection.only
        if only is None:
            return True
        if order.kind == DIRECT and order.is_to_formation:
            return only in chain.upward(str(view.side), order.args["formation"])
        unit = view.piece(order.unit)
        return unit is not None and only in chain.of(unit)

    def parts(self, view: View) -> Data:
        """While it stands, its graphics take the place of the player's own."""
        if given := self._standing(view):
            return {"advice": {"entries": given.entries}, "graphics": [], "sketch": given.graphics}
        return {"advice": {"entries": []} if self._is_offered(view) else None}
