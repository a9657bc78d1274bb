// A step of a fight on the map: the veil over the rest, the arrows, and each modifier on its ground.
import { el } from "../dom.js";
import type { Point } from "../table.js";
import { type Rect, roomFor } from "./tags.ts";
import type { Arrow, Cause, Step, StoryTable } from "./types.ts";

const SIDES = [0, 1, 2, 3, 4, 5];
const FAR_PX = 4000;
const SIGN_PX = 20;
const NEUTRAL = "#4a4034";
const OBSTACLES = ".sl-counter:not(.sl-unlit), .sl-label:not(.sl-unlit), .sl-zoom, .sl-credits";

export function cellsOf({ hexes, hexsides, lines }: Cause): number[] {
  return [...hexes, ...hexsides.flat(), ...lines.flat()];
}

function svg(tag: string, attributes: Record<string, string>): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

const course = (points: Point[]) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
const path = (look: string, d: string, colour = NEUTRAL) =>
  svg("path", { class: `sl-fight-${look}`, d, color: colour });

function toward([x, y]: Point, [u, v]: Point, px: number): Point {
  const share = px / (Math.hypot(u - x, v - y) || 1);
  return [x + (u - x) * share, y + (v - y) * share];
}

function halfway(points: Point[]): Point | null {
  const [first, last] = [points[0], points.at(-1)];
  return first && last ? [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2] : null;
}

function cross([x, y]: Point): SVGElement[] {
  const d = `M${x - 8} ${y - 8}l16 16m0 -16l-16 16`;
  return [path("halo", d), path("cut", d)];
}

interface Tag {
  point: Point;
  node: HTMLElement;
}

export class Drawing {
  // Under the names and counters, and over them.
  private readonly ground = svg("svg", { class: "sl-fight-layer", style: "z-index: 590" });
  private readonly above = svg("svg", { class: "sl-fight-layer", style: "z-index: 622" });
  private readonly tags = el("div.pane", { style: "z-index: 624" });
  private signs: object[] = [];

  constructor(
    private readonly root: HTMLElement,
    private readonly table: StoryTable,
  ) {}

  clear(): void {
    for (const layer of [this.ground, this.above, this.tags]) layer.remove();
  }

  /** `causes` are those of the step to light, and `lit` the hexes that the veil leaves clear. */
  draw(step: Step, causes: Cause[], lit: number[]): void {
    const place = this.table.placer();
    this.table.map.getPane("mapPane").append(this.ground, this.above, this.tags);
    const { x = 0, y = 0 } = this.table.corner ?? {};
    const all = `M${x - FAR_PX} ${y - FAR_PX}h${3 * FAR_PX}v${3 * FAR_PX}h${-3 * FAR_PX}Z`;
    const holes = [...new Set(lit)].map((cell) => this.hexagon(cell));
    this.ground.replaceChildren(
      path("veil", all + holes.join("")),
      // A river goes over the outlines of the hexes beside it.
      ...causes
        .toSorted((a, b) => a.hexsides.length - b.hexsides.length)
        .flatMap((cause) => this.light(cause)),
    );
    const arrows = step.arrows.flatMap((arrow) => this.arrow(arrow));
    const cuts = causes.flatMap(({ blocked }) => blocked.map(place));
    // Names keep clear of signs, and so of these.
    const signs = [...cuts, ...arrows.map(({ neck }) => neck)].map(([x, y]) => ({ x, y, size: SIGN_PX }));
    const others = (this.table.signs.pins ?? []).filter((sign) => !this.signs.includes(sign));
    [this.signs, this.table.signs.pins] = [signs, [...others, ...signs]];
    this.table.spotlight(lit);
    this.above.replaceChildren(...cuts.flatMap(cross), ...arrows.flatMap(({ paths }) => paths));
    const notes = step.notes.map(([cell, text]) => ({
      point: place(cell),
      node: el("span.tag.loss", {}, text),
    }));
    this.placeTags([...causes.flatMap((cause) => this.tag(cause, step.causes.indexOf(cause) + 1)), ...notes]);
  }

  private colour(side: string | null): string {
    return this.table.sheet.sides[side ?? ""]?.colour ?? NEUTRAL;
  }

