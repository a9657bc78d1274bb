"""A seat's guide: which step is on show, and what it points at."""

from lab.engine.game import Game
from lab.engine.state import Piece
from lab.engine.view import View
from lab.scenario.guide import GuideStep, fault_of, order_names
from lab.seats.forms import Data
from lab.seats.game.selection import Selection
from lab.seats.guide.aims import button, command_aim, resolve_button
from lab.seats.guide.progress import Progress
from lab.seats.messages.guide import PassGuideStep, ShowGuide
from lab.seats.rights import Right, Role


class Guide:
    """It is for someone who plays one whole side against bots, and runs the clock himself."""

    def __init__(self, game: Game, role: Role, selection: Selection) -> None:
        scenario, orders = game.scenario, order_names(game.rules.order_types)
        alone = role.may(Right.ORDER) and role.may(Right.RUN_CLOCK) and not role.formation
        side = game.player if alone and not scenario.mission else None
        self._game, self._role, self._selection, self._side = game, role, selection, str(side)
        self._steps = [s for s in scenario.guide if s.side == side and not fault_of(scenario, orders, s)]
        self._progress = Progress(game, self._side, self._steps)
        self._shown = bool(self._steps)

    def _step(self) -> GuideStep | None:
        return self._steps[self._progress.index] if self._progress.index < len(self._steps) else None

    def act(self, message: PassGuideStep | ShowGuide) -> None:
        if isinstance(message, ShowGuide):
            self._shown = message.on and bool(self._steps)
        elif message.index == self._progress.index and self._step():
            self._progress.pass_step()

    def stops_clock(self) -> bool:
        """After a step of the game: whether a spell of play has ended, and there is something else to do."""
        if not self._shown:
            return False
        before = self._step()
        self._progress.catch_up()
        after = self._step()
        return before is not None and after is not None and before.kind == "play" != after.kind

    def frame(self, side: str | None, *, running: bool) -> Data | None:
        """`side` is the one that the seat looks as."""
        if not self._shown:
            return {"text": ""} if self._steps else None
        view = self._game.view(self._side)
        self._progress.catch_up()
        count = len(self._steps)
        if view.outcome:
            return {**self._farewell(view), "index": count, "count": count, "cells": []}
        while step := self._step():
            units = [unit for unit in view.pieces if unit.id in self._progress.troops[self._progress.index]]
            aim = self._aim(view, step, units, running=running)
            if aim or not step.is_command:
                break
            self._progress.pass_step()
        else:
            return None
        if side != self._side:
            aim = button(view.rules.setting.sides[self._side].name)
        spot = None if step.at is None else view.board.grid.cell(step.at)
        cells = [unit.at for unit in units if step.kind != "read"] + [spot, aim and aim.get("at")]
        return {
            "text": step.text,
            "index": self._progress.index,
            "count": count,
            "aim": aim,
            "reading": step.kind == "read",
            "spot": spot if step.kind == "read" else None,
            "cells": sorted({cell for cell in cells if cell is not None}),
        }

    def _aim(self, view: View, step: GuideStep, units: list[Piece], *, running: bool) -> Data | None:
        if step.kind == "read":
            return {"kind": "tab", "name": step.tab} if step.tab else button("Next")
        turns = bool(view.rules.phases)
        if step.kind == "play":
            return None if running else resolve_button(view) if turns and step.lasts == 1 else button("Play")
        if turns and running:
            return button("Pause")
        return resolve_button(view) if view.known.phase else command_aim(view, self._selection, step, units)

    def _farewell(self, view: View) -> Data:
        won = view.outcome is not None and view.outcome.winner == self._side
        text = "You have won, and that ends the guide." if won else "That did not work out this time."
        again = None if won else {"side": self._side, "seed": str(self._game.seed + 1)}
        return {"text": text, "ended": self._role.may(Right.START) and {"again": again}}
