"""What each control does while a scenario is in the editor."""

from pathlib import Path

from lab.base.errors import unknown
from lab.board.hexes import Grid
from lab.draw.frame import overlay_types
from lab.draw.sheet import changing_parts, relief_parts, rules_sheet
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UMPIRE
from lab.seats import forms
from lab.seats.editor import (
    events,
    forces,
    ground,
    guide,
    imports,
    own_forms,
    own_types,
    places,
    plan,
    record,
    relief,
    rule_forms,
    story,
    waiting,
)
from lab.seats.editor.draft import Draft
from lab.seats.editor.scene import scene
from lab.seats.forms import Data
from lab.seats.messages import editor as m
from lab.seats.messages.base import Message
from lab.seats.messages.directives import DirectiveMessage, DrawDirective
from lab.seats.messages.events import EventMessage
from lab.seats.messages.guide import GuideEdit
from lab.seats.messages.menus import Upload
from lab.seats.messages.own_types import OwnMessage
from lab.seats.messages.page import Click, Drop, Grab, LookAs, Select, ShowOverlay
from lab.seats.messages.record import FactMessage
from lab.seats.screen import Screen

_TABS = {
    "story": story,
    "map": ground,
    "units": forces,
    "plan": plan,
    "events": events,
    "sites": places,
    "rules": rule_forms,
    "guide": guide,
}
_TOOLS = {
    **dict.fromkeys(("paint", "line", "label"), ground),
    **dict.fromkeys(("unit", "line_up"), forces),
    **dict.fromkeys(("site", "zone"), places),
    **dict.fromkeys(relief.TOOLS, relief),
    waiting.TOOL: waiting,
    events.HEX_TOOL: events,
    guide.HEX_TOOL: guide,
}
_MOST_LISTED = 300


