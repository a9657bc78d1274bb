"""Between a true state and the sides: what each of them knows, and which of their orders stand."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from lab.base.errors import IllegalOrderError, unknown
from lab.engine.dice import Dice
from lab.engine.directives import Directives
from lab.engine.events import Events
from lab.engine.orders import Order, Preview
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event, Report, State
from lab.engine.view import View
from lab.scenario.setting import UMPIRE, Setting


class Rulings(NamedTuple):
    accepted: list[Order]
    refused: dict[str, IllegalOrderError]
    reports: list[Report]

    def with_all(self, more: "Rulings") -> "Rulings":
        return Rulings(
            self.accepted + more.accepted, self.refused | more.refused, self.reports + more.reports
        )


def _side_in(view: View, unit_id: str) -> str:
    return view.own(unit_id).side


class Referee:
    """`rules` run the true state. Each side has rules of its own, whose caches hold only what it knows."""

    def __init__(self, rules_type: type[RuleSet[Any]], setting: Setting) -> None:
        self.rules = rules_type(setting)
        self._side_rules = {side: rules_type(setting.known_to(side)) for side in setting.sides}
        self.events = Events(self.rules, self._known)
        self._carry_out = rules_type.carry_out
        self._lens: Callable[[View, State], View] | None = None
        self._setup_orders = {
            order_type.name for order_type in rules_type.order_types if order_type.setup_only
        }

    def through(self, lens: Callable[[View, State], View]) -> "Referee":
        """One that judges a side's orders on what `lens` makes of its view."""
        twin = copy.copy(self)
        twin._lens = lens
        return twin

    def is_setting_up(self, state: State) -> bool:
        setting = self.rules.setting
        at_start = state.time == setting.start_time and not state.phase
        return at_start and bool(self._setup_orders) and not setting.mission

    def bots_think(self, state: State) -> bool:
        return not state.phase and (state.time - self.rules.setting.start_time) % self.rules.bot_interval == 0

    def view(self, state: State, opening: State, side: str | None, events: Sequence[Event] = ()) -> View:
        """`opening` is the state as it was before either side began to set up."""
        if side is not None and (not isinstance(side, str) or side not in self._side_rules):
            raise unknown("side", side, self._side_rules)
        if self.is_setting_up(state):
            state = self._during_setup(state, opening, side)
        if side is None:
            view = View(self.rules, state.copy(), None, events, {})
            view.verdict = self.verdict(state)
            return view
        rules = self._side_rules[side]
        view = View(rules, self._known(state, side), side, events, rules.setting.plans.get(side, {}))
        view.verdict = self.verdict(state)
        if self._carry_out:
            view.known.directives = {key: d for key, d in state.directives.items() if d.side == side}
            if state.outcome:
                view.enemy_directives = [d for _, d in sorted(state.directives.items()) if d.side != side]
        return self._lens(view, state) if self._lens else view

    def verdict(self, state: State) -> str:
        return self.rules.verdict(state) if state.outcome and state.outcome.winner else ""

    def _with_verdict(self, state: State, reports: list[Report]) -> list[Report]:
        """A mission is judged by its goal, so its log names no victory."""
        if not (verdict := self.verdict(state)) or self.rules.setting.mission:
            return reports
        return [
            Report(event._replace(text=f"{event.text} The victory is {verdict}."), to)
            if event.kind == "outcome"
            else Report(event, to)
            for event, to in reports
        ]

    def _known(self, state: State, side: str) -> State:
        known: State = self.rules.known(state, side)
        self.events.share(state, known, side)
        return known

    def _during_setup(self, state: State, opening: State, side: str | None) -> State:
        """A side sets up among the enemies that it saw at first, so that no placing is a reconnaissance.

        The true state is refreshed only as the clock starts, and so remembers no hex that was merely tried.
        """
        shown = state.copy()
        if side is not None:
            first = self._known(opening, side)
            hidden = opening.units.keys() - first.units.keys()
            # With fog, even a board that is all in sight must not tell that nobody hides on it.
            foggy = getattr(self.rules.setting.params, "fog", False)
            if foggy or hidden or not self._side_rules[side].visible(first, side).all():
                own = {key: unit for key, unit in state.units.items() if unit.side == side}
                seen = {key: u for key, u in opening.units.items() if u.side != side and key not in hidden}
                shown.units = own | seen
        self.rules.refresh(shown)
        return shown

    def advance(self, state: State, dice: Dice) -> list[Report]:
        if self.is_setting_up(state):
            self.rules.refresh(state)
        return self._with_verdict(state, self.events.advance(state, dice))

    def give(
        self,
        state: State,
        opening: State,
        orders: Iterable[Order],
        side_of: Callable[[str], str],
        giver: str | None = None,
    ) -> Rulings:
        """Carry orders into `state`: those to formations first, so that an order to a unit overrides them.

        `side_of` gives the side of a unit by its id, or raises the reason why it takes no orders. `giver` is
        the side that gives them, or None for one who may order both.
        """
        orders = list(orders)
        rulings, tables = Rulings([], {}, []), dict[str, Directives]()

        def directives(side: str) -> Directives:
            if side not in tables:
                tables[side] = Directives(self.rules, state, self.view(state, opening, side).known, side)
            return tables[side]

        for order in (order for order in orders if order.is_to_formation):
            try:
                rulings.accepted.append(directives(self._directing(order, giver)).obey(order))
            except IllegalOrderError as refusal:
                rulings.refused[str(order.args.get("formation", ""))] = refusal
        rulings.reports.extend(report for table in tables.values() for report in table.reports)
        to_units = self._give(state, opening, [o for o in orders if not o.is_to_formation], side_of)
        ordered = {order.unit for order in to_units.accepted if order.kind not in self._setup_orders}
        for side in self._directed(state) if ordered else ():
            directives(side).detach(ordered)
        return rulings.with_all(to_units)

    def _directing(self, order: Order, giver: str | None) -> str:
        side = order.args.get("side")
        if not isinstance(side, str) or side not in self._side_rules:
            raise unknown("side", side, self._side_rules)
        if not self._carry_out:
            raise IllegalOrderError("These rules take no directives. Give orders to units.")
        if giver not in (None, side):
            raise IllegalOrderError("That formation is not yours to direct.")
        return side

    def _directed(self, state: State) -> list[str]:
        return sorted({each.side for each in state.directives.values()}) if self._carry_out else []

    def carry_out(self, state: State, opening: State, only: str | None = None) -> Rulings:
        """The formations of both sides, or of `only` one, give the orders that their directives call for."""
        rulings, views, rules = Rulings([], {}, []), dict[str, View](), self.rules
        is_due = (state.time - rules.setting.start_time) % (
            rules.bot_interval * rules.carry_out_interval
        ) == 0
        for side in (side for side in self._directed(state) if only in (None, side)):
            view = self.view(state, opening, side)
            directives = Directives(self.rules, state, view.known, side)
            directives.update()
            rulings.reports.extend(directives.reports)
            view.known.directives = {key: d for key, d in state.directives.items() if d.side == side}
            if only or is_due or any(each.began == state.time for each in view.directives):
                views[side] = view
        for view in views.values():
            assert self._carry_out is not None
            orders = self._carry_out(view).orders
            rulings = rulings.with_all(self._give(state, opening, orders, partial(_side_in, view)))
        return rulings

    def _give(
        self, state: State, opening: State, orders: Iterable[Order], side_of: Callable[[str], str]
    ) -> Rulings:
        """Orders to units, each judged on what its side knows by then."""
        rulings, views = Rulings([], {}, []), dict[str, View]()
        # What a side knows is costly to work out, and an ordinary order changes only its unit's record.
        ordinary = type(self.rules).obey is RuleSet.obey
        for order in orders:
            try:
                side = side_of(order.unit)
                view = views[side] = views.get(side) or self.view(state, opening, side)
                order = view.check(order)
                if ordinary:
                    preview = Preview(view.rules.ordered(view.known, order), "")
                else:
                    preview = view.rules.preview(view.known, order)
            except IllegalOrderError as refusal:
                rulings.refused[order.unit] = refusal
                continue
            placing = order.kind in self._setup_orders
            moved = order.unit in state.units and state.units[order.unit].at != preview.unit.at
            reports = self.rules.obey(state, order, preview)
            rulings.reports.extend(Report(r.event, (UMPIRE,)) if placing else r for r in reports)
            rulings.accepted.append(order)
            if ordinary and (placing or not moved):
                view.rules.obey(view.known, order, preview)
            else:
                views.clear()
        return rulings
