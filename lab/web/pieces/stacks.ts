// The counters that stand on hexes. Only units of one side in one hex make a stack.
import type { Counter } from "../directives/tree.ts";
import type { Point } from "../table.js";
import { counterSize, counterWidth, scaleOf } from "./scales.ts";
import type { Box } from "./space.ts";

export interface Unit extends Counter {
  /** Its designation, which fits on a counter. */
  short?: string;
  formation?: string;
  contingent?: string;
  type?: string;
  /** Where it stands on the board's plane, if not in the middle of its hex. */
  point?: Point;
  /** A whole formation of a lesson, which has a name and no strength. */
  banner?: boolean;
  yours?: boolean;
  late?: string;
  /** These make it a pale counter: where an enemy was last seen, or a comparison that `about` explains. */
  seen?: string;
  date?: string;
  about?: string;
}

export interface Stack extends Box {
  key: string;
  /** The one on top comes first. */
  units: [Unit, ...Unit[]];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function stacksOf(
  counters: Unit[],
  markers: Unit[],
  chosen: Set<string>,
  place: (unit: Unit) => Point,
  hexPx: number,
): Stack[] {
  const [width, close] = [counterWidth(hexPx), scaleOf(hexPx) === "everything"];
  const rank = (unit: Unit) => (chosen.has(unit.id) ? 1e6 : 0) + unit.strength;
  const onMap = (unit: Unit) => unit.at !== null && !unit.banner;
  const stack = (units: Stack["units"], dx = 0, dy = 0, across = width): Stack => {
    const [[x, y], [{ seen, id }]] = [place(units[0]), units];
    return { key: `${seen ? "marker" : "unit"}/${id}`, units, x: x + dx, y: y + dy, ...counterSize(across) };
  };
  const byHex = groupBy(
    counters.filter(onMap).sort((a, b) => rank(b) - rank(a)),
    (unit) => unit.at,
  );

  const stacks = [...byHex.values()].flatMap((here) => {
    if (here.length === 1) return [stack(here)];
    if (close) {
      const columns = Math.ceil(Math.sqrt(here.length));
      const [rows, pitch] = [Math.ceil(here.length / columns), Math.min(width + 5, (hexPx * 0.84) / columns)];
      return here
        .toSorted((a, b) => a.id.localeCompare(b.id))
        .map((unit, i) => {
          const [dx, dy] = [(i % columns) - (columns - 1) / 2, Math.floor(i / columns) - (rows - 1) / 2];
          return stack([unit], dx * pitch, dy * pitch * 1.1, Math.round(pitch - 2));
        });
    }
    // A token under a unit would only thicken the stack. It is reached from the order of battle.
    const manned = here.some((unit) => unit.strength);
    const shown = here.filter((unit) => !manned || unit.strength || chosen.has(unit.id));
    const sides = [...groupBy(shown, (unit) => unit.side)].sort(([a], [b]) => a.localeCompare(b));
    return sides.map(([, units], i) => stack(units, (i - (sides.length - 1) / 2) * width * 0.7));
  });

  const pale = [...groupBy(markers.filter(onMap), (unit) => unit.at)].flatMap(([at, units]) => {
    if (!byHex.has(at)) return [stack(units)];
    // An old sighting gives way to a counter. A comparison must show, so it peeps out.
    return units[0].about ? [stack(units, -width / 3, -width / 3)] : [];
  });
  return [...pale, ...stacks];
}
