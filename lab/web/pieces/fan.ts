// A stack fans out when it is pointed at or tapped, so that each of its units can be read, picked and dragged.
import { el } from "../dom.js";
import type { CounterNode } from "./faces.ts";
import { clamp } from "./scales.ts";
import type { Box } from "./space.ts";
import type { Stack } from "./stacks.ts";

export const FAN_COUNTER_PX = 34;
const [CELL_WIDTH, CELL_HEIGHT] = [74, 80];
const MOST_COLUMNS = 5;
// A pointer that is only passing opens nothing, and one on its way to the fan does not close it.
const [OPEN_MS, CLOSE_MS] = [280, 200];

/** The card, above the stack if there is room, and the middle of each unit's cell on it. */
export function fanOut(stack: Box, count: number, view: Box): { card: Box; cells: Box[] } {
  const columns = clamp(Math.floor((2 * view.across) / CELL_WIDTH), 1, Math.min(count, MOST_COLUMNS));
  const [across, down] = [(columns * CELL_WIDTH) / 2, (Math.ceil(count / columns) * CELL_HEIGHT) / 2];
  const lift = stack.down + down + 4;
  const x = clamp(stack.x, view.x - view.across + across, view.x + view.across - across);
  const y = stack.y - lift - down < view.y - view.down ? stack.y + lift : stack.y - lift;
  const cells = Array.from({ length: count }, (_, i) => ({
    x: x - across + ((i % columns) + 0.5) * CELL_WIDTH,
    y: y - down + (Math.floor(i / columns) + 0.5) * CELL_HEIGHT,
    across: CELL_WIDTH / 2,
    down: CELL_HEIGHT / 2,
  }));
  return { card: { x, y, across, down }, cells };
}

export class Fan {
  readonly card = el("div.fan", { hidden: true });
  /** The hex and the side of the open stack. */
  private open: { at: number | null; side: string } | null = null;
  private timer?: number;
  /** The hex that was last clicked. Its fan would lie in the way of the order that follows. */
  private clicked: number | null | undefined;

  constructor(
    container: HTMLElement,
    private readonly onChange: () => void,
    signal: AbortSignal,
  ) {
    const listen = (
      type: "pointerover" | "pointerleave" | "pointerdown" | "pointerup",
      handler: (event: PointerEvent) => void,
    ) => container.addEventListener(type, handler, { signal, capture: type !== "pointerleave" });
    const inFan = ({ target }: Event) => target instanceof Element && target.closest(".sl-fan, .sl-fanned");
    let pressed = { x: 0, y: 0 };

    listen("pointerover", (event) => {
      if (event.pointerType === "touch" || event.buttons) return;
      const stack = this.stackUnder(event);
      if (stack?.at !== this.clicked) this.clicked = undefined;
      if (inFan(event)) clearTimeout(this.timer);
      else if (stack && this.clicked === undefined) this.show(stack, OPEN_MS);
      else this.show(null, CLOSE_MS);
    });
    listen("pointerleave", (event) => event.pointerType !== "touch" && this.show(null, CLOSE_MS));
    listen("pointerdown", (event) => {
      pressed = { x: event.clientX, y: event.clientY };
      this.clicked = this.stackUnder(event)?.at;
      if (inFan(event)) clearTimeout(this.timer);
      else this.show(null, 0);
    });
    listen("pointerup", (event) => {
      const tapped =
        event.pointerType === "touch" && Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) < 8;
      this.show(tapped ? this.stackUnder(event) : null, 0);
    });
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /** A block hides even a single unit. */
  private stackUnder({ target }: Event): Fan["open"] {
    const node =
      target instanceof Element
        ? target.closest<CounterNode>(".sl-counter:not(.sl-plate, .sl-fanned)")
        : null;
    const [top, second] = node?.units ?? [];
    return top && (second || node?.matches(".sl-pip")) ? { at: top.at, side: top.side } : null;
  }

  private show(stack: Fan["open"], delay: number): void {
    clearTimeout(this.timer);
    if (stack?.at === this.open?.at) return;
    this.timer = window.setTimeout(() => {
      this.open = stack;
      this.onChange();
    }, delay);
  }

  among(stacks: Stack[]): Stack | undefined {
    const { open } = this;
    return open
      ? stacks.find(({ units: [top] }) => top.at === open.at && top.side === open.side && !top.seen)
      : undefined;
  }
}
