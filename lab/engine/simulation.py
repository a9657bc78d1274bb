"""Looking ahead: a game's rules on an imagined state, with no history and no text."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary

from lab.base.errors import BadInputError, IllegalOrderError, unknown, whole_number
from lab.base.garbage import seldom_collected
from lab.engine.dice import Dice
from lab.engine.guesses import guess_enemies
from lab.engine.orders import Order, orders_in, sides_directed
from lab.engine.referee import Referee
from lab.engine.ruleset import Bot, RuleSet
from lab.engine.state import Outcome, State
from lab.engine.view import View
from lab.scenario.setting import UMPIRE

# Rules are slow to bind, and a bot imagines many times. Each viewer's simulations share a referee.
_referees: WeakKeyDictionary[RuleSet[Any], Referee] = WeakKeyDictionary()


def imagine(view: View, seed: int) -> "Simulation":
    if view.rules not in _referees:
        _referees[view.rules] = Referee(type(view.rules), replace(view.rules.setting, quiet=True))
    referee, dice = _referees[view.rules], Dice(whole_number(seed, "The seed"))
    if view.side is None:
        return Simulation(referee, view.known.copy(), dice)
    state = referee.rules.imagine(view.known, view.side, guess_enemies(referee.rules, view, dice))
    for name in State.table_names():
        if name != "units":
            setattr(state, name, dict(getattr(view.known, name)))
    referee.rules.refresh(state)
    return Simulation(referee, state, dice)


class Simulation:
    """What `view.imagine(seed)` gives. It holds nothing that the view did not, and changes no game."""

    def __init__(self, referee: Referee, state: State, dice: Dice) -> None:
        self._referee, self._state, self._dice = referee, state, dice
        self._opening = state.copy() if referee.is_setting_up(state) else state

    @property
    def time(self) -> int:
        return self._state.time

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    def copy(self, seed: int | None = None) -> Self:
        """The same world, to take another way. With a `seed` it has other dice from here on."""
        dice = self._dice if seed is None else Dice(whole_number(seed, "The seed"))
        twin = type(self)(self._referee, self._state.copy(), dice)
        twin._opening = self._opening
        return twin

    def view(self, side: str | None = None) -> View:
        """What a side would know in the imagined world or, with no side, all of it. It has no events."""
        return self._referee.view(self._state, self._opening, None if side == UMPIRE else side)

    def give(self, orders: Iterable[Order]) -> dict[str, IllegalOrderError]:
        """Order units of either side. Returns the refusals by unit; a unit that is not in play is one."""
        state = self._state.copy()
        orders = orders_in(orders, "The batch")
        refusals = self._give(state, orders, self.view())
        for side in sides_directed(orders, refusals):
            self._referee.carry_out(state, self._opening, side)
        self._state = state
        return refusals

    def _give(self, state: State, orders: list[Order], view: View) -> dict[str, IllegalOrderError]:
        def side_of(unit_id: str) -> str:
            if isinstance(unit_id, str) and view.piece(unit_id) is None:
                raise IllegalOrderError(f"{unit_id} is not in play here.")
            return view.own(unit_id).side

        return self._referee.give(state, self._opening, orders, side_of, view.side).refused

    @seldom_collected()
    def step(self, steps: int = 1, bots: Mapping[str, Bot] | None = None) -> None:
        """Go on by whole seconds or turns, up to the end. `bots` gives a side a function that orders it."""
        steps, state, referee = whole_number(steps, "The number of steps"), self._state, self._referee
        if steps < 0:
            raise BadInputError("step goes forward only. Keep a copy to go back to.")
        if not isinstance(bots, Mapping | None) or not all(map(callable, (bots or {}).values())):
            raise BadInputError("bots is a dict from a side to a function, such as game.rules.bots gives.")
        for side in (bots or {}).keys() - referee.rules.setting.sides.keys():
            raise unknown("side", side, referee.rules.setting.sides)
        until = state.time + steps - bool(state.phase)
        while steps and not state.outcome and (state.time < until or state.phase):
            if referee.bots_think(state):
                for bot, view in [(bot, self.view(side)) for side, bot in sorted((bots or {}).items())]:
                    self._give(state, orders_in(bot(view) or (), "A bot's answer"), view)
                referee.carry_out(state, self._opening)
            referee.advance(state, self._dice)

    def __repr__(self) -> str:
        return f"<Simulation at {self._referee.rules.clock(self.time)}>"
