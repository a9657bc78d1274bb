// The start page.
import { uploadFile } from "./dialogs.js";
import { button, el, keep, select } from "./dom.js";
import { byTheBook } from "./record/by_the_book.ts";

export function fileOpener(saves, send) {
  async function upload([file]) {
    await uploadFile(file, send);
    input.value = "";
  }
  const input = el("input", { type: "file", accept: ".json", "aria-label": "Open a file", onchange: () => upload(input.files) });
  const saved = select(saves.map((file) => [file, file]), saves[0], () => {}, { "aria-label": "Saved files" });
  return [saves.length > 0 && el("div.noting", {}, saved, button("Open", () => send({ do: "open", name: saved.value }))), input];
}

export function opponentChoice(opponents) {
  return select(opponents, opponents[0]?.[0], () => {}, { "aria-label": "Opponent" });
}

function recoverer(recovered, send) {
  const work = select(recovered, recovered[0][0], () => {}, { "aria-label": "Autosaved work" });
  return el("div.noting", {}, work, button("Recover", () => send({ do: "recover", name: work.value })));
}

export function home(send) {
  const node = el("div.veil");
  const card = (title, text, ...buttons) => el("div.card", {}, el("h3", {}, title), el("p", {}, text), el("div.orders", {}, buttons));
  const pictured = (src, ...parts) => el("div.pictured", {}, src && el("img", { src, alt: "" }), card(...parts));
  const lesson = ([name, title, argument]) => card(title, argument, button("Open the lesson", () => send({ do: "lesson", name })));

  const designer = (parked) => card(
    "Design a scenario",
    "Cut hexes from the shipped maps, your own GIS files or a download. Then paint, place units, test the balance and print it.",
    button("New scenario…", () => send({ do: "dialog", name: "atlas" })),
    parked && button("Back to the editor", () => send({ do: "unpark" })),
  );

  function battle([scenario, title, description, sides, opponents, addedRules, picture, guided]) {
    const book = byTheBook(addedRules);
    const opponent = opponentChoice(opponents);
    const start = (side) => send({ do: "new", scenario, humans: [side], hotSeat: false, seed: "1", opponent: opponent.value, byTheBook: book.input.checked, variants: {} });
    const edit = button("Edit", () => send({ do: "design", scenario }), { "aria-label": `Edit ${title}` });
    if (guided) return pictured(picture, title, description, el("button.button.primary", { type: "button", onclick: () => start(guided), "aria-label": `Start ${title}` }, "Start"), edit);
    return pictured(picture, title, description, ...sides.map(([side, name]) => button(`Play ${name}`, () => start(side))), edit, opponents.length > 1 && el("label.group", {}, "Opponent", opponent), book.node);
  }

  // The newest of the user's own files of one kind.
  function own(saves, suffix) {
    const links = saves.filter((name) => name.endsWith(suffix)).slice(0, 3).map((name) => button(name.slice(0, -suffix.length), () => send({ do: "open", name })));
    return links.length > 0 && el("div.card", {}, el("h4", {}, "Yours"), el("div.orders", {}, links));
  }

  const cards = (title, ...items) => el("section.cards", {}, el("h4", {}, title), items);

  function page({ lessons, battles, saves, recovered, unsaved, fault, parked }) {
    requestAnimationFrame(() => node.querySelector(".sl-card button")?.focus({ preventScroll: true }));
    return el(
      "div.menu.home",
      { role: "dialog", "aria-label": "Start" },
      el("div.heading", {}, el("h3.title", {}, "Scenario Lab"), button("×", () => send({ do: "close_menu" }), { "aria-label": "Close" })),
      unsaved && el("p.warning", {}, "What is on show is not saved. If you open something else, it is kept here under Autosaved work."),
      fault && el("p.warning", { role: "alert" }, fault),
      cards("Learn to play", battles.filter((each) => each.at(-1)).map(battle)),
      el(
        "div.columns",
        {},
        el("section", {}, el("h4", {}, "Open a game, lesson or scenario"), el("div.opening", {}, fileOpener(saves, send))),
        recovered.length > 0 && el("section", {}, el("h4", {}, "Autosaved work"), recoverer(recovered, send)),
      ),
      cards("Battles", own(saves, ".scenario.json"), battles.filter((each) => !each.at(-1)).map(battle)),
      cards("Lessons", own(saves, ".lesson.json"), lessons.map(lesson)),
      cards("Your own battle", designer(parked)),
      el("p.note", {}, "The pictures are drawn from the battles' maps. Each map names its sources when it is opened."),
    );
  }
  return { node, update: (frame) => keep(node, frame.home, () => frame.home && page(frame.home)) };
}
