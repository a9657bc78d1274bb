// The legend, painted by the same pen as the map.
import { badge } from "./counters.js";
import { el } from "./dom.js";
import { Pen } from "./pen.js";

const HOW_TO_READ =
  "Zoomed out, a formation is a named plate, and a small block marks each hex that holds units. Closer in, a counter has its strength, and its designation on its formation's tint. Point at a stack to fan it out. A pale counter is an enemy where it was last seen.";

export function swatch(sheet, style, side = Object.keys(sheet.sides)[0]) {
  const canvas = el("canvas");
  const pen = new Pen(canvas, sheet, { width: 30, height: 18, scale: 1, left: 0, top: 0, hexPx: 30 });
  const passes = pen.passes(style);
  if (passes.some((pass) => pass.path)) pen.sign([15, 9], style, 15, { side, share: 0.6 });
  else if (passes.length && !passes.some((pass) => pass.fill || pass.inside)) pen.lines([[[2, 9], [28, 9]]], style, side);
  else {
    const patch = new Path2D("M2 2H28V16H2Z");
    pen.paint(patch, { fill: sheet.paper, stroke: "#cfc5ad", width: 1 }, side, 1);
    pen.shape(patch, style, side);
    pen.sign([15, 9], `${style} sign`, 12);
  }
  return canvas;
}

// `kinds` is a node that lists the contingents and types in sight.
export function legend(sheet, kinds) {
  const row = (sign, label) => el("div.key", {}, el("span", {}, sign), label);
  const styled = (entries) => entries.map(([style, label]) => row(swatch(sheet, style), label));
  const sides = Object.values(sheet.sides).map(({ name, colour }, i) => {
    const chip = el(i ? "i.chip.round" : "i.chip");
    chip.style.setProperty("--side", colour);
    return row(chip, name);
  });
  return el(
    "div.legend",
    { hidden: true },
    el("section", {}, el("h4", {}, "Ground"), styled(sheet.legend), el("p", {}, sheet.scaleNote), el("p", {}, HOW_TO_READ)),
    el(
      "section",
      {},
      el("h4", {}, "Overlays"),
      styled(sheet.overlayTypes.flatMap((overlay) => overlay.legend)),
      styled(sheet.activityLegend),
    ),
    el(
      "section",
      {},
      el("h4", {}, "Counters"),
      sides,
      kinds,
      sheet.badgeNames.map((name) => row(badge(sheet, name), sheet.badges[name].label)),
    ),
  );
}
