// What lies over the map's edges: switches, zoom, legend, scale, credits and notices.
import { button, el, keep, select, setPressed } from "./dom.js";
import { legend } from "./legend.js";
import { grid } from "./story/grid.ts";
import { tray } from "./tray.js";
import { skyLabel } from "./weather/sky.ts";

const NOTICE_MS = 7000;
const CREDIT_LINKS = new Map([
  ["OpenStreetMap", "https://www.openstreetmap.org/copyright"],
  ["OpenTopoMap", "https://opentopomap.org/about"],
  ["(CC BY-SA)", "https://creativecommons.org/licenses/by-sa/3.0/"],
]);

export function linkedCredit(text) {
  const link = { target: "_blank", rel: "noopener", style: "pointer-events: auto; color: inherit; text-decoration: underline" };
  const parts = text.split(/(OpenStreetMap|OpenTopoMap|(?<=OpenTopoMap )\(CC BY-SA\))/);
  return parts.map((part, i) => (i % 2 ? el("a", { href: CREDIT_LINKS.get(part), ...link }, part) : part));
}

function odds({ summary, chances, advice }) {
  const results = Object.keys(Object.values(chances)[0]);
  const rows = Object.entries(chances).map(([rounds, row]) => [rounds, ...results.map((name) => `${Math.round(100 * row[name])}%`)]);
  return el("div", {}, el("b", {}, summary), grid(["Rounds", ...results], rows), advice.join(" "));
}

function toolHint({ hint, gesture }, send) {
  const mouse = el("span.for-mouse", {}, gesture && " The right button pans.", " Esc puts the tool down.");
  return [hint, mouse, el("span.for-finger", {}, gesture && " Two fingers pan.", " ", button("Put the tool down", () => send({ do: "select", units: [] })))];
}

export function margins(sheet, send, table) {
  const isOn = (node) => node.getAttribute("aria-pressed") === "true";
  const switches = sheet.overlayTypes.map(({ name, label }) => {
    const node = button(label, () => send({ do: "overlay", name, on: !isOn(node) }));
    return { name, node };
  });
  const viewers = [...Object.entries(sheet.sides), ["umpire", { name: "Umpire", colour: "#4a4034" }]].map(([side, s]) => {
    const node = button(s.name, () => send({ do: "look_as", side }));
    node.style.setProperty("--accent", s.colour);
    return { side, node };
  });
  let key = legend(sheet, table.counters.key);
  const keyButton = button("Legend", () => setPressed(keyButton, !(key.hidden = !key.hidden)));
  const grounds = [["", "Printed map"], ...sheet.tiles.map((name) => [name, `${name} (online)`])];
  const ground = select(grounds, "", (name) => send({ do: "tiles", name }), { "aria-label": "Background" });
  const bar = el(
    "div.switches",
    {},
    el("div.joined", { role: "group", "aria-label": "View as" }, el("span", {}, "View as"), viewers.map((v) => v.node)),
    el("div.joined", { role: "group", "aria-label": "Overlays", hidden: switches.length === 0 }, el("span", {}, "Show"), switches.map((s) => s.node)),
    el("div.group", {}, ground, keyButton),
  );

  const zoom = el(
    "div.zoom",
    {},
    button("+", () => table.map.zoomIn(), { "aria-label": "Zoom in", title: "Zoom in" }),
    button("−", () => table.map.zoomOut(), { "aria-label": "Zoom out", title: "Zoom out" }),
    button("All", () => table.fit([]), { title: "Show the whole map" }),
  );
  const [hint, credits, notice] = [el("div.hint"), el("div.credits", { style: "max-width: calc(100% - 115px)" }), el("div.notice", { role: "status" })];
  const [setup, outcome] = [el("div.setup"), el("div.outcome")];
  const reserve = tray(table, send);
  const sky = skyLabel();
  const node = el("div.margins", {}, zoom, sky.node, reserve.node, setup, outcome, key, table.scaleBar?.node, credits, notice, hint);
  let fade = null;

  function update(frame, changed) {
    const { controls, status } = frame;
    for (const { name, node } of switches) setPressed(node, controls.overlays.includes(name));
    if (changed["sheet.sides"] || changed["sheet.legend"] || changed["sheet.styles"]) {
      key.replaceWith((key = Object.assign(legend(sheet, table.counters.key), { hidden: key.hidden })));
      for (const { side, node } of viewers.filter((viewer) => viewer.side in sheet.sides)) {
        node.textContent = sheet.sides[side].name;
        node.style.setProperty("--accent", sheet.sides[side].colour);
      }
    }
    for (const { side, node } of changed.controls ? viewers : []) {
      setPressed(node, side === controls.side);
      node.hidden = controls.shared && side !== controls.side;
      node.title = controls.bots?.includes(side) ? "A bot plays this side" : "";
    }
    if (changed.counters || changed.selected || changed.controls) reserve.update(frame);
    keep(hint, [frame.pointing.hint, frame.pointing.odds], () => [frame.pointing.hint, frame.pointing.odds && odds(frame.pointing.odds)]);
    const placing = status.settingUp && frame.counters.length > 0;
    const advice = placing ? "Set-up: drag a counter to place it. To give orders, click it, or a formation under Forces." : status.advice;
    // A guide's instruction is the only one.
    const words = frame.guide?.text ? null : advice;
    keep(setup, [frame.tool?.hint, words], () => (frame.tool?.hint ? toolHint(frame.tool, send) : words));
    keep(outcome, status.outcome ?? null, () => {
      if (!status.outcome) return null;
      const close = () => outcome.replaceChildren();
      const lookBack = () => close(node.closest(".sl-lab").querySelector('[data-tab="Review"]').click());
      const { title, reason, score, note, lines = [`${reason}. Score: ${score}.`] } = status.outcome;
      return [el("h3", {}, title), ...lines.map((line) => el("p", {}, line)), note && el("p.note", {}, note), button("See the map", close), " ", button("Look back", lookBack)];
    });
    if (changed.tiles) {
      ground.value = frame.tiles.name;
      credits.title = [frame.tiles.credit, ...sheet.credits].filter(Boolean).join(" · ");
      credits.replaceChildren(...linkedCredit(credits.title).filter(Boolean));
    }
    sky.show(frame.status.sky);
    if (changed.notice) {
      notice.textContent = frame.notice.text;
      notice.classList.toggle("sl-refusal", frame.notice.refusal);
      clearTimeout(fade);
      // A list of faults is there to be worked through, so it stays until it is clicked.
      notice.classList.toggle("sl-lasting", frame.notice.refusal && frame.notice.text.includes("\n"));
      notice.onclick = () => (notice.textContent = "");
      if (!notice.classList.contains("sl-lasting")) fade = setTimeout(() => (notice.textContent = ""), NOTICE_MS + 40 * frame.notice.text.length);
    }
  }
  return { bar, node, hint, update };
}
