// The entry point of a room's page: the lab on our own map, over a WebSocket.
import { Connection, type Display } from "../connection/connection.ts";
import { el } from "../dom.js";
import { followArrows } from "../flat/panning.ts";
import { FlatMap } from "../flat_map.js";
import { liveDisplay } from "../live/display.ts";
import { type Earlier, entrance } from "../room/entrance.ts";
import { Line } from "../room/line.ts";
import type { RoomNews } from "../room/news.ts";
import { teacherPanel } from "../room/teacher.ts";

const COMPLAINT_MS = 8000;

function part(selector: string): HTMLElement {
  const node = document.querySelector<HTMLElement>(selector);
  if (!node) throw new Error(`This page lacks ${selector}.`);
  return node;
}

function connect(): WebSocket {
  return new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
}

// The secret follows the #, which a browser sends to no server, and in no referrer.
const linkSecret = location.hash.slice(1);
const remembered = `scenario-lab homework ${linkSecret}`;
const root = part(".sl-lab");
const map = new FlatMap(part(".leaflet-widgets"));
const { signal } = new AbortController();
const door = entrance((name) => line.greet(name));
const warning = el("p.room-warning", { role: "alert" });
const line = new Line(connect, linkSecret, { hear, cut });
const teacher = teacherPanel(line.send);
const lab = liveDisplay(map, root, part(".sl-host"), signal);
const display: Display = {
  ...lab,
  open(sheet, send) {
    lab.open(sheet, send);
    root.classList.toggle("sl-guest", !sheet.rights?.includes("files"));
    part(".sl-toolbar > :last-child").prepend(teacher.opener);
  },
  paint(frame) {
    if ("back" in frame) root.classList.toggle("sl-no-way-back", !frame.back);
    door.hide();
    return lab.paint(frame);
  },
};
const connection = new Connection(line, display, signal);
let fault = "";

function earlierWork(): Earlier | null {
  const [name, secret] = JSON.parse(localStorage.getItem(remembered) ?? "[]");
  return secret ? { name, goOn: () => location.replace(`#${secret}`) } : null;
}

function hear({ ask, seated, secret, complaint, overview, ...news }: RoomNews): void {
  if (ask) door.ask(ask, ask.kind === "homework" ? earlierWork() : null);
  // So that a reload or a bookmark leads back to this seat.
  if (secret) history.replaceState(null, "", `#${secret}`);
  if (seated) {
    if (seated.player && secret !== linkSecret)
      localStorage.setItem(remembered, JSON.stringify([seated.player, secret]));
    document.title = `${seated.seat} · ${seated.title}`;
    door.say("Laying out the map…");
    line.send({ do: "ready" });
  }
  if (overview) teacher.update(overview);
  fault = news.fault ?? fault;
  if (complaint || "fault" in news) warning.textContent = complaint ?? fault;
  if (complaint) setTimeout(() => warning.replaceChildren(fault), COMPLAINT_MS);
}

function cut(reason: string, final: boolean): void {
  if (final) {
    // Whoever sits here next is not to read the map.
    root.replaceChildren(door.node);
    root.classList.remove("sl-busy");
  }
  door.say(final ? reason : `${reason || "The connection is lost."} Trying again…`);
}

followArrows(map);
root.append(teacher.node, warning, door.node);
door.say("Connecting…");
window.addEventListener("hashchange", () => location.reload());
connection.start();
line.open();
