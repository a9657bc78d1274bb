"""What a study keeps of one game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import Field

from lab.base.errors import BadInputError
from lab.base.records import Record
from lab.engine.game import Game
from lab.engine.state import Outcome
from lab.scenario.record import Fact
from lab.study.measures import Measure, read_measures
from lab.study.readings import Reading, read_record


class Job(NamedTuple):
    """A game to play: a case, by its place in the study, and a seed."""

    case: int
    seed: int


class Result(Record):
    """`points` is the score by source and side, and `fights` the number of combats by hex number."""

    winner: str | None
    reason: str
    time: int
    score: dict[str, int]
    losses: dict[str, int]
    points: dict[str, dict[str, int]]
    fights: dict[str, int]
    verdict: str = ""
    # One for each fact of the scenario's record.
    record: tuple[Reading, ...] = ()
    measures: dict[str, float | None] = Field(default_factory=dict)


class Failure(NamedTuple):
    """A game without a result. If its worker was `lost`, the game itself may be sound."""

    error: str
    traceback: str = ""
    lost: bool = False


class Tally:
    """Made as a game starts, and read when it is over."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._strengths, self._events = self._strengths_now(), len(game.view().events)

    def _strengths_now(self) -> dict[str, int]:
        return self._game.rules.strengths(self._game.history.state)

    def result(
        self, outcome: Outcome | None, facts: Sequence[Fact], measures: Mapping[str, Measure]
    ) -> Result:
        game, view, left = self._game, self._game.view(), self._strengths_now()
        if outcome is None:
            raise BadInputError("The rules gave this game no outcome by the end of its length.")
        combats = (event for event in view.events[self._events :] if event.kind in game.rules.combat_events)
        return Result(
            winner=outcome.winner,
            reason=outcome.reason,
            time=game.time,
            score={side: outcome.score.get(side, 0) for side in game.scenario.sides},
            losses={side: self._strengths.get(side, 0) - left.get(side, 0) for side in game.scenario.sides},
            points=game.rules.score_sheet(view.known),
            fights=Counter(event.hex for event in combats if event.hex),
            # A mission is won by its goal, of which the rules' verdict says nothing.
            verdict=game.verdict if outcome == game.outcome else "",
            record=read_record(game, facts),
            measures=read_measures(game, measures),
        )
