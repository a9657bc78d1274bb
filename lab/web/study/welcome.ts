// The study panel's right side while it has no study: what a question does, or the search and its answer.
import { button, type Child, el, keep } from "../dom.js";
import { studyWins } from "../study_charts.js";
import { studyTimeLeft } from "../study_results.js";
import type { Offer } from "./offer.ts";
import type { Question } from "./questions.ts";

interface Answer {
  changes: string[];
  verdict: string;
  wins: unknown[];
}

interface Data {
  offer: Offer;
  running: boolean;
  secondsLeft: number | null;
  stale: boolean;
  trouble: string;
  search: { stage: string; done: number; total: number; mishaps: string[]; answer: Answer | null } | null;
}

const WELCOMES: Record<Question, [title: string, text: string, more: string, note: string]> = {
  cases: [
    "Is it balanced, and what decides it?",
    "Press Run, and the bots play this scenario many times. You see who wins, by how much and where they fight, and can open any of the games.",
    "To learn what decides it, vary a rule or a force. Each case is played with the same dice and set against the scenario as it is.",
    "100 games give a win rate to within 10 points, and 400 to within 5.",
  ],
  ranking: [
    "What matters most?",
    "List the rules and forces that may matter, each with the range that you find believable, and press Run.",
    "Every game is played with other values, and one chart ranks them by their effect on who wins, or on any measure.",
    "300 games give each of ten effects to within about 16 points, and 1,200 to within 8.",
  ],
  balance: [
    "Balance it for me",
    "List what may change, and how far. The lab searches for the values that give an even game, or games like the record.",
    "It drops the changes that are not needed, checks the rest on fresh seeds, and shows them before anything is changed.",
    "Values that the original rule book gives are never offered.",
  ],
};

export function welcomePane(send: (message: { do: "stop" | "resume" | "apply_balance" }) => void) {
  const [intro, warnings, answered] = [el("div.st-welcome"), el("div"), el("div.st-body")];
  const [count, fill] = [el("span.st-count", { role: "status" }), el("i")];
  const stop = button("Stop the search", () => send({ do: "stop" }));
  const resume = button("Resume the search", () => send({ do: "resume" }));
  const progress = el("div.st-progress", {}, count, el("div.bar", {}, fill), stop, resume);
  const searching = el("div.st-results", {}, progress, warnings, answered);
  const node = el("div.st-pane", {}, intro);

  function answer({ changes, verdict, wins }: Answer, { offer, stale }: Data): Child {
    const apply = button("Apply these changes", () => send({ do: "apply_balance" }), {
      class: "sl-button sl-primary",
    });
    return [
      changes.length > 0 &&
        el(
          "ul.st-changes",
          {},
          changes.map((change) => el("li", {}, change)),
        ),
      el("p.st-luck", {}, verdict),
      changes.length > 0 &&
        !stale &&
        el("p.st-apply", {}, apply, el("span.st-faint", {}, "Undo in the editor takes them back.")),
      ...studyWins(wins, offer.sides),
    ];
  }

  function update(data: Data) {
    const { search, running, secondsLeft, stale, trouble } = data;
    const shown = search ? searching : intro;
    if (node.firstChild !== shown) node.replaceChildren(shown);
    if (!search) return;
    const { stage, done, total, mishaps, answer: found } = search;
    const state = running ? studyTimeLeft(secondsLeft) : "stopped";
    count.textContent = found ? `${done} games` : `${stage} · ${done} of at most ${total} games · ${state}`;
    fill.style.width = `${found ? 100 : (done / total) * 100}%`;
    [stop.hidden, resume.hidden] = [!running, running || Boolean(found)];
    const notes = [trouble, stale && "The scenario has changed since this search.", ...mishaps].filter(
      Boolean,
    );
    keep(warnings, notes, () => notes.map((text) => el("p.warning", {}, text)));
    keep(answered, [found, stale], () =>
      found ? answer(found, data) : el("p.st-waiting", {}, "The answer will show here."),
    );
  }

  function ask(question: Question) {
    const [title, text, more, note] = WELCOMES[question];
    intro.replaceChildren(
      el("h3", {}, title),
      el("p", {}, text),
      el("p", {}, more),
      el("p.st-faint", {}, note),
    );
  }
  return { node, update, ask };
}
