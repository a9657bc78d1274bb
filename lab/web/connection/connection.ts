// The page's end of the line to any host. It paints frames in order, paces the host, and drops slips of the hand.
import type { Message } from "./messages.ts";
import type { Frame, Receive, Send, Sheet, Transport } from "./protocol.ts";

export const BUSY_MS = 500;
export const STALLED_MS = 6000;
// Requests that people repeat quickly, and that lose nothing. For any other, a double click is one click.
const REPEATABLE: Message["do"][] = ["seek", "engagement", "go", "undo", "redo", "overlay", "pause"];
const UNANSWERED: Message["do"][] = ["painted", "point", "sketch"];

/** How overdue the host's answer is. */
export type Wait = "none" | "busy" | "stalled";

/** What a connection needs of the page. */
export interface Display {
  open(sheet: Sheet, send: Send): void;
  /** Settles when the frame is on the screen. */
  paint(frame: Frame): Promise<unknown>;
  download(name: string, content: BlobPart[]): void;
  showWait(wait: Wait): void;
  /** Whether the code now running was set off by the second click of a double click on a button. */
  inDoubleClick(): boolean;
  showFault(error: unknown): void;
}

export class Connection {
  private readonly transport: Transport;
  private readonly display: Display;
  private readonly signal: AbortSignal;
  private sheet: Sheet | null = null;
  private painting = Promise.resolve();
  private newestSerial = 0;
  private resolvingTurn = false;
  private wait: Wait = "none";
  private waitTimers: ReturnType<typeof setTimeout>[] = [];

  /** The connection lasts until `signal` aborts. */
  constructor(transport: Transport, display: Display, signal: AbortSignal) {
    this.transport = transport;
    this.display = display;
    this.signal = signal;
  }

  start(): void {
    const stopListening = this.transport.listen(this.receive);
    this.signal.addEventListener("abort", () => {
      stopListening();
      this.stopWaiting();
    });
    this.send({ do: "ready" });
  }

  readonly send: Send = (message, buffers) => {
    if (this.signal.aborted || this.isSlip(message)) return;
    if (this.resolvesTurn(message)) this.resolvingTurn = true;
    if (!UNANSWERED.includes(message.do)) this.startWaiting();
    this.transport.send(message, buffers);
  };

  private resolvesTurn(message: Message): boolean {
    return message.do === "step" && Object.keys(this.sheet?.phases ?? {}).length > 0;
  }

  private isSlip(message: Message): boolean {
    // Someone who presses again while waiting does not mean two turns, or two steps of a lesson.
    if (this.resolvesTurn(message)) return this.resolvingTurn || this.display.inDoubleClick();
    if (message.do === "go" && "by" in message) return this.wait !== "none";
    return message.do !== "step" && !REPEATABLE.includes(message.do) && this.display.inDoubleClick();
  }

  private readonly receive: Receive = (message, buffers = []) => {
    this.stopWaiting();
    if ("download" in message) {
      this.display.download(message.download, buffers);
    } else if ("sheet" in message) {
      this.inOrder(() => this.open(message.sheet));
    } else {
      this.newestSerial = message.serial;
      this.inOrder(() => this.paint(message.frame, message.serial));
    }
  };

  private inOrder(work: () => void | Promise<void>): void {
    this.painting = this.painting
      .then(() => (this.signal.aborted ? undefined : work()))
      .catch((error) => this.display.showFault(error));
  }

  private open(sheet: Sheet): void {
    this.sheet = sheet;
    this.display.open(sheet, this.send);
  }

  // The host sends only a few frames past the last that was answered, so a slow page is never buried.
  private async paint(frame: Frame, serial: number): Promise<void> {
    // A page that joins a running game may hear frames before its sheet.
    if (!this.sheet) return;
    this.resolvingTurn = false;
    await this.display.paint(frame);
    // Each answer costs a redraw of JupyterLab's kernel status, so one may stand for two frames.
    const nextAnswers = serial < this.newestSerial && serial % 2 === 1;
    try {
      if (!nextAnswers) this.send({ do: "painted", serial });
    } catch {
      // The line closed while the frame was painted, as on a reload, so nobody waits for the answer.
    }
  }

  private startWaiting(): void {
    if (this.waitTimers.length) return;
    this.waitTimers = [
      setTimeout(() => this.setWait("busy"), BUSY_MS),
      setTimeout(() => this.setWait("stalled"), STALLED_MS),
    ];
  }

  private stopWaiting(): void {
    for (const timer of this.waitTimers.splice(0)) clearTimeout(timer);
    this.setWait("none");
  }

  private setWait(wait: Wait): void {
    this.wait = wait;
    this.display.showWait(wait);
  }
}
