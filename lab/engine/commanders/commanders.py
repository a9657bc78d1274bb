"""`game.commanders`: appointing people, and carrying their orders and letters. All of it is recorded."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from lab.base.errors import BadInputError, IllegalOrderError, unknown
from lab.board.hexes import HexLike
from lab.engine.bots import default_bot
from lab.engine.commanders.bots import SeatBots, share
from lab.engine.commanders.change import Change
from lab.engine.commanders.chart import Chart, commander_name, mailbox
from lab.engine.commanders.knowledge import CommanderView, Knowledge
from lab.engine.commanders.orders import for_subordinates
from lab.engine.commanders.witnesses import Witnesses, with_public
from lab.engine.delegation import TAKE_BACK
from lab.engine.dice import Dice
from lab.engine.edits import has_edit, opening_at
from lab.engine.history import History
from lab.engine.orders import DIRECT, Order, orders_in
from lab.engine.referee import Referee, Rulings
from lab.engine.ruleset import RuleSet
from lab.engine.state import Commander, Friction, Report, State
from lab.engine.view import View
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UMPIRE

MAX_LETTER = 500
MAX_LETTERS = 2_000
MAX_ON_THE_WAY = 500


class _Game(Protocol):
    scenario: Scenario
    rules: RuleSet[Any]
    history: History
    listeners: list[Callable[[], None]]

    def view(self, side: str | None = None) -> View: ...


class Sent(NamedTuple):
    """The refusals by unit, the steps that orders to his own troops will take, and who gets letters."""

    refused: dict[str, IllegalOrderError]
    delays: list[int]
    receivers: list[str]


class Commanders:
    def __init__(self, game: Any, referee: Referee, opening: Callable[[], State]) -> None:
        self._game: _Game = game
        self._referee, self._opening, self._bots = referee, opening, SeatBots(game)
        self.knowledge = Knowledge(referee)
        # What each one's own troops knew at the last change, and the moment that it made.
        self._seen: tuple[object, dict[str, CommanderView]] = None, {}

    @property
    def chart(self) -> Chart:
        history = self._game.history
        return Chart(self._game.rules.setting, history.state.commanders, history.delegated)

    @property
    def players(self) -> dict[str, str]:
        return {name: each.player for name, each in self._game.history.state.commanders.items()}

    @property
    def km_per_hour(self) -> float | None:
        """A courier's speed, if there is friction."""
        friction = self._game.history.state.friction.get("on")
        return friction.km_per_hour if friction else None

    def view_at(self, position: int, state: State, name: str) -> View:
        """As `game.view_at`, given the `state` there. It is quick, since it has no log."""
        history = self._game.history
        opening = opening_at(history.moments, position) if self._referee.is_setting_up(state) else state
        mail = [event for event in history.events.get(mailbox(name), ()) if event.time <= state.time]
        return self.knowledge.view(
            history.moments, state, opening, name, lambda viewer: mail if viewer == mailbox(name) else ()
        )

    def appoint(self, players: Mapping[str, str], km_per_hour: float | None = None) -> None:
        """Name the commanders, each with his player or "" for the bot. A courier's speed means friction."""
        scenario = self._game.scenario
        for name in players:
            side, _, formation = name.partition("/")
            names = ["", *scenario.chain.names(scenario.units.values(), side)]
            if side not in scenario.sides or formation not in names:
                raise unknown("commander", name, (commander_name(side, each) for each in names))
        wanted = dict.fromkeys(map(commander_name, scenario.sides), "") | {**players}
        if (wanted, km_per_hour) != (self.players, self.km_per_hour) or not self._game.history.at_end:
            self._appoint(wanted, km_per_hour, wanted.keys() - players.keys())

    def rewind(self, position: int, branch: str) -> None:
        """Play on from an earlier moment, or from the start of its turn, in a new branch."""
        history, players, km_per_hour = self._game.history, self.players, self.km_per_hour
        position, branch = history.checked(position, branch)
        moments = history.branches[branch].moments
        while position and (moments[position].phase or moments[position].outcome):
            position -= 1
        history.go_to(position, branch)
        history.fork(f"rewound to {self._game.rules.status(history.state)}")
        self._appoint(players, km_per_hour)

    def _appoint(
        self, players: dict[str, str], km_per_hour: float | None, unseated: Container[str] = ()
    ) -> None:
        """Nobody can become one of the `unseated`, so at the start they brief the people under them."""
        history, change = self._game.history, self._change()
        state, old = change.state, dict(change.state.commanders)
        if old.keys() != players.keys() or bool(km_per_hour) != bool(state.friction):
            # Another chain of command starts afresh, with all reports in.
            old, state.couriers, state.last_seen = {}, {}, {}
        state.friction = {"on": Friction(float(km_per_hour))} if km_per_hour else {}
        state.commanders.clear()
        for name, player in sorted(players.items()):
            side, _, formation = name.partition("/")
            fresh = Commander(side, formation, reported=history.position + 1 if km_per_hour else None)
            state.commanders[name] = old.get(name, fresh)._replace(player=player)
        for name, commander in sorted(state.commanders.items()):
            if commander.player or not any(players[above] for above in change.chart.line(name)):
                state.commanders[name] = commander._replace(obeys=False)
            above, is_new = (
                change.chart.superior(name),
                commander.player and not (name in old and old[name].player),
            )
            if is_new and above and above in unseated and state.time == self._game.scenario.start_time:
                self._hand_plan(change, above, name)
        change.orders.append(Order("", "appoint", players=players, km_per_hour=km_per_hour))
        # A bot knows all that its side does, so under friction nobody may call on one.
        for side, formation in sorted(history.delegated) if km_per_hour else ():
            change.orders.append(Order("", TAKE_BACK, side=side, formation=formation))
        self._record(change, afresh=not old)

    def _hand_plan(self, change: Change, above: str, name: str) -> None:
        """`above` sends a subordinate his part of the scenario's plan."""
        game = self._game
        for directive in game.view(change.state.commanders[name].side).plan:
            parts = for_subordinates(game.rules.setting, change.chart, above, directive, game.scenario.units)
            if name in parts:
                change.direct(above, name, parts[name])

    def give(self, name: str, orders: Iterable[Order]) -> Sent:
        """A commander's orders. His directives to a subordinate's troops go to that subordinate."""
        orders = orders_in(orders, "The batch")
        given = Order("", "send", by=name, orders=[dict(vars(order)) for order in orders])
        return self._send(name, given, lambda change: change.send(name, orders))

    def directive_in_mail(self, name: str, index: int) -> dict[str, Any]:
        """The arguments of a directive that a commander has received, by its place in his mail."""
        mail = self._game.history.events.get(mailbox(name), [])
        if not (
            0 <= index < len(mail) and mail[index].kind == "received" and "directive" in mail[index].data
        ):
            raise BadInputError("That message holds no directive.")
        return dict(mail[index].data["directive"])

    def obey(self, name: str, index: int) -> Sent:
        given, directive = Order("", "obey", by=name, letter=index), self.directive_in_mail(name, index)
        return self._send(name, given, lambda change: change.obey(name, index, directive))

    def _send(self, name: str, given: Order, work: Callable[[Change], dict[str, IllegalOrderError]]) -> Sent:
        change = self._change_by(name)
        if change.state.phase:
            raise IllegalOrderError("This turn is being resolved. Finish it, and then give orders.")
        refused = work(change)
        if change.reports:
            change.orders.insert(0, given)
            self._record(change)
        letters = [event.data for event, to in change.reports if event.kind == "sent" and mailbox(name) in to]
        return Sent(refused, change.delays.get(name, []), list(dict.fromkeys(each["to"] for each in letters)))

    def write(self, sender: str, receivers: Sequence[str], text: str) -> None:
        """A message to commanders of his own side, or to the umpire."""
        change, text = self._change_by(sender), _checked(text)
        table = change.state.commanders
        known = [name for name, each in table.items() if each.side == table[sender].side and name != sender]
        if not receivers:
            raise BadInputError("Choose whom to write to.")
        if (
            sum(event.kind == "sent" for event in self._game.history.events.get(mailbox(sender), ()))
            >= MAX_LETTERS
        ):
            raise IllegalOrderError(f"A commander can send {MAX_LETTERS:,} messages in a game.")
        for receiver in dict.fromkeys(receivers):
            if receiver not in (*known, UMPIRE):
                raise IllegalOrderError("You can write only to your own side, and to the umpire.")
            change.write(sender, receiver, text)
        change.orders.append(Order("", "write", by=sender, to=list(receivers), text=text))
        self._record(change)

    def report(
        self,
        receivers: Sequence[str],
        text: str,
        *,
        false: bool = False,
        sender: str = "",
        at: HexLike | None = None,
        enemy: str = "",
    ) -> None:
        """The umpire's report, from a scout or in another's name. It can mark an `enemy` kind `at` a hex."""
        change, text, grid = self._change_by(None), _checked(text), self._game.scenario.board.grid
        table, more = change.state.commanders, {}
        if not receivers:
            raise BadInputError("Choose who gets the report.")
        if enemy and (at is None or enemy not in self._game.rules.kinds):
            raise BadInputError("To mark an enemy, choose a kind of unit, and a hex on the map.")
        if at is not None:
            if sender in table:
                raise BadInputError("A commander's message marks no hex, so this one would give itself away.")
            more = {"at": grid.label(grid.cell(at)), "enemy": enemy}
        for receiver in dict.fromkeys(receivers):
            if receiver not in table:
                raise unknown("commander", receiver, table)
            if sender not in ("", UMPIRE) and (
                sender not in table or table[sender].side != table[receiver].side or sender == receiver
            ):
                raise BadInputError(
                    "A report comes from a scout, the umpire, or another of the receiver's side."
                )
            change.write(sender, receiver, text, false=bool(false), **more)
        change.orders.append(
            Order("", "report", by=sender, to=list(receivers), text=text, false=bool(false), **more)
        )
        self._record(change)

    def advice(self, name: str) -> list[Order]:
        """What the bot would order in his place, from what he knows."""
        game, chart = self._game, self.chart
        view = game.view(name)
        # A report that he has read is shared with other views.
        view.known.directives, view.known.units = {}, dict(view.known.units)
        if view.outcome or view.known.phase:
            return []
        below, units = chart.under(name), game.scenario.units | view.known.units
        share(view, chart, game.scenario.units.values(), below, chart.of_unit)

        def is_his(order: Order) -> bool:
            if not order.is_to_formation:
                return (unit := view.piece(order.unit)) is not None and chart.of_unit(
                    units.get(unit.id, unit)
                ) == name
            return (
                order.kind == DIRECT and chart.of_formation(str(view.side), order.args["formation"]) in below
            )

        return list(filter(is_his, orders_in(default_bot(type(game.rules))(view) or (), "The advice")))

    def advance(self, dice: Dice) -> None:
        """The next step or phase, with the bots' orders before it and the couriers after it."""
        change, referee = self._change(), self._referee
        state, thinking = change.state, referee.bots_think(change.state)
        for side, (_, orders) in self._bots.orders(thinking=thinking).items():
            change.keep(change.judge(side, orders, state))
        if thinking:
            change.carry_out()
        change.reports += referee.advance(state, dice)
        self._record(change, stepped=not (state.phase or state.outcome), quietly=True)

    def record(self, state: State, rulings: Rulings, directed: Iterable[str] = ()) -> None:
        """The umpire's own orders and edits, which take no time. The `directed` sides act at once."""
        change = self._change(state)
        change.keep(rulings)
        for side in directed:
            change.carry_out(side)
        self._record(change, quietly=True)

    def _change(self, state: State | None = None) -> Change:
        game, history = self._game, self._game.history
        state = history.state.copy() if state is None else state
        return Change(game.scenario, history, self._referee, self.knowledge, state, self._opening())

    def _change_by(self, name: str | None) -> Change:
        state = self._game.history.state
        if name is not None and name not in state.commanders:
            raise unknown("commander", name, state.commanders)
        if state.outcome:
            raise IllegalOrderError("The game is over.")
        if sum((c.kind, c.sender) == ("orders", name) for c in state.couriers.values()) >= MAX_ON_THE_WAY:
            raise IllegalOrderError(
                f"{MAX_ON_THE_WAY} of your orders are on their way. Wait for some to arrive."
            )
        return self._change()

    def _look(self, state: State, opening: State) -> dict[str, CommanderView]:
        sides = {side: self._referee.view(state, opening, side) for side in self._game.scenario.sides}
        return {
            name: self.knowledge.narrowed(sides[each.side], state, name)
            for name, each in state.commanders.items()
        }

    def _record(
        self, change: Change, *, stepped: bool = False, afresh: bool = False, quietly: bool = False
    ) -> None:
        history, rules, state = self._game.history, self._game.rules, change.state
        after: dict[str, CommanderView] = {}
        if state.friction:
            if stepped:
                change.arrive()
            after = self._look(state, state if has_edit(change.orders) else self._opening())
            moment, before = self._seen
            if afresh:
                before = after
            elif moment is not history.moments[history.position]:
                before = self._look(history.state, self._opening())
            witnesses = Witnesses(rules, change.chart, before, after, history.state.units | state.units)
            change.reports = [told for report in change.reports for told in witnesses.told(report)]
            if not self._referee.is_setting_up(state):
                change.reports += witnesses.look(state)
            if stepped and self._referee.bots_think(state):
                change.report()
        reports: list[Report] = [
            with_public(rules, each, friction=bool(state.friction)) for each in change.reports
        ]
        history.record(state, reports, change.orders)
        self._seen = history.moments[history.position], after
        for listener in [] if quietly else list(self._game.listeners):
            listener()


def _checked(text: str) -> str:
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MAX_LETTER:
        raise BadInputError(f"A message has from 1 to {MAX_LETTER} characters.")
    return text.strip()
