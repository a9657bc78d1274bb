// A scenario's guide: one instruction in a strip of its own above the map, and a ring on what to click.
import type { Frame, Send } from "../connection/protocol.ts";
import { button, el, keep } from "../dom.js";
import type { Table } from "../table.js";
import { type Aim, targets } from "./targets.ts";

/** With no `text`, the learner has put it away. */
interface Guide {
  text: string;
  index: number;
  count: number;
  /** There is none while the clock runs. */
  aim?: Aim | null;
  reading?: boolean;
  /** The hex that the text speaks of, and all those that should be in view. */
  spot?: number | null;
  cells: number[];
  ended?: false | { again: { side: string; seed: string } | null };
}

interface Moves {
  on(events: string, handler: () => void): unknown;
  off(events: string, handler: () => void): unknown;
}

// Below this size a hex's units are drawn too small to pick out.
const [LEAST_HEX_PX, GOOD_HEX_PX] = [22, 36];
// Counters glide and panels settle, so the ring follows for so long after any change.
const FOLLOW_MS = 500;
const RING_GAP_PX = 3;

export function guide(root: HTMLElement, table: Table, send: Send, signal: AbortSignal) {
  const page = targets(root, table);
  const [count, text, action] = [el("span.guide-count"), el("p.guide-text"), el("b.guide-action")];
  const [buttons, ring, spot] = [el("div.group"), el("div.guide-ring"), el("div.guide-spot")];
  const showMe = button("Show me", () => bringIntoView(true));
  const words = el("div", { role: "status" }, text, action);
  const strip = el(
    "section.guide",
    { "aria-label": "Guide" },
    count,
    words,
    el("div.group", {}, showMe, buttons),
  );
  const reopen = button("?", () => send({ do: "show_guide", on: true }), { "aria-label": "Show the guide" });
  let shown: Guide | null = null;
  let [aimed, followUntil, waiting] = ["", 0, 0];

  function controls({ index, count: steps, reading, ended }: Guide) {
    const pass = button(reading ? "Next" : "Skip", () => send({ do: "pass_guide_step", index }));
    const again = ended ? ended.again : null;
    const onward = again
      ? button("Try again", () =>
          send({
            do: "new",
            scenario: "",
            humans: [again.side],
            hotSeat: false,
            seed: again.seed,
            variants: {},
          }),
        )
      : button("Choose a battle", () => send({ do: "home" }));
    pass.classList.toggle("sl-primary", Boolean(reading));
    onward.classList.add("sl-primary");
    const close = button("×", () => send({ do: "show_guide", on: false }), {
      "aria-label": "Hide the guide",
    });
    return [index < steps ? pass : ended && onward, close];
  }

  function bringIntoView(asked: boolean): void {
    if (!shown) return;
    if (asked && root.dataset.sheet !== "half") root.dataset.sheet = "half";
    table.map.invalidateSize({ animate: false });
    const what = shown.aim && page.find(shown.aim)?.what;
    const panel = what instanceof Element && what.closest(".sl-page, .sl-inspector");
    if (panel) {
      const [box, within] = [what.getBoundingClientRect(), panel.getBoundingClientRect()];
      panel.scrollTop += Math.max(0, box.bottom + 8 - within.bottom) - Math.max(0, within.top + 8 - box.top);
    }
    const lost = table.hexPx < LEAST_HEX_PX || !shown.cells.every(page.inSight);
    if (shown.cells.length && lost && !root.querySelector(".sl-held")) {
      const tray = root.querySelector(".sl-tray:not([hidden])")?.getBoundingClientRect();
      const top = tray ? tray.bottom - table.map.getContainer().getBoundingClientRect().top : 0;
      // A tray that is open is nearly as high as a phone's map, and there it is kept clear of sideways.
      const clear =
        top > 80 ? { left: 36, right: tray?.width ?? 0, bottom: 16 } : { left: 36, top, bottom: 16 };
      table.focus(shown.cells, { hexPx: Math.max(GOOD_HEX_PX, Math.min(table.hexPx, 58)), clear });
    }
    follow();
  }

  function put(node: HTMLElement, what: Element | number | null | undefined): void {
    node.hidden = what === undefined || what === null;
    if (what === undefined || what === null) return;
    const [box, frame] = [page.boxOf(what), root.getBoundingClientRect()];
    const [left, top] = [box.x - frame.x - root.clientLeft, box.y - frame.y - root.clientTop];
    node.style.cssText =
      `left: ${left - RING_GAP_PX}px; top: ${top - RING_GAP_PX}px; ` +
      `width: ${box.width + 2 * RING_GAP_PX}px; height: ${box.height + 2 * RING_GAP_PX}px`;
    node.classList.toggle("sl-on-hex", typeof what === "number");
  }

  function point(): void {
    const aim = root.querySelector(".sl-veil:not(:empty)") ? null : shown?.aim;
    let target = aim ? page.find(aim) : undefined;
    const second = aim?.kind === "drag" ? aim.to : (shown?.spot ?? null);
    const secondInSight = second !== null && page.inSight(second);
    const lost = target && (!page.inSight(target.what) || (aim?.kind === "drag" && !secondInSight));
    showMe.hidden = !lost || Boolean(root.querySelector(".sl-held"));
    if (!showMe.hidden) target = { what: showMe, words: "Press Show me." };
    const watching = shown?.aim === null ? "Watch. You can pause at any time." : "";
    keep(action, target?.words ?? watching, () => target?.words ?? watching);
    put(ring, target?.what);
    const [box, map] = [ring.getBoundingClientRect(), table.map.getContainer().getBoundingClientRect()];
    root.classList.toggle("sl-ring-low", box.top > map.top + map.height / 2 && box.top < map.bottom);
    put(spot, aim && secondInSight ? second : null);
  }

  function follow(): void {
    if (!shown?.aim) return;
    followUntil = performance.now() + FOLLOW_MS;
    const again = () => {
      point();
      waiting = performance.now() < followUntil && !signal.aborted ? requestAnimationFrame(again) : 0;
    };
    if (!waiting) waiting = requestAnimationFrame(again);
  }

  // A click may open a tab or a list, in which the target then has to be scrolled to.
  function afterClick({ target }: Event): void {
    if (shown?.aim && (target as Element).closest(".sl-tabs, .sl-twisty")) bringIntoView(false);
    else follow();
  }
  root.addEventListener("click", afterClick, { signal });
  root.addEventListener("scroll", follow, { signal, capture: true });
  const moves = table.map as unknown as Moves;
  moves.on("move moveend", follow);
  signal.addEventListener("abort", () => moves.off("move moveend", follow));
  for (const node of [strip, ring, spot]) node.hidden = true;

  function update(frame: Frame, changed: Frame): void {
    const sent = frame.guide as Guide | null | undefined;
    if (!sent && !changed.guide) return;
    shown = sent?.text ? sent : null;
    strip.hidden = !shown;
    if (sent && !shown) root.querySelector(".sl-zoom")?.append(reopen);
    else reopen.remove();
    if (shown) {
      const now = shown;
      keep(count, [now.index, now.count], () => now.index < now.count && `${now.index + 1}/${now.count}`);
      keep(text, now.text, () => now.text);
      keep(buttons, [now.index, now.reading, now.ended], () => controls(now));
    }
    // The camera is the learner's, until there is something new to do.
    const key = JSON.stringify([shown?.index, shown?.aim?.kind, shown?.aim?.name]);
    if (key !== aimed) requestAnimationFrame(() => signal.aborted || bringIntoView(false));
    aimed = key;
    point();
    follow();
  }
  return { node: el("div.host", {}, strip, ring, spot), update };
}
