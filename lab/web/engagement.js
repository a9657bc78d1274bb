// One fight with all its rounds.
import { button, el, factList, keep } from "./dom.js";

export function grid(header, rows, lit = null) {
  const cell = (text, r, c) => el(lit?.[0] === r && lit[1] === c ? "span.lit" : r < 0 || c === 0 ? "span.term" : "span", {}, text);
  const cells = [header, ...rows].flatMap((row, r) => row.map((text, c) => cell(text, r - 1, c)));
  return el("div.grid", { style: `grid-template-columns: repeat(${header.length}, auto)` }, cells);
}

export function engagement(send) {
  const node = el("div.veil");
  const section = (title, facts) => facts.length > 0 && [el("h4", {}, title), factList(facts)];

  function dialog({ title, index, rounds, round }) {
    const close = () => send({ do: "engagement", index: null });
    const watch = () => [close(), send({ do: "seek", stop: round.stop })];
    const tabs = rounds.map(([i, clock], n) => button(`${n + 1} · ${clock}`, () => send({ do: "engagement", index: i }), { "aria-pressed": String(i === index) }));
    const { header, rows, lit, likelihood } = round.table;
    const shut = button("×", close, { "aria-label": "Close" });
    requestAnimationFrame(() => shut.focus({ preventScroll: true }));
    return el(
      "div.menu.fight",
      { role: "dialog", "aria-label": title },
      el("div.heading", {}, el("h3", {}, title), el("div.group", {}, button("Go to this moment", watch), shut)),
      el("div.orders", {}, tabs),
      el("p", {}, round.text),
      el(
        "div.columns",
        {},
        el("section", {}, section("How it was worked out", round.working), section("Neighbours that did not count", round.bystanders)),
        el("section", {}, header.length > 0 && grid(header, rows, lit), el("p", {}, likelihood), section("The rules", round.glossary)),
      ),
    );
  }
  return { node, update: (frame) => keep(node, frame.engagement ?? null, () => frame.engagement && dialog(frame.engagement)) };
}
