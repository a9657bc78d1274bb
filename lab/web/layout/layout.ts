// Fits the page to its own size, which in a notebook is not the window's. layout.css says what each class does.
import type { Frame, Send } from "../connection/protocol.ts";
import { button, el, setPressed } from "../dom.js";
import { sheetGrip } from "./sheet.ts";

const NARROW_PX = 600;
const SHORT_PX = 430;
const SIDE_BY_SIDE_PX = 900;
// What the toolbar gives up, in turn, to keep to one row.
const SQUEEZES = ["sl-bar-tight", "sl-bar-folded", "sl-bar-wrapped"];

export function layout(root: HTMLElement, send: Send, signal: AbortSignal) {
  const showMore = (on: boolean) => setPressed(more, root.classList.toggle("sl-bar-open", on));
  const more = button("More", () => showMore(!root.classList.contains("sl-bar-open")));
  more.classList.add("sl-bar-more");
  const sheet = sheetGrip(root, signal);
  let [size, waiting] = ["", 0];

  function arrange(): void {
    const { clientWidth: width, clientHeight: height } = root;
    const bar = root.querySelector(".sl-toolbar");
    if (!width || !bar) return;
    const open = root.classList.contains("sl-bar-open");
    root.classList.remove("sl-bar-open");
    // At one size it is only ever squeezed further, or it would twitch as the clock's words change.
    if (size !== `${width} ${height}`) {
      size = `${width} ${height}`;
      const upright = width < NARROW_PX || (width < SIDE_BY_SIDE_PX && height > width);
      const small = width < NARROW_PX || height < SHORT_PX;
      root.classList.toggle("sl-upright", upright);
      root.classList.toggle("sl-small", small);
      root.classList.remove(...SQUEEZES);
      if (small) root.classList.add(...SQUEEZES.slice(0, 2));
    }
    for (const squeeze of SQUEEZES) if (bar.scrollWidth > bar.clientWidth) root.classList.add(squeeze);
    showMore(open && root.classList.contains("sl-bar-folded"));
  }

  // Fitting resizes what is observed, which an observer may not do while it reports.
  const resizes = new ResizeObserver(() => {
    cancelAnimationFrame(waiting);
    waiting = requestAnimationFrame(arrange);
  });
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    cancelAnimationFrame(waiting);
    showMore(false);
  });

  // A small sheet has room for the inspector or for a tab, and not both.
  const chooseTab = ({ target }: Event) => {
    const onTab = target instanceof Element && target.closest(".sl-tabs button");
    const inspecting = root.matches(".sl-small:has(.sl-inspector:not([hidden]))");
    if (onTab && inspecting) send({ do: "select", units: [] });
  };
  root.addEventListener("click", chooseTab, { signal, capture: true });

  return {
    node: el("div.host", {}, more, sheet.node),
    /** Before the camera is aimed: once the parts are in the page, and again once they are filled. */
    start(): void {
      size = "";
      arrange();
      for (const node of [root, ...root.querySelectorAll(".sl-toolbar > *")]) resizes.observe(node);
    },
    update(frame: Frame, changed: Frame): void {
      if (changed.engagement && frame.engagement) sheet.open();
      else if (changed.selected && frame.panel) sheet.open();
    },
  };
}
