import { expect, test } from "vitest";
import { awayFrom, mergedInto, namer } from "../../lab/web/pieces/formations.ts";
import { boxesAlong, Space } from "../../lab/web/pieces/space.ts";
import { stacksOf, type Unit } from "../../lab/web/pieces/stacks.ts";

const VIEW = { x: 0, y: 0, across: 200, down: 200 };
const [DOT, NAME] = [
  { x: 0, y: 0, across: 4, down: 4 },
  { across: 20, down: 6 },
];
const WISH = { reach: 25, crossing: 50 };

function unit(id: string, at: number, ...chain: string[]): Unit {
  const formation = chain.at(-1);
  return { id, at, chain, formation, side: "blue", name: id, symbol: "infantry/", strength: 1, badges: [] };
}

test("a name gives way to a counter, and stays there when the counter has gone", () => {
  const space = new Space(VIEW);
  expect(space.near([DOT], NAME, WISH)).toMatchObject({ x: 25, y: 0 });
  space.taken.add({ x: 30, y: 0, across: 12, down: 12 });
  const was = space.near([DOT], NAME, WISH);
  expect(was).toMatchObject({ x: -25, y: 0 });
  expect(new Space(VIEW).near([DOT], NAME, { ...WISH, was })).toMatchObject({ x: -25, y: 0 });
  space.taken.add({ x: 0, y: 0, across: 90, down: 90 });
  expect(space.near([DOT], NAME, WISH)).toBeUndefined();
});

test("a plate stands clear of its front, on the side away from the nearest enemy", () => {
  const space = new Space(VIEW);
  for (const box of boxesAlong(
    [
      [-100, 0],
      [100, 0],
    ],
    3,
    VIEW,
  ))
    space.avoided.add(box);
  const toward = awayFrom(
    [0, 0],
    [
      [0, 30],
      [0, -150],
    ],
  );
  expect(space.near([DOT], NAME, { ...WISH, toward })).toMatchObject({ x: 0, y: -11 });
});

test("neighbouring hexes never make one stack, however small they are", () => {
  const units = [unit("a", 1), unit("b", 1), unit("c", 2)];
  const stacks = stacksOf(units, [], new Set(), ({ at }) => [0, 5 * (at ?? 0)], 5);
  expect(stacks.map((stack) => stack.units.map(({ id }) => id))).toEqual([["a", "b"], ["c"]]);
});

test("corps are named where there is room, and their armies where there is not", () => {
  const units = ["I", "II", "III", "IV"].map((corps, i) => unit(corps, i, i < 2 ? "Left" : "Right", corps));
  expect(units.map(namer(units, 120_000))).toEqual(["I", "II", "III", "IV"]);
  expect(units.map(namer(units, 119_000))).toEqual(["Left", "Left", "Right", "Right"]);
  expect([...mergedInto(units.slice(1, 3), namer(units, 119_000))]).toEqual(["blue/II", "blue/III"]);
});
