// The form's lists of ranges and of measures.
import type { MeasureCard, RangeCard } from "../connection/messages.ts";
import { button, type Child, el } from "../dom.js";
import { studyNumber } from "../study_results.js";
import { adder, type Groups } from "./adder.ts";
import type { Offer, Param } from "./offer.ts";

function sideOf(offer: Offer, id: string | undefined) {
  return offer.sides.find((side) => side.id === id);
}

function paramOf(offer: Offer, { kind, key }: RangeCard): Param | undefined {
  return kind === "rule"
    ? offer.topics.flatMap(([, params]) => params).find(({ now }) => key in now)
    : undefined;
}

function cardList<Card>(cards: Card[], draw: (card: Card) => [string, string | undefined, ...Child[]]) {
  const node = el("div.st-cards");
  function redraw() {
    const nodes = cards.map((card, index) => {
      const [title, colour, ...parts] = draw(card);
      const drop = () => {
        cards.splice(index, 1);
        redraw();
      };
      const heading = el(
        "div.st-title",
        {},
        el("b", {}, title),
        button("×", drop, { "aria-label": `Take away ${title}` }),
      );
      return el("div.st-card", { style: `--side: ${colour ?? "var(--accent)"}` }, heading, parts);
    });
    node.replaceChildren(...nodes);
  }
  function add(card: Card) {
    cards.push(card);
    redraw();
    node.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
  redraw();
  return { node, add };
}

/** Half as much again each way, within what the rule allows. */
function firstRange({ choices, now, whole, least, most }: Param, key: string): RangeCard {
  if (choices) return { kind: "rule", key };
  const value = Number(now[key]);
  const round = (end: number) => (whole ? Math.round(end) : Number(end.toPrecision(2)));
  const low = Math.max(least ?? 0, round(value / 2));
  return {
    kind: "rule",
    key,
    low,
    high: Math.min(most ?? Infinity, Math.max(round(value * 1.5), whole || !value ? low + 1 : 0)),
  };
}

function ruleName(offer: Offer, text: string, key: string): string {
  const side = sideOf(offer, key.slice(key.indexOf(".") + 1));
  return side ? `${text} (${side.name})` : text;
}

/** With `oursOnly`, values that the rule book gives are neither offered nor kept. */
export function rangeList(offer: Offer, cards: RangeCard[], oursOnly: boolean): Child[] {
  const offered = (param: Param | undefined) => param && !(oursOnly && param.given);
  const exists = (card: RangeCard) =>
    card.kind === "rule"
      ? offered(paramOf(offer, card))
      : offer.formations.some(([side, name]) => side === card.side && name === card.key);
  cards.splice(0, cards.length, ...cards.filter(exists));
  const list = cardList(cards, (card) => {
    const param = paramOf(offer, card);
    const end = (key: "low" | "high", label: string) =>
      studyNumber(card, key, { step: "any", "aria-label": label });
    const ends = (before: string) =>
      el("div.st-values", {}, before, end("low", "From"), "to", end("high", "To"));
    if (!param) {
      const range =
        card.kind === "strength"
          ? ends("Strength ×")
          : ends(`${offer.stepName[0]?.toUpperCase()}${offer.stepName.slice(1)}s late`);
      return [card.key, sideOf(offer, card.side)?.colour, range];
    }
    const now = param.now[card.key];
    const range = param.choices
      ? el("p", {}, param.choices.map(([, label]) => label).join(" or "))
      : ends(`Now ${Number(Number(now).toPrecision(3))}. From`);
    return [
      ruleName(offer, param.label, card.key),
      undefined,
      el("p.st-faint", {}, param.description),
      range,
    ];
  });
  const rules: Groups<RangeCard> = offer.topics.map(([topic, params]) => [
    topic,
    params
      .filter(offered)
      .flatMap((param) =>
        Object.keys(param.now).map((key): [string, RangeCard] => [
          ruleName(offer, param.description, key),
          firstRange(param, key),
        ]),
      ),
  ]);
  const forces = (card: Omit<RangeCard, "key">): Groups<RangeCard> =>
    offer.sides.map(({ id, name }) => [
      name,
      offer.formations.filter(([side]) => side === id).map(([side, key]) => [key, { ...card, side, key }]),
    ]);
  const add = (card: RangeCard) => list.add({ ...card });
  return [
    list.node,
    adder("A rule", rules, add),
    adder("A force’s strength", forces({ kind: "strength", low: 0.5, high: 1.5 }), add),
    adder("A force’s arrival", forces({ kind: "delay", low: 0, high: offer.delay }), add),
  ];
}

export function measureList(offer: Offer, cards: MeasureCard[]): Child[] {
  const named = { taken: offer.places, losses: offer.formations };
  const exists = (card: MeasureCard) =>
    named[card.kind].some(([side, name]) => side === card.side && name === card.name);
  cards.splice(0, cards.length, ...cards.filter(exists));
  const words = ({ kind, side, name }: MeasureCard) =>
    kind === "taken"
      ? `Capture of ${name} by ${sideOf(offer, side)?.name}`
      : `Losses of ${name} (${sideOf(offer, side)?.name})`;
  const list = cardList(cards, (card) => [words(card), sideOf(offer, card.side)?.colour]);
  const options = (kind: MeasureCard["kind"]) =>
    named[kind].map(([side, name]): [string, MeasureCard] => [
      words({ kind, side, name }),
      { kind, side, name },
    ]);
  const groups: Groups<MeasureCard> = [
    ["When a place falls", options("taken")],
    ["A formation’s losses", options("losses")],
  ];
  return [list.node, adder("Also measure", groups, list.add)];
}
