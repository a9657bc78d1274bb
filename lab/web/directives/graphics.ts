// Directives on the map: the graphics that lab/draw/directives.py works out, their labels and their tooltips.
// Nothing here takes a click, so all of them reach the hexes and the counters.
import type { Frame } from "../connection/protocol.ts";
import { el, keep } from "../dom.js";
import type { Part } from "../page.js";
import type { Shape } from "../pieces/heads.ts";
import { arrowKey, planePlacer } from "../pieces/names.ts";
import type { Point, Table } from "../table.js";

interface GraphicsFrame {
  graphics?: Shape[];
  /** What is not yet a directive: one that is being drawn, or advice. */
  sketch?: Shape[];
  controls: { overlays: string[]; watching?: boolean };
  pointing: { hint: string };
  tool?: { hint: string } | null;
}

const NEAR_PX = 4;
const TIP_WIDTH_PX = 296;

export function directiveGraphics(table: Table, signal: AbortSignal): Part {
  const [tip, container] = [el("div.tip"), table.map.getContainer()];
  let shapes: Shape[] = [];
  let [drawn, busy] = ["[]", false];

  function draw(): void {
    table.panes.graphics.hidden = !shapes.length;
    if (table.corner) table.printer.overlays(table.pen("graphics"), shapes);
  }
  table.onRedraw = draw;

  /** The graphic whose label or outline is at the pointer. */
  function shapeUnder(event: PointerEvent): Shape | undefined {
    const [[u, v], [left, top], place] = [table.worldUnder(event), table.origin(), planePlacer(table)];
    const pointer: Point = [u * table.scale + left, v * table.scale + top];
    const near = (course: Point[]) => distanceTo(course.map(place), pointer) <= NEAR_PX;
    const [labelled, name] = [shapes.filter(({ label }) => label), table.counters.nameAt(...pointer)];
    return (
      labelled.find((shape) => arrowKey(shape) === name?.key) ??
      labelled.find(({ courses }) => courses?.some(near))
    );
  }

  function showTip(event: PointerEvent): void {
    const { target } = event;
    const onMap = target instanceof Element && container.contains(target) && !target.closest(".sl-counter");
    const words =
      onMap && !event.buttons && shapes.length && !busy ? shapeUnder(event)?.label?.tip : undefined;
    keep(tip, words ?? null, () => words && [el("b", {}, words[0]), words[1] && el("p", {}, words[1])]);
    if (!words) return;
    const box = container.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min(event.clientX - box.left + 16, box.width - TIP_WIDTH_PX))}px`;
    tip.style.top = `${Math.min(event.clientY - box.top + 18, box.height - tip.offsetHeight - 4)}px`;
  }
  window.addEventListener("pointermove", showTip, { signal });

  function update(whole: Frame, changed: Frame): void {
    const { graphics = [], sketch = [], controls, pointing, tool } = whole as unknown as GraphicsFrame;
    // The pointer has other things to say while an order is being given.
    busy = Boolean(pointing.hint || tool?.hint);
    if (busy) keep(tip, null, () => null);
    if (changed.graphics || changed.sketch || changed.controls || changed["sheet.sides"]) {
      // A replay holds the graphics whether they are switched on or not.
      const isOn = ({ overlay = "directives" }: Shape) => controls.overlays.includes(overlay);
      const wanted = [...sketch, ...(controls.watching ? graphics.filter(isOn) : graphics)];
      const key = JSON.stringify(wanted);
      if (key !== drawn || changed["sheet.sides"]) {
        [shapes, drawn] = [wanted, key];
        keep(tip, null, () => null);
        draw();
        table.counters.graphics = shapes;
        table.drawCounters();
      }
    }
  }
  return { node: el("div.tips", {}, tip), update };
}

function distanceTo(course: Point[], [x, y]: Point): number {
  const legs = course.map(([bx, by], i) => {
    const [ax, ay] = course[i - 1] ?? [bx, by];
    const [dx, dy] = [bx - ax, by - ay];
    const share = Math.min(1, Math.max(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
    return Math.hypot(ax + share * dx - x, ay + share * dy - y);
  });
  return Math.min(...legs);
}
