// From one step of a lesson to the next, formations and their fronts move to their new places.
import type { Point } from "../table.js";
import { pointsAlong, type Shape } from "./heads.ts";

export const GLIDE_MS = 1100;
const SHARES = Array.from({ length: 25 }, (_, i) => i / 24);

const eased = (share: number) => share * share * (3 - 2 * share);
/** The same curve, for the browser's own animations. */
export const EASING = "cubic-bezier(0.333, 0, 0.667, 1)";

function between(from: Point[], to: Point[], share: number): Point[] {
  const [starts, ends] = [pointsAlong(from, SHARES), pointsAlong(to, SHARES)];
  const travel = (points: Point[]) =>
    points.reduce((sum, [x, y], i) => sum + Math.hypot(x - (ends[i]?.[0] ?? x), y - (ends[i]?.[1] ?? y)), 0);
  // A front that was drawn from the other end must not turn over on the way.
  if (travel(starts.toReversed()) < travel(starts)) starts.reverse();
  return ends.map(([x, y], i) => {
    const [x0, y0] = starts[i] ?? [x, y];
    return [x0 + (x - x0) * share, y0 + (y - y0) * share];
  });
}

/** The shapes of a step, `share` of the time after the step `before`. Those with the same id slide. */
export function sliding(before: Shape[], shapes: Shape[], share: number): Shape[] {
  return shapes.map((shape) => {
    const [from, to] = [before.find(({ id }) => id && id === shape.id)?.courses?.[0], shape.courses?.[0]];
    return from && to && share < 1 ? { ...shape, courses: [between(from, to, eased(share))] } : shape;
  });
}
