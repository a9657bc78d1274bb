// The lab's dialog that opens a room, for a game or for homework, and then shows its links.
import { registerDialog } from "../dialogs.js";
import { button, type Child, el, keep } from "../dom.js";
import { type Act, askingButton, linkList } from "./links.ts";
import type { Overview } from "./news.ts";

interface SeatOffer {
  seat: string;
  group: string;
  title: string;
  depth: number;
  chosen: boolean;
}

interface Offer {
  kind: Overview["kind"];
  rooms: [folder: string, title: string, when: string][];
  seats?: SeatOffer[];
  turns?: boolean;
  missions?: [step: number, title: string][];
}

interface Hosting {
  networks: [address: string, name: string][];
  /** Where a hub shows rooms, if this lab runs on one. */
  url: string;
  offer?: Offer;
  room?: Overview & { folder: string; network: string };
}

type Options = [value: string | number, label: string][];

const DEADLINES: Options = [
  ["", "When all are ready"],
  ...[2, 5, 10].map((n): Options[0] => [60 * n, `When all are ready, or after ${n} minutes`]),
  [3600, "When all are ready, or after an hour"],
  [86_400, "When all are ready, or after a day"],
];

function choice(label: string, options: Options) {
  const items = options.map(([value, text]) => el("option", { value }, text));
  const input = el("select", { "aria-label": label }, items) as HTMLSelectElement;
  return { input, node: el("label.room-choice", {}, el("span", {}, label), input) };
}

function tick(label: string, checked: boolean, depth = 0) {
  const input = el("input", { type: "checkbox", checked }) as HTMLInputElement;
  return { input, node: el("label.check", { style: `padding-left: ${14 * depth}px` }, input, label) };
}

function reachChoice({ networks, url }: Hosting) {
  const others = networks.map(([ip, name]): Options[0] => [ip, `Anyone on the network of ${ip} (${name})`]);
  return choice("Who can reach it", [
    ["", url ? `Anyone who can reach ${url}` : "Only this computer"],
    ...others,
  ]);
}

function newRoom(data: Hosting, offer: Offer, act: Act): Child {
  const seats = (offer.seats ?? []).map((each) => ({
    ...each,
    ...tick(each.title, each.chosen, each.depth),
  }));
  const groups = [...new Set(seats.map(({ group }) => group))].map((group) => {
    const own = seats.filter((seat) => seat.group === group).map(({ node }) => node);
    return el("section", { role: "group", "aria-label": group }, el("h4", {}, group), own);
  });
  const friction = tick(
    "Friction: each commander sees only what his troops see, and orders take time",
    false,
  );
  const deadline = choice("A turn resolves", DEADLINES);
  const only = (offer.missions ?? []).map(([step, title]): Options[0] => [
    step,
    `Only the mission: ${title}`,
  ]);
  const mission = choice("Set", [["", "The whole lesson, with its questions and missions"], ...only]);
  const reach = reachChoice(data);
  const number = ({ value }: HTMLSelectElement) => (value ? Number(value) : null);
  const start = button("Open the room", () =>
    act({
      do: "host",
      seats: seats.filter(({ input }) => input.checked).map(({ seat }) => seat),
      friction: friction.input.checked,
      deadline: number(deadline.input),
      mission: number(mission.input),
      network: reach.input.value,
    }),
  );
  start.classList.add("sl-primary");
  const earlier = offer.rooms.map(([folder, title, when]) =>
    button(`${title} (${when})`, () => act({ do: "show_room", folder }), { title: folder }),
  );
  const choices =
    offer.kind === "game"
      ? [
          el(
            "p",
            {},
            "Each seat that you tick gets a link, as do the umpire and the projector. Bots play the rest.",
          ),
          el("div.seat-choices", {}, groups),
          friction.node,
          offer.turns && deadline.node,
        ]
      : [
          el("p", {}, "The class gets one link. Each student answers and plays alone, and you get a table."),
          mission.node,
        ];
  return [
    ...choices,
    reach.node,
    !data.url &&
      el(
        "p.note",
        {},
        "For students' own devices, choose the network that they are on. They still need a link.",
      ),
    start,
    earlier.length > 0 && el("div.earlier-rooms", {}, el("h4", {}, "Earlier rooms"), earlier),
  ];
}

function controls(data: Hosting, act: Act, print: HTMLElement): Child {
  const { room } = data;
  if (!room) return null;
  const reach = reachChoice(data);
  reach.input.value = room.network;
  reach.input.addEventListener("change", () => act({ do: "move_room", network: reach.input.value }));
  const href = room.links.find(({ link }) => link === room.teacher)?.url;
  const own = `Open the ${room.teacher}'s page`;
  return [
    el(
      "div.room-actions",
      {},
      el("a.button.primary", { href, target: "_blank", rel: "noreferrer" }, own),
      print,
      room.kind === "game" && button("Open a copy of the game here", () => act({ do: "open_room_game" })),
      button("Other rooms", () => act({ do: "show_room", folder: "" })),
      askingButton("Close the room", "Close it for everyone?", () => act({ do: "close_room" })),
    ),
    el("p.note", {}, `It stays open while this lab runs, and is kept in ${room.folder}`),
    reach.node,
  ];
}

registerDialog("hosting", ({ send }: { send: Act }) => {
  const [top, links] = [el("div.room-form"), linkList(send)];
  function update(data: Hosting): void {
    const { offer, room } = data;
    const own = room?.links.find(({ link }) => link === room.teacher)?.url;
    keep(top, [offer, room?.folder, own], () =>
      offer ? newRoom(data, offer, send) : controls(data, send, links.print),
    );
    links.node.hidden = !room;
    if (room) links.update(room);
  }
  return { title: "Host a class", node: el("div", {}, top, links.node), update };
});
