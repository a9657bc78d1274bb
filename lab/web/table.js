// The map table: lays the printed map, the overlays and the counters on Leaflet.
import { el } from "./dom.js";
import { scaleBar } from "./flat/scale_bar.ts";
import { Geometry } from "./geometry.js";
import { Pen, covers } from "./pen.js";
import { framing } from "./pieces/camera.ts";
import { GLIDE_MS, sliding } from "./pieces/glide.ts";
import { stoppingShort } from "./pieces/heads.ts";
import { Pieces } from "./pieces/pieces.ts";
import { drawPins } from "./pins.js";
import { Printer } from "./printer.js";

// The canvases reach this far past the edges, so that a short drag shows no blank.
const MARGIN_PX = 64;
const GLIDE_FROM_MS = 70;
const SUPPLY_STYLES = ["supplied", "reach", "hinterland", "live", "dead"];
// A lesson's fronts and arrows are its subject, so no road or river is printed across them.
const OVER_STYLES = ["front", "advance", "record"];
const WEB_PX = 256;

export class Table {
  constructor(map, sheet) {
    Object.assign(this, { map, sheet, frame: null, signs: {} });
    this.geometry = new Geometry(sheet);
    this.printer = new Printer(sheet, this.geometry, () => this.redraw());
    // Users' own ipyleaflet layers lie at 400: above the ground and the overlays, below the counters.
    this.panes = { ground: 250, supply: 290, under: 300, graphics: 320, ink: 350, over: 360, sketch: 380, labels: 600, counters: 610, heads: 615, pins: 620, fan: 630 };
    for (const [name, level] of Object.entries(this.panes)) {
      const node = el(level > 400 ? "div.pane" : "canvas.pane", { "data-layer": name });
      node.style.zIndex = level;
      this.panes[name] = map.getPane("mapPane").appendChild(node);
    }
    this.scaleBar = map.getContainer().matches(".sl-flat") ? scaleBar() : null;
    this.counters = new Pieces(this);
    this.onMove = () => {
      const corner = map.containerPointToLayerPoint([0, 0]);
      if (this.corner && corner.distanceTo(this.corner) > MARGIN_PX) this.redraw();
    };
    map.on("move", this.onMove).on("moveend resize viewreset", this.redraw, this);
  }

  remove() {
    this.counters.remove();
    this.map.off("move", this.onMove).off("moveend resize viewreset", this.redraw, this);
    for (const node of Object.values(this.panes)) {
      // JupyterLab keeps a closed lab's nodes, and a canvas holds its pixels for as long as it has a size.
      if (node instanceof HTMLCanvasElement) node.width = node.height = 0;
      node.remove();
    }
    this.frame = null;
  }

  get scale() {
    return this.geometry.unit * WEB_PX * 2 ** this.map.getZoom();
  }

  get hexPx() {
    return this.geometry.hexWorld * this.scale;
  }

  latLng(world) {
    return this.map.unproject(this.geometry.toWeb(...world).map((n) => n * WEB_PX), 0);
  }

  // Where the board's corner lies among Leaflet's layers. Leaflet's own conversion rounds to a pixel.
  origin() {
    const [x, y] = this.geometry.toWeb(0, 0).map((n) => n * WEB_PX * 2 ** this.map.getZoom());
    const shift = this.map.getPixelOrigin();
    return [x - shift.x, y - shift.y];
  }

  cellUnder(event) {
    return this.geometry.cellAt(...this.worldUnder(event));
  }

  // What is drawn on top at a point of the screen: its hex, and the counter or the style of sign, if it is one.
  // Much is drawn beside its own hex, or is larger than it.
  targetUnder(event) {
    const signOn = (name) => {
      const { x, y } = this.panes[name].getBoundingClientRect();
      return this.signs[name]?.findLast((sign) => covers(this.sheet, sign, [event.clientX - x, event.clientY - y]));
    };
    const top = document.elementsFromPoint(event.clientX, event.clientY).find((node) => this.map.getContainer().contains(node) && !node.closest(".sl-held"));
    if (!top) return { at: null };
    const piece = top.closest(".sl-counter, .sl-marker");
    const pin = piece?.matches(".sl-fanned") ? undefined : signOn("pins");
    const corner = this.panes.labels.getBoundingClientRect();
    const name = this.counters.nameAt(event.clientX - corner.x, event.clientY - corner.y);
    const counter = piece?.matches(".sl-counter") && (!pin || pin.at === piece.units[0].at) ? piece : null;
    const sign = pin ?? piece?.units[0] ?? (Number.isInteger(name?.at) ? name : null) ?? signOn("ink") ?? signOn("under");
    return { at: sign ? sign.at : this.cellUnder(event), counter, pin: pin?.style };
  }

