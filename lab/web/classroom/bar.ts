// Above a class's map: whose seat this is, what the class waits for, and the button that ends one's orders.
import type { Send } from "../connection/protocol.ts";
import { button, el, keep, setPressed } from "../dom.js";
import type { ClassFrame, Turn } from "./parts.ts";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const URGENT_SECONDS = 15;

export function timeLeft(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  if (whole >= DAY) return `${Math.floor(whole / DAY)} d ${Math.floor((whole % DAY) / HOUR)} h`;
  if (whole >= HOUR) return `${Math.floor(whole / HOUR)} h ${Math.floor((whole % HOUR) / MINUTE)} min`;
  return `${Math.floor(whole / MINUTE)}:${String(whole % MINUTE).padStart(2, "0")}`;
}

export function seatBar(
  title: string,
  isUmpire: boolean,
  send: Send,
  openMail: () => void,
  signal: AbortSignal,
) {
  let turn: Turn | null = null;
  let [dueKey, dueAt] = [0, 0];
  const [who, words, count] = [el("b"), el("span.seat-words", { role: "status" }), el("span")];
  const [left, actions] = [el("b.time-left"), el("span.group")];
  const unread = button("", openMail, { hidden: true });
  const ready = button("Ready", () => turn && send({ do: "orders_ready", time: turn.time, on: !turn.mine }));
  unread.classList.add("sl-unread");
  ready.classList.add("sl-primary");
  const node = el("div.seat-bar", {}, who, words, el("div.group", {}, unread, actions, count, left, ready));

  function countDown(): void {
    const seconds = (dueAt - Date.now()) / 1000;
    left.textContent = dueKey ? `${timeLeft(seconds)} left` : "";
    left.classList.toggle("sl-urgent", seconds < URGENT_SECONDS);
  }
  const ticking = setInterval(countDown, 500);
  signal.addEventListener("abort", () => clearInterval(ticking));

  function update({ classroom, desk, timeline }: ClassFrame): void {
    if (!classroom) return;
    turn = classroom.turn;
    keep(who, classroom.player, () => [title, classroom.player && ` · ${classroom.player}`]);
    keep(words, classroom.words, () => classroom.words);
    count.textContent = turn?.players ? `${turn.ready} of ${turn.players} ready` : "";
    ready.hidden = typeof turn?.mine !== "boolean";
    ready.title = turn?.mine ? "Click to go on with your orders" : "Your orders for this turn are complete";
    keep(ready, Boolean(turn?.mine), () => (turn?.mine ? "Ready ✓" : "Ready"));
    setPressed(ready, turn?.mine);
    if ((turn?.due?.key ?? 0) !== dueKey)
      [dueKey, dueAt] = [turn?.due?.key ?? 0, Date.now() + 1000 * (turn?.due?.seconds ?? 0)];
    countDown();
    const back = classroom.back && timeline && (isUmpire || !classroom.open);
    keep(actions, [Boolean(back), desk?.rewindsTo], () => [
      desk?.rewindsTo && button(`Rewind the class to ${desk.rewindsTo}`, () => send({ do: "rewind" })),
      back && button("Back to the present", () => send({ do: "present" })),
    ]);
  }

  function showUnread(letters: number): void {
    unread.hidden = letters === 0;
    unread.textContent = `${letters} new message${letters > 1 ? "s" : ""}`;
  }
  return { node, update, showUnread };
}
