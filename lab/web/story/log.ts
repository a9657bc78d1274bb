// The Log tab, newest first. An engagement's rounds stand together, as do like reports of one time.
import type { Send } from "../connection/protocol.ts";
import { el } from "../dom.js";
import { beacon } from "./beacon.ts";
import { dice } from "./dice.ts";
import type { Facts, StoryTable } from "./types.ts";

export const LOG_LENGTH = 200;
const MOST_SHOWN = 3;

export interface Entry {
  key: string;
  index: number;
  kind: string;
  clock: string;
  text: string;
  at: number | null;
  combat: boolean;
  working: Facts;
  dice: number[];
  hitsOn: number | null;
  /** A round has its engagement's first `index`, and that one's title. */
  fight?: number;
  title?: string;
}

export function log(table: StoryTable, send: Send) {
  const list = el("div.entries");
  const only = el("input", { type: "checkbox", onchange: () => list.classList.toggle("sl-combat-only") });
  const finder = el("input.finder", {
    type: "search",
    placeholder: "Unit or place",
    "aria-label": "Find in the log",
    oninput: () => send({ do: "find_in_log", text: finder.value }),
  }) as HTMLInputElement;
  const earlier = el("p.note", { hidden: true }, "For earlier entries, search or go back on the timeline.");
  let entries = new Map<string, Entry>();
  // By the keys of the entries that each shows.
  let nodes = new Map<string, HTMLElement>();

  const link = (label: string, index: number, step: number | null) =>
    el("button.more", { type: "button", onclick: () => send({ do: "engagement", index, step }) }, label);

  function row({ index, clock, text, at, combat, working, dice: faces, hitsOn }: Entry): HTMLElement {
    const words = el("span", {}, text, " ", dice(faces, hitsOn), combat && link("Why?", index, null));
    const title = working.map((fact) => fact.join(": ")).join("\n");
    const node = el(
      combat ? "div.entry.combat" : "div.entry",
      { title },
      el("div", {}, el("time", {}, clock), words),
    );
    node.addEventListener("click", ({ target }) => {
      if (at === null || (target as Element).closest("button")) return;
      table.reveal(at);
      beacon(table, at);
    });
    return node;
  }

  function group(all: Entry[], { fight, title }: Entry): HTMLElement {
    const rows = all.toReversed().map(row);
    const older = rows.length > MOST_SHOWN + 1 ? rows.splice(MOST_SHOWN) : [];
    const summary = `${older.length} ${fight === undefined ? "more like these" : "earlier rounds"}`;
    const folded = older.length > 0 && el("details", {}, el("summary", {}, summary), older);
    if (fight === undefined) return el("div", {}, rows, folded);
    const heading = el("div.rounds-title", {}, el("b", {}, title), link("Step through", fight, 0));
    return el("div.rounds.combat", {}, heading, rows, folded);
  }

  /** An entry that the page has already comes as its key alone. */
  function receive(items: (Entry | string)[]): void {
    const whole = items.flatMap((item) => (typeof item === "string" ? (entries.get(item) ?? []) : item));
    entries = new Map(whole.map((entry) => [entry.key, entry]));
    const groups = new Map<string | number, Entry[]>();
    for (const entry of whole) {
      const name = entry.fight ?? `${entry.kind} ${entry.clock}`;
      const members = groups.get(name) ?? [];
      groups.delete(name);
      groups.set(name, [...members, entry]);
    }
    const next = new Map<string, HTMLElement>();
    for (const members of groups.values()) {
      const key = members.map((entry) => entry.key).join();
      next.set(key, nodes.get(key) ?? group(members, members.at(-1) as Entry));
    }
    for (const [key, node] of nodes) if (!next.has(key)) node.remove();
    // A search or a step back can bring in entries that are older than those on show.
    let older: HTMLElement | null = null;
    for (const node of next.values()) older = node.parentNode ? node : list.insertBefore(node, older);
    earlier.hidden = whole.length < LOG_LENGTH;
    nodes = next;
  }
  const tools = el("div.noting", {}, el("label.check", {}, only, "Combat only"), finder);
  return { node: el("div.page", { hidden: true }, tools, list, earlier), receive };
}
