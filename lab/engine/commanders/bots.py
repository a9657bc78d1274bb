"""The bots of a game with commanders: each plays what no person on its side does."""

from typing import Any

from lab.engine.bot_players import BotPlayers
from lab.engine.commanders.chart import Chart
from lab.engine.held import held_formations
from lab.engine.orders import DIRECT, Order
from lab.engine.view import View


class SeatBots(BotPlayers):
    @property
    def _chart(self) -> Chart:
        history = self._game.history
        return Chart(self._game.rules.setting, history.state.commanders, history.delegated)

    def _plays(self, side: str) -> bool:
        chart, units = (
            self._chart,
            [*self._game.scenario.units.values(), *self._game.history.state.units.values()],
        )
        return any(unit.side == side and chart.player_of_unit(unit) == side for unit in units)

    def _sharing(self, view: View) -> View:
        chart, side = self._chart, str(view.side)
        view.known.directives = {
            key: each
            for key, each in view.known.directives.items()
            if chart.player_of_directive(each, view.known.units) == side
        }
        return share(view, chart, self._game.scenario.units.values(), {side}, chart.player_of_unit)

    def _persons(self, view: View) -> set[str]:
        chart, side = self._chart, str(view.side)
        return {name for name in self._formations(view) if chart.player_of_formation(side, name) != side}

    def _meddles(self, view: View, order: Order) -> bool:
        """The referee keeps a bot's other orders to its own troops and directives."""
        if not (order.is_to_formation and order.kind == DIRECT):
            return False
        chart, side, chosen = self._chart, str(view.side), order.args.get("units") or ()
        units = [unit for unit in view.pieces if unit.id in chosen]
        players = set(map(chart.player_of_unit, units))
        return (players or {chart.player_of_formation(side, str(order.args.get("formation")))}) != {side}

    def _allowed(self, view: View, orders: list[Order]) -> list[Order]:
        return [order for order in orders if not self._meddles(view, order)]


def share(view: View, chart: Chart, listed: Any, his: set[str], player_of: Any) -> View:
    """Tell a bot which formations are not its own. `player_of` gives who has a unit, and `his` are the bot.

    A bot tells troops apart by their `formation`. So a corps that is in other hands than its army is shown
    as a formation of its own.
    """
    others, side = set(), view.side
    known = view.known.units
    for unit in (*listed, *known.values()):
        if unit.side != side:
            continue
        name, is_his = unit.formation, player_of(unit) in his
        if is_his != (player_of(_Plain(unit.side, name)) in his):
            name = chart.table[chart.of_unit(unit)].formation
            if unit.id in known and known[unit.id] is unit:
                known[unit.id] = unit._replace(formation=name)
        if not is_his:
            others.add(name)
    view.players_formations = frozenset(others | held_formations(view))
    return view


class _Plain:
    """A unit that is directly under a formation."""

    id = ""

    def __init__(self, side: str, formation: str) -> None:
        self.side, self.formation = side, formation
