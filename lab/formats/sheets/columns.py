"""From a table to rows of named cells: what each column is, ditto marks, and how far a row is indented."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from lab.base.errors import BadInputError
from lab.formats.sheets.csv_tables import TextTable
from lab.formats.sheets.encodings import Report
from lab.formats.sheets.military_words import size_called
from lab.formats.sheets.side_names import SideReader, key
from lab.formats.sheets.unit_rows import COLUMNS
from lab.scenario.scenario import SIZES

_OTHER_NAMES = {
    "id": ("unit id",),
    "name": ("unit", "unit name", "designation"),
    "side": ("nation", "nationality", "faction"),
    "kind": ("type", "unit type", "unit kind", "arm", "branch"),
    "strength": ("str", "sp", "steps"),
    "hex": ("hex number", "hex no"),
    "formation": (),
    "parent": (
        *("parent id", "parent name", "parent unit", "parent formation", "higher formation", "superior"),
        *("part of", "reports to", "under", "belongs to", "subordinate to", "attached to"),
        *("higher hq", "parent hq", "higher unit", "higher command"),
    ),
    "chain": ("chain of command", "path"),
    "level": ("outline", "depth", "indent", "lvl", "outline level", "no", "nr", "number"),
    "contingent": ("ally",),
    "leader": ("commander",),
    "size": ("echelon",),
    "arrives": ("arrival", "arrive", "enters"),
    "withdraws": ("withdrawal", "withdraw", "leaves"),
    "note": ("notes", "comment", "comments", "remarks"),
    "lon": ("longitude", "long", "lng", "x"),
    "lat": ("latitude", "y"),
    "place": ("location", "position", "at"),
}
_LEVELS = (*SIZES, "div", "bde", "regt", "bn", "level 1")
_MARK = r"(?:[-–—] ?)?(?:[\"“”„〃″»]|''|,,|//|do\.|d[oº°]|ditto\.?|dito|idem|id\.|same|同上)(?: ?[-–—])?"
_DITTO = re.compile(rf"{_MARK}(?: +{_MARK})*", re.IGNORECASE)
_LAST_MARKS = re.compile(r"(.{1,200}?)(?: +(?:[\"”„〃″]|do\.|ditto))+")
_COLUMN_INDENT = 4
_MOST_NAMED = 10


def _spellings(*columns: str, also: Collection[str] = ()) -> set[str]:
    names = [*also, *(name for column in columns for name in (column, *_OTHER_NAMES[column]))]
    return {name.replace(" ", gap) for name in names for gap in ("", *" _-")}


# What a header has, with a column for the kind and without.
HEADERS = (
    [_spellings("kind"), _spellings("side", "name", "id", "formation", also=_LEVELS)],
    [_spellings("name", also=_LEVELS), _spellings("side", "hex", "lon", "strength")],
)


@dataclass(eq=False)
class Row:
    """`levels` has a size and a cell for each column such as Corps. `chain` is its formations, top down."""

    where: str
    cells: dict[str, str]
    faults: list[str] = field(default_factory=list)
    indent: int = 0
    levels: list[tuple[str, str]] = field(default_factory=list)
    chain: tuple[str, ...] = ()


def some(names: Collection[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(list(names)[:_MOST_NAMED]) + f" and {rest:,} more" * (rest > 0)


class Sheet:
    """A table's columns. `title` is that of its sheet, which may name a side."""

    def __init__(
        self, name: str, title: str, table: TextTable, traits: Collection[str], sides: SideReader
    ) -> None:
        self._table, self._traits = table, traits
        known = {key(other): column for column, others in _OTHER_NAMES.items() for other in (column, *others)}
        self.columns = _columns(name, table.header, known | {key(trait): trait for trait in traits})
        self._levels = _levels(table.header)
        # An "Army" column may only say whose.
        for i in [i for i, size in self._levels.items() if size == "army" and "side" not in self.columns]:
            if all(sides.owns(cell) or _DITTO.fullmatch(cell) for cell in self._cells(i) if cell):
                self.columns["side"] = i
                del self._levels[i]
        if (
            "formation" in self.columns
            and not {"name", "id"} & self.columns.keys()
            and self._indents("formation")
        ):
            self.columns["name"] = self.columns.pop("formation")
        self.side = title if "side" not in self.columns and sides.owns(title) else ""
        self._steps = self._name_steps()
        # A column of numbers under another name may only count the rows.
        self.has_depths = not {"level", "depth", "indent", "lvl"}.isdisjoint(table.header)

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self._table.rows.values() if column < len(row)]

    def _name_steps(self) -> list[int]:
        """The name's column and the unnamed ones beside it, in which lower units may be set further right."""
        if (name := self.columns.get("name")) is None:
            return []
        header, first, last = self._table.header, name, name
        while first and not header[first - 1]:
            first -= 1
        while last + 1 < len(header) and not header[last + 1]:
            last += 1
        steps = range(first, last + 1)
        is_stair = all(sum(map(bool, row[first : last + 1])) < 2 for row in self._table.rows.values())
        return list(steps) if is_stair else [name]

    def _indents(self, column: str | int) -> dict[int, int]:
        """By row, or nothing if the column is level, or only lined up on the right."""
        i, table = self.columns[column] if isinstance(column, str) else column, self._table
        filled = {n: row[i] for n, row in table.rows.items() if i < len(row) and row[i]}
        indents = {n: table.indents.get(n, {}).get(i, 0) for n in filled}
        ends = {indents[n] + len(cell) for n, cell in filled.items()}
        least = min(indents.values(), default=0)
        return {n: depth - least for n, depth in indents.items() if depth > least and len(ends) > 1}

    def rows(self, prefix: str, report: Report) -> Iterator[Row]:
        header, read = self._table.header, {*self.columns.values(), *self._levels, *self._steps}
        named = {i for i, heading in enumerate(header) if heading}
        first, last = min(named), max(*named, *self._steps)
        indented = [self._indents(i) for i in {*self._steps, *[first] * (first != self.columns.get("level"))}]
        unread, above = set[int](), dict[int, str]()
        for number, cells in self._table.rows.items():
            row = Row(f"{prefix}row {number}", {}, indent=sum(each.get(number, 0) for each in indented))
            filled = {i: text for i, text in enumerate(cells) if text}
            # A heading stands alone at the start of its row, whatever that column is.
            alone = min(filled) if len(filled) == 1 else last + 1
            if alone <= first and alone not in (*self._levels, *self._steps) and not self._is_unit(alone):
                row.cells["name"] = filled.pop(alone)
            for i, text in filled.items():
                filled[i] = above[i] = _without_dittos(text, above.get(i, ""), row)
            row.cells |= {column: filled[i] for column, i in self.columns.items() if i in filled}
            for step, i in enumerate(self._steps):
                if i in filled:
                    row.cells["name"], row.indent = filled[i], row.indent + step * _COLUMN_INDENT
            row.levels = [(size, filled.get(i, "")) for i, size in self._levels.items()]
            if stray := [text for i, text in filled.items() if i > last]:
                row.faults.append(
                    f"{stray[0]!r:.40} lies beyond the last named column. Put text with a comma in quotes."
                )
            unread |= {i for i in filled if i <= last} - read
            yield row
        if unknown := [repr(header[i]) for i in sorted(unread & named)]:
            choices = ", ".join([*COLUMNS, "parent", "contingent", "lon", "lat", "place", *self._traits])
            report(f"These columns were not read: {some(unknown)}. The known ones are: {choices}.")
        if unread - named:
            report("A column with no name was not read.")

    def _is_unit(self, column: int) -> bool:
        """On a side's own sheet, a kind is all that a unit needs."""
        return bool(self.side) and column == self.columns.get("kind")


