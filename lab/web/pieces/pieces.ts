// All that lies on the printed map as elements: counters, formations' plates, names and the fan of a stack.
import { el, keep } from "../dom.js";
import type { Point, Table } from "../table.js";
import { arrange, type Name, type Placed } from "./arrange.ts";
import { type CounterNode, Faces, type Symbols } from "./faces.ts";
import { FAN_COUNTER_PX, Fan, fanOut } from "./fan.ts";
import { EASING, GLIDE_MS } from "./glide.ts";
import { type Shape, tipOf } from "./heads.ts";
import { showKinds } from "./key.ts";
import { arrowNames, avoidedBy, frontOf, headsOf, type Place, placeNames, planePlacer } from "./names.ts";
import { Panels } from "./panels.ts";
import { scaleOf } from "./scales.ts";
import { type Box, Boxes, boxRound, overlaps } from "./space.ts";
import { type Stack, stacksOf, type Unit } from "./stacks.ts";
import { leaderOf, type Stroke, Strokes } from "./strokes.ts";

export interface PiecesFrame {
  counters: Unit[];
  markers: Unit[];
  symbols: Symbols;
  selected: string[];
  controls: { side: string; watching?: boolean; editing?: boolean };
  ghosts: { counters: Unit[]; symbols: Symbols } | null;
  places?: Place[];
  /** In a class, the ids of a commander's own troops. */
  yours?: string[];
}

const LEADER_INK = "#4a4034";
// So much of a large arrowhead is drawn over a counter that it runs under.
const TIP_PX = 11;
const NAMES_LAG_MS = 200;

const paleOf = (frame: PiecesFrame) => [...frame.markers, ...(frame.ghosts?.counters ?? [])];

// Reading a style back from the browser is slow.
const transforms = new WeakMap<HTMLElement, string>();

