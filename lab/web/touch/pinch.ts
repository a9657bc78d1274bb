// Two fingers pan and zoom either kind of map. While they move, its picture is only stretched, which is quick.

export interface Finger {
  clientX: number;
  clientY: number;
}

/** `Place` is whatever the map takes for a point of the earth. */
export interface PinchMap<Place = unknown> {
  getContainer(): HTMLElement;
  getPane(name: "mapPane"): HTMLElement;
  getZoom(): number;
  mouseEventToLatLng(at: Finger): Place;
  project(place: Place, zoom: 0): { x: number; y: number };
  unproject(point: [number, number], zoom: 0): Place;
  setView(centre: Place, zoom: number, options: { animate: false }): void;
  dragging: { enable(): void; disable(): void };
}

// As the lab's Leaflet map has them.
const [LEAST_ZOOM, MOST_ZOOM, ZOOM_SNAP] = [2, 20, 0.25];

export class Pinch {
  private readonly map: PinchMap;
  private readonly start: { x: number; y: number; apart: number };
  private now: { x: number; y: number; apart: number };

  constructor(map: PinchMap, a: Finger, b: Finger) {
    this.map = map;
    this.start = this.now = this.measure(a, b);
  }

  private measure(a: Finger, b: Finger) {
    const box = this.map.getContainer().getBoundingClientRect();
    return {
      x: (a.clientX + b.clientX) / 2 - box.left,
      y: (a.clientY + b.clientY) / 2 - box.top,
      apart: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)),
    };
  }

  move(a: Finger, b: Finger): void {
    this.now = this.measure(a, b);
    const [{ start, now }, { style }] = [this, this.map.getPane("mapPane")];
    const stretch = now.apart / start.apart;
    style.scale = String(stretch);
    style.translate = `${now.x - start.x * stretch}px ${now.y - start.y * stretch}px`;
  }

  /** The ground that was between the fingers at the start is between them still. */
  end(): void {
    const { map, start, now } = this;
    Object.assign(map.getPane("mapPane").style, { scale: "", translate: "" });
    const box = map.getContainer().getBoundingClientRect();
    const held = map.project(
      map.mouseEventToLatLng({ clientX: box.left + start.x, clientY: box.top + start.y }),
      0,
    );
    const by = Math.round(Math.log2(now.apart / start.apart) / ZOOM_SNAP) * ZOOM_SNAP;
    const zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, map.getZoom() + by));
    const [dx, dy] = [now.x - box.width / 2, now.y - box.height / 2];
    const centre = map.unproject([held.x - dx / 2 ** zoom, held.y - dy / 2 ** zoom], 0);
    map.setView(centre, zoom, { animate: false });
  }
}
