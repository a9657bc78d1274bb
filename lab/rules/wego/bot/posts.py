"""Where a directive puts a formation's troops: in the line, on the flank, in reserve or on a point."""

import math
from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lab.command.lines import Course, along, cell_at, centre, heading, point
from lab.rulekit import Directive
from lab.rules.wego.bot.situation import SAPPERS, Situation, can_fight
from lab.rules.wego.staff import Unit

# In hexes: the widest front that one supply unit feeds, and how far behind it the reserve stands.
_WIDEST, _RESERVE_DEPTH = 7, 2
# A formation looks after the victory points this near its ground, and the enemies this near are its business.
_POINT_HEXES, _ENEMY_HEXES = 2, 3
# One in so many of the troops is kept back.
_RESERVE_SHARE = 6
_ABREAST = 2


class Post(NamedTuple):
    """With `exact` the unit must stand on the goal. Otherwise a trench or cover close by will do."""

    goal: int
    duty: str
    exact: bool = False


class Layout:
    """One directive's ground, for the `troops` that can move: its `line`, and the way that it is `facing`."""

    def __init__(
        self, situation: Situation, directive: Directive, troops: Sequence[Unit], *, held: bool
    ) -> None:
        self._situation, self._directive, self._troops = situation, directive, troops
        grid = self._grid = situation.grid
        self.leader = situation.middle_unit(troops)
        stops = [grid.cell(where) for where in directive.hexes] or [self.leader.cell]
        # Whether it is making for its last hex, and not for one on the way.
        self.is_last_leg = True
        if directive.line:
            cells = (cell for a, b in pairwise([stops[0], *stops]) for cell in grid.line(a, b))
            hills, neighbours = situation.hills, grid.neighbours
            self.line = list(
                dict.fromkeys(
                    [
                        c if c in stops or hills.isdisjoint(neighbours[c]) else self._on_crest(c, stops)
                        for c in cells
                    ]
                )
            )
            self.goal = self.line[len(self.line) // 2]
            if len(self.line) == 1:
                self.line = self._line_across()
        else:
            stops.insert(0, grid.cell(directive.origin) if directive.origin else self.leader.cell)
            leg = self._leg(stops, held=held)
            self.goal, self.is_last_leg = stops[leg], leg == len(stops) - 1
            self._start = stops[leg - 1]
            self.line = self._line_across()

    @cached_property
    def facing(self) -> complex:
        """Along its march or, if that is short, toward the enemy. A drawn line faces him squarely."""
        grid, directive = self._grid, self._directive
        if not directive.line:
            start, goal = point(grid, self._start), point(grid, self.goal)
            if abs(start - goal) > _ENEMY_HEXES and directive.kind != "reserve":
                return heading(start, goal)
        threat = self._situation.threat_from(self.goal)
        if len(set(directive.line)) < 2:
            return threat
        normal = heading(point(grid, self.line[0]), point(grid, self.line[-1])) * 1j
        return normal if along(threat, normal) >= 0 else -normal

    def _on_crest(self, cell: int, drawn: list[int]) -> int:
        """A line that is drawn along a ridge stays on it, though the hexes zigzag."""
        situation, grid = self._situation, self._grid

        def off(near: int) -> float:
            course = Course([point(grid, each) for each in drawn])
            return round(abs(point(grid, near) - course.at(course.place_of(point(grid, near)))), 6)

        higher = [near for near in grid.neighbours[cell] if situation.is_below(cell, near) and off(near) < 1]
        return min(higher, key=lambda near: (near // grid.rows != cell // grid.rows, near), default=cell)

    def _leg(self, stops: list[int], *, held: bool) -> int:
        """The game counts the hexes that the main body has passed. Those who go without it count too."""
        leg, last = min(self._directive.passed + 1, len(stops) - 1), len(stops) - 1
        situation, here = self._situation, self.leader.cell
        while leg < last:
            onward = situation.distance(stops[leg], stops[leg + 1])
            beyond = situation.distance(here, stops[leg + 1]) <= onward + 1
            if situation.is_open(self.leader, stops[leg]) and not (held and beyond):
                break
            leg += 1
        return leg

    def _line_across(self) -> list[int]:
        """It ends short of any river or cliff that would part it."""
        situation, middle = self._situation, point(self._grid, self.goal)
        widest = (
            3 if self._directive.kind == "reserve" else _WIDEST * len({u.formation for u in self._troops})
        )
        half = min(widest, math.ceil(len(self._troops) / _ABREAST)) // 2
        if not half:
            return [self.goal]
        cells = (cell_at(self._grid, middle - self.facing * 1j * step) for step in range(-half, half + 1))
        return [cell for cell in dict.fromkeys(cells) if situation.is_close(self.leader, cell, self.goal)]

    def posts(self) -> dict[str, Post]:
        directive, situation = self._directive, self._situation
        if not directive.hexes:
            return {unit.id: Post(unit.cell, "in reserve") for unit in self._troops}
        if self.is_last_leg and not directive.line and self.goal in situation.exits[situation.side]:
            return {unit.id: Post(self.goal, "leaving the field", True) for unit in self._troops}
        posts = self._on_points()
        free = [unit for unit in self._troops if unit.id not in posts]
        if directive.kind in ("hold", "attack", "advance"):
            posts |= self._reserve(free)
        return posts | self._in_line([unit for unit in free if unit.id not in posts], posts)

    def _on_points(self) -> dict[str, Post]:
        """The nearest unit stands on each victory point of its ground, and on the hex that it was sent to."""
        situation, directive = self._situation, self._directive
        points = {}
        if directive.kind in ("hold", "attack", "advance", "withdraw"):
            ground = self.line if self.is_last_leg else []
            near = set[int]().union(*[situation.within[cell, _POINT_HEXES] for cell in ground])
            points = dict.fromkeys(filter(near.__contains__, situation.held), "on the victory point")
            if directive.kind == "attack":
                near |= situation.within[self.leader.cell, _POINT_HEXES]
            points |= dict.fromkeys(filter(near.__contains__, situation.wanted), "taking the point")
        if self.is_last_leg and len(directive.line) < 2 and directive.kind != "reserve":
            on_bridge = self.goal in situation.bridge_ends
            points.setdefault(self.goal, "at the enemy's crossing" if on_bridge else "in the line")
        mine, posts = {unit.id for unit in self._troops}, dict[str, Post]()
        for cell, duty in points.items():
            others = [u for u in situation.stacks.get(cell, ()) if can_fight(u) and u.id not in mine]
            mends = cell in situation.own_bridge_ends and situation.params.crossing_repair > 0
            for_sappers = mends or cell in situation.bridge_ends
            manned = any(not for_sappers or u.kind in SAPPERS for u in others)
            ranked = [u.id for u in self._troops if u.at == cell and not for_sappers]
            # Of two formations on one hex, only one stays.
            manned = manned and not (ranked and ranked[0] < others[0].id)
            # With the enemy near, one unit is too easily driven off.
            wanted = 1 + (cell in situation.held and situation.menace_near(cell, _ENEMY_HEXES) > 0) - manned
            if len(ranked) < wanted:
                ranked += [key for key in self._soonest_at(cell, posts, for_sappers) if key not in ranked]
            posts |= {key: Post(cell, duty, True) for key in ranked[:wanted] if key not in posts}
        return posts

    def _soonest_at(self, cell: int, busy: Container[str], for_sappers: bool) -> list[str]:
        """Of the nearest few. Those in a trench, and those who are spent, are slower to be sent."""
        situation, hexes = self._situation, self._situation.hexes_to(cell)
        bids = [
            (
                for_sappers and unit.kind not in SAPPERS,
                situation.way(unit, cell) / situation.cards[unit.card].speed
                + 2 * (unit.entrenched + situation.is_spent(unit)),
                unit.id,
            )
            for unit in sorted(self._troops, key=lambda unit: hexes[unit.cell])[:6]
            if unit.id not in busy and (cell in situation.held or situation.may_take(unit, cell))
        ]
        return [key for _, turns, key in sorted(bids) if turns < math.inf]

    def _pressed(self) -> list[int]:
        """The known enemies near its ground."""
        situation = self._situation
        near = (situation.within[cell, _ENEMY_HEXES] & situation.menaced for cell in self.line)
        return sorted(frozenset[int]().union(*near))

    def _reserve(self, free: list[Unit]) -> dict[str, Post]:
        """The rearmost stay behind the middle, until an enemy comes up to the line."""
        situation, grid = self._situation, self._grid
        if self._directive.press == "all_out" or len(self._troops) < _RESERVE_SHARE:
            return {}
        if not self._directive.line and any(map(situation.is_engaged, free)):
            return {}
        loose = [unit for unit in free if not unit.entrenched]
        loose.sort(key=lambda unit: (unit.at in self.line, along(point(grid, unit.cell), self.facing)))
        kept, pressed = loose[: len(self._troops) // _RESERVE_SHARE], self._pressed()
        if pressed and self._directive.line:
            worst = max(pressed, key=lambda cell: situation.menace_near(cell, 1))
            goal = min(self.line, key=lambda cell: situation.distance(cell, worst))
            sent = Post(goal, "reserve, sent where the line is pressed")
            return {unit.id: sent for unit in kept if unit.at not in self.line}
        goal = cell_at(grid, point(grid, self.goal) - self.facing * _RESERVE_DEPTH)
        return {
            unit.id: Post(goal if situation.is_close(unit, goal, self.goal) else self.goal, "local reserve")
            for unit in kept
        }

    def _in_line(self, units: list[Unit], taken: dict[str, Post]) -> dict[str, Post]:
        """Those already in place stay, and the rest take the free places in the order in which they stand."""
        line = self.line
        if not units:
            return {}
        manned = [post.goal for post in taken.values() if post.goal in line and post.exact]
        count = len(units) + len(manned)
        places = [int(len(line) * (i + 0.5) / count) for i in range(count)]
        for cell in manned:
            places.remove(min(places, key=lambda place: abs(place - line.index(cell))))
        duty = {"screen": "screening", "reserve": "in reserve"}.get(self._directive.kind, "in the line")
        posts, fast = {}, self._fast(units)
        end = self._open_end() if fast else 0
        for unit in fast:
            posts[unit.id] = Post(line[places.pop(end)], "on the open flank")
        codes, lengths = self._grid.ruler
        waiting = [unit for unit in units if unit.at in line or unit.entrenched or unit.hidden]
        for reach in (0, 1, 2):
            for unit in (waiting := [unit for unit in waiting if unit.id not in posts]):
                alone = (
                    reach == 1 and unit.at in line and unit.at not in [post.goal for post in posts.values()]
                )
                if not ((unit.entrenched or unit.hidden or alone) if reach else unit.at in line):
                    continue
                here = codes[unit.cell]
                hexes, place = min([(lengths[here - codes[line[place]]], place) for place in places])
                if hexes <= reach:
                    places.remove(place)
                    posts[unit.id] = Post(unit.cell if alone else line[place], duty)
        rest = self._side_by_side([unit for unit in units if unit.id not in posts])
        return posts | {unit.id: Post(line[place], duty) for unit, place in zip(rest, places, strict=True)}

    def _side_by_side(self, units: list[Unit]) -> list[Unit]:
        """Each formation keeps a stretch of its own, for its supply."""
        if len(units) < 2:
            return units
        grid = self._grid
        # A line that is drawn with bends may turn back on itself.
        bent = len(self._directive.line) > 2
        course = Course(
            [point(grid, cell) for cell in (self.line if bent else (self.line[0], self.line[-1]))]
        )
        place = {unit.id: course.place_of(point(grid, unit.cell)) for unit in units}
        by_formation: dict[str, list[float]] = {}
        for unit in units:
            by_formation.setdefault(unit.formation, []).append(place[unit.id])
        middles = {name: round(sum(each) / len(each), 6) for name, each in by_formation.items()}
        return sorted(units, key=lambda unit: (middles[unit.formation], unit.formation, place[unit.id]))

    def _fast(self, units: list[Unit]) -> list[Unit]:
        """Those that are faster than the formation's greater part, and not tied to another's supply unit."""
        if self._directive.kind in ("screen", "reserve") or len(self.line) < 3 or not units:
            return []
        speed = {unit.id: self._situation.cards[unit.card].speed for unit in units}
        usual = sorted(speed.values())[(len(units) - 1) // 2]
        return [unit for unit in units if speed[unit.id] >= 2 * usual and not unit.entrenched]

    def _open_end(self) -> int:
        """The index of the end that is further from friends and from the board's edge."""
        situation, grid = self._situation, self._grid
        mine = [bisect_left(situation.fighters, unit) for unit in self._troops if can_fight(unit)]
        friends = np.delete(situation.fighter_cells, mine)

        def room(end: int) -> int:
            col, row = grid.hex(self.line[end])
            edge = min(col, row, grid.cols - 1 - col, grid.rows - 1 - row)
            return int(situation.distances([self.line[end]], friends).min(initial=edge))

        return max((0, -1), key=room)

    def rear(self, cells: Sequence[int]) -> tuple[complex, complex]:
        """The middle of some troops, and a step back: away from the enemy or, on the march, the goal."""
        situation, grid = self._situation, self._grid
        here = cell_at(grid, middle := centre(grid, cells))
        if self._directive.line and not situation.within[here, _ENEMY_HEXES].isdisjoint(self.line):
            facing = self.facing
        elif self._directive.kind == "withdraw" or situation.menace_near(here, 2 * _ENEMY_HEXES):
            facing = situation.threat_from(here)
        else:
            near = situation.distance(here, self.goal) <= _ENEMY_HEXES
            facing = self.facing if near else heading(middle, point(grid, self.goal))
        return middle, -facing
