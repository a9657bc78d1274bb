"""Reading an order of battle from CSV, xlsx or ORBAT Mapper."""

import os
import re
import stat
import warnings
from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any

from lab.base.errors import BadInputError, LabError, LabWarning
from lab.base.limits import MAX_UNITS
from lab.base.paths import as_path
from lab.engine.registry import find_rules
from lab.formats.orbat_mapper.read import read_orbat, times_in
from lab.formats.sheets.chains import Chain, add_formations, named_apart
from lab.formats.sheets.columns import HEADERS, Row, Sheet, some
from lab.formats.sheets.csv_tables import TextTable, parse_table, table_of, without_codes
from lab.formats.sheets.encodings import decode
from lab.formats.sheets.hierarchy import Hierarchy
from lab.formats.sheets.side_names import SideReader
from lab.formats.sheets.unit_rows import COLUMNS, RowReader
from lab.scenario.formations import MAX_DEPTH, MAX_FORMATIONS
from lab.scenario.scenario import Scenario

# The sheet of an exported workbook that explains the columns.
KEY_SHEET = "Key"
MAX_BYTES = 10_000_000
_ZIP = b"PK\3\4"
_MOST_FAULTS, _MOST_SHOWN, _MOST_TITLE_LINES = 200, 3, 10
# Blank ones too: a spreadsheet saves every cell that was ever formatted.
_MOST_LINES, _MOST_CELLS = 100_000, 1_000_000


def read_units(
    scenario: Scenario,
    path: str | os.PathLike[str],
    *,
    replace: bool = False,
    encoding: str | None = None,
    when: str | date | None = None,
) -> Scenario:
    """A copy of `scenario` with the units of a file, added to its own or in place of them.

    In a CSV or xlsx table, a unit needs a side and a kind. Its position is a `hex` number, `lon` and `lat`,
    or a `place` on the map. `encoding` is a CSV file's, if not UTF-8. An ORBAT Mapper scenario gives the
    positions at `when`, or else at its start. A unit with the id of one in the scenario replaces it.
    """
    if not isinstance(scenario, Scenario):
        raise BadInputError(f"read_units takes a Scenario first, not {type(scenario).__name__}.")
    source, changed = as_path(path), scenario.copy()
    notes: list[str] = []
    if replace:
        changed.units.clear()
        changed.formations = {}
    content = _content(source)
    text = None if content.startswith(_ZIP) else decode(content, source.name, encoding)
    if text is not None and _is_json(source, text):
        rows, exported = read_orbat(text, source.name, changed, when, notes.append), False
        _keep_labels(scenario, changed, rows)
    elif when:
        raise BadInputError(f"{source.name} is a table, which has no timeline to choose a time from.")
    else:
        owners = SideReader(scenario.sides, allies=scenario.contingents)
        rows, exported = _rows(source.name, _tables(source, text, owners, notes), scenario, owners, notes)
    sides = SideReader(changed.sides, [row.cells.get("side", "") for row in rows], exported=exported)
    _add(changed, source.name, rows, RowReader(changed, sides, notes.append), notes)
    # A file with no chain of command leaves the scenario's.
    changed.formations = changed.formations or dict(scenario.formations)
    _forget_lost_formations(changed, notes)
    for note in dict.fromkeys([*sides.notes, *notes, *_new_faults(scenario, changed)]):
        warnings.warn(f"{source.name}: {note}", LabWarning, stacklevel=2)
    return changed


def timeline_of(path: str | os.PathLike[str]) -> list[tuple[str, str]]:
    """Times to offer as `when`, each with a label, the file's start first. A table has none."""
    source = as_path(path)
    content = _content(source)
    text = "" if content.startswith(_ZIP) else decode(content, source.name, None, lambda _: None)
    return times_in(text, source.name) if _is_json(source, text) else []


def _keep_labels(before: Scenario, changed: Scenario, rows: list[Row]) -> None:
    """ORBAT Mapper has no place for these, so a unit that comes back under its id keeps them."""
    sides = SideReader(changed.sides)
    for cells in (row.cells for row in rows):
        if (unit := before.units.get(cells.get("id", ""))) and unit.side == sides.guess(cells["side"]):
            if unit.unit_type and cells["kind"] in (unit.kind, *before.unit_types):
                cells["kind"] = unit.unit_type
            for column in (column for column in ("contingent", "leader") if getattr(unit, column)):
                cells.setdefault(column, getattr(unit, column))


