"""Messages of the scenario editor. The lesson editor shares those for tools, strokes and undoing."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Literal

from pydantic import Field

from lab.base.limits import MAX_HEXES
from lab.seats.messages.base import (
    Cell,
    FieldMessage,
    Index,
    Line,
    Message,
    UnitIds,
)
from lab.seats.rights import Right


class UndoOrRedo(Message):
    needs = Right.DESIGN
    do: Literal["undo", "redo"]


class ShowTab(Message):
    needs = Right.DESIGN
    do: Literal["tab"]
    name: Literal["story", "map", "units", "plan", "events", "sites", "rules", "guide", "check"]


class ChooseTool(Message):
    needs = Right.DESIGN
    do: Literal["tool"]
    tool: Line
    kind: Line = ""


class SetToolOption(FieldMessage):
    do: Literal["hold"]
    name: Literal[
        "side",
        "erase",
        "brush",
        "line_name",
        "label_kind",
        "zone",
        "formation",
        "size",
        "card",
        "search",
        "corners",
        "opacity",
        "replace",
        "error",
        "metres",
        "contingent",
    ]


class Stroke(Message):
    """A drag through hexes, or along the hexsides between pairs of them."""

    needs = Right.DESIGN
    do: Literal["stroke"]
    cells: Annotated[list[Cell], Field(max_length=MAX_HEXES)]
    sides: Annotated[list[tuple[Cell, Cell]], Field(max_length=MAX_HEXES)] = Field(default_factory=list)

    def named_cells(self) -> Iterable[int]:
        return chain(self.cells, *self.sides)


class Copy(Message):
    needs = Right.DESIGN
    do: Literal["copy"]


class Delete(Message):
    needs = Right.DESIGN
    do: Literal["delete"]


class SetStory(FieldMessage):
    do: Literal["set_story"]
    name: Literal["name", "description", "rules", "start", "minutes_per_step"]


class SetSide(FieldMessage):
    do: Literal["set_side"]
    side: Line
    name: Literal["name", "colour", "edge", "briefing"]


class SetThreshold(FieldMessage):
    do: Literal["threshold"]
    name: Line
    value: float


class DropScan(Message):
    needs = Right.DESIGN
    do: Literal["drop_scan"]


class SetUnits(FieldMessage):
    do: Literal["set_units"]
    units: UnitIds
    name: Line


class LiftUnits(Message):
    needs = Right.DESIGN
    do: Literal["lift"]


class SetImportTime(FieldMessage):
    """Import the last file again, with its positions at another time."""

    do: Literal["import_time"]
    value: Line


class CloseImport(Message):
    needs = Right.DESIGN
    do: Literal["close_import"]


class SetFormation(FieldMessage):
    """Of the selected formation, its name or its parent. Or, the name for a new one of the selected units."""

    do: Literal["set_formation"]
    name: Literal["name", "parent", "new"]
    value: Line


class PlanFor(FieldMessage):
    """Choose the formation that the next directive is for."""

    do: Literal["plan_for"]
    value: Line | None


class PickDirective(Message):
    needs = Right.DESIGN
    do: Literal["pick_directive"]
    id: Line


class Expect(FieldMessage):
    """Tell the side whose plan is on show of an enemy formation."""

    do: Literal["expect"]
    value: Line | None


class DropEstimate(Message):
    needs = Right.DESIGN
    do: Literal["drop_estimate"]
    formation: Line


class PickZone(Message):
    needs = Right.DESIGN
    do: Literal["pick_zone"]
    side: Line
    zone: Line


class SetSite(FieldMessage):
    do: Literal["set_site"]
    index: Index
    name: Literal["name", "side", "bars", "note", "value", "deadline", "formation", "contingent"]


class DropSite(Message):
    needs = Right.DESIGN
    do: Literal["drop_site"]
    index: Index


class SetParam(FieldMessage):
    do: Literal["set_param"]
    name: Line


class SplitParam(Message):
    """Give each side a value of its own."""

    needs = Right.DESIGN
    do: Literal["split_param"]
    name: Line


class JoinParam(Message):
    needs = Right.DESIGN
    do: Literal["join_param"]
    name: Line


class SeedTable(Message):
    """Fill an empty table from the one that the rules use now."""

    needs = Right.DESIGN
    do: Literal["seed_table"]
    name: Line


class SetRecord(FieldMessage):
    do: Literal["set_record"]
    param: Line
    key: Line
    name: Line


class RenameRecord(FieldMessage):
    do: Literal["rename_record"]
    param: Line
    key: Line
    value: Line


class CopyRecord(Message):
    needs = Right.DESIGN
    do: Literal["copy_record"]
    param: Line
    key: Line


class DropRecord(Message):
    needs = Right.DESIGN
    do: Literal["drop_record"]
    param: Line
    key: Line
