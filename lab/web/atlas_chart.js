// What the atlas's map shows with no connection: countries, a graticule, the layers and the hexes to come.
const CHART_INKS = {
  water: "#8fb8d0", coast: "#3f7fb0", rivers: "#3f7fb0", forest: "#8fae76", marsh: "#8fb8a8", hill: "#c9a878", dunes: "#e0c880", town: "#9a5a48",
  roads: "#b0703a", rail: "#2f2a24", borders: "#a0407a", escarpments: "#7a5a30", bridges: "#2f2a24", places: "#2f2a24",
};
const GRATICULE_STEPS = [30, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005];
const SMALLEST_HEX_PIXELS = 7;

// Web Mercator, with the world a unit square.
function unitSquare(lon, lat) {
  const sine = Math.sin((Math.max(-85, Math.min(85, lat)) * Math.PI) / 180);
  return [lon / 360 + 0.5, 0.5 - Math.log((1 + sine) / (1 - sine)) / (4 * Math.PI)];
}

// A path holds single-precision numbers, so its points are kept relative to its first.
export function compileSketch(outlines) {
  const origin = unitSquare(...(outlines[0]?.[3][0] ?? [0, 0]));
  const sketch = { origin, points: [], lines: new Path2D(), areas: new Path2D() };
  for (const [, dimension, name, rings] of outlines) {
    for (const ring of rings) {
      if (dimension === 0) sketch.points.push([ring[0], ring[1], name]);
      const path = [null, sketch.lines, sketch.areas][dimension];
      for (let i = 0; path && i < ring.length; i += 2) {
        const [x, y] = unitSquare(ring[i], ring[i + 1]);
        path[i ? "lineTo" : "moveTo"](x - origin[0], y - origin[1]);
      }
    }
  }
  return sketch;
}

