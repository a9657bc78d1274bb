import type { Point } from "./table.js";

export class FlatMap {
  constructor(container: HTMLElement);
  getContainer(): HTMLElement;
  invalidateSize(): void;
  panBy(pixels: Point): void;
  /** Moves the picture without repainting it. */
  slideBy(pixels: Point): void;
}
