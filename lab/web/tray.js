// Counters that are off the map: aircraft, and whatever is left to place.
import { button, el, keep } from "./dom.js";

const SIZE_PX = 27;
const MOST_SHOWN = 30;
// In the editor: a row for each of the first few formations.
const [MOST_ROWS, ROW] = [3, 6];

// "SB bombers 1" and "SB bombers 2" share a row.
function squadrons(aircraft) {
  const type = (unit) => unit.name.replace(/\s*\d+$/, "");
  return [...new Set(aircraft.map(type))].map((name) => [name, aircraft.filter((unit) => type(unit) === name)]);
}

function formations(units) {
  const found = new Map();
  for (const unit of units) {
    const key = JSON.stringify([unit.side, unit.chain.at(-1)]);
    (found.get(key) ?? found.set(key, []).get(key)).push(unit);
  }
  return [...found.values()];
}

export function tray(table, send) {
  const editing = table.sheet.mode === "editor";
  let waiting = 0;
  const shelves = el("div");
  const node = el("details.tray", { open: !editing }, el("summary", {}, "Off the map"), shelves);

  function update({ counters, controls, selected, symbols }) {
    const own = counters.filter((unit) => unit.at === null && [unit.side, "umpire"].includes(controls.side) && !controls.watching);
    const flies = (unit) => unit.symbol.startsWith("aircraft");
    const unplaced = own.filter((unit) => !flies(unit));
    const groups = [[`Left to place: ${unplaced.length}`, editing ? [] : unplaced], ...squadrons(own.filter(flies))];

    function counter(unit) {
      const chip = el("div.counter.own");
      chip.units = [unit];
      table.counters.dress(chip, { units: [unit] }, symbols, SIZE_PX, false);
      return chip;
    }
    function rows() {
      const all = formations(unplaced);
      const shown = all.slice(0, MOST_ROWS).map((units) => {
        const [{ side, chain }, ids] = [units[0], units.map((unit) => unit.id)];
        const words = `${chain.at(-1) || table.sheet.sides[side].name} (${units.length})`;
        const place = button(`Place ${words}`, () => send({ do: "select", units: ids, formation: chain.at(-1) }), { title: words });
        return el("section", {}, place, el("div", {}, units.slice(0, ROW).map(counter)));
      });
      const more = all.length > MOST_ROWS && el("p.help", {}, `And ${all.length - MOST_ROWS} more under Units.`);
      return el("div", {}, el("h4", {}, groups[0][0]), el("p.help", {}, "Drag one, or place a formation."), shown, more);
    }
    if (editing && unplaced.length > waiting) node.open = true;
    waiting = unplaced.length;
    // Open, it would cover half of a phone's map.
    if (shelves.shown === undefined && node.closest(".sl-small")) node.open = false;
    node.hidden = own.length === 0;
    keep(shelves, own, () => [
      editing && waiting > 0 && rows(),
      ...groups.map(([title, units]) => units.length > 0 && el("section", {}, el("h4", {}, title), el("div", {}, units.slice(0, MOST_SHOWN).map(counter)))),
    ]);
    // Not a rebuild: picking a counter up selects it, and it must survive the drag.
    for (const chip of node.querySelectorAll(".sl-counter")) chip.classList.toggle("sl-selected", selected.includes(chip.units[0].id));
  }
  return { node, update };
}
