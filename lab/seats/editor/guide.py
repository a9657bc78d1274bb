"""The Guide tab: the steps that lead a learner through the scenario."""

from typing import Any, get_args

from lab.base.errors import BadInputError
from lab.base.records import checked
from lab.engine.display import Area, Shape
from lab.engine.event_text import hex_text
from lab.scenario.directives import KINDS
from lab.scenario.guide import MAX_STEPS, GuideStep, Tab, fault_of, order_names
from lab.seats import forms
from lab.seats.editor.draft import Draft
from lab.seats.editor.event_edits import troop_names
from lab.seats.forms import Data
from lab.seats.messages import guide as m
from lab.seats.messages.base import Message
from lab.seats.messages.page import Click

HEX_TOOL = "guide_hex"
_KINDS = {
    "read": "Something to read",
    "order": "Give an order",
    "directive": "Give a directive",
    "play": "Let the clock run",
}
_UNTIL = {
    "end": "the game ends",
    "fight": "there is a fight",
    "near": "half are near the place",
    "taken": "one stands on the place",
}
_ABOUT = "A guide leads the player a step at a time. You say what and why, and the lab points at each click."


def _chosen(draft: Draft) -> GuideStep | None:
    index, guide = draft.toolbox.guide_step, draft.scenario.guide
    return guide[index] if index is not None and index < len(guide) else None


def _fault(draft: Draft, step: GuideStep) -> str:
    return fault_of(draft.scenario, order_names(draft.rules.order_types), step)


def sections(draft: Draft) -> list[Data]:
    if step := _chosen(draft):
        return [forms.section(_KINDS[step.kind], *_fields(draft, step))]
    entries = [
        forms.entry(
            f"{i + 1}. {step.text}",
            _fault(draft, step) or f"{dict(draft.sides)[step.side]}: {_KINDS[step.kind].lower()}",
            action=forms.button("×", {"do": "drop_guide_step", "index": i}, title=f"Delete step {i + 1}"),
            message={"do": "pick_guide_step", "index": i},
            warns=bool(_fault(draft, step)),
        )
        for i, step in enumerate(draft.scenario.guide)
    ]
    kinds = (forms.button(label, {"do": "add_guide_step", "kind": kind}) for kind, label in _KINDS.items())
    return [
        forms.section("New step", draft.option_buttons("side", draft.sides), forms.buttons(*kinds)),
        forms.section("Guide", *(entries or [forms.text(_ABOUT)])),
    ]


def _fields(draft: Draft, step: GuideStep) -> list[Data | None]:
    index, rules = draft.toolbox.guide_step, draft.analysis.rules

    def about(name: str) -> tuple[Any, Data]:
        return getattr(step, name), {"do": "set_guide_step", "index": index, "name": name}

    fault = _fault(draft, step)
    troops = (
        _formations(draft, step.side) if step.kind == "directive" else troop_names(draft.scenario, step.side)
    )
    items: list[Data | None] = [
        forms.buttons(
            forms.button("‹ Done", {"do": "pick_guide_step", "index": None}),
            forms.button("Earlier", {"do": "move_guide_step", "index": index, "by": -1}),
            forms.button("Later", {"do": "move_guide_step", "index": index, "by": 1}),
        ),
        forms.entry(fault, warns=True) if fault else None,
        forms.field("It says", *about("text"), "long", drafts=False),
    ]
    if step.kind == "read":
        tabs = [(None, "none"), *((name, name) for name in get_args(Tab))]
        items.append(forms.choice("Tab to open", *about("tab"), tabs))
    elif step.kind == "play":
        items += [
            forms.choice("Until", *about("until"), _UNTIL.items()),
            forms.choice("Troops", *about("troops"), [("", "the whole side"), *troops]),
            forms.field(f"At most, {rules.step_name}s", *about("lasts"), "number"),
        ]
    else:
        labels = {each.name: each.label for each in rules.order_types if step.kind == "order"}
        names = order_names(rules.order_types) if step.kind == "order" else KINDS
        orders = [(name, labels.get(name, name.capitalize())) for name in names]
        items += [
            forms.choice("Troops", *about("troops"), troops),
            forms.choice("Order", *about("order"), orders),
        ]
    none = "any enemy" if step.kind == "order" else "none"
    place = hex_text(rules, step.at) if step.at and not fault else none
    clear = forms.button(none.capitalize(), about("at")[1] | {"value": None})
    optional = step.at and step.kind != "directive" and step.until in ("end", "fight")
    return [
        *items,
        forms.buttons(draft.tool_button(f"Place: {place}. Change…", HEX_TOOL), clear if optional else None),
    ]


