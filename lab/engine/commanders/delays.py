"""Friction (Ours): where a commander stands, and how long a courier takes."""

from collections.abc import Sequence
from typing import Any

from lab.engine.directives import middle
from lab.scenario.setting import Setting

COURIER_KM_PER_HOUR = 10.0
_MINUTES_WITHOUT_CALENDAR = 30


def delay(setting: Setting, km_per_hour: float, start: int | None, end: int | None) -> int:
    """The whole steps that a ride takes, rounded down. Word to or from off the map takes none."""
    if start is None or end is None:
        return 0
    minutes = setting.calendar.minutes_per_step if setting.calendar else _MINUTES_WITHOUT_CALENDAR
    km = setting.board.grid.distance(start, end) * setting.board.hex_km
    return int(round(60 * km / (km_per_hour * minutes), 9))


def centre(setting: Setting, units: Sequence[Any]) -> int | None:
    cells = sorted(unit.at for unit in units if unit.at is not None)
    return middle(setting.board.grid, cells) if cells else None


def headquarters(setting: Setting, own: Sequence[Any], below: Sequence[Any] = ()) -> int | None:
    """With his `own` troops' senior HQ, or else amid them, or else amid those of the commanders `below`."""
    here = centre(setting, own)
    if here is None:
        return centre(setting, below)
    leaders = [
        (len(setting.chain.of(unit)), setting.board.grid.distance(unit.at, here), unit.at)
        for unit in own
        if unit.kind == "hq" and unit.at is not None
    ]
    return min(leaders)[2] if leaders else here
