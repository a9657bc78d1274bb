// A lesson's text, and the form that edits it.
import { button, el, fullScreenButton, keep, select } from "./dom.js";
import { undoButtons } from "./editor.js";
import { form } from "./form.js";

// The kernel renders Markdown with raw HTML switched off, so this markup is ours and not the author's.
function rendered(html) {
  const node = Object.assign(el("div.prose"), { innerHTML: html });
  for (const link of node.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  return node;
}

function reading(lesson, send) {
  const aside = (title, text) => text && el("p.aside", {}, el("b", {}, `${title} `), text);
  const command = lesson.command && button(`Take command: ${lesson.command}`, () => send({ do: "take_command" }));
  command?.classList.add("sl-primary", "sl-live");
  return [
    el("h4", {}, `${lesson.date} · ${lesson.record}`),
    el("h3", {}, lesson.title),
    lesson.argument && el("p.argument", {}, lesson.argument),
    rendered(lesson.text),
    lesson.question && el("details.question", {}, el("summary", {}, rendered(lesson.question)), rendered(lesson.answer)),
    command,
    aside("Approximate or disputed.", lesson.uncertain),
    aside("In the rules.", lesson.rules_note),
    aside("Sources.", lesson.sources.join("; ")),
    lesson.reading.length > 0 && el("div.aside", {}, el("b", {}, "Further reading"), el("ul", {}, lesson.reading.map((book) => el("li", {}, book)))),
    el("p.note", {}, lesson.provenance),
  ];
}

export function lessonPanel(send, table, root) {
  let shown = null;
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
    keep(body, editor ? lesson.index : lesson, () => {
      body.scrollTop = 0;
      return editor ? panel.node : reading(lesson, send);
    });
    if (editor) panel.show(frame.form);
  }
  return { node, update };
}
