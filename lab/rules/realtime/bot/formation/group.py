"""The units under one directive, and the line or the axis that it gives them."""

from functools import cached_property
from itertools import pairwise

from lab.command.lines import Course, along, cell_at, centre, heading, point
from lab.rulekit import Directive
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.staff import Unit

# An axis bends at every so many hexes of its route.
_BEND = 3
_FACING_HEXES = 10
# How many hexes from its axis a formation looks for a fight.
_ATTACK_WIDTH, _ADVANCE_WIDTH = 8, 3
# A march is broken off for attackers who are this near, and have this share of its strength.
_MENACE_HEXES, _MENACE = 5, 0.3
_ABOUT = {"north": 1j, "south": -1j, "east": 1 + 0j, "west": -1 + 0j}


class Group:
    def __init__(self, field: Field, directive: Directive, units: list[Unit]) -> None:
        self._field, self.directive, self.units = field, directive, units
        self.kind, self.press = directive.kind, directive.press
        arms: dict[str, list[Unit]] = {"infantry": [], "cavalry": [], "artillery": [], "hq": []}
        for unit in units:
            arms[unit.kind].append(unit)
        infantry, cavalry, self.guns, self.leaders = arms.values()
        # Without infantry, cavalry makes the line.
        self.troops, self.riders = (infantry, cavalry) if infantry else (cavalry, [])
        self.middle = centre(field.grid, [unit.at for unit in self.troops or units])
        start = (self.troops or units)[0].at
        places = directive.hexes or [directive.origin or field.grid.hex(start)]
        self.stops = [field.nearest_land(field.grid.cell(where), start) for where in places]
        self.is_moving = self.kind in ("advance", "attack") or directive.passed < len(directive.via)
        # Set once the troops have their places: the hex of each, and where guns and leaders are to be.
        self.posts: list[int] = []
        self.rear = self.middle
        if directive.purpose == "deploy" and field.view.setting_up:
            field.deploying.update(unit.id for unit in units)

    @cached_property
    def line(self) -> Course:
        """The line to hold. A single hex gives one that faces the enemy, as long as the troops need."""
        grid = self._field.grid
        points = [point(grid, cell) for cell in (self.stops if self.directive.line else self.stops[-1:])]
        if len(set(points)) > 1:
            return self._field.remember(("line", self.directive.id), points, lambda: Course(points))
        half = self.facing * 1j * max(len(self.troops) - 2, 0) * (0.5 if self.kind == "reserve" else 1)
        return Course([points[0] + half, points[0] - half])

    @cached_property
    def axis(self) -> Course:
        """The quickest way from the last waypoint passed to the next, and on unless it turns back there."""
        field, directive = self._field, self.directive
        origin = field.grid.cell(directive.origin) if directive.origin else self.stops[0]
        stops = [field.nearest_land(origin, self.stops[0]), *self.stops][directive.passed :][:3]
        points = [point(field.grid, cell) for cell in stops]
        if points[2:] and along(points[2] - points[1], points[1] - points[0]) < 0:
            stops.pop()

        def course() -> Course:
            cells = stops[:1]
            for start, stop in pairwise(stops):
                cells += [*(field.route(start, [stop]) or ())[_BEND - 1 : -1 : _BEND], stop]
            return Course([point(field.grid, cell) for cell in cells])

        return field.remember(("axis", directive.id), stops, course)

    def place_on_axis(self, cell: int) -> float:
        return self.axis.place_of(point(self._field.grid, cell))

    @property
    def is_on_the_march(self) -> bool:
        return self.is_moving and not self.directive.done and self.menace is None

    def is_in_the_way(self, cell: int) -> bool:
        """Whether an enemy is near enough to its axis to be its business. An advance leaves him behind."""
        place = min(self.place_on_axis(cell), self.axis.length)
        off = round(abs(point(self._field.grid, cell) - self.axis.at(place)), 6)
        if self.kind == "attack":
            return off <= _ATTACK_WIDTH
        return off <= _ADVANCE_WIDTH and place >= self.axis.place_of(self.middle) - _ADVANCE_WIDTH

    @cached_property
    def menace(self) -> complex | None:
        """Where a force is coming at it on the march, so that it must stop and turn."""
        foes = self._field.aggressors
        if not self.is_moving or self.press == "all_out" or not self.troops:
            return None
        near = sorted(
            {cell for unit in self.troops + self.guns for cell in foes.around(unit.at, _MENACE_HEXES)}
        )
        serious = sum(map(foes.by_cell.__getitem__, near)) >= _MENACE * sum(u.strength for u in self.troops)
        return centre(self._field.grid, near) if serious else None

    @cached_property
    def facing(self) -> complex:
        """Toward a menace, or along its axis, or toward the enemy near its line, or else away from home."""
        field, grid = self._field, self._field.grid
        if self.menace is not None:
            return heading(self.middle, self.menace)
        if self.is_moving and self.axis.length:
            return self.axis.direction(self.place_on_axis(cell_at(grid, self.middle)))
        stops = self.stops if self.directive.line else self.stops[-1:]
        here = centre(grid, stops)
        homeward = field.homeward.path(field.nearest_land(cell_at(grid, here), stops[0]))
        if field.defended and len(homeward) > 2:
            toward = heading(point(grid, homeward[-1]), here)
        else:
            toward = -_ABOUT[field.setting.sides[field.side].edge]
        if foes := sorted(field.foes.around(cell_at(grid, here), _FACING_HEXES)):
            offset = centre(grid, foes) - here
            toward = heading(0, toward / 2 + offset / max(abs(offset), 2))
        if stops[0] == stops[-1]:
            return toward
        square = heading(point(grid, stops[0]), point(grid, stops[-1])) * 1j
        return square if along(toward, square) >= 0 else -square

    def forbids(self, cell: int) -> bool:
        """Whether a hex is out in front of a line that is only to be held."""
        if self.is_moving or self.kind == "reserve" or self.press == "all_out":
            return False
        where = point(self._field.grid, cell)
        return along(where - self.line.at(self.line.place_of(where)), self.facing) > 0.6

    def hexes_from_line(self, cell: int) -> float:
        return self.line.hexes_from(point(self._field.grid, cell))
