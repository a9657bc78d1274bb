"""The Sites tab: objectives, forts, sources of supply and zones."""

from collections.abc import Callable
from typing import Any

from lab.base.errors import BadInputError
from lab.base.words import as_subject
from lab.draw.frame import date_text
from lab.scenario.setting import Site
from lab.seats import forms, inspector
from lab.seats.editor import chain
from lab.seats.editor.draft import Draft
from lab.seats.forms import Data
from lab.seats.messages import editor as m
from lab.seats.messages.base import Message
from lab.seats.messages.page import Click

# Each site's label, and what it is to the side that it is placed for.
_SITES = {
    "objective": ("Objective", "an objective that {side} must take"),
    "fort": ("Fort", "a fort of {side}"),
    "depot": ("Depot", "a depot that {side} holds at the start"),
    "supply": ("Supply source", "a source of supply for {side}, besides its home edge"),
    "exit": ("Exit", "an exit by which {side} can leave the map"),
    "cut": ("Cut rail", "rail that is cut at the start"),
    "crossing": ("Crossing", "a bridge of {side} that the enemy can destroy"),
}


def _label(kind: str) -> str:
    return _SITES[kind][0] if kind in _SITES else forms.title(kind)


def sections(draft: Draft) -> list[Data]:
    toolbox, scenario, grid = draft.toolbox, draft.scenario, draft.scenario.board.grid
    palette = [
        draft.tool_button(
            _label(kind), "site", kind, swatch="bridge" if kind == "crossing" else kind, side=toolbox.side
        )
        for kind in draft.rules.site_kinds
    ]
    here = [(i, site) for i, site in enumerate(scenario.sites) if grid.cell(site.at) == toolbox.cell]
    rows = [
        forms.button(
            _summary(draft, site),
            {"do": "select", "units": [], "at": grid.cell(site.at)},
            pressed=grid.cell(site.at) == toolbox.cell,
            wrap=True,
            aside=site.contingent or site.formation or (scenario.sides[site.side].name if site.side else ""),
            reveal=grid.cell(site.at),
        )
        for site in scenario.sites
    ]
    return [
        forms.section(
            "New sites",
            draft.option_buttons("side", draft.sides),
            forms.buttons(*palette, layout="palette"),
            draft.ally_field() if (toolbox.tool, toolbox.kind) == ("site", "supply") else None,
            forms.text("An objective goes to the side that must take it, not to its defender."),
        ),
        *(_form(draft, index, site) for index, site in here),
        _zones(draft),
        *([forms.section("On the map", forms.buttons(*rows, layout="list"), folded=False)] if rows else []),
    ]


def _summary(draft: Draft, site: Site) -> str:
    grid, calendar = draft.scenario.board.grid, draft.scenario.calendar
    parts = [_label(site.kind), site.name or grid.label(grid.cell(site.at))]
    parts += [f"worth {site.value}"] * (site.value != 1)
    if site.deadline:
        time = calendar and date_text(calendar.date(site.deadline))
        parts.append(f"by {time or draft.analysis.rules.clock(site.deadline)}")
    return " · ".join(parts)


def hex_section(draft: Draft, cell: int) -> Data:
    about = inspector.of_hex(draft.analysis.view(None), cell)
    facts = {"type": "facts", "facts": about["facts"]}
    return forms.section(about["title"], forms.text(about["subtitle"]), facts) | {"key": "hex"}


def _form(draft: Draft, index: int, site: Site) -> Data:
    def about(name: str) -> Data:
        return {"do": "set_site", "index": index, "name": name}

    label = "Taken by" if site.kind == "objective" else "Side"
    bars = [
        forms.button(
            forms.title(kind),
            {**about("bars"), "value": sorted({*site.bars} ^ {kind})},
            pressed=kind in site.bars,
        )
        for kind in draft.rules.kinds
    ]
    board, allies = draft.scenario.board, draft.allies(site.side)
    return forms.section(
        f"{_label(site.kind)} at {board.describe(board.grid.cell(site.at))}",
        forms.field("Name", site.name, about("name")),
        forms.choice(label, site.side, about("side"), [*draft.sides, (None, "neither")]),
        *(_terms(draft, site, about) if site.kind == "objective" else ()),
        forms.choice("Feeds", site.contingent, about("contingent"), [("", "the side"), *allies])
        if site.kind == "supply" and allies
        else None,
        *((forms.text("It cannot carry:"), forms.buttons(*bars)) if site.toward else ()),
        forms.field("Note", site.note, about("note"), "long"),
        forms.buttons(forms.button("Delete", {"do": "drop_site", "index": index})),
    ) | {"key": f"site {index}"}


def _terms(draft: Draft, site: Site, about: Callable[[str], Data]) -> list[Data]:
    tree = chain.tree(draft.scenario, str(site.side))
    troops = dict(draft.allies(site.side)) | {
        p[-1]: "\u2003" * (len(p) - 1) + p[-1] for p, _ in tree if p[-1]
    }
    # A formation that has gone is still shown.
    troops = {"": "any troops", **troops}
    troops.setdefault(site.formation, site.formation)
    return [
        forms.field("Value", site.value, about("value"), "number", note="It counts as so many objectives"),
        draft.time_field("Deadline", site.deadline, about("deadline"), "none"),
        forms.choice("With", site.formation, about("formation"), troops.items()),
        *_needed_to_win(draft, str(site.side)),
    ]


