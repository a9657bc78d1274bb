// What covers a room's page until it has a seat: the question of a name, or why there is no way in.
import { button, type Child, el } from "../dom.js";
import type { Place } from "./news.ts";

const LONGEST_NAME = 40;

/** The homework that was last begun in this browser, by the class's link. */
export interface Earlier {
  name: string;
  goOn(): void;
}

export function entrance(giveName: (name: string) => void) {
  const node = el("div.veil.entrance");
  const name = el("input", {
    maxlength: LONGEST_NAME,
    autocomplete: "name",
    required: true,
  }) as HTMLInputElement;
  const show = (...children: Child[]) =>
    node.replaceChildren(el("div.menu", { role: "dialog", "aria-label": "Join" }, children));

  function ask({ kind, title, seat, fault }: Place & { fault: string }, earlier: Earlier | null): void {
    const form = el(
      "form",
      {},
      el("label", {}, "Your name", name),
      el("button.button.primary", { type: "submit" }, kind === "game" ? "Join" : "Begin"),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      giveName(name.value);
    });
    show(
      el("h3", {}, title),
      el("p", {}, kind === "game" ? `Your seat: ${seat}` : "Your teacher sees your name, answers and games."),
      earlier && button(`Go on as ${earlier.name}`, earlier.goOn),
      form,
      fault && el("p.warning", { role: "alert" }, fault),
    );
    name.focus();
  }

  return {
    node,
    ask,
    say: (text: string) => show(el("p", { role: "status" }, text)),
    hide: () => node.replaceChildren(),
  };
}
