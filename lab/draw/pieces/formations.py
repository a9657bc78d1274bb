"""Which formations a picture names, and where each stands.

A counter's `chain` holds only what the viewer knows, so an enemy is grouped by no more than that.
"""

from operator import itemgetter
from statistics import median
from typing import NamedTuple

import numpy as np

from lab.draw.pieces.stacks import Stack, Unit, grouped

# A side has room for one name in this many square pixels of board.
_ROOM_PX2 = 30_000


class Group(NamedTuple):
    name: str
    # If not, it is a stack that goes by its top unit's name.
    is_formation: bool
    # The most central first.
    stacks: list[Stack]
    units: list[Unit]


def _name_at(unit: Unit, depth: int) -> str:
    chain, own = unit.get("chain", ()), unit.get("formation", "")
    return str(chain[min(depth, chain.index(own))] if own in chain else own)


def _depth(units: list[Unit], board_px2: float) -> int:
    """The lowest level of command whose names would not crowd a board of this area."""

    def count(depth: int) -> int:
        return len({_name_at(unit, depth) for unit in units})

    depth = max(len(unit.get("chain", ())) for unit in units) - 1
    while depth > 0 and count(depth) * _ROOM_PX2 > board_px2 and count(depth - 1) > 1:
        depth -= 1
    return max(depth, 0)


def groups_of(stacks: list[Stack], board_px2: float) -> list[Group]:
    """The largest first."""
    standing = [(i, u) for i, s in enumerate(stacks) for u in s.units if not u.get("seen") and u["strength"]]
    sides = grouped((unit for _, unit in standing), itemgetter("side"))
    depths = {side: _depth(units, board_px2) for side, units in sides.items()}

    def key(found: tuple[int, Unit]) -> tuple[str, str | int]:
        index, unit = found
        return unit["side"], _name_at(unit, depths[unit["side"]]) or index

    groups = []
    for (_, name), found in grouped(standing, key).items():
        own, units = [stacks[i] for i in dict.fromkeys(i for i, _ in found)], [unit for _, unit in found]
        middle = complex(median(each.box.x for each in own), median(each.box.y for each in own))
        own.sort(key=lambda each: abs(complex(*each.box[:2]) - middle))
        lone = units[0]["name"] + f" +{len(units) - 1}" * (len(units) > 1)
        groups.append(Group(name if isinstance(name, str) else lone, isinstance(name, str), own, units))
    return sorted(groups, key=lambda group: -len(group.units))


def rears(stacks: list[Stack]) -> dict[str, complex]:
    """For each side, the direction away from the others: a formation's name belongs behind its line."""

    def centre(some: list[Stack]) -> complex:
        return complex(*np.mean([each.box[:2] for each in some], axis=0))

    sides = grouped(stacks, lambda stack: str(stack.units[0]["side"]))
    away = {side: centre(own) - centre(stacks) or 1j for side, own in sides.items()}
    return {side: way / abs(way) for side, way in away.items()}


def arm_of(units: list[Unit]) -> Unit:
    """One of the arm that holds most of their strength."""
    arms = grouped(units, lambda unit: unit["symbol"].partition("/")[0]).values()
    return max(arms, key=lambda arm: sum(unit.get("strength", 0) for unit in arm))[0]
