// The Forces tab: each side's formations within formations, with their directives in brief.
import type { Send } from "../connection/protocol.ts";
import { badge, symbolNode } from "../counters.js";
import { type Child, el, keep, setPressed } from "../dom.js";
import type { MapSheet, Table } from "../table.js";
import { type Advice, adviceCard } from "./advice.ts";
import { type Counter, countOf, type Formation, formationsOf } from "./tree.ts";

// A side with no more formations than this shows them all at first.
const MOST_OPEN = 16;

interface ForcesFrame {
  counters: Counter[];
  symbols: Record<string, string>;
  selected: string[];
  controls: { side: string };
  briefing: { title: string; text: string };
  directives: { side: string; formation: string; text: string; reason: string }[];
  /** A replay has neither of these. The formations that can be handed to the bot say whether they are. */
  delegation?: [side: string, formation: string, handed: boolean][];
  advice?: Advice | null;
}

/** Brings one line of the tree up to date, without building it again under the pointer. */
type Refresh = (frame: ForcesFrame, byId: Map<string, Counter>, selected: Set<string>) => void;

function chip({ symbol, colour }: Counter, symbols: ForcesFrame["symbols"]): HTMLElement {
  const node = el("i.chip", {}, symbolNode(symbols, symbol));
  if (colour) node.style.setProperty("--side", colour);
  return node;
}

export function forces(sheet: MapSheet, send: Send, table: Table) {
  const [armies, brief, advice] = [el("div"), el("div.brief"), adviceCard(send)];
  const node = el("div.page.forces", {}, advice.node, armies, brief);
  const opened = new Map<string, boolean>();
  const lines = new Map<HTMLElement, Refresh>();

  function row(units: Counter[], formation: string | null, ...label: Child[]): HTMLElement {
    const [marks, ids] = [el("span.marks"), units.map((unit) => unit.id)];
    let at: number | null = null;
    function choose() {
      send({ do: "select", units: ids, formation });
      if (at !== null) table.reveal(at);
    }
    const line = el("button.row", { type: "button", onclick: choose }, label, marks);
    lines.set(line, (_, byId, selected) => {
      const now = ids.flatMap((id) => byId.get(id) ?? []);
      const badges = sheet.badgeNames.filter((name) => now.some((unit) => unit.badges.includes(name)));
      const strength = now.reduce((sum, unit) => sum + unit.strength, 0);
      keep(marks, [badges, strength], () => [
        ...badges.map((name) => badge(sheet, name)),
        el("b", {}, strength || ""),
      ]);
      setPressed(
        line,
        ids.every((id) => selected.has(id)),
      );
      at = now.find((unit) => unit.at !== null)?.at ?? null;
    });
    return line;
  }

  function botSwitch(side: string, formation: string): HTMLElement {
    let handed = false;
    const onclick = () => send({ do: "delegate", side, formation, on: !handed });
    const label = `The bot commands ${formation || "Units"}`;
    const toggle = el("button.delegate", { type: "button", "aria-label": label, onclick }, "Bot");
    lines.set(toggle, ({ delegation }) => {
      const entry = delegation?.find(([s, f]) => s === side && f === formation);
      handed = entry?.[2] ?? false;
      toggle.hidden = !entry;
      toggle.title = handed ? "The bot commands it. Click to take it back" : "Hand it to the bot";
      setPressed(toggle, handed);
    });
    return toggle;
  }

  function directiveLine(side: string, formation: string, heading: HTMLElement): HTMLElement {
    const line = el("div.directive", { onclick: () => heading.click() });
    lines.set(line, ({ directives }) => {
      const directive = directives.find((each) => each.side === side && each.formation === formation);
      keep(line, directive ?? null, () => directive?.text);
      line.title = [directive?.text, directive?.reason].filter(Boolean).join("\n");
    });
    return line;
  }

  function branch(
    side: string,
    formation: Formation,
    symbols: ForcesFrame["symbols"],
    open: boolean,
  ): HTMLElement {
    const { name, units, own, under } = formation;
    const [key, title] = [`${side}/${name}`, name || "Units"];
    const members = el(
      "div.members",
      {},
      under.map((each) => branch(side, each, symbols, open)),
      own.map((unit) => row([unit], null, chip(unit, symbols), el("span", {}, unit.name))),
    );
    function show(shown: boolean) {
      members.hidden = !shown;
      twisty.setAttribute("aria-expanded", String(shown));
    }
    function toggle() {
      opened.set(key, Boolean(members.hidden));
      show(Boolean(members.hidden));
    }
    const twisty = el("button.twisty", {
      type: "button",
      "aria-label": `Units of ${title}`,
      onclick: toggle,
    });
    show(opened.get(key) ?? (open && under.length > 0));
    const heading = row(units, name, el("span", {}, title));
    return el(
      "div",
      {},
      el("div.formation", {}, twisty, heading, botSwitch(side, name)),
      directiveLine(side, name, heading),
      members,
    );
  }

  function army(side: string, counters: Counter[], { controls, symbols }: ForcesFrame): Child {
    const { name = side, colour = "" } = sheet.sides[side] ?? {};
    const title = name + ([side, "umpire"].includes(controls.side) ? "" : ", in sight");
    const formations = formationsOf(counters);
    const branches = formations.map((each) => branch(side, each, symbols, countOf(formations) <= MOST_OPEN));
    const section = el("section", {}, el("h4", {}, title), branches);
    section.style.setProperty("--side", colour);
    return counters.length > 0 && section;
  }

  function update(frame: ForcesFrame): void {
    const viewer = frame.controls.side;
    const sides = Object.keys(sheet.sides).sort((a, b) => Number(b === viewer) - Number(a === viewer));
    // A side at a time, so that an enemy coming into sight does not rebuild the rows being clicked.
    keep(armies, viewer, () => sides.map(() => el("div")));
    sides.forEach((side, i) => {
      const [counters, holder] = [frame.counters.filter((unit) => unit.side === side), armies.children[i]];
      if (holder)
        keep(
          holder,
          counters.map((unit) => unit.id),
          () => army(side, counters, frame),
        );
    });
    advice.show(frame.advice ?? null);
    keep(brief, frame.briefing, () => [
      el("h3", {}, frame.briefing.title),
      el("p.briefing", {}, frame.briefing.text),
    ]);
    const [byId, selected] = [
      new Map(frame.counters.map((unit) => [unit.id, unit])),
      new Set(frame.selected),
    ];
    for (const [line, refresh] of lines) {
      if (node.contains(line)) refresh(frame, byId, selected);
      else lines.delete(line);
    }
  }
  return { node, update };
}