def _needed_to_win(draft: Draft, side: str) -> list[Data]:
    """For rules that are won by holding so many objectives, without which a value means nothing."""
    scenario, key = draft.scenario, f"objectives_to_hold.{side}"
    if key.partition(".")[0] not in scenario.params:
        return []
    total = sum(site.value for site in scenario.sites if (site.kind, site.side) == ("objective", side))
    note = f"The value that {as_subject(scenario.sides[side].name)} must hold at once, of {total} in all"
    message = {"do": "set_param", "name": key}
    return [forms.field("Needed to win", scenario.params[key], message, "number", note=note)]


def _changes(draft: Draft, site: Site, name: str, value: Any) -> Data:
    match name:
        case "side" if value != site.side:
            return {"side": value, "formation": "", "contingent": ""}
        case "deadline":
            return {name: draft.typed_time(value)}
        case "value":
            return {name: 1 if value is None else forms.within(forms.schemas(Site)[name], "Value", value)}
    return {name: value}


def zone_key(draft: Draft) -> str:
    return "/".join(filter(None, [draft.toolbox.side, draft.toolbox.zone]))


def _zones(draft: Draft) -> Data:
    sides, rows = draft.scenario.sides, []
    for key, hexes in sorted(draft.scenario.zones.items()):
        side, _, name = key.partition("/")
        message = {"do": "pick_zone", "side": side, "zone": name}
        held = draft.toolbox.tool == "zone" and key == zone_key(draft)
        label = f"{sides[side].name}: {name or 'set-up'}"
        rows.append(forms.button(label, message, pressed=held, aside=f"{len(hexes)} hexes"))
    held_items = (
        draft.option_buttons("erase", [(False, "Draw"), (True, "Erase")]),
        draft.brushes(),
        draft.option_field("Name", "zone", live=True, placeholder="none: the set-up zone"),
    )
    return forms.section(
        "Zones",
        forms.text(
            "A side sets up within its zone, or anywhere if it has none. Special rules use named zones."
        ),
        forms.buttons(draft.tool_button("Paint a zone", "zone", swatch="deployment")),
        *(held_items if draft.toolbox.tool == "zone" else ()),
        forms.buttons(*rows, layout="list"),
    )


def gesture(draft: Draft) -> tuple[str, str]:
    toolbox = draft.toolbox
    side = draft.scenario.sides[toolbox.side].name
    if toolbox.tool == "zone":
        return (
            "brush",
            f"Drag to {'erase' if toolbox.erase else 'paint'} the {toolbox.zone or 'set-up'} zone of {side}.",
        )
    if toolbox.kind == "supply" and draft.ally:
        return "", f"Click a hex for a source of supply that feeds {draft.ally} alone."
    what = _SITES[toolbox.kind][1].format(side=side) if toolbox.kind in _SITES else toolbox.kind
    return (
        ("edge", f"Click a hexside for {what}.")
        if toolbox.kind == "crossing"
        else ("", f"Click a hex for {what}.")
    )


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox, grid = draft.scenario, draft.toolbox, draft.scenario.board.grid
    match message:
        case m.PickZone(side=side, zone=zone):
            draft.check_side(side)
            toolbox.tool, toolbox.kind, toolbox.side, toolbox.zone = "zone", "", side, zone
        case m.Stroke(cells=cells) if toolbox.tool == "zone":
            stroke = grid.hex_set(grid.cover((cell, toolbox.brush) for cell in cells))
            with draft.undo.step("the zone"):
                old = scenario.zones.pop(zone_key(draft), frozenset())
                if hexes := old - stroke if toolbox.erase else old | stroke:
                    scenario.set_zone(toolbox.side, hexes, toolbox.zone)
        case m.Stroke(sides=[(a, b)]):
            with draft.undo.step("the crossing"):
                scenario.add_crossing(grid.hex(a), grid.hex(b), side=toolbox.side)
            toolbox.cell = a
        case Click(at=cell) if toolbox.tool == "site":
            _place(draft, cell)
        case m.SetSite(index=index, name=name) if index < len(scenario.sites):
            site = scenario.sites[index]
            with draft.undo.step(f"the site's {name}"):
                scenario.add_site(**site.model_dump() | _changes(draft, site, name, forms.entered(message)))
                scenario.sites[index] = scenario.sites.pop()
        case m.DropSite(index=index):
            with draft.undo.step("deleting the site"):
                del scenario.sites[index : index + 1]


def _place(draft: Draft, cell: int) -> None:
    scenario, toolbox, board = draft.scenario, draft.toolbox, draft.scenario.board
    at, side, toolbox.cell = board.grid.hex(cell), None if toolbox.kind == "cut" else toolbox.side, cell
    if toolbox.kind == "cut" and not any(cell in pair for pair in board.rail_links):
        raise BadInputError(f"There is no railway at {board.describe(cell)}.")
    ally = draft.ally if toolbox.kind == "supply" else ""
    if not any(
        (s.kind, s.at, s.side, s.contingent) == (toolbox.kind, at, side, ally) for s in scenario.sites
    ):
        place = board.describe(cell).rpartition(" (")[0]
        with draft.undo.step(f"the {_label(toolbox.kind).lower()}"):
            scenario.add_site(toolbox.kind, at, side=side, name=place[:200], contingent=ally)
