// The debrief in an exported replay: it answers from the file what a room answers from the game.
import type { Debrief } from "./parts.ts";

type Recorded = Pick<Debrief, "commanders" | "entries">;
/** By commander: his ghosts, or the name of one who believed the same. */
type Beliefs = Record<string, object | string>;

export function recordedDebrief(recorded: Recorded | null | undefined) {
  let chosen: string | null = null;
  let debrief: Debrief | null = null;
  return {
    sheet: recorded ? { classroom: { debrief: true } } : {},
    choose(message: { commander: string | null }): void {
      [chosen, debrief] = [message.commander, null];
    },
    parts({ beliefs = {} }: { beliefs?: Beliefs }) {
      if (!recorded) return {};
      const entries = recorded.entries.filter(
        ({ about }) => !chosen || !about.length || about.includes(chosen),
      );
      debrief ??= { ...recorded, entries, chosen, ownMap: null };
      const own = chosen ? beliefs[chosen] : null;
      return { debrief, ghosts: (typeof own === "string" ? beliefs[own] : own) ?? null };
    },
  };
}
