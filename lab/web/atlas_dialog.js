// Get a map: an area, its layers, and the scenario that is made on them.
import { scanPictures } from "./atlas/pictures.ts";
import { tiePanel } from "./atlas/tie.ts";
import { BOUND_NAMES, captioned, layerList } from "./atlas_layers.js";
import { atlasMap } from "./atlas_map.js";
import { registerDialog, uploadFile } from "./dialogs.js";
import { button, checkbox, el, keep, select } from "./dom.js";

const HOME_EDGES = ["south", "north", "west", "east"].map((edge) => [edge, edge[0].toUpperCase() + edge.slice(1)]);
const FACING_EDGE = { south: "north", north: "south", west: "east", east: "west" };

function areaControls(send) {
  const sendArea = () => send({ do: "area", bounds: edges.map((edge) => edge.value), look: true });
  const edges = BOUND_NAMES.map(() => el("input", { onchange: sendArea, onpaste: spread }));
  const hex = el("input", { inputmode: "decimal", oninput: () => /^\d*[.,]?\d+$/.test(hex.value) && send({ do: "hex", km: hex.value }), onchange: () => send({ do: "hex", km: hex.value }) });
  const count = el("p.atlas-count", { role: "status" });
  const fields = el("div.atlas-row", {}, BOUND_NAMES.map((name, i) => captioned(name, edges[i])), captioned("Hex size, km", hex));
  let shown = null;

  // All four bounds can be pasted into any of the fields.
  function spread(event) {
    const numbers = event.clipboardData.getData("text").match(/-?\d+\.\d+|-?\d+/g);
    if (numbers?.length !== 4) return;
    event.preventDefault();
    edges.forEach((edge, i) => (edge.value = numbers[i]));
    sendArea();
  }

  function update({ bounds, hexKm, size }) {
    if (bounds && String(bounds) !== shown) edges.forEach((edge, i) => edge !== document.activeElement && (edge.value = +bounds[i].toFixed(6)));
    shown = String(bounds);
    if (hex !== document.activeElement) hex.value = hexKm;
    count.classList.toggle("sl-refused", Boolean(bounds && size.refusal));
    const total = size.refusal ?? [el("b", {}, `${(size.cols * size.rows).toLocaleString("en")} hexes`), ` · ${size.cols} × ${size.rows} · about ${size.km.map((km) => (km > 20 ? Math.round(km) : km)).join(" × ")} km`];
    keep(count, size, () => total);
  }
  return { node: el("div.atlas-area", {}, fields, count), update };
}

function fileControls({ mostBytes }, send, sayUploading) {
  async function upload(chosen) {
    const [files, large] = [true, false].map((fits) => [...chosen].filter((file) => file.size <= mostBytes === fits));
    refusal.textContent = large.map(({ name }) => `${name} is larger than the limit of ${mostBytes / 1e6} MB. Clip it to your area.`).join(" ");
    refusal.hidden = !large.length;
    for (const [i, file] of files.entries()) {
      sayUploading(`Uploading ${file.name}`);
      await uploadFile(file, send, { more: i < files.length - 1 });
    }
    sayUploading("");
    input.value = "";
  }
  const input = el("input", { type: "file", multiple: "", hidden: "", "aria-label": "Layer files", onchange: () => upload(input.files) });
  const refusal = el("p.warning", { role: "alert", hidden: "" });
  const fit = button("Fit area to my files", () => send({ do: "fit" }));
  const formats = el("p.note", {}, "Or drop them here: OpenStreetMap extracts, GeoJSON, GeoPackage, Shapefile, KML, KMZ, GPX, CSV, GeoTIFF, SRTM tiles and other rasters, or a scanned map to trace.");
  return { nodes: [el("div.atlas-row", {}, button("Add files…", () => input.click()), fit), formats, refusal, input], fit, upload };
}

function downloadControls(data, send) {
  const ticks = data.downloads.map(([, label]) => checkbox(label, () => {}, { checked: true }));
  const addresses = data.servers.map((value) => el("input", { value, spellcheck: "false" }));
  const servers = () => addresses.map((address) => address.value.trim());
  const start = button("Download this area", () => send({ do: "download", layers: data.downloads.filter((_, i) => ticks[i].input.checked).map(([role]) => role), servers: servers() }));
  const options = el("details", {}, el("summary", {}, "Layers and servers"), el("div.atlas-values", {}, ticks.map(({ node }) => node)), captioned("Overpass server", addresses[0]), captioned("Elevation server", addresses[1]));
  return { nodes: [el("div.atlas-row", {}, start), el("p.note", {}, "Today's ground, from OpenStreetMap and Copernicus. It needs a connection, once."), options], start, servers };
}

