// The Messages tab: a commander writes to his side, and reads what has reached him.
import type { Send } from "../connection/protocol.ts";
import { button, el, keep } from "../dom.js";
import type { Table } from "../table.js";
import { choice, classForm, field, messageBox, submitButton } from "./fields.ts";
import type { Choices, Letter, Tab } from "./parts.ts";

const EVERYONE = "";
// The last letter that was read. It outlasts the tab, which is built anew as the debrief opens or closes.
let read = -1;

export function mailPage(
  receivers: Choices,
  send: Send,
  table: Table,
  showUnread: (count: number) => void,
): Tab {
  const colleagues = receivers.map(([name]) => name).filter((name) => name !== "umpire");
  const all: Choices = colleagues.length > 1 ? [[EVERYONE, "All on your side"]] : [];
  const [to, text, list] = [choice([...receivers, ...all]), messageBox("Your message"), el("div.letters")];
  function write(): void {
    send({ do: "write", receivers: to.value === EVERYONE ? colleagues : [to.value], text: text.value });
    text.value = "";
  }
  const form = classForm(write, text, el("div.class-row", {}, field("To", to), submitButton("Send")));
  const node = el("div.page", { hidden: true }, form, list);
  let letters: Letter[] = [];

  function count(): void {
    const last = letters.at(-1)?.index ?? -1;
    read = node.hidden ? Math.min(read, last) : last;
    showUnread(letters.filter(({ kind, index }) => kind === "received" && index > read).length);
  }
  new MutationObserver(count).observe(node, { attributeFilter: ["hidden"] });

  function letter({ index, clock, kind, heading, text: words, at, directive }: Letter): HTMLElement {
    return el(
      `div.letter.is-${kind}`,
      {},
      el("div", {}, el("time", {}, clock), el("b", {}, heading)),
      el("p", {}, words),
      directive === "open" && button("Carry it out", () => send({ do: "obey", index })),
      directive === "obeyed" && el("i", {}, "You passed this on to your troops."),
      at !== null && button("Show on the map", () => table.reveal(at)),
    );
  }

  return {
    node,
    update(frame, changed) {
      if (!changed.mail) return;
      letters = frame.mail ?? [];
      const open = letters.filter(({ directive }) => directive === "open");
      function obeyAll(): void {
        for (const { index } of open) send({ do: "obey", index });
      }
      keep(list, letters, () => [
        open.length > 1 && button(`Carry out all ${open.length} directives`, obeyAll),
        ...letters.map(letter).reverse(),
      ]);
      count();
    },
  };
}
