// The clock's controls, the date and the victory counter.
import { button, checkbox, el, fullScreenButton, keep, select, setPressed } from "./dom.js";

const SPEEDS = [1, 2, 5, 10, 20, 30, 60];

export function toolbar(sheet, send, root) {
  let running = false;
  const play = button("Play", () => send({ do: running ? "pause" : "play" }), { title: "Space" });
  play.classList.add("sl-play");
  const phased = Object.keys(sheet.phases).length > 0;
  const steps = [
    button(phased ? `Resolve ${sheet.stepName}` : `+1 ${sheet.stepName}`, () => send({ do: "step" })),
    phased ? button("Next phase", () => send({ do: "phase" })) : button("Next combat", () => send({ do: "next_combat" })),
  ];
  const handOver = button("End orders", () => send({ do: "hand_over" }));
  handOver.classList.add("sl-primary");
  const speeds = SPEEDS.filter((n) => n <= sheet.fastest).map((n) => [n, `${n}×`]);
  const speed = select(speeds, 1, (n) => send({ do: "speed", speed: Number(n) }), { "aria-label": "Speed" });
  const alerts = Object.entries(sheet.alerts).map(([name, label]) => ({
    name,
    ...checkbox(label, (on) => send({ do: "alert", name, on })),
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
    el("div.group", {}, el("div.group.live", {}, leave, button("Game…", () => send({ do: "menu", scenario: "" }))), fullScreenButton(root)),
  );

  function meter({ label, value, full, side }) {
    if (!full) return el("div.points", { style: `color: ${sheet.sides[side].colour}` }, el("b", {}, value), label);
    const bar = el("i");
    Object.assign(bar.style, { width: `${Math.min(100, (100 * value) / full)}%`, background: sheet.sides[side].colour });
    return el("div.meter", {}, el("span", {}, `${sheet.sides[side].name}: ${label}`, el("b", {}, `${value} / ${full}`)), el("div.bar", {}, bar));
  }

  function update({ status, controls, running: now, back }, changed) {
    keep(leave, back ?? null, () => (back ? button(back, () => send({ do: "back" })) : button("Home", () => send({ do: "home" }))));
    running = now;
    keep(play, running, () => (running ? "Pause" : "Play"));
    setPressed(play, running);
    for (const control of [play, ...steps]) control.disabled = Boolean(status.outcome);
    if (changed.controls) {
      speed.value = controls.speed;
      for (const control of [play, ...steps, speed, node.querySelector(".sl-alerts")]) control?.toggleAttribute("hidden", controls.shared);
      handOver.hidden = !controls.shared;
      for (const { name, input } of alerts) input.checked = controls.alerts.includes(name);
    }
    const phase = phased && !status.outcome ? ` · ${sheet.phases[status.phase] ?? "Orders"}` : "";
    [clock.textContent, limit.textContent, date.textContent] = [status.clock, ` of ${status.limit}${phase}`, status.date];
    keep(meters, status.meters, () => status.meters.map(meter));
  }
  return { node, update };
}
