// Where each name goes. Counters, signs and arrowheads stay where they are, and the names take what is left,
// the most important first.
import type { Point } from "../table.js";
import { awayFrom, type Group, groupsOf, mergedInto, namer, rears } from "./formations.ts";
import { scaleOf } from "./scales.ts";
import { type Anchor, type Box, overlaps, type Size, Space, type Spot } from "./space.ts";
import type { Stack, Unit } from "./stacks.ts";

/** A name that wants a place. Its `kind` is a style of place name, "army", "unit", "arrow" or "plate". */
export interface Name {
  key: string;
  kind: string;
  text: string;
  side?: string | null;
  /** What it names, to lie beside one of them. */
  anchors?: Anchor[];
  /** Where it may lie on a line, the best first. It goes beside an anchor only if none is free. */
  along?: { x: number; y: number; angle?: number }[];
  /** A lesson's own, which goes as far as it must. */
  needed?: boolean;
  /** Whose directive it names, and whether that has yet to begin. */
  formation?: string;
  waits?: boolean;
  /** The hex of a place or a unit. */
  at?: number | null;
  group?: Pick<Group, "formation" | "units">;
}

export interface Placed extends Name {
  spot: Spot;
}

/** A formation of a lesson, and where it stands. */
interface Banner {
  unit: Unit;
  point: Point;
  /** Some points of its front, if it has one. */
  front?: Point[];
}

export interface Scene {
  view: Box;
  hexPx: number;
  boardPx2: number;
  counters: Unit[];
  stacks: Stack[];
  banners: Banner[];
  chosen: Set<string>;
  /** Signs, arrowheads and panels. */
  obstacles: Box[];
  /** Fronts, arrows and forts. */
  avoided: Box[];
  places: Name[];
  arrows: Name[];
}

const ANY_GAP = 200;
const REACH: Record<string, number> = {
  plate: 130,
  city: 74,
  town: 54,
  summit: 54,
  arrow: 25,
  army: 54,
  unit: 7,
};
const USUAL_REACH = 25;
const CHIEF_PLACES = ["city", "town", "summit", "measure"];
// A river or a formation is not named twice within this distance.
const REPEAT_PX = 90;
// A place's name misleads if it strays, so it crosses a line sooner than a formation's or an arrow's.
const [CROSSING_PX, PLACE_CROSSING_PX] = [50, 18];
const MOST_ANCHORS = 12;
// Room for a counter's edge, its badges and the stack under it.
const EDGE_PX = 2.5;

function padded({ x, y, across, down, key }: Anchor, by: number): Anchor {
  return { x, y, across: across + by, down: down + by, key };
}

/** `before` is the last frame's result: a name stays on the same side of its anchor while it can. */
export function arrange(
  scene: Scene,
  sizeOf: (name: Name) => Size,
  before: Map<string, Placed>,
): Map<string, Placed> {
  const [space, scale, placed] = [new Space(scene.view), scaleOf(scene.hexPx), new Map<string, Placed>()];
  const named = new Map<string, Spot[]>();
  const shows = ({ x, y }: Box) => space.shows(x, y);
  const stacks = scene.stacks.filter(shows);
  const edge = scale === "formations" ? 1 : EDGE_PX;
  for (const stack of scene.stacks) space.taken.add(padded(stack, edge));
  for (const box of scene.obstacles) space.taken.add(box);
  for (const box of scene.avoided) space.avoided.add(box);
  const places = scene.places.filter(({ anchors, along }) => along || anchors?.some(shows));
  // No name may hide the dot of another place.
  for (const { anchors: [dot] = [], along } of places)
    if (dot && !along) space.taken.add({ ...dot, across: 3, down: 3 });

  function put(name: Name, toward?: Point, furthest = REACH[name.kind] ?? USUAL_REACH): void {
    const [size, was, reach] = [sizeOf(name), before.get(name.key)?.spot, name.needed ? ANY_GAP : furthest];
    const crossing = name.side ? CROSSING_PX : PLACE_CROSSING_PX;
    const spot =
      (name.along && space.among(name.along, size, was)) ??
      (name.anchors && space.near(name.anchors.filter(shows), size, { reach, crossing, toward, was }));
    if (!spot) return;
    const mayGo = (name.kind === "river" || name.kind === "arrow") && !name.needed;
    const others = named.get(`${name.side}/${name.text}`) ?? [];
    if (mayGo && others.some((other) => overlaps(padded(other, REPEAT_PX), spot))) return;
    named.set(`${name.side}/${name.text}`, [...others, spot]);
    space.taken.add(spot);
    placed.set(name.key, { ...name, spot });
  }

  const rear = rears(scene.stacks);
  const nameOf = namer(scene.counters, scale === "formations" ? scene.boardPx2 : Infinity);
  const groups = groupsOf(stacks, scene.counters, nameOf);

  function putGroup(kind: "plate" | "army", group: Group): void {
    const [{ side }] = group.units;
    const anchors = group.stacks.slice(0, MOST_ANCHORS).map((stack) => padded(stack, edge));
    const name = { key: `${kind}/${group.key}`, kind, text: group.name, side, group, anchors };
    put(name, rear.get(side), group.formation ? undefined : USUAL_REACH);
  }

  function putBanner({ unit, point: [x, y], front }: Banner): void {
    const enemies = scene.banners.filter((each) => each.unit.side !== unit.side).map(({ point }) => point);
    const name: Name = {
      key: `${unit.seen ? "marker" : "unit"}/${unit.id}`,
      kind: "plate",
      text: unit.name,
      side: unit.side,
      anchors: (front ?? [[x, y]]).map(([x, y], i) => ({ x, y, across: 4, down: 4, key: String(i) })),
      // It stands behind its front, which it would otherwise hide.
      along: front ? undefined : [{ x, y }],
      needed: true,
      group: { formation: null, units: [unit] },
    };
    put(name, awayFrom([x, y], enemies));
  }

  const isChief = (name: Name) => name.needed || CHIEF_PLACES.includes(name.kind);
  for (const name of places) if (name.kind === "city") put(name);
  for (const banner of scene.banners) putBanner(banner);
  if (scale === "formations") for (const group of groups) putGroup("plate", group);
  for (const name of places) if (isChief(name) && name.kind !== "city") put(name);
  for (const name of scene.arrows) if (name.needed) put(name);
  if (scale !== "formations")
    for (const group of groups) if (group.formation && group.units.length > 1) putGroup("army", group);
  const merged = scale === "formations" ? mergedInto(scene.counters, nameOf) : new Set();
  for (const name of scene.arrows)
    if (!name.needed && !merged.has(`${name.side}/${name.formation}`)) put(name);
  for (const name of places) if (name.kind === "river" && !name.needed) put(name);
  for (const stack of stacks) {
    const [unit] = stack.units;
    const picked = scene.chosen.size === 1 && scene.chosen.has(unit.id) && !unit.seen;
    const close = scale === "everything" && (unit.strength || unit.seen);
    if (!close && !(picked && scale === "formations" && unit.formation)) continue;
    const name = { key: `name/${stack.key}`, kind: "unit", text: unit.name, anchors: [padded(stack, edge)] };
    put({ ...name, at: unit.at }, [0, 1], picked ? 38 : undefined);
  }
  for (const name of places) if (!isChief(name) && name.kind !== "river") put(name);
  return placed;
}
