// The printed map, and the overlays on it.
import { bytes } from "./geometry.js";
import { SANS, polyline } from "./pen.js";
import { shortened } from "./pieces/heads.ts";
import { clamp, signSize } from "./pieces/scales.ts";

const OUTLINES_KEPT = 60;
const SCAN_TILES = 16;
const NUMBERS_FROM_PX = 40;

export class Printer {
  constructor(sheet, geometry, onImage) {
    Object.assign(this, { sheet, geometry, onImage, outlines: new Map() });
    this.board = geometry.outline(() => true);
    this.contours = sheet.lines.filter(({ style }) => style === "contour").map((line) => this.line(line));
    this.prepare(sheet);
  }

  prepare({ terrain, terrainNames, lines, image, contours }) {
    if (image !== undefined) this.image = image && Object.assign(new Image(), { onload: this.onImage, src: image });
    if (contours) this.contours = [this.line({ style: "contour", paths: contours })];
    if (terrain || terrainNames) {
      this.terrain = bytes(this.sheet.terrain);
      this.washes = this.sheet.terrainNames.map((name, code) => [name, this.geometry.outline((cell) => this.terrain[cell] === code)]);
    }
    if (lines || contours) this.lines = [...this.contours, ...this.sheet.lines.filter(({ style }) => style !== "contour").map((line) => this.line(line))];
  }

  line({ style, paths }) {
    const path = new Path2D();
    for (const flat of paths) {
      const points = [];
      for (let i = 0; i < flat.length; i += 2) points.push(this.geometry.project(flat[i], flat[i + 1]));
      polyline(path, points, style === "contour" || style.startsWith("river"));
    }
    return [style, path];
  }

  layUnder(underlay) {
    this.scan = this.loading = null;
    if (!underlay) return;
    const image = (this.loading = Object.assign(new Image(), { src: underlay.image }));
    image.onload = () => {
      if (image !== this.loading) return;
      this.scan = this.warped(image, underlay.extent);
      this.onImage();
    };
  }

