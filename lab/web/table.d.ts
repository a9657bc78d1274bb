import type { LeafletMap } from "./live/leaflet.ts";
import type { Insets } from "./pieces/camera.ts";
import type { Place } from "./pieces/names.ts";
import type { Pieces } from "./pieces/pieces.ts";

export type Point = [number, number];

export interface MapSheet {
  sides: Record<string, { name: string; colour: string }>;
  mode: string;
  badgeNames: string[];
  badges: Record<string, unknown>;
  tints: string[];
  labels: Place[];
  sites: { style: string; at: number }[];
  labelStyles: Record<
    string,
    { size: number; weight: number; colour: string; from_px: number; italic?: boolean; caps?: boolean }
  >;
  styles: Record<string, { arrow?: number; from_px?: number }[]>;
}

type Pen = object;

export interface Table {
  map: LeafletMap & { getSize(): { x: number; y: number } };
  sheet: MapSheet;
  /** Where the map's corner lay among the layers when it was last drawn. */
  corner?: { x: number; y: number };
  panes: Record<"graphics" | "labels" | "counters" | "heads" | "pins" | "fan", HTMLElement>;
  /** Among the layers. A `passing` one only follows the pointer. */
  signs: { pins?: { x: number; y: number; size: number; passing?: boolean }[] };
  /** `project` takes a point of the board's plane to the world. */
  geometry: {
    size: number;
    project(x: number, y: number): Point;
    cellAt(x: number, y: number): number | null;
  };
  printer: { overlays(pen: Pen, shapes: object[]): void };
  counters: Pieces;
  readonly scale: number;
  readonly hexPx: number;
  /** Called whenever the map has moved and been painted anew. */
  onRedraw?: () => void;
  origin(): Point;
  /** Takes a cell to its point among Leaflet's layers. */
  placer(): (cell: number) => Point;
  drawCounters(): void;
  /** Fades the counters and signs outside these hexes. */
  spotlight(cells: number[] | null): void;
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
