// What passes between a page and its host.
import type { Message } from "./messages.ts";

/** What stays the same through a game: the board, the styles and the rules' lists. */
export interface Sheet {
  /** Only a game of turns has any. */
  phases?: Record<string, unknown>;
  /** The names of the seat's rights. A replay has none. */
  rights?: string[];
}

/** What is shown at one moment, by part. A host sends only the parts that have changed. */
export type Frame = Record<string, unknown>;

export type HostMessage = { sheet: Sheet } | { frame: Frame; serial: number } | { download: string };

export type Send = (message: Message, buffers?: ArrayBuffer[]) => void;
export type Receive = (message: HostMessage, buffers?: BlobPart[]) => void;

/** A host's way of carrying messages, in order, such as a widget's comm. */
export interface Transport {
  send: Send;
  /** Returns the way to stop listening. */
  listen(receive: Receive): () => void;
}