  // The scan lies on the board's plane, which the web map bends a little. Small tiles follow the bend.
  warped(image, [west, south, east, north]) {
    const scale = image.width / 1000;
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: Math.ceil(this.geometry.height * scale) });
    const c = canvas.getContext("2d");
    const [w, h] = [image.width / SCAN_TILES, image.height / SCAN_TILES];
    const at = (i, j) => this.geometry.project(west + ((east - west) * i) / SCAN_TILES, north - ((north - south) * j) / SCAN_TILES).map((n) => n * scale);
    for (let i = 0; i < SCAN_TILES; i++) {
      for (let j = 0; j < SCAN_TILES; j++) {
        const [[x, y], [xi, yi], [xj, yj]] = [at(i, j), at(i + 1, j), at(i, j + 1)];
        c.setTransform((xi - x) / w, (yi - y) / w, (xj - x) / h, (yj - y) / h, x, y);
        c.drawImage(image, i * w, j * h, w + 2, h + 2, 0, 0, w + 2, h + 2);
      }
    }
    return canvas;
  }

  ground(pen, overTiles, scanOpacity) {
    const { context: c, hexPx } = pen;
    pen.inWorld();
    if (!overTiles) pen.paint(this.board, { fill: this.sheet.paper }, null, 1);
    c.save();
    c.clip(this.board);
    if (this.image?.complete && !overTiles) c.drawImage(this.image, 0, 0, 1000, this.geometry.height);
    if (this.scan) {
      c.globalAlpha = scanOpacity;
      c.drawImage(this.scan, 0, 0, 1000, this.geometry.height);
      c.globalAlpha = 1;
    }
    for (const [name, path] of this.washes) pen.shape(path, name);
    const cells = hexPx >= 7 ? this.cellsShown(pen) : [];
    const grid = new Path2D();
    for (const cell of cells) polyline(grid, [0, 1, 2, 3].map((k) => this.geometry.corner(cell, k)));
    pen.shape(grid, "grid");
    c.restore();
  }

  // Lines and signs are printed over the overlays, which would dull them. `cuts` are points where a bridge is down.
  ink(pen, cuts) {
    const { context: c, hexPx } = pen;
    const cells = hexPx >= 7 ? this.cellsShown(pen) : [];
    pen.inWorld();
    c.save();
    c.clip(this.board);
    for (const [style, path] of this.lines) pen.shape(path, style, null, clamp(hexPx / 22, 0.7, 1.3));
    c.restore();
    pen.inWorld();
    pen.paint(this.board, { stroke: "#4a4034", width: 1.4 }, null, 1 / pen.scale);
    for (const cell of cells) {
      const name = this.sheet.terrainNames[this.terrain[cell]];
      pen.sign(this.onScreen(pen, cell), `${name} sign`, clamp(hexPx * 0.45, 8, 26));
    }
    for (const { style, point, angle, from_px } of this.sheet.signs) {
      if (hexPx < (from_px ?? 0)) continue;
      const world = this.geometry.project(...point);
      if (!pen.shows(pen.toScreen(world))) continue;
      // A bridge lies across a hexside, and belongs to neither hex.
      const down = style === "bridge" && cuts.some(([x, y]) => Math.hypot(x - point[0], y - point[1]) < 0.3 * this.geometry.km);
      pen.sign(pen.toScreen(world), down ? "broken bridge" : style, clamp(hexPx * 0.55, 9, 20), { angle, at: angle === undefined ? this.geometry.cellAt(...world) : null });
    }
    for (const { style, at, side } of this.sheet.sites) {
      if (!this.sheet.pinned[style]) pen.sign(this.onScreen(pen, at), style, clamp(hexPx * 0.7, 9, 40), { side, at });
    }
    if (hexPx >= NUMBERS_FROM_PX && this.sheet.mode !== "lesson") this.numbers(pen, cells);
  }

  onScreen(pen, cell) {
    return pen.toScreen(this.geometry.centre(cell));
  }

  cellsShown(pen) {
    const cells = [];
    for (let cell = 0; cell < this.geometry.size; cell++) if (pen.shows(this.onScreen(pen, cell), pen.hexPx)) cells.push(cell);
    return cells;
  }

  numbers(pen, cells) {
    pen.place(0, 0, 1);
    const font = `${clamp(pen.hexPx / 7, 8, 10)}px ${SANS}`;
    Object.assign(pen.context, { font, fillStyle: "#6b5b4578", textAlign: "center", textBaseline: "top" });
    for (const cell of cells) {
      const [x, y] = this.onScreen(pen, cell);
      pen.context.fillText(this.geometry.label(cell), x, y - pen.hexPx * 0.45);
    }
  }

  overlays(pen, shapes) {
    if (this.outlines.size > OUTLINES_KEPT) this.outlines.clear();
    for (const shape of shapes) {
      if (shape.mask !== undefined) {
        if (!this.outlines.has(shape.mask)) this.outlines.set(shape.mask, this.trace(shape.mask));
        pen.shape(this.outlines.get(shape.mask), shape.style, shape.side);
      } else if (shape.courses) {
        pen.lines(shape.courses.map((line) => line.map((xy) => this.geometry.project(...xy))), shape.style, shape.side);
      } else if (shape.paths) {
        const onRail = this.sheet.styles[shape.style]?.[0].on_rail;
        const point = (cell) => {
          const rail = onRail && this.sheet.railPoints[cell];
          return rail ? this.geometry.project(...rail) : this.geometry.centre(cell);
        };
        const short = (i) => (shape.short?.[i] ? this.geometry.hexWorld : 0);
        pen.lines(shape.paths.map((cells, i) => shortened(cells.map(point), short(i))), shape.style, shape.side);
      } else {
        pen.sign(this.onScreen(pen, shape.at), shape.style, signSize(pen.hexPx), shape);
      }
    }
  }

  trace(mask) {
    const bits = bytes(mask);
    return this.geometry.outline((cell) => (bits[cell >> 3] >> (7 - (cell & 7))) & 1);
  }
}