  worldUnder(event) {
    const { x, y } = this.map.project(this.map.mouseEventToLatLng(event), 0);
    return this.geometry.fromWeb(x / WEB_PX, y / WEB_PX);
  }

  fit(cells, mostHexPx = 44) {
    const corners = cells.length ? cells.map((cell) => this.geometry.centre(cell)) : [[0, 0], [1000, this.geometry.height]];
    const closest = Math.log2(mostHexPx / (this.geometry.hexWorld * this.geometry.unit * WEB_PX));
    const padding = cells.length ? [26, 44] : [6, 6];
    this.map.fitBounds(corners.map((world) => this.latLng(world)), { padding, maxZoom: closest, animate: false });
  }

  focus(cells, { hexPx = 44, clear = {} } = {}) {
    this.map.invalidateSize({ animate: false });
    const [{ x, y }, { hexWorld }] = [this.map.getSize(), this.geometry];
    const corners = framing(cells.map((cell) => this.geometry.centre(cell)), [x, y], clear, 1.2 * hexWorld, hexPx / hexWorld);
    this.map.fitBounds(corners.map((world) => this.latLng(world)), { padding: [0, 0], animate: false });
  }

  screenPoint(cell) {
    const [{ x, y }, box] = [this.map.latLngToContainerPoint(this.latLng(this.geometry.centre(cell))), this.map.getContainer().getBoundingClientRect()];
    return [box.x + x, box.y + y];
  }

  counterOf(id) {
    return [...this.counters.nodes.values()].find((node) => node.matches(".sl-counter[data-units]") && node.units.some((unit) => unit.id === id));
  }

  spotlight(cells) {
    this.counters.lit = cells && new Set(cells);
    this.drawCounters();
  }

  reveal(cell) {
    const where = this.latLng(this.geometry.centre(cell));
    const [{ x, y }, size] = [this.map.latLngToContainerPoint(where), this.map.getSize()];
    if (Math.min(x, y, size.x - x, size.y - y) < 40) this.map.panTo(where);
  }

  // A camera is two opposite corners on the web map.
  frameBox(corners) {
    this.map.fitBounds(corners.map((corner) => this.latLng(this.geometry.fromWeb(...corner))), { padding: [0, 0], animate: false });
  }

  corners() {
    const { left, top, right, bottom } = this.map.getContainer().getBoundingClientRect();
    return [[left, bottom], [right, top]].map(([clientX, clientY]) => this.geometry.toWeb(...this.worldUnder({ clientX, clientY })));
  }

  pen(name) {
    const [x, y] = this.origin();
    const [left, top] = [this.corner.x - MARGIN_PX, this.corner.y - MARGIN_PX];
    const size = this.map.getSize();
    this.panes[name].style.transform = `translate(${left}px, ${top}px)`;
    const pen = new Pen(this.panes[name], this.sheet, {
      width: size.x + 2 * MARGIN_PX,
      height: size.y + 2 * MARGIN_PX,
      scale: this.scale,
      left: x - left,
      top: y - top,
      hexPx: this.hexPx,
    });
    this.signs[name] = pen.signs;
    return pen;
  }

  redraw() {
    if (!this.frame) return;
    this.corner = this.map.containerPointToLayerPoint([0, 0]);
    this.printer.ground(this.pen("ground"), Boolean(this.frame.tiles.name), this.frame.opacity);
    this.scaleBar?.show(this.hexPx / this.geometry.km);
    this.counters.reset();
    [this.drawn, this.stale] = [{}, false];
    this.drawOverlays();
    // Counters glide when they march, and jump when the map does.
    this.panes.counters.classList.add("sl-still");
    this.drawCounters();
    this.panes.counters.getBoundingClientRect();
    this.panes.counters.classList.remove("sl-still");
    this.onRedraw?.();
  }

  // The editor has changed some parts of the sheet.
  reprint(parts) {
    Object.assign(this.sheet, parts);
    this.printer.prepare(parts);
    this.stale = true;
  }

