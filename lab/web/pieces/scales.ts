// The map's three scales, by the size of a hex on screen. lab/draw/styles.py has the same figures.
import type { Size } from "./space.ts";

export type Scale = "formations" | "units" | "everything";

const UNITS_FROM_PX = 20;
const EVERYTHING_FROM_PX = 64;
const WIDEST_PX = 46;
export const COUNTER_SHAPE = 1.1;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

export function scaleOf(hexPx: number): Scale {
  return hexPx < UNITS_FROM_PX ? "formations" : hexPx < EVERYTHING_FROM_PX ? "units" : "everything";
}

/** A counter fits its hex, so neighbours never cover each other. Zoomed out it is a small block. */
export function counterWidth(hexPx: number): number {
  return Math.round(hexPx < UNITS_FROM_PX ? clamp(hexPx * 0.58, 4, 9) : Math.min(hexPx * 0.83, WIDEST_PX));
}

export function counterSize(width: number): Size {
  return { across: width / 2, down: Math.round(width * COUNTER_SHAPE) / 2 };
}

export function signSize(hexPx: number, style = ""): number {
  if (style === "objective" || style === "cut") return clamp(hexPx * 0.5, 17, 28);
  return hexPx < UNITS_FROM_PX ? 12 : clamp(hexPx * 0.5, 15, 26);
}
