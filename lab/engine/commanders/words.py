"""Orders and letters in a few words, for a commander's own record and for the debrief."""

from collections.abc import Mapping, Sequence
from typing import Any

from lab.board.hexes import HexLike
from lab.engine.commanders.chart import Chart
from lab.engine.directive_text import condition_text, reason_text, short_text
from lab.engine.edits import PREFIX
from lab.engine.event_text import start_text
from lab.engine.orders import CANCEL, DIRECT, Order
from lab.engine.places import places_of
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event
from lab.scenario.directives import Directive, make_directive
from lab.scenario.setting import Setting

_MOST_NAMED = 3


def order_time(rules: RuleSet[Any], time: int, phase: str = "") -> str:
    """As the players' clock shows it. Between two turns, that is the one to come."""
    return start_text(rules, time) if phase in ("", *list(rules.phases)[-1:]) else rules.clock(time)


def directive_in(setting: Setting, args: Mapping[str, Any]) -> Directive:
    """From the arguments of an order to direct."""
    options = dict(args)
    side, formation, kind = (options.pop(name, None) for name in ("side", "formation", "kind"))
    return make_directive(setting.board.grid, setting.time_of, side, formation, kind, options)


def directive_words(rules: RuleSet[Any], directive: Directive) -> str:
    who = f"Part of {directive.formation}" if directive.units else directive.formation or "Units"
    press = {"cautious": ", with caution", "all_out": ", at all costs"}.get(directive.press, "")
    wait = f", from {order_time(rules, directive.start)}" if directive.start else ""
    wait += f", {condition_text(rules.setting, directive.when)}" if directive.when else ""
    wait += ", once its present task is done" * bool(directive.after)
    what, why = short_text(rules.setting, directive), reason_text(rules.setting, directive)
    return f"{who}: {what}{press}{wait}. {why}".strip()


def _place(rules: RuleSet[Any], at: HexLike) -> str:
    return places_of(rules.setting).name(rules.setting.board.grid.cell(at))


def order_words(rules: RuleSet[Any], orders: Sequence[Order], names: Mapping[str, str]) -> str:
    """`names` are the units', by id."""
    labels = {each.name: each.label for each in rules.order_types}
    lines, by_kind = [], dict[str, list[Order]]()
    for order in orders:
        if not order.is_to_formation:
            by_kind.setdefault(order.kind, []).append(order)
        elif order.kind == DIRECT:
            lines.append(directive_words(rules, directive_in(rules.setting, order.args)))
        else:
            lines.append("A directive is called off." if order.kind == CANCEL else "Rejoin your formation.")
    for kind, alike in by_kind.items():
        units = [names.get(order.unit, order.unit) for order in alike]
        who = ", ".join(units) if len(units) <= _MOST_NAMED else f"{len(units)} units"
        value = next((value for name, value in alike[0].args.items() if name != "via"), None)
        what = f", {value if isinstance(value, str) else _place(rules, value)}" if value else ""
        lines.append(f"{who}: {labels[kind]}{what}.")
    return "\n".join(lines)


def letter_heading(rules: RuleSet[Any], chart: Chart, event: Event) -> str:
    """Of an entry in a commander's mail."""
    if event.kind not in ("sent", "received"):
        return "Order"
    what = "Directive" if "directive" in event.data else "Message"
    if event.kind == "sent":
        return f"{what} to {chart.title(event.data['to'], in_sentence=True)}"
    late = f", sent {order_time(rules, event.data['sent'])}" * (event.data["sent"] < event.time)
    return f"{what} from {chart.title(event.data['from'], in_sentence=True)}{late}"


def edit_words(rules: RuleSet[Any], edit: Order, unit: str) -> str:
    """`unit` is the name of the one that was edited."""
    args = edit.args
    place = next((_place(rules, args[key]) for key in ("to", "at") if key in args), "")
    return {
        "move": f"Moved {unit}: {place}.",
        "add": f"Added {unit}: {place}.",
        "remove": f"Removed {unit}.",
        "strength": f"Set the strength of {unit} to {args.get('strength')}.",
        "cut": f"Cut or mended the rail: {place}.",
        "event": f"Triggered the event {args.get('name')}.",
        "sky": f"Changed the weather to {args.get('weather')}, {args.get('light')}.",
    }[edit.kind.removeprefix(PREFIX)]
