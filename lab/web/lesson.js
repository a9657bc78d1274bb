// A lesson's text, and the form that edits it.
import { button, el, keep, select } from "./dom.js";

const FIELDS = [
  ["name", "Lesson title", 1], ["date", "Date", 1], ["title", "Step title", 1], ["text", "Text, in Markdown", 6],
  ["question", "Question", 2], ["answer", "Answer", 2], ["sources", "Sources, one a line", 2],
  ["uncertain", "Approximate or disputed", 2], ["rules_note", "Where the rules differ", 2],
];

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

function editing(editor, send, table) {
  const act = (label, message) => button(label, () => send(message));
  const field = ([name, label, rows]) => {
    const box = el("textarea", { rows, onchange: () => send({ do: "write", field: name, text: box.value }) }, editor[name]);
    return el("label.writing", {}, label, box);
  };
  return [
    el(
      "div.orders",
      {},
      act("Earlier", { do: "shift_step", by: -1 }),
      act("Later", { do: "shift_step", by: 1 }),
      act("Duplicate", { do: "copy_step" }),
      act("Delete step", { do: "drop_step" }),
      button("Keep this view", () => send({ do: "keep_view", corners: table.corners() })),
    ),
    ...FIELDS.map(field),
  ];
}

export function lessonPanel(send, table, root) {
  let shown = null;
  const go = (by) => send({ do: "go", by });
  const [back, next] = [button("‹ Back", () => go(-1)), button("Next ›", () => go(1))];
  next.classList.add("sl-primary");
  const edit = button("Edit", () => send({ do: "edit", on: !shown.editor }));
  const [name, steps, body, leave] = [el("h3"), el("span"), el("div.page.lesson"), el("span")];
  const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
  const live = el("div.group.live", {}, leave, edit, button("Lesson…", () => send({ do: "menu", scenario: "" })), button("Home", () => send({ do: "home" })));
  const bar = el("div.toolbar", {}, name, el("div.group", {}, back, steps, next), el("div.group", {}, live, button("Full screen", fullScreen)));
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
    // The form is not rebuilt by its own changes, which would take the cursor out of the next field.
    keep(body, editor ? [lesson.index, lesson.steps.length] : lesson, () => {
      body.scrollTop = 0;
      return editor ? editing(editor, send, table) : reading(lesson, send);
    });
  }
  return { node, update };
}
