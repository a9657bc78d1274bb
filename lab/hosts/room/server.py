"""The web server. It has a thread and an event loop of its own, so a busy notebook does not stop a class."""

import asyncio
import re
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.web import Application, RedirectHandler, RequestHandler

from lab.base.errors import BadInputError
from lab.hosts.room import limits, panel
from lab.hosts.room.activity import Activity
from lab.hosts.room.address import Address
from lab.hosts.room.page_socket import GOING_AWAY, PageSocket, Shared
from lab.web import bundle, stylesheet

T = TypeVar("T")
# Often enough for a proxy, such as nginx, that hangs up after a silent minute.
_PING_SECONDS = 25
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Scenario Lab</title><link rel="icon" href="data:,"><link rel="stylesheet" href="room.css">
<div class="sl-lab jupyter-widgets sl-app sl-room">
<div class="leaflet-widgets"></div><div class="sl-host"></div></div>
<script type="module" src="room.js"></script></html>
"""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _Text(RequestHandler):
    """The page, its script and its styles. They are the same for every room, and no other file is served."""

    def initialize(self, text: str, kind: str) -> None:
        self._text, self._kind = text, kind

    def get(self) -> None:
        for name, value in {**_HEADERS, "Content-Type": f"text/{self._kind}; charset=utf-8"}.items():
            self.set_header(name, value)
        self.write(self._text)

    head = get


def _application(shared: Shared) -> Application:
    public = urlsplit(shared.address.base)
    path = public.path.rstrip("/")
    # Some proxies pass the path on, and some cut it off.
    under = f"(?:{re.escape(path)})?/"
    routes: list[Any] = [
        (under, _Text, {"text": _PAGE, "kind": "html"}),
        (under + r"room\.js", _Text, {"text": bundle("room"), "kind": "javascript"}),
        (under + r"room\.css", _Text, {"text": stylesheet(), "kind": "css"}),
        (under + "socket", PageSocket, {"shared": shared}),
        (re.escape(path), RedirectHandler, {"url": f"{path}/", "permanent": False}),
    ]
    return Application(
        routes,
        # Besides the host that a request names, which a proxy may have replaced.
        trusted_origins=[f"{public.scheme}://{public.netloc}"],
        websocket_max_message_size=limits.MESSAGE_BYTES,
        websocket_ping_interval=_PING_SECONDS,
        compress_response=True,
        log_function=lambda _handler: None,
    )


class Server:
    """`listeners` are called, on the server's thread, when the teacher's panel has changed."""

    def __init__(
        self, activity: Activity, address: Address, sockets: list[socket.socket], tls: ssl.SSLContext | None
    ) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._shared, self._stopping = Shared(activity, address), asyncio.Event()
        self._news: asyncio.TimerHandle | None = None
        self._open = threading.Lock()
        self._closed = False
        started: Future[asyncio.AbstractEventLoop] = Future()
        self.thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(sockets, tls, started)), name="room", daemon=True
        )
        self.thread.start()
        self._loop = started.result()

    def call(self, work: Callable[[], T]) -> T:
        """From another thread, run `work` on the server's, and wait for it."""

        async def run() -> T:
            return work()

        with self._open:
            if self._closed:
                raise BadInputError("This room is closed.")
            return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    def close(self) -> None:
        with self._open:
            if not self._closed:
                self._closed = True
                self._loop.call_soon_threadsafe(self._stopping.set)
        self.thread.join()

    async def _serve(
        self,
        sockets: list[socket.socket],
        tls: ssl.SSLContext | None,
        started: Future[asyncio.AbstractEventLoop],
    ) -> None:
        activity = self._shared.activity
        try:
            server = HTTPServer(
                _application(self._shared),
                ssl_options=tls,
                max_body_size=limits.MESSAGE_BYTES,
                idle_connection_timeout=limits.STRANGER_SECONDS,
                body_timeout=limits.STRANGER_SECONDS,
            )
            activity.on_change = self._changed
            activity.start()
            server.add_sockets(sockets)
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(asyncio.get_running_loop())
        await self._stopping.wait()
        server.stop()
        for page in [*self._shared.strangers, *activity.pages]:
            assert isinstance(page, PageSocket)
            page.hang_up("The room is closed.", GOING_AWAY)
        activity.close()
        await server.close_all_connections()

    def _changed(self) -> None:
        self._news = self._news or asyncio.get_running_loop().call_later(
            self._shared.activity.news_seconds, self._tell_teacher
        )

    def _tell_teacher(self) -> None:
        self._news, activity = None, self._shared.activity
        if pages := [page for page in activity.pages if page.link == activity.teacher]:
            overview = panel.overview(activity, self._shared.address)
            for page in pages:
                page.tell({"overview": overview})
        for listener in list(self.listeners):
            listener()
