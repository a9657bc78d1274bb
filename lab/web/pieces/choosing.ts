// A formation's plate stands for all its units, as its row under Forces does.
import type { Message } from "../connection/messages.ts";
import type { CounterNode } from "./faces.ts";
import type { PiecesFrame } from "./pieces.ts";

/** With `adding`, its units join the selection, or leave it if they are all in it. */
export function chooseFormation(
  { units, formation }: CounterNode,
  selected: string[],
  adding = false,
): Message {
  const ids = units.map((unit) => unit.id);
  if (!adding || !selected.length) return { do: "select", units: ids, formation };
  const others = selected.filter((id) => !ids.includes(id));
  return { do: "select", units: ids.every((id) => selected.includes(id)) ? others : [...others, ...ids] };
}

/** Whether a click on a plate sends the player's selected units against it, and does not select it. */
export function isTarget({ units }: CounterNode, { counters, selected, controls }: PiecesFrame): boolean {
  const own = counters.some(({ id, side }) => side === controls.side && selected.includes(id));
  return own && !controls.watching && units[0]?.side !== controls.side;
}
