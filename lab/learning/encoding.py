"""A side's view as arrays, and its directives as numbers. Neither takes anything from beyond the view."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lab.base.errors import BadInputError, unknown
from lab.board.hexes import Hex, HexLike
from lab.engine.orders import Order
from lab.engine.state import Piece
from lab.engine.view import View
from lab.scenario.directives import KINDS, ON_A_LINE
from lab.scenario.scenario import Scenario

Observation: TypeAlias = dict[str, Any]
Floats: TypeAlias = NDArray[np.float32]

CARRY_ON = 0
FORMATION_COLUMNS = ("strength", "col", "row", "goal_col", "goal_row", *KINDS)
_GROUND = ("rail", "road", "own_objective", "enemy_objective", "other_site")
_CHANGING = ("own", "enemy", "last_seen", "visible", "own_zoc", "enemy_zoc", "supply")
# The default places are the objectives, and the middles of so many by so many parts of the board.
_PARTS = 4


class Encoding:
    """An action holds a choice for each of `formations`: to carry on, or a directive to one of `places`."""

    def __init__(
        self,
        scenario: Scenario,
        side: str,
        formations: Iterable[str] | None = None,
        places: Iterable[HexLike] | None = None,
    ) -> None:
        self.side, self._grid = side, scenario.board.grid
        self._chain = scenario.setting().known_to(side).chain
        own = [unit for unit in scenario.units.values() if unit.side == side]
        names = self._chain.names(own, side)
        highest = sorted({self._chain.of(unit)[-1] for unit in own})
        formations = [formations] if isinstance(formations, str) else formations
        self.formations = highest if formations is None else list(formations)
        for name in self.formations:
            if name not in names:
                raise unknown("formation", name, names)
        cells = _default_places(scenario) if places is None else map(self._grid.cell, places)
        self.places = [self._grid.hex(cell) for cell in dict.fromkeys(cells)]
        if not self.formations or not self.places:
            raise BadInputError(f"An agent needs at least one formation and one place, and {side} has none.")
        self.choices: list[tuple[str, Hex] | None] = [None, *((k, at) for k in KINDS for at in self.places)]
        self.planes = (*scenario.board.terrain_names, *_GROUND, *_CHANGING)
        self._ground = _ground(scenario, side)

    def choice(self, kind: str, place: HexLike) -> int:
        """The number of a directive."""
        wanted = (kind, self._grid.hex(self._grid.cell(place)))
        if wanted not in self.choices:
            raise BadInputError(f"There is no choice to {kind} at {place}. See `choices`.")
        return self.choices.index(wanted)

    def observe(self, view: View) -> Observation:
        rules, grid = view.rules, self._grid
        enemy = next(side for side in rules.setting.sides if side != self.side)
        changing = [
            self._strengths(unit for unit in view.pieces if unit.side == self.side),
            self._strengths(unit for unit in view.pieces if unit.side == enemy),
            self._strengths(view.markers),
            rules.visible(view.known, self.side),
            rules.zoc(view.known, self.side),
            rules.zoc(view.known, enemy),
            rules.supply(view.known, self.side),
        ]
        start = rules.setting.start_time
        return {
            "map": np.vstack([self._ground, *changing], dtype=np.float32).reshape(-1, grid.cols, grid.rows),
            "formations": np.array([self._row(view, name) for name in self.formations], np.float32),
            "time": np.array([(view.time - start) / max(1, rules.length - start)], np.float32),
            "action_mask": tuple(self._mask(view, name) for name in self.formations),
        }

    def orders(self, view: View, action: ArrayLike) -> list[Order]:
        """A choice that is masked, or that repeats the directive in force, is to carry on."""
        numbers = np.atleast_1d(action)
        if (
            numbers.shape != (len(self.formations),)
            or numbers.dtype.kind not in "iu"
            or not all(0 <= number < len(self.choices) for number in numbers)
        ):
            raise BadInputError(
                f"An action of {self.side} is a whole number from 0 to {len(self.choices) - 1} for each of "
                f"its formations: {', '.join(self.formations)}."
            )
        orders = []
        for name, number in zip(self.formations, numbers.tolist(), strict=True):
            chosen = self.choices[number]
            if chosen and self._mask(view, name)[number] and chosen != self._in_force(view, name):
                kind, place = chosen
                where: dict[str, Any] = {"line": [place]} if kind in ON_A_LINE else {"to": place}
                orders.append(Order.direct(self.side, name, kind, **where))
        return orders

    def _members(self, view: View, name: str) -> list[Piece]:
        return self._chain.members(view.pieces, self.side, name)

    def _mask(self, view: View, name: str) -> NDArray[np.int8]:
        free = [
            unit
            for unit in self._members(view, name)
            if (unit.at is not None or unit.kind in view.rules.off_map_kinds) and not view.why_held(unit)
        ]
        mask = np.full(len(self.choices), bool(free) and not view.outcome, np.int8)
        mask[CARRY_ON] = 1
        return mask

    def _in_force(self, view: View, name: str) -> tuple[str, Hex] | None:
        given = [d for d in view.directives if d.formation == name and d.began is not None and d.hexes]
        return (given[-1].kind, given[-1].hexes[-1]) if given else None

    def _row(self, view: View, name: str) -> list[float]:
        members, grid = self._members(view, name), self._grid
        hexes = [grid.hex(unit.at) for unit in members if unit.at is not None]
        centre = np.mean(hexes, axis=0) if hexes else np.zeros(2)
        kind, goal = self._in_force(view, name) or ("", centre)
        places = np.array([centre, goal]) / (grid.cols, grid.rows)
        return [sum(unit.strength for unit in members), *places.flat, *(each == kind for each in KINDS)]

    def _strengths(self, units: Iterable[Any]) -> Floats:
        plane = np.zeros(self._grid.size, np.float32)
        for unit in units:
            if unit.at is not None:
                # An enemy whose strength is not known still shows.
                plane[unit.at] += unit.strength or 1
        return plane


def _ground(scenario: Scenario, side: str) -> Floats:
    board, grid = scenario.board, scenario.board.grid
    objectives = [site for site in scenario.sites if site.kind == "objective"]
    sites: Sequence[Sequence[Any]] = (
        [site for site in objectives if site.side == side],
        [site for site in objectives if site.side != side],
        [site for site in scenario.sites if site.kind != "objective"],
    )
    planes = [
        *map(board.terrain_mask, board.terrain_names),
        *(grid.mask([cell for pair in board.pairs_of(way) for cell in pair]) for way in ("rail", "road")),
        *(grid.mask([grid.cell(site.at) for site in these]) for these in sites),
    ]
    return np.array(planes, np.float32)


def _default_places(scenario: Scenario) -> list[int]:
    board, grid = scenario.board, scenario.board.grid
    land = np.flatnonzero(~board.terrain_mask("water"))
    shares = (np.arange(_PARTS) + 0.5) / _PARTS
    middles = [grid.cell((int(x * grid.cols), int(y * grid.rows))) for x in shares for y in shares]
    return [
        *(grid.cell(site.at) for site in scenario.sites if site.kind == "objective"),
        *(int(land[grid.distances(middle, land).argmin()]) for middle in middles if land.size),
    ]
