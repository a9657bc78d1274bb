import type { Insets } from "./layout/camera.ts";
import type { LeafletMap } from "./live/leaflet.ts";

export type Point = [number, number];

export interface MapSheet {
  sides: Record<string, { name: string; colour: string }>;
  badgeNames: string[];
}

type Pen = object;

export interface Table {
  map: LeafletMap;
  sheet: MapSheet;
  /** Where the map's corner lay among the layers when it was last drawn. */
  corner?: { x: number; y: number };
  panes: { labels: HTMLElement };
  /** On the canvas, which starts MARGIN_PX before `corner`. Those with a `halfWidth` are names of places. */
  signs: { ink?: { x: number; y: number; size: number; halfWidth?: number }[] };
  /** Takes a point of the board's plane to the world. */
  geometry: { project(x: number, y: number): Point };
  printer: { overlays(pen: Pen, shapes: object[]): void };
  counters: { boxes: { x: number; y: number; size: number }[] };
  readonly scale: number;
  readonly hexPx: number;
  /** Called whenever the map has moved and been painted anew. */
  onRedraw?: () => void;
  origin(): Point;
  pen(pane: "graphics"): Pen;
  reveal(cell: number): void;
  /** Shows these hexes, at most `hexPx` across, in the part of the map that is `clear` of panels. */
  focus(cells: number[], options?: { hexPx?: number; clear?: Insets }): void;
  /** Where a hex is in the window, as a mouse event gives it. */
  screenPoint(cell: number): Point;
  /** The counter that a unit is drawn in. */
  counterOf(id: string): HTMLElement | undefined;
  worldUnder(event: MouseEvent): Point;
}

export const MARGIN_PX: number;
