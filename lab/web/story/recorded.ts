// An exported replay's fights. A step has its own units, and takes all others from the frame of its time.
import type { Symbols } from "../pieces/faces.ts";
import type { Backdrop, Engagement, Step } from "./types.ts";

interface Recording {
  fights: Record<number, { title: string; at: number | null; steps: Step[] }>;
  log: { fight?: number }[];
  symbols: Symbols;
  frames: (Backdrop & { stop: number })[];
}

/** The fight that has the round of this `index`: at that round, or at a `step`. */
export function recordedFight(data: Recording, index: number, step?: number | null): Engagement | null {
  const first = data.log[index]?.fight ?? -1;
  const { steps = [], title = "", at = null } = data.fights[first] ?? {};
  const number = step ?? steps.findIndex((each) => each.index === index);
  const shown = steps[number];
  const frame = data.frames.find(({ stop }) => stop === shown?.stop);
  if (!shown || !frame) return null;
  return {
    title,
    at,
    index: first,
    outline: steps.map((each) => [each.title, each.clock]),
    number,
    step: shown,
    counters: frame.counters,
    markers: frame.markers,
    symbols: { ...frame.symbols, ...data.symbols },
  };
}