def _without_dittos(text: str, above: str, row: Row) -> str:
    if len(text) > 300:
        return text
    if _DITTO.fullmatch(text):
        if not above:
            row.faults.append(f"Its ditto mark, {text}, has nothing above it.")
        return above
    # As in `2nd do.` under `1st Foot Guards`.
    if (partly := _LAST_MARKS.fullmatch(text)) and '"' not in partly[1]:
        own, words = partly[1].split(), above.split()
        return " ".join([*own, *words[len(own) :]]) if len(words) > len(own) else text
    return text


def _columns(name: str, header: list[str], known: Mapping[str, str]) -> dict[str, int]:
    """Where each column is. Its own name wins over another for it, as `kind` does over `type`."""
    found: dict[str, list[int]] = {}
    for i, heading in enumerate(header):
        if column := "level" if heading in ("#", "№") else known.get(key(heading)):
            found.setdefault(column, []).append(i)
    columns = {}
    for column, places in found.items():
        best = [i for i in places if key(header[i]) == key(column)] or places
        if len(best) > 1:
            raise BadInputError(
                f"{name} has two columns for {column}: {header[best[0]]!r} and {header[best[1]]!r}. "
                "Remove or rename one."
            )
        columns[column] = best[0]
    return columns


def _levels(header: list[str]) -> dict[int, str]:
    """The columns that each hold one level of command, the highest first, with its size if it has one."""
    ranks: dict[int, tuple[float, str]] = {}
    for i, heading in enumerate(header):
        if size := size_called(heading):
            ranks[i] = (-SIZES.index(size), size)
        elif numbered := re.fullmatch(r"(?:level|lvl|l|formation)(\d)", key(heading)):
            ranks[i] = (int(numbered[1]) - 100, "")
        elif key(heading) == "wing":
            ranks[i] = (0.5 - SIZES.index("army"), "")
    return {i: ranks[i][1] for i in sorted(ranks, key=ranks.__getitem__)}
