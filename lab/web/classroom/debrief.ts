// The Debrief tab: what each commander ordered, wrote and read, in step with the timeline and the map.
import type { Send } from "../connection/protocol.ts";
import { button, el, keep } from "../dom.js";
import type { Table } from "../table.js";
import { choice, field } from "./fields.ts";
import type { Choices, ClassSheet, Debrief, Entry, Tab } from "./parts.ts";

export function debriefPage(sheet: ClassSheet, send: Send, table: Table): Tab {
  const [head, list] = [el("div.debrief-head"), el("div.letters.debrief-entries")];
  const node = el("div.page.debrief", { hidden: true }, head, list);
  let stops: number[] = [];
  let [now, current] = [0, -1];

  function controls({ commanders, chosen, ownMap }: Debrief) {
    const names: Choices = commanders.map(({ name, title, player }) => [
      name,
      `${title} · ${player || "the bot"}`,
    ]);
    const choose = (own: boolean) =>
      send({ do: "debrief_choose", commander: who.value || null, ownMap: own });
    const who = choice([["", "Everyone"], ...names], () => choose(Boolean(ownMap)));
    who.value = chosen ?? "";
    const map = (label: string, own: boolean) =>
      button(label, () => choose(own), { "aria-pressed": String(own === ownMap) });
    const key = !chosen
      ? "The map shows the truth. Choose a commander to see what he knew."
      : !ownMap &&
        "He could not see the shaded ground or the ringed units. Pale counters are what he believed.";
    return [
      field("Follow", who),
      chosen &&
        ownMap !== null &&
        el("div.class-row", {}, map("Beside the truth", false), map("His own map", true)),
      key && el("p.note", {}, key),
      sheet.rights?.includes("export") && button("Export as a replay", () => send({ do: "export_debrief" })),
    ];
  }

  function entry({ stop, clock, about, kind, heading, text, at }: Entry, debrief: Debrief): HTMLElement {
    const commander = debrief.commanders.find(({ name }) => name === about[0]);
    function go(): void {
      send({ do: "seek", stop });
      if (at !== null) table.reveal(at);
    }
    const line = el(
      `button.letter.is-${kind}`,
      { type: "button", onclick: go },
      commander && kind !== "umpire" && !debrief.chosen && el("small", {}, commander.title),
      el("div", {}, el("time", {}, clock), el("b", {}, heading)),
      el("p", {}, text),
    );
    if (commander && kind !== "umpire")
      line.style.setProperty("--side", sheet.sides[commander.side]?.colour ?? "");
    return line;
  }

  // What is still to come is paler, and the list keeps the latest entry in sight.
  function follow(): void {
    const latest = stops.findLastIndex((stop) => stop <= now);
    if (node.hidden || latest === current) return;
    current = latest;
    [...list.children].forEach((line, i) => {
      line.classList.toggle("sl-to-come", i > latest);
    });
    const line = list.children[Math.max(0, latest)];
    if (!(line instanceof HTMLElement) || list.matches(":hover")) return;
    list.scrollTop = line.offsetTop + line.offsetHeight - 0.7 * list.clientHeight;
  }
  new MutationObserver(follow).observe(node, { attributeFilter: ["hidden"] });

  return {
    node,
    update({ debrief, timeline }, changed) {
      if (changed.debrief) {
        const { commanders, chosen, ownMap, entries = [] } = debrief ?? {};
        keep(head, [commanders, chosen, ownMap], () => debrief && controls(debrief));
        keep(list, [entries, chosen], () => debrief && entries.map((each) => entry(each, debrief)));
        [stops, current] = [entries.map(({ stop }) => stop), Number.NaN];
      }
      now = timeline?.at ?? 0;
      follow();
    },
  };
}
