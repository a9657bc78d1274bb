// Panels over the map. Each `*_dialog.js` registers one.
import { button, el } from "./dom.js";

const DIALOG_BUILDERS = {};
const PIECE_BYTES = 1_000_000;

// Jupyter drops a message of more than 10 MB, so a file goes in pieces. `extra` reaches whoever takes the file.
export async function uploadFile(file, send, extra = {}) {
  for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
    const piece = await file.slice(at, at + PIECE_BYTES).arrayBuffer();
    send({ ...extra, do: "upload", name: file.name, size: file.size, first: at === 0, last: at + PIECE_BYTES >= file.size }, [piece]);
  }
}

// `build({ send, sheet, table })` runs as the dialog opens, and returns `{ title, node, update(data), remove? }`.
export function registerDialog(name, build) {
  DIALOG_BUILDERS[name] = build;
}

export function dialogHost(sheet, send, root) {
  const node = el("div.veil");
  const fault = el("p.warning.dialog-fault", { role: "alert" });
  const toDialog = (message, buffers) => send({ ...message, to: "dialog" }, buffers);
  let open = null;

  function update({ dialog }, changed) {
    if (!changed.dialog) return;
    if (open?.serial !== dialog?.serial) {
      remove();
      node.replaceChildren();
      if (!dialog) return;
      open = { serial: dialog.serial, part: DIALOG_BUILDERS[dialog.name]({ send: toDialog, sheet, table: root.table }) };
      const { title } = open.part;
      const heading = el("div.heading", {}, el("h3", {}, title), button("×", () => send({ do: "close_menu" }), { "aria-label": "Close" }));
      node.append(el(`div.menu.${dialog.name}`, { role: "dialog", "aria-label": title }, heading, fault, open.part.node));
    }
    if (!dialog) return;
    fault.textContent = dialog.fault;
    fault.hidden = !dialog.fault;
    open.part.update(dialog.data);
  }

  function remove() {
    open?.part.remove?.();
    open = null;
  }
  return { node, update, remove };
}
