"""The umpire's index, kept from second to second so that only the units that move cost anything."""

from collections.abc import Callable
from operator import attrgetter

from lab.base.memo import Memo
from lab.rules.realtime.simulation.coverage import Coverage, TracedCoverage
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import RealTimeState, Unit

# All that decides what a unit sees and commands from a hex.
_sort_of = attrgetter("side", "kind", "unit_type", "contingent")


class Tracker(Positions):
    """Between `follow` and `leave` it is true of a state. It sees both sides, so no View may hold one."""

    def __init__(self, ground: Ground, clarity: float = 1) -> None:
        super().__init__(ground, RealTimeState())
        self.leave()
        # The weather's factor on sight. When that changes, a new tracker is needed.
        self.clarity = clarity
        self._eyes = {
            side: TracedCoverage(ground.grid, ground.in_view)
            if ground.lines_of_sight
            else Coverage(ground.grid)
            for side in ground.sides
        }
        self._leaders = {
            group: Coverage(ground.grid) for group in (*ground.sides, *ground.own.led_apart.values())
        }
        self._sights: Memo[tuple[str, str, str], int] = Memo(lambda key: ground.sight_from(*key, clarity))
        # By side and cell, how many units see a hex; by command group and cell, how many leaders cover it.
        everywhere = memoryview(b"\1" * ground.grid.size)
        self.seen = {
            side: eyes.counts if ground.params.fog else everywhere for side, eyes in self._eyes.items()
        }
        self.covered = {side: leaders.counts for side, leaders in self._leaders.items()}
        # What the rules have yet to look at: units whose command may have changed, and hexes that may be
        # overfull. Each rule strikes off what it has dealt with.
        self.changed: set[str] = set()
        self.leaders_changed = False
        self.crowded: set[tuple[str, int]] = set()
        # By side, the units that have come, gone or moved since its enemy last looked.
        self.moved: dict[str, set[str]] = {side: set() for side in ground.sides}
        # For each side that has looked: the hex of each enemy that it has in sight, and those hexes.
        self.watched: dict[str, tuple[dict[str, int], set[int]]] = {}
        # For a unit on the march: its last record, the weather's factor, and the seconds of its step.
        self.paces: dict[str, tuple[Unit, float, float]] = {}
        # All that morale was last worked out from.
        self.strains: object = None
        self._shortlists: dict[Callable[[Unit], object], list[str]] = {}

    def follow(self, state: RealTimeState) -> None:
        """Catch up with whatever orders, edits or a seek have made of the state that was left."""
        (before, sightings), self.state = self._left, state
        self._answers.clear()
        if state.sightings != sightings:
            self.watched.clear()
        if state.units == before:
            return
        self._shortlists.clear()
        for unit_id in before.keys() - state.units.keys():
            self._strike_off(before[unit_id])
        for unit in [unit for key, unit in state.units.items() if before.get(key) is not unit]:
            old = before.get(unit.id)
            self.changed.add(unit.id)
            if old is None or old.at != unit.at or _sort_of(old) != _sort_of(unit):
                if old:
                    self._strike_off(old)
                self._enter(unit)

    def leave(self) -> None:
        """Note the state as it is now, since its owner may go on to change it."""
        self._left = self.state.units.copy(), self.state.sightings.copy()

    def shortlist(self, test: Callable[[Unit], object]) -> list[Unit]:
        """The units that passed a test after the last order or arrival. Some may no longer do so.

        This suits what only an order can bring about, such as a posture or a task.
        """
        units = self.state.units
        if test not in self._shortlists:
            self._shortlists[test] = [unit.id for unit in units.values() if test(unit)]
        return list(map(units.__getitem__, self._shortlists[test]))

    def send(self, unit_id: str, route: tuple[int, ...]) -> None:
        """Give a unit a route as an order would."""
        self.state.halt(unit_id, route=route)
        self._shortlists.clear()

    def add(self, unit: Unit) -> None:
        super().add(unit)
        self._shortlists.clear()

    def remove(self, unit_id: str) -> None:
        super().remove(unit_id)
        self._shortlists.clear()

    def _enter(self, unit: Unit) -> None:
        super()._enter(unit)
        self._count(unit, 1)
        self.changed.add(unit.id)
        self.crowded.add((unit.side, unit.at))

    def _strike_off(self, unit: Unit) -> None:
        super()._strike_off(unit)
        self._count(unit, -1)
        self.changed.discard(unit.id)

    def _shift(self, unit: Unit, start: int) -> None:
        super()._shift(unit, start)
        ground, side, kind, cell = self.ground, unit.side, unit.unit_type or unit.kind, unit.at
        sights, terrain = self._sights, ground.terrain
        self._eyes[side].shift(
            start, sights[side, kind, terrain[start]], cell, sights[side, kind, terrain[cell]]
        )
        if unit.kind == "hq":
            radius = ground.params_of(unit).command_radius
            self._leaders[ground.own.command_group(unit)].shift(start, radius, cell, radius)
            self.leaders_changed = True
        self.changed.add(unit.id)
        self.moved[side].add(unit.id)
        if len(self.stacks[side][cell]) > 1:
            self.crowded.add((side, cell))

    def _count(self, unit: Unit, times: int) -> None:
        ground, side, kind = self.ground, unit.side, unit.unit_type or unit.kind
        self.moved[side].add(unit.id)
        self._eyes[side].add(unit.at, self._sights[side, kind, ground.terrain[unit.at]], times)
        if unit.kind == "hq":
            radius = ground.params_of(unit).command_radius
            self._leaders[ground.own.command_group(unit)].add(unit.at, radius, times)
            self.leaders_changed = True


def update_command(tracker: Tracker) -> None:
    """M8: a unit is in command while a leader covers its hex."""
    state, covered, apart = tracker.state, tracker.covered, tracker.ground.own.led_apart
    units = state.units.values() if tracker.leaders_changed else [state.units[key] for key in tracker.changed]
    for unit in [
        u for u in units if (covered[apart.get(u.contingent, u.side)][u.at] > 0) is not u.in_command
    ]:
        state.change(unit.id, in_command=covered[tracker.ground.own.command_group(unit)][unit.at] > 0)
    tracker.changed.clear()
    tracker.leaders_changed = False
