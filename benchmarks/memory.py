"""Whether the kernel grows, in a real browser: python -m benchmarks.memory

The cell that shows Mukden is run again and again, and then a whole game is played on the map. A game's own
history must grow, so that is set against the same game played without a lab.
"""

import tempfile
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from playwright.sync_api import expect

from tests.browser import Notebook, chromium, jupyter_lab

SETUP = """import gc, threading, ipywidgets, psutil, lab

def usage():
    gc.collect()
    games = sum(isinstance(thing, lab.Game) for thing in gc.get_objects())
    widgets = len(ipywidgets.widgets.widget._instances)
    return widgets, games, threading.active_count(), psutil.Process().memory_info().rss / 1e6

def new_game():
    scenario = lab.load_scenario({name!r})
    return lab.Game(scenario, seed=1, bots=list(scenario.sides))
"""
CELL = "game = new_game()\ngame.step(10)\nshown = lab.show(game)\nshown"
_WARM_UP = 3


class Usage(NamedTuple):
    widgets: int
    games: int
    threads: int
    megabytes: float

    def __str__(self) -> str:
        return f"{self.widgets} widgets, {self.games} games, {self.threads} threads, {self.megabytes:.0f} MB"


def usage(notebook: Any) -> Usage:
    return Usage(*notebook.python("usage()"))


def rerun(notebook: Any, times: int) -> Usage:
    for _ in range(times):
        notebook.run_cell(1)
        # A step that the page takes after the run shows that this lab is the one that answers.
        notebook.python("game.step()")
        expect(notebook.lab().root).to_have_attribute("data-time", "11")
    return usage(notebook)


def whole_game(notebook: Any) -> Usage:
    notebook.python("shown.handle({'do': 'speed', 'speed': 60})")
    notebook.lab().button("Play").click()
    expect(notebook.lab().button("Play")).to_be_disabled(timeout=600_000)
    return usage(notebook)


def main(
    reruns: Annotated[int, typer.Option(min=1)] = 50,
    scenario: Annotated[str, typer.Option(help="A shipped scenario.")] = "mukden",
) -> None:
    with tempfile.TemporaryDirectory() as name, jupyter_lab(Path(name)) as server, chromium() as browser:
        notebook = Notebook(browser, server, Path(name), "memory.ipynb", [SETUP.format(name=scenario), CELL])
        notebook.run_cell(0)
        print(f"At first: {rerun(notebook, _WARM_UP)}", flush=True)
        print(f"After {reruns} more runs of the cell: {rerun(notebook, reruns)}", flush=True)
        print(f"After a whole game on the map: {(played := whole_game(notebook))}", flush=True)
        notebook.python("(plain := new_game()).run()")
        print(f"The same game without a lab adds {usage(notebook).megabytes - played.megabytes:.0f} MB.")
        notebook.close()


if __name__ == "__main__":
    typer.run(main)
