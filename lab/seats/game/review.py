"""Looking back over a game: the timeline, branches, bookmarks, comparisons and the story."""

from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, unknown
from lab.draw import debrief, frame, timeline
from lab.engine.display import Lines
from lab.engine.game import Game
from lab.engine.history import MAIN, Bookmark
from lab.engine.view import View
from lab.scenario.setting import UMPIRE
from lab.seats.game.clock import Clock
from lab.seats.game.story import Reader, Story
from lab.seats.game.viewer import Viewer
from lab.seats.messages import game as m
from lab.seats.messages.base import Message
from lab.seats.messages.story import ShowStory
from lab.seats.rights import Right


class Review:
    """A seat without the right to branch knows of one line of play, which ends at the present."""

    def __init__(self, viewer: Viewer, clock: Clock) -> None:
        self._viewer, self._clock = viewer, clock
        self._sees_branches = viewer.role.may(Right.BRANCH)
        # Another branch to set beside this one, or a side whose knowledge to set beside the truth.
        self.other_branch: str | None = None
        self.knower: str | None = None
        self._story, self._opened_at = Story(), 0
        self._charting = False
        self._times: dict[Bookmark, str] = {}
        self._cache: dict[str, tuple[object, Any]] = {}

    @property
    def _game(self) -> Game:
        """At the moment that this seat looks at."""
        return self._viewer.cursor.shown

    def _kept(self, slot: str, inputs: object, compute: Any) -> Any:
        if slot not in self._cache or self._cache[slot][0] != inputs:
            self._cache[slot] = (inputs, compute())
        return self._cache[slot][1]

    def _events(self, side: str | None) -> Any:
        game, present = self._game, self._viewer.game
        if not self._sees_branches or (present.history.at_end and game.branch == present.branch):
            return present.history.events.get(side or UMPIRE, [])
        return self._kept(
            "events",
            (side, game.history.moments, len(game.history.moments)),
            lambda: timeline.branch_events(game, side),
        )

    def _time(self, mark: Bookmark) -> str:
        """As the toolbar showed it."""
        if mark not in self._times:
            self._times[mark] = self._game.rules.status(
                self._game.history.state_at(mark.position, mark.branch)
            )
        return self._times[mark]

    def _span(self, branch: str) -> tuple[int, int]:
        present = self._viewer.game
        first, last = timeline.span(present, branch)
        return first, last if self._sees_branches else timeline.stop_of(present, present.time, present.phase)

    def _called(self, branch: str) -> str:
        """A branch's name would tell of an umpire's unseen edit."""
        return branch if self._sees_branches else MAIN

    def _seek(self, stop: int, branch: str) -> None:
        present = self._viewer.game
        if branch not in present.branches:
            raise unknown("branch", branch, present.branches)
        first, last = self._span(branch)
        position = present.history.position_of(
            *timeline.moment_of(present, min(max(stop, first), last)), branch
        )
        self._go_to(position if self._sees_branches else min(position, present.history.position), branch)

    def _go_to(self, position: int, branch: str) -> None:
        """A lone seat takes the game itself back, so that an order there starts a branch."""
        viewer = self._viewer
        self._story.close()
        if self._sees_branches and self._clock.is_alone(viewer):
            viewer.cursor.go_to_present()
            viewer.game.history.go_to(position, branch)
        else:
            viewer.cursor.go_to(position, branch)

    def _bookmarks(self) -> list[tuple[Bookmark, str]]:
        """Those that this seat can see, each with the branch in which it finds that moment."""
        viewer, game = self._viewer, self._viewer.game
        return [
            (mark, mark.branch if self._sees_branches else game.branch)
            for mark in game.bookmarks
            if viewer.side in (None, mark.side)
            and viewer.cursor.can_show(mark.position, game.history.branches[mark.branch])
        ]

    def _bookmark(self, index: int) -> tuple[Bookmark, str]:
        marks = self._bookmarks()
        if index >= len(marks):
            raise BadInputError("That bookmark is gone.")
        return marks[index]

    def act(self, message: Message) -> None:
        viewer, game = self._viewer, self._game
        match message:
            case m.Seek(stop=stop):
                self._seek(stop, game.branch)
            case m.ShowBranch(name=name):
                self.other_branch = game.branch if self.other_branch == name else self.other_branch
                self._seek(timeline.stop_of(game, game.time, game.phase), name)
            case m.RenameBranch(name=name):
                if game.branch != viewer.game.branch:
                    raise IllegalOrderError("Only the branch that is being played can be renamed.")
                viewer.game.rename_branch(name)
            case m.Compare(branch=branch, knower=knower):
                if knower:
                    if knower not in game.scenario.sides:
                        raise unknown("side", knower, game.scenario.sides)
                    viewer.look_as(UMPIRE)
                self.other_branch, self.knower = branch, knower
            case m.AddBookmark(note=note):
                game.bookmark(note, viewer.side)
                self._clock.refresh_pages(but=viewer)
            case m.GoToBookmark(index=index):
                mark, branch = self._bookmark(index)
                self._go_to(mark.position, branch)
            case m.DropBookmark(index=index):
                game.bookmarks.remove(self._bookmark(index)[0])
                self._clock.refresh_pages(but=viewer)
            case m.ShowCharts(on=on):
                self._charting = on
            case ShowStory(on=on):
                self._story.reading = on
            case m.ShowEngagement(index=None):
                self._story.close()
            case m.ShowEngagement(index=int(index), step=step):
                self._story.open(self._reader(), index, step)
                self._take_up_fight()
            case m.ShowFightAt(at=cell):
                self._story.open_at(self._reader(), viewer.view().events, cell)
                self._take_up_fight()
            case _:
                raise BadInputError("A game has no such control.")

    def _reader(self) -> Reader:
        game, side = self._game, self._viewer.side
        last = len(game.history.moments) - 1 if self._sees_branches else self._viewer.game.history.position
        return Reader(game, side, last, self._events(side))

    def _take_up_fight(self) -> None:
        """While a fight is on the map, a click gives no order."""
        self._opened_at = self._game.history.position
        self._viewer.selection.select([])

    def parts(self) -> dict[str, Any]:
        game, side = self._game, self._viewer.side
        if self.other_branch not in game.history.branches or self.other_branch == game.branch:
            self.other_branch = None
        events = self._events(side)
        compares = self._sees_branches and self._viewer.role.may(Right.SEE_ALL)
        over = game.history.moments[-1].outcome is not None
        return {
            "timeline": {
                "span": self._span(game.branch),
                "at": timeline.stop_of(game, game.time, game.phase),
            },
            "marks": self._kept(
                "marks", (side, game.history.moments, len(events)), lambda: timeline.marks(game, events)
            ),
            "branches": {
                "names": game.branches if self._sees_branches else [MAIN],
                "present": self._called(game.branch),
                "other": self.other_branch,
                "knower": None if side else self.knower,
                "knowers": list(game.scenario.sides) if compares and (side is None or over) else [],
            },
            "bookmarks": [
                {"index": i, "clock": self._time(mark), "note": mark.note, "branch": self._called(branch)}
                | ({"stop": timeline.stop_of(game, mark.time, mark.phase)} if branch == game.branch else {})
                for i, (mark, branch) in enumerate(self._bookmarks())
            ],
            "ghosts": self._beside(self._viewer.view()),
            "charts": self._charts(side) if self._charting else {},
            "turningPoints": self._kept(
                "turning points",
                (side, game.history.moments, len(events)),
                lambda: timeline.turning_points(game, events),
            )
            if self._charting
            else [],
            **self.story_parts(),
        }

    def _beside(self, view: View) -> dict[str, Any]:
        """Pale counters for where units stand in the other branch, or where a side believed them to be."""
        game, name = self._game, self.other_branch
        if not name:
            if self.knower and self._viewer.side is None:
                return debrief.beside(view, game.view(self.knower))
            return {"counters": [], "symbols": {}, "shapes": []}
        first, last = timeline.span(game, name)
        moment = timeline.moment_of(
            game, min(max(timeline.stop_of(game, game.time, game.phase), first), last)
        )
        other = game.view_at(game.history.position_of(*moment, name), self._viewer.side, name)
        places = {unit.id: unit.at for unit in view.pieces}
        ghosts = [
            {**c, "seen": str(c["strength"]), "about": f"in {name}"}
            for c in frame.counters(other)
            if c["at"] not in (None, places.get(c["id"]))
        ]
        moved = [(g["side"], g["at"], at) for g in ghosts if (at := places.get(g["id"])) is not None]
        shapes = [
            Lines("elsewhere", [(a, b) for s, a, b in moved if s == side], side)
            for side in game.scenario.sides
        ]
        return {"counters": ghosts, "symbols": frame.symbols(ghosts), "shapes": frame.encode(shapes)}

    def _charts(self, side: str | None) -> dict[str, Any]:
        game, present, running = self._game, self._viewer.game, self._clock.running

        def of(slot: str, branch: str) -> Any:
            # While the clock runs, a chart is redrawn about sixty times a game.
            moments = game.history.branches[branch].moments
            progress = moments[-1].time * 60 // game.rules.length, None if running else len(moments)
            return self._kept(slot, (side, moments, progress), lambda: timeline.series(game, side, branch))

        if not (self._sees_branches or present.history.at_end):
            return {MAIN: _until(of("chart", game.branch), present.time - bool(present.phase))}
        return {
            self._called(name): of(slot, name)
            for slot, name in (("chart", game.branch), ("other", self.other_branch))
            if name
        }

    def story_parts(self, *, hidden: bool = False) -> dict[str, Any]:
        """These alone are also for two players at one screen."""
        # A lone player who plays on has done with the fight. In company, the game goes on as he reads.
        if hidden or (self._clock.is_alone(self._viewer) and self._opened_at != self._game.history.position):
            self._story.close()
        return {"engagement": None, "story": None} if hidden else self._story.parts(self._reader())


def _until(series: dict[str, dict[str, list[tuple[int, int]]]], time: int) -> dict[str, Any]:
    return {
        measure: {side: [point for point in points if point[0] <= time] for side, points in sides.items()}
        for measure, sides in series.items()
    }
