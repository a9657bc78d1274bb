"""Counts, lists and dates in English.

A name may be singular or plural ("Japan", "Allies"), and nothing tells which. So a name is the subject only
of a verb that does not change with number: a past tense, "will" or "cannot".
"""

from collections.abc import Iterable
from datetime import date

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_PLURALS = {"die": "dice", "hex": "hexes", "battery": "batteries"}
# A side is often called by an adjective, which can be no subject.
_PEOPLES = {
    **{
        name: f"the {name}s" for name in ("Soviet", "German", "Russian", "American", "Ottoman", "Confederate")
    },
    **{name: f"the {name}" for name in ("British", "French", "Japanese", "Chinese")},
    "Allied": "the Allies",
}


def counted(count: int, noun: str) -> str:
    """Such as "1 hex" or "3 hexes"."""
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, f'{noun}s')}"


def listed(names: Iterable[str], most: int = 3) -> str:
    """Such as "A, B and C" or "A, B and 5 others". A repeated name counts once."""
    shown = list(dict.fromkeys(names))
    if len(shown) > most:
        kept = max(1, most - 1)
        shown[kept:] = [counted(len(shown) - kept, "other")]
    # A name such as "71st Regiment, company 2" would run into the next.
    comma = "; " if any("," in name for name in shown) else ", "
    return " and ".join(filter(None, [comma.join(shown[:-1]), *shown[-1:]]))


def as_subject(name: str) -> str:
    """Of a side, such as "Japan" or "the Soviets"."""
    return _PEOPLES.get(name, name)


def possessive(name: str) -> str:
    """Of a side, such as "Japan’s" or "the Soviet"."""
    if name in _PEOPLES:
        return f"the {name}"
    return f"{name}’" if name.endswith("s") else f"{name}’s"


def capital(text: str) -> str:
    """With a capital first letter. `str.capitalize` would lower the names after it."""
    return text[:1].upper() + text[1:]


def day_text(day: date) -> str:
    """Spelt out here, because strftime follows the locale and, on some systems, mistreats early years."""
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"
