// The Review tab: bookmarks, comparisons, charts and the umpire's tools.
import { button, el, keep, select } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

function svg(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

// The second branch is dashed, and each line is named at its end.
function chart(sheet, measure, branches, send) {
  const lines = branches.flatMap((series, i) => Object.entries(series[measure]).map(([side, points]) => ({ side, points, i })));
  const all = lines.flatMap((line) => line.points);
  const [start, end, top] = [Math.min(...all.map((p) => p[0])), Math.max(...all.map((p) => p[0])), Math.max(1, ...all.map((p) => p[1]))];
  const place = ([time, value]) => [4 + (200 * (time - start)) / (end - start || 1), 56 - (48 * value) / top];
  const labels = [];
  const drawn = lines.flatMap(({ side, points, i }) => {
    const [colour, [, y]] = [sheet.sides[side].colour, place(points.at(-1))];
    const line = { points: points.map(place).join(" "), fill: "none", stroke: colour, "stroke-width": 1.8, "stroke-dasharray": i ? "4 3" : "none" };
    const level = labels.some((other) => Math.abs(other - y) < 9) ? labels[0] + (labels[0] > 40 ? -9 : 9) : y;
    if (!i) labels.push(level);
    const label = i ? [] : [svg("text", { x: 207, y: level + 3, fill: colour, "font-size": 9 }, `${sheet.sides[side].name} ${points.at(-1)[1]}`)];
    return [svg("polyline", line), ...label];
  });
  const axis = svg("path", { d: "M4 6V56H204", fill: "none", stroke: "#b9ad92" });
  const phases = Object.keys(sheet.phases).length;
  const clock = (time) => (sheet.stepName === "second" ? `${Math.floor(time / 60)}:${String(time % 60).padStart(2, "0")}` : `${sheet.stepName} ${time}`);
  const times = ["start", "middle", "end"].map((anchor, i) => {
    const time = Math.round(start + ((end - start) * i) / 2);
    return svg("text", { x: place([time, 0])[0], y: 66, fill: "#6f6556", "font-size": 8, "text-anchor": anchor }, clock(time));
  });
  const picture = svg("svg", { viewBox: "0 0 270 68", role: "img", "aria-label": measure, style: "cursor: pointer" }, svg("title", {}, "Click to go to that time"), axis, ...times, ...drawn);
  picture.addEventListener("click", ({ clientX }) => {
    const box = picture.getBoundingClientRect();
    const share = ((270 * (clientX - box.left)) / box.width - 4) / 200;
    send({ do: "seek", stop: Math.round(start + share * (end - start)) * (phases || 1) });
  });
  return [el("h4", {}, measure), picture];
}

function umpireTools(sheet, state, send) {
  const set = (change) => send({ do: "umpire", ...state, ...change });
  const tools = [["move", "Move"], ["remove", "Remove"], ...(sheet.cutsRail ? [["cut", "Cut rail"]] : []), ["add", "Add"]];
  const toggle = ([tool, label]) => button(label, () => set({ tool: state.tool === tool ? null : tool }), { "aria-pressed": String(state.tool === tool) });
  return [
    el("h4", {}, "Umpire's edits, in a new branch"),
    el(
      "div.orders",
      {},
      tools.map(toggle),
      state.tool === "add" && [
        select(Object.entries(sheet.sides).map(([side, s]) => [side, s.name]), state.side, (side) => set({ side }), { "aria-label": "Side" }),
        select(sheet.kinds.map((kind) => [kind, kind.replaceAll("_", " ")]), state.kind, (kind) => set({ kind }), { "aria-label": "Kind" }),
      ],
    ),
  ];
}

function comparison(sheet, { names, present, other, knower, knowers }, send) {
  const choices = [
    ["Nothing", null, null],
    ...names.filter((name) => name !== present).map((name) => [`Branch: ${name}`, name, null]),
    ...knowers.map((side) => [`What ${sheet.sides[side].subject} knew`, null, side]),
  ];
  const chosen = choices.findIndex(([, branch, side]) => branch === other && side === knower);
  const choose = (i) => send({ do: "compare", branch: choices[i][1], knower: choices[i][2] });
  const name = el("input", { value: present, onchange: () => send({ do: "rename", name: name.value }) });
  const key = other ? "Pale counters and dashed lines are the other branch." : knower && "Ringed units were unseen. Pale counters are where they were last seen.";
  return [
    el("label.field", {}, el("span", {}, "This branch"), name),
    el("label.field", {}, el("span", {}, "Compare"), select(choices.map(([label], i) => [i, label]), Math.max(0, chosen), choose)),
    key && el("p.note", {}, key),
  ];
}

export function review(sheet, send) {
  const [tools, compare, marks, charts] = [el("div"), el("div.stack"), el("div"), el("div")];
  const note = el("input", { placeholder: "A note for this moment", "aria-label": "Note" });
  const add = (event) => {
    event.preventDefault();
    send({ do: "bookmark", note: note.value });
    note.value = "";
  };
  const form = el("form.noting", { onsubmit: add }, note, button("Bookmark", add));
  const luck = el("div.orders.live", {}, button("Bad luck or bad plan, from this moment?", () => send({ do: "dialog", name: "luck" })));
  const moments = el("div.moments");
  const node = el("div.page.review", {}, tools, compare, form, marks, luck, charts, moments);

  function bookmark({ index, stop, clock, note: text }) {
    const go = () => send(index === undefined ? { do: "seek", stop } : { do: "go_to_bookmark", index });
    const drop = index !== undefined && button("×", () => send({ do: "drop_bookmark", index }), { "aria-label": "Remove bookmark" });
    return el("div.noting", {}, el("button.row", { type: "button", onclick: go, title: text }, el("b", {}, clock), el("span", {}, text)), drop);
  }

  function update(frame) {
    form.hidden = luck.hidden = !frame.branches;
    keep(moments, frame.turningPoints, () => frame.turningPoints.length > 0 && [el("h4", {}, "Key events"), ...frame.turningPoints.map(bookmark)]);
    keep(tools, frame.umpire ?? null, () => frame.umpire && umpireTools(sheet, frame.umpire, send));
    keep(compare, frame.branches ?? null, () => frame.branches && comparison(sheet, frame.branches, send));
    const teach = frame.branches && frame.bookmarks.length > 0 && button("Make a lesson from these", () => send({ do: "make_lesson" }));
    keep(marks, frame.bookmarks, () => [...frame.bookmarks.map(bookmark), teach]);
    const names = frame.branches ? [frame.branches.present, frame.branches.other] : Object.keys(frame.charts);
    const branches = names.filter((name) => name !== null && Object.hasOwn(frame.charts, name)).map((name) => frame.charts[name]);
    keep(charts, branches, () => Object.keys(branches[0] ?? {}).flatMap((measure) => chart(sheet, measure, branches, send)));
  }
  return { node, update };
}
