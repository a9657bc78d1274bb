// The map's free space, and finding a spot in it near a given thing. lab/draw/pieces/space.py does the same in print.
import type { Point } from "../table.js";

/** A centre, and half the width and height. */
export interface Box {
  x: number;
  y: number;
  across: number;
  down: number;
}

export type Size = Pick<Box, "across" | "down">;

/** `choice` says which of the possible spots it is, so that the next frame can keep to it. */
export interface Spot extends Box {
  choice: number;
  angle?: number;
  /** How far it lies from what it names. */
  gap?: number;
}

interface Wish {
  /** The widest gap that will do. */
  reach: number;
  /** The direction to prefer, of length 1. */
  toward?: Point;
  was?: number;
}

const SQUARE_PX = 48;
const GAPS = [1, 7, 15, 25, 38, 54, 74, 98, 128, 164];
// Round the edge of a box, in a mapmaker's order of preference.
// biome-ignore format: a table
const SIDES: Point[] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -0.7], [1, 0.7], [-1, -0.7], [-1, 0.7], [0.6, -1], [0.6, 1], [-0.6, -1], [-0.6, 1]];
// As pixels of gap: what it is worth to face the right way, and to stay put while counters march by.
const FACING_PX = 14;
const STAYING_PX = 16;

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

export class Space {
  private readonly squares = new Map<number, Box[]>();

  constructor(readonly view: Box) {}

  shows(x: number, y: number): boolean {
    return Math.abs(x - this.view.x) <= this.view.across && Math.abs(y - this.view.y) <= this.view.down;
  }

  take(spot: Box & { angle?: number }): void {
    for (const box of boxesOf(spot)) {
      this.someSquare(box, (key) => {
        const boxes = this.squares.get(key);
        if (boxes) boxes.push(box);
        else this.squares.set(key, [box]);
        return false;
      });
    }
  }

  /** Wholly in view, and covering nothing. */
  isFree(spot: Box & { angle?: number }): boolean {
    return boxesOf(spot).every(
      (box) =>
        this.shows(box.x - box.across, box.y - box.down) &&
        this.shows(box.x + box.across, box.y + box.down) &&
        !this.isTaken(box),
    );
  }

  isTaken(box: Box): boolean {
    return this.someSquare(
      box,
      (key) => this.squares.get(key)?.some((other) => overlaps(box, other)) ?? false,
    );
  }

  /** The best free spot round `anchor`. */
  near(anchor: Box, size: Size, { reach, toward, was }: Wish): Spot | undefined {
    let [best, least]: [Spot | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
    const consider = (choice: number) => {
      const [gap = 0, [dx, dy] = [0, 0]] = [
        GAPS[Math.floor(choice / SIDES.length)],
        SIDES[choice % SIDES.length],
      ];
      const turn = toward ? 1 - (dx * toward[0] + dy * toward[1]) / Math.hypot(dx, dy) : 0;
      const cost = gap + turn * FACING_PX - (choice === was ? STAYING_PX : 0);
      if (gap > reach || cost >= least) return;
      const x = anchor.x + dx * (anchor.across + size.across + gap);
      const y = anchor.y + dy * (anchor.down + size.down + gap);
      const spot = { x, y, across: size.across, down: size.down, choice, gap };
      if (this.isFree(spot)) [best, least] = [spot, cost];
    };
    if (was !== undefined && was >= 0) consider(was);
    for (const [ring, gap] of GAPS.entries()) {
      if (gap > reach || gap >= least) break;
      for (let side = 0; side < SIDES.length; side++) consider(ring * SIDES.length + side);
    }
    return best;
  }

  /** The first free one of some given spots, or the one that it `was` on. */
  among(points: { x: number; y: number; angle?: number }[], size: Size, was?: number): Spot | undefined {
    for (const choice of [was ?? -1, ...points.keys()]) {
      const point = points[choice];
      const spot = point && { ...point, across: size.across, down: size.down, choice };
      if (spot && this.isFree(spot)) return spot;
    }
    return undefined;
  }

  /** Only the squares in view count, so a huge box costs no more than the screen. */
  private someSquare({ x, y, across, down }: Box, test: (key: number) => boolean): boolean {
    const { view } = this;
    const square = (n: number) => Math.floor(n / SQUARE_PX);
    const [left, top] = [x - across - view.x + view.across, y - down - view.y + view.down];
    const [lastColumn, lastRow] = [
      square(Math.min(left + 2 * across, 2 * view.across)),
      square(Math.min(top + 2 * down, 2 * view.down)),
    ];
    for (let i = square(Math.max(0, left)); i <= lastColumn; i++) {
      for (let j = square(Math.max(0, top)); j <= lastRow; j++) if (test(i * 4096 + j)) return true;
    }
    return false;
  }
}
