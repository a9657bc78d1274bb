// The atlas's list of layers: each one's role, its filter, and what is needed to read it.
import { scanStatus } from "./atlas/scan_status.ts";
import { classChoices, NEW_TERRAIN, terrainForm } from "./atlas/terrains.ts";
import { button, checkbox, el, keep, select } from "./dom.js";

const TEXT_ENCODINGS = {
  cp1252: "Western", cp1250: "Central European", cp1257: "Baltic", cp1251: "Cyrillic", koi8_r: "Cyrillic", cp866: "Cyrillic", cp1253: "Greek",
  cp1254: "Turkish", gb18030: "Chinese", big5: "Chinese", cp932: "Japanese", cp949: "Korean",
};
export const BOUND_NAMES = ["West", "South", "East", "North"];
const SCAN_CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"].flatMap((corner) => [`${corner} lon`, `${corner} lat`]);

export function captioned(caption, control) {
  control.setAttribute("aria-label", caption);
  return el("label.atlas-field", {}, el("span", {}, caption), control);
}

function filterControls({ columns, column, values, span, between }, change) {
  if (!columns.length) return [];
  const by = captioned("Filter by", select([["", "No filter"], ...columns.map((name) => [name, name])], column, (name) => change({ column: name })));
  if (span) {
    const onchange = () => change({ between: ends.map((end) => end.value) });
    const ends = [0, 1].map((i) => el("input", { value: between[i], placeholder: span[i], inputmode: "decimal", onchange }));
    return [el("div.atlas-row", {}, by, captioned("Keep from", ends[0]), captioned("up to", ends[1]))];
  }
  const sendTicks = () => change({ dropped: values.filter((_, i) => !ticks[i].input.checked).map(([text]) => text) });
  const ticks = (values ?? []).map(([text, count, kept]) => checkbox(`${text} (${count.toLocaleString("en")})`, sendTicks, { checked: kept }));
  const tickAll = (on) => () => {
    for (const { input } of ticks) input.checked = on;
    sendTicks();
  };
  const all = values && [button("All", tickAll(true)), button("None", tickAll(false))];
  return [el("div.atlas-row", {}, by, all), values && el("div.atlas-values", {}, ticks.map(({ node }) => node))];
}

function readingControls({ key, reading }, send) {
  const onchange = () => send({ do: "reread", key, crs: /^\d+$/.test(crs.value.trim()) ? `EPSG:${crs.value.trim()}` : crs.value, encoding: encoding.value });
  const crs = el("input", { value: reading.crs, placeholder: "such as EPSG:32651", onchange });
  const encoding = select([["", "Automatic"], ...Object.entries(TEXT_ENCODINGS).map(([code, name]) => [code, `${name} (${code})`])], reading.encoding ?? "", onchange);
  return el("div.atlas-row", {}, captioned("CRS", crs), reading.encoding !== null && captioned("Encoding", encoding));
}

function legendControls({ legend, legends }, change) {
  return el("div.atlas-row", {}, captioned("Legend", select([["", "Automatic"], ...legends], legend, (chosen) => change({ legend: chosen }))));
}

function nameControls({ nameColumn, nameColumns }, change) {
  return captioned("Names from", select([["", "Automatic"], ...nameColumns.map((name) => [name, name])], nameColumn, (chosen) => change({ nameColumn: chosen })));
}

function cornerControls({ corners }, change) {
  const [fields, given] = [el("div.atlas-corners"), corners?.flat() ?? []];
  function lay(askew) {
    const names = askew ? SCAN_CORNERS : BOUND_NAMES;
    const onchange = () => inputs.every((input) => input.value.trim()) && change({ corners: inputs.map((input) => input.value) });
    const inputs = names.map((_, i) => el("input", { value: names.length === given.length ? given[i] : "", onchange }));
    fields.replaceChildren(...names.map((name, i) => captioned(askew ? name : `${name} edge`, inputs[i])));
  }
  lay(given.length === 8);
  return [fields, checkbox("It is askew: give all four corners", lay, { checked: given.length === 8 }).node];
}

