"""Two players at one screen."""

from lab.core.errors import BadInputError
from lab.core.game import Game


class HotSeat:
    """Whose orders are being given, and whether the curtain is drawn."""

    def __init__(self, game: Game) -> None:
        if not game.rules.phases or game.bots:
            raise BadInputError("Two players can share a screen only in a game of turns, with no bots.")
        self._game = game
        self._players = list(game.scenario.sides)
        self.player = self._players[0]
        self.curtain = True

    def hand_over(self) -> None:
        """Draw the curtain. Once the last player is done, the turn is resolved behind it."""
        if self.curtain:
            return
        if self.player == self._players[-1]:
            self.curtain = True
            self._game.step()
        self.player = self._players[(self._players.index(self.player) + 1) % len(self._players)]
        self.curtain = not self._game.outcome
