"""Bad luck or bad plan? One moment of a game, played on many times with fresh dice."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from lab.base.errors import BadInputError, LabError, unknown, whole_number
from lab.engine.bots import name_of
from lab.engine.delegation import DELEGATE, TAKE_BACK
from lab.engine.edits import PREFIX
from lab.engine.game import Game
from lab.engine.orders import Order
from lab.engine.ruleset import Bot
from lab.engine.state import Outcome
from lab.engine.view import View
from lab.lessons.debrief import Goal
from lab.study.cases import Bots, Case
from lab.study.design import Design
from lab.study.measures import Measure
from lab.study.sides import side_id
from lab.study.study import Study

MAX_MOMENTS = 50


def run_continuations(
    game: Game,
    games: int = 100,
    *,
    time: int | None = None,
    branches: Sequence[str] | None = None,
    moments: int | None = None,
    measures: Mapping[str, Measure] | None = None,
    precision: float | None = None,
    replay_orders: bool = True,
    seed: int | None = None,
    bots: Bots | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    path: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Study:
    """Play on from the present moment, or from `time`, `games` times in each of `branches`.

    Bots play on. People repeat the orders that they gave in the branch, and the default bot takes over where
    its record ends or, without `replay_orders`, at once. With `moments`, it plays on from so many, spread
    over the game, to show the chance of winning along it. The other options are those of `run_study`.
    """
    study = continuations(
        game,
        games,
        time,
        branches,
        replay_orders=replay_orders,
        moments=moments,
        seed=seed,
        bots=bots,
        measures=measures,
        precision=precision,
    )
    if path is not None:
        study.keep_in(path)
    return study.resume(executor, workers=workers, scheduler=scheduler, progress=progress)


def continuations(
    game: Game,
    games: int,
    time: int | None,
    branches: Sequence[str] | None,
    *,
    replay_orders: bool,
    moments: int | None = None,
    seed: int | None = None,
    bots: Bots | None = None,
    measures: Mapping[str, Measure] | None = None,
    precision: float | None = None,
) -> Study:
    """The study, with no game played yet."""
    if not isinstance(game, Game):
        raise BadInputError("Continuations start from a lab.Game. For a scenario, use lab.run_study.")
    if not isinstance(bots, dict | None):
        raise BadInputError('bots maps a side to a bot or its name, such as {"japan": my_bot}.')
    bots = {side_id(game.scenario.sides, side): bot for side, bot in (bots or {}).items()}
    names = [branches] if isinstance(branches, str) else list(dict.fromkeys(branches or [game.branch]))
    if moments is None:
        cases = [_case(game, name, time, replay_orders, [*bots]) for name in names]
    elif len(names) == 1:
        cases = [
            replace(
                _case(game, names[0], at, replay_orders, [*bots]),
                varied={"from": at},
                title=game.rules.clock(at),
                moment=at,
            )
            for at in _spread(game, names[0], time, moments)
        ]
    else:
        raise BadInputError("Moments are spread over one branch at a time.")
    own = {side: name_of(type(game.rules), bot) or bot for side, bot in game.bots.items()}
    study = Study(
        Design(cases, own | bots, measures), games, game.seed + 1 if seed is None else seed, precision
    )
    study.name += ", along the game" if moments else f", from {game.rules.clock(cases[0].origin.time)}"
    return study


def _spread(game: Game, branch: str, since: int | None, count: int) -> list[int]:
    """Times from the start, or from `since`, to the last from which there is something to play."""
    if not 2 <= whole_number(count, "The number of moments") <= MAX_MOMENTS:
        raise BadInputError(f"The number of moments is from 2 to {MAX_MOMENTS}, not {count}.")
    line = game.history.branches[game.history.checked(0, branch)[1]].moments
    first = line[0].time if since is None else whole_number(since, "The time")
    last = max(first, line[-1].time - bool(line[-1].outcome or line[-1].phase))
    return sorted({first + (last - first) * i // (count - 1) for i in range(count)})


@dataclass(frozen=True, kw_only=True)
class Continuation(Case):
    """`script` is what people did afterwards, with its times. They command until `handover`, if at all."""

    origin: Game
    script: tuple[tuple[int, Order], ...]
    handover: int | None
    goal: Goal | None

    @property
    def record(self) -> tuple[()]:
        """Its games lack their beginning, so the record of the whole battle does not apply."""
        return ()

    def bots(self, chosen: Bots) -> dict[str, Bot | str]:
        return super().bots(chosen) if self.handover is None else dict(chosen)

    def identity(self) -> list[Any]:
        script = [(time, vars(order)) for time, order in self.script]
        return [*super().identity(), self.origin.view().to_dict(), script, self.handover, self.goal]

    def start(self, seed: int, bots: Bots) -> Game:
        return self.origin.continuation(seed, self.bots(bots))

    def finish(self, game: Game) -> None:
        if self.handover is not None:
            if game.phase:
                game.step()
            for side, formation in game.history.delegated - self.origin.history.delegated:
                _repeat(game, Order("", TAKE_BACK, side=side, formation=formation))
            for time, order in self.script:
                game.step(max(0, time - game.time))
                _repeat(game, order)
            game.step(max(0, self.handover - game.time))
            units: list[Any] = [*game.scenario.units.values(), *game.view().pieces]
            for side, formation in sorted({(unit.side, unit.formation) for unit in units}):
                _repeat(game, Order("", DELEGATE, side=side, formation=formation))
        game.run()

    def outcome(self, game: Game) -> Outcome | None:
        return _judged(game.view(), self.goal)


def _judged(end: View, goal: Goal | None) -> Outcome | None:
    """A mission is won by its goal, whatever the rules make of a battle that is cut short."""
    if goal is None or end.outcome is None:
        return end.outcome
    achieved, mission = goal.achieved(end), goal.mission
    [winner] = [side for side in end.rules.setting.sides if (side == mission.side) == achieved]
    reason = f"{mission.formation} {'achieved' if achieved else 'missed'} its goal"
    return end.outcome._replace(winner=winner, reason=reason)


def _case(game: Game, branch: str, time: int | None, replay: bool, replaced: list[str]) -> Continuation:
    history = game.history
    if not isinstance(branch, str) or branch not in history.branches:
        raise unknown("branch", branch, history.branches)
    if time is not None:
        position = history.position_of(whole_number(time, "The time"), "", branch)
    elif branch == game.branch:
        position = history.position
    else:
        position = history.position_of(game.time, game.phase, branch)
    moments = history.branches[branch].moments[position:]
    if moments[0].outcome:
        raise BadInputError(
            f"By {game.rules.clock(moments[0].time)} the game is over in {branch!r}. Choose an earlier time."
        )
    origin = game.continuation(game.seed, [], position=position, branch=branch)
    units: list[Any] = [*game.scenario.units.values(), *origin.view().pieces]
    sides = {unit.id: unit.side for unit in units}
    # A bot's orders belong to a step. A person's are a moment of their own, at which no time passes.
    script = tuple(
        (moment.time, order)
        for before, moment in pairwise(moments)
        if replay and (moment.time, moment.phase) == (before.time, before.phase)
        for order in moment.orders
        if order.kind.startswith(PREFIX) or sides.get(order.unit, order.args.get("side")) not in replaced
    )
    mission = game.scenario.mission
    people = {*game.scenario.sides} - {*game.bots} | {*([mission.side] if mission else [])}
    # The last orders get their step before the bot can change them.
    handover = moments[-1].time + 1 if script or (replay and people - {*replaced}) else None
    goal = Goal.of(mission, game.view_at(0)) if mission else None
    played = _judged(game.view_at(position + len(moments) - 1, None, branch), goal)
    return Continuation(
        {"branch": branch},
        origin.scenario,
        played,
        origin=origin,
        script=script,
        handover=handover,
        goal=goal,
    )


def _repeat(game: Game, order: Order) -> None:
    # With other dice the unit may be dead, or its target gone.
    with suppress(LabError):
        if order.kind in (DELEGATE, TAKE_BACK):
            (game.delegate if order.kind == DELEGATE else game.take_back)(**order.args)
        elif order.kind.startswith(PREFIX):
            game.edit(order.kind.removeprefix(PREFIX), order.unit, **order.args)
        else:
            game.give([order])
