// Shows the panels that lab/ui/forms.py describes. A control stays in the page for as long as only its value
// changes, so typing and dragging are never interrupted.
import { symbolNode } from "./counters.js";
import { uploadFile } from "./dialogs.js";
import { formEntry } from "./directives/entry.ts";
import { button, el, factList, setPressed } from "./dom.js";
import { swatch } from "./legend.js";

const SLIDE_MS = 120;
const PAUSE_MS = 600;

// Makes `parent` hold a node for each entry. Those whose key is unchanged are kept, and never moved if avoidable.
function reconcile(parent, entries, keyOf, build) {
  const old = new Map([...parent.children].map((node) => [node.key, node]));
  const seen = new Map();
  const nodes = entries.map((entry) => {
    const stem = keyOf(entry);
    const key = `${seen.set(stem, (seen.get(stem) ?? 0) + 1).get(stem)} ${stem}`;
    return old.get(key) ?? Object.assign(build(entry), { key });
  });
  const wanted = new Set(nodes);
  for (const node of old.values()) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, i) => {
    if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null);
    node.show?.(entries[i]);
  });
}

function fieldInput({ kind, choices, min, max, step }) {
  if (kind === "choice") return el("select", {}, choices.map(([, label], i) => el("option", { value: i }, label)));
  if (kind === "long" || kind === "columns") return el(`textarea.${kind}`, { rows: kind === "long" ? 3 : 8, spellcheck: String(kind === "long") });
  const type = { switch: "checkbox", slider: "range", colour: "color" }[kind] ?? "text";
  return el("input", { type, min, max, step, inputmode: kind === "number" ? "decimal" : null, autocomplete: "off" });
}

function formField(item, send) {
  const { kind, label, choices, message, unit } = item;
  const input = fieldInput(item);
  const [note, extra] = [el("small"), el("span")];
  const read = () => (kind === "choice" ? choices[input.value][0] : kind === "switch" ? input.checked : kind === "slider" ? Number(input.value) : input.value);
  const amount = () => (unit === "%" ? `${Math.round(100 * input.value)}%` : `${input.value} ${unit}`);
  let [typing, edited, timer, entry] = [false, false, null, null];
  function commit(draft = false) {
    clearTimeout(timer);
    timer = null;
    send({ ...message, kind, value: read(), entry, draft });
  }
  input.addEventListener("input", () => {
    [typing, edited] = [!["choice", "switch"].includes(kind), true];
    if (kind === "slider") note.textContent = amount();
    if (item.live) commit();
    else if (kind === "slider") timer ??= setTimeout(commit, SLIDE_MS);
    else if (typing && item.drafts !== false) {
      entry ??= Math.random();
      clearTimeout(timer);
      timer = setTimeout(() => input.isConnected && commit(true), PAUSE_MS);
    }
  });
  function finish() {
    if (!edited) return;
    typing = edited = false;
    commit();
    entry = null;
  }
  input.addEventListener("change", finish);
  input.addEventListener("blur", finish);
  input.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && input.type === "text" && finish());
  input.setAttribute("aria-label", label);
  const classes = [kind === "switch" && !item.wide ? "tick" : kind, item.wide && "wide", item.indent && "indent"].filter(Boolean);
  const node = el(`div.entry-field.${classes.map((name) => `is-${name}`).join(".")}`, {}, el("label", {}, el("span", {}, label), input), el("div.under", {}, note, extra));
  node.show = ({ value, placeholder, note: text, reset, split }) => {
    if (typing) return;
    if (kind === "switch") Object.assign(input, { checked: Boolean(value), indeterminate: value === null });
    else input.value = kind === "choice" ? choices.findIndex(([option]) => option === value) : value;
    input.placeholder = placeholder ?? "";
    note.textContent = kind === "slider" ? amount() : (text ?? "");
    const link = (words, target) => target && el("button.more", { type: "button", onclick: () => send(target) }, words);
    const key = JSON.stringify([reset, split]);
    if (extra.key !== key) Object.assign(extra, { key }).replaceChildren(...[link("by side", split), link("reset", reset)].filter(Boolean));
    node.classList.toggle("sl-changed", Boolean(reset));
  };
  return node;
}

function formButtons({ layout }, send, table) {
  const node = el(`div.choices.as-${layout}`);
  function build({ label, symbol, swatch: style, side, colour, title, spoken, strong, wrap }) {
    const chip = symbol && el("i.chip", {}, symbolNode(table.frame.symbols, symbol));
    chip?.style.setProperty("--side", colour);
    const aside = el("b.aside-count");
    const control = el(`button.${layout === "list" ? "row" : "button"}${strong ? ".strong" : ""}${wrap ? ".wrap" : ""}`, { type: "button", title, "aria-label": spoken }, chip, style && swatch(table.sheet, style, side), el("span", {}, label), aside);
    control.show = (now) => {
      if (now.pressed !== undefined) setPressed(control, now.pressed);
      if (now.accent) control.style.setProperty("--accent", now.accent);
      if (now.depth !== undefined) control.style.setProperty("--depth", now.depth);
      aside.textContent = now.aside ?? "";
      control.onclick = () => {
        send(now.withCorners ? { ...now.message, corners: table.corners() } : now.message);
        if (Number.isInteger(now.reveal)) table.reveal(now.reveal);
      };
    };
    return control;
  }
  node.show = ({ buttons }) => reconcile(node, buttons, (b) => JSON.stringify([b.label, b.symbol, b.colour, b.side, b.look]), build);
  return node;
}

function formFile({ label, accept, message, several }, send) {
  async function upload() {
    const files = [...input.files];
    for (const file of files) await uploadFile(file, send, { ...message, more: file !== files.at(-1) });
    input.value = "";
  }
  const input = el("input", { type: "file", accept, multiple: several, hidden: true, "aria-label": label, onchange: upload });
  return el("div.choices", {}, button(label, () => input.click()), input);
}

export function form(send, table) {
  const node = el("div.form");
  const builders = { entry: formEntry, field: formField, buttons: formButtons, row, file: formFile, text: ({ text }) => el("p.help", {}, text), facts: ({ facts }) => factList(facts) };
  const itemKey = (item) => JSON.stringify(item.type === "buttons" ? item.layout : item.type === "row" ? ["row", item.heading] : item.type === "entry" ? [item.message, item.action] : item.type === "field" ? [item.label, item.kind, item.message, item.choices] : item);

  function row({ heading }) {
    const cells = el("div");
    const show = (now) => reconcile(cells, now.cells, itemKey, (item) => builders[item.type](item, send, table));
    return Object.assign(el("div.form-row", {}, el("span", {}, heading), cells), { show });
  }

  function build({ folded, pinned }) {
    const [heading, body] = [el("h4"), el("div")];
    const section = folded === null ? el(pinned ? "section.pinned" : "section", {}, heading, body) : el("details", { open: !folded }, el("summary", {}, heading), body);
    section.show = ({ title, items, colour }) => {
      if (heading.textContent !== title) heading.textContent = title;
      heading.style.color = colour ?? "";
      reconcile(body, items, itemKey, (item) => builders[item.type](item, send, table));
    };
    return section;
  }
  return { node, show: (sections) => reconcile(node, sections, (s) => `${s.key ?? s.title} ${s.folded === null}`, build) };
}
