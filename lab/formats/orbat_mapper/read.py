"""An ORBAT Mapper file as the rows of an order of battle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from pydantic import ValidationError
from pydantic_core import from_json

from lab.base.errors import BadInputError, LabError, invalid
from lab.engine.registry import find_rules
from lab.formats.orbat_mapper.model import FILE_TYPE, File, Group, Side, Unit
from lab.formats.orbat_mapper.symbol_codes import NEUTRAL, Code, kinds_for, read_code
from lab.formats.orbat_mapper.timeline import Moment, Timeline
from lab.formats.sheets.columns import Row, some
from lab.formats.sheets.csv_tables import without_codes
from lab.formats.sheets.encodings import Report
from lab.formats.sheets.side_names import SideReader, key, side_labels
from lab.scenario.formations import MAX_DEPTH
from lab.scenario.scenario import Scenario

# Assumed friend and friend; suspect and hostile.
_CAMPS = {"2": "friend", "3": "friend", "5": "hostile", "6": "hostile"}
# What that program calls a side's only group.
_PLAIN_GROUP = "units"
_DEEPEST = 100
_MOST_TIMES = 30


@dataclass(eq=False)
class _Node:
    """A side, a group or a unit."""

    part: Group | Unit
    parent: "_Node | None"
    moment: Moment | None = None

    @property
    def name(self) -> str:
        short = self.part.short_name if isinstance(self.part, Unit) else ""
        return " ".join(without_codes(self.part.name or short).split())[:200]

    def upward(self) -> list["_Node"]:
        line = [self]
        while (above := line[-1].parent) and len(line) < _DEEPEST:
            line.append(above)
        return line


def read_orbat(
    text: str, name: str, scenario: Scenario, when: str | date | None, report: Report
) -> list[Row]:
    """The sides of `scenario` that still have no names of their own take the file's."""
    file = _parsed(text, name)
    timeline = Timeline(file, name, when)
    nodes = [node for side in file.sides for node in _walk(side, None, timeline)]
    _reorganise(nodes)
    reader = _Reader(scenario, nodes, report)
    rows = reader.rows()
    if rows and not any("hex" in row.cells for row in rows):
        times = [timeline.seconds(s.t) for n in nodes if isinstance(n.part, Unit) for s in n.part.state]
        span = (
            times and f" Its timeline runs from {timeline.text(min(times))} to {timeline.text(max(times))}."
        )
        report(f"No unit is on this map at {timeline.text(timeline.now)}.{span or ''}")
    return rows


def times_in(text: str, name: str) -> list[tuple[str, str]]:
    """The start, then the times of events and of units' states: each as a `when`, and with its title."""
    file = _parsed(text, name)
    timeline = Timeline(file, name, None)
    units = [n.part for side in file.sides for n in _walk(side, None, timeline) if isinstance(n.part, Unit)]
    events = {timeline.seconds(e.start_time): e.title for e in file.events if e.start_time is not None}
    states = sorted({timeline.seconds(state.t) for unit in units for state in unit.state})
    chosen = sorted({*_thinned(sorted(events)), *_thinned(states)} - {timeline.now})
    titles = {time: events.get(time, "") for time in chosen}
    return [
        (timeline.exact(time), " · ".join(filter(None, [timeline.text(time), title[:80]])))
        for time, title in ({timeline.now: "The start"} | titles).items()
        if timeline.exact(time)
    ]


