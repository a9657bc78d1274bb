// A lesson's text, and the form that edits it.
import { button, el, fullScreenButton, keep, select } from "./dom.js";
import { undoButtons } from "./editor.js";
import { form } from "./form.js";
import { reading, reveal } from "./lesson/reading.ts";

export function lessonPanel(send, table, root) {
  let shown = null;
  const drafts = new Map();
  const go = (by) => send({ do: "go", by });
  const [back, next] = [button("‹ Back", () => go(-1)), button("Next ›", () => go(1))];
  next.classList.add("sl-primary");
  const edit = button("Edit", () => send({ do: "edit", on: !shown.editor }));
  const [name, steps, body, leave] = [el("h3"), el("span"), el("div.page.lesson"), el("span")];
  const [history, panel] = [undoButtons(send), form(send, table)];
  const live = el("div.group.live", {}, leave, history.nodes, edit, button("Lesson…", () => send({ do: "menu", scenario: "" })), button("Home", () => send({ do: "home" })));
  const bar = el("div.toolbar", {}, name, el("div.group", {}, back, steps, next), el("div.group", {}, live, fullScreenButton(root)));
  const node = el("div.host", {}, bar, el("div.sidebar", {}, body));

  function update(frame) {
    const { lesson, editor } = (shown = frame);
    name.textContent = lesson.name;
    edit.textContent = editor ? "Done" : "Edit";
    back.disabled = lesson.index === 0;
    next.disabled = lesson.index === lesson.steps.length - 1;
    keep(leave, frame.back ?? null, () => frame.back && button(frame.back, () => send({ do: "back" })));
    const options = lesson.steps.map((title, i) => [i, `${i + 1}. ${title}`]);
    keep(steps, [options, lesson.index], () => select(options, lesson.index, (i) => send({ do: "go", index: Number(i) }), { "aria-label": "Step" }));
    history.update(editor);
    keep(body, editor ? lesson.index : [lesson, frame.reply], () => {
      if (body.step !== lesson.index || editor) body.scrollTop = 0;
      body.step = lesson.index;
      return editor ? panel.node : reading(lesson, frame.reply ?? null, drafts, send);
    });
    if (editor) panel.show(frame.form);
  }
  // A presenter's key. Forward names its step, so that a second press cannot pass an answer that is on its way.
  const move = (by) => (by < 0 ? go(by) : reveal(body) || send({ do: "go", index: shown.lesson.index + 1 }));
  return { node, update, move };
}
