"""A battle that takes a few milliseconds, and that the dice decide."""

import random
from concurrent.futures import Executor, Future

import lab


def skirmish(name="Skirmish"):
    scenario = lab.Scenario(lab.Board.blank(cols=7, rows=7), name=name)
    scenario.params.update(
        {"time_limit": 22, "melee_seconds": 5, "hold_seconds": 10, "default_winner": "red"}
    )
    scenario.add_unit("b1", side="blue", kind="infantry", at=(3, 4), strength=8, formation="Guard")
    scenario.add_unit("b2", side="blue", kind="infantry", at=(4, 5), strength=3, formation="Reserve")
    scenario.add_unit("r1", side="red", kind="infantry", at=(3, 3), strength=6, formation="Garrison")
    scenario.add_unit("bq", side="blue", kind="hq", at=(3, 6), formation="Guard")
    scenario.add_objective((3, 3), attacker="blue")
    return scenario


# These do not change when the shipped bots are tuned.
BOTS = {"blue": "charge", "red": "idle"}


class Here(Executor):
    """Plays each game as it is submitted, and is interrupted as by Ctrl-C after `stop_after` of them."""

    def __init__(self, stop_after=None):
        self.played, self._stop_after = 0, stop_after

    def submit(self, function, /, *args):
        future = Future()
        if self.played == self._stop_after:
            future.set_exception(KeyboardInterrupt())
        else:
            self.played += 1
            future.set_result(function(*args))
        return future


def study(scenario=None, games=4, **options):
    return lab.run_study(
        scenario or skirmish(), games, **{"bots": BOTS, "executor": Here(), "progress": False} | options
    )


def mishap_on_seed(seed, mishap):
    """An idle bot. No view tells the seed, but the first draw of the global generator does."""

    def bot(view):
        if view.time == 0 and random.random() == random.Random(seed).random():
            mishap()

    return bot
