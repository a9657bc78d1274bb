"""A seat's messages as text. Pages that are sent the same parts share the work of writing them."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
_MOST_KEPT = 600
text_of = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Texts:
    """Results by the identity of their inputs, which are kept so that no other object can take their ids."""

    def __init__(self) -> None:
        self._newer: dict[tuple[object, ...], tuple[object, Any]] = {}
        self._older = self._newer.copy()

    def of(self, write: Callable[..., T], *parts: object) -> T:
        key = (write, *map(id, parts))
        if key not in self._newer:
            kept = self._older.get(key) or (parts, write(*parts))
            if len(self._newer) >= _MOST_KEPT:
                self._newer, self._older = {}, self._newer
            self._newer[key] = kept
        result: T = self._newer[key][1]
        return result


class Wire:
    """One page's line. In the parts that a frame lists as `repeats`, a number stands for the record that was
    at that place in the part as last sent: few counters change from one step to the next.
    """

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._lists: dict[str, list[str]] = {}

    def encode(self, message: dict[str, Any]) -> str:
        if "sheet" in message:
            self._lists = {}
            return (
                f'{{"sheet":{_joined({name: self._whole(part) for name, part in message["sheet"].items()})}}}'
            )
        if "frame" not in message:
            return text_of(message)
        parts, repeats = {}, []
        for name, part in message["frame"].items():
            before = self._lists.pop(name, None)
            if not (isinstance(part, list) and part and (items := self._texts.of(_records, part))):
                parts[name] = self._whole(part)
                continue
            self._lists[name] = items
            parts[name] = self._texts.of(_with_repeats, items, before)
            repeats += [name] * bool(before)
        return f'{{"frame":{_joined(parts)},"serial":{message["serial"]},"repeats":{text_of(repeats)}}}'

    def _whole(self, part: object) -> str:
        return self._texts.of(text_of, part) if part and isinstance(part, list | dict) else text_of(part)


def _joined(parts: dict[str, str]) -> str:
    return "{" + ",".join(f"{text_of(name)}:{text}" for name, text in parts.items()) + "}"


def _records(part: list[Any]) -> list[str]:
    return list(map(text_of, part)) if all(isinstance(item, dict) for item in part) else []


def _with_repeats(items: list[str], before: list[str] | None) -> str:
    places = {text: str(place) for place, text in enumerate(before or ())}
    return "[" + ",".join(places.get(text, text) for text in items) + "]"
