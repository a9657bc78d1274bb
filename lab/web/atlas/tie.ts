// Tying a scan to the map: click a place on one, and then the same place on the other.
import type { Send } from "../connection/protocol.ts";
import { button, el, keep } from "../dom.js";
import { type Box, type Chart, type LatLng, type Layer, leaflet } from "./leaflet.ts";
import type { Pictures } from "./pictures.ts";
import { distance, fitText, type ScanState } from "./scan_status.ts";

interface Data {
  tying: { key: number; picture: string; size: [number, number] } | null;
  sources: { key: number; scan: ScanState | null }[];
  hexKm: number;
}

type Pair = [number, number];

const EXPLANATION = "A point's error is how far from it the other points would put it. Spread them widely.";

function pin(map: Chart, at: LatLng, label: number, kind = ""): Layer {
  const look = { className: `sl-tie-pin ${kind}`, html: `<b>${label}</b>`, iconSize: [14, 14] };
  return leaflet()
    .marker(at, { icon: leaflet().divIcon(look), interactive: false, keyboard: false })
    .addTo(map);
}

/** The point to check, if any is more than half a hex out. */
function doubted({ errorsKm, suspect }: ScanState, hexKm: number): number | null {
  return errorsKm.some((km) => km > hexKm / 2) ? suspect : null;
}

export function tiePanel(map: Chart, pictures: Pictures, send: Send) {
  const holder = el("div.tie-sheet", { role: "img", "aria-label": "The scan, to click on" });
  const [hint, fit, list] = [el("p.tie-hint"), el("p.tie-fit", { role: "status" }), el("div.tie-list")];
  const field = (name: string) => el("input", { "aria-label": name, placeholder: name }) as HTMLInputElement;
  const [lon, lat] = [field("Longitude"), field("Latitude")];
  const typed = el("div.atlas-row.tie-typed", {}, "Or type it:", lon, lat, button("Add", addTyped));
  const done = button(
    "Done",
    () => data?.tying && send({ to: "dialog", do: "tie", key: data.tying.key, on: false }),
  );
  const foot = el("div.tie-foot", {}, fit, list, el("p.note", {}, EXPLANATION));
  const node = el("div.tie", { hidden: "" }, el("div.tie-head", {}, hint, typed, done), holder, foot);
  let data: Data | undefined;
  let sheet: Chart | undefined;
  let pins: Layer[] = [];
  const resizes = new ResizeObserver(() => sheet?.invalidateSize({ animate: false }));
  // The half of a pair that has been clicked so far.
  let half: { pixel?: Pair; place?: Pair | [string, string] } = {};

  function take(more: typeof half): void {
    if (!data?.tying) return;
    half = { ...half, ...more };
    if (half.pixel && half.place) {
      send({ to: "dialog", do: "add_point", key: data.tying.key, pixel: half.pixel, place: half.place });
      half = {};
    }
    show();
  }

  function addTyped(): void {
    if (!(lon.value.trim() && lat.value.trim())) return;
    take({ place: [lon.value, lat.value] });
    lon.value = lat.value = "";
  }

  function open(url: string, [width, height]: Pair): Chart {
    const options = { minZoom: -8, maxZoom: 3, zoomSnap: 0.25, attributionControl: false };
    const still = { zoomAnimation: false, doubleClickZoom: false };
    const opened = leaflet().map(holder, { crs: leaflet().CRS.Simple, ...options, ...still });
    // Leaflet counts upward, and a picture downward.
    const box: Box = [
      [-height, 0],
      [0, width],
    ];
    leaflet().imageOverlay(url, box).addTo(opened);
    resizes.observe(holder);
    opened.fitBounds(box, { animate: false });
    opened.on("click", ({ latlng: { lat: y, lng: x } }) => {
      if (x >= 0 && x <= width && y <= 0 && y >= -height) take({ pixel: [x, -y] });
    });
    return opened;
  }

  function row([, , east, north]: ScanState["points"][number], index: number, scan: ScanState): HTMLElement {
    const km = scan.errorsKm[index];
    const isDoubted = data && index === doubted(scan, data.hexKm);
    const drop = () => data?.tying && send({ to: "dialog", do: "remove_point", key: data.tying.key, index });
    return el(
      isDoubted ? "span.tie-point.tie-doubted" : "span.tie-point",
      { title: `${east.toFixed(4)}, ${north.toFixed(4)}` },
      el("b", {}, index + 1),
      km !== undefined && distance(km) + (isDoubted ? ": check it" : ""),
      button("×", drop, { "aria-label": `Remove point ${index + 1}` }),
    );
  }

  function show(): void {
    for (const each of pins.splice(0)) each.remove();
    const scan = data?.sources.find(({ key }) => key === data?.tying?.key)?.scan;
    if (!(data && scan && sheet)) return;
    const [onSheet, doubt, next] = [sheet, doubted(scan, data.hexKm), scan.points.length + 1];
    pins = scan.points.flatMap(([x, y, east, north], index) => {
      const kind = index === doubt ? "sl-tie-doubted" : "";
      return [pin(onSheet, [-y, x], index + 1, kind), pin(map, [north, east], index + 1, kind)];
    });
    const { pixel, place } = half;
    if (pixel) pins.push(pin(sheet, [-pixel[1], pixel[0]], next, "sl-tie-half"));
    if (place) pins.push(pin(map, [Number(place[1]), Number(place[0])], next, "sl-tie-half"));
    const first = `Point ${next}: click a town, a bridge or a crossing of the graticule on the scan.`;
    const second = `Now click it on the ${pixel ? "map" : "scan"}.`;
    hint.textContent = pixel || place ? second : first;
    typed.hidden = !pixel;
    fit.textContent = fitText(scan);
    keep(list, [scan, doubt], () => scan.points.map((point, index) => row(point, index, scan)));
  }

  function remove(): void {
    for (const each of pins.splice(0)) each.remove();
    resizes.disconnect();
    sheet?.remove();
    [sheet, half] = [undefined, {}];
  }

  function update(next: Data): void {
    data = next;
    node.hidden = !data.tying;
    const url = data.tying && pictures.url(data.tying.picture);
    if (!data.tying) remove();
    else if (url) sheet ??= open(url, data.tying.size);
    show();
  }

  map.on("click", ({ latlng }) => take({ place: [latlng.lng, latlng.lat] }));
  return { node, update, remove };
}
