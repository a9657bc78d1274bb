"""A table that fills itself, for look-ups too frequent to afford a function call."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """It starts again when it holds `most` entries."""

    def __init__(self, work_out: Callable[[K], V], most: int = 50_000) -> None:
        self._work_out, self._most = work_out, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._work_out(key)
        return value