function newScenarioControls({ rules }) {
  const name = el("input", { placeholder: "Untitled scenario", maxlength: 120 });
  const ruleSet = select(rules, rules[0][0], () => {});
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
  const [map, area] = [atlasMap(send), areaControls(send)];
  const pictures = scanPictures(map.node.map, send);
  const tie = tiePanel(map.node.map, pictures, send);
  map.node.append(pictures.node);
  const files = fileControls(first, send, (text) => {
    uploading = text && { text };
    showProgress();
  });
  const download = downloadControls(first, send);
  const scenario = first.regrid ? null : newScenarioControls(first);
  const lists = { shipped: layerList(send), file: layerList(send), download: layerList(send) };
  const region = select([["", "None"], ...first.regions], "", (name) => send({ do: "region", name }), { "aria-label": "Shipped layers" });
  const shippedCount = el("summary");
  const shipped = el("details", {}, shippedCount, lists.shipped.node);
  const grounds = [["own", "What this board holds"], ["layers", "The layers below"]];
  const ground = select(grounds, "own", (choice) => send({ do: "ground", own: choice === "own" }));
  const hills = checkbox("Change heights and hills too", () => {});
  const relief = button("Download finer relief", () => send({ do: "relief", hills: hills.input.checked, servers: download.servers() }));
  const section = (title, ...children) => el("section", {}, el("h4", {}, title), children);
  const side = el(
    "div.atlas-side",
    {},
    first.regrid && el("section", {}, captioned("Make the new ground from", ground)),
    section("Shipped layers", region, shipped),
    section("Your files", files.nodes, lists.file.node),
    section("Download", download.nodes, lists.download.node),
    first.regrid && section("Or keep the grid", el("div.atlas-row", {}, relief, hills.node), el("p.note", {}, "Shading and contours from the 90 m survey. Play is the same, unless you tick the box.")),
  );
  const [advice, fault, review] = [el("div.atlas-advice"), el("p.warning", { role: "alert" }), el("div.atlas-review")];
  const [bar, doing] = [el("progress"), el("span")];
  const working = el("div.atlas-working", {}, bar, doing, button("Stop", () => send({ do: "stop" })));
  const rescale = checkbox("Rescale ranges and speeds to the new hexes", () => {});
  const make = el("button.button.primary", { type: "button", onclick: () => send({ do: "make", rescale: !rescale.node.hidden && rescale.input.checked, ...scenario?.values() }) }, first.regrid ? "Re-grid" : "Make the map");
  const foot = el("div.atlas-foot", {}, scenario?.nodes ?? el("p.note", {}, "Your edits, units and objectives keep their places on Earth. Any conflicts are listed first."), rescale.node, make);
  const nodes = [el("div.atlas-where", {}, map.node, area.node), el("div.atlas-what", {}, side, tie.node, advice, fault, working), foot, review];
  let [uploading, data] = [null, first];

  function showProgress() {
    const progress = data.progress ?? uploading;
    working.hidden = !progress;
    doing.textContent = progress?.text ?? "";
    progress?.share ? (bar.value = progress.share) : bar.removeAttribute("value");
    make.disabled = download.start.disabled = Boolean(progress || data.size.refusal);
    relief.disabled = Boolean(progress);
  }

  function update(next) {
    data = next;
    map.update(data);
    pictures.update(data);
    rescale.node.hidden = !data.regrid || data.hexKm === data.oldHexKm;
    if (data.regrid) make.textContent = data.onlyScan ? "Lay the scan" : "Re-grid";
    area.update(data);
    for (const [origin, list] of Object.entries(lists)) list.update(data.sources.filter((source) => source.origin === origin), data);
    region.value = data.region;
    ground.value = data.ownGround ? "own" : "layers";
    shipped.hidden = !data.region;
    shippedCount.textContent = `${data.sources.filter((source) => source.origin === "shipped" && source.role).length} layers in use`;
    files.fit.disabled = !data.canFit;
    keep(advice, data.advice, () => data.advice.map((text) => el("p", {}, text)));
    fault.textContent = data.fault;
    fault.hidden = !data.fault;
    keep(review, [data.conflicts, data.notes], () => data.conflicts && conflictReview(data, send));
    showProgress();
    tie.update(data);
  }
  return { nodes, update, remove: () => [tie, map].forEach((part) => part.remove()), upload: files.upload };
}

registerDialog("atlas", ({ send }) => {
  let page = null;
  // JupyterLab would take a dropped file for itself.
  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") page.upload(event.dataTransfer.files);
  }
  // JupyterLab keeps Enter from committing a field.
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
