// The study panel's form: how many games, and which rules and forces to vary.
import { registerDialog } from "./dialogs.js";
import { button, checkbox, el, select } from "./dom.js";
import { adder } from "./study/adder.ts";
import { questions } from "./study/questions.ts";
import { welcomePane } from "./study/welcome.ts";
import { studyNumber, studyPanel } from "./study_results.js";

function studyGuess({ whole, least, most }, from) {
  const larger = from ? Number((from * 1.5).toPrecision(2)) : 1;
  const guess = most !== null && larger > most ? Math.max(least ?? 0, from / 2) : larger;
  return whole ? Math.round(guess) : guess;
}

function studyFirstValues(param, key) {
  const now = param.now[key];
  return param.choices ? param.choices.map(([value]) => value).filter((value) => value !== now) : [studyGuess(param, now)];
}

function studyRuleCard(card, param, sides, changed, redraw) {
  const now = param.now[card.key];
  const whose = Object.keys(param.now).map((key) => [key, sides.find(({ id }) => key === `${param.name}.${id}`)?.name ?? "Both sides"]);
  const chooseSide = (key) => redraw(Object.assign(card, { key, values: studyFirstValues(param, key) }));
  const tick = (value) => (on) => changed((card.values = [...card.values.filter((other) => other !== value), ...(on ? [value] : [])]));
  const limits = { min: param.least, max: param.most, step: param.whole ? 1 : "any", "aria-label": "Value to try" };
  const values = param.choices
    ? param.choices.filter(([value]) => value !== now).map(([value, label]) => checkbox(label, tick(value), { checked: card.values.includes(value) }).node)
    : [
        card.values.map((_, i) => studyNumber(card.values, i, limits, changed)),
        button("+", () => redraw(card.values.push(studyGuess(param, card.values.at(-1) ?? now))), { "aria-label": "Another value" }),
      ];
  const present = param.choices?.find(([value]) => value === now)?.[1] ?? (now === null ? "none" : Number(now.toPrecision(6)));
  return [
    param.label,
    param.description !== param.label && el("p.st-faint", {}, param.description),
    whose.length > 1 && select(whose, card.key, chooseSide, { "aria-label": "Side" }),
    el("div.st-values", {}, el("span", {}, "Now ", el("b", {}, present), ". Also try"), values),
  ];
}

function studyForceCard(card, force, offer, changed) {
  const units = [...(card.formation ? [["", "The whole formation"]] : []), ...force.units];
  const option = (key, label, ...rest) => el("div.st-values", {}, checkbox(label, (on) => changed((card[key] = on)), { checked: card[key] }).node, rest);
  return [
    card.formation || "A unit",
    select(units, card.unit, (unit) => (card.unit = unit), { "aria-label": "Unit" }),
    option("remove", "Removed"),
    option("strengthen", "Strength ×", studyNumber(card, "factor", { min: 0.1, max: 10, step: "any", "aria-label": "Strength factor" })),
    option("delay", "Delayed by", studyNumber(card, "steps", { min: 1, "aria-label": "Delay" }), `${offer.stepName}s`),
  ];
}

function studyForm(offer, form, plan) {
  const params = offer.topics.flatMap(([, list]) => list);
  const paramOf = (card) => params.find(({ now }) => card.key in now);
  const forceOf = (card) => offer.forces.find(({ side, formation }) => side === card.side && formation === card.formation);
  const tried = (card) => (card.key ? [...new Set(card.values)].filter((value) => paramOf(card).choices || (value !== null && value !== paramOf(card).now[card.key])) : null);
  const cards = el("div.st-cards");
  // The scenario may have been edited since this form was filled.
  form.cards = form.cards.filter((card) => (card.key ? paramOf(card) : forceOf(card)));

  function changed() {
    const cases = form.cards.reduce((count, card) => count * (1 + (tried(card)?.length ?? card.remove + card.strengthen + card.delay)), 1);
    plan.textContent = cases > 1 ? `${cases} cases, ${(cases * form.games).toLocaleString("en")} games in all` : "The scenario as it is";
  }

  function redraw() {
    const nodes = form.cards.map((card) => {
      const [title, ...parts] = card.key ? studyRuleCard(card, paramOf(card), offer.sides, changed, redraw) : studyForceCard(card, forceOf(card), offer, changed);
      const drop = button("×", () => redraw(form.cards.splice(form.cards.indexOf(card), 1)), { "aria-label": `Do not vary ${title}` });
      const colour = offer.sides.find(({ id }) => id === card.side)?.colour ?? "var(--accent)";
      return el("div.st-card", { style: `--side: ${colour}` }, el("div.st-title", {}, el("b", {}, title), drop), parts);
    });
    cards.replaceChildren(...nodes);
    changed();
  }

  function add(card) {
    redraw(form.cards.push(card));
    cards.lastChild.scrollIntoView({ block: "nearest" });
  }
  const addRule = (param) => add({ key: Object.keys(param.now)[0], values: studyFirstValues(param, Object.keys(param.now)[0]) });
  const addForce = ({ side, formation, units }) => add({ side, formation, unit: formation ? "" : units[0][0], remove: true, strengthen: false, factor: 1.5, delay: false, steps: offer.delay });
  const rules = offer.topics.map(([topic, list]) => [topic, list.map((param) => [param.description, param])]);
  const forces = offer.sides.map(({ id, name }) => [name, offer.forces.filter(({ side }) => side === id).map((force) => [force.formation || "Units in no formation", force])]);
  const line = (label, control) => el("label.st-line", {}, el("span", {}, label), control);
  const bots = offer.sides.map(({ id, name }) => line(`Bot for ${name}`, select(offer.bots.map((bot) => [bot, bot]), form.bots[id] ?? offer.bots[0], (bot) => (form.bots[id] = bot))));
  redraw();
  const nodes = [
    line("Games for each case", studyNumber(form, "games", { min: 1 }, changed)),
    cards,
    adder("Vary a rule", rules, addRule),
    adder("Vary a force", forces, addForce),
  ];
  const more = el("details", {}, el("summary", {}, "Bots and seeds"), bots, line("First seed", studyNumber(form, "seed", {})));
  return { nodes, bots: more, values: () => ({ ...form, cards: form.cards.map((card) => (card.key ? { ...card, values: tried(card) } : card)) }) };
}

registerDialog("study", ({ send }) => {
  const column = el("div.st-form");
  const welcome = welcomePane(send);
  let form = null;
  const panel = studyPanel(send, column, () => form.values(), welcome.node);

  function update(data) {
    if (!form) {
      const values = { games: 100, seed: 0, cards: [], bots: {}, ...structuredClone(data.form) };
      const plan = el("span");
      form = studyForm(data.offer, values, plan);
      column.append(...questions(data.offer, values, { nodes: form.nodes, plan }, panel.plan, welcome.ask), form.bots);
    }
    welcome.update(data);
    panel.update(data);
  }
  return { title: "Balance study", node: panel.node, update };
});
