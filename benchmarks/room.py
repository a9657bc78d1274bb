"""A class on loopback: python -m benchmarks.room [--homework]

The room is a process of its own, started by `scenario-lab host`. Each seat is a WebSocket that answers
frames as a page does. About every ten seconds each commander selects a unit, points at three hexes and
clicks the last. An order's time runs from that click to the frame that confirms it, and the target is 0.3 s.
One commander sits in a real browser, where it runs on until that frame is painted.
"""

import asyncio
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Annotated, Any

import numpy as np
import psutil
import typer
from websockets.asyncio.client import ClientConnection, connect

import lab
from lab.seats.classroom.places import places_at
from tests.browser import chromium
from tests.rooms import apply_frame, hosted, join

SEATS, TARGET_SECONDS = 30, 0.3
_POINTS, _POINT_SECONDS, _FARTHEST_HEXES = 3, 0.15, 4
# It uses the page's own socket, so that the timing needs no counter to be in sight.
_IN_BROWSER = """([units, every]) => {
  const send = WebSocket.prototype.send;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  window.waits = [];
  WebSocket.prototype.send = async function (text) {
    WebSocket.prototype.send = send;
    this.send(text);
    for (let i = 0; ; i++) {
      const [id, at] = units[i % units.length];
      this.send(JSON.stringify({ do: "select", units: [id] }));
      await pause(every * (500 + 1000 * ((i * 0.618) % 1)));
      const start = performance.now();
      this.send(JSON.stringify({ do: "click", at: at + (i % 3) + 1, unit: null, shift: false }));
      const hear = ({ data }) => {
        if (!data.includes('"notice":')) return;
        this.removeEventListener("message", hear);
        requestAnimationFrame(() => setTimeout(() => waits.push((performance.now() - start) / 1000)));
      };
      this.addEventListener("message", hear);
    }
  };
}"""


class Page:
    """`waits` has the seconds that each accepted order took."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._heard = socket, asyncio.Event()
        self.frame: dict[str, Any] = {}
        self.grid: dict[str, Any] = {}
        self.waits: list[float] = []
        self.refused = self.letters = 0
        self._listening = asyncio.create_task(self._listen())

    @classmethod
    async def at(cls, link: str, name: str) -> "Page":
        base, _, secret = link.partition("#")
        socket = await connect(
            f"{base.replace('http', 'ws', 1)}socket", max_size=None, proxy=None, open_timeout=90
        )
        page = cls(socket)
        await socket.send(json.dumps({"secret": secret, "name": name}))
        await page.send("ready")
        await page.until(lambda: "notice" in page.frame)
        return page

    async def _listen(self) -> None:
        async for text in self._socket:
            message, self.letters = json.loads(text), self.letters + len(text)
            if "sheet" in message:
                self.grid, self.frame = message["sheet"]["grid"], {}
            if "frame" in message:
                apply_frame(self.frame, message)
                self._heard.set()
                await self.send("painted", serial=message["serial"])

    async def send(self, do: str, **parts: Any) -> None:
        await self._socket.send(json.dumps({"do": do, **parts}))

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._heard.clear()
            await self._heard.wait()

    def units(self, seat: str) -> list[tuple[str, int]]:
        side, _, formation = seat.partition("/")
        return [
            (counter["id"], counter["at"])
            for counter in self.frame["counters"]
            if counter["side"] == side and counter["at"] is not None
            if not formation or formation in counter["chain"]
        ]

    def _is_answered(self, before: object) -> bool:
        """News changes the notice too, but only an order takes the pointer's hint away."""
        notice = self.frame["notice"]
        return notice != before and (notice["refusal"] or not self.frame["pointing"]["hint"])

    async def command(self, seat: str, every: float, chance: random.Random) -> None:
        rows, cols = self.grid["rows"], self.grid["cols"]
        while True:
            await asyncio.sleep(chance.uniform(0, 2 * (every - _POINTS * _POINT_SECONDS)))
            if not (units := self.units(seat)) or self.frame["status"]["outcome"]:
                continue
            unit, at = chance.choice(units)
            await self.send("select", units=[unit])
            for _ in range(_POINTS):
                col, row = (n + chance.randint(-_FARTHEST_HEXES, _FARTHEST_HEXES) for n in divmod(at, rows))
                cell = min(max(col, 0), cols - 1) * rows + min(max(row, 0), rows - 1)
                await self.send("point", at=cell)
                await asyncio.sleep(_POINT_SECONDS)
            before, start = self.frame["notice"], time.perf_counter()
            await self.send("click", at=cell, unit=None, shift=False)
            await self.until(partial(self._is_answered, before))
            if self.frame["notice"]["refusal"]:
                self.refused += 1
            else:
                self.waits.append(time.perf_counter() - start)


