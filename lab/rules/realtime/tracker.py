"""The umpire's index, kept from second to second so that only the units that move cost anything."""

from collections.abc import Callable

import numpy as np

from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions
from lab.rules.realtime.state import Battle, Unit


class Tracker(Positions):
    """Between `follow` and `leave` it is true of a state. It sees both sides, so no View may hold one."""

    def __init__(self, ground: Ground) -> None:
        super().__init__(ground, Battle())
        size = ground.grid.size
        self._eyes = {side: np.full(size, not ground.params.fog, np.int32) for side in ground.sides}
        self._leaders = {side: np.zeros(size, np.int32) for side in ground.sides}
        # By side and cell, how many units see a hex and how many leaders cover it.
        self.seen = {side: counts.data for side, counts in self._eyes.items()}
        self.covered = {side: counts.data for side, counts in self._leaders.items()}
        # What the rules have yet to look at: units whose command may have changed, and hexes that may be
        # overfull. Each rule strikes off what it has dealt with.
        self.stirred: set[str] = set()
        self.leaders_stirred = False
        self.crowded: set[tuple[str, int]] = set()
        # For each side, where the state's sightings have the enemies in sight, if that has been noted.
        self.watched: dict[str, dict[str, int]] = {}
        self._shortlists: dict[Callable[[Unit], object], list[str]] = {}

    def follow(self, state: Battle) -> None:
        """Catch up with whatever orders, edits or a seek have made of the state that was left."""
        before, self.state = self.state, state
        self._answers.clear()
        if state.sightings != before.sightings:
            self.watched.clear()
        if state.units == before.units:
            return
        self._shortlists.clear()
        for unit_id in before.units.keys() - state.units.keys():
            self._lift(before.units[unit_id])
        for unit in [unit for key, unit in state.units.items() if before.units.get(key) is not unit]:
            old = before.units.get(unit.id)
            self.stirred.add(unit.id)
            if old is None:
                self._land(unit)
            elif (old.side, old.kind, old.at) != (unit.side, unit.kind, unit.at):
                self._lift(old)
                self._land(unit)

    def leave(self) -> None:
        """Note the state as it is now, since its owner may go on to change it."""
        self.state = Battle(units=self.state.units.copy(), sightings=self.state.sightings.copy())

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

    def _land(self, unit: Unit) -> None:
        super()._land(unit)
        self._count(unit, 1)
        self.stirred.add(unit.id)
        if len(self.stacks[unit.side][unit.at]) > 1:
            self.crowded.add((unit.side, unit.at))

    def _lift(self, unit: Unit) -> None:
        super()._lift(unit)
        self._count(unit, -1)
        self.stirred.discard(unit.id)

    def _count(self, unit: Unit, change: int) -> None:
        ground, side = self.ground, unit.side
        if ground.params.fog:
            self._eyes[side][ground.grid.disc(unit.at, ground.sight(side, unit.at, unit.kind))] += change
        if unit.kind == "hq":
            self._leaders[side][ground.grid.disc(unit.at, ground.side_params[side].command_radius)] += change
            self.leaders_stirred = True


def update_command(at: Tracker) -> None:
    """M8: a unit is in command while a leader covers its hex."""
    state, covered = at.state, at.covered
    units = state.units.values() if at.leaders_stirred else [state.units[key] for key in at.stirred]
    for unit in [u for u in units if (covered[u.side][u.at] > 0) is not u.in_command]:
        state.change(unit.id, in_command=covered[unit.side][unit.at] > 0)
    at.stirred.clear()
    at.leaders_stirred = False
