// The signs that sit above the counters. A timer changes every frame, and repainting a canvas the size of
// the map for it would slow the lab. So each sign is a small picture, painted once.
import { el } from "./dom.js";
import { Pen } from "./pen.js";
import { counterWidth, signSize } from "./pieces/scales.ts";

const BOX_PX = 40;
const LEAST_SHIFT_PX = 15;
const MOST_KEPT = 2000;
const pictures = new Map();

function pictureOf(sheet, mark, hexPx) {
  const size = signSize(hexPx, mark.style);
  const key = JSON.stringify([mark.style, sheet.sides[mark.side]?.colour, mark.text, mark.share, size]);
  if (!pictures.has(key)) {
    if (pictures.size > MOST_KEPT) pictures.clear();
    const canvas = el("canvas");
    const pen = new Pen(canvas, sheet, { width: BOX_PX, height: BOX_PX, scale: 1, left: 0, top: 0, hexPx });
    pen.sign([BOX_PX / 2, BOX_PX / 2], mark.style, size, mark);
    pictures.set(key, `url("${canvas.toDataURL()}")`);
  }
  return pictures.get(key);
}

// Returns the signs where they were put.
export function drawPins(pane, sheet, marks, place, hexPx, occupied) {
  while (pane.children.length > marks.length) pane.lastChild.remove();
  while (pane.children.length < marks.length) pane.append(el("div.pane"));
  const taken = new Set(occupied);
  return marks.map((mark, i) => {
    const pin = pane.children[i];
    // A sign moves aside for a counter, or for an earlier sign on its hex.
    const corner = taken.has(mark.at) ? sheet.pinned[mark.style] : [0, 0];
    taken.add(mark.at);
    const [x, y] = place(mark).map((n, axis) => Math.round(n + corner[axis] * Math.max(LEAST_SHIFT_PX, 1.1 * counterWidth(hexPx)) - BOX_PX / 2));
    const look = `left: ${x}px; top: ${y}px; width: ${BOX_PX}px; height: ${BOX_PX}px; background: ${pictureOf(sheet, mark, hexPx)} 0 0 / contain`;
    if (pin.look !== look) {
      pin.style.cssText = pin.look = look;
      Object.assign(pin.dataset, { sign: mark.style, hex: mark.at });
    }
    return { x: x + BOX_PX / 2, y: y + BOX_PX / 2, style: mark.style, size: signSize(hexPx, mark.style), at: mark.at, passing: mark.passing };
  });
}
