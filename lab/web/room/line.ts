// The WebSocket to a room. It shows the link's secret, and comes back by itself whenever it is cut.
import type { Frame, HostMessage, Receive, Send, Transport } from "../connection/protocol.ts";
import type { RoomNews } from "./news.ts";

// As in lab/hosts/room/page_socket.py.
const REFUSED = 4403;
const TOO_MUCH = 4429;
const TOO_BIG = 1009;
const PING = "ping";
export const PING_MS = 10_000;
const SILENT_PINGS = 3;
const FIRST_RETRY_MS = 250;
export const LAST_RETRY_MS = 4000;

type Arrival = (HostMessage & { repeats?: string[] }) | { room: RoomNews };

export interface LineWatcher {
  hear(news: RoomNews): void;
  /** If it is `final`, the line does not try again. */
  cut(reason: string, final: boolean): void;
}

export class Line implements Transport {
  private readonly connect: () => WebSocket;
  private readonly watcher: LineWatcher;
  private secret: string;
  private socket: WebSocket | null = null;
  private receive: Receive = () => {};
  private seated = false;
  private retryMs = FIRST_RETRY_MS;
  private silentPings = 0;
  private download = "";
  private sheet = "";
  private parts: Frame = {};
  private resuming = false;

  constructor(connect: () => WebSocket, secret: string, watcher: LineWatcher) {
    this.connect = connect;
    this.secret = secret;
    this.watcher = watcher;
  }

  open(): void {
    const socket = this.connect();
    this.socket = socket;
    this.silentPings = 0;
    socket.binaryType = "arraybuffer";
    // A phone that has changed networks is told of no loss: only the silence shows it.
    const pings = setInterval(() => {
      if (++this.silentPings > SILENT_PINGS) lost({ code: 0, reason: "" });
      else if (socket.readyState === socket.OPEN) socket.send(PING);
    }, PING_MS);
    const lost = ({ code, reason }: { code: number; reason: string }) => {
      clearInterval(pings);
      socket.onclose = socket.onmessage = socket.onopen = null;
      socket.close();
      this.closed(code, reason);
    };
    socket.onopen = () => this.greet();
    socket.onmessage = ({ data }) => this.arrived(data);
    socket.onclose = lost;
  }

  greet(name?: string): void {
    if (this.socket?.readyState === 1) this.socket.send(JSON.stringify({ secret: this.secret, name }));
  }

  readonly send: Send = (message) => {
    if (this.seated) this.socket?.send(JSON.stringify(message));
  };

  listen(receive: Receive): () => void {
    this.receive = receive;
    return () => {
      this.receive = () => {};
    };
  }

  private closed(code: number, reason: string): void {
    this.seated = false;
    this.socket = null;
    this.watcher.cut(code === TOO_BIG ? "That was too large to send." : reason, code === REFUSED);
    if (code === REFUSED) return;
    // A whole class does not knock at the same instant.
    setTimeout(
      () => this.open(),
      (code === TOO_MUCH ? LAST_RETRY_MS : this.retryMs) * (1 - Math.random() / 2),
    );
    this.retryMs = Math.min(LAST_RETRY_MS, 2 * this.retryMs);
  }

  private arrived(data: string | ArrayBuffer): void {
    this.silentPings = 0;
    if (data === PING) return;
    if (typeof data !== "string") {
      this.receive({ download: this.download }, [data]);
      return;
    }
    const message: Arrival = JSON.parse(data);
    if ("room" in message) this.hear(message.room);
    else if ("download" in message) this.download = message.download;
    else if ("frame" in message)
      this.receive({ ...message, frame: this.filled(message.frame, message.repeats) });
    else {
      // After a cut the page stays as it is, with its camera and whatever was being typed.
      this.resuming &&= data === this.sheet;
      this.sheet = data;
      if (!this.resuming) this.receive(message);
    }
  }

  private hear(news: RoomNews): void {
    this.secret = news.secret ?? this.secret;
    if (news.seated) {
      this.seated = this.resuming = true;
      this.retryMs = FIRST_RETRY_MS;
    }
    this.watcher.hear(news);
  }

  /** In the parts that `repeats` names, a number stands for that item of the part as it last came. */
  private filled(frame: Frame, repeats: string[] = []): Frame {
    for (const name of repeats) {
      const before = this.parts[name] as unknown[];
      frame[name] = (frame[name] as unknown[]).map((item) =>
        typeof item === "number" ? before[item] : item,
      );
    }
    const isNew = ([name, part]: [string, unknown]) =>
      !this.resuming || JSON.stringify(part) !== JSON.stringify(this.parts[name]);
    const changed = Object.fromEntries(Object.entries(frame).filter(isNew));
    Object.assign(this.parts, frame);
    this.resuming = false;
    return changed;
  }
}
