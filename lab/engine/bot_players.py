"""Asking a game's bots for their orders, and keeping them off the formations that people command."""

from collections.abc import Container
from typing import Any, Protocol, cast

from lab.base.errors import BadInputError
from lab.engine.bots import default_bot
from lab.engine.delegation import TAKE_BACK
from lab.engine.deliberation import Deliberation, SlowBot
from lab.engine.held import held_formations, stand_fast
from lab.engine.history import History
from lab.engine.orders import CANCEL, DIRECT, Order, orders_in
from lab.engine.ruleset import Bot, RuleSet
from lab.engine.view import View
from lab.scenario.scenario import Scenario


class _Game(Protocol):
    scenario: Scenario
    rules: RuleSet[Any]
    bots: dict[str, Bot]
    history: History

    def view(self, side: str | None = None) -> View: ...
    def view_at(self, position: int, side: str | None = None) -> View: ...
    def delegated(self, side: str) -> list[str]: ...
    def is_players(self, side: str, formation: str) -> bool: ...


class BotPlayers:
    def __init__(self, game: _Game) -> None:
        self._game = game
        self._deliberations = {side: Deliberation() for side in game.scenario.sides}

    def orders(self, *, thinking: bool) -> dict[str, tuple[View, list[Order]]]:
        """By side, the orders for this step, and the view that they were chosen on."""
        game, answers = self._game, {}
        for side in sorted(game.scenario.sides):
            bot = game.bots.get(side)
            orders = self._deliberate(side, cast(SlowBot, bot)) if hasattr(bot, "deliberate") else []
            if orders or (thinking and self._plays(side)):
                view = self._sharing(game.view(side))
                answer = (bot or default_bot(type(game.rules)))(view) if thinking else ()
                what = f"The answer of {game.scenario.sides[side].name}'s bot"
                given = self._allowed(view, orders_in(answer or (), what) + orders)
                answers[side] = view, (stand_fast(view, self._persons(view)) if thinking else []) + given
        return answers

    def advice(self, side: str) -> list[Order]:
        game, mission = self._game, self._game.scenario.mission
        view = game.view(side)
        if view.side is None:
            raise BadInputError("Advice is for a side, from what it knows. Name one.")
        # The bot is asked as if the player's directives had never been given.
        view.known.directives = {}
        if mission and mission.side == side:
            view.players_formations = frozenset(self._formations(view) - {mission.formation})
        view.players_formations |= held_formations(view)
        if view.outcome or view.known.phase:
            return []
        return self._allowed(view, orders_in(default_bot(type(game.rules))(view) or (), "The advice"))

    def hand_over(self, kind: str, side: str, formation: str) -> None:
        """Record that a formation goes to the bot, or comes back without the bot's directives."""
        state, view = self._game.history.state.copy(), self._game.view(side)
        for directive in view.directives if kind == TAKE_BACK else ():
            if directive.purpose and self._covers(view, directive.formation, directive.units, {formation}):
                del state.directives[directive.id]
        self._game.history.record(state, [], [Order("", kind, side=side, formation=formation)])

    def _plays(self, side: str) -> bool:
        return side in self._game.bots or bool(self._game.delegated(side))

    def _deliberate(self, side: str, slow: SlowBot) -> list[Order]:
        history = self._game.history
        time = history.state.time
        elapsed = (time - self._game.scenario.start_time) % slow.period
        if history.state.phase or elapsed > slow.delay or time - elapsed < history.moments[0].time:
            return []
        position = history.position_of(time - elapsed, "", history.branch)
        return self._deliberations[side].go_on(
            slow,
            history.moments[position],
            lambda: self._sharing(self._game.view_at(position, side)),
            finish=elapsed == slow.delay,
        )

    def _formations(self, view: View) -> set[str]:
        units: list[Any] = [*self._game.scenario.units.values(), *view.pieces]
        return {unit.formation for unit in units if unit.side == view.side}

    def _sharing(self, view: View) -> View:
        view.players_formations = frozenset(self._persons(view) | held_formations(view))
        return view

    def _persons(self, view: View) -> set[str]:
        """The formations that a person commands just now."""
        game, side = self._game, str(view.side)
        if side in game.bots and not game.scenario.mission:
            return set()
        players = {name for name in self._formations(view) if game.is_players(side, name)}
        return players.difference(game.delegated(side))

    def _allowed(self, view: View, orders: list[Order]) -> list[Order]:
        if not view.players_formations:
            return orders
        return [order for order in orders if not self._meddles(view, order)]

    def _meddles(self, view: View, order: Order) -> bool:
        players, args = view.players_formations, order.args
        if not order.is_to_formation:
            unit = view.piece(order.unit) if isinstance(order.unit, str) else None
            return unit is not None and unit.formation in players
        if order.kind == DIRECT:
            return self._covers(view, args.get("formation"), args.get("units") or (), players)
        if order.kind == CANCEL and (directive := view.known.directives.get(str(args.get("id")))):
            return self._covers(view, directive.formation, directive.units, players)
        return any(unit.formation in players and unit.id in args.get("units", ()) for unit in view.pieces)

    def _covers(self, view: View, formation: Any, chosen: Container[str], formations: Container[str]) -> bool:
        units: list[Any] = [*view.pieces, *view.rules.reinforcements(view.known, str(view.side))]
        members = view.rules.setting.chain.members(units, str(view.side), formation)
        return any(unit.formation in formations and (not chosen or unit.id in chosen) for unit in members)
