"""Making a commander's directives his own, and sharing one out among his subordinates."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from lab.engine.commanders.chart import Chart
from lab.engine.orders import DIRECT, Order
from lab.engine.state import State
from lab.scenario.directives import Directive, next_id
from lab.scenario.setting import Setting


def with_own_ids(state: State, name: str, orders: Sequence[Order]) -> list[Order]:
    """Each commander counts his own directives, so that an id tells nothing of another's."""
    side, word = state.commanders[name].side, f"{sorted(state.commanders).index(name)}."
    riding = (c.load["orders"] for c in state.couriers.values() if c.kind == "orders" and c.sender == name)
    taken = {*state.directives, *(args.get("id", "") for batch in riding for _, _, args in batch)}
    renamed, made = dict[str, str](), []
    for order in orders:
        if order.is_to_formation and order.kind == DIRECT:
            args = dict(order.args, id=next_id(side, taken, word))
            taken.add(args["id"])
            renamed[order.args.get("id") or args["id"]] = args["id"]
            if args.get("after") in renamed:
                args["after"] = renamed[args["after"]]
            order = Order("", DIRECT, **args)
        made.append(order)
    return made


def for_subordinates(
    setting: Setting, chart: Chart, name: str, directive: Directive, units: Mapping[str, Any]
) -> dict[str, Directive]:
    """By commander, the part of a directive that is for `name` himself and for each one directly under him.

    It goes by the scenario's units, living or dead, since he may not know which they are.
    """
    chosen = set(directive.units)
    troops: dict[str, list[Any]] = {}
    for unit in setting.chain.members(units.values(), directive.side, directive.formation):
        line = chart.line(chart.of_unit(unit))
        if (not chosen or unit.id in chosen) and name in line:
            troops.setdefault(line[max(0, line.index(name) - 1)], []).append(unit)
    parts = {}
    for receiver, members in sorted(troops.items()):
        part = directive._replace(units=tuple(unit.id for unit in members if chosen))
        if receiver != name:
            own = chart.table[receiver].formation
            if directive.formation in setting.chain.upward(directive.side, own):
                part = part._replace(formation=own)
            # The receiver does not know the sender's ids. A formation's name stands for its latest directive.
            part = part._replace(id="", after=part.formation * bool(part.after), purpose="")
        parts[receiver] = part
    return (
        _with_sectors(setting, parts, troops)
        if len(parts) > 1 and directive.line
        else parts or {name: directive}
    )


def _with_sectors(
    setting: Setting, parts: dict[str, Directive], troops: Mapping[str, list[Any]]
) -> dict[str, Directive]:
    """Each gets a stretch of the line that suits his numbers, in the order that the scenario set them up."""
    grid, drawn = setting.board.grid, [setting.board.grid.cell(at) for at in next(iter(parts.values())).line]
    cells = [drawn[0], *(cell for a, b in pairwise(drawn) for cell in grid.line(a, b)[1:])]
    along = grid.centres[cells[-1]] - grid.centres[cells[0]]

    def place(name: str) -> tuple[float, str]:
        at = [u.at if isinstance(u.at, int) else grid.cell(u.at) for u in troops[name] if u.at is not None]
        return round(float(grid.centres[at].mean(axis=0) @ along), 6) if at else 0, name

    names = sorted(parts, key=place)
    counts = [0, *accumulate(len(troops[name]) for name in names)]
    ends = [(len(cells) - 1) * count // counts[-1] for count in counts]
    for name, (first, last) in zip(names, pairwise(ends), strict=True):
        stops = [cells[first], *(cell for cell in cells[first:last] if cell in drawn), cells[last]]
        parts[name] = parts[name]._replace(line=tuple(map(grid.hex, dict.fromkeys(stops))))
    return parts
