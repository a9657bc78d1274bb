// The editor's bar and tabs.
import { button, el, fullScreenButton, keep, select, setPressed } from "./dom.js";
import { form } from "./form.js";

export function undoButtons(send) {
  const controls = { undo: button("Undo", () => send({ do: "undo" })), redo: button("Redo", () => send({ do: "redo" })) };
  function update(steps) {
    for (const [way, control] of Object.entries(controls)) {
      Object.assign(control, { hidden: !steps, disabled: !steps?.[way], title: steps?.[way] ? `${control.textContent} ${steps[way]}` : "" });
    }
  }
  return { nodes: Object.values(controls), update };
}

// What a key asks of whatever is being edited, if anything.
export function editingKey(event) {
  const chord = (event.ctrlKey || event.metaKey) && { z: event.shiftKey ? "redo" : "undo", y: "redo", d: "copy" }[event.key.toLowerCase()];
  return chord || (["Delete", "Backspace"].includes(event.key) && "delete");
}

export function editorPanel(sheet, send, table, root) {
  const [name, leave, tabs, role] = [el("h3"), el("span"), el("div.tabs"), el("span")];
  const history = undoButtons(send);
  const panel = form(send, table);
  const page = el("div.page", {}, panel.node);
  const sides = Object.keys(sheet.sides);
  const roles = [...sides.map((side) => [side]), sides, []];
  let chosen = 0;
  const tryIt = button("Try it", () => send({ do: "new", scenario: "", humans: roles[chosen], hotSeat: false, seed: "1", variants: {} }));
  tryIt.classList.add("sl-primary");
  const save = button("Save…", () => send({ do: "menu", scenario: "" }), { title: "Save, export or print" });
  const bar = el(
    "div.toolbar",
    {},
    el("div.group", {}, name, history.nodes),
    el("div.group", {}, tryIt, role, button("Study balance…", () => send({ do: "dialog", name: "study" })), button("Make a lesson", () => send({ do: "make_lesson" }))),
    el("div.group", {}, leave, save, button("Home", () => send({ do: "home" })), fullScreenButton(root)),
  );

  function tab(key, { tab: open, faults: [blocking, doubtful] }) {
    const count = key === "check" && blocking + doubtful > 0 && el(blocking ? "i.count.bad" : "i.count", {}, blocking + doubtful);
    const control = button([key[0].toUpperCase() + key.slice(1), count], () => send({ do: "tab", name: key }), { "data-tab": key });
    setPressed(control, key === open);
    return control;
  }

  function update(frame, changed) {
    const { editor } = frame;
    name.textContent = editor.name;
    save.classList.toggle("sl-unsaved", editor.unsaved);
    history.update(editor);
    keep(leave, frame.back ?? null, () => frame.back && button(frame.back, () => send({ do: "back" })));
    keep(role, sheet.sides, () => {
      const labels = [...sides.map((side) => `as ${sheet.sides[side].name}`), "as both sides", "watching the bots"];
      return select(labels.map((label, i) => [i, label]), chosen, (i) => (chosen = i), { "aria-label": "Try it as" });
    });
    keep(tabs, [editor.tab, editor.faults], () => editor.tabs.map((key) => tab(key, editor)));
    const opened = String([editor.opened, editor.imported]);
    if (page.tab !== editor.tab || (changed.selected && editor.tab === "units") || (editor.tab === "sites" && page.cell !== editor.cell) || (editor.directive && page.directive !== editor.directive) || page.form !== opened) page.scrollTop = 0;
    Object.assign(page, { tab: editor.tab, cell: editor.cell, directive: editor.directive, form: opened });
    panel.show(frame.form);
  }
  return { node: el("div.host", {}, bar, el("div.sidebar", {}, tabs, page)), update };
}