class EditorScreen(Screen):
    def __init__(self, scenario: Scenario) -> None:
        self.subject, self.draft = scenario, Draft(scenario)
        self.say = self.draft.say
        self.draft.toolbox.tab = "units" if scenario.units else "map"
        if not scenario.units:
            self.say(
                "The map is ready. Place both sides under Units and an objective under Sites, then Try it."
            )
        self._viewer: str | None = None
        self._switched: dict[str, bool] = {}
        # Files of heights that wait for the rest of their upload.
        self._tiles: list[Path] = []

    @property
    def _overlays(self) -> list[str]:
        """Until the designer says otherwise, a map with no units is shown bare."""
        types, armed = overlay_types(self.draft.rules), bool(self.subject.units)
        return [each.name for each in types if self._switched.get(each.name, each.on and armed)]

    @property
    def grid(self) -> Grid:
        return self.subject.board.grid

    def mark_saved(self) -> None:
        self.draft.undo.mark_saved()

    @property
    def unsaved(self) -> bool:
        return self.draft.undo.unsaved

    @property
    def layout(self) -> object:
        board = self.subject.board
        return board.grid, self.subject.rules, board.credits

    def sheet(self) -> Data:
        return {**rules_sheet(self.draft.analysis.rules), "mode": "editor"}

    def frame(self) -> Data:
        draft, toolbox, underlay = self.draft, self.draft.toolbox, self.subject.underlay
        self._drop_lost_tool()
        problems = draft.analysis.problems
        printed = changing_parts(draft.analysis.rules) | relief_parts(self.subject.board)
        gesture, hint = _TOOLS[toolbox.tool].gesture(draft) if toolbox.tool else ("", "")
        reach = toolbox.brush if toolbox.tool in ("paint", "zone", *relief.TOOLS) else 0
        return {
            **{f"sheet.{name}": part for name, part in printed.items()},
            **scene(draft, self._overlays, self._viewer),
            "underlay": underlay and {"image": underlay.image, "extent": underlay.extent},
            "opacity": toolbox.opacity,
            "controls": {"overlays": self._overlays, "side": self._viewer or UMPIRE, "editing": True},
            "tool": plan.gesture(draft)
            or {"name": toolbox.tool, "gesture": gesture, "hint": hint, "reach": reach},
            "editor": {
                "name": self.subject.name,
                "tab": toolbox.tab,
                "cell": toolbox.cell,
                "directive": toolbox.directive,
                "opened": toolbox.opened,
                "imported": draft.imported and id(draft.imported.onto),
                "tabs": [*_TABS, "check"],
                "faults": [sum(p.blocks == blocks for p in problems) for blocks in (True, False)],
                "unsaved": self.unsaved,
                **draft.undo.frame(),
            },
            "form": self._sections(),
            "notice": self.say.data,
        }

    def _sections(self) -> list[Data]:
        draft, toolbox = self.draft, self.draft.toolbox
        if toolbox.opened:
            return own_forms.sections(draft, *toolbox.opened)
        if toolbox.tab == "check":
            return self._check()
        sections: list[Data] = _TABS[toolbox.tab].sections(draft)
        if toolbox.tab in ("map", "sites") and toolbox.cell is not None and not toolbox.tool:
            sections.insert(
                2 if toolbox.tab == "map" else len(sections), places.hex_section(draft, toolbox.cell)
            )
        return sections

    def _check(self) -> list[Data]:
        grid, sections = self.subject.board.grid, []
        for blocks, title in ((True, "These stop a game"), (False, "Worth a look")):
            found = [problem for problem in self.draft.analysis.problems if problem.blocks == blocks]
            cells = [grid.cell(problem.hex) if problem.hex else None for problem in found]
            rows = [
                forms.button(p.text, {"do": "select", "units": [], "at": cell}, reveal=cell, wrap=True)
                for p, cell in zip(found[:_MOST_LISTED], cells, strict=False)
            ]
            more = forms.text(f"And {len(found) - len(rows)} more.") if len(found) > len(rows) else None
            if rows:
                sections.append(forms.section(title, forms.buttons(*rows, layout="list"), more))
        return sections or [forms.section("Check", forms.text("Nothing is wrong. Press Try it to play."))]

    def revise(self, scenario: Scenario, label: str) -> None:
        with self.draft.undo.step(label):
            self.draft.replace_with(scenario)
        self.say("The changes are made. Undo takes them back.")

    def receive(self, path: Path, message: Upload) -> None:
        self.say("")
        if message.use != "heights":
            (ground if message.use == "scan" else imports).receive(self.draft, path)
        elif message.more:
            self._tiles.append(path)
        else:
            tiles, self._tiles = [*self._tiles, path], []
            relief.receive(self.draft, tiles)

    def act(self, message: Message) -> None:
        with self.draft.undo.entry(message):
            self._act(message)

    def _act(self, message: Message) -> None:
        draft, toolbox = self.draft, self.draft.toolbox
        self._drop_lost_tool()
        if self.say.data["text"]:
            self.say("")
        match message:
            case m.UndoOrRedo(do=way):
                grid = self.subject.board.grid
                draft.undo.go(back=way == "undo")
                toolbox.cell = toolbox.cell if grid == self.subject.board.grid else None
            case m.ShowTab(name=tab):
                toolbox.tab, toolbox.tool, toolbox.opened = tab, "", None
                draft.leave_directive()
                if tab == "plan" and draft.selection:
                    toolbox.side = draft.selection[0].side
            case m.ChooseTool(tool=tool, kind=kind):
                self._check_tool(tool, kind)
                toolbox.erase = toolbox.erase and tool == toolbox.tool
                toolbox.line_name = (
                    toolbox.line_name if toolbox.tool != "line" and tool == toolbox.tool else ""
                )
                toolbox.tool, toolbox.kind, toolbox.opened = tool, kind, None
                toolbox.units = [] if tool == "unit" else toolbox.units
            case m.PlanFor() | m.PickDirective() | m.Expect() | m.DropEstimate():
                plan.act(draft, message)
            case _ if isinstance(message, DirectiveMessage) or (
                isinstance(message, m.Delete) and toolbox.directive
            ):
                plan.act(draft, message)
            case Click(at=cell) if draft.directive_tool.in_hand:
                # From the keyboard.
                plan.act(draft, DrawDirective(do="draw", cells=[cell]))
            case m.Delete() | m.Copy() if toolbox.tab != "units" or toolbox.opened:
                # These come from keys too, and only the Units tab shows what they would act on.
                if draft.selection:
                    self.say(f"To {message.do} the selected units, open the Units tab.")
            case m.SetToolOption(name=option):
                draft.set_option(option, forms.entered(message))
                if option == "side" and toolbox.tab == "plan":
                    draft.select([])
            case ShowOverlay(name=name, on=on) if any(
                each.name == name for each in overlay_types(draft.rules)
            ):
                self._switched[name] = on
            case LookAs(side=side):
                if side != UMPIRE:
                    draft.check_side(side)
                self._viewer = None if side == UMPIRE else side
            case Select(units=units):
                self._select(units, message.at, message.formation)
            case Grab(unit=unit):
                # The unit that is dragged goes first, and a selection that holds it moves with it.
                others = [other for other in toolbox.units if other != unit] if unit in toolbox.units else []
                toolbox.units = [unit, *others]
            case Click() | m.Stroke() if toolbox.tool:
                _TOOLS[toolbox.tool].act(draft, message)
            case Click(at=cell, unit=unit, shift=shift):
                self._click(cell, unit, shift)
            case m.SetThreshold() | m.DropScan():
                ground.act(draft, message)
            case m.SetUnits() | Drop() | m.Copy() | m.Delete() | m.LiftUnits() | m.SetFormation():
                forces.act(draft, message)
            case m.SetImportTime() | m.CloseImport():
                imports.act(draft, message)
            case _ if isinstance(message, OwnMessage):
                own_types.act(draft, message)
            case m.PickZone() | m.SetSite() | m.DropSite():
                places.act(draft, message)
            case _ if isinstance(message, FactMessage):
                record.act(draft, message)
            case _ if isinstance(message, GuideEdit):
                guide.act(draft, message)
            case _ if isinstance(message, EventMessage):
                events.act(draft, message)
            case m.SetStory() | m.SetSide():
                story.act(draft, message)
            case _:
                rule_forms.act(draft, message)

    @property
    def _kinds(self) -> dict[str, tuple[str, ...]]:
        """What each tool can put down."""
        return {
            "paint": self.subject.board.terrain_names,
            "line": tuple(ground.LINES),
            "unit": self.subject.kinds,
            "site": self.draft.rules.site_kinds,
        }

    def _drop_lost_tool(self) -> None:
        """Undo or a notebook's cell can take away whatever is in hand, or open in a form."""
        draft, toolbox = self.draft, self.draft.toolbox
        if toolbox.kind not in self._kinds.get(toolbox.tool, [toolbox.kind]) or (
            toolbox.tool == waiting.TOOL and not waiting.among(draft, draft.selection)
        ):
            toolbox.tool = ""
        if toolbox.opened and toolbox.opened[1] >= len(own_types.records(self.subject, toolbox.opened[0])):
            toolbox.opened = None

    def _check_tool(self, tool: str, kind: str) -> None:
        kinds = self._kinds
        if tool and tool not in _TOOLS:
            raise unknown("tool", tool, _TOOLS)
        if tool in kinds and kind not in kinds[tool]:
            raise unknown("kind", kind, kinds[tool])

    def _select(self, units: list[str], cell: int | None, formation: str | None = None) -> None:
        draft, toolbox = self.draft, self.draft.toolbox
        draft.select(units, formation)
        toolbox.cell, toolbox.tool = cell, ""
        if toolbox.tab == "plan" and draft.selection:
            toolbox.side = draft.selection[0].side
        elif units:
            toolbox.tab = "units"
            if len(waiting.among(draft, draft.selection)) == len(draft.selection):
                toolbox.tool, toolbox.kind = waiting.TOOL, ""

    def _click(self, cell: int, unit: str | None, shift: bool) -> None:
        toolbox, where = self.draft.toolbox, self.subject.board.grid.hex(cell)
        has_site = any(site.at == where for site in self.subject.sites)
        if toolbox.tab == "plan" and not shift and (clicked := self.subject.units.get(unit or "")):
            chain = self.subject.chain
            members = chain.members(self.subject.units.values(), clicked.side, name := chain.of(clicked)[0])
            self._select([member.id for member in members], None, name)
        elif unit and not (has_site and toolbox.tab == "sites"):
            others = [other for other in toolbox.units if other != unit]
            self._select([unit] if not shift else others if unit in toolbox.units else [*others, unit], None)
        elif not shift:
            self._select([], cell)
            toolbox.tab = "sites" if has_site else toolbox.tab
