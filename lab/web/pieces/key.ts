// The legend's contingents and types of unit. They come from the counters in sight, so no secret is listed.
import { symbolNode } from "../counters.js";
import { el, keep } from "../dom.js";
import type { PiecesFrame } from "./pieces.ts";

export function showKinds(node: HTMLElement, { counters, symbols }: PiecesFrame): void {
  const contingents = [
    ...new Map(counters.flatMap((u) => (u.contingent ? [[u.contingent, u.colour]] : []))),
  ].sort();
  const types = [...new Map(counters.flatMap((u) => (u.type ? [[u.type, u.symbol]] : [])))].sort();
  const row = (label: string, colour = "#8b8478", symbol?: string) => {
    const chip = el("i.chip", {}, symbol && symbolNode(symbols, symbol));
    chip.style.setProperty("--side", colour);
    return el("div.key", {}, el("span", {}, chip), label);
  };
  keep(node, [contingents, types.map(([name]) => name)], () => [
    ...contingents.map(([name, colour]) => row(name, colour)),
    ...types.map(([name, symbol]) => row(name, undefined, symbol)),
  ]);
}
