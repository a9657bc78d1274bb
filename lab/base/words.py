"""Counts, lists and dates in English.

A name may be singular or plural ("Japan", "Allies"), and nothing tells which. So a name is the subject only
of a verb that does not change with number: a past tense, "will" or "cannot".
"""

import re
from collections.abc import Iterable
from datetime import date

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_PLURALS = {"die": "dice", "hex": "hexes", "battery": "batteries"}
# A side is often called by an adjective, which can be no subject.
# No ending tells one: Prussian is an adjective, and Octavian is not.
_TAKE_S = """American Australian Austrian Belgian Boer Bulgarian Canadian Carthaginian Confederate Egyptian
    German Greek Hungarian Indian Israeli Italian Mexican Mongolian Nationalist Ottoman Persian Prussian
    Republican Roman Romanian Royalist Russian Serbian Soviet"""
_TAKE_THE = """Axis British Chinese Coalition Dutch English French Irish Japanese Portuguese Spanish Swiss
    Union Vietnamese"""
_PEOPLES = {
    **{name: f"the {name}s" for name in _TAKE_S.split()},
    **{name: f"the {name}" for name in _TAKE_THE.split()},
    "Allied": "the Allies",
    "Danish": "the Danes",
    "Finnish": "the Finns",
    "Polish": "the Poles",
    "Swedish": "the Swedes",
    "Turkish": "the Turks",
}
# What the rules say that a side did.
_DEEDS = "attacked|brought|could|destroyed|did|having|held|holding|led|lost|retook|took|won"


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


def with_subjects(text: str, names: Iterable[str]) -> str:
    """A sentence of the rules, as it is kept in a save: "Soviet won" becomes "The Soviets won"."""
    for name in filter(_PEOPLES.__contains__, names):
        doing = rf"{name}(?= ({_DEEDS})\b)"
        text = re.sub(rf"(^|(?<=\. )){doing}", capital(_PEOPLES[name]), text)
        text = re.sub(rf"((?<= with )|(?<= before )){doing}", _PEOPLES[name], text)
    return text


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
