// A class's part of the page: the seat's bar and its tabs. It also hides what a seat has no right to use.
import type { Send } from "../connection/protocol.ts";
import type { Table } from "../table.js";
import { seatBar } from "./bar.ts";
import { debriefPage } from "./debrief.ts";
import { deskPage } from "./desk.ts";
import { mailPage } from "./mail.ts";
import type { ClassFrame, ClassSheet, Tab } from "./parts.ts";

// classroom.css says which controls need each.
const RIGHTS = ["order", "bookmark", "run_clock", "see_all", "branch", "study", "design"];

export function classroom(
  sheet: ClassSheet,
  send: Send,
  table: Table,
  root: HTMLElement,
  signal: AbortSignal,
) {
  const { title, mail, umpire, debrief, projector } = sheet.classroom ?? {};
  const looks = [
    ...RIGHTS.filter((right) => sheet.rights && !sheet.rights.includes(right)).map(
      (right) => `sl-may-not-${right}`,
    ),
    ...(debrief ? [umpire ? "sl-seven-tabs" : "sl-six-tabs"] : []),
    ...(title && Object.keys(sheet.phases).length ? ["sl-class-turns"] : []),
    ...(projector ? ["sl-projector"] : []),
  ];
  root.classList.add(...looks);
  signal.addEventListener("abort", () => root.classList.remove(...looks));

  const tab = (name: string) => root.querySelector<HTMLElement>(`[data-tab="${name}"]`);
  const bar = title ? seatBar(title, Boolean(umpire), send, () => tab("Messages")?.click(), signal) : null;
  const pages: Record<string, Tab> = {};
  if (mail) pages.Messages = mailPage(mail, send, table, (count) => bar?.showUnread(count));
  if (umpire) pages.Seats = deskPage(sheet, umpire, send);
  if (debrief) pages.Debrief = debriefPage(sheet, send, table);
  let open: boolean | null = null;

  // The tab that a seat needs comes to the front as play begins or ends.
  function arrange(now: boolean, frame: ClassFrame): void {
    tab("Debrief")?.toggleAttribute("hidden", !frame.debrief);
    tab("Messages")?.toggleAttribute("hidden", now);
    bar?.node.classList.toggle("sl-debriefing", now);
    const front = now ? "Debrief" : umpire ? "Seats" : projector ? "Log" : open && "Forces";
    if (front) tab(front)?.click();
    open = now;
  }

  function update(frame: ClassFrame, changed: Partial<ClassFrame>): void {
    bar?.update(frame);
    const now = frame.classroom?.open ?? Boolean(frame.debrief);
    if (sheet.classroom && now !== open) arrange(now, frame);
    for (const page of Object.values(pages)) page.update(frame, changed);
  }
  return { node: bar?.node ?? "", pages, update };
}
