"""All that a worker needs in order to play any game of a study."""

import gc
import io
import pickle
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from traceback import format_exc
from typing import Any, cast

import cloudpickle
import numpy as np

from lab.base.errors import BadInputError
from lab.base.garbage import seldom_collected
from lab.engine.game import Game
from lab.engine.registry import find_rules, register_rules
from lab.study.cases import Bots, Case
from lab.study.measures import checked_measures
from lab.study.result import Failure, Job, Result, Tally
from lab.study.sides import side_id

GLOBAL_GENERATORS = tuple(cast(Any, draw).__self__ for draw in (random.choice, np.random.rand))


class Design:
    def __init__(self, cases: Sequence[Case], bots: Bots | None, measures: Any = None) -> None:
        self.cases, self.measures = list(cases), checked_measures(measures, [c.scenario for c in cases])
        self.sides = {side: record for case in cases[::-1] for side, record in case.scenario.sides.items()}
        if not isinstance(bots, Mapping | list | tuple | None):
            raise BadInputError('bots maps a side to a bot or its name, such as {"japan": my_bot}.')
        chosen = {side_id(self.sides, side): side for side in bots or ()}
        # A list of sides asks for the default bot, which every side has anyway.
        self._bots = _packed(
            {side: bots[key] for side, key in chosen.items()} if isinstance(bots, Mapping) else {}
        )
        self.rules = {case.scenario.rules: find_rules(case.scenario.rules) for case in cases}
        for case in {case.scenario.rules: case for case in cases}.values():
            case.check(self.bots())

    def bots(self) -> Bots:
        """New ones for each game, so that a bot with a memory carries nothing from one to the next."""
        bots: Bots = pickle.loads(self._bots)
        return bots

    def play(self, job: Job) -> tuple[Game, Result]:
        case = self.cases[job.case]
        with _seeded(job.seed):
            game = case.start(job.seed, self.bots())
            tally = Tally(game)
            case.finish(game)
        return game, tally.result(case.outcome(game), case.record, self.measures)

    def payload(self) -> bytes:
        """For a worker. A bot or a rule set from a notebook travels as its code."""
        return _packed(self)


def play_from(payload: bytes, job: Job) -> Result | Failure:
    """What a worker runs."""
    try:
        with seldom_collected():
            result = _unpacked(payload).play(job)[1]
            # A game refers to itself. While it is still young, it is quick to find and free.
            gc.collect(1)
        return result
    except (Exception, SystemExit) as error:
        return Failure(f"{type(error).__name__}: {error}", format_exc())


@lru_cache(maxsize=1)
def _unpacked(payload: bytes) -> Design:
    plan: Design = pickle.loads(payload)
    for rules in plan.rules.values():
        register_rules(rules)
    return plan


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """After `from random import choice`, a bot would hold a copy of the generator, never seeded."""
        for index, generator in enumerate(GLOBAL_GENERATORS):
            if value is generator:
                return _global_generator, (index,)
        return super().reducer_override(value)


def _global_generator(index: int) -> Any:
    return GLOBAL_GENERATORS[index]


def _packed(value: Any) -> bytes:
    packed = io.BytesIO()
    try:
        _Pickler(packed).dump(value)
    except Exception as error:
        raise BadInputError(
            f"A bot, a measure or a rule set cannot be sent to the workers: {error}. "
            "Keep open files, widgets and the like out of the variables that it uses."
        ) from None
    return packed.getvalue()


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """A user's bot may draw from the global generators, and must draw the same in any process."""
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
