// Building the page. Text always goes in as text, never as markup.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.className = classes.map((c) => `sl-${c}`).join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(key, value);
  }
  node.append(...children.flat(3).filter((child) => child || child === 0));
  return node;
}

export function button(label, onclick, attributes = {}) {
  return el("button.button", { type: "button", onclick, ...attributes }, label);
}

export function fullScreenButton(root) {
  return button("Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()));
}

export function setPressed(node, on) {
  if (node.getAttribute("aria-pressed") !== String(Boolean(on))) node.setAttribute("aria-pressed", Boolean(on));
}

export function checkbox(label, onchange, attributes = {}) {
  const input = el("input", { type: "checkbox", onchange: () => onchange(input.checked), ...attributes });
  return { input, node: el("label.check", {}, input, label) };
}

export function select(options, value, onchange, attributes = {}) {
  const items = options.map(([key, label]) => el("option", { value: key }, label));
  const node = el("select", { onchange: () => onchange(node.value), ...attributes }, items);
  node.value = value;
  return node;
}

export function factList(facts) {
  return el("div.facts", {}, facts.flatMap(([label, text]) => [el("span.term", {}, label), el("span", {}, text)]));
}

// Rebuilds a node only when what it shows has changed: a button replaced under the pointer loses its click.
export function keep(node, data, build) {
  const key = JSON.stringify(data);
  if (node.shown === key) return;
  node.shown = key;
  node.replaceChildren(...[build()].flat().filter(Boolean));
}

export function svgUrl(svg) {
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}
