// Finding room for a few words beside a point of the map.
import type { Point } from "../table.js";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

const WAYS = 16;
const REACHES = [0.3, 0.75, 1.2, 1.8, 2.6];
// A pixel further from its point costs a tag as much as covering this many square pixels.
const DISTANCE_COST = 1.5;

function shared(a: Rect, b: Rect): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

/** The place within `view` that covers least of what is `taken`, and is nearest. `stride` is a hex's size. */
export function roomFor(
  [x, y]: Point,
  [width, height]: Point,
  stride: number,
  view: Rect,
  taken: Rect[],
): Rect {
  const within = (start: number, size: number, least: number, room: number) =>
    Math.max(least + 2, Math.min(start, least + room - size - 2));
  const places = REACHES.flatMap((reach) =>
    Array.from({ length: WAYS }, (_, way) => {
      const [dx, dy] = [Math.cos((2 * Math.PI * way) / WAYS), Math.sin((2 * Math.PI * way) / WAYS)];
      const rect = {
        x: within(x + dx * (reach * stride + width / 2) - width / 2, width, view.x, view.width),
        y: within(y + dy * (reach * stride + height / 2) - height / 2, height, view.y, view.height),
        width,
        height,
      };
      const covered = taken.reduce((sum, other) => sum + shared(rect, other), 0);
      return { rect, cost: covered + DISTANCE_COST * reach * stride };
    }),
  );
  return places.reduce((best, each) => (each.cost < best.cost ? each : best)).rect;
}
