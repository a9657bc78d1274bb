// The Game menu.
import { button, checkbox, el, keep, select } from "./dom.js";
import { fileOpener, opponentChoice } from "./home.js";
import { pictureOptions } from "./pictures/options.ts";
import { byTheBook } from "./record/by_the_book.ts";

const HOSTING = { game: "Host this game…", lesson: "Set as homework…" };

function field(label, control) {
  return el("label.field", {}, el("span", {}, label), control);
}

function onEnter(action) {
  return (event) => event.key === "Enter" && !event.isComposing && !event.repeat && action();
}

function newGame(menu, send) {
  const sides = menu.sides.map(([side]) => side);
  const roles = [...menu.sides.map(([side, name]) => [[side], `${name}, against the bot`]), ...(menu.hotSeat ? [[sides, "Two players at one screen", true]] : []), [sides, "Both sides, as umpire"], [[], "Neither: watch the bots"]];
  const role = select(roles.map(([, label], i) => [i, label]), 0, () => {});
  const opponent = opponentChoice(menu.opponents);
  const book = byTheBook(menu.addedRules);
  const seed = el("input", { value: menu.seed, inputmode: "numeric", onkeydown: onEnter(start) });
  const variants = Object.fromEntries(menu.variants.map(({ name, value }) => [name, value]));
  function start() {
    const [humans, , hotSeat = false] = roles[role.value];
    send({ do: "new", scenario: menu.scenario, humans, hotSeat, seed: seed.value, opponent: opponent.value, byTheBook: book.input.checked, variants });
  }
  return el(
    "section",
    {},
    el("h4", {}, "New game"),
    field("Scenario", select(menu.scenarios, menu.scenario, (scenario) => send({ do: "menu", scenario }))),
    field("You play", role),
    menu.opponents.length > 1 && field("The bot is", opponent),
    field("Seed", seed),
    book.node,
    menu.variants.map(({ name, label, value, choices }) => {
      const set = (chosen) => (variants[name] = chosen);
      return choices.length ? field(label, select(choices.map((c) => [c, c]), value, set)) : checkbox(label, set, { checked: value }).node;
    }),
    el("div.orders", {}, button("Start", start), menu.kind !== "scenario" && button("Edit the scenario", () => send({ do: "design", scenario: menu.scenario }))),
    menu.kind === "game" && [
      el("h4", {}, "Ask many games"),
      el("div.orders", {}, button("Bad luck or bad plan?", () => send({ do: "dialog", name: "luck" })), button("Study balance…", () => send({ do: "dialog", name: "study" }))),
    ],
  );
}

function files(sheet, frame, send) {
  const { menu } = frame;
  const suffix = `.${menu.kind}.json`;
  const exists = () => menu.saves.includes(name.value.trim().replace(suffix, "").replace(/[\\/:*?"<>|]/g, "-") + suffix);
  const relabel = () => (save.textContent = exists() ? "Replace" : "Save");
  const name = el("input", { value: menu.typed ?? menu.saveAs, oninput: relabel, onkeydown: onEnter(() => save.click()) });
  const save = button("Save", () => send({ do: "save", name: name.value, replace: exists() }));
  relabel();
  const hexMm = el("input", { value: 19, inputmode: "decimal", onkeydown: onEnter(() => exporting.click()) });
  const paper = select(["A4", "Letter", "A3"].map((name) => [name, name]), "A4", () => {});
  const printing = el("div.stack", {}, field("Hexes, mm", hexMm), field("Paper", paper));
  const picture = pictureOptions(sheet, frame);
  function offer(suffix) {
    printing.hidden = menu.kind !== "scenario" || suffix !== ".pdf";
    picture.offerFor(suffix);
  }
  offer(sheet.exports[0][0]);
  const format = select(sheet.exports, sheet.exports[0][0], offer, { "aria-label": "Format" });
  const exporting = button("Export", () => {
    exporting.textContent = "Working…";
    send({ do: "export", suffix: format.value, hexMm: hexMm.value, paper: paper.value, ...picture.chosen() });
  });
  return el(
    "section",
    {},
    el("h4", {}, `Save this ${menu.kind}`),
    field("Name", name),
    save,
    el("h4", {}, { game: "Export what the present view knows", lesson: "Export for students", scenario: "Export or print" }[menu.kind]),
    el("div.noting", {}, format, exporting),
    printing,
    picture.node,
    el("h4", {}, "Open"),
    fileOpener(menu.saves, send),
    el("p.note", {}, `Saves are kept in ${menu.folder}`),
  );
}

export function gameMenu(sheet, send) {
  const node = el("div.veil");

  function update(frame) {
    const { menu } = frame;
    keep(node, menu, () =>
      menu &&
      el(
        "div.menu",
        { role: "dialog", "aria-label": "Game" },
        el("div.heading", {}, el("h3", {}, menu.kind[0].toUpperCase() + menu.kind.slice(1)), el("div.group", {}, HOSTING[menu.kind] && button(HOSTING[menu.kind], () => send({ do: "dialog", name: "hosting" })), button("Start page", () => send({ do: "home" })), button("×", () => send({ do: "close_menu" }), { "aria-label": "Close" }))),
        menu.unsaved && menu.kind !== "scenario" && el("p.warning", {}, "This is not saved. If you open something else, Home keeps it under Autosaved work."),
        menu.fault && el("p.warning", { role: "alert" }, menu.fault),
        el("div.columns", {}, menu.kind === "game" ? [newGame(menu, send), files(sheet, frame, send)] : [files(sheet, frame, send), newGame(menu, send)]),
      ),
    );
  }
  return { node, update };
}
