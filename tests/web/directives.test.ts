import { expect, test } from "vitest";
import { type Counter, type Formation, formationsOf } from "../../lab/web/directives/tree.ts";

function counter(id: string, strength: number, ...chain: string[]): Counter {
  return {
    id,
    name: id,
    side: "blue",
    symbol: id === "chief" ? "hq/" : "infantry/",
    at: 0,
    strength,
    badges: [],
    chain,
  };
}

function outline({ name, own, under }: Formation): unknown[] {
  return [name, ...under.map(outline), ...own.map((unit) => unit.id)];
}

test("formations nest in the order of their numbers, with the leader first among their own units", () => {
  const counters = [
    counter("guard", 9, "Army"),
    counter("a", 4, "Army", "10th"),
    counter("b", 4, "Army", "2nd"),
    counter("chief", 1, "Army"),
  ];
  expect(formationsOf(counters).map(outline)).toEqual([
    ["Army", ["2nd", "b"], ["10th", "a"], "chief", "guard"],
  ]);
});