def _thinned(times: list[float]) -> list[float]:
    return [*times[:: -(-len(times) // _MOST_TIMES) or 1], *times[-1:]]


def _parsed(text: str, name: str) -> File:
    try:
        body = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise BadInputError(f"{name} is damaged or cut off, and is not valid JSON: {error}.") from None
    kind = str(body.get("type")).strip().lower() if isinstance(body, dict) else ""
    if kind == f"{FILE_TYPE}-encrypted".lower():
        raise BadInputError(f"{name} is encrypted. Download it from ORBAT Mapper again, with no password.")
    if kind != FILE_TYPE.lower():
        raise BadInputError(
            f'{name} is JSON, but not a scenario of ORBAT Mapper, which has "type": "{FILE_TYPE}". '
            "There, download the scenario itself and not an export of it."
        )
    try:
        return File.model_validate(body)
    except ValidationError as error:
        raise invalid(f"{name} is not as ORBAT Mapper writes it", error) from None


def _walk(part: Group | Unit, parent: _Node | None, timeline: Timeline) -> Iterator[_Node]:
    yield (node := _Node(part, parent, timeline.of(part) if isinstance(part, Unit) else None))
    groups = part.groups if isinstance(part, Side) else ()
    parts: list[Group | Unit] = [*groups, *part.sub_units]
    for below in parts:
        yield from _walk(below, node, timeline)


def _reorganise(nodes: list[_Node]) -> None:
    """Units change their parents on the timeline too."""
    by_id = {node.part.id: node for node in nodes}
    moves = [(time, node, move) for node in nodes if node.moment for time, move in node.moment.moves]
    for _, node, move in sorted(moves, key=lambda each: each[0]):
        target = by_id.get(move.target_id)
        parent = target if move.placement == "on" or target is None else target.parent
        if parent and node not in parent.upward():
            node.parent = parent


class _Reader:
    def __init__(self, scenario: Scenario, nodes: list[_Node], report: Report) -> None:
        self._scenario, self._report = scenario, report
        self._notes: dict[str, list[str]] = {}
        self._codes = {node: read_code(node.moment.sidc) for node in nodes if node.moment}
        self._kinds = find_rules(scenario.rules).kinds
        troops = [node for node, code in self._codes.items() if not (code.other or code.is_destroyed)]
        self._parents = {above for node in troops for above in node.upward()[1:]}
        self._sides = self._match_sides([node for node in nodes if not node.parent and node in self._parents])

    def rows(self) -> list[Row]:
        rows, ids = [], set[str]()
        for number, (node, code) in enumerate(self._codes.items(), 1):
            if row := self._row(node, code, f"{node.name!r:.40} (unit {number})"):
                if 0 < len(node.part.id) <= 200 and node.part.id not in ids:
                    ids.add(row.cells.setdefault("id", node.part.id))
                rows.append(row)
        for text, names in self._notes.items():
            self._report(f"{text}: {some(names)}.")
        return rows

    def _note(self, text: str, node: _Node) -> None:
        self._notes.setdefault(text, []).append(f"{node.name!r:.40}")

    def _row(self, node: _Node, code: Code, where: str) -> Row | None:
        assert node.moment and isinstance(node.part, Unit)
        line, is_parent = node.upward(), node in self._parents
        if code.other or code.is_destroyed:
            self._note(f"Left out {code.other or 'those that are destroyed by then'}", node)
            return None
        if line[-1] not in self._sides:
            self._note(f"Left out the side {line[-1].name!r:.40}, as a scenario has two", node)
            return None
        at = self._hex(node)
        if is_parent and not at:
            return None
        if not (kind := self._kind(node, code.symbol or ("hq" if is_parent else ""))):
            return None
        if is_parent and kind != "hq":
            self._note("These are on the map beside the units under them, so count twice", node)
        chain = [each.name for each in reversed(line[0 if is_parent else 1 : -1]) if self._is_formation(each)]
        if len(chain) > MAX_DEPTH:
            self._note(f"These keep only their lowest {MAX_DEPTH} formations", node)
        cells = {"name": node.name, "kind": kind, "size": code.size, "hex": at, "note": node.part.description}
        strength = node.moment.strength or 0
        cells |= self._sides[line[-1]] | {"strength": f"{strength:.0f}" if 1 <= strength <= 1000 else ""}
        return Row(
            where, {column: text for column, text in cells.items() if text}, chain=(*chain[-MAX_DEPTH:],)
        )

    def _is_formation(self, node: _Node) -> bool:
        plain = (_PLAIN_GROUP, key(node.upward()[-1].name))
        return bool(node.name) and (node.moment is not None or key(node.name) not in plain)

    def _hex(self, node: _Node) -> str:
        if not (node.moment and node.moment.location):
            return ""
        board, (lon, lat) = self._scenario.board, node.moment.location
        try:
            return board.grid.label(board.grid.cell(board.hex_at(lon=lon, lat=lat)))
        except LabError:
            self._note("These are off this map at that time", node)
            return ""

    def _kind(self, node: _Node, symbol: str) -> str:
        if not symbol:
            self._note("These have no arm in their symbols, and were read as infantry", node)
        symbol = symbol or "infantry"
        own = [name for name, each in self._scenario.unit_types.items() if each.symbol == symbol]
        kind = next((kind for kind in kinds_for(symbol) if kind in self._kinds), "")
        words = symbol.replace("_", " ")
        if own and kind != symbol:
            return own[0]
        if not kind:
            self._note(f"Left out {words}, which these rules lack", node)
        elif not symbol.endswith(kind):
            self._note(f"Read {words} as {kind}", node)
        return kind

    def _match_sides(self, sides: list[_Node]) -> dict[_Node, dict[str, str]]:
        """The cells that each side of the file gives its units. A second of one camp is a contingent."""
        scenario, names = self._scenario, SideReader(self._scenario.sides)
        allies = {key(name): ally for name, ally in scenario.contingents.items()}
        ours = {node: names.guess(node.name) for node in sides if node.name and names.knows(node.name)}
        joined = {node: allies[key(node.name)].side for node in sides if key(node.name) in allies}
        for node in (node for node in sides if node not in ours and node not in joined):
            # As "Russian forces" tells of Russia.
            if (side := names.guess(names.named_in(node.name))) and side not in ours.values():
                ours[node] = side
                self._take_name(side, node)
        camps = {node: _CAMPS.get(_identity(node), "") for node in sides}
        # Friends take the first side, and neutrals only one that is left over.
        for node in sorted(sides, key=lambda node: (_identity(node) == NEUTRAL, not camps[node])):
            if node in ours or node in joined:
                continue
            free = [side for side in scenario.sides if side not in ours.values()]
            friends = [side for other, side in ours.items() if camps[node] and camps[other] == camps[node]]
            if friends and (len(sides) > 2 or not free):
                joined[node] = friends[0]
            elif free and (_identity(node) != NEUTRAL or len(sides) == 2):
                ours[node] = free[-1] if camps[node] == "hostile" else free[0]
                self._take_name(ours[node], node)
        labels = side_labels(scenario.sides)
        cells = {node: {"side": labels[side], "contingent": node.name[:60]} for node, side in joined.items()}
        return cells | {node: {"side": labels[side]} for node, side in ours.items()}

    def _take_name(self, side: str, node: _Node) -> None:
        assert isinstance(node.part, Side)
        record, colour = self._scenario.sides[side], node.part.symbol_options.fill_color
        is_unnamed = key(record.name) == side and side in ("blue", "red")
        if not (is_unnamed and node.name):
            self._report(f"The side {node.name!r:.60} was read as {record.name}.")
            return
        # Our counters have white lettering, and that program's usual fills are pale.
        is_dark = re.fullmatch("#[0-9a-fA-F]{6}", colour) and sum(bytes.fromhex(colour[1:])) < 400
        changes = {"name": node.name} | ({"colour": colour} if is_dark else {})
        self._scenario.sides[side] = record.model_copy(update=changes)


def _identity(side: _Node) -> str:
    return side.part.standard_identity if isinstance(side.part, Side) else ""
