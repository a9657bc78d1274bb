// The map's free space, and finding a spot in it near a given thing.
import type { Point } from "../table.js";

/** A centre, and half the width and height. */
export interface Box {
  x: number;
  y: number;
  across: number;
  down: number;
}

export type Size = Pick<Box, "across" | "down">;

/** Something that a name may lie beside. Its `key` tells it from the others in the next frame. */
export type Anchor = Box & { key?: string };

/** `choice` says which of the possible spots it is, so that the next frame can keep to it. */
export interface Spot extends Box {
  choice: number;
  angle?: number;
  /** What it lies beside, and how far from that. */
  anchor?: Anchor;
  gap?: number;
}

interface Wish {
  /** The widest gap that will do. */
  reach: number;
  /** The gap that it is worth to keep off what is avoided. */
  crossing: number;
  /** The direction to prefer, of length 1. */
  toward?: Point;
  was?: Spot;
}

const SQUARE_PX = 48;
const GAPS = [1, 7, 15, 25, 38, 54, 74, 98, 128, 164];
// Round the edge of a box, in a mapmaker's order of preference.
// biome-ignore format: a table
const SIDES: Point[] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -0.7], [1, 0.7], [-1, -0.7], [-1, 0.7], [0.6, -1], [0.6, 1], [-0.6, -1], [-0.6, 1]];
// As pixels of gap: what it is worth to face the right way, to stay put while counters march by,
// and to be a pixel nearer the first anchor.
const FACING_PX = 18;
const STAYING_PX = 22;
const ASTRAY = 0.2;
const MOST_ALONG = 300;

export function overlaps(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
}

export function boxRound(points: Point[]): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    across: (right - left) / 2,
    down: (bottom - top) / 2,
  };
}

/** Slanted text is a row of small boxes: one box round it all would be mostly empty. */
function boxesOf(spot: Box & { angle?: number }): Box[] {
  if (!spot.angle) return [spot];
  const [cos, sin, count] = [Math.cos(spot.angle), Math.sin(spot.angle), Math.ceil(spot.across / spot.down)];
  const half = spot.down * (Math.abs(cos) + Math.abs(sin));
  return Array.from({ length: count }, (_, i) => {
    const along = ((2 * i + 1) / count - 1) * spot.across;
    return { x: spot.x + along * cos, y: spot.y + along * sin, across: half, down: half };
  });
}

/** Small boxes that cover a line. */
export function boxesAlong(line: Point[], half: number, view: Box): Box[] {
  return line.slice(1).flatMap(([x1, y1], i) => {
    const [x0, y0] = line[i] ?? [x1, y1];
    if (
      !overlaps(
        boxRound([
          [x0, y0],
          [x1, y1],
        ]),
        view,
      )
    )
      return [];
    const count = Math.min(MOST_ALONG, Math.ceil(Math.hypot(x1 - x0, y1 - y0) / (2 * half)) || 1);
    return Array.from({ length: count }, (_, k) => {
      const share = (k + 0.5) / count;
      return { x: x0 + (x1 - x0) * share, y: y0 + (y1 - y0) * share, across: half, down: half };
    });
  });
}

const square = (px: number) => Math.floor(px / SQUARE_PX);

/** Boxes, filed by the squares of the view that they touch. */
export class Boxes {
  private readonly squares = new Map<number, Box[]>();

  constructor(private readonly view: Box) {}

  add(spot: Box & { angle?: number }): void {
    for (const box of boxesOf(spot)) {
      this.someSquare(box, (key) => {
        const boxes = this.squares.get(key);
        if (boxes) boxes.push(box);
        else this.squares.set(key, [box]);
        return false;
      });
    }
  }

  touch(spot: Box & { angle?: number }): boolean {
    if (spot.angle) return boxesOf(spot).some((box) => this.touch(box));
    return this.someSquare(
      spot,
      (key) => this.squares.get(key)?.some((other) => overlaps(spot, other)) ?? false,
    );
  }

  /** Only the squares in view count, so a huge box costs no more than the screen. */
  private someSquare({ x, y, across, down }: Box, test: (key: number) => boolean): boolean {
    const { view } = this;
    const left = x - across - view.x + view.across;
    const top = y - down - view.y + view.down;
    const lastColumn = square(Math.min(left + 2 * across, 2 * view.across));
    const lastRow = square(Math.min(top + 2 * down, 2 * view.down));
    for (let i = square(Math.max(0, left)); i <= lastColumn; i++) {
      for (let j = square(Math.max(0, top)); j <= lastRow; j++) if (test(i * 4096 + j)) return true;
    }
    return false;
  }
}

export class Space {
  /** What no name may cover, and what a name covers only if it would otherwise lie far off. */
  readonly taken: Boxes;
  readonly avoided: Boxes;

  constructor(readonly view: Box) {
    [this.taken, this.avoided] = [new Boxes(view), new Boxes(view)];
  }

  shows(x: number, y: number): boolean {
    return Math.abs(x - this.view.x) <= this.view.across && Math.abs(y - this.view.y) <= this.view.down;
  }

  /** Wholly in view, and covering nothing. */
  isFree(spot: Box & { angle?: number }): boolean {
    const inView = ({ x, y, across, down }: Box) =>
      this.shows(x - across, y - down) && this.shows(x + across, y + down);
    return boxesOf(spot).every(inView) && !this.taken.touch(spot);
  }

  /** The best free spot round any of the `anchors`, of which the first is the best. */
  near(anchors: Anchor[], { across, down }: Size, { reach, crossing, toward, was }: Wish): Spot | undefined {
    let [best, least]: [Spot | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
    const consider = (anchor: Anchor, choice: number, extra: number) => {
      const gap = GAPS[Math.floor(choice / SIDES.length)] ?? 0;
      const [dx, dy] = SIDES[choice % SIDES.length] ?? [0, 0];
      const turn = toward ? 1 - (dx * toward[0] + dy * toward[1]) / Math.hypot(dx, dy) : 0;
      let cost = gap + turn * FACING_PX + extra;
      if (gap > reach || cost >= least) return;
      const x = anchor.x + dx * (anchor.across + across + gap);
      const y = anchor.y + dy * (anchor.down + down + gap);
      const spot = { x, y, across, down, choice, gap, anchor };
      if (!this.isFree(spot)) return;
      if (this.avoided.touch(spot)) cost += crossing;
      if (cost < least) [best, least] = [spot, cost];
    };
    const [first = this.view] = anchors;
    const astray = ({ x, y }: Box) => ASTRAY * Math.hypot(x - first.x, y - first.y);
    const kept = was?.anchor && anchors.find(({ key }) => key === was.anchor?.key);
    if (kept) consider(kept, was.choice, astray(kept) - STAYING_PX);
    for (const [ring, gap] of GAPS.entries()) {
      for (const anchor of anchors) {
        if (gap > reach || gap + astray(anchor) >= least) continue;
        for (let side = 0; side < SIDES.length; side++)
          consider(anchor, ring * SIDES.length + side, astray(anchor));
      }
    }
    return best;
  }

  /** The one of some given spots that it `was` on, or else the first that is free. */
  among(points: { x: number; y: number; angle?: number }[], size: Size, was?: Spot): Spot | undefined {
    let crossing: Spot | undefined;
    for (const choice of [was && !was.anchor ? was.choice : -1, ...points.keys()]) {
      const point = points[choice];
      const spot = point && { ...point, across: size.across, down: size.down, choice };
      if (!spot || !this.isFree(spot)) continue;
      if (!this.avoided.touch(spot)) return spot;
      crossing ??= spot;
    }
    return crossing;
  }
}
