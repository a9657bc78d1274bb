"""Importing an order of battle into the editor, and the report of it in the Units tab."""

from pathlib import Path

from lab.base.errors import BadInputError, collected_warnings
from lab.scenario.scenario import Scenario
from lab.seats import forms
from lab.seats.editor import waiting
from lab.seats.editor.draft import Draft, Import
from lab.seats.forms import Data
from lab.seats.messages.editor import CloseImport, SetImportTime

_MOST_NOTES = 30


def files(draft: Draft) -> Data:
    sides = " or ".join(name for _, name in draft.sides)
    return forms.section(
        "Order of battle as a file",
        forms.text(
            f"A spreadsheet, in which each unit's side is {sides}, or a scenario from ORBAT Mapper. "
            "Units with no position wait in a tray."
        ),
        draft.option_field("An import replaces the present units", "replace", "switch"),
        forms.upload("Import…", ".csv,.tsv,.txt,.xlsx,.json", {"as": "units"}),
        forms.buttons(
            forms.button("Export xlsx", {"do": "export", "suffix": ".xlsx"}),
            forms.button("Export CSV", {"do": "export", "suffix": ".csv"}),
        ),
    )


def report(draft: Draft) -> list[Data]:
    """It stays until it is closed, or the import is undone."""
    last = draft.imported
    units = [unit for key, unit in draft.scenario.units.items() if last and key in last.unit_ids]
    if last is None or (last.unit_ids and (not units or draft.scenario.units == last.onto.units)):
        return []
    left, notes = len(waiting.among(draft, units)), last.notes
    notes = [note for note in notes if left or "in the tray" not in note]
    counted = f"{len(last.unit_ids)} unit{'s' * (len(last.unit_ids) != 1)}"
    return [
        forms.section(
            "Imported",
            forms.entry(
                f"{last.path.name}: {counted}",
                f"{left} still to place, from the tray on the map." if left else "",
                action=forms.button("×", {"do": "close_import"}, title="Close these notes"),
            ),
            *(_times(last) if last.times and last.state == draft.snapshot() else ()),
            *(forms.entry(note, warns=True) for note in notes[:_MOST_NOTES]),
            forms.text(f"And {len(notes) - _MOST_NOTES} more notes.") if len(notes) > _MOST_NOTES else None,
            folded=False,
        )
    ]


def _times(last: Import) -> list[Data]:
    times, message = dict(last.times), {"do": "import_time"}
    when = last.when or last.times[0][0]
    times.setdefault(when, when)
    return [
        forms.choice("Positions at", when, message, times.items()),
        forms.field("Or another time", "", message, placeholder=last.times[0][0], drafts=False),
    ]


def receive(draft: Draft, path: Path) -> None:
    _read(draft, path, draft.scenario.copy(), draft.toolbox.replace)
    draft.toolbox.tool = ""


def act(draft: Draft, message: SetImportTime | CloseImport) -> None:
    last = draft.imported
    if isinstance(message, CloseImport):
        draft.imported = None
    elif last is None or last.state != draft.snapshot():
        raise BadInputError("The scenario has changed since the import. Import the file again.")
    elif when := message.value.strip():
        _read(draft, last.path, last.onto, last.replace, when)


def _read(draft: Draft, path: Path, onto: Scenario, replace: bool, when: str | None = None) -> None:
    """Another time takes the place of the last, so one Undo takes the whole import back."""
    from lab.formats.sheets.read_units import read_units, timeline_of

    with collected_warnings() as notes, draft.undo.step("the import", continues=bool(when)):
        draft.replace_with(read_units(onto, path, replace=replace, when=when))
    units = draft.scenario.units
    unit_ids = frozenset(key for key, unit in units.items() if replace or onto.units.get(key) != unit)
    notes = [note.removeprefix(f"{path.name}: ") for note in notes]
    draft.imported = Import(path, onto, replace, when, timeline_of(path), notes, unit_ids, draft.snapshot())
    draft.say(f"Read {len(unit_ids)} unit{'s' * (len(unit_ids) != 1)} from {path.name}.")
