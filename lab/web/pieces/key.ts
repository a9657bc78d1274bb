// The legend's contingents and types of unit. They come from the counters in sight, so no secret is listed.
import { symbolNode } from "../counters.js";
import { el, keep } from "../dom.js";
import type { PiecesFrame } from "./pieces.ts";

function armName(symbol: string): string {
  const words = symbol.replace(/\/.*/, "").replaceAll("_", " ");
  return words === "hq" ? "Headquarters" : words.charAt(0).toUpperCase() + words.slice(1);
}

export function showKinds(node: HTMLElement, { counters, symbols }: PiecesFrame): void {
  const contingents = [
    ...new Map(counters.flatMap((u) => (u.contingent ? [[u.contingent, u.colour]] : []))),
  ].sort();
  const types = [...new Map(counters.map((u) => [u.type ?? armName(u.symbol), u.symbol]))].sort();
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