  private corner(cell: number, k: number): Point {
    const [[left, top], [x, y]] = [this.table.origin(), this.table.geometry.corner(cell, k)];
    return [x * this.table.scale + left, y * this.table.scale + top];
  }

  private hexagon(cell: number): string {
    return `${course(SIDES.map((k) => this.corner(cell, k)))}Z`;
  }

  private hexside([a, b]: [number, number]): [Point, Point] {
    const k = SIDES.findIndex((k) => this.table.geometry.neighbour(a, k) === b);
    return [this.corner(a, k), this.corner(a, k + 1)];
  }

  private light({ hexes, hexsides, lines }: Cause): SVGElement[] {
    const place = this.table.placer();
    const shapes = {
      hex: hexes.map((cell) => this.hexagon(cell)),
      hexside: hexsides.map((pair) => course(this.hexside(pair))),
      line: lines.map((cells) => course(cells.map(place))),
    };
    return Object.entries(shapes).flatMap(([look, parts]) =>
      parts.length ? [path(`${look}-edge`, parts.join("")), path(look, parts.join(""))] : [],
    );
  }

  /** It starts and stops clear of the counters at its ends. */
  private arrow({ kind, side, cells }: Arrow): { neck: Point; paths: SVGElement[] }[] {
    const [points, { hexPx }] = [cells.map(this.table.placer()), this.table];
    const [first, second, before, last] = [points[0], points[1], points.at(-2), points.at(-1)];
    if (!first || !second || !before || !last) return [];
    const [gap, size] = [Math.min(0.3 * hexPx, 25), Math.min(0.26 * hexPx + 3, 15)];
    const start = kind === "attack" || kind === "fire" ? toward(first, second, gap) : first;
    const tip = toward(last, before, gap);
    const neck = toward(tip, before, size);
    const [dx, dy] = [0.6 * (tip[1] - neck[1]), 0.6 * (neck[0] - tip[0])];
    const head = `${course([tip, [neck[0] + dx, neck[1] + dy], [neck[0] - dx, neck[1] - dy]])}Z`;
    const [shaft, colour] = [course([start, ...points.slice(1, -1), neck]), this.colour(side)];
    const paths = [
      path("halo", shaft),
      path("head", head, colour),
      path(`shaft sl-fight-${kind}`, shaft, colour),
    ];
    return [{ neck, paths }];
  }

  private tag(cause: Cause, number: number): Tag[] {
    const [place, [pair], [line = []]] = [this.table.placer(), cause.hexsides, cause.lines];
    const cell = cause.blocked[0] ?? cause.hexes[0];
    const ends = pair && this.hexside(pair);
    // The middle of a hexside is where the attack's arrow is.
    const point = ends
      ? toward(...ends, 0.1 * this.table.hexPx)
      : cell === undefined
        ? halfway(line.map(place))
        : place(cell);
    const words = [el("i.number", {}, number), el("b", {}, cause.name), el("span", {}, cause.effect)];
    return point
      ? [{ point, node: el("span.tag", { style: `--side: ${this.colour(cause.helps)}` }, words) }]
      : [];
  }

  private placeTags(tags: Tag[]): void {
    this.tags.replaceChildren(...tags.map(({ node }) => node));
    const origin = this.tags.getBoundingClientRect();
    const rectOf = (node: Element): Rect => {
      const { x, y, width, height } = node.getBoundingClientRect();
      return { x: x - origin.x, y: y - origin.y, width, height };
    };
    const view = rectOf(this.table.map.getContainer());
    const taken = [...this.root.querySelectorAll(`${OBSTACLES}, .sl-fight-head, .sl-fight-cut`)].map(rectOf);
    for (const { point, node } of tags) {
      const rect = roomFor(point, [node.offsetWidth, node.offsetHeight], this.table.hexPx, view, taken);
      taken.push({ x: rect.x - 3, y: rect.y - 3, width: rect.width + 6, height: rect.height + 6 });
      node.style.translate = `${Math.round(rect.x)}px ${Math.round(rect.y)}px`;
      const edge: Point = [
        Math.max(rect.x, Math.min(point[0], rect.x + rect.width)),
        Math.max(rect.y, Math.min(point[1], rect.y + rect.height)),
      ];
      this.ground.append(path("leader-edge", course([point, edge])), path("leader", course([point, edge])));
    }
  }
}
