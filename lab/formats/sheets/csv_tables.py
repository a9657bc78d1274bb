"""Tables of text as people save them: any delimiter, title rows, decimal commas, degree signs."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from lab.base.errors import BadInputError
from lab.base.limits import MAX_LAYER_BYTES
from lab.formats.sheets.spaced_tables import spaced_rows

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 50
_MOST_FAULTS = 20
_RULE = re.compile(r"([-=_:+ ]{3,})?")
_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
_NUMBER = r"\d+(?:[.,]\d+)?"
_DEGREES = re.compile(
    rf"(?P<before>[NSEW])?\s*(?P<sign>[-+])?(?P<degrees>{_NUMBER})\s*[°º˚]?"
    rf"(?:\s*(?<![\d.,])(?P<minutes>{_NUMBER})\s*['′’]?(?:\s*(?<![\d.,])(?P<seconds>{_NUMBER})\s*(?:[\"″”]|'')?)?)?"
    r"\s*(?P<after>[NSEW])?",
    re.IGNORECASE,
)


class TextTable(NamedTuple):
    """`header` holds the columns' plain names. `rows` is keyed by the line number that a user sees.

    `indents` has, by row and column, how far a cell is set in, in spaces.
    """

    header: list[str]
    rows: dict[int, list[str]]
    indents: Mapping[int, Mapping[int, int]] = {}


def plain(name: str) -> str:
    """A column's name without case, padding or a unit in brackets."""
    return re.sub(r"[(\[][^()\[\]]*[)\]]$", "", name.strip()).rstrip().lower()


def without_codes(text: str) -> str:
    """Exports of fixed width pad their texts with nulls, and a terminal's output has its colours."""
    return re.sub(r"\0|\x1b\[[\d;]*m", "", text)


def parse_table(
    text: str, name: str, wanted: Collection[Collection[str]], heading: Callable[[str], str] = plain
) -> TextTable | None:
    """The rows under the first line that has a name from each group in `wanted`, if any does."""

    def is_header(cells: list[str]) -> bool:
        return all(not set(group).isdisjoint(map(heading, cells)) for group in wanted)

    text = without_codes(text)
    # One cell may hold a whole coastline, as WKT.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LAYER_BYTES))
    for delimiter in _DELIMITERS:
        top = islice(_delimited(text, name, delimiter), _MOST_TITLE_ROWS)
        if first := next((number for number, cells in top if is_header(cells)), 0):
            text = _with_plain_dittos(text, delimiter)
            rows = {n: cells for n, cells in _delimited(text, name, delimiter) if n >= first}
            if first not in rows:
                return None
            # Only a reader that skips spaces knows a quoted cell after one.
            if any(f"{start} " in text for start in (delimiter, "\n", "\r")):
                spaced = dict(_delimited(text, name, delimiter, skip_spaces=False))
                rows |= {n: spaced[n] for n, cells in rows.items() if _same(cells, spaced.get(n, []))}
            return table_of(rows, heading)
    lines = io.StringIO(text, newline=None).read().split("\n")
    for first in range(min(len(lines), _MOST_TITLE_ROWS)):
        if parted := spaced_rows([re.sub("^#", " ", lines[first]), *lines[first + 1 :]], is_header):
            return table_of(dict(enumerate(parted, first + 1)), heading)
    return None


def _delimited(
    text: str, name: str, delimiter: str, *, skip_spaces: bool = True
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=skip_spaces)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise BadInputError(f"{name}, line {reader.line_num}: {error}. Check its quotation marks.") from None


def _with_plain_dittos(text: str, delimiter: str) -> str:
    """A ditto mark that was typed into a text file would open a quotation."""
    if '"' not in text:
        return text
    edge = f"{re.escape(delimiter)}\r\n"
    quoted = rf'"(?:[^"]++|"")*+(?<![{edge} ])"(?= *+(?![^{edge}]))|"[^"{edge}](?:[^"]++|"")*+"'
    cell = re.compile(rf'(?<![^{edge}])( *+)(?:{quoted}|(")(?= *+(?![^{edge}])))')
    return cell.sub(lambda found: f"{found[1]}〃" if found[2] else found[0], text)


def _same(cells: list[str], spaced: list[str]) -> bool:
    return cells != spaced and list(map(str.strip, cells)) == list(map(str.strip, spaced))


def table_of(rows: Mapping[int, list[str]], heading: Callable[[str], str] = plain) -> TextTable:
    """The first row is the header. Blank rows, ruled lines and the header again are passed over."""
    (_, names), *below = rows.items()
    header, kept, indents = list(map(heading, names)), {}, {}
    for number, row in below:
        cells = [cell.strip() for cell in row]
        if not _RULE.fullmatch("".join(cells)) and not (
            heading(cells[0]) == header[0] and list(map(heading, cells)) == header
        ):
            kept[number] = cells
            if cells != row:
                margins = (cell[: len(cell) - len(cell.lstrip())].expandtabs(4) for cell in row)
                indents[number] = dict(enumerate(map(len, margins)))
    return TextTable(header, kept, indents)


def coordinate(text: str, hemispheres: str) -> float:
    """`41.8`, `41,8` or `41°48′N` as a number. `hemispheres` is "NS" or "EW"."""
    text = text.translate(_PLAIN_DIGITS).removeprefix("'")
    if re.fullmatch(r"[-+]?(\d+([.,]\d+)?|[.,]\d+)([eE][-+]?\d{1,2})?", text):
        return float(text.replace(",", "."))
    parts = _DEGREES.fullmatch(text) if len(text) < 50 else None
    if parts is None:
        raise ValueError(f"{text!r:.60} is not a coordinate" if text else "a coordinate is missing")
    degrees, minutes, seconds = (
        float((parts[p] or "0").replace(",", ".")) for p in ("degrees", "minutes", "seconds")
    )
    letter = (parts["before"] or parts["after"] or hemispheres[0]).upper()
    if letter not in hemispheres:
        raise ValueError(f"{text!r} should be {' or '.join(hemispheres)}; are the columns swapped?")
    if minutes >= 60 or seconds >= 60:
        raise ValueError(f"{text!r} has 60 or more minutes or seconds")
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if parts["sign"] == "-" or letter in "SW" else 1)


def bad_rows(name: str, faults: dict[int, str]) -> BadInputError:
    listed = [f"row {line}: {fault}" for line, fault in list(faults.items())[:_MOST_FAULTS]]
    if rest := list(faults)[_MOST_FAULTS:]:
        listed.append(f"and {len(rest)} more, from row {rest[0]}")
    return BadInputError("\n- ".join([f"Mend these rows of {name}:", *listed]))
