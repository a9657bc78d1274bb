// Clicks and drags on the map.
import { chooseFormation, isTarget } from "./pieces/choosing.ts";
import { FINGER_PX } from "./touch/touch.ts";

const DRAG_PX = 5;
const FIGHT_SIGNS = ["timer", "burst", "miss"];

export function followPointer(root, table, hint, fingers, send, signal) {
  const { map, counters } = table;
  const container = map.getContainer();
  const listen = (target, type, handler) => target.addEventListener(type, handler, { signal, capture: true });
  let press = null;
  let pointed = null;
  let cycling = false;

  function point(cell) {
    if (cell !== pointed && table.sheet.mode === "game" && !table.frame?.tool?.gesture) send({ do: "point", at: (pointed = cell) });
  }

  function hasTool() {
    const { panel, tool, umpire } = table.frame;
    return Boolean(tool?.hint || umpire?.tool || panel?.buttons?.some(({ on, choice }) => on && !choice));
  }

  // Whether a click on one's own counter gives an order, and does not select it.
  function ordersOnOwn(at) {
    const { selected, pointing } = table.frame;
    const objective = table.sheet.sites.some((site) => site.style === "objective" && site.at === at);
    return hasTool() || (objective && selected.length > 1) || pointing.shapes.some(({ style }) => style === "waypoint");
  }

  // A second click on a stack takes the next unit in it.
  function unitOf(node, next) {
    if (node.formation) return node.units[0];
    const ids = node.units.map((unit) => unit.id).sort();
    const index = ids.indexOf(table.frame.selected.length === 1 ? table.frame.selected[0] : null);
    return node.units.find((unit) => unit.id === (index < 0 || !next ? node.units[0].id : ids[(index + 1) % ids.length]));
  }

  listen(root, "pointerdown", (event) => {
    const node = event.target.closest(".sl-counter");
    const wasCycling = cycling;
    cycling = node && !hasTool() && (node.matches(".sl-own, .sl-selected") || !table.frame.selected.length);
    if (event.button !== 0 || event.target.closest(".leaflet-control") || !(node || container.contains(event.target))) return;
    if (table.sheet.mode === "lesson" && !table.frame.controls.editing) return;
    press = { x: event.clientX, y: event.clientY, node, moved: false, cycles: wasCycling && cycling };
    press.repeated = fingers.isRepeat(event) && !press.cycles;
    if (node?.classList.contains("sl-own")) {
      map.dragging.disable();
      counters.held = node;
    }
  });

  // A double click is one click, or its second half would undo an order or fall through a closing panel.
  listen(root, "mousedown", (event) => {
    if (press) press.repeated = event.detail > 1 && !press.cycles;
  });

  listen(window, "pointermove", (event) => {
    const over = container.contains(event.target);
    if (!over && !press) return point(null);
    const box = container.getBoundingClientRect();
    hint.style.left = `${Math.max(4, Math.min(event.clientX - box.left + 18, box.width - 296))}px`;
    hint.style.top = `${Math.min(event.clientY - box.top + 22, box.height - Math.max(56, hint.offsetHeight + 4))}px`;
    if (press && !press.moved && Math.hypot(event.clientX - press.x, event.clientY - press.y) > (event.pointerType === "touch" ? FINGER_PX : DRAG_PX)) {
      press.moved = true;
      if (counters.held?.formation) send(chooseFormation(press.node, []));
      if (counters.held) send({ do: "grab", unit: unitOf(press.node, false).id });
    }
    if (press?.moved && counters.held) {
      const inTray = !container.contains(press.node);
      const { x, y } = inTray ? { x: event.clientX - press.x, y: event.clientY - press.y } : map.mouseEventToLayerPoint(event);
      counters.drag(press.node, x, y);
      point(table.targetUnder(event).at);
    } else if (!press) {
      const { at = null, counter } = table.frame?.selected.length ? table.targetUnder(event) : {};
      point(counter?.classList.contains("sl-own") && !ordersOnOwn(at) ? null : at);
    }
  });

  // From the keyboard, the arrows pan the map and Enter clicks the hex at its centre.
  function centre() {
    const box = container.getBoundingClientRect();
    return table.targetUnder({ clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 }).at;
  }
  listen(container, "keyup", (event) => event.key.startsWith("Arrow") && setTimeout(() => point(centre()), 300));
  listen(container, "keydown", (event) => {
    if (event.key === "Enter" && centre() !== null) send({ do: "click", at: centre(), unit: null, shift: event.shiftKey });
  });

  function release(event) {
    if (!press) return;
    const { node, moved, repeated } = press;
    const { at, counter, pin } = table.targetUnder(event);
    const held = counters.held;
    press = counters.held = null;
    // Whatever is pointed at next is news, even if it is nothing.
    pointed = undefined;
    map.dragging.enable();
    node?.classList.remove("sl-held");
    const inTray = node && !container.contains(node);
    if (inTray) counters.putBack(node);
    if (event.type === "pointercancel") {
      if (moved && held) send({ do: "select", units: table.frame.selected });
    } else if (moved && held) {
      send({ do: "drop", at });
    } else if (inTray) {
      send({ do: "select", units: [node.units[0].id] });
    } else if (!moved && !repeated) {
      // The counter that was pressed, though it may have marched on since.
      const pressed = pin ? counter : node;
      const shift = event.shiftKey || Boolean(pressed && fingers.isAdding());
      const unit = pressed && unitOf(pressed, !shift && !hasTool());
      if (FIGHT_SIGNS.includes(pin) && !table.frame.selected.length && !hasTool()) send({ do: "fight_at", at });
      else if (pressed?.formation && !hasTool() && !isTarget(pressed, table.frame)) send(chooseFormation(pressed, table.frame.selected, shift));
      else if (!unit && at === null) send({ do: "select", units: [] });
      else send({ do: "click", at: unit && !pin ? unit.at : at, unit: unit?.id ?? null, shift });
    }
    if (held) table.drawCounters();
  }
  listen(window, "pointerup", release);
  listen(window, "pointercancel", release);

  listen(container, "contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
    send({ do: "select", units: [] });
  });
}
