// In the export dialog: which part of the board a picture shows, and with which overlays.
import type { Frame, Sheet } from "../connection/protocol.ts";
import { el } from "../dom.js";
import type { Point } from "../table.js";

const AREAS = { board: "The whole board", forces: "Round the forces", view: "What the map now shows" };

export function pictureOptions(sheet: Sheet, frame: Frame) {
  const { pictures = [], overlayTypes } = sheet as unknown as {
    pictures: string[];
    overlayTypes: { name: string; label: string }[];
  };
  const { overlays: on } = frame.controls as { overlays: string[] };
  const choices = Object.entries(AREAS).map(([value, label]) => el("option", { value }, label));
  const area = el("select", {}, choices) as HTMLSelectElement;
  const switches = overlayTypes.map(({ name, label }) => {
    const input = el("input", { type: "checkbox" }) as HTMLInputElement;
    input.checked = on.includes(name);
    return { name, input, node: el("label.check", {}, input, label) };
  });
  const node = el(
    "div.stack",
    {},
    el("label.field", {}, el("span", {}, "Area"), area),
    el(
      "div.picture-overlays",
      { role: "group", "aria-label": "Overlays" },
      switches.map((each) => each.node),
    ),
  );

  return {
    node,
    offerFor(suffix: string): void {
      node.hidden = !pictures.includes(suffix);
    },
    /** The parts of the `export` message. */
    chosen() {
      if (node.hidden) return {};
      const { table } = node.closest(".sl-lab") as Element & { table: { corners(): Point[] } };
      const crop = { forces: "forces", view: table.corners() }[area.value] ?? null;
      return { crop, overlays: switches.filter(({ input }) => input.checked).map(({ name }) => name) };
    },
  };
}
