// What the umpire's or the teacher's page has over a student's: the links and, for homework, the results.
import type { Message } from "../connection/messages.ts";
import type { Send } from "../connection/protocol.ts";
import { button, el, setPressed } from "../dom.js";
import { linkList } from "./links.ts";
import type { Overview } from "./news.ts";
import { resultsTable } from "./results.ts";

export function teacherPanel(send: Send) {
  const links = linkList((message) => send({ ...message, to: "dialog" } as Message));
  const results = resultsTable((message) => {
    close();
    send(message);
  });
  const [node, opener, title] = [el("div.veil.teacher"), el("span"), el("h3")];
  const csv = button("Download CSV", () => send({ do: "homework_csv" }));
  const tabs = [button("Results", () => showLinks(false)), button("Links", () => showLinks(true))];
  const switcher = el("div.joined", {}, tabs);
  const shut = button("×", close, { "aria-label": "Close" });
  const heading = el("div.heading", {}, title, el("div.group", {}, switcher, csv, links.print, shut));
  const panel = el("div.menu", { role: "dialog", "aria-label": "Class" }, heading, links.node, results.node);
  // Keys would otherwise work the clock or the lesson behind the panel.
  window.addEventListener(
    "keydown",
    (event) => {
      if (!panel.isConnected) return;
      event.stopImmediatePropagation();
      if (event.key === "Escape") close();
    },
    { capture: true },
  );

  function close(): void {
    node.replaceChildren();
  }

  function open(): void {
    node.replaceChildren(panel);
    shut.focus();
  }

  function showLinks(on: boolean): void {
    links.node.hidden = links.print.hidden = !on;
    results.node.hidden = csv.hidden = on;
    for (const [i, tab] of tabs.entries()) setPressed(tab, on === (i === 1));
  }

  function update(room: Overview): void {
    title.textContent = room.title;
    links.update(room);
    if (room.results) results.update(room.results);
    if (opener.childElementCount) return;
    opener.append(button(room.results ? "Class…" : "Links…", open));
    switcher.hidden = !room.results;
    showLinks(!room.results?.students.length);
    if (room.results) open();
  }

  return { node, opener, update };
}
