"""Dates as people write them."""

import re
import warnings
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil import parser

from lab.base.errors import BadInputError

_NUMERIC = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_CLOCK = re.compile(r"(?:^|(?<=\s))(\d{1,2})[.h](\d\d)(?=\s*(?:[ap]\.?m\.?)?$)", re.IGNORECASE)
# A battle's dates lie within this of its start.
_NEAR = timedelta(days=366)
_SPARE_DAYS = (datetime(2000, 1, 1), datetime(2004, 3, 2))


def read_date(text: str, start: datetime | None = None) -> datetime:
    """`1905-02-23 06:00`, `23.02.1905`, `23 Feb 1905` and the like, with the offset from UTC if it has one.

    The `start` of a battle supplies what is left out, as in `23 Feb` or `11:30`, and tells day from month.
    """
    text = " ".join(text[:100].split())
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    start = start and start.replace(tzinfo=None)
    found = _readings(text, start)
    if len(found) > 1 and start:
        found = [day for day in found if -timedelta(1) < day.replace(tzinfo=None) - start < _NEAR] or found
    if len(found) > 1:
        first, second = found
        raise BadInputError(
            f"{text!r} could be {first.day} {first:%B} or {second.day} {second:%B}. "
            f"Write it as {first.date()} or {second.date()}."
        )
    if not found:
        raise BadInputError(f"{text!r:.60} is not a date such as 1905-03-01 06:00 or 23.02.1905.")
    return found[0]


def _readings(text: str, start: datetime | None) -> list[datetime]:
    texts = [text]
    if numbers := _NUMERIC.match(text):
        day, mark, month, year = numbers.groups()
        if len(year) == 2:
            if start is None:
                return []
            year = f"{start.year + (int(year) - start.year + 50) % 100 - 50:04}"
        # Only Americans put the month first, and they write no dots.
        orders = [(month, day)] + [(day, month)] * (mark != ".")
        texts = [f"{year}-{m}-{d}{text[numbers.end() :]}" for m, d in orders if int(m) <= 12]
    found = (_parsed(_CLOCK.sub(r"\1:\2", each) if _has_clock(each) else each, start) for each in texts)
    return list(dict.fromkeys(filter(None, found)))


def _has_clock(text: str) -> bool:
    """A bare 11.30 may as well be a day or a number."""
    return not re.fullmatch(r"[\d.,]*", text)


def _parsed(text: str, start: datetime | None) -> datetime | None:
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            one, other = (parser.parse(text, default=day) for day in _SPARE_DAYS)
        has_year, has_month, has_day = one.year == other.year, one.month == other.month, one.day == other.day
        if has_year and has_month and has_day and re.search(r"\d{4}", text):
            return one
        is_time = not (has_year or has_month or has_day) and re.search(r"(?i):|[ap]\.?m", text)
        if start and is_time:
            return one.replace(start.year, start.month, start.day)
        if start and has_month and has_day and re.search(r"[A-Za-z]{3}", text):
            year = start.year + (one.year - start.year + 50) % 100 - 50 if has_year else start.year
            return one.replace(year + (not has_year and one.month < start.month - 6))
    except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning):
        pass
    return None
