// The exported replay: it answers the page's controls from recorded frames, in place of a kernel.
import { recordedDebrief } from "./classroom/replay.ts";
import { FlatMap } from "./flat_map.js";
import { buildPage } from "./page.js";
import { LOG_LENGTH } from "./story/log.ts";
import { recordedFight } from "./story/recorded.ts";

const FRAME_MS = 1000;

function fillRepeats(frames) {
  const items = [];
  for (const { counters, markers = [], activity, graphics = [], directives = [], layers } of frames) {
    for (const list of [counters, markers, activity, graphics, directives, ...Object.values(layers)]) {
      list.forEach((item, i) => (typeof item === "number" ? (list[i] = items[item]) : items.push(item)));
    }
  }
}

export function replay(data, root) {
  fillRepeats(data.frames);
  const debrief = recordedDebrief(data.debrief);
  const map = new FlatMap(root.querySelector(".leaflet-widgets"));
  const last = data.frames.length - 1;
  const state = { index: 0, overlays: null, selected: [], fight: null, speed: 5, timer: null, search: "" };
  let [page, sheetKey, logged, sent] = [null, null, new Set(), {}];

  function gameParts(frame) {
    const members = data.frames[0].counters.filter((unit) => state.search && unit.formation.toLowerCase().includes(state.search));
    const found = ({ text, hex }) => `${text} ${hex ?? ""}`.toLowerCase().includes(state.search) || members.some((unit) => text.includes(unit.name));
    const entries = data.log.filter((entry) => entry.stop <= frame.stop && found(entry)).slice(-LOG_LENGTH);
    const log = entries.map((entry) => (logged.has(entry.key) ? entry.key : entry));
    logged = new Set(entries.map((entry) => entry.key));
    const units = frame.counters.filter((unit) => state.selected.includes(unit.id));
    const facts = units.map((unit) => [unit.name, `Strength ${unit.strength}`]);
    return {
      log,
      selected: state.selected,
      panel: units.length ? { title: units[0].formation || units[0].name, side: units[0].side, facts } : null,
      running: state.timer !== null,
      timeline: { span: [data.frames[0].stop, data.frames[last].stop], at: frame.stop },
      engagement: state.fight,
      story: data.story,
      marks: data.marks,
      turningPoints: data.turningPoints,
      charts: data.charts,
      bookmarks: data.bookmarks,
      ...debrief.parts(frame),
    };
  }

  function show() {
    const frame = data.frames[state.index];
    const key = frame.lesson?.map ?? "game";
    const sheet = { tiles: [], fastest: 60, ...data.sheets[key], ...debrief.sheet };
    if (key !== sheetKey) {
      page?.remove();
      [page, sheetKey, sent] = [buildPage(sheet, map, root, root.querySelector(".sl-host"), act), key, {}];
    }
    state.overlays ??= new Set(frame.lesson?.overlays ?? sheet.overlayTypes.filter((type) => type.on).map((type) => type.name));
    const overlays = Object.keys(frame.layers).filter((name) => state.overlays.has(name));
    const controls = { side: data.side, overlays, bots: [], alerts: [], speed: state.speed, shared: false, watching: true };
    const parts = { ...frame, controls, overlays: overlays.flatMap((name) => frame.layers[name]), ...(frame.lesson ? { lesson: { ...frame.lesson, steps: data.steps } } : gameParts(frame)) };
    page.paint(Object.fromEntries(Object.entries(parts).filter(([part, value]) => sent[part] !== value)));
    sent = parts;
  }

  function run(on) {
    clearInterval(state.timer);
    state.fight = null;
    // At 1×, a frame shows for about as long as the time that it stands for.
    const each = data.sheets.game && Object.keys(data.sheets.game.phases).length ? FRAME_MS : 4 * FRAME_MS;
    state.timer = on && state.index < last ? setInterval(() => act({ do: "tick" }), each / state.speed) : null;
  }

  function seek(stop) {
    const forward = stop > data.frames[state.index].stop;
    const index = forward ? data.frames.findIndex((frame) => frame.stop >= stop) : data.frames.findLastIndex((frame) => frame.stop <= stop);
    state.index = index < 0 ? (forward ? last : 0) : index;
    run(false);
  }

  function openFight(index, step) {
    run(false);
    state.fight = recordedFight(data, index, step);
  }

  function act(message) {
    const here = data.frames[state.index];
    const after = (wanted) => data.frames.slice(state.index + 1).find(wanted)?.stop ?? Infinity;
    const actions = {
      go: () => Object.assign(state, { index: Math.min(last, Math.max(0, message.index ?? state.index + message.by)), overlays: null }),
      seek: () => seek(message.stop),
      step: () => seek(after((frame) => !frame.status.phase)),
      phase: () => seek(here.stop + 1),
      next_combat: () => seek(data.marks.find(([stop, kind]) => stop > here.stop && kind === "combat")?.[0] ?? Infinity),
      play: () => run(true),
      pause: () => run(false),
      tick: () => ++state.index === last && run(false),
      speed: () => [(state.speed = message.speed), run(state.timer !== null)],
      overlay: () => state.overlays[message.on ? "add" : "delete"](message.name),
      select: () => (state.selected = message.units),
      click: () => (state.selected = message.unit ? [message.unit] : []),
      find_in_log: () => (state.search = message.text.trim().toLowerCase()),
      engagement: () => openFight(message.index, message.step),
      fight_at: () => openFight(data.log.findLast((e) => e.combat && e.at === message.at && e.stop <= here.stop)?.index),
      debrief_choose: () => debrief.choose(message),
    };
    if (!(message.do in actions)) return;
    actions[message.do]();
    show();
  }
  show();
}
