// Arrowheads. Names keep off them, and one that a counter would hide is drawn again above it.
import type { Point } from "../table.js";

export interface Shape {
  style: string;
  side: string | null;
  id?: string;
  courses?: Point[][];
  paths?: number[][];
  /** For each path, whether it stops at the edge of its last hex, where a counter stands. */
  short?: boolean[];
  /** Those of a directive's graphic, as barb, tip and barb on the board's plane. */
  heads?: Point[][];
  /** A `minor` one is a detachment's. The `tip` is a directive in words, and its reason. */
  label?: { text: string; spots?: Point[]; minor?: boolean; formation?: string; tip?: [string, string] };
  /** The overlay that it belongs to, if that is not the directives. */
  overlay?: string;
}

const SPREAD = 0.45;
const SHORT_HEXES = 0.42;

/** Barb, tip and barb at the end of a line. */
export function arrowhead(line: Point[], length: number): Point[] {
  const [[x0, y0] = [0, 0], [x, y] = [0, 0]] = line.slice(-2);
  const barb = (turn: number): Point => {
    const angle = Math.atan2(y - y0, x - x0) + turn;
    return [x - length * Math.cos(angle), y - length * Math.sin(angle)];
  };
  return [barb(SPREAD), [x, y], barb(-SPREAD)];
}

/** The part of an arrowhead that is within `length` of its tip. */
export function tipOf(head: Point[], length: number): Point[] {
  const [x, y] = head[1] ?? [0, 0];
  return head.map(([u, v]) => {
    const share = Math.min(1, length / (Math.hypot(u - x, v - y) || 1));
    return [x + (u - x) * share, y + (v - y) * share];
  });
}

export function stoppingShort(shape: Shape, occupied: Set<number | null>): Shape {
  return shape.paths
    ? { ...shape, short: shape.paths.map((path) => occupied.has(path.at(-1) ?? -1)) }
    : shape;
}

/** A line that ends at the edge of its last hex, which is `hex` across. */
export function shortened(line: Point[], hex: number): Point[] {
  const [from, to] = line.slice(-2);
  if (!from || !to) return line;
  const share = (SHORT_HEXES * hex) / (Math.hypot(to[0] - from[0], to[1] - from[1]) || 1);
  return [...line.slice(0, -1), [to[0] + (from[0] - to[0]) * share, to[1] + (from[1] - to[1]) * share]];
}

/** Near enough, the curve that the pen draws for a smooth line. It does not pass through the inner points. */
export function rounded(line: Point[]): Point[] {
  const curve = line.slice(0, 1);
  for (const [i, [x, y]] of [...line.entries()].slice(1, -1)) {
    const [[x0, y0] = [x, y], [x1, y1] = [x, y]] = [curve.at(-1), line[i + 1]];
    for (const t of [0.25, 0.5, 0.75, 1]) {
      const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t * t];
      curve.push([a * x0 + b * x + (c * (x + x1)) / 2, a * y0 + b * y + (c * (y + y1)) / 2]);
    }
  }
  return [...curve, ...line.slice(1).slice(-1)];
}

/** Points at these shares of a line's length. */
export function pointsAlong(line: Point[], shares: number[]): Point[] {
  const legs = line.map(([x, y], i) => Math.hypot(x - (line[i - 1]?.[0] ?? x), y - (line[i - 1]?.[1] ?? y)));
  const length = legs.reduce((sum, leg) => sum + leg, 0);
  return shares.map((share) => {
    let [left, i] = [share * length, 0];
    while (i < line.length - 1 && left > (legs[i] ?? 0)) left -= legs[i++] ?? 0;
    const [x, y] = line[i] ?? [0, 0];
    const [[x0, y0], part] = [line[i - 1] ?? [x, y], left / (legs[i] || 1)];
    return [x0 + (x - x0) * part, y0 + (y - y0) * part];
  });
}
