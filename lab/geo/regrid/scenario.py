"""Moving a scenario onto another area or hex size."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree

from lab.base.errors import BadInputError
from lab.board.board import Board
from lab.board.courses import near, shape_of
from lab.board.hexes import Floats, Hex
from lab.geo.readers.scans import rewarped
from lab.geo.regrid.bridges import Hexsides
from lab.geo.regrid.edits import CarriedEdits
from lab.geo.regrid.ranges import rescale_ranges
from lab.geo.regrid.rescale import between, with_relief_of
from lab.geo.regrid.rescale import bounds_of as bounds_of
from lab.geo.regrid.rescale import rescaled as rescaled
from lab.scenario.directives import Directive
from lab.scenario.events import ScenarioEvent
from lab.scenario.guide import with_hexes_moved
from lab.scenario.problems import Problem
from lab.scenario.scenario import Scenario
from lab.scenario.setting import MAX_RADIUS, Estimate, Site, UnitSpec

_MOST_NAMED = 3
_NOTABLE_SHARE, _NOTABLE_METRES = 0.02, 5
# Hexes that are larger than this, as a factor, smooth the relief of themselves.
_SAME_RELIEF = 1.5
_LAYER_NAMES = {
    "river": "rivers",
    "road": "roads",
    "rail": "railways",
    "bridge": "bridges",
    "border": "borders",
    "escarpment": "escarpments",
    "place": "places",
}


def regrid(scenario: Scenario, new_board: Board, *, rescale: bool = False) -> tuple[Scenario, list[Problem]]:
    """A copy of a scenario on another board, with its edits and pieces where they were on Earth.

    No unit is lost: one that would be off the board, in water or overstacked goes to the nearest free hex.
    The list says what had to be moved or left out. With `rescale`, ranges and speeds that count hexes
    are changed to be the same on the ground.
    """
    if not isinstance(scenario, Scenario) or not isinstance(new_board, Board):
        raise BadInputError("regrid takes a scenario and the board to move it onto.")
    if new_board.terrain_mask("water").all():
        raise BadInputError("The new board is all water. Choose an area with some land.")
    conflicts: list[Problem] = []
    new_board = _with_terrains_of(scenario.board, new_board)
    if new_board.relief is None and not new_board.elevation.any():
        new_board = with_relief_of(scenario.board, new_board)
    edited = new_board.painted or new_board.erased or any(feature.drawn for feature in new_board.features)
    # The scenario's own board, back from a GIS, has the edits already, and perhaps later ones.
    if not (edited and new_board.grid == scenario.board.grid):
        carried = CarriedEdits(scenario.board, new_board)
        new_board, conflicts = carried.board, carried.conflicts
    move = _Move(scenario, new_board)
    changes = _additions(scenario.board, new_board) + _terrain_changes(scenario.board, new_board)
    changes += _relief_changes(scenario.board, new_board)
    if rescale and scenario.board.hex_km != new_board.hex_km:
        changes += rescale_ranges(move.scenario, scenario.board.hex_km / new_board.hex_km)
    return move.scenario, conflicts + move.conflicts + changes


def _with_terrains_of(old: Board, new: Board) -> Board:
    """The designer's own terrains come first and as they were, so that both boards number them alike."""
    added = [own for own in new.terrain_types if own.name not in old.terrain_names]
    types = (*old.terrain_types, *added)
    return new if types == new.terrain_types else new.with_terrain_types(types)


def _additions(old: Board, new: Board) -> list[Problem]:
    """What the new layers put on the old ground, which the designer may have left out on purpose."""
    inland, found = np.append((old.grid.neighbour_table >= 0).all(axis=1), False), []
    for role, called in _LAYER_NAMES.items():
        shapes = [shape_of(f) for f in new.features if f.role == role and not f.drawn]
        points = shapely.get_coordinates([s.segmentize(2 * old.hex_km) if s.length else s for s in shapes])
        was, cells = between(new.grid, old.grid, points), new.grid.cells_at(*points.T)
        fresh = inland[old.grid.cells_at(*was.T)] & (cells >= 0)
        had = [feature for feature in (*old.features, *old.erased) if feature.role == role]
        fresh[near(had, was, max(old.hex_km, new.hex_km))[0]] = False
        if fresh.any():
            where = new.grid.label(int(cells[fresh][0]))
            text = f"The new ground has {called} that the old had not, as at {where}."
            found.append(Problem(text, where, blocks=False))
    return found


