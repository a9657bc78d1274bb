// The start page.
import { uploadFile } from "./dialogs.js";
import { button, el, keep, select } from "./dom.js";

export function fileOpener(saves, send) {
  async function upload([file]) {
    await uploadFile(file, send);
    input.value = "";
  }
  const input = el("input", { type: "file", accept: ".json", "aria-label": "Open a file", onchange: () => upload(input.files) });
  const saved = select(saves.map((file) => [file, file]), saves[0], () => {}, { "aria-label": "Saved files" });
  return [saves.length > 0 && el("div.noting", {}, saved, button("Open", () => send({ do: "open", name: saved.value }))), input];
}

export function home(send) {
  const node = el("div.veil");
  const card = (title, text, ...buttons) => el("div.card", {}, el("h3", {}, title), el("p", {}, text), el("div.orders", {}, buttons));
  const lesson = ([name, title, argument]) => card(title, argument, button("Open the lesson", () => send({ do: "lesson", name })));

  function battle([scenario, title, description, sides]) {
    const start = (side) => send({ do: "new", scenario, humans: [side], hotSeat: false, seed: "1", variants: {} });
    return card(title, description, ...sides.map(([side, name]) => button(`Play ${name}`, () => start(side))));
  }

  function page({ lessons, battles, saves, unsaved }) {
    requestAnimationFrame(() => node.querySelector(".sl-card button")?.focus({ preventScroll: true }));
    return el(
      "div.menu.home",
      { role: "dialog", "aria-label": "Start" },
      el("div.heading", {}, el("h3.title", {}, "Scenario Lab"), button("×", () => send({ do: "close_menu" }), { "aria-label": "Close" })),
      unsaved && el("p.warning", {}, "What is on show is not saved. Opening something else puts it away."),
      el(
        "div.columns",
        {},
        el("section", {}, el("h4", {}, "Lessons"), lessons.map(lesson), el("h4", {}, "Open a game, lesson or scenario"), fileOpener(saves, send)),
        el("section", {}, el("h4", {}, "Battles"), battles.map(battle)),
      ),
    );
  }
  return { node, update: (frame) => keep(node, frame.home, () => frame.home && page(frame.home)) };
}
