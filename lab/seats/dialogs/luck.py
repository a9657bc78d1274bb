"""The panel "Bad luck or bad plan?": a moment of the game, played on many times with fresh dice."""

from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, unknown
from lab.engine.game import Game
from lab.seats.dialogs.base import DialogOwner
from lab.seats.dialogs.study.form import filled
from lab.seats.dialogs.study.keeping import KeptStudy
from lab.seats.dialogs.study.running import RunningDialog
from lab.seats.messages.study import LuckForm, StudyForm
from lab.study.continuations import continuations
from lab.study.study import Study

_MOST_STOPS = 2000


class LuckDialog(RunningDialog):
    def __init__(self, owner: DialogOwner, game: Game, branches: list[str]) -> None:
        super().__init__(owner, KeptStudy(game.scenario, game.seed, game.branch, len(game.history.moments)))
        self._game, self._branches = game, branches
        self._offer = self._offered()
        self.recover()

    def _offered(self) -> dict[str, Any]:
        game, history = self._game, self._game.history
        lasts = {name: history.branches[name].moments[-1] for name in self._branches}
        ends = {name: last.time - bool(last.outcome or last.phase) for name, last in lasts.items()}
        first, last, own = history.moments[0].time, ends[game.branch], history.branches[game.branch]
        # From the end of a game there is nothing to play, so it offers the fork or else the start.
        fork = own.moments[own.shared - 1].time if own.shared else first
        now = max(first, min(last, fork if game.outcome else game.time - bool(game.phase)))
        times = sorted({*range(first, last + 1, (last - first) // _MOST_STOPS + 1), now, last})
        return {
            "branch": game.branch,
            "others": [(name, end) for name, end in ends.items() if name != game.branch],
            "other": own.parent if own.parent in ends else None,
            "stops": [(time, "the start" if time == first else self._moment(time)) for time in times],
            "time": now,
            "people": any(game.is_players(u.side, u.formation) for u in game.scenario.units.values()),
        }

    def _moment(self, time: int) -> str:
        rules = self._game.rules
        return f"the end of {rules.clock(time).lower()}" if rules.phases else rules.clock(time)

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "offer": self._offer}

    def make_study(self, form: StudyForm | LuckForm) -> Study:
        if not isinstance(form, LuckForm):
            raise BadInputError("That form belongs to another panel.")
        if form.other not in (None, *self._branches):
            raise unknown("branch", form.other, self._branches)
        along = form.moments is not None
        return continuations(
            self._game,
            filled(form.games, "the number of games"),
            None if along else form.time,
            list(filter(None, [None if along else form.other, self._offer["branch"]])),
            replay_orders=form.replay,
            moments=filled(form.moments, "the number of moments") if along else None,
        )


def open_luck(owner: DialogOwner) -> LuckDialog:
    if owner.viewer is None:
        raise BadInputError("Open a game first.")
    game, viewer = owner.viewer.game, owner.viewer
    # Continuations start from the whole truth. So a side has them only for branches that are over.
    branches = [
        name
        for name, branch in game.history.branches.items()
        if branch.moments[-1].outcome or not (viewer.side or viewer.hot_seat)
    ]
    if game.branch not in branches:
        other_way = "" if viewer.hot_seat else ", or look as the umpire"
        raise IllegalOrderError(f"That would give away the enemy's secrets. Finish the game{other_way}.")
    viewer.refuse_if_two_players()
    return LuckDialog(owner, game, branches)
