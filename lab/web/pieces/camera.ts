// Aiming the camera at some hexes, in the part of the map that no panel hides.
import type { Point } from "../table.js";

/** Pixels at each edge of the map that something hides. */
export type Insets = Partial<Record<"top" | "right" | "bottom" | "left", number>>;

/** The opposite corners, in the world, of a map of this `size` that shows all the `points` clear of `insets`. */
export function framing(
  points: Point[],
  size: Point,
  insets: Insets,
  margin: number,
  mostScale: number,
): Point[] {
  const { top = 0, right = 0, bottom = 0, left = 0 } = insets;
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [west, east, north, south] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [width, height] = [Math.max(40, size[0] - left - right), Math.max(40, size[1] - top - bottom)];
  const scale = Math.min(
    mostScale,
    width / (east - west + 2 * margin),
    height / (south - north + 2 * margin),
  );
  const x = (west + east) / 2 - (left + width / 2) / scale;
  const y = (north + south) / 2 - (top + height / 2) / scale;
  return [
    [x, y],
    [x + size[0] / scale, y + size[1] / scale],
  ];
}
