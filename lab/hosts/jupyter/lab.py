"""The lab as a widget: one seat with every right, on an ipyleaflet map."""

import asyncio
import weakref
from typing import Any, TypeVar

import ipyleaflet
import ipywidgets
from IPython.core.getipython import get_ipython
from traitlets import Bool

from lab.engine.game import Game
from lab.hosts.jupyter.channel import Channel
from lab.hosts.jupyter.host_dialog import HostDialog
from lab.lessons.lesson import Lesson
from lab.scenario.scenario import Scenario
from lab.seats.dialogs.opening import HOST_DIALOGS
from lab.seats.rights import Role
from lab.seats.seat import TILES, Seat
from lab.seats.subject import Subject

S = TypeVar("S")
# While a cell is running, the kernel hears no answers. Frames then go out at this pace.
_UNANSWERED_SECONDS = 0.15
HOST_DIALOGS["hosting"] = HostDialog


class _Map(ipyleaflet.Map):  # type: ignore[misc]
    # The page watches the map's size itself. Leaflet's listener on the window would outlive a closed lab.
    track_resize = Bool(False).tag(sync=True, o=True)


class Lab(ipywidgets.Box):  # type: ignore[misc]
    """One of `game`, `lesson` and `scenario` is on show. `map` is an `ipyleaflet.Map`, for more layers."""

    def __init__(
        self, subject: Subject, side: str | None = None, *, hot_seat: bool = False, at_home: bool = False
    ) -> None:
        self._tiles: Any = None
        self._last: weakref.ref[Subject] | None = None
        self.seat = Seat(
            subject,
            Role.local(side),
            self._send_to_page,
            hot_seat=hot_seat,
            at_home=at_home,
            unanswered_seconds=_UNANSWERED_SECONDS,
        )
        # The page swaps `style` for the other two, so a style of its own would be left open.
        cursor = ipyleaflet.MapStyle()
        self.map = _Map(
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
            # The page does the pinching, so that it also works while a tool draws.
            touch_zoom=False,
            zoom_control=False,
            attribution_control=False,
        )
        self._channel = Channel(self.map.model_id, self.handle)
        super().__init__([self.map, self._channel])
        self.add_class("sl-lab")

    @property
    def game(self) -> Game | None:
        return self._showing(Game)

    @property
    def lesson(self) -> Lesson | None:
        return self._showing(Lesson)

    @property
    def scenario(self) -> Scenario | None:
        return self._showing(Scenario)

    def _showing(self, kind: type[S]) -> S | None:
        subject = self._last() if self._last else self.seat.subject
        return subject if isinstance(subject, kind) else None

    def _send_to_page(self, data: dict[str, Any], buffers: list[bytes]) -> None:
        self._channel.send(data, buffers)

    def refresh(self) -> None:
        """Show what is on show as it is now, such as a scenario that another cell has changed."""
        if not self._last:
            self.seat.refresh()

    def handle(self, message: object, content: bytes = b"") -> None:
        """Do what a control asks. A mistake becomes a notice on the map."""
        if not self._last:
            self.seat.handle(message, content)
            if self.seat.tiles != (self._tiles.name if self._tiles else ""):
                self._show_tiles(self.seat.tiles)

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
        self.seat.close()
        # A notebook's `Out` keeps every lab that it has shown, so a closed one must not keep its game.
        self._last = weakref.ref(self.seat.subject)
        del self.seat
        self._show_tiles("")
        styles = (self.map.default_style, self.map.dragging_style)
        layouts = (self.layout, self.map.layout, self._channel.layout)
        super().close()
        for widget in (self._channel, self.map, *styles, *layouts):
            widget.close()


def as_app(lab: Lab) -> Lab:
    """A lab that fills its page. Its kernel ends with the page, so it closes first, to finish autosaving."""
    loop, shell = asyncio.get_running_loop(), get_ipython()
    if shell:
        shell.observe(lambda _: loop.call_soon_threadsafe(lab.close), "exit_now")
    lab.add_class("sl-app")
    return lab
