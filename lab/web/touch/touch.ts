// What fingers do in place of the wheel, hovering, tooltips and Shift.
// A tap and a drag need nothing here: they are the same pointer events as the mouse's.
import type { Frame } from "../connection/protocol.ts";
import { button, el, setPressed } from "../dom.js";
import { type Finger, Pinch, type PinchMap } from "./pinch.ts";

/** A finger that has moved less than this has not been dragged. */
export const FINGER_PX = 10;
const HOLD_MS = 450;
const DOUBLE_TAP_MS = 300;

const apart = (a: Finger, b: Finger) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

function pretend(target: EventTarget, type: string, { clientX, clientY }: Finger): void {
  target.dispatchEvent(new PointerEvent(type, { clientX, clientY, pointerType: "mouse", bubbles: true }));
}

/** It must listen before the map's other tools do, since it keeps a pinch and a hold from them. */
export function followFingers(root: HTMLElement, map: PinchMap, signal: AbortSignal) {
  const container = map.getContainer();
  const tip = el("div.finger-tip", { role: "tooltip" });
  const adder = button("Select more", () => setPressed(adder, !isAdding()), { hidden: true });
  const isAdding = () => adder.getAttribute("aria-pressed") === "true";
  const onMap = new Map<number, Finger>();
  let first: PointerEvent | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let pinch: Pinch | null = null;
  // Once a touch has become a hold or a pinch, it is no tap or drag, until every finger is up.
  let taken: "hold" | "pinch" | null = null;
  let [pointing, lastTap, repeated] = [false, null as PointerEvent | null, false];

  function take(by: "hold" | "pinch", at: Finger): void {
    taken = by;
    pretend(container, "pointercancel", at);
    map.dragging.disable();
  }

  function showTitle(target: Element | null, { clientX, clientY }: Finger): void {
    tip.textContent = target?.closest<HTMLElement>(".sl-lab [title]")?.title ?? "";
    const box = root.getBoundingClientRect();
    const [x, y] = [clientX - box.left - tip.offsetWidth / 2, clientY - box.top];
    tip.style.left = `${Math.max(4, Math.min(x, box.width - tip.offsetWidth - 4))}px`;
    tip.style.top = `${y > tip.offsetHeight + 40 ? y - tip.offsetHeight - 36 : y + 36}px`;
  }

  // The finger stands for a mouse that hovers, so whatever answers to that needs no code of its own.
  function pointAt(at: Finger): void {
    const [target, box] = [
      document.elementFromPoint(at.clientX, at.clientY),
      container.getBoundingClientRect(),
    ];
    root.classList.toggle("sl-finger-high", at.clientY < box.top + box.height / 2);
    pointing = true;
    pretend(target ?? root, "pointermove", at);
    showTitle(target, at);
  }

  function hold(event: PointerEvent, target: Element): void {
    if (!container.contains(target)) {
      showTitle(target, event);
      if (tip.textContent && !target.closest(".sl-counter")) taken = "hold";
    } else if (!root.classList.contains("sl-drawing")) {
      // People pause on a counter before they drag it.
      if (!target.closest(".sl-own")) take("hold", event);
      pointAt(event);
    }
  }

  function down(event: PointerEvent): void {
    const { target } = event;
    if (!(target instanceof Element && root.contains(target))) return;
    if (event.isPrimary) {
      onMap.clear();
      [first, taken, tip.textContent] = [event, null, ""];
      repeated =
        lastTap !== null &&
        event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS &&
        apart(event, lastTap) < FINGER_PX;
      timer = setTimeout(hold, HOLD_MS, event, target);
    }
    if (container.contains(target)) onMap.set(event.pointerId, event);
    const [a, b] = onMap.values();
    if (a && b && !pinch) {
      clearTimeout(timer);
      take("pinch", event);
      pinch = new Pinch(map, a, b);
    }
    if (taken) event.stopImmediatePropagation();
  }

  function move(event: PointerEvent): void {
    if (onMap.has(event.pointerId)) onMap.set(event.pointerId, event);
    const [a, b] = onMap.values();
    if (first && event.isPrimary && apart(event, first) > FINGER_PX) {
      clearTimeout(timer);
      [first, tip.textContent] = [null, ""];
    }
    if (pinch && a && b) pinch.move(a, b);
    else if (taken === "hold" && a) pointAt(event);
    if (taken) event.stopImmediatePropagation();
  }

  function up(event: PointerEvent): void {
    clearTimeout(timer);
    const wasOnMap = onMap.delete(event.pointerId);
    pinch?.end();
    [pinch, lastTap, first] = [null, first && !taken ? event : null, null];
    if (taken && wasOnMap) event.stopImmediatePropagation();
    if (taken && !onMap.size) map.dragging.enable();
    // What a hold has shown stays to be read, until the next touch has done its work.
    if (pointing && taken !== "hold") {
      pointing = false;
      setTimeout(pretend, 0, root, "pointermove", { clientX: -1, clientY: -1 });
    }
  }

  const handlers = { pointerdown: down, pointermove: move, pointerup: up, pointercancel: up };
  const options = { signal, capture: true };
  for (const [type, handler] of Object.entries(handlers)) {
    window.addEventListener(
      type as keyof typeof handlers,
      (event) => {
        if (!event.isTrusted) return;
        const byFinger = event.pointerType === "touch";
        if (type === "pointerdown") root.classList.toggle("sl-touched", byFinger);
        if (byFinger) handler(event);
        else if (type === "pointerdown") [taken, tip.textContent] = [null, ""];
      },
      options,
    );
  }
  // A browser makes a right click of a long touch, and sometimes a click too.
  function ignore(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  root.addEventListener("contextmenu", (event) => (onMap.size > 0 || taken) && ignore(event), options);
  root.addEventListener("click", (event) => taken && event.detail > 0 && ignore(event), options);
  root.classList.toggle("sl-touched", matchMedia("(pointer: coarse)").matches);

  return {
    node: el("div.host", {}, el("div.finger-tools", {}, adder), tip),
    /** Whether a tap on a counter adds it to the selection, as Shift does. */
    isAdding,
    /** Whether the touch that is ending was the second of a double tap. */
    isRepeat: (event: PointerEvent) => event.pointerType === "touch" && repeated,
    update(frame: Frame): void {
      const { selected, controls } = frame as { selected: string[]; controls: { watching?: boolean } };
      adder.hidden = selected.length === 0 || Boolean(controls.watching);
      if (adder.hidden) setPressed(adder, false);
    },
  };
}