// Its parts are rebuilt one by one, so that a field that is being typed in stays.
function layerRow(send) {
  const [head, remarks, needs, filter, rest] = [el("div.atlas-head"), el("div"), el("div.atlas-needs"), el("div.atlas-needs"), el("div.atlas-needs")];
  const more = el("div.atlas-more", { hidden: "" }, filter, rest);
  const tally = el("span.atlas-tally");
  const [scan, classes, asking] = [el("div.atlas-needs"), el("div.atlas-needs"), el("div.atlas-needs")];
  const node = el("div.atlas-layer", { role: "group" }, head, remarks, scan, needs, classes, asking, more);

  function update(source, { terrains, patterns }) {
    const { key, title, role, roles, count, fault, notes, reading, origin } = source;
    const change = (what) => send({ do: "layer", key, ...what });
    const askTerrain = (code) => asking.replaceChildren(terrainForm(patterns, terrains, (form) => send({ do: "terrain", key, code, ...form }), () => asking.replaceChildren()));
    function chooseRole(chosen) {
      if (chosen !== NEW_TERRAIN) return change({ role: chosen });
      head.querySelector("select").value = role;
      askTerrain(null);
    }
    node.setAttribute("aria-label", title);
    node.classList.toggle("sl-unused", !role && !fault);
    tally.textContent = count ? [...new Set(count)].map((n) => n.toLocaleString("en")).join(" of ") : "";
    keep(head, [title, role, roles], () => {
      const twisty = el("button.twisty", { type: "button", "aria-label": "Filter and details", title: "Filter and details", "aria-expanded": String(!more.hidden), disabled: !count && (Boolean(fault) || source.credit === null) && "" });
      twisty.onclick = () => twisty.setAttribute("aria-expanded", !(more.hidden = !more.hidden));
      return [
        twisty,
        el("span.atlas-title", { title }, title),
        tally,
        !fault && select([...roles, ...(source.takesTerrain ? [[NEW_TERRAIN, "New terrain…"]] : []), ["", "Leave out"]], role, chooseRole, { "aria-label": "Role" }),
        origin !== "shipped" && button("×", () => send({ do: "remove", key }), { "aria-label": "Remove", title: "Remove" }),
      ];
    });
    keep(remarks, [fault, notes], () => [fault && el("p.warning", {}, fault), ...notes.map((note) => el("p.note", {}, note))]);
    const needsCorners = role === "scan" && (Boolean(source.corners) || !(source.bounds || source.scan.points.length));
    const needsReading = Boolean(reading) && (/CRS|encoding/.test(fault || source.scan?.fault) || notes.some((note) => /its (encoding|CRS)/.test(note)));
    keep(needs, [needsReading, needsCorners, Boolean(source.legends)], () => (needsReading ? readingControls(source, send) : needsCorners ? cornerControls(source, change) : source.legends ? legendControls(source, change) : []));
    keep(scan, source.scan, () => source.scan && scanStatus(source.scan, () => send({ do: "tie", key, on: true })));
    keep(classes, [source.classes, terrains], () => source.classes.length > 0 && classChoices(source.classes, terrains, classes.querySelector("details")?.open, (code, terrain) => (terrain === NEW_TERRAIN ? askTerrain(code) : change({ terrain: [code, terrain] }))));
    keep(filter, [source.columns, source.column, source.detail], () => filterControls(source, change));
    keep(rest, [source.credit === null], () => [
      reading && !fault && !needsReading && readingControls(source, send),
      source.nameColumns.length ? nameControls(source, change) : null,
      source.credit !== null && captioned("Credit on the map", el("input", { value: source.credit, onchange: ({ target }) => change({ credit: target.value }) })),
      count && button("Use again in another role", () => send({ do: "twin", key })),
    ]);
  }
  return { node, update };
}

export function layerList(send) {
  const node = el("div.atlas-layers");
  let rows = new Map();

  function update(sources, data) {
    rows = new Map(sources.map(({ key }) => [key, rows.get(key) ?? layerRow(send)]));
    for (const source of sources) rows.get(source.key).update(source, data);
    keep(node, [...rows.keys()], () => [...rows.values()].map((row) => row.node));
  }
  return { node, update };
}
