"""What to click next for a step. It follows from what is selected, so a wrong click needs no undoing."""

from contextlib import suppress
from typing import Any

from lab.base.errors import LabError
from lab.engine.orders import OrderType
from lab.engine.state import Piece
from lab.engine.view import View
from lab.scenario.guide import GuideStep
from lab.seats.forms import Data
from lab.seats.game.selection import Selection


def button(label: str, name: str = "") -> Data:
    """`name` is what the button is called aloud, if not by its label."""
    return {"kind": "button", "label": label, "name": name or label}


def resolve_button(view: View) -> Data:
    return button(f"Resolve {view.rules.step_name}")


def command_aim(view: View, selection: Selection, step: GuideStep, units: list[Piece]) -> Data | None:
    """None if the step can no longer be done, as when its troops are lost or no enemy is in range."""
    if not units:
        return None
    cell = None if step.at is None else view.board.grid.cell(step.at)
    if step.kind == "directive":
        label = step.order.capitalize()
        ready = selection.directive_tool.kind == step.order
        return _choosing(selection, step, units) or (
            _hex(view, cell) if ready and cell is not None else button(label, f"{label} directive")
        )
    order_type = next(t for t in view.rules.order_types if step.order in (t.choices or (t.name,)))
    enemies = [unit.at for unit in view.pieces if unit.side != step.side and unit.at is not None]
    needs_hex = bool(order_type.argument) and not order_type.choices
    needs_hex &= cell is not None or not order_type.optional
    targets: list[int | None] = [None] if not needs_hex else [cell] if cell is not None else [*enemies]
    takers = {at: _takers(view, units, order_type, step, at) for at in targets}
    target = max(takers, key=takers.__getitem__, default=None)
    if not takers.get(target):
        return None
    if selection.directive_tool.in_hand:
        return button("×", "Deselect")
    if order_type.drag == "place" and len(units) == 1 and selection.tool is None:
        return {**_unit(units[0]), "kind": "drag", "to": target}
    if choosing := _choosing(selection, step, units):
        return choosing
    if target is not None and _click_gives(view, selection, order_type, target):
        return _hex(view, target)
    return button(step.order.capitalize() if order_type.choices else order_type.label)


def _takers(view: View, units: list[Piece], order_type: OrderType, step: GuideStep, at: int | None) -> int:
    value = step.order if order_type.choices else None if at is None else view.board.grid.hex(at)
    args: dict[str, Any] = {} if value is None else {str(order_type.argument): value}
    count = 0
    for unit in units:
        with suppress(LabError):
            view.preview(unit.id, order_type.name, **args)
            count += 1
    return count


def _choosing(selection: Selection, step: GuideStep, units: list[Piece]) -> Data | None:
    """What selects the troops, unless they are selected."""
    ids = {unit.id for unit in units}
    if step.troops not in ids:
        chosen = selection.formation == step.troops or set(selection.selected) == ids
        return None if chosen else {"kind": "formation", "name": step.troops}
    if selection.selected == [step.troops]:
        return None
    # With an order in hand, a click on the counter would give that order.
    return button("×", "Deselect") if selection.tool or selection.waypoints else _unit(units[0])


def _click_gives(view: View, selection: Selection, order_type: OrderType, cell: int) -> bool:
    """Whether a click on a hex gives that order, with no button to press first."""
    there = [unit for unit in view.pieces if unit.at == cell]
    if selection.tool or any(map(view.commands, there)):
        return selection.tool == order_type.name
    return order_type.on_enemy if there else order_type.drag == "route"


def _unit(unit: Piece) -> Data:
    return {"kind": "unit", "id": unit.id, "name": unit.name, "at": unit.at}


def _hex(view: View, cell: int) -> Data:
    place = view.board.describe(cell).rpartition(" (")[0]
    enemy = next((unit.name for unit in view.pieces if unit.at == cell and not view.commands(unit)), "")
    return {"kind": "hex", "at": cell, "name": place or enemy}
