// A room's links with their QR codes, in the lab's dialog and on the teacher's own page.
import type { Message } from "../connection/messages.ts";
import { button, type Child, el, keep } from "../dom.js";
import type { Link, Overview } from "./news.ts";

type Undirected<M> = M extends { to: "dialog" } ? Omit<M, "to"> : never;
/** Sends a message `to` the dialog. */
export type Act = (message: Undirected<Message>) => void;

/** For what cannot be undone: the first click only asks. */
export function askingButton(label: string, question: string, act: () => void, title = ""): HTMLElement {
  const node = button(label, () => {}, { title });
  node.addEventListener("click", ({ detail }) => {
    if (node.textContent === question) {
      if (detail < 2) act();
      return;
    }
    node.textContent = question;
    node.focus();
  });
  node.addEventListener("blur", () => node.replaceChildren(label));
  return node;
}

function address({ title, url }: Link): Child {
  const field = el("input", {
    readonly: true,
    value: url,
    "aria-label": `Link: ${title}`,
  }) as HTMLInputElement;
  field.addEventListener("focus", () => field.select());
  const copy = button("Copy", () => {
    field.select();
    // A page on a school's network is not served over HTTPS, and then has no other clipboard.
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  const open = el("a.button", { href: url, target: "_blank", rel: "noreferrer" }, "Open");
  return el("div.link-address", {}, field, copy, open);
}

function presence({ player, pages }: Link): string {
  if (player) return `${player}, ${pages ? "here" : "away"}`;
  return pages ? `Open on ${pages} ${pages === 1 ? "page" : "pages"}` : "";
}

export function linkList(act: Act) {
  const [reach, fault, list, large] = [
    el("p.reach"),
    el("div"),
    el("div.link-list"),
    el("div.veil.large-code"),
  ];
  const rows = new Map<string, HTMLElement>();
  let shown = "";
  large.addEventListener("click", () => large.replaceChildren());

  function enlarge({ title, qr }: Link): void {
    const close = button("Close", () => {});
    large.replaceChildren(
      el("figure", {}, el("h3", {}, title), el("img", { src: qr, alt: "QR code" }), close),
    );
    close.focus();
  }

  function row(link: Link, { kind, teacher }: Overview): Child {
    const [free, sure] = kind === "game" ? ["Free the seat", "Give it to the bot?"] : ["Remove", "Remove?"];
    // The panel may be on the projector, where anyone could scan a code.
    const code = button("QR code", () => enlarge(link), { "aria-label": `QR code: ${link.title}` });
    return [
      el(
        "div.link-name",
        {},
        el("b", {}, link.title),
        el("span", {}, link.link === teacher ? "Yours alone: it shows everything" : presence(link)),
      ),
      address(link),
      el(
        "div.group",
        {},
        code,
        askingButton(
          "Revoke",
          "Shut it out?",
          () => act({ do: "revoke_link", link: link.link }),
          "The link stops working, and you get a new one for the same seat",
        ),
        link.canFree && askingButton(free, sure, () => act({ do: "free_link", link: link.link })),
      ),
    ];
  }

  function update(room: Overview): void {
    reach.textContent = room.reach;
    reach.classList.toggle("sl-warning", !room.private);
    keep(fault, room.fault, () => room.fault && el("p.warning", { role: "alert" }, room.fault));
    const nodes = room.links.map((link) => {
      const node = rows.get(link.link) ?? el("div.link-row", { role: "group", "aria-label": link.title });
      rows.set(link.link, node);
      keep(node, link, () => row(link, room));
      return node;
    });
    const keys = JSON.stringify(room.links.map(({ link }) => link));
    if (keys !== shown) list.replaceChildren(...nodes);
    shown = keys;
  }

  const print = button("Cards to print", () => act({ do: "print_links" }), {
    title: "A page with each link that you hand out, and its QR code",
  });
  return { node: el("div.room-links", {}, reach, fault, list, large), print, update };
}
