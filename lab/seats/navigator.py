"""Which screen, menu and dialog a seat has on show, and how one leads to another."""

from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from lab.base.errors import BadInputError, IllegalOrderError, collected_warnings
from lab.engine.game import Game
from lab.formats.lesson_file import load_lesson
from lab.lessons.lesson import Lesson
from lab.scenario.scenario import Scenario
from lab.seats import menus
from lab.seats.dialogs.base import Dialog
from lab.seats.dialogs.opening import open_dialog
from lab.seats.editor.screen import EditorScreen
from lab.seats.files import downloads, saves
from lab.seats.files.autosave import Autosave
from lab.seats.files.uploads import Uploads
from lab.seats.game.hot_seat import may_be_shared
from lab.seats.game.screen import GameScreen
from lab.seats.game.viewer import Viewer
from lab.seats.lesson.screen import LessonScreen
from lab.seats.messages import menus as m
from lab.seats.messages.atlas import OpenAtlas
from lab.seats.messages.base import DialogMessage, Message
from lab.seats.messages.room import OpenHosting
from lab.seats.messages.study import OpenStudy
from lab.seats.rights import Right, Role
from lab.seats.screen import Page, Screen
from lab.seats.subject import Subject, kind_name

_serials = count(1)


@dataclass
class _OpenDialog:
    name: str
    dialog: Dialog
    serial: int
    fault: str = ""

    def frame(self) -> dict[str, Any]:
        return {"name": self.name, "serial": self.serial, "fault": self.fault, "data": self.dialog.frame()}


@dataclass
class _OpenScreen:
    """A screen, and the dialog that is open over it."""

    subject: Subject
    screen: Screen
    over: _OpenDialog | None = None
    # Just made, so that no file holds it although it has not been edited.
    new: bool = False

    @property
    def unsaved(self) -> bool:
        return self.new or self.screen.unsaved

    def called(self, beside: Subject) -> str:
        kind = kind_name(self.subject).replace("scenario", "editor")
        return "results" if self.over else f"other {kind}" if type(beside) is type(self.subject) else kind

    def close_dialog(self) -> None:
        if self.over:
            self.over.dialog.release()
        self.over = None