def _terrain_changes(old: Board, new: Board) -> list[Problem]:
    """Larger hexes can lose a ridge or a wood whole. Only the ground that both boards have is compared."""
    under = new.grid.cells_at(*between(old.grid, new.grid, old.grid.centres).T)
    before, after, changes = old.terrain[under >= 0], new.terrain[under[under >= 0]], []
    for code, name in enumerate(old.terrain_names):
        was, now = ((terrain == code).sum() / max(len(terrain), 1) for terrain in (before, after))
        if name != "clear" and abs(now - was) > max(_NOTABLE_SHARE, max(was, now) / 2):
            text = f"{name.capitalize()} goes from {was:.0%} of the ground to {now:.0%}. See the thresholds."
            changes.append(Problem(text, blocks=False))
    return changes


def _relief_changes(old: Board, new: Board) -> list[Problem]:
    """Ground that was raised by hand is no layer, so other heights take its place."""
    under = new.grid.cells_at(*between(old.grid, new.grid, old.grid.centres).T)
    # Surveyed heights differ from grid to grid as a matter of course.
    is_comparable = "rise" not in old.coverage and new.hex_km <= old.hex_km * _SAME_RELIEF
    if not (old.elevation.any() and (under >= 0).any() and (is_comparable or not new.elevation.any())):
        return []
    # Each old height is looked for in the new hex and round it, since the two grids do not line up.
    ring = np.column_stack([np.arange(new.grid.size), new.grid.neighbour_table])[under[under >= 0]]
    heights, was = np.where(ring >= 0, new.elevation[ring], np.nan), old.elevation[under >= 0]
    gaps = np.maximum(was - np.nanmax(heights, axis=1), np.nanmin(heights, axis=1) - was)
    if gaps.max() < max(_NOTABLE_METRES, np.ptp(was) / 5):
        return []
    where = new.grid.label(int(ring[gaps.argmax(), 0]))
    text = f"The heights differ by up to {gaps.max():.0f} m, as at {where}. Any that you raised are not kept."
    return [Problem(text, where, blocks=False)]


def _terms(site: Site) -> tuple[int, int | None, str]:
    return site.value, site.deadline, site.formation


