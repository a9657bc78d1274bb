"""Carrying orders into a state, each judged on what its side knows by then."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from lab.core.errors import IllegalOrderError
from lab.core.orders import Order
from lab.core.ruleset import RuleSet
from lab.core.state import Report, State
from lab.core.view import View


@dataclass
class Docket:
    """The orders that `state` has taken so far, and what they reported. `look` gives a side's view."""

    rules: RuleSet[Any]
    state: State
    look: Callable[[State, str], View]
    orders: list[Order] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)

    def obey(self, side: str, order: Order) -> None:
        self._obey(self.look(self.state, side), order)

    def obey_legal(self, side: str, orders: Sequence[Order]) -> None:
        """Obey a bot. Its illegal orders are refused like anyone's, and the game goes on."""
        if orders and not self._obey_plain(side, orders):
            for order in orders:
                with suppress(IllegalOrderError):
                    self.obey(side, order)

    def _obey(self, view: View, order: Order) -> None:
        order = view.check(order)
        self.reports += self.rules.obey(self.state, order, view.rules.preview(view.known, order))
        self.orders.append(order)

    def _obey_plain(self, side: str, orders: Sequence[Order]) -> bool:
        """Obey orders that each change only their own unit, where it stands. If any does more, obey none.

        Nearly all orders are such, and what the side knows need not be worked out again after each.
        """
        trial, view = Docket(self.rules, self.state.copy(), self.look), self.look(self.state, side)
        known = view.known.units
        for order in orders:
            with suppress(IllegalOrderError):
                trial._obey(view, order)
                old, new = known.get(order.unit), trial.state.units.get(order.unit)
                if trial.reports or old is None or new is None or old.at != new.at:
                    return False
                known[order.unit] = new
        changed = {order.unit: known[order.unit] for order in trial.orders}
        if trial.state != replace(self.state, units=self.state.units | changed):
            return False
        self.state.units.update(changed)
        self.orders += trial.orders
        return True