def _is_json(source: Path, text: str) -> bool:
    return text.lstrip().startswith("{") or source.suffix.lower() == ".json"


def _content(source: Path) -> bytes:
    """The content decides the format, since a download may have any suffix."""
    try:
        status = source.stat()
        if status.st_size > MAX_BYTES or not stat.S_ISREG(status.st_mode):
            raise BadInputError(
                f"An order of battle is a file of up to {MAX_BYTES // 10**6} MB: not {source.name}."
            )
        content = source.read_bytes()
    except OSError as error:
        raise BadInputError(f"{error.strerror}: {source}. Check the path.") from None
    if content.startswith(b"\xd0\xcf\x11\xe0") or source.suffix.lower() in (".ods", ".numbers"):
        raise BadInputError(
            f"{source.name} is another kind of spreadsheet, or has a password. Save it as plain xlsx or CSV."
        )
    return content


def _tables(source: Path, text: str | None, sides: SideReader, notes: list[str]) -> dict[str, TextTable]:
    """By sheet. A workbook has no `text`."""
    if text is None:
        # openpyxl is slow to import.
        from lab.formats.sheets.workbook import read_sheets

        sheets = read_sheets(source, HEADERS)
    else:
        sheets = {"": _csv(text, source.name) or _outline(without_codes(text), sides)}
    tables = {title: table for title, table in sheets.items() if table is not None}
    if not tables:
        raise BadInputError(
            f"{source.name} has no row of column names. It needs 'side' and 'kind', and may have 'hex', "
            "'lon' and 'lat', or 'place'. Export the order of battle to get a template."
        )
    notes += [
        f"The sheet {title!r} was not read, since it is hidden or has no 'kind' column."
        for title in sheets
        if title not in (*tables, KEY_SHEET)
    ]
    return tables


def _csv(text: str, name: str) -> TextTable | None:
    if max(map(text.count, "\r\n")) > _MOST_LINES or max(map(text.count, ",;\t|")) > _MOST_CELLS:
        raise BadInputError(f"{name} is far longer than a table of {MAX_UNITS:,} units, the limit.")
    return next(filter(None, (parse_table(text, name, wanted) for wanted in HEADERS)), None)


def _outline(text: str, sides: SideReader) -> TextTable | None:
    """Names alone, a line each, indented under their side or its army. What comes before is a title."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    for first, ((_, line), (_, below)) in enumerate(pairwise(lines[:_MOST_TITLE_LINES])):
        if sides.named_in(line) and below[0].isspace() and not line[0].isspace():
            return table_of({0: ["name"]} | {number: [line] for number, line in lines[first:]})
    return None


def _rows(
    name: str, tables: Mapping[str, TextTable], scenario: Scenario, sides: SideReader, notes: list[str]
) -> tuple[list[Row], bool]:
    """The units' rows, and whether the lab exported them."""
    if (count := sum(len(table.rows) for table in tables.values())) > MAX_UNITS + MAX_FORMATIONS:
        raise _too_many(name, count)
    traits = find_rules(scenario.rules).traits_type.model_fields
    is_export = all(COLUMNS.keys() <= set(table.header) for table in tables.values())
    units: list[Row] = []
    for title, table in tables.items():
        sheet = Sheet(name, title, table, traits, sides)
        rows = list(sheet.rows(f"sheet {title!r}, " * (len(tables) > 1), notes.append))
        rows = Hierarchy(sheet, sides, notes.append, is_export=is_export).units(rows)
        if "side" not in sheet.columns and rows and not any("side" in row.cells for row in rows):
            either = " or ".join(sides.labels.values())
            raise BadInputError(f"{name} has no 'side' column. Add one that says {either} in each row.")
        units += rows
    return units, is_export


def _too_many(name: str, count: int) -> BadInputError:
    return BadInputError(f"{name} has {count:,} rows, and the limit is {MAX_UNITS:,} units.")


