// The story's parts of a frame, as lab/draw/story.py writes them.
import type { Symbols } from "../pieces/faces.ts";
import type { Unit } from "../pieces/stacks.ts";
import type { Point, Table } from "../table.js";

export type Facts = [string, string][];

/** A modifier, with the ground to light for it. One that is not `of_ground` is lit only when it is chosen. */
export interface Cause {
  name: string;
  effect: string;
  note: string;
  helps: string | null;
  hexes: number[];
  hexsides: [number, number][];
  lines: number[][];
  blocked: number[];
  of_ground: boolean;
}

export interface Arrow {
  kind: "march" | "attack" | "fire" | "retreat" | "advance";
  side: string;
  cells: number[];
}

export interface Roll {
  dice: number[];
  hitsOn: number | null;
  table: { header: string[]; rows: string[][]; lit: [number, number] | null; likelihood: string };
  working: Facts;
  glossary: Facts;
  bystanders: Facts;
}

export interface Step {
  title: string;
  text: string;
  clock: string;
  stop: number;
  units: Unit[];
  arrows: Arrow[];
  causes: Cause[];
  notes: [number, string][];
  /** A round's place among the viewer's events. */
  index: number | null;
  roll?: Roll;
}

/** The whole map at one moment. */
export interface Backdrop {
  counters: Unit[];
  markers: Unit[];
  symbols: Symbols;
}

/** A fight, known by the `index` of its first round, at its step of that `number`. */
export interface Engagement extends Backdrop {
  title: string;
  at: number | null;
  index: number;
  outline: [title: string, clock: string][];
  number: number;
  step: Step;
}

export interface Line {
  text: string;
  why: string;
  stop: number;
  at: number | null;
  fight: number | null;
}

export interface Story {
  despatches: { title: string; subtitle: string; from: number; lines: Line[]; tally: string }[];
  moments: (Line & { when: string })[];
}

/** What the story uses of the map, beyond what others do. */
export type StoryTable = Table & {
  map: {
    getPane(name: "mapPane"): HTMLElement;
    on(events: string, handler: () => void): void;
    getZoom(): number;
    setView(centre: unknown, zoom: number, options: { animate: boolean }): void;
    off(events: string, handler: () => void): void;
  };
  geometry: { corner(cell: number, k: number): Point; neighbour(cell: number, k: number): number };
  latLng(world: Point): unknown;
};
