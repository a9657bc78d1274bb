"""The terms of objectives, under any rules: what each is worth, who may take it, and by when."""

from typing import Any, NamedTuple, TypeAlias

from lab.engine.battlefield import Battlefield
from lab.engine.state import Report, SideId
from lab.scenario.setting import Site


class Deadline(NamedTuple):
    """An objective of `side` was taken in time, or has lapsed. One that is still to take has no entry."""

    side: SideId
    met: bool


Deadlines: TypeAlias = dict[str, Deadline]


class ObjectiveTerms:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        sites = [site for site in field.setting.sites if site.kind == "objective"]
        # By side and cell.
        self.sites: dict[str, dict[int, Site]] = {
            side: {field.grid.cell(site.at): site for site in sites if site.side == side}
            for side in field.sides
        }
        self.timed = {
            self._key(side, cell): (side, cell, site.deadline)
            for side, own in self.sites.items()
            for cell, site in own.items()
            if site.deadline
        }
        self.are_plain = not any(site.value != 1 or site.deadline or site.formation for site in sites)

    def _key(self, side: str, cell: int) -> str:
        return f"{side}/{self._field.grid.label(cell)}"

    def value(self, side: str, cell: int) -> int:
        return self.sites[side][cell].value

    def total(self, side: str) -> int:
        return sum(site.value for site in self.sites[side].values())

    def may_take(self, unit: Any, cell: int) -> bool:
        """Whether a unit counts on one of its side's objectives."""
        name = self.sites[unit.side][cell].formation
        return not name or name == unit.contingent or name in self._field.setting.chain.of(unit)

    def status(self, deadlines: Deadlines, side: str, cell: int) -> Deadline | None:
        return deadlines.get(self._key(side, cell)) if deadlines else None

    def is_open(self, deadlines: Deadlines, side: str, cell: int) -> bool:
        status = self.status(deadlines, side, cell)
        return status is None or status.met

    def still_open(self, deadlines: Deadlines) -> dict[str, list[int]]:
        """Each side's objectives, less those that have lapsed."""
        every = self._field.objectives
        if not deadlines:
            return every
        return {side: [c for c in cells if self.is_open(deadlines, side, c)] for side, cells in every.items()}

    def due(self, deadlines: Deadlines, side: str, cell: int) -> int | None:
        """The time by which a hex has still to be taken, if it has."""
        site = self.sites[side].get(cell)
        return site.deadline if site and not self.status(deadlines, side, cell) else None

    def note_taken(self, deadlines: Deadlines, side: str, cell: int) -> None:
        if self.sites[side][cell].deadline:
            deadlines.setdefault(self._key(side, cell), Deadline(side, True))

    def lapse(self, deadlines: Deadlines, time: int) -> list[Report]:
        """At the end of a step."""
        field, reports = self._field, []
        for key, (side, cell, deadline) in self.timed.items():
            if deadline <= time and key not in deadlines:
                deadlines[key] = Deadline(side, False)
                place = self.sites[side][cell].name or field.board.describe(cell)
                text = f"{field.setting.sides[side].name} did not take {place} in time, so it counts no more."
                reports.append(field.report(time, "deadline", text, cell, field.sides, side=side))
        return reports

    def known_to(self, deadlines: Deadlines, time: int, side: str) -> Deadlines:
        """A side learns that the enemy was in time only when the deadline passes and nothing lapses."""
        return {
            key: status
            for key, status in deadlines.items()
            if status.side == side or (key in self.timed and self.timed[key][2] <= time)
        }
