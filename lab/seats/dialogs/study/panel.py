"""The study panel, which remembers its last study."""

from typing import Any
from weakref import WeakKeyDictionary

from lab.base.errors import BadInputError
from lab.base.words import as_subject
from lab.engine.game import Game
from lab.formats.scenario_file import write_scenario
from lab.scenario.scenario import Scenario
from lab.seats.dialogs.base import DialogOwner
from lab.seats.dialogs.study.form import offer, study_of
from lab.seats.dialogs.study.keeping import KeptStudy
from lab.seats.dialogs.study.results import win_rows
from lab.seats.dialogs.study.running import RunningDialog
from lab.seats.messages.base import DialogMessage
from lab.seats.messages.study import ApplyBalance, LuckForm, StudyForm
from lab.study.balancing import Balance
from lab.study.study import Study

# Each lab's last study, with its form and its scenario, to set beside one of the scenario as edited since.
_last: WeakKeyDictionary[DialogOwner, tuple[Study | Balance, dict[str, Any], Scenario]] = WeakKeyDictionary()


class StudyDialog(RunningDialog):
    def __init__(self, owner: DialogOwner, scenario: Scenario) -> None:
        super().__init__(owner, KeptStudy(scenario))
        self._scenario = scenario.copy()
        self._offer = offer(scenario)
        self._stale = False
        self._before = ""
        work, filled, studied = _last.get(owner, (None, {}, scenario))
        if work and (studied.name, studied.rules, studied.sides) == (
            scenario.name,
            scenario.rules,
            scenario.sides,
        ):
            self._stale = write_scenario(studied) != write_scenario(scenario)
            super().show(work, filled)
        else:
            self.recover()

    def show(self, work: Study | Balance, form: dict[str, Any]) -> None:
        if self._stale and isinstance(self.work, Study) and (found := self.work.findings()[0]).results:
            wins = ", ".join(
                f"{as_subject(side.name)} won {found.wins(key)}" for key, side in found.sides.items()
            )
            self._before = f"Before your last edits: {wins}, of {len(found.results)} games."
        super().show(work, form)
        self._stale, _last[self.owner] = False, (work, form, self._scenario)

    def frame(self) -> dict[str, Any]:
        return {
            **super().frame(),
            "offer": self._offer,
            "stale": self._stale,
            "before": self._before,
            "search": _search_frame(self.work) if isinstance(self.work, Balance) else None,
        }

    def make_study(self, form: StudyForm | LuckForm) -> Study | Balance:
        if not isinstance(form, StudyForm):
            raise BadInputError("That form belongs to another panel.")
        return study_of(self._scenario, form)

    def act(self, message: DialogMessage) -> None:
        if not isinstance(message, ApplyBalance):
            super().act(message)
        elif not isinstance(self.work, Balance) or not self.work.complete or self._stale:
            raise BadInputError("Run the search on this scenario first.")
        else:
            self.owner.revise(self.work.scenario, "Balance the scenario")


def _search_frame(search: Balance) -> dict[str, Any]:
    return {
        "stage": search.stage,
        "done": search.done,
        "total": search.total,
        "mishaps": search.mishaps(),
        "answer": search.check
        and {
            "changes": search.changes,
            "verdict": search.verdict,
            "wins": win_rows(search.check.findings()),
        },
    }


def open_study(owner: DialogOwner) -> StudyDialog:
    if owner.viewer:
        # Its games would show each player the other's forces.
        owner.viewer.refuse_if_two_players()
    subject = owner.subject
    if not isinstance(subject, Game | Scenario):
        raise BadInputError("A study needs a scenario. Open a game or the editor first.")
    return StudyDialog(owner, subject.scenario if isinstance(subject, Game) else subject)
