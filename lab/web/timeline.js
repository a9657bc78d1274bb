// The slider through a game's past.
import { button, el, keep, select } from "./dom.js";

export function timeline(sheet, send) {
  const phases = Object.keys(sheet.phases).length;
  const strides = [...(phases ? [["phase", "phase"]] : []), ["step", sheet.stepName], ["event", "event"]];
  const stride = select(strides, strides[0][0], () => {}, { "aria-label": "Go by" });
  const seek = (stop) => send({ do: "seek", stop });
  let [shown, dragging, asked] = [null, false, 0];
  // A drag sends no more than the kernel can answer, and always its last position.
  const slide = () => performance.now() - asked > 50 && ((asked = performance.now()), seek(Number(slider.value)));
  const slider = el("input", { type: "range", "aria-label": "Timeline", oninput: slide, onchange: () => seek(Number(slider.value)) });
  slider.addEventListener("pointerdown", () => (dragging = true));
  slider.addEventListener("pointerup", () => (dragging = false));
  const [ticks, branch] = [el("div.ticks"), el("span")];

  function move(way) {
    if (!shown?.timeline) return;
    const { at, span } = shown.timeline;
    const size = stride.value === "step" ? phases || 1 : 1;
    const marked = shown.marks.map(([stop]) => stop).filter((stop) => (stop - at) * way > 0);
    const even = (way > 0 ? Math.floor(at / size) + 1 : Math.ceil(at / size) - 1) * size;
    seek(stride.value === "event" ? (marked.at(way > 0 ? 0 : -1) ?? span[way > 0 ? 1 : 0]) : even);
  }
  const node = el(
    "div.timeline",
    {},
    button("‹", () => move(-1), { "aria-label": "Back", title: "Back (←)" }),
    stride,
    button("›", () => move(1), { "aria-label": "Forward", title: "Forward (→)" }),
    el("div.track", {}, ticks, slider),
    branch,
  );

  function update(frame) {
    shown = frame;
    node.hidden = !frame.timeline;
    if (!frame.timeline) return ticks.replaceChildren((ticks.shown = ""));
    const [first, last] = frame.timeline.span;
    // In real time the track grows in leaps, so that the marks need not move every frame.
    const end = phases || last - first < 40 ? last : first + Math.ceil((last - first) / 20) * 20;
    if (slider.max !== String(end)) Object.assign(slider, { min: first, max: end });
    if (!dragging) slider.value = frame.timeline.at;
    const notes = frame.bookmarks.filter((mark) => "stop" in mark).map((mark) => [mark.stop, "note"]);
    keep(ticks, [frame.marks.length, frame.branches?.present, frame.controls.side, notes, first, end], () =>
      [...frame.marks, ...notes].filter(([stop]) => stop >= first).map(([stop, kind]) => el(`i.tick-${kind}`, { style: `left: ${(100 * (stop - first)) / (end - first || 1)}%` })),
    );
    const { names = [], present } = frame.branches ?? {};
    keep(branch, [names, present], () =>
      names.length > 1 && select(names.map((name) => [name, name]), present, (name) => send({ do: "branch", name }), { "aria-label": "Branch" }),
    );
  }
  return { node, update, move };
}
