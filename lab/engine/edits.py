"""The umpire's edits. They are recorded like orders, and obey only the rules of where a unit can stand."""

from collections.abc import Iterable
from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, unknown, whole_number
from lab.base.limits import MAX_UNITS
from lab.engine.moments import Moments
from lab.engine.orders import Order
from lab.engine.referee import Referee
from lab.engine.state import Report, Sky, State
from lab.engine.view import View
from lab.scenario.scenario import Scenario
from lab.scenario.weather import LIGHTS, WEATHERS

PREFIX = "umpire_"
MAX_STRENGTH = 1000
_ARGUMENTS = {
    "move": {"to"},
    "add": {"side", "kind", "at"},
    "remove": set(),
    "strength": {"strength"},
    "cut": {"at"},
    "event": {"name"},
    "sky": {"weather", "light"},
}


def has_edit(orders: Iterable[Order]) -> bool:
    return any(order.kind.startswith(PREFIX) for order in orders)


def opening_at(moments: Moments, position: int) -> State:
    """While the sides set up, the state that the scenario, or else the umpire's last edit, gave them."""
    while position and not has_edit(moments[position].orders):
        position -= 1
    return moments.state_at(position)


def apply_edit(
    scenario: Scenario, referee: Referee, state: State, kind: str, unit_id: str, args: dict[str, Any]
) -> tuple[Order, list[Report]]:
    if not isinstance(kind, str) or kind not in _ARGUMENTS:
        raise unknown("edit", kind, _ARGUMENTS)
    needed = _ARGUMENTS[kind]
    if not needed <= args.keys() or (kind != "add" and args.keys() - needed):
        raise BadInputError(f"The edit {kind!r} takes: {', '.join(sorted(needed)) or 'only a unit'}.")
    if state.outcome or state.phase:
        raise IllegalOrderError(
            "The umpire edits between steps, before the end. Seek to such a moment first."
        )
    rules, reports = referee.rules, []
    grid, view = scenario.board.grid, View(rules, state, None, (), {})
    args = {
        name: grid.hex(grid.cell(value)) if name in ("to", "at") else value for name, value in args.items()
    }
    if kind == "cut":
        rules.toggle_cut(state, grid.cell(args["at"]))
    elif kind == "event":
        reports = referee.events.trigger(state, args["name"])
    elif kind == "sky":
        for part, names in (("weather", WEATHERS), ("light", LIGHTS)):
            if not isinstance(args[part], str) or args[part] not in names:
                raise unknown(part, args[part], names)
        reports = referee.events.set_sky(state, Sky(**args))
    elif kind == "add":
        if str(unit_id) in state.units or len(state.units) >= MAX_UNITS:
            raise BadInputError(f"There is already a unit {unit_id!r}, or there are {MAX_UNITS:,} units.")
        if args.get("arrives") or args.get("withdraws"):
            raise BadInputError("The umpire adds a unit at once and for good, without arrives or withdraws.")
        spec = Scenario(scenario.board, scenario.rules, scenario.sides).add_unit(unit_id, **args)
        for problem in rules.problems([spec]):
            raise IllegalOrderError(problem.text)
        rules.put(state, rules.start([spec]).units[unit_id], grid.cell(args["at"]))
    elif view.own(unit_id).id not in state.units:
        raise IllegalOrderError("Only units can be edited.")
    elif kind == "move":
        rules.put(state, state.units[unit_id], grid.cell(args["to"]))
    elif kind == "strength":
        args["strength"] = whole_number(args["strength"], "A strength")
        if not 1 <= args["strength"] <= MAX_STRENGTH:
            raise BadInputError(f"A strength is from 1 to {MAX_STRENGTH:,}. To destroy a unit, remove it.")
        state.units[unit_id] = state.units[unit_id]._replace(**args)
    else:
        del state.units[unit_id]
    return Order(unit_id, PREFIX + kind, **args), reports + rules.refresh(state)
