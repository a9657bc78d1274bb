"""What each control does while a game is on show."""

from collections.abc import Collection
from typing import Any

from lab.base.errors import IllegalOrderError, unknown
from lab.board.hexes import Grid
from lab.draw.record import with_record_overlay
from lab.draw.sheet import rules_sheet
from lab.seats.game.clock import FASTEST, clock_of
from lab.seats.game.debrief import Debrief
from lab.seats.game.review import Review
from lab.seats.game.umpire_tools import UmpireTools
from lab.seats.game.viewer import Viewer
from lab.seats.messages import directives
from lab.seats.messages import game as m
from lab.seats.messages.base import Message
from lab.seats.messages.classroom import ChooseCommander, ExportDebrief
from lab.seats.messages.guide import PassGuideStep, ShowGuide
from lab.seats.messages.page import Click, Drop, Grab, LookAs, Point, Select, ShowOverlay
from lab.seats.messages.story import ShowStory
from lab.seats.rights import Right
from lab.seats.screen import Page, Screen

_NO_REVIEW: dict[str, Any] = {
    "timeline": None,
    "marks": [],
    "branches": None,
    "bookmarks": [],
    "ghosts": None,
    "charts": {},
    "turningPoints": [],
}


class GameScreen(Screen):
    def __init__(self, viewer: Viewer, page: Page) -> None:
        self.viewer, self.game, self.say = viewer, viewer.game, viewer.say
        self.clock = clock_of(viewer.game)
        self._page = page
        self._review, self._umpire = Review(viewer, self.clock), UmpireTools(viewer.game)
        self.debrief = Debrief(viewer)
        self.mark_saved()

    def enter(self) -> None:
        self.clock.join(self.viewer, self._page)

    def interrupt(self) -> None:
        """Other seats play on while this one reads or opens a menu."""
        if self.clock.is_alone(self.viewer):
            self.clock.pause()

    def leave(self) -> None:
        self.clock.leave(self.viewer)

    @property
    def grid(self) -> Grid:
        return self.game.scenario.board.grid

    def _progress(self) -> object:
        history = self.game.history
        lengths = {name: len(branch.moments) for name, branch in history.branches.items()}
        return lengths, list(history.bookmarks), self.layout

    @property
    def layout(self) -> object:
        """Each of two players gets a new page, which holds nothing that the other typed or opened."""
        return self.viewer.hot_seat and self.viewer.hot_seat.player, self.viewer.may_see_record

    def mark_saved(self) -> None:
        self._saved = self._progress()

    @property
    def unsaved(self) -> bool:
        return self._saved != self._progress()

    def sheet(self) -> dict[str, Any]:
        rules = self.game.rules
        sheet = rules_sheet(rules)
        return {
            **(with_record_overlay(sheet, self.game.scenario) if self.viewer.may_see_record else sheet),
            "mode": "game",
            "mapOnly": not self.game.scenario.units,
            "fastest": FASTEST,
            "kinds": rules.kinds,
            "cutsRail": "cut" in rules.site_kinds,
            "classroom": {"debrief": True} if self.debrief.is_open else None,
        }

    def frame(self) -> dict[str, Any]:
        viewer, umpire = self.viewer, self._umpire
        if viewer.side is not None or self.clock.running:
            umpire.tool = None
        edits = viewer.role.may(Right.EDIT_GAME) and not (viewer.side or viewer.two_players)
        parts = viewer.frame()
        return {
            **parts,
            **self._review_parts(),
            **self.debrief.parts(),
            "controls": {**parts["controls"], "speed": self.clock.speed},
            "running": self.clock.running,
            "guide": viewer.guide.frame(viewer.side, running=self.clock.running),
            "umpire": {"tool": umpire.tool, "side": umpire.side, "kind": umpire.kind} if edits else None,
        }

    def _review_parts(self) -> dict[str, Any]:
        """Two players at one screen get no timeline, but each can open the fights that he knows of."""
        if not self.viewer.two_players:
            return self._review.parts()
        return {**_NO_REVIEW, **self._review.story_parts(hidden=self.viewer.behind_curtain)}

    def act(self, message: Message) -> None:
        sender, serial = self.viewer.selection.sender, self.say.data["serial"]
        try:
            self._act(message)
        finally:
            note = sender.take_note()
        if note:
            said = self.say.data["text"] if self.say.data["serial"] != serial else ""
            self.say(f"{said} {note}".strip(), bool(said) and self.say.data["refusal"])

    def _act(self, message: Message) -> None:
        viewer, rules = self.viewer, self.game.rules
        match message:
            case m.HandOver():
                viewer.hand_over()
            case m.SitDown():
                if viewer.hot_seat:
                    viewer.hot_seat.curtain = False
            case m.Play() | m.PlayToCombat() | m.Pause() | m.Step() | m.StepPhase() | m.SetSpeed():
                self._work_clock(message)
            case _ if viewer.behind_curtain:
                # Keys still reach the map, where they would act for the next player.
                pass
            case m.SetAlert(name=name, on=on):
                _switch(viewer.alerts, name, rules.alerts, "alert", on=on)
            case ShowOverlay(name=name, on=on):
                _switch(viewer.overlays, name, viewer.overlay_names, "overlay", on=on)
            case m.Delegate(side=side, formation=formation, on=on):
                viewer.delegate(side, formation, on=on)
            case PassGuideStep() | ShowGuide():
                viewer.guide.act(message)
            case m.FindInLog(text=text):
                viewer.log.search = text.strip().casefold()
            case m.GoToPresent():
                viewer.cursor.go_to_present()
            case LookAs(side=side):
                viewer.look_as(side)
            case ChooseCommander(commander=commander, own_map=own_map):
                self.debrief.choose(commander, own_map=own_map)
            case ExportDebrief():
                self.debrief.export(self._page, self.clock.loop)
            case m.ChooseUmpireTool():
                self._choose_umpire_tool(message)
            case directives.Advise(step=step):
                viewer.refuse_if_read_only()
                self.interrupt()
                viewer.advice.act(viewer.view(), step)
            case _ if isinstance(message, directives.DirectiveMessage | directives.Rejoin):
                viewer.refuse_if_read_only()
                viewer.command.act(viewer.view(), message)
            case Select() | Click() | Point() | Grab() | Drop() | m.PressOrder() | m.AskWhy():
                self._act_on_map(message)
            case _:
                self._look_back(message)

    def _work_clock(self, message: Message) -> None:
        viewer, clock = self.viewer, self.clock
        try:
            match message:
                case m.SetSpeed(speed=speed):
                    clock.speed = min(max(1, speed), FASTEST)
                case m.Pause():
                    clock.pause()
                case m.Play() | m.PlayToCombat():
                    viewer.refuse_if_two_players()
                    viewer.cursor.go_to_present()
                    self.say("")
                    clock.play(viewer, to_combat=isinstance(message, m.PlayToCombat))
                case _:
                    viewer.refuse_if_two_players()
                    viewer.cursor.go_to_present()
                    clock.pause()
                    (self.game.step if isinstance(message, m.Step) else viewer.step_phase)()
        finally:
            clock.refresh_pages(but=viewer)

    def _choose_umpire_tool(self, message: m.ChooseUmpireTool) -> None:
        if self.viewer.side is not None:
            raise IllegalOrderError("Look as the umpire first.")
        self._umpire.choose(message.tool, message.side, message.kind)
        self.viewer.selection.select([])
        self.clock.pause()
        self.clock.refresh_pages(but=self.viewer)

    def _act_on_map(self, message: Message) -> None:
        viewer, selection = self.viewer, self.viewer.selection
        editing = self._umpire.tool is not None
        match message:
            case Select(units=units, at=cell, formation=formation):
                selection.select(units, cell, formation)
            case Click(at=cell) if selection.directive_tool.in_hand:
                # From the keyboard.
                viewer.command.act(viewer.view(), directives.DrawDirective(do="draw", cells=[cell]))
            case Click(at=cell, unit=unit) if editing:
                viewer.refuse_if_read_only()
                self._umpire.use(cell, unit)
            case Click(at=cell, unit=unit, shift=shift):
                selection.click(viewer.view(), cell, unit, shift=shift)
            case Point(at=cell) if not editing:
                selection.pointer = cell
            case Grab(unit=unit):
                selection.grab(unit)
            case Drop(at=cell) if editing:
                dragged = next(iter(selection.selected), None)
                selection.select([])
                viewer.refuse_if_read_only()
                self._umpire.use(cell, dragged)
            case Drop(at=cell):
                selection.drop(viewer.view(), cell)
            case m.PressOrder(name=name, choice=choice):
                selection.press(viewer.view(), name, choice)
            case m.AskWhy(question=question):
                selection.question = None if selection.question == question else question

    def _look_back(self, message: Message) -> None:
        if not isinstance(message, m.ShowCharts | m.ShowEngagement | m.ShowFightAt | ShowStory):
            self.viewer.refuse_if_two_players()
        if not isinstance(message, m.ShowCharts | m.Compare | m.AddBookmark | ShowStory):
            self.interrupt()
        self._review.act(message)


def _switch(switches: set[str], name: str, known: Collection[str], what: str, *, on: bool) -> None:
    if name not in known:
        raise unknown(what, name, known)
    (switches.add if on else switches.discard)(name)
