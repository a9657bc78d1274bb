// The ranking of effects, and the chance of winning along a game.
import { type Child, el, select } from "../dom.js";
import { studyShape } from "../study_charts.js";
import type { Side } from "./offer.ts";

type Interval = [value: number, low: number, high: number];

interface Ranking {
  measures: [string, string][];
  conclusion: string;
  rows: { label: string; change: Interval; words: [string, string, string]; clear: boolean }[];
  method: string;
}

interface Chances {
  conclusion: string;
  moments: { time: number; label: string; rates: Interval[] }[];
}

export function rankingChart(
  { measures, conclusion, rows, method }: Ranking,
  measure: string | null,
  choose: (measure: string) => void,
): Child {
  const reach = Math.max(...rows.flatMap(({ change }) => change.map(Math.abs)));
  const between = (from: number, to: number) => ({
    style: `left: ${50 + (Math.min(from, to) / reach) * 50}%; width: ${(Math.abs(to - from) / reach) * 50}%`,
  });
  const bars = rows.map(({ label, change: [value, low, high], words, clear }) =>
    el(
      clear ? "div.st-effect.st-clear" : "div.st-effect",
      { style: `--side: ${value > 0 ? "#0b6b50" : "#a8551c"}` },
      el("span", {}, label),
      el("div.st-track", {}, el("i.st-fill", between(0, value)), el("i.st-whisker", between(low, high))),
      el("b", {}, words[0]),
      el("span.st-faint", {}, `${words[1]} to ${words[2]}`),
    ),
  );
  return [
    el("label.st-tools", {}, "Effect on", select(measures, measure ?? measures[0]?.[0] ?? "", choose)),
    el("p.st-luck", {}, conclusion),
    ...bars,
    el(
      "p.note",
      {},
      `The black bar is the 95% confidence interval, and a pale effect may be chance. ${method}`,
    ),
  ];
}

const [WIDTH, HEIGHT, LEFT, TOP] = [720, 260, 44, 12];

export function chanceChart({ conclusion, moments }: Chances, sides: Side[]): Child {
  const [first, last] = [moments[0]?.time ?? 0, moments.at(-1)?.time ?? 0];
  const x = (time: number) => LEFT + ((time - first) / (last - first || 1)) * WIDTH;
  const y = (rate: number) => TOP + (1 - rate) * HEIGHT;
  const percent = (rate: number) => `${Math.round(rate * 100)}%`;
  const levels = [0, 0.5, 1].flatMap((rate) => [
    studyShape("line", { x1: LEFT, x2: LEFT + WIDTH, y1: y(rate), y2: y(rate) }),
    studyShape("text", { x: LEFT - 8, y: y(rate) + 4, "text-anchor": "end" }, percent(rate)),
  ]);
  const times = moments.map(({ time, label }) =>
    studyShape("text", { x: x(time), y: y(0) + 20, "text-anchor": "middle" }, label),
  );
  const curves = sides.flatMap(({ name, colour }, side) => {
    const rates = moments.map(({ time, label, rates }) => ({ time, label, rate: rates[side] as Interval }));
    const points = (part: 0 | 1 | 2) => rates.map(({ time, rate }) => `${x(time)},${y(rate[part])}`);
    return [
      studyShape("polygon", { points: [...points(1), ...points(2).reverse()].join(" "), fill: colour }),
      studyShape("polyline", { points: points(0).join(" "), stroke: colour }),
      ...rates.map(({ time, label, rate }) =>
        studyShape(
          "circle",
          { cx: x(time), cy: y(rate[0]), r: 4, fill: colour },
          studyShape("title", {}, `${name} from ${label}: ${percent(rate[0])}`),
        ),
      ),
    ];
  });
  const frame = {
    viewBox: `0 0 ${WIDTH + 2 * LEFT} ${HEIGHT + 3 * TOP}`,
    role: "img",
    "aria-label": "The chance of winning",
  };
  return [
    el("p.st-luck.st-first", {}, conclusion),
    el(
      "div.st-values",
      {},
      sides.map(({ name, colour }) => el("b", { style: `color: ${colour}` }, `● ${name}`)),
    ),
    el("div.st-chances", {}, studyShape("svg", frame, levels, times, curves)),
    el(
      "p.note",
      {},
      "The chance of winning when the game is played on from each moment. The band is its 95% confidence interval.",
    ),
  ];
}
