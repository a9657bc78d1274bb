// Made by `npm run build`. Do not edit.

// lab/web/connection/connection.ts
var BUSY_MS = 500;
var STALLED_MS = 6e3;
var REPEATABLE = ["seek", "engagement", "go", "undo", "redo", "overlay", "pause"];
var UNANSWERED = ["painted", "point", "sketch"];
var Connection = class {
  transport;
  display;
  signal;
  sheet = null;
  painting = Promise.resolve();
  newestSerial = 0;
  resolvingTurn = false;
  wait = "none";
  waitTimers = [];
  /** The connection lasts until `signal` aborts. */
  constructor(transport, display2, signal2) {
    this.transport = transport;
    this.display = display2;
    this.signal = signal2;
  }
  start() {
    const stopListening = this.transport.listen(this.receive);
    this.signal.addEventListener("abort", () => {
      stopListening();
      this.stopWaiting();
    });
    this.send({ do: "ready" });
  }
  send = (message, buffers) => {
    if (this.signal.aborted || this.isSlip(message)) return;
    if (this.resolvesTurn(message)) this.resolvingTurn = true;
    if (!UNANSWERED.includes(message.do)) this.startWaiting();
    this.transport.send(message, buffers);
  };
  resolvesTurn(message) {
    return message.do === "step" && Object.keys(this.sheet?.phases ?? {}).length > 0;
  }
  isSlip(message) {
    if (this.resolvesTurn(message)) return this.resolvingTurn || this.display.inDoubleClick();
    if (message.do === "go" && "by" in message) return this.wait !== "none";
    return message.do !== "step" && !REPEATABLE.includes(message.do) && this.display.inDoubleClick();
  }
  receive = (message, buffers = []) => {
    this.stopWaiting();
    if ("download" in message) {
      this.display.download(message.download, buffers);
    } else if ("sheet" in message) {
      this.inOrder(() => this.open(message.sheet));
    } else {
      this.newestSerial = message.serial;
      this.inOrder(() => this.paint(message.frame, message.serial));
    }
  };
  inOrder(work) {
    this.painting = this.painting.then(() => this.signal.aborted ? void 0 : work()).catch((error) => this.display.showFault(error));
  }
  open(sheet) {
    this.sheet = sheet;
    this.display.open(sheet, this.send);
  }
  // The host sends only a few frames past the last that was answered, so a slow page is never buried.
  async paint(frame, serial) {
    if (!this.sheet) return;
    this.resolvingTurn = false;
    await this.display.paint(frame);
    const nextAnswers = serial < this.newestSerial && serial % 2 === 1;
    try {
      if (!nextAnswers) this.send({ do: "painted", serial });
    } catch {
    }
  }
  startWaiting() {
    if (this.waitTimers.length) return;
    this.waitTimers = [
      setTimeout(() => this.setWait("busy"), BUSY_MS),
      setTimeout(() => this.setWait("stalled"), STALLED_MS)
    ];
  }
  stopWaiting() {
    for (const timer of this.waitTimers.splice(0)) clearTimeout(timer);
    this.setWait("none");
  }
  setWait(wait) {
    this.wait = wait;
    this.display.showWait(wait);
  }
};

// lab/web/dom.js
function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.className = classes.map((c) => `sl-${c}`).join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== null && value !== void 0 && value !== false) node.setAttribute(key, value);
  }
  node.append(...children.flat(3).filter((child) => child || child === 0));
  return node;
}
function button(label, onclick, attributes = {}) {
  return el("button.button", { type: "button", onclick, ...attributes }, label);
}
function fullScreenButton(root2) {
  return button("Full screen", () => document.fullscreenElement ? document.exitFullscreen() : root2.requestFullscreen());
}
function setPressed(node, on) {
  if (node.getAttribute("aria-pressed") !== String(Boolean(on))) node.setAttribute("aria-pressed", Boolean(on));
}
function checkbox(label, onchange, attributes = {}) {
  const input = el("input", { type: "checkbox", onchange: () => onchange(input.checked), ...attributes });
  return { input, node: el("label.check", {}, input, label) };
}
function select(options2, value, onchange, attributes = {}) {
  const items = options2.map(([key, label]) => el("option", { value: key }, label));
  const node = el("select", { onchange: () => onchange(node.value), ...attributes }, items);
  node.value = value;
  return node;
}
function factList(facts) {
  return el("div.facts", {}, facts.flatMap(([label, text]) => [el("span.term", {}, label), el("span", {}, text)]));
}
function keep(node, data, build) {
  const key = JSON.stringify(data);
  if (node.shown === key) return;
  node.shown = key;
  node.replaceChildren(...[build()].flat().filter(Boolean));
}
function svgUrl(svg3) {
  return `url("data:image/svg+xml,${encodeURIComponent(svg3)}")`;
}

// lab/web/flat/panning.ts
var DRAG_PX = 3;
var KEY_PX = 80;
var KEY_PANS = {
  ArrowLeft: [-KEY_PX, 0],
  ArrowRight: [KEY_PX, 0],
  ArrowUp: [0, -KEY_PX],
  ArrowDown: [0, KEY_PX]
};
function followDrags(map2) {
  let enabled = true;
  let drag = null;
  function end() {
    if (drag?.moved) map2.panBy([0, 0]);
    drag = null;
  }
  map2.getContainer().addEventListener("pointerdown", ({ button: button2, isPrimary, pointerId, clientX, clientY }) => {
    if (enabled && isPrimary && button2 === 0)
      drag = { id: pointerId, last: [clientX, clientY], moved: false };
  });
  window.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (drag?.id !== pointerId) return;
    const by = [clientX - drag.last[0], clientY - drag.last[1]];
    if (!drag.moved && Math.hypot(...by) <= DRAG_PX) return;
    drag = { id: pointerId, last: [clientX, clientY], moved: true };
    map2.slideBy(by);
  });
  window.addEventListener("pointerup", end);
  window.addEventListener("pointercancel", end);
  return {
    enable() {
      enabled = true;
    },
    disable() {
      enabled = false;
      end();
    }
  };
}
function followArrows(map2) {
  const container = map2.getContainer();
  container.tabIndex = 0;
  container.addEventListener("keydown", (event) => {
    const by = KEY_PANS[event.key];
    if (!by) return;
    event.preventDefault();
    map2.panBy(by);
  });
}

// lab/web/flat_map.js
function point(x, y) {
  return { x, y, distanceTo: (other) => Math.hypot(x - other.x, y - other.y) };
}
var FlatMap = class {
  constructor(container) {
    Object.assign(this, { container, zoom: 9, centre: [128, 128], slid: [0, 0], redraws: /* @__PURE__ */ new Map(), slides: /* @__PURE__ */ new Set() });
    this.pane = container.appendChild(document.createElement("div"));
    container.classList.add("sl-flat");
    this.dragging = followDrags(this);
    container.addEventListener("wheel", (event) => {
      event.preventDefault();
      const [under, by] = [this.mouseEventToLatLng(event), -Math.sign(event.deltaY) / 2];
      this.setView(this.centre.map((n, i) => under[i] + (n - under[i]) / 2 ** by), this.zoom + by);
    });
    new ResizeObserver(() => this.panBy([0, 0])).observe(container);
  }
  on(events, handler, owner) {
    if (events.includes("moveend")) this.redraws.set(handler, owner);
    if (events.split(" ").includes("move")) this.slides.add(handler);
    return this;
  }
  off(_events, handler) {
    this.redraws.delete(handler);
    this.slides.delete(handler);
    return this;
  }
  setView(centre, zoom = this.zoom) {
    Object.assign(this, { centre, zoom: Math.min(20, Math.max(2, zoom)), slid: [0, 0], size: null });
    this.pane.style.transform = "translate(0px, 0px)";
    for (const [handler, owner] of this.redraws) handler.call(owner);
  }
  slideBy(pixels) {
    this.slid = this.slid.map((n, i) => n + pixels[i]);
    this.pane.style.transform = `translate(${this.slid[0]}px, ${this.slid[1]}px)`;
    for (const handler of this.slides) handler();
  }
  getContainer = () => this.container;
  getPane = () => this.pane;
  getZoom = () => this.zoom;
  // Kept, as Leaflet keeps it: measuring makes the browser lay the page out in the middle of a frame.
  getSize = () => this.size ??= point(this.container.clientWidth, this.container.clientHeight);
  containerPointToLayerPoint = ([x, y]) => point(x - this.slid[0], y - this.slid[1]);
  unproject = (xy) => xy;
  project = ([x, y]) => point(x, y);
  invalidateSize = () => this.size = null;
  zoomIn = () => this.setView(this.centre, this.zoom + 0.5);
  zoomOut = () => this.setView(this.centre, this.zoom - 0.5);
  panTo = (centre) => this.setView(centre);
  panBy = (pixels) => this.setView(this.centre.map((n, i) => n + (pixels[i] - this.slid[i]) / 2 ** this.zoom));
  getPixelOrigin() {
    const [{ x, y }, scale] = [this.getSize(), 2 ** this.zoom];
    return point(this.centre[0] * scale - x / 2, this.centre[1] * scale - y / 2);
  }
  latLngToContainerPoint([x, y]) {
    const origin = this.getPixelOrigin();
    return point(x * 2 ** this.zoom - origin.x + this.slid[0], y * 2 ** this.zoom - origin.y + this.slid[1]);
  }
  mouseEventToLayerPoint(event) {
    const box = this.container.getBoundingClientRect();
    return this.containerPointToLayerPoint([event.clientX - box.left, event.clientY - box.top]);
  }
  mouseEventToLatLng(event) {
    const [{ x, y }, origin] = [this.mouseEventToLayerPoint(event), this.getPixelOrigin()];
    return [x + origin.x, y + origin.y].map((n) => n / 2 ** this.zoom);
  }
  fitBounds(corners, { padding, maxZoom = 20 }) {
    this.invalidateSize();
    const [size, spans] = [this.getSize(), [0, 1].map((i) => corners.map((corner) => corner[i]))];
    const [low, high] = [spans.map((s) => Math.min(...s)), spans.map((s) => Math.max(...s))];
    const zooms = [size.x, size.y].map((pixels, i) => Math.log2((pixels - 2 * padding[i]) / (high[i] - low[i])));
    this.setView([0, 1].map((i) => (low[i] + high[i]) / 2), Math.min(maxZoom, ...zooms));
  }
};

// lab/web/atlas/leaflet.ts
var leaflet = () => window.L;

// lab/web/atlas/pictures.ts
function scanPictures(map2, send) {
  const urls = /* @__PURE__ */ new Map();
  const laid = /* @__PURE__ */ new Map();
  const range = { type: "range", min: 0, max: 1, step: 0.05, value: 0.55, oninput: fade };
  const slider = el("input", range);
  const node = el("label.atlas-fade", { hidden: "" }, "Scan", slider);
  function fade() {
    for (const picture of laid.values()) picture.setOpacity(slider.valueAsNumber);
  }
  function update({ pictures: pictures2, previews, tying }) {
    const wanted = [...previews.map(([name]) => name), ...tying ? [tying.picture] : []];
    const stale = [...urls.keys()].filter((name) => !wanted.includes(name));
    for (const name of stale) {
      laid.get(name)?.remove();
      laid.delete(name);
      urls.delete(name);
    }
    for (const [name, url] of Object.entries(pictures2)) urls.set(name, url);
    if (stale.length || Object.keys(pictures2).length || wanted.some((name) => !urls.has(name))) {
      send({ to: "dialog", do: "have_pictures", pictures: [...urls.keys()] });
    }
    for (const [name, [west, south, east, north]] of previews) {
      const url = urls.get(name);
      if (!url || laid.has(name)) continue;
      const picture = leaflet().imageOverlay(
        url,
        [
          [south, west],
          [north, east]
        ],
        { alt: "The scan" }
      );
      laid.set(name, picture.addTo(map2));
    }
    node.hidden = !previews.length;
    fade();
  }
  return { node, url: (name) => urls.get(name), update };
}

// lab/web/atlas/scan_status.ts
function distance(km) {
  return km < 0.9995 ? `${Math.round(km * 1e3)} m` : `${km.toFixed(km < 10 ? 1 : 0)} km`;
}
function fitText({ isPlaced, fault: fault2, points, errorKm }) {
  if (!points.length) return "";
  if (!isPlaced) return fault2 || "One more point will place it.";
  const error = errorKm === null ? "Add another to see the error." : `Error: ${distance(errorKm)}.`;
  return `Tied by ${points.length} points. ${error}`;
}
function scanStatus(scan, tie) {
  const text = fitText(scan) || scan.fault.replace(/: west, south.*/, ".");
  return [text && el("p.note", {}, text), button("Tie by points\u2026", tie)];
}

// lab/web/atlas/tie.ts
var EXPLANATION = "A point's error is how far from it the other points would put it. Spread them widely.";
function pin(map2, at, label, kind = "") {
  const look = { className: `sl-tie-pin ${kind}`, html: `<b>${label}</b>`, iconSize: [14, 14] };
  return leaflet().marker(at, { icon: leaflet().divIcon(look), interactive: false, keyboard: false }).addTo(map2);
}
function doubted({ errorsKm, suspect }, hexKm) {
  return errorsKm.some((km) => km > hexKm / 2) ? suspect : null;
}
function tiePanel(map2, pictures2, send) {
  const holder = el("div.tie-sheet", { role: "img", "aria-label": "The scan, to click on" });
  const [hint, fit, list] = [el("p.tie-hint"), el("p.tie-fit", { role: "status" }), el("div.tie-list")];
  const field5 = (name) => el("input", { "aria-label": name, placeholder: name });
  const [lon, lat] = [field5("Longitude"), field5("Latitude")];
  const typed = el("div.atlas-row.tie-typed", {}, "Or type it:", lon, lat, button("Add", addTyped));
  const done = button(
    "Done",
    () => data?.tying && send({ to: "dialog", do: "tie", key: data.tying.key, on: false })
  );
  const foot = el("div.tie-foot", {}, fit, list, el("p.note", {}, EXPLANATION));
  const node = el("div.tie", { hidden: "" }, el("div.tie-head", {}, hint, typed, done), holder, foot);
  let data;
  let sheet;
  let pins = [];
  const resizes = new ResizeObserver(() => sheet?.invalidateSize({ animate: false }));
  let half = {};
  function take(more) {
    if (!data?.tying) return;
    half = { ...half, ...more };
    if (half.pixel && half.place) {
      send({ to: "dialog", do: "add_point", key: data.tying.key, pixel: half.pixel, place: half.place });
      half = {};
    }
    show();
  }
  function addTyped() {
    if (!(lon.value.trim() && lat.value.trim())) return;
    take({ place: [lon.value, lat.value] });
    lon.value = lat.value = "";
  }
  function open(url, [width, height]) {
    const options2 = { minZoom: -8, maxZoom: 3, zoomSnap: 0.25, attributionControl: false };
    const still = { zoomAnimation: false, doubleClickZoom: false };
    const opened = leaflet().map(holder, { crs: leaflet().CRS.Simple, ...options2, ...still });
    const box = [
      [-height, 0],
      [0, width]
    ];
    leaflet().imageOverlay(url, box).addTo(opened);
    resizes.observe(holder);
    opened.fitBounds(box, { animate: false });
    opened.on("click", ({ latlng: { lat: y, lng: x } }) => {
      if (x >= 0 && x <= width && y <= 0 && y >= -height) take({ pixel: [x, -y] });
    });
    return opened;
  }
  function row2([, , east, north], index, scan) {
    const km = scan.errorsKm[index];
    const isDoubted = data && index === doubted(scan, data.hexKm);
    const drop = () => data?.tying && send({ to: "dialog", do: "remove_point", key: data.tying.key, index });
    return el(
      isDoubted ? "span.tie-point.tie-doubted" : "span.tie-point",
      { title: `${east.toFixed(4)}, ${north.toFixed(4)}` },
      el("b", {}, index + 1),
      km !== void 0 && distance(km) + (isDoubted ? ": check it" : ""),
      button("\xD7", drop, { "aria-label": `Remove point ${index + 1}` })
    );
  }
  function show() {
    for (const each of pins.splice(0)) each.remove();
    const scan = data?.sources.find(({ key }) => key === data?.tying?.key)?.scan;
    if (!(data && scan && sheet)) return;
    const [onSheet, doubt, next] = [sheet, doubted(scan, data.hexKm), scan.points.length + 1];
    pins = scan.points.flatMap(([x, y, east, north], index) => {
      const kind = index === doubt ? "sl-tie-doubted" : "";
      return [pin(onSheet, [-y, x], index + 1, kind), pin(map2, [north, east], index + 1, kind)];
    });
    const { pixel, place } = half;
    if (pixel) pins.push(pin(sheet, [-pixel[1], pixel[0]], next, "sl-tie-half"));
    if (place) pins.push(pin(map2, [Number(place[1]), Number(place[0])], next, "sl-tie-half"));
    const first = `Point ${next}: click a town, a bridge or a crossing of the graticule on the scan.`;
    const second = `Now click it on the ${pixel ? "map" : "scan"}.`;
    hint.textContent = pixel || place ? second : first;
    typed.hidden = !pixel;
    fit.textContent = fitText(scan);
    keep(list, [scan, doubt], () => scan.points.map((point2, index) => row2(point2, index, scan)));
  }
  function remove() {
    for (const each of pins.splice(0)) each.remove();
    resizes.disconnect();
    sheet?.remove();
    [sheet, half] = [void 0, {}];
  }
  function update(next) {
    data = next;
    node.hidden = !data.tying;
    const url = data.tying && pictures2.url(data.tying.picture);
    if (!data.tying) remove();
    else if (url) sheet ??= open(url, data.tying.size);
    show();
  }
  map2.on("click", ({ latlng }) => take({ place: [latlng.lng, latlng.lat] }));
  return { node, update, remove };
}

// lab/web/atlas/terrains.ts
var NEW_TERRAIN = " new";
var COLOURS = ["#a3b85c", "#b0623f", "#d9b44a", "#7f8fa6", "#9b6fa3", "#5f9e8f"];
function field(caption, control) {
  control.setAttribute("aria-label", caption);
  return el("label.atlas-field", {}, el("span", {}, caption), control);
}
function options(names) {
  return names.map((name) => [name, name.charAt(0).toUpperCase() + name.slice(1)]);
}
function terrainForm(patterns, terrains, add, close) {
  const name = el("input", { maxlength: 60, placeholder: "such as orchard" });
  const value = COLOURS[terrains.length % COLOURS.length];
  const colour = el("input", { type: "color", value });
  const pattern = select(options(patterns), "none", () => {
  });
  function submit() {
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
    el("div.atlas-row", {}, button("Add terrain", submit), button("Cancel", close))
  );
  requestAnimationFrame(() => {
    node.scrollIntoView({ block: "nearest" });
    name.focus();
  });
  return node;
}
function classChoices(classes, terrains, isOpen, choose) {
  const offered = [
    ["", "Open ground"],
    ...options(terrains),
    [NEW_TERRAIN, "New terrain\u2026"]
  ];
  const fields = classes.map(([code, label, terrain]) => {
    const choice3 = select(offered, terrain, (chosen) => {
      choose(code, chosen);
      if (chosen === NEW_TERRAIN) choice3.value = terrain;
    });
    return field(label, choice3);
  });
  const summary = el("summary", {}, "What each class becomes");
  return el("details", { open: isOpen && "" }, summary, el("div.atlas-classes", {}, fields));
}

// lab/web/atlas_layers.js
var TEXT_ENCODINGS = {
  cp1252: "Western",
  cp1250: "Central European",
  cp1257: "Baltic",
  cp1251: "Cyrillic",
  koi8_r: "Cyrillic",
  cp866: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  gb18030: "Chinese",
  big5: "Chinese",
  cp932: "Japanese",
  cp949: "Korean"
};
var BOUND_NAMES = ["West", "South", "East", "North"];
var SCAN_CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"].flatMap((corner) => [`${corner} lon`, `${corner} lat`]);
function captioned(caption, control) {
  control.setAttribute("aria-label", caption);
  return el("label.atlas-field", {}, el("span", {}, caption), control);
}
function filterControls({ columns, column, values, span, between: between2 }, change) {
  if (!columns.length) return [];
  const by = captioned("Filter by", select([["", "No filter"], ...columns.map((name) => [name, name])], column, (name) => change({ column: name })));
  if (span) {
    const onchange = () => change({ between: ends.map((end) => end.value) });
    const ends = [0, 1].map((i) => el("input", { value: between2[i], placeholder: span[i], inputmode: "decimal", onchange }));
    return [el("div.atlas-row", {}, by, captioned("Keep from", ends[0]), captioned("up to", ends[1]))];
  }
  const sendTicks = () => change({ dropped: values.filter((_, i) => !ticks[i].input.checked).map(([text]) => text) });
  const ticks = (values ?? []).map(([text, count, kept]) => checkbox(`${text} (${count.toLocaleString("en")})`, sendTicks, { checked: kept }));
  const tickAll = (on) => () => {
    for (const { input } of ticks) input.checked = on;
    sendTicks();
  };
  const all = values && [button("All", tickAll(true)), button("None", tickAll(false))];
  return [el("div.atlas-row", {}, by, all), values && el("div.atlas-values", {}, ticks.map(({ node }) => node))];
}
function readingControls({ key, reading: reading2 }, send) {
  const onchange = () => send({ do: "reread", key, crs: /^\d+$/.test(crs.value.trim()) ? `EPSG:${crs.value.trim()}` : crs.value, encoding: encoding.value });
  const crs = el("input", { value: reading2.crs, placeholder: "such as EPSG:32651", onchange });
  const encoding = select([["", "Automatic"], ...Object.entries(TEXT_ENCODINGS).map(([code, name]) => [code, `${name} (${code})`])], reading2.encoding ?? "", onchange);
  return el("div.atlas-row", {}, captioned("CRS", crs), reading2.encoding !== null && captioned("Encoding", encoding));
}
function legendControls({ legend: legend2, legends }, change) {
  return el("div.atlas-row", {}, captioned("Legend", select([["", "Automatic"], ...legends], legend2, (chosen) => change({ legend: chosen }))));
}
function nameControls({ nameColumn, nameColumns }, change) {
  return captioned("Names from", select([["", "Automatic"], ...nameColumns.map((name) => [name, name])], nameColumn, (chosen) => change({ nameColumn: chosen })));
}
function cornerControls({ corners }, change) {
  const [fields, given] = [el("div.atlas-corners"), corners?.flat() ?? []];
  function lay(askew) {
    const names = askew ? SCAN_CORNERS : BOUND_NAMES;
    const onchange = () => inputs.every((input) => input.value.trim()) && change({ corners: inputs.map((input) => input.value) });
    const inputs = names.map((_, i) => el("input", { value: names.length === given.length ? given[i] : "", onchange }));
    fields.replaceChildren(...names.map((name, i) => captioned(askew ? name : `${name} edge`, inputs[i])));
  }
  lay(given.length === 8);
  return [fields, checkbox("It is askew: give all four corners", lay, { checked: given.length === 8 }).node];
}
function layerRow(send) {
  const [head, remarks, needs, filter, rest] = [el("div.atlas-head"), el("div"), el("div.atlas-needs"), el("div.atlas-needs"), el("div.atlas-needs")];
  const more = el("div.atlas-more", { hidden: "" }, filter, rest);
  const tally = el("span.atlas-tally");
  const [scan, classes, asking] = [el("div.atlas-needs"), el("div.atlas-needs"), el("div.atlas-needs")];
  const node = el("div.atlas-layer", { role: "group" }, head, remarks, scan, needs, classes, asking, more);
  function update(source, { terrains, patterns }) {
    const { key, title, role, roles, count, fault: fault2, notes, reading: reading2, origin } = source;
    const change = (what) => send({ do: "layer", key, ...what });
    const askTerrain = (code) => asking.replaceChildren(terrainForm(patterns, terrains, (form2) => send({ do: "terrain", key, code, ...form2 }), () => asking.replaceChildren()));
    function chooseRole(chosen) {
      if (chosen !== NEW_TERRAIN) return change({ role: chosen });
      head.querySelector("select").value = role;
      askTerrain(null);
    }
    node.setAttribute("aria-label", title);
    node.classList.toggle("sl-unused", !role && !fault2);
    tally.textContent = count ? [...new Set(count)].map((n) => n.toLocaleString("en")).join(" of ") : "";
    keep(head, [title, role, roles], () => {
      const twisty = el("button.twisty", { type: "button", "aria-label": "Filter and details", title: "Filter and details", "aria-expanded": String(!more.hidden), disabled: !count && (Boolean(fault2) || source.credit === null) && "" });
      twisty.onclick = () => twisty.setAttribute("aria-expanded", !(more.hidden = !more.hidden));
      return [
        twisty,
        el("span.atlas-title", { title }, title),
        tally,
        !fault2 && select([...roles, ...source.takesTerrain ? [[NEW_TERRAIN, "New terrain\u2026"]] : [], ["", "Leave out"]], role, chooseRole, { "aria-label": "Role" }),
        origin !== "shipped" && button("\xD7", () => send({ do: "remove", key }), { "aria-label": "Remove", title: "Remove" })
      ];
    });
    keep(remarks, [fault2, notes], () => [fault2 && el("p.warning", {}, fault2), ...notes.map((note) => el("p.note", {}, note))]);
    const needsCorners = role === "scan" && (Boolean(source.corners) || !(source.bounds || source.scan.points.length));
    const needsReading = Boolean(reading2) && (/CRS|encoding/.test(fault2 || source.scan?.fault) || notes.some((note) => /its (encoding|CRS)/.test(note)));
    keep(needs, [needsReading, needsCorners, Boolean(source.legends)], () => needsReading ? readingControls(source, send) : needsCorners ? cornerControls(source, change) : source.legends ? legendControls(source, change) : []);
    keep(scan, source.scan, () => source.scan && scanStatus(source.scan, () => send({ do: "tie", key, on: true })));
    keep(classes, [source.classes, terrains], () => source.classes.length > 0 && classChoices(source.classes, terrains, classes.querySelector("details")?.open, (code, terrain) => terrain === NEW_TERRAIN ? askTerrain(code) : change({ terrain: [code, terrain] })));
    keep(filter, [source.columns, source.column, source.detail], () => filterControls(source, change));
    keep(rest, [source.credit === null], () => [
      reading2 && !fault2 && !needsReading && readingControls(source, send),
      source.nameColumns.length ? nameControls(source, change) : null,
      source.credit !== null && captioned("Credit on the map", el("input", { value: source.credit, onchange: ({ target }) => change({ credit: target.value }) })),
      count && button("Use again in another role", () => send({ do: "twin", key }))
    ]);
  }
  return { node, update };
}
function layerList(send) {
  const node = el("div.atlas-layers");
  let rows = /* @__PURE__ */ new Map();
  function update(sources, data) {
    rows = new Map(sources.map(({ key }) => [key, rows.get(key) ?? layerRow(send)]));
    for (const source of sources) rows.get(source.key).update(source, data);
    keep(node, [...rows.keys()], () => [...rows.values()].map((row2) => row2.node));
  }
  return { node, update };
}

// lab/web/atlas_chart.js
var CHART_INKS = {
  water: "#8fb8d0",
  coast: "#3f7fb0",
  rivers: "#3f7fb0",
  forest: "#8fae76",
  marsh: "#8fb8a8",
  hill: "#c9a878",
  dunes: "#e0c880",
  town: "#9a5a48",
  roads: "#b0703a",
  rail: "#2f2a24",
  borders: "#a0407a",
  escarpments: "#7a5a30",
  bridges: "#2f2a24",
  places: "#2f2a24"
};
var GRATICULE_STEPS = [30, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 5e-3];
var SMALLEST_HEX_PIXELS = 7;
function unitSquare(lon, lat) {
  const sine = Math.sin(Math.max(-85, Math.min(85, lat)) * Math.PI / 180);
  return [lon / 360 + 0.5, 0.5 - Math.log((1 + sine) / (1 - sine)) / (4 * Math.PI)];
}
function compileSketch(outlines) {
  const origin = unitSquare(...outlines[0]?.[3][0] ?? [0, 0]);
  const sketch = { origin, points: [], lines: new Path2D(), areas: new Path2D() };
  for (const [, dimension, name, rings] of outlines) {
    for (const ring of rings) {
      if (dimension === 0) sketch.points.push([ring[0], ring[1], name]);
      const path2 = [null, sketch.lines, sketch.areas][dimension];
      for (let i = 0; path2 && i < ring.length; i += 2) {
        const [x, y] = unitSquare(ring[i], ring[i + 1]);
        path2[i ? "lineTo" : "moveTo"](x - origin[0], y - origin[1]);
      }
    }
  }
  return sketch;
}
function paintChart(canvas, map2, { world, layers, tiled, bounds, size, regions, outlines }) {
  const { x: width, y: height } = map2.getSize();
  const ratio = window.devicePixelRatio || 1;
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  pen.lineJoin = "round";
  const scale = 256 * 2 ** map2.getZoom();
  const corner = map2.getPixelBounds().min;
  const at = (lon, lat) => unitSquare(lon, lat).map((v, i) => v * scale - (i ? corner.y : corner.x));
  const taken = [];
  function placed(sketch, part2) {
    const path2 = new Path2D();
    const [x, y] = sketch.origin;
    path2.addPath(sketch[part2], new DOMMatrix([scale, 0, 0, scale, x * scale - corner.x, y * scale - corner.y]));
    return path2;
  }
  function stroke(path2, colour, lineWidth, dash = []) {
    Object.assign(pen, { strokeStyle: colour, lineWidth }).setLineDash(dash);
    pen.stroke(path2);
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
    const path2 = new Path2D();
    const [[left, top], [right, bottom]] = [at(west, north), at(east, south)];
    path2.rect(left - 1, top - 1, right - left + 2, bottom - top + 2);
    return path2;
  }
  function graticule() {
    const view = map2.getBounds();
    const step = GRATICULE_STEPS.findLast((s) => s / 360 * scale > 75) ?? 60;
    const ticks = (low, high) => Array.from({ length: Math.max(0, Math.ceil((high - low) / step)) }, (_, i) => (Math.ceil(low / step) + i) * step);
    const text = (value, letters) => `${+Math.abs(value).toFixed(3)}\xB0${Math.abs(value) < 1e-9 ? "" : letters[+(value < 0)]}`;
    const path2 = new Path2D();
    const names = [];
    for (const lon of ticks(Math.max(-180, view.getWest()), Math.min(180, view.getEast()))) {
      const [x] = at(lon, 0);
      path2.rect(x, -2, 0, height + 4);
      names.push([text(lon, "EW"), x + 3, height - 5]);
    }
    for (const lat of ticks(Math.max(-84, view.getSouth()), Math.min(84, view.getNorth()))) {
      const [, y] = at(0, lat);
      path2.rect(-2, y, width + 4, 0);
      names.push([text(lat, "NS"), 3, y - 3]);
    }
    stroke(path2, "#2f2a241c", 1);
    return names;
  }
  function hexes() {
    const [[left, top], [right, bottom]] = [at(bounds[0], bounds[3]), at(bounds[2], bounds[1])];
    const [pitch, tall] = [(right - left) / Math.max(1, size.cols - 1), (bottom - top) / Math.max(1, size.rows - 1)];
    if (tall < SMALLEST_HEX_PIXELS) return;
    const path2 = new Path2D();
    for (let col = Math.max(0, Math.floor(-left / pitch)); col < size.cols && left + (col - 1) * pitch < width; col++) {
      for (let row2 = Math.max(-1, Math.floor(-top / tall) - 1); row2 <= size.rows && top + (row2 - 1) * tall < height; row2++) {
        const [x, y] = [left + col * pitch, top + (row2 + col % 2 / 2) * tall];
        path2.moveTo(x - pitch * 2 / 3, y);
        for (const [dx, dy] of [[-1, -1], [1, -1], [2, 0]]) path2.lineTo(x + dx * pitch / 3, y + dy * tall / 2);
      }
    }
    pen.save();
    pen.clip(frame(bounds));
    stroke(path2, "#2f2a2430", 0.7);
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
  for (const [title, box] of [...regions.map(([, title2, box2]) => [title2, box2]).reverse(), ...outlines]) {
    const [x, y] = at(box[0], box[3]);
    if (x < width) label(title, Math.min(x, width - 150), y - 6, `600 ${small}`, "#8a5a00");
  }
  for (const { sketch, role } of layers) {
    for (const [lon, lat, name] of sketch.points) {
      const [x, y] = at(lon, lat);
      pen.fillStyle = ink(role);
      pen.fillRect(x - 1.2, y - 1.2, 2.4, 2.4);
      if (name && role === "places" && map2.getZoom() >= 4.5) label(name, x + 4, y + 3, small, "#2f2a24");
    }
  }
  for (const [lon, lat, name] of tiled ? [] : world?.points.slice(0, 2 ** (map2.getZoom() + 3.5)) ?? []) {
    label(name, ...at(lon, lat), "italic 11px Georgia, serif", "#8d8270", true);
  }
}

// lab/web/counters.js
function badge(sheet, name) {
  const { label, fill, ink, path: path2 } = sheet.badges[name];
  const node = el("i.badge", { title: label, "data-badge": name });
  node.style.backgroundImage = svgUrl(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-11 -11 22 22"><circle r="10" fill="${fill}" stroke="#2f2a24" stroke-width="1.5"/><path d="${path2}" fill="none" stroke="${ink}" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/></svg>`
  );
  return node;
}
function symbolNode(symbols, key) {
  const node = el("i.symbol");
  node.style.backgroundImage = svgUrl(symbols[key]);
  return node;
}

// lab/web/pieces/heads.ts
var SPREAD = 0.45;
var SHORT_HEXES = 0.42;
function arrowhead(line3, length) {
  const [[x0, y0] = [0, 0], [x, y] = [0, 0]] = line3.slice(-2);
  const barb = (turn) => {
    const angle = Math.atan2(y - y0, x - x0) + turn;
    return [x - length * Math.cos(angle), y - length * Math.sin(angle)];
  };
  return [barb(SPREAD), [x, y], barb(-SPREAD)];
}
function tipOf(head, length) {
  const [x, y] = head[1] ?? [0, 0];
  return head.map(([u, v]) => {
    const share = Math.min(1, length / (Math.hypot(u - x, v - y) || 1));
    return [x + (u - x) * share, y + (v - y) * share];
  });
}
function stoppingShort(shape, occupied) {
  return shape.paths ? { ...shape, short: shape.paths.map((path2) => occupied.has(path2.at(-1) ?? -1)) } : shape;
}
function shortened(line3, hex) {
  const [from, to] = line3.slice(-2);
  if (!from || !to) return line3;
  const share = SHORT_HEXES * hex / (Math.hypot(to[0] - from[0], to[1] - from[1]) || 1);
  return [...line3.slice(0, -1), [to[0] + (from[0] - to[0]) * share, to[1] + (from[1] - to[1]) * share]];
}
function rounded(line3) {
  const curve = line3.slice(0, 1);
  for (const [i, [x, y]] of [...line3.entries()].slice(1, -1)) {
    const [[x0, y0] = [x, y], [x1, y1] = [x, y]] = [curve.at(-1), line3[i + 1]];
    for (const t of [0.25, 0.5, 0.75, 1]) {
      const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t * t];
      curve.push([a * x0 + b * x + c * (x + x1) / 2, a * y0 + b * y + c * (y + y1) / 2]);
    }
  }
  return [...curve, ...line3.slice(1).slice(-1)];
}
function pointsAlong(line3, shares) {
  const legs = line3.map(([x, y], i) => Math.hypot(x - (line3[i - 1]?.[0] ?? x), y - (line3[i - 1]?.[1] ?? y)));
  const length = legs.reduce((sum, leg) => sum + leg, 0);
  return shares.map((share) => {
    let [left, i] = [share * length, 0];
    while (i < line3.length - 1 && left > (legs[i] ?? 0)) left -= legs[i++] ?? 0;
    const [x, y] = line3[i] ?? [0, 0];
    const [[x0, y0], part2] = [line3[i - 1] ?? [x, y], left / (legs[i] || 1)];
    return [x0 + (x - x0) * part2, y0 + (y - y0) * part2];
  });
}

// lab/web/pen.js
var SANS = 'system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';
var LETTERED_FROM_PX = 14;
var NEUTRAL = "#8b8478";
function polyline(path2, points, smooth = false) {
  path2.moveTo(...points[0]);
  for (let i = 1; i < points.length; i++) {
    const [[x, y], next] = [points[i], points[i + 1]];
    if (smooth && next) path2.quadraticCurveTo(x, y, (x + next[0]) / 2, (y + next[1]) / 2);
    else path2.lineTo(x, y);
  }
  return path2;
}
var SLACK_PX = 1.5;
var probe = null;
function covers(sheet, { x, y, style, size }, [px, py]) {
  if (Math.abs(px - x) > size || Math.abs(py - y) > size) return false;
  probe ??= document.createElement("canvas").getContext("2d");
  return (sheet.styles[style] ?? []).some((pass) => {
    const pixel = 20 / size / (pass.scale ?? 1);
    const [shape, u, v] = [pass.shape ??= new Path2D(pass.path), (px - x) * pixel, (py - y) * pixel];
    Object.assign(probe, { lineWidth: (pass.width ?? 0) + 2 * SLACK_PX * pixel, lineJoin: "round", lineCap: "round" });
    return pass.fill && probe.isPointInPath(shape, u, v) || probe.isPointInStroke(shape, u, v);
  });
}
var Pen = class {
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
    return name === "side" ? this.sheet.sides[side]?.colour ?? NEUTRAL : name;
  }
  // `pixel` is the length of a pixel in the path's own units.
  paint(path2, pass, side, pixel) {
    const c = this.context;
    c.globalAlpha = pass.alpha ?? 1;
    if (pass.fill) {
      const colour = this.colour(pass.fill, side);
      c.fillStyle = pass.hatch ? this.hatch(colour, pass.hatch, pixel) : colour;
      c.fill(path2, "evenodd");
    }
    if (pass.stroke) {
      Object.assign(c, { lineJoin: pass.inside || pass.width < 1.5 ? "bevel" : "round", lineCap: pass.butt ? "butt" : "round", lineWidth: pass.width * pixel });
      c.strokeStyle = this.colour(pass.stroke, side);
      c.setLineDash((pass.dash ?? []).map((length) => length * pixel));
      c.save();
      if (pass.inside) c.clip(path2, "evenodd");
      c.stroke(path2);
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
  shape(path2, style, side, weight = 1) {
    this.inWorld();
    for (const pass of this.passes(style)) this.paint(path2, pass, side, weight / this.scale);
  }
  lines(paths, style, side) {
    for (const pass of this.passes(style)) {
      const [path2, heads] = [new Path2D(), new Path2D()];
      for (const points of paths.map((world) => world.map((point2) => this.toScreen(point2)))) {
        polyline(path2, points, pass.smooth);
        if (pass.arrow && points.length > 1) polyline(heads, arrowhead(points, pass.arrow)).closePath();
      }
      this.place(0, 0, 1);
      this.paint(path2, pass, side, 1);
      if (pass.arrow) this.paint(heads, { fill: pass.stroke }, side, 1);
    }
  }
  // A sign `size` pixels across, at a point of the canvas. One that is `at` a hex can be clicked.
  sign([x, y], style, size, { side, angle, share, text, at = null } = {}) {
    if (!this.shows([x, y])) return;
    if (at !== null && this.passes(style).length) this.signs.push({ x, y, style, size, at });
    this.place(x, y, size / 20, angle);
    for (const pass of this.passes(style)) {
      if (pass.scale) this.place(x, y, size / 20 * pass.scale, angle);
      this.paint(pass.shape ??= new Path2D(pass.path), pass, side, 1);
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
};

// lab/web/legend.js
var HOW_TO_READ = "Zoomed out, a formation is a named plate, and a small block marks each hex that holds units. Closer in, a counter has its strength, and its designation on its formation's tint. Point at a stack to fan it out. A pale counter is an enemy where it was last seen.";
function swatch(sheet, style, side = Object.keys(sheet.sides)[0]) {
  const canvas = el("canvas");
  const pen = new Pen(canvas, sheet, { width: 30, height: 18, scale: 1, left: 0, top: 0, hexPx: 30 });
  const passes = pen.passes(style);
  if (passes.some((pass) => pass.path)) pen.sign([15, 9], style, 15, { side, share: 0.6 });
  else if (passes.length && !passes.some((pass) => pass.fill || pass.inside)) pen.lines([[[2, 9], [28, 9]]], style, side);
  else {
    const patch = new Path2D("M2 2H28V16H2Z");
    pen.paint(patch, { fill: sheet.paper, stroke: "#cfc5ad", width: 1 }, side, 1);
    pen.shape(patch, style, side);
    pen.sign([15, 9], `${style} sign`, 12);
  }
  return canvas;
}
function legend(sheet, kinds) {
  const row2 = (sign, label) => el("div.key", {}, el("span", {}, sign), label);
  const styled = (entries) => entries.map(([style, label]) => row2(swatch(sheet, style), label));
  const sides = Object.values(sheet.sides).map(({ name, colour }, i) => {
    const chip2 = el(i ? "i.chip.round" : "i.chip");
    chip2.style.setProperty("--side", colour);
    return row2(chip2, name);
  });
  return el(
    "div.legend",
    { hidden: true },
    el("section", {}, el("h4", {}, "Ground"), styled(sheet.legend), el("p", {}, sheet.scaleNote), el("p", {}, HOW_TO_READ)),
    el(
      "section",
      {},
      el("h4", {}, "Overlays"),
      styled(sheet.overlayTypes.flatMap((overlay) => overlay.legend)),
      styled(sheet.activityLegend)
    ),
    el(
      "section",
      {},
      el("h4", {}, "Counters"),
      sides,
      kinds,
      sheet.badgeNames.map((name) => row2(badge(sheet, name), sheet.badges[name].label))
    )
  );
}

// lab/web/story/grid.ts
function grid(header, rows, lit = null) {
  const look = (row2, column) => {
    if (lit?.[0] === row2 && lit[1] === column) return "span.lit";
    const crossing = lit?.[1] === column || lit?.[0] === row2 && rows.length > 1;
    const looks = {
      term: row2 < 0 || column === 0,
      crossing,
      far: lit && row2 >= 0 && Math.abs(lit[0] - row2) > 1
    };
    return ["span", ...Object.entries(looks).flatMap(([name, on]) => on ? name : [])].join(".");
  };
  const cells2 = [header, ...rows].flatMap((row2, r) => row2.map((text, c) => el(look(r - 1, c), {}, text)));
  return el("div.grid", { style: `grid-template-columns: repeat(${header.length}, auto)` }, cells2);
}

// lab/web/tray.js
var SIZE_PX = 27;
var MOST_SHOWN = 30;
var [MOST_ROWS, ROW] = [3, 6];
function squadrons(aircraft) {
  const type = (unit) => unit.name.replace(/\s*\d+$/, "");
  return [...new Set(aircraft.map(type))].map((name) => [name, aircraft.filter((unit) => type(unit) === name)]);
}
function formations(units) {
  const found = /* @__PURE__ */ new Map();
  for (const unit of units) {
    const key = JSON.stringify([unit.side, unit.chain.at(-1)]);
    (found.get(key) ?? found.set(key, []).get(key)).push(unit);
  }
  return [...found.values()];
}
function tray(table, send) {
  const editing = table.sheet.mode === "editor";
  let waiting = 0;
  const shelves = el("div");
  const node = el("details.tray", { open: !editing }, el("summary", {}, "Off the map"), shelves);
  function update({ counters, controls: controls2, selected, symbols }) {
    const own = counters.filter((unit) => unit.at === null && [unit.side, "umpire"].includes(controls2.side) && !controls2.watching);
    const flies = (unit) => unit.symbol.startsWith("aircraft");
    const unplaced = own.filter((unit) => !flies(unit));
    const groups = [[`Left to place: ${unplaced.length}`, editing ? [] : unplaced], ...squadrons(own.filter(flies))];
    function counter(unit) {
      const chip2 = el("div.counter.own");
      chip2.units = [unit];
      table.counters.dress(chip2, { units: [unit] }, symbols, SIZE_PX, false);
      return chip2;
    }
    function rows() {
      const all = formations(unplaced);
      const shown = all.slice(0, MOST_ROWS).map((units) => {
        const [{ side, chain }, ids] = [units[0], units.map((unit) => unit.id)];
        const words = `${chain.at(-1) || table.sheet.sides[side].name} (${units.length})`;
        const place = button(`Place ${words}`, () => send({ do: "select", units: ids, formation: chain.at(-1) }), { title: words });
        return el("section", {}, place, el("div", {}, units.slice(0, ROW).map(counter)));
      });
      const more = all.length > MOST_ROWS && el("p.help", {}, `And ${all.length - MOST_ROWS} more under Units.`);
      return el("div", {}, el("h4", {}, groups[0][0]), el("p.help", {}, "Drag one, or place a formation."), shown, more);
    }
    if (editing && unplaced.length > waiting) node.open = true;
    waiting = unplaced.length;
    if (shelves.shown === void 0 && node.closest(".sl-small")) node.open = false;
    node.hidden = own.length === 0;
    keep(shelves, own, () => [
      editing && waiting > 0 && rows(),
      ...groups.map(([title, units]) => units.length > 0 && el("section", {}, el("h4", {}, title), el("div", {}, units.slice(0, MOST_SHOWN).map(counter))))
    ]);
    for (const chip2 of node.querySelectorAll(".sl-counter")) chip2.classList.toggle("sl-selected", selected.includes(chip2.units[0].id));
  }
  return { node, update };
}

// lab/web/weather/sky.ts
function skyLabel() {
  const node = el("div.sky");
  const show = (sky = null) => keep(node, sky, () => sky && [el("b", {}, sky.name), el("small", {}, sky.effects)]);
  return { node, show };
}

// lab/web/margins.js
var NOTICE_MS = 7e3;
var CREDIT_LINKS = /* @__PURE__ */ new Map([
  ["OpenStreetMap", "https://www.openstreetmap.org/copyright"],
  ["OpenTopoMap", "https://opentopomap.org/about"],
  ["(CC BY-SA)", "https://creativecommons.org/licenses/by-sa/3.0/"]
]);
function linkedCredit(text) {
  const link = { target: "_blank", rel: "noopener", style: "pointer-events: auto; color: inherit; text-decoration: underline" };
  const parts = text.split(/(OpenStreetMap|OpenTopoMap|(?<=OpenTopoMap )\(CC BY-SA\))/);
  return parts.map((part2, i) => i % 2 ? el("a", { href: CREDIT_LINKS.get(part2), ...link }, part2) : part2);
}
function odds({ summary, chances, advice }) {
  const results = Object.keys(Object.values(chances)[0]);
  const rows = Object.entries(chances).map(([rounds, row2]) => [rounds, ...results.map((name) => `${Math.round(100 * row2[name])}%`)]);
  return el("div", {}, el("b", {}, summary), grid(["Rounds", ...results], rows), advice.join(" "));
}
function toolHint({ hint, gesture }, send) {
  const mouse = el("span.for-mouse", {}, gesture && " The right button pans.", " Esc puts the tool down.");
  return [hint, mouse, el("span.for-finger", {}, gesture && " Two fingers pan.", " ", button("Put the tool down", () => send({ do: "select", units: [] })))];
}
function margins(sheet, send, table) {
  const isOn = (node2) => node2.getAttribute("aria-pressed") === "true";
  const switches = sheet.overlayTypes.map(({ name, label }) => {
    const node2 = button(label, () => send({ do: "overlay", name, on: !isOn(node2) }));
    return { name, node: node2 };
  });
  const viewers = [...Object.entries(sheet.sides), ["umpire", { name: "Umpire", colour: "#4a4034" }]].map(([side, s]) => {
    const node2 = button(s.name, () => send({ do: "look_as", side }));
    node2.style.setProperty("--accent", s.colour);
    return { side, node: node2 };
  });
  let key = legend(sheet, table.counters.key);
  const keyButton = button("Legend", () => setPressed(keyButton, !(key.hidden = !key.hidden)));
  const grounds = [["", "Printed map"], ...sheet.tiles.map((name) => [name, `${name} (online)`])];
  const ground = select(grounds, "", (name) => send({ do: "tiles", name }), { "aria-label": "Background" });
  const bar = el(
    "div.switches",
    {},
    el("div.joined", { role: "group", "aria-label": "View as" }, el("span", {}, "View as"), viewers.map((v) => v.node)),
    el("div.joined", { role: "group", "aria-label": "Overlays", hidden: switches.length === 0 }, el("span", {}, "Show"), switches.map((s) => s.node)),
    el("div.group", {}, ground, keyButton)
  );
  const zoom = el(
    "div.zoom",
    {},
    button("+", () => table.map.zoomIn(), { "aria-label": "Zoom in", title: "Zoom in" }),
    button("\u2212", () => table.map.zoomOut(), { "aria-label": "Zoom out", title: "Zoom out" }),
    button("All", () => table.fit([]), { title: "Show the whole map" })
  );
  const [hint, credits, notice] = [el("div.hint"), el("div.credits", { style: "max-width: calc(100% - 115px)" }), el("div.notice", { role: "status" })];
  const [setup, outcome2] = [el("div.setup"), el("div.outcome")];
  const reserve = tray(table, send);
  const sky = skyLabel();
  const node = el("div.margins", {}, zoom, sky.node, reserve.node, setup, outcome2, key, table.scaleBar?.node, credits, notice, hint);
  let fade = null;
  function update(frame, changed) {
    const { controls: controls2, status } = frame;
    for (const { name, node: node2 } of switches) setPressed(node2, controls2.overlays.includes(name));
    if (changed["sheet.sides"] || changed["sheet.legend"] || changed["sheet.styles"]) {
      key.replaceWith(key = Object.assign(legend(sheet, table.counters.key), { hidden: key.hidden }));
      for (const { side, node: node2 } of viewers.filter((viewer) => viewer.side in sheet.sides)) {
        node2.textContent = sheet.sides[side].name;
        node2.style.setProperty("--accent", sheet.sides[side].colour);
      }
    }
    for (const { side, node: node2 } of changed.controls ? viewers : []) {
      setPressed(node2, side === controls2.side);
      node2.hidden = controls2.shared && side !== controls2.side;
      node2.title = controls2.bots?.includes(side) ? "A bot plays this side" : "";
    }
    if (changed.counters || changed.selected || changed.controls) reserve.update(frame);
    keep(hint, [frame.pointing.hint, frame.pointing.odds], () => [frame.pointing.hint, frame.pointing.odds && odds(frame.pointing.odds)]);
    const placing = status.settingUp && frame.counters.length > 0;
    const advice = placing ? "Set-up: drag a counter to place it. To give orders, click it, or a formation under Forces." : status.advice;
    const words = frame.guide?.text ? null : advice;
    keep(setup, [frame.tool?.hint, words], () => frame.tool?.hint ? toolHint(frame.tool, send) : words);
    keep(outcome2, status.outcome ?? null, () => {
      if (!status.outcome) return null;
      const close = () => outcome2.replaceChildren();
      const lookBack = () => close(node.closest(".sl-lab").querySelector('[data-tab="Review"]').click());
      const { title, reason, score: score2, note, lines = [`${reason}. Score: ${score2}.`] } = status.outcome;
      return [el("h3", {}, title), ...lines.map((line3) => el("p", {}, line3)), note && el("p.note", {}, note), button("See the map", close), " ", button("Look back", lookBack)];
    });
    if (changed.tiles) {
      ground.value = frame.tiles.name;
      credits.title = [frame.tiles.credit, ...sheet.credits].filter(Boolean).join(" \xB7 ");
      credits.replaceChildren(...linkedCredit(credits.title).filter(Boolean));
    }
    sky.show(frame.status.sky);
    if (changed.notice) {
      notice.textContent = frame.notice.text;
      notice.classList.toggle("sl-refusal", frame.notice.refusal);
      clearTimeout(fade);
      notice.classList.toggle("sl-lasting", frame.notice.refusal && frame.notice.text.includes("\n"));
      notice.onclick = () => notice.textContent = "";
      if (!notice.classList.contains("sl-lasting")) fade = setTimeout(() => notice.textContent = "", NOTICE_MS + 40 * frame.notice.text.length);
    }
  }
  return { bar, node, hint, update };
}

// lab/web/atlas_map.js
var STREET_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png";
var BOX_CORNERS = [[0, 1], [0, 3], [2, 1], [2, 3]];
function atlasMap(send) {
  const L = window.L;
  const [holder, canvas, hint] = [el("div.atlas-leaflet"), el("canvas.pane"), el("div.atlas-hint")];
  const draw = button("Draw a box", () => arm(!armed), { title: "Or hold Shift and drag" });
  const streets = checkbox("Online street map", showStreets, { title: "Fetches tiles from openstreetmap.org" });
  const credit = el("div.atlas-credit");
  const zoom = el("div.joined", {}, button("+", () => map2.zoomIn(1), { "aria-label": "Zoom in" }), button("\u2212", () => map2.zoomOut(1), { "aria-label": "Zoom out" }), button("World", () => map2.fitBounds([[-50, -170], [72, 170]])));
  const node = el("div.atlas-map", {}, holder, el("div.atlas-tools", {}, draw, zoom, streets.node), hint, credit);
  const map2 = L.map(holder, { zoomControl: false, attributionControl: false, zoomAnimation: false, boxZoom: false, zoomSnap: 0.25, minZoom: 0.5, maxZoom: 16 });
  map2.setView([30, 20], 1.25);
  Object.assign(map2.createPane("chart").style, { zIndex: 300, pointerEvents: "none" });
  map2.getPane("chart").append(canvas);
  const box = L.rectangle([[0, 0], [0, 0]], { weight: 2, fillOpacity: 0.04, interactive: false });
  const handles = BOX_CORNERS.map(handle);
  const tiles = L.tileLayer(STREET_TILES, { noWrap: true });
  const sketches = /* @__PURE__ */ new Map();
  let [data, armed, anchor, looks, waiting] = [null, false, null, null, 0];
  function repaint() {
    if (!data || waiting) return;
    waiting = requestAnimationFrame(() => {
      waiting = 0;
      L.DomUtil.setPosition(canvas, map2.containerPointToLayerPoint([0, 0]));
      paintChart(canvas, map2, {
        ...data,
        world: sketches.get("world"),
        tiled: map2.hasLayer(tiles),
        layers: data.drawn.filter(([name]) => sketches.has(name)).map(([name, role]) => ({ sketch: sketches.get(name), role })),
        outlines: data.sources.filter((source) => source.bounds).map((source) => [source.title, source.bounds])
      });
    });
  }
  function showStreets(on) {
    on ? tiles.addTo(map2) : tiles.remove();
    credit.replaceChildren(...linkedCredit(on ? "\xA9 OpenStreetMap contributors" : "Outlines: Natural Earth"));
    repaint();
  }
  function arm(on) {
    armed = on;
    setPressed(draw, on);
    holder.classList.toggle("sl-drawing", on);
    hint.textContent = on ? "Drag across the battlefield." : data?.bounds ? "" : "Scroll to zoom in on your battlefield, then draw a box round it.";
  }
  function stretch(to) {
    box.setBounds(L.latLngBounds(anchor, to)).addTo(map2);
  }
  function release() {
    anchor = null;
    const drawn = box.getBounds();
    const digits = Math.max(1, Math.ceil(-Math.log10(Math.max(drawn.getNorth() - drawn.getSouth(), 1e-4) / 200)));
    send({ do: "area", bounds: [drawn.getWest(), drawn.getSouth(), drawn.getEast(), drawn.getNorth()].map((v) => v.toFixed(digits)) });
  }
  function handle([lon, lat]) {
    const marker = L.marker([0, 0], { icon: L.divIcon({ className: "sl-atlas-handle", iconSize: [12, 12] }), draggable: true, keyboard: false });
    marker.on("dragstart", () => anchor = L.latLng(data.bounds[4 - lat], data.bounds[2 - lon]));
    return marker.on("drag", () => stretch(marker.getLatLng())).on("dragend", release);
  }
  function onPress(event) {
    if (event.button || !(armed || event.shiftKey)) return;
    const [start, drag] = [map2.mouseEventToContainerPoint(event), new AbortController()];
    map2.dragging.disable();
    anchor = map2.mouseEventToLatLng(event);
    holder.setPointerCapture(event.pointerId);
    holder.addEventListener("pointermove", (move) => stretch(map2.mouseEventToLatLng(move)), { signal: drag.signal });
    function onLift(lift) {
      drag.abort();
      map2.dragging.enable();
      const moved = map2.mouseEventToContainerPoint(lift).subtract(start);
      if (lift.type === "pointerup" && Math.min(Math.abs(moved.x), Math.abs(moved.y)) > 3) {
        stretch(map2.mouseEventToLatLng(lift));
        release();
        return arm(false);
      }
      anchor = null;
      showBox();
    }
    for (const type of ["pointerup", "pointercancel"]) holder.addEventListener(type, onLift, { signal: drag.signal });
  }
  function showBox() {
    const { bounds, size } = data;
    if (!bounds) return box.remove();
    box.setBounds([[bounds[1], bounds[0]], [bounds[3], bounds[2]]]).setStyle({ color: size.refusal ? "#b3261e" : "#0b6b50" }).addTo(map2);
    BOX_CORNERS.forEach(([lon, lat], i) => handles[i].setLatLng([bounds[lat], bounds[lon]]).addTo(map2));
  }
  function look() {
    if (looks === data.looks || !holder.clientHeight) return;
    looks = data.looks;
    map2.invalidateSize({ animate: false });
    if (data.bounds) map2.fitBounds(box.getBounds(), { padding: [44, 44], animate: false });
  }
  function update(next) {
    data = next;
    const wanted = ["world", ...data.drawn.map(([name]) => name)];
    for (const [name, outlines] of Object.entries(data.sketches)) if (!sketches.has(name)) sketches.set(name, compileSketch(outlines));
    for (const name of sketches.keys()) if (!wanted.includes(name)) sketches.delete(name);
    if (Object.keys(data.sketches).length || wanted.some((name) => !sketches.has(name))) send({ do: "have", sketches: [...sketches.keys()] });
    if (!anchor) showBox();
    arm(armed);
    look();
    repaint();
  }
  holder.addEventListener("pointerdown", onPress, { capture: true });
  map2.on("move zoom resize", repaint);
  const resizes = new ResizeObserver(() => {
    map2.invalidateSize({ animate: false });
    if (data) look();
  });
  resizes.observe(holder);
  showStreets(false);
  node.map = map2;
  function remove() {
    resizes.disconnect();
    cancelAnimationFrame(waiting);
    data = null;
    map2.remove();
  }
  return { node, update, remove };
}

// lab/web/dialogs.js
var DIALOG_BUILDERS = {};
var PIECE_BYTES = 1e6;
async function uploadFile(file, send, extra = {}) {
  for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
    const piece = await file.slice(at, at + PIECE_BYTES).arrayBuffer();
    send({ ...extra, do: "upload", name: file.name, size: file.size, first: at === 0, last: at + PIECE_BYTES >= file.size }, [piece]);
  }
}
function registerDialog(name, build) {
  DIALOG_BUILDERS[name] = build;
}
function dialogHost(sheet, send, root2) {
  const node = el("div.veil");
  const fault2 = el("p.warning.dialog-fault", { role: "alert" });
  const toDialog = (message, buffers) => send({ ...message, to: "dialog" }, buffers);
  let open = null;
  function update({ dialog }, changed) {
    if (!changed.dialog) return;
    if (open?.serial !== dialog?.serial) {
      remove();
      node.replaceChildren();
      if (!dialog) return;
      open = { serial: dialog.serial, part: DIALOG_BUILDERS[dialog.name]({ send: toDialog, sheet, table: root2.table }) };
      const { title } = open.part;
      const heading = el("div.heading", {}, el("h3", {}, title), button("\xD7", () => send({ do: "close_menu" }), { "aria-label": "Close" }));
      node.append(el(`div.menu.${dialog.name}`, { role: "dialog", "aria-label": title }, heading, fault2, open.part.node));
    }
    if (!dialog) return;
    fault2.textContent = dialog.fault;
    fault2.hidden = !dialog.fault;
    open.part.update(dialog.data);
  }
  function remove() {
    open?.part.remove?.();
    open = null;
  }
  return { node, update, remove };
}

// lab/web/atlas_dialog.js
var HOME_EDGES = ["south", "north", "west", "east"].map((edge) => [edge, edge[0].toUpperCase() + edge.slice(1)]);
var FACING_EDGE = { south: "north", north: "south", west: "east", east: "west" };
function areaControls(send) {
  const sendArea = () => send({ do: "area", bounds: edges.map((edge) => edge.value), look: true });
  const edges = BOUND_NAMES.map(() => el("input", { onchange: sendArea, onpaste: spread }));
  const hex = el("input", { inputmode: "decimal", oninput: () => /^\d*[.,]?\d+$/.test(hex.value) && send({ do: "hex", km: hex.value }), onchange: () => send({ do: "hex", km: hex.value }) });
  const count = el("p.atlas-count", { role: "status" });
  const fields = el("div.atlas-row", {}, BOUND_NAMES.map((name, i) => captioned(name, edges[i])), captioned("Hex size, km", hex));
  let shown = null;
  function spread(event) {
    const numbers = event.clipboardData.getData("text").match(/-?\d+\.\d+|-?\d+/g);
    if (numbers?.length !== 4) return;
    event.preventDefault();
    edges.forEach((edge, i) => edge.value = numbers[i]);
    sendArea();
  }
  function update({ bounds, hexKm, size }) {
    if (bounds && String(bounds) !== shown) edges.forEach((edge, i) => edge !== document.activeElement && (edge.value = +bounds[i].toFixed(6)));
    shown = String(bounds);
    if (hex !== document.activeElement) hex.value = hexKm;
    count.classList.toggle("sl-refused", Boolean(bounds && size.refusal));
    const total = size.refusal ?? [el("b", {}, `${(size.cols * size.rows).toLocaleString("en")} hexes`), ` \xB7 ${size.cols} \xD7 ${size.rows} \xB7 about ${size.km.map((km) => km > 20 ? Math.round(km) : km).join(" \xD7 ")} km`];
    keep(count, size, () => total);
  }
  return { node: el("div.atlas-area", {}, fields, count), update };
}
function fileControls({ mostBytes }, send, sayUploading) {
  async function upload(chosen) {
    const [files2, large] = [true, false].map((fits) => [...chosen].filter((file) => file.size <= mostBytes === fits));
    refusal.textContent = large.map(({ name }) => `${name} is larger than the limit of ${mostBytes / 1e6} MB. Clip it to your area.`).join(" ");
    refusal.hidden = !large.length;
    for (const [i, file] of files2.entries()) {
      sayUploading(`Uploading ${file.name}`);
      await uploadFile(file, send, { more: i < files2.length - 1 });
    }
    sayUploading("");
    input.value = "";
  }
  const input = el("input", { type: "file", multiple: "", hidden: "", "aria-label": "Layer files", onchange: () => upload(input.files) });
  const refusal = el("p.warning", { role: "alert", hidden: "" });
  const fit = button("Fit area to my files", () => send({ do: "fit" }));
  const formats = el("p.note", {}, "Or drop them here: OpenStreetMap extracts, GeoJSON, GeoPackage, Shapefile, KML, KMZ, GPX, CSV, GeoTIFF, SRTM tiles and other rasters, or a scanned map to trace.");
  return { nodes: [el("div.atlas-row", {}, button("Add files\u2026", () => input.click()), fit), formats, refusal, input], fit, upload };
}
function downloadControls(data, send) {
  const ticks = data.downloads.map(([, label]) => checkbox(label, () => {
  }, { checked: true }));
  const addresses = data.servers.map((value) => el("input", { value, spellcheck: "false" }));
  const servers = () => addresses.map((address2) => address2.value.trim());
  const start = button("Download this area", () => send({ do: "download", layers: data.downloads.filter((_, i) => ticks[i].input.checked).map(([role]) => role), servers: servers() }));
  const options2 = el("details", {}, el("summary", {}, "Layers and servers"), el("div.atlas-values", {}, ticks.map(({ node }) => node)), captioned("Overpass server", addresses[0]), captioned("Elevation server", addresses[1]));
  return { nodes: [el("div.atlas-row", {}, start), el("p.note", {}, "Today's ground, from OpenStreetMap and Copernicus. It needs a connection, once."), options2], start, servers };
}
function newScenarioControls({ rules }) {
  const name = el("input", { placeholder: "Untitled scenario", maxlength: 120 });
  const ruleSet = select(rules, rules[0][0], () => {
  });
  const edges = [0, 1].map((i) => select(HOME_EDGES, HOME_EDGES[i][0], (edge) => (i === 0 || edges[0].value === edge) && (edges[1 - i].value = FACING_EDGE[edge])));
  const nodes = [captioned("Name", name), captioned("Rules", ruleSet), captioned("Blue's home edge", edges[0]), captioned("Red's home edge", edges[1])];
  return { nodes, values: () => ({ name: name.value, rules: ruleSet.value, edges: edges.map((edge) => edge.value) }) };
}
function conflictReview({ conflicts, notes, regrid }, send) {
  const title = conflicts.length ? `The new grid has ${conflicts.length} conflict${conflicts.length === 1 ? "" : "s"}` : "Check how your files were read";
  const choices = el("div.atlas-row", {}, button("Go back", () => send({ do: "stop" })), el("button.button.primary", { type: "button", onclick: () => send({ do: "apply" }) }, regrid ? "Use the new grid" : "Use this map"));
  const comfort = regrid ? "Nothing has changed yet, and Undo brings the old grid back." : "Go back to change a layer's role or how it is read.";
  return el("div", { role: "alertdialog", "aria-label": title }, el("h3", {}, title), el("ul", {}, [...conflicts, ...notes].map((text) => el("li", {}, text))), el("p.note", {}, comfort), choices);
}
function atlasPage(first, send) {
  const [map2, area] = [atlasMap(send), areaControls(send)];
  const pictures2 = scanPictures(map2.node.map, send);
  const tie = tiePanel(map2.node.map, pictures2, send);
  map2.node.append(pictures2.node);
  const files2 = fileControls(first, send, (text) => {
    uploading = text && { text };
    showProgress();
  });
  const download2 = downloadControls(first, send);
  const scenario = first.regrid ? null : newScenarioControls(first);
  const lists = { shipped: layerList(send), file: layerList(send), download: layerList(send) };
  const region = select([["", "None"], ...first.regions], "", (name) => send({ do: "region", name }), { "aria-label": "Shipped layers" });
  const shippedCount = el("summary");
  const shipped = el("details", {}, shippedCount, lists.shipped.node);
  const grounds = [["own", "What this board holds"], ["layers", "The layers below"]];
  const ground = select(grounds, "own", (choice3) => send({ do: "ground", own: choice3 === "own" }));
  const hills = checkbox("Change heights and hills too", () => {
  });
  const relief = button("Download finer relief", () => send({ do: "relief", hills: hills.input.checked, servers: download2.servers() }));
  const section2 = (title, ...children) => el("section", {}, el("h4", {}, title), children);
  const side = el(
    "div.atlas-side",
    {},
    first.regrid && el("section", {}, captioned("Make the new ground from", ground)),
    section2("Shipped layers", region, shipped),
    section2("Your files", files2.nodes, lists.file.node),
    section2("Download", download2.nodes, lists.download.node),
    first.regrid && section2("Or keep the grid", el("div.atlas-row", {}, relief, hills.node), el("p.note", {}, "Shading and contours from the 90 m survey. Play is the same, unless you tick the box."))
  );
  const [advice, fault2, review2] = [el("div.atlas-advice"), el("p.warning", { role: "alert" }), el("div.atlas-review")];
  const [bar, doing] = [el("progress"), el("span")];
  const working = el("div.atlas-working", {}, bar, doing, button("Stop", () => send({ do: "stop" })));
  const rescale = checkbox("Rescale ranges and speeds to the new hexes", () => {
  });
  const make = el("button.button.primary", { type: "button", onclick: () => send({ do: "make", rescale: !rescale.node.hidden && rescale.input.checked, ...scenario?.values() }) }, first.regrid ? "Re-grid" : "Make the map");
  const foot = el("div.atlas-foot", {}, scenario?.nodes ?? el("p.note", {}, "Your edits, units and objectives keep their places on Earth. Any conflicts are listed first."), rescale.node, make);
  const nodes = [el("div.atlas-where", {}, map2.node, area.node), el("div.atlas-what", {}, side, tie.node, advice, fault2, working), foot, review2];
  let [uploading, data] = [null, first];
  function showProgress() {
    const progress = data.progress ?? uploading;
    working.hidden = !progress;
    doing.textContent = progress?.text ?? "";
    progress?.share ? bar.value = progress.share : bar.removeAttribute("value");
    make.disabled = download2.start.disabled = Boolean(progress || data.size.refusal);
    relief.disabled = Boolean(progress);
  }
  function update(next) {
    data = next;
    map2.update(data);
    pictures2.update(data);
    rescale.node.hidden = !data.regrid || data.hexKm === data.oldHexKm;
    if (data.regrid) make.textContent = data.onlyScan ? "Lay the scan" : "Re-grid";
    area.update(data);
    for (const [origin, list] of Object.entries(lists)) list.update(data.sources.filter((source) => source.origin === origin), data);
    region.value = data.region;
    ground.value = data.ownGround ? "own" : "layers";
    shipped.hidden = !data.region;
    shippedCount.textContent = `${data.sources.filter((source) => source.origin === "shipped" && source.role).length} layers in use`;
    files2.fit.disabled = !data.canFit;
    keep(advice, data.advice, () => data.advice.map((text) => el("p", {}, text)));
    fault2.textContent = data.fault;
    fault2.hidden = !data.fault;
    keep(review2, [data.conflicts, data.notes], () => data.conflicts && conflictReview(data, send));
    showProgress();
    tie.update(data);
  }
  return { nodes, update, remove: () => [tie, map2].forEach((part2) => part2.remove()), upload: files2.upload };
}
registerDialog("atlas", ({ send }) => {
  let page = null;
  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") page.upload(event.dataTransfer.files);
  }
  function onKey({ key, target }) {
    if (key !== "Enter" || target.type !== "text") return;
    target.blur();
    target.focus();
  }
  const node = el("div.atlas-page", { ondragover: onDrag, ondrop: onDrag, onkeyup: onKey });
  function update(data) {
    if (!page) node.append(...(page = atlasPage(data, send)).nodes);
    page.update(data);
  }
  return { title: "Get a map", node, update, remove: () => page?.remove() };
});

// lab/web/record/comparison.ts
function chart([least, most, low, median, high]) {
  const between2 = (from, to) => ({
    style: `left: ${from * 100}%; width: ${(to - from) * 100}%`
  });
  return el(
    "div.fact-chart",
    {},
    el("i.fact-range", between2(least, most)),
    el("i.fact-spread", between2(low, high)),
    el("i.fact-median", between2(median, median))
  );
}
function row({ fact, recorded, simulated, inside, source, note, bar }) {
  return el(
    "tr",
    { title: [`Source: ${source || "none given"}`, note].filter(Boolean).join("\n") },
    el("td", {}, fact),
    el("td", {}, recorded),
    el("td", {}, simulated),
    el("td", {}, bar && chart(bar)),
    inside === false ? el("td.fact-outside", {}, "outside") : el("td", {}, inside ? "inside" : "not checked")
  );
}
function againstRecord({ conclusions, rows, method }, cases) {
  const headings2 = ["Fact", "The record", "The games", "", ""].map((name) => el("th", {}, name));
  return [
    cases && el("div.fact-cases", {}, cases),
    el("p.fact-conclusion", {}, conclusions.join(" ")),
    el(
      "p.note",
      {},
      `${method} The record is yellow, and the spread a black bar. Point at a row for its source.`
    ),
    el("table.fact-table", {}, el("thead", {}, el("tr", {}, headings2)), el("tbody", {}, rows.map(row)))
  ];
}

// lab/web/study_charts.js
var studyPercent = (share) => `${Math.round(share * 100)}%`;
var studyAt = (share) => `${(share * 100).toFixed(2)}%`;
var studyFigure = (value) => value.toLocaleString("en", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });
function studyShape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat());
  return node;
}
function studyRate({ name, colour }, [rate, low, high]) {
  return el(
    "div.st-rate",
    { style: `--side: ${colour}` },
    el("span.st-who", { title: name }, name),
    el("div.st-track", {}, el("i.st-fill", { style: `width: ${studyAt(rate)}` }), el("i.st-whisker", { style: `left: ${studyAt(low)}; width: ${studyAt(high - low)}` })),
    el("b", {}, studyPercent(rate)),
    el("span.st-faint", {}, `${Math.round(low * 100)}\u2013${studyPercent(high)}`)
  );
}
function studyWins(cases, sides) {
  const rows = cases.map(
    ({ label, games, rates, drawn, luck, verdict, clear, endings }) => el(
      "section.st-case",
      {},
      el("div.st-title", {}, el("b", {}, label), el("span.st-faint", {}, `${games} game${games === 1 ? "" : "s"}`)),
      luck && el("p.st-luck", {}, luck),
      sides.map((side, i) => studyRate(side, rates[i])),
      drawn && studyRate({ name: "Drawn", colour: "#9a9080" }, drawn),
      el(clear ? "p.st-verdict.st-clear" : "p.st-verdict", {}, verdict),
      el("div.st-endings", {}, endings.map((line3) => el("span", {}, line3)))
    )
  );
  const against = cases.length > 1 ? " Changes are from the first case, seed for seed." : "";
  return [...rows, el("p.note", {}, `The black bar is the 95% confidence interval: more games make it shorter.${against}`)];
}
function studyHistogram({ edges, rows }, row2, sides) {
  const tallest = Math.max(...rows.flatMap(({ counts, games }) => counts.flat().map((count) => count / games)));
  const along = (value) => studyAt((value - edges[0]) / (edges.at(-1) - edges[0]));
  const range = (i) => [.../* @__PURE__ */ new Set([edges[i] + 0.5, edges[i + 1] - 0.5])].join(" to ");
  const halves = sides.map(
    ({ name, colour }, s) => el(
      "div.st-half",
      { style: `--side: ${colour}` },
      row2.counts[s].map((count, i) => el("i", { style: `height: ${studyAt(count / row2.games / tallest)}`, title: `${name}, ${range(i)}: ${count} of ${row2.games} games` })),
      el("u", { style: `left: ${along(row2.means[s])}` }),
      el("span", {}, `${name}, mean `, el("b", {}, studyFigure(row2.means[s])))
    )
  );
  const span = edges.at(-1) - edges[0];
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.max(0, Math.floor(Math.log10(span / 6)))).find((n) => span / n <= 6);
  const ticks = [];
  for (let at = Math.ceil(edges[0] / step) * step; at < edges.at(-1); at += step) ticks.push(el("span", { style: `left: ${along(at)}` }, at || 0));
  return el("div.st-histogram", {}, halves, el("div.st-ticks", {}, ticks));
}
function studySpread(measures, sides) {
  return [
    el("div.st-pair", {}, measures.map(({ title }) => el("h4", {}, title))),
    ...measures[0].rows.map(
      ({ label }, i) => el("section.st-case", {}, el("div.st-title", {}, el("b", {}, label)), el("div.st-pair", {}, measures.map((measure) => studyHistogram(measure, measure.rows[i], sides))))
    ),
    el("p.note", {}, "A taller bar is more games. The black line marks the mean.")
  ];
}
function studyHeat({ whole, box, hexes, hottest, key, credits }, image, chooser) {
  const sized = ([left, top, right, bottom]) => ({ x: left, y: top, width: right - left, height: bottom - top });
  const shapes = hexes.map(
    ([points, fill, place, combats]) => studyShape("polygon", { points: points.join(" "), fill }, studyShape("title", {}, `${place}: ${studyFigure(combats)} combats a game`))
  );
  const map2 = studyShape(
    "svg",
    { viewBox: Object.values(sized(box)).join(" "), role: "img", "aria-label": "Heat map of the fighting" },
    studyShape("image", { ...sized(whole), href: image, preserveAspectRatio: "none" }),
    shapes
  );
  const places = hexes.slice(0, hottest).map(([, , place, combats], i) => {
    const mark = (on) => () => shapes[i].classList.toggle("sl-st-marked", on);
    return el("div.st-place", { onmouseenter: mark(true), onmouseleave: mark(false) }, el("span", {}, place), el("b", {}, studyFigure(combats)));
  });
  const scale = [
    el("h4", {}, "Combats a game"),
    el("div.st-key", { style: `background: linear-gradient(90deg, ${key.map(([colour]) => colour)})` }),
    el("div.st-title.st-faint", {}, [0, 2, 4].map((i) => el("span", {}, studyFigure(key[i][1])))),
    el("h4", {}, "Hardest fought")
  ];
  return el("div.st-heat", {}, map2, el("aside", {}, chooser, hexes.length ? [scale, places] : el("p", {}, "There was no fighting."), el("p.note", {}, credits)));
}

// lab/web/study/charts.ts
function rankingChart({ measures, conclusion, rows, method }, measure, choose) {
  const reach = Math.max(...rows.flatMap(({ change }) => change.map(Math.abs)));
  const between2 = (from, to) => ({
    style: `left: ${50 + Math.min(from, to) / reach * 50}%; width: ${Math.abs(to - from) / reach * 50}%`
  });
  const bars = rows.map(
    ({ label, change: [value, low, high], words, clear }) => el(
      clear ? "div.st-effect.st-clear" : "div.st-effect",
      { style: `--side: ${value > 0 ? "#0b6b50" : "#a8551c"}` },
      el("span", {}, label),
      el("div.st-track", {}, el("i.st-fill", between2(0, value)), el("i.st-whisker", between2(low, high))),
      el("b", {}, words[0]),
      el("span.st-faint", {}, `${words[1]} to ${words[2]}`)
    )
  );
  return [
    el("label.st-tools", {}, "Effect on", select(measures, measure ?? measures[0]?.[0] ?? "", choose)),
    el("p.st-luck", {}, conclusion),
    ...bars,
    el(
      "p.note",
      {},
      `The black bar is the 95% confidence interval, and a pale effect may be chance. ${method}`
    )
  ];
}
var [WIDTH, HEIGHT, LEFT, TOP] = [720, 260, 44, 12];
function chanceChart({ conclusion, moments }, sides) {
  const [first, last] = [moments[0]?.time ?? 0, moments.at(-1)?.time ?? 0];
  const x = (time) => LEFT + (time - first) / (last - first || 1) * WIDTH;
  const y = (rate) => TOP + (1 - rate) * HEIGHT;
  const percent = (rate) => `${Math.round(rate * 100)}%`;
  const levels = [0, 0.5, 1].flatMap((rate) => [
    studyShape("line", { x1: LEFT, x2: LEFT + WIDTH, y1: y(rate), y2: y(rate) }),
    studyShape("text", { x: LEFT - 8, y: y(rate) + 4, "text-anchor": "end" }, percent(rate))
  ]);
  const times = moments.map(
    ({ time, label }) => studyShape("text", { x: x(time), y: y(0) + 20, "text-anchor": "middle" }, label)
  );
  const curves = sides.flatMap(({ name, colour }, side) => {
    const rates = moments.map(({ time, label, rates: rates2 }) => ({ time, label, rate: rates2[side] }));
    const points = (part2) => rates.map(({ time, rate }) => `${x(time)},${y(rate[part2])}`);
    return [
      studyShape("polygon", { points: [...points(1), ...points(2).reverse()].join(" "), fill: colour }),
      studyShape("polyline", { points: points(0).join(" "), stroke: colour }),
      ...rates.map(
        ({ time, label, rate }) => studyShape(
          "circle",
          { cx: x(time), cy: y(rate[0]), r: 4, fill: colour },
          studyShape("title", {}, `${name} from ${label}: ${percent(rate[0])}`)
        )
      )
    ];
  });
  const frame = {
    viewBox: `0 0 ${WIDTH + 2 * LEFT} ${HEIGHT + 3 * TOP}`,
    role: "img",
    "aria-label": "The chance of winning"
  };
  return [
    el("p.st-luck.st-first", {}, conclusion),
    el(
      "div.st-values",
      {},
      sides.map(({ name, colour }) => el("b", { style: `color: ${colour}` }, `\u25CF ${name}`))
    ),
    el("div.st-chances", {}, studyShape("svg", frame, levels, times, curves)),
    el(
      "p.note",
      {},
      "The chance of winning when the game is played on from each moment. The band is its 95% confidence interval."
    )
  ];
}

// lab/web/study_results.js
var STUDY_TABS = { ranking: "What matters most", chances: "Along the game", wins: "Who wins", spread: "Score and losses", map: "Map of the fighting", games: "Games", record: "Against the record" };
function studyNumber(record, key, attributes, changed = () => {
}) {
  const input = el("input.st-number", { type: "number", value: record[key], ...attributes });
  input.addEventListener("input", () => {
    record[key] = input.value === "" ? null : Number(input.value);
    changed();
  });
  return input;
}
function studyTimeLeft(seconds) {
  if (seconds === null) return "starting\u2026";
  if (seconds < 60) return `about ${Math.max(5, Math.round(seconds / 5) * 5)} s left`;
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} min left` : `about ${(seconds / 3600).toFixed(1)} h left`;
}
function studyGames({ body, cases, sides, look }, opening, send) {
  const change = (values) => send({ do: "look", page: 0, ...values });
  const filter = (name, label, options2) => select(options2.map(([, text], i) => [i, text]), options2.findIndex(([value]) => value === look[name]), (i) => change({ [name]: options2[i][0] }), { "aria-label": label });
  const several = cases.length > 1;
  const sorter = (label, column, attributes = {}) => el(
    "th",
    { ...attributes, "aria-sort": look.sort === column && (look.falling ? "descending" : "ascending") },
    el("button", { type: "button", onclick: () => change({ sort: column, falling: look.sort === column ? !look.falling : column > 5 }) }, label)
  );
  const bySide = [0, 1].flatMap((measure) => sides.map(({ name, colour }, s) => sorter(name, 6 + 2 * measure + s, { style: `color: ${colour}` })));
  const head = el(
    "thead",
    {},
    el("tr", {}, el("th", { colspan: 4 + several }), el("th", { colspan: 2 }, "Score"), el("th", { colspan: 2 }, "Losses"), el("th")),
    el("tr", {}, several && sorter("Case", 1), sorter("Seed", 2), sorter("Winner", 3), sorter("How it ended", 4), sorter("Time", 5), bySide, el("th"))
  );
  const rows = body.rows.map(([row2, inCase, seed, winner, reason, time, ...figures], i) => {
    const side = sides.find(({ id }) => id === winner);
    return el(
      "tr",
      { onclick: () => send({ do: "open", row: row2 }) },
      several && el("td.st-named", {}, cases[inCase]),
      el("td", {}, seed),
      el("td", { style: `color: ${side?.colour ?? "inherit"}; font-weight: 600` }, side?.name ?? "Drawn"),
      el("td.st-long", { title: body.values[i] || reason }, reason, body.values[i] && el("small.st-own", {}, body.values[i])),
      el("td", {}, time),
      figures.map((figure) => el("td.st-figure", {}, figure)),
      el("td", {}, button(row2 === opening ? "Opening\u2026" : "Open", () => {
      }))
    );
  });
  const { first, count, pageRows } = body;
  const turn = (label, name, by, able) => button(label, () => change({ page: first / pageRows + by }), { "aria-label": name, disabled: !able });
  const tools = el(
    "div.st-tools",
    {},
    several && filter("case", "Case", [[null, "All cases"], ...cases.entries()]),
    filter("winner", "Winner", [[null, "Any result"], ...sides.map(({ id, name }) => [id, `Won by ${name}`]), ["", "Drawn"]]),
    el("span.st-faint", {}, count ? `${first + 1}\u2013${first + rows.length} of ${count}` : "No such game"),
    count > pageRows && [turn("\u2039", "Earlier rows", -1, first > 0), turn("\u203A", "Later rows", 1, first + pageRows < count)]
  );
  return [tools, el("table.st-games", {}, head, el("tbody", {}, rows))];
}
function studyPanel(send, form2, run, welcome) {
  const plan = el("p.st-faint");
  const start = el("button.button.primary", { type: "button", onclick: () => send({ do: "run", form: run() }) }, "Run");
  const [count, fill] = [el("span.st-count", { role: "status" }), el("i")];
  const stop = button("Stop", () => send({ do: "stop" }));
  const resume = button("Resume", () => send({ do: "resume" }));
  const csv = button("Download CSV", () => send({ do: "csv" }));
  const tabs = Object.entries(STUDY_TABS).map(([tab, label]) => [tab, button(label, () => send({ do: "look", tab, hasMap: Boolean(image) }))]);
  const [warnings, body] = [el("div"), el("div.st-body")];
  const results = el("div.st-results", { hidden: true }, el("div.st-progress", {}, count, el("div.bar", {}, fill), stop, resume, csv), warnings, el("div.tabs", {}, tabs.map(([, node2]) => node2)), body);
  const node = el("div.st-panel", {}, el("div.st-setup", {}, form2, el("div.st-go", {}, plan, start)), welcome, results);
  let [image, latest, pressed, asked] = [null, null, false, null];
  body.addEventListener("pointerdown", ({ target }) => pressed = !target.closest("select"));
  for (const name of ["pointerup", "pointerleave"]) body.addEventListener(name, () => pressed && setTimeout(() => (pressed = false, update(latest))));
  function content(shown, opening) {
    const { body: data, sides, cases, look } = shown;
    if (!data) return el("p.st-waiting", {}, latest.running ? "The first games are being played\u2026" : "No game has finished.");
    if (look.tab === "ranking") return rankingChart(data, look.measure, (measure) => send({ do: "look", measure }));
    if (look.tab === "chances") return chanceChart(data, sides);
    if (look.tab === "wins") return studyWins(data, sides);
    if (look.tab === "spread") return studySpread(data, sides);
    if (look.tab === "games") return studyGames(shown, opening, send);
    const choices = cases.map((label, i) => button(label, () => send({ do: "look", case: i }), { "aria-pressed": String(i === (look.case ?? 0)) }));
    if (look.tab === "record") return againstRecord(data, cases.length > 1 && choices);
    if (!data.box || !image) return el("p.st-waiting", {}, "Drawing the map\u2026");
    return studyHeat(data, image, cases.length > 1 && el("div.st-choices", {}, choices));
  }
  function update(data) {
    latest = data;
    const { results: shown, running, secondsLeft, opening, trouble, stale, before } = data;
    [welcome.hidden, results.hidden, start.disabled] = [Boolean(shown), !shown, running];
    if (!shown) return;
    const { done, failed, total, mishaps, look } = shown;
    image = shown.body?.image ?? image;
    if (look.hasMap !== Boolean(image) && look.tab === "map") send({ do: "look", hasMap: Boolean(image) });
    const state = running ? studyTimeLeft(secondsLeft) : done + failed < total && "stopped";
    count.textContent = [`${done.toLocaleString("en")} of ${total.toLocaleString("en")} games`, failed && `${failed} failed`, state, shown.precision].filter(Boolean).join(" \xB7 ");
    fill.style.width = `${(done + failed) / total * 100}%`;
    [stop.hidden, resume.hidden, csv.disabled] = [!running, running || done === total, !done && !failed];
    const notes = [trouble, before, stale && "These results are of another version of the scenario. Press Run to study this one.", ...mishaps].filter(Boolean);
    keep(warnings, notes, () => notes.map((text) => el("p.warning", {}, text)));
    for (const [tab, tabNode] of tabs) setPressed(tabNode, tab === look.tab);
    for (const [tab, tabNode] of tabs) tabNode.hidden = shown.has[tab] === false;
    const wish = JSON.stringify([look, opening, running]);
    if (wish === asked && (pressed || running && body.querySelector("select:focus:hover"))) return;
    if (JSON.parse(asked)?.[0].tab !== look.tab) body.scrollTop = 0;
    asked = wish;
    keep(body, [shown.body && { ...shown.body, image: Boolean(image) }, wish], () => content(shown, opening));
  }
  return { node, update, plan };
}

// lab/web/luck_dialog.js
var LUCK_MOMENTS = 12;
function luckForm({ branch, others, stops, people }, form2, plan) {
  const clock = el("b");
  const slider = el("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": "Moment", oninput: changed });
  slider.value = stops.findIndex(([time]) => time === form2.time);
  function changed() {
    const end = others.find(([name]) => name === form2.other)?.[1] ?? Infinity;
    slider.max = stops.findLastIndex(([time]) => time <= end);
    [form2.time, clock.textContent] = stops[slider.value];
    for (const node of single) node.hidden = Boolean(form2.moments);
    plan.textContent = form2.moments ? `From each of up to ${form2.moments} moments` : form2.other === null ? "With fresh dice" : `2 branches, ${(2 * form2.games).toLocaleString("en")} games in all`;
  }
  const group = `luck-${Math.random()}`;
  const choice3 = (replay, label, help) => el("label.st-option", {}, el("input", { type: "radio", name: group, checked: form2.replay === replay, onchange: () => form2.replay = replay }), el("span", {}, el("b", {}, label), el("span.st-faint", {}, help)));
  const branches = [["", "No other branch"], ...others.map(([name]) => [name, name])];
  const against = others.length > 0 ? [el("h4", {}, `Set \u201C${branch}\u201D against`), select(branches, form2.other ?? "", (name) => changed(form2.other = name || null), { "aria-label": "Other branch" })] : [];
  const single = [el("div.st-line", {}, el("span", {}, "Play on from"), clock), slider, ...against];
  const asked = [["", "Was it the dice?"], [LUCK_MOMENTS, "Where was it decided?"]];
  changed();
  return [
    select(asked, form2.moments ?? "", (count) => changed(form2.moments = Number(count) || null), { "aria-label": "Question", class: "sl-st-question" }),
    single.slice(0, 2),
    el("label.st-line", {}, el("span", {}, "Continuations"), studyNumber(form2, "games", { min: 1 }, changed)),
    against,
    people && [
      el("h4", {}, "Your orders"),
      choice3(true, "Give them again", "Tests your plan. The bot takes over where your orders end."),
      choice3(false, "Let the bot take over", "Tests the position, whatever you did next.")
    ]
  ];
}
registerDialog("luck", ({ send }) => {
  const column = el("div.st-form");
  const welcome = el(
    "div.st-welcome",
    {},
    el("h3", {}, "Was it the dice?"),
    el("p", {}, "Choose a moment and press ", el("b", {}, "Run"), ". The game is played on from there many times, each time with fresh dice."),
    el("p", {}, "If it mostly ends as it did, the plan decided it. If it mostly ends otherwise, it was luck."),
    el("p", {}, "Or ask ", el("b", {}, "Where was it decided?"), " to see the chance of winning along the whole game."),
    el("p.st-faint", {}, "To weigh two plans, go back on the timeline and give other orders. That makes a branch, which you can set against this one.")
  );
  let form2 = null;
  const panel = studyPanel(send, column, () => form2, welcome);
  function update(data) {
    if (!form2) {
      form2 = structuredClone(data.form) ?? { games: 100, time: data.offer.time, other: data.offer.other, replay: true };
      column.append(...luckForm(data.offer, form2, panel.plan).flat().filter(Boolean));
    }
    panel.update(data);
  }
  return { title: "Bad luck or bad plan?", node: panel.node, update };
});

// lab/web/study/adder.ts
function adder(label, groups, add) {
  const items = groups.flatMap(([, options2]) => options2);
  const lists = groups.filter(([, options2]) => options2.length).map(
    ([title, options2]) => el(
      "optgroup",
      { label: title },
      options2.map((item) => el("option", { value: items.indexOf(item) }, item[0]))
    )
  );
  const prompt = el("option", { value: "" }, `+ ${label}\u2026`);
  const node = el("select.st-adder", { "aria-label": label }, prompt, lists);
  node.addEventListener("change", () => {
    const chosen = items[Number(node.value)];
    if (chosen) add(chosen[1]);
    node.value = "";
  });
  return node;
}

// lab/web/study/cards.ts
function sideOf(offer, id) {
  return offer.sides.find((side) => side.id === id);
}
function paramOf(offer, { kind, key }) {
  return kind === "rule" ? offer.topics.flatMap(([, params]) => params).find(({ now }) => key in now) : void 0;
}
function cardList(cards, draw) {
  const node = el("div.st-cards");
  function redraw() {
    const nodes = cards.map((card, index) => {
      const [title, colour, ...parts] = draw(card);
      const drop = () => {
        cards.splice(index, 1);
        redraw();
      };
      const heading = el(
        "div.st-title",
        {},
        el("b", {}, title),
        button("\xD7", drop, { "aria-label": `Take away ${title}` })
      );
      return el("div.st-card", { style: `--side: ${colour ?? "var(--accent)"}` }, heading, parts);
    });
    node.replaceChildren(...nodes);
  }
  function add(card) {
    cards.push(card);
    redraw();
    node.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
  redraw();
  return { node, add };
}
function firstRange({ choices, now, whole, least, most }, key) {
  if (choices) return { kind: "rule", key };
  const value = Number(now[key]);
  const round = (end) => whole ? Math.round(end) : Number(end.toPrecision(2));
  const low = Math.max(least ?? 0, round(value / 2));
  return {
    kind: "rule",
    key,
    low,
    high: Math.min(most ?? Infinity, Math.max(round(value * 1.5), whole || !value ? low + 1 : 0))
  };
}
function ruleName(offer, text, key) {
  const side = sideOf(offer, key.slice(key.indexOf(".") + 1));
  return side ? `${text} (${side.name})` : text;
}
function rangeList(offer, cards, oursOnly) {
  const offered = (param) => param && !(oursOnly && param.given);
  const exists = (card) => card.kind === "rule" ? offered(paramOf(offer, card)) : offer.formations.some(([side, name]) => side === card.side && name === card.key);
  cards.splice(0, cards.length, ...cards.filter(exists));
  const list = cardList(cards, (card) => {
    const param = paramOf(offer, card);
    const end = (key, label) => studyNumber(card, key, { step: "any", "aria-label": label });
    const ends = (before) => el("div.st-values", {}, before, end("low", "From"), "to", end("high", "To"));
    if (!param) {
      const range2 = card.kind === "strength" ? ends("Strength \xD7") : ends(`${offer.stepName[0]?.toUpperCase()}${offer.stepName.slice(1)}s late`);
      return [card.key, sideOf(offer, card.side)?.colour, range2];
    }
    const now = param.now[card.key];
    const range = param.choices ? el("p", {}, param.choices.map(([, label]) => label).join(" or ")) : ends(`Now ${Number(Number(now).toPrecision(3))}. From`);
    return [
      ruleName(offer, param.label, card.key),
      void 0,
      el("p.st-faint", {}, param.description),
      range
    ];
  });
  const rules = offer.topics.map(([topic, params]) => [
    topic,
    params.filter(offered).flatMap(
      (param) => Object.keys(param.now).map((key) => [
        ruleName(offer, param.description, key),
        firstRange(param, key)
      ])
    )
  ]);
  const forces2 = (card) => offer.sides.map(({ id, name }) => [
    name,
    offer.formations.filter(([side]) => side === id).map(([side, key]) => [key, { ...card, side, key }])
  ]);
  const add = (card) => list.add({ ...card });
  return [
    list.node,
    adder("A rule", rules, add),
    adder("A force\u2019s strength", forces2({ kind: "strength", low: 0.5, high: 1.5 }), add),
    adder("A force\u2019s arrival", forces2({ kind: "delay", low: 0, high: offer.delay }), add)
  ];
}
function measureList(offer, cards) {
  const named = { taken: offer.places, losses: offer.formations };
  const exists = (card) => named[card.kind].some(([side, name]) => side === card.side && name === card.name);
  cards.splice(0, cards.length, ...cards.filter(exists));
  const words = ({ kind, side, name }) => kind === "taken" ? `Capture of ${name} by ${sideOf(offer, side)?.name}` : `Losses of ${name} (${sideOf(offer, side)?.name})`;
  const list = cardList(cards, (card) => [words(card), sideOf(offer, card.side)?.colour]);
  const options2 = (kind) => named[kind].map(([side, name]) => [
    words({ kind, side, name }),
    { kind, side, name }
  ]);
  const groups = [
    ["When a place falls", options2("taken")],
    ["A formation\u2019s losses", options2("losses")]
  ];
  return [list.node, adder("Also measure", groups, list.add)];
}

// lab/web/study/questions.ts
var QUESTIONS = [
  ["cases", "What if\u2026"],
  ["ranking", "What matters most?"],
  ["balance", "Balance it for me"]
];
var line = (label, control) => el("label.st-line", {}, el("span", {}, label), control);
function questions(offer, given, cases, plan, onAsk) {
  const form2 = Object.assign(given, { ranges: [], measures: [], samples: 300, trials: 30, ...given });
  const body = el("div.st-asked");
  const reading2 = () => [
    el("h4", {}, "What to measure"),
    measureList(offer, form2.measures),
    line("Stop early at \xB1 points", studyNumber(form2, "precision", { min: 1, max: 50, placeholder: "never" }))
  ];
  const goals = [["even", "an even game"]];
  if (offer.hasRecord) goals.push(["record", "the record"]);
  const parts = {
    cases: () => [cases.nodes, reading2()],
    ranking: () => [
      line("Games", studyNumber(form2, "samples", { min: 1 })),
      el("h4", {}, "What may matter"),
      rangeList(offer, form2.ranges, false),
      reading2()
    ],
    balance: () => [
      line(
        "Aim at",
        select(goals, form2.goal ?? "even", (goal) => Object.assign(form2, { goal }))
      ),
      line("Trials", studyNumber(form2, "trials", { min: 1 })),
      el("h4", {}, "What may change"),
      rangeList(offer, form2.ranges, true)
    ]
  };
  const plans = {
    cases: cases.plan,
    ranking: "Each game has its own values",
    balance: "Ten games a trial, and a check"
  };
  function ask(question2) {
    form2.question = question2;
    body.replaceChildren(...el("div", {}, parts[question2]()).childNodes);
    plan.replaceChildren(plans[question2]);
    onAsk(question2);
  }
  const chooser = select(QUESTIONS, form2.question ?? "cases", ask, {
    "aria-label": "Question",
    class: "sl-st-question"
  });
  ask(form2.question ?? "cases");
  return [chooser, body];
}

// lab/web/study/welcome.ts
var WELCOMES = {
  cases: [
    "Is it balanced, and what decides it?",
    "Press Run, and the bots play this scenario many times. You see who wins, by how much and where they fight, and can open any of the games.",
    "To learn what decides it, vary a rule or a force. Each case is played with the same dice and set against the scenario as it is.",
    "100 games give a win rate to within 10 points, and 400 to within 5."
  ],
  ranking: [
    "What matters most?",
    "List the rules and forces that may matter, each with the range that you find believable, and press Run.",
    "Every game is played with other values, and one chart ranks them by their effect on who wins, or on any measure.",
    "300 games give each of ten effects to within about 16 points, and 1,200 to within 8."
  ],
  balance: [
    "Balance it for me",
    "List what may change, and how far. The lab searches for the values that give an even game, or games like the record.",
    "It drops the changes that are not needed, checks the rest on fresh seeds, and shows them before anything is changed.",
    "Values that the original rule book gives are never offered."
  ]
};
function welcomePane(send) {
  const [intro, warnings, answered] = [el("div.st-welcome"), el("div"), el("div.st-body")];
  const [count, fill] = [el("span.st-count", { role: "status" }), el("i")];
  const stop = button("Stop the search", () => send({ do: "stop" }));
  const resume = button("Resume the search", () => send({ do: "resume" }));
  const progress = el("div.st-progress", {}, count, el("div.bar", {}, fill), stop, resume);
  const searching = el("div.st-results", {}, progress, warnings, answered);
  const node = el("div.st-pane", {}, intro);
  function answer({ changes, verdict, wins }, { offer, stale }) {
    const apply = button("Apply these changes", () => send({ do: "apply_balance" }), {
      class: "sl-button sl-primary"
    });
    return [
      changes.length > 0 && el(
        "ul.st-changes",
        {},
        changes.map((change) => el("li", {}, change))
      ),
      el("p.st-luck", {}, verdict),
      changes.length > 0 && !stale && el("p.st-apply", {}, apply, el("span.st-faint", {}, "Undo in the editor takes them back.")),
      ...studyWins(wins, offer.sides)
    ];
  }
  function update(data) {
    const { search, running, secondsLeft, stale, trouble } = data;
    const shown = search ? searching : intro;
    if (node.firstChild !== shown) node.replaceChildren(shown);
    if (!search) return;
    const { stage, done, total, mishaps, answer: found } = search;
    const state = running ? studyTimeLeft(secondsLeft) : "stopped";
    count.textContent = found ? `${done} games` : `${stage} \xB7 ${done} of at most ${total} games \xB7 ${state}`;
    fill.style.width = `${found ? 100 : done / total * 100}%`;
    [stop.hidden, resume.hidden] = [!running, running || Boolean(found)];
    const notes = [trouble, stale && "The scenario has changed since this search.", ...mishaps].filter(
      Boolean
    );
    keep(warnings, notes, () => notes.map((text) => el("p.warning", {}, text)));
    keep(
      answered,
      [found, stale],
      () => found ? answer(found, data) : el("p.st-waiting", {}, "The answer will show here.")
    );
  }
  function ask(question2) {
    const [title, text, more, note] = WELCOMES[question2];
    intro.replaceChildren(
      el("h3", {}, title),
      el("p", {}, text),
      el("p", {}, more),
      el("p.st-faint", {}, note)
    );
  }
  return { node, update, ask };
}

// lab/web/study_dialog.js
function studyGuess({ whole, least, most }, from) {
  const larger = from ? Number((from * 1.5).toPrecision(2)) : 1;
  const guess = most !== null && larger > most ? Math.max(least ?? 0, from / 2) : larger;
  return whole ? Math.round(guess) : guess;
}
function studyFirstValues(param, key) {
  const now = param.now[key];
  return param.choices ? param.choices.map(([value]) => value).filter((value) => value !== now) : [studyGuess(param, now)];
}
function studyRuleCard(card, param, sides, changed, redraw) {
  const now = param.now[card.key];
  const whose = Object.keys(param.now).map((key) => [key, sides.find(({ id }) => key === `${param.name}.${id}`)?.name ?? "Both sides"]);
  const chooseSide = (key) => redraw(Object.assign(card, { key, values: studyFirstValues(param, key) }));
  const tick2 = (value) => (on) => changed(card.values = [...card.values.filter((other) => other !== value), ...on ? [value] : []]);
  const limits = { min: param.least, max: param.most, step: param.whole ? 1 : "any", "aria-label": "Value to try" };
  const values = param.choices ? param.choices.filter(([value]) => value !== now).map(([value, label]) => checkbox(label, tick2(value), { checked: card.values.includes(value) }).node) : [
    card.values.map((_, i) => studyNumber(card.values, i, limits, changed)),
    button("+", () => redraw(card.values.push(studyGuess(param, card.values.at(-1) ?? now))), { "aria-label": "Another value" })
  ];
  const present = param.choices?.find(([value]) => value === now)?.[1] ?? (now === null ? "none" : Number(now.toPrecision(6)));
  return [
    param.label,
    param.description !== param.label && el("p.st-faint", {}, param.description),
    whose.length > 1 && select(whose, card.key, chooseSide, { "aria-label": "Side" }),
    el("div.st-values", {}, el("span", {}, "Now ", el("b", {}, present), ". Also try"), values)
  ];
}
function studyForceCard(card, force, offer, changed) {
  const units = [...card.formation ? [["", "The whole formation"]] : [], ...force.units];
  const option = (key, label, ...rest) => el("div.st-values", {}, checkbox(label, (on) => changed(card[key] = on), { checked: card[key] }).node, rest);
  return [
    card.formation || "A unit",
    select(units, card.unit, (unit) => card.unit = unit, { "aria-label": "Unit" }),
    option("remove", "Removed"),
    option("strengthen", "Strength \xD7", studyNumber(card, "factor", { min: 0.1, max: 10, step: "any", "aria-label": "Strength factor" })),
    option("delay", "Delayed by", studyNumber(card, "steps", { min: 1, "aria-label": "Delay" }), `${offer.stepName}s`)
  ];
}
function studyForm(offer, form2, plan) {
  const params = offer.topics.flatMap(([, list]) => list);
  const paramOf2 = (card) => params.find(({ now }) => card.key in now);
  const forceOf = (card) => offer.forces.find(({ side, formation }) => side === card.side && formation === card.formation);
  const tried = (card) => card.key ? [...new Set(card.values)].filter((value) => paramOf2(card).choices || value !== null && value !== paramOf2(card).now[card.key]) : null;
  const cards = el("div.st-cards");
  form2.cards = form2.cards.filter((card) => card.key ? paramOf2(card) : forceOf(card));
  function changed() {
    const cases = form2.cards.reduce((count, card) => count * (1 + (tried(card)?.length ?? card.remove + card.strengthen + card.delay)), 1);
    plan.textContent = cases > 1 ? `${cases} cases, ${(cases * form2.games).toLocaleString("en")} games in all` : "The scenario as it is";
  }
  function redraw() {
    const nodes2 = form2.cards.map((card) => {
      const [title, ...parts] = card.key ? studyRuleCard(card, paramOf2(card), offer.sides, changed, redraw) : studyForceCard(card, forceOf(card), offer, changed);
      const drop = button("\xD7", () => redraw(form2.cards.splice(form2.cards.indexOf(card), 1)), { "aria-label": `Do not vary ${title}` });
      const colour = offer.sides.find(({ id }) => id === card.side)?.colour ?? "var(--accent)";
      return el("div.st-card", { style: `--side: ${colour}` }, el("div.st-title", {}, el("b", {}, title), drop), parts);
    });
    cards.replaceChildren(...nodes2);
    changed();
  }
  function add(card) {
    redraw(form2.cards.push(card));
    cards.lastChild.scrollIntoView({ block: "nearest" });
  }
  const addRule = (param) => add({ key: Object.keys(param.now)[0], values: studyFirstValues(param, Object.keys(param.now)[0]) });
  const addForce = ({ side, formation, units }) => add({ side, formation, unit: formation ? "" : units[0][0], remove: true, strengthen: false, factor: 1.5, delay: false, steps: offer.delay });
  const rules = offer.topics.map(([topic, list]) => [topic, list.map((param) => [param.description, param])]);
  const forces2 = offer.sides.map(({ id, name }) => [name, offer.forces.filter(({ side }) => side === id).map((force) => [force.formation || "Units in no formation", force])]);
  const line3 = (label, control) => el("label.st-line", {}, el("span", {}, label), control);
  const bots = offer.sides.map(({ id, name }) => line3(`Bot for ${name}`, select(offer.bots.map((bot) => [bot, bot]), form2.bots[id] ?? offer.bots[0], (bot) => form2.bots[id] = bot)));
  redraw();
  const nodes = [
    line3("Games for each case", studyNumber(form2, "games", { min: 1 }, changed)),
    cards,
    adder("Vary a rule", rules, addRule),
    adder("Vary a force", forces2, addForce)
  ];
  const more = el("details", {}, el("summary", {}, "Bots and seeds"), bots, line3("First seed", studyNumber(form2, "seed", {})));
  return { nodes, bots: more, values: () => ({ ...form2, cards: form2.cards.map((card) => card.key ? { ...card, values: tried(card) } : card) }) };
}
registerDialog("study", ({ send }) => {
  const column = el("div.st-form");
  const welcome = welcomePane(send);
  let form2 = null;
  const panel = studyPanel(send, column, () => form2.values(), welcome.node);
  function update(data) {
    if (!form2) {
      const values = { games: 100, seed: 0, cards: [], bots: {}, ...structuredClone(data.form) };
      const plan = el("span");
      form2 = studyForm(data.offer, values, plan);
      column.append(...questions(data.offer, values, { nodes: form2.nodes, plan }, panel.plan, welcome.ask), form2.bots);
    }
    welcome.update(data);
    panel.update(data);
  }
  return { title: "Balance study", node: panel.node, update };
});

// lab/web/room/links.ts
function askingButton(label, question2, act, title = "") {
  const node = button(label, () => {
  }, { title });
  node.addEventListener("click", ({ detail }) => {
    if (node.textContent === question2) {
      if (detail < 2) act();
      return;
    }
    node.textContent = question2;
    node.focus();
  });
  node.addEventListener("blur", () => node.replaceChildren(label));
  return node;
}
function address({ title, url }) {
  const field5 = el("input", {
    readonly: true,
    value: url,
    "aria-label": `Link: ${title}`
  });
  field5.addEventListener("focus", () => field5.select());
  const copy = button("Copy", () => {
    field5.select();
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  const open = el("a.button", { href: url, target: "_blank", rel: "noreferrer" }, "Open");
  return el("div.link-address", {}, field5, copy, open);
}
function presence({ player, pages }) {
  if (player) return `${player}, ${pages ? "here" : "away"}`;
  return pages ? `Open on ${pages} ${pages === 1 ? "page" : "pages"}` : "";
}
function linkList(act) {
  const [reach, fault2, list, large] = [
    el("p.reach"),
    el("div"),
    el("div.link-list"),
    el("div.veil.large-code")
  ];
  const rows = /* @__PURE__ */ new Map();
  let shown = "";
  large.addEventListener("click", () => large.replaceChildren());
  function enlarge({ title, qr }) {
    const close = button("Close", () => {
    });
    large.replaceChildren(
      el("figure", {}, el("h3", {}, title), el("img", { src: qr, alt: "QR code" }), close)
    );
    close.focus();
  }
  function row2(link, { kind, teacher: teacher2 }) {
    const [free, sure] = kind === "game" ? ["Free the seat", "Give it to the bot?"] : ["Remove", "Remove?"];
    const code = button("QR code", () => enlarge(link), { "aria-label": `QR code: ${link.title}` });
    return [
      el(
        "div.link-name",
        {},
        el("b", {}, link.title),
        el("span", {}, link.link === teacher2 ? "Yours alone: it shows everything" : presence(link))
      ),
      address(link),
      el(
        "div.group",
        {},
        code,
        askingButton(
          "Revoke",
          "Shut it out?",
          () => act({ do: "revoke_link", link: link.link }),
          "The link stops working, and you get a new one for the same seat"
        ),
        link.canFree && askingButton(free, sure, () => act({ do: "free_link", link: link.link }))
      )
    ];
  }
  function update(room) {
    reach.textContent = room.reach;
    reach.classList.toggle("sl-warning", !room.private);
    keep(fault2, room.fault, () => room.fault && el("p.warning", { role: "alert" }, room.fault));
    const nodes = room.links.map((link) => {
      const node = rows.get(link.link) ?? el("div.link-row", { role: "group", "aria-label": link.title });
      rows.set(link.link, node);
      keep(node, link, () => row2(link, room));
      return node;
    });
    const keys = JSON.stringify(room.links.map(({ link }) => link));
    if (keys !== shown) list.replaceChildren(...nodes);
    shown = keys;
  }
  const print = button("Cards to print", () => act({ do: "print_links" }), {
    title: "A page with each link that you hand out, and its QR code"
  });
  return { node: el("div.room-links", {}, reach, fault2, list, large), print, update };
}

// lab/web/room/host_dialog.ts
var DEADLINES = [
  ["", "When all are ready"],
  ...[2, 5, 10].map((n) => [60 * n, `When all are ready, or after ${n} minutes`]),
  [3600, "When all are ready, or after an hour"],
  [86400, "When all are ready, or after a day"]
];
function choice(label, options2) {
  const items = options2.map(([value, text]) => el("option", { value }, text));
  const input = el("select", { "aria-label": label }, items);
  return { input, node: el("label.room-choice", {}, el("span", {}, label), input) };
}
function tick(label, checked, depth = 0) {
  const input = el("input", { type: "checkbox", checked });
  return { input, node: el("label.check", { style: `padding-left: ${14 * depth}px` }, input, label) };
}
function reachChoice({ networks, url }) {
  const others = networks.map(([ip, name]) => [ip, `Anyone on the network of ${ip} (${name})`]);
  return choice("Who can reach it", [
    ["", url ? `Anyone who can reach ${url}` : "Only this computer"],
    ...others
  ]);
}
function newRoom(data, offer, act) {
  const seats = (offer.seats ?? []).map((each) => ({
    ...each,
    ...tick(each.title, each.chosen, each.depth)
  }));
  const groups = [...new Set(seats.map(({ group }) => group))].map((group) => {
    const own = seats.filter((seat) => seat.group === group).map(({ node }) => node);
    return el("section", { role: "group", "aria-label": group }, el("h4", {}, group), own);
  });
  const friction = tick(
    "Friction: each commander sees only what his troops see, and orders take time",
    false
  );
  const deadline = choice("A turn resolves", DEADLINES);
  const only = (offer.missions ?? []).map(([step, title]) => [
    step,
    `Only the mission: ${title}`
  ]);
  const mission = choice("Set", [["", "The whole lesson, with its questions and missions"], ...only]);
  const reach = reachChoice(data);
  const number = ({ value }) => value ? Number(value) : null;
  const start = button(
    "Open the room",
    () => act({
      do: "host",
      seats: seats.filter(({ input }) => input.checked).map(({ seat }) => seat),
      friction: friction.input.checked,
      deadline: number(deadline.input),
      mission: number(mission.input),
      network: reach.input.value
    })
  );
  start.classList.add("sl-primary");
  const earlier = offer.rooms.map(
    ([folder, title, when]) => button(`${title} (${when})`, () => act({ do: "show_room", folder }), { title: folder })
  );
  const choices = offer.kind === "game" ? [
    el(
      "p",
      {},
      "Each seat that you tick gets a link, as do the umpire and the projector. Bots play the rest."
    ),
    el("div.seat-choices", {}, groups),
    friction.node,
    offer.turns && deadline.node
  ] : [
    el("p", {}, "The class gets one link. Each student answers and plays alone, and you get a table."),
    mission.node
  ];
  return [
    ...choices,
    reach.node,
    !data.url && el(
      "p.note",
      {},
      "For students' own devices, choose the network that they are on. They still need a link."
    ),
    start,
    earlier.length > 0 && el("div.earlier-rooms", {}, el("h4", {}, "Earlier rooms"), earlier)
  ];
}
function controls(data, act, print) {
  const { room } = data;
  if (!room) return null;
  const reach = reachChoice(data);
  reach.input.value = room.network;
  reach.input.addEventListener("change", () => act({ do: "move_room", network: reach.input.value }));
  const href = room.links.find(({ link }) => link === room.teacher)?.url;
  const own = `Open the ${room.teacher}'s page`;
  return [
    el(
      "div.room-actions",
      {},
      el("a.button.primary", { href, target: "_blank", rel: "noreferrer" }, own),
      print,
      room.kind === "game" && button("Open a copy of the game here", () => act({ do: "open_room_game" })),
      button("Other rooms", () => act({ do: "show_room", folder: "" })),
      askingButton("Close the room", "Close it for everyone?", () => act({ do: "close_room" }))
    ),
    el("p.note", {}, `It stays open while this lab runs, and is kept in ${room.folder}`),
    reach.node
  ];
}
registerDialog("hosting", ({ send }) => {
  const [top, links] = [el("div.room-form"), linkList(send)];
  function update(data) {
    const { offer, room } = data;
    const own = room?.links.find(({ link }) => link === room.teacher)?.url;
    keep(
      top,
      [offer, room?.folder, own],
      () => offer ? newRoom(data, offer, send) : controls(data, send, links.print)
    );
    links.node.hidden = !room;
    if (room) links.update(room);
  }
  return { title: "Host a class", node: el("div", {}, top, links.node), update };
});

// lab/web/record/by_the_book.ts
function byTheBook(addedRules) {
  const input = el("input", { type: "checkbox" });
  const title = `Play without what we added to the rule book: ${addedRules.join(", ")}.`;
  return { input, node: addedRules.length > 0 && el("label.check", { title }, input, "By the book") };
}

// lab/web/home.js
function fileOpener(saves, send) {
  async function upload([file]) {
    await uploadFile(file, send);
    input.value = "";
  }
  const input = el("input", { type: "file", accept: ".json", "aria-label": "Open a file", onchange: () => upload(input.files) });
  const saved = select(saves.map((file) => [file, file]), saves[0], () => {
  }, { "aria-label": "Saved files" });
  return [saves.length > 0 && el("div.noting", {}, saved, button("Open", () => send({ do: "open", name: saved.value }))), input];
}
function opponentChoice(opponents) {
  return select(opponents, opponents[0]?.[0], () => {
  }, { "aria-label": "Opponent" });
}
function recoverer(recovered, send) {
  const work = select(recovered, recovered[0][0], () => {
  }, { "aria-label": "Autosaved work" });
  return el("div.noting", {}, work, button("Recover", () => send({ do: "recover", name: work.value })));
}
function home(send) {
  const node = el("div.veil");
  const card = (title, text, ...buttons) => el("div.card", {}, el("h3", {}, title), el("p", {}, text), el("div.orders", {}, buttons));
  const pictured = (src, ...parts) => el("div.pictured", {}, src && el("img", { src, alt: "" }), card(...parts));
  const lesson = ([name, title, argument]) => card(title, argument, button("Open the lesson", () => send({ do: "lesson", name })));
  const designer = (parked) => card(
    "Design a scenario",
    "Cut hexes from the shipped maps, your own GIS files or a download. Then paint, place units, test the balance and print it.",
    button("New scenario\u2026", () => send({ do: "dialog", name: "atlas" })),
    parked && button("Back to the editor", () => send({ do: "unpark" }))
  );
  function battle([scenario, title, description, sides, opponents, addedRules, picture, guided]) {
    const book = byTheBook(addedRules);
    const opponent = opponentChoice(opponents);
    const start = (side) => send({ do: "new", scenario, humans: [side], hotSeat: false, seed: "1", opponent: opponent.value, byTheBook: book.input.checked, variants: {} });
    const edit = button("Edit", () => send({ do: "design", scenario }), { "aria-label": `Edit ${title}` });
    if (guided) return pictured(picture, title, description, el("button.button.primary", { type: "button", onclick: () => start(guided), "aria-label": `Start ${title}` }, "Start"), edit);
    return pictured(picture, title, description, ...sides.map(([side, name]) => button(`Play ${name}`, () => start(side))), edit, opponents.length > 1 && el("label.group", {}, "Opponent", opponent), book.node);
  }
  function own(saves, suffix) {
    const links = saves.filter((name) => name.endsWith(suffix)).slice(0, 3).map((name) => button(name.slice(0, -suffix.length), () => send({ do: "open", name })));
    return links.length > 0 && el("div.card", {}, el("h4", {}, "Yours"), el("div.orders", {}, links));
  }
  const cards = (title, ...items) => el("section.cards", {}, el("h4", {}, title), items);
  function page({ lessons, battles, saves, recovered, unsaved, fault: fault2, parked }) {
    requestAnimationFrame(() => node.querySelector(".sl-card button")?.focus({ preventScroll: true }));
    return el(
      "div.menu.home",
      { role: "dialog", "aria-label": "Start" },
      el("div.heading", {}, el("h3.title", {}, "Scenario Lab"), button("\xD7", () => send({ do: "close_menu" }), { "aria-label": "Close" })),
      unsaved && el("p.warning", {}, "What is on show is not saved. If you open something else, it is kept here under Autosaved work."),
      fault2 && el("p.warning", { role: "alert" }, fault2),
      cards("Learn to play", battles.filter((each) => each.at(-1)).map(battle)),
      el(
        "div.columns",
        {},
        el("section", {}, el("h4", {}, "Open a game, lesson or scenario"), el("div.opening", {}, fileOpener(saves, send))),
        recovered.length > 0 && el("section", {}, el("h4", {}, "Autosaved work"), recoverer(recovered, send))
      ),
      cards("Battles", own(saves, ".scenario.json"), battles.filter((each) => !each.at(-1)).map(battle)),
      cards("Lessons", own(saves, ".lesson.json"), lessons.map(lesson)),
      cards("Your own battle", designer(parked)),
      el("p.note", {}, "The pictures are drawn from the battles' maps. Each map names its sources when it is opened.")
    );
  }
  return { node, update: (frame) => keep(node, frame.home, () => frame.home && page(frame.home)) };
}

// lab/web/pictures/options.ts
var AREAS = { board: "The whole board", forces: "Round the forces", view: "What the map now shows" };
function pictureOptions(sheet, frame) {
  const { pictures: pictures2 = [], overlayTypes } = sheet;
  const { overlays: on } = frame.controls;
  const choices = Object.entries(AREAS).map(([value, label]) => el("option", { value }, label));
  const area = el("select", {}, choices);
  const switches = overlayTypes.map(({ name, label }) => {
    const input = el("input", { type: "checkbox" });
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
      switches.map((each) => each.node)
    )
  );
  return {
    node,
    offerFor(suffix) {
      node.hidden = !pictures2.includes(suffix);
    },
    /** The parts of the `export` message. */
    chosen() {
      if (node.hidden) return {};
      const { table } = node.closest(".sl-lab");
      const crop = { forces: "forces", view: table.corners() }[area.value] ?? null;
      return { crop, overlays: switches.filter(({ input }) => input.checked).map(({ name }) => name) };
    }
  };
}

// lab/web/menu.js
var HOSTING = { game: "Host this game\u2026", lesson: "Set as homework\u2026" };
function field2(label, control) {
  return el("label.field", {}, el("span", {}, label), control);
}
function onEnter(action) {
  return (event) => event.key === "Enter" && !event.isComposing && !event.repeat && action();
}
function newGame(menu, send) {
  const sides = menu.sides.map(([side]) => side);
  const roles = [...menu.sides.map(([side, name]) => [[side], `${name}, against the bot`]), ...menu.hotSeat ? [[sides, "Two players at one screen", true]] : [], [sides, "Both sides, as umpire"], [[], "Neither: watch the bots"]];
  const role = select(roles.map(([, label], i) => [i, label]), 0, () => {
  });
  const opponent = opponentChoice(menu.opponents);
  const book = byTheBook(menu.addedRules);
  const seed = el("input", { value: menu.seed, inputmode: "numeric", onkeydown: onEnter(start) });
  const variants = Object.fromEntries(menu.variants.map(({ name, value }) => [name, value]));
  function start() {
    const [humans, , hotSeat = false] = roles[role.value];
    send({ do: "new", scenario: menu.scenario, humans, hotSeat, seed: seed.value, opponent: opponent.value, byTheBook: book.input.checked, variants });
  }
  return el(
    "section",
    {},
    el("h4", {}, "New game"),
    field2("Scenario", select(menu.scenarios, menu.scenario, (scenario) => send({ do: "menu", scenario }))),
    field2("You play", role),
    menu.opponents.length > 1 && field2("The bot is", opponent),
    field2("Seed", seed),
    book.node,
    menu.variants.map(({ name, label, value, choices }) => {
      const set = (chosen) => variants[name] = chosen;
      return choices.length ? field2(label, select(choices.map((c) => [c, c]), value, set)) : checkbox(label, set, { checked: value }).node;
    }),
    el("div.orders", {}, button("Start", start), menu.kind !== "scenario" && button("Edit the scenario", () => send({ do: "design", scenario: menu.scenario }))),
    menu.kind === "game" && [
      el("h4", {}, "Ask many games"),
      el("div.orders", {}, button("Bad luck or bad plan?", () => send({ do: "dialog", name: "luck" })), button("Study balance\u2026", () => send({ do: "dialog", name: "study" })))
    ]
  );
}
function files(sheet, frame, send) {
  const { menu } = frame;
  const suffix = `.${menu.kind}.json`;
  const exists = () => menu.saves.includes(name.value.trim().replace(suffix, "").replace(/[\\/:*?"<>|]/g, "-") + suffix);
  const relabel = () => save.textContent = exists() ? "Replace" : "Save";
  const name = el("input", { value: menu.typed ?? menu.saveAs, oninput: relabel, onkeydown: onEnter(() => save.click()) });
  const save = button("Save", () => send({ do: "save", name: name.value, replace: exists() }));
  relabel();
  const hexMm = el("input", { value: 19, inputmode: "decimal", onkeydown: onEnter(() => exporting.click()) });
  const paper = select(["A4", "Letter", "A3"].map((name2) => [name2, name2]), "A4", () => {
  });
  const printing = el("div.stack", {}, field2("Hexes, mm", hexMm), field2("Paper", paper));
  const picture = pictureOptions(sheet, frame);
  function offer(suffix2) {
    printing.hidden = menu.kind !== "scenario" || suffix2 !== ".pdf";
    picture.offerFor(suffix2);
  }
  offer(sheet.exports[0][0]);
  const format = select(sheet.exports, sheet.exports[0][0], offer, { "aria-label": "Format" });
  const exporting = button("Export", () => {
    exporting.textContent = "Working\u2026";
    send({ do: "export", suffix: format.value, hexMm: hexMm.value, paper: paper.value, ...picture.chosen() });
  });
  return el(
    "section",
    {},
    el("h4", {}, `Save this ${menu.kind}`),
    field2("Name", name),
    save,
    el("h4", {}, { game: "Export what the present view knows", lesson: "Export for students", scenario: "Export or print" }[menu.kind]),
    el("div.noting", {}, format, exporting),
    printing,
    picture.node,
    el("h4", {}, "Open"),
    fileOpener(menu.saves, send),
    el("p.note", {}, `Saves are kept in ${menu.folder}`)
  );
}
function gameMenu(sheet, send) {
  const node = el("div.veil");
  function update(frame) {
    const { menu } = frame;
    keep(
      node,
      menu,
      () => menu && el(
        "div.menu",
        { role: "dialog", "aria-label": "Game" },
        el("div.heading", {}, el("h3", {}, menu.kind[0].toUpperCase() + menu.kind.slice(1)), el("div.group", {}, HOSTING[menu.kind] && button(HOSTING[menu.kind], () => send({ do: "dialog", name: "hosting" })), button("Start page", () => send({ do: "home" })), button("\xD7", () => send({ do: "close_menu" }), { "aria-label": "Close" }))),
        menu.unsaved && menu.kind !== "scenario" && el("p.warning", {}, "This is not saved. If you open something else, Home keeps it under Autosaved work."),
        menu.fault && el("p.warning", { role: "alert" }, menu.fault),
        el("div.columns", {}, menu.kind === "game" ? [newGame(menu, send), files(sheet, frame, send)] : [files(sheet, frame, send), newGame(menu, send)])
      )
    );
  }
  return { node, update };
}

// lab/web/classroom/bar.ts
var [MINUTE, HOUR, DAY] = [60, 3600, 86400];
var URGENT_SECONDS = 15;
function timeLeft(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  if (whole >= DAY) return `${Math.floor(whole / DAY)} d ${Math.floor(whole % DAY / HOUR)} h`;
  if (whole >= HOUR) return `${Math.floor(whole / HOUR)} h ${Math.floor(whole % HOUR / MINUTE)} min`;
  return `${Math.floor(whole / MINUTE)}:${String(whole % MINUTE).padStart(2, "0")}`;
}
function seatBar(title, isUmpire, send, openMail, signal2) {
  let turn = null;
  let [dueKey, dueAt] = [0, 0];
  const [who, words, count] = [el("b"), el("span.seat-words", { role: "status" }), el("span")];
  const [left, actions] = [el("b.time-left"), el("span.group")];
  const unread = button("", openMail, { hidden: true });
  const ready = button("Ready", () => turn && send({ do: "orders_ready", time: turn.time, on: !turn.mine }));
  unread.classList.add("sl-unread");
  ready.classList.add("sl-primary");
  const node = el("div.seat-bar", {}, who, words, el("div.group", {}, unread, actions, count, left, ready));
  function countDown() {
    const seconds = (dueAt - Date.now()) / 1e3;
    left.textContent = dueKey ? `${timeLeft(seconds)} left` : "";
    left.classList.toggle("sl-urgent", seconds < URGENT_SECONDS);
  }
  const ticking = setInterval(countDown, 500);
  signal2.addEventListener("abort", () => clearInterval(ticking));
  function update({ classroom: classroom2, desk, timeline: timeline2 }) {
    if (!classroom2) return;
    turn = classroom2.turn;
    keep(who, classroom2.player, () => [title, classroom2.player && ` \xB7 ${classroom2.player}`]);
    keep(words, classroom2.words, () => classroom2.words);
    count.textContent = turn?.players ? `${turn.ready} of ${turn.players} ready` : "";
    ready.hidden = typeof turn?.mine !== "boolean";
    ready.title = turn?.mine ? "Click to go on with your orders" : "Your orders for this turn are complete";
    keep(ready, Boolean(turn?.mine), () => turn?.mine ? "Ready \u2713" : "Ready");
    setPressed(ready, turn?.mine);
    if ((turn?.due?.key ?? 0) !== dueKey)
      [dueKey, dueAt] = [turn?.due?.key ?? 0, Date.now() + 1e3 * (turn?.due?.seconds ?? 0)];
    countDown();
    const back = classroom2.back && timeline2 && (isUmpire || !classroom2.open);
    keep(actions, [Boolean(back), desk?.rewindsTo], () => [
      desk?.rewindsTo && button(`Rewind the class to ${desk.rewindsTo}`, () => send({ do: "rewind" })),
      back && button("Back to the present", () => send({ do: "present" }))
    ]);
  }
  function showUnread(letters) {
    unread.hidden = letters === 0;
    unread.textContent = `${letters} new message${letters > 1 ? "s" : ""}`;
  }
  return { node, update, showUnread };
}

// lab/web/classroom/fields.ts
var LONGEST_MESSAGE = 500;
function field3(label, control) {
  control.setAttribute("aria-label", label);
  return el("label.class-field", {}, el("span", {}, label), control);
}
function choice2(choices, onchange = () => {
}) {
  const options2 = choices.map(([value, label]) => el("option", { value }, label));
  return el("select", { onchange }, options2);
}
function messageBox(label) {
  const looks = {
    rows: 2,
    maxlength: LONGEST_MESSAGE,
    required: true,
    placeholder: label,
    "aria-label": label
  };
  return el("textarea", looks);
}
function submitButton(label) {
  return el("button.button", { type: "submit" }, label);
}
function classForm(submit, ...children) {
  const form2 = el("form.class-form", {}, children);
  form2.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return form2;
}

// lab/web/classroom/debrief.ts
function debriefPage(sheet, send, table) {
  const [head, list] = [el("div.debrief-head"), el("div.letters.debrief-entries")];
  const node = el("div.page.debrief", { hidden: true }, head, list);
  let stops = [];
  let [now, current] = [0, -1];
  function controls2({ commanders, chosen, ownMap }) {
    const names = commanders.map(({ name, title, player }) => [
      name,
      `${title} \xB7 ${player || "the bot"}`
    ]);
    const choose = (own) => send({ do: "debrief_choose", commander: who.value || null, ownMap: own });
    const who = choice2([["", "Everyone"], ...names], () => choose(Boolean(ownMap)));
    who.value = chosen ?? "";
    const map2 = (label, own) => button(label, () => choose(own), { "aria-pressed": String(own === ownMap) });
    const key = !chosen ? "The map shows the truth. Choose a commander to see what he knew." : !ownMap && "He could not see the shaded ground or the ringed units. Pale counters are what he believed.";
    return [
      field3("Follow", who),
      chosen && ownMap !== null && el("div.class-row", {}, map2("Beside the truth", false), map2("His own map", true)),
      key && el("p.note", {}, key),
      sheet.rights?.includes("export") && button("Export as a replay", () => send({ do: "export_debrief" }))
    ];
  }
  function entry({ stop, clock, about, kind, heading, text, at }, debrief) {
    const commander = debrief.commanders.find(({ name }) => name === about[0]);
    function go() {
      send({ do: "seek", stop });
      if (at !== null) table.reveal(at);
    }
    const line3 = el(
      `button.letter.is-${kind}`,
      { type: "button", onclick: go },
      commander && kind !== "umpire" && !debrief.chosen && el("small", {}, commander.title),
      el("div", {}, el("time", {}, clock), el("b", {}, heading)),
      el("p", {}, text)
    );
    if (commander && kind !== "umpire")
      line3.style.setProperty("--side", sheet.sides[commander.side]?.colour ?? "");
    return line3;
  }
  function follow() {
    const latest = stops.findLastIndex((stop) => stop <= now);
    if (node.hidden || latest === current) return;
    current = latest;
    [...list.children].forEach((line4, i) => {
      line4.classList.toggle("sl-to-come", i > latest);
    });
    const line3 = list.children[Math.max(0, latest)];
    if (!(line3 instanceof HTMLElement) || list.matches(":hover")) return;
    list.scrollTop = line3.offsetTop + line3.offsetHeight - 0.7 * list.clientHeight;
  }
  new MutationObserver(follow).observe(node, { attributeFilter: ["hidden"] });
  return {
    node,
    update({ debrief, timeline: timeline2 }, changed) {
      if (changed.debrief) {
        const { commanders, chosen, ownMap, entries = [] } = debrief ?? {};
        keep(head, [commanders, chosen, ownMap], () => debrief && controls2(debrief));
        keep(list, [entries, chosen], () => debrief && entries.map((each) => entry(each, debrief)));
        [stops, current] = [entries.map(({ stop }) => stop), Number.NaN];
      }
      now = timeline2?.at ?? 0;
      follow();
    }
  };
}

// lab/web/classroom/desk.ts
var PROJECTOR = "/";
var DEADLINES2 = [
  [60, "1 minute"],
  [120, "2 minutes"],
  [300, "5 minutes"],
  [600, "10 minutes"],
  [3600, "1 hour"],
  [86400, "1 day"],
  [172800, "2 days"]
];
var plain = (names) => names.map((name) => [name, name.replaceAll("_", " ")]);
var section = (title, ...children) => el("section.desk", {}, el("h4", {}, title), children);
function roster(sheet, { seats, looking }, send) {
  function look(name, title, note) {
    const onclick = () => send({ do: "look_as", side: name === looking ? "umpire" : name });
    const looks = {
      type: "button",
      title: "See what this seat sees",
      "aria-pressed": String(name === looking)
    };
    return el("button.row.seat", { ...looks, onclick }, el("b", {}, title), el("span", {}, note));
  }
  function line3({ name, seat, side, title, player, ready }) {
    const free = () => seat && confirm(`Hand ${player}'s seat to the bot? The link stops working.`) && send({ do: "free_seat", seat });
    const node = el(
      "div.class-row",
      {},
      look(name, title, player ? player + (ready ? " \xB7 ready \u2713" : "") : "The bot"),
      player && button("Free", free, { "aria-label": `Free ${title}` })
    );
    node.style.setProperty("--side", sheet.sides[side]?.colour ?? "");
    return node;
  }
  return [...seats.map(line3), look(PROJECTOR, "Projector", "Only what both sides know")];
}
function reportForm(sheet, seats, send) {
  const [text, place] = [messageBox("Your report"), el("p.note")];
  const to = choice2(
    seats.map(({ name, title }) => [name, title]),
    () => offerSenders()
  );
  const from = choice2([], () => show(hex));
  const truth = choice2(plain(["true", "false"]));
  const enemy = choice2([["", "nothing"], ...plain(sheet.kinds)], () => show(hex));
  const marks = field3("Mark", enemy);
  let hex = null;
  function offerSenders() {
    const side = seats.find(({ name }) => name === to.value)?.side;
    const colleagues = seats.filter((seat) => seat.side === side && seat.name !== to.value);
    const senders = colleagues.map(({ name, title }) => [name, title]);
    from.replaceChildren(...choice2([["", "A scout"], ["umpire", "The umpire"], ...senders]).children);
    from.value = "";
    show(hex);
  }
  function show(picked) {
    hex = picked;
    marks.hidden = from.value.includes("/");
    place.hidden = marks.hidden || !enemy.value;
    place.textContent = hex ? `It goes on his map ${hex.name}.` : "Click the hex on the map.";
  }
  function submit() {
    const marked = place.hidden ? {} : { enemy: enemy.value, at: hex?.at ?? null };
    const report = {
      receivers: [to.value],
      sender: from.value,
      text: text.value,
      false: truth.value === "false"
    };
    send({ do: "send_report", ...report, ...marked });
    if (place.hidden || hex) text.value = "";
  }
  offerSenders();
  const last = el("div.class-row", {}, field3("It is", truth), submitButton("Send report"));
  return { node: classForm(submit, field3("To", to), field3("From", from), text, marks, place, last), show };
}
function strengthForm(unit, send) {
  if (!unit) return el("p.note", {}, "Select one unit on the map.");
  const input = el("input", { type: "number", min: 1, max: 1e3, required: true, value: unit.strength });
  const strength = () => Number(input.value);
  const row2 = el("div.class-row", {}, field3("Strength", input), submitButton("Set"));
  return classForm(() => send({ do: "set_strength", unit: unit.id, strength: strength() }), unit.name, row2);
}
function deadlineField(seconds, send) {
  const offered = new Map(DEADLINES2);
  if (seconds && !offered.has(seconds)) offered.set(seconds, timeLeft(seconds));
  const choices = [...offered].map(([value, label]) => [String(value), label]);
  const select2 = choice2(
    [["", "None"], ...choices],
    () => send({ do: "set_deadline", seconds: Number(select2.value) || null })
  );
  select2.value = String(seconds ?? "");
  return field3("Deadline", select2);
}
function deskPage(sheet, { events, weathers, lights }, send) {
  const [seats, deadline, strength, reports, ending] = [
    el("div"),
    el("div"),
    el("div"),
    el("div"),
    el("div")
  ];
  const setSky = () => send({ do: "set_sky", weather: weather.value, light: light.value });
  const [weather, light] = [choice2(plain(weathers), setSky), choice2(plain(lights), setSky)];
  const event = choice2(events.map((name) => [name, name]));
  const trigger = button("Trigger", () => send({ do: "trigger_event", name: event.value }));
  const node = el(
    "div.page",
    { hidden: true },
    section("Look through a seat's eyes", seats, deadline),
    section("Send a report", reports),
    section("Change a unit's strength", strength),
    section(
      "Events",
      events.length > 0 && el("div.class-row", {}, field3("Event", event), trigger),
      field3("Weather", weather),
      field3("Light", light)
    ),
    section("Rewind", el("p.note", {}, "Go back on the timeline, and press Rewind above the map.")),
    ending
  );
  let report = null;
  return {
    node,
    update({ desk, classroom: classroom2 }, changed) {
      if (!desk || !classroom2 || !(changed.desk || changed.classroom)) return;
      const { turn, open, over } = classroom2;
      keep(seats, [desk.seats, desk.looking], () => roster(sheet, desk, send));
      keep(deadline, [Boolean(turn), turn?.deadline], () => turn && deadlineField(turn.deadline, send));
      keep(strength, desk.unit, () => strengthForm(desk.unit, send));
      report ??= reportForm(sheet, desk.seats, send);
      keep(reports, true, () => report?.node);
      report.show(desk.hex);
      if (changed.desk) [weather.value, light.value] = desk.sky;
      const turnOver = () => (open || confirm("Stop play, and show every seat everything?")) && send({ do: "open_debrief", on: !open });
      keep(
        ending,
        [open, over],
        () => !over && section("Debrief", button(open ? "Close the debrief" : "Open the debrief now", turnOver))
      );
    }
  };
}

// lab/web/classroom/mail.ts
var EVERYONE = "";
var read = -1;
function mailPage(receivers, send, table, showUnread) {
  const colleagues = receivers.map(([name]) => name).filter((name) => name !== "umpire");
  const all = colleagues.length > 1 ? [[EVERYONE, "All on your side"]] : [];
  const [to, text, list] = [choice2([...receivers, ...all]), messageBox("Your message"), el("div.letters")];
  function write() {
    send({ do: "write", receivers: to.value === EVERYONE ? colleagues : [to.value], text: text.value });
    text.value = "";
  }
  const form2 = classForm(write, text, el("div.class-row", {}, field3("To", to), submitButton("Send")));
  const node = el("div.page", { hidden: true }, form2, list);
  let letters = [];
  function count() {
    const last = letters.at(-1)?.index ?? -1;
    read = node.hidden ? Math.min(read, last) : last;
    showUnread(letters.filter(({ kind, index }) => kind === "received" && index > read).length);
  }
  new MutationObserver(count).observe(node, { attributeFilter: ["hidden"] });
  function letter({ index, clock, kind, heading, text: words, at, directive }) {
    return el(
      `div.letter.is-${kind}`,
      {},
      el("div", {}, el("time", {}, clock), el("b", {}, heading)),
      el("p", {}, words),
      directive === "open" && button("Carry it out", () => send({ do: "obey", index })),
      directive === "obeyed" && el("i", {}, "You passed this on to your troops."),
      at !== null && button("Show on the map", () => table.reveal(at))
    );
  }
  return {
    node,
    update(frame, changed) {
      if (!changed.mail) return;
      letters = frame.mail ?? [];
      const open = letters.filter(({ directive }) => directive === "open");
      function obeyAll() {
        for (const { index } of open) send({ do: "obey", index });
      }
      keep(list, letters, () => [
        open.length > 1 && button(`Carry out all ${open.length} directives`, obeyAll),
        ...letters.map(letter).reverse()
      ]);
      count();
    }
  };
}

// lab/web/classroom/classroom.ts
var RIGHTS = ["order", "bookmark", "run_clock", "see_all", "branch", "study", "design"];
function classroom(sheet, send, table, root2, signal2) {
  const { title, mail, umpire, debrief, projector } = sheet.classroom ?? {};
  const looks = [
    ...RIGHTS.filter((right) => sheet.rights && !sheet.rights.includes(right)).map(
      (right) => `sl-may-not-${right}`
    ),
    ...debrief ? [umpire ? "sl-seven-tabs" : "sl-six-tabs"] : [],
    ...title && Object.keys(sheet.phases).length ? ["sl-class-turns"] : [],
    ...projector ? ["sl-projector"] : []
  ];
  root2.classList.add(...looks);
  signal2.addEventListener("abort", () => root2.classList.remove(...looks));
  const tab = (name) => root2.querySelector(`[data-tab="${name}"]`);
  const bar = title ? seatBar(title, Boolean(umpire), send, () => tab("Messages")?.click(), signal2) : null;
  const pages = {};
  if (mail) pages.Messages = mailPage(mail, send, table, (count) => bar?.showUnread(count));
  if (umpire) pages.Seats = deskPage(sheet, umpire, send);
  if (debrief) pages.Debrief = debriefPage(sheet, send, table);
  let open = null;
  function arrange2(now, frame) {
    tab("Debrief")?.toggleAttribute("hidden", !frame.debrief);
    tab("Messages")?.toggleAttribute("hidden", now);
    bar?.node.classList.toggle("sl-debriefing", now);
    const front = now ? "Debrief" : umpire ? "Seats" : projector ? "Log" : open && "Forces";
    if (front) tab(front)?.click();
    open = now;
  }
  function update(frame, changed) {
    bar?.update(frame);
    const now = frame.classroom?.open ?? Boolean(frame.debrief);
    if (sheet.classroom && now !== open) arrange2(now, frame);
    for (const page of Object.values(pages)) page.update(frame, changed);
  }
  return { node: bar?.node ?? "", pages, update };
}

// lab/web/curtain.js
function curtain(send) {
  const node = el("div.veil.curtain");
  function update({ curtain: player, status }) {
    keep(node, player, () => {
      if (!player) return null;
      const sitDown = button(`Show the ${player} map`, () => send({ do: "sit_down" }));
      sitDown.classList.add("sl-primary");
      return el("div", {}, el("p", {}, status.clock), el("h3", {}, `${player} to give orders`), sitDown);
    });
  }
  return { node, update };
}

// lab/web/pieces/scales.ts
var UNITS_FROM_PX = 20;
var EVERYTHING_FROM_PX = 64;
var WIDEST_PX = 46;
var COUNTER_SHAPE = 1.1;
function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}
function scaleOf(hexPx) {
  return hexPx < UNITS_FROM_PX ? "formations" : hexPx < EVERYTHING_FROM_PX ? "units" : "everything";
}
function counterWidth(hexPx) {
  return Math.round(hexPx < UNITS_FROM_PX ? clamp(hexPx * 0.58, 4, 9) : Math.min(hexPx * 0.83, WIDEST_PX));
}
function counterSize(width) {
  return { across: width / 2, down: Math.round(width * COUNTER_SHAPE) / 2 };
}
function signSize(hexPx, style = "") {
  if (style === "objective" || style === "cut") return clamp(hexPx * 0.5, 17, 28);
  return hexPx < UNITS_FROM_PX ? 12 : clamp(hexPx * 0.5, 15, 26);
}

// lab/web/pieces/space.ts
var SQUARE_PX = 48;
var GAPS = [1, 7, 15, 25, 38, 54, 74, 98, 128, 164];
var SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -0.7], [1, 0.7], [-1, -0.7], [-1, 0.7], [0.6, -1], [0.6, 1], [-0.6, -1], [-0.6, 1]];
var FACING_PX = 18;
var STAYING_PX = 22;
var ASTRAY = 0.2;
var MOST_ALONG = 300;
function overlaps(a, b) {
  return Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
}
function boxRound(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    across: (right - left) / 2,
    down: (bottom - top) / 2
  };
}
function boxesOf(spot) {
  if (!spot.angle) return [spot];
  const [cos, sin, count] = [Math.cos(spot.angle), Math.sin(spot.angle), Math.ceil(spot.across / spot.down)];
  const half = spot.down * (Math.abs(cos) + Math.abs(sin));
  return Array.from({ length: count }, (_, i) => {
    const along = ((2 * i + 1) / count - 1) * spot.across;
    return { x: spot.x + along * cos, y: spot.y + along * sin, across: half, down: half };
  });
}
function boxesAlong(line3, half, view) {
  return line3.slice(1).flatMap(([x1, y1], i) => {
    const [x0, y0] = line3[i] ?? [x1, y1];
    if (!overlaps(
      boxRound([
        [x0, y0],
        [x1, y1]
      ]),
      view
    ))
      return [];
    const count = Math.min(MOST_ALONG, Math.ceil(Math.hypot(x1 - x0, y1 - y0) / (2 * half)) || 1);
    return Array.from({ length: count }, (_, k) => {
      const share = (k + 0.5) / count;
      return { x: x0 + (x1 - x0) * share, y: y0 + (y1 - y0) * share, across: half, down: half };
    });
  });
}
var square = (px) => Math.floor(px / SQUARE_PX);
var Boxes = class {
  constructor(view) {
    this.view = view;
  }
  view;
  squares = /* @__PURE__ */ new Map();
  add(spot) {
    for (const box of boxesOf(spot)) {
      this.someSquare(box, (key) => {
        const boxes = this.squares.get(key);
        if (boxes) boxes.push(box);
        else this.squares.set(key, [box]);
        return false;
      });
    }
  }
  touch(spot) {
    if (spot.angle) return boxesOf(spot).some((box) => this.touch(box));
    return this.someSquare(
      spot,
      (key) => this.squares.get(key)?.some((other) => overlaps(spot, other)) ?? false
    );
  }
  /** Only the squares in view count, so a huge box costs no more than the screen. */
  someSquare({ x, y, across, down }, test) {
    const { view } = this;
    const left = x - across - view.x + view.across;
    const top = y - down - view.y + view.down;
    const lastColumn = square(Math.min(left + 2 * across, 2 * view.across));
    const lastRow = square(Math.min(top + 2 * down, 2 * view.down));
    for (let i = square(Math.max(0, left)); i <= lastColumn; i++) {
      for (let j = square(Math.max(0, top)); j <= lastRow; j++) if (test(i * 4096 + j)) return true;
    }
    return false;
  }
};
var Space = class {
  constructor(view) {
    this.view = view;
    [this.taken, this.avoided] = [new Boxes(view), new Boxes(view)];
  }
  view;
  /** What no name may cover, and what a name covers only if it would otherwise lie far off. */
  taken;
  avoided;
  shows(x, y) {
    return Math.abs(x - this.view.x) <= this.view.across && Math.abs(y - this.view.y) <= this.view.down;
  }
  /** Wholly in view, and covering nothing. */
  isFree(spot) {
    const inView = ({ x, y, across, down }) => this.shows(x - across, y - down) && this.shows(x + across, y + down);
    return boxesOf(spot).every(inView) && !this.taken.touch(spot);
  }
  /** The best free spot round any of the `anchors`, of which the first is the best. */
  near(anchors, { across, down }, { reach, crossing, toward: toward2, was }) {
    let [best, least] = [void 0, Number.POSITIVE_INFINITY];
    const consider = (anchor, choice3, extra) => {
      const gap = GAPS[Math.floor(choice3 / SIDES.length)] ?? 0;
      const [dx, dy] = SIDES[choice3 % SIDES.length] ?? [0, 0];
      const turn = toward2 ? 1 - (dx * toward2[0] + dy * toward2[1]) / Math.hypot(dx, dy) : 0;
      let cost = gap + turn * FACING_PX + extra;
      if (gap > reach || cost >= least) return;
      const x = anchor.x + dx * (anchor.across + across + gap);
      const y = anchor.y + dy * (anchor.down + down + gap);
      const spot = { x, y, across, down, choice: choice3, gap, anchor };
      if (!this.isFree(spot)) return;
      if (this.avoided.touch(spot)) cost += crossing;
      if (cost < least) [best, least] = [spot, cost];
    };
    const [first = this.view] = anchors;
    const astray = ({ x, y }) => ASTRAY * Math.hypot(x - first.x, y - first.y);
    const kept = was?.anchor && anchors.find(({ key }) => key === was.anchor?.key);
    if (kept) consider(kept, was.choice, astray(kept) - STAYING_PX);
    for (const [ring, gap] of GAPS.entries()) {
      for (const anchor of anchors) {
        if (gap > reach || gap + astray(anchor) >= least) continue;
        for (let side = 0; side < SIDES.length; side++)
          consider(anchor, ring * SIDES.length + side, astray(anchor));
      }
    }
    return best;
  }
  /** The one of some given spots that it `was` on, or else the first that is free. */
  among(points, size, was) {
    let crossing;
    for (const choice3 of [was && !was.anchor ? was.choice : -1, ...points.keys()]) {
      const point2 = points[choice3];
      const spot = point2 && { ...point2, across: size.across, down: size.down, choice: choice3 };
      if (!spot || !this.isFree(spot)) continue;
      if (!this.avoided.touch(spot)) return spot;
      crossing ??= spot;
    }
    return crossing;
  }
};

// lab/web/pieces/names.ts
var SHARES = [0.5, 0.35, 0.65, 0.2, 0.8, 0.05];
var LIFTS = [0, 15, -15];
var OFF_LINE_PX = 11;
var BOLD_LINES = ["front", "advance", "record", "front line"];
var SHIFTS = [[0, 0], [0, 18], [0, -18], [40, 0], [-40, 0], [0, 40], [0, -40]];
function planePlacer(table) {
  const [[left, top], scale] = [table.origin(), table.scale];
  return (point2) => {
    const [x, y] = table.geometry.project(...point2);
    return [x * scale + left, y * scale + top];
  };
}
function placeNames(table, own) {
  const [{ sheet, hexPx, geometry }, place] = [table, planePlacer(table)];
  const printed = sheet.labels.filter(
    ({ text, style }) => hexPx >= (sheet.labelStyles[style]?.from_px ?? 0) && !own.some((each) => each.text === text)
  );
  return [...own, ...printed].map(({ text, style: kind, point: point2, angle, spots = [] }, i) => {
    const [[x, y], needed] = [place(point2), i < own.length];
    const half = clamp(hexPx * 0.25, 4, 14);
    const name = { key: `${kind}/${text}/${point2}`, kind, text, needed };
    const anchor = { x, y, across: half, down: half };
    const fallback = needed ? [anchor] : void 0;
    if (kind === "region")
      return { ...name, anchors: fallback, along: SHIFTS.map(([dx, dy]) => ({ x: x + dx, y: y + dy })) };
    if (angle === void 0)
      return { ...name, anchors: [anchor], at: geometry.cellAt(...geometry.project(...point2)) };
    const along = [[...point2, angle], ...spots].flatMap(([u, v, turn]) => {
      const [x2, y2] = place([u, v]);
      return [OFF_LINE_PX, -OFF_LINE_PX].map((off) => ({
        x: x2 + off * Math.sin(turn),
        y: y2 - off * Math.cos(turn),
        angle: turn
      }));
    });
    return { ...name, anchors: fallback, along };
  });
}
function arrowKey({ side, label, courses }) {
  return `arrow/${side}/${label?.text}/${courses?.[0]?.[0]}`;
}
function arrowNames(table, shapes) {
  const place = planePlacer(table);
  return shapes.flatMap((shape) => {
    const { label, side, courses = [] } = shape;
    const named = { formations: false, units: Boolean(shape.heads?.length), everything: true };
    if (!label?.text || label.minor && !named[scaleOf(table.hexPx)]) return [];
    const spots = (label.spots ?? pointsAlong(rounded(courses[0] ?? []), SHARES)).map(place);
    const name = {
      key: arrowKey(shape),
      kind: "arrow",
      waits: shape.style.endsWith("waiting"),
      text: label.text,
      formation: label.formation,
      side
    };
    const anchors = spots.map(([x, y], i) => ({ x, y, across: 4, down: 4, key: String(i) }));
    if (!label.tip) return [{ ...name, needed: true, anchors }];
    const along = LIFTS.flatMap((lift) => spots.map(([x, y]) => ({ x, y: y + lift })));
    return [{ ...name, along, anchors: anchors.slice(0, 1) }];
  });
}
function frontOf(table, shapes, id) {
  const course2 = shapes.find((shape) => shape.id === id)?.courses?.[0];
  return course2 && pointsAlong(rounded(course2), SHARES).map(planePlacer(table));
}
function avoidedBy(table, shapes, view) {
  const [onPlane, onHex] = [planePlacer(table), table.placer()];
  const lines = shapes.filter(({ style }) => BOLD_LINES.includes(style)).flatMap(({ courses = [], paths = [] }) => [
    ...courses.map((course2) => rounded(course2.map(onPlane))),
    ...paths.map((path2) => rounded(path2.map(onHex)))
  ]);
  const half = clamp(table.hexPx * 0.25, 3, 15);
  const forts = table.sheet.sites.filter(({ style }) => style === "fort").map(({ at }) => onHex(at));
  return [
    ...lines.flatMap((line3) => boxesAlong(line3, 3, view)),
    ...forts.map(([x, y]) => ({ x, y, across: half, down: half }))
  ];
}
function headsOf(table, shapes) {
  const [onPlane, onHex, { sheet, hexPx }] = [planePlacer(table), table.placer(), table];
  return shapes.flatMap(({ style, side, heads, courses = [], paths = [], short }) => {
    if (heads) return heads.map((head) => ({ points: head.map(onPlane), side, open: true }));
    const length = sheet.styles[style]?.find((pass) => pass.arrow && hexPx >= (pass.from_px ?? 0))?.arrow;
    if (!length) return [];
    const ends = paths.map((path2, i) => shortened(path2.slice(-2).map(onHex), short?.[i] ? hexPx : 0));
    return [...courses.map((course2) => course2.slice(-2).map(onPlane)), ...ends].filter((line3) => line3.length > 1).map((line3) => ({ points: arrowhead(line3, length), side, open: false }));
  });
}

// lab/web/directives/graphics.ts
var NEAR_PX = 4;
var TIP_WIDTH_PX = 296;
function directiveGraphics(table, signal2) {
  const [tip, container] = [el("div.tip"), table.map.getContainer()];
  let shapes = [];
  let [drawn, busy] = ["[]", false];
  function draw() {
    table.panes.graphics.hidden = !shapes.length;
    if (table.corner) table.printer.overlays(table.pen("graphics"), shapes);
  }
  table.onRedraw = draw;
  function shapeUnder(event) {
    const [[u, v], [left, top], place] = [table.worldUnder(event), table.origin(), planePlacer(table)];
    const pointer = [u * table.scale + left, v * table.scale + top];
    const near = (course2) => distanceTo(course2.map(place), pointer) <= NEAR_PX;
    const [labelled, name] = [shapes.filter(({ label }) => label), table.counters.nameAt(...pointer)];
    return labelled.find((shape) => arrowKey(shape) === name?.key) ?? labelled.find(({ courses }) => courses?.some(near));
  }
  function showTip(event) {
    const { target } = event;
    const onMap = target instanceof Element && container.contains(target) && !target.closest(".sl-counter");
    const words = onMap && !event.buttons && shapes.length && !busy ? shapeUnder(event)?.label?.tip : void 0;
    keep(tip, words ?? null, () => words && [el("b", {}, words[0]), words[1] && el("p", {}, words[1])]);
    if (!words) return;
    const box = container.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min(event.clientX - box.left + 16, box.width - TIP_WIDTH_PX))}px`;
    tip.style.top = `${Math.min(event.clientY - box.top + 18, box.height - tip.offsetHeight - 4)}px`;
  }
  window.addEventListener("pointermove", showTip, { signal: signal2 });
  function update(whole, changed) {
    const { graphics = [], sketch = [], controls: controls2, pointing, tool } = whole;
    busy = Boolean(pointing.hint || tool?.hint);
    if (busy) keep(tip, null, () => null);
    if (changed.graphics || changed.sketch || changed.controls || changed["sheet.sides"]) {
      const isOn = ({ overlay = "directives" }) => controls2.overlays.includes(overlay);
      const wanted = [...sketch, ...controls2.watching ? graphics.filter(isOn) : graphics];
      const key = JSON.stringify(wanted);
      if (key !== drawn || changed["sheet.sides"]) {
        [shapes, drawn] = [wanted, key];
        keep(tip, null, () => null);
        draw();
        table.counters.graphics = shapes;
        table.drawCounters();
      }
    }
  }
  return { node: el("div.tips", {}, tip), update };
}
function distanceTo(course2, [x, y]) {
  const legs = course2.map(([bx, by], i) => {
    const [ax, ay] = course2[i - 1] ?? [bx, by];
    const [dx, dy] = [bx - ax, by - ay];
    const share = Math.min(1, Math.max(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
    return Math.hypot(ax + share * dx - x, ay + share * dy - y);
  });
  return Math.min(...legs);
}

// lab/web/directives/entry.ts
function formEntry({ action, message }, send) {
  const words = message ? el("button.words", { type: "button", onclick: () => send(message) }) : el("div.words");
  const node = el(
    "div.item",
    {},
    words,
    action && button(action.label, () => send(action.message), { title: action.title })
  );
  function show({ text, note, pressed, warns = false }) {
    keep(words, [text, note], () => [el("span", {}, text), note && el("small", {}, note)]);
    node.classList.toggle("sl-warns", warns);
    if (message) setPressed(words, pressed);
  }
  return Object.assign(node, { show });
}

// lab/web/form.js
var SLIDE_MS = 120;
var PAUSE_MS = 600;
function reconcile(parent, entries, keyOf, build) {
  const old = new Map([...parent.children].map((node) => [node.key, node]));
  const seen = /* @__PURE__ */ new Map();
  const nodes = entries.map((entry) => {
    const stem = keyOf(entry);
    const key = `${seen.set(stem, (seen.get(stem) ?? 0) + 1).get(stem)} ${stem}`;
    return old.get(key) ?? Object.assign(build(entry), { key });
  });
  const wanted = new Set(nodes);
  for (const node of old.values()) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, i) => {
    if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null);
    node.show?.(entries[i]);
  });
}
function fieldInput({ kind, choices, min, max, step }) {
  if (kind === "choice") return el("select", {}, choices.map(([, label], i) => el("option", { value: i }, label)));
  if (kind === "long" || kind === "columns") return el(`textarea.${kind}`, { rows: kind === "long" ? 3 : 8, spellcheck: String(kind === "long") });
  const type = { switch: "checkbox", slider: "range", colour: "color" }[kind] ?? "text";
  return el("input", { type, min, max, step, inputmode: kind === "number" ? "decimal" : null, autocomplete: "off" });
}
function formField(item, send) {
  const { kind, label, choices, message, unit } = item;
  const input = fieldInput(item);
  const [note, extra] = [el("small"), el("span")];
  const read2 = () => kind === "choice" ? choices[input.value][0] : kind === "switch" ? input.checked : kind === "slider" ? Number(input.value) : input.value;
  const amount = () => unit === "%" ? `${Math.round(100 * input.value)}%` : `${input.value} ${unit}`;
  let [typing, edited, timer, entry] = [false, false, null, null];
  function commit(draft = false) {
    clearTimeout(timer);
    timer = null;
    send({ ...message, kind, value: read2(), entry, draft });
  }
  input.addEventListener("input", () => {
    [typing, edited] = [!["choice", "switch"].includes(kind), true];
    if (kind === "slider") note.textContent = amount();
    if (item.live) commit();
    else if (kind === "slider") timer ??= setTimeout(commit, SLIDE_MS);
    else if (typing && item.drafts !== false) {
      entry ??= Math.random();
      clearTimeout(timer);
      timer = setTimeout(() => input.isConnected && commit(true), PAUSE_MS);
    }
  });
  function finish() {
    if (!edited) return;
    typing = edited = false;
    commit();
    entry = null;
  }
  input.addEventListener("change", finish);
  input.addEventListener("blur", finish);
  input.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && input.type === "text" && finish());
  input.setAttribute("aria-label", label);
  const classes = [kind === "switch" && !item.wide ? "tick" : kind, item.wide && "wide", item.indent && "indent"].filter(Boolean);
  const node = el(`div.entry-field.${classes.map((name) => `is-${name}`).join(".")}`, {}, el("label", {}, el("span", {}, label), input), el("div.under", {}, note, extra));
  node.show = ({ value, placeholder, note: text, reset, split }) => {
    if (typing) return;
    if (kind === "switch") Object.assign(input, { checked: Boolean(value), indeterminate: value === null });
    else input.value = kind === "choice" ? choices.findIndex(([option]) => option === value) : value;
    input.placeholder = placeholder ?? "";
    note.textContent = kind === "slider" ? amount() : text ?? "";
    const link = (words, target) => target && el("button.more", { type: "button", onclick: () => send(target) }, words);
    const key = JSON.stringify([reset, split]);
    if (extra.key !== key) Object.assign(extra, { key }).replaceChildren(...[link("by side", split), link("reset", reset)].filter(Boolean));
    node.classList.toggle("sl-changed", Boolean(reset));
  };
  return node;
}
function formButtons({ layout: layout2 }, send, table) {
  const node = el(`div.choices.as-${layout2}`);
  function build({ label, symbol, swatch: style, side, colour, title, spoken, strong, wrap }) {
    const chip2 = symbol && el("i.chip", {}, symbolNode(table.frame.symbols, symbol));
    chip2?.style.setProperty("--side", colour);
    const aside = el("b.aside-count");
    const control = el(`button.${layout2 === "list" ? "row" : "button"}${strong ? ".strong" : ""}${wrap ? ".wrap" : ""}`, { type: "button", title, "aria-label": spoken }, chip2, style && swatch(table.sheet, style, side), el("span", {}, label), aside);
    control.show = (now) => {
      if (now.pressed !== void 0) setPressed(control, now.pressed);
      if (now.accent) control.style.setProperty("--accent", now.accent);
      if (now.depth !== void 0) control.style.setProperty("--depth", now.depth);
      aside.textContent = now.aside ?? "";
      control.onclick = () => {
        send(now.withCorners ? { ...now.message, corners: table.corners() } : now.message);
        if (Number.isInteger(now.reveal)) table.reveal(now.reveal);
      };
    };
    return control;
  }
  node.show = ({ buttons }) => reconcile(node, buttons, (b) => JSON.stringify([b.label, b.symbol, b.colour, b.side, b.look]), build);
  return node;
}
function formFile({ label, accept, message, several }, send) {
  async function upload() {
    const files2 = [...input.files];
    for (const file of files2) await uploadFile(file, send, { ...message, more: file !== files2.at(-1) });
    input.value = "";
  }
  const input = el("input", { type: "file", accept, multiple: several, hidden: true, "aria-label": label, onchange: upload });
  return el("div.choices", {}, button(label, () => input.click()), input);
}
function form(send, table) {
  const node = el("div.form");
  const builders = { entry: formEntry, field: formField, buttons: formButtons, row: row2, file: formFile, text: ({ text }) => el("p.help", {}, text), facts: ({ facts }) => factList(facts) };
  const itemKey = (item) => JSON.stringify(item.type === "buttons" ? item.layout : item.type === "row" ? ["row", item.heading] : item.type === "entry" ? [item.message, item.action] : item.type === "field" ? [item.label, item.kind, item.message, item.choices] : item);
  function row2({ heading }) {
    const cells2 = el("div");
    const show = (now) => reconcile(cells2, now.cells, itemKey, (item) => builders[item.type](item, send, table));
    return Object.assign(el("div.form-row", {}, el("span", {}, heading), cells2), { show });
  }
  function build({ folded: folded2, pinned }) {
    const [heading, body] = [el("h4"), el("div")];
    const section2 = folded2 === null ? el(pinned ? "section.pinned" : "section", {}, heading, body) : el("details", { open: !folded2 }, el("summary", {}, heading), body);
    section2.show = ({ title, items, colour }) => {
      if (heading.textContent !== title) heading.textContent = title;
      heading.style.color = colour ?? "";
      reconcile(body, items, itemKey, (item) => builders[item.type](item, send, table));
    };
    return section2;
  }
  return { node, show: (sections) => reconcile(node, sections, (s) => `${s.key ?? s.title} ${s.folded === null}`, build) };
}

// lab/web/editor.js
function undoButtons(send) {
  const controls2 = { undo: button("Undo", () => send({ do: "undo" })), redo: button("Redo", () => send({ do: "redo" })) };
  function update(steps) {
    for (const [way, control] of Object.entries(controls2)) {
      Object.assign(control, { hidden: !steps, disabled: !steps?.[way], title: steps?.[way] ? `${control.textContent} ${steps[way]}` : "" });
    }
  }
  return { nodes: Object.values(controls2), update };
}
function editingKey(event) {
  const chord = (event.ctrlKey || event.metaKey) && { z: event.shiftKey ? "redo" : "undo", y: "redo", d: "copy" }[event.key.toLowerCase()];
  return chord || ["Delete", "Backspace"].includes(event.key) && "delete";
}
function editorPanel(sheet, send, table, root2) {
  const [name, leave, tabs, role] = [el("h3"), el("span"), el("div.tabs"), el("span")];
  const history2 = undoButtons(send);
  const panel = form(send, table);
  const page = el("div.page", {}, panel.node);
  const sides = Object.keys(sheet.sides);
  const roles = [...sides.map((side) => [side]), sides, []];
  let chosen = 0;
  const tryIt = button("Try it", () => send({ do: "new", scenario: "", humans: roles[chosen], hotSeat: false, seed: "1", variants: {} }));
  tryIt.classList.add("sl-primary");
  const save = button("Save\u2026", () => send({ do: "menu", scenario: "" }), { title: "Save, export or print" });
  const bar = el(
    "div.toolbar",
    {},
    el("div.group", {}, name, history2.nodes),
    el("div.group", {}, tryIt, role, button("Study balance\u2026", () => send({ do: "dialog", name: "study" })), button("Make a lesson", () => send({ do: "make_lesson" }))),
    el("div.group", {}, leave, save, button("Home", () => send({ do: "home" })), fullScreenButton(root2))
  );
  function tab(key, { tab: open, faults: [blocking, doubtful] }) {
    const count = key === "check" && blocking + doubtful > 0 && el(blocking ? "i.count.bad" : "i.count", {}, blocking + doubtful);
    const control = button([key[0].toUpperCase() + key.slice(1), count], () => send({ do: "tab", name: key }), { "data-tab": key });
    setPressed(control, key === open);
    return control;
  }
  function update(frame, changed) {
    const { editor } = frame;
    name.textContent = editor.name;
    save.classList.toggle("sl-unsaved", editor.unsaved);
    history2.update(editor);
    keep(leave, frame.back ?? null, () => frame.back && button(frame.back, () => send({ do: "back" })));
    keep(role, sheet.sides, () => {
      const labels = [...sides.map((side) => `as ${sheet.sides[side].name}`), "as both sides", "watching the bots"];
      return select(labels.map((label, i) => [i, label]), chosen, (i) => chosen = i, { "aria-label": "Try it as" });
    });
    keep(tabs, [editor.tab, editor.faults], () => editor.tabs.map((key) => tab(key, editor)));
    const opened = String([editor.opened, editor.imported]);
    if (page.tab !== editor.tab || changed.selected && editor.tab === "units" || editor.tab === "sites" && page.cell !== editor.cell || editor.directive && page.directive !== editor.directive || page.form !== opened) page.scrollTop = 0;
    Object.assign(page, { tab: editor.tab, cell: editor.cell, directive: editor.directive, form: opened });
    panel.show(frame.form);
  }
  return { node: el("div.host", {}, bar, el("div.sidebar", {}, tabs, page)), update };
}

// lab/web/lesson/reading.ts
function rendered(html) {
  const node = Object.assign(el("div.prose"), { innerHTML: html });
  for (const link of node.querySelectorAll("a"))
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  return node;
}
function replyBox(words, reply, drafts, send) {
  const box = el("textarea", { rows: 4, maxlength: reply.most, "aria-label": "Your answer" });
  const input = box;
  const handIn = button("Hand in", () => send({ do: "reply", step: words.id, text: input.value }));
  const note = el("span.note", { role: "status" });
  function typed() {
    drafts.set(words.id, input.value);
    const fresh = input.value.trim() !== reply.text;
    handIn.toggleAttribute("disabled", !fresh || !input.value.trim());
    note.textContent = !reply.text ? "" : fresh ? "This change is not handed in yet." : "Handed in.";
  }
  input.value = drafts.get(words.id) ?? reply.text;
  input.addEventListener("input", typed);
  handIn.classList.add("sl-primary");
  typed();
  return el("div.reply", {}, input, el("div", {}, handIn, note));
}
function question(words, box) {
  const [asked, answer] = [rendered(words.question), words.answer && rendered(words.answer)];
  if (box) return el("div.question", {}, el("div.asked", {}, asked), box, answer);
  if (!answer) return el("div.question", {}, el("div.asked", {}, asked));
  return el("details.question", {}, el("summary", {}, asked), answer);
}
function reading(words, reply, drafts, send) {
  const aside = (title, text) => text && el("p.aside", {}, el("b", {}, `${title} `), text);
  const command = words.command ? button(`Take command: ${words.command}`, () => send({ do: "take_command" })) : null;
  command?.classList.add("sl-primary", "sl-live");
  const books = words.reading.map((book) => el("li", {}, book));
  return [
    el("h4", {}, [words.date, words.record].filter(Boolean).join(" \xB7 ")),
    el("h3", {}, words.title),
    words.argument && el("p.argument", {}, words.argument),
    rendered(words.text),
    words.question && question(words, reply && replyBox(words, reply, drafts, send)),
    command,
    aside("Approximate or disputed.", words.uncertain),
    aside("In the rules.", words.rules_note),
    aside("Sources.", words.sources.join("; ")),
    books.length > 0 && el("div.aside", {}, el("b", {}, "Further reading"), el("ul", {}, books)),
    el("p.note", {}, words.provenance)
  ];
}
function reveal(panel) {
  const shut = panel.querySelector("details.sl-question:not([open])");
  if (!shut) return false;
  shut.open = true;
  shut.scrollIntoView({ block: "nearest" });
  return true;
}

// lab/web/lesson.js
function lessonPanel(send, table, root2) {
  let shown = null;
  const drafts = /* @__PURE__ */ new Map();
  const go = (by) => send({ do: "go", by });
  const [back, next] = [button("\u2039 Back", () => go(-1)), button("Next \u203A", () => go(1))];
  next.classList.add("sl-primary");
  const edit = button("Edit", () => send({ do: "edit", on: !shown.editor }));
  const [name, steps, body, leave] = [el("h3"), el("span"), el("div.page.lesson"), el("span")];
  const [history2, panel] = [undoButtons(send), form(send, table)];
  const live = el("div.group.live", {}, leave, history2.nodes, edit, button("Lesson\u2026", () => send({ do: "menu", scenario: "" })), button("Home", () => send({ do: "home" })));
  const bar = el("div.toolbar", {}, name, el("div.group", {}, back, steps, next), el("div.group", {}, live, fullScreenButton(root2)));
  const node = el("div.host", {}, bar, el("div.sidebar", {}, body));
  function update(frame) {
    const { lesson, editor } = shown = frame;
    name.textContent = lesson.name;
    edit.textContent = editor ? "Done" : "Edit";
    back.disabled = lesson.index === 0;
    next.disabled = lesson.index === lesson.steps.length - 1;
    keep(leave, frame.back ?? null, () => frame.back && button(frame.back, () => send({ do: "back" })));
    const options2 = lesson.steps.map((title, i) => [i, `${i + 1}. ${title}`]);
    keep(steps, [options2, lesson.index], () => select(options2, lesson.index, (i) => send({ do: "go", index: Number(i) }), { "aria-label": "Step" }));
    history2.update(editor);
    keep(body, editor ? lesson.index : [lesson, frame.reply], () => {
      if (body.step !== lesson.index || editor) body.scrollTop = 0;
      body.step = lesson.index;
      return editor ? panel.node : reading(lesson, frame.reply ?? null, drafts, send);
    });
    if (editor) panel.show(frame.form);
  }
  const move = (by) => by < 0 ? go(by) : reveal(body) || send({ do: "go", index: shown.lesson.index + 1 });
  return { node, update, move };
}

// lab/web/guide/targets.ts
var isDrawn = (node) => node.checkVisibility();
function targets(root2, table) {
  const all = (selector) => [...root2.querySelectorAll(selector)];
  const called = (selector, name) => all(selector).filter((node) => (node.getAttribute("aria-label") ?? node.textContent) === name);
  const click = () => root2.classList.contains("sl-touched") ? "Tap" : "Click";
  function control(name, label = name) {
    const found = called("button", name);
    const what = found.find(isDrawn);
    if (what) return { what, words: name === "Deselect" ? "Press \xD7 to let go." : `Press ${label}.` };
    return found.length && name !== "More" ? control("More") : void 0;
  }
  function tab(name) {
    const what = all("[data-tab]").find((node) => node.dataset.tab === name);
    return what && { what, words: `Open the ${name} tab.` };
  }
  function formation(name) {
    const line3 = called(".sl-twisty", `Units of ${name}`)[0]?.parentElement;
    const [page, what] = [line3?.closest(".sl-page"), line3?.querySelector(".sl-row")];
    if (!line3 || !page || !what || !isDrawn(page)) return tab("Forces");
    if (isDrawn(what)) return { what, words: `${click()} ${name} under Forces.` };
    const shut = all(".sl-members[hidden]").find((members) => members.contains(line3));
    const twisty = shut?.parentElement?.querySelector(".sl-twisty");
    return twisty ? { what: twisty, words: `${click()} the arrow, to see who is under it.` } : void 0;
  }
  function counter(id, at, words) {
    if (at !== null) return { what: table.counterOf(id) ?? at, words };
    const chip2 = all(".sl-tray .sl-counter").find((node) => "units" in node && holds(node.units, id));
    const summary = root2.querySelector(".sl-tray:not([open]) summary");
    return summary ? { what: summary, words: "Open Off the map." } : chip2 && { what: chip2, words };
  }
  function find(aim) {
    switch (aim.kind) {
      case "button":
        return control(aim.name, aim.label);
      case "tab": {
        const found = tab(aim.name);
        const isOpen = found?.what?.getAttribute("aria-pressed") === "true";
        return isOpen && all(".sl-sidebar > .sl-page").some(isDrawn) ? control("Next") : found;
      }
      case "formation":
        return formation(aim.name);
      case "hex":
        return { what: aim.at, words: `${click()} ${aim.name || "the ringed hex"} on the map.` };
      case "unit":
        return counter(aim.id, aim.at, `${click()} ${aim.name}.`);
      case "drag":
        return counter(aim.id, aim.at, `Drag ${aim.name} to the dashed ring.`);
    }
  }
  function boxOf(what) {
    if (typeof what !== "number") return what.getBoundingClientRect();
    const [[x, y], size] = [table.screenPoint(what), Math.min(60, Math.max(26, table.hexPx))];
    return new DOMRect(x - size / 2, y - size / 2, size, size);
  }
  function inSight(what) {
    const { x, y, width, height } = boxOf(what);
    const [middle, map2] = [[x + width / 2, y + height / 2], table.map.getContainer()];
    const holder = typeof what === "number" || map2.contains(what) ? map2 : what;
    const [top, box] = [document.elementFromPoint(...middle), holder.getBoundingClientRect()];
    const within = middle[0] > box.left && middle[0] < box.right && middle[1] > box.top && middle[1] < box.bottom;
    if (top && root2.contains(top)) return within && holder.contains(top);
    return within && middle[1] < root2.getBoundingClientRect().bottom;
  }
  return { find, control, boxOf, inSight };
}
function holds(units, id) {
  return units.some((unit) => unit.id === id);
}

// lab/web/guide/guide.ts
var [LEAST_HEX_PX, GOOD_HEX_PX] = [22, 36];
var FOLLOW_MS = 500;
var RING_GAP_PX = 3;
function guide(root2, table, send, signal2) {
  const page = targets(root2, table);
  const [count, text, action] = [el("span.guide-count"), el("p.guide-text"), el("b.guide-action")];
  const [buttons, ring, spot] = [el("div.group"), el("div.guide-ring"), el("div.guide-spot")];
  const showMe = button("Show me", () => bringIntoView(true));
  const words = el("div", { role: "status" }, text, action);
  const strip = el(
    "section.guide",
    { "aria-label": "Guide" },
    count,
    words,
    el("div.group", {}, showMe, buttons)
  );
  const reopen = button("?", () => send({ do: "show_guide", on: true }), { "aria-label": "Show the guide" });
  let shown = null;
  let [aimed, followUntil, waiting] = ["", 0, 0];
  function controls2({ index, count: steps, reading: reading2, ended }) {
    const pass = button(reading2 ? "Next" : "Skip", () => send({ do: "pass_guide_step", index }));
    const again = ended ? ended.again : null;
    const onward = again ? button(
      "Try again",
      () => send({
        do: "new",
        scenario: "",
        humans: [again.side],
        hotSeat: false,
        seed: again.seed,
        variants: {}
      })
    ) : button("Choose a battle", () => send({ do: "home" }));
    pass.classList.toggle("sl-primary", Boolean(reading2));
    onward.classList.add("sl-primary");
    const close = button("\xD7", () => send({ do: "show_guide", on: false }), {
      "aria-label": "Hide the guide"
    });
    return [index < steps ? pass : ended && onward, close];
  }
  function bringIntoView(asked) {
    if (!shown) return;
    if (asked && root2.dataset.sheet !== "half") root2.dataset.sheet = "half";
    table.map.invalidateSize({ animate: false });
    const what = shown.aim && page.find(shown.aim)?.what;
    const panel = what instanceof Element && what.closest(".sl-page, .sl-inspector");
    if (panel) {
      const [box, within] = [what.getBoundingClientRect(), panel.getBoundingClientRect()];
      panel.scrollTop += Math.max(0, box.bottom + 8 - within.bottom) - Math.max(0, within.top + 8 - box.top);
    }
    const lost = table.hexPx < LEAST_HEX_PX || !shown.cells.every(page.inSight);
    if (shown.cells.length && lost && !root2.querySelector(".sl-held")) {
      const tray2 = root2.querySelector(".sl-tray:not([hidden])")?.getBoundingClientRect();
      const top = tray2 ? tray2.bottom - table.map.getContainer().getBoundingClientRect().top : 0;
      const clear = top > 80 ? { left: 36, right: tray2?.width ?? 0, bottom: 16 } : { left: 36, top, bottom: 16 };
      table.focus(shown.cells, { hexPx: Math.max(GOOD_HEX_PX, Math.min(table.hexPx, 58)), clear });
    }
    follow();
  }
  function put(node, what) {
    node.hidden = what === void 0 || what === null;
    if (what === void 0 || what === null) return;
    const [box, frame] = [page.boxOf(what), root2.getBoundingClientRect()];
    const [left, top] = [box.x - frame.x - root2.clientLeft, box.y - frame.y - root2.clientTop];
    node.style.cssText = `left: ${left - RING_GAP_PX}px; top: ${top - RING_GAP_PX}px; width: ${box.width + 2 * RING_GAP_PX}px; height: ${box.height + 2 * RING_GAP_PX}px`;
    node.classList.toggle("sl-on-hex", typeof what === "number");
  }
  function point2() {
    const aim = root2.querySelector(".sl-veil:not(:empty)") ? null : shown?.aim;
    let target = aim ? page.find(aim) : void 0;
    const second = aim?.kind === "drag" ? aim.to : shown?.spot ?? null;
    const secondInSight = second !== null && page.inSight(second);
    const lost = target && (!page.inSight(target.what) || aim?.kind === "drag" && !secondInSight);
    showMe.hidden = !lost || Boolean(root2.querySelector(".sl-held"));
    if (!showMe.hidden) target = { what: showMe, words: "Press Show me." };
    const watching = shown?.aim === null ? "Watch. You can pause at any time." : "";
    keep(action, target?.words ?? watching, () => target?.words ?? watching);
    put(ring, target?.what);
    const [box, map2] = [ring.getBoundingClientRect(), table.map.getContainer().getBoundingClientRect()];
    root2.classList.toggle("sl-ring-low", box.top > map2.top + map2.height / 2 && box.top < map2.bottom);
    put(spot, aim && secondInSight ? second : null);
  }
  function follow() {
    if (!shown?.aim) return;
    followUntil = performance.now() + FOLLOW_MS;
    const again = () => {
      point2();
      waiting = performance.now() < followUntil && !signal2.aborted ? requestAnimationFrame(again) : 0;
    };
    if (!waiting) waiting = requestAnimationFrame(again);
  }
  function afterClick({ target }) {
    if (shown?.aim && target.closest(".sl-tabs, .sl-twisty")) bringIntoView(false);
    else follow();
  }
  root2.addEventListener("click", afterClick, { signal: signal2 });
  root2.addEventListener("scroll", follow, { signal: signal2, capture: true });
  const moves = table.map;
  moves.on("move moveend", follow);
  signal2.addEventListener("abort", () => moves.off("move moveend", follow));
  for (const node of [strip, ring, spot]) node.hidden = true;
  function update(frame, changed) {
    const sent = frame.guide;
    if (!sent && !changed.guide) return;
    shown = sent?.text ? sent : null;
    strip.hidden = !shown;
    if (sent && !shown) root2.querySelector(".sl-zoom")?.append(reopen);
    else reopen.remove();
    if (shown) {
      const now = shown;
      keep(count, [now.index, now.count], () => now.index < now.count && `${now.index + 1}/${now.count}`);
      keep(text, now.text, () => now.text);
      keep(buttons, [now.index, now.reading, now.ended], () => controls2(now));
    }
    const key = JSON.stringify([shown?.index, shown?.aim?.kind, shown?.aim?.name]);
    if (key !== aimed) requestAnimationFrame(() => signal2.aborted || bringIntoView(false));
    aimed = key;
    point2();
    follow();
  }
  return { node: el("div.host", {}, strip, ring, spot), update };
}

// lab/web/touch/pinch.ts
var [LEAST_ZOOM, MOST_ZOOM, ZOOM_SNAP] = [2, 20, 0.25];
var Pinch = class {
  map;
  start;
  now;
  constructor(map2, a, b) {
    this.map = map2;
    this.start = this.now = this.measure(a, b);
  }
  measure(a, b) {
    const box = this.map.getContainer().getBoundingClientRect();
    return {
      x: (a.clientX + b.clientX) / 2 - box.left,
      y: (a.clientY + b.clientY) / 2 - box.top,
      apart: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY))
    };
  }
  move(a, b) {
    this.now = this.measure(a, b);
    const [{ start, now }, { style }] = [this, this.map.getPane("mapPane")];
    const stretch = now.apart / start.apart;
    style.scale = String(stretch);
    style.translate = `${now.x - start.x * stretch}px ${now.y - start.y * stretch}px`;
  }
  /** The ground that was between the fingers at the start is between them still. */
  end() {
    const { map: map2, start, now } = this;
    Object.assign(map2.getPane("mapPane").style, { scale: "", translate: "" });
    const box = map2.getContainer().getBoundingClientRect();
    const held = map2.project(
      map2.mouseEventToLatLng({ clientX: box.left + start.x, clientY: box.top + start.y }),
      0
    );
    const by = Math.round(Math.log2(now.apart / start.apart) / ZOOM_SNAP) * ZOOM_SNAP;
    const zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, map2.getZoom() + by));
    const [dx, dy] = [now.x - box.width / 2, now.y - box.height / 2];
    const centre = map2.unproject([held.x - dx / 2 ** zoom, held.y - dy / 2 ** zoom], 0);
    map2.setView(centre, zoom, { animate: false });
  }
};

// lab/web/touch/touch.ts
var FINGER_PX = 10;
var HOLD_MS = 450;
var DOUBLE_TAP_MS = 300;
var apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
function pretend(target, type, { clientX, clientY }) {
  target.dispatchEvent(new PointerEvent(type, { clientX, clientY, pointerType: "mouse", bubbles: true }));
}
function followFingers(root2, map2, signal2) {
  const container = map2.getContainer();
  const tip = el("div.finger-tip", { role: "tooltip" });
  const adder2 = button("Select more", () => setPressed(adder2, !isAdding()), { hidden: true });
  const isAdding = () => adder2.getAttribute("aria-pressed") === "true";
  const onMap = /* @__PURE__ */ new Map();
  let first = null;
  let timer;
  let pinch = null;
  let taken = null;
  let [pointing, lastTap, repeated] = [false, null, false];
  function take(by, at) {
    taken = by;
    pretend(container, "pointercancel", at);
    map2.dragging.disable();
  }
  function showTitle(target, { clientX, clientY }) {
    tip.textContent = target?.closest(".sl-lab [title]")?.title ?? "";
    const box = root2.getBoundingClientRect();
    const [x, y] = [clientX - box.left - tip.offsetWidth / 2, clientY - box.top];
    tip.style.left = `${Math.max(4, Math.min(x, box.width - tip.offsetWidth - 4))}px`;
    tip.style.top = `${y > tip.offsetHeight + 40 ? y - tip.offsetHeight - 36 : y + 36}px`;
  }
  function pointAt(at) {
    const [target, box] = [
      document.elementFromPoint(at.clientX, at.clientY),
      container.getBoundingClientRect()
    ];
    root2.classList.toggle("sl-finger-high", at.clientY < box.top + box.height / 2);
    pointing = true;
    pretend(target ?? root2, "pointermove", at);
    showTitle(target, at);
  }
  function hold(event, target) {
    if (!container.contains(target)) {
      showTitle(target, event);
      if (tip.textContent && !target.closest(".sl-counter")) taken = "hold";
    } else if (!root2.classList.contains("sl-drawing")) {
      if (!target.closest(".sl-own")) take("hold", event);
      pointAt(event);
    }
  }
  function down(event) {
    const { target } = event;
    if (!(target instanceof Element && root2.contains(target))) return;
    if (event.isPrimary) {
      onMap.clear();
      [first, taken, tip.textContent] = [event, null, ""];
      repeated = lastTap !== null && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS && apart(event, lastTap) < FINGER_PX;
      timer = setTimeout(hold, HOLD_MS, event, target);
    }
    if (container.contains(target)) onMap.set(event.pointerId, event);
    const [a, b] = onMap.values();
    if (a && b && !pinch) {
      clearTimeout(timer);
      take("pinch", event);
      pinch = new Pinch(map2, a, b);
    }
    if (taken) event.stopImmediatePropagation();
  }
  function move(event) {
    if (onMap.has(event.pointerId)) onMap.set(event.pointerId, event);
    const [a, b] = onMap.values();
    if (first && event.isPrimary && apart(event, first) > FINGER_PX) {
      clearTimeout(timer);
      [first, tip.textContent] = [null, ""];
    }
    if (pinch && a && b) pinch.move(a, b);
    else if (taken === "hold" && a) pointAt(event);
    if (taken) event.stopImmediatePropagation();
  }
  function up(event) {
    clearTimeout(timer);
    const wasOnMap = onMap.delete(event.pointerId);
    pinch?.end();
    [pinch, lastTap, first] = [null, first && !taken ? event : null, null];
    if (taken && wasOnMap) event.stopImmediatePropagation();
    if (taken && !onMap.size) map2.dragging.enable();
    if (pointing && taken !== "hold") {
      pointing = false;
      setTimeout(pretend, 0, root2, "pointermove", { clientX: -1, clientY: -1 });
    }
  }
  const handlers = { pointerdown: down, pointermove: move, pointerup: up, pointercancel: up };
  const options2 = { signal: signal2, capture: true };
  for (const [type, handler] of Object.entries(handlers)) {
    window.addEventListener(
      type,
      (event) => {
        if (!event.isTrusted) return;
        const byFinger = event.pointerType === "touch";
        if (type === "pointerdown") root2.classList.toggle("sl-touched", byFinger);
        if (byFinger) handler(event);
        else if (type === "pointerdown") [taken, tip.textContent] = [null, ""];
      },
      options2
    );
  }
  function ignore(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  root2.addEventListener("contextmenu", (event) => (onMap.size > 0 || taken) && ignore(event), options2);
  root2.addEventListener("click", (event) => taken && event.detail > 0 && ignore(event), options2);
  root2.classList.toggle("sl-touched", matchMedia("(pointer: coarse)").matches);
  return {
    node: el("div.host", {}, el("div.finger-tools", {}, adder2), tip),
    /** Whether a tap on a counter adds it to the selection, as Shift does. */
    isAdding,
    /** Whether the touch that is ending was the second of a double tap. */
    isRepeat: (event) => event.pointerType === "touch" && repeated,
    update(frame) {
      const { selected, controls: controls2 } = frame;
      adder2.hidden = selected.length === 0 || Boolean(controls2.watching);
      if (adder2.hidden) setPressed(adder2, false);
    }
  };
}

// lab/web/layout/sheet.ts
var HEIGHTS = ["half", "tall", "shut"];
function sheetGrip(root2, signal2) {
  const node = el("button.grip", { type: "button", "aria-label": "Resize the panel" });
  const panelPx = () => root2.querySelector(".sl-sidebar")?.getBoundingClientRect().height ?? 0;
  let press = null;
  let dragged = false;
  function set(height) {
    root2.dataset.sheet = height;
    root2.style.removeProperty("--sheet");
  }
  function open() {
    if (root2.dataset.sheet === "shut") set("half");
  }
  function settleNear(px) {
    const miss = (height) => {
      set(height);
      return Math.abs(panelPx() - px);
    };
    set(HEIGHTS.reduce((best, height) => miss(height) < miss(best) ? height : best));
  }
  node.addEventListener("pointerdown", ({ clientY, pointerId }) => {
    [press, dragged] = [{ y: clientY, px: panelPx() }, false];
    node.setPointerCapture(pointerId);
  });
  node.addEventListener("pointermove", ({ clientY }) => {
    if (!press || !(dragged || Math.abs(clientY - press.y) > FINGER_PX)) return;
    dragged = true;
    root2.style.setProperty("--sheet", `clamp(0px, ${press.px + press.y - clientY}px, var(--tall))`);
  });
  node.addEventListener("lostpointercapture", () => {
    if (dragged) settleNear(panelPx());
    press = null;
  });
  node.addEventListener("click", ({ detail }) => {
    const next = HEIGHTS[HEIGHTS.indexOf(root2.dataset.sheet) + 1] ?? "half";
    if (!dragged || detail === 0) set(next);
  });
  root2.addEventListener("click", ({ target }) => target.closest(".sl-tabs") && open(), {
    signal: signal2
  });
  root2.dataset.sheet ??= "half";
  return { node, open };
}

// lab/web/layout/layout.ts
var NARROW_PX = 600;
var SHORT_PX = 430;
var SIDE_BY_SIDE_PX = 900;
var SQUEEZES = ["sl-bar-tight", "sl-bar-folded", "sl-bar-wrapped"];
function layout(root2, send, signal2) {
  const showMore = (on) => setPressed(more, root2.classList.toggle("sl-bar-open", on));
  const more = button("More", () => showMore(!root2.classList.contains("sl-bar-open")));
  more.classList.add("sl-bar-more");
  const sheet = sheetGrip(root2, signal2);
  let [size, waiting] = ["", 0];
  function arrange2() {
    const { clientWidth: width, clientHeight: height } = root2;
    const bar = root2.querySelector(".sl-toolbar");
    if (!width || !bar) return;
    const open = root2.classList.contains("sl-bar-open");
    root2.classList.remove("sl-bar-open");
    if (size !== `${width} ${height}`) {
      size = `${width} ${height}`;
      const upright = width < NARROW_PX || width < SIDE_BY_SIDE_PX && height > width;
      const small = width < NARROW_PX || height < SHORT_PX;
      root2.classList.toggle("sl-upright", upright);
      root2.classList.toggle("sl-small", small);
      root2.classList.remove(...SQUEEZES);
      if (small) root2.classList.add(...SQUEEZES.slice(0, 2));
    }
    for (const squeeze of SQUEEZES) if (bar.scrollWidth > bar.clientWidth) root2.classList.add(squeeze);
    showMore(open && root2.classList.contains("sl-bar-folded"));
  }
  const resizes = new ResizeObserver(() => {
    cancelAnimationFrame(waiting);
    waiting = requestAnimationFrame(arrange2);
  });
  signal2.addEventListener("abort", () => {
    resizes.disconnect();
    cancelAnimationFrame(waiting);
    showMore(false);
  });
  const chooseTab = ({ target }) => {
    const onTab = target instanceof Element && target.closest(".sl-tabs button");
    const inspecting = root2.matches(".sl-small:has(.sl-inspector:not([hidden]))");
    if (onTab && inspecting) send({ do: "select", units: [] });
  };
  root2.addEventListener("click", chooseTab, { signal: signal2, capture: true });
  return {
    node: el("div.host", {}, more, sheet.node),
    /** Before the camera is aimed: once the parts are in the page, and again once they are filled. */
    start() {
      size = "";
      arrange2();
      for (const node of [root2, ...root2.querySelectorAll(".sl-toolbar > *")]) resizes.observe(node);
    },
    update(frame, changed) {
      if (changed.engagement && frame.engagement) sheet.open();
      else if (changed.selected && frame.panel) sheet.open();
    }
  };
}

// lab/web/pieces/choosing.ts
function chooseFormation({ units, formation }, selected, adding = false) {
  const ids = units.map((unit) => unit.id);
  if (!adding || !selected.length) return { do: "select", units: ids, formation };
  const others = selected.filter((id) => !ids.includes(id));
  return { do: "select", units: ids.every((id) => selected.includes(id)) ? others : [...others, ...ids] };
}
function isTarget({ units }, { counters, selected, controls: controls2 }) {
  const own = counters.some(({ id, side }) => side === controls2.side && selected.includes(id));
  return own && !controls2.watching && units[0]?.side !== controls2.side;
}

// lab/web/pointer.js
var DRAG_PX2 = 5;
var FIGHT_SIGNS = ["timer", "burst", "miss"];
function followPointer(root2, table, hint, fingers, send, signal2) {
  const { map: map2, counters } = table;
  const container = map2.getContainer();
  const listen = (target, type, handler) => target.addEventListener(type, handler, { signal: signal2, capture: true });
  let press = null;
  let pointed = null;
  let cycling = false;
  function point2(cell) {
    if (cell !== pointed && table.sheet.mode === "game" && !table.frame?.tool?.gesture) send({ do: "point", at: pointed = cell });
  }
  function hasTool() {
    const { panel, tool, umpire } = table.frame;
    return Boolean(tool?.hint || umpire?.tool || panel?.buttons?.some(({ on, choice: choice3 }) => on && !choice3));
  }
  function ordersOnOwn(at) {
    const { selected, pointing } = table.frame;
    const objective = table.sheet.sites.some((site) => site.style === "objective" && site.at === at);
    return hasTool() || objective && selected.length > 1 || pointing.shapes.some(({ style }) => style === "waypoint");
  }
  function unitOf(node, next) {
    if (node.formation) return node.units[0];
    const ids = node.units.map((unit) => unit.id).sort();
    const index = ids.indexOf(table.frame.selected.length === 1 ? table.frame.selected[0] : null);
    return node.units.find((unit) => unit.id === (index < 0 || !next ? node.units[0].id : ids[(index + 1) % ids.length]));
  }
  listen(root2, "pointerdown", (event) => {
    const node = event.target.closest(".sl-counter");
    const wasCycling = cycling;
    cycling = node && !hasTool() && (node.matches(".sl-own, .sl-selected") || !table.frame.selected.length);
    if (event.button !== 0 || event.target.closest(".leaflet-control") || !(node || container.contains(event.target))) return;
    if (table.sheet.mode === "lesson" && !table.frame.controls.editing) return;
    press = { x: event.clientX, y: event.clientY, node, moved: false, cycles: wasCycling && cycling };
    press.repeated = fingers.isRepeat(event) && !press.cycles;
    if (node?.classList.contains("sl-own")) {
      map2.dragging.disable();
      counters.held = node;
    }
  });
  listen(root2, "mousedown", (event) => {
    if (press) press.repeated = event.detail > 1 && !press.cycles;
  });
  listen(window, "pointermove", (event) => {
    const over = container.contains(event.target);
    if (!over && !press) return point2(null);
    const box = container.getBoundingClientRect();
    hint.style.left = `${Math.max(4, Math.min(event.clientX - box.left + 18, box.width - 296))}px`;
    hint.style.top = `${Math.min(event.clientY - box.top + 22, box.height - Math.max(56, hint.offsetHeight + 4))}px`;
    if (press && !press.moved && Math.hypot(event.clientX - press.x, event.clientY - press.y) > (event.pointerType === "touch" ? FINGER_PX : DRAG_PX2)) {
      press.moved = true;
      if (counters.held?.formation) send(chooseFormation(press.node, []));
      if (counters.held) send({ do: "grab", unit: unitOf(press.node, false).id });
    }
    if (press?.moved && counters.held) {
      const inTray = !container.contains(press.node);
      const { x, y } = inTray ? { x: event.clientX - press.x, y: event.clientY - press.y } : map2.mouseEventToLayerPoint(event);
      counters.drag(press.node, x, y);
      point2(table.targetUnder(event).at);
    } else if (!press) {
      const { at = null, counter } = table.frame?.selected.length ? table.targetUnder(event) : {};
      point2(counter?.classList.contains("sl-own") && !ordersOnOwn(at) ? null : at);
    }
  });
  function centre() {
    const box = container.getBoundingClientRect();
    return table.targetUnder({ clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 }).at;
  }
  listen(container, "keyup", (event) => event.key.startsWith("Arrow") && setTimeout(() => point2(centre()), 300));
  listen(container, "keydown", (event) => {
    if (event.key === "Enter" && centre() !== null) send({ do: "click", at: centre(), unit: null, shift: event.shiftKey });
  });
  function release(event) {
    if (!press) return;
    const { node, moved, repeated } = press;
    const { at, counter, pin: pin2 } = table.targetUnder(event);
    const held = counters.held;
    press = counters.held = null;
    pointed = void 0;
    map2.dragging.enable();
    node?.classList.remove("sl-held");
    const inTray = node && !container.contains(node);
    if (inTray) counters.putBack(node);
    if (event.type === "pointercancel") {
      if (moved && held) send({ do: "select", units: table.frame.selected });
    } else if (moved && held) {
      send({ do: "drop", at });
    } else if (inTray) {
      send({ do: "select", units: [node.units[0].id] });
    } else if (!moved && !repeated) {
      const pressed = pin2 ? counter : node;
      const shift = event.shiftKey || Boolean(pressed && fingers.isAdding());
      const unit = pressed && unitOf(pressed, !shift && !hasTool());
      if (FIGHT_SIGNS.includes(pin2) && !table.frame.selected.length && !hasTool()) send({ do: "fight_at", at });
      else if (pressed?.formation && !hasTool() && !isTarget(pressed, table.frame)) send(chooseFormation(pressed, table.frame.selected, shift));
      else if (!unit && at === null) send({ do: "select", units: [] });
      else send({ do: "click", at: unit && !pin2 ? unit.at : at, unit: unit?.id ?? null, shift });
    }
    if (held) table.drawCounters();
  }
  listen(window, "pointerup", release);
  listen(window, "pointercancel", release);
  listen(container, "contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
    send({ do: "select", units: [] });
  });
}

// lab/web/directives/advice.ts
function adviceCard(send) {
  const node = el("div.advice");
  const step = (label, step2, title) => button(label, () => send({ do: "advise", step: step2 }), { title });
  function card({ entries }) {
    if (!entries.length)
      return step("Advise me", "ask", "Draw what the bot would do, knowing only what you know");
    return el(
      "section",
      {},
      el(
        "div.heading",
        {},
        el("h3", {}, "In your place"),
        el(
          "div.group",
          {},
          step("Accept", "accept", "Give these directives, in place of your own"),
          step("Ignore", "ignore", "Keep your own directives")
        )
      ),
      entries.map(([text, reason]) => el("div.item", {}, el("div.words", {}, text, el("small", {}, reason))))
    );
  }
  return { node, show: (advice) => keep(node, advice, () => advice && card(advice)) };
}

// lab/web/directives/tree.ts
var isLeader = (unit) => Number(unit.symbol.startsWith("hq"));
function formationsOf(counters, depth = 0) {
  const sorted = counters.toSorted((a, b) => isLeader(b) - isLeader(a) || b.strength - a.strength);
  const names = new Set(sorted.flatMap((unit) => unit.chain.slice(depth, depth + 1)));
  return [...names].sort((a, b) => a.localeCompare(b, void 0, { numeric: true })).map((name) => {
    const units = sorted.filter((unit) => unit.chain[depth] === name);
    const own = units.filter((unit) => unit.chain.length === depth + 1);
    return { name, units, own, under: formationsOf(units, depth + 1) };
  });
}
function countOf(formations2) {
  return formations2.reduce((sum, { under }) => sum + 1 + countOf(under), 0);
}

// lab/web/directives/forces.ts
var MOST_OPEN = 16;
function chip({ symbol, colour }, symbols) {
  const node = el("i.chip", {}, symbolNode(symbols, symbol));
  if (colour) node.style.setProperty("--side", colour);
  return node;
}
function forces(sheet, send, table) {
  const [armies, brief, advice] = [el("div"), el("div.brief"), adviceCard(send)];
  const node = el("div.page.forces", {}, advice.node, armies, brief);
  const opened = /* @__PURE__ */ new Map();
  const lines = /* @__PURE__ */ new Map();
  function row2(units, formation, ...label) {
    const [marks, ids] = [el("span.marks"), units.map((unit) => unit.id)];
    let at = null;
    function choose() {
      send({ do: "select", units: ids, formation });
      if (at !== null) table.reveal(at);
    }
    const line3 = el("button.row", { type: "button", onclick: choose }, label, marks);
    lines.set(line3, (_, byId, selected) => {
      const now = ids.flatMap((id) => byId.get(id) ?? []);
      const badges = sheet.badgeNames.filter((name) => now.some((unit) => unit.badges.includes(name)));
      const strength = now.reduce((sum, unit) => sum + unit.strength, 0);
      keep(marks, [badges, strength], () => [
        ...badges.map((name) => badge(sheet, name)),
        el("b", {}, strength || "")
      ]);
      setPressed(
        line3,
        ids.every((id) => selected.has(id))
      );
      at = now.find((unit) => unit.at !== null)?.at ?? null;
    });
    return line3;
  }
  function botSwitch(side, formation) {
    let handed = false;
    const onclick = () => send({ do: "delegate", side, formation, on: !handed });
    const label = `The bot commands ${formation || "Units"}`;
    const toggle = el("button.delegate", { type: "button", "aria-label": label, onclick }, "Bot");
    lines.set(toggle, ({ delegation }) => {
      const entry = delegation?.find(([s, f]) => s === side && f === formation);
      handed = entry?.[2] ?? false;
      toggle.hidden = !entry;
      toggle.title = handed ? "The bot commands it. Click to take it back" : "Hand it to the bot";
      setPressed(toggle, handed);
    });
    return toggle;
  }
  function directiveLine(side, formation, heading) {
    const line3 = el("div.directive", { onclick: () => heading.click() });
    lines.set(line3, ({ directives }) => {
      const directive = directives.find((each) => each.side === side && each.formation === formation);
      keep(line3, directive ?? null, () => directive?.text);
      line3.title = [directive?.text, directive?.reason].filter(Boolean).join("\n");
    });
    return line3;
  }
  function branch(side, formation, symbols, open) {
    const { name, units, own, under } = formation;
    const [key, title] = [`${side}/${name}`, name || "Units"];
    const members = el(
      "div.members",
      {},
      under.map((each) => branch(side, each, symbols, open)),
      own.map((unit) => row2([unit], null, chip(unit, symbols), el("span", {}, unit.name)))
    );
    function show(shown) {
      members.hidden = !shown;
      twisty.setAttribute("aria-expanded", String(shown));
    }
    function toggle() {
      opened.set(key, Boolean(members.hidden));
      show(Boolean(members.hidden));
    }
    const twisty = el("button.twisty", {
      type: "button",
      "aria-label": `Units of ${title}`,
      onclick: toggle
    });
    show(opened.get(key) ?? (open && under.length > 0));
    const heading = row2(units, name, el("span", {}, title));
    return el(
      "div",
      {},
      el("div.formation", {}, twisty, heading, botSwitch(side, name)),
      directiveLine(side, name, heading),
      members
    );
  }
  function army(side, counters, { controls: controls2, symbols }) {
    const { name = side, colour = "" } = sheet.sides[side] ?? {};
    const title = name + ([side, "umpire"].includes(controls2.side) ? "" : ", in sight");
    const formations2 = formationsOf(counters);
    const branches = formations2.map((each) => branch(side, each, symbols, countOf(formations2) <= MOST_OPEN));
    const section2 = el("section", {}, el("h4", {}, title), branches);
    section2.style.setProperty("--side", colour);
    return counters.length > 0 && section2;
  }
  function update(frame) {
    const viewer = frame.controls.side;
    const sides = Object.keys(sheet.sides).sort((a, b) => Number(b === viewer) - Number(a === viewer));
    keep(armies, viewer, () => sides.map(() => el("div")));
    sides.forEach((side, i) => {
      const [counters, holder] = [frame.counters.filter((unit) => unit.side === side), armies.children[i]];
      if (holder)
        keep(
          holder,
          counters.map((unit) => unit.id),
          () => army(side, counters, frame)
        );
    });
    advice.show(frame.advice ?? null);
    keep(brief, frame.briefing, () => [
      el("h3", {}, frame.briefing.title),
      el("p.briefing", {}, frame.briefing.text)
    ]);
    const [byId, selected] = [
      new Map(frame.counters.map((unit) => [unit.id, unit])),
      new Set(frame.selected)
    ];
    for (const [line3, refresh] of lines) {
      if (node.contains(line3)) refresh(frame, byId, selected);
      else lines.delete(line3);
    }
  }
  return { node, update };
}

// lab/web/review.js
var SVG = "http://www.w3.org/2000/svg";
function svg(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}
function chart2(sheet, measure, branches, send) {
  const lines = branches.flatMap((series, i) => Object.entries(series[measure]).map(([side, points]) => ({ side, points, i })));
  const all = lines.flatMap((line3) => line3.points);
  const [start, end, top] = [Math.min(...all.map((p) => p[0])), Math.max(...all.map((p) => p[0])), Math.max(1, ...all.map((p) => p[1]))];
  const place = ([time, value]) => [4 + 200 * (time - start) / (end - start || 1), 56 - 48 * value / top];
  const labels = [];
  const drawn = lines.flatMap(({ side, points, i }) => {
    const [colour, [, y]] = [sheet.sides[side].colour, place(points.at(-1))];
    const line3 = { points: points.map(place).join(" "), fill: "none", stroke: colour, "stroke-width": 1.8, "stroke-dasharray": i ? "4 3" : "none" };
    const level = labels.some((other) => Math.abs(other - y) < 9) ? labels[0] + (labels[0] > 40 ? -9 : 9) : y;
    if (!i) labels.push(level);
    const label = i ? [] : [svg("text", { x: 207, y: level + 3, fill: colour, "font-size": 9 }, `${sheet.sides[side].name} ${points.at(-1)[1]}`)];
    return [svg("polyline", line3), ...label];
  });
  const axis = svg("path", { d: "M4 6V56H204", fill: "none", stroke: "#b9ad92" });
  const phases = Object.keys(sheet.phases).length;
  const clock = (time) => sheet.stepName === "second" ? `${Math.floor(time / 60)}:${String(time % 60).padStart(2, "0")}` : `${sheet.stepName} ${time}`;
  const times = ["start", "middle", "end"].map((anchor, i) => {
    const time = Math.round(start + (end - start) * i / 2);
    return svg("text", { x: place([time, 0])[0], y: 66, fill: "#6f6556", "font-size": 8, "text-anchor": anchor }, clock(time));
  });
  const picture = svg("svg", { viewBox: "0 0 270 68", role: "img", "aria-label": measure, style: "cursor: pointer" }, svg("title", {}, "Click to go to that time"), axis, ...times, ...drawn);
  picture.addEventListener("click", ({ clientX }) => {
    const box = picture.getBoundingClientRect();
    const share = (270 * (clientX - box.left) / box.width - 4) / 200;
    send({ do: "seek", stop: Math.round(start + share * (end - start)) * (phases || 1) });
  });
  return [el("h4", {}, measure), picture];
}
function umpireTools(sheet, state, send) {
  const set = (change) => send({ do: "umpire", ...state, ...change });
  const tools = [["move", "Move"], ["remove", "Remove"], ...sheet.cutsRail ? [["cut", "Cut rail"]] : [], ["add", "Add"]];
  const toggle = ([tool, label]) => button(label, () => set({ tool: state.tool === tool ? null : tool }), { "aria-pressed": String(state.tool === tool) });
  return [
    el("h4", {}, "Umpire's edits, in a new branch"),
    el(
      "div.orders",
      {},
      tools.map(toggle),
      state.tool === "add" && [
        select(Object.entries(sheet.sides).map(([side, s]) => [side, s.name]), state.side, (side) => set({ side }), { "aria-label": "Side" }),
        select(sheet.kinds.map((kind) => [kind, kind.replaceAll("_", " ")]), state.kind, (kind) => set({ kind }), { "aria-label": "Kind" })
      ]
    )
  ];
}
function comparison(sheet, { names, present, other, knower, knowers }, send) {
  const choices = [
    ["Nothing", null, null],
    ...names.filter((name2) => name2 !== present).map((name2) => [`Branch: ${name2}`, name2, null]),
    ...knowers.map((side) => [`What ${sheet.sides[side].subject} knew`, null, side])
  ];
  const chosen = choices.findIndex(([, branch, side]) => branch === other && side === knower);
  const choose = (i) => send({ do: "compare", branch: choices[i][1], knower: choices[i][2] });
  const name = el("input", { value: present, onchange: () => send({ do: "rename", name: name.value }) });
  const key = other ? "Pale counters and dashed lines are the other branch." : knower && "Ringed units were unseen. Pale counters are where they were last seen.";
  return [
    el("label.field", {}, el("span", {}, "This branch"), name),
    el("label.field", {}, el("span", {}, "Compare"), select(choices.map(([label], i) => [i, label]), Math.max(0, chosen), choose)),
    key && el("p.note", {}, key)
  ];
}
function review(sheet, send) {
  const [tools, compare, marks, charts] = [el("div"), el("div.stack"), el("div"), el("div")];
  const note = el("input", { placeholder: "A note for this moment", "aria-label": "Note" });
  const add = (event) => {
    event.preventDefault();
    send({ do: "bookmark", note: note.value });
    note.value = "";
  };
  const form2 = el("form.noting", { onsubmit: add }, note, button("Bookmark", add));
  const luck = el("div.orders.live", {}, button("Bad luck or bad plan, from this moment?", () => send({ do: "dialog", name: "luck" })));
  const moments = el("div.moments");
  const node = el("div.page.review", {}, tools, compare, form2, marks, luck, charts, moments);
  function bookmark({ index, stop, clock, note: text }) {
    const go = () => send(index === void 0 ? { do: "seek", stop } : { do: "go_to_bookmark", index });
    const drop = index !== void 0 && button("\xD7", () => send({ do: "drop_bookmark", index }), { "aria-label": "Remove bookmark" });
    return el("div.noting", {}, el("button.row", { type: "button", onclick: go, title: text }, el("b", {}, clock), el("span", {}, text)), drop);
  }
  function update(frame) {
    form2.hidden = luck.hidden = !frame.branches;
    keep(moments, frame.turningPoints, () => frame.turningPoints.length > 0 && [el("h4", {}, "Key events"), ...frame.turningPoints.map(bookmark)]);
    keep(tools, frame.umpire ?? null, () => frame.umpire && umpireTools(sheet, frame.umpire, send));
    keep(compare, frame.branches ?? null, () => frame.branches && comparison(sheet, frame.branches, send));
    const teach = frame.branches && frame.bookmarks.length > 0 && button("Make a lesson from these", () => send({ do: "make_lesson" }));
    keep(marks, frame.bookmarks, () => [...frame.bookmarks.map(bookmark), teach]);
    const names = frame.branches ? [frame.branches.present, frame.branches.other] : Object.keys(frame.charts);
    const branches = names.filter((name) => name !== null && Object.hasOwn(frame.charts, name)).map((name) => frame.charts[name]);
    keep(charts, branches, () => Object.keys(branches[0] ?? {}).flatMap((measure) => chart2(sheet, measure, branches, send)));
  }
  return { node, update };
}

// lab/web/story/beacon.ts
function beacon(table, cell) {
  const [x, y] = table.placer()(cell);
  const ring = el("div.beacon", { style: `left: ${x}px; top: ${y}px`, onanimationend: () => ring.remove() });
  table.map.getPane("mapPane").append(ring);
}

// lab/web/story/despatches.ts
var HEX_PX = 40;
function despatches(table, send) {
  const node = el("div.page.story", { hidden: true });
  let [shown, canSeek] = [null, false];
  function visit({ fight, stop, at }) {
    if (fight !== null) {
      send({ do: "engagement", index: fight });
      return;
    }
    if (canSeek) send({ do: "seek", stop });
    if (at === null) return;
    table.focus([at], { hexPx: Math.max(HEX_PX, table.hexPx) });
    beacon(table, at);
  }
  function row2(line3, when = "") {
    const title = line3.fight === null ? "Show on the map" : "Step through this fight";
    const words = [when && el("b", {}, `${when}. `), line3.text, line3.why && el("em", {}, ` ${line3.why}`)];
    return el("button.line", { type: "button", title, onclick: () => visit(line3) }, words);
  }
  function page({ moments, despatches: all }) {
    const best = moments.map((line3) => row2(line3, line3.when));
    const heading = ["", "The moment", "The two moments", "The three moments"][best.length];
    return [
      best.length > 0 && el("div.best", {}, el("h4", {}, `${heading} that mattered most`), best),
      all.length === 0 && el("p.note", {}, "No despatch yet. One is written as each day or turn ends."),
      ...all.toReversed().map(
        ({ title, subtitle, from, lines, tally }) => el(
          "article.despatch",
          { "data-from": from },
          el("header", {}, el("h3", {}, title), subtitle),
          lines.map((line3) => row2(line3)),
          tally && el("p", {}, tally)
        )
      )
    ];
  }
  function update({ story = null, timeline: timeline2 }) {
    if (story !== shown) keep(node, story, () => story && page(story));
    [shown, canSeek] = [story, Boolean(timeline2)];
    for (const each of node.querySelectorAll(".sl-despatch"))
      each.classList.toggle("sl-later", Number(each.dataset.from) > (timeline2?.at ?? Infinity));
  }
  return { node, update };
}

// lab/web/story/dice.ts
function dice(faces, hitsOn) {
  return faces.map((face) => el(hitsOn !== null && face <= hitsOn ? "i.die.hit" : "i.die", {}, face));
}

// lab/web/story/log.ts
var LOG_LENGTH = 200;
var MOST_SHOWN2 = 3;
function log(table, send) {
  const list = el("div.entries");
  const only = el("input", { type: "checkbox", onchange: () => list.classList.toggle("sl-combat-only") });
  const finder = el("input.finder", {
    type: "search",
    placeholder: "Unit or place",
    "aria-label": "Find in the log",
    oninput: () => send({ do: "find_in_log", text: finder.value })
  });
  const earlier = el("p.note", { hidden: true }, "For earlier entries, search or go back on the timeline.");
  let entries = /* @__PURE__ */ new Map();
  let nodes = /* @__PURE__ */ new Map();
  const link = (label, index, step) => el("button.more", { type: "button", onclick: () => send({ do: "engagement", index, step }) }, label);
  function row2({ index, clock, text, at, combat, working, dice: faces, hitsOn }) {
    const words = el("span", {}, text, " ", dice(faces, hitsOn), combat && link("Why?", index, null));
    const title = working.map((fact) => fact.join(": ")).join("\n");
    const node = el(
      combat ? "div.entry.combat" : "div.entry",
      { title },
      el("div", {}, el("time", {}, clock), words)
    );
    node.addEventListener("click", ({ target }) => {
      if (at === null || target.closest("button")) return;
      table.reveal(at);
      beacon(table, at);
    });
    return node;
  }
  function group(all, { fight, title }) {
    const rows = all.toReversed().map(row2);
    const older = rows.length > MOST_SHOWN2 + 1 ? rows.splice(MOST_SHOWN2) : [];
    const summary = `${older.length} ${fight === void 0 ? "more like these" : "earlier rounds"}`;
    const folded2 = older.length > 0 && el("details", {}, el("summary", {}, summary), older);
    if (fight === void 0) return el("div", {}, rows, folded2);
    const heading = el("div.rounds-title", {}, el("b", {}, title), link("Step through", fight, 0));
    return el("div.rounds.combat", {}, heading, rows, folded2);
  }
  function receive(items) {
    const whole = items.flatMap((item) => typeof item === "string" ? entries.get(item) ?? [] : item);
    entries = new Map(whole.map((entry) => [entry.key, entry]));
    const groups = /* @__PURE__ */ new Map();
    for (const entry of whole) {
      const name = entry.fight ?? `${entry.kind} ${entry.clock}`;
      const members = groups.get(name) ?? [];
      groups.delete(name);
      groups.set(name, [...members, entry]);
    }
    const next = /* @__PURE__ */ new Map();
    for (const members of groups.values()) {
      const key = members.map((entry) => entry.key).join();
      next.set(key, nodes.get(key) ?? group(members, members.at(-1)));
    }
    for (const [key, node] of nodes) if (!next.has(key)) node.remove();
    let older = null;
    for (const node of next.values()) older = node.parentNode ? node : list.insertBefore(node, older);
    earlier.hidden = whole.length < LOG_LENGTH;
    nodes = next;
  }
  const tools = el("div.noting", {}, el("label.check", {}, only, "Combat only"), finder);
  return { node: el("div.page", { hidden: true }, tools, list, earlier), receive };
}

// lab/web/sidebar.js
function inspector(sheet, send, table) {
  const [head, orders, body] = [el("div.heading"), el("div.orders"), el("div")];
  const [links, asking] = [el("div.links"), el("div")];
  const command = form(send, table);
  const node = el("div.inspector", {}, head, command.node, orders, asking, body, links);
  function update({ panel }) {
    node.hidden = !panel;
    command.show(panel?.form ?? []);
    if (!panel) return [head, orders, asking, body, links].forEach((part2) => keep(part2, null, () => null));
    head.style.setProperty("--side", sheet.sides[panel.side]?.colour ?? "#4a4034");
    keep(head, [panel.title, panel.subtitle], () => [
      el("div", {}, el("h3", {}, panel.title), el("span", {}, panel.subtitle)),
      button("\xD7", () => send({ do: "select", units: [] }), { "aria-label": "Deselect", title: "Deselect (Esc)" })
    ]);
    keep(orders, [panel.ordersTitle, panel.buttons], () => [
      panel.ordersTitle && el("h4", {}, panel.ordersTitle),
      ...(panel.buttons ?? []).map(
        ({ name, label, help, choice: choice3, on }) => button(label, () => send({ do: "press", name, choice: choice3 }), { title: help, "aria-pressed": String(on) })
      )
    ]);
    const ask = (question2) => button(question2, () => send({ do: "why", question: question2 }), { "aria-pressed": String(question2 === panel.question) });
    keep(asking, [panel.questions, panel.question, panel.answer], () => [
      el("div.orders", {}, (panel.questions ?? []).map(ask)),
      panel.answer && el("p.answer", {}, panel.answer)
    ]);
    keep(body, [panel.facts, panel.note], () => [
      factList(panel.facts),
      panel.note && el("p.note", {}, panel.note)
    ]);
    keep(links, [panel.stack, panel.at], () => [
      ...(panel.stack ?? []).map(([id, name]) => button(`With ${name}`, () => send({ do: "select", units: [id] }))),
      Number.isInteger(panel.at) && button("Inspect its hex", () => send({ do: "select", units: [], at: panel.at }))
    ]);
  }
  return { node, update };
}
function score(sheet) {
  const node = el("div.page");
  const sides = Object.keys(sheet.sides);
  const row2 = (tag, label, values) => el("div.tally", {}, el(tag, {}, label), values.map((value) => el(tag, {}, value)));
  function update({ status: { scoreSheet } }) {
    const sources = Object.entries(scoreSheet);
    keep(node, scoreSheet, () => [
      row2("b", "Points for", sides.map((side) => sheet.sides[side].name)),
      ...sources.map(([label, points]) => row2("span", label, sides.map((side) => points[side]))),
      row2("b", "Total", sides.map((side) => sources.reduce((sum, [, points]) => sum + points[side], 0)))
    ]);
  }
  return { node, update };
}
function sidebar(sheet, send, table, more = {}) {
  const pages = { Forces: forces(sheet, send, table), Log: log(table, send), Story: despatches(table, send), Score: score(sheet), Review: review(sheet, send), ...more };
  const detail = inspector(sheet, send, table);
  const tabs = Object.keys(pages).map((name) => button(name, () => open(name), { "data-tab": name }));
  let shown = "Forces";
  function open(chosen) {
    for (const [name, control] of [["Review", "chart"], ["Story", "story"]]) {
      if (chosen === name || shown === name) send({ do: control, on: chosen === name });
    }
    shown = chosen;
    Object.entries(pages).forEach(([name, page], i) => {
      page.node.hidden = name !== chosen;
      setPressed(tabs[i], name === chosen);
    });
  }
  open("Forces");
  let [resolving, over] = [false, false];
  function update(frame, changed) {
    if (changed.counters || changed.selected || changed.controls || changed.delegation || changed.directives || changed.advice || changed.briefing) pages.Forces.update(frame);
    if (changed.log) pages.Log.receive(changed.log);
    if (changed.story || changed.timeline) pages.Story.update(frame);
    if (changed.charts && !Object.keys(frame.charts).length && !frame.curtain && shown === "Review") send({ do: "chart", on: true });
    if (changed.story && !frame.story && !frame.curtain && shown === "Story") send({ do: "story", on: true });
    if (changed.panel) detail.update(frame);
    if (changed.branches || changed.bookmarks || changed.charts || changed.umpire || changed.turningPoints) pages.Review.update(frame);
    if (changed.status) pages.Score.update(frame);
    if (frame.status.phase && !resolving && shown !== "Story" && !(shown in more)) queueMicrotask(() => open("Log"));
    if (frame.status.outcome && !over && !more.Debrief && ["Forces", "Log"].includes(shown)) queueMicrotask(() => open("Story"));
    [resolving, over] = [Boolean(frame.status.phase), over || Boolean(frame.status.outcome)];
  }
  return { node: el("div.sidebar", {}, el("div.tabs", {}, tabs), Object.values(pages).map((page) => page.node), detail.node), update };
}

// lab/web/story/tags.ts
var WAYS = 16;
var REACHES = [0.3, 0.75, 1.2, 1.8, 2.6];
var DISTANCE_COST = 1.5;
function shared(a, b) {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}
function roomFor([x, y], [width, height], stride, view, taken) {
  const within = (start, size, least, room) => Math.max(least + 2, Math.min(start, least + room - size - 2));
  const places = REACHES.flatMap(
    (reach) => Array.from({ length: WAYS }, (_, way) => {
      const [dx, dy] = [Math.cos(2 * Math.PI * way / WAYS), Math.sin(2 * Math.PI * way / WAYS)];
      const rect = {
        x: within(x + dx * (reach * stride + width / 2) - width / 2, width, view.x, view.width),
        y: within(y + dy * (reach * stride + height / 2) - height / 2, height, view.y, view.height),
        width,
        height
      };
      const covered = taken.reduce((sum, other) => sum + shared(rect, other), 0);
      return { rect, cost: covered + DISTANCE_COST * reach * stride };
    })
  );
  return places.reduce((best, each) => each.cost < best.cost ? each : best).rect;
}

// lab/web/story/drawing.ts
var SIDES2 = [0, 1, 2, 3, 4, 5];
var FAR_PX = 4e3;
var SIGN_PX = 20;
var NEUTRAL2 = "#4a4034";
var OBSTACLES = ".sl-counter:not(.sl-unlit), .sl-label:not(.sl-unlit), .sl-zoom, .sl-credits";
function cellsOf({ hexes, hexsides, lines }) {
  return [...hexes, ...hexsides.flat(), ...lines.flat()];
}
function svg2(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}
var course = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
var path = (look, d, colour = NEUTRAL2) => svg2("path", { class: `sl-fight-${look}`, d, color: colour });
function toward([x, y], [u, v], px) {
  const share = px / (Math.hypot(u - x, v - y) || 1);
  return [x + (u - x) * share, y + (v - y) * share];
}
function halfway(points) {
  const [first, last] = [points[0], points.at(-1)];
  return first && last ? [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2] : null;
}
function cross([x, y]) {
  const d = `M${x - 8} ${y - 8}l16 16m0 -16l-16 16`;
  return [path("halo", d), path("cut", d)];
}
var Drawing = class {
  constructor(root2, table) {
    this.root = root2;
    this.table = table;
  }
  root;
  table;
  // Under the names and counters, and over them.
  ground = svg2("svg", { class: "sl-fight-layer", style: "z-index: 590" });
  above = svg2("svg", { class: "sl-fight-layer", style: "z-index: 622" });
  tags = el("div.pane", { style: "z-index: 624" });
  signs = [];
  clear() {
    for (const layer of [this.ground, this.above, this.tags]) layer.remove();
  }
  /** `causes` are those of the step to light, and `lit` the hexes that the veil leaves clear. */
  draw(step, causes, lit) {
    const place = this.table.placer();
    this.table.map.getPane("mapPane").append(this.ground, this.above, this.tags);
    const { x = 0, y = 0 } = this.table.corner ?? {};
    const all = `M${x - FAR_PX} ${y - FAR_PX}h${3 * FAR_PX}v${3 * FAR_PX}h${-3 * FAR_PX}Z`;
    const holes = [...new Set(lit)].map((cell) => this.hexagon(cell));
    this.ground.replaceChildren(
      path("veil", all + holes.join("")),
      ...causes.toSorted((a, b) => a.hexsides.length - b.hexsides.length).flatMap((cause) => this.light(cause))
    );
    const arrows = step.arrows.flatMap((arrow) => this.arrow(arrow));
    const cuts = causes.flatMap(({ blocked }) => blocked.map(place));
    const signs = [...cuts, ...arrows.map(({ neck }) => neck)].map(([x2, y2]) => ({ x: x2, y: y2, size: SIGN_PX }));
    const others = (this.table.signs.pins ?? []).filter((sign) => !this.signs.includes(sign));
    [this.signs, this.table.signs.pins] = [signs, [...others, ...signs]];
    this.table.spotlight(lit);
    this.above.replaceChildren(...cuts.flatMap(cross), ...arrows.flatMap(({ paths }) => paths));
    const notes = step.notes.map(([cell, text]) => ({
      point: place(cell),
      node: el("span.tag.loss", {}, text)
    }));
    this.placeTags([...causes.flatMap((cause) => this.tag(cause, step.causes.indexOf(cause) + 1)), ...notes]);
  }
  colour(side) {
    return this.table.sheet.sides[side ?? ""]?.colour ?? NEUTRAL2;
  }
  corner(cell, k) {
    const [[left, top], [x, y]] = [this.table.origin(), this.table.geometry.corner(cell, k)];
    return [x * this.table.scale + left, y * this.table.scale + top];
  }
  hexagon(cell) {
    return `${course(SIDES2.map((k) => this.corner(cell, k)))}Z`;
  }
  hexside([a, b]) {
    const k = SIDES2.findIndex((k2) => this.table.geometry.neighbour(a, k2) === b);
    return [this.corner(a, k), this.corner(a, k + 1)];
  }
  light({ hexes, hexsides, lines }) {
    const place = this.table.placer();
    const shapes = {
      hex: hexes.map((cell) => this.hexagon(cell)),
      hexside: hexsides.map((pair) => course(this.hexside(pair))),
      line: lines.map((cells2) => course(cells2.map(place)))
    };
    return Object.entries(shapes).flatMap(
      ([look, parts]) => parts.length ? [path(`${look}-edge`, parts.join("")), path(look, parts.join(""))] : []
    );
  }
  /** It starts and stops clear of the counters at its ends. */
  arrow({ kind, side, cells: cells2 }) {
    const [points, { hexPx }] = [cells2.map(this.table.placer()), this.table];
    const [first, second, before, last] = [points[0], points[1], points.at(-2), points.at(-1)];
    if (!first || !second || !before || !last) return [];
    const [gap, size] = [Math.min(0.3 * hexPx, 25), Math.min(0.26 * hexPx + 3, 15)];
    const start = kind === "attack" || kind === "fire" ? toward(first, second, gap) : first;
    const tip = toward(last, before, gap);
    const neck = toward(tip, before, size);
    const [dx, dy] = [0.6 * (tip[1] - neck[1]), 0.6 * (neck[0] - tip[0])];
    const head = `${course([tip, [neck[0] + dx, neck[1] + dy], [neck[0] - dx, neck[1] - dy]])}Z`;
    const [shaft, colour] = [course([start, ...points.slice(1, -1), neck]), this.colour(side)];
    const paths = [
      path("halo", shaft),
      path("head", head, colour),
      path(`shaft sl-fight-${kind}`, shaft, colour)
    ];
    return [{ neck, paths }];
  }
  tag(cause, number) {
    const [place, [pair], [line3 = []]] = [this.table.placer(), cause.hexsides, cause.lines];
    const cell = cause.blocked[0] ?? cause.hexes[0];
    const ends = pair && this.hexside(pair);
    const point2 = ends ? toward(...ends, 0.1 * this.table.hexPx) : cell === void 0 ? halfway(line3.map(place)) : place(cell);
    const words = [el("i.number", {}, number), el("b", {}, cause.name), el("span", {}, cause.effect)];
    return point2 ? [{ point: point2, node: el("span.tag", { style: `--side: ${this.colour(cause.helps)}` }, words) }] : [];
  }
  placeTags(tags) {
    this.tags.replaceChildren(...tags.map(({ node }) => node));
    const origin = this.tags.getBoundingClientRect();
    const rectOf = (node) => {
      const { x, y, width, height } = node.getBoundingClientRect();
      return { x: x - origin.x, y: y - origin.y, width, height };
    };
    const view = rectOf(this.table.map.getContainer());
    const taken = [...this.root.querySelectorAll(`${OBSTACLES}, .sl-fight-head, .sl-fight-cut`)].map(rectOf);
    for (const { point: point2, node } of tags) {
      const rect = roomFor(point2, [node.offsetWidth, node.offsetHeight], this.table.hexPx, view, taken);
      taken.push({ x: rect.x - 3, y: rect.y - 3, width: rect.width + 6, height: rect.height + 6 });
      node.style.translate = `${Math.round(rect.x)}px ${Math.round(rect.y)}px`;
      const edge = [
        Math.max(rect.x, Math.min(point2[0], rect.x + rect.width)),
        Math.max(rect.y, Math.min(point2[1], rect.y + rect.height))
      ];
      this.ground.append(path("leader-edge", course([point2, edge])), path("leader", course([point2, edge])));
    }
  }
};

// lab/web/story/panel.ts
var HINT = "Each has the colour of the side that it helps. Choose one to see it alone, and why.";
function folded(title, facts) {
  const rows = facts.map(([label, text]) => [el("span.term", {}, label), el("span", {}, text)]);
  return facts.length > 0 && el("details", {}, el("summary", {}, title), el("div.facts", {}, rows));
}
function thrown({ dice: faces, hitsOn, table: { header, rows, lit, likelihood } }) {
  return [
    el("div.throw", {}, el("span", {}, dice(faces, hitsOn)), el("p", {}, likelihood)),
    header.length > 0 && el("div.results", {}, grid(header, rows, lit))
  ];
}
function fightPanel({ sheet }, controls2) {
  const [title, body] = [el("h3"), el("div.fight-body", { "aria-live": "polite" })];
  const [back, next] = [button("Back", () => controls2.move(-1)), button("Next", () => controls2.move(1))];
  const steps = el("select", {
    "aria-label": "Step",
    onchange: () => controls2.go(Number(steps.value))
  });
  const seek = button("Go to this moment", controls2.seek);
  const node = el(
    "section.fight",
    { hidden: true, "aria-label": "The fight", tabindex: -1 },
    el(
      "div.heading",
      {},
      title,
      button("\xD7", controls2.close, { "aria-label": "Close", title: "Close (Esc)" })
    ),
    el("div.fight-steps", {}, back, steps, next),
    body
  );
  next.classList.add("sl-primary");
  let rows = /* @__PURE__ */ new Map();
  function row2(cause, i) {
    return el(
      "button.cause",
      {
        type: "button",
        style: `--side: ${sheet.sides[cause.helps ?? ""]?.colour ?? "#4a4034"}`,
        onclick: () => controls2.choose(cause),
        onmouseenter: () => controls2.point(cause),
        onmouseleave: () => controls2.point(null)
      },
      el("i.number", {}, i + 1),
      el("b", {}, cause.name),
      el("span", {}, cause.effect),
      cause.note && el("small", {}, cause.note)
    );
  }
  function contents({ text, causes, roll }) {
    rows = new Map(causes.map((cause, i) => [cause, row2(cause, i)]));
    return [
      el("p.fight-text", {}, text),
      roll && thrown(roll),
      causes.length > 0 && el("div.causes", {}, [...rows.values()], el("p.note", {}, HINT)),
      roll && [
        folded("How it was worked out", roll.working),
        folded("Neighbours that did not count", roll.bystanders),
        folded("The rules", roll.glossary)
      ],
      seek
    ];
  }
  function show(fight) {
    const { outline, number } = fight;
    title.textContent = fight.title;
    keep(
      steps,
      outline,
      () => outline.map(
        ([name, clock], i) => el("option", { value: i }, `${i + 1}/${outline.length} \xB7 ${name} \xB7 ${clock}`)
      )
    );
    steps.value = String(number);
    back.setAttribute("aria-disabled", String(number === 0));
    next.setAttribute("aria-disabled", String(number === outline.length - 1));
    body.replaceChildren(...el("div", {}, contents(fight.step)).children);
    body.scrollTop = 0;
  }
  function mark(chosen) {
    for (const [cause, each] of rows) setPressed(each, cause === chosen);
  }
  function clear() {
    keep(steps, null, () => null);
    for (const part2 of [title, body]) part2.replaceChildren();
  }
  return { node, seek, show, mark, clear };
}

// lab/web/story/walk.ts
var HEX_PX2 = 84;
var CLEAR = { top: 14, bottom: 14, left: 30, right: 30 };
var SHORT_LINE = 6;
var MAP_MOVES = "moveend resize viewreset";
var ALL_NEW = { counters: true, markers: true, overlays: true, activity: true };
var fightIn = (frame) => frame.engagement ?? null;
function field4({ at, step }) {
  const cells2 = [at, ...step.units.map((unit) => unit.at), ...step.notes.map(([cell]) => cell)];
  return [...cells2, ...step.arrows.flatMap((arrow) => arrow.cells)].filter((cell) => cell !== null);
}
function sceneOf(frame, { counters, markers, symbols, step }) {
  const others = ({ id }) => !step.units.some((unit) => unit.id === id);
  return {
    ...frame,
    counters: [...counters.filter(others), ...step.units],
    markers: markers.filter(others),
    symbols,
    overlays: [],
    activity: [],
    selected: step.units.map(({ id }) => id),
    ghosts: null,
    pointing: { shapes: [], hint: "" },
    controls: { ...frame.controls, watching: true }
  };
}
function cameraOf(table) {
  const { x, y, width, height } = table.map.getContainer().getBoundingClientRect();
  const middle = new MouseEvent("click", { clientX: x + width / 2, clientY: y + height / 2 });
  const [centre, zoom] = [table.latLng(table.worldUnder(middle)), table.map.getZoom()];
  return () => table.map.setView(centre, zoom, { animate: false });
}
function fightWalk(root2, table, send) {
  const drawing = new Drawing(root2, table);
  let fight = null;
  let pointed = null;
  let chosen = null;
  let home2 = null;
  let aimed = "";
  let wanted = 0;
  function go(step) {
    if (!fight || step < 0 || step >= fight.outline.length) return;
    wanted = step;
    send({ do: "engagement", index: fight.index, step });
  }
  const move = (by) => go(wanted + by);
  const panel = fightPanel(table, {
    go,
    move,
    close: () => send({ do: "engagement", index: null }),
    seek() {
      home2 = null;
      if (fight) send({ do: "seek", stop: fight.step.stop });
    },
    point(cause) {
      pointed = cause;
      draw();
    },
    choose(cause) {
      [chosen, pointed] = [cause === chosen ? null : cause, null];
      panel.mark(chosen);
      aim();
    }
  });
  function litCauses({ step }) {
    const one = pointed ?? chosen;
    return one ? [one] : step.causes.filter((cause) => cause.of_ground);
  }
  function draw() {
    if (!fight) return;
    const causes = litCauses(fight);
    const lit = [...field4(fight), ...causes.flatMap(cellsOf)];
    drawing.draw(fight.step, causes, lit);
  }
  function aim() {
    if (!fight) return;
    const ground = litCauses(fight).flatMap(
      (cause) => chosen || cause.lines.every((line3) => line3.length <= SHORT_LINE) ? cellsOf(cause) : cause.hexes
    );
    const cells2 = [.../* @__PURE__ */ new Set([...field4(fight), ...ground])].sort((a, b) => a - b);
    if (cells2.length && String(cells2) !== aimed) table.focus(cells2, { hexPx: HEX_PX2, clear: CLEAR });
    aimed = String(cells2);
    draw();
  }
  function setOpen(on) {
    if (on) home2 = cameraOf(table);
    root2.classList.toggle("sl-walking", on);
    panel.node.hidden = !on;
    table.map.invalidateSize({ animate: false });
    if (on) {
      table.map.on(MAP_MOVES, draw);
      panel.node.focus({ preventScroll: true });
      return;
    }
    end();
    panel.clear();
    table.spotlight(null);
    home2?.();
    aimed = "";
  }
  function end() {
    table.map.off(MAP_MOVES, draw);
    root2.classList.remove("sl-walking");
    drawing.clear();
  }
  function update(frame, changed) {
    if (!changed.engagement) return;
    const was = fight;
    [fight, pointed, chosen] = [fightIn(frame), null, null];
    if (frame.curtain) home2 = null;
    if (Boolean(was) !== Boolean(fight)) setOpen(Boolean(fight));
    if (!fight) return;
    wanted = fight.number;
    panel.seek.hidden = !frame.timeline;
    panel.show(fight);
    aim();
  }
  function onMap(frame, changed) {
    const shown = fightIn(frame);
    if (changed.engagement) return [shown ? sceneOf(frame, shown) : frame, { ...changed, ...ALL_NEW }];
    return shown ? [sceneOf(frame, shown), {}] : [frame, changed];
  }
  return { node: panel.node, update, move, onMap, remove: end };
}

// lab/web/directives/preview.ts
function previewer(send, cellsOf2) {
  let told = "";
  return (stroke) => {
    const cells2 = stroke ? cellsOf2(stroke) : [];
    if (String(cells2) !== told) send({ do: "sketch", cells: cells2 });
    told = String(cells2);
  };
}

// lab/web/stroke.js
var AXIAL_STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];
function lattice(geometry) {
  const world = ([q, r]) => geometry.project(geometry.x0 + q * geometry.km * Math.sqrt(3) / 2, geometry.y0 - (r + q / 2) * geometry.km);
  const middle = (hexes) => world([0, 1].map((axis) => hexes.reduce((sum, hex) => sum + hex[axis], 0) / hexes.length));
  const around = ([q, r]) => AXIAL_STEPS.map(([dq, dr]) => [q + dq, r + dr]);
  const away = (hexes, [x, y]) => Math.hypot(middle(hexes)[0] - x, middle(hexes)[1] - y);
  return {
    middle,
    away,
    around,
    nearest: (options2, point2) => options2.reduce((a, b) => away(b, point2) < away(a, point2) ? b : a),
    axial: (cell) => [Math.floor(cell / geometry.rows), cell % geometry.rows - (Math.floor(cell / geometry.rows) >> 1)],
    cell: ([q, r]) => q >= 0 && q < geometry.cols && r + (q >> 1) >= 0 && r + (q >> 1) < geometry.rows ? q * geometry.rows + r + (q >> 1) : null
  };
}
function firstStop(grid2, gesture, cell, point2) {
  const hex = grid2.axial(cell);
  const ring = grid2.around(hex);
  if (gesture === "sides") return grid2.nearest(ring.map((n, k) => [hex, n, ring[(k + 1) % 6]]), point2);
  return gesture === "edge" ? grid2.nearest(ring.map((n) => [hex, n]), point2) : [hex];
}
function nextStops(grid2, stop) {
  if (stop.length === 1) return grid2.around(stop[0]).map((hex) => [hex]);
  return stop.map((c, i) => {
    const [a, b] = stop.filter((_, j) => j !== i);
    return [a, b, [a[0] + b[0] - c[0], a[1] + b[1] - c[1]]];
  });
}
function followStrokes(root2, table, send, signal2) {
  const container = table.map.getContainer();
  const listen = (target, type, handler) => target.addEventListener(type, handler, { signal: signal2, capture: true });
  const grid2 = lattice(table.geometry);
  const tool = () => table.frame?.tool ?? {};
  const same = (a, b) => b && grid2.away(a, grid2.middle(b)) < table.geometry.hexWorld / 10;
  let [stops, panning, lastEnd, inked] = [null, null, null, false];
  function extend(point2) {
    while (tool().gesture !== "edge") {
      const next = grid2.nearest(nextStops(grid2, stops.at(-1)), point2);
      if (grid2.away(next, point2) > grid2.away(stops.at(-1), point2) - table.geometry.hexWorld * 0.08) break;
      if (tool().gesture !== "brush" && same(next, stops.at(-2))) stops.pop();
      else stops.push(next);
    }
  }
  const cellsOf2 = (hexes) => hexes.map(([hex]) => grid2.cell(hex)).filter((cell) => cell !== null);
  const preview = previewer(send, cellsOf2);
  function sketch(shown) {
    const pen = table.pen("sketch");
    inked = Boolean(shown);
    if (tool().previews) preview(shown);
    if (!shown) return;
    const { gesture, reach } = tool();
    const points = shown.map((stop) => pen.toScreen(grid2.middle(stop)));
    const width = gesture === "brush" ? pen.hexPx * (2 * reach + 0.9) : shown.length > 1 ? tool().previews ? 1.5 : 5 : 11;
    pen.paint(polyline(new Path2D(), [...points, points.at(-1).map((n) => n + 0.01)]), { stroke: "#1b6fd0", alpha: gesture === "brush" ? 0.28 : 0.75, width }, null, 1);
  }
  function stopUnder(event) {
    const cell = container.contains(event.target) ? table.cellUnder(event) : null;
    return cell === null ? null : firstStop(grid2, tool().gesture, cell, table.worldUnder(event));
  }
  listen(root2, "pointerdown", (event) => {
    if (!tool().gesture || !container.contains(event.target)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    container.focus({ preventScroll: true });
    const stop = stopUnder(event);
    if (event.button !== 0 || !stop) panning = [event.clientX, event.clientY];
    else stops = [event.shiftKey && tool().gesture !== "edge" && lastEnd?.length === stop.length ? lastEnd : stop];
    if (stops) extend(table.worldUnder(event));
    sketch(stops);
  });
  for (const type of ["mousedown", "touchstart", "contextmenu"]) {
    listen(root2, type, (event) => {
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
      const onBoard = (cells3) => cells3.every((cell) => cell !== null);
      const pairs = { 1: [], 2: stops, 3: stops.slice(1) }[stops[0].length].map((stop) => stop.slice(0, 2).map(grid2.cell));
      const cells2 = stops[0].length === 1 ? cellsOf2(stops) : [];
      send(tool().previews ? { do: "draw", cells: cells2 } : { do: "stroke", cells: cells2, sides: pairs.filter(onBoard) });
      lastEnd = stops.at(-1);
    } else if (stops) sketch(null);
    stops = panning = null;
  }
  listen(window, "pointerup", finish);
  listen(window, "pointercancel", finish);
  return {
    node: "",
    update(frame) {
      root2.classList.toggle("sl-drawing", Boolean(tool().gesture));
      if (!tool().gesture) stops = null;
      if (!stops && inked && !tool().previews) sketch(null);
    },
    remove: () => root2.classList.remove("sl-drawing")
  };
}

// lab/web/flat/scale_bar.ts
var WIDEST_PX2 = 90;
function roundLength(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) ?? 1);
}
function scaleBar() {
  const node = el("div.scale-bar", { "data-covers-map": "" });
  function show(pxPerKm) {
    const metres = roundLength(1e3 * WIDEST_PX2 / pxPerKm);
    node.style.width = `${Math.round(metres / 1e3 * pxPerKm)}px`;
    node.textContent = metres < 1e3 ? `${metres.toLocaleString("en")} m` : `${metres / 1e3} km`;
  }
  return { node, show };
}

// lab/web/geometry.js
var ROOT3 = Math.sqrt(3);
var CORNERS = [120, 60, 0, -60, -120, 180].map((a) => [Math.cos(a * Math.PI / 180), Math.sin(a * Math.PI / 180)]);
var STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];
function bytes(base64) {
  return Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
}
var Geometry = class {
  constructor(sheet) {
    Object.assign(this, sheet.grid);
    this.size = this.cols * this.rows;
    this.extent = sheet.extent;
    this.box = sheet.box;
    this.unit = (this.box[2] - this.box[0]) / 1e3;
    this.height = (this.box[3] - this.box[1]) / this.unit;
    this.lattice = sheet.lattice.map((row2) => row2.map(([x, y]) => this.fromWeb(x, y)));
    this.digits = Math.max(2, String(Math.max(this.cols, this.rows) - 1).length);
    this.hexWorld = 1e3 * this.km / (this.extent[2] - this.extent[0]);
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
    const u = (x - west) / (east - west) * last;
    const v = (north - y) / (north - south) * last;
    const i = Math.min(last - 1, Math.max(0, Math.floor(u)));
    const j = Math.min(last - 1, Math.max(0, Math.floor(v)));
    const [s, t, top, bottom] = [u - i, v - j, this.lattice[j], this.lattice[j + 1]];
    const mix = (k) => (top[i][k] * (1 - s) + top[i + 1][k] * s) * (1 - t) + (bottom[i][k] * (1 - s) + bottom[i + 1][k] * s) * t;
    return [mix(0), mix(1)];
  }
  plane(cell) {
    const col = Math.floor(cell / this.rows);
    return [this.x0 + col * this.km * ROOT3 / 2, this.y0 - (cell % this.rows + col % 2 / 2) * this.km];
  }
  centre(cell) {
    return [this.centres[2 * cell], this.centres[2 * cell + 1]];
  }
  corner(cell, k) {
    const [x, y] = this.plane(cell);
    const [dx, dy] = CORNERS[k % 6];
    return this.project(x + dx * this.km / ROOT3, y + dy * this.km / ROOT3);
  }
  neighbour(cell, k) {
    const from = Math.floor(cell / this.rows);
    const col = from + STEPS[k][0];
    const row2 = cell % this.rows - (from >> 1) + STEPS[k][1] + (col >> 1);
    return col >= 0 && col < this.cols && row2 >= 0 && row2 < this.rows ? col * this.rows + row2 : -1;
  }
  label(cell) {
    return [Math.floor(cell / this.rows), cell % this.rows].map((n) => String(n).padStart(this.digits, "0")).join("");
  }
  // The cell under a world point, or null: walk downhill from the middle of the board.
  cellAt(x, y) {
    const away = (cell2) => Math.hypot(this.centres[2 * cell2] - x, this.centres[2 * cell2 + 1] - y);
    let cell = (this.cols >> 1) * this.rows + (this.rows >> 1);
    for (; ; ) {
      const around = STEPS.map((_, k) => this.neighbour(cell, k)).filter((n) => n >= 0);
      const best = around.reduce((a, b) => away(b) < away(a) ? b : a, cell);
      if (best === cell) break;
      cell = best;
    }
    const [[cx, cy], [kx, ky]] = [this.centre(cell), this.corner(cell, 0)];
    return away(cell) <= 1.02 * Math.hypot(kx - cx, ky - cy) ? cell : null;
  }
  // The rings round the cells for which inside(cell) holds. Holes come out by even-odd filling.
  outline(inside) {
    const path2 = new Path2D();
    const done = new Uint8Array(this.size);
    const within = (cell) => cell >= 0 && inside(cell);
    for (let start = 0; start < this.size; start++) {
      if (done[start] || !inside(start) || within(this.neighbour(start, 0))) continue;
      let [cell, k] = [start, 0];
      path2.moveTo(...this.corner(cell, 0));
      do {
        if (k === 0) done[cell] = 1;
        path2.lineTo(...this.corner(cell, k + 1));
        const next = this.neighbour(cell, (k + 1) % 6);
        [cell, k] = within(next) ? [next, (k + 5) % 6] : [cell, (k + 1) % 6];
      } while (cell !== start || k !== 0);
      path2.closePath();
    }
    return path2;
  }
};

// lab/web/pieces/camera.ts
function framing(points, size, insets, margin, mostScale) {
  const { top = 0, right = 0, bottom = 0, left = 0 } = insets;
  const [xs, ys] = [points.map(([x2]) => x2), points.map(([, y2]) => y2)];
  const [west, east, north, south] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [width, height] = [Math.max(40, size[0] - left - right), Math.max(40, size[1] - top - bottom)];
  const scale = Math.min(
    mostScale,
    width / (east - west + 2 * margin),
    height / (south - north + 2 * margin)
  );
  const x = (west + east) / 2 - (left + width / 2) / scale;
  const y = (north + south) / 2 - (top + height / 2) / scale;
  return [
    [x, y],
    [x + size[0] / scale, y + size[1] / scale]
  ];
}

// lab/web/pieces/glide.ts
var GLIDE_MS = 1100;
var SHARES2 = Array.from({ length: 25 }, (_, i) => i / 24);
var eased = (share) => share * share * (3 - 2 * share);
var EASING = "cubic-bezier(0.333, 0, 0.667, 1)";
function between(from, to, share) {
  const [starts, ends] = [pointsAlong(from, SHARES2), pointsAlong(to, SHARES2)];
  const travel = (points) => points.reduce((sum, [x, y], i) => sum + Math.hypot(x - (ends[i]?.[0] ?? x), y - (ends[i]?.[1] ?? y)), 0);
  if (travel(starts.toReversed()) < travel(starts)) starts.reverse();
  return ends.map(([x, y], i) => {
    const [x0, y0] = starts[i] ?? [x, y];
    return [x0 + (x - x0) * share, y0 + (y - y0) * share];
  });
}
function sliding(before, shapes, share) {
  return shapes.map((shape) => {
    const [from, to] = [before.find(({ id }) => id && id === shape.id)?.courses?.[0], shape.courses?.[0]];
    return from && to && share < 1 ? { ...shape, courses: [between(from, to, eased(share))] } : shape;
  });
}

// lab/web/pieces/stacks.ts
function groupBy(items, keyOf) {
  const groups = /* @__PURE__ */ new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
function stacksOf(counters, markers, chosen, place, hexPx) {
  const [width, close] = [counterWidth(hexPx), scaleOf(hexPx) === "everything"];
  const rank = (unit) => (chosen.has(unit.id) ? 1e6 : 0) + unit.strength;
  const onMap = (unit) => unit.at !== null && !unit.banner;
  const stack = (units, dx = 0, dy = 0, across = width) => {
    const [[x, y], [{ seen, id }]] = [place(units[0]), units];
    return { key: `${seen ? "marker" : "unit"}/${id}`, units, x: x + dx, y: y + dy, ...counterSize(across) };
  };
  const byHex = groupBy(
    counters.filter(onMap).sort((a, b) => rank(b) - rank(a)),
    (unit) => unit.at
  );
  const stacks = [...byHex.values()].flatMap((here) => {
    if (here.length === 1) return [stack(here)];
    if (close) {
      const columns = Math.ceil(Math.sqrt(here.length));
      const [rows, pitch] = [Math.ceil(here.length / columns), Math.min(width + 5, hexPx * 0.84 / columns)];
      return here.toSorted((a, b) => a.id.localeCompare(b.id)).map((unit, i) => {
        const [dx, dy] = [i % columns - (columns - 1) / 2, Math.floor(i / columns) - (rows - 1) / 2];
        return stack([unit], dx * pitch, dy * pitch * 1.1, Math.round(pitch - 2));
      });
    }
    const manned = here.some((unit) => unit.strength);
    const shown = here.filter((unit) => !manned || unit.strength || chosen.has(unit.id));
    const sides = [...groupBy(shown, (unit) => unit.side)].sort(([a], [b]) => a.localeCompare(b));
    return sides.map(([, units], i) => stack(units, (i - (sides.length - 1) / 2) * width * 0.7));
  });
  const pale = [...groupBy(markers.filter(onMap), (unit) => unit.at)].flatMap(([at, units]) => {
    if (!byHex.has(at)) return [stack(units)];
    return units[0].about ? [stack(units, -width / 3, -width / 3)] : [];
  });
  return [...pale, ...stacks];
}

// lab/web/pieces/formations.ts
var ROOM_PX2 = 3e4;
var MOST_WEIGHED = 40;
function nameAt(unit, depth) {
  const { chain = [], formation = "" } = unit;
  return chain[Math.min(depth, chain.indexOf(formation))] ?? formation;
}
function namer(counters, boardPx2) {
  const depths = /* @__PURE__ */ new Map();
  for (const [side, all] of groupBy(counters, (unit) => unit.side)) {
    const units = all.filter((unit) => unit.strength);
    const count = (depth2) => new Set(units.map((unit) => nameAt(unit, depth2))).size;
    let depth = units.reduce((most, unit) => Math.max(most, (unit.chain?.length ?? 1) - 1), 0);
    while (depth > 0 && count(depth) * ROOM_PX2 > boardPx2 && count(depth - 1) > 1) depth--;
    depths.set(side, depth);
  }
  return (unit) => nameAt(unit, depths.get(unit.side) ?? 0);
}
function mergedInto(counters, nameOf) {
  return new Set(
    counters.flatMap((unit) => {
      const { chain = [], side } = unit;
      return chain.slice(chain.indexOf(nameOf(unit)) + 1).map((name) => `${side}/${name}`);
    })
  );
}
function centralFirst(stacks) {
  const step = Math.ceil(stacks.length / MOST_WEIGHED);
  const sample = stacks.filter((_, i) => i % step === 0);
  const away = new Map(
    stacks.map((a) => [a, sample.reduce((sum, b) => sum + Math.hypot(a.x - b.x, a.y - b.y), 0)])
  );
  return stacks.sort((a, b) => (away.get(a) ?? 0) - (away.get(b) ?? 0) || a.key.localeCompare(b.key));
}
function groupsOf(stacks, counters, nameOf) {
  const standing = stacks.flatMap(
    (stack) => stack.units.filter((unit) => unit.strength && !unit.seen).map((unit) => ({ stack, unit }))
  );
  const members = groupBy(
    counters.flatMap((unit) => (unit.chain ?? [unit.formation]).map((name) => ({ unit, name }))),
    ({ unit, name }) => `${unit.side}/${name}`
  );
  const groups = groupBy(
    standing,
    ({ stack, unit }) => nameOf(unit) ? `${unit.side}/${nameOf(unit)}` : stack.key
  );
  return [...groups].map(([key, found]) => {
    const own = centralFirst([...new Set(found.map(({ stack }) => stack))]);
    const { unit: first } = found.find(({ stack }) => stack === own[0]) ?? found[0];
    const others = (members.get(key) ?? found).map(({ unit }) => unit).filter((unit) => unit !== first);
    const formation = nameOf(first) || null;
    const name = formation ?? first.name + (others.length ? ` +${others.length}` : "");
    return { key, name, formation, stacks: own, units: [first, ...others] };
  }).sort((a, b) => b.units.length - a.units.length || a.key.localeCompare(b.key));
}
function rears(stacks) {
  const mean = (some, axis) => some.reduce((sum, each) => sum + each[axis], 0) / some.length;
  const sides = [...groupBy(stacks, (stack) => stack.units[0].side)];
  return new Map(
    sides.map(([side, own]) => {
      const [dx, dy] = [mean(own, "x") - mean(stacks, "x"), mean(own, "y") - mean(stacks, "y")];
      const length = Math.hypot(dx, dy);
      return [side, length > 1e-6 ? [dx / length, dy / length] : [0, 1]];
    })
  );
}
function awayFrom([x, y], enemies) {
  let [dx, dy] = [0, 0];
  for (const [u, v] of enemies) {
    const weight = (Math.hypot(x - u, y - v) || 1) ** -3;
    [dx, dy] = [dx + (x - u) * weight, dy + (y - v) * weight];
  }
  const length = Math.hypot(dx, dy);
  return length ? [dx / length, dy / length] : void 0;
}
function armOf(units) {
  const arms = [...groupBy(units, (unit) => unit.symbol.split("/")[0]).values()];
  const strength = (arm) => arm.reduce((sum, unit) => sum + unit.strength, 0);
  return arms.reduce((most, arm) => strength(arm) > strength(most) ? arm : most)[0];
}

// lab/web/pieces/arrange.ts
var ANY_GAP = 200;
var REACH = {
  plate: 130,
  city: 74,
  town: 54,
  summit: 54,
  arrow: 25,
  army: 54,
  unit: 7
};
var USUAL_REACH = 25;
var CHIEF_PLACES = ["city", "town", "summit", "measure"];
var REPEAT_PX = 90;
var [CROSSING_PX, PLACE_CROSSING_PX] = [50, 18];
var MOST_ANCHORS = 12;
var EDGE_PX = 2.5;
function padded({ x, y, across, down, key }, by) {
  return { x, y, across: across + by, down: down + by, key };
}
function arrange(scene, sizeOf, before) {
  const [space, scale, placed] = [new Space(scene.view), scaleOf(scene.hexPx), /* @__PURE__ */ new Map()];
  const named = /* @__PURE__ */ new Map();
  const shows = ({ x, y }) => space.shows(x, y);
  const stacks = scene.stacks.filter(shows);
  const edge = scale === "formations" ? 1 : EDGE_PX;
  for (const stack of scene.stacks) space.taken.add(padded(stack, edge));
  for (const box of scene.obstacles) space.taken.add(box);
  for (const box of scene.avoided) space.avoided.add(box);
  const places = scene.places.filter(({ anchors, along }) => along || anchors?.some(shows));
  for (const { anchors: [dot] = [], along } of places)
    if (dot && !along) space.taken.add({ ...dot, across: 3, down: 3 });
  function put(name, toward2, furthest = REACH[name.kind] ?? USUAL_REACH) {
    const [size, was, reach] = [sizeOf(name), before.get(name.key)?.spot, name.needed ? ANY_GAP : furthest];
    const crossing = name.side ? CROSSING_PX : PLACE_CROSSING_PX;
    const spot = (name.along && space.among(name.along, size, was)) ?? (name.anchors && space.near(name.anchors.filter(shows), size, { reach, crossing, toward: toward2, was }));
    if (!spot) return;
    const mayGo = (name.kind === "river" || name.kind === "arrow") && !name.needed;
    const others = named.get(`${name.side}/${name.text}`) ?? [];
    if (mayGo && others.some((other) => overlaps(padded(other, REPEAT_PX), spot))) return;
    named.set(`${name.side}/${name.text}`, [...others, spot]);
    space.taken.add(spot);
    placed.set(name.key, { ...name, spot });
  }
  const rear = rears(scene.stacks);
  const nameOf = namer(scene.counters, scale === "formations" ? scene.boardPx2 : Infinity);
  const groups = groupsOf(stacks, scene.counters, nameOf);
  function putGroup(kind, group) {
    const [{ side }] = group.units;
    const anchors = group.stacks.slice(0, MOST_ANCHORS).map((stack) => padded(stack, edge));
    const name = { key: `${kind}/${group.key}`, kind, text: group.name, side, group, anchors };
    put(name, rear.get(side), group.formation ? void 0 : USUAL_REACH);
  }
  function putBanner({ unit, point: [x, y], front }) {
    const enemies = scene.banners.filter((each) => each.unit.side !== unit.side).map(({ point: point2 }) => point2);
    const name = {
      key: `${unit.seen ? "marker" : "unit"}/${unit.id}`,
      kind: "plate",
      text: unit.name,
      side: unit.side,
      anchors: (front ?? [[x, y]]).map(([x2, y2], i) => ({ x: x2, y: y2, across: 4, down: 4, key: String(i) })),
      // It stands behind its front, which it would otherwise hide.
      along: front ? void 0 : [{ x, y }],
      needed: true,
      group: { formation: null, units: [unit] }
    };
    put(name, awayFrom([x, y], enemies));
  }
  const isChief = (name) => name.needed || CHIEF_PLACES.includes(name.kind);
  for (const name of places) if (name.kind === "city") put(name);
  for (const banner of scene.banners) putBanner(banner);
  if (scale === "formations") for (const group of groups) putGroup("plate", group);
  for (const name of places) if (isChief(name) && name.kind !== "city") put(name);
  for (const name of scene.arrows) if (name.needed) put(name);
  if (scale !== "formations") {
    for (const group of groups) if (group.formation && group.units.length > 1) putGroup("army", group);
  }
  const merged = scale === "formations" ? mergedInto(scene.counters, nameOf) : /* @__PURE__ */ new Set();
  for (const name of scene.arrows)
    if (!name.needed && !merged.has(`${name.side}/${name.formation}`)) put(name);
  for (const name of places) if (name.kind === "river" && !name.needed) put(name);
  for (const stack of stacks) {
    const [unit] = stack.units;
    const picked = scene.chosen.size === 1 && scene.chosen.has(unit.id) && !unit.seen;
    const close = scale === "everything" && (unit.strength || unit.seen);
    if (!close && !(picked && scale === "formations" && unit.formation)) continue;
    const name = { key: `name/${stack.key}`, kind: "unit", text: unit.name, anchors: [padded(stack, edge)] };
    put({ ...name, at: unit.at }, [0, 1], picked ? 38 : void 0);
  }
  for (const name of places) if (!isChief(name) && name.kind !== "river") put(name);
  return placed;
}

// lab/web/pieces/faces.ts
var SERIF = '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, "Noto Serif", "DejaVu Serif", serif';
var SANS2 = 'Arial, "Liberation Sans", Roboto, sans-serif';
var PIP_UNDER_PX = 15;
var STRENGTH_FROM_PX = 21;
var LINE_HEIGHT = 1.2;
var MOST_LETTERS = 44;
var WRAP_LETTERS = 15;
var SPACING_PX = 1.5;
function wrapped(text) {
  const lines = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last && last.length + word.length < WRAP_LETTERS) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
var Faces = class {
  constructor(sheet) {
    this.sheet = sheet;
  }
  sheet;
  tints = /* @__PURE__ */ new Map();
  measured = /* @__PURE__ */ new Map();
  ruler = document.createElement("canvas").getContext("2d");
  /** The size of lettering: of place names as a factor, and of a plate in pixels. */
  sizes = { places: 1, plate: 11 };
  /** A lesson on a projector has larger names, and a phone smaller. */
  fit(hexPx, mapWidth) {
    const places = Math.round(clamp(hexPx / 22, mapWidth < 500 ? 0.8 : 0.9, 1.2) * 10) / 10;
    const plate = Math.round(clamp(mapWidth / 78, 10, this.sheet.mode === "lesson" ? 17 : 12));
    if (places !== this.sizes.places || plate !== this.sizes.plate) this.measured.clear();
    this.sizes = { places, plate };
  }
  /** A formation's units share a tint with its name. */
  tintOf({ side, formation }) {
    const [known, { tints }] = [this.tints.get(side) ?? /* @__PURE__ */ new Map(), this.sheet];
    if (formation && !known.has(formation))
      this.tints.set(side, known.set(formation, tints[known.size % tints.length] ?? ""));
    return known.get(formation ?? "") ?? "";
  }
  lettering({ kind, text, waits }) {
    const key = `${kind}/${waits}/${text}`;
    const known = this.measured.get(key);
    if (known) return known;
    const [style, { places, plate }] = [this.sheet.labelStyles[kind], this.sizes];
    const size = style ? style.size * places : { plate, unit: 10 }[kind] ?? plate - 1;
    const font = style ? `${style.italic ? "italic " : ""}${style.weight} ${size}px/${LINE_HEIGHT} ${SERIF}` : `${kind === "arrow" ? "italic " : ""}${kind === "unit" || waits ? 400 : 700} ${size}px/${LINE_HEIGHT} ${SANS2}`;
    const cut2 = text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}\u2026` : text;
    const lines = kind === "unit" ? wrapped(cut2) : [style?.caps ? cut2.toUpperCase() : cut2];
    const spacing = style?.caps || kind === "river" ? SPACING_PX : 0;
    if (this.ruler) this.ruler.font = font;
    const width = Math.max(
      ...lines.map((line3) => (this.ruler?.measureText(line3).width ?? 0) + spacing * line3.length)
    );
    const [wider, taller] = kind === "plate" ? [size * 1.7 + 12, 7] : kind === "army" ? [15, 6] : [4, 1];
    const [across, down] = [
      Math.ceil((width + wider) / 2),
      Math.ceil((lines.length * size * LINE_HEIGHT + taller) / 2)
    ];
    this.measured.set(key, { font, spacing, lines, across, down });
    return { font, spacing, lines, across, down };
  }
  card(node, unit, colour = unit.colour) {
    const side = this.sheet.sides[unit.side]?.colour ?? "";
    node.style.setProperty("--side", side);
    node.style.setProperty("--card-colour", colour || side);
    node.classList.toggle("sl-contingent", Boolean(colour));
    node.classList.toggle("sl-round", this.isRound(unit.side));
  }
  /** The second side's counters have round corners, so that the sides differ in more than colour. */
  isRound(side) {
    return Object.keys(this.sheet.sides)[1] === side;
  }
  badges(names) {
    return el(
      "span.badges",
      {},
      names.map((name) => badge(this.sheet, name))
    );
  }
  counter(node, units, symbols, width) {
    const [[top], pip] = [units, width < PIP_UNDER_PX];
    if (node.dataset.hex !== String(top.at)) node.dataset.hex = String(top.at);
    const shown = units.map((u) => [
      u.id,
      u.name,
      u.strength,
      u.seen,
      ...pip ? [] : [u.symbol, u.badges, u.formation]
    ]);
    keep(node, [shown, this.sheet.sides[top.side]?.colour, top.colour, top.short, width], () => {
      this.card(node, top);
      node.style.setProperty("--size", `${width}px`);
      node.style.setProperty("--height", `${2 * counterSize(width).down}px`);
      node.style.setProperty("--tint", this.tintOf(top));
      node.classList.toggle("sl-pip", pip);
      node.dataset.depth = String(Math.min(units.length, 3));
      node.dataset.units = units.map((unit) => unit.id).join(" ");
      const told = (unit) => unit.seen ? `${unit.name}, ${unit.about ?? `last seen at ${unit.seen} ${unit.date}`}` : `${unit.name} (${unit.strength})`;
      node.title = units.map(told).join("\n");
      if (pip) return null;
      const symbol = symbolNode(symbols, top.symbol);
      if (top.seen) return [symbol, el("b.designation", {}, top.seen.replace(/^(\D)\D* /, "$1"))];
      const strength = width >= STRENGTH_FROM_PX && units.reduce((sum, unit) => sum + unit.strength, 0);
      const badges = Object.keys(this.sheet.badges).filter(
        (name) => units.some((u) => u.badges.includes(name))
      );
      return [
        symbol,
        strength ? el("b.strength", { "data-digits": String(strength).length }, strength) : null,
        top.short && el("b.designation", { "data-letters": top.short.length }, top.short),
        // More would hide a small counter's symbol.
        this.badges(width < STRENGTH_FROM_PX ? badges.slice(0, 1) : badges)
      ];
    });
  }
  plate(node, name, units, symbols) {
    const [{ font, lines, across, down }, arm] = [this.lettering(name), armOf(units)];
    const strength = units.reduce((sum, unit) => sum + unit.strength, 0);
    const has = (badge2) => 2 * units.filter((unit) => unit.badges.includes(badge2)).length >= units.length;
    const colour = units.every((unit) => unit.colour === arm.colour) ? arm.colour : void 0;
    const badges = Object.keys(this.sheet.badges).filter(has).slice(0, 1);
    node.dataset.hex = String(units[0].at);
    const size = arm.banner ? arm.about ?? "" : `${units.length} unit${units.length > 1 ? "s" : ""}, strength ${strength}`;
    node.title = [name.text, size].filter(Boolean).join(": ");
    keep(node, [lines, font, arm.symbol, badges, colour, this.sheet.sides[arm.side]?.colour], () => {
      this.card(node, arm, colour ?? "");
      node.classList.add("sl-plate");
      node.dataset[arm.banner ? "units" : "formation"] = arm.banner ? arm.id : name.text;
      node.style.font = font;
      node.style.setProperty("--size", `${2 * across - 3}px`);
      node.style.setProperty("--height", `${2 * down - 3}px`);
      const symbol = symbolNode(symbols, arm.symbol);
      symbol.classList.toggle("sl-sizeless", !arm.banner && units.length > 1);
      return [symbol, el("span.name", {}, lines), this.badges(badges)];
    });
  }
  label(node, name) {
    const { font, spacing, lines } = this.lettering(name);
    const colour = this.sheet.labelStyles[name.kind]?.colour ?? this.sheet.sides[name.side ?? ""]?.colour ?? "";
    keep(node, [lines, font, colour], () => {
      Object.assign(node.style, { font, letterSpacing: `${spacing}px` });
      node.style.setProperty("--side", colour);
      if (name.group) node.style.setProperty("--tint", this.tintOf(name.group.units[0]));
      node.dataset.kind = name.kind;
      node.classList.toggle("sl-round", name.kind === "army" && this.isRound(name.side));
      return lines.join("\n");
    });
  }
};

// lab/web/pieces/fan.ts
var FAN_COUNTER_PX = 34;
var [CELL_WIDTH, CELL_HEIGHT] = [74, 80];
var MOST_COLUMNS = 5;
var [OPEN_MS, CLOSE_MS] = [280, 200];
function fanOut(stack, count, view) {
  const columns = clamp(Math.floor(2 * view.across / CELL_WIDTH), 1, Math.min(count, MOST_COLUMNS));
  const [across, down] = [columns * CELL_WIDTH / 2, Math.ceil(count / columns) * CELL_HEIGHT / 2];
  const lift = stack.down + down + 4;
  const x = clamp(stack.x, view.x - view.across + across, view.x + view.across - across);
  const y = stack.y - lift - down < view.y - view.down ? stack.y + lift : stack.y - lift;
  const cells2 = Array.from({ length: count }, (_, i) => ({
    x: x - across + (i % columns + 0.5) * CELL_WIDTH,
    y: y - down + (Math.floor(i / columns) + 0.5) * CELL_HEIGHT,
    across: CELL_WIDTH / 2,
    down: CELL_HEIGHT / 2
  }));
  return { card: { x, y, across, down }, cells: cells2 };
}
var Fan = class {
  constructor(container, onChange, signal2) {
    this.onChange = onChange;
    const listen = (type, handler) => container.addEventListener(type, handler, { signal: signal2, capture: type !== "pointerleave" });
    const inFan = ({ target }) => target instanceof Element && target.closest(".sl-fan, .sl-fanned");
    let pressed = { x: 0, y: 0 };
    listen("pointerover", (event) => {
      if (event.pointerType === "touch" || event.buttons) return;
      const stack = this.stackUnder(event);
      if (stack?.at !== this.clicked) this.clicked = void 0;
      if (inFan(event)) clearTimeout(this.timer);
      else if (stack && this.clicked === void 0) this.show(stack, OPEN_MS);
      else this.show(null, CLOSE_MS);
    });
    listen("pointerleave", (event) => event.pointerType !== "touch" && this.show(null, CLOSE_MS));
    listen("pointerdown", (event) => {
      pressed = { x: event.clientX, y: event.clientY };
      this.clicked = this.stackUnder(event)?.at;
      if (inFan(event)) clearTimeout(this.timer);
      else this.show(null, 0);
    });
    listen("pointerup", (event) => {
      const tapped = event.pointerType === "touch" && Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) < 8;
      this.show(tapped ? this.stackUnder(event) : null, 0);
    });
    signal2.addEventListener("abort", () => clearTimeout(this.timer));
  }
  onChange;
  card = el("div.fan", { hidden: true });
  /** The hex and the side of the open stack. */
  open = null;
  timer;
  /** The hex that was last clicked. Its fan would lie in the way of the order that follows. */
  clicked;
  /** A block hides even a single unit. */
  stackUnder({ target }) {
    const node = target instanceof Element ? target.closest(".sl-counter:not(.sl-plate, .sl-fanned)") : null;
    const [top, second] = node?.units ?? [];
    return top && (second || node?.matches(".sl-pip")) ? { at: top.at, side: top.side } : null;
  }
  show(stack, delay) {
    clearTimeout(this.timer);
    if (stack?.at === this.open?.at) return;
    this.timer = window.setTimeout(() => {
      this.open = stack;
      this.onChange();
    }, delay);
  }
  among(stacks) {
    const { open } = this;
    return open ? stacks.find(({ units: [top] }) => top.at === open.at && top.side === open.side && !top.seen) : void 0;
  }
};

// lab/web/pieces/key.ts
function armName(symbol) {
  const words = symbol.replace(/\/.*/, "").replaceAll("_", " ");
  return words === "hq" ? "Headquarters" : words.charAt(0).toUpperCase() + words.slice(1);
}
function showKinds(node, { counters, symbols }) {
  const contingents = [
    ...new Map(counters.flatMap((u) => u.contingent ? [[u.contingent, u.colour]] : []))
  ].sort();
  const types = [...new Map(counters.map((u) => [u.type ?? armName(u.symbol), u.symbol]))].sort();
  const row2 = (label, colour = "#8b8478", symbol) => {
    const chip2 = el("i.chip", {}, symbol && symbolNode(symbols, symbol));
    chip2.style.setProperty("--side", colour);
    return el("div.key", {}, el("span", {}, chip2), label);
  };
  keep(node, [contingents, types.map(([name]) => name)], () => [
    ...contingents.map(([name, colour]) => row2(name, colour)),
    ...types.map(([name, symbol]) => row2(name, void 0, symbol))
  ]);
}

// lab/web/pieces/panels.ts
var PANELS = ".sl-zoom, .sl-tray, .sl-credits, .sl-setup, .sl-sky, .leaflet-control-scale, [data-covers-map]";
var Panels = class {
  constructor(container, onChange, signal2) {
    this.container = container;
    this.sizes = new ResizeObserver(() => {
      this.measure();
      onChange();
    });
    signal2.addEventListener("abort", () => this.sizes.disconnect());
  }
  container;
  /** From the map's top left corner. */
  boxes = [];
  watched = /* @__PURE__ */ new WeakSet();
  sizes;
  measure() {
    const map2 = this.container.getBoundingClientRect();
    this.boxes = [...this.container.closest(".sl-lab")?.querySelectorAll(PANELS) ?? []].flatMap((panel) => {
      if (!this.watched.has(panel)) this.sizes.observe(panel);
      this.watched.add(panel);
      const { x, y, width, height } = panel.getBoundingClientRect();
      const [across, down] = [width / 2, height / 2];
      return width ? [{ x: x - map2.x + across, y: y - map2.y + down, across, down }] : [];
    });
  }
};

// lab/web/pieces/strokes.ts
var SVG2 = "http://www.w3.org/2000/svg";
var BESIDE_PX = 7;
function leaderOf({ spot, kind }) {
  const { anchor } = spot;
  if (!anchor || spot.gap === void 0 || kind !== "plate" && spot.gap <= BESIDE_PX) return void 0;
  const x = clamp(anchor.x, spot.x - spot.across + 2, spot.x + spot.across - 2);
  const y = clamp(anchor.y, spot.y - spot.down + 2, spot.y + spot.down - 2);
  return [
    [anchor.x, anchor.y],
    [x, y]
  ];
}
var Strokes = class {
  svg = document.createElementNS(SVG2, "svg");
  paths = /* @__PURE__ */ new Map();
  constructor(pane) {
    this.svg.classList.add("sl-strokes");
    pane.append(this.svg);
  }
  draw(strokes) {
    const data = /* @__PURE__ */ new Map();
    for (const { points, look, colour } of strokes) {
      const key = `${look} ${colour}`;
      const line3 = `M${points.map((point2) => point2.map((n) => n.toFixed(1))).join("L")}${look === "head" ? "Z" : ""}`;
      data.set(key, (data.get(key) ?? "") + line3);
      if (this.paths.has(key)) continue;
      const path2 = this.svg.appendChild(document.createElementNS(SVG2, "path"));
      path2.classList.add(`sl-${look}`);
      path2.style.color = colour;
      this.paths.set(key, path2);
    }
    for (const [key, path2] of this.paths) {
      const d = data.get(key) ?? "";
      if (path2.getAttribute("d") !== d) path2.setAttribute("d", d);
    }
  }
};

// lab/web/pieces/pieces.ts
var LEADER_INK = "#4a4034";
var TIP_PX = 11;
var NAMES_LAG_MS = 200;
var paleOf = (frame) => [...frame.markers, ...frame.ghosts?.counters ?? []];
var transforms = /* @__PURE__ */ new WeakMap();
function moveTo(node, x, y, angle = 0) {
  const transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)${angle ? ` rotate(${angle.toFixed(3)}rad)` : ""}`;
  if (transforms.get(node) === transform) return;
  transforms.set(node, transform);
  node.style.transform = transform;
}
var Pieces = class {
  constructor(table) {
    this.table = table;
    const [container, again] = [table.map.getContainer(), () => table.drawCounters()];
    this.faces = new Faces(table.sheet);
    this.fan = new Fan(container, again, this.life.signal);
    this.panels = new Panels(container, again, this.life.signal);
    this.leaders = new Strokes(table.panes.labels);
    this.heads = new Strokes(table.panes.heads);
    table.panes.fan.append(this.fan.card);
    container.addEventListener("pointerover", ({ target }) => this.showKin(target), {
      signal: this.life.signal
    });
  }
  table;
  nodes = /* @__PURE__ */ new Map();
  /** The counter that is being dragged. */
  held = null;
  /** The shapes that have names or arrowheads: those of the frame, and the directives. */
  shapes = [];
  graphics = [];
  /** With these, all that is in other hexes fades. */
  lit = null;
  placed = /* @__PURE__ */ new Map();
  /** The part of the legend that depends on the counters. */
  key = el("div");
  labels = /* @__PURE__ */ new Map();
  life = new AbortController();
  faces;
  fan;
  panels;
  leaders;
  heads;
  /** The place names for the present camera. */
  places = null;
  hexPx = 0;
  namedAt = 0;
  catchingUp;
  remove() {
    this.life.abort();
    clearTimeout(this.catchingUp);
  }
  /** The camera has moved, or the sheet has changed. */
  reset() {
    this.panels.measure();
    this.places = null;
    if (this.hexPx !== this.table.hexPx) this.placed = /* @__PURE__ */ new Map();
    this.hexPx = this.table.hexPx;
  }
  /** Pointing at a formation's plate picks out its blocks. */
  showKin(target) {
    const plate = target instanceof Element ? target.closest(".sl-plate") : null;
    const kin = new Set(plate?.formation ? plate.units.map(({ id }) => id) : []);
    for (const node of this.nodes.values())
      node.classList.toggle("sl-kin", node !== plate && node.units.some(({ id }) => kin.has(id)));
  }
  /** The next drawing after it is let go puts it back on its hex. */
  drag(node, x, y) {
    node.classList.add("sl-held");
    moveTo(node, x, y);
  }
  putBack(inTray) {
    moveTo(inTray, 0, 0);
  }
  /** For the tray. */
  dress(node, { units }, symbols, width) {
    this.faces.counter(node, units, symbols, width);
  }
  /** The name at a point of Leaflet's layers. */
  nameAt(x, y) {
    return [...this.placed.values()].find(({ spot }) => overlaps(spot, { x, y, across: 0, down: 0 }));
  }
  /** Takes a counter or a sign to its point among Leaflet's layers. */
  placer() {
    const [onPlane, onHex] = [planePlacer(this.table), this.table.placer()];
    return ({ point: point2, at }) => point2 ? onPlane(point2) : onHex(at ?? 0);
  }
  /** `hurried` says that the clock is running so fast that names need not follow every frame. */
  draw(frame, corner, hurried = false) {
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
    for (const pin2 of table.panes.pins.children)
      pin2.classList.toggle("sl-unlit", this.lit?.has(Number(pin2.getAttribute("data-hex"))) === false);
  }
  drawNames(frame, stacks, chosen, view) {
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
      banners: [...frame.counters, ...paleOf(frame)].filter((unit) => unit.banner).map((unit) => ({ unit, point: place(unit), front: frontOf(table, shapes, unit.id) })),
      chosen,
      obstacles: [
        ...heads.map(({ points }) => boxRound(points)),
        ...pins.map(({ x, y, size }) => ({ x, y, across: size * 0.56, down: size * 0.56 })),
        ...this.panels.boxes.map((box) => ({ ...box, x: box.x + corner.x, y: box.y + corner.y }))
      ],
      avoided: avoidedBy(table, shapes, view),
      places: this.places.names,
      arrows: arrowNames(table, shapes)
    };
    this.placed = arrange(scene, (name) => faces.lettering(name), this.placed);
    this.drawLabels();
    showKinds(this.key, frame);
    const colourOf = (side) => sheet.sides[side ?? ""]?.colour ?? LEADER_INK;
    const cover = new Boxes(view);
    for (const stack of stacks) cover.add(stack);
    this.heads.draw(
      heads.map((head) => head.open ? { ...head, points: tipOf(head.points, TIP_PX) } : head).filter(({ points }) => !this.lit && cover.touch(boxRound(points))).flatMap(
        ({ points, side, open }) => (open ? ["barbs-halo", "barbs"] : ["head"]).map((look) => ({
          points,
          look,
          colour: colourOf(side)
        }))
      )
    );
    this.leaders.draw(
      [...this.placed.values()].flatMap((name) => {
        const points = leaderOf(name);
        return points ? [{ points, look: name.kind === "plate" ? "staff" : "leader", colour: colourOf(name.side) }] : [];
      })
    );
  }
  drawCounters(frame, stacks, chosen, view) {
    const [{ controls: controls2 }, yours] = [frame, new Set(frame.yours)];
    const [symbols, unused] = [{ ...frame.symbols, ...frame.ghosts?.symbols }, new Set(this.nodes.keys())];
    const show = (key, units, { x, y }, selected, pane = this.table.panes.counters) => {
      const [top] = units;
      const node = this.nodes.get(key) ?? Object.assign(pane.appendChild(el(top.seen ? "div.marker" : "div.counter")), { units });
      this.nodes.set(key, node);
      unused.delete(key);
      node.units = units;
      const commands = controls2.editing || [top.side, "umpire"].includes(controls2.side);
      node.classList.toggle("sl-selected", selected && !top.seen);
      node.classList.toggle("sl-own", Boolean(!top.seen && !controls2.watching && commands));
      node.classList.toggle(
        "sl-yours",
        units.some((unit) => unit.yours || yours.has(unit.id))
      );
      node.classList.toggle("sl-unlit", this.lit !== null && !this.lit.has(top.at));
      if (node !== this.held) moveTo(node, x, y);
      return node;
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
        units.every((unit) => chosen.has(unit.id))
      );
      node.formation = formation;
      this.faces.plate(node, name, units, symbols);
    }
    const [open, { card }] = [this.fan.among(stacks), this.fan];
    card.hidden = !open;
    if (open) {
      const units = open.units.toSorted((a, b) => a.id.localeCompare(b.id, void 0, { numeric: true }));
      const { card: box, cells: cells2 } = fanOut(open, units.length, view);
      keep(
        card,
        units.map((unit) => unit.name),
        () => units.map((unit) => el("span", {}, unit.name))
      );
      card.style.width = `${2 * box.across}px`;
      moveTo(card, box.x - box.across, box.y - box.down);
      for (const [i, unit] of units.entries()) {
        const [key, cell = box] = [`fan/${unit.id}`, cells2[i]];
        const fresh = !this.nodes.has(key);
        const node = show(
          key,
          [unit],
          { ...cell, y: cell.y - 16 },
          chosen.has(unit.id),
          this.table.panes.fan
        );
        node.classList.add("sl-fanned");
        this.faces.counter(node, [unit], symbols, FAN_COUNTER_PX);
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
  drawLabels() {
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
        this.lit !== null && (name.kind === "unit" ? !this.lit.has(name.at ?? null) : Boolean(name.side))
      );
      moveTo(node, name.spot.x, name.spot.y, name.spot.angle);
    }
  }
  /** Brings each counter to its place from where it stood `before`. Names wait until they have come. */
  glideFrom(before) {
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
};

// lab/web/pins.js
var BOX_PX = 40;
var LEAST_SHIFT_PX = 15;
var MOST_KEPT = 2e3;
var pictures = /* @__PURE__ */ new Map();
function pictureOf(sheet, mark, hexPx) {
  const size = signSize(hexPx, mark.style);
  const key = JSON.stringify([mark.style, sheet.sides[mark.side]?.colour, mark.text, mark.share, size]);
  if (!pictures.has(key)) {
    if (pictures.size > MOST_KEPT) pictures.clear();
    const canvas = el("canvas");
    const pen = new Pen(canvas, sheet, { width: BOX_PX, height: BOX_PX, scale: 1, left: 0, top: 0, hexPx });
    pen.sign([BOX_PX / 2, BOX_PX / 2], mark.style, size, mark);
    pictures.set(key, `url("${canvas.toDataURL()}")`);
  }
  return pictures.get(key);
}
function drawPins(pane, sheet, marks, place, hexPx, occupied) {
  while (pane.children.length > marks.length) pane.lastChild.remove();
  while (pane.children.length < marks.length) pane.append(el("div.pane"));
  const taken = new Set(occupied);
  return marks.map((mark, i) => {
    const pin2 = pane.children[i];
    const corner = taken.has(mark.at) ? sheet.pinned[mark.style] : [0, 0];
    taken.add(mark.at);
    const [x, y] = place(mark).map((n, axis) => Math.round(n + corner[axis] * Math.max(LEAST_SHIFT_PX, 1.1 * counterWidth(hexPx)) - BOX_PX / 2));
    const look = `left: ${x}px; top: ${y}px; width: ${BOX_PX}px; height: ${BOX_PX}px; background: ${pictureOf(sheet, mark, hexPx)} 0 0 / contain`;
    if (pin2.look !== look) {
      pin2.style.cssText = pin2.look = look;
      Object.assign(pin2.dataset, { sign: mark.style, hex: mark.at });
    }
    return { x: x + BOX_PX / 2, y: y + BOX_PX / 2, style: mark.style, size: signSize(hexPx, mark.style), at: mark.at, passing: mark.passing };
  });
}

// lab/web/printer.js
var OUTLINES_KEPT = 60;
var SCAN_TILES = 16;
var NUMBERS_FROM_PX = 40;
var Printer = class {
  constructor(sheet, geometry, onImage) {
    Object.assign(this, { sheet, geometry, onImage, outlines: /* @__PURE__ */ new Map() });
    this.board = geometry.outline(() => true);
    this.contours = sheet.lines.filter(({ style }) => style === "contour").map((line3) => this.line(line3));
    this.prepare(sheet);
  }
  prepare({ terrain, terrainNames, lines, image, contours }) {
    if (image !== void 0) this.image = image && Object.assign(new Image(), { onload: this.onImage, src: image });
    if (contours) this.contours = [this.line({ style: "contour", paths: contours })];
    if (terrain || terrainNames) {
      this.terrain = bytes(this.sheet.terrain);
      this.washes = this.sheet.terrainNames.map((name, code) => [name, this.geometry.outline((cell) => this.terrain[cell] === code)]);
    }
    if (lines || contours) this.lines = [...this.contours, ...this.sheet.lines.filter(({ style }) => style !== "contour").map((line3) => this.line(line3))];
  }
  line({ style, paths }) {
    const path2 = new Path2D();
    for (const flat of paths) {
      const points = [];
      for (let i = 0; i < flat.length; i += 2) points.push(this.geometry.project(flat[i], flat[i + 1]));
      polyline(path2, points, style === "contour" || style.startsWith("river"));
    }
    return [style, path2];
  }
  layUnder(underlay) {
    this.scan = this.loading = null;
    if (!underlay) return;
    const image = this.loading = Object.assign(new Image(), { src: underlay.image });
    image.onload = () => {
      if (image !== this.loading) return;
      this.scan = this.warped(image, underlay.extent);
      this.onImage();
    };
  }
  // The scan lies on the board's plane, which the web map bends a little. Small tiles follow the bend.
  warped(image, [west, south, east, north]) {
    const scale = image.width / 1e3;
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: Math.ceil(this.geometry.height * scale) });
    const c = canvas.getContext("2d");
    const [w, h] = [image.width / SCAN_TILES, image.height / SCAN_TILES];
    const at = (i, j) => this.geometry.project(west + (east - west) * i / SCAN_TILES, north - (north - south) * j / SCAN_TILES).map((n) => n * scale);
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
    if (this.image?.complete && !overTiles) c.drawImage(this.image, 0, 0, 1e3, this.geometry.height);
    if (this.scan) {
      c.globalAlpha = scanOpacity;
      c.drawImage(this.scan, 0, 0, 1e3, this.geometry.height);
      c.globalAlpha = 1;
    }
    for (const [name, path2] of this.washes) pen.shape(path2, name);
    const cells2 = hexPx >= 7 ? this.cellsShown(pen) : [];
    const grid2 = new Path2D();
    for (const cell of cells2) polyline(grid2, [0, 1, 2, 3].map((k) => this.geometry.corner(cell, k)));
    pen.shape(grid2, "grid");
    c.restore();
  }
  // Lines and signs are printed over the overlays, which would dull them. `cuts` are points where a bridge is down.
  ink(pen, cuts) {
    const { context: c, hexPx } = pen;
    const cells2 = hexPx >= 7 ? this.cellsShown(pen) : [];
    pen.inWorld();
    c.save();
    c.clip(this.board);
    for (const [style, path2] of this.lines) pen.shape(path2, style, null, clamp(hexPx / 22, 0.7, 1.3));
    c.restore();
    pen.inWorld();
    pen.paint(this.board, { stroke: "#4a4034", width: 1.4 }, null, 1 / pen.scale);
    for (const cell of cells2) {
      const name = this.sheet.terrainNames[this.terrain[cell]];
      pen.sign(this.onScreen(pen, cell), `${name} sign`, clamp(hexPx * 0.45, 8, 26));
    }
    for (const { style, point: point2, angle, from_px } of this.sheet.signs) {
      if (hexPx < (from_px ?? 0)) continue;
      const world = this.geometry.project(...point2);
      if (!pen.shows(pen.toScreen(world))) continue;
      const down = style === "bridge" && cuts.some(([x, y]) => Math.hypot(x - point2[0], y - point2[1]) < 0.3 * this.geometry.km);
      pen.sign(pen.toScreen(world), down ? "broken bridge" : style, clamp(hexPx * 0.55, 9, 20), { angle, at: angle === void 0 ? this.geometry.cellAt(...world) : null });
    }
    for (const { style, at, side } of this.sheet.sites) {
      if (!this.sheet.pinned[style]) pen.sign(this.onScreen(pen, at), style, clamp(hexPx * 0.7, 9, 40), { side, at });
    }
    if (hexPx >= NUMBERS_FROM_PX && this.sheet.mode !== "lesson") this.numbers(pen, cells2);
  }
  onScreen(pen, cell) {
    return pen.toScreen(this.geometry.centre(cell));
  }
  cellsShown(pen) {
    const cells2 = [];
    for (let cell = 0; cell < this.geometry.size; cell++) if (pen.shows(this.onScreen(pen, cell), pen.hexPx)) cells2.push(cell);
    return cells2;
  }
  numbers(pen, cells2) {
    pen.place(0, 0, 1);
    const font = `${clamp(pen.hexPx / 7, 8, 10)}px ${SANS}`;
    Object.assign(pen.context, { font, fillStyle: "#6b5b4578", textAlign: "center", textBaseline: "top" });
    for (const cell of cells2) {
      const [x, y] = this.onScreen(pen, cell);
      pen.context.fillText(this.geometry.label(cell), x, y - pen.hexPx * 0.45);
    }
  }
  overlays(pen, shapes) {
    if (this.outlines.size > OUTLINES_KEPT) this.outlines.clear();
    for (const shape of shapes) {
      if (shape.mask !== void 0) {
        if (!this.outlines.has(shape.mask)) this.outlines.set(shape.mask, this.trace(shape.mask));
        pen.shape(this.outlines.get(shape.mask), shape.style, shape.side);
      } else if (shape.courses) {
        pen.lines(shape.courses.map((line3) => line3.map((xy) => this.geometry.project(...xy))), shape.style, shape.side);
      } else if (shape.paths) {
        const onRail = this.sheet.styles[shape.style]?.[0].on_rail;
        const point2 = (cell) => {
          const rail = onRail && this.sheet.railPoints[cell];
          return rail ? this.geometry.project(...rail) : this.geometry.centre(cell);
        };
        const short = (i) => shape.short?.[i] ? this.geometry.hexWorld : 0;
        pen.lines(shape.paths.map((cells2, i) => shortened(cells2.map(point2), short(i))), shape.style, shape.side);
      } else {
        pen.sign(this.onScreen(pen, shape.at), shape.style, signSize(pen.hexPx), shape);
      }
    }
  }
  trace(mask) {
    const bits = bytes(mask);
    return this.geometry.outline((cell) => bits[cell >> 3] >> 7 - (cell & 7) & 1);
  }
};

// lab/web/table.js
var MARGIN_PX = 64;
var GLIDE_FROM_MS = 70;
var SUPPLY_STYLES = ["supplied", "reach", "hinterland", "live", "dead"];
var OVER_STYLES = ["front", "advance", "record"];
var WEB_PX = 256;
var Table = class {
  constructor(map2, sheet) {
    Object.assign(this, { map: map2, sheet, frame: null, signs: {} });
    this.geometry = new Geometry(sheet);
    this.printer = new Printer(sheet, this.geometry, () => this.redraw());
    this.panes = { ground: 250, supply: 290, under: 300, graphics: 320, ink: 350, over: 360, sketch: 380, labels: 600, counters: 610, heads: 615, pins: 620, fan: 630 };
    for (const [name, level] of Object.entries(this.panes)) {
      const node = el(level > 400 ? "div.pane" : "canvas.pane", { "data-layer": name });
      node.style.zIndex = level;
      this.panes[name] = map2.getPane("mapPane").appendChild(node);
    }
    this.scaleBar = map2.getContainer().matches(".sl-flat") ? scaleBar() : null;
    this.counters = new Pieces(this);
    this.onMove = () => {
      const corner = map2.containerPointToLayerPoint([0, 0]);
      if (this.corner && corner.distanceTo(this.corner) > MARGIN_PX) this.redraw();
    };
    map2.on("move", this.onMove).on("moveend resize viewreset", this.redraw, this);
  }
  remove() {
    this.counters.remove();
    this.map.off("move", this.onMove).off("moveend resize viewreset", this.redraw, this);
    for (const node of Object.values(this.panes)) {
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
    const signOn = (name2) => {
      const { x, y } = this.panes[name2].getBoundingClientRect();
      return this.signs[name2]?.findLast((sign2) => covers(this.sheet, sign2, [event.clientX - x, event.clientY - y]));
    };
    const top = document.elementsFromPoint(event.clientX, event.clientY).find((node) => this.map.getContainer().contains(node) && !node.closest(".sl-held"));
    if (!top) return { at: null };
    const piece = top.closest(".sl-counter, .sl-marker");
    const pin2 = piece?.matches(".sl-fanned") ? void 0 : signOn("pins");
    const corner = this.panes.labels.getBoundingClientRect();
    const name = this.counters.nameAt(event.clientX - corner.x, event.clientY - corner.y);
    const counter = piece?.matches(".sl-counter") && (!pin2 || pin2.at === piece.units[0].at) ? piece : null;
    const sign = pin2 ?? piece?.units[0] ?? (Number.isInteger(name?.at) ? name : null) ?? signOn("ink") ?? signOn("under");
    return { at: sign ? sign.at : this.cellUnder(event), counter, pin: pin2?.style };
  }
  worldUnder(event) {
    const { x, y } = this.map.project(this.map.mouseEventToLatLng(event), 0);
    return this.geometry.fromWeb(x / WEB_PX, y / WEB_PX);
  }
  fit(cells2, mostHexPx = 44) {
    const corners = cells2.length ? cells2.map((cell) => this.geometry.centre(cell)) : [[0, 0], [1e3, this.geometry.height]];
    const closest = Math.log2(mostHexPx / (this.geometry.hexWorld * this.geometry.unit * WEB_PX));
    const padding = cells2.length ? [26, 44] : [6, 6];
    this.map.fitBounds(corners.map((world) => this.latLng(world)), { padding, maxZoom: closest, animate: false });
  }
  focus(cells2, { hexPx = 44, clear = {} } = {}) {
    this.map.invalidateSize({ animate: false });
    const [{ x, y }, { hexWorld }] = [this.map.getSize(), this.geometry];
    const corners = framing(cells2.map((cell) => this.geometry.centre(cell)), [x, y], clear, 1.2 * hexWorld, hexPx / hexWorld);
    this.map.fitBounds(corners.map((world) => this.latLng(world)), { padding: [0, 0], animate: false });
  }
  screenPoint(cell) {
    const [{ x, y }, box] = [this.map.latLngToContainerPoint(this.latLng(this.geometry.centre(cell))), this.map.getContainer().getBoundingClientRect()];
    return [box.x + x, box.y + y];
  }
  counterOf(id) {
    return [...this.counters.nodes.values()].find((node) => node.matches(".sl-counter[data-units]") && node.units.some((unit) => unit.id === id));
  }
  spotlight(cells2) {
    this.counters.lit = cells2 && new Set(cells2);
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
      hexPx: this.hexPx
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
    const arrowed = (shape) => this.sheet.styles[shape.style]?.some((pass) => pass.arrow) ? stoppingShort(shape, occupied) : shape;
    this.counters.shapes = [...overlays, ...ghosts?.shapes ?? [], ...moving].map(arrowed);
    const shapes = [...this.counters.shapes, ...pointing.shapes.map((shape) => ({ ...arrowed(shape), passing: true }))];
    const cuts = shapes.filter(({ style, point: point2 }) => style === "cut" && point2).map(({ point: point2 }) => point2);
    if (String(cuts) !== this.drawn.ink) this.printer.ink(this.pen("ink"), cuts);
    this.drawn.ink = String(cuts);
    const isPin = (shape) => shape.style in this.sheet.pinned;
    const flat = shapes.filter((shape) => !isPin(shape));
    const layerOf = ({ style }) => SUPPLY_STYLES.includes(style) ? "supply" : OVER_STYLES.includes(style) ? "over" : "under";
    for (const layer of ["supply", "under", "over"]) {
      const group = flat.filter((shape) => layerOf(shape) === layer);
      const drawn = JSON.stringify(group);
      this.panes[layer].hidden = !group.length;
      if (drawn === this.drawn[layer]) continue;
      this.drawn[layer] = drawn;
      const pen = this.pen(layer);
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
};

// lab/web/timeline.js
function timeline(sheet, send) {
  const phases = Object.keys(sheet.phases).length;
  const strides = [...phases ? [["phase", "phase"]] : [], ["step", sheet.stepName], ["event", "event"]];
  const stride = select(strides, strides[0][0], () => {
  }, { "aria-label": "Go by" });
  const seek = (stop) => send({ do: "seek", stop });
  let [shown, dragging, asked] = [null, false, 0];
  const slide = () => performance.now() - asked > 50 && (asked = performance.now(), seek(Number(slider.value)));
  const slider = el("input", { type: "range", "aria-label": "Timeline", oninput: slide, onchange: () => seek(Number(slider.value)) });
  slider.addEventListener("pointerdown", () => dragging = true);
  slider.addEventListener("pointerup", () => dragging = false);
  const [ticks, branch] = [el("div.ticks"), el("span")];
  function move(way) {
    if (!shown?.timeline) return;
    const { at, span } = shown.timeline;
    const size = stride.value === "step" ? phases || 1 : 1;
    const marked = shown.marks.map(([stop]) => stop).filter((stop) => (stop - at) * way > 0);
    const even = (way > 0 ? Math.floor(at / size) + 1 : Math.ceil(at / size) - 1) * size;
    seek(stride.value === "event" ? marked.at(way > 0 ? 0 : -1) ?? span[way > 0 ? 1 : 0] : even);
  }
  const node = el(
    "div.timeline",
    {},
    button("\u2039", () => move(-1), { "aria-label": "Back", title: "Back (\u2190)" }),
    stride,
    button("\u203A", () => move(1), { "aria-label": "Forward", title: "Forward (\u2192)" }),
    el("div.track", {}, ticks, slider),
    branch
  );
  function update(frame) {
    shown = frame;
    node.hidden = !frame.timeline;
    if (!frame.timeline) return ticks.replaceChildren(ticks.shown = "");
    const [first, last] = frame.timeline.span;
    const end = phases || last - first < 40 ? last : first + Math.ceil((last - first) / 20) * 20;
    if (slider.max !== String(end)) Object.assign(slider, { min: first, max: end });
    if (!dragging) slider.value = frame.timeline.at;
    const notes = frame.bookmarks.filter((mark) => "stop" in mark).map((mark) => [mark.stop, "note"]);
    keep(
      ticks,
      [frame.marks.length, frame.branches?.present, frame.controls.side, notes, first, end],
      () => [...frame.marks, ...notes].filter(([stop]) => stop >= first).map(([stop, kind]) => el(`i.tick-${kind}`, { style: `left: ${100 * (stop - first) / (end - first || 1)}%` }))
    );
    const { names = [], present } = frame.branches ?? {};
    keep(
      branch,
      [names, present],
      () => names.length > 1 && select(names.map((name) => [name, name]), present, (name) => send({ do: "branch", name }), { "aria-label": "Branch" })
    );
  }
  return { node, update, move };
}

// lab/web/toolbar.js
var SPEEDS = [1, 2, 5, 10, 20, 30, 60];
function toolbar(sheet, send, root2) {
  let running = false;
  const play = button("Play", () => send({ do: running ? "pause" : "play" }), { title: "Space" });
  play.classList.add("sl-play");
  const phased = Object.keys(sheet.phases).length > 0;
  const steps = [
    button(phased ? `Resolve ${sheet.stepName}` : `+1 ${sheet.stepName}`, () => send({ do: "step" })),
    phased ? button("Next phase", () => send({ do: "phase" })) : button("Next combat", () => send({ do: "next_combat" }))
  ];
  const handOver = button("End orders", () => send({ do: "hand_over" }));
  handOver.classList.add("sl-primary");
  const speeds = SPEEDS.filter((n) => n <= sheet.fastest).map((n) => [n, `${n}\xD7`]);
  const speed = select(speeds, 1, (n) => send({ do: "speed", speed: Number(n) }), { "aria-label": "Speed" });
  const alerts = Object.entries(sheet.alerts).map(([name, label]) => ({
    name,
    ...checkbox(label, (on) => send({ do: "alert", name, on }))
  }));
  const [clock, limit, date, meters] = [el("b.clock"), el("span.limit"), el("span.date"), el("div.meters")];
  const leave = el("span");
  const node = el(
    "div.toolbar",
    {},
    el("div.group", {}, play, steps, speed, handOver),
    alerts.length > 0 && el("div.alerts", { role: "group", "aria-label": "Pause on" }, el("span", {}, "Pause on"), alerts.map((a) => a.node)),
    el("div.time", {}, el("div", {}, clock, limit), date),
    meters,
    el("div.group", {}, el("div.group.live", {}, leave, button("Game\u2026", () => send({ do: "menu", scenario: "" }))), fullScreenButton(root2))
  );
  function meter({ label, value, full, side }) {
    if (!full) return el("div.points", { style: `color: ${sheet.sides[side].colour}` }, el("b", {}, value), label);
    const bar = el("i");
    Object.assign(bar.style, { width: `${Math.min(100, 100 * value / full)}%`, background: sheet.sides[side].colour });
    return el("div.meter", {}, el("span", {}, `${sheet.sides[side].name}: ${label}`, el("b", {}, `${value} / ${full}`)), el("div.bar", {}, bar));
  }
  function update({ status, controls: controls2, running: now, back }, changed) {
    keep(leave, back ?? null, () => back ? button(back, () => send({ do: "back" })) : button("Home", () => send({ do: "home" })));
    running = now;
    keep(play, running, () => running ? "Pause" : "Play");
    setPressed(play, running);
    for (const control of [play, ...steps]) control.disabled = Boolean(status.outcome);
    if (changed.controls) {
      speed.value = controls2.speed;
      for (const control of [play, ...steps, speed, node.querySelector(".sl-alerts")]) control?.toggleAttribute("hidden", controls2.shared);
      handOver.hidden = !controls2.shared;
      for (const { name, input } of alerts) input.checked = controls2.alerts.includes(name);
    }
    const phase = phased && !status.outcome ? ` \xB7 ${sheet.phases[status.phase] ?? "Orders"}` : "";
    [clock.textContent, limit.textContent, date.textContent] = [status.clock, ` of ${status.limit}${phase}`, status.date];
    keep(meters, status.meters, () => status.meters.map(meter));
  }
  return { node, update };
}

// lab/web/page.js
var WHOLE_BOARD_PX = 24;
var CONTROLS = "button, summary, select, input";
var TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])";
function blankFrame() {
  const pointing = { shapes: [], hint: "" };
  return { markers: [], selected: [], pointing, tiles: { name: "" }, notice: { text: "" }, status: {}, ghosts: null };
}
function aimCamera(table, frame) {
  table.map.invalidateSize({ animate: false });
  if (frame.lesson?.camera) return table.frameBox(frame.lesson.camera);
  if (frame.focus) return table.fit(frame.focus, 26);
  const goals = table.sheet.sites.filter((site) => site.style === "objective");
  const forces2 = frame.counters.filter((unit) => unit.at !== null);
  table.fit([]);
  if (forces2.length && table.hexPx < WHOLE_BOARD_PX) table.fit([...forces2, ...goals.length === 1 ? goals : []].map(({ at }) => at));
}
function buildPage(sheet, map2, root2, host, send, dialogs = []) {
  const life = new AbortController();
  const [fingers, fitting] = [followFingers(root2, map2, life.signal), layout(root2, send, life.signal)];
  const table = new Table(map2, sheet);
  const edges = margins(sheet, send, table);
  const teaching = sheet.mode === "lesson";
  const designing = sheet.mode === "editor";
  const slider = teaching || designing ? null : timeline(sheet, send);
  const seats = slider && classroom(sheet, send, table, root2, life.signal);
  const fight = slider && fightWalk(root2, table, send);
  const own = slider ? [toolbar(sheet, send, root2), slider, sidebar(sheet, send, table, seats.pages), seats, fight, curtain(send), guide(root2, table, send, life.signal)] : [teaching ? lessonPanel(send, table, root2) : editorPanel(sheet, send, table, root2)];
  const parts = [edges, followStrokes(root2, table, send, life.signal), directiveGraphics(table, life.signal), ...own, fingers, fitting, ...dialogs];
  host.replaceChildren(edges.bar, ...parts.map((part2) => part2.node));
  root2.classList.toggle("sl-teaching", teaching);
  root2.classList.toggle("sl-map-only", Boolean(sheet.mapOnly));
  root2.classList.toggle("sl-editing", designing);
  fitting.start();
  followPointer(root2, table, edges.hint, fingers, (message) => frame.engagement || send(message), life.signal);
  const frame = blankFrame();
  function paint(changed) {
    const moves = !frame.counters || "curtain" in changed || changed.lesson && changed.lesson.index !== frame.lesson?.index;
    const first = !frame.counters;
    Object.assign(frame, changed);
    const flags = Object.fromEntries(Object.entries(first ? frame : changed).map(([part2, value]) => [part2, value || true]));
    const reprinted = Object.keys(changed).filter((part2) => part2.startsWith("sheet."));
    if (reprinted.length && !first) table.reprint(Object.fromEntries(reprinted.map((part2) => [part2.slice("sheet.".length), changed[part2]])));
    if (moves) aimCamera(table, frame);
    table.show(...fight?.onMap(frame, flags) ?? [frame, flags]);
    for (const part2 of parts) part2.update(frame, flags);
    if (first) {
      fitting.start();
      aimCamera(table, frame);
    }
    root2.dataset.time = frame.status.time;
  }
  let clicked = null;
  function onKey(event) {
    if (event.key === "Tab") clicked = null;
    const inUse = root2.contains(event.target) || event.target === document.body && root2.usedLast || root2.classList.contains("sl-app");
    if (!inUse) return;
    const control = event.target === clicked && !clicked.closest("[role=dialog]") ? null : event.target.closest?.(CONTROLS);
    const typing = event.target.closest?.(TEXT_FIELDS) || control?.matches("input, select");
    const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
    const panning = event.key.startsWith("Arrow") && (!teaching || frame.controls.editing) && map2.getContainer().contains(event.target);
    if (event.key === "Escape") {
      send(frame.menu || frame.home || frame.dialog ? { do: "close_menu" } : frame.engagement ? { do: "engagement", index: null } : { do: "select", units: [] });
    } else if (typing || frame.menu || frame.home || frame.dialog) return;
    else if (frame.controls.editing && editingKey(event)) send({ do: editingKey(event) });
    else if (designing) return;
    else if (step && !panning) (teaching ? own[0] : frame.engagement ? fight : slider).move(step);
    else if (event.key === " " && !teaching && !control) event.repeat || send({ do: frame.running ? "pause" : "play" });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  const listen = (type, handler) => window.addEventListener(type, handler, { signal: life.signal, capture: true });
  listen("keydown", onKey);
  listen("focusin", ({ target }) => root2.usedLast = root2.contains(target));
  listen("pointerdown", ({ target }) => {
    root2.usedLast = root2.contains(target);
    clicked = target.closest?.(CONTROLS) ?? target.closest?.("label")?.control;
  });
  root2.tabIndex = -1;
  life.signal.addEventListener("abort", () => [table, ...parts].forEach((part2) => part2.remove?.()));
  root2.table = table;
  return { paint, remove: () => life.abort() };
}

// lab/web/live/display.ts
var DOWNLOAD_KEPT_MS = 6e4;
function download(name, content) {
  const href = URL.createObjectURL(new Blob(content));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}
function watchDoubleClicks(root2, signal2) {
  let click = null;
  const remember = (event) => {
    click = event.target instanceof Element && event.target.closest("button") ? event : null;
  };
  root2.addEventListener("click", remember, { signal: signal2, capture: true });
  return () => click !== null && click.eventPhase !== Event.NONE && click.detail > 1;
}
function liveDisplay(map2, root2, controls2, signal2) {
  let page;
  const resizes = new ResizeObserver(() => {
    if (map2.getContainer().clientHeight) map2.invalidateSize({ animate: false });
  });
  resizes.observe(map2.getContainer());
  signal2.addEventListener("abort", () => {
    resizes.disconnect();
    page?.remove();
  });
  return {
    open(sheet, send) {
      page?.remove();
      const menus = [gameMenu(sheet, send), home(send), dialogHost(sheet, send, root2)];
      page = buildPage(sheet, map2, root2, controls2, send, menus);
    },
    paint(frame) {
      page?.paint(frame);
      return new Promise(requestAnimationFrame);
    },
    showWait(wait) {
      root2.classList.toggle("sl-busy", wait !== "none");
      root2.classList.toggle("sl-stalled", wait === "stalled");
    },
    showFault: (error) => reportError(error),
    inDoubleClick: watchDoubleClicks(root2, signal2),
    download
  };
}

// lab/web/room/entrance.ts
var LONGEST_NAME = 40;
function entrance(giveName) {
  const node = el("div.veil.entrance");
  const name = el("input", {
    maxlength: LONGEST_NAME,
    autocomplete: "name",
    required: true
  });
  const show = (...children) => node.replaceChildren(el("div.menu", { role: "dialog", "aria-label": "Join" }, children));
  function ask({ kind, title, seat, fault: fault2 }, earlier) {
    const form2 = el(
      "form",
      {},
      el("label", {}, "Your name", name),
      el("button.button.primary", { type: "submit" }, kind === "game" ? "Join" : "Begin")
    );
    form2.addEventListener("submit", (event) => {
      event.preventDefault();
      giveName(name.value);
    });
    show(
      el("h3", {}, title),
      el("p", {}, kind === "game" ? `Your seat: ${seat}` : "Your teacher sees your name, answers and games."),
      earlier && button(`Go on as ${earlier.name}`, earlier.goOn),
      form2,
      fault2 && el("p.warning", { role: "alert" }, fault2)
    );
    name.focus();
  }
  return {
    node,
    ask,
    say: (text) => show(el("p", { role: "status" }, text)),
    hide: () => node.replaceChildren()
  };
}

// lab/web/room/line.ts
var REFUSED = 4403;
var TOO_MUCH = 4429;
var TOO_BIG = 1009;
var PING = "ping";
var PING_MS = 1e4;
var SILENT_PINGS = 3;
var FIRST_RETRY_MS = 250;
var LAST_RETRY_MS = 4e3;
var Line = class {
  connect;
  watcher;
  secret;
  socket = null;
  receive = () => {
  };
  seated = false;
  retryMs = FIRST_RETRY_MS;
  silentPings = 0;
  download = "";
  sheet = "";
  parts = {};
  resuming = false;
  constructor(connect2, secret, watcher) {
    this.connect = connect2;
    this.secret = secret;
    this.watcher = watcher;
  }
  open() {
    const socket = this.connect();
    this.socket = socket;
    this.silentPings = 0;
    socket.binaryType = "arraybuffer";
    const pings = setInterval(() => {
      if (++this.silentPings > SILENT_PINGS) lost({ code: 0, reason: "" });
      else if (socket.readyState === socket.OPEN) socket.send(PING);
    }, PING_MS);
    const lost = ({ code, reason }) => {
      clearInterval(pings);
      socket.onclose = socket.onmessage = socket.onopen = null;
      socket.close();
      this.closed(code, reason);
    };
    socket.onopen = () => this.greet();
    socket.onmessage = ({ data }) => this.arrived(data);
    socket.onclose = lost;
  }
  greet(name) {
    if (this.socket?.readyState === 1) this.socket.send(JSON.stringify({ secret: this.secret, name }));
  }
  send = (message) => {
    if (this.seated) this.socket?.send(JSON.stringify(message));
  };
  listen(receive) {
    this.receive = receive;
    return () => {
      this.receive = () => {
      };
    };
  }
  closed(code, reason) {
    this.seated = false;
    this.socket = null;
    this.watcher.cut(code === TOO_BIG ? "That was too large to send." : reason, code === REFUSED);
    if (code === REFUSED) return;
    setTimeout(
      () => this.open(),
      (code === TOO_MUCH ? LAST_RETRY_MS : this.retryMs) * (1 - Math.random() / 2)
    );
    this.retryMs = Math.min(LAST_RETRY_MS, 2 * this.retryMs);
  }
  arrived(data) {
    this.silentPings = 0;
    if (data === PING) return;
    if (typeof data !== "string") {
      this.receive({ download: this.download }, [data]);
      return;
    }
    const message = JSON.parse(data);
    if ("room" in message) this.hear(message.room);
    else if ("download" in message) this.download = message.download;
    else if ("frame" in message)
      this.receive({ ...message, frame: this.filled(message.frame, message.repeats) });
    else {
      this.resuming &&= data === this.sheet;
      this.sheet = data;
      if (!this.resuming) this.receive(message);
    }
  }
  hear(news) {
    this.secret = news.secret ?? this.secret;
    if (news.seated) {
      this.seated = this.resuming = true;
      this.retryMs = FIRST_RETRY_MS;
    }
    this.watcher.hear(news);
  }
  /** In the parts that `repeats` names, a number stands for that item of the part as it last came. */
  filled(frame, repeats = []) {
    for (const name of repeats) {
      const before = this.parts[name];
      frame[name] = frame[name].map(
        (item) => typeof item === "number" ? before[item] : item
      );
    }
    const isNew = ([name, part2]) => !this.resuming || JSON.stringify(part2) !== JSON.stringify(this.parts[name]);
    const changed = Object.fromEntries(Object.entries(frame).filter(isNew));
    Object.assign(this.parts, frame);
    this.resuming = false;
    return changed;
  }
};

// lab/web/room/results.ts
function outcome({ over, met, clock, lost, strength }) {
  const verdict = met ? "Goal met" : over ? "Goal missed" : "Not finished";
  return [
    el(met ? "b.met" : "b", {}, verdict),
    el("span", {}, `lost ${lost} of ${strength}${over ? "" : ` by ${clock}`}`)
  ];
}
function headings({ questions: questions2, missions }, send) {
  return [
    el("th", { scope: "col" }, "Student"),
    ...missions.map(
      ({ step, title }) => el(
        "th",
        { scope: "col" },
        el("div", {}, title),
        button("All routes", () => send({ do: "routes", step }))
      )
    ),
    ...questions2.map(({ title, text }) => el("th.written", { scope: "col", title }, text))
  ];
}
function cells({ link, name, answers, results }, { missions }, send) {
  const games = missions.map(({ step }, i) => {
    const result = results[i];
    const open = button("Open", () => send({ do: "student_game", link, step }), {
      "aria-label": `Open ${name}'s game`
    });
    return el("td", {}, result ? el("div.result", {}, outcome(result), open) : "Not begun");
  });
  const written = answers.map(
    ([last, first]) => el(
      "td.written",
      {},
      el("div", {}, last, first && el("p.note", {}, `Before seeing the answer: ${first}`))
    )
  );
  return [el("th", { scope: "row" }, name), ...games, ...written];
}
function resultsTable(send) {
  const [head, body, empty] = [el("tr"), el("tbody"), el("p.note")];
  const rows = /* @__PURE__ */ new Map();
  function update(results) {
    keep(head, results.missions, () => headings(results, send));
    const students = results.students.toSorted((a, b) => a.name.localeCompare(b.name));
    const nodes = students.map((student) => {
      const node = rows.get(student.link) ?? el("tr");
      rows.set(student.link, node);
      keep(node, student, () => cells(student, results, send));
      return node;
    });
    keep(
      body,
      students.map(({ link }) => link),
      () => nodes
    );
    empty.textContent = students.length ? "" : "Nobody has begun. Hand out the class's link, under Links.";
  }
  return { node: el("div.class-results", {}, el("table", {}, el("thead", {}, head), body), empty), update };
}

// lab/web/room/teacher.ts
function teacherPanel(send) {
  const links = linkList((message) => send({ ...message, to: "dialog" }));
  const results = resultsTable((message) => {
    close();
    send(message);
  });
  const [node, opener, title] = [el("div.veil.teacher"), el("span"), el("h3")];
  const csv = button("Download CSV", () => send({ do: "homework_csv" }));
  const tabs = [button("Results", () => showLinks(false)), button("Links", () => showLinks(true))];
  const switcher = el("div.joined", {}, tabs);
  const shut = button("\xD7", close, { "aria-label": "Close" });
  const heading = el("div.heading", {}, title, el("div.group", {}, switcher, csv, links.print, shut));
  const panel = el("div.menu", { role: "dialog", "aria-label": "Class" }, heading, links.node, results.node);
  window.addEventListener(
    "keydown",
    (event) => {
      if (!panel.isConnected) return;
      event.stopImmediatePropagation();
      if (event.key === "Escape") close();
    },
    { capture: true }
  );
  function close() {
    node.replaceChildren();
  }
  function open() {
    node.replaceChildren(panel);
    shut.focus();
  }
  function showLinks(on) {
    links.node.hidden = links.print.hidden = !on;
    results.node.hidden = csv.hidden = on;
    for (const [i, tab] of tabs.entries()) setPressed(tab, on === (i === 1));
  }
  function update(room) {
    title.textContent = room.title;
    links.update(room);
    if (room.results) results.update(room.results);
    if (opener.childElementCount) return;
    opener.append(button(room.results ? "Class\u2026" : "Links\u2026", open));
    switcher.hidden = !room.results;
    showLinks(!room.results?.students.length);
    if (room.results) open();
  }
  return { node, opener, update };
}

// lab/web/hosts/room.ts
var COMPLAINT_MS = 8e3;
function part(selector) {
  const node = document.querySelector(selector);
  if (!node) throw new Error(`This page lacks ${selector}.`);
  return node;
}
function connect() {
  return new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
}
var linkSecret = location.hash.slice(1);
var remembered = `scenario-lab homework ${linkSecret}`;
var root = part(".sl-lab");
var map = new FlatMap(part(".leaflet-widgets"));
var { signal } = new AbortController();
var door = entrance((name) => line2.greet(name));
var warning = el("p.room-warning", { role: "alert" });
var line2 = new Line(connect, linkSecret, { hear, cut });
var teacher = teacherPanel(line2.send);
var lab = liveDisplay(map, root, part(".sl-host"), signal);
var display = {
  ...lab,
  open(sheet, send) {
    lab.open(sheet, send);
    root.classList.toggle("sl-guest", !sheet.rights?.includes("files"));
    part(".sl-toolbar > :last-child").prepend(teacher.opener);
  },
  paint(frame) {
    if ("back" in frame) root.classList.toggle("sl-no-way-back", !frame.back);
    door.hide();
    return lab.paint(frame);
  }
};
var connection = new Connection(line2, display, signal);
var fault = "";
function earlierWork() {
  const [name, secret] = JSON.parse(localStorage.getItem(remembered) ?? "[]");
  return secret ? { name, goOn: () => location.replace(`#${secret}`) } : null;
}
function hear({ ask, seated, secret, complaint, overview, ...news }) {
  if (ask) door.ask(ask, ask.kind === "homework" ? earlierWork() : null);
  if (secret) history.replaceState(null, "", `#${secret}`);
  if (seated) {
    if (seated.player && secret !== linkSecret)
      localStorage.setItem(remembered, JSON.stringify([seated.player, secret]));
    document.title = `${seated.seat} \xB7 ${seated.title}`;
    door.say("Laying out the map\u2026");
    line2.send({ do: "ready" });
  }
  if (overview) teacher.update(overview);
  fault = news.fault ?? fault;
  if (complaint || "fault" in news) warning.textContent = complaint ?? fault;
  if (complaint) setTimeout(() => warning.replaceChildren(fault), COMPLAINT_MS);
}
function cut(reason, final) {
  if (final) {
    root.replaceChildren(door.node);
    root.classList.remove("sl-busy");
  }
  door.say(final ? reason : `${reason || "The connection is lost."} Trying again\u2026`);
}
followArrows(map);
root.append(teacher.node, warning, door.node);
door.say("Connecting\u2026");
window.addEventListener("hashchange", () => location.reload());
connection.start();
line2.open();
