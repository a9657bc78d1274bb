// The parts of Leaflet that the scans use. The host loads the library.

/** Latitude, then longitude. */
export type LatLng = [number, number];
export type Box = [LatLng, LatLng];

export interface Layer {
  addTo(map: Chart): this;
  remove(): void;
}

export interface Picture extends Layer {
  setOpacity(opacity: number): void;
}

export interface Chart {
  on(event: "click", listener: (event: { latlng: { lat: number; lng: number } }) => void): void;
  fitBounds(box: Box, options: object): void;
  invalidateSize(options: object): void;
  remove(): void;
}

interface Leaflet {
  CRS: { Simple: unknown };
  map(node: HTMLElement, options: object): Chart;
  imageOverlay(url: string, box: Box, options?: object): Picture;
  marker(at: LatLng, options: object): Layer;
  divIcon(options: object): unknown;
}

export const leaflet = () => window.L as unknown as Leaflet;
