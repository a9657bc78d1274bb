"""Where a directive puts a formation's troops: in the line, on the flank, in reserve or on a point."""

import math
from bisect import bisect_left
from collections.abc import Sequence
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
            self.line = list(dict.fromkeys(c if c in stops else self._on_crest(c, stops) for c in cells))
            self.goal = self.line[len(self.line) // 2]
            self.facing = self._toward_enemy()
            if len(self.line) == 1:
                self.line = self._line_across()
        else:
            stops.insert(0, grid.cell(directive.origin) if directive.origin else self.leader.cell)
            leg = self._leg(stops, held=held)
            self.goal, self.is_last_leg = stops[leg], leg == len(stops) - 1
            start = point(grid, stops[leg - 1])
            far = abs(start - point(grid, self.goal)) > _ENEMY_HEXES and directive.kind != "reserve"
            self.facing = heading(start, point(grid, self.goal)) if far else self._toward_enemy(square=False)
            self.line = self._line_across()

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
        regions = situation.regions(self.leader)
        while leg < last:
            onward = situation.distance(stops[leg], stops[leg + 1])
            beyond = situation.distance(here, stops[leg + 1]) <= onward + 1
            if regions[stops[leg]] == regions[here] and not (held and beyond):
                break
            leg += 1
        return leg

    def _toward_enemy(self, *, square: bool = True) -> complex:
        """Of a drawn line, its side that is toward the enemy."""
        facing = self._situation.threat_from(self.goal)
        if not square or len(self.line) == 1:
            return facing
        normal = heading(point(self._grid, self.line[0]), point(self._grid, self.line[-1])) * 1j
        return normal if along(facing, normal) >= 0 else -normal

    def _line_across(self) -> list[int]:
        """It ends short of any river or cliff that would part it."""
        situation, middle = self._situation, point(self._grid, self.goal)
        widest = (
            3 if self._directive.kind == "reserve" else _WIDEST * len({u.formation for u in self._troops})
        )
        half = min(widest, math.ceil(len(self._troops) / _ABREAST)) // 2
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
            near = set[int]().union(*(situation.within[cell, _POINT_HEXES] for cell in ground))
            points = {cell: "on the victory point" for cell in situation.held if cell in near}
            if directive.kind == "attack":
                near |= situation.within[self.leader.cell, _POINT_HEXES]
            points |= {cell: "taking the point" for cell in situation.wanted if cell in near}
        if self.is_last_leg and len(directive.line) < 2 and directive.kind != "reserve":
            on_bridge = self.goal in situation.bridge_ends
            points.setdefault(self.goal, "at the enemy's crossing" if on_bridge else "in the line")
        mine, posts = {unit.id for unit in self._troops}, dict[str, Post]()
        for cell, duty in points.items():
            others = [u for u in situation.stacks.get(cell, ()) if can_fight(u) and u.id not in mine]
            mends = cell in situation.own_bridge_ends and situation.params.crossing_repair > 0
            for_sappers = mends or cell in situation.bridge_ends
            manned = any(not for_sappers or u.kind in SAPPERS for u in others)
            bids = [
                (
                    for_sappers and unit.kind not in SAPPERS,
                    situation.way(unit, cell) / situation.card(unit).speed
                    + 2 * (unit.entrenched + situation.is_spent(unit)),
                    unit.id,
                )
                for unit in sorted(self._troops, key=lambda u: situation.distance(u.cell, cell))[:6]
                if unit.id not in posts and (cell in situation.held or situation.may_take(unit, cell))
            ]
            there = [u.id for u in self._troops if u.at == cell and not for_sappers]
            ranked = list(
                dict.fromkeys([*there, *(key for _, turns, key in sorted(bids) if turns < math.inf)])
            )
            # Of two formations on one hex, only one stays.
            manned = manned and not (there and there[0] < others[0].id)
            # With the enemy near, one unit is too easily driven off.
            wanted = 1 + (cell in situation.held and situation.menace_near(cell, _ENEMY_HEXES) > 0) - manned
            posts |= {key: Post(cell, duty, True) for key in ranked[:wanted] if key not in posts}
        return posts

    def _pressed(self) -> list[int]:
        """The known enemies near its ground."""
        situation = self._situation
        near = (situation.within[cell, _ENEMY_HEXES] & situation.menaced for cell in self.line)
        return sorted(frozenset[int]().union(*near))

    def _reserve(self, free: list[Unit]) -> dict[str, Post]:
        """The rearmost stay behind the middle, until an enemy comes up to the line."""
        situation, grid = self._situation, self._grid
        in_contact = any(situation.contacts[unit.cell].hexes <= _ENEMY_HEXES for unit in free)
        if self._directive.press == "all_out" or (in_contact and not self._directive.line):
            return {}
        if len(self._troops) < _RESERVE_SHARE:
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
        situation, line = self._situation, self.line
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
        for reach in (0, 1, 2):
            for unit in units:
                if unit.id in posts or not (reach or unit.at in line):
                    continue
                alone = (
                    reach == 1 and unit.at in line and all(unit.at != post.goal for post in posts.values())
                )
                if reach and not (unit.entrenched or unit.hidden or alone):
                    continue
                hexes, place = min((situation.distance(unit.cell, line[place]), place) for place in places)
                if hexes <= reach:
                    places.remove(place)
                    posts[unit.id] = Post(unit.cell if alone else line[place], duty)
        rest = self._side_by_side([unit for unit in units if unit.id not in posts])
        return posts | {unit.id: Post(line[place], duty) for unit, place in zip(rest, places, strict=True)}

    def _side_by_side(self, units: list[Unit]) -> list[Unit]:
        """Each formation keeps a stretch of its own, for its supply."""
        if len(units) < 2:
            return units
        course = Course([point(self._grid, cell) for cell in self.line])
        place = {unit.id: course.place_of(point(self._grid, unit.cell)) for unit in units}
        by_formation: dict[str, list[float]] = {}
        for unit in units:
            by_formation.setdefault(unit.formation, []).append(place[unit.id])
        middles = {name: round(sum(each) / len(each), 6) for name, each in by_formation.items()}
        return sorted(units, key=lambda unit: (middles[unit.formation], unit.formation, place[unit.id]))

    def _fast(self, units: list[Unit]) -> list[Unit]:
        """Those that are faster than the formation's greater part, and not tied to another's supply unit."""
        if self._directive.kind in ("screen", "reserve") or len(self.line) < 3 or not units:
            return []
        speed = {unit.id: self._situation.card(unit).speed for unit in units}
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

    def behind(self, cells: Sequence[int], hexes: float) -> int:
        """The hex so far behind the middle of some troops: away from the enemy or, on the march, the goal."""
        middle, grid = centre(self._grid, cells), self._grid
        here = cell_at(grid, middle)
        if self._directive.line and min(self._situation.distance(here, c) for c in self.line) <= _ENEMY_HEXES:
            facing = self.facing
        elif self._situation.menace_near(here, 2 * _ENEMY_HEXES) or self._directive.kind == "withdraw":
            facing = self._situation.threat_from(here)
        else:
            near = self._situation.distance(here, self.goal) <= _ENEMY_HEXES
            facing = self.facing if near else heading(middle, point(grid, self.goal))
        return cell_at(grid, middle - facing * hexes)
