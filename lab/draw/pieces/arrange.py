"""Where each name goes.

Counters, signs and arrowheads stay where they are, and the names take what is left, the most important first.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from lab.draw.pieces.formations import Group, groups_of, rears
from lab.draw.pieces.names import Name
from lab.draw.pieces.space import Box, Space
from lab.draw.pieces.stacks import Stack
from lab.draw.styles import EVERYTHING_PX, UNITS_PX

_REACH = {"plate": 130, "city": 74, "town": 54, "summit": 54, "unit": 7}
_USUAL_REACH = 25
_CHIEF_PLACES = ("town", "summit", "measure")
# A river or a formation's arrow is not named twice within this distance.
_REPEAT_PX = 130
_ARMY_TRIES = 8
# Room for a counter's edge, its badges and the stack under it.
_EDGE_PX = 3


class Scene(NamedTuple):
    view: Box
    hex_px: float
    board_px2: float
    stacks: list[Stack]
    # Signs and arrowheads.
    obstacles: list[Box]
    # Fronts, arrows and forts.
    avoided: list[Box]
    # A lesson's formations.
    banners: list[Name]
    places: list[Name]
    arrows: list[Name]


class Arrangement:
    """`placed` has each name that found room, and its box. `size_of` gives half a name's width and height."""

    def __init__(self, scene: Scene, size_of: Callable[[Name], tuple[float, float]]) -> None:
        self.placed: list[tuple[Name, Box]] = []
        self._space, self._size_of = Space(scene.view), size_of
        self._far_out = scene.hex_px < UNITS_PX
        self._edge = 1 if self._far_out else _EDGE_PX
        self._spots: dict[tuple[str | None, str], list[Box]] = {}
        self._rears = rears(scene.stacks)
        # No name may hide the dot of another place.
        dots = [Box(*name.anchor[:2], 3, 3) for name in scene.places if name.anchor and not name.along]
        for box in (*(stack.box.padded(self._edge) for stack in scene.stacks), *scene.obstacles, *dots):
            self._space.take(box)
        for box in scene.avoided:
            self._space.avoid(box)
        self._arrange(scene)

    def _arrange(self, scene: Scene) -> None:
        groups = groups_of(scene.stacks, scene.board_px2 if self._far_out else math.inf)
        cities = [name for name in scene.places if name.kind == "city"]
        chief = [n for n in scene.places if n.kind != "city" and (n.needed or n.kind in _CHIEF_PLACES)]
        rest = [n for n in scene.places if not (n.needed or n.kind in ("city", *_CHIEF_PLACES))]
        self._put_all(*cities, *scene.banners)
        for group in groups if self._far_out else ():
            self._name_group(group, "plate", group.stacks[0], None if group.is_formation else _USUAL_REACH)
        self._put_all(*chief, *(name for name in scene.arrows if name.needed))
        for group in () if self._far_out else groups:
            if group.is_formation and len(group.units) > 1:
                tries = ((stack, reach) for reach in (7, 54) for stack in group.stacks[:_ARMY_TRIES])
                any(self._name_group(group, "army", *each) for each in tries)
        self._put_all(*(name for name in scene.arrows if not name.needed))
        self._put_all(*(name for name in rest if name.kind == "river"))
        for box, units in scene.stacks if scene.hex_px >= EVERYTHING_PX else ():
            self._put(Name("unit", units[0]["name"], box.padded(self._edge), toward=1j))
        self._put_all(*(name for name in rest if name.kind != "river"))

    def _name_group(self, group: Group, kind: str, stack: Stack, reach: float | None) -> bool:
        side = group.units[0]["side"]
        anchor = stack.box.padded(self._edge)
        return self._put(
            Name(kind, group.name, anchor, (), side, units=group.units, toward=self._rears[side]), reach
        )

    def _put_all(self, *names: Name) -> None:
        for name in names:
            self._put(name)

    def _put(self, name: Name, reach: float | None = None) -> bool:
        space, size = self._space, self._size_of(name)
        spot = space.among(name.along, *size)
        if spot is None and name.anchor and space.shows(name.anchor):
            reach = math.inf if name.needed else reach or _REACH.get(name.kind, _USUAL_REACH)
            spot = space.near(name.anchor, *size, reach, name.toward)
        else:
            # It lies on its line, and needs no leader.
            name = name._replace(anchor=None)
        others = self._spots.setdefault((name.side, name.text), [])
        once = name.kind == "river" or (name.kind == "arrow" and self._far_out and not name.needed)
        if spot is None or (once and any(math.dist(spot[:2], other[:2]) < _REPEAT_PX for other in others)):
            return False
        others.append(spot)
        space.take(spot)
        self.placed.append((name, spot))
        return True
