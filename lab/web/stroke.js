// Drawing on the map. While a tool with a gesture is in hand, the left button draws and the right one pans.
import { previewer } from "./directives/preview.ts";
import { polyline } from "./pen.js";

const AXIAL_STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];

// Hexes by axial coordinates, which also run past the board's edge. A corner is the three hexes round it.
function lattice(geometry) {
  const world = ([q, r]) => geometry.project(geometry.x0 + (q * geometry.km * Math.sqrt(3)) / 2, geometry.y0 - (r + q / 2) * geometry.km);
  const middle = (hexes) => world([0, 1].map((axis) => hexes.reduce((sum, hex) => sum + hex[axis], 0) / hexes.length));
  const around = ([q, r]) => AXIAL_STEPS.map(([dq, dr]) => [q + dq, r + dr]);
  const away = (hexes, [x, y]) => Math.hypot(middle(hexes)[0] - x, middle(hexes)[1] - y);
  return {
    middle,
    away,
    around,
    nearest: (options, point) => options.reduce((a, b) => (away(b, point) < away(a, point) ? b : a)),
    axial: (cell) => [Math.floor(cell / geometry.rows), (cell % geometry.rows) - (Math.floor(cell / geometry.rows) >> 1)],
    cell: ([q, r]) => (q >= 0 && q < geometry.cols && r + (q >> 1) >= 0 && r + (q >> 1) < geometry.rows ? q * geometry.rows + r + (q >> 1) : null),
  };
}

// A stroke is a list of stops: single hexes, corners or, for a click on a hexside, the pair on its two sides.
function firstStop(grid, gesture, cell, point) {
  const hex = grid.axial(cell);
  const ring = grid.around(hex);
  if (gesture === "sides") return grid.nearest(ring.map((n, k) => [hex, n, ring[(k + 1) % 6]]), point);
  return gesture === "edge" ? grid.nearest(ring.map((n) => [hex, n]), point) : [hex];
}

function nextStops(grid, stop) {
  if (stop.length === 1) return grid.around(stop[0]).map((hex) => [hex]);
  // Along the side between two of a corner's hexes lies the corner that they share with the third's mirror image.
  return stop.map((c, i) => {
    const [a, b] = stop.filter((_, j) => j !== i);
    return [a, b, [a[0] + b[0] - c[0], a[1] + b[1] - c[1]]];
  });
}

export function followStrokes(root, table, send, signal) {
  const container = table.map.getContainer();
  const listen = (target, type, handler) => target.addEventListener(type, handler, { signal, capture: true });
  const grid = lattice(table.geometry);
  const tool = () => table.frame?.tool ?? {};
  const same = (a, b) => b && grid.away(a, grid.middle(b)) < table.geometry.hexWorld / 10;
  let [stops, panning, lastEnd, inked] = [null, null, null, false];

  function extend(point) {
    while (tool().gesture !== "edge") {
      const next = grid.nearest(nextStops(grid, stops.at(-1)), point);
      // The slack keeps a trembling hand from adding spurs.
      if (grid.away(next, point) > grid.away(stops.at(-1), point) - table.geometry.hexWorld * 0.08) break;
      if (tool().gesture !== "brush" && same(next, stops.at(-2))) stops.pop();
      else stops.push(next);
    }
  }

  const cellsOf = (hexes) => hexes.map(([hex]) => grid.cell(hex)).filter((cell) => cell !== null);
  const preview = previewer(send, cellsOf);

  function sketch(shown) {
    const pen = table.pen("sketch");
    inked = Boolean(shown);
    if (tool().previews) preview(shown);
    if (!shown) return;
    const { gesture, reach } = tool();
    const points = shown.map((stop) => pen.toScreen(grid.middle(stop)));
    const width = gesture === "brush" ? pen.hexPx * (2 * reach + 0.9) : shown.length > 1 ? (tool().previews ? 1.5 : 5) : 11;
    pen.paint(polyline(new Path2D(), [...points, points.at(-1).map((n) => n + 0.01)]), { stroke: "#1b6fd0", alpha: gesture === "brush" ? 0.28 : 0.75, width }, null, 1);
  }

  function stopUnder(event) {
    const cell = container.contains(event.target) ? table.cellUnder(event) : null;
    return cell === null ? null : firstStop(grid, tool().gesture, cell, table.worldUnder(event));
  }

  listen(root, "pointerdown", (event) => {
    if (!tool().gesture || !container.contains(event.target)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    container.focus({ preventScroll: true });
    const stop = stopUnder(event);
    if (event.button !== 0 || !stop) panning = [event.clientX, event.clientY];
    // Shift goes on in a straight line from the end of the last stroke.
    else stops = [event.shiftKey && tool().gesture !== "edge" && lastEnd?.length === stop.length ? lastEnd : stop];
    if (stops) extend(table.worldUnder(event));
    sketch(stops);
  });
  for (const type of ["mousedown", "touchstart", "contextmenu"]) {
    listen(root, type, (event) => {
      if (!tool().gesture || !container.contains(event.target)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
  }

  listen(window, "pointermove", (event) => {
    if (panning) {
      table.map.panBy([panning[0] - event.clientX, panning[1] - event.clientY], { animate: false });
      panning = [event.clientX, event.clientY];
    } else if (stops) {
      extend(table.worldUnder(event));
      sketch(stops);
    } else if (tool().gesture) {
      const stop = stopUnder(event);
      sketch(stop && [stop]);
    }
  });

  function finish(event) {
    if (stops && event.type === "pointerup") {
      const onBoard = (cells) => cells.every((cell) => cell !== null);
      const pairs = { 1: [], 2: stops, 3: stops.slice(1) }[stops[0].length].map((stop) => stop.slice(0, 2).map(grid.cell));
      const cells = stops[0].length === 1 ? cellsOf(stops) : [];
      send(tool().previews ? { do: "draw", cells } : { do: "stroke", cells, sides: pairs.filter(onBoard) });
      lastEnd = stops.at(-1);
    } else if (stops) sketch(null);
    stops = panning = null;
  }
  listen(window, "pointerup", finish);
  listen(window, "pointercancel", finish);

  return {
    node: "",
    update(frame) {
      root.classList.toggle("sl-drawing", Boolean(tool().gesture));
      // Esc in the middle of a drag.
      if (!tool().gesture) stops = null;
      if (!stops && inked && !tool().previews) sketch(null);
    },
    remove: () => root.classList.remove("sl-drawing"),
  };
}
