// Stepping through a fight on the map. The game stays where it is, and the map shows the fight's own time.
import type { Frame, Send } from "../connection/protocol.ts";
import type { Part } from "../page.js";
import { cellsOf, Drawing } from "./drawing.ts";
import { fightPanel } from "./panel.ts";
import type { Cause, Engagement, StoryTable } from "./types.ts";

const HEX_PX = 84;
// Room for the modifiers' tags.
const CLEAR = { top: 14, bottom: 14, left: 30, right: 30 };
const SHORT_LINE = 6;
const MAP_MOVES = "moveend resize viewreset";
const ALL_NEW = { counters: true, markers: true, overlays: true, activity: true };

const fightIn = (frame: Frame) => (frame.engagement ?? null) as Engagement | null;

/** The hexes of those who take part. */
function field({ at, step }: Engagement): number[] {
  const cells = [at, ...step.units.map((unit) => unit.at), ...step.notes.map(([cell]) => cell)];
  return [...cells, ...step.arrows.flatMap((arrow) => arrow.cells)].filter((cell) => cell !== null);
}

/** What the map shows in a frame's place: no orders or overlays, and the units as they then stood. */
function sceneOf(frame: Frame, { counters, markers, symbols, step }: Engagement): Frame {
  const others = ({ id }: { id: string }) => !step.units.some((unit) => unit.id === id);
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
    controls: { ...(frame.controls as object), watching: true },
  };
}

function cameraOf(table: StoryTable): () => void {
  const { x, y, width, height } = table.map.getContainer().getBoundingClientRect();
  const middle = new MouseEvent("click", { clientX: x + width / 2, clientY: y + height / 2 });
  const [centre, zoom] = [table.latLng(table.worldUnder(middle)), table.map.getZoom()];
  return () => table.map.setView(centre, zoom, { animate: false });
}

interface Walk extends Part {
  move(by: number): void;
  /** The frame for the map, and which of its parts are new. */
  onMap(frame: Frame, changed: Frame): [Frame, Frame];
}

export function fightWalk(root: HTMLElement, table: StoryTable, send: Send): Walk {
  const drawing = new Drawing(root, table);
  let fight: Engagement | null = null;
  let pointed: Cause | null = null;
  let chosen: Cause | null = null;
  // The way back for the camera, and the hexes that it is aimed at.
  let home: (() => void) | null = null;
  let aimed = "";
  // It runs ahead of the host's answer, so that quick presses all count.
  let wanted = 0;

  function go(step: number): void {
    if (!fight || step < 0 || step >= fight.outline.length) return;
    wanted = step;
    send({ do: "engagement", index: fight.index, step });
  }
  const move = (by: number) => go(wanted + by);

  const panel = fightPanel(table, {
    go,
    move,
    close: () => send({ do: "engagement", index: null }),
    seek() {
      home = null;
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
    },
  });

  function litCauses({ step }: Engagement): Cause[] {
    const one = pointed ?? chosen;
    return one ? [one] : step.causes.filter((cause) => cause.of_ground);
  }

  function draw(): void {
    if (!fight) return;
    const causes = litCauses(fight);
    const lit = [...field(fight), ...causes.flatMap(cellsOf)];
    drawing.draw(fight.step, causes, lit);
  }

  /** A supply line may be far longer than the fight is wide, so only a choice of it brings it all into view. */
  function aim(): void {
    if (!fight) return;
    const ground = litCauses(fight).flatMap((cause) =>
      chosen || cause.lines.every((line) => line.length <= SHORT_LINE) ? cellsOf(cause) : cause.hexes,
    );
    const cells = [...new Set([...field(fight), ...ground])].sort((a, b) => a - b);
    if (cells.length && String(cells) !== aimed) table.focus(cells, { hexPx: HEX_PX, clear: CLEAR });
    aimed = String(cells);
    draw();
  }

  function setOpen(on: boolean): void {
    if (on) home = cameraOf(table);
    root.classList.toggle("sl-walking", on);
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
    home?.();
    aimed = "";
  }

  function end(): void {
    table.map.off(MAP_MOVES, draw);
    root.classList.remove("sl-walking");
    drawing.clear();
  }

  function update(frame: Frame, changed: Frame): void {
    if (!changed.engagement) return;
    const was = fight;
    [fight, pointed, chosen] = [fightIn(frame), null, null];
    // The curtain has aimed the camera anew: where the last player looked is a secret.
    if (frame.curtain) home = null;
    if (Boolean(was) !== Boolean(fight)) setOpen(Boolean(fight));
    if (!fight) return;
    wanted = fight.number;
    panel.seek.hidden = !frame.timeline;
    panel.show(fight);
    aim();
  }

  function onMap(frame: Frame, changed: Frame): [Frame, Frame] {
    const shown = fightIn(frame);
    if (changed.engagement) return [shown ? sceneOf(frame, shown) : frame, { ...changed, ...ALL_NEW }];
    // In company the game goes on meanwhile.
    return shown ? [sceneOf(frame, shown), {}] : [frame, changed];
  }
  return { node: panel.node, update, move, onMap, remove: end };
}
