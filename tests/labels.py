"""The map's labels, judged from the page as it is drawn and not from the layout's own boxes."""

_SURVEY = """async (root) => {
  await Promise.allSettled(root.getAnimations({subtree: true}).map((glide) => glide.finished));
  while (root.table.slide) await new Promise(requestAnimationFrame);
  const {table} = root, map = table.map.getContainer().getBoundingClientRect();
  const all = (selector) => [...root.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const within = (box, [x, y]) => x > box.left && x < box.right && y > box.top && y < box.bottom;

  // An outline is points within a thing, and a test of whether it lies on a point.
  function outline(node, name, inset = 1.5) {
    const box = node.getBoundingClientRect();
    const {a, b} = new DOMMatrix(getComputedStyle(node).transform);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const [across, down] = [node.offsetWidth / 2 - inset, node.offsetHeight / 2 - inset], points = [];
    for (let u = -across; u <= across; u += 2)
      for (const v of [-down, 0, down]) points.push([x + u * a - v * b, y + u * b + v * a]);
    const has = ([px, py]) =>
      Math.abs((px - x) * a + (py - y) * b) < across && Math.abs((py - y) * a - (px - x) * b) < down;
    return {node, name, points, has, middle: [x, y]};
  }
  const text = (node) => node.textContent.replace(/\\s+/g, " ");
  const names = all(".sl-label, .sl-plate").map((node) => outline(node, text(node)));
  const counters = all(".sl-pane > :is(.sl-counter, .sl-marker):not(.sl-plate)")
    .map((node) => outline(node, `the counter of ${node.units[0].name}`));
  const signs = all("[data-sign]").map((node) => outline(node, `the ${node.dataset.sign} sign`, 14));
  const panels = all(".sl-margins > *, [data-covers-map], .leaflet-control-scale")
    .map((node) => outline(node, `the panel ${node.className}`, 0));

  // The arrows are on a canvas, so their tips come from the frame.
  const corner = table.panes.labels.getBoundingClientRect(), origin = table.origin();
  const onScreen = (point) =>
    table.geometry.project(...point).map((n, axis) => n * table.scale + origin[axis] + corner["xy"[axis]]);
  const drawnAbove = (tip) => all(".sl-head, .sl-barbs")
    .some((path) => path.isPointInStroke(new DOMPoint(tip[0] - corner.x, tip[1] - corner.y)));
  const tips = [...table.frame.activity, ...table.counters.graphics].flatMap(({style, courses, heads}) =>
    style === "advance" ? courses.map((line) => line.at(-1)) : (heads ?? []).map((head) => head[1]));

  const faults = [];
  const check = (thing, others) => {
    for (const other of others)
      if (other !== thing && thing.points.some(other.has))
        faults.push(`${thing.name} is under ${other.name}`);
  };
  for (const name of names) {
    check(name, [...names, ...counters, ...signs, ...panels]);
    if (!name.points.every((point) => within(map, point))) faults.push(`${name.name} runs off the map`);
  }
  // An objective's star is drawn above the counters and the other signs.
  for (const sign of signs)
    if (sign.node.dataset.sign === "objective" && within(map, sign.middle)) check(sign, panels);
  for (const tip of tips.map(onScreen).filter((point) => within(map, point)))
    check({name: "an arrowhead", points: [tip]}, [...names, ...(drawnAbove(tip) ? [] : counters)]);
  return {shown: names.map(({name}) => name), faults};
}"""


def shown_labels(lab):
    """The text of every name on the map, once all has come to rest."""
    return lab.root.evaluate(_SURVEY)["shown"]


def covered_labels(lab):
    """A line for each name, objective or arrowhead that something covers."""
    return lab.root.evaluate(_SURVEY)["faults"]
