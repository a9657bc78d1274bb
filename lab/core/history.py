"""A game's past, as branches of recorded changes. Seeking applies them and runs no rules."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from lab.core.delegation import DELEGATE, Formations, delegated_after
from lab.core.errors import BadInputError, unknown
from lab.core.orders import Order
from lab.core.state import Changes, Event, Outcome, Report, State

MAIN = "main"
_CHECKPOINT_EVERY = 64


@dataclass(slots=True)
class Moment:
    """One order, phase or step, and what it changed."""

    time: int
    phase: str
    outcome: Outcome | None
    changes: Changes
    reports: tuple[Report, ...] = ()
    orders: tuple[Order, ...] = ()
    checkpoint: State | None = None

    def apply_to(self, state: State) -> None:
        state.apply(self.changes)
        state.time, state.phase, state.outcome = self.time, self.phase, self.outcome


@dataclass
class Branch:
    """A whole line of play. Its first `shared` moments are those of its `parent`."""

    moments: list[Moment] = field(default_factory=list)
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


class History:
    """The branches, and a cursor: `state`, `events` and `delegated` are as at `position` of `branch`."""

    def __init__(self, blank: State) -> None:
        self._blank = blank
        self.branches = {MAIN: Branch()}
        self.bookmarks: list[Bookmark] = []
        self.branch = MAIN
        self.position = -1
        self.state = blank.copy()
        self.events: dict[str, list[Event]] = {}
        self.delegated: Formations = frozenset()

    @property
    def moments(self) -> list[Moment]:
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
        while name in self.branches:
            name += "′"
        shared = self.position + 1
        self.branches[name] = Branch(self.moments[:shared], self.branch, shared)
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
        self.moments.append(moment)
        self.forward()
        if self.position % _CHECKPOINT_EVERY == 0:
            moment.checkpoint = self.state.copy()

    def forward(self) -> None:
        self.position += 1
        moment = self.moments[self.position]
        moment.apply_to(self.state)
        self._deliver(moment)

    def state_at(self, position: int, branch: str) -> State:
        moments, first = self.branches[branch].moments, position - position % _CHECKPOINT_EVERY
        state = (moments[first].checkpoint or self._blank).copy()
        for moment in moments[first + 1 : position + 1]:
            moment.apply_to(state)
        return state

    def go_to(self, position: int, branch: str | None = None) -> None:
        self.branch, self.position = branch or self.branch, position
        self.state, self.events, self.delegated = self.state_at(position, self.branch), {}, frozenset()
        for moment in self.moments[: position + 1]:
            self._deliver(moment)

    def condensed(self, position: int, branch: str) -> "History":
        """A new history whose one moment holds all that had come about at `position` of `branch`."""
        past, delegated = self.branches[branch].moments[: position + 1], frozenset[tuple[str, str]]()
        for moment in past:
            delegated = delegated_after(delegated, moment.orders)
        history = History(self._blank)
        history.record(
            self.state_at(position, branch),
            [report for moment in past for report in moment.reports],
            [Order("", DELEGATE, side=side, formation=formation) for side, formation in sorted(delegated)],
        )
        return history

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

    def _deliver(self, moment: Moment) -> None:
        if moment.orders:
            self.delegated = delegated_after(self.delegated, moment.orders)
        for event, audience in moment.reports:
            for viewer in audience:
                self.events.setdefault(viewer, []).append(event)
