// What a step says: its text, its question, and a student's own answer.
import type { Send } from "../connection/protocol.ts";
import { button, type Child, el } from "../dom.js";

/** The part `lesson` of a frame. `text`, `question` and `answer` are HTML. */
export interface Words {
  id: string;
  index: number;
  name: string;
  steps: string[];
  date: string;
  record: string;
  title: string;
  argument: string;
  text: string;
  question: string;
  answer: string;
  command: string | null;
  uncertain: string;
  rules_note: string;
  sources: string[];
  reading: string[];
  provenance: string;
}

/** In homework, what the student has handed in for this step. */
export interface Reply {
  text: string;
  most: number;
}

// The kernel renders Markdown with raw HTML switched off, so this markup is ours and not the author's.
function rendered(html: string): HTMLElement {
  const node = Object.assign(el("div.prose"), { innerHTML: html });
  for (const link of node.querySelectorAll("a"))
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  return node;
}

/** `drafts` keeps what is typed and not yet handed in, by step, while the student looks at others. */
function replyBox(words: Words, reply: Reply, drafts: Map<string, string>, send: Send): HTMLElement {
  const box = el("textarea", { rows: 4, maxlength: reply.most, "aria-label": "Your answer" });
  const input = box as HTMLTextAreaElement;
  const handIn = button("Hand in", () => send({ do: "reply", step: words.id, text: input.value }));
  const note = el("span.note", { role: "status" });
  function typed(): void {
    drafts.set(words.id, input.value);
    const fresh = input.value.trim() !== reply.text;
    handIn.toggleAttribute("disabled", !fresh || !input.value.trim());
    note.textContent = !reply.text ? "" : fresh ? "This change is not handed in yet." : "Handed in.";
  }
  input.value = drafts.get(words.id) ?? reply.text;
  input.addEventListener("input", typed);
  handIn.classList.add("sl-primary");
  typed();
  return el("div.reply", {}, input, el("div", {}, handIn, note));
}

function question(words: Words, box: HTMLElement | null): HTMLElement {
  const [asked, answer] = [rendered(words.question), words.answer && rendered(words.answer)];
  if (box) return el("div.question", {}, el("div.asked", {}, asked), box, answer);
  if (!answer) return el("div.question", {}, el("div.asked", {}, asked));
  return el("details.question", {}, el("summary", {}, asked), answer);
}

export function reading(words: Words, reply: Reply | null, drafts: Map<string, string>, send: Send): Child {
  const aside = (title: string, text: string) => text && el("p.aside", {}, el("b", {}, `${title} `), text);
  const command = words.command
    ? button(`Take command: ${words.command}`, () => send({ do: "take_command" }))
    : null;
  command?.classList.add("sl-primary", "sl-live");
  const books = words.reading.map((book) => el("li", {}, book));
  return [
    el("h4", {}, [words.date, words.record].filter(Boolean).join(" · ")),
    el("h3", {}, words.title),
    words.argument && el("p.argument", {}, words.argument),
    rendered(words.text),
    words.question && question(words, reply && replyBox(words, reply, drafts, send)),
    command,
    aside("Approximate or disputed.", words.uncertain),
    aside("In the rules.", words.rules_note),
    aside("Sources.", words.sources.join("; ")),
    books.length > 0 && el("div.aside", {}, el("b", {}, "Further reading"), el("ul", {}, books)),
    el("p.note", {}, words.provenance),
  ];
}

/** Opens the answer, if the panel has one that is still shut. */
export function reveal(panel: HTMLElement): boolean {
  const shut = panel.querySelector<HTMLDetailsElement>("details.sl-question:not([open])");
  if (!shut) return false;
  shut.open = true;
  shut.scrollIntoView({ block: "nearest" });
  return true;
}
