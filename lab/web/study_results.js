// The frame that the study and luck panels share: a form on the left, and progress and results on the right.
import { button, el, keep, select, setPressed } from "./dom.js";
import { againstRecord } from "./record/comparison.ts";
import { chanceChart, rankingChart } from "./study/charts.ts";
import { studyHeat, studySpread, studyWins } from "./study_charts.js";

const STUDY_TABS = { ranking: "What matters most", chances: "Along the game", wins: "Who wins", spread: "Score and losses", map: "Map of the fighting", games: "Games", record: "Against the record" };

// An input bound to `record[key]`, which is null while the input is empty.
export function studyNumber(record, key, attributes, changed = () => {}) {
  const input = el("input.st-number", { type: "number", value: record[key], ...attributes });
  input.addEventListener("input", () => {
    record[key] = input.value === "" ? null : Number(input.value);
    changed();
  });
  return input;
}

export function studyTimeLeft(seconds) {
  if (seconds === null) return "starting…";
  if (seconds < 60) return `about ${Math.max(5, Math.round(seconds / 5) * 5)} s left`;
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} min left` : `about ${(seconds / 3600).toFixed(1)} h left`;
}

function studyGames({ body, cases, sides, look }, opening, send) {
  const change = (values) => send({ do: "look", page: 0, ...values });
  const filter = (name, label, options) =>
    select(options.map(([, text], i) => [i, text]), options.findIndex(([value]) => value === look[name]), (i) => change({ [name]: options[i][0] }), { "aria-label": label });
  const several = cases.length > 1;
  const sorter = (label, column, attributes = {}) =>
    el(
      "th",
      { ...attributes, "aria-sort": look.sort === column && (look.falling ? "descending" : "ascending") },
      el("button", { type: "button", onclick: () => change({ sort: column, falling: look.sort === column ? !look.falling : column > 5 }) }, label),
    );
  const bySide = [0, 1].flatMap((measure) => sides.map(({ name, colour }, s) => sorter(name, 6 + 2 * measure + s, { style: `color: ${colour}` })));
  const head = el(
    "thead",
    {},
    el("tr", {}, el("th", { colspan: 4 + several }), el("th", { colspan: 2 }, "Score"), el("th", { colspan: 2 }, "Losses"), el("th")),
    el("tr", {}, several && sorter("Case", 1), sorter("Seed", 2), sorter("Winner", 3), sorter("How it ended", 4), sorter("Time", 5), bySide, el("th")),
  );
  const rows = body.rows.map(([row, inCase, seed, winner, reason, time, ...figures], i) => {
    const side = sides.find(({ id }) => id === winner);
    return el(
      "tr",
      { onclick: () => send({ do: "open", row }) },
      several && el("td.st-named", {}, cases[inCase]),
      el("td", {}, seed),
      el("td", { style: `color: ${side?.colour ?? "inherit"}; font-weight: 600` }, side?.name ?? "Drawn"),
      el("td.st-long", { title: body.values[i] || reason }, reason, body.values[i] && el("small.st-own", {}, body.values[i])),
      el("td", {}, time),
      figures.map((figure) => el("td.st-figure", {}, figure)),
      el("td", {}, button(row === opening ? "Opening…" : "Open", () => {})),
    );
  });
  const { first, count, pageRows } = body;
  const turn = (label, name, by, able) => button(label, () => change({ page: first / pageRows + by }), { "aria-label": name, disabled: !able });
  const tools = el(
    "div.st-tools",
    {},
    several && filter("case", "Case", [[null, "All cases"], ...cases.entries()]),
    filter("winner", "Winner", [[null, "Any result"], ...sides.map(({ id, name }) => [id, `Won by ${name}`]), ["", "Drawn"]]),
    el("span.st-faint", {}, count ? `${first + 1}–${first + rows.length} of ${count}` : "No such game"),
    count > pageRows && [turn("‹", "Earlier rows", -1, first > 0), turn("›", "Later rows", 1, first + pageRows < count)],
  );
  return [tools, el("table.st-games", {}, head, el("tbody", {}, rows))];
}

// `form` is the node of the left column, `run` gives its values, and `welcome` stands in for the results.
export function studyPanel(send, form, run, welcome) {
  const plan = el("p.st-faint");
  const start = el("button.button.primary", { type: "button", onclick: () => send({ do: "run", form: run() }) }, "Run");
  const [count, fill] = [el("span.st-count", { role: "status" }), el("i")];
  const stop = button("Stop", () => send({ do: "stop" }));
  const resume = button("Resume", () => send({ do: "resume" }));
  const csv = button("Download CSV", () => send({ do: "csv" }));
  const tabs = Object.entries(STUDY_TABS).map(([tab, label]) => [tab, button(label, () => send({ do: "look", tab, hasMap: Boolean(image) }))]);
  const [warnings, body] = [el("div"), el("div.st-body")];
  const results = el("div.st-results", { hidden: true }, el("div.st-progress", {}, count, el("div.bar", {}, fill), stop, resume, csv), warnings, el("div.tabs", {}, tabs.map(([, node]) => node)), body);
  const node = el("div.st-panel", {}, el("div.st-setup", {}, form, el("div.st-go", {}, plan, start)), welcome, results);
  let [image, latest, pressed, asked] = [null, null, false, null];
  // A row that is rebuilt between press and release loses its click.
  body.addEventListener("pointerdown", ({ target }) => (pressed = !target.closest("select")));
  for (const name of ["pointerup", "pointerleave"]) body.addEventListener(name, () => pressed && setTimeout(() => ((pressed = false), update(latest))));

  function content(shown, opening) {
    const { body: data, sides, cases, look } = shown;
    if (!data) return el("p.st-waiting", {}, latest.running ? "The first games are being played…" : "No game has finished.");
    if (look.tab === "ranking") return rankingChart(data, look.measure, (measure) => send({ do: "look", measure }));
    if (look.tab === "chances") return chanceChart(data, sides);
    if (look.tab === "wins") return studyWins(data, sides);
    if (look.tab === "spread") return studySpread(data, sides);
    if (look.tab === "games") return studyGames(shown, opening, send);
    const choices = cases.map((label, i) => button(label, () => send({ do: "look", case: i }), { "aria-pressed": String(i === (look.case ?? 0)) }));
    if (look.tab === "record") return againstRecord(data, cases.length > 1 && choices);
    if (!data.box || !image) return el("p.st-waiting", {}, "Drawing the map…");
    return studyHeat(data, image, cases.length > 1 && el("div.st-choices", {}, choices));
  }

  function update(data) {
    latest = data;
    const { results: shown, running, secondsLeft, opening, trouble, stale, before } = data;
    [welcome.hidden, results.hidden, start.disabled] = [Boolean(shown), !shown, running];
    if (!shown) return;
    const { done, failed, total, mishaps, look } = shown;
    image = shown.body?.image ?? image;
    if (look.hasMap !== Boolean(image) && look.tab === "map") send({ do: "look", hasMap: Boolean(image) });
    const state = running ? studyTimeLeft(secondsLeft) : done + failed < total && "stopped";
    count.textContent = [`${done.toLocaleString("en")} of ${total.toLocaleString("en")} games`, failed && `${failed} failed`, state, shown.precision].filter(Boolean).join(" · ");
    fill.style.width = `${((done + failed) / total) * 100}%`;
    [stop.hidden, resume.hidden, csv.disabled] = [!running, running || done === total, !done && !failed];
    const notes = [trouble, before, stale && "These results are of another version of the scenario. Press Run to study this one.", ...mishaps].filter(Boolean);
    keep(warnings, notes, () => notes.map((text) => el("p.warning", {}, text)));
    for (const [tab, tabNode] of tabs) setPressed(tabNode, tab === look.tab);
    for (const [tab, tabNode] of tabs) tabNode.hidden = shown.has[tab] === false;
    // Newly finished games wait while a row is pressed or a list is open.
    const wish = JSON.stringify([look, opening, running]);
    if (wish === asked && (pressed || (running && body.querySelector("select:focus:hover")))) return;
    if (JSON.parse(asked)?.[0].tab !== look.tab) body.scrollTop = 0;
    asked = wish;
    keep(body, [shown.body && { ...shown.body, image: Boolean(image) }, wish], () => content(shown, opening));
  }
  return { node, update, plan };
}
