// Clicks and drags on the map.

const DRAG_PX = 5;
const FIGHT_SIGNS = ["timer", "burst", "miss"];

export function followPointer(root, table, hint, send, signal) {
  const { map, counters } = table;
  const container = map.getContainer();
  const listen = (target, type, handler) => target.addEventListener(type, handler, { signal, capture: true });
  let press = null;
  let pointed = null;

  function point(cell) {
    if (cell !== pointed && table.sheet.mode === "game") send({ do: "point", at: (pointed = cell) });
  }

  // A second click on a stack takes the next unit in it.
  function unitOf(node, next) {
    const ids = node.units.map((unit) => unit.id).sort();
    const index = ids.indexOf(table.frame.selected.length === 1 ? table.frame.selected[0] : null);
    return node.units.find((unit) => unit.id === (index < 0 || !next ? node.units[0].id : ids[(index + 1) % ids.length]));
  }

  listen(root, "pointerdown", (event) => {
    const node = event.target.closest(".sl-counter");
    if (event.button !== 0 || event.target.closest(".leaflet-control") || !(node || container.contains(event.target))) return;
    if (table.sheet.mode === "lesson" && !table.frame.controls.editing) return;
    press = { x: event.clientX, y: event.clientY, node, moved: false };
    if (node?.classList.contains("sl-own")) {
      map.dragging.disable();
      counters.held = node;
    }
  });

  listen(window, "pointermove", (event) => {
    const over = container.contains(event.target);
    if (!over && !press) return point(null);
    const box = container.getBoundingClientRect();
    hint.style.left = `${Math.max(4, Math.min(event.clientX - box.left + 18, box.width - 296))}px`;
    hint.style.top = `${Math.min(event.clientY - box.top + 22, box.height - Math.max(56, hint.offsetHeight + 4))}px`;
    if (press && !press.moved && Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PX) {
      press.moved = true;
      if (counters.held) send({ do: "grab", unit: unitOf(press.node, false).id });
    }
    if (press?.moved && counters.held) {
      const inTray = !container.contains(press.node);
      const { x, y } = inTray ? { x: event.clientX - press.x, y: event.clientY - press.y } : map.mouseEventToLayerPoint(event);
      press.node.classList.add("sl-held");
      press.node.style.transform = `translate(${x}px, ${y}px)`;
      point(table.cellUnder(event));
    } else if (!press) {
      const node = event.target.closest(".sl-counter");
      const idle = !table.frame?.selected.length || node?.classList.contains("sl-own");
      point(idle ? null : (node?.units[0].at ?? table.cellUnder(event)));
    }
  });

  function fightUnder({ clientX, clientY }) {
    const near = (box) => Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY) < 9;
    const pin = [...table.panes.pins.children].find((sign) => FIGHT_SIGNS.includes(sign.dataset.sign) && near(sign.getBoundingClientRect()));
    return pin && Number(pin.dataset.hex);
  }

  // From the keyboard, the arrows pan the map and Enter clicks the hex at its centre.
  function centre() {
    const box = container.getBoundingClientRect();
    return table.cellUnder({ clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 });
  }
  listen(container, "keyup", (event) => event.key.startsWith("Arrow") && setTimeout(() => point(centre()), 300));
  listen(container, "keydown", (event) => {
    if (event.key === "Enter" && centre() !== null) send({ do: "click", at: centre(), unit: null, shift: event.shiftKey });
  });

  function release(event) {
    if (!press) return;
    const { node, moved } = press;
    const held = counters.held;
    press = counters.held = pointed = null;
    map.dragging.enable();
    node?.classList.remove("sl-held");
    const inTray = node && !container.contains(node);
    if (inTray) node.style.transform = "";
    if (event.type === "pointercancel") {
      if (moved && held) send({ do: "select", units: table.frame.selected });
    } else if (moved && held) {
      const under = document.elementsFromPoint(event.clientX, event.clientY);
      const enemy = under.find((other) => other.matches(".sl-counter") && other.units[0].side !== node.units[0].side);
      const at = enemy?.units[0].at ?? table.cellUnder(event);
      send({ do: "drop", at: under.includes(container) ? at : null });
    } else if (!moved && fightUnder(event) !== undefined && !table.frame.selected.length) {
      send({ do: "fight_at", at: fightUnder(event) });
    } else if (inTray) {
      send({ do: "select", units: [node.units[0].id] });
    } else if (!moved) {
      const unit = node ? unitOf(node, !event.shiftKey) : null;
      const at = unit?.at ?? table.cellUnder(event);
      send(at === null ? { do: "select", units: [] } : { do: "click", at, unit: unit?.id ?? null, shift: event.shiftKey });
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
