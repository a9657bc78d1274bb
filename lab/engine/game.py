"""A game: a scenario, a seed and its orders."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, unknown, whole_number
from lab.base.garbage import seldom_collected
from lab.engine.bot_players import BotPlayers
from lab.engine.bots import BotChoice, chosen_bots, default_bot, name_of
from lab.engine.commanders.commanders import Commanders
from lab.engine.delegation import DELEGATE, TAKE_BACK
from lab.engine.dice import Dice
from lab.engine.edits import apply_edit, has_edit, opening_at
from lab.engine.history import Bookmark, History
from lab.engine.moments import Moments
from lab.engine.orders import REJOIN, Order, orders_in, sides_directed
from lab.engine.referee import Referee, Rulings
from lab.engine.registry import find_rules, register_rules
from lab.engine.ruleset import Bot, RuleSet
from lab.engine.state import Event, Outcome, State
from lab.engine.view import View
from lab.scenario.directives import Directive
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UMPIRE


class AbsentUnitError(IllegalOrderError, BadInputError):
    """An order to a unit that has fallen, left or not yet come: one refusal among a batch's orders."""


class Game:
    """`bots` lists the sides that the default bot plays, or maps sides to bots or their names.

    A bot is a function from a `View` to orders. Any rule set has "charge", "random" and "idle".
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int = 0,
        bots: BotChoice = None,
        *,
        history: History | None = None,
    ) -> None:
        if not isinstance(scenario, Scenario):
            raise BadInputError('A game needs a scenario, such as lab.load_scenario("mukden").')
        if history is None and (problems := scenario.problems(blocking=True)):
            raise BadInputError("\n- ".join(["This scenario cannot start:", *map(str, problems)]))
        self.scenario = scenario.copy()
        self.seed = whole_number(seed, "The seed")
        self.listeners: list[Callable[[], None]] = []
        self._dice = Dice(self.seed)
        self._referee = Referee(find_rules(scenario.rules), self.scenario.setting())
        self.rules: RuleSet[Any] = self._referee.rules
        self.bots = chosen_bots(self.rules, bots, self.seed)
        self.history = history or History(self.rules.state_type())
        self._players, self.commanders = BotPlayers(self), Commanders(self, self._referee, self._opening)
        if history is None:
            self.history.record(
                *self._referee.events.start(list(self.scenario.units.values()), self._dice), []
            )

    @property
    def time(self) -> int:
        return self.history.state.time

    @property
    def phase(self) -> str:
        """The phase just resolved within a turn, or "" between steps."""
        return self.history.state.phase

    @property
    def outcome(self) -> Outcome | None:
        return self.history.state.outcome

    @property
    def verdict(self) -> str:
        """Once the game is won, "decisive" or "marginal". It is "" before, and where the rules do not say."""
        return self._referee.verdict(self.history.state)

    @property
    def branch(self) -> str:
        return self.history.branch

    @property
    def branches(self) -> list[str]:
        return list(self.history.branches)

    @property
    def bookmarks(self) -> list[Bookmark]:
        return self.history.bookmarks

    @property
    def player(self) -> str | None:
        """The one side that a person plays, if there is just one."""
        humans = [side for side in self.scenario.sides if side not in self.bots]
        return (
            self.scenario.mission.side if self.scenario.mission else humans[0] if len(humans) == 1 else None
        )

    def view(self, side: str | None = None) -> View:
        """What a side knows now, or one of its `commanders`. With neither, the umpire's view of all."""
        history = self.history
        return self._view(
            history.moments, history.position, history.state, side, lambda v: history.events.get(v, ())
        )

    def view_at(self, position: int, side: str | None = None, branch: str | None = None) -> View:
        """A view of a recorded moment, by its place in a branch, without seeking to it."""
        position, branch = self.history.checked(position, branch or self.branch)
        line, state = self.history.branches[branch], self.history.state_at(position, branch)
        return self._view(
            line.moments, position, state, side, lambda viewer: line.events(viewer, position + 1)
        )

    def _view(
        self,
        moments: Moments,
        position: int,
        state: State,
        side: Any,
        events: Callable[[str], Sequence[Event]],
    ) -> View:
        side = None if side == UMPIRE else side
        opening = opening_at(moments, position) if self._referee.is_setting_up(state) else state
        if isinstance(side, str) and "/" in side and side not in self.scenario.sides:
            return self.commanders.knowledge.view(moments, state, opening, side, events)
        return self._referee.view(
            state, opening, side, events(side or UMPIRE) if isinstance(side, str | None) else ()
        )

    def _opening(self) -> State:
        history = self.history
        setting_up = self._referee.is_setting_up(history.state)
        return opening_at(history.moments, history.position) if setting_up else history.state

    def bookmark(self, note: str = "", side: str | None = None) -> None:
        """Mark this moment. A bookmark made as a side goes into that side's exports."""
        mark = Bookmark(
            str(note), self.view(side).side, self.branch, self.history.position, self.time, self.phase
        )
        self.history.bookmarks.append(mark)
        self._changed()

    def rename_branch(self, name: str) -> None:
        self.history.rename(name)
        self._changed()

    def delegated(self, side: str) -> list[str]:
        """The formations that a side has handed to the bot, at this moment."""
        return sorted(formation for owner, formation in self.history.delegated if owner == side)

    def delegate(self, side: str, formation: str) -> None:
        """Hand a formation to the bot. Like an order, this starts a branch if it is done in the past."""
        self._set_commander(DELEGATE, side, formation)

    def take_back(self, side: str, formation: str) -> None:
        """Command a delegated formation again. Its units keep the bot's last orders."""
        self._set_commander(TAKE_BACK, side, formation)

    def _set_commander(self, kind: str, side: str, formation: str) -> None:
        if not isinstance(side, str) or side not in self.scenario.sides:
            raise unknown("side", side, self.scenario.sides)
        units: list[Any] = [*self.scenario.units.values(), *self.history.state.units.values()]
        formations = sorted({unit.formation for unit in units if unit.side == side})
        if formation not in formations:
            raise unknown(f"formation of {self.scenario.sides[side].name} called", formation, formations)
        if self.outcome:
            raise IllegalOrderError("The game is over. Seek to an earlier time to try something else.")
        if self.phase:
            raise IllegalOrderError("This turn is being resolved. Finish it, and then give orders.")
        if not self.is_players(side, formation):
            raise IllegalOrderError(f"The bot plays {formation or 'those units'} throughout this game.")
        if (kind == DELEGATE) != ((side, formation) in self.history.delegated):
            self._players.hand_over(kind, side, formation)
            self._changed()

    def is_players(self, side: str, formation: str) -> bool:
        """Whether a formation belongs to a person, who may have delegated it."""
        if self.history.state.commanders:
            chart = self.commanders.chart
            # A bot knows all that its side does, so under friction nobody may call on one.
            return bool(
                chart.table[chart.of_formation(side, formation)].player and not self.history.state.friction
            )
        mission = self.scenario.mission
        return side not in self.bots or (
            mission is not None and (side, formation) == (mission.side, mission.formation)
        )

    def continuation(
        self, seed: int, bots: BotChoice = None, *, position: int | None = None, branch: str | None = None
    ) -> Game:
        """A new game that starts at this moment, or at a `position` of a `branch`, with the dice of `seed`.

        It keeps the events so far, but no earlier moment. By default this game's bots play on, and the
        default bot plays for the people. A side's bot commands all of it, in a mission too.
        """
        position, branch = self.history.checked(position, self.branch if branch is None else branch)
        if bots is None:
            bots = dict.fromkeys(self.scenario.sides, default_bot(type(self.rules))) | {
                # The random bot is made from the seed.
                side: name_of(type(self.rules), bot) or bot
                for side, bot in self.bots.items()
            }
        game = Game(self.scenario, seed, bots, history=self.history.condensed(position, branch))
        if (mission := self.scenario.mission) and mission.side in game.bots:
            order = Order("", DELEGATE, side=mission.side, formation=mission.formation)
            game.history.record(game.history.state, [], [order])
        return game

    def edit(self, kind: str, unit_id: str = "", /, **args: Any) -> None:
        """As umpire, `move` a unit `to` a hex, `add` or `remove` one, set its `strength`, `cut` the rail
        `at` a hex, trigger an `event` by `name`, or give the `sky` a `weather` and a `light`.

        The first edit of a run starts a branch, so the game as it was is kept.
        """
        history, state = self.history, self.history.state.copy()
        order, reports = apply_edit(self.scenario, self._referee, state, kind, unit_id, args)
        if not (history.at_end and has_edit(history.moments[-1].orders)):
            history.fork(f"edit at {self.rules.status(history.state)}")
        self._record(state, Rulings([order], {}, reports))

    def _record(self, state: State, rulings: Rulings, directed: Iterable[str] = ()) -> None:
        """The formations of the `directed` sides act at once."""
        if state.commanders:
            self.commanders.record(state, rulings, directed)
        else:
            for side in directed:
                rulings = rulings.with_all(self._referee.carry_out(state, self._opening(), side))
            self.history.record(state, rulings.reports, rulings.accepted)
        self._changed()

    def order(self, unit_id: str, kind: str, /, **args: Any) -> None:
        """Give an order, or raise the reason for refusing it. An order given in the past starts a branch."""
        self._give_one(Order(unit_id, kind, **args))

    def direct(self, side: str, formation: str, kind: str, /, **options: Any) -> Directive:
        """Tell a formation to hold, screen or withdraw to a `line`, or to advance, attack or reserve `to`.

        It may go `via` some hexes, `press` hard or cautiously, and wait for a `start`, for a condition
        `when`, or until `after` another directive. With `units`, it is for those alone.
        """
        view = self.view(side)
        names = self.rules.setting.chain.names([*self.scenario.units.values(), *view.pieces], side)
        if formation not in names:
            raise unknown("formation", formation, names)
        for unit_id in options["units"] if isinstance(options.get("units"), list | tuple) else ():
            self._side_of(view, unit_id)
            if formation not in self.rules.setting.chain.of(view.own(unit_id)):
                raise BadInputError(f"The unit {view.own(unit_id).name} is not in {formation}.")
        self._give_one(Order.direct(side, formation, kind, **options))
        directive: Directive = self.history.state.directives[self.history.moments[-1].orders[0].args["id"]]
        return directive

    def cancel_directive(self, directive: Directive | str) -> None:
        """Drop a directive, and those that were to follow it. Its units keep their last orders."""
        key = directive.id if isinstance(directive, Directive) else str(directive)
        self._give_one(Order.cancel(key.partition("/")[0], key))

    def rejoin(self, unit_id: str) -> None:
        """End a unit's own orders: it follows its formation's directive again."""
        self._give_one(Order("", REJOIN, side=self._side_of(self.view(), unit_id), units=[unit_id]))

    def advice(self, side: str) -> list[Order]:
        """What the default bot would order in a player's place, from what he knows. `give` accepts it."""
        return self._players.advice(side)

    def _give_one(self, order: Order) -> None:
        for refusal in self.give([order]).values():
            raise refusal

    def order_group(
        self, group: str | Sequence[str], kind: str, /, **args: Any
    ) -> dict[str, IllegalOrderError]:
        """Order a formation, by name, or a list of one side's units. Returns the refusals by unit."""
        units = self.history.state.units.values()
        if isinstance(group, str):
            chain = self.rules.setting.chain
            members = [unit.id for unit in units if group in chain.of(unit)]
            # A formation that is wiped out refuses, as its units would.
            members = members or [u.id for u in self.scenario.units.values() if group in chain.of(u)]
            if not members:
                raise unknown("formation", group, sorted({unit.formation for unit in units} - {""}))
            group = sorted(members)
        if not isinstance(group, Iterable):
            raise BadInputError("A group is a formation's name, or a list of units' ids.")
        umpire, sides, refusals = self.view(), dict[str, str](), dict[str, IllegalOrderError]()
        for unit_id in group:
            try:
                sides[unit_id] = self._side_of(umpire, unit_id)
            except AbsentUnitError as refusal:
                refusals[unit_id] = refusal
        if refusals and not sides:
            return refusals
        if len(set(sides.values())) != 1:
            raise BadInputError("A group holds one or more units, all of one side. List their ids.")
        return refusals | self.give(self.view(min(sides.values())).spread(list(sides), kind, **args))

    def give(self, orders: Iterable[Order]) -> dict[str, IllegalOrderError]:
        """Give several orders as one moment. Returns the refusals by unit."""
        state, opening, orders = self.history.state.copy(), self._opening(), orders_in(orders, "The batch")
        rulings = self._referee.give(state, opening, orders, partial(self._side_of, self.view()))
        if rulings.accepted:
            self._record(state, rulings, sides_directed(orders, rulings.refused))
        return rulings.refused

    def _side_of(self, view: View, unit_id: str) -> str:
        """The side of a unit that a view may order. An absent unit refuses, and a misspelt id is an error."""
        if isinstance(unit_id, str) and view.piece(unit_id) is None:
            if spec := self.scenario.units.get(unit_id):
                coming = any(unit.id == unit_id for unit in self.rules.reinforcements(view.known, spec.side))
                when = "yet" if coming or (spec.arrives or 0) > self.time else "any longer"
                raise AbsentUnitError(f"The unit {spec.name} is not in play {when}.")
            if any(unit_id in moment.changes.get("units", ()) for moment in self.history.moments):
                raise AbsentUnitError(f"The unit {unit_id} is not in play any longer.")
        return view.own(unit_id).side

    def step(self, steps: int = 1) -> None:
        """Go on by whole seconds or turns, up to the end. What was already played is replayed."""
        steps = whole_number(steps, "The number of steps")
        if steps < 0:
            raise BadInputError("step goes forward only. Use seek to go back.")
        until = self.time + steps - bool(self.phase)
        self._go_on(lambda: steps == 0 or (self.time >= until and not self.phase))

    def step_phase(self) -> None:
        """Go on by one phase of a turn or, where there are no phases, by one step."""
        start = (self.time, self.phase)
        self._go_on(lambda: (self.time, self.phase) != start)

    @seldom_collected()
    def _go_on(self, arrived: Callable[[], bool]) -> None:
        history, start = self.history, self.history.position
        try:
            while not arrived() and not self.outcome:
                if history.at_end:
                    self._advance()
                else:
                    history.forward()
            # Orders given at the moment reached belong to it, as they do in seek.
            while history.position != start and not history.at_end and self._next_is_order():
                history.forward()
        finally:
            self._changed()

    def run(self) -> Outcome | None:
        """Play to the end."""
        self.step(self.rules.length - self.time + 1)
        return self.outcome

    def seek(self, time: int, phase: str = "", *, branch: str | None = None) -> None:
        """Go to a moment that has been played, in this branch or another."""
        branch = branch or self.branch
        phase = "" if [phase] == list(self.rules.phases)[-1:] else phase
        self.history.go_to(self.history.position_of(whole_number(time, "The time"), phase, branch), branch)
        self._changed()

    def save(self, path: str | os.PathLike[str]) -> Path:
        from lab.formats.game_file import save_game

        return save_game(self, path)

    def _next_is_order(self) -> bool:
        following = self.history.moments[self.history.position + 1]
        return (following.time, following.phase) == (self.time, self.phase)

    def _advance(self) -> None:
        if self.history.state.commanders:
            self.commanders.advance(self._dice)
            return
        # Work on a copy, so that an interrupt or a failing bot leaves the game as it was.
        state, opening, referee = self.history.state.copy(), self._opening(), self._referee
        rulings, thinking = Rulings([], {}, []), referee.bots_think(state)
        for side, (view, orders) in self._players.orders(thinking=thinking).items():
            # A bot's illegal orders are refused like anyone's, and the game goes on.
            given = referee.give(state, opening, orders, partial(self._side_of, view), side)
            rulings = rulings.with_all(given)
        if thinking:
            rulings = rulings.with_all(referee.carry_out(state, opening))
        self.history.record(state, rulings.reports + referee.advance(state, self._dice), rulings.accepted)

    def _changed(self) -> None:
        for listener in list(self.listeners):
            listener()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy for another process needs neither the listeners nor the rules' caches."""
        return _rebuilt, (type(self.rules), self.scenario, self.seed, self.bots, self.history)

    def _repr_png_(self) -> bytes:
        from lab.draw.pictures import png

        return png(self)

    def __repr__(self) -> str:
        return f"<Game of {self.scenario.name!r} at {self.rules.clock(self.time)}>"


def _rebuilt(
    rules: type[RuleSet[Any]], scenario: Scenario, seed: int, bots: dict[str, Bot], history: History
) -> Game:
    register_rules(rules)
    return Game(scenario, seed, bots, history=history)
