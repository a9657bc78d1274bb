// Which formations the map names, and where each stands.
// A counter's `chain` holds only what the viewer knows, so an enemy is grouped by no more than that.
import type { Point } from "../table.js";
import { groupBy, type Stack, type Unit } from "./stacks.ts";

export interface Group {
  key: string;
  name: string;
  /** Null for a stack that is in no formation, which goes by its top unit's name. */
  formation: string | null;
  /** Those of its stacks that it was given, the most central first. */
  stacks: [Stack, ...Stack[]];
  /** All its units, on the map or off it. The first is in the central stack. */
  units: [Unit, ...Unit[]];
}

// A side has room for one name in this many square pixels of board.
const ROOM_PX2 = 30_000;
// The centre of a larger formation is judged from a sample.
const MOST_WEIGHED = 40;

function nameAt(unit: Unit, depth: number): string {
  const { chain = [], formation = "" } = unit;
  return chain[Math.min(depth, chain.indexOf(formation))] ?? formation;
}

/** Each unit's own formation, or a higher one where their names would crowd a board of this area. */
export function namer(counters: Unit[], boardPx2: number): (unit: Unit) => string {
  const depths = new Map<string, number>();
  for (const [side, all] of groupBy(counters, (unit) => unit.side)) {
    const units = all.filter((unit) => unit.strength);
    const count = (depth: number) => new Set(units.map((unit) => nameAt(unit, depth))).size;
    let depth = units.reduce((most, unit) => Math.max(most, (unit.chain?.length ?? 1) - 1), 0);
    while (depth > 0 && count(depth) * ROOM_PX2 > boardPx2 && count(depth - 1) > 1) depth--;
    depths.set(side, depth);
  }
  return (unit) => nameAt(unit, depths.get(unit.side) ?? 0);
}

/** The formations, as side/name, that are parts of those which `nameOf` names. */
export function mergedInto(counters: Unit[], nameOf: (unit: Unit) => string): Set<string> {
  return new Set(
    counters.flatMap((unit) => {
      const { chain = [], side } = unit;
      return chain.slice(chain.indexOf(nameOf(unit)) + 1).map((name) => `${side}/${name}`);
    }),
  );
}

function centralFirst(stacks: Group["stacks"]): Group["stacks"] {
  const step = Math.ceil(stacks.length / MOST_WEIGHED);
  const sample = stacks.filter((_, i) => i % step === 0);
  const away = new Map(
    stacks.map((a) => [a, sample.reduce((sum, b) => sum + Math.hypot(a.x - b.x, a.y - b.y), 0)]),
  );
  return stacks.sort((a, b) => (away.get(a) ?? 0) - (away.get(b) ?? 0) || a.key.localeCompare(b.key));
}

/** The formations that have units in these stacks, the largest first. */
export function groupsOf(stacks: Stack[], counters: Unit[], nameOf: (unit: Unit) => string): Group[] {
  const standing = stacks.flatMap((stack) =>
    stack.units.filter((unit) => unit.strength && !unit.seen).map((unit) => ({ stack, unit })),
  );
  const members = groupBy(
    counters.flatMap((unit) => (unit.chain ?? [unit.formation]).map((name) => ({ unit, name }))),
    ({ unit, name }) => `${unit.side}/${name}`,
  );
  const groups = groupBy(standing, ({ stack, unit }) =>
    nameOf(unit) ? `${unit.side}/${nameOf(unit)}` : stack.key,
  );
  return [...groups]
    .map(([key, found]): Group => {
      const own = centralFirst([...new Set(found.map(({ stack }) => stack))] as Group["stacks"]);
      const { unit: first } = found.find(({ stack }) => stack === own[0]) ?? found[0];
      const others = (members.get(key) ?? found).map(({ unit }) => unit).filter((unit) => unit !== first);
      const formation = nameOf(first) || null;
      const name = formation ?? first.name + (others.length ? ` +${others.length}` : "");
      return { key, name, formation, stacks: own, units: [first, ...others] };
    })
    .sort((a, b) => b.units.length - a.units.length || a.key.localeCompare(b.key));
}

/** For each side, the direction away from the others: a formation's name belongs behind its line. */
export function rears(stacks: Stack[]): Map<string, Point> {
  const mean = (some: Stack[], axis: "x" | "y") =>
    some.reduce((sum, each) => sum + each[axis], 0) / some.length;
  const sides = [...groupBy(stacks, (stack) => stack.units[0].side)];
  return new Map(
    sides.map(([side, own]) => {
      const [dx, dy] = [mean(own, "x") - mean(stacks, "x"), mean(own, "y") - mean(stacks, "y")];
      const length = Math.hypot(dx, dy);
      return [side, length > 1e-6 ? [dx / length, dy / length] : [0, 1]];
    }),
  );
}

/** The direction away from the enemies, of whom the nearest count most. */
export function awayFrom([x, y]: Point, enemies: Point[]): Point | undefined {
  let [dx, dy] = [0, 0];
  for (const [u, v] of enemies) {
    const weight = (Math.hypot(x - u, y - v) || 1) ** -3;
    [dx, dy] = [dx + (x - u) * weight, dy + (y - v) * weight];
  }
  const length = Math.hypot(dx, dy);
  return length ? [dx / length, dy / length] : undefined;
}

/** The symbol of the arm that holds most of its strength. */
export function armOf(units: Unit[]): Unit {
  const arms = [...groupBy(units, (unit) => unit.symbol.split("/")[0]).values()];
  const strength = (arm: Unit[]) => arm.reduce((sum, unit) => sum + unit.strength, 0);
  return arms.reduce((most, arm) => (strength(arm) > strength(most) ? arm : most))[0];
}
