"""What the side column of an order of battle says, and which side that means."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from lab.base.errors import BadInputError, unknown
from lab.scenario.setting import Side


def key(text: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text[:300]).casefold() if c.isalnum())


def side_labels(sides: Mapping[str, Side]) -> dict[str, str]:
    """Each side's name or, if the names do not tell them apart, its id."""
    names = {side: record.name.strip() for side, record in sides.items()}
    distinct = all(names.values()) and len({key(name) or name for name in names.values()}) == len(names)
    return names if distinct else {side: side for side in sides}


def _is_form_of(word: str, name: str) -> bool:
    """As "allied" is of "allies", and "japanese" of "japan"."""
    return word.startswith(name[:-1]) if len(name) > 4 else word == name != ""


class SideReader:
    """A side goes by its name, or by its id, which older exports hold.

    A word can be both: `red` may be the id of the Whites, who fight the Reds. The file's other words decide.
    """

    def __init__(
        self,
        sides: Mapping[str, Side],
        words: Collection[str] = (),
        *,
        exported: bool = False,
        allies: Collection[str] = (),
    ) -> None:
        self._allies = {key(name): name for name in allies if key(name)}
        self.labels, self._exported = side_labels(sides), exported
        readings = {(bool(self._by_id(word)), bool(self._by_name(word))) for word in set(words)}
        self._has_ids, self._has_names = (True, False) in readings, (False, True) in readings
        self.notes: list[str] = []

    def _by_id(self, word: str) -> str | None:
        if word in self.labels:
            return word
        return next((side for side in self.labels if key(side) == key(word) != ""), None)

    def _by_name(self, word: str) -> str | None:
        wanted = key(word) or word
        names = {key(name) or name: side for side, name in self.labels.items()}
        return names.get(wanted) or names.get(f"{wanted}s") or names.get(wanted.removesuffix("s"))

    def knows(self, word: str) -> bool:
        return bool(self._by_name(word) or self._by_id(word))

    def owns(self, word: str) -> bool:
        """Whether it is a side or a contingent, either of which says whose a unit is."""
        return self.knows(word) or key(word) in self._allies

    def named_in(self, title: str) -> str:
        """The one side or contingent that a title such as "Russian Army" tells of, if any."""
        words = [key(word) for word in re.findall(r"\w+", title[:300])] + [key(title)]
        found = [
            name
            for name in (*self.labels.values(), *self._allies.values())
            if any(_is_form_of(word, key(name)) for word in words)
        ]
        return found[0] if len(found) == 1 else ""

    def guess(self, word: str) -> str:
        """The side that a word most likely means, or else the word."""
        return (word and (self._by_name(word) or self._by_id(word))) or word

    def read(self, word: str) -> str:
        by_id, by_name = self._by_id(word), self._by_name(word)
        if by_id is None or by_name is None or by_id == by_name or word in self.labels.values():
            if side := by_name or by_id or self._by_id(key(word).removesuffix("s")):
                return side
            raise unknown("side", word[:60], self.labels.values())
        old, new = self.labels[by_id], self.labels[by_name]
        if self._has_ids and self._has_names:
            raise BadInputError(f"The side {word!r} could be {new} or, by its id, {old}. Write the name.")
        if self._has_ids or (self._exported and word == by_id and not self._has_names):
            self.notes.append(f"The side {word!r} was read as {old}, whose id it is. For {new}, write {new}.")
            return by_id
        return by_name
