// Where each name goes. Counters, signs and arrowheads stay where they are, and the names take what is left,
// the most important first. lab/draw/pieces/arrange.py does the same in print.
import type { Point } from "../table.js";
import { type Group, groupsOf, namer, rears } from "./formations.ts";
import { scaleOf } from "./scales.ts";
import { type Box, type Size, Space, type Spot } from "./space.ts";
import type { Stack, Unit } from "./stacks.ts";

/** A name that wants a place. Its `kind` is a style of place name, "army", "unit", "arrow" or "plate". */
export interface Name {
  key: string;
  kind: string;
  text: string;
  side?: string | null;
  /** What it names, to lie beside it. */
  anchor?: Box;
  /** Where it may lie on a line, the best first. It goes beside its anchor only if none is free. */
  along?: { x: number; y: number; angle?: number }[];
  /** A lesson's own, which goes as far as it must. */
  needed?: boolean;
  /** The hex of a place. */
  at?: number | null;
  group?: Pick<Group, "formation" | "units">;
}

export interface Placed extends Name {
  spot: Spot;
}

export interface Scene {
  view: Box;
  hexPx: number;
  boardPx2: number;
  counters: Unit[];
  stacks: Stack[];
  /** A lesson's formations, each with where it stands. */
  banners: [Unit, Point][];
  chosen: Set<string>;
  /** Signs, arrowheads and panels. */
  obstacles: Box[];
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
  army: 25,
  unit: 7,
};
const USUAL_REACH = 25;
const CHIEF_PLACES = ["city", "town", "summit", "measure"];
// A river or a formation is not named twice within this distance.
const REPEAT_PX = 130;
const ARMY_TRIES = 8;
// Room for a counter's edge, its badges and the stack under it.
const EDGE_PX = 2.5;

const padded = ({ x, y, across, down }: Box, by: number): Box => ({
  x,
  y,
  across: across + by,
  down: down + by,
});

/** `before` is the last frame's result: a name stays on the same side of its anchor while it can. */
export function arrange(
  scene: Scene,
  sizeOf: (name: Name) => Size,
  before: Map<string, Placed>,
): Map<string, Placed> {
  const [space, scale, placed] = [new Space(scene.view), scaleOf(scene.hexPx), new Map<string, Placed>()];
  const named = new Map<string, Spot[]>();
  const stacks = scene.stacks.filter(({ x, y }) => space.shows(x, y));
  const edge = scale === "formations" ? 1 : EDGE_PX;
  for (const stack of scene.stacks) space.take(padded(stack, edge));
  for (const box of scene.obstacles) space.take(box);
  const places = scene.places.filter(
    ({ anchor, along }) => along || (anchor && space.shows(anchor.x, anchor.y)),
  );
  // No name may hide the dot of another place.
  for (const { anchor, along } of places) if (anchor && !along) space.take({ ...anchor, across: 3, down: 3 });

  function put(name: Name, toward?: Point, reach = REACH[name.kind] ?? USUAL_REACH): boolean {
    const [size, was] = [sizeOf(name), before.get(name.key)?.spot];
    const beside = was?.gap === undefined ? undefined : was.choice;
    const anchor = name.anchor && space.shows(name.anchor.x, name.anchor.y) ? name.anchor : undefined;
    const spot =
      (name.along && space.among(name.along, size, beside === undefined ? was?.choice : undefined)) ??
      (anchor && space.near(anchor, size, { reach: name.needed ? ANY_GAP : reach, toward, was: beside }));
    if (!spot) return false;
    const repeats =
      name.kind === "river" || (name.kind === "arrow" && scale === "formations" && !name.needed);
    const others = named.get(`${name.side}/${name.text}`) ?? [];
    if (repeats && others.some(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < REPEAT_PX)) return false;
    named.set(`${name.side}/${name.text}`, [...others, spot]);
    space.take(spot);
    placed.set(name.key, { ...name, spot });
    return true;
  }

  const rear = rears(scene.stacks);
  const groups = groupsOf(
    stacks,
    scene.counters,
    namer(scene.counters, scale === "formations" ? scene.boardPx2 : Infinity),
  );
  const isChief = (name: Name) => name.needed || CHIEF_PLACES.includes(name.kind);

  for (const name of places) if (name.kind === "city") put(name);
  for (const [unit, [x, y]] of scene.banners) {
    const [group, anchor] = [
      { formation: null, units: [unit] as [Unit] },
      { x, y, across: 1, down: 1 },
    ];
    const key = `${unit.seen ? "marker" : "unit"}/${unit.id}`;
    put({
      key,
      kind: "plate",
      text: unit.name,
      side: unit.side,
      anchor,
      along: [{ x, y }],
      needed: true,
      group,
    });
  }
  for (const group of scale === "formations" ? groups : []) {
    const [{ side }] = group.units;
    const name = { key: `plate/${group.key}`, kind: "plate", text: group.name, side, group };
    put(
      { ...name, anchor: padded(group.stacks[0], edge) },
      rear.get(side),
      group.formation ? undefined : USUAL_REACH,
    );
  }
  for (const name of places) if (isChief(name) && name.kind !== "city") put(name);
  for (const name of scene.arrows) if (name.needed) put(name);
  for (const group of scale === "formations" ? [] : groups) {
    if (!group.formation || group.units.length === 1) continue;
    const [{ side }] = group.units;
    const name = { key: `army/${group.key}`, kind: "army", text: group.name, side, group };
    const within = (reach: number) => (stack: Stack) =>
      put({ ...name, anchor: padded(stack, edge) }, rear.get(side), reach);
    const tried = group.stacks.slice(0, ARMY_TRIES);
    if (!tried.some(within(7))) tried.some(within(54));
  }
  for (const name of scene.arrows) if (!name.needed) put(name);
  for (const name of places) if (name.kind === "river" && !name.needed) put(name);
  for (const stack of stacks) {
    const [unit] = stack.units;
    const picked = scene.chosen.size === 1 && scene.chosen.has(unit.id) && !unit.seen;
    if (scale === "everything" || (picked && scale === "formations" && unit.formation))
      put(
        { key: `name/${stack.key}`, kind: "unit", text: unit.name, anchor: padded(stack, edge) },
        [0, 1],
        picked ? 38 : undefined,
      );
  }
  for (const name of places) if (!isChief(name) && name.kind !== "river") put(name);
  return placed;
}
