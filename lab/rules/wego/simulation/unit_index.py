"""Who stands where, and where each is bound, so that an order is judged without a search of every unit."""

from lab.board.hexes import Mask
from lab.rules.wego.simulation.state import TurnState, Unit


class UnitIndex:
    """Orders are judged one after another, on states that differ only in the units already ordered."""

    def __init__(self) -> None:
        self.standing: dict[int, dict[str, Unit]] = {}
        self.bound: dict[int, dict[str, Unit]] = {}
        # By side, what the enemies that it sees have in view, once an ambush has asked.
        self.watched: dict[str, Mask] = {}
        self._units: dict[str, Unit] = {}
        self._ordered: set[str] = set()
        self._known: TurnState | None = None

    def expect_change(self, unit_id: str) -> None:
        if unit_id in self._units:
            self._ordered.add(unit_id)

    def of(self, known: TurnState) -> "UnitIndex":
        """Brought up to date with another state, or with the orders given in the same one."""
        if known is not self._known:
            self._known, self.standing, self.bound, self.watched, self._units = None, {}, {}, {}, {}
            self._ordered = set(known.units)
        standing, bound = self.standing, self.bound
        for unit_id in sorted(self._ordered):
            old, new = self._units.get(unit_id), known.units[unit_id]
            if old and old.at is not None:
                del standing[old.at][unit_id], bound[old.end][unit_id]
            self._units[unit_id] = new
            if new.at is not None:
                standing.setdefault(new.at, {})[unit_id] = new
                bound.setdefault(new.end if new.route else new.at, {})[unit_id] = new
        self._known = known
        self._ordered.clear()
        return self
