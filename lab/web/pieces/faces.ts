// What is printed on a counter, on a formation's plate and on a label.
import { badge, symbolNode } from "../counters.js";
import { el, keep } from "../dom.js";
import type { MapSheet } from "../table.js";
import type { Name } from "./arrange.ts";
import { armOf } from "./formations.ts";
import { clamp, counterSize } from "./scales.ts";
import type { Size } from "./space.ts";
import type { Unit } from "./stacks.ts";

export type Symbols = Record<string, string>;
export type CounterNode = HTMLElement & { units: Unit[]; formation?: string | null };

const SERIF =
  '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, "Noto Serif", "DejaVu Serif", serif';
const SANS = 'Arial, "Liberation Sans", Roboto, sans-serif';
const PIP_UNDER_PX = 15;
const STRENGTH_FROM_PX = 21;
const LINE_HEIGHT = 1.2;
const MOST_LETTERS = 44;
const WRAP_LETTERS = 15;
const SPACING_PX = 1.5;

interface Lettering extends Size {
  font: string;
  spacing: number;
  lines: string[];
}

function wrapped(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last && last.length + word.length < WRAP_LETTERS) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

export class Faces {
  private readonly tints = new Map<string, Map<string, string>>();
  private readonly measured = new Map<string, Lettering>();
  private readonly ruler = document.createElement("canvas").getContext("2d");
  /** The size of lettering: of place names as a factor, and of a plate in pixels. */
  private sizes = { places: 1, plate: 11 };

  constructor(private readonly sheet: MapSheet) {}

  /** A lesson on a projector has larger names, and a phone smaller. */
  fit(hexPx: number, mapWidth: number): void {
    const places = Math.round(clamp(hexPx / 22, mapWidth < 500 ? 0.8 : 0.9, 1.2) * 10) / 10;
    const plate = Math.round(clamp(mapWidth / 78, 10, this.sheet.mode === "lesson" ? 17 : 12));
    if (places !== this.sizes.places || plate !== this.sizes.plate) this.measured.clear();
    this.sizes = { places, plate };
  }

  /** A formation's units share a tint with its name. */
  tintOf({ side, formation }: Unit): string {
    const [known, { tints }] = [this.tints.get(side) ?? new Map<string, string>(), this.sheet];
    if (formation && !known.has(formation))
      this.tints.set(side, known.set(formation, tints[known.size % tints.length] ?? ""));
    return known.get(formation ?? "") ?? "";
  }

  lettering({ kind, text, waits }: Name): Lettering {
    const key = `${kind}/${waits}/${text}`;
    const known = this.measured.get(key);
    if (known) return known;
    const [style, { places, plate }] = [this.sheet.labelStyles[kind], this.sizes];
    const size = style ? style.size * places : ({ plate, unit: 10 }[kind] ?? plate - 1);
    const font = style
      ? `${style.italic ? "italic " : ""}${style.weight} ${size}px/${LINE_HEIGHT} ${SERIF}`
      : `${kind === "arrow" ? "italic " : ""}${kind === "unit" || waits ? 400 : 700} ${size}px/${LINE_HEIGHT} ${SANS}`;
    const cut = text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text;
    const lines = kind === "unit" ? wrapped(cut) : [style?.caps ? cut.toUpperCase() : cut];
    const spacing = style?.caps || kind === "river" ? SPACING_PX : 0;
    if (this.ruler) this.ruler.font = font;
    const width = Math.max(
      ...lines.map((line) => (this.ruler?.measureText(line).width ?? 0) + spacing * line.length),
    );
    const [wider, taller] = kind === "plate" ? [size * 1.7 + 12, 7] : kind === "army" ? [15, 6] : [4, 1];
    const [across, down] = [
      Math.ceil((width + wider) / 2),
      Math.ceil((lines.length * size * LINE_HEIGHT + taller) / 2),
    ];
    this.measured.set(key, { font, spacing, lines, across, down });
    return { font, spacing, lines, across, down };
  }

  private card(node: HTMLElement, unit: Unit, colour = unit.colour): void {
    const side = this.sheet.sides[unit.side]?.colour ?? "";
    node.style.setProperty("--side", side);
    node.style.setProperty("--card-colour", colour || side);
    node.classList.toggle("sl-contingent", Boolean(colour));
    node.classList.toggle("sl-round", this.isRound(unit.side));
  }

  /** The second side's counters have round corners, so that the sides differ in more than colour. */
  private isRound(side?: string | null): boolean {
    return Object.keys(this.sheet.sides)[1] === side;
  }

