// The tabs beside the map, and the inspector.
import { forces } from "./directives/forces.ts";
import { button, el, factList, keep, setPressed } from "./dom.js";
import { form } from "./form.js";
import { review } from "./review.js";
import { despatches } from "./story/despatches.ts";
import { log } from "./story/log.ts";

function inspector(sheet, send, table) {
  const [head, orders, body] = [el("div.heading"), el("div.orders"), el("div")];
  const [links, asking] = [el("div.links"), el("div")];
  const command = form(send, table);

  const node = el("div.inspector", {}, head, command.node, orders, asking, body, links);

  function update({ panel }) {
    node.hidden = !panel;
    command.show(panel?.form ?? []);
    if (!panel) return [head, orders, asking, body, links].forEach((part) => keep(part, null, () => null));
    head.style.setProperty("--side", sheet.sides[panel.side]?.colour ?? "#4a4034");
    keep(head, [panel.title, panel.subtitle], () => [
      el("div", {}, el("h3", {}, panel.title), el("span", {}, panel.subtitle)),
      button("×", () => send({ do: "select", units: [] }), { "aria-label": "Deselect", title: "Deselect (Esc)" }),
    ]);
    keep(orders, [panel.ordersTitle, panel.buttons], () => [
      panel.ordersTitle && el("h4", {}, panel.ordersTitle),
      ...(panel.buttons ?? []).map(({ name, label, help, choice, on }) =>
        button(label, () => send({ do: "press", name, choice }), { title: help, "aria-pressed": String(on) }),
      ),
    ]);
    const ask = (question) => button(question, () => send({ do: "why", question }), { "aria-pressed": String(question === panel.question) });
    keep(asking, [panel.questions, panel.question, panel.answer], () => [
      el("div.orders", {}, (panel.questions ?? []).map(ask)),
      panel.answer && el("p.answer", {}, panel.answer),
    ]);
    keep(body, [panel.facts, panel.note], () => [
      factList(panel.facts),
      panel.note && el("p.note", {}, panel.note),
    ]);
    keep(links, [panel.stack, panel.at], () => [
      ...(panel.stack ?? []).map(([id, name]) => button(`With ${name}`, () => send({ do: "select", units: [id] }))),
      Number.isInteger(panel.at) && button("Inspect its hex", () => send({ do: "select", units: [], at: panel.at })),
    ]);
  }
  return { node, update };
}

function score(sheet) {
  const node = el("div.page");
  const sides = Object.keys(sheet.sides);
  const row = (tag, label, values) => el("div.tally", {}, el(tag, {}, label), values.map((value) => el(tag, {}, value)));

  function update({ status: { scoreSheet } }) {
    const sources = Object.entries(scoreSheet);
    keep(node, scoreSheet, () => [
      row("b", "Points for", sides.map((side) => sheet.sides[side].name)),
      ...sources.map(([label, points]) => row("span", label, sides.map((side) => points[side]))),
      row("b", "Total", sides.map((side) => sources.reduce((sum, [, points]) => sum + points[side], 0))),
    ]);
  }
  return { node, update };
}

// `more` are further tabs by name, which their maker updates.
export function sidebar(sheet, send, table, more = {}) {
  const pages = { Forces: forces(sheet, send, table), Log: log(table, send), Story: despatches(table, send), Score: score(sheet), Review: review(sheet, send), ...more };
  const detail = inspector(sheet, send, table);
  const tabs = Object.keys(pages).map((name) => button(name, () => open(name), { "data-tab": name }));
  let shown = "Forces";

  function open(chosen) {
    // The host works these two out only while they are read.
    for (const [name, control] of [["Review", "chart"], ["Story", "story"]]) {
      if (chosen === name || shown === name) send({ do: control, on: chosen === name });
    }
    shown = chosen;
    Object.entries(pages).forEach(([name, page], i) => {
      page.node.hidden = name !== chosen;
      setPressed(tabs[i], name === chosen);
    });
  }
  open("Forces");
  let [resolving, over] = [false, false];

  function update(frame, changed) {
    if (changed.counters || changed.selected || changed.controls || changed.delegation || changed.directives || changed.advice || changed.briefing) pages.Forces.update(frame);
    if (changed.log) pages.Log.receive(changed.log);
    if (changed.story || changed.timeline) pages.Story.update(frame);
    // After a dropped connection, the host no longer knows which tab is open.
    if (changed.charts && !Object.keys(frame.charts).length && !frame.curtain && shown === "Review") send({ do: "chart", on: true });
    if (changed.story && !frame.story && !frame.curtain && shown === "Story") send({ do: "story", on: true });
    if (changed.panel) detail.update(frame);
    if (changed.branches || changed.bookmarks || changed.charts || changed.umpire || changed.turningPoints) pages.Review.update(frame);
    if (changed.status) pages.Score.update(frame);
    // The dice of a turn that is resolved by phases are in the log.
    if (frame.status.phase && !resolving && shown !== "Story" && !(shown in more)) queueMicrotask(() => open("Log"));
    // The end of a game brings up the moments that mattered most.
    if (frame.status.outcome && !over && !more.Debrief && ["Forces", "Log"].includes(shown)) queueMicrotask(() => open("Story"));
    [resolving, over] = [Boolean(frame.status.phase), over || Boolean(frame.status.outcome)];
  }
  return { node: el("div.sidebar", {}, el("div.tabs", {}, tabs), Object.values(pages).map((page) => page.node), detail.node), update };
}
