// Thin lines among the counters: leaders from names to what they name, and arrowheads that a counter would hide.
import type { Point } from "../table.js";
import type { Placed } from "./arrange.ts";
import { clamp } from "./scales.ts";

const SVG = "http://www.w3.org/2000/svg";
// A name as near as this needs no leader.
const BESIDE_PX = 7;

export function leaderOf({ spot, kind }: Placed): Point[] | undefined {
  const { anchor } = spot;
  if (!anchor || spot.gap === undefined || (kind !== "plate" && spot.gap <= BESIDE_PX)) return undefined;
  const x = clamp(anchor.x, spot.x - spot.across + 2, spot.x + spot.across - 2);
  const y = clamp(anchor.y, spot.y - spot.down + 2, spot.y + spot.down - 2);
  return [
    [anchor.x, anchor.y],
    [x, y],
  ];
}

export interface Stroke {
  points: Point[];
  look: string;
  colour: string;
}

/** One path for each look and colour, so that a frame changes few nodes. */
export class Strokes {
  private readonly svg = document.createElementNS(SVG, "svg");
  private readonly paths = new Map<string, SVGPathElement>();

  constructor(pane: HTMLElement) {
    this.svg.classList.add("sl-strokes");
    pane.append(this.svg);
  }

  draw(strokes: Stroke[]): void {
    const data = new Map<string, string>();
    for (const { points, look, colour } of strokes) {
      const key = `${look} ${colour}`;
      const line = `M${points.map((point) => point.map((n) => n.toFixed(1))).join("L")}${look === "head" ? "Z" : ""}`;
      data.set(key, (data.get(key) ?? "") + line);
      if (this.paths.has(key)) continue;
      const path = this.svg.appendChild(document.createElementNS(SVG, "path"));
      path.classList.add(`sl-${look}`);
      path.style.color = colour;
      this.paths.set(key, path);
    }
    for (const [key, path] of this.paths) {
      const d = data.get(key) ?? "";
      if (path.getAttribute("d") !== d) path.setAttribute("d", d);
    }
  }
}
