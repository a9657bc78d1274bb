"""Where a side's units are bound, so that an order sends none to a hex that will be full."""

from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions, fits
from lab.rules.realtime.state import Battle, Unit


class Traffic(Positions):
    def __init__(self, ground: Ground, state: Battle) -> None:
        super().__init__(ground, state)
        self._units = list(state.units.values())
        self._places = {unit_id: place for place, unit_id in enumerate(state.units)}
        self._last_ordered = 0
        # By side and cell. A side is entered when first asked about, since orders come from only one.
        self._bound: dict[str, dict[int, list[Unit]]] = {}

    @classmethod
    def of(cls, ground: Ground, state: Battle, ordered: str) -> "Traffic":
        """A bot gives many orders in a row, each of which changes one unit. They share one index."""
        kept: list[Traffic] = ground.remember("traffic", None, list)
        traffic = kept.pop() if kept else None
        if traffic is None or not traffic._follow(state):
            traffic = cls(ground, state)
        traffic._last_ordered = traffic._places[ordered]
        kept.append(traffic)
        return traffic

    def will_have_room(self, unit: Unit, cell: int) -> bool:
        if cell in self.hostile(unit.side):
            return False
        return cell in self.ground.exits[unit.side] or fits(
            self.ground, unit, self._bound_for(unit.side).get(cell, ())
        )

    def _bound_for(self, side: str) -> dict[int, list[Unit]]:
        if side not in self._bound:
            bound: dict[int, list[Unit]] = {}
            for unit in self._units:
                if unit.side == side:
                    bound.setdefault(self._end(unit), []).append(unit)
            self._bound[side] = bound
        return self._bound[side]

    def _end(self, unit: Unit) -> int:
        route = unit.route
        if route and route[-1] in self.hostile(unit.side):
            route = route[:-1]
        return route[-1] if route else unit.at

    def _follow(self, state: Battle) -> bool:
        """Catch up with the last order. False if anything else has changed."""
        units = list(state.units.values())
        if state is not self.state or len(units) != len(self._units):
            return False
        old, new = self._units[self._last_ordered], units[self._last_ordered]
        self._units[self._last_ordered] = new
        if (old.id, old.side, old.kind, old.at) != (
            new.id,
            new.side,
            new.kind,
            new.at,
        ) or units != self._units:
            return False
        if bound := self._bound.get(old.side):
            bound[self._end(old)].remove(old)
            bound.setdefault(self._end(new), []).append(new)
        return True
