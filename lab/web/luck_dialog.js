// The form of "Bad luck or bad plan?": from which moment, and in which branches.
import { registerDialog } from "./dialogs.js";
import { el, select } from "./dom.js";
import { studyNumber, studyPanel } from "./study_results.js";

const LUCK_MOMENTS = 12;

function luckForm({ branch, others, stops, people }, form, plan) {
  const clock = el("b");
  const slider = el("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": "Moment", oninput: changed });
  slider.value = stops.findIndex(([time]) => time === form.time);

  // Both branches must have reached the moment.
  function changed() {
    const end = others.find(([name]) => name === form.other)?.[1] ?? Infinity;
    slider.max = stops.findLastIndex(([time]) => time <= end);
    [form.time, clock.textContent] = stops[slider.value];
    for (const node of single) node.hidden = Boolean(form.moments);
    plan.textContent = form.moments ? `From each of up to ${form.moments} moments` : form.other === null ? "With fresh dice" : `2 branches, ${(2 * form.games).toLocaleString("en")} games in all`;
  }
  const group = `luck-${Math.random()}`;
  const choice = (replay, label, help) =>
    el("label.st-option", {}, el("input", { type: "radio", name: group, checked: form.replay === replay, onchange: () => (form.replay = replay) }), el("span", {}, el("b", {}, label), el("span.st-faint", {}, help)));
  const branches = [["", "No other branch"], ...others.map(([name]) => [name, name])];
  const against = others.length > 0 ? [el("h4", {}, `Set “${branch}” against`), select(branches, form.other ?? "", (name) => changed((form.other = name || null)), { "aria-label": "Other branch" })] : [];
  const single = [el("div.st-line", {}, el("span", {}, "Play on from"), clock), slider, ...against];
  const asked = [["", "Was it the dice?"], [LUCK_MOMENTS, "Where was it decided?"]];
  changed();
  return [
    select(asked, form.moments ?? "", (count) => changed((form.moments = Number(count) || null)), { "aria-label": "Question", class: "sl-st-question" }),
    single.slice(0, 2),
    el("label.st-line", {}, el("span", {}, "Continuations"), studyNumber(form, "games", { min: 1 }, changed)),
    against,
    people && [
      el("h4", {}, "Your orders"),
      choice(true, "Give them again", "Tests your plan. The bot takes over where your orders end."),
      choice(false, "Let the bot take over", "Tests the position, whatever you did next."),
    ],
  ];
}

registerDialog("luck", ({ send }) => {
  const column = el("div.st-form");
  const welcome = el(
    "div.st-welcome",
    {},
    el("h3", {}, "Was it the dice?"),
    el("p", {}, "Choose a moment and press ", el("b", {}, "Run"), ". The game is played on from there many times, each time with fresh dice."),
    el("p", {}, "If it mostly ends as it did, the plan decided it. If it mostly ends otherwise, it was luck."),
    el("p", {}, "Or ask ", el("b", {}, "Where was it decided?"), " to see the chance of winning along the whole game."),
    el("p.st-faint", {}, "To weigh two plans, go back on the timeline and give other orders. That makes a branch, which you can set against this one."),
  );
  let form = null;
  const panel = studyPanel(send, column, () => form, welcome);

  function update(data) {
    if (!form) {
      form = structuredClone(data.form) ?? { games: 100, time: data.offer.time, other: data.offer.other, replay: true };
      column.append(...luckForm(data.offer, form, panel.plan).flat().filter(Boolean));
    }
    panel.update(data);
  }
  return { title: "Bad luck or bad plan?", node: panel.node, update };
});
