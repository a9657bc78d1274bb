// The few parts of a Leaflet map that the table uses, so that a replay needs no library.
// A "lat-lng" here is simply a web-map point at zoom 0.

function point(x, y) {
  return { x, y, distanceTo: (other) => Math.hypot(x - other.x, y - other.y) };
}

export class FlatMap {
  constructor(container) {
    Object.assign(this, { container, zoom: 9, centre: [128, 128], redraws: new Map() });
    this.pane = container.appendChild(document.createElement("div"));
    Object.assign(container.style, { position: "relative", overflow: "hidden", touchAction: "none", background: "#e4dcc7" });
    this.dragging = { enable() {}, disable() {} };
    container.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) this.setView(this.centre.map((n, i) => n - (i ? event.movementY : event.movementX) / 2 ** this.zoom));
    });
    container.addEventListener("wheel", (event) => {
      event.preventDefault();
      const [under, by] = [this.mouseEventToLatLng(event), -Math.sign(event.deltaY) / 2];
      this.setView(this.centre.map((n, i) => under[i] + (n - under[i]) / 2 ** by), this.zoom + by);
    });
    new ResizeObserver(() => this.setView(this.centre)).observe(container);
  }

  on(events, handler, owner) {
    if (events.includes("moveend")) this.redraws.set(handler, owner);
    return this;
  }

  off(_events, handler) {
    this.redraws.delete(handler);
    return this;
  }

  setView(centre, zoom = this.zoom) {
    Object.assign(this, { centre, zoom: Math.min(20, Math.max(2, zoom)) });
    for (const [handler, owner] of this.redraws) handler.call(owner);
  }

  getContainer = () => this.container;
  getPane = () => this.pane;
  getZoom = () => this.zoom;
  getSize = () => point(this.container.clientWidth, this.container.clientHeight);
  containerPointToLayerPoint = ([x, y]) => point(x, y);
  unproject = (xy) => xy;
  project = ([x, y]) => point(x, y);
  invalidateSize = () => {};
  zoomIn = () => this.setView(this.centre, this.zoom + 0.5);
  zoomOut = () => this.setView(this.centre, this.zoom - 0.5);
  panTo = (centre) => this.setView(centre);

  getPixelOrigin() {
    const [{ x, y }, scale] = [this.getSize(), 2 ** this.zoom];
    return point(this.centre[0] * scale - x / 2, this.centre[1] * scale - y / 2);
  }

  latLngToContainerPoint([x, y]) {
    const origin = this.getPixelOrigin();
    return point(x * 2 ** this.zoom - origin.x, y * 2 ** this.zoom - origin.y);
  }

  mouseEventToLatLng(event) {
    const [box, origin] = [this.container.getBoundingClientRect(), this.getPixelOrigin()];
    return [event.clientX - box.left + origin.x, event.clientY - box.top + origin.y].map((n) => n / 2 ** this.zoom);
  }

  fitBounds(corners, { padding, maxZoom = 20 }) {
    const [size, spans] = [this.getSize(), [0, 1].map((i) => corners.map((corner) => corner[i]))];
    const [low, high] = [spans.map((s) => Math.min(...s)), spans.map((s) => Math.max(...s))];
    const zooms = [size.x, size.y].map((pixels, i) => Math.log2((pixels - 2 * padding[i]) / (high[i] - low[i])));
    this.setView([0, 1].map((i) => (low[i] + high[i]) / 2), Math.min(maxZoom, ...zooms));
  }
}
