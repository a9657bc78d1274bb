// What a room tells a page, besides its seat's frames.

export interface Place {
  kind: "game" | "homework";
  title: string;
  seat: string;
}

export interface Link {
  link: string;
  title: string;
  player: string;
  /** How many are open on it. */
  pages: number;
  canFree: boolean;
  url: string;
  qr: string;
}

export interface Result {
  over: boolean;
  met: boolean;
  clock: string;
  lost: number;
  strength: number;
}

export interface StudentRow {
  link: string;
  name: string;
  /** `first` is empty unless he changed it after seeing the lesson's. */
  answers: [last: string, first: string][];
  results: (Result | null)[];
}

export interface Results {
  questions: { title: string; text: string }[];
  missions: { step: number; title: string }[];
  students: StudentRow[];
}

export interface Overview {
  kind: Place["kind"];
  title: string;
  teacher: string;
  reach: string;
  private: boolean;
  fault: string;
  links: Link[];
  results?: Results;
}

export interface RoomNews {
  ask?: Place & { fault: string };
  seated?: Place & { player: string };
  secret?: string;
  /** Lasts until an empty one comes. */
  fault?: string;
  complaint?: string;
  overview?: Overview;
}
