"""A real JupyterLab in a real browser, for the tests and the benchmarks."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

from lab.hosts.jupyter.launch import prepare

SCREEN = {"width": 1366, "height": 768}
_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=20_000)


def find_chromium():
    """SCENARIO_LAB_BROWSER, or else a Chromium or Chrome on the path or where its installer puts it."""
    windows = [os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
    candidates = [
        os.environ.get("SCENARIO_LAB_BROWSER"),
        *map(shutil.which, _COMMANDS),
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        *(Path(root, "Google/Chrome/Application/chrome.exe") for root in windows if root),
    ]
    return next((str(path) for path in candidates if path and Path(path).is_file()), None)


def free_port():
    """Jupyter writes its address before it binds, so two that start at once must not try the same port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def jupyter_lab(folder):
    """JupyterLab as `scenario-lab` starts it. Yields its address and token."""
    token, private = secrets.token_hex(16), folder / ".private"
    folders = {f"JUPYTER_{name}_DIR": str(private / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    environment = {**os.environ, **folders, "IPYTHONDIR": str(private / "ipython"), "JUPYTER_TOKEN": token}
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        *prepare(folder),
        "--no-browser",
        "--expose-app-in-browser",
    ]
    with (folder / ".log").open("w") as log:
        command.append(f"--port={free_port()}")
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            yield _address(private / "RUNTIME", folder / ".log"), token
        finally:
            server.terminate()
            server.wait(30)


def _address(runtime, log):
    for _ in range(600):
        for file in runtime.glob("jpserver-*.json"):
            if text := file.read_text():
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise TimeoutError(log.read_text())


def watched_page(browser, **options):
    """A new page, and the list in which its errors and outside requests collect."""
    page, faults = browser.new_context(**{"viewport": SCREEN, **options}).new_page(), []
    # JupyterLab alone can take longer than Playwright's 30 s to load on a busy machine.
    page.set_default_timeout(90_000)

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.on("pageerror", lambda error: faults.append(f"{error}\n{error.stack}"))
    page.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    return page, faults


@contextmanager
def served(folder, *command):
    """`scenario-lab` as a user starts it. Yields the address that it prints, with its token."""
    arguments = [
        sys.executable,
        "-m",
        "lab.cli",
        *command,
        "--folder",
        str(folder / "my lab"),
        "--port",
        str(free_port()),
        "--no-browser",
    ]
    private = {f"JUPYTER_{name}_DIR": str(folder / name) for name in ("CONFIG", "RUNTIME")}
    log = folder / "log"
    with (
        log.open("w") as file,
        subprocess.Popen(arguments, stdout=file, stderr=file, env={**os.environ, **private}) as server,
    ):
        try:
            yield _listening(log)
        finally:
            server.terminate()


def _listening(log):
    for _ in range(600):
        if found := re.search(r"http://127.0.0.1:(\d+)\S*\?token=\w+", log.read_text(errors="replace")):
            # The address is logged a moment before the socket listens.
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", int(found[1]))) == 0:
                    return found[0]
        time.sleep(0.1)
    raise TimeoutError(log.read_text(errors="replace"))


class Notebook:
    """A notebook open in a page of its own. Page errors and outside requests are collected in `faults`."""

    def __init__(self, browser, server, folder, name, cells=None):
        self.url, self.token = server
        if cells is not None:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            book = nbformat.v4.new_notebook(
                cells=[nbformat.v4.new_code_cell(c) for c in cells], metadata=kernel
            )
            nbformat.write(book, folder / name)
        self.page, self.faults = watched_page(browser)
        self.page.goto(f"{self.url}doc/tree/{name}?token={self.token}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        self.page.wait_for_function(f"{status} === 'idle'", timeout=90_000)

    def start_over(self, cells):
        """Other cells, with no variable or widget left. It spares loading JupyterLab and the lab again."""
        self.page.set_viewport_size(SCREEN)
        self.python("[__import__('ipywidgets').Widget.close_all(), get_ipython().reset(new_session=False)]")
        self.page.evaluate(
            """(sources) => {
              const cells = jupyterapp.shell.currentWidget.model.sharedModel;
              const old = cells.cells.length;
              cells.insertCells(old, sources.map((source) => ({cell_type: 'code', source})));
              cells.deleteCellRange(0, old);
            }""",
            cells,
        )

    def command(self, name):
        self.page.evaluate("async (name) => { await jupyterapp.commands.execute(name) }", name)

    def run_cell(self, index):
        self.page.evaluate("(i) => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
        self.command("notebook:run-cell")

    def python(self, expression):
        """The value of an expression in the kernel, as JSON data."""
        reply = self.page.evaluate(
            """async (value) => {
              const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
              const request = {code: '', silent: true, user_expressions: {value}};
              const reply = await kernel.requestExecute(request).done;
              return reply.content.user_expressions.value;
            }""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def lab(self, index=0):
        return LabPage(self.page, self.page.locator(".sl-lab").nth(index))

    def close(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.context.close()


class LabPage:
    """One lab on a page, worked with the mouse as a user would."""

    def __init__(self, page, root):
        self.page, self.root = page, root
        # The controls come before the first frame, which aims the camera and sizes the map.
        expect(root).to_have_attribute("data-time", re.compile("."), timeout=90_000)
        root.scroll_into_view_if_needed()

    def __call__(self, selector):
        return self.root.locator(selector)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def counter(self, unit_id):
        return self(f'.sl-counter[data-units~="{unit_id}"]')

    @property
    def time(self):
        return int(self.root.get_attribute("data-time"))

    def point(self, where):
        """Where a hex is on the screen."""
        return self.root.evaluate(
            """({table}, [col, row]) => {
              const centre = table.latLng(table.geometry.centre(col * table.geometry.rows + row));
              const at = table.map.latLngToContainerPoint(centre);
              const box = table.map.getContainer().getBoundingClientRect();
              return [box.x + at.x, box.y + at.y];
            }""",
            list(where),
        )

    def middle(self, locator):
        """Where an element comes to rest. Playwright's `hover` would scroll the page if it were gliding."""
        expect(locator).to_be_visible()
        return locator.evaluate(
            """async (node) => {
              await Promise.allSettled(node.getAnimations().map((glide) => glide.finished));
              const box = node.getBoundingClientRect();
              return [box.x + box.width / 2, box.y + box.height / 2];
            }"""
        )

    def sign(self, style, where):
        """Where the sign of a hex is drawn."""
        cell = self.root.evaluate("({table}, [col, row]) => col * table.geometry.rows + row", list(where))
        return self.middle(self(f'[data-sign="{style}"][data-hex="{cell}"]'))

    def click_hex(self, where):
        self.page.mouse.click(*self.point(where))

    def click_counter(self, unit_id):
        self.page.mouse.click(*self.middle(self.counter(unit_id)))

    def drag(self, unit_id, where):
        self.drag_to(unit_id, self.point(where))

    def drag_to(self, unit_id, point):
        self.page.mouse.move(*self.middle(self.counter(unit_id)))
        self.page.mouse.down()
        self.page.mouse.move(*point, steps=3)
        self.page.mouse.up()

    def stroke(self, *hexes):
        """Drag through hexes with the drawing tool in hand."""
        expect(self.root).to_have_class(re.compile("sl-drawing"))
        self.page.mouse.move(*self.point(hexes[0]))
        self.page.mouse.down()
        for where in hexes[1:]:
            self.page.mouse.move(*self.point(where), steps=6)
        self.page.mouse.up()

    def enter(self, label, text):
        self.root.get_by_label(label, exact=True).first.fill(text)
        self.page.keyboard.press("Enter")

    def overlay_pixels(self):
        canvases = self('canvas[data-layer="under"], canvas[data-layer="supply"]')
        return canvases.evaluate_all("(all) => all.map((canvas) => canvas.toDataURL())")
