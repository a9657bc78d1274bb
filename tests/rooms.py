"""Rooms for tests: a page in a real browser, and the least that a page does over a WebSocket."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import lab
from lab.hosts.room.activity import Activity, Link, new_secret
from lab.hosts.room.address import Address
from lab.hosts.room.folder import Folder
from lab.hosts.room.limits import Allowance
from lab.hosts.room.room import Room
from lab.lessons.steps import TakeCommand
from lab.scenario.placements import Mission
from lab.seats.rights import Role
from lab.seats.seat import Seat
from tests.browser import LabPage, watched_page
from tests.seats.pages import battle, cell

WAIT_SECONDS = 60


def join(browser, link, name=None):
    """Open a link as a student would. Returns the lab on the page, and the list of the page's faults."""
    page, faults = watched_page(browser)
    page.goto(link)
    if name:
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
    return LabPage(page, page.locator(".sl-lab")), faults


class _WholeLab(Activity):
    # A teacher's page would take the messages that are meant for the lab's own panel of links.
    kind, teacher = "game", "nobody"

    def __init__(self, subject, side, options):
        super().__init__("The lab", {"lab": new_secret()})
        self.time_allowed["lab"] = Allowance(1, 1000)
        self.open_seat = lambda send: Seat(subject, Role.local(side), send, **options)

    def links(self):
        return {"lab": Link("The lab")}

    def take(self, link, name):
        return link

    def sit(self, link, send):
        return self.open_seat(send)

    def write(self, link):
        pass


@contextmanager
def whole_lab(folder, subject, side=None, **options):
    """The lab with every right, as `lab.show` has it, but without Jupyter and without uploads.

    Open `room.links["lab"]`. The room works on `subject` itself: change it by `room.server.call(...)`.
    """
    with Room(Folder(folder), Address(port=0), lambda _: _WholeLab(subject, side, options)) as room:
        yield room


@contextmanager
def hosted(*arguments):
    """`scenario-lab host` as a teacher starts it. Yields its process, its links and what it printed."""
    command, lines = [sys.executable, "-m", "lab.cli", "host", *map(str, arguments)], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stdout:
                lines.append(line)
                if line.startswith("Ctrl-C"):
                    break
            printed = "".join(lines)
            yield server, dict(re.findall(r"(.+): (http\S+#\w+)", printed)), printed
        finally:
            server.kill()


class Client:
    """`frame` is what a page would show, `news` what the room has said, and `heard` every byte of both."""

    def __init__(self, link, name=None, *, ready=True, **options):
        base, _, self.secret = link.partition("#")
        address = base.replace("http", "ws", 1) + "socket"
        self.socket = connect(
            address, max_size=None, proxy=None, open_timeout=WAIT_SECONDS, close_timeout=0.05, **options
        ).__enter__()
        self.heard, self.frame, self.news, self.files, self.sheet = [], {}, {}, {}, None
        self.socket.send(json.dumps({"secret": self.secret, "name": name}))
        if ready:
            self.until(lambda: self.news)
            if "seated" in self.news:
                self.send("ready")

    def hear(self):
        self.heard.append(self.socket.recv(WAIT_SECONDS))
        if self.heard[-1] == "ping":
            return
        message = json.loads(self.heard[-1])
        self.news |= message.get("room", {})
        if "sheet" in message:
            self.sheet, self.frame = message["sheet"], {}
        if "download" in message:
            self.files[message["download"]] = self.socket.recv(WAIT_SECONDS)
        if "frame" in message:
            apply_frame(self.frame, message)
            self.socket.send(json.dumps({"do": "painted", "serial": message["serial"]}))

    def until(self, condition):
        while not condition():
            self.hear()
        return self.frame

    def settle(self):
        """Hear all that the room has to say to what was sent so far."""
        while True:
            count = len(self.heard)
            self.socket.send("ping")
            self.until(lambda count=count: len(self.heard) > count and self.heard[-1] == "ping")
            self.heard.pop()
            if len(self.heard) == count:
                return self.frame

    def send(self, do, **parts):
        count = len(self.heard)
        self.socket.send(json.dumps({"do": do, **parts}))
        self.until(lambda: len(self.heard) > count)
        return self.settle()

    def order(self, unit, cell):
        self.send("select", units=[unit])
        return self.send("click", at=cell, unit=None, shift=False)

    @property
    def refusal(self):
        return self.frame["notice"]["text"] * self.frame["notice"]["refusal"]

    def why_closed(self):
        """Hear the rest. Returns the code and the reason with which the room hung up."""
        try:
            self.until(lambda: False)
        except ConnectionClosed as closed:
            return closed.rcvd and (closed.rcvd.code, closed.rcvd.reason)

    def close(self):
        self.socket.close()


def apply_frame(frame, message):
    for name, part in message["frame"].items():
        repeats = name in message["repeats"]
        frame[name] = [frame[name][i] if isinstance(i, int) else i for i in part] if repeats else part


def small_lesson():
    """A question, and then a mission of four turns: Blue's Left must march from row 36 to row 32."""
    scenario = battle("wego").scenario
    lesson = lab.Lesson.from_scenario(scenario)
    (first,) = lesson.steps
    target = scenario.board.grid.to_lon_lat(scenario.board.grid.centres[[cell((2, 32))]])[0].tolist()
    mission = Mission(side="blue", formation="Left", briefing="", goal="", target=target, radius=1)
    command = TakeCommand(mission=mission, start=0, end=4, until="")
    lesson.steps[:] = [
        first.model_copy(update={"id": "ask", "question": "Why north?", "answer": "For the ford."}),
        first.model_copy(update={"id": "march", "date": "noon", "command": command}),
    ]
    return lesson
