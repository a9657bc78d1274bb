// Counters that are off the map: aircraft, and whatever is left to place.
import { el, keep } from "./dom.js";

const SIZE_PX = 27;
const MOST_SHOWN = 30;

// "SB bombers 1" and "SB bombers 2" share a row.
function squadrons(aircraft) {
  const type = (unit) => unit.name.replace(/\s*\d+$/, "");
  return [...new Set(aircraft.map(type))].map((name) => [name, aircraft.filter((unit) => type(unit) === name)]);
}

export function tray(table) {
  const shelves = el("div");
  const node = el("details.tray", { open: table.sheet.mode !== "editor" }, el("summary", {}, "Off the map"), shelves);

  function update({ counters, controls, selected, symbols }) {
    const own = counters.filter((unit) => unit.at === null && [unit.side, "umpire"].includes(controls.side) && !controls.watching);
    const flies = (unit) => unit.symbol.startsWith("aircraft");
    const unplaced = own.filter((unit) => !flies(unit));
    const groups = [[`Left to place: ${unplaced.length}`, unplaced], ...squadrons(own.filter(flies))];

    function counter(unit) {
      const chip = el("div.counter.own");
      chip.units = [unit];
      table.counters.dress(chip, { units: [unit] }, symbols, SIZE_PX, false);
      return chip;
    }
    // Open, it would cover half of a phone's map.
    if (shelves.shown === undefined && node.closest(".sl-small")) node.open = false;
    node.hidden = own.length === 0;
    keep(shelves, own, () =>
      groups.map(([title, units]) => units.length > 0 && el("section", {}, el("h4", {}, title), el("div", {}, units.slice(0, MOST_SHOWN).map(counter)))),
    );
    // Not a rebuild: picking a counter up selects it, and it must survive the drag.
    for (const chip of node.querySelectorAll(".sl-counter")) chip.classList.toggle("sl-selected", selected.includes(chip.units[0].id));
  }
  return { node, update };
}
