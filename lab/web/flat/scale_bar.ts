// A scale bar, for a map that has not Leaflet's.
import { el } from "../dom.js";

const WIDEST_PX = 90;

/** The longest of 1, 2 and 5 times a power of ten that is no more than `most`. */
export function roundLength(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) ?? 1);
}

export function scaleBar() {
  const node = el("div.scale-bar", { "data-covers-map": "" });
  function show(pxPerKm: number): void {
    const metres = roundLength((1000 * WIDEST_PX) / pxPerKm);
    node.style.width = `${Math.round((metres / 1000) * pxPerKm)}px`;
    node.textContent = metres < 1000 ? `${metres.toLocaleString("en")} m` : `${metres / 1000} km`;
  }
  return { node, show };
}
