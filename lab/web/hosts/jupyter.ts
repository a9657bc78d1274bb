// The entry point of the widget: finds ipyleaflet's map, and connects the lab to the kernel.
import { Connection } from "../connection/connection.ts";
import type { Message } from "../connection/messages.ts";
import type { Receive, Transport } from "../connection/protocol.ts";
import { liveDisplay } from "../live/display.ts";
import type { LeafletMap } from "../live/leaflet.ts";

const LOOK_AGAIN_MS = 40;

interface MapModel {
  views: Record<string, Promise<{ obj?: LeafletMap; el: HTMLElement }>>;
}

interface Model {
  get(name: "map_id"): string;
  send(message: Message, callbacks: undefined, buffers?: ArrayBuffer[]): void;
  on(event: "msg:custom", receive: Receive): void;
  off(event: "msg:custom", receive: Receive): void;
  widget_manager: { get_model(id: string): Promise<MapModel> };
}

declare global {
  interface Window {
    scenarioLabRun?: AbortController;
  }
}

function comm(model: Model): Transport {
  return {
    send: (message, buffers) => model.send(message, undefined, buffers),
    listen(receive) {
      model.on("msg:custom", receive);
      return () => model.off("msg:custom", receive);
    },
  };
}

// ipyleaflet has no public way to its Leaflet map: it is the `obj` of a view of the Map's model.
async function findMap(model: Model, controls: HTMLElement, signal: AbortSignal) {
  const mapModel = await model.widget_manager.get_model(model.get("map_id"));
  while (!signal.aborted) {
    const root = controls.closest<HTMLElement>(".sl-lab");
    const views = await Promise.all(Object.values(mapModel.views));
    const map = views.find(({ obj, el }) => obj && root?.contains(el) && el.clientHeight > 0)?.obj;
    if (map && root) return { map, root };
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
  }
  return null;
}

// "Run All" leaves the notebook at its last cell. The first lab of such a run is where the user wants to be.
function scrollToFirstOfRun(root: HTMLElement): void {
  if (window.scenarioLabRun?.signal.aborted === false) return;
  root.scrollIntoView({ block: "center" });
  // However long it takes, a run lasts until the user next works the notebook.
  const run = new AbortController();
  window.scenarioLabRun = run;
  const endRun = ({ target }: Event) => {
    const inLab = target instanceof Element && target.closest(".sl-lab");
    if (!inLab && target !== document.body) run.abort();
  };
  for (const type of ["pointerdown", "keydown"]) {
    window.addEventListener(type, endRun, { signal: run.signal, capture: true });
  }
}

async function start(model: Model, controls: HTMLElement, signal: AbortSignal): Promise<void> {
  const found = await findMap(model, controls, signal);
  if (!found || signal.aborted) return;
  const { map, root } = found;
  // JupyterLab would take the lab's keys for its own commands.
  root.dataset.lmSuppressShortcuts = "true";
  window.L.control.scale({ imperial: false, position: "bottomleft" }).addTo(map);
  new Connection(comm(model), liveDisplay(map, root, controls, signal), signal).start();
  scrollToFirstOfRun(root);
}

export default {
  render({ model, el }: { model: Model; el: HTMLElement }): () => void {
    const life = new AbortController();
    el.classList.add("sl-host");
    el.textContent = "Laying out the map…";
    start(model, el, life.signal).catch(reportError);
    return () => life.abort();
  },
};
