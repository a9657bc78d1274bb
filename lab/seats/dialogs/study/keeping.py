"""A panel's study on disk, so that a dead kernel costs only the games under way."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from lab.base.errors import LabError
from lab.base.paths import write_bytes, writing
from lab.formats.scenario_file import write_scenario
from lab.scenario.scenario import Scenario
from lab.seats.files.autosave import FOLDER
from lab.seats.messages.study import LuckForm, RunStudy, StudyForm
from lab.study.balancing import Balance
from lab.study.study import Study

MOST_FILES = 300
# Nothing else in the folder is deleted.
_OURS = re.compile(r"[0-9a-f]{16}\.(jsonl|form\.json)")


class KeptStudy:
    """The last form is found by what was studied, and the games by the study's fingerprint."""

    def __init__(self, scenario: Scenario, *game: object) -> None:
        self._folder = Path.cwd() / FOLDER / "studies"
        key = hashlib.sha256(json.dumps([write_scenario(scenario), game], sort_keys=True).encode())
        self._form = self._folder / f"{key.hexdigest()[:16]}.form.json"

    def form(self) -> StudyForm | LuckForm | None:
        try:
            return RunStudy.model_validate_json(self._form.read_bytes()).form
        except (OSError, ValidationError):
            return None

    def keep(self, work: Study | Balance, form: StudyForm | LuckForm) -> None:
        try:
            with writing(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
            message = RunStudy(to="dialog", do="run", form=form)
            write_bytes(self._form, message.model_dump_json(exclude_unset=True).encode())
            work.keep_in(self._folder / work.file_name if isinstance(work, Study) else self._folder)
        except LabError as error:
            raise LabError(f"This study will be lost when the lab closes. {error}") from None
        # Another lab may be pruning the same folder.
        with suppress(OSError):
            ours = [path for path in self._folder.iterdir() if _OURS.fullmatch(path.name)]
            for old in sorted(ours, key=lambda path: path.stat().st_mtime)[:-MOST_FILES]:
                old.unlink()