class _Move:
    def __init__(self, original: Scenario, board: Board) -> None:
        self.old, self.board, self.grid = original.board, board, board.grid
        self.conflicts: list[Problem] = []
        self._water = board.terrain_mask("water")
        self._land = np.flatnonzero(~self._water) if not self._water.all() else np.arange(self.grid.size)
        self._ashore = KDTree(self.grid.centres[self._land])
        # Whatever stands in a named place stays with it, wherever in the hex that lies.
        self._anchors = {
            int(self.old.grid.cells_at(*place.points[0])): place.points[0]
            for place in reversed(self.old.features)
            if place.role == "place"
        }
        self.scenario = scenario = original.copy()
        scenario.board = board
        if original.underlay is not None and self.grid != self.old.grid:
            scenario.underlay = rewarped(original.underlay, self.old.grid, self.grid)
            if scenario.underlay is None:
                self._conflict("The scanned map is off the new board, and is left out.")
        scenario.sites = self._sites(original.sites)
        scenario.zones = self._zones(original.zones)
        scenario.plans = {
            side: {name: self._plan(name, stops) for name, stops in plans.items()}
            for side, plans in original.plans.items()
        }
        scenario.directives = [self._directive(directive) for directive in original.directives]
        scenario.estimates = [self._estimate(estimate) for estimate in original.estimates]
        scenario.events = [self._event(event) for event in original.events]
        scenario.guide = with_hexes_moved(original.guide, lambda at: self.grid.hex(self._nearest_land(at)))
        self._mission()
        self._units()

    def _conflict(self, text: str, cell: int = -1) -> None:
        self.conflicts.append(Problem(text, self.grid.label(cell) if cell >= 0 else None, blocks=False))

    def _point(self, where: Hex) -> Floats:
        cell = self.old.grid.cell(where)
        return between(self.old.grid, self.grid, self._anchors.get(cell, self.old.grid.centres[cell]))

    def _cell(self, where: Hex) -> int:
        return int(self.grid.cells_at(*self._point(where)))

    def _nearest_land(self, where: Hex) -> int:
        cell = self._cell(where)
        dry = cell >= 0 and not self._water[cell]
        return cell if dry else int(self._land[self._ashore.query(self._point(where))[1]])

    def _estimate(self, estimate: Estimate) -> Estimate:
        at = estimate.at and self.grid.hex(self._nearest_land(estimate.at))
        radius = min(round(estimate.radius * self.old.hex_km / self.grid.hex_km), MAX_RADIUS)
        return estimate.model_copy(update={"at": at, "radius": radius})

    def _sites(self, sites: Iterable[Site]) -> list[Site]:
        kept: dict[object, Site] = {}
        old_rail, rail = ({cell for pair in b.rail_links for cell in pair} for b in (self.old, self.board))
        for site in sites:
            called, cell = f"The {site.kind} {site.name}".strip(), self._cell(site.at)
            if cell < 0:
                self._conflict(f"{called} is off the new board, and is left out.")
                continue
            toward, was = None, self.old.grid.cell(site.at)
            if site.toward is not None:
                cell, across = self._crossing(site.at, site.toward)
                toward = self.grid.hex(across)
            elif self._water[cell] and self.old.terrain_at(site.at) != "water":
                cell = self._nearest_land(site.at)
                self._conflict(f"{called} would be in water, and is moved to {self.grid.label(cell)}.", cell)
            elif was in old_rail and was not in self._anchors and cell not in rail:
                track = rail.intersection(
                    self.grid.disc(cell, int(np.ceil(self.old.hex_km / self.grid.hex_km))).tolist()
                )
                cell = min(sorted(track), key=lambda c: self.grid.distance(c, cell), default=cell)
            key = (site.kind, site.side, cell, toward, site.contingent)
            if other := kept.get(key):
                lesser, site = (other, site) if site.value > other.value else (site, other)
                lost = ", without its terms" * (_terms(lesser) not in (_terms(site), (1, None, "")))
                called = f"The {lesser.kind} {lesser.name}".strip()
                self._conflict(f"{called} falls in the same hex as another, and they become one{lost}.", cell)
            kept[key] = site.model_copy(update={"at": self.grid.hex(cell), "toward": toward})
        return list(kept.values())

    @cached_property
    def _spans(self) -> list[Hexsides]:
        return [Hexsides(self.grid, self.board.pairs_of(kind)) for kind in ("bridge", "river")]

    def _crossing(self, bank: Hex, far: Hex) -> tuple[int, int]:
        """The nearest bridge or river hexside, from the same bank."""
        old, grid = self.old.grid, self.grid
        start, end = between(old, grid, old.centres[[old.cell(bank), old.cell(far)]])
        middle, cell = (start + end) / 2, self._cell(bank)
        for choice in self._spans:
            if pair := choice.nearest(middle, max(old.hex_km, grid.hex_km)):
                a, b = pair
                return (a, b) if (grid.centres[b] - grid.centres[a]) @ (end - start) >= 0 else (b, a)
        ahead = grid.neighbours[cell] or (cell,)
        return cell, max(ahead, key=lambda n: float(grid.centres[n] @ (end - start)))

    def _zones(self, zones: dict[str, frozenset[Hex]]) -> dict[str, frozenset[Hex]]:
        old, grid, carried = self.old.grid, self.grid, {}
        under = old.cells_at(*between(grid, old, grid.centres).T)
        for key, zone in zones.items():
            inside = np.append(old.mask(map(old.cell, zone)), False)[under]
            if not inside.any():
                inside = grid.mask(cell for cell in map(self._cell, zone) if cell >= 0)
            if inside.any() or not zone:
                carried[key] = frozenset(grid.hex_set(inside))
            else:
                self._conflict(f"The zone {key} is off the new board, and is left out.")
        return carried

    def _plan(self, formation: str, stops: tuple[Hex, ...]) -> tuple[Hex, ...]:
        if any(self._cell(stop) < 0 for stop in stops):
            self._conflict(f"The plan of {formation} leads off the new board, and now stops at its edge.")
        return tuple(self.grid.hex(self._nearest_land(stop)) for stop in stops)

    def _directive(self, directive: Directive) -> Directive:
        self._plan(directive.formation, directive.hexes)
        return directive.moved(lambda where: self.grid.hex(self._nearest_land(where)))

    def _event(self, event: ScenarioEvent) -> ScenarioEvent:
        if event.when is None or not event.when.hexes:
            return event
        if any(self._cell(where) < 0 for where in event.when.hexes):
            self._conflict(f"The hex of the event {event.name} is off the new board, and moves to its edge.")
        when = event.when.moved(lambda where: self.grid.hex(self._nearest_land(where)))
        radius = min(round(when.radius * self.old.hex_km / self.grid.hex_km), MAX_RADIUS)
        return event.changed(when=when._replace(radius=radius) if when.enemy_near else when)

    def _mission(self) -> None:
        if (mission := self.scenario.mission) is None:
            return
        if self.grid.cells_at(*self.grid.to_plane(mission.target)) < 0:
            self.scenario.mission = None
            self._conflict("The mission's target is off the new board, so the mission is left out.")
        else:
            radius = min(500, round(mission.radius * self.old.hex_km / self.grid.hex_km))
            self.scenario.mission = mission.model_copy(update={"radius": radius})

    def _units(self) -> None:
        """Stacks move whole. The rules then say which of those that met cannot share a hex."""
        stacks: dict[Hex, list[UnitSpec]] = {}
        for unit in self.scenario.units.values():
            if unit.at is not None:
                stacks.setdefault(unit.at, []).append(unit)
        arrivals: dict[int, list[Hex]] = {}
        displaced: dict[Hex, str] = {}
        for where, stack in stacks.items():
            cell = self._cell(where)
            self._put(stack, self._nearest_land(where))
            if cell < 0 or self._water[cell]:
                displaced[where] = "be off the board" if cell < 0 else "be in water"
            else:
                arrivals.setdefault(cell, []).append(where)
        taken = set(arrivals)
        for where, fate in displaced.items():
            self._displace(where, stacks[where], fate, taken)
        faulty = {problem.hex for problem in self.scenario.problems(blocking=True)}
        for cell, (_, *later) in arrivals.items():
            for where in later if self.grid.label(cell) in faulty else ():
                self._displace(where, stacks[where], f"be overstacked at {self.grid.label(cell)}", taken)
        met = [cell for cell, old in arrivals.items() if len(old) > 1 and self.grid.label(cell) not in faulty]
        if met:
            hexes = ", ".join(map(self.grid.label, met[:_MOST_NAMED])) + " and others" * (
                len(met) > _MOST_NAMED
            )
            self._conflict(f"Units that stood apart now share a hex, at {hexes}.", met[0])

    def _put(self, stack: list[UnitSpec], cell: int) -> None:
        for unit in stack:
            self.scenario.units[unit.id] = unit.model_copy(update={"at": self.grid.hex(cell)})

    def _nearest_free(self, where: Hex, taken: set[int]) -> int | None:
        point, count = self._point(where), 8
        while len(taken) < len(self._land):
            count = min(4 * count, len(self._land))
            for cell in self._land[np.ravel(self._ashore.query(point, count)[1])].tolist():
                if cell not in taken:
                    return int(cell)
        return None

    def _displace(self, where: Hex, stack: list[UnitSpec], fate: str, taken: set[int]) -> None:
        names = ", ".join(unit.name for unit in stack[:_MOST_NAMED]) + " and others" * (
            len(stack) > _MOST_NAMED
        )
        cell = self._nearest_free(where, taken)
        if cell is None:
            self._conflict(f"{names} would {fate}, and no hex is free.", self._nearest_land(where))
            return
        taken.add(cell)
        self._put(stack, cell)
        self._conflict(f"{names} would {fate}: moved to {self.grid.label(cell)}.", cell)
