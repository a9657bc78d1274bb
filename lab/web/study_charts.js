// A study's charts: win rates, distributions and the heat map.
import { el } from "./dom.js";

const studyPercent = (share) => `${Math.round(share * 100)}%`;
const studyAt = (share) => `${(share * 100).toFixed(2)}%`;
const studyFigure = (value) => value.toLocaleString("en", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });

export function studyShape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat());
  return node;
}

function studyRate({ name, colour }, [rate, low, high]) {
  return el(
    "div.st-rate",
    { style: `--side: ${colour}` },
    el("span.st-who", { title: name }, name),
    el("div.st-track", {}, el("i.st-fill", { style: `width: ${studyAt(rate)}` }), el("i.st-whisker", { style: `left: ${studyAt(low)}; width: ${studyAt(high - low)}` })),
    el("b", {}, studyPercent(rate)),
    el("span.st-faint", {}, `${Math.round(low * 100)}–${studyPercent(high)}`),
  );
}

export function studyWins(cases, sides) {
  const rows = cases.map(({ label, games, rates, drawn, luck, verdict, clear, endings }) =>
    el(
      "section.st-case",
      {},
      el("div.st-title", {}, el("b", {}, label), el("span.st-faint", {}, `${games} game${games === 1 ? "" : "s"}`)),
      luck && el("p.st-luck", {}, luck),
      sides.map((side, i) => studyRate(side, rates[i])),
      drawn && studyRate({ name: "Drawn", colour: "#9a9080" }, drawn),
      el(clear ? "p.st-verdict.st-clear" : "p.st-verdict", {}, verdict),
      el("div.st-endings", {}, endings.map((line) => el("span", {}, line))),
    ),
  );
  const against = cases.length > 1 ? " Changes are from the first case, seed for seed." : "";
  return [...rows, el("p.note", {}, `The black bar is the 95% confidence interval: more games make it shorter.${against}`)];
}

// One side's histogram stands on the line, and the other's hangs from it.
function studyHistogram({ edges, rows }, row, sides) {
  const tallest = Math.max(...rows.flatMap(({ counts, games }) => counts.flat().map((count) => count / games)));
  const along = (value) => studyAt((value - edges[0]) / (edges.at(-1) - edges[0]));
  const range = (i) => [...new Set([edges[i] + 0.5, edges[i + 1] - 0.5])].join(" to ");
  const halves = sides.map(({ name, colour }, s) =>
    el(
      "div.st-half",
      { style: `--side: ${colour}` },
      row.counts[s].map((count, i) => el("i", { style: `height: ${studyAt(count / row.games / tallest)}`, title: `${name}, ${range(i)}: ${count} of ${row.games} games` })),
      el("u", { style: `left: ${along(row.means[s])}` }),
      el("span", {}, `${name}, mean `, el("b", {}, studyFigure(row.means[s]))),
    ),
  );
  const span = edges.at(-1) - edges[0];
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.max(0, Math.floor(Math.log10(span / 6)))).find((n) => span / n <= 6);
  const ticks = [];
  for (let at = Math.ceil(edges[0] / step) * step; at < edges.at(-1); at += step) ticks.push(el("span", { style: `left: ${along(at)}` }, at || 0));
  return el("div.st-histogram", {}, halves, el("div.st-ticks", {}, ticks));
}

export function studySpread(measures, sides) {
  return [
    el("div.st-pair", {}, measures.map(({ title }) => el("h4", {}, title))),
    ...measures[0].rows.map(({ label }, i) =>
      el("section.st-case", {}, el("div.st-title", {}, el("b", {}, label)), el("div.st-pair", {}, measures.map((measure) => studyHistogram(measure, measure.rows[i], sides)))),
    ),
    el("p.note", {}, "A taller bar is more games. The black line marks the mean."),
  ];
}

export function studyHeat({ whole, box, hexes, hottest, key, credits }, image, chooser) {
  const sized = ([left, top, right, bottom]) => ({ x: left, y: top, width: right - left, height: bottom - top });
  const shapes = hexes.map(([points, fill, place, combats]) =>
    studyShape("polygon", { points: points.join(" "), fill }, studyShape("title", {}, `${place}: ${studyFigure(combats)} combats a game`)),
  );
  const map = studyShape(
    "svg",
    { viewBox: Object.values(sized(box)).join(" "), role: "img", "aria-label": "Heat map of the fighting" },
    studyShape("image", { ...sized(whole), href: image, preserveAspectRatio: "none" }),
    shapes,
  );
  const places = hexes.slice(0, hottest).map(([, , place, combats], i) => {
    const mark = (on) => () => shapes[i].classList.toggle("sl-st-marked", on);
    return el("div.st-place", { onmouseenter: mark(true), onmouseleave: mark(false) }, el("span", {}, place), el("b", {}, studyFigure(combats)));
  });
  const scale = [
    el("h4", {}, "Combats a game"),
    el("div.st-key", { style: `background: linear-gradient(90deg, ${key.map(([colour]) => colour)})` }),
    el("div.st-title.st-faint", {}, [0, 2, 4].map((i) => el("span", {}, studyFigure(key[i][1])))),
    el("h4", {}, "Hardest fought"),
  ];
  return el("div.st-heat", {}, map, el("aside", {}, chooser, hexes.length ? [scale, places] : el("p", {}, "There was no fighting."), el("p.note", {}, credits)));
}
