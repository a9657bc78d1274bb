import type { Send, Sheet } from "./connection/protocol.ts";
import type { Part } from "./page.js";

export function dialogHost(sheet: Sheet, send: Send, root: HTMLElement): Part;

/** `send` adds `to: "dialog"` to each message. */
export function registerDialog<Sender, Data>(
  name: string,
  build: (given: { send: Sender }) => { title: string; node: Node; update(data: Data): void },
): void;
