"""The Units tab: the palette, the selection's form and the order of battle."""

from typing import Any

from lab.base.errors import BadInputError
from lab.scenario.scenario import SIZES
from lab.scenario.setting import UnitSpec
from lab.seats import forms
from lab.seats.addressee import Addressee
from lab.seats.editor import arranging, chain, imports, own_forms, waiting
from lab.seats.editor.draft import Draft
from lab.seats.forms import Data
from lab.seats.messages import editor as m
from lab.seats.messages.base import Message
from lab.seats.messages.page import Click, Drop

_SIZES = [("", "none"), *((size, size) for size in SIZES)]


def sections(draft: Draft) -> list[Data]:
    selected = _selected(draft) if draft.selection and draft.toolbox.tool != "unit" else _palette(draft)
    armies = (_army(draft, side, name) for side, name in draft.sides)
    return [*imports.report(draft), *selected, *armies, imports.files(draft)]


def _palette(draft: Draft) -> list[Data]:
    kinds = [own_forms.kind_button(draft, kind) for kind in draft.scenario.kinds]
    held = draft.toolbox.kind if draft.toolbox.tool == "unit" else ""
    return [
        forms.section(
            "New units",
            draft.option_buttons("side", draft.sides),
            forms.buttons(*kinds, layout="palette"),
            forms.buttons(
                own_forms.add_button("New unit type…", "unit type"),
                own_forms.edit_button(draft, "unit type", held),
            ),
            draft.ally_field(),
            draft.option_field("Formation", "formation", live=True, placeholder="such as I Corps"),
            draft.option_field("Size", "size", "choice", choices=_SIZES),
        )
    ]


def _selected(draft: Draft) -> list[Data]:
    units, rules = draft.selection, draft.rules
    first, ids = units[0], [unit.id for unit in units]
    defaults = rules.traits_type().model_dump(mode="json")
    values = [defaults | unit.arguments() for unit in units]

    def about(name: str) -> tuple[Any, Data]:
        """Where the units differ, the field is blank."""
        shared = all(value[name] == values[0][name] for value in values)
        return values[0][name] if shared else None, {"do": "set_units", "units": ids, "name": name}

    traits = []
    for name, schema in forms.schemas(rules.traits_type).items():
        if name == "card" and any(unit.unit_type for unit in units):
            continue
        choices = draft.choices_for(name)
        if choices is not None:
            entries = draft.scenario.params.get(f"{name}s", {}) if not name.endswith("zone") else {}
            fitting = [c for c in choices if entries.get(c[0], {}).get("kind", first.kind) == first.kind]
            choices = [("", "the usual"), *fitting]
        traits.append(
            forms.described(schema, forms.title(name), *about(name), choices, note=schema.get("description"))
        )
    usual = draft.analysis.strength(first)
    chains = {draft.scenario.chain.of(unit)[0] for unit in units}
    who = draft.addressee
    allies = draft.allies(about("side")[0])
    whole = who if who and who.formation and not who.units else None
    return [
        forms.section(
            first.name if len(units) == 1 else f"{f'{whole.formation}, ' if whole else ''}{len(units)} units",
            forms.buttons(
                forms.button("‹ Palette", {"do": "select", "units": []}),
                forms.button("Copy", {"do": "copy"}, title="Ctrl+D"),
                forms.button("Delete", {"do": "delete"}, title="Delete"),
                forms.button("Take off the map", {"do": "lift"}, title="Its player places it at the set-up")
                if any(order.name == "lift" for order in rules.order_types)
                else None,
                draft.tool_button("Place", waiting.TOOL)
                if waiting.among(draft, units)
                else draft.tool_button("Line up", "line_up")
                if len(units) > 1
                else None,
                forms.button(
                    "Plan…",
                    {"do": "tab", "name": "plan"},
                    title="Draw the directives that its bot starts with",
                )
                if who and rules.carry_out
                else None,
            ),
            forms.field("Name", *about("name")) if len(units) == 1 else None,
            *(_formation_fields(draft, whole) if whole else ()),
            None
            if whole
            else forms.field("Formation", chains.pop() if len(chains) == 1 else None, about("formation")[1]),
            forms.field(
                "Split off as",
                "",
                {"do": "set_formation", "name": "new"},
                placeholder="a new sub-formation",
                drafts=False,
            )
            if who and who.formation and who.units
            else None,
            forms.choice("Side", *about("side"), draft.sides),
            forms.choice("Contingent", *about("contingent"), [("", "none"), *allies]) if allies else None,
            forms.choice(
                "Kind", *about("kind"), [(kind, forms.title(kind)) for kind in draft.scenario.kinds]
            ),
            forms.field("Strength", *about("strength"), "number", placeholder=str(usual) * (len(units) == 1)),
            forms.field("Leader", *about("leader")),
            forms.choice("Size", *about("size"), _SIZES),
            draft.time_field("Arrives", *about("arrives"), "at the start"),
            draft.time_field("Withdraws", *about("withdraws"), "never"),
            *traits,
            forms.field("Note", *about("note"), "long"),
        )
        | {"key": "selection"}
    ]


