"""The lab: a Leaflet map, and whichever game or lesson is on show."""

import tempfile
from pathlib import Path
from typing import Any

import ipyleaflet
import ipywidgets

from lab.core.errors import BadInputError, LabError
from lab.core.game import Game
from lab.core.lesson import Lesson, load_lesson
from lab.core.limits import MAX_FILE_BYTES, MAX_LAYER_BYTES
from lab.core.scenario import Scenario
from lab.export.formats import FORMATS, exported
from lab.ui import shelf
from lab.ui.channel import Channel
from lab.ui.desk import Desk
from lab.ui.dialogs import Dialog, Subject, open_dialog
from lab.ui.game_screen import GameScreen
from lab.ui.lesson_screen import LessonScreen

# Fetched only while the user has one of them switched on.
TILES = {
    "OpenStreetMap": ("https://tile.openstreetmap.org/{z}/{x}/{y}.png", "© OpenStreetMap contributors"),
    "OpenTopoMap": (
        "https://a.tile.opentopomap.org/{z}/{x}/{y}.png",
        "© OpenStreetMap contributors, SRTM; style © OpenTopoMap (CC BY-SA)",
    ),
}


class Lab(ipywidgets.Box):  # type: ignore[misc]
    """`game` or `lesson` is what is on show. `map` is an `ipyleaflet.Map`, which takes layers of your own."""

    def __init__(
        self,
        subject: Game | Lesson,
        side: str | None = None,
        *,
        hot_seat: bool = False,
        at_home: bool = False,
    ) -> None:
        self._tiles: Any = None
        self._menu: dict[str, Any] | None = None
        self._home = shelf.home() if at_home else None
        self._upload = bytearray()
        self._uploads = tempfile.TemporaryDirectory()
        self._dialog: Dialog | None = None
        self._dialog_shown: dict[str, Any] = {"serial": 0}
        self._screen = self._screen_for(subject, side, hot_seat)
        # The lesson from which the game on show was started, or the game from which the lesson was made.
        self._behind: GameScreen | LessonScreen | None = None
        # The page swaps `style` for the other two, so a style of its own would be left open.
        cursor = ipyleaflet.MapStyle()
        self.map = ipyleaflet.Map(
            style=cursor,
            default_style=cursor,
            layers=(),
            min_zoom=2,
            max_zoom=20,
            zoom_snap=0.25,
            zoom_delta=0.5,
            zoom_animation_threshold=0,
            scroll_wheel_zoom=True,
            double_click_zoom=False,
            box_zoom=False,
            zoom_control=False,
            attribution_control=False,
        )
        self._channel = Channel(self.map.model_id, self._sheet, self._frame, self.handle)
        super().__init__([self.map, self._channel])
        self.add_class("sl-lab")

    @property
    def game(self) -> Game | None:
        return self._screen.game if isinstance(self._screen, GameScreen) else None

    @property
    def lesson(self) -> Lesson | None:
        return self._screen.lesson if isinstance(self._screen, LessonScreen) else None

    @property
    def _subject(self) -> Game | Lesson:
        return self._screen.game if isinstance(self._screen, GameScreen) else self._screen.lesson

    @property
    def subject(self) -> Subject:
        return self._subject

    def refresh(self) -> None:
        self._refresh()

    def download(self, name: str, content: bytes) -> None:
        self._channel.download(name, content)

    def open(self, subject: Subject, *, keep: bool = False) -> None:
        self._dialog = None
        self._switch_to(Game(subject) if isinstance(subject, Scenario) else subject, keep=keep)
        self._channel.start_over()

    def revise(self, scenario: Scenario, label: str) -> None:
        self.open(scenario)

    async def painted(self) -> bool:
        """Show the game as it is now, at the pace that the browser can take. False if no page answers."""
        return await self._channel.paint()

    def _refresh(self) -> None:
        self._channel.refresh()

    def _screen_for(
        self, subject: Game | Lesson, side: str | None, hot_seat: bool
    ) -> GameScreen | LessonScreen:
        if isinstance(subject, Lesson):
            return LessonScreen(subject)
        return GameScreen(Desk(subject, side, hot_seat=hot_seat), self.painted, self._refresh)

    def _sheet(self) -> dict[str, Any]:
        suffixes = list(FORMATS) if self.game else [".html"]
        return {
            **self._screen.sheet(),
            "tiles": list(TILES),
            "exports": [(s, FORMATS[s][0]) for s in suffixes],
        }

    def _frame(self) -> dict[str, Any]:
        tiles = self._tiles.name if self._tiles else ""
        unsaved = {"unsaved": any(screen.unsaved for screen in (self._screen, self._behind) if screen)}
        return {
            **self._screen.frame(),
            "tiles": {"name": tiles, "credit": TILES[tiles][1] if tiles else ""},
            "menu": self._menu and self._menu | unsaved,
            "home": self._home and self._home | unsaved,
            "dialog": self._dialog and {**self._dialog_shown, "data": self._dialog.frame()},
            "back": self._behind and ("Back to the game" if self.lesson else "Back to the lesson"),
        }

    def handle(self, message: dict[str, Any]) -> None:
        """Do what a control asks. A mistake becomes a notice on the map."""
        before = self._showing()
        try:
            self._act(message)
        except LabError as error:
            if self._dialog:
                self._dialog_shown["fault"] = str(error)
            else:
                self._screen.say(str(error), refusal=True)
        if before == self._showing():
            self._refresh()
        else:
            self._channel.start_over()

    def _showing(self) -> object:
        return self._screen, self._screen.step.map if isinstance(self._screen, LessonScreen) else None

    def _act(self, message: dict[str, Any]) -> None:
        screen = self._screen
        self._dialog_shown["fault"] = ""
        match message:
            case {"do": "upload", "to": "dialog", "name": name} if self._dialog:
                if message["size"] > MAX_LAYER_BYTES:
                    raise BadInputError(f"{name} is larger than the limit of {MAX_LAYER_BYTES // 10**6} MB.")
                path = Path(self._uploads.name) / shelf.safe_name(name)
                with path.open("wb" if message["first"] else "ab") as file:
                    file.write(message.get("bytes", b""))
                if message["last"]:
                    self._dialog.receive(path, message)
            case {"to": "dialog"}:
                if self._dialog:
                    self._dialog.act(message)
            case {"do": "dialog", "name": name}:
                screen.act({"do": "pause"})
                self._dialog, self._menu, self._home = open_dialog(self, message), None, None
                self._dialog_shown = {"serial": self._dialog_shown["serial"] + 1, "name": name, "fault": ""}
            case {"do": "tiles", "name": name}:
                self._show_tiles(name)
            case {"do": "menu", "scenario": scenario}:
                screen.act({"do": "pause"})
                self._menu, self._home = shelf.menu(self._subject, scenario), None
            case {"do": "home"}:
                screen.act({"do": "pause"})
                self._menu, self._home = None, shelf.home()
            case {"do": "close_menu"}:
                if self._dialog:
                    self._dialog.release()
                self._menu = self._home = self._dialog = None
            case {"do": "new", "scenario": name, "humans": humans, "seed": seed, "variants": variants}:
                self._switch_to(shelf.start(self._subject, name, humans, seed, variants), message["hotSeat"])
            case {"do": "lesson", "name": name}:
                self._switch_to(load_lesson(name))
            case {"do": "open", "name": name}:
                self._open(shelf.saved_path(name))
            case {"do": "upload", "name": name, "first": first, "last": last}:
                self._receive(name, message.get("bytes", b""), first, last)
            case {"do": "save", "name": name, "replace": replace}:
                path = shelf.save(self._subject, name, replace=replace)
                screen.mark_saved()
                screen.say(f"Saved as {path.name}.")
                self._menu = None
            case {"do": "export", "suffix": suffix}:
                self._export(suffix)
            case {"do": "take_command"} if isinstance(screen, LessonScreen):
                self._switch_to(screen.lesson.take_command(screen.index), keep=True)
            case {"do": "make_lesson"} if isinstance(screen, GameScreen):
                screen.desk.refuse_if_shared()
                self._switch_to(Lesson.from_game(screen.game), keep=True)
                self._screen.act({"do": "edit", "on": True})
            case {"do": "back"} if self._behind:
                screen.act({"do": "pause"})
                # Nothing is thrown away: the same button leads back again.
                self._screen, self._behind = self._behind, screen
            case _:
                screen.act(message)

    def _export(self, suffix: str) -> None:
        screen, side = self._screen, None
        if isinstance(screen, GameScreen):
            side = screen.desk.side
        name = "-".join(filter(None, [shelf.stem(self._subject), side])) + suffix
        self._channel.download(name, exported(self._subject, name, side))
        screen.say(f"Exported {name}" + f", with only what {side} knew" * bool(side) + ".")
        self._menu = None

    def _receive(self, name: str, piece: bytes, first: bool, last: bool) -> None:
        """A file comes in pieces, because Jupyter drops a message of more than 10 MB."""
        if first:
            self._upload.clear()
        if len(self._upload) + len(piece) > MAX_FILE_BYTES:
            raise BadInputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        self._upload += piece
        if last:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / shelf.safe_name(name)
                path.write_bytes(self._upload)
                self._upload.clear()
                self._open(path)

    def _open(self, path: Path) -> None:
        subject = shelf.load(path)
        # Both players may be watching, so a game of turns without bots opens behind the curtain.
        shared = (
            isinstance(subject, Game)
            and bool(subject.rules.phases)
            and not subject.bots
            and not subject.outcome
        )
        self._switch_to(subject, shared)

    def _switch_to(self, subject: Game | Lesson, hot_seat: bool = False, *, keep: bool = False) -> None:
        old, self._screen = self._screen, self._screen_for(subject, None, hot_seat)
        old.act({"do": "pause"})
        for screen in filter(None, (self._behind, None if keep else old)):
            screen.release()
        self._behind, self._menu, self._home = old if keep else None, None, None

    def _show_tiles(self, name: str) -> None:
        if self._tiles:
            self.map.remove(self._tiles)
            self._tiles.close()
        self._tiles = None
        if name:
            self._tiles = ipyleaflet.TileLayer(url=TILES[name][0], name=name, max_native_zoom=17, max_zoom=20)
            self.map.add(self._tiles)

    def close(self) -> None:
        """Stop the clock and free every widget: they live until they are closed."""
        if getattr(self, "comm", None) is None:
            return
        for screen in filter(None, (self._screen, self._behind)):
            screen.release()
        self._show_tiles("")
        styles = (self.map.default_style, self.map.dragging_style)
        layouts = (self.layout, self.map.layout, self._channel.layout)
        super().close()
        for widget in (self._channel, self.map, *styles, *layouts):
            widget.close()
