// Beside the map in a fight: the steps, the modifiers, the die and the table.
import { button, el, keep, setPressed } from "../dom.js";
import { dice } from "./dice.ts";
import { grid } from "./grid.ts";
import type { Cause, Engagement, Facts, Roll, Step, StoryTable } from "./types.ts";

const HINT = "Each has the colour of the side that it helps. Choose one to see it alone, and why.";

interface Controls {
  move(by: number): void;
  go(step: number): void;
  close(): void;
  seek(): void;
  /** A cause is pointed at, or is chosen until another is. */
  point(cause: Cause | null): void;
  choose(cause: Cause): void;
}

function folded(title: string, facts: Facts) {
  const rows = facts.map(([label, text]) => [el("span.term", {}, label), el("span", {}, text)]);
  return facts.length > 0 && el("details", {}, el("summary", {}, title), el("div.facts", {}, rows));
}

function thrown({ dice: faces, hitsOn, table: { header, rows, lit, likelihood } }: Roll) {
  return [
    el("div.throw", {}, el("span", {}, dice(faces, hitsOn)), el("p", {}, likelihood)),
    header.length > 0 && el("div.results", {}, grid(header, rows, lit)),
  ];
}

export function fightPanel({ sheet }: StoryTable, controls: Controls) {
  const [title, body] = [el("h3"), el("div.fight-body", { "aria-live": "polite" })];
  const [back, next] = [button("Back", () => controls.move(-1)), button("Next", () => controls.move(1))];
  const steps = el("select", {
    "aria-label": "Step",
    onchange: () => controls.go(Number(steps.value)),
  }) as HTMLSelectElement;
  const seek = button("Go to this moment", controls.seek);
  const node = el(
    "section.fight",
    { hidden: true, "aria-label": "The fight", tabindex: -1 },
    el(
      "div.heading",
      {},
      title,
      button("×", controls.close, { "aria-label": "Close", title: "Close (Esc)" }),
    ),
    el("div.fight-steps", {}, back, steps, next),
    body,
  );
  next.classList.add("sl-primary");
  let rows = new Map<Cause, HTMLElement>();

  function row(cause: Cause, i: number): HTMLElement {
    return el(
      "button.cause",
      {
        type: "button",
        style: `--side: ${sheet.sides[cause.helps ?? ""]?.colour ?? "#4a4034"}`,
        onclick: () => controls.choose(cause),
        onmouseenter: () => controls.point(cause),
        onmouseleave: () => controls.point(null),
      },
      el("i.number", {}, i + 1),
      el("b", {}, cause.name),
      el("span", {}, cause.effect),
      cause.note && el("small", {}, cause.note),
    );
  }

  function contents({ text, causes, roll }: Step) {
    rows = new Map(causes.map((cause, i) => [cause, row(cause, i)]));
    return [
      el("p.fight-text", {}, text),
      roll && thrown(roll),
      causes.length > 0 && el("div.causes", {}, [...rows.values()], el("p.note", {}, HINT)),
      roll && [
        folded("How it was worked out", roll.working),
        folded("Neighbours that did not count", roll.bystanders),
        folded("The rules", roll.glossary),
      ],
      seek,
    ];
  }

  function show(fight: Engagement): void {
    const { outline, number } = fight;
    title.textContent = fight.title;
    keep(steps, outline, () =>
      outline.map(([name, clock], i) =>
        el("option", { value: i }, `${i + 1}/${outline.length} · ${name} · ${clock}`),
      ),
    );
    steps.value = String(number);
    // A disabled button would lose the focus, and the keys with it.
    back.setAttribute("aria-disabled", String(number === 0));
    next.setAttribute("aria-disabled", String(number === outline.length - 1));
    body.replaceChildren(...el("div", {}, contents(fight.step)).children);
    body.scrollTop = 0;
  }

  function mark(chosen: Cause | null): void {
    for (const [cause, each] of rows) setPressed(each, cause === chosen);
  }

  function clear(): void {
    keep(steps, null, () => null);
    for (const part of [title, body]) part.replaceChildren();
  }
  return { node, seek, show, mark, clear };
}
