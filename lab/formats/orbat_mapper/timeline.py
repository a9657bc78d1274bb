"""Where a unit of an ORBAT Mapper file is at a time, as that program shows it."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pyproj import Geod

from lab.base.dates import read_date
from lab.base.errors import BadInputError
from lab.formats.orbat_mapper.model import STRENGTH, File, Move, Unit

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPHERE = Geod(ellps="sphere")


class Moment(NamedTuple):
    """`moves` are its changes of parent so far, each with its time."""

    location: tuple[float, float] | None
    sidc: str
    strength: float | None
    moves: list[tuple[float, Move]]


class Timeline:
    """`when` is in the file's own time zone, unless it has an offset."""

    def __init__(self, file: File, name: str, when: str | date | None) -> None:
        self._zone = _zone(file, name)
        if isinstance(when, str):
            start = file.start_time if isinstance(file.start_time, datetime) else None
            when = read_date(when, start) if when.strip() else None
        elif isinstance(when, date) and not isinstance(when, datetime):
            when = datetime(when.year, when.month, when.day)
        elif not isinstance(when, datetime | None):
            raise BadInputError(f'when is a date such as "1982-05-28 06:00", not {when!r:.60}.')
        self.now = self.seconds(when or file.start_time or 0)

    def seconds(self, time: datetime | float) -> float:
        """Since 1970. `timestamp` would fail on Windows before then."""
        if not isinstance(time, datetime):
            return time / 1000
        return (time.replace(tzinfo=time.tzinfo or self._zone) - _EPOCH).total_seconds()

    def exact(self, seconds: float) -> str:
        """As a `when`. It is empty for a time beyond the calendar."""
        try:
            time = (_EPOCH + timedelta(seconds=seconds)).astimezone(self._zone)
        except OverflowError:
            return ""
        return time.replace(tzinfo=None).isoformat(" ")

    def text(self, seconds: float) -> str:
        return self.exact(seconds)[:16] or "a time beyond the calendar"

    def of(self, unit: Unit) -> Moment:
        location, sidc, since = unit.location, unit.sidc, None
        counts = [count for count in unit.personnel if count.name == STRENGTH]
        strength, moves = counts[0].count if counts else None, []
        for state in sorted(unit.state, key=lambda state: self.seconds(state.t)):
            if (time := self.seconds(state.t)) > self.now:
                # A march takes all the time since the state before, unless it says when it starts.
                start = since if state.via_start_time is None else self.seconds(state.via_start_time)
                if (
                    location
                    and state.location
                    and state.interpolate
                    and start is not None
                    and start < self.now
                ):
                    way = [location, *state.via, state.location]
                    location = _along(way, (self.now - start) / (time - start))
                break
            since, sidc = time, state.sidc or sidc
            location = state.location if "location" in state.model_fields_set else location
            moves += [(time, state.hierarchy)] if state.hierarchy else []
            for count in (c for c in state.update.personnel if c.name == STRENGTH):
                strength = count.on_hand
            for count in (c for c in state.diff.personnel if c.name == STRENGTH):
                strength = (strength or 0) + (count.on_hand or 0)
        return Moment(location, sidc, strength, moves)


def _zone(file: File, name: str) -> tzinfo:
    if not file.time_zone:
        return (file.start_time.tzinfo if isinstance(file.start_time, datetime) else None) or UTC
    try:
        return ZoneInfo(file.time_zone.strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInputError(
            f"{name} has the time zone {file.time_zone!r:.60}, which is not one such as Europe/Brussels."
        ) from None


def _along(way: list[tuple[float, float]], share: float) -> tuple[float, float]:
    lons, lats = zip(*way, strict=True)
    bearings, _, lengths = _SPHERE.inv(lons[:-1], lats[:-1], lons[1:], lats[1:])
    left = share * sum(lengths)
    for start, bearing, length in zip(way, bearings, lengths, strict=False):
        if left <= length:
            lon, lat, _ = _SPHERE.fwd(*start, bearing, left)
            return lon, lat
        left -= length
    return way[-1]
