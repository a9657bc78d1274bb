"""A unit's designation: as much of its name as fits on a counter, whose symbol tells its arm and size."""

import re
from functools import lru_cache

MOST_LETTERS = 5
_NUMBER = re.compile(r"(\d+)(?:st|nd|rd|th|e|er|re|ème|\.|-?[а-я]{1,2})?|([IVXL]+)\.?")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_TOLD_BY_SYMBOL = re.compile(
    r"(arm(y|oured)|corps|division|brigade|regiment|battalion|company|squadron|battery|detachment|unit"
    r"|infantry|rifle|cavalry|artillery|gun|tank|car|supply|truck|bomber|fighter|anti-tank|of|the|de|von)s?",
    re.IGNORECASE,
)


@lru_cache(maxsize=8192)
def designation(name: str) -> str:
    """Such as 10 K for "10th Kobi Brigade", 1/26 for "26th Regiment, company 1", and Kuro. for a leader."""
    numbers, words = [], []
    for word in re.findall(r"[^\s,()/]+", name):
        if number := _NUMBER.fullmatch(word):
            numbers.append(number[1] or number[2])
        elif word.lower() in _ORDINALS:
            numbers.append(str(_ORDINALS.index(word.lower()) + 1))
        elif not _TOLD_BY_SYMBOL.fullmatch(word):
            words.append(word)
    if len(numbers) > 1:
        return _fitting(f"{numbers[-1]}/{numbers[0]}", numbers[-1])
    # A model's name, such as Ki-27, has no useful initial.
    initials = "".join(word[0] for word in words if not re.search(r"\d", word)).upper()
    if numbers:
        return _fitting(f"{numbers[0]} {initials}".strip(), f"{numbers[0]} {initials[:1]}", numbers[0])
    if len(initials) > 1:
        return _fitting(initials)
    if len(name.split()) > 1 and all(word.islower() for word in words):
        return _fitting("".join(word[0] for word in re.findall(r"\w+", name)).upper())
    word = words[0] if words else name.strip()
    return _fitting(word, f"{word[: MOST_LETTERS - 1]}.")


def _fitting(*choices: str) -> str:
    return next((each for each in choices if len(each) <= MOST_LETTERS), choices[-1][:MOST_LETTERS])
