// One sheet's page: the map table with its controls. The live lab and the exported replay both build it.
import { classroom } from "./classroom/classroom.ts";
import { curtain } from "./curtain.js";
import { directiveGraphics } from "./directives/graphics.ts";
import { editingKey, editorPanel } from "./editor.js";
import { lessonPanel } from "./lesson.js";
import { guide } from "./guide/guide.ts";
import { layout } from "./layout/layout.ts";
import { margins } from "./margins.js";
import { followPointer } from "./pointer.js";
import { sidebar } from "./sidebar.js";
import { fightWalk } from "./story/walk.ts";
import { followStrokes } from "./stroke.js";
import { Table } from "./table.js";
import { timeline } from "./timeline.js";
import { toolbar } from "./toolbar.js";
import { followFingers } from "./touch/touch.ts";

// A board opens whole if its hexes are then this large, and otherwise on the forces.
const WHOLE_BOARD_PX = 24;
const CONTROLS = "button, summary, select, input";
const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])";

function blankFrame() {
  const pointing = { shapes: [], hint: "" };
  return { markers: [], selected: [], pointing, tiles: { name: "" }, notice: { text: "" }, status: {}, ghosts: null };
}

function aimCamera(table, frame) {
  table.map.invalidateSize({ animate: false });
  if (frame.lesson?.camera) return table.frameBox(frame.lesson.camera);
  if (frame.focus) return table.fit(frame.focus, 26);
  const goals = table.sheet.sites.filter((site) => site.style === "objective");
  const forces = frame.counters.filter((unit) => unit.at !== null);
  table.fit([]);
  if (forces.length && table.hexPx < WHOLE_BOARD_PX) table.fit([...forces, ...(goals.length === 1 ? goals : [])].map(({ at }) => at));
}

// `dialogs` are further parts, which only the live lab has.
export function buildPage(sheet, map, root, host, send, dialogs = []) {
  const life = new AbortController();
  const [fingers, fitting] = [followFingers(root, map, life.signal), layout(root, send, life.signal)];
  const table = new Table(map, sheet);
  const edges = margins(sheet, send, table);
  const teaching = sheet.mode === "lesson";
  const designing = sheet.mode === "editor";
  const slider = teaching || designing ? null : timeline(sheet, send);
  const seats = slider && classroom(sheet, send, table, root, life.signal);
  const fight = slider && fightWalk(root, table, send);
  const own = slider
    ? [toolbar(sheet, send, root), slider, sidebar(sheet, send, table, seats.pages), seats, fight, curtain(send), guide(root, table, send, life.signal)]
    : [teaching ? lessonPanel(send, table, root) : editorPanel(sheet, send, table, root)];
  const parts = [edges, followStrokes(root, table, send, life.signal), directiveGraphics(table, life.signal), ...own, fingers, fitting, ...dialogs];
  host.replaceChildren(edges.bar, ...parts.map((part) => part.node));
  root.classList.toggle("sl-teaching", teaching);
  root.classList.toggle("sl-map-only", Boolean(sheet.mapOnly));
  root.classList.toggle("sl-editing", designing);
  fitting.start();
  // While a fight is on the map, its counters are those of another time, and take no orders.
  followPointer(root, table, edges.hint, fingers, (message) => frame.engagement || send(message), life.signal);
  const frame = blankFrame();

  function paint(changed) {
    // Where the last player was looking is a secret too, so the curtain resets the camera.
    const moves = !frame.counters || "curtain" in changed || (changed.lesson && changed.lesson.index !== frame.lesson?.index);
    const first = !frame.counters;
    Object.assign(frame, changed);
    const flags = Object.fromEntries(Object.entries(first ? frame : changed).map(([part, value]) => [part, value || true]));
    const reprinted = Object.keys(changed).filter((part) => part.startsWith("sheet."));
    if (reprinted.length && !first) table.reprint(Object.fromEntries(reprinted.map((part) => [part.slice("sheet.".length), changed[part]])));
    if (moves) aimCamera(table, frame);
    table.show(...(fight?.onMap(frame, flags) ?? [frame, flags]));
    for (const part of parts) part.update(frame, flags);
    // The controls take their room only once they are filled, and the map has what is left.
    if (first) {
      fitting.start();
      aimCamera(table, frame);
    }
    root.dataset.time = frame.status.time;
  }

  // A control that was clicked keeps the focus but not the keys. One that was reached by Tab has both.
  let clicked = null;

  function onKey(event) {
    if (event.key === "Tab") clicked = null;
    // The focus falls to the body when its control is rebuilt. On a page of its own, the lab has every key.
    const inUse = root.contains(event.target) || (event.target === document.body && root.usedLast) || root.classList.contains("sl-app");
    if (!inUse) return;
    const control = event.target === clicked && !clicked.closest("[role=dialog]") ? null : event.target.closest?.(CONTROLS);
    const typing = event.target.closest?.(TEXT_FIELDS) || control?.matches("input, select");
    const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
    const panning = event.key.startsWith("Arrow") && (!teaching || frame.controls.editing) && map.getContainer().contains(event.target);
    if (event.key === "Escape") {
      send(frame.menu || frame.home || frame.dialog ? { do: "close_menu" } : frame.engagement ? { do: "engagement", index: null } : { do: "select", units: [] });
    } else if (typing || frame.menu || frame.home || frame.dialog) return;
    else if (frame.controls.editing && editingKey(event)) send({ do: editingKey(event) });
    else if (designing) return;
    else if (step && !panning) (teaching ? own[0] : frame.engagement ? fight : slider).move(step);
    else if (event.key === " " && !teaching && !control) event.repeat || send({ do: frame.running ? "pause" : "play" });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  const listen = (type, handler) => window.addEventListener(type, handler, { signal: life.signal, capture: true });
  listen("keydown", onKey);
  listen("focusin", ({ target }) => (root.usedLast = root.contains(target)));
  listen("pointerdown", ({ target }) => {
    root.usedLast = root.contains(target);
    clicked = target.closest?.(CONTROLS) ?? target.closest?.("label")?.control;
  });
  // A click on a part that takes no focus would otherwise give the keys to the notebook.
  root.tabIndex = -1;
  life.signal.addEventListener("abort", () => [table, ...parts].forEach((part) => part.remove?.()));
  root.table = table;
  return { paint, remove: () => life.abort() };
}
