// The Story tab: the moments that mattered most, and a despatch for each day or turn, newest first.
import type { Send } from "../connection/protocol.ts";
import { el, keep } from "../dom.js";
import { beacon } from "./beacon.ts";
import type { Line, Story, StoryTable } from "./types.ts";

const HEX_PX = 40;

export interface StoryFrame {
  story?: Story | null;
  timeline?: { at: number } | null;
}

export function despatches(table: StoryTable, send: Send) {
  const node = el("div.page.story", { hidden: true });
  let [shown, canSeek]: [Story | null, boolean] = [null, false];

  function visit({ fight, stop, at }: Line): void {
    if (fight !== null) {
      send({ do: "engagement", index: fight });
      return;
    }
    if (canSeek) send({ do: "seek", stop });
    if (at === null) return;
    table.focus([at], { hexPx: Math.max(HEX_PX, table.hexPx) });
    beacon(table, at);
  }

  function row(line: Line, when = ""): HTMLElement {
    const title = line.fight === null ? "Show on the map" : "Step through this fight";
    const words = [when && el("b", {}, `${when}. `), line.text, line.why && el("em", {}, ` ${line.why}`)];
    return el("button.line", { type: "button", title, onclick: () => visit(line) }, words);
  }

  function page({ moments, despatches: all }: Story) {
    const best = moments.map((line) => row(line, line.when));
    const heading = ["", "The moment", "The two moments", "The three moments"][best.length];
    return [
      best.length > 0 && el("div.best", {}, el("h4", {}, `${heading} that mattered most`), best),
      all.length === 0 && el("p.note", {}, "No despatch yet. One is written as each day or turn ends."),
      ...all.toReversed().map(({ title, subtitle, from, lines, tally }) =>
        el(
          "article.despatch",
          { "data-from": from },
          el("header", {}, el("h3", {}, title), subtitle),
          lines.map((line) => row(line)),
          tally && el("p", {}, tally),
        ),
      ),
    ];
  }

  function update({ story = null, timeline }: StoryFrame): void {
    if (story !== shown) keep(node, story, () => story && page(story));
    [shown, canSeek] = [story, Boolean(timeline)];
    // Looking back, what is yet to come is pale.
    for (const each of node.querySelectorAll<HTMLElement>(".sl-despatch"))
      each.classList.toggle("sl-later", Number(each.dataset.from) > (timeline?.at ?? Infinity));
  }
  return { node, update };
}
