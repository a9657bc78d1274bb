// How a FlatMap is moved by hand. As in Leaflet, a drag only slides its picture, which is repainted at the end.
import type { FlatMap } from "../flat_map.js";
import type { Point } from "../table.js";

const DRAG_PX = 3;
const KEY_PX = 80;
const KEY_PANS: Record<string, Point> = {
  ArrowLeft: [-KEY_PX, 0],
  ArrowRight: [KEY_PX, 0],
  ArrowUp: [0, -KEY_PX],
  ArrowDown: [0, KEY_PX],
};

/** Returns what Leaflet calls `dragging`. */
export function followDrags(map: FlatMap): { enable(): void; disable(): void } {
  let enabled = true;
  let drag: { id: number; last: Point; moved: boolean } | null = null;

  function end(): void {
    if (drag?.moved) map.panBy([0, 0]);
    drag = null;
  }

  map.getContainer().addEventListener("pointerdown", ({ button, isPrimary, pointerId, clientX, clientY }) => {
    if (enabled && isPrimary && button === 0)
      drag = { id: pointerId, last: [clientX, clientY], moved: false };
  });
  window.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (drag?.id !== pointerId) return;
    const by: Point = [clientX - drag.last[0], clientY - drag.last[1]];
    if (!drag.moved && Math.hypot(...by) <= DRAG_PX) return;
    drag = { id: pointerId, last: [clientX, clientY], moved: true };
    map.slideBy(by);
  });
  window.addEventListener("pointerup", end);
  window.addEventListener("pointercancel", end);

  return {
    enable() {
      enabled = true;
    },
    disable() {
      enabled = false;
      end();
    },
  };
}

/** The map takes the focus, and then the arrows pan it. */
export function followArrows(map: FlatMap): void {
  const container = map.getContainer();
  container.tabIndex = 0;
  container.addEventListener("keydown", (event) => {
    const by = KEY_PANS[event.key];
    if (!by) return;
    event.preventDefault();
    map.panBy(by);
  });
}
