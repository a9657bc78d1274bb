// The badges and symbols that counters and lists share.
import { el, svgUrl } from "./dom.js";

export function badge(sheet, name) {
  const { label, fill, ink, path } = sheet.badges[name];
  const node = el("i.badge", { title: label, "data-badge": name });
  node.style.backgroundImage = svgUrl(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-11 -11 22 22"><circle r="10" fill="${fill}" stroke="#2f2a24" stroke-width="1.5"/>` +
      `<path d="${path}" fill="none" stroke="${ink}" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/></svg>`,
  );
  return node;
}

export function symbolNode(symbols, key) {
  const node = el("i.symbol");
  node.style.backgroundImage = svgUrl(symbols[key]);
  return node;
}
