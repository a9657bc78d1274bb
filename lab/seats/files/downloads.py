"""The files that the lab hands to the browser."""

import tempfile
from pathlib import Path

from lab.base.paths import writing
from lab.draw.crop import lon_lat_of
from lab.draw.pictures import Framing
from lab.engine.game import Game
from lab.export.formats import FORMATS, export_scenario, exported
from lab.export.pictures import SUFFIXES
from lab.lessons.lesson import Lesson
from lab.scenario.scenario import Scenario
from lab.seats import forms
from lab.seats.files import saves
from lab.seats.messages.menus import Export
from lab.seats.subject import Subject

_OF_SCENARIOS = {
    ".pdf": "Print and play (PDF)",
    ".scenario.json": "The scenario, to send to others",
    ".xlsx": "Order of battle (xlsx)",
    ".csv": "Order of battle (CSV)",
    ".gpkg": "The board, for QGIS (GeoPackage)",
    ".png": "A picture of the set-up (PNG)",
}


def offered(subject: Subject) -> list[tuple[str, str]]:
    if isinstance(subject, Scenario):
        return list(_OF_SCENARIOS.items())
    if isinstance(subject, Lesson):
        return [
            (".html", "The lesson, as one offline page (HTML)"),
            (".pdf", "The lesson, to print (PDF)"),
            (".orbat.json", "The lesson, for ORBAT Mapper"),
        ]
    return [(suffix, label) for suffix, (label, *_) in FORMATS.items()]


def framed(subject: Subject) -> list[str]:
    """The formats that take a crop and a choice of overlays."""
    return list(SUFFIXES) if isinstance(subject, Game) else [".png"] * isinstance(subject, Scenario)


def _framing(message: Export) -> Framing:
    if isinstance(message.crop, tuple):
        return Framing([edge for corner in message.crop for edge in lon_lat_of(*corner)], message.overlays)
    return Framing(message.crop, message.overlays)


def made(subject: Subject, message: Export, side: str | None) -> tuple[str, bytes]:
    name = saves.stem(subject, side) + message.suffix
    if isinstance(subject, Game | Lesson):
        return name, exported(subject, name, side, _framing(message))
    with writing(name), tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / saves.safe_name(name)
        if path.suffix == ".json":
            subject.save(path)
        elif path.suffix == ".pdf":
            hex_mm = forms.typed(message.hex_mm, "number")
            export_scenario(subject, path, hex_mm=hex_mm, paper=message.paper)
        else:
            export_scenario(subject, path, **_framing(message)._asdict())
        return name, path.read_bytes()
