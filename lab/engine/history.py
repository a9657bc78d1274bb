"""A game's past, as branches of recorded changes. Seeking applies them and runs no rules."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from lab.base.errors import BadInputError, unknown, whole_number
from lab.engine.delegation import DELEGATE, Formations
from lab.engine.moments import Moment, Moments
from lab.engine.orders import Order
from lab.engine.state import Event, Report, State

MAIN = "main"


@dataclass
class Branch:
    """A whole line of play. Its first `shared` moments are those of its `parent`."""

    moments: Moments = field(default_factory=Moments)
    parent: str | None = None
    shared: int = 0

    def events(self, viewer: str, until: int | None = None) -> list[Event]:
        """What a viewer learnt in the moments before `until`."""
        return [event for moment in self.moments[:until] for event, to in moment.reports if viewer in to]

    def step_ends(self) -> list[int]:
        """The position of the last moment of each whole step."""
        return list({moment.time: i for i, moment in enumerate(self.moments) if not moment.phase}.values())


class Bookmark(NamedTuple):
    """A noted moment. `side` is the view in which it was made, and None the umpire's."""

    note: str
    side: str | None
    branch: str
    position: int
    time: int
    phase: str


class SavedSeat(NamedTuple):
    """Who is at the screen at `time`: a side, or None for the umpire. In a hot seat, two take turns."""

    side: str | None
    hot_seat: bool
    time: int
    # As a save gave it, and not yet taken by a screen.
    saved: bool = False


class History:
    """The branches, and a cursor: `state`, `events` and `delegated` are as at `position` of `branch`."""

    def __init__(self, blank: State) -> None:
        self._blank = blank
        self.branches = {MAIN: Branch()}
        self.bookmarks: list[Bookmark] = []
        self.seat: SavedSeat | None = None
        self.branch = MAIN
        self.position = -1
        self.state = blank.copy()
        self.events: dict[str, list[Event]] = {}
        self.delegated: Formations = frozenset()

    @property
    def moments(self) -> Moments:
        return self.branches[self.branch].moments

    @property
    def at_end(self) -> bool:
        return self.position == len(self.moments) - 1

    def record(self, state: State, reports: list[Report], orders: list[Order]) -> None:
        """Make `state`, a changed copy of the present one, the next moment. In the past, that branches."""
        changes = state.changes_since(self.state)
        if not self.at_end:
            self.fork(f"branch {len(self.branches) + 1}")
        self.append(Moment(state.time, state.phase, state.outcome, changes, tuple(reports), tuple(orders)))

    def fork(self, name: str) -> None:
        if name in self.branches:
            name += "′" if f"{name}′" not in self.branches else f" ({len(self.branches) + 1})"
        while name in self.branches:
            name += "′"
        shared = self.position + 1
        self.branches[name] = Branch(Moments(self.moments, shared), self.branch, shared)
        self.branch = name

    def rename(self, name: str) -> None:
        """Rename the present branch."""
        if (
            not isinstance(name, str)
            or not 0 < len(name.strip()) <= 60
            or name in self.branches.keys() - {self.branch}
        ):
            raise BadInputError("A branch needs a name of its own, of up to 60 characters.")
        old, self.branch = self.branch, name
        self.branches = {name if key == old else key: branch for key, branch in self.branches.items()}
        for branch in self.branches.values():
            branch.parent = name if branch.parent == old else branch.parent
        self.bookmarks = [
            mark._replace(branch=name) if mark.branch == old else mark for mark in self.bookmarks
        ]

    def append(self, moment: Moment) -> None:
        self._enter(moment)
        self.moments.append(moment, self.state)
        self.delegated = moment.delegated

    def forward(self) -> None:
        moment = self.moments[self.position + 1]
        self._enter(moment)
        self.delegated = moment.delegated

    def state_at(self, position: int, branch: str) -> State:
        return self.branches[branch].moments.state_at(position)

    def go_to(self, position: int, branch: str | None = None) -> None:
        """Only the events between here and there are taken back and delivered."""
        old, new = self.moments, self.branches[branch or self.branch].moments
        state = new.state_at(position)
        common = bisect_left(
            range(min(self.position, position) + 1), True, key=lambda i: old[i] is not new[i]
        )
        for moment in old[common : self.position + 1]:
            for _, audience in moment.reports:
                for viewer in audience:
                    self.events[viewer].pop()
        for moment in new[common : position + 1]:
            self._deliver(moment)
        self.branch, self.position = branch or self.branch, position
        self.state, self.delegated = state, new[position].delegated

    def condensed(self, position: int, branch: str) -> "History":
        """A new history whose one moment holds all that had come about at `position` of `branch`."""
        past = self.branches[branch].moments[: position + 1]
        history, state = History(self._blank), self.state_at(position, branch)
        # A class's commanders stay behind, since their reports refer to the earlier moments.
        state.commanders, state.friction, state.couriers, state.last_seen = {}, {}, {}, {}
        history.record(
            state,
            [report for moment in past for report in moment.reports],
            [Order("", DELEGATE, side=side, formation=name) for side, name in sorted(past[-1].delegated)],
        )
        return history

    def checked(self, position: int | None, branch: str) -> tuple[int, str]:
        """A place that has been recorded. With no position, it is where that branch stands."""
        if not isinstance(branch, str) or branch not in self.branches:
            raise unknown("branch", branch, self.branches)
        last = len(self.branches[branch].moments) - 1
        if position is None:
            position = self.position if branch == self.branch else last
        if not 0 <= whole_number(position, "The position") <= last:
            raise BadInputError(f"Branch {branch!r} has positions 0 to {last}, and none at {position}.")
        return int(position), branch

    def position_of(self, time: int, phase: str, branch: str) -> int:
        """The last moment of a branch at that time and phase, so orders given then are included."""
        if branch not in self.branches:
            raise unknown("branch", branch, self.branches)
        moments = self.branches[branch].moments
        if not moments[0].time <= time <= moments[-1].time:
            raise BadInputError(
                f"This game has been played from {moments[0].time} to {moments[-1].time}, so it cannot "
                f"seek to {time}. Use step to go further."
            )
        position = bisect_right(moments, time, key=lambda moment: moment.time) - 1
        phases = []
        while position >= 0 and moments[position].time == time:
            if moments[position].phase == phase:
                return position
            phases.append(moments[position].phase)
            position -= 1
        raise unknown("phase", phase, filter(None, reversed(phases)))

    def _enter(self, moment: Moment) -> None:
        self.position += 1
        moment.apply_to(self.state)
        self._deliver(moment)

    def _deliver(self, moment: Moment) -> None:
        for event, audience in moment.reports:
            for viewer in audience:
                self.events.setdefault(viewer, []).append(event)