  private badges(names: string[]): HTMLElement {
    return el(
      "span.badges",
      {},
      names.map((name) => badge(this.sheet, name)),
    );
  }

  counter(node: HTMLElement, units: [Unit, ...Unit[]], symbols: Symbols, width: number): void {
    const [[top], pip] = [units, width < PIP_UNDER_PX];
    if (node.dataset.hex !== String(top.at)) node.dataset.hex = String(top.at);
    const shown = units.map((u) => [
      u.id,
      u.name,
      u.strength,
      u.seen,
      ...(pip ? [] : [u.symbol, u.badges, u.formation]),
    ]);
    keep(node, [shown, this.sheet.sides[top.side]?.colour, top.colour, top.short, width], () => {
      this.card(node, top);
      node.style.setProperty("--size", `${width}px`);
      node.style.setProperty("--height", `${2 * counterSize(width).down}px`);
      node.style.setProperty("--tint", this.tintOf(top));
      node.classList.toggle("sl-pip", pip);
      node.dataset.depth = String(Math.min(units.length, 3));
      node.dataset.units = units.map((unit) => unit.id).join(" ");
      const told = (unit: Unit) =>
        unit.seen
          ? `${unit.name}, ${unit.about ?? `last seen at ${unit.seen} ${unit.date}`}`
          : `${unit.name} (${unit.strength})`;
      node.title = units.map(told).join("\n");
      if (pip) return null;
      const symbol = symbolNode(symbols, top.symbol);
      if (top.seen) return [symbol, el("b.designation", {}, top.seen.replace(/^(\D)\D* /, "$1"))];
      const strength = width >= STRENGTH_FROM_PX && units.reduce((sum, unit) => sum + unit.strength, 0);
      const badges = Object.keys(this.sheet.badges).filter((name) =>
        units.some((u) => u.badges.includes(name)),
      );
      return [
        symbol,
        strength ? el("b.strength", { "data-digits": String(strength).length }, strength) : null,
        top.short && el("b.designation", { "data-letters": top.short.length }, top.short),
        // More would hide a small counter's symbol.
        this.badges(width < STRENGTH_FROM_PX ? badges.slice(0, 1) : badges),
      ];
    });
  }

  plate(node: HTMLElement, name: Name, units: [Unit, ...Unit[]], symbols: Symbols): void {
    const [{ font, lines, across, down }, arm] = [this.lettering(name), armOf(units)];
    const strength = units.reduce((sum, unit) => sum + unit.strength, 0);
    // A badge speaks for the formation once it is true of half its units.
    const has = (badge: string) =>
      2 * units.filter((unit) => unit.badges.includes(badge)).length >= units.length;
    const colour = units.every((unit) => unit.colour === arm.colour) ? arm.colour : undefined;
    const badges = Object.keys(this.sheet.badges).filter(has).slice(0, 1);
    node.dataset.hex = String(units[0].at);
    const size = arm.banner
      ? (arm.about ?? "")
      : `${units.length} unit${units.length > 1 ? "s" : ""}, strength ${strength}`;
    node.title = [name.text, size].filter(Boolean).join(": ");
    keep(node, [lines, font, arm.symbol, badges, colour, this.sheet.sides[arm.side]?.colour], () => {
      this.card(node, arm, colour ?? "");
      node.classList.add("sl-plate");
      node.dataset[arm.banner ? "units" : "formation"] = arm.banner ? arm.id : name.text;
      node.style.font = font;
      node.style.setProperty("--size", `${2 * across - 3}px`);
      node.style.setProperty("--height", `${2 * down - 3}px`);
      const symbol = symbolNode(symbols, arm.symbol);
      // A formation is not the size of the unit whose symbol it borrows.
      symbol.classList.toggle("sl-sizeless", !arm.banner && units.length > 1);
      return [symbol, el("span.name", {}, lines), this.badges(badges)];
    });
  }

  label(node: HTMLElement, name: Name): void {
    const { font, spacing, lines } = this.lettering(name);
    const colour =
      this.sheet.labelStyles[name.kind]?.colour ?? this.sheet.sides[name.side ?? ""]?.colour ?? "";
    keep(node, [lines, font, colour], () => {
      Object.assign(node.style, { font, letterSpacing: `${spacing}px` });
      node.style.setProperty("--side", colour);
      if (name.group) node.style.setProperty("--tint", this.tintOf(name.group.units[0]));
      node.dataset.kind = name.kind;
      node.classList.toggle("sl-round", name.kind === "army" && this.isRound(name.side));
      return lines.join("\n");
    });
  }
}
