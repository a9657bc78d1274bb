"""The live map against plain ipyleaflet, in one browser: python -m benchmarks.live_map

Both show the same recorded seconds of Mukden with ZOC, supply and fog. A frame is a change made in Python,
painted by the browser and acknowledged.
"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from tests.browser import Notebook, chromium, jupyter_lab

START, LAB_FRAMES, PLAIN_FRAMES, STRIDE = 300, 200, 10, 2

RECORD = f"""
import asyncio, time
import lab
game = lab.Game(lab.load_scenario("mukden"), seed=1, bots=["japan", "russia"])
game.step({START + LAB_FRAMES * STRIDE})
seconds = None

async def measure(paint, frames):
    global seconds
    game.seek({START})
    await paint()
    began = time.perf_counter()
    for _ in range(frames):
        await paint()
    seconds = time.perf_counter() - began
"""
LAB = f"""
shown = lab.show(game, "japan")

async def paint():
    game.listeners.clear()
    game.step({STRIDE})
    assert await shown.seat.paint()
    game.listeners[:] = listeners

listeners = list(game.listeners)
shown
"""
PLAIN = f"""
import anywidget, ipyleaflet, ipywidgets
shown.close()

class Echo(anywidget.AnyWidget):
    _esm = "export default {{render({{model}}) {{model.on('msg:custom', () => requestAnimationFrame(() => model.send(1)))}}}}"

board, echo, answered = game.scenario.board, Echo(), asyncio.Event()
echo.on_msg(lambda *_: answered.set())
hexes = board.hexes()
shapes = dict(zip(hexes.hex, (shape.__geo_interface__ for shape in hexes.geometry)))
layers = [ipyleaflet.GeoJSON() for _ in range(3)]
markers = {{
    unit.id: ipyleaflet.Marker(icon=ipyleaflet.DivIcon(html=str(unit.strength)), location=(0, 0))
    for unit in game.view().pieces
}}
plain = ipyleaflet.Map(layers=[*layers, *markers.values()], center=(41.6, 123.5), zoom=9)

async def paint():
    game.step({STRIDE})
    view = game.view("japan")
    areas = view.zoc("japan") | view.zoc("russia"), view.supply("japan"), shapes.keys() - view.visible
    for layer, area in zip(layers, areas):
        features = [{{"type": "Feature", "properties": {{}}, "geometry": shapes[h]}} for h in sorted(area)]
        layer.data = {{"type": "FeatureCollection", "features": features}}
    known = {{unit.id: board.lon_lat(board.grid.hex(unit.at))[::-1] for unit in view.pieces}}
    for unit_id, marker in markers.items():
        marker.location = known.get(unit_id, (0, 0))
    answered.clear()
    echo.send(1)
    await answered.wait()

ipywidgets.VBox([plain, echo])
"""  # noqa: E501


# Counted in the page: relaying each message to this process would take a core from both contestants.
COUNT_BYTES = """
window.received = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => (received += data.byteLength ?? data.length));
  }
};
"""


def frames(notebook: Any, count: int) -> tuple[float, float]:
    """Frames a second, and kB a frame."""
    notebook.page.evaluate("received = 0")
    notebook.python(f"[seconds := None, task := asyncio.ensure_future(measure(paint, {count}))][0]")
    while (seconds := notebook.python("task.result() or seconds if task.done() else None")) is None:
        notebook.page.wait_for_timeout(1000)
    return count / seconds, notebook.page.evaluate("received") / (count + 1) / 1000


def pause_seconds(lab: Any) -> float:
    """From the click on Pause, at 60× with both bots thinking, until the page shows the clock stopped."""
    lab.root.get_by_label("Speed").select_option("60")
    lab.button("Play").click()
    lab.button("Pause").wait_for()
    time.sleep(1)
    return float(
        lab(".sl-play").evaluate(
            """async (button) => {
              const began = performance.now();
              button.click();
              while (button.textContent !== "Play") await new Promise(requestAnimationFrame);
              return (performance.now() - began) / 1000;
            }"""
        )
    )


def seek_seconds(lab: Any, stop: int) -> float:
    """From moving the slider until the page shows that moment."""
    script = """async (root, stop) => {
      const [slider, began] = [root.querySelector("[type=range]"), performance.now()];
      slider.value = stop;
      slider.dispatchEvent(new Event("change"));
      while (Number(root.dataset.time) !== stop) await new Promise(requestAnimationFrame);
      return (performance.now() - began) / 1000;
    }"""
    time.sleep(0.3)
    return float(lab.root.evaluate(script, stop))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, jupyter_lab(Path(name)) as server, chromium() as browser:
        notebook = Notebook(browser, server, Path(name), "benchmark.ipynb", [RECORD, LAB, PLAIN])
        notebook.page.add_init_script(COUNT_BYTES)
        notebook.page.reload()
        notebook.wait_for_kernel()
        notebook.run_cell(0)
        notebook.run_cell(1)
        lab = notebook.lab()
        ours = frames(notebook, LAB_FRAMES)
        seeks = [seek_seconds(lab, stop * 337 % 700) for stop in range(1, 21)]
        pauses = []
        for _ in range(8):
            # A new branch each time, so that the bots really play and the game does not run out.
            notebook.python(f"[game.seek({START}), game.order('jp-oyama', 'halt')]")
            pauses.append(pause_seconds(lab))
        notebook.run_cell(2)
        notebook.page.locator(".leaflet-marker-icon").first.wait_for(state="attached")
        notebook.page.locator(".leaflet-container").scroll_into_view_if_needed()
        notebook.page.wait_for_timeout(5000)
        plain = frames(notebook, PLAIN_FRAMES)
    for label, (rate, size) in (("Scenario Lab", ours), ("Plain ipyleaflet", plain)):
        print(f"{label:17} {rate:5.1f} frames/s {size:8.1f} kB a frame")
    print(f"Seek: median {statistics.median(seeks):.3f} s, slowest {max(seeks):.3f} s of {len(seeks)}")
    print(f"Ratio {ours[0] / plain[0]:.1f}×")
    print(f"Pause: median {statistics.median(pauses):.2f} s, slowest {max(pauses):.2f} s of {len(pauses)}")


if __name__ == "__main__":
    main()
