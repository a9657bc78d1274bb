"""Where formations stood on a date, and a student's mission among them."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from lab.base.records import Record

LonLat: TypeAlias = tuple[Annotated[float, Field(ge=-180, le=180)], Annotated[float, Field(ge=-85, le=85)]]
Course: TypeAlias = Annotated[tuple[LonLat, ...], Field(min_length=1, max_length=200)]


class Placement(Record):
    """A formation along a line, or at a point. `units` names the scenario's formations or unit ids in it."""

    name: str
    side: str
    line: Course
    units: tuple[str, ...] = ()
    kind: str = "infantry"
    size: str = ""
    strength: int | None = Field(default=None, ge=1, le=1000)
    # A garrison or the like, which takes the field in a game and would only clutter the lesson's map.
    drawn: bool = True


class Mission(Record):
    """The student must end with `share` of one formation within `radius` hexes of `target`.

    With `at_least`, his side's result under the rules must also be no worse than that.
    """

    side: str
    formation: str
    briefing: str
    goal: str
    target: LonLat
    radius: int = Field(ge=0, le=500)
    share: float = Field(default=1 / 3, gt=0, le=1)
    at_least: Literal["", "marginal defeat", "marginal victory", "decisive victory"] = ""
    # What really happened by the end, for the debrief.
    record_date: str = ""
    record_text: str = ""
    record: tuple[Placement, ...] = ()

    @property
    def own_record(self) -> list[Placement]:
        """Where the student's formation really stood."""
        return self.among(self.record)

    def among(self, placements: Iterable[Placement]) -> list[Placement]:
        """Those that are the student's formation."""
        return [p for p in placements if p.side == self.side and self.formation in (p.name, *p.units)]