@contextmanager
def served(*arguments: str) -> Iterator[tuple[Any, dict[str, str]]]:
    """The server's process, and its links."""
    with (
        tempfile.TemporaryDirectory() as folder,
        hosted(*arguments, "--port=0", f"--folder={folder}") as (server, links, _),
    ):
        yield psutil.Process(server.pid), links


def spread(waits: list[float]) -> str:
    median, most = np.percentile(waits, [50, 95])
    share = np.mean(np.array(waits) <= TARGET_SECONDS)
    return f"{len(waits)} orders, median {median:.3f} s, 95% within {most:.3f} s, {share:.1%} on target"


async def measure(
    server: Any, pages: list[Page], commanders: dict[Page, str], seconds: float, every: float
) -> None:
    chance, clocks = random.Random(), [page.frame["status"]["time"] for page in commanders]
    letters, used, memory = sum(page.letters for page in pages), sum(server.cpu_times()[:2]), 0
    tasks = [asyncio.create_task(page.command(seat, every, chance)) for page, seat in commanders.items()]
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        await asyncio.sleep(0.5)
        memory = max(memory, server.memory_info().rss)
    for task in tasks:
        task.cancel()
    steps = np.mean([page.frame["status"]["time"] for page in commanders]) - np.mean(clocks)
    rate = (sum(page.letters for page in pages) - letters) / len(pages) / elapsed / 1000
    print(f"At the socket: {spread([wait for page in pages for wait in page.waits])}")
    print(f"Refused, and not counted: {sum(page.refused for page in pages)}")
    print(
        f"The clock ran at {steps / elapsed:.2f}×. Each page got {rate:.0f} kB a second, before compression."
    )
    share = (sum(server.cpu_times()[:2]) - used) / elapsed
    print(f"The server took {share:.0%} of a core and {memory / 1e6:.0f} MB.")


async def play_game(
    server: Any, links: dict[str, str], seats: list[str], speed: int, seconds: float, every: float
) -> None:
    start = time.perf_counter()
    opened = await asyncio.gather(*(Page.at(link, f"Student {n}") for n, link in enumerate(links.values())))
    pages = dict(zip(links, opened, strict=True))
    print(f"{len(pages)} pages joined at once in {time.perf_counter() - start:.1f} s.")
    await pages["umpire"].send("speed", speed=speed)
    await pages["umpire"].send("play")
    await measure(server, opened, {pages[seat]: seat for seat in seats}, seconds, every)


async def do_homework(
    server: Any, links: dict[str, str], seat: str, speed: int, seconds: float, every: float
) -> None:
    start = time.perf_counter()
    pages = await asyncio.gather(*(Page.at(links["class"], f"Student {n}") for n in range(SEATS)))
    print(f"{SEATS} students began at once in {time.perf_counter() - start:.1f} s.")
    await Page.at(links["teacher"], "")
    for page in pages:
        await page.send("speed", speed=speed)
        await page.send("play")
    await measure(server, pages, dict.fromkeys(pages, seat), seconds, every)


def main(
    homework: Annotated[bool, typer.Option("--homework", help="30 games of Mukden's first mission.")] = False,
    seconds: Annotated[float, typer.Option(min=5)] = 120,
    speed: Annotated[int, typer.Option(min=1)] = 5,
    every: Annotated[float, typer.Option(min=1, help="Seconds between a commander's orders.")] = 10,
    friction: bool = False,
    browser: Annotated[bool, typer.Option(help="Seat one commander in Chromium.")] = True,
) -> None:
    if homework:
        steps = lab.load_lesson("mukden").steps
        number, mission = next((n, step.command.mission) for n, step in enumerate(steps, 1) if step.command)
        with served("mukden", f"--mission={number}") as (server, links):
            seat = f"{mission.side}/{mission.formation}"
            asyncio.run(do_homework(server, links, seat, speed, seconds, every))
        return
    game = lab.Game(lab.load_scenario("mukden"))
    places = [place for place in places_at(game).values() if place.side][:SEATS]
    commanders = [place.name for place in places if place.kind == "commander"]
    options = [*(f"--seat={place.name}" for place in places), *["--friction"] * friction]
    with served("mukden", *options) as (server, links), ExitStack() as stack:
        if browser:
            side = commanders.pop(0)
            page = join(stack.enter_context(chromium()), links.pop(side), "In a browser")[0].page
            units = [(unit.id, unit.at) for unit in game.view(side).pieces if unit.side == side and unit.at]
            page.evaluate(_IN_BROWSER, [units, every / 4])
        # Playwright has this thread's event loop.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, play_game(server, links, commanders, speed, seconds, every)).result()
        if browser:
            print(f"Painted in the browser: {spread(page.evaluate('waits'))}")


if __name__ == "__main__":
    typer.run(main)
