"""How a seat's orders reach the game: at once, or as one commander's among several."""

from collections.abc import Sequence

from lab.base.errors import IllegalOrderError
from lab.engine.commanders.commanders import Sent
from lab.engine.commanders.words import directive_words, order_time
from lab.engine.game import Game
from lab.engine.orders import CANCEL, DIRECT, Order
from lab.engine.state import Piece
from lab.engine.view import View
from lab.scenario.directives import Directive


class Sender:
    """For someone who has a side to himself."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._note = ""

    def view(self, side: str) -> View:
        """What an order to a unit of `side` is judged on."""
        return self._game.view(side)

    def why_not_his(self, unit: Piece) -> str:
        return ""

    def give(self, orders: Sequence[Order]) -> dict[str, IllegalOrderError]:
        return self._game.give(orders)

    def direct(self, drawn: Directive) -> Directive | None:
        """The directive as it now stands, or None if it has only been sent."""
        return self._game.direct(drawn.side, drawn.formation, drawn.kind, **drawn.arguments())

    def advice(self, side: str) -> list[Order]:
        return self._game.advice(side)

    def take_note(self) -> str:
        """What is still to be said of the orders just given."""
        note, self._note = self._note, ""
        return note.strip()


class CommanderSender(Sender):
    """`name` is one of the game's commanders."""

    def __init__(self, game: Game, name: str) -> None:
        super().__init__(game)
        self._name, self._commanders = name, game.commanders

    def view(self, side: str) -> View:
        return self._game.view(self._name)

    def why_not_his(self, unit: Piece) -> str:
        chart = self._commanders.chart
        if (his := chart.of_unit(unit)) == self._name:
            return ""
        if self._name in chart.line(his):
            return f"{chart.title(his)} has its own commander. Select the formation, and send a directive."
        return "Another commander has these troops."

    def give(self, orders: Sequence[Order]) -> dict[str, IllegalOrderError]:
        self._take_back(orders)
        return self._noted(self._commanders.give(self._name, orders))

    def obey(self, index: int) -> None:
        """Carry out the directive at `index` in his mail."""
        self._take_back([Order("", DIRECT, **self._commanders.directive_in_mail(self._name, index))])
        for refusal in self._noted(self._commanders.obey(self._name, index)).values():
            raise refusal

    def direct(self, drawn: Directive) -> None:
        order = Order.direct(drawn.side, drawn.formation, drawn.kind, **drawn.arguments())
        for refusal in self.give([order]).values():
            raise refusal
        self._note = f"{directive_words(self._game.rules, drawn)} {self._note.strip()}"

    def advice(self, side: str) -> list[Order]:
        return self._commanders.advice(self._name)

    def _noted(self, sent: Sent) -> dict[str, IllegalOrderError]:
        game = self._game
        if any(sent.delays):
            self._note += (
                f" Your courier gets there by {order_time(game.rules, game.time + max(sent.delays))}."
            )
        if sent.receivers:
            self._note += f" Sent to {', '.join(map(self._commanders.chart.title, sent.receivers))}."
        return sent.refused

    def _take_back(self, orders: Sequence[Order]) -> None:
        """Troops that he has handed to the bot would take no order of his."""
        game, chart = self._game, self._commanders.chart
        if not game.history.delegated:
            return
        view, ids = game.view(self._name), {order.unit for order in orders}
        for order in (order for order in orders if order.is_to_formation):
            about = order.args
            if order.kind == CANCEL and about["id"] in view.known.directives:
                about = view.known.directives[about["id"]]._asdict()
            if order.kind in (DIRECT, CANCEL) and not about.get("units"):
                members = view.rules.setting.chain.members(
                    view.pieces, about["side"], about.get("formation", "")
                )
                ids |= {unit.id for unit in members}
            ids |= set(about.get("units", ()))
        formations = {(unit.side, unit.formation) for unit in view.pieces if unit.id in ids}
        for side, formation in sorted(formations & game.history.delegated):
            if chart.of_formation(side, formation) == self._name:
                game.take_back(side, formation)
                self._note += f" You command {formation or 'these units'} again."
