"""The counters that stand on hexes. Only units of one side in one hex make a stack."""

import math
from collections.abc import Callable, Hashable, Iterable
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from lab.draw.pieces.space import Box
from lab.draw.styles import EVERYTHING_PX, UNITS_PX

Unit: TypeAlias = dict[str, Any]
_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)
_WIDEST_PX, _SHAPE = 46, 1.1


class Stack(NamedTuple):
    box: Box
    # The one on top comes first.
    units: list[Unit]


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def counter_width(hex_px: float) -> float:
    """A counter fits its hex, so neighbours never cover each other. Zoomed out it is a small block."""
    return float(np.clip(hex_px * 0.72, 4, 11)) if hex_px < UNITS_PX else min(hex_px * 0.83, _WIDEST_PX)


def stacks_of(
    counters: list[Unit], markers: list[Unit], place: Callable[[Unit], Any], hex_px: float
) -> list[Stack]:
    width = counter_width(hex_px)

    def stack(units: list[Unit], dx: float = 0, dy: float = 0, wide: float = width) -> Stack:
        x, y = place(units[0])
        return Stack(Box(x + dx, y + dy, wide / 2, wide * _SHAPE / 2), units)

    def by_hex(units: Iterable[Unit]) -> dict[int, list[Unit]]:
        return grouped((u for u in units if u["at"] is not None and not u.get("banner")), itemgetter("at"))

    standing = by_hex(sorted(counters, key=lambda unit: -unit["strength"]))
    # An old sighting gives way to a counter. A comparison must show, so it peeps out.
    stacks = [
        stack(units, *[-width / 3 * (at in standing)] * 2)
        for at, units in by_hex(markers).items()
        if at not in standing or units[0].get("about")
    ]
    for here in standing.values():
        if hex_px >= EVERYTHING_PX and len(here) > 1:
            columns = math.ceil(math.sqrt(len(here)))
            rows, pitch = math.ceil(len(here) / columns), min(width + 5, hex_px * 0.84 / columns)
            for i, unit in enumerate(here):
                dx, dy = i % columns - (columns - 1) / 2, i // columns - (rows - 1) / 2
                stacks.append(stack([unit], dx * pitch, dy * pitch * _SHAPE, pitch * 0.92))
        else:
            # A token under a unit would only thicken the stack.
            sides = grouped([unit for unit in here if unit["strength"]] or here, itemgetter("side"))
            for i, side in enumerate(sorted(sides)):
                stacks.append(stack(sides[side], (i - (len(sides) - 1) / 2) * width * 0.7))
    return stacks
