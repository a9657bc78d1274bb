// The pictures of scans: kept as they come, and laid on the atlas's map.
import type { Send } from "../connection/protocol.ts";
import { el } from "../dom.js";
import { type Chart, leaflet, type Picture } from "./leaflet.ts";

interface Data {
  pictures: Record<string, string>;
  /** Each with its west, south, east and north. */
  previews: [string, [number, number, number, number]][];
  tying: { picture: string } | null;
}

export interface Pictures {
  node: HTMLElement;
  url(name: string): string | undefined;
  update(data: Data): void;
}

export function scanPictures(map: Chart, send: Send): Pictures {
  const urls = new Map<string, string>();
  const laid = new Map<string, Picture>();
  const range = { type: "range", min: 0, max: 1, step: 0.05, value: 0.55, oninput: fade };
  const slider = el("input", range) as HTMLInputElement;
  const node = el("label.atlas-fade", { hidden: "" }, "Scan", slider);

  function fade(): void {
    for (const picture of laid.values()) picture.setOpacity(slider.valueAsNumber);
  }

  function update({ pictures, previews, tying }: Data): void {
    const wanted = [...previews.map(([name]) => name), ...(tying ? [tying.picture] : [])];
    const stale = [...urls.keys()].filter((name) => !wanted.includes(name));
    for (const name of stale) {
      laid.get(name)?.remove();
      laid.delete(name);
      urls.delete(name);
    }
    for (const [name, url] of Object.entries(pictures)) urls.set(name, url);
    if (stale.length || Object.keys(pictures).length || wanted.some((name) => !urls.has(name))) {
      send({ to: "dialog", do: "have_pictures", pictures: [...urls.keys()] });
    }
    for (const [name, [west, south, east, north]] of previews) {
      const url = urls.get(name);
      if (!url || laid.has(name)) continue;
      const picture = leaflet().imageOverlay(
        url,
        [
          [south, west],
          [north, east],
        ],
        { alt: "The scan" },
      );
      laid.set(name, picture.addTo(map));
    }
    node.hidden = !previews.length;
    fade();
  }
  return { node, url: (name) => urls.get(name), update };
}
