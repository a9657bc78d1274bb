"""Where each unit was at each step of a game, as one viewer knew it."""

from datetime import datetime
from typing import NamedTuple

from lab.engine.game import Game
from lab.engine.state import Piece
from lab.scenario.setting import Calendar

# Other programs have timelines of dates only.
_NO_CALENDAR = Calendar(start=datetime(2000, 1, 1), minutes_per_step=60)


class Stay(NamedTuple):
    """A unit as it is from a time on. `unit` is None once it is gone, or out of sight."""

    time: int
    unit: Piece | None


def date_at(calendar: Calendar | None, time: int) -> datetime:
    """The time on the battlefield's clocks, to the second and with no zone."""
    return (calendar or _NO_CALENDAR).date(time).replace(tzinfo=None, microsecond=0)


def stays(game: Game, side: str | None) -> dict[str, list[Stay]]:
    """By unit, each change of its hex or its strength through the game's branch."""
    moments, state = game.history.moments, game.rules.state_type()
    ends = {moment.time: position for position, moment in enumerate(moments)}
    found: dict[str, list[Stay]] = {}
    shown: dict[str, tuple[int | None, int]] = {}
    for position, moment in enumerate(moments):
        moment.apply_to(state)
        if ends[moment.time] != position:
            continue
        units = (game.rules.known(state, side) if side else state).units
        before, shown = shown, {key: (unit.at, unit.strength) for key, unit in units.items()}
        for key in {key for key, _ in before.items() ^ shown.items()}:
            found.setdefault(key, []).append(Stay(moment.time, units.get(key)))
    return dict(sorted(found.items()))
