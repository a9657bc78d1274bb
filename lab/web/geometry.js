// Hexes on the web map. "World" units are web-map positions from the board's corner, 1000 across the board.

const ROOT3 = Math.sqrt(3);
// Corner k and corner k + 1 bound the side toward neighbour k, clockwise from north.
const CORNERS = [120, 60, 0, -60, -120, 180].map((a) => [Math.cos((a * Math.PI) / 180), Math.sin((a * Math.PI) / 180)]);
const STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];

export function bytes(base64) {
  return Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
}

export class Geometry {
  constructor(sheet) {
    Object.assign(this, sheet.grid);
    this.size = this.cols * this.rows;
    this.extent = sheet.extent;
    this.box = sheet.box;
    this.unit = (this.box[2] - this.box[0]) / 1000;
    this.height = (this.box[3] - this.box[1]) / this.unit;
    this.lattice = sheet.lattice.map((row) => row.map(([x, y]) => this.fromWeb(x, y)));
    this.digits = Math.max(2, String(Math.max(this.cols, this.rows) - 1).length);
    this.hexWorld = (1000 * this.km) / (this.extent[2] - this.extent[0]);
    this.centres = new Float32Array(2 * this.size);
    for (let cell = 0; cell < this.size; cell++) this.centres.set(this.project(...this.plane(cell)), 2 * cell);
  }

  fromWeb(x, y) {
    return [(x - this.box[0]) / this.unit, (y - this.box[1]) / this.unit];
  }

  toWeb(x, y) {
    return [this.box[0] + x * this.unit, this.box[1] + y * this.unit];
  }

  project(x, y) {
    const [west, south, east, north] = this.extent;
    const last = this.lattice.length - 1;
    const u = ((x - west) / (east - west)) * last;
    const v = ((north - y) / (north - south)) * last;
    const i = Math.min(last - 1, Math.max(0, Math.floor(u)));
    const j = Math.min(last - 1, Math.max(0, Math.floor(v)));
    const [s, t, top, bottom] = [u - i, v - j, this.lattice[j], this.lattice[j + 1]];
    const mix = (k) => (top[i][k] * (1 - s) + top[i + 1][k] * s) * (1 - t) + (bottom[i][k] * (1 - s) + bottom[i + 1][k] * s) * t;
    return [mix(0), mix(1)];
  }

  plane(cell) {
    const col = Math.floor(cell / this.rows);
    return [this.x0 + (col * this.km * ROOT3) / 2, this.y0 - ((cell % this.rows) + (col % 2) / 2) * this.km];
  }

  centre(cell) {
    return [this.centres[2 * cell], this.centres[2 * cell + 1]];
  }

  corner(cell, k) {
    const [x, y] = this.plane(cell);
    const [dx, dy] = CORNERS[k % 6];
    return this.project(x + (dx * this.km) / ROOT3, y + (dy * this.km) / ROOT3);
  }

  neighbour(cell, k) {
    const from = Math.floor(cell / this.rows);
    const col = from + STEPS[k][0];
    const row = (cell % this.rows) - (from >> 1) + STEPS[k][1] + (col >> 1);
    return col >= 0 && col < this.cols && row >= 0 && row < this.rows ? col * this.rows + row : -1;
  }

  label(cell) {
    return [Math.floor(cell / this.rows), cell % this.rows].map((n) => String(n).padStart(this.digits, "0")).join("");
  }

  // The cell under a world point, or null: walk downhill from the middle of the board.
  cellAt(x, y) {
    const away = (cell) => Math.hypot(this.centres[2 * cell] - x, this.centres[2 * cell + 1] - y);
    let cell = (this.cols >> 1) * this.rows + (this.rows >> 1);
    for (;;) {
      const around = STEPS.map((_, k) => this.neighbour(cell, k)).filter((n) => n >= 0);
      const best = around.reduce((a, b) => (away(b) < away(a) ? b : a), cell);
      if (best === cell) break;
      cell = best;
    }
    const [[cx, cy], [kx, ky]] = [this.centre(cell), this.corner(cell, 0)];
    return away(cell) <= 1.02 * Math.hypot(kx - cx, ky - cy) ? cell : null;
  }

  // The rings round the cells for which inside(cell) holds. Holes come out by even-odd filling.
  outline(inside) {
    const path = new Path2D();
    const done = new Uint8Array(this.size);
    const within = (cell) => cell >= 0 && inside(cell);
    for (let start = 0; start < this.size; start++) {
      // Every ring has a northern side, so it is enough to start from those.
      if (done[start] || !inside(start) || within(this.neighbour(start, 0))) continue;
      let [cell, k] = [start, 0];
      path.moveTo(...this.corner(cell, 0));
      do {
        if (k === 0) done[cell] = 1;
        path.lineTo(...this.corner(cell, k + 1));
        const next = this.neighbour(cell, (k + 1) % 6);
        [cell, k] = within(next) ? [next, (k + 5) % 6] : [cell, (k + 1) % 6];
      } while (cell !== start || k !== 0);
      path.closePath();
    }
    return path;
  }
}
