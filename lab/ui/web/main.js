// The lab's page: finds the Leaflet map, builds the controls round it, and paints each frame.
import { curtain } from "./curtain.js";
import { margins } from "./margins.js";
import { gameMenu } from "./menu.js";
import { followPointer } from "./pointer.js";
import { sidebar } from "./sidebar.js";
import { Table } from "./table.js";
import { toolbar } from "./toolbar.js";

const ONE_RUN_MS = 5000;
// A board opens whole if its hexes are then this large, and otherwise on the forces.
const WHOLE_BOARD_PX = 24;

// ipyleaflet has no public way to its Leaflet map: it is the `obj` of a view of the Map's model.
async function findMap(model, host, signal) {
  const mapModel = await model.widget_manager.get_model(model.get("map_id"));
  while (!signal.aborted) {
    const root = host.closest(".sl-lab");
    const views = await Promise.all(Object.values(mapModel.views));
    const view = views.find((v) => v.obj && root?.contains(v.el) && v.el.clientHeight > 0);
    if (view) return [view.obj, root];
    await new Promise((resolve) => setTimeout(resolve, 40));
  }
  return [];
}

function build(sheet, map, root, host, send) {
  const life = new AbortController();
  const table = new Table(map, sheet);
  const edges = margins(sheet, send, table);
  const parts = [toolbar(sheet, send, root), edges, sidebar(sheet, send, table), curtain(send), gameMenu(send)];
  host.replaceChildren(edges.bar, ...parts.map((part) => part.node));
  followPointer(root, table, edges.hint, send, life.signal);
  const frame = {};

  function paint(changed) {
    // Where the last player was looking is a secret too.
    const first = !frame.status || "curtain" in changed;
    Object.assign(frame, changed);
    const flags = Object.fromEntries(Object.entries(changed).map(([part, value]) => [part, value || true]));
    if (first) {
      map.invalidateSize({ animate: false });
      const goals = sheet.sites.filter((site) => site.style === "objective");
      const forces = frame.counters.filter((unit) => unit.at !== null);
      table.fit([]);
      if (forces.length && table.hexPx < WHOLE_BOARD_PX) table.fit([...forces, ...(goals.length === 1 ? goals : [])].map(({ at }) => at));
    }
    table.show(frame, flags);
    for (const part of parts) part.update(frame, flags);
    root.classList.toggle("sl-map-only", sheet.mapOnly);
    root.dataset.time = frame.status.time;
  }

  function onKey(event) {
    if (event.key === "Escape") send(frame.menu ? { do: "close_menu" } : { do: "select", units: [] });
    else if (event.key === " " && !event.target.closest("button, input, select, summary")) send({ do: frame.running ? "pause" : "play" });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  root.addEventListener("keydown", onKey, { signal: life.signal, capture: true });
  life.signal.addEventListener("abort", () => table.remove());
  root.table = table;
  return { paint, remove: () => life.abort() };
}

async function start(model, host, signal) {
  const [map, root] = await findMap(model, host, signal);
  if (!map) return;
  const send = (message) => model.send(message);
  let page = null;
  // JupyterLab would take the lab's keys for its own commands.
  root.dataset.lmSuppressShortcuts = "true";
  window.L.control.scale({ imperial: false, position: "bottomleft" }).addTo(map);
  const resizes = new ResizeObserver(() => map.getContainer().clientHeight && map.invalidateSize({ animate: false }));
  resizes.observe(map.getContainer());

  // One frame to each refresh of the screen, answered when it has been shown.
  async function paint({ sheet, frame, serial }) {
    if (signal.aborted) return;
    if (sheet) {
      page?.remove();
      page = build(sheet, map, root, host, send);
    } else if (page) {
      page.paint(frame);
      await new Promise(requestAnimationFrame);
      // Each answer also makes JupyterLab redraw its kernel status, so one may stand for two frames.
      const nextAnswers = serial < newest && serial % 2;
      if (!signal.aborted && !nextAnswers) send({ do: "painted", serial });
    }
  }
  let painting = Promise.resolve();
  let newest = 0;

  function receive(message) {
    newest = message.serial ?? newest;
    painting = painting.then(() => paint(message)).catch(reportError);
  }
  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => {
    model.off("msg:custom", receive);
    resizes.disconnect();
    page?.remove();
  });
  send({ do: "ready" });
  // "Run All" leaves the notebook at its last cell. The first lab of such a run is where the user wants to be.
  if (performance.now() - (window.scenarioLabShownAt ?? -Infinity) > ONE_RUN_MS) root.scrollIntoView({ block: "center" });
  window.scenarioLabShownAt = performance.now();
}

export default {
  render({ model, el: host }) {
    const life = new AbortController();
    host.classList.add("sl-host");
    host.textContent = "Laying out the map…";
    start(model, host, life.signal);
    return () => life.abort();
  },
};
