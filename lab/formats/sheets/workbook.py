"""The tables in an xlsx workbook, as text."""

import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from lab.base.errors import BadInputError, LabError
from lab.formats.sheets.csv_tables import TextTable, plain, table_of
from lab.formats.sheets.unit_rows import NO_VALUE

_MOST_UNPACKED_BYTES = 20_000_000
_INDENT, _MOST_INDENTS = " " * 4, 20
_MOST_COLUMNS, _MOST_SHEETS, _MOST_TITLE_ROWS, _MOST_CELLS = 200, 100, 50, 2_000_000


def read_sheets(path: Path, headers: Iterable[Collection[Collection[str]]]) -> dict[str, TextTable | None]:
    """Each sheet that is not blank, with its table if it is shown and has one of the `headers`.

    A header has a name from each of its groups. A later one is looked for only if no sheet has an earlier.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise _too_large(path)
        # openpyxl warns of each style and extension that it leaves out.
        with warnings.catch_warnings(action="ignore"):
            sheets = list(_sheets(path))
    except LabError:
        raise
    except Exception as error:
        # A damaged workbook can fail in the zip, in the XML or anywhere in openpyxl.
        raise BadInputError(
            f"{path.name} is cut off, damaged or not an xlsx workbook ({error!s:.100}). "
            "Open it in a spreadsheet and save it again as xlsx or CSV."
        ) from None
    tables: dict[str, TextTable | None] = {}
    for wanted in headers:
        tables = {title: _table(rows, wanted) if shown else None for title, shown, rows in sheets if rows}
        if any(tables.values()):
            break
    return tables


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's own streaming parser. Its read-only sheets hide the merges and formulas that this sees,
    and its full ones make an object for each cell of a merge, however large."""

    def parse_cell(self, element: Any) -> tuple[int, str, int]:
        cell = super().parse_cell(element)
        value, kind = cell["value"], cell["data_type"]
        # A formula whose result is empty text has the type "str", and one with no result has not.
        if kind == "e" or (value is None and kind != "str" and element.find(FORMULA_TAG) is not None):
            value = NO_VALUE
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        return cell["column"], "" if value is None else str(value), cell["style_id"] or 0


def _sheets(path: Path) -> Iterator[tuple[str, bool, dict[int, list[str]]]]:
    room = _MOST_CELLS
    with path.open("rb") as file, closing(load_workbook(file, read_only=True, keep_links=False)) as book:
        if len(book.worksheets) > _MOST_SHEETS:
            raise _too_large(path)
        indents = [int(book._alignments[style.alignmentId].indent) for style in book._cell_styles]
        for sheet in book.worksheets:
            rows, dates = {}, (book.epoch, book._date_formats, book._timedelta_formats)
            with sheet._get_source() as xml:
                parser = _Parser(xml, sheet._shared_strings, True, *dates)
                for number, cells in parser.parse():
                    # A row's place in the outline, and a cell's own indent, are read as spaces before it.
                    level = int(parser.row_dimensions.pop(str(number), {}).get("outlineLevel", 0))
                    texts = {
                        column: _INDENT * min(level + indents[style], _MOST_INDENTS) + text
                        for column, text, style in cells
                        if text and column <= _MOST_COLUMNS
                    }
                    if (room := room - max(len(cells), *texts, 1)) < 0:
                        raise _too_large(path)
                    if texts:
                        rows[number] = [texts.get(column, "") for column in range(1, max(texts) + 1)]
            _fill_merged(rows, parser.merged_cells.mergeCell if parser.merged_cells else ())
            yield sheet.title, sheet.sheet_state == "visible", rows


def _fill_merged(rows: dict[int, list[str]], ranges: Iterable[Any]) -> None:
    """A cell merged down several rows, such as a formation's name, belongs to each."""
    filled, last = 0, max(rows, default=0)
    for left, top, _, bottom in (cells.bounds for cells in ranges):
        if left > len(rows.get(top, ())):
            continue
        below = range(top + 1, min(bottom, last) + 1)
        if (filled := filled + len(below)) > _MOST_CELLS:
            raise ValueError("its merged cells overlap")
        for row in (rows[number] for number in below if number in rows):
            row += [""] * (left - len(row))
            row[left - 1] = rows[top][left - 1]


def _table(rows: dict[int, list[str]], wanted: Collection[Collection[str]]) -> TextTable | None:
    for first in list(rows)[:_MOST_TITLE_ROWS]:
        if all(not set(group).isdisjoint(map(plain, rows[first])) for group in wanted):
            return table_of({number: row for number, row in rows.items() if number >= first})
    return None


def _too_large(path: Path) -> BadInputError:
    return BadInputError(f"{path.name} holds too much to read. Copy the table into a workbook of its own.")