function moveTo(node: HTMLElement, x: number, y: number, angle = 0): void {
  const transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)${angle ? ` rotate(${angle.toFixed(3)}rad)` : ""}`;
  if (transforms.get(node) === transform) return;
  transforms.set(node, transform);
  node.style.transform = transform;
}

export class Pieces {
  readonly nodes = new Map<string, CounterNode>();
  /** The counter that is being dragged. */
  held: HTMLElement | null = null;
  /** The shapes that have names or arrowheads: those of the frame, and the directives. */
  shapes: Shape[] = [];
  graphics: Shape[] = [];
  /** With these, all that is in other hexes fades. */
  lit: Set<number | null> | null = null;
  placed = new Map<string, Placed>();
  /** The part of the legend that depends on the counters. */
  readonly key = el("div");
  private readonly labels = new Map<string, HTMLElement>();
  private readonly life = new AbortController();
  private readonly faces: Faces;
  private readonly fan: Fan;
  private readonly panels: Panels;
  private readonly leaders: Strokes;
  private readonly heads: Strokes;
  /** The place names for the present camera. */
  private places: { own?: Place[]; names: Name[] } | null = null;
  private hexPx = 0;
  private namedAt = 0;
  private catchingUp?: number;

  constructor(private readonly table: Table) {
    const [container, again] = [table.map.getContainer(), () => table.drawCounters()];
    this.faces = new Faces(table.sheet);
    this.fan = new Fan(container, again, this.life.signal);
    this.panels = new Panels(container, again, this.life.signal);
    this.leaders = new Strokes(table.panes.labels);
    this.heads = new Strokes(table.panes.heads);
    table.panes.fan.append(this.fan.card);
    container.addEventListener("pointerover", ({ target }) => this.showKin(target), {
      signal: this.life.signal,
    });
  }

  remove(): void {
    this.life.abort();
    clearTimeout(this.catchingUp);
  }

  /** The camera has moved, or the sheet has changed. */
  reset(): void {
    this.panels.measure();
    this.places = null;
    if (this.hexPx !== this.table.hexPx) this.placed = new Map();
    this.hexPx = this.table.hexPx;
  }

  /** Pointing at a formation's plate picks out its blocks. */
  private showKin(target: EventTarget | null): void {
    const plate = target instanceof Element ? target.closest<CounterNode>(".sl-plate") : null;
    const kin = new Set(plate?.formation ? plate.units.map(({ id }) => id) : []);
    for (const node of this.nodes.values())
      node.classList.toggle("sl-kin", node !== plate && node.units.some(({ id }) => kin.has(id)));
  }

  /** The next drawing after it is let go puts it back on its hex. */
  drag(node: HTMLElement, x: number, y: number): void {
    node.classList.add("sl-held");
    moveTo(node, x, y);
  }

  putBack(inTray: HTMLElement): void {
    moveTo(inTray, 0, 0);
  }

  /** For the tray. */
  dress(node: HTMLElement, { units }: Pick<Stack, "units">, symbols: Symbols, width: number): void {
    this.faces.counter(node, units, symbols, width);
  }

  /** The name at a point of Leaflet's layers. */
  nameAt(x: number, y: number): Placed | undefined {
    return [...this.placed.values()].find(({ spot }) => overlaps(spot, { x, y, across: 0, down: 0 }));
  }

  /** Takes a counter or a sign to its point among Leaflet's layers. */
  placer(): (unit: Pick<Unit, "point" | "at">) => Point {
    const [onPlane, onHex] = [planePlacer(this.table), this.table.placer()];
    return ({ point, at }) => (point ? onPlane(point) : onHex(at ?? 0));
  }

  /** `hurried` says that the clock is running so fast that names need not follow every frame. */
  draw(frame: PiecesFrame, corner: { x: number; y: number }, hurried = false): void {
    const { table } = this;
    const [{ hexPx }, size] = [table, table.map.getSize()];
    const view = { x: corner.x + size.x / 2, y: corner.y + size.y / 2, across: size.x / 2, down: size.y / 2 };
    const chosen = new Set(frame.selected);
    const stacks = stacksOf(frame.counters, paleOf(frame), chosen, this.placer(), hexPx);
    clearTimeout(this.catchingUp);
    if (hurried && performance.now() - this.namedAt < NAMES_LAG_MS)
      this.catchingUp = window.setTimeout(() => table.drawCounters(), NAMES_LAG_MS);
    else this.drawNames(frame, stacks, chosen, view);
    table.panes.counters.dataset.scale = scaleOf(hexPx);
    this.drawCounters(frame, stacks, chosen, view);
    for (const pin of table.panes.pins.children)
      pin.classList.toggle("sl-unlit", this.lit?.has(Number(pin.getAttribute("data-hex"))) === false);
  }

  private drawNames(frame: PiecesFrame, stacks: Stack[], chosen: Set<string>, view: Box): void {
    const { table, faces } = this;
    const [{ hexPx, sheet }, place] = [table, this.placer()];
    const corner = { x: view.x - view.across, y: view.y - view.down };
    this.namedAt = performance.now();
    const shapes = [...this.shapes, ...this.graphics];
    const heads = headsOf(table, shapes);
    const pins = (table.signs.pins ?? []).filter(({ passing }) => !passing);
    faces.fit(hexPx, 2 * view.across);
    if (!this.places || this.places.own !== frame.places)
      this.places = { own: frame.places, names: placeNames(table, frame.places ?? []) };

    const scene = {
      view,
      hexPx,
      boardPx2: table.geometry.size * 0.866 * hexPx ** 2,
      counters: frame.counters,
      stacks,
      banners: [...frame.counters, ...paleOf(frame)]
        .filter((unit) => unit.banner)
        .map((unit) => ({ unit, point: place(unit), front: frontOf(table, shapes, unit.id) })),
      chosen,
      obstacles: [
        ...heads.map(({ points }) => boxRound(points)),
        ...pins.map(({ x, y, size }) => ({ x, y, across: size * 0.56, down: size * 0.56 })),
        ...this.panels.boxes.map((box) => ({ ...box, x: box.x + corner.x, y: box.y + corner.y })),
      ],
      avoided: avoidedBy(table, shapes, view),
      places: this.places.names,
      arrows: arrowNames(table, shapes),
    };
    this.placed = arrange(scene, (name) => faces.lettering(name), this.placed);
    this.drawLabels();
    showKinds(this.key, frame);

    const colourOf = (side?: string | null) => sheet.sides[side ?? ""]?.colour ?? LEADER_INK;
    const cover = new Boxes(view);
    for (const stack of stacks) cover.add(stack);
    this.heads.draw(
      heads
        .map((head) => (head.open ? { ...head, points: tipOf(head.points, TIP_PX) } : head))
        .filter(({ points }) => !this.lit && cover.touch(boxRound(points)))
        .flatMap(({ points, side, open }) =>
          (open ? ["barbs-halo", "barbs"] : ["head"]).map((look) => ({
            points,
            look,
            colour: colourOf(side),
          })),
        ),
    );
    this.leaders.draw(
      [...this.placed.values()].flatMap((name): Stroke[] => {
        const points = leaderOf(name);
        return points
          ? [{ points, look: name.kind === "plate" ? "staff" : "leader", colour: colourOf(name.side) }]
          : [];
      }),
    );
  }

  private drawCounters(frame: PiecesFrame, stacks: Stack[], chosen: Set<string>, view: Box): void {
    const [{ controls }, yours] = [frame, new Set(frame.yours)];
    const [symbols, unused] = [{ ...frame.symbols, ...frame.ghosts?.symbols }, new Set(this.nodes.keys())];
    const show = (
      key: string,
      units: Stack["units"],
      { x, y }: Box,
      selected: boolean,
      pane = this.table.panes.counters,
    ) => {
      const [top] = units;
      const node =
        this.nodes.get(key) ??
        Object.assign(pane.appendChild(el(top.seen ? "div.marker" : "div.counter")), { units });
      this.nodes.set(key, node);
      unused.delete(key);
      node.units = units;
      const commands = controls.editing || [top.side, "umpire"].includes(controls.side);
      node.classList.toggle("sl-selected", selected && !top.seen);
      node.classList.toggle("sl-own", Boolean(!top.seen && !controls.watching && commands));
      node.classList.toggle(
        "sl-yours",
        units.some((unit) => unit.yours || yours.has(unit.id)),
      );
      node.classList.toggle("sl-unlit", this.lit !== null && !this.lit.has(top.at));
      if (node !== this.held) moveTo(node, x, y);
      return node as CounterNode;
    };

    for (const stack of stacks) {
      const [top] = stack.units;
      const node = show(stack.key, stack.units, stack, chosen.has(top.id));
      if (top.late) node.dataset.late = top.late;
      else delete node.dataset.late;
      this.faces.counter(node, stack.units, symbols, 2 * stack.across);
    }
    for (const name of this.placed.values()) {
      if (name.kind !== "plate" || !name.group) continue;
      const { units, formation } = name.group;
      const node = show(
        name.key,
        units,
        name.spot,
        units.every((unit) => chosen.has(unit.id)),
      );
      node.formation = formation;
      this.faces.plate(node, name, units, symbols);
    }

    const [open, { card }] = [this.fan.among(stacks), this.fan];
    card.hidden = !open;
    if (open) {
      const units = open.units.toSorted((a, b) => a.id.localeCompare(b.id, undefined, { numeric: true }));
      const { card: box, cells } = fanOut(open, units.length, view);
      keep(
        card,
        units.map((unit) => unit.name),
        () => units.map((unit) => el("span", {}, unit.name)),
      );
      card.style.width = `${2 * box.across}px`;
      moveTo(card, box.x - box.across, box.y - box.down);
      for (const [i, unit] of units.entries()) {
        const [key, cell = box] = [`fan/${unit.id}`, cells[i]];
        const fresh = !this.nodes.has(key);
        const node = show(
          key,
          [unit],
          { ...cell, y: cell.y - 16 },
          chosen.has(unit.id),
          this.table.panes.fan,
        );
        node.classList.add("sl-fanned");
        this.faces.counter(node, [unit], symbols, FAN_COUNTER_PX);
        // The stack is the one place where the unit stands.
        delete node.dataset.units;
        node.dataset.unit = unit.id;
        if (fresh)
          node.animate({ translate: [`${open.x - cell.x}px ${open.y - cell.y + 16}px`, "0 0"] }, 120);
      }
    }
    for (const key of unused) {
      const node = this.nodes.get(key);
      if (node === this.held) continue;
      node?.remove();
      this.nodes.delete(key);
    }
  }

  private drawLabels(): void {
    for (const [key, node] of this.labels) {
      if (this.placed.has(key)) continue;
      node.remove();
      this.labels.delete(key);
    }
    for (const [key, name] of this.placed) {
      if (name.kind === "plate") continue;
      const tag = name.kind === "arrow" ? "span.label.graphic-label" : "span.label";
      const node = this.labels.get(key) ?? this.table.panes.labels.appendChild(el(tag));
      this.labels.set(key, node);
      this.faces.label(node, name);
      node.classList.toggle(
        "sl-unlit",
        this.lit !== null && (name.kind === "unit" ? !this.lit.has(name.at ?? null) : Boolean(name.side)),
      );
      moveTo(node, name.spot.x, name.spot.y, name.spot.angle);
    }
  }

  /** Brings each counter to its place from where it stood `before`. Names wait until they have come. */
  glideFrom(before: Unit[]): void {
    const place = this.placer();
    for (const node of this.nodes.values()) {
      const [unit] = node.units;
      const was = before.find(({ id, at }) => id === unit?.id && at !== null);
      const [[x0, y0] = [0, 0], [x, y] = [0, 0]] = unit && was ? [place(was), place(unit)] : [];
      const way = was ? { translate: [`${x0 - x}px ${y0 - y}px`, "0 0"] } : { opacity: [0, 1] };
      node.animate(way, { duration: GLIDE_MS, easing: EASING });
    }
    for (const late of this.table.panes.labels.querySelectorAll(".sl-strokes, .sl-graphic-label"))
      late.animate({ opacity: [0, 0, 0, 1] }, GLIDE_MS);
  }
}
