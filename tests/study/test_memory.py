"""A worker must not grow with the games that it has played."""

import gc
import weakref

import lab
from tests.study.skirmish import BOTS, Here, skirmish

PLAYED = []


def games_alive(game):
    # A long game lives through many of these.
    gc.collect(0)
    PLAYED.append(weakref.ref(game))
    return sum(each() is not None for each in PLAYED)


def test_each_game_is_freed_before_the_next_ends():
    gc.collect(1)
    study = lab.run_study(
        skirmish(), 6, bots=BOTS, measures={"alive": games_alive}, executor=Here(), progress=False
    )
    assert len(PLAYED) == 6
    assert list(study.games.alive) == [1] * 6
