// Giving a layer, or a class of land cover, a terrain of the designer's own.
import { button, el, select } from "../dom.js";

/** No terrain's name starts with a space. */
export const NEW_TERRAIN = " new";

const COLOURS = ["#a3b85c", "#b0623f", "#d9b44a", "#7f8fa6", "#9b6fa3", "#5f9e8f"];

function field(caption: string, control: HTMLElement): HTMLElement {
  control.setAttribute("aria-label", caption);
  return el("label.atlas-field", {}, el("span", {}, caption), control);
}

function options(names: string[]): [string, string][] {
  return names.map((name) => [name, name.charAt(0).toUpperCase() + name.slice(1)]);
}

export function terrainForm(
  patterns: string[],
  terrains: string[],
  add: (form: { name: string; colour: string; pattern: string }) => void,
  close: () => void,
): HTMLElement {
  const name = el("input", { maxlength: 60, placeholder: "such as orchard" }) as HTMLInputElement;
  const value = COLOURS[terrains.length % COLOURS.length];
  const colour = el("input", { type: "color", value }) as HTMLInputElement;
  const pattern = select(options(patterns), "none", () => {}) as HTMLSelectElement;
  function submit(): void {
    if (name.value.trim()) {
      add({ name: name.value, colour: colour.value, pattern: pattern.value });
      close();
    } else name.focus();
  }
  const node = el(
    "div.atlas-terrain",
    {},
    el("div.atlas-row", {}, field("New terrain", name), field("Colour", colour), field("Pattern", pattern)),
    el("p.note", {}, "Set its effects in the editor. Houses and walls mark their hex, however small."),
    el("div.atlas-row", {}, button("Add terrain", submit), button("Cancel", close)),
  );
  requestAnimationFrame(() => {
    node.scrollIntoView({ block: "nearest" });
    name.focus();
  });
  return node;
}

/** Each class is its code, its label and its terrain. */
export function classChoices(
  classes: [number, string, string][],
  terrains: string[],
  isOpen: boolean | undefined,
  choose: (code: number, terrain: string) => void,
): HTMLElement {
  const offered: [string, string][] = [
    ["", "Open ground"],
    ...options(terrains),
    [NEW_TERRAIN, "New terrain…"],
  ];
  const fields = classes.map(([code, label, terrain]) => {
    const choice = select(offered, terrain, (chosen) => {
      choose(code, chosen);
      if (chosen === NEW_TERRAIN) choice.value = terrain;
    }) as HTMLSelectElement;
    return field(label, choice);
  });
  const summary = el("summary", {}, "What each class becomes");
  return el("details", { open: isOpen && "" }, summary, el("div.atlas-classes", {}, fields));
}
