"""A scenario's sites and zones."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from lab.base.errors import BadInputError, unknown
from lab.base.records import checked
from lab.board.hexes import HexLike
from lab.scenario.parts import ScenarioParts
from lab.scenario.registry import rules_called
from lab.scenario.setting import Calendar, Site, time_of

_TERMS = ("value", "deadline", "formation")


class ScenarioSites(ScenarioParts):
    calendar: Calendar | None

    def add_site(
        self,
        kind: str,
        at: HexLike,
        *,
        side: str | None = None,
        name: str = "",
        note: str = "",
        toward: HexLike | None = None,
        bars: Iterable[str] = (),
        value: int = 1,
        deadline: int | str | date | None = None,
        formation: str = "",
        contingent: str = "",
    ) -> None:
        """Add any kind of site that the rule set knows."""
        kinds = rules_called(self.rules).site_kinds
        if kind not in kinds:
            raise unknown("kind of site", kind, kinds)
        if side is not None or kind in ("objective", "fort", "crossing", "supply", "exit"):
            self._check_side(side)
        values = {"kind": kind, "at": self._hex(at), "side": side, "name": name, "note": note}
        across = {"toward": None if toward is None else self._hex(toward), "bars": bars}
        if kind != "objective" and (value != 1 or deadline is not None or formation):
            raise BadInputError("Only an objective has a value, a deadline or a formation that must take it.")
        if kind != "supply" and contingent:
            raise BadInputError("Only a source of supply belongs to a contingent.")
        self._check_contingent(side, contingent)
        if isinstance(deadline, str | date):
            deadline = time_of(self.calendar, deadline)
        terms = {"value": value, "deadline": deadline, "formation": formation, "contingent": contingent}
        self.sites.append(checked(Site, f"The {kind}", {**values, **across, **terms}))

    def add_crossing(
        self, a: HexLike, b: HexLike, *, side: str, bars: Iterable[str] = (), name: str = "", note: str = ""
    ) -> None:
        """A side's bridge between two hexes, which the enemy can destroy. It `bars` some kinds of unit."""
        self.add_site("crossing", a, toward=b, side=side, bars=bars, name=name, note=note)

    def add_objective(
        self, at: HexLike, *, attacker: str, name: str = "", note: str = "", **terms: Any
    ) -> None:
        """It counts as `value` objectives, and lapses unless it is first taken by its `deadline`.

        With a `formation`, which may be a contingent, only the units of that one can take it.
        """
        for term in terms.keys() - set(_TERMS):
            raise unknown("term of an objective", term, _TERMS)
        self.add_site("objective", at, side=attacker, name=name, note=note, **terms)

    def add_fort(self, at: HexLike, *, side: str, name: str = "", note: str = "") -> None:
        self.add_site("fort", at, side=side, name=name, note=note)

    def add_depot(self, at: HexLike, *, side: str | None = None, name: str = "", note: str = "") -> None:
        """A source of supply for the last side to occupy it; `side` holds it at the start."""
        self.add_site("depot", at, side=side, name=name, note=note)

    def add_supply(
        self, at: HexLike, *, side: str, name: str = "", note: str = "", contingent: str = ""
    ) -> None:
        """A further source of a side's supply, such as a port. That of a `contingent` feeds it alone."""
        self.add_site("supply", at, side=side, name=name, note=note, contingent=contingent)

    def add_exit(self, at: HexLike, *, side: str, name: str = "", note: str = "") -> None:
        """A hex by which a side's units can leave the board."""
        self.add_site("exit", at, side=side, name=name, note=note)

    def set_zone(self, side: str, hexes: Iterable[HexLike], name: str = "") -> None:
        """Where a side may place its units before the start. Without a zone it may use the whole board.

        A zone with a `name` is one that a unit's traits or a parameter refer to. Only its side knows it.
        """
        self._check_side(side)
        self.zones[f"{side}/{name}" if name else side] = frozenset(self._hex(where) for where in hexes)
