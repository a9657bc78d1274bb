"""The Plan tab: the directives that a side's bot starts with, and what that side expects of the enemy."""

from lab.base.errors import BadInputError
from lab.base.words import as_subject, capital, possessive
from lab.draw.directives import DirectivePainter, brief
from lab.engine.directive_text import goal_name
from lab.scenario.directives import Directive
from lab.scenario.setting import Estimate
from lab.seats import forms
from lab.seats.addressee import Addressee
from lab.seats.directive_tool import Options, events_for, times_after
from lab.seats.editor import chain, record
from lab.seats.editor.draft import Draft
from lab.seats.forms import Data
from lab.seats.messages import directives as d
from lab.seats.messages import editor as m
from lab.seats.messages.base import Message


def _addressee(draft: Draft) -> Addressee | None:
    who = draft.addressee
    return who if who and who.side == draft.toolbox.side and draft.toolbox.tab == "plan" else None


def _own(draft: Draft) -> list[Directive]:
    return [each for each in draft.scenario.directives if each.side == draft.toolbox.side]


def _chosen(draft: Draft) -> Directive | None:
    """The directive that is being changed."""
    return next((each for each in _own(draft) if each.id == draft.toolbox.directive), None)


def _lines(draft: Draft) -> list[Directive]:
    """The lines of advance from `set_plan`, as the attacks that a bot makes of them."""
    return [
        Directive(f"line/{side}/{name}", side, name, "attack", to=way[-1], via=way[:-1])
        for side, plans in draft.scenario.plans.items()
        for name, way in plans.items()
        if way
    ]


def _painter(draft: Draft) -> DirectivePainter:
    """What waits for nothing is drawn as begun. A line gives way to its formation's directives."""
    directives = draft.scenario.directives
    directed = {(each.side, each.formation) for each in directives}
    lines = [line for line in _lines(draft) if (line.side, line.formation) not in directed]
    plan = [each if each.is_conditional else each._replace(began=0) for each in (*directives, *lines)]
    dated = draft.brief_time if draft.scenario.calendar else None
    return DirectivePainter(draft.analysis.rules, draft.analysis.pieces.values(), plan, dated)


def scene(draft: Draft, viewer: str | None, *, shown: bool) -> Data:
    """The frame's `graphics` and `sketch`. This tab shows its side's plan, even with the overlay off."""
    if draft.toolbox.tab != "plan":
        return {"graphics": _painter(draft).all(viewer) if shown else [], "sketch": record.graphics(draft)}
    _follow_chosen(draft)
    painter, tool, chosen = _painter(draft), draft.directive_tool, _chosen(draft)
    sketch = tool.preview(_addressee(draft), draft.scenario.board.grid, painter)
    glow = (
        [shape for shape in painter.shapes(chosen, marked=True) if shape["style"] == "marked"]
        if chosen
        else []
    )
    return {"graphics": glow + painter.all(draft.toolbox.side), "sketch": sketch}


def gesture(draft: Draft) -> Data | None:
    tool = draft.directive_tool
    return tool.gesture(_addressee(draft)) if tool.in_hand else None


def _follow_chosen(draft: Draft) -> None:
    """The form shows the directive as it is, after Undo too."""
    if (chosen := _chosen(draft)) and not draft.directive_tool.picking:
        draft.directive_tool.options = Options.of(chosen)


def _name(directive: Directive) -> str:
    return Addressee(directive.side, directive.formation, directive.units).name


def _earlier(draft: Draft) -> list[tuple[str, str]]:
    """What a directive could follow, with those of its own formation last."""
    own, chosen, who = _own(draft), _chosen(draft), _addressee(draft)
    before = sorted(
        own[: own.index(chosen)] if chosen else own,
        key=lambda each: bool(who and who.formation == each.formation),
    )
    return [(each.id, f"{_name(each)}: {brief(draft.analysis.rules, each)}") for each in before]


def sections(draft: Draft) -> list[Data]:
    return [
        *([_drawing(draft), _listing(draft)] if draft.rules.carry_out else [_listing(draft)]),
        _expecting(draft),
    ]


