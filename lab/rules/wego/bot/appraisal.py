"""The general's picture: where he believes the enemy to be, and what each point is worth to fight for."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lab.command.lines import cell_at, heading, point
from lab.rulekit import View
from lab.rules.wego.bot.situation import BRIEFING_TURNS, FAR, Situation
from lab.rules.wego.staff import COMBAT, Floats, Unit

# What is left of a sighting after each turn.
_FADE = 0.93
# Enemies this near to a point defend it. Those this near threaten it, and less so up to the last.
_GARRISON_HEXES, _THREAT_HEXES = 3, (4, 10)
# The share that counts of vehicles with a river in their way, and of enemies nearer to another point.
_CUT_OFF, _ELSEWHERE = 0.25, 0.3
# The odds at which an attack is as likely to succeed as not.
_EVEN_ODDS = 2
# Enemies that nobody has seen, allowed for at every point.
_UNSEEN = 3
_PRESUMED = 6
# On a board of more hexes, a search for each point would take too long, and he judges by the straight way.
_WIDE_BOARD = 10_000
# How far outside the enemy's flank a march round it passes, and the strength that is worth a turn's detour.
_BERTH, _STRENGTH_A_TURN = 4, 6


class Approach(NamedTuple):
    """A way to a point: its turns, and the strength believed to stand along it."""

    via: tuple[int, ...]
    turns: float
    opposed: float

    @property
    def price(self) -> float:
        return self.turns + self.opposed / _STRENGTH_A_TURN


class Appraisal(Situation):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        beliefs = [belief for belief in self._beliefs() if belief[1]]
        self._cells = np.array([cell for cell, _, _ in beliefs], dtype=np.intp)
        self._strengths = np.array([strength for _, strength, _ in beliefs])
        self._wheeled = np.array([kind not in ("infantry", "cavalry") for *_, kind in beliefs], dtype=bool)
        self._points = sorted({*self.held, *self.wanted, *self.enemy_exits})
        self._garrisons = dict(zip(self._points, self._work_out_garrisons(self._points), strict=True))
        self._point_threats = dict(zip(self._points, self._threats_to_points(), strict=True))

    def garrison(self, cell: int) -> float:
        if cell not in self._garrisons:
            [self._garrisons[cell]] = self._work_out_garrisons([cell])
        return self._garrisons[cell]

    def threat(self, cell: int) -> float:
        return self._point_threats[cell] if cell in self._point_threats else self.threats([cell])[0]

    def _beliefs(self) -> Iterator[tuple[int, float, str]]:
        time, met = self.known.time, Counter[str]()
        for unit in (unit for stack in self.hostile.values() for unit in stack if unit.kind in COMBAT):
            met[unit.kind] += 1
            yield unit.cell, self.worth(unit) or unit.strength / 2, unit.kind
        for marker in [marker for marker in self.every_marker if marker.kind in COMBAT]:
            met[marker.kind] += 1
            faded = _FADE ** (time - marker.time) / (2 if self.view.sight[marker.at] else 1)
            yield marker.at, marker.strength * faded, marker.kind
        fresh = 1 - (time - self.setting.start_time) / BRIEFING_TURNS
        estimates = [e for e in self.setting.estimates if e.side == self.side and e.kind in COMBAT]
        for estimate in estimates if fresh > 0 else ():
            unmet = 1 - met[estimate.kind] / sum(e.count for e in estimates if e.kind == estimate.kind)
            if estimate.at and unmet > 0 and (estimate.arrives or 0) <= time:
                strength = estimate.count * (estimate.strength or _UNSEEN)
                yield self.grid.cell(estimate.at), fresh * unmet * strength, estimate.kind

    def _work_out_garrisons(self, cells: list[int]) -> list[float]:
        """A point that is worth several is taken to be guarded, until it is seen."""
        return [
            max(believed, _PRESUMED * min(extra, 2))
            if (extra := self.value(cell) - 1) and not self.view.sight[cell]
            else believed
            for cell, believed in zip(cells, self._sums(self._shares(cells, _GARRISON_HEXES, 6)), strict=True)
        ]

    def believed(self, cell: int, near: int, far: int) -> float:
        """The enemy's strength about a hex: in full up to `near` hexes from it, and none from `far`."""
        return self._sums(self._shares([cell], near, far))[0]

    def _shares(self, cells: list[int], near: int, far: int) -> Floats:
        """With a row for each hex, and a column for each enemy."""
        shares = ((far - self.distances(cells, self._cells)) / (far - near)).clip(0, 1)
        regions = self.regions(Unit("", self.enemy, "tank", "", None, 1))
        cut_off = self._wheeled & (regions[cells][:, None] != regions[self._cells])
        return np.where(cut_off, _CUT_OFF * shares, shares)

    def _sums(self, shares: Floats) -> list[float]:
        sums: list[float] = (shares @ self._strengths).round(6).tolist()
        return sums

    def threats(self, cells: list[int]) -> list[float]:
        return self._sums(self._shares(cells, *_THREAT_HEXES))

    def _threats_to_points(self) -> list[float]:
        """An enemy who is nearer to another point, of either side, is the less of a threat to this one."""
        apart = self.distances(self._points, self._cells)
        first = np.where(apart <= apart.min(axis=0, initial=FAR), 1, _ELSEWHERE)
        return self._sums(self._shares(self._points, *_THREAT_HEXES) * first)

    def prize(self, cell: int, turns: float = 0) -> float:
        """The points that hang on a victory point, from so many turns on."""
        each = self.params.points_at_end + self.params.points_per_turn * max(0, self.turns_left - turns)
        return each * self.value(cell) + 1

    def chance_to_take(self, strength: float, cell: int, opposed: float = 0) -> float:
        return _chance(strength / (_EVEN_ODDS * (self.garrison(cell) + opposed + _UNSEEN)))

    def chance_to_keep(self, strength: float, cell: int) -> float:
        return _chance(_EVEN_ODDS * (strength + 1) / (self.threat(cell) + _UNSEEN))

    def approach(self, unit: Unit, speed: int, goal: int, via: tuple[int, ...] = ()) -> Approach:
        cost, passed = 0.0, list[int]()
        for start, stop in pairwise((unit.cell, *via, goal)):
            fair = self.fair_line(unit, start, stop) if self.grid.size > _WIDE_BOARD else None
            leg, cells = fair or self.way_toward(unit, stop, start)
            cost += leg
            if math.isinf(cost):
                return Approach(via, cost, 0)
            passed += cells
        beside = set[int]().union(*filter(None, map(self._beside.get, passed[2:] or passed[-1:])))
        met = sorted(beside - self.within[goal, _GARRISON_HEXES + 1]) if beside else ()
        return Approach(via, cost / speed, round(sum(map(self._believed_at.__getitem__, met)), 6))

    @cached_property
    def _believed_at(self) -> dict[int, float]:
        """By hex, the strength believed to be there."""
        found: dict[int, float] = {}
        for cell, strength in zip(self._cells.tolist(), self._strengths.tolist(), strict=True):
            found[cell] = found.get(cell, 0) + strength
        return found

    @cached_property
    def _beside(self) -> dict[int, list[int]]:
        """By hex, those of the enemies that a march through it would meet."""
        found = defaultdict[int, list[int]](list)
        for cell in self._believed_at:
            for near in self.within[cell, _GARRISON_HEXES - 1]:
                found[near].append(cell)
        return found

    def best_approach(self, unit: Unit, speed: int, goal: int, *, flanks: bool = True) -> Approach:
        """Straight there or, if that meets less and there is time, by its own crossing or round a flank."""
        direct = self.approach(unit, speed, goal)
        if not direct.opposed:
            return direct
        detours = [*self.own_bridge_ends, *(self._past_flanks if flanks else ())]
        best, pace = direct, self.least_cost / speed
        for cell in detours:
            soonest = pace * (self.distance(unit.cell, cell) + self.distance(cell, goal))
            if soonest < min(self.turns_left - 1, best.price):
                way = self.approach(unit, speed, goal, (cell,))
                if way.turns < self.turns_left - 1 and way.price < best.price:
                    best = way
        return best

    @cached_property
    def _past_flanks(self) -> list[int]:
        """The hexes that lie outside each end of the enemy's longer stretches of front."""
        grid, cells = self.grid, []
        for stretch in self.view.front.enemy.stretches[:3]:
            left, right = (point(grid, grid.cell(stretch[end])) for end in (0, -1))
            outward = heading(left, right) * _BERTH
            cells += [cell_at(grid, left - outward), cell_at(grid, right + outward)]
        return cells

    def search_place(self, unit: Unit) -> int:
        """With no enemy known: his side of the board, and then round it."""
        grid = self.grid
        round_the_board = {"north": (3, 1), "east": (5, 3), "south": (3, 5), "west": (1, 3)}
        first = list(round_the_board).index(self.setting.sides[self.enemy].edge)
        turns = max(6, max(grid.cols, grid.rows) // 2)
        col, row = list(round_the_board.values())[(first + self.known.time // turns) % 4]
        return self.nearest_open(unit, grid.cols * col // 6 * grid.rows + grid.rows * row // 6)

    def name(self, cell: int) -> str:
        """A victory point's name, or else what the board calls the hex."""
        named = (s.name for s in self.setting.sites if s.kind == "objective" and self.grid.cell(s.at) == cell)
        return next(named, "") or self.view.board.describe(cell)


def _chance(odds: float) -> float:
    return odds * odds / (1 + odds * odds)
