// The names that a sheet and a frame ask for, and the arrowheads that they must leave clear, in pixels.
import type { Point, Table } from "../table.js";
import type { Name } from "./arrange.ts";
import { arrowhead, pointsAlong, rounded, type Shape, shortened } from "./heads.ts";
import { clamp, scaleOf } from "./scales.ts";
import { type Box, boxesAlong } from "./space.ts";

/** A line's name has an `angle`, and other `spots` on the line as x, y and angle. */
export interface Place {
  text: string;
  style: string;
  point: Point;
  angle?: number;
  spots?: [number, number, number][];
}

export interface Head {
  points: Point[];
  side: string | null;
  /** A directive's is large, and only its outline is drawn over a counter. */
  open: boolean;
}

const SHARES = [0.5, 0.35, 0.65, 0.2, 0.8, 0.05];
const LIFTS = [0, 15, -15];
const OFF_LINE_PX = 11;
const BOLD_LINES = ["front", "advance", "record", "front line"];
// biome-ignore format: a table
const SHIFTS: Point[] = [[0, 0], [0, 18], [0, -18], [40, 0], [-40, 0], [0, 40], [0, -40]];

/** From the board's plane to Leaflet's layers. */
export function planePlacer(table: Table): (point: Point) => Point {
  const [[left, top], scale] = [table.origin(), table.scale];
  return (point) => {
    const [x, y] = table.geometry.project(...point);
    return [x * scale + left, y * scale + top];
  };
}

/** `own` are a lesson's, which show at any scale in place of the sheet's of the same text. */
export function placeNames(table: Table, own: Place[]): Name[] {
  const [{ sheet, hexPx, geometry }, place] = [table, planePlacer(table)];
  const printed = sheet.labels.filter(
    ({ text, style }) =>
      hexPx >= (sheet.labelStyles[style]?.from_px ?? 0) && !own.some((each) => each.text === text),
  );
  return [...own, ...printed].map(({ text, style: kind, point, angle, spots = [] }, i): Name => {
    const [[x, y], needed] = [place(point), i < own.length];
    const half = clamp(hexPx * 0.25, 4, 14);
    const name = { key: `${kind}/${text}/${point}`, kind, text, needed };
    const anchor = { x, y, across: half, down: half };
    const fallback = needed ? [anchor] : undefined;
    if (kind === "region")
      return { ...name, anchors: fallback, along: SHIFTS.map(([dx, dy]) => ({ x: x + dx, y: y + dy })) };
    if (angle === undefined)
      return { ...name, anchors: [anchor], at: geometry.cellAt(...geometry.project(...point)) };
    const along = [[...point, angle] as const, ...spots].flatMap(([u, v, turn]) => {
      const [x, y] = place([u, v]);
      return [OFF_LINE_PX, -OFF_LINE_PX].map((off) => ({
        x: x + off * Math.sin(turn),
        y: y - off * Math.cos(turn),
        angle: turn,
      }));
    });
    return { ...name, anchors: fallback, along };
  });
}

export function arrowKey({ side, label, courses }: Shape): string {
  return `arrow/${side}/${label?.text}/${courses?.[0]?.[0]}`;
}

export function arrowNames(table: Table, shapes: Shape[]): Name[] {
  const place = planePlacer(table);
  return shapes.flatMap((shape): Name[] => {
    const { label, side, courses = [] } = shape;
    // Short of the closest scale, a detachment is named only on an arrow that takes it elsewhere.
    const named = { formations: false, units: Boolean(shape.heads?.length), everything: true };
    if (!label?.text || (label.minor && !named[scaleOf(table.hexPx)])) return [];
    const spots = (label.spots ?? pointsAlong(rounded(courses[0] ?? []), SHARES)).map(place);
    const name = {
      key: arrowKey(shape),
      kind: "arrow",
      waits: shape.style.endsWith("waiting"),
      text: label.text,
      formation: label.formation,
      side,
    };
    const anchors = spots.map(([x, y], i) => ({ x, y, across: 4, down: 4, key: String(i) }));
    // A lesson's arrow is a thin line, which its name would hide.
    if (!label.tip) return [{ ...name, needed: true, anchors }];
    const along = LIFTS.flatMap((lift) => spots.map(([x, y]) => ({ x, y: y + lift })));
    return [{ ...name, along, anchors: anchors.slice(0, 1) }];
  });
}

/** Where a lesson's formation may have its plate. */
export function frontOf(table: Table, shapes: Shape[], id: string): Point[] | undefined {
  const course = shapes.find((shape) => shape.id === id)?.courses?.[0];
  return course && pointsAlong(rounded(course), SHARES).map(planePlacer(table));
}

/** What a name had better not cover: fronts, a lesson's arrows, and forts. */
export function avoidedBy(table: Table, shapes: Shape[], view: Box): Box[] {
  const [onPlane, onHex] = [planePlacer(table), table.placer()];
  const lines = shapes
    .filter(({ style }) => BOLD_LINES.includes(style))
    .flatMap(({ courses = [], paths = [] }) => [
      ...courses.map((course) => rounded(course.map(onPlane))),
      ...paths.map((path) => rounded(path.map(onHex))),
    ]);
  const half = clamp(table.hexPx * 0.25, 3, 15);
  const forts = table.sheet.sites.filter(({ style }) => style === "fort").map(({ at }) => onHex(at));
  return [
    ...lines.flatMap((line) => boxesAlong(line, 3, view)),
    ...forts.map(([x, y]) => ({ x, y, across: half, down: half })),
  ];
}

export function headsOf(table: Table, shapes: Shape[]): Head[] {
  const [onPlane, onHex, { sheet, hexPx }] = [planePlacer(table), table.placer(), table];
  return shapes.flatMap(({ style, side, heads, courses = [], paths = [], short }): Head[] => {
    if (heads) return heads.map((head) => ({ points: head.map(onPlane), side, open: true }));
    const length = sheet.styles[style]?.find((pass) => pass.arrow && hexPx >= (pass.from_px ?? 0))?.arrow;
    if (!length) return [];
    const ends = paths.map((path, i) => shortened(path.slice(-2).map(onHex), short?.[i] ? hexPx : 0));
    return [...courses.map((course) => course.slice(-2).map(onPlane)), ...ends]
      .filter((line) => line.length > 1)
      .map((line) => ({ points: arrowhead(line, length), side, open: false }));
  });
}
