// A ring that shows where something happened, and fades.
import { el } from "../dom.js";
import type { StoryTable } from "./types.ts";

export function beacon(table: StoryTable, cell: number): void {
  const [x, y] = table.placer()(cell);
  const ring = el("div.beacon", { style: `left: ${x}px; top: ${y}px`, onanimationend: () => ring.remove() });
  table.map.getPane("mapPane").append(ring);
}