def _formation_fields(draft: Draft, who: Addressee) -> list[Data]:
    """A half-typed name could be that of another formation, so these send no drafts."""
    parent = chain.parent_of(draft.scenario, who.side, who.formation)
    return [
        forms.field("Formation", who.formation, {"do": "set_formation", "name": "name"}, drafts=False),
        forms.field(
            "Part of",
            parent,
            {"do": "set_formation", "name": "parent"},
            drafts=False,
            placeholder="a higher one, new or old",
        ),
    ]


def _army(draft: Draft, side: str, name: str) -> Data:
    setting = draft.analysis.rules.setting
    chosen, colour, rows = set(draft.toolbox.units), draft.scenario.sides[side].colour, []

    def row(label: str, units: list[UnitSpec], formation: str | None = None, **looks: Any) -> Data:
        ids = [unit.id for unit in units]
        strength = sum(map(draft.analysis.strength, units))
        at = next((draft.scenario.board.grid.cell(unit.at) for unit in units if unit.at), None)
        message = {"do": "select", "units": ids, "formation": formation}
        return forms.button(
            label, message, pressed=chosen.issuperset(ids), aside=strength, reveal=at, **looks
        )

    lowest = draft.scenario.chain.of
    formations = list(chain.tree(draft.scenario, side))
    opened = {path for path, units in formations if not chosen.isdisjoint(unit.id for unit in units)}
    for path, units in formations:
        if len(path) == 1 or path[:-1] in opened:
            rows.append(
                row(
                    f"{path[-1] or 'Units'} ({len(units)})", units, path[-1], strong=True, depth=len(path) - 1
                )
            )
        for unit in (unit for unit in units if path in opened and lowest(unit)[0] == path[-1]):
            looks = {"symbol": f"{setting.symbol_of(unit)}/", "colour": setting.colour_of(unit)}
            rows.append(row(unit.name, [unit], depth=len(path) - 1, **looks))
    listed = forms.buttons(*rows, layout="list") if rows else forms.text("No units yet.")
    return forms.section(name, listed, folded=False) | {"key": side, "colour": colour}


def gesture(draft: Draft) -> tuple[str, str]:
    return {
        "unit": ("", f"Click a hex for each new unit: {forms.title(draft.toolbox.kind)}."),
        "line_up": ("path", "Drag along the line that these units should hold."),
    }[draft.toolbox.tool]


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox = draft.scenario, draft.toolbox
    match message:
        case m.SetUnits(units=ids, name=name):
            value = forms.entered(message)
            value = draft.typed_time(value) if name in ("arrives", "withdraws") else value
            with draft.undo.step(f"the {name.replace('_', ' ')}"):
                arranging.change(scenario, ids, name, value)
        case Click(at=cell) if toolbox.tool == "unit":
            with draft.undo.step("the new unit"):
                toolbox.units = [arranging.recruit(scenario, toolbox, cell, draft.ally)]
        case Drop(at=cell) if cell is not None and waiting.among(draft, draft.selection[:1]):
            waiting.place(draft, [cell])
        case Drop(at=cell) if cell is not None and draft.selection:
            with draft.undo.step("the move"):
                arranging.move(scenario, draft.selection, cell)
        case m.Copy() if draft.selection:
            with draft.undo.step("the copy"):
                toolbox.units = arranging.copy(scenario, draft.selection)
        case m.Delete() if units := draft.selection:
            with draft.undo.step("deleting units"):
                scenario.remove_units([unit.id for unit in units])
            draft.say(f"Deleted {units[0].name if len(units) == 1 else f'{len(units)} units'}.")
        case m.LiftUnits():
            with draft.undo.step("taking units off the map"):
                arranging.change(scenario, [unit.id for unit in draft.selection], "at", None)
        case m.SetFormation(name=part, value=value):
            with draft.undo.step("the formation"):
                _set_formation(draft, part, value.strip())
        case m.Stroke(cells=cells) if toolbox.tool == "line_up" and draft.selection and cells:
            with draft.undo.step("lining up"):
                arranging.line_up(scenario, draft.selection, cells)
            toolbox.tool = ""


def _set_formation(draft: Draft, part: str, value: str) -> None:
    scenario, who = draft.scenario, draft.addressee
    if who is None or (part != "new" and (who.units or not who.formation)):
        raise BadInputError("Select a formation first.")
    if part == "parent":
        chain.set_parent(scenario, who.side, who.formation, value)
        value = who.formation
    elif part == "new":
        if not value:
            return
        chain.split_off(scenario, who, draft.selection, value)
    elif value and value not in scenario.chain.names(scenario.units.values(), who.side):
        chain.rename(scenario, who.side, who.formation, value)
    elif value != who.formation:
        arranging.change(scenario, draft.toolbox.units, "formation", value)
    draft.toolbox.chosen_as = value
