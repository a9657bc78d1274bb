"""One change to a game with commanders, on a copy of its state: orders, letters and reports on their way."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from lab.base.errors import IllegalOrderError
from lab.engine.commanders.chart import Chart, mailbox
from lab.engine.commanders.delays import centre, delay, headquarters
from lab.engine.commanders.knowledge import Knowledge, PartialView
from lab.engine.commanders.orders import for_subordinates, with_own_ids
from lab.engine.commanders.witnesses import phase_of
from lab.engine.commanders.words import directive_in, directive_words, order_words
from lab.engine.history import History
from lab.engine.orders import DIRECT, Order
from lab.engine.referee import Referee, Rulings
from lab.engine.state import Courier, Event, Hold, Report, State
from lab.engine.view import View
from lab.scenario.directives import Directive
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UMPIRE


class Change:
    """It gathers the `reports` and the `orders` of the moment that `state` will make."""

    def __init__(
        self,
        scenario: Scenario,
        history: History,
        referee: Referee,
        knowledge: Knowledge,
        state: State,
        opening: State,
    ) -> None:
        self._scenario, self._history, self._referee, self._knowledge = scenario, history, referee, knowledge
        self._rules, self._setting = referee.rules, referee.rules.setting
        self.state, self._opening = state, opening
        self.chart = Chart(self._setting, state.commanders, history.delegated)
        self.reports: list[Report] = []
        self.orders: list[Order] = []
        # By commander, the steps that his orders to his own troops will take.
        self.delays: dict[str, list[int]] = {}

    def _lens(self, player: str) -> Callable[[View, State], View]:
        """A player's orders are judged on what he knows, and to them the rest of his side stands fast."""

        def is_his(unit: Any) -> bool:
            return self.chart.player_of_unit(unit) == player

        def lens(view: View, state: State) -> View:
            if state.friction and player in state.commanders:
                view = self._knowledge.narrowed(view, state, player)
            others = (u for u in view.known.units.values() if u.side == view.side and not is_his(u))
            view.known.held_units |= {unit.id: Hold(unit.side, "") for unit in others}
            return PartialView(view, view.rules, view.known, is_his)

        return lens

    @contextmanager
    def _as(self, player: str, state: State) -> Iterator[Referee]:
        """Meanwhile `state` holds only his directives, so that his replace nobody else's."""
        units = self._scenario.units | state.units
        others = {
            k: d for k, d in state.directives.items() if self.chart.player_of_directive(d, units) != player
        }
        state.directives = {key: each for key, each in state.directives.items() if key not in others}
        yield self._referee.through(self._lens(player))
        for key, directive in state.directives.items():
            free = next(name for n in count() if (name := key + "′" * n) not in others)
            others[free] = directive if free == key else directive._replace(id=free)
        state.directives = others

    def judge(self, player: str, orders: Sequence[Order], state: State, *, at_once: bool = False) -> Rulings:
        """Carry orders into `state`. With `at_once`, formations act on their new directives."""
        side = player.partition("/")[0]
        with self._as(player, state) as referee:
            view = referee.view(state, self._opening, side)

            def side_of(unit_id: str) -> str:
                if view.piece(unit_id) is None:
                    raise IllegalOrderError("That unit is not in play, or is not yours to order.")
                return view.own(unit_id).side

            rulings = referee.give(state, self._opening, orders, side_of, side)
            if at_once and any(order.is_to_formation for order in rulings.accepted):
                rulings = rulings.with_all(referee.carry_out(state, self._opening, side)._replace(refused={}))
        return self._told(player, rulings)

    def _told(self, player: str, rulings: Rulings) -> Rulings:
        """Under friction, a directive is in its commander's log. A bot's is in no person's."""
        reports = []
        for event, to in rulings.reports:
            name = ""
            if self.state.friction and event.kind == "directive":
                name = self.chart.of_formation(event.data["side"], event.data["formation"])
            is_his = name and (name == player or not self.state.commanders[name].player)
            reports.append(Report(event, (*to, name) if is_his else to))
        return rulings._replace(reports=reports)

    def keep(self, rulings: Rulings) -> None:
        self.reports += rulings.reports
        self.orders += rulings.accepted

    def carry_out(self, only: str | None = None) -> None:
        """Every player's formations act on their directives."""
        state, units = self.state, self._scenario.units | self.state.units
        players = {self.chart.player_of_directive(each, units) for each in state.directives.values()}
        for player in sorted(players):
            with self._as(player, state) as referee:
                self.keep(self._told(player, referee.carry_out(state, self._opening, only)))

    def send(self, name: str, orders: Sequence[Order]) -> dict[str, IllegalOrderError]:
        """A commander's orders set out: to his own troops, and as letters to his subordinates."""
        units, own, refused = self._scenario.units | self.state.units, [], dict[str, IllegalOrderError]()
        for order in with_own_ids(self.state, name, orders):
            if not (order.is_to_formation and order.kind == DIRECT):
                own.append(order)
                continue
            directive = directive_in(self._setting, order.args)
            above = self.chart.line(self.chart.of_formation(directive.side, directive.formation))
            if name not in above:
                refused[directive.formation] = IllegalOrderError("That formation is not yours to direct.")
                continue
            for receiver, part in for_subordinates(self._setting, self.chart, name, directive, units).items():
                if receiver == name:
                    own.append(_order_for(part))
                else:
                    self.direct(name, receiver, part)
        # Refusals come at once, since they are judged on what he knows.
        trial = self.judge(name, own, self.state.copy()) if own else Rulings([], {}, [])
        if trial.accepted:
            names = {key: unit.name for key, unit in units.items()}
            self._note(name, "order", order_words(self._rules, trial.accepted, names))
        by_delay: dict[int, list[Order]] = {}
        start = self.position_of(name) if self.state.friction else None
        for order in trial.accepted:
            by_delay.setdefault(self._delay(start, self._place_of(name, order)), []).append(order)
        for steps, batch in sorted(by_delay.items()):
            self.delays.setdefault(name, []).append(steps)
            self._post("orders", name, name, steps, {"orders": list(map(_plain, batch))})
        return refused | trial.refused

    def direct(self, sender: str, receiver: str, directive: Directive) -> None:
        words = directive_words(self._rules, directive)
        self.write(sender, receiver, words, directive=_plain(_order_for(directive))[2])

    def write(self, sender: str, receiver: str, text: str, *, false: bool | None = None, **more: Any) -> None:
        """With `false` it is the umpire's, in the name of `sender` or of nobody. Only he can tell."""
        state = self.state
        riders = [self.position_of(name) for name in (sender, receiver) if name in state.commanders]
        steps = self._delay(*riders) if len(riders) == 2 else 0
        letter = {"from": sender, "to": receiver, "text": text, "sent": state.time, **more}
        if false is None:
            self._note(sender, "sent", text, letter)
        source = self.chart.title(sender, with_side=True)
        reader = self.chart.title(receiver, with_side=True, in_sentence=True)
        mark = {None: "", True: "Your false report. ", False: "Your true report. "}[false]
        self._tell(UMPIRE, "letter", f"{mark}{source}, to {reader}: {text}", {**letter, "false": false})
        if receiver != UMPIRE:
            self._post("letter", sender, receiver, steps, letter)

    def position_of(self, name: str) -> int | None:
        """Where a commander is or, once he has no troops, last was."""
        side, below = self.state.commanders[name].side, self.chart.under(name)
        troops = [(self.chart.of_unit(u), u) for u in self.state.units.values() if u.side == side]
        here = headquarters(
            self._setting, [u for his, u in troops if his == name], [u for his, u in troops if his in below]
        )
        return self.state.commanders[name].at if here is None else here

    def _place_of(self, name: str, order: Order) -> int | None:
        """Where an order has to go. Troops are placed before the battle, with no couriers."""
        state, args = self.state, order.args
        if not state.friction or any(t.name == order.kind and t.setup_only for t in self._rules.order_types):
            return None
        if not order.is_to_formation:
            return state.units[order.unit].at if order.unit in state.units else None
        about = args if "id" not in args or order.kind == DIRECT else state.directives[args["id"]]._asdict()
        own = [unit for unit in state.units.values() if self.chart.of_unit(unit) == name]
        if about.get("units"):
            return centre(self._setting, [unit for unit in own if unit.id in about["units"]])
        return centre(
            self._setting, self._setting.chain.members(own, args["side"], about.get("formation", ""))
        )

    def _delay(self, start: int | None, end: int | None) -> int:
        friction = self.state.friction.get("on")
        return delay(self._setting, friction.km_per_hour, start, end) if friction else 0

    def _post(self, kind: Any, sender: str, receiver: str, steps: int, load: dict[str, Any]) -> None:
        courier = Courier(kind, sender, receiver, self.state.time + steps, load)
        if steps:
            keys = (f"{self._history.position + 1:07}/{n:04}" for n in count())
            self.state.couriers[next(key for key in keys if key not in self.state.couriers)] = courier
        else:
            self._deliver(courier)

    def arrive(self) -> None:
        """Between steps, the couriers that are due."""
        for key, courier in sorted(self.state.couriers.items()):
            if courier.due <= self.state.time:
                del self.state.couriers[key]
                self._deliver(courier)

    def report(self) -> None:
        """Each subordinate sends word of how things stand, the lowest first so that it can be passed on."""
        table = self.state.commanders
        places = {name: self.position_of(name) for name in table}
        for name in sorted(table, key=lambda name: (-len(self.chart.line(name)), name)):
            table[name] = table[name]._replace(at=places[name])
            if above := self.chart.superior(name):
                steps = self._delay(places[name], places[above])
                self._post("report", name, above, steps, {"position": self._history.position + 1})

    def _deliver(self, courier: Courier) -> None:
        name, load = courier.receiver, courier.load
        if courier.kind == "report":
            self._read_report(courier.sender, name, load["position"])
        elif courier.kind == "orders":
            orders = [Order(unit, kind, **args) for unit, kind, args in load["orders"]]
            rulings = self.judge(name, orders, self.state, at_once=True)
            self.keep(rulings)
            for refusal in list(rulings.refused.values())[:1]:
                self._note(name, "failed", f"An order came too late. {refusal}")
        else:
            self._note(name, "received", load["text"], load)
            commander = self.state.commanders[name]
            if "directive" in load and not commander.player:
                self.state.commanders[name] = commander._replace(obeys=True)
                self.send(name, [Order("", DIRECT, **load["directive"])])

    def _read_report(self, sender: str, receiver: str, position: int) -> None:
        """It tells of all that he learnt since the last one to arrive."""
        commander, moments = self.state.commanders[sender], self._history.moments
        if commander.reported is None or position <= commander.reported:
            return
        self.state.commanders[sender] = commander._replace(reported=position)
        end = min(position, self._history.position) + 1
        news = [report for moment in moments[commander.reported + 1 : end] for report in moment.reports]
        for event, to in news + (list(self.reports) if position >= end else []):
            if sender in to and receiver not in to:
                lead = f"{self.chart.title(sender)} reports, from {self._rules.clock(event.time)}: "
                relayed = event.kind == "report"
                data = dict(event.data) if relayed else {"of": event.kind}
                self._tell(receiver, "report", lead * (not relayed) + event.text, data, event.hex)

    def obey(self, name: str, index: int, directive: dict[str, Any]) -> dict[str, IllegalOrderError]:
        """A commander carries out the directive that is at `index` in his mail."""
        refused = self.send(name, [Order("", DIRECT, **directive)])
        if not refused:
            self._note(name, "obeyed", "", {"letter": index})
        return refused

    def _note(self, name: str, kind: str, text: str, data: dict[str, Any] | None = None) -> None:
        self._tell(mailbox(name), kind, text, data or {})

    def _tell(self, viewer: str, kind: str, text: str, data: dict[str, Any], at: str | None = None) -> None:
        event = Event(
            self.state.time, kind, text, data, at or data.get("at"), phase_of(self._rules, self.state)
        )
        self.reports.append(Report(event, (viewer,)))


def _order_for(directive: Directive) -> Order:
    return Order.direct(directive.side, directive.formation, directive.kind, **directive.arguments())


def _plain(order: Order) -> Any:
    """As a save gives it back."""
    return json.loads(json.dumps([order.unit, order.kind, order.args]))
