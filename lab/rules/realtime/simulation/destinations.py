"""Where a side's units are bound, so that an order sends none to a hex that will be full."""

from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions, fits
from lab.rules.realtime.simulation.state import RealTimeState, Unit


class Destinations(Positions):
    def __init__(self, ground: Ground, state: RealTimeState) -> None:
        super().__init__(ground, state)
        # The unit that was last ordered, as it was before.
        self._ordered: Unit | None = None
        # By side and cell. A side is entered when first asked about, since orders come from only one.
        self._bound: dict[str, dict[int, list[Unit]]] = {}

    @classmethod
    def of(cls, ground: Ground, known: RealTimeState, ordered: str) -> "Destinations":
        """Orders come many in a row, and each changes only its own unit in `known`. They share one index."""
        kept: list[Destinations] = ground.remember("traffic", None, list)
        destinations = kept.pop() if kept else None
        if destinations is None or destinations.state is not known:
            destinations = cls(ground, known)
        destinations._follow()
        destinations._ordered = known.units[ordered]
        kept.append(destinations)
        return destinations

    def will_have_room(self, unit: Unit, cell: int) -> bool:
        if cell in self.hostile(unit.side) or self.ground.bars(unit, cell):
            return False
        return cell in self.ground.exits[unit.side] or fits(
            self.ground, unit, self._bound_for(unit.side).get(cell, ())
        )

    def _bound_for(self, side: str) -> dict[int, list[Unit]]:
        if side not in self._bound:
            bound: dict[int, list[Unit]] = {}
            for unit in self.state.units.values():
                if unit.side == side:
                    bound.setdefault(self._end(unit), []).append(unit)
            self._bound[side] = bound
        return self._bound[side]

    def _end(self, unit: Unit) -> int:
        route = unit.route
        if route and route[-1] in self.hostile(unit.side):
            route = route[:-1]
        return route[-1] if route else unit.at

    def _follow(self) -> None:
        """Catch up with the last order, if it was given."""
        old = self._ordered
        if old is None or (new := self.state.units[old.id]) is old:
            return
        if old.at != new.at:
            self._shift(new, old.at)
            self._answers.clear()
        if bound := self._bound.get(old.side):
            bound[self._end(old)].remove(old)
            bound.setdefault(self._end(new), []).append(new)
