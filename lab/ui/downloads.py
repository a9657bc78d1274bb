"""The files that the lab hands to the browser."""

import tempfile
from pathlib import Path
from typing import Any

from lab.core.game import Game
from lab.core.lesson import Lesson
from lab.core.scenario import Scenario
from lab.export.formats import FORMATS, exported
from lab.ui import forms, shelf
from lab.ui.dialogs import Subject

_OF_SCENARIOS = {
    ".pdf": "Print and play (PDF)",
    ".scenario.json": "The scenario, to send to others",
    ".xlsx": "Order of battle (xlsx)",
    ".csv": "Order of battle (CSV)",
    ".gpkg": "The board, for QGIS (GeoPackage)",
}


def offered(subject: Subject) -> list[tuple[str, str]]:
    if isinstance(subject, Scenario):
        return list(_OF_SCENARIOS.items())
    return [(suffix, FORMATS[suffix][0]) for suffix in (FORMATS if isinstance(subject, Game) else [".html"])]


def made(subject: Subject, message: dict[str, Any], side: str | None) -> tuple[str, bytes]:
    name = "-".join(filter(None, [shelf.stem(subject), side])) + message["suffix"]
    if isinstance(subject, Game | Lesson):
        return name, exported(subject, name, side)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / shelf.safe_name(name)
        _write(subject, path, message)
        return name, path.read_bytes()


def _write(scenario: Scenario, path: Path, message: dict[str, Any]) -> None:
    from lab.export.order_of_battle import write_units
    from lab.export.print_and_play import print_and_play

    if path.suffix == ".pdf":
        hex_mm = forms.entered({"kind": "number", "value": message["hexMm"]})
        print_and_play(scenario, path, hex_mm=hex_mm, paper=message["paper"])
    elif path.suffix == ".gpkg":
        scenario.board.export(path)
    elif path.suffix == ".json":
        scenario.save(path)
    else:
        write_units(scenario, path)
