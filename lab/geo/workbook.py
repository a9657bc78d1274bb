"""The tables in an xlsx workbook, as text."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from lab.core.errors import BadInputError, LabError
from lab.geo.tables import Table, plain

# What a cell reads as if it holds a formula that was never worked out, or an error.
NO_VALUE = "\0"
_MOST_UNPACKED_BYTES = 20_000_000
_MOST_COLUMNS, _MOST_SHEETS, _MOST_TITLE_ROWS, _MOST_CELLS = 200, 100, 50, 2_000_000
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell ref=\"([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})\"")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")


def read_sheets(path: Path, wanted: Collection[Collection[str]]) -> dict[str, Table | None]:
    """Each sheet that is not blank, with its table if it is shown and has a name from each `wanted` group."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise _too_large(path)
            with warnings.catch_warnings():
                # openpyxl warns of each style and extension that it leaves out.
                warnings.simplefilter("ignore")
                sheets = list(_sheets(path, archive))
    except LabError:
        raise
    except Exception as error:
        # A damaged workbook can fail in the zip, in the XML or anywhere in openpyxl.
        raise BadInputError(
            f"{path.name} is cut off, damaged or not an xlsx workbook ({error!s:.100}). "
            "Open it in a spreadsheet and save it again as xlsx or CSV."
        ) from None
    return {title: _table(rows, wanted) if shown else None for title, shown, rows in sheets if rows}


def _sheets(path: Path, archive: zipfile.ZipFile) -> Iterator[tuple[str, bool, dict[int, list[str]]]]:
    room = _MOST_CELLS
    with path.open("rb") as file, closing(_open(file, values=True)) as book:
        if len(book.worksheets) > _MOST_SHEETS:
            raise _too_large(path)
        for sheet in book.worksheets:
            # Only the streaming reader bounds memory, and it reports neither merges nor formulas.
            xml, rows = archive.read(sheet._worksheet_path), {}
            for number, cells in _rows(sheet):
                if (room := room - len(cells)) < 0:
                    raise _too_large(path)
                rows[number] = [_text(cell) for cell in cells[:_MOST_COLUMNS]]
            if _FORMULA.search(xml):
                _mark_unworked(file, sheet.title, rows)
            rows = {number: row for number, row in rows.items() if any(row)}
            _fill_merged(rows, _MERGED.findall(xml))
            yield sheet.title, sheet.sheet_state == "visible", rows


def _open(file: Any, *, values: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(file, read_only=True, data_only=values, keep_links=False)


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    # Some programs declare the wrong size.
    sheet.reset_dimensions()
    return ((number, cells) for number, cells in enumerate(sheet.iter_rows(max_row=_LAST_ROW), 1) if cells)


def _text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return NO_VALUE
    if value is None:
        # A formula whose result is empty text has this type, and one with no result has not.
        return " " if cell.data_type == "str" else ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _mark_unworked(file: Any, title: str, rows: dict[int, list[str]]) -> None:
    with closing(_open(file, values=False)) as book:
        for number, cells in _rows(book[title]):
            for column, cell in enumerate(cells[:_MOST_COLUMNS]):
                if cell.data_type == "f" and not rows[number][column]:
                    rows[number][column] = NO_VALUE


def _fill_merged(rows: dict[int, list[str]], ranges: list[bytes]) -> None:
    """A cell merged down several rows, such as a formation's name, belongs to each."""
    from openpyxl.utils import range_boundaries

    filled, last = 0, max(rows, default=0)
    for cells in ranges:
        left, top, _, bottom = range_boundaries(cells.decode())
        if not 0 < left <= len(rows.get(top, ())):
            continue
        below = range(top + 1, min(bottom, last) + 1)
        if (filled := filled + len(below)) > _MOST_CELLS:
            raise ValueError("its merged cells overlap")
        for row in (rows[number] for number in below if number in rows):
            row += [""] * (left - len(row))
            row[left - 1] = rows[top][left - 1]


def _table(rows: dict[int, list[str]], wanted: Collection[Collection[str]]) -> Table | None:
    rows = {number: [cell.strip() for cell in row] for number, row in rows.items()}
    for first in list(rows)[:_MOST_TITLE_ROWS]:
        header = [plain(cell) for cell in rows[first]]
        if all(not set(group).isdisjoint(header) for group in wanted):
            below = {number: row for number, row in rows.items() if number > first and any(row)}
            return Table(header, {n: row for n, row in below.items() if list(map(plain, row)) != header})
    return None


def _too_large(path: Path) -> BadInputError:
    return BadInputError(f"{path.name} holds too much to read. Copy the table into a workbook of its own.")