def _drawing(draft: Draft) -> Data:
    scenario, tool, who, chosen = draft.scenario, draft.directive_tool, _addressee(draft), _chosen(draft)
    fields = []
    if who and (tool.in_hand or chosen):
        times = times_after(draft.analysis.rules, scenario.start_time)
        fields = tool.fields(
            draft.analysis.rules, times, _earlier(draft), events_for(draft.analysis.rules, who.side)
        )
        about = {"do": "directive_option", "name": "reason"}
        fields.append(
            forms.field("Reason", tool.options.reason, about, "long", placeholder="Why, in a sentence")
        )
    if chosen:
        done = forms.button("‹ Done", {"do": "select", "units": []})
        delete = forms.button("Delete", {"do": "cancel_directive", "id": chosen.id})
        again = forms.text("To draw it again, press a kind.")
        return forms.section(
            f"Directive to {_name(chosen)}",
            forms.buttons(done, delete),
            again,
            tool.buttons(chosen.side),
            *fields,
        )
    names = [
        (path[-1], "\u2003" * (len(path) - 1) + (path[-1] or "Units"))
        for path, _ in chain.tree(scenario, draft.toolbox.side)
    ]
    whole = who and not who.units
    choices = [(None, who.name if who and who.units else "Choose one, or click a counter"), *names]
    return forms.section(
        "New directive",
        draft.option_buttons("side", draft.sides),
        forms.choice("Formation", who.formation if who and whole else None, {"do": "plan_for"}, choices),
        tool.buttons(who.side) if who else None,
        *fields,
    )


def _listing(draft: Draft) -> Data:
    side, rules, own = draft.toolbox.side, draft.analysis.rules, _own(draft)

    def entry(directive: Directive, note: str, **looks: object) -> Data:
        remove = forms.button("×", {"do": "cancel_directive", "id": directive.id}, title="Delete")
        return forms.entry(
            f"{_name(directive)}: {brief(rules, directive)}{draft.dated(directive.start)}",
            note,
            action=remove,
            **looks,
        )

    entries = [
        entry(
            each,
            each.reason,
            message={"do": "pick_directive", "id": each.id},
            pressed=each.id == draft.toolbox.directive,
        )
        for each in own
    ]
    for line in (line for line in _lines(draft) if line.side == side):
        unused = any(each.formation == line.formation for each in own)
        entries.append(
            entry(line, "A line of advance" + ", unused while the formation has directives" * unused + ".")
        )
    none = forms.text("None yet. Where there is no plan, the bot makes its own.")
    sides = None if draft.rules.carry_out else draft.option_buttons("side", draft.sides)
    return forms.section(
        f"{capital(possessive(draft.scenario.sides[side].name))} plan",
        sides,
        *(entries or [none]),
        folded=False,
    ) | {"key": "plan"}


