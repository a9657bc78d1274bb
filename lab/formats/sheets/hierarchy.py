"""The chain of command in a table, in whichever way it was written.

A row is under another by a parent column, by its number in an outline, by its indent, or by following a
heading. Columns such as Corps and Division, and the formation column, name further formations.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from lab.formats.sheets.columns import Row, Sheet, some
from lab.formats.sheets.encodings import Report
from lab.formats.sheets.military_words import arm_in, size_called, size_in, size_marked
from lab.formats.sheets.side_names import SideReader, key
from lab.formats.sheets.unit_rows import NOTHING, POSITIONS, chain_in, unguarded
from lab.scenario.formations import MAX_DEPTH
from lab.scenario.scenario import SIZES

_BULLETS = re.compile(r"(?:[-–—*•·◦▪>+|│├└─`.][\s]*){1,40}(?<=[\s─.>•–—-])(?=\w)")
_NUMBERED = re.compile(r"(\d{1,3}(?:\.\d{1,3}){0,9})\.?(?:\s+(\S.*))?", re.DOTALL)
_NUMERAL = re.compile(r"\d{1,3}(st|nd|rd|th|e|er|\.)?|[IVXL]{1,7}\.?")
_TOTAL = re.compile(r"(?i)(grand |sub-? ?)?totals?\b|итого|всего|summe")
# What a formation's row says of all that is under it.
_INHERITED = ("side", "contingent", "arrives", "withdraws")
_STEP = 4
_CORPS = SIZES.index("corps")
# What a database gives as the parent of a row at the top.
_NO_PARENT = ("0", "-1", "root")


@dataclass(eq=False)
class _Node:
    row: Row
    # It names a formation or a side, and is no unit.
    is_heading: bool = False
    is_side: bool = False
    # Its kind was given only as a size, such as "Div".
    is_sized: bool = False
    # How many headings follow each other from here.
    height: int = 0
    parent: "_Node | None" = None
    has_members: bool = False
    has_indented: bool = False
    # Whether its members name it as their `formation`, which leaves it the unit that it is.
    is_named: bool = False
    levels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return unguarded(self.row.cells.get("name") or self.row.cells.get("id", ""))

    @property
    def is_hq(self) -> bool:
        return arm_in(self.row.cells.get("kind", "")) == "hq"

    @property
    def is_placed(self) -> bool:
        return any(_given(self.row, column) for column in POSITIONS)

    @property
    def rank(self) -> int | None:
        size = size_marked(self.row.cells.get("size", "")) or size_in(self.name) * self.is_heading
        return len(SIZES) if self.is_side else SIZES.index(size) if size else None

    @property
    def has_details(self) -> bool:
        return self.is_placed or "strength" in self.row.cells

    def outranks(self, other: "_Node") -> bool:
        """Whether it is a corps or more, and the other is less, by what their cells or names say."""
        own, theirs = (_size_of(each) for each in (self, other))
        return bool(own and theirs) and _CORPS <= SIZES.index(own) > SIZES.index(theirs)


def _given(row: Row, column: str) -> str:
    text = row.cells.get(column, "")
    return "" if text.lower() in NOTHING else unguarded(text)


class Hierarchy:
    """`is_export` says that the table has the lab's own columns, whose text is to be taken as it stands."""

    def __init__(self, sheet: Sheet, sides: SideReader, report: Report, *, is_export: bool) -> None:
        self._sheet, self._sides, self._report, self._is_export = sheet, sides, report, is_export
        self._notes: dict[str, list[str]] = {}

    def units(self, rows: list[Row]) -> list[Row]:
        """The rows that are units, each with its `chain`."""
        nodes = [_Node(row) for row in rows if not self._is_total(row)]
        if not self._is_export:
            self._read_outline(nodes)
            self._fill_down(nodes)
            self._read_levels(nodes)
        self._find_headings(nodes)
        self._nest(nodes)
        self._follow_parents(nodes)
        self._make_chains(nodes)
        if not self._is_export:
            self._note_lone_corps(nodes)
        units = [node.row for node in self._with_leaders(nodes)]
        for text, names in self._notes.items():
            self._report(text.format(some(names)))
        return units

    def _note(self, text: str, node: _Node) -> None:
        self._notes.setdefault(text, []).append(f"{node.name!r:.40} ({node.row.where})".removeprefix("'' "))

    def _is_total(self, row: Row) -> bool:
        first = next(filter(None, [*(cell for _, cell in row.levels), *row.cells.values()]), "")
        if is_total := not _given(row, "kind") and bool(_TOTAL.match(row.cells.get("name", first))):
            self._note("These are totals, and were not read: {}.", _Node(row))
        return is_total

    def _read_outline(self, nodes: list[_Node]) -> None:
        """Bullets, numbers such as 1.2.1, and a column of depths all become indents."""
        rows = [node.row for node in nodes]
        for row in rows:
            if bullets := _BULLETS.match(name := row.cells.get("name", "").removeprefix("'")):
                row.cells["name"], row.indent = name[bullets.end() :], row.indent + bullets.end() + 1
            if size_called(level := row.cells.get("level", "")):
                row.cells.setdefault("size", row.cells.pop("level"))
                row.indent = _STEP * (len(SIZES) - SIZES.index(size_called(level)))
        for column in ("level", "id", "name"):
            found = {row: m for row in rows if (m := _NUMBERED.fullmatch(row.cells.get(column, "")))}
            numbers = {m[1] for m in found.values()}
            if any(number.rpartition(".")[0] in numbers for number in numbers):
                for row, match in found.items():
                    row.indent = _STEP * match[1].count(".")
                    row.cells |= {"name": match[2]} if column == "name" and match[2] else {}
                return
            if column == "level" and self._sheet.has_depths and found and all(map(str.isdecimal, numbers)):
                for row, match in found.items():
                    row.indent = _STEP * int(match[1])
                return

    def _fill_down(self, nodes: list[_Node]) -> None:
        """A side or a formation may be written only where it changes."""
        for column in ("side", "formation"):
            values = [node.row.cells.get(column, "") for node in nodes]
            if not _is_sparse(values):
                continue
            for above, node in pairwise(nodes):
                cells, before = node.row.cells, above.row.cells
                is_same_side = column == "side" or cells.get("side") in (None, before.get("side"))
                is_heading = cells.keys() == {"name"}
                if column not in cells and column in before and is_same_side and not is_heading:
                    cells[column] = before[column]
                    if column == "formation" and "kind" in nodes[0].row.cells:
                        self._note("These have no formation, and were put in the one above them: {}.", node)

    def _read_levels(self, nodes: list[_Node]) -> None:
        """A blank repeats what is above it, up to the first level that the row names."""
        if not nodes or not nodes[0].row.levels:
            return
        table = [[cell for _, cell in node.row.levels] for node in nodes]
        top = next((column for column in zip(*table, strict=True) if any(column)), ())
        is_sparse, above = _is_sparse(list(top)), [""] * len(table[0])
        for node, cells in zip(nodes, table, strict=True):
            first = next((i for i, cell in enumerate(cells) if cell), len(cells) * is_sparse)
            above = above[:first] + cells[first:] if is_sparse else cells
            sizes = (size for size, _ in node.row.levels)
            named = [(s, c) for s, c in zip(sizes, above, strict=True) if c and c.lower() not in NOTHING]
            node.levels = tuple(f"{c} {s.title()}".strip() if _NUMERAL.fullmatch(c) else c for s, c in named)
            if named and any(cells) and "name" not in node.row.cells and not _given(node.row, "kind"):
                _name_by_level(node, named[-1][0])
            node.row.levels = named if any(cells) else []
        if "name" not in self._sheet.columns:
            # With no column of names, the lowest level is the unit, unless several share it.
            alike: dict[tuple[str, ...], list[_Node]] = {}
            for node in (n for n in nodes if n.levels and "name" not in n.row.cells):
                alike.setdefault((node.row.cells.get("side", ""), *node.levels), []).append(node)
            for node, *others in alike.values():
                if not others and node.row.levels:
                    _name_by_level(node, node.row.levels[-1][0])
        above_others = {node.levels[:i] for node in nodes for i in range(1, len(node.levels) + 1)}
        for node in nodes:
            node.has_members = (*node.levels, node.name) in above_others

    def _find_headings(self, nodes: list[_Node]) -> None:
        has_kinds = "kind" in self._sheet.columns
        has_details = any(node.has_details for node in nodes)
        is_owner = self._sides.knows if "side" in self._sheet.columns else self._sides.owns
        for node, below in zip_longest(nodes, nodes[1:]):
            cells, kind = node.row.cells, _given(node.row, "kind")
            if size_called(kind) and not arm_in(kind):
                cells.setdefault("size", cells.pop("kind"))
                node.is_sized = True
            elif key(kind) in ("formation", "group", "heading"):
                del cells["kind"]
            elif self._heads(node, below):
                self._note("These have no strength or position, and were read as formations: {}.", node)
                cells.setdefault("size", size_in(cells.pop("kind")))
            elif kind or not (has_kinds or has_details or is_owner(node.name)):
                continue
            # A row with no name is a heading by one of these, unless it is a unit given by its size.
            titles = ("formation",) * (not node.has_details) if node.is_sized else ("formation", "side")
            if "name" not in cells and (column := next((c for c in titles if c in cells), "")):
                cells["name"] = cells.pop(column) if column == "formation" else cells[column]
            is_bare = not node.is_placed and (
                "strength" not in cells or (has_kinds and ("size" in cells or _size_of(node)))
            )
            node.is_heading = bool(node.name and is_bare)
            node.is_side = node.is_heading and is_owner(node.name)
            if node.is_side:
                cells["side"] = node.name
        height = 0
        for node in reversed(nodes):
            height = node.height = node.is_heading * (1 + height)

    def _heads(self, node: _Node, below: _Node | None) -> bool:
        """As a bare "Cav Corps" does the divisions that follow it with their strengths."""
        if self._is_export or not below or node.is_hq or not size_in(_given(node.row, "kind")):
            return False
        return below.has_details and not node.has_details and node.outranks(below)

    def _note_lone_corps(self, nodes: list[_Node]) -> None:
        if {"formation", "parent", "chain"}.isdisjoint(self._sheet.columns):
            for node, below in pairwise(nodes):
                if not (node.has_members or node.is_heading or node.levels) and node.outranks(below):
                    self._note(
                        "These were read as single units: {}. To make one a formation, indent its units.",
                        node,
                    )

    def _nest(self, nodes: list[_Node]) -> None:
        by_parents = any("parent" in node.row.cells for node in nodes)
        by_levels = any(node.levels for node in nodes)
        # One stray space makes no hierarchy.
        least = 1 if len({node.row.indent for node in nodes}) > 2 else 2
        stack: list[_Node] = []
        for node in nodes:
            while stack and not _holds(stack[-1], node, least):
                stack.pop()
            if stack:
                node.parent = stack[-1]
                node.parent.has_members = True
                node.parent.has_indented |= node.row.indent > node.parent.row.indent
            if node.is_side or (node.name and not by_parents and not (by_levels and node.is_heading)):
                stack.append(node)
            # What lies deeper is refused, and need not be searched for each row.
            del stack[MAX_DEPTH + 3 :]
        for node in nodes:
            is_flat = node.is_heading and node.has_members and not (node.has_indented or by_levels)
            if is_flat and node.rank is None:
                self._note("These have no kind, and were read as formations of the rows below: {}.", node)

    def _follow_parents(self, nodes: list[_Node]) -> None:
        """A parent is a row's id or its name. Of several rows of one name, it is the nearest above."""
        column = "parent" if "parent" in self._sheet.columns else "" if self._is_export else "formation"
        latest: dict[tuple[str, str], _Node] = {}

        def remember(node: _Node) -> None:
            for side in ("", self._side_key(node)):
                latest[side, key(node.name) or node.name] = node

        for node in reversed(nodes):
            remember(node)
        ids = {node.row.cells[c]: node for c in ("level", "id") for node in nodes if c in node.row.cells}
        for node in nodes:
            if wanted := _given(node.row, column):
                names = (latest.get((side, key(wanted) or wanted)) for side in (self._side_key(node), ""))
                # A column of numbers with a blank in it is saved by pandas as 1.0.
                keys = (wanted, wanted.removesuffix(".0")) if column == "parent" else ()
                found = next(filter(None, [*map(ids.get, keys), *names]), None)
                sides = {self._side_key(node), self._side_key(found or node)} - {""}
                if found and found is not node and len(sides) < 2:
                    node.parent, found.has_members = found, True
                    found.is_named = column == "formation"
                    del node.row.cells[column]
                elif keys and (found is node or keys[1].lower() in _NO_PARENT) and ids:
                    del node.row.cells[column]
                elif keys and not found and keys[1].isdecimal() and ids:
                    node.row.faults.append(f"Its parent, {wanted:.20}, is the id of no row.")
            remember(node)

    def _side_key(self, node: _Node) -> str:
        return self._sides.guess(node.row.cells.get("side", ""))

    def _make_chains(self, nodes: list[_Node]) -> None:
        for node in nodes:
            line = [node]
            while line[-1].parent and len(line) < MAX_DEPTH + 3:
                line.append(line[-1].parent)
            if len(set(line)) < len(line):
                node.row.faults.append("Its parents go round in a circle.")
            for column in _INHERITED:
                above = (n.row.cells.get(column) for n in line if n.is_heading or column in _INHERITED[:2])
                if column not in node.row.cells and (value := next(filter(None, above), None)):
                    node.row.cells[column] = value
            if self._sheet.side:
                node.row.cells.setdefault("side", self._sheet.side)
            names = []
            for each in reversed(line):
                names += [*each.levels, *self._named_by(each)]
                names += [each.name] * (each.has_members and not each.is_side)
            node.row.chain = tuple(dict.fromkeys(names))
            if "side" not in node.row.cells and names and (side := self._sides.named_in(names[0])):
                node.row.cells["side"] = side
                told = self._notes.setdefault("Sides were told from names: {}.", [])
                told += {f"{names[0]!r:.40} as {side}"}.difference(told[-1:])
        if "parent" in self._sheet.columns and "formation" in self._sheet.columns:
            self._join_chains(nodes)
        for node in nodes:
            if not (self._is_export or node.is_named):
                node.row.cells.pop("formation", None)

    def _named_by(self, node: _Node) -> list[str]:
        """The formations in a row's own cells."""
        row = node.row
        formation = unguarded(row.cells.get("formation", "")) if self._is_export else _given(row, "formation")
        chain = chain_in(_given(row, "chain")) if self._is_export else _path(_given(row, "chain"))
        if self._is_export and any(chain) and formation not in ("", *chain):
            self._note(
                "These have a formation that is not in their chain, so the chain was not read: {}.", node
            )
            chain = []
        own = [formation] if self._is_export else _path(formation)
        return list(filter(None, [*_path(_given(row, "parent")), *chain, *own]))

    def _join_chains(self, nodes: list[_Node]) -> None:
        """Beside a formation column, each row gives one link: its formation's parent."""
        links = {(self._side_key(n), low): high for n in nodes for high, low in pairwise(n.row.chain)}
        for node in nodes:
            while 0 < len(chain := node.row.chain) <= MAX_DEPTH:
                if (above := links.get((self._side_key(node), chain[0]))) is None or above in chain:
                    break
                node.row.chain = (above, *chain)

    def _with_leaders(self, nodes: list[_Node]) -> Iterator[_Node]:
        """The units. A formation's row is one if it is a headquarters, or has a position of its own."""
        staffs = {(self._side_key(n), n.row.chain): n for n in reversed(nodes) if n.is_hq}
        for node in nodes:
            cells, has_kind = node.row.cells, bool(_given(node.row, "kind"))
            if node.row.faults or node.is_hq or (node.is_named and has_kind):
                yield node
            elif not node.has_members:
                if not node.is_heading or self._is_leaf(node):
                    yield self._with_kind(node)
                elif not node.is_side:
                    self._note("These have no kind and no units under them, and were not read: {}.", node)
            elif node.is_placed:
                if has_kind:
                    self._note("These are on the map beside the units under them, so count twice: {}.", node)
                else:
                    cells["kind"] = "hq"
                    self._note("These formations have a position, so each has an HQ there: {}.", node)
                yield node
            else:
                if has_kind or "strength" in cells:
                    self._note("These have units under them, so are formations and not units: {}.", node)
                if (staff := staffs.get((self._side_key(node), node.row.chain))) and "leader" in cells:
                    staff.row.cells.setdefault("leader", cells["leader"])
                elif "leader" in cells:
                    self._note("These formations have no HQ, so their leaders were not kept: {}.", node)

    def _is_leaf(self, node: _Node) -> bool:
        """With no column of kinds, a name that is set under another is all that a unit needs.

        A kind such as "Div" will do too, but a bare corps is more likely a formation yet to be filled.
        """
        if node.is_sized:
            return node.has_details or bool(arm_in(node.name)) or (node.rank or 0) < _CORPS
        return "kind" not in self._sheet.columns and bool(node.parent or node.levels)

    def _with_kind(self, node: _Node) -> _Node:
        if node.is_sized or "kind" not in self._sheet.columns:
            arms = map(arm_in, [node.name, *reversed(node.row.chain)])
            node.row.cells["kind"] = next(filter(None, arms), "infantry")
            cause = "Some kinds are only sizes" if node.is_sized else "It has no 'kind' column"
            self._notes[f"{cause}. Kinds were told from names, and the rest are infantry."] = []
        return node


def _size_of(node: _Node) -> str:
    cells = node.row.cells
    return size_marked(cells.get("size", "")) or size_in(cells.get("kind", "")) or size_in(node.name)


def _name_by_level(node: _Node, size: str) -> None:
    node.row.cells["name"], node.levels = node.levels[-1], node.levels[:-1]
    if size:
        node.row.cells.setdefault("size", size)


def _is_sparse(values: list[str]) -> bool:
    """Whether a column starts with a value and never repeats it in the next row."""
    return any(values[:3]) and not any(a and a == b for a, b in pairwise(values))


def _path(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\s(?:[>›»/\\→]|->)\s", text)]


def _holds(above: _Node, node: _Node, least: int) -> bool:
    """Whether a row belongs under an earlier one."""
    sides = {key(each.row.cells.get("side", "")) for each in (above, node)} - {""}
    if node.is_side or (len(sides) > 1 and not above.is_side):
        return False
    deeper = node.row.indent - above.row.indent
    if above.is_side or deeper >= (1 if above.is_heading or above.is_hq else least):
        return True
    if deeper < 0 or not above.is_heading or above.has_indented:
        return False
    if above.rank is not None and node.rank is not None and not node.is_hq:
        return above.rank > node.rank
    return above.height > node.height
