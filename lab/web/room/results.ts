// The teacher's table of a piece of homework.
import type { Send } from "../connection/protocol.ts";
import { button, type Child, el, keep } from "../dom.js";
import type { Result, Results, StudentRow } from "./news.ts";

function outcome({ over, met, clock, lost, strength }: Result): Child {
  const verdict = met ? "Goal met" : over ? "Goal missed" : "Not finished";
  return [
    el(met ? "b.met" : "b", {}, verdict),
    el("span", {}, `lost ${lost} of ${strength}${over ? "" : ` by ${clock}`}`),
  ];
}

function headings({ questions, missions }: Results, send: Send): Child {
  return [
    el("th", { scope: "col" }, "Student"),
    ...missions.map(({ step, title }) =>
      el(
        "th",
        { scope: "col" },
        el("div", {}, title),
        button("All routes", () => send({ do: "routes", step })),
      ),
    ),
    ...questions.map(({ title, text }) => el("th.written", { scope: "col", title }, text)),
  ];
}

function cells({ link, name, answers, results }: StudentRow, { missions }: Results, send: Send): Child {
  const games = missions.map(({ step }, i) => {
    const result = results[i];
    const open = button("Open", () => send({ do: "student_game", link, step }), {
      "aria-label": `Open ${name}'s game`,
    });
    return el("td", {}, result ? el("div.result", {}, outcome(result), open) : "Not begun");
  });
  const written = answers.map(([last, first]) =>
    el(
      "td.written",
      {},
      el("div", {}, last, first && el("p.note", {}, `Before seeing the answer: ${first}`)),
    ),
  );
  return [el("th", { scope: "row" }, name), ...games, ...written];
}

export function resultsTable(send: Send) {
  const [head, body, empty] = [el("tr"), el("tbody"), el("p.note")];
  const rows = new Map<string, HTMLElement>();

  function update(results: Results): void {
    keep(head, results.missions, () => headings(results, send));
    const students = results.students.toSorted((a, b) => a.name.localeCompare(b.name));
    const nodes = students.map((student) => {
      const node = rows.get(student.link) ?? el("tr");
      rows.set(student.link, node);
      keep(node, student, () => cells(student, results, send));
      return node;
    });
    keep(
      body,
      students.map(({ link }) => link),
      () => nodes,
    );
    empty.textContent = students.length ? "" : "Nobody has begun. Hand out the class's link, under Links.";
  }

  return { node: el("div.class-results", {}, el("table", {}, el("thead", {}, head), body), empty), update };
}
