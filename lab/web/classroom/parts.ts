// What lab/seats/classroom sends, beside a game's own parts.
import type { MapSheet } from "../table.js";

export type Choices = [value: string, label: string][];

export interface UmpireSheet {
  events: string[];
  weathers: string[];
  lights: string[];
}

export interface ClassSheet extends MapSheet {
  kinds: string[];
  phases: Record<string, string>;
  /** The names of the seat's rights. A replay has none. */
  rights?: string[];
  classroom?: {
    title?: string;
    mail?: Choices;
    umpire?: UmpireSheet;
    debrief?: boolean;
    projector?: boolean;
  };
}

export interface Turn {
  time: number;
  ready: number;
  players: number;
  /** Whether this seat has said that it is ready, if it can say so now. */
  mine: boolean | null;
  /** To the deadline, when this seat first heard of it. */
  due: { key: number; seconds: number } | null;
  deadline: number | null;
}

export interface SeatLine {
  name: string;
  seat: string | null;
  side: string;
  title: string;
  player: string;
  ready: boolean;
}

export interface Letter {
  index: number;
  clock: string;
  kind: string;
  heading: string;
  text: string;
  at: number | null;
  directive: "open" | "obeyed" | null;
}

export interface Entry extends Omit<Letter, "index" | "directive"> {
  stop: number;
  about: string[];
}

export interface Debrief {
  commanders: { name: string; side: string; title: string; player: string }[];
  entries: Entry[];
  chosen: string | null;
  /** Whether the map is the chosen one's own, and not the truth. A replay holds only the truth. */
  ownMap: boolean | null;
}

export interface UmpireDesk {
  seats: SeatLine[];
  looking: string;
  unit: { id: string; name: string; strength: number } | null;
  hex: { at: number; name: string } | null;
  sky: [weather: string, light: string];
  rewindsTo: string | null;
}

export interface ClassFrame {
  timeline: { at: number } | null;
  classroom?: {
    player: string;
    words: string;
    open: boolean;
    over: boolean;
    back: boolean;
    turn: Turn | null;
  };
  mail?: Letter[];
  desk?: UmpireDesk;
  debrief?: Debrief | null;
}

/** A page of the sidebar. */
export interface Tab {
  node: HTMLElement;
  update(frame: ClassFrame, changed: Partial<ClassFrame>): void;
}