def _add(scenario: Scenario, name: str, rows: list[Row], reader: RowReader, notes: list[str]) -> None:
    if len(rows) > MAX_UNITS:
        raise _too_many(name, len(rows))
    faults, read = dict[str, list[str]](), list[tuple[str, dict[str, Any]]]()
    first_use, chains = dict[str, str](), dict[str, Chain]()
    for row in rows:
        values, found = reader.read(row.cells)
        where, faults[row.where] = row.where, found + row.faults
        if "id" in values and first_use.setdefault(values["id"], where) != where:
            faults[where].append(f"The id {values['id']!r:.40} is also in {first_use[values['id']]}.")
        if len(row.chain) > MAX_DEPTH:
            faults[where].append(f"Formations can nest at most {MAX_DEPTH} deep.")
        if not faults[where]:
            read.append((where, values))
            chains[where] = (values["side"], *map(reader.formation, row.chain))
    if replaced := [repr(unit_id) for unit_id in first_use if scenario.units.pop(unit_id, None)]:
        notes.append(f"Rows replaced the units that had their ids: {some(replaced)}.")
    off_map = find_rules(scenario.rules).off_map_kinds
    if unplaced := [where for where, values in read if "at" not in values and values["kind"] not in off_map]:
        notes.append(f"These have no position, and wait in the tray to be placed: {some(unplaced)}.")
    if repeated := _repeated(scenario, read):
        notes.append(
            f"These repeat units that the scenario had, so it now has them twice: {some(repeated)}. "
            "If the file was imported before, have it replace the present units."
        )
    ids, names = _Ids({*scenario.units, *first_use}), named_apart(chains.values(), notes.append)
    members: dict[Chain, list[str]] = {}
    for where, values in read:
        try:
            if not (unit_id := values.pop("id", None)):
                unit_id, number = ids.make(values)
                values.setdefault("name", _usual_name(scenario, values, number))
            if (ally := values.get("contingent")) and ally not in scenario.contingents:
                scenario.add_contingent(ally, side=values["side"])
                notes.append(f"Made the contingent {ally!r}. Give it a colour, and check its leaders.")
            values.setdefault("formation", names.get(chains[where], ""))
            scenario.add_unit(unit_id, at=values.pop("at", None), **values)
            members.setdefault(chains[where], []).append(unit_id)
        except LabError as error:
            faults[where].append(str(error))
    if listed := [f"{where}: {' '.join(found)}" for where, found in faults.items() if found]:
        rest = [f"and {len(listed) - _MOST_FAULTS:,} more"] * (len(listed) > _MOST_FAULTS)
        raise BadInputError("\n- ".join([f"Mend these rows of {name}:", *listed[:_MOST_FAULTS], *rest]))
    add_formations(scenario, names, members)
    if not rows:
        notes.append("It holds no units.")


def _repeated(scenario: Scenario, read: list[tuple[str, dict[str, Any]]]) -> list[str]:
    """The rows with no id that are like a unit in side, kind and name or, having none, in hex."""
    had = {(u.side, u.unit_type or u.kind, mark) for u in scenario.units.values() for mark in (u.name, u.at)}
    return [
        where
        for where, row in read
        if "id" not in row and (row["side"], row["kind"], row.get("name") or row.get("at")) in had
    ]


def _usual_name(scenario: Scenario, values: dict[str, Any], number: int) -> str:
    kind = "HQ" if values["kind"] == "hq" else values["kind"].replace("_", " ")
    return f"{scenario.sides[values['side']].name[:150]} {kind}" + f" {number}" * (number > 1)


def _new_faults(before: Scenario, after: Scenario) -> list[str]:
    """Those at a hex. A unit that has none may be placed later."""
    if not (faults := after.problems(blocking=True)):
        return []
    known = set(before.problems(blocking=True))
    texts = [fault.text for fault in faults if fault.hex and fault not in known]
    rest = f" Check lists {len(texts) - _MOST_SHOWN:,} more." * (len(texts) > _MOST_SHOWN)
    return [f"No game can start yet. {' '.join(texts[:_MOST_SHOWN])}{rest}"] * bool(texts)


class _Ids:
    """Ids for rows without one, from their names."""

    def __init__(self, taken: set[str]) -> None:
        self._taken, self._counts = taken, dict[str, int]()

    def make(self, values: dict[str, Any]) -> tuple[str, int]:
        """The id, and its number among those that are alike."""
        words = values.get("name") or f"{values['side']} {values['kind']}"
        made = stem = re.sub(r"[\W_]+", "-", words.lower()).strip("-")[:60] or values["kind"]
        while made in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            made = f"{stem}-{self._counts[stem]}"
        self._taken.add(made)
        return made, self._counts.get(stem, 1)


def _forget_lost_formations(scenario: Scenario, notes: list[str]) -> None:
    mission = scenario.mission
    for formation in scenario.drop_idle_plans():
        notes.append(f"The plan of {formation!r} was dropped, since it has no units now.")
    if mission and not scenario.mission:
        notes.append(f"The mission of {mission.formation!r} was dropped, since it has no units now.")
