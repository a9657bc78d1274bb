"""The general's picture: where he believes the enemy to be, and what each point is worth to fight for."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lab.command.lines import cell_at, heading, point
from lab.rulekit import Memo, View
from lab.rules.wego.bot.situation import BRIEFING_TURNS, Situation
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
        self._cut_off: Memo[int, Floats] = Memo(self._work_out_cut_off)
        self._points = sorted({*self.held, *self.wanted, *self.enemy_exits})
        self.garrison: Memo[int, float] = Memo(self._garrison)
        self.threat: Memo[int, float] = Memo(self._threat)

    def _beliefs(self) -> Iterator[tuple[int, float, str]]:
        time, met = self.known.time, Counter[str]()
        for unit in (unit for stack in self.hostile.values() for unit in stack if unit.kind in COMBAT):
            met[unit.kind] += 1
            yield unit.cell, self.worth(unit) or unit.strength / 2, unit.kind
        for marker in (marker for marker in self.view.markers if marker.kind in COMBAT):
            met[marker.kind] += 1
            faded = _FADE ** (time - marker.time) / (1 + (marker.at in self._seen))
            yield marker.at, marker.strength * faded, marker.kind
        fresh = 1 - (time - self.setting.start_time) / BRIEFING_TURNS
        estimates = [e for e in self.setting.estimates if e.side == self.side and e.kind in COMBAT]
        for estimate in estimates if fresh > 0 else ():
            unmet = 1 - met[estimate.kind] / sum(e.count for e in estimates if e.kind == estimate.kind)
            if estimate.at and unmet > 0 and (estimate.arrives or 0) <= time:
                strength = estimate.count * (estimate.strength or _UNSEEN)
                yield self.grid.cell(estimate.at), fresh * unmet * strength, estimate.kind

    @cached_property
    def _seen(self) -> set[int]:
        return self.visible()

    def _garrison(self, cell: int) -> float:
        """A point that is worth several is taken to be guarded, until it is seen."""
        believed, extra = self.believed(cell, _GARRISON_HEXES, 6), self.value(cell) - 1
        return max(believed, _PRESUMED * min(extra, 2)) if extra and cell not in self._seen else believed

    def believed(self, cell: int, near: int, far: int) -> float:
        """The enemy's strength about a hex: in full up to `near` hexes from it, and none from `far`."""
        return round(float(self._shares(cell, near, far) @ self._strengths), 6) if len(self._cells) else 0

    def _shares(self, cell: int, near: int, far: int) -> Any:
        shares = ((far - self.distances([cell], self._cells)[0]) / (far - near)).clip(0, 1)
        return shares * self._cut_off[self._wheeled_regions[cell]]

    def _work_out_cut_off(self, region: int) -> Floats:
        return np.where(self._wheeled & (self._wheeled_regions[self._cells] != region), _CUT_OFF, 1)

    @cached_property
    def _wheeled_regions(self) -> Any:
        return self.regions(Unit("", self.enemy, "tank", "", None, 1))

    def _threat(self, cell: int) -> float:
        """An enemy who is nearer to another point, of either side, is the less of a threat to this one."""
        if not len(self._cells) or cell not in self._points:
            return self.believed(cell, *_THREAT_HEXES)
        first = np.where(self.distances([cell], self._cells)[0] <= self._nearest_points, 1, _ELSEWHERE)
        return round(float((self._shares(cell, *_THREAT_HEXES) * first) @ self._strengths), 6)

    @cached_property
    def _nearest_points(self) -> Any:
        return self.distances(self._points, self._cells).min(axis=0)

    def prize(self, cell: int, turns: float = 0) -> float:
        """The points that hang on a victory point, from so many turns on."""
        each = self.params.points_at_end + self.params.points_per_turn * max(0, self.turns_left - turns)
        return each * self.value(cell) + 1

    def chance_to_take(self, strength: float, cell: int, opposed: float = 0) -> float:
        return _chance(strength / (_EVEN_ODDS * (self.garrison[cell] + opposed + _UNSEEN)))

    def chance_to_keep(self, strength: float, cell: int) -> float:
        return _chance(_EVEN_ODDS * (strength + 1) / (self.threat[cell] + _UNSEEN))

    def approach(self, unit: Unit, speed: int, goal: int, via: tuple[int, ...] = ()) -> Approach:
        cost, passed = 0.0, list[int]()
        for start, stop in pairwise((unit.cell, *via, goal)):
            leg, cells = self.way_toward(unit, stop, start)
            cost += leg
            if math.isinf(cost):
                return Approach(via, cost, 0)
            passed += cells
        beside = set[int]().union(*filter(None, map(self._beside.get, passed[2:] or passed[-1:])))
        garrison = self.within[goal, _GARRISON_HEXES + 1]
        met = sorted([belief for cell in beside - garrison for belief in self._believed_at[cell]])
        return Approach(via, cost / speed, round(float(self._strengths[met].sum()), 6) if met else 0)

    @cached_property
    def _believed_at(self) -> dict[int, list[int]]:
        """By hex, the indices of the enemies believed to be there."""
        found: dict[int, list[int]] = {}
        for belief, cell in enumerate(self._cells.tolist()):
            found.setdefault(cell, []).append(belief)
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
