// The study panel's three questions, and the part of the form that each shows.
import type { StudyForm } from "../connection/messages.ts";
import { type Child, el, select } from "../dom.js";
import { studyNumber } from "../study_results.js";
import { measureList, rangeList } from "./cards.ts";
import type { Offer } from "./offer.ts";

export type Question = NonNullable<StudyForm["question"]>;

const QUESTIONS: [Question, string][] = [
  ["cases", "What if…"],
  ["ranking", "What matters most?"],
  ["balance", "Balance it for me"],
];

const line = (label: string, control: Child) => el("label.st-line", {}, el("span", {}, label), control);

/** `cases` is the form of "What if…", and `plan` the note beside Run. */
export function questions(
  offer: Offer,
  given: StudyForm,
  cases: { nodes: Node[]; plan: Node },
  plan: Element,
  onAsk: (question: Question) => void,
): Node[] {
  const form = Object.assign(given, { ranges: [], measures: [], samples: 300, trials: 30, ...given });
  const body = el("div.st-asked");
  const reading = () => [
    el("h4", {}, "What to measure"),
    measureList(offer, form.measures),
    line("Stop early at ± points", studyNumber(form, "precision", { min: 1, max: 50, placeholder: "never" })),
  ];
  const goals: [string, string][] = [["even", "an even game"]];
  if (offer.hasRecord) goals.push(["record", "the record"]);
  const parts: Record<Question, () => Child> = {
    cases: () => [cases.nodes, reading()],
    ranking: () => [
      line("Games", studyNumber(form, "samples", { min: 1 })),
      el("h4", {}, "What may matter"),
      rangeList(offer, form.ranges, false),
      reading(),
    ],
    balance: () => [
      line(
        "Aim at",
        select(goals, form.goal ?? "even", (goal) => Object.assign(form, { goal })),
      ),
      line("Trials", studyNumber(form, "trials", { min: 1 })),
      el("h4", {}, "What may change"),
      rangeList(offer, form.ranges, true),
    ],
  };
  const plans = {
    cases: cases.plan,
    ranking: "Each game has its own values",
    balance: "Ten games a trial, and a check",
  };

  function ask(question: Question) {
    form.question = question;
    body.replaceChildren(...el("div", {}, parts[question]()).childNodes);
    plan.replaceChildren(plans[question]);
    onAsk(question);
  }
  const chooser = select(QUESTIONS, form.question ?? "cases", ask, {
    "aria-label": "Question",
    class: "sl-st-question",
  });
  ask(form.question ?? "cases");
  return [chooser, body];
}
