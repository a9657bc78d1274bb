// The curtain between two players at one screen.
import { button, el, keep } from "./dom.js";

export function curtain(send) {
  const node = el("div.veil.curtain");

  function update({ curtain: player, status }) {
    keep(node, player, () => {
      if (!player) return null;
      const sitDown = button(`Show the ${player} map`, () => send({ do: "sit_down" }));
      sitDown.classList.add("sl-primary");
      return el("div", {}, el("p", {}, status.clock), el("h3", {}, `${player} to give orders`), sitDown);
    });
  }
  return { node, update };
}