  show(frame, changed) {
    this.frame = frame;
    // Gliding hides the gaps between slow frames. Between quick ones it only costs time.
    const now = performance.now();
    const quick = now - this.shownAt < GLIDE_FROM_MS;
    const hurried = quick && frame.status.time > this.shownTime && !changed.controls && !changed.selected && !changed.curtain;
    this.panes.counters.classList.toggle("sl-still", quick);
    [this.shownAt, this.shownTime] = [now, frame.status.time];
    if (changed.underlay) this.printer.layUnder(frame.underlay);
    const before = this.step;
    this.step = frame.lesson && { index: frame.lesson.index, counters: frame.counters, activity: frame.activity };
    const glides = before && before.index !== frame.lesson.index && !matchMedia("(prefers-reduced-motion)").matches;
    if (glides) this.slide = { from: before.activity, began: now };
    if (changed.tiles || changed.underlay || changed.opacity || this.stale) this.redraw();
    else {
      const moved = changed.overlays || changed.activity || changed.counters || changed.markers || changed.ghosts;
      if (moved || changed.pointing) this.drawOverlays();
      if (moved || changed.selected || changed.controls || changed.places || changed.yours) this.drawCounters(hurried);
    }
    if (glides) {
      this.counters.glideFrom(before.counters);
      this.slideOn(this.slide);
    }
  }

  slideOn(slide) {
    if (!this.frame || slide !== this.slide) return;
    if (performance.now() - slide.began >= GLIDE_MS) this.slide = null;
    this.drawOverlays();
    requestAnimationFrame(() => this.slideOn(slide));
  }

  drawOverlays() {
    const { overlays, activity, pointing, counters, markers, ghosts } = this.frame;
    const occupied = new Set([...counters, ...markers].filter((unit) => !unit.banner).map((unit) => unit.at));
    const moving = this.slide ? sliding(this.slide.from, activity, (performance.now() - this.slide.began) / GLIDE_MS) : activity;
    const arrowed = (shape) => (this.sheet.styles[shape.style]?.some((pass) => pass.arrow) ? stoppingShort(shape, occupied) : shape);
    this.counters.shapes = [...overlays, ...(ghosts?.shapes ?? []), ...moving].map(arrowed);
    // Names do not make way for what only follows the pointer.
    const shapes = [...this.counters.shapes, ...pointing.shapes.map((shape) => ({ ...arrowed(shape), passing: true }))];
    const cuts = shapes.filter(({ style, point }) => style === "cut" && point).map(({ point }) => point);
    if (String(cuts) !== this.drawn.ink) this.printer.ink(this.pen("ink"), cuts);
    this.drawn.ink = String(cuts);
    const isPin = (shape) => shape.style in this.sheet.pinned;
    const flat = shapes.filter((shape) => !isPin(shape));
    // Supply is the dearest to paint and changes least, so it has a canvas to itself.
    const layerOf = ({ style }) => (SUPPLY_STYLES.includes(style) ? "supply" : OVER_STYLES.includes(style) ? "over" : "under");
    for (const layer of ["supply", "under", "over"]) {
      const group = flat.filter((shape) => layerOf(shape) === layer);
      const drawn = JSON.stringify(group);
      // An empty canvas would still be blended into every frame.
      this.panes[layer].hidden = !group.length;
      if (drawn === this.drawn[layer]) continue;
      this.drawn[layer] = drawn;
      const pen = this.pen(layer);
      // For the same reason, supply is painted on a copy of the ground, which then stands in for it.
      if (layer === "supply") this.panes.ground.hidden = group.length > 0;
      if (layer === "supply" && group.length) pen.copy(this.panes.ground);
      this.printer.overlays(pen, group);
    }
    const pins = [...this.sheet.sites, ...shapes].filter(isPin);
    this.signs.pins = drawPins(this.panes.pins, this.sheet, pins, this.counters.placer(), this.hexPx, occupied);
  }

  drawCounters(hurried = false) {
    if (this.frame && this.corner) this.counters.draw(this.frame, this.corner, hurried);
  }

  // Takes a cell to its point among Leaflet's layers.
  placer() {
    const [origin, scale] = [this.origin(), this.scale];
    return (cell) => this.geometry.centre(cell).map((n, axis) => n * scale + origin[axis]);
  }
}
