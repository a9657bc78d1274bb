"""Numbers to read from each game of a study: the user's own, and the usual ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from lab.base.errors import BadInputError, unknown
from lab.board.hexes import HexLike
from lab.engine.game import Game
from lab.scenario.record import Held, Losses
from lab.scenario.scenario import Scenario
from lab.study.readings import holders, share_lost
from lab.study.sides import side_id

Measure = Callable[[Game], float | None]
MAX_MEASURES = 50


@dataclass(frozen=True)
class _Usual:
    """`find` looks its subject up in a scenario, so that a wrong name is refused before any game."""

    find: Callable[[Scenario], Any]
    read: Callable[[Game, Any], float | None]

    def __call__(self, game: Game) -> float | None:
        return self.read(game, self.find(game.scenario))

    def fits(self, scenario: Scenario) -> bool:
        with suppress(BadInputError):
            self.find(scenario)
            return True
        return False


def time_taken(place: str | HexLike, side: str) -> Measure:
    """When `side` first has a place to itself, by name or hex. It is None in a game where it never does."""

    def find(scenario: Scenario) -> Held:
        board, taker = scenario.board, side_id(scenario.sides, side)
        sites = {site.name: site.at for site in scenario.sites if site.name}
        where = sites.get(place) or board.find(place) if isinstance(place, str) else place
        lon, lat = board.lon_lat(where)
        return Held(side=taker, place="there", lon=lon, lat=lat, radius_km=0)

    def read(game: Game, held: Held) -> int | None:
        return next((time for holder, time in holders(game, held) if holder == held.side), None)

    return _Usual(find, read)


def losses_of(formation: str, *, side: str | None = None) -> Measure:
    """The share of its strength that a formation or a contingent loses, from 0 to 1."""

    def find(scenario: Scenario) -> Losses:
        sides = scenario.sides if side is None else [side_id(scenario.sides, side)]
        names = {each: troops_of(scenario, each) for each in sides}
        owners = [each for each in sides if formation in names[each]]
        if len(owners) > 1:
            raise BadInputError(f"Both sides have a formation called {formation!r}. Say which, with side=.")
        if not owners:
            raise unknown("formation", formation, sorted({name for own in names.values() for name in own}))
        return Losses(side=owners[0], share=0, uncertainty=0, formation=formation, kinds=())

    return _Usual(find, share_lost)


def troops_of(scenario: Scenario, side: str) -> list[str]:
    """The names of a side's formations, at every level, and then of its contingents."""
    allies = (unit.contingent for unit in scenario.units.values() if unit.side == side)
    return list(dict.fromkeys(filter(None, [*scenario.chain.names(scenario.units.values(), side), *allies])))


def checked_measures(given: Any, scenarios: Sequence[Scenario]) -> dict[str, Measure]:
    if not isinstance(given, Mapping | None) or not all(
        isinstance(name, str) and callable(measure) for name, measure in (given or {}).items()
    ):
        raise BadInputError("measures maps each name to a function from a finished game to a number.")
    if len(given or {}) > MAX_MEASURES:
        raise BadInputError(f"A study takes at most {MAX_MEASURES} measures.")
    for measure in (given or {}).values():
        if isinstance(measure, _Usual) and not any(map(measure.fits, scenarios)):
            measure.find(scenarios[0])
    return dict(given or {})


def read_measures(game: Game, measures: Mapping[str, Measure]) -> dict[str, float | None]:
    found = {}
    for name, measure in measures.items():
        # A case may have removed the formation that is measured.
        value: Any = (
            None if isinstance(measure, _Usual) and not measure.fits(game.scenario) else measure(game)
        )
        if not isinstance(value, Real | np.bool_ | None):
            raise BadInputError(f"The measure {name!r} gave {value!r:.60}, and not a number or None.")
        found[name] = float(value) if value is not None and math.isfinite(value) else None
    return found
