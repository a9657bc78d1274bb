// The controls and panels that lie over the map, which names keep clear of.
import type { Box } from "./space.ts";

const PANELS =
  ".sl-zoom, .sl-tray, .sl-credits, .sl-setup, .sl-sky, .leaflet-control-scale, [data-covers-map]";

/** Measuring makes the browser lay the page out, so it is done when the map moves or a panel changes size. */
export class Panels {
  /** From the map's top left corner. */
  boxes: Box[] = [];
  private readonly watched = new WeakSet<Element>();
  private readonly sizes: ResizeObserver;

  constructor(
    private readonly container: HTMLElement,
    onChange: () => void,
    signal: AbortSignal,
  ) {
    this.sizes = new ResizeObserver(() => {
      this.measure();
      onChange();
    });
    signal.addEventListener("abort", () => this.sizes.disconnect());
  }

  measure(): void {
    const map = this.container.getBoundingClientRect();
    this.boxes = [...(this.container.closest(".sl-lab")?.querySelectorAll(PANELS) ?? [])].flatMap((panel) => {
      if (!this.watched.has(panel)) this.sizes.observe(panel);
      this.watched.add(panel);
      const { x, y, width, height } = panel.getBoundingClientRect();
      const [across, down] = [width / 2, height / 2];
      return width ? [{ x: x - map.x + across, y: y - map.y + down, across, down }] : [];
    });
  }
}
