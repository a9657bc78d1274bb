"""The umpire's index, kept from second to second so that only the units that move cost anything."""

from collections.abc import Callable
from operator import attrgetter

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
        # For each side, where the state's sightings have the enemies in sight, if that has been noted.
        self.watched: dict[str, dict[str, int]] = {}
        self._shortlists: dict[Callable[[Unit], object], list[str]] = {}

    def follow(self, state: RealTimeState) -> None:
        """Catch up with whatever orders, edits or a seek have made of the state that was left."""
        before, self.state = self.state, state
        self._answers.clear()
        if state.sightings != before.sightings:
            self.watched.clear()
        if state.units == before.units:
            return
        self._shortlists.clear()
        for unit_id in before.units.keys() - state.units.keys():
            self._note(before.units[unit_id], None)
        for unit in [unit for key, unit in state.units.items() if before.units.get(key) is not unit]:
            old = before.units.get(unit.id)
            self.changed.add(unit.id)
            if old is None or old.at != unit.at or _sort_of(old) != _sort_of(unit):
                self._note(old, unit)

    def leave(self) -> None:
        """Note the state as it is now, since its owner may go on to change it."""
        self.state = RealTimeState(units=self.state.units.copy(), sightings=self.state.sightings.copy())

    def shortlist(self, test: Callable[[Unit], object]) -> list[Unit]:
        """The units that passed a test after the last order or arrival. Some may no longer do so.

        This suits what only an order can bring about, such as a posture or a task.
        """
        units = self.state.units
        if test not in self._shortlists:
            self._shortlists[test] = [unit.id for unit in units.values() if test(unit)]
        return [units[unit_id] for unit_id in self._shortlists[test]]

    def add(self, unit: Unit) -> None:
        super().add(unit)
        self._shortlists.clear()

    def remove(self, unit_id: str) -> None:
        super().remove(unit_id)
        self._shortlists.clear()

    def _note(self, old: Unit | None, new: Unit | None) -> None:
        super()._note(old, new)
        ground = self.ground
        if old and new and _sort_of(old) == _sort_of(new):
            side, kind = new.side, new.unit_type or new.kind
            sight = ground.sight(side, new.at, kind, self.clarity)
            self._eyes[side].shift(old.at, ground.sight(side, old.at, kind, self.clarity), new.at, sight)
            if new.kind == "hq":
                radius = ground.params_of(new).command_radius
                self._leaders[ground.own.command_group(new)].shift(old.at, radius, new.at, radius)
                self.leaders_changed = True
        else:
            self._count(old, -1)
            self._count(new, 1)
        if new:
            self.changed.add(new.id)
            if len(self.stacks[new.side][new.at]) > 1:
                self.crowded.add((new.side, new.at))
        elif old:
            self.changed.discard(old.id)

    def _count(self, unit: Unit | None, times: int) -> None:
        if unit:
            ground, side, kind = self.ground, unit.side, unit.unit_type or unit.kind
            self._eyes[side].add(unit.at, ground.sight(side, unit.at, kind, self.clarity), times)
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
