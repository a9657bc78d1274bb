// The umpire's Seats tab: who sits where, and his ways of stepping in.
import type { Send } from "../connection/protocol.ts";
import { button, type Child, el, keep } from "../dom.js";
import { timeLeft } from "./bar.ts";
import { choice, classForm, field, messageBox, submitButton } from "./fields.ts";
import type { Choices, ClassSheet, SeatLine, Tab, UmpireDesk, UmpireSheet } from "./parts.ts";

const PROJECTOR = "/";
const DEADLINES: [seconds: number, label: string][] = [
  [60, "1 minute"],
  [120, "2 minutes"],
  [300, "5 minutes"],
  [600, "10 minutes"],
  [3600, "1 hour"],
  [86_400, "1 day"],
  [172_800, "2 days"],
];

const plain = (names: string[]): Choices => names.map((name) => [name, name.replaceAll("_", " ")]);
const section = (title: string, ...children: Child[]) =>
  el("section.desk", {}, el("h4", {}, title), children);

function roster(sheet: ClassSheet, { seats, looking }: UmpireDesk, send: Send): Child {
  function look(name: string, title: string, note: string): HTMLElement {
    const onclick = () => send({ do: "look_as", side: name === looking ? "umpire" : name });
    const looks = {
      type: "button",
      title: "See what this seat sees",
      "aria-pressed": String(name === looking),
    };
    return el("button.row.seat", { ...looks, onclick }, el("b", {}, title), el("span", {}, note));
  }
  function line({ name, seat, side, title, player, ready }: SeatLine): HTMLElement {
    const free = () =>
      seat &&
      confirm(`Hand ${player}'s seat to the bot? The link stops working.`) &&
      send({ do: "free_seat", seat });
    const node = el(
      "div.class-row",
      {},
      look(name, title, player ? player + (ready ? " · ready ✓" : "") : "The bot"),
      player && button("Free", free, { "aria-label": `Free ${title}` }),
    );
    node.style.setProperty("--side", sheet.sides[side]?.colour ?? "");
    return node;
  }
  return [...seats.map(line), look(PROJECTOR, "Projector", "Only what both sides know")];
}

function reportForm(sheet: ClassSheet, seats: SeatLine[], send: Send) {
  const [text, place] = [messageBox("Your report"), el("p.note")];
  const to = choice(
    seats.map(({ name, title }) => [name, title]),
    () => offerSenders(),
  );
  const from = choice([], () => show(hex));
  const truth = choice(plain(["true", "false"]));
  const enemy = choice([["", "nothing"], ...plain(sheet.kinds)], () => show(hex));
  const marks = field("Mark", enemy);
  let hex: UmpireDesk["hex"] = null;

  function offerSenders(): void {
    const side = seats.find(({ name }) => name === to.value)?.side;
    const colleagues = seats.filter((seat) => seat.side === side && seat.name !== to.value);
    const senders: Choices = colleagues.map(({ name, title }) => [name, title]);
    from.replaceChildren(...choice([["", "A scout"], ["umpire", "The umpire"], ...senders]).children);
    from.value = "";
    show(hex);
  }
  function show(picked: UmpireDesk["hex"]): void {
    hex = picked;
    // A commander's own messages mark nothing, so a forged one may not.
    marks.hidden = from.value.includes("/");
    place.hidden = marks.hidden || !enemy.value;
    place.textContent = hex ? `It goes on his map ${hex.name}.` : "Click the hex on the map.";
  }
  function submit(): void {
    const marked = place.hidden ? {} : { enemy: enemy.value, at: hex?.at ?? null };
    const report = {
      receivers: [to.value],
      sender: from.value,
      text: text.value,
      false: truth.value === "false",
    };
    send({ do: "send_report", ...report, ...marked });
    if (place.hidden || hex) text.value = "";
  }
  offerSenders();
  const last = el("div.class-row", {}, field("It is", truth), submitButton("Send report"));
  return { node: classForm(submit, field("To", to), field("From", from), text, marks, place, last), show };
}

function strengthForm(unit: UmpireDesk["unit"], send: Send): Child {
  if (!unit) return el("p.note", {}, "Select one unit on the map.");
  const input = el("input", { type: "number", min: 1, max: 1000, required: true, value: unit.strength });
  const strength = () => Number((input as HTMLInputElement).value);
  const row = el("div.class-row", {}, field("Strength", input), submitButton("Set"));
  return classForm(() => send({ do: "set_strength", unit: unit.id, strength: strength() }), unit.name, row);
}

function deadlineField(seconds: number | null, send: Send): HTMLElement {
  const offered = new Map(DEADLINES);
  if (seconds && !offered.has(seconds)) offered.set(seconds, timeLeft(seconds));
  const choices: Choices = [...offered].map(([value, label]) => [String(value), label]);
  const select = choice([["", "None"], ...choices], () =>
    send({ do: "set_deadline", seconds: Number(select.value) || null }),
  );
  select.value = String(seconds ?? "");
  return field("Deadline", select);
}

export function deskPage(sheet: ClassSheet, { events, weathers, lights }: UmpireSheet, send: Send): Tab {
  const [seats, deadline, strength, reports, ending] = [
    el("div"),
    el("div"),
    el("div"),
    el("div"),
    el("div"),
  ];
  const setSky = () => send({ do: "set_sky", weather: weather.value, light: light.value });
  const [weather, light] = [choice(plain(weathers), setSky), choice(plain(lights), setSky)];
  const event = choice(events.map((name) => [name, name]));
  const trigger = button("Trigger", () => send({ do: "trigger_event", name: event.value }));
  const node = el(
    "div.page",
    { hidden: true },
    section("Look through a seat's eyes", seats, deadline),
    section("Send a report", reports),
    section("Change a unit's strength", strength),
    section(
      "Events",
      events.length > 0 && el("div.class-row", {}, field("Event", event), trigger),
      field("Weather", weather),
      field("Light", light),
    ),
    section("Rewind", el("p.note", {}, "Go back on the timeline, and press Rewind above the map.")),
    ending,
  );
  let report: ReturnType<typeof reportForm> | null = null;

  return {
    node,
    update({ desk, classroom }, changed) {
      if (!desk || !classroom || !(changed.desk || changed.classroom)) return;
      const { turn, open, over } = classroom;
      keep(seats, [desk.seats, desk.looking], () => roster(sheet, desk, send));
      keep(deadline, [Boolean(turn), turn?.deadline], () => turn && deadlineField(turn.deadline, send));
      keep(strength, desk.unit, () => strengthForm(desk.unit, send));
      report ??= reportForm(sheet, desk.seats, send);
      keep(reports, true, () => report?.node);
      report.show(desk.hex);
      if (changed.desk) [weather.value, light.value] = desk.sky;
      const turnOver = () =>
        (open || confirm("Stop play, and show every seat everything?")) &&
        send({ do: "open_debrief", on: !open });
      keep(
        ending,
        [open, over],
        () =>
          !over && section("Debrief", button(open ? "Close the debrief" : "Open the debrief now", turnOver)),
      );
    },
  };
}