def _expecting(draft: Draft) -> Data:
    scenario, side = draft.scenario, draft.toolbox.side
    groups: dict[str, list[Estimate]] = {}
    for estimate in (each for each in scenario.estimates if each.side == side):
        groups.setdefault(estimate.formation, []).append(estimate)

    def entry(name: str, estimates: list[Estimate]) -> Data:
        count, placed = sum(each.count for each in estimates), next((e for e in estimates if e.at), None)
        words = f"{count} unit{'s' * (count != 1)}"
        if placed and placed.at:
            words += (
                f", within {placed.radius} hexes {goal_name(draft.analysis.rules.setting, placed.at, 'of')}"
            )
        remove = forms.button("×", {"do": "drop_estimate", "formation": name}, title="Delete")
        return forms.entry(name or "Units", words, action=remove)

    enemys = sorted({unit.formation for unit in scenario.units.values() if unit.side != side})
    return forms.section(
        f"Expected by {as_subject(scenario.sides[side].name)}",
        forms.text("Its bot reckons with these enemies before it has seen them."),
        *(entry(name, estimates) for name, estimates in sorted(groups.items())),
        draft.option_field(
            "Unsure by", "error", "choice", choices=[(n, f"{n} hexes") for n in (0, 3, 6, 12)]
        ),
        forms.choice(
            "Expect",
            None,
            {"do": "expect"},
            [(None, "an enemy formation…"), *((n, n or "Units") for n in enemys)],
        ),
        folded=True,
    ) | {"key": "estimates"}


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox, side = draft.scenario, draft.toolbox, draft.toolbox.side
    match message:
        case m.PlanFor(value=name):
            members = scenario.chain.members(scenario.units.values(), side, name) if name is not None else []
            draft.select([unit.id for unit in members], name)
        case m.PickDirective(id=key):
            if picked := next((each for each in _own(draft) if each.id == key != toolbox.directive), None):
                members = scenario.chain.members(scenario.units.values(), side, picked.formation)
                draft.select(
                    list(picked.units) or [u.id for u in members], None if picked.units else picked.formation
                )
                toolbox.directive = key
            else:
                draft.select([])
        case d.CancelDirective(id=key):
            _delete(draft, key)
        case m.Delete():
            _delete(draft, toolbox.directive)
        case m.Expect(value=str(name)):
            with draft.undo.step("the estimate"):
                _forget(draft, name)
                scenario.expect_formation(side, name, error=toolbox.error)
        case m.DropEstimate(formation=name):
            with draft.undo.step("deleting the estimate"):
                _forget(draft, name)
        case d.DrawDirective(do="sketch", cells=cells):
            draft.directive_tool.sketch = cells
        case _:
            _use_tool(draft, message)


def _forget(draft: Draft, formation: str) -> None:
    gone = draft.toolbox.side, formation
    draft.scenario.estimates = [
        each for each in draft.scenario.estimates if (each.side, each.formation) != gone
    ]


def _delete(draft: Draft, key: str) -> None:
    scenario = draft.scenario
    with draft.undo.step("deleting the directive"):
        for line in (line for line in _lines(draft) if line.id == key):
            del scenario.plans[line.side][line.formation]
        scenario.directives = [each for each in scenario.directives if each.id != key]
        scenario.drop_idle_plans()


def _use_tool(draft: Draft, message: Message) -> None:
    tool, who, chosen, grid = (
        draft.directive_tool,
        _addressee(draft),
        _chosen(draft),
        draft.scenario.board.grid,
    )
    if who is None or not draft.rules.carry_out:
        raise BadInputError("Choose a formation in the Plan tab first.")
    _follow_chosen(draft)
    match message:
        case d.ChooseDirective(kind=kind):
            tool.choose(kind)
        case d.PickConditionHex():
            tool.picking = True
        case d.SetDirectiveOption(name=name):
            times = times_after(draft.analysis.rules, draft.scenario.start_time)
            earlier, events = [key for key, _ in _earlier(draft)], events_for(draft.analysis.rules, who.side)
            tool.set_option(name, forms.entered(message), times, earlier, events)
            if chosen and name in ("press", "reason"):
                _put(draft, chosen._replace(press=tool.options.press, reason=tool.options.reason))
            elif chosen and not tool.lacks_hex:
                _put(draft, chosen._replace(**tool.options.timing()))
        case d.DrawDirective(cells=cells) if cells and tool.picking:
            tool.pick(grid.hex(cells[-1]))
            if chosen:
                _put(draft, chosen._replace(**tool.options.timing()))
        case d.DrawDirective(cells=cells) if cells and tool.kind:
            drawn = tool.directive(who, grid, cells, _painter(draft))
            _put(
                draft,
                chosen._replace(kind=drawn.kind, line=drawn.line, to=drawn.to, via=drawn.via)
                if chosen
                else drawn,
            )
            tool.choose(None)


def _put(draft: Draft, directive: Directive) -> None:
    """Add a directive to the plan, or put it in the place of the one with its id."""
    scenario = draft.scenario
    index = next(
        (i for i, each in enumerate(scenario.directives) if each.id == directive.id), len(scenario.directives)
    )
    with draft.undo.step("the directive"):
        scenario.directives, later = scenario.directives[:index], scenario.directives[index + 1 :]
        scenario.add_directive(directive.side, directive.formation, directive.kind, **directive.arguments())
        scenario.directives = scenario.directives + later
