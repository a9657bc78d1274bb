// The signs that sit above the counters. Each is a small canvas: a timer changes every frame, and
// repainting a canvas the size of the map for it would slow the lab.
import { el, keep } from "./dom.js";
import { Pen } from "./pen.js";
import { counterSize, signSize } from "./printer.js";

const BOX_PX = 60;

export function drawPins(pane, sheet, marks, place, hexPx, occupied) {
  while (pane.children.length > marks.length) pane.lastChild.remove();
  while (pane.children.length < marks.length) pane.append(el("canvas.pane"));
  marks.forEach((mark, i) => {
    const canvas = pane.children[i];
    const corner = occupied.has(mark.at) ? sheet.pinned[mark.style] : [0, 0];
    const [x, y] = place(mark.at).map((n, axis) => Math.round(n + corner[axis] * counterSize(hexPx) - BOX_PX / 2));
    canvas.style.transform = `translate(${x}px, ${y}px)`;
    Object.assign(canvas.dataset, { sign: mark.style, hex: mark.at });
    keep(canvas, [mark, hexPx], () => {
      const pen = new Pen(canvas, sheet, { width: BOX_PX, height: BOX_PX, scale: 1, left: 0, top: 0, hexPx });
      pen.sign([BOX_PX / 2, BOX_PX / 2], mark.style, signSize(hexPx), mark);
    });
  });
}
