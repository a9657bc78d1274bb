// On an upright screen the panel is a sheet below the map. Its grip is dragged, or tapped for the next height.
import { el } from "../dom.js";
import { FINGER_PX } from "../touch/touch.ts";

const HEIGHTS = ["half", "tall", "shut"] as const;
type Height = (typeof HEIGHTS)[number];

export function sheetGrip(root: HTMLElement, signal: AbortSignal) {
  const node = el("button.grip", { type: "button", "aria-label": "Resize the panel" });
  const panelPx = () => root.querySelector(".sl-sidebar")?.getBoundingClientRect().height ?? 0;
  let press: { y: number; px: number } | null = null;
  let dragged = false;

  function set(height: Height): void {
    root.dataset.sheet = height;
    root.style.removeProperty("--sheet");
  }

  function open(): void {
    if (root.dataset.sheet === "shut") set("half");
  }

  function settleNear(px: number): void {
    const miss = (height: Height) => {
      set(height);
      return Math.abs(panelPx() - px);
    };
    set(HEIGHTS.reduce((best, height) => (miss(height) < miss(best) ? height : best)));
  }

  node.addEventListener("pointerdown", ({ clientY, pointerId }) => {
    [press, dragged] = [{ y: clientY, px: panelPx() }, false];
    node.setPointerCapture(pointerId);
  });
  node.addEventListener("pointermove", ({ clientY }) => {
    if (!press || !(dragged || Math.abs(clientY - press.y) > FINGER_PX)) return;
    dragged = true;
    root.style.setProperty("--sheet", `clamp(0px, ${press.px + press.y - clientY}px, var(--tall))`);
  });
  node.addEventListener("lostpointercapture", () => {
    if (dragged) settleNear(panelPx());
    press = null;
  });
  node.addEventListener("click", ({ detail }) => {
    const next = HEIGHTS[HEIGHTS.indexOf(root.dataset.sheet as Height) + 1] ?? "half";
    if (!dragged || detail === 0) set(next);
  });
  root.addEventListener("click", ({ target }) => (target as Element).closest(".sl-tabs") && open(), {
    signal,
  });
  root.dataset.sheet ??= "half";
  return { node, open };
}
