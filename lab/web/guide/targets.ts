// Finds on the page what a guide aims at or, if that is shut away, the control that brings it out.
import type { Point, Table } from "../table.js";

export type Aim =
  | { kind: "button"; label: string; name: string }
  | { kind: "tab" | "formation"; name: string }
  | { kind: "hex"; name: string; at: number }
  | { kind: "unit"; name: string; id: string; at: number | null }
  | { kind: "drag"; name: string; id: string; at: number | null; to: number };

/** An element or a hex, and the instruction that goes with it. */
export interface Target {
  what: Element | number;
  words: string;
}

const isDrawn = (node: Element) => node.checkVisibility();

export function targets(root: HTMLElement, table: Table) {
  const all = (selector: string) => [...root.querySelectorAll<HTMLElement>(selector)];
  const called = (selector: string, name: string) =>
    all(selector).filter((node) => (node.getAttribute("aria-label") ?? node.textContent) === name);
  const click = () => (root.classList.contains("sl-touched") ? "Tap" : "Click");

  function control(name: string, label = name): Target | undefined {
    const found = called("button", name);
    const what = found.find(isDrawn);
    if (what) return { what, words: name === "Deselect" ? "Press × to let go." : `Press ${label}.` };
    return found.length && name !== "More" ? control("More") : undefined;
  }

  function tab(name: string): Target | undefined {
    const what = all("[data-tab]").find((node) => node.dataset.tab === name);
    return what && { what, words: `Open the ${name} tab.` };
  }

  function formation(name: string): Target | undefined {
    const line = called(".sl-twisty", `Units of ${name}`)[0]?.parentElement;
    const [page, what] = [line?.closest(".sl-page"), line?.querySelector(".sl-row")];
    if (!line || !page || !what || !isDrawn(page)) return tab("Forces");
    if (isDrawn(what)) return { what, words: `${click()} ${name} under Forces.` };
    const shut = all(".sl-members[hidden]").find((members) => members.contains(line));
    const twisty = shut?.parentElement?.querySelector(".sl-twisty");
    return twisty ? { what: twisty, words: `${click()} the arrow, to see who is under it.` } : undefined;
  }

  function counter(id: string, at: number | null, words: string): Target | undefined {
    if (at !== null) return { what: table.counterOf(id) ?? at, words };
    const chip = all(".sl-tray .sl-counter").find((node) => "units" in node && holds(node.units, id));
    const summary = root.querySelector(".sl-tray:not([open]) summary");
    return summary ? { what: summary, words: "Open Off the map." } : chip && { what: chip, words };
  }

  function find(aim: Aim): Target | undefined {
    switch (aim.kind) {
      case "button":
        return control(aim.name, aim.label);
      case "tab": {
        const found = tab(aim.name);
        const isOpen = (found?.what as Element | undefined)?.getAttribute("aria-pressed") === "true";
        return isOpen && all(".sl-sidebar > .sl-page").some(isDrawn) ? control("Next") : found;
      }
      case "formation":
        return formation(aim.name);
      case "hex":
        return { what: aim.at, words: `${click()} ${aim.name || "the ringed hex"} on the map.` };
      case "unit":
        return counter(aim.id, aim.at, `${click()} ${aim.name}.`);
      case "drag":
        return counter(aim.id, aim.at, `Drag ${aim.name} to the dashed ring.`);
    }
  }

  function boxOf(what: Element | number): DOMRect {
    if (typeof what !== "number") return what.getBoundingClientRect();
    const [[x, y], size] = [table.screenPoint(what), Math.min(60, Math.max(26, table.hexPx))];
    return new DOMRect(x - size / 2, y - size / 2, size, size);
  }

  /** Whether a click on its middle would reach it. What the notebook has scrolled away counts as in sight. */
  function inSight(what: Element | number): boolean {
    const { x, y, width, height } = boxOf(what);
    const [middle, map] = [[x + width / 2, y + height / 2] as Point, table.map.getContainer()];
    const holder = typeof what === "number" || map.contains(what) ? map : what;
    const [top, box] = [document.elementFromPoint(...middle), holder.getBoundingClientRect()];
    const within =
      middle[0] > box.left && middle[0] < box.right && middle[1] > box.top && middle[1] < box.bottom;
    if (top && root.contains(top)) return within && holder.contains(top);
    return within && middle[1] < root.getBoundingClientRect().bottom;
  }

  return { find, control, boxOf, inSight };
}

function holds(units: unknown, id: string): boolean {
  return (units as { id: string }[]).some((unit) => unit.id === id);
}