export function paintChart(canvas, map, { world, layers, tiled, bounds, size, regions, outlines }) {
  const { x: width, y: height } = map.getSize();
  const ratio = window.devicePixelRatio || 1;
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  pen.lineJoin = "round";
  const scale = 256 * 2 ** map.getZoom();
  const corner = map.getPixelBounds().min;
  const at = (lon, lat) => unitSquare(lon, lat).map((v, i) => v * scale - (i ? corner.y : corner.x));
  const taken = [];

  function placed(sketch, part) {
    const path = new Path2D();
    const [x, y] = sketch.origin;
    path.addPath(sketch[part], new DOMMatrix([scale, 0, 0, scale, x * scale - corner.x, y * scale - corner.y]));
    return path;
  }

  function stroke(path, colour, lineWidth, dash = []) {
    Object.assign(pen, { strokeStyle: colour, lineWidth }).setLineDash(dash);
    pen.stroke(path);
    pen.setLineDash([]);
  }

  function label(text, x, y, font, colour, centred = false) {
    pen.font = font;
    const wide = pen.measureText(text).width;
    const left = centred ? x - wide / 2 : x;
    if (left < 0 || left + wide > width || y < 8 || y > height) return;
    if (taken.some(([l, r, t]) => left < r + 8 && left + wide > l - 8 && Math.abs(y - t) < 15)) return;
    taken.push([left, left + wide, y]);
    Object.assign(pen, { strokeStyle: "#fbf8efd0", lineWidth: 3, fillStyle: colour });
    pen.strokeText(text, left, y);
    pen.fillText(text, left, y);
  }

  function frame([west, south, east, north]) {
    const path = new Path2D();
    const [[left, top], [right, bottom]] = [at(west, north), at(east, south)];
    path.rect(left - 1, top - 1, right - left + 2, bottom - top + 2);
    return path;
  }

  function graticule() {
    const view = map.getBounds();
    const step = GRATICULE_STEPS.findLast((s) => (s / 360) * scale > 75) ?? 60;
    const ticks = (low, high) => Array.from({ length: Math.max(0, Math.ceil((high - low) / step)) }, (_, i) => (Math.ceil(low / step) + i) * step);
    const text = (value, letters) => `${+Math.abs(value).toFixed(3)}°${Math.abs(value) < 1e-9 ? "" : letters[+(value < 0)]}`;
    const path = new Path2D();
    const names = [];
    for (const lon of ticks(Math.max(-180, view.getWest()), Math.min(180, view.getEast()))) {
      const [x] = at(lon, 0);
      path.rect(x, -2, 0, height + 4);
      names.push([text(lon, "EW"), x + 3, height - 5]);
    }
    for (const lat of ticks(Math.max(-84, view.getSouth()), Math.min(84, view.getNorth()))) {
      const [, y] = at(0, lat);
      path.rect(-2, y, width + 4, 0);
      names.push([text(lat, "NS"), 3, y - 3]);
    }
    stroke(path, "#2f2a241c", 1);
    return names;
  }

  // Evenly over the box: near enough to judge the hex size by.
  function hexes() {
    const [[left, top], [right, bottom]] = [at(bounds[0], bounds[3]), at(bounds[2], bounds[1])];
    const [pitch, tall] = [(right - left) / Math.max(1, size.cols - 1), (bottom - top) / Math.max(1, size.rows - 1)];
    if (tall < SMALLEST_HEX_PIXELS) return;
    const path = new Path2D();
    for (let col = Math.max(0, Math.floor(-left / pitch)); col < size.cols && left + (col - 1) * pitch < width; col++) {
      for (let row = Math.max(-1, Math.floor(-top / tall) - 1); row <= size.rows && top + (row - 1) * tall < height; row++) {
        const [x, y] = [left + col * pitch, top + (row + (col % 2) / 2) * tall];
        path.moveTo(x - (pitch * 2) / 3, y);
        for (const [dx, dy] of [[-1, -1], [1, -1], [2, 0]]) path.lineTo(x + (dx * pitch) / 3, y + (dy * tall) / 2);
      }
    }
    pen.save();
    pen.clip(frame(bounds));
    stroke(path, "#2f2a2430", 0.7);
    pen.restore();
  }

  if (world && !tiled) {
    const land = placed(world, "areas");
    pen.fillStyle = "#f3eddb";
    pen.fill(land);
    stroke(land, "#b9ad92", 0.8);
  }
  const degrees = graticule();
  const ink = (role) => CHART_INKS[role] ?? (role[0] === "#" ? role : role ? "#6f6556" : "#b9ad92");
  for (const { sketch, role } of layers) {
    pen.fillStyle = `${ink(role)}b0`;
    pen.fill(placed(sketch, "areas"));
  }
  if (bounds && size.cols) hexes();
  for (const { sketch, role } of layers) stroke(placed(sketch, "lines"), ink(role), role === "rail" || role === "rivers" ? 1.4 : 0.9, role ? [] : [3, 3]);
  for (const [, , box] of regions) stroke(frame(box), "#8a5a00", 1, [5, 3]);
  for (const [, box] of outlines) stroke(frame(box), "#6f6556", 1, [2, 3]);

  const small = "10px system-ui, sans-serif";
  for (const [text, x, y] of degrees) label(text, x, y, small, "#6f6556");
  for (const [title, box] of [...regions.map(([, title, box]) => [title, box]).reverse(), ...outlines]) {
    const [x, y] = at(box[0], box[3]);
    if (x < width) label(title, Math.min(x, width - 150), y - 6, `600 ${small}`, "#8a5a00");
  }
  for (const { sketch, role } of layers) {
    for (const [lon, lat, name] of sketch.points) {
      const [x, y] = at(lon, lat);
      pen.fillStyle = ink(role);
      pen.fillRect(x - 1.2, y - 1.2, 2.4, 2.4);
      if (name && role === "places" && map.getZoom() >= 4.5) label(name, x + 4, y + 3, small, "#2f2a24");
    }
  }
  for (const [lon, lat, name] of tiled ? [] : (world?.points.slice(0, 2 ** (map.getZoom() + 3.5)) ?? [])) {
    label(name, ...at(lon, lat), "italic 11px Georgia, serif", "#8d8270", true);
  }
}
