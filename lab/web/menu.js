// The Game menu.
import { button, checkbox, el, keep, select } from "./dom.js";
import { fileOpener } from "./home.js";

function field(label, control) {
  return el("label.field", {}, el("span", {}, label), control);
}

function newGame(menu, send) {
  const sides = menu.sides.map(([side]) => side);
  const roles = [...menu.sides.map(([side, name]) => [[side], `${name}, against the bot`]), ...(menu.hotSeat ? [[sides, "Two players at one screen", true]] : []), [sides, "Both sides, as umpire"], [[], "Neither: watch the bots"]];
  const role = select(roles.map(([, label], i) => [i, label]), 0, () => {});
  const seed = el("input", { value: menu.seed, inputmode: "numeric" });
  const variants = Object.fromEntries(menu.variants.map(({ name, value }) => [name, value]));
  function start() {
    const [humans, , hotSeat = false] = roles[role.value];
    send({ do: "new", scenario: menu.scenario, humans, hotSeat, seed: seed.value, variants });
  }
  return el(
    "section",
    {},
    el("h4", {}, "New game"),
    field("Scenario", select(menu.scenarios, menu.scenario, (scenario) => send({ do: "menu", scenario }))),
    field("You play", role),
    field("Seed", seed),
    menu.variants.map(({ name, label, value, choices }) => {
      const set = (chosen) => (variants[name] = chosen);
      return choices.length ? field(label, select(choices.map((c) => [c, c]), value, set)) : checkbox(label, set, { checked: value }).node;
    }),
    button("Start", start),
  );
}

function files(sheet, menu, send) {
  const suffix = `.${menu.kind}.json`;
  const exists = () => menu.saves.includes(name.value.trim().replace(suffix, "") + suffix);
  const relabel = () => (save.textContent = exists() ? "Replace" : "Save");
  const name = el("input", { value: menu.saveAs, oninput: relabel });
  const save = button("Save", () => send({ do: "save", name: name.value, replace: exists() }));
  relabel();
  const format = select(sheet.exports, ".html", () => {}, { "aria-label": "Format" });
  const exporting = button("Export", () => {
    exporting.textContent = "Working…";
    send({ do: "export", suffix: format.value });
  });
  return el(
    "section",
    {},
    el("h4", {}, `Save this ${menu.kind}`),
    field("Name", name),
    save,
    el("h4", {}, menu.kind === "game" ? "Export what the present view knows" : "Export for students"),
    el("div.noting", {}, format, exporting),
    el("h4", {}, "Open"),
    fileOpener(menu.saves, send),
    el("p.note", {}, `Saves are kept in ${menu.folder}`),
  );
}

export function gameMenu(sheet, send) {
  const node = el("div.veil");

  function update({ menu }) {
    keep(node, menu, () =>
      menu &&
      el(
        "div.menu",
        { role: "dialog", "aria-label": "Game" },
        el("div.heading", {}, el("h3", {}, menu.kind === "game" ? "Game" : "Lesson"), button("×", () => send({ do: "close_menu" }), { "aria-label": "Close" })),
        menu.unsaved && el("p.warning", {}, "This is not saved. Starting or opening something else puts it away."),
        el("div.columns", {}, newGame(menu, send), files(sheet, menu, send)),
      ),
    );
  }
  return { node, update };
}
