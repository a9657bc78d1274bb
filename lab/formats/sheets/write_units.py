"""Writing an order of battle as CSV or xlsx. With no units, it is a template."""

import csv
import io
import os
import re
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from lab.base.errors import BadInputError
from lab.base.limits import MAX_UNITS
from lab.base.paths import as_path, write_bytes
from lab.engine.registry import find_rules
from lab.formats.sheets.read_units import KEY_SHEET
from lab.formats.sheets.side_names import side_labels
from lab.formats.sheets.unit_rows import COLUMNS, FORMULA, OFF_MAP, OPTIONAL_COLUMNS, chain_text, trait_text
from lab.scenario.scenario import SIZES, Scenario

_NUMBERS = ("strength", "arrives", "withdraws")
_TEXT = "@"
# What XML cannot hold, and what cuts a CSV file short in a spreadsheet.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_units(scenario: Scenario, path: str | os.PathLike[str]) -> Path:
    """A row a unit, as `lab.formats.sheets.read_units.read_units` reads it. The suffix picks the format."""
    if not isinstance(scenario, Scenario):
        raise BadInputError(f"write_units takes a Scenario first, not {type(scenario).__name__}.")
    target = as_path(path)
    writer = {".csv": _csv, ".xlsx": _xlsx}.get(target.suffix.lower())
    if writer is None:
        raise BadInputError(f"An order of battle's name ends in .csv or .xlsx, and {target.name!r} does not.")
    return write_bytes(target, writer(scenario))


def _columns(scenario: Scenario) -> dict[str, str]:
    """Each column's meaning. The long notes come last."""
    traits = find_rules(scenario.rules).traits_type.model_fields
    used = {"contingent": scenario.contingents, "chain": scenario.formations}
    columns = COLUMNS | {name: meaning for name, meaning in OPTIONAL_COLUMNS.items() if used[name]}
    columns |= {name: field.description or "" for name, field in traits.items()}
    return {name: columns[name] for name in sorted(columns, key=lambda name: name == "note")}


def _rows(scenario: Scenario) -> list[list[Any]]:
    grid, columns = scenario.board.grid, list(_columns(scenario))
    rows: list[list[Any]] = [columns]
    sides, chain = side_labels(scenario.sides), scenario.chain
    for unit in scenario.units.values():
        values = unit.model_dump() | {name: trait_text(value) for name, value in unit.traits.items()}
        values["hex"] = OFF_MAP if unit.at is None else grid.label(grid.cell(unit.at))
        values["side"], values["kind"] = sides[unit.side], unit.unit_type or unit.kind
        values["chain"] = chain_text(reversed(above)) if len(above := chain.of(unit)) > 1 else ""
        rows.append([_legible(values.get(column) or "") for column in columns])
    return rows


def _legible(value: Any) -> Any:
    return _CONTROLS.sub(" ", value) if isinstance(value, str) else value


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _csv(scenario: Scenario) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in _rows(scenario))
    # Excel needs the byte-order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _choices(scenario: Scenario) -> dict[str, list[str]]:
    rules = find_rules(scenario.rules)
    sides = list(side_labels(scenario.sides).values())
    choices = {"side": sides, "kind": [*rules.kinds, *scenario.unit_types], "size": list(SIZES)}
    choices |= {"contingent": list(scenario.contingents)}
    for name, field in rules.traits_type.model_fields.items():
        if field.annotation is bool:
            choices[name] = ["yes", "no"]
        elif get_origin(field.annotation) is Literal:
            choices[name] = [trait_text(value) for value in get_args(field.annotation)]
        elif name == "card" and scenario.params.get("cards"):
            choices[name] = list(scenario.params["cards"])
    return choices


def _xlsx(scenario: Scenario) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    from lab.formats.sheets.write_workbook import xlsx_bytes

    book, columns, choices = Workbook(), _columns(scenario), _choices(scenario)
    units = book.active
    units.title = "Units"
    _fill(units, _rows(scenario))
    key = [[name, meaning, *map(_legible, choices.get(name, ()))] for name, meaning in columns.items()]
    _fill(book.create_sheet(KEY_SHEET), [["Column", "Meaning", "Choices"], *key])
    for number, name in enumerate(columns, 1):
        letter = get_column_letter(number)
        if name not in _NUMBERS:
            units.column_dimensions[letter].number_format = _TEXT
        if name in choices:
            source = f"{KEY_SHEET}!$C${number + 1}:${get_column_letter(2 + len(choices[name]))}${number + 1}"
            menu = DataValidation(type="list", formula1=source, allow_blank=True)
            menu.add(f"{letter}2:{letter}{MAX_UNITS + 1}")
            units.add_data_validation(menu)
    units.auto_filter.ref = units.dimensions
    return xlsx_bytes(book)


def _fill(sheet: Any, rows: list[list[Any]]) -> None:
    from openpyxl.styles import Font, PatternFill

    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, int):
                sheet.cell(number, column, value)
            elif value:
                # A text cell needs no apostrophe, but one that is part of the text must outlast the reader.
                text = _guarded(value) if value.startswith("'") else value
                cell = sheet.cell(number, column, text)
                cell.data_type, cell.number_format = "s", _TEXT
    for cells in sheet.iter_cols():
        cells[0].font = Font(bold=True, color="FFFFFF")
        cells[0].fill = PatternFill("solid", fgColor="2F2A24")
        longest = max(len(str(cell.value or "")) for cell in cells)
        sheet.column_dimensions[cells[0].column_letter].width = min(max(longest + 4, 12), 100)
    sheet.freeze_panes = "A2"
