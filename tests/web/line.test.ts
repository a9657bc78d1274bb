import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { HostMessage } from "../../lab/web/connection/protocol.ts";
import { LAST_RETRY_MS, Line, PING_MS } from "../../lab/web/room/line.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

class Socket {
  readonly OPEN = 1;
  readyState = 1;
  sent: string[] = [];
  onopen?: () => void;
  onmessage?: (event: { data: string }) => void;
  onclose?: (event: { code: number; reason: string }) => void;
  send = (text: string) => this.sent.push(text);
  close = () => {};
  say = (message: object) => this.onmessage?.({ data: JSON.stringify(message) });
}

function open() {
  const [sockets, shown, cut]: [Socket[], HostMessage[], ReturnType<typeof vi.fn<() => void>>] = [
    [],
    [],
    vi.fn(),
  ];
  const last = () => sockets.at(-1) as Socket;
  const connect = () => {
    sockets.push(new Socket());
    return last() as unknown as WebSocket;
  };
  const line = new Line(connect, "the class's", { hear() {}, cut });
  line.listen((message) => shown.push(message));
  line.open();
  function seat(frame: object): void {
    last().onopen?.();
    last().say({ room: { seated: {}, secret: "his own" } });
    last().say({ sheet: { phases: {} } });
    last().say({ frame, serial: 1 });
  }
  return { sockets, shown, cut, last, seat };
}

test("a cut line comes back with its latest secret, and the page is shown only what changed meanwhile", () => {
  const { shown, last, seat } = open();
  seat({ time: 1, counters: [{ id: "a" }] });
  last().onclose?.({ code: 1006, reason: "" });
  vi.advanceTimersByTime(LAST_RETRY_MS);
  seat({ time: 5, counters: [{ id: "a" }] });
  expect(last().sent).toEqual(['{"secret":"his own"}']);
  expect(shown.slice(2)).toEqual([{ frame: { time: 5 }, serial: 1 }]);
});

test("a line that has gone silent is opened again, and one that answers its pings is not", () => {
  const { sockets, last, seat } = open();
  seat({});
  for (let ping = 0; ping < 10; ping++) {
    vi.advanceTimersByTime(PING_MS);
    last().onmessage?.({ data: "ping" });
  }
  expect(sockets).toHaveLength(1);
  vi.advanceTimersByTime(4 * PING_MS + LAST_RETRY_MS);
  expect(sockets).toHaveLength(2);
});

test("a refused link is not tried again", () => {
  const { sockets, cut, last } = open();
  last().onclose?.({ code: 4403, reason: "Withdrawn." });
  vi.advanceTimersByTime(10 * PING_MS);
  expect([sockets.length, cut.mock.calls]).toEqual([1, [["Withdrawn.", true]]]);
});