class Navigator:
    """It is the `DialogOwner` of the seat's dialogs."""

    def __init__(self, page: Page, subject: Subject, role: Role, *, hot_seat: bool, at_home: bool) -> None:
        if at_home:
            role.require(Right.FILES)
        self._page, self._uploads, self._autosave = page, Uploads(), Autosave()
        self._role = role
        self._front = self._screen_for(subject, hot_seat)
        # A seat that may choose its side lets each later game suggest one.
        self._role = replace(role, side=None, formation=None) if role.may(Right.SEE_ALL) else role
        # What the one on show was made from, such as the editor behind a trial game. Back swaps the two.
        self._behind: _OpenScreen | None = None
        # An editor that two other screens have come in front of. The start page leads back to it.
        self._parked: _OpenScreen | None = None
        self._told = ""
        self._menu: dict[str, Any] | None = None
        self._home = menus.home() if at_home else None
        if isinstance(subject, Game) and len(subject.history.moments) == 1 and role.may(Right.FILES):
            earlier = (work.title for work in self._autosave.recovered() if work.kind == "game")
            if title := next((t for t in earlier if t.startswith(f"{subject.scenario.name}, ")), None):
                self.screen.say(f"This is a new game. To go on with {title}, see Home ▸ Autosaved work.")
        self.screen.enter()

    @property
    def subject(self) -> Subject:
        return self._front.subject

    @property
    def screen(self) -> Screen:
        return self._front.screen

    @property
    def viewer(self) -> Viewer | None:
        return self.screen.viewer if isinstance(self.screen, GameScreen) else None

    @property
    def layout(self) -> object:
        """When this changes, the page is built anew."""
        return self.screen, self.screen.layout

    def refresh(self) -> None:
        self._page.refresh()

    def download(self, name: str, content: bytes) -> None:
        self._page.download(name, content)

    def open(self, subject: Subject, *, keep: bool = False) -> None:
        self._switch_to(subject, keep=keep)
        if isinstance(self.screen, EditorScreen):
            self.screen.draft.undo.mark_unsaved()
        self.refresh()

    def revise(self, scenario: Scenario, label: str) -> None:
        if not isinstance(self.screen, EditorScreen):
            self.open(scenario, keep=True)
            return
        self.screen.revise(scenario, label)
        self._front.close_dialog()
        self.refresh()

    def autosave(self) -> None:
        if self._role.may(Right.FILES) and self._front.unsaved:
            self._autosave.touch(self.subject)
        if self._autosave.fault not in ("", self._told):
            self._told = self._autosave.fault
            self.screen.say(f"Autosave is not working. {self._told}", refusal=True)

    def sheet(self) -> dict[str, Any]:
        exports = {"exports": downloads.offered(self.subject), "pictures": downloads.framed(self.subject)}
        return self.screen.sheet() | exports

    def frame(self) -> dict[str, Any]:
        over, screens = self._front.over, filter(None, (self._front, self._behind, self._parked))
        unsaved = {"unsaved": bool(self._menu or self._home) and any(s.unsaved for s in screens)}
        return {
            **self.screen.frame(),
            "menu": self._menu and self._menu | unsaved,
            "home": self._home and self._home | unsaved | {"parked": bool(self._parked)},
            "dialog": over and over.frame(),
            "back": self._behind and f"Back to the {self._behind.called(self.subject)}",
        }

    def complain(self, text: str) -> None:
        if self._front.over:
            self._front.over.fault = text
        elif self._menu:
            self._menu = self._menu | {"fault": text, "faults": next(_serials)}
        elif self._home:
            self._home = self._home | {"fault": text}
        else:
            self.screen.say(text, refusal=True)

    def act(self, message: Message, content: bytes) -> None:
        """`content` is the piece of a file that came with the message."""
        screen, over = self.screen, self._front.over
        if over:
            over.fault = ""
        match message:
            case m.Upload():
                if path := self._uploads.take(message, content):
                    self._receive(path, message)
            case DialogMessage():
                if over:
                    over.dialog.act(message)
            case OpenAtlas() | OpenStudy() | OpenHosting() | m.OpenMenu() | m.OpenHome() | m.CloseMenu():
                self._cover(message)
            case m.Save(name=name):
                self._menu = self._menu and self._menu | {"typed": name}
                path = saves.save(self.subject, name, replace=message.replace)
                screen.mark_saved()
                self._front.new = False
                screen.say(f"Saved as {path.name}.")
                self._menu = None
            case m.Export():
                self._export(message)
            case m.Back():
                if self._behind:
                    self._leave_front()
                    self._front, self._behind = self._behind, self._front
                    self.screen.enter()
            case m.BackToEditor():
                if self._parked:
                    self._bring_forward(self._parked, self._front)
            case _:
                self._go_elsewhere(message)

    def _export(self, message: m.Export) -> None:
        viewer = self.viewer
        if viewer and viewer.behind_curtain:
            raise IllegalOrderError("An export shows what one side knows. Show your map first.")
        side = viewer.side if viewer else None
        with collected_warnings() as notes:
            name, content = downloads.made(self.subject, message, side)
        self.download(name, content)
        limit = f", with only what {viewer.title} knew" if viewer and side else ""
        self.screen.say("\n".join([f"Exported {name}{limit}.", *notes]))
        self._menu = None

    def _cover(self, message: Message) -> None:
        """Open or close whatever lies over the map."""
        if not isinstance(message, m.CloseMenu):
            self.screen.interrupt()
            self._autosave.flush()
        menu = menus.menu(self.subject, message.scenario) if isinstance(message, m.OpenMenu) else None
        over = None
        if isinstance(message, OpenAtlas | OpenStudy | OpenHosting):
            over = _OpenDialog(message.name, open_dialog(self, message), next(_serials))
        self._front.close_dialog()
        self._front.over = over
        self._menu, self._home = menu, menus.home() if isinstance(message, m.OpenHome) else None

    def _go_elsewhere(self, message: Message) -> None:
        screen, subject, viewer = self.screen, self.subject, self.viewer
        match message:
            case m.NewGame(scenario=name):
                game = menus.new_game(subject, message)
                # A game that is started again leads back to where the first one did.
                origin = None if name else self._behind if isinstance(subject, Game) else self._front
                self._bring_forward(self._screen_for(game, message.hot_seat), origin)
            case m.OpenEditor(scenario=name):
                if viewer and not name:
                    # The editor shows both sides' forces.
                    self._role.require(Right.SEE_ALL)
                    viewer.refuse_if_two_players()
                self._switch_to(menus.scenario_of(subject, name), keep=not name)
            case m.OpenLesson(name=name):
                self._switch_to(load_lesson(menus.shipped_name("lesson", name)))
            case m.OpenFile(name=name):
                self._open(saves.saved_path(name))
            case m.Recover(name=name):
                self._open(saves.recovered_path(name))
                if isinstance(self.screen, EditorScreen):
                    self.screen.draft.undo.mark_unsaved()
            case m.TakeCommand() if isinstance(screen, LessonScreen):
                self._switch_to(screen.lesson.take_command(screen.index), keep=True)
            case m.MakeLesson() if not isinstance(subject, Lesson):
                self._make_lesson(subject)
            case _:
                if any(cell >= screen.grid.size for cell in message.named_cells()):
                    raise BadInputError("That is off the board.")
                screen.act(message)

    def _make_lesson(self, subject: Game | Scenario) -> None:
        if self.viewer:
            self._role.require(Right.SEE_ALL)
            self.viewer.refuse_if_two_players()
        if isinstance(subject, Game):
            lesson = Lesson.from_game(subject, side=self.viewer.side if self.viewer else None)
        else:
            lesson = Lesson.from_scenario(subject)
        self._bring_forward(_OpenScreen(lesson, LessonScreen(lesson, editing=True), new=True), self._front)

    def _receive(self, path: Path, message: m.Upload) -> None:
        if message.to:
            if self._front.over:
                self._front.over.dialog.receive(path, message)
        elif message.use is None:
            self._open(path)
        elif isinstance(self.screen, EditorScreen):
            self.screen.receive(path, message)

    def _open(self, path: Path) -> None:
        with collected_warnings() as notes:
            subject = saves.load(path)
        # Where a save does not say who played, both players may be watching.
        hot_seat = isinstance(subject, Game) and not subject.history.seat and may_be_shared(subject)
        self._switch_to(subject, hot_seat)
        if notes:
            self.screen.say("\n".join(notes))

    def _screen_for(self, subject: Subject, hot_seat: bool) -> _OpenScreen:
        if isinstance(subject, Lesson):
            return _OpenScreen(subject, LessonScreen(subject))
        if isinstance(subject, Scenario):
            # In the editor even a click changes the scenario.
            self._role.require(Right.DESIGN)
            return _OpenScreen(subject, EditorScreen(subject))
        return _OpenScreen(subject, GameScreen(Viewer(subject, self._role, hot_seat=hot_seat), self._page))

    def _switch_to(self, subject: Subject, hot_seat: bool = False, *, keep: bool = False) -> None:
        self._bring_forward(self._screen_for(subject, hot_seat), self._front if keep else None)

    def _leave_front(self) -> None:
        self.screen.leave()
        self.screen.say("")
        self._autosave.flush()

    def _bring_forward(self, new: _OpenScreen, origin: _OpenScreen | None) -> None:
        """Back will lead to `origin`."""
        others = [each for each in (self._front, self._behind, self._parked) if each and each is not new]
        self._leave_front()
        # The editor, with its history, stays open until another scenario takes its place.
        editors = [each for each in others if isinstance(each.subject, Scenario)]
        editor = editors[0] if editors and not isinstance(new.subject, Scenario) else None
        self._behind = origin or (editor if editor and _is_trial(new.subject, editor.subject) else None)
        self._parked = None if editor is self._behind else editor
        self._front, self._menu, self._home = new, None, None
        for each in others:
            if each is not self._behind and each is not self._parked:
                each.close_dialog()
        self.screen.enter()

    def close(self) -> None:
        self.screen.leave()
        for each in filter(None, (self._front, self._behind, self._parked)):
            each.close_dialog()
        self._autosave.close()
        self._uploads.close()


def _is_trial(game: Subject, edited: Subject) -> bool:
    return isinstance(game, Game) and isinstance(edited, Scenario) and game.scenario.board is edited.board
