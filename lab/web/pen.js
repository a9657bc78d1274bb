// Paints the styles of lab/draw/styles.py on a canvas. It knows nothing of Leaflet.
import { arrowhead } from "./pieces/heads.ts";

export const SANS = 'system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';
const LETTERED_FROM_PX = 14;
const NEUTRAL = "#8b8478";

export function polyline(path, points, smooth = false) {
  path.moveTo(...points[0]);
  for (let i = 1; i < points.length; i++) {
    const [[x, y], next] = [points[i], points[i + 1]];
    if (smooth && next) path.quadraticCurveTo(x, y, (x + next[0]) / 2, (y + next[1]) / 2);
    else path.lineTo(x, y);
  }
  return path;
}

const SLACK_PX = 1.5;
let probe = null;

// Whether a sign, as painted, lies on a point.
export function covers(sheet, { x, y, style, size }, [px, py]) {
  if (Math.abs(px - x) > size || Math.abs(py - y) > size) return false;
  probe ??= document.createElement("canvas").getContext("2d");
  return (sheet.styles[style] ?? []).some((pass) => {
    const pixel = 20 / size / (pass.scale ?? 1);
    const [shape, u, v] = [(pass.shape ??= new Path2D(pass.path)), (px - x) * pixel, (py - y) * pixel];
    Object.assign(probe, { lineWidth: (pass.width ?? 0) + 2 * SLACK_PX * pixel, lineJoin: "round", lineCap: "round" });
    return (pass.fill && probe.isPointInPath(shape, u, v)) || probe.isPointInStroke(shape, u, v);
  });
}

export class Pen {
  // A world point (x, y) lies at (x * scale + left, y * scale + top) on the canvas, in CSS pixels.
  constructor(canvas, sheet, { width, height, scale, left, top, hexPx }) {
    Object.assign(this, { sheet, width, height, scale, left, top, hexPx, signs: [] });
    this.ratio = window.devicePixelRatio || 1;
    const [w, h] = [Math.round(width * this.ratio), Math.round(height * this.ratio)];
    if (canvas.width !== w || canvas.height !== h) Object.assign(canvas, { width: w, height: h });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    this.context = canvas.getContext("2d");
    this.place(0, 0, 1);
    this.context.clearRect(0, 0, width, height);
  }

  place(x, y, scale, angle = 0) {
    const r = this.ratio;
    this.context.setTransform(r * scale, 0, 0, r * scale, r * x, r * y);
    if (angle) this.context.rotate(angle);
  }

  copy(canvas) {
    this.context.resetTransform();
    this.context.drawImage(canvas, 0, 0);
  }

  inWorld() {
    this.place(this.left, this.top, this.scale);
  }

  toScreen([x, y]) {
    return [x * this.scale + this.left, y * this.scale + this.top];
  }

  shows([x, y], margin = 40) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  passes(style) {
    return (this.sheet.styles[style] ?? []).filter((pass) => this.hexPx >= (pass.from_px ?? 0) && this.hexPx < (pass.to_px ?? Infinity));
  }

  colour(name, side) {
    return name === "side" ? (this.sheet.sides[side]?.colour ?? NEUTRAL) : name;
  }

  // `pixel` is the length of a pixel in the path's own units.
  paint(path, pass, side, pixel) {
    const c = this.context;
    c.globalAlpha = pass.alpha ?? 1;
    if (pass.fill) {
      const colour = this.colour(pass.fill, side);
      c.fillStyle = pass.hatch ? this.hatch(colour, pass.hatch, pixel) : colour;
      c.fill(path, "evenodd");
    }
    if (pass.stroke) {
      Object.assign(c, { lineJoin: pass.inside || pass.width < 1.5 ? "bevel" : "round", lineCap: pass.butt ? "butt" : "round", lineWidth: pass.width * pixel });
      c.strokeStyle = this.colour(pass.stroke, side);
      c.setLineDash((pass.dash ?? []).map((length) => length * pixel));
      c.save();
      if (pass.inside) c.clip(path, "evenodd");
      c.stroke(path);
      c.restore();
    }
    c.globalAlpha = 1;
  }

  hatch(colour, angle, pixel) {
    const tile = Object.assign(document.createElement("canvas"), { width: 5, height: 5 });
    Object.assign(tile.getContext("2d"), { fillStyle: colour }).fillRect(0, 0, 1, 5);
    const pattern = this.context.createPattern(tile, "repeat");
    pattern.setTransform(new DOMMatrix().scale(pixel).rotate(angle));
    return pattern;
  }

  shape(path, style, side, weight = 1) {
    this.inWorld();
    for (const pass of this.passes(style)) this.paint(path, pass, side, weight / this.scale);
  }

  lines(paths, style, side) {
    for (const pass of this.passes(style)) {
      const [path, heads] = [new Path2D(), new Path2D()];
      for (const points of paths.map((world) => world.map((point) => this.toScreen(point)))) {
        polyline(path, points, pass.smooth);
        if (pass.arrow && points.length > 1) polyline(heads, arrowhead(points, pass.arrow)).closePath();
      }
      this.place(0, 0, 1);
      this.paint(path, pass, side, 1);
      if (pass.arrow) this.paint(heads, { fill: pass.stroke }, side, 1);
    }
  }

  // A sign `size` pixels across, at a point of the canvas. One that is `at` a hex can be clicked.
  sign([x, y], style, size, { side, angle, share, text, at = null } = {}) {
    if (!this.shows([x, y])) return;
    if (at !== null && this.passes(style).length) this.signs.push({ x, y, style, size, at });
    this.place(x, y, size / 20, angle);
    for (const pass of this.passes(style)) {
      if (pass.scale) this.place(x, y, (size / 20) * pass.scale, angle);
      this.paint((pass.shape ??= new Path2D(pass.path)), pass, side, 1);
      if (!pass.dial) continue;
      const dial = new Path2D();
      dial.arc(0, 0, 8.2, -Math.PI / 2, Math.PI * (2 * (share ?? 0) - 0.5));
      this.paint(dial, { stroke: pass.dial, width: 3.4, butt: true }, side, 1);
    }
    if (!text || size < LETTERED_FROM_PX) return;
    const font = `700 ${text.length > 2 ? 8.5 : 11}px ${SANS}`;
    Object.assign(this.context, { font, fillStyle: "#2f2a24", textAlign: "center", textBaseline: "middle" });
    this.context.fillText(text, 0, 0.6);
  }
}
