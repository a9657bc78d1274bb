// The live lab on a Leaflet map, whatever its host: the page, with the menus and dialogs that a replay lacks.
// Each dialog registers itself as it is imported.
import "../atlas_dialog.js";
import "../luck_dialog.js";
import "../study_dialog.js";
import "../room/host_dialog.ts";
import type { Display } from "../connection/connection.ts";
import { dialogHost } from "../dialogs.js";
import { home } from "../home.js";
import { gameMenu } from "../menu.js";
import { buildPage, type Page } from "../page.js";
import type { LeafletMap } from "./leaflet.ts";

const DOWNLOAD_KEPT_MS = 60_000;

function download(name: string, content: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(content));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

function watchDoubleClicks(root: HTMLElement, signal: AbortSignal): () => boolean {
  let click: MouseEvent | null = null;
  const remember = (event: MouseEvent) => {
    click = event.target instanceof Element && event.target.closest("button") ? event : null;
  };
  root.addEventListener("click", remember, { signal, capture: true });
  return () => click !== null && click.eventPhase !== Event.NONE && click.detail > 1;
}

/** `root` holds the map and `controls`, which the page fills. All is taken down when `signal` aborts. */
export function liveDisplay(
  map: LeafletMap,
  root: HTMLElement,
  controls: HTMLElement,
  signal: AbortSignal,
): Display {
  let page: Page | undefined;
  const resizes = new ResizeObserver(() => {
    if (map.getContainer().clientHeight) map.invalidateSize({ animate: false });
  });
  resizes.observe(map.getContainer());
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    page?.remove();
  });

  return {
    open(sheet, send) {
      page?.remove();
      const menus = [gameMenu(sheet, send), home(send), dialogHost(sheet, send, root)];
      page = buildPage(sheet, map, root, controls, send, menus);
    },
    paint(frame) {
      page?.paint(frame);
      return new Promise(requestAnimationFrame);
    },
    showWait(wait) {
      root.classList.toggle("sl-busy", wait !== "none");
      root.classList.toggle("sl-stalled", wait === "stalled");
    },
    showFault: (error) => reportError(error),
    inDoubleClick: watchDoubleClicks(root, signal),
    download,
  };
}
