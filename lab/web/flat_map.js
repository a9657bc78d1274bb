// The few parts of a Leaflet map that the table uses, so that a replay needs no library.
// A "lat-lng" here is simply a web-map point at zoom 0.
import { followDrags } from "./flat/panning.ts";

function point(x, y) {
  return { x, y, distanceTo: (other) => Math.hypot(x - other.x, y - other.y) };
}

export class FlatMap {
  constructor(container) {
    Object.assign(this, { container, zoom: 9, centre: [128, 128], slid: [0, 0], redraws: new Map(), slides: new Set() });
    this.pane = container.appendChild(document.createElement("div"));
    container.classList.add("sl-flat");
    this.dragging = followDrags(this);
    container.addEventListener("wheel", (event) => {
      event.preventDefault();
      const [under, by] = [this.mouseEventToLatLng(event), -Math.sign(event.deltaY) / 2];
      this.setView(this.centre.map((n, i) => under[i] + (n - under[i]) / 2 ** by), this.zoom + by);
    });
    new ResizeObserver(() => this.panBy([0, 0])).observe(container);
  }

  on(events, handler, owner) {
    if (events.includes("moveend")) this.redraws.set(handler, owner);
    if (events.split(" ").includes("move")) this.slides.add(handler);
    return this;
  }

  off(_events, handler) {
    this.redraws.delete(handler);
    this.slides.delete(handler);
    return this;
  }

  setView(centre, zoom = this.zoom) {
    Object.assign(this, { centre, zoom: Math.min(20, Math.max(2, zoom)), slid: [0, 0], size: null });
    this.pane.style.transform = "translate(0px, 0px)";
    for (const [handler, owner] of this.redraws) handler.call(owner);
  }

  slideBy(pixels) {
    this.slid = this.slid.map((n, i) => n + pixels[i]);
    this.pane.style.transform = `translate(${this.slid[0]}px, ${this.slid[1]}px)`;
    for (const handler of this.slides) handler();
  }

  getContainer = () => this.container;
  getPane = () => this.pane;
  getZoom = () => this.zoom;
  // Kept, as Leaflet keeps it: measuring makes the browser lay the page out in the middle of a frame.
  getSize = () => (this.size ??= point(this.container.clientWidth, this.container.clientHeight));
  containerPointToLayerPoint = ([x, y]) => point(x - this.slid[0], y - this.slid[1]);
  unproject = (xy) => xy;
  project = ([x, y]) => point(x, y);
  invalidateSize = () => (this.size = null);
  zoomIn = () => this.setView(this.centre, this.zoom + 0.5);
  zoomOut = () => this.setView(this.centre, this.zoom - 0.5);
  panTo = (centre) => this.setView(centre);
  panBy = (pixels) => this.setView(this.centre.map((n, i) => n + (pixels[i] - this.slid[i]) / 2 ** this.zoom));

  getPixelOrigin() {
    const [{ x, y }, scale] = [this.getSize(), 2 ** this.zoom];
    return point(this.centre[0] * scale - x / 2, this.centre[1] * scale - y / 2);
  }

  latLngToContainerPoint([x, y]) {
    const origin = this.getPixelOrigin();
    return point(x * 2 ** this.zoom - origin.x + this.slid[0], y * 2 ** this.zoom - origin.y + this.slid[1]);
  }

  mouseEventToLayerPoint(event) {
    const box = this.container.getBoundingClientRect();
    return this.containerPointToLayerPoint([event.clientX - box.left, event.clientY - box.top]);
  }

  mouseEventToLatLng(event) {
    const [{ x, y }, origin] = [this.mouseEventToLayerPoint(event), this.getPixelOrigin()];
    return [x + origin.x, y + origin.y].map((n) => n / 2 ** this.zoom);
  }

  fitBounds(corners, { padding, maxZoom = 20 }) {
    this.invalidateSize();
    const [size, spans] = [this.getSize(), [0, 1].map((i) => corners.map((corner) => corner[i]))];
    const [low, high] = [spans.map((s) => Math.min(...s)), spans.map((s) => Math.max(...s))];
    const zooms = [size.x, size.y].map((pixels, i) => Math.log2((pixels - 2 * padding[i]) / (high[i] - low[i])));
    this.setView([0, 1].map((i) => (low[i] + high[i]) / 2), Math.min(maxZoom, ...zooms));
  }
}
