"""The lab: a Leaflet map, and the controls around it."""

from typing import Any

import ipyleaflet
import ipywidgets

from lab.core.errors import LabError
from lab.core.game import Game
from lab.ui import shelf
from lab.ui.channel import Channel
from lab.ui.clock import Clock
from lab.ui.desk import FASTEST, Desk

# Fetched only while the user has one of them switched on.
TILES = {
    "OpenStreetMap": ("https://tile.openstreetmap.org/{z}/{x}/{y}.png", "© OpenStreetMap contributors"),
    "OpenTopoMap": (
        "https://a.tile.opentopomap.org/{z}/{x}/{y}.png",
        "© OpenStreetMap contributors, SRTM; style © OpenTopoMap (CC BY-SA)",
    ),
}


class Lab(ipywidgets.Box):  # type: ignore[misc]
    """`game` is the game on show. `map` is an `ipyleaflet.Map`, which takes layers of your own."""

    def __init__(self, game: Game, side: str | None = None, *, hot_seat: bool = False) -> None:
        self._tiles: Any = None
        self._menu: dict[str, Any] | None = None
        self._adopt(Desk(game, side, hot_seat=hot_seat))
        grid = game.scenario.board.grid
        # The page swaps `style` for the other two, so a style of its own would be left open.
        cursor = ipyleaflet.MapStyle()
        self.map = ipyleaflet.Map(
            style=cursor,
            default_style=cursor,
            layers=(),
            center=(grid.lat, grid.lon),
            zoom=9,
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
    def game(self) -> Game:
        return self.desk.game

    async def painted(self) -> bool:
        """Show the game as it is now, at the pace that the browser can take. False if no page answers."""
        return await self._channel.paint()

    def _adopt(self, desk: Desk) -> None:
        self.desk = desk
        self.clock = Clock(desk, self.painted, self._refresh)
        self._saved_at = self._progress()
        desk.game.listeners.append(self._game_changed)

    def _release(self) -> None:
        self.clock.pause()
        if self._game_changed in self.game.listeners:
            self.game.listeners.remove(self._game_changed)

    def _progress(self) -> int:
        return sum(len(branch.moments) for branch in self.game.history.branches.values())

    def _game_changed(self) -> None:
        if not self.clock.running:
            self._refresh()

    def _refresh(self) -> None:
        self._channel.refresh()

    def _sheet(self) -> dict[str, Any]:
        return {**self.desk.sheet(), "tiles": list(TILES)}

    def _frame(self) -> dict[str, Any]:
        tiles = self._tiles.name if self._tiles else ""
        return {
            **self.desk.frame(),
            "running": self.clock.running,
            "tiles": {"name": tiles, "credit": TILES[tiles][1] if tiles else ""},
            "menu": self._menu and {**self._menu, "unsaved": self._progress() != self._saved_at},
        }

    def handle(self, message: dict[str, Any]) -> None:
        """Do what a control asks. A mistake becomes a notice on the map."""
        try:
            self._act(message)
        except LabError as error:
            self.desk.say(str(error), refusal=True)
        self._refresh()

    def _act(self, message: dict[str, Any]) -> None:
        desk, command = self.desk, self.desk.command
        match message:
            case {"do": "play" | "next_combat" as action}:
                desk.refuse_if_shared()
                desk.say("")
                self.clock.play(to_combat=action == "next_combat")
            case {"do": "pause"}:
                self.clock.pause()
            case {"do": "step" | "phase" as action}:
                desk.refuse_if_shared()
                self.clock.pause()
                (desk.game.step if action == "step" else desk.step_phase)()
            case {"do": "hand_over"}:
                desk.hand_over()
            case {"do": "sit_down"} if desk.seats:
                desk.seats.curtain = False
            case {"do": "speed", "speed": speed}:
                desk.speed = min(max(1, speed), FASTEST)
            case {"do": "alert" | "overlay" as switch, "name": name, "on": on}:
                switches = desk.alerts if switch == "alert" else desk.overlays
                (switches.add if on else switches.discard)(name)
            case {"do": "look_as", "side": side}:
                desk.look_as(side)
            case {"do": "select", "units": units}:
                command.select(units, message.get("at"))
            case {"do": "click", "at": cell, "unit": unit, "shift": shift}:
                command.click(desk.view(), cell, unit, shift=shift)
            case {"do": "point", "at": cell}:
                command.pointer = cell
            case {"do": "grab", "unit": unit}:
                command.grab(unit)
            case {"do": "drop", "at": cell}:
                command.drop(desk.view(), cell)
            case {"do": "press", "name": name}:
                command.press(desk.view(), name, message.get("choice"))
            case {"do": "tiles", "name": name}:
                self._show_tiles(name)
            case _:
                self._act_on_menu(message)

    def _act_on_menu(self, message: dict[str, Any]) -> None:
        match message:
            case {"do": "menu", "scenario": scenario}:
                self.clock.pause()
                self._menu = shelf.menu(self.game, scenario)
                return
            case {"do": "new", "scenario": scenario, "humans": humans, "seed": seed, "variants": variants}:
                self._switch_to(shelf.start(self.game, scenario, humans, seed, variants), message["hotSeat"])
            case {"do": "open", "name": name}:
                game = shelf.load(name)
                # Both players may be watching, so a game without bots opens behind the curtain.
                self._switch_to(game, bool(game.rules.phases and not game.bots and not game.outcome))
            case {"do": "save", "name": name, "replace": replace}:
                path = shelf.save(self.game, name, replace=replace)
                self._saved_at = self._progress()
                self.desk.say(f"Saved as {path.name}.")
        self._menu = None

    def _switch_to(self, game: Game, hot_seat: bool) -> None:
        desk = Desk(game, hot_seat=hot_seat)
        self._release()
        self._adopt(desk)
        self._menu = None
        self._channel.start_over()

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
        self._release()
        self._show_tiles("")
        styles = (self.map.default_style, self.map.dragging_style)
        layouts = (self.layout, self.map.layout, self._channel.layout)
        super().close()
        for widget in (self._channel, self.map, *styles, *layouts):
            widget.close()