def _formations(draft: Draft, side: str) -> list[tuple[str, str]]:
    return [(name, name) for name in draft.scenario.chain.names(draft.scenario.units.values(), side) if name]


def marks(draft: Draft) -> list[Shape]:
    step, grid = _chosen(draft) if draft.toolbox.tab == "guide" else None, draft.scenario.board.grid
    return (
        [Area("goal", grid.mask([grid.cell(step.at)]))]
        if step and step.at and not _fault(draft, step)
        else []
    )


def gesture(draft: Draft) -> tuple[str, str]:
    return "", "Click the hex that the step is about."


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox, steps = draft.scenario, draft.toolbox, list(draft.scenario.guide)
    if isinstance(message, m.SetGuideStep | m.MoveGuideStep | m.DropGuideStep) and message.index >= len(
        steps
    ):
        raise BadInputError("That step is no longer in the guide.")
    toolbox.tool = ""
    match message:
        case m.PickGuideStep(index=index):
            toolbox.guide_step = index
        case m.AddGuideStep(kind=kind):
            steps.append(_new(draft, kind))
            toolbox.guide_step = len(steps) - 1
        case m.SetGuideStep(index=index, name=name):
            steps[index] = _changed(draft, steps[index], name, forms.entered(message))
        case Click(at=cell) if (step := _chosen(draft)) and toolbox.guide_step is not None:
            steps[toolbox.guide_step] = _changed(draft, step, "at", scenario.board.grid.hex(cell))
        case m.MoveGuideStep(index=index, by=by):
            toolbox.guide_step = min(max(0, index + by), len(steps) - 1)
            steps.insert(toolbox.guide_step, steps.pop(index))
        case m.DropGuideStep(index=index):
            del steps[index]
            toolbox.guide_step = None
    if tuple(steps) != scenario.guide:
        with draft.undo.step("the change to the guide"):
            scenario.guide = tuple(steps)


def _first_place(draft: Draft) -> tuple[int, int]:
    scenario = draft.scenario
    objectives = (site.at for site in scenario.sites if site.kind == "objective")
    return next(objectives, (scenario.board.cols // 2, scenario.board.rows // 2))


def _changed(draft: Draft, step: GuideStep, name: str, value: Any) -> GuideStep:
    if name == "text" and not str(value).strip():
        raise BadInputError("A step needs some words.")
    values = step.model_dump() | {name: value}
    if values["until"] in ("near", "taken"):
        values["at"] = values["at"] or _first_place(draft)
    return checked(GuideStep, "The step", values)


def _new(draft: Draft, kind: str) -> GuideStep:
    """A step that works as it is, for the designer to change."""
    scenario, side = draft.scenario, draft.toolbox.side
    if len(scenario.guide) >= MAX_STEPS:
        raise BadInputError(f"A guide can have at most {MAX_STEPS} steps.")
    values: dict[str, Any] = {"side": side, "kind": kind, "text": f"{_KINDS[kind]}."}
    if kind in ("order", "directive"):
        troops = _formations(draft, side) if kind == "directive" else troop_names(scenario, side)
        if not troops:
            what = "formations" if kind == "directive" else "units"
            raise BadInputError(f"That side has no {what}. See to that under Units first.")
        marches = sorted(draft.rules.order_types, key=lambda each: each.drag != "route")
        order = "attack" if kind == "directive" else order_names(marches)[0]
        values |= {"troops": troops[0][0], "order": order, "at": _first_place(draft)}
    return checked(GuideStep, "The step", values)
