"""Placing the units that wait in the tray."""

from collections.abc import Sequence

from lab.scenario.setting import UnitSpec
from lab.seats.editor import arranging
from lab.seats.editor.draft import Draft
from lab.seats.messages.base import Message
from lab.seats.messages.editor import Stroke
from lab.seats.messages.page import Click

TOOL = "place"


def among(draft: Draft, units: Sequence[UnitSpec]) -> list[UnitSpec]:
    return [unit for unit in units if unit.at is None and unit.kind not in draft.rules.off_map_kinds]


def gesture(draft: Draft) -> tuple[str, str]:
    units, who = among(draft, draft.selection), draft.addressee
    if len(units) == 1:
        return "", f"Click a hex for {units[0].name}."
    whose = f" of {who.formation}" if who and who.formation else ""
    return "path", f"Drag along the line that {len(units)} units{whose} should hold, or click its middle."


def act(draft: Draft, message: Message) -> None:
    if isinstance(message, Stroke):
        place(draft, message.cells)
    elif isinstance(message, Click):
        is_single = len(draft.selection) == 1
        place(draft, [message.at])
        if is_single:
            _take_next(draft)


def place(draft: Draft, cells: Sequence[int]) -> None:
    """Those of the selection that have no hex."""
    scenario, units = draft.scenario, among(draft, draft.selection)
    if units and cells:
        with draft.undo.step(f"placing {units[0].name if len(units) == 1 else f'{len(units)} units'}"):
            if len(units) == 1:
                scenario.change_unit(units[0].id, at=scenario.board.grid.hex(cells[0]))
            else:
                arranging.line_up(scenario, units, cells)
    draft.toolbox.tool = ""


def _take_next(draft: Draft) -> None:
    """A formation can be placed with a click a unit."""
    [last], lowest = draft.selection, draft.scenario.chain.of
    waiting = among(draft, list(draft.scenario.units.values()))
    fellows = [unit for unit in waiting if (unit.side, lowest(unit)) == (last.side, lowest(last))]
    if fellows:
        draft.select([fellows[0].id])
        draft.toolbox.tool = TOOL
